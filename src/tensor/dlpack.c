#include <inttypes.h>

#include <dlpack/dlpack.h>

#include <tilekey/dlpack.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "tensor/read_only.h"

/* Older headers, such as Debian 12's, lack this. Its layout is fixed for every version 1.x. */
#ifndef DLPACK_FLAG_BITMASK_READ_ONLY
#define DLPACK_FLAG_BITMASK_READ_ONLY 1U
struct DLManagedTensorVersioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
};
#endif

typedef struct DLManagedTensorVersioned versioned_tensor;

enum { MAJOR_VERSION = 1 };

/* kDLBool, which headers before DLPack 0.8 lack. */
enum { BOOL_CODE = 6 };

static const struct {
    tk_dtype dtype;
    uint8_t code;
} codes[] = {
    {TK_INT8, kDLInt},           {TK_INT16, kDLInt},         {TK_INT32, kDLInt},
    {TK_INT64, kDLInt},          {TK_UINT8, kDLUInt},        {TK_UINT16, kDLUInt},
    {TK_UINT32, kDLUInt},        {TK_UINT64, kDLUInt},       {TK_FLOAT16, kDLFloat},
    {TK_FLOAT32, kDLFloat},      {TK_FLOAT64, kDLFloat},     {TK_BFLOAT16, kDLBfloat},
    {TK_BOOL, BOOL_CODE},        {TK_COMPLEX32, kDLComplex}, {TK_COMPLEX64, kDLComplex},
    {TK_COMPLEX128, kDLComplex},
};

static void row_major_strides(const tk_shape *shape, int64_t *strides) {
    int64_t stride = 1;
    for (size_t axis = shape->rank; axis-- > 0; stride *= TK_MAX(shape->dims[axis], 1))
        strides[axis] = stride;
}

/* ---- In ---- */

static tk_status dtype_from(DLDataType type, tk_dtype *dtype, tk_error *error) {
    for (size_t i = 0; i < TK_COUNT_OF(codes); i++)
        if (codes[i].code == type.code && tk_dtype_bits(codes[i].dtype) == type.bits && type.lanes == 1) {
            *dtype = codes[i].dtype;
            return TK_OK;
        }
    return TK_FAIL(error, TK_UNSUPPORTED, "no dtype is DLPack's code %d with %d bits and %d lanes", type.code,
                   type.bits, type.lanes);
}

/* A stride that is never stepped along may be anything, and producers do write anything there. */
static tk_status check_strides(const tk_shape *shape, const int64_t *strides, tk_error *error) {
    int64_t dense[TK_SHAPE_MAX_RANK];
    row_major_strides(shape, dense);
    for (size_t axis = 0; strides && tk_shape_count(shape) > 0 && axis < shape->rank; axis++)
        if (shape->dims[axis] > 1 && strides[axis] != dense[axis])
            return TK_FAIL(error, TK_UNSUPPORTED,
                           "the tensor is strided: dimension %zu has stride %" PRId64 ", not %" PRId64
                           "; make it contiguous first",
                           axis, strides[axis], dense[axis]);
    return TK_OK;
}

static tk_status borrow(const DLTensor *given, tk_release_fn *release, void *managed,
                        const tk_options *options, tk_tensor **out, tk_error *error) {
    DLDeviceType device = given->device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "the tensor is on DLPack's device type %d; move it to the CPU first", (int)device);
    if (given->ndim < 0)
        return TK_FAIL(error, TK_INVALID, "the tensor's ndim is %d", given->ndim);

    tk_dtype dtype;
    size_t bytes;
    TK_TRY(dtype_from(given->dtype, &dtype, error));
    tk_tensor_info info = tk_tensor_info_nd(dtype, (size_t)given->ndim, given->shape);
    TK_TRY(tk_tensor_info_check(&info, &bytes, error));
    TK_TRY(check_strides(&info.shape, given->strides, error));
    char *data = given->data ? (char *)given->data + given->byte_offset : NULL;
    return tk_tensor_wrap(&info, data, bytes, release, managed, options, out, error);
}

static void call_deleter(void *context) {
    DLManagedTensor *managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

tk_status tk_tensor_from_dlpack(DLManagedTensor *managed, const tk_options *options, tk_tensor **out,
                                tk_error *error) {
    return borrow(&managed->dl_tensor, call_deleter, managed, options, out, error);
}

static void call_versioned_deleter(void *context) {
    versioned_tensor *managed = context;
    if (managed->deleter)
        managed->deleter(managed);
}

tk_status tk_tensor_from_dlpack_versioned(versioned_tensor *managed, const tk_options *options,
                                          tk_tensor **out, tk_error *error) {
    if (managed->version.major != MAJOR_VERSION)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "the tensor is of DLPack %" PRIu32 ".%" PRIu32 "; ask its maker for version %d",
                       managed->version.major, managed->version.minor, MAJOR_VERSION);
    TK_TRY(borrow(&managed->dl_tensor, call_versioned_deleter, managed, options, out, error));
    if (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY)
        tk_tensor_make_read_only(*out);
    return TK_OK;
}

/* ---- Out ---- */

typedef struct loan {
    DLManagedTensor managed; /* the borrower is given one of the two */
    versioned_tensor versioned;
    tk_allocator allocator;
    tk_tensor *tensor;
    tk_shape shape;
    int64_t strides[TK_SHAPE_MAX_RANK];
} loan;

static void end_loan(DLManagedTensor *managed) {
    loan *lent = managed->manager_ctx;
    tk_tensor_free(lent->tensor);
    tk_free(&lent->allocator, lent);
}

static void end_versioned_loan(versioned_tensor *managed) {
    end_loan(&((loan *)managed->manager_ctx)->managed);
}

static tk_status dtype_to(tk_dtype dtype, DLDataType *type, tk_error *error) {
    for (size_t i = 0; i < TK_COUNT_OF(codes); i++)
        if (codes[i].dtype == dtype) {
            *type = (DLDataType){.code = codes[i].code, .bits = (uint8_t)tk_dtype_bits(dtype), .lanes = 1};
            return TK_OK;
        }
    return TK_FAIL(error, TK_UNSUPPORTED, "%s has no DLPack code here; lend a view of it as uint8",
                   tk_dtype_name(dtype));
}

static tk_status lend(const tk_tensor *tensor, const tk_options *given, loan **out, tk_error *error) {
    tk_options options;
    DLDataType type;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    TK_TRY(dtype_to(tk_tensor_dtype(tensor), &type, error));
    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    loan *lent = tk_alloc(&allocator, 1, sizeof *lent);
    if (!lent)
        return TK_FAIL_NO_MEMORY(error);

    *lent =
        (loan){.allocator = allocator, .tensor = tk_tensor_retain(tensor), .shape = *tk_tensor_shape(tensor)};
    row_major_strides(&lent->shape, lent->strides);
    DLTensor described = {
        .data = tk_tensor_data(tensor),
        .device = {.device_type = kDLCPU},
        .ndim = (int)lent->shape.rank,
        .dtype = type,
        .shape = lent->shape.dims,
        .strides = lent->strides,
    };
    lent->managed = (DLManagedTensor){.dl_tensor = described, .manager_ctx = lent, .deleter = end_loan};
    lent->versioned =
        (versioned_tensor){.version = {MAJOR_VERSION, 0},
                           .manager_ctx = lent,
                           .deleter = end_versioned_loan,
                           .flags = tk_tensor_is_read_only(tensor) ? DLPACK_FLAG_BITMASK_READ_ONLY : 0,
                           .dl_tensor = described};
    *out = lent;
    return TK_OK;
}

tk_status tk_tensor_to_dlpack(const tk_tensor *tensor, const tk_options *options, DLManagedTensor **out,
                              tk_error *error) {
    if (tk_tensor_is_read_only(tensor))
        return TK_FAIL(
            error, TK_UNSUPPORTED,
            "the tensor is read-only, which a DLManagedTensor cannot say; use tk_tensor_to_dlpack_versioned");
    loan *lent;
    TK_TRY(lend(tensor, options, &lent, error));
    *out = &lent->managed;
    return TK_OK;
}

tk_status tk_tensor_to_dlpack_versioned(const tk_tensor *tensor, const tk_options *options,
                                        versioned_tensor **out, tk_error *error) {
    loan *lent;
    TK_TRY(lend(tensor, options, &lent, error));
    *out = &lent->versioned;
    return TK_OK;
}
