// ACL's descriptions of data: those that operators take, and the older ones that programs keep their shapes
// in.
#include "ascendc/launch/tensors.hpp"

#include <algorithm>
#include <cstring>

#include "ascendc/launch/device.hpp"

using namespace tilekey;

struct aclDataBuffer {
    void *data;
    size_t size;
};

struct aclTensorDesc {
    tk_tensor_info info;
};

namespace {

// How to delete each live tensor. Programs often destroy a list and then its members.
std::map<const aclTensor *, void (*)(const aclTensor *)> &deleters() {
    static auto *const all = new std::map<const aclTensor *, void (*)(const aclTensor *)>;
    return *all;
}

template <typename Kind>
Kind *create(TensorContents contents) {
    auto *made = new Kind{};
    made->contents = new TensorContents(std::move(contents));
    LockedDevice locked;
    deleters()[made] = [](const aclTensor *tensor) { delete static_cast<const Kind *>(tensor); };
    return made;
}

bool describe(const char *call, aclDataType dtype, uint64_t rank, const int64_t *dims, tk_tensor_info *info) {
    tk_error error;
    if (rank > 0 && !dims)
        return !fail_call(ACL_ERROR_INVALID_PARAM, "%s: the dimensions are null", call);
    *info = tk_tensor_info_nd(static_cast<tk_dtype>(dtype), rank, dims);
    return tk_tensor_info_check(info, nullptr, &error) == TK_OK ||
           !fail_call(ACL_ERROR_INVALID_PARAM, "%s: %s", call, error.message);
}

size_t bytes_of(const tk_tensor_info &info) {
    size_t bytes = 0;
    tk_shape_bytes(&info.shape, info.dtype, &bytes, nullptr);
    return bytes;
}

template <typename Kind>
Kind *create_on_host(const char *call, aclDataType dtype, const void *values, uint64_t count) {
    TensorContents contents;
    const auto length = static_cast<int64_t>(count);
    if (count > 0 && !values)
        return fail_call(ACL_ERROR_INVALID_PARAM, "%s: the values are null", call), nullptr;
    if (!describe(call, dtype, 1, &length, &contents.info))
        return nullptr;
    contents.is_on_host = true;
    contents.values.resize(bytes_of(contents.info) / sizeof(uint64_t) + 1);
    std::copy_n(static_cast<const char *>(values), bytes_of(contents.info),
                reinterpret_cast<char *>(contents.values.data()));
    return create<Kind>(std::move(contents));
}

bool is_dense(const tk_shape &shape, const int64_t *strides) {
    int64_t wanted = 1;
    for (size_t axis = shape.rank; strides && tk_shape_count(&shape) > 0 && axis-- > 0;
         wanted *= shape.dims[axis])
        if (shape.dims[axis] > 1 && strides[axis] != wanted)
            return false;
    return true;
}

bool is_blocked(aclFormat format) {
    return format == ACL_FORMAT_NC1HWC0 || format == ACL_FORMAT_FRACTAL_Z ||
           format == ACL_FORMAT_NC1HWC0_C04 || format == ACL_FORMAT_FRACTAL_NZ ||
           format == ACL_FORMAT_NDC1HWC0 || format == ACL_FRACTAL_Z_3D;
}

template <typename Member>
bool has_members(const char *call, const Member *const *members, uint64_t count) {
    return count == 0 || (members && std::find(members, members + count, nullptr) == members + count) ||
           !fail_call(ACL_ERROR_INVALID_PARAM, "%s: a member is null", call);
}

} // namespace

// ---- What operators take ----

aclnnStatus aclnnInit(const char *) {
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnFinalize() {
    return ACLNN_SUCCESS;
}

aclTensor *aclCreateTensor(const int64_t *dims, uint64_t rank, aclDataType dtype, const int64_t *strides,
                           int64_t offset, aclFormat format, const int64_t *storage_dims,
                           uint64_t storage_rank, void *data) {
    TensorContents contents;
    tk_tensor_info &info = contents.info, stored;
    if (!describe(__func__, dtype, rank, dims, &info))
        return nullptr;
    contents.is_dense = is_dense(info.shape, strides);
    contents.data = data ? static_cast<char *>(data) + offset * tk_dtype_bits(info.dtype) / 8 : nullptr;
    info.format = format == ACL_FORMAT_UNDEFINED ? TK_FORMAT_ND : static_cast<tk_format>(format);
    if (!is_blocked(format))
        info.origin_format = info.format;
    else if (describe(__func__, dtype, storage_rank, storage_dims, &stored))
        info.shape = stored.shape;
    else
        return nullptr;
    return create<aclTensor>(std::move(contents));
}

aclScalar *aclCreateScalar(void *value, aclDataType dtype) {
    return create_on_host<aclScalar>(__func__, dtype, value, 1);
}

aclIntArray *aclCreateIntArray(const int64_t *values, uint64_t count) {
    return create_on_host<aclIntArray>(__func__, ACL_INT64, values, count);
}

aclFloatArray *aclCreateFloatArray(const float *values, uint64_t count) {
    return create_on_host<aclFloatArray>(__func__, ACL_FLOAT, values, count);
}

aclBoolArray *aclCreateBoolArray(const bool *values, uint64_t count) {
    return create_on_host<aclBoolArray>(__func__, ACL_BOOL, values, count);
}

aclTensorList *aclCreateTensorList(const aclTensor *const *members, uint64_t count) {
    return has_members(__func__, members, count) ? new aclTensorList{{members, members + count}} : nullptr;
}

// Its elements have the first scalar's dtype.
aclScalarList *aclCreateScalarList(const aclScalar *const *members, uint64_t count) {
    if (!has_members(__func__, members, count))
        return nullptr;
    tk_dtype dtype = count ? members[0]->contents->info.dtype : TK_FLOAT32;
    std::vector<uint64_t> values(2 * count); // room for the widest dtype
    for (size_t i = 0; i < count; i++) {
        const TensorContents &scalar = *members[i]->contents;
        tk_error error;
        if (tk_scalar_store(dtype, values.data(), i,
                            tk_scalar_load(scalar.info.dtype, scalar.values.data(), 0), &error))
            return fail_call(ACL_ERROR_INVALID_PARAM, "%s: %s", __func__, error.message), nullptr;
    }
    auto *list =
        create_on_host<aclScalarList>(__func__, static_cast<aclDataType>(dtype), values.data(), count);
    if (list)
        list->contents->members.assign(members, members + count);
    return list;
}

aclnnStatus aclDestroyTensor(const aclTensor *tensor) {
    LockedDevice locked;
    auto entry = deleters().extract(tensor);
    if (entry.empty())
        return ACLNN_SUCCESS;
    for (const aclTensor *member : tensor->contents->members)
        aclDestroyTensor(member);
    delete tensor->contents;
    entry.mapped()(tensor);
    return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyScalar(const aclScalar *scalar) {
    return aclDestroyTensor(scalar);
}

aclnnStatus aclDestroyIntArray(const aclIntArray *array) {
    return aclDestroyTensor(array);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray *array) {
    return aclDestroyTensor(array);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray *array) {
    return aclDestroyTensor(array);
}

aclnnStatus aclDestroyScalarList(const aclScalarList *list) {
    return aclDestroyTensor(list);
}

aclnnStatus aclDestroyTensorList(const aclTensorList *list) {
    for (size_t i = 0; list && i < list->members.size(); i++)
        aclDestroyTensor(list->members[i]);
    delete list;
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetViewShape(const aclTensor *tensor, int64_t **dims, uint64_t *rank) {
    TK_NEEDS(tensor);
    TK_NEEDS(dims);
    TK_NEEDS(rank);
    const tk_shape &shape = tensor->contents->info.origin_shape;
    std::copy_n(shape.dims, *rank = shape.rank, *dims = new int64_t[shape.rank]);
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor *tensor, aclDataType *dtype) {
    TK_NEEDS(tensor);
    TK_NEEDS(dtype);
    *dtype = static_cast<aclDataType>(tensor->contents->info.dtype);
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetFormat(const aclTensor *tensor, aclFormat *format) {
    TK_NEEDS(tensor);
    TK_NEEDS(format);
    *format = static_cast<aclFormat>(tensor->contents->info.format);
    return ACLNN_SUCCESS;
}

aclnnStatus aclGetTensorListSize(const aclTensorList *list, uint64_t *count) {
    TK_NEEDS(list);
    TK_NEEDS(count);
    *count = list->members.size();
    return ACLNN_SUCCESS;
}

// ---- The older descriptions ----

float aclFloat16ToFloat(aclFloat16 value) {
    return static_cast<float>(tk_scalar_to_double(tk_scalar_load(TK_FLOAT16, &value, 0)));
}

aclFloat16 aclFloatToFloat16(float value) {
    aclFloat16 bits = 0;
    tk_scalar_store(TK_FLOAT16, &bits, 0, tk_scalar_real(value), nullptr);
    return bits;
}

size_t aclDataTypeSize(aclDataType dtype) {
    return (tk_dtype_bits(static_cast<tk_dtype>(dtype)) + 7) / 8;
}

aclDataBuffer *aclCreateDataBuffer(void *data, size_t size) {
    return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer *buffer) {
    delete buffer;
    return ACL_SUCCESS;
}

void *aclGetDataBufferAddr(const aclDataBuffer *buffer) {
    return buffer ? buffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer *buffer) {
    return buffer ? buffer->size : 0;
}

aclTensorDesc *aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t *dims, aclFormat format) {
    tk_tensor_info info;
    if (!describe(__func__, dtype, rank, dims, &info))
        return nullptr;
    info.format = static_cast<tk_format>(format);
    return new aclTensorDesc{info};
}

void aclDestroyTensorDesc(const aclTensorDesc *desc) {
    delete desc;
}

aclDataType aclGetTensorDescType(const aclTensorDesc *desc) {
    return desc ? static_cast<aclDataType>(desc->info.dtype) : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc *desc) {
    return desc ? static_cast<aclFormat>(desc->info.format) : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescSize(const aclTensorDesc *desc) {
    return desc ? bytes_of(desc->info) : 0;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc *desc) {
    return desc ? tk_shape_count(&desc->info.shape) : 0;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc *desc) {
    return desc ? desc->info.shape.rank : 0;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc *desc, size_t axis, int64_t *length) {
    TK_NEEDS(desc);
    TK_NEEDS(length);
    if (axis >= desc->info.shape.rank)
        return fail_call(ACL_ERROR_INVALID_PARAM, "%s: there is no axis %zu in a tensor of rank %zu",
                         __func__, axis, desc->info.shape.rank);
    *length = desc->info.shape.dims[axis];
    return ACL_SUCCESS;
}
