#include <dlpack/dlpack.h>

#include <tilekey/dlpack.h>

#include "tensor/samples.h"

static int16_t elements[] = {9, 1, 2, 3, 4, 5, 6};
static int64_t dims[] = {2, 1, 3};

static void count_deletion(DLManagedTensor *managed) {
    ++*(int *)managed->manager_ctx;
}

static DLManagedTensor offered(int *deletions) {
    DLTensor described = {.data = elements,
                          .device = {kDLCPU, 0},
                          .ndim = 3,
                          .dtype = {kDLInt, 16, 1},
                          .shape = dims,
                          .byte_offset = 2};
    return (DLManagedTensor){described, deletions, count_deletion};
}

TEST(a_borrowed_tensor_shares_memory_and_is_deleted_once) {
    int deletions = 0;
    DLManagedTensor managed = offered(&deletions);
    managed.dl_tensor.strides = (int64_t[]){3, 99, 1};
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_from_dlpack(&managed, NULL, &tensor, &error));
    ck_assert_ptr_eq(tk_tensor_data(tensor), elements + 1);
    tk_tensor_free(tk_tensor_retain(tensor));
    ck_assert_int_eq(deletions, 0);
    ck_assert_str_eq(printed(tensor), "int16[2, 1, 3]\n[[[1, 2, 3]],\n\n [[4, 5, 6]]]");
    ck_assert_int_eq(deletions, 1);
}

TEST(what_cannot_be_borrowed_stays_the_callers) {
    int deletions = 0;
    DLManagedTensor managed = offered(&deletions);
    tk_tensor *tensor;
    managed.dl_tensor.strides = (int64_t[]){1, 1, 2};
    ASSERT_FAILS(tk_tensor_from_dlpack(&managed, NULL, &tensor, &error), TK_UNSUPPORTED,
                 "dimension 0 has stride 1, not 3");
    managed.dl_tensor.dtype.lanes = 4;
    ASSERT_FAILS(tk_tensor_from_dlpack(&managed, NULL, &tensor, &error), TK_UNSUPPORTED, "4 lanes");
    managed.dl_tensor.ndim = -1;
    ASSERT_FAILS(tk_tensor_from_dlpack(&managed, NULL, &tensor, &error), TK_INVALID, "ndim is -1");
    managed.dl_tensor.device.device_type = kDLCUDA;
    ASSERT_FAILS(tk_tensor_from_dlpack(&managed, NULL, &tensor, &error), TK_UNSUPPORTED,
                 "move it to the CPU");
    ck_assert_int_eq(deletions, 0);
}

/* DLManagedTensorVersioned, which the installed header may be too old to have. */
typedef struct versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor tensor;
} __attribute__((may_alias)) versioned;

static void count_versioned_deletion(struct DLManagedTensorVersioned *managed) {
    ++*(int *)((versioned *)managed)->context;
}

TEST_EACH(the_read_only_flag_passes_through_views_and_out_again, 2) {
    int deletions = 0;
    bool read_only = _i;
    versioned given = {2, 0, &deletions, count_versioned_deletion, 2U | read_only, offered(NULL).dl_tensor};
    struct DLManagedTensorVersioned *managed = (void *)&given;
    tk_tensor *tensor, *view;
    ASSERT_FAILS(tk_tensor_from_dlpack_versioned(managed, NULL, &tensor, &error), TK_UNSUPPORTED,
                 "DLPack 2.0");
    given.major = 1, given.minor = 7;
    ASSERT_OK(tk_tensor_from_dlpack_versioned(managed, NULL, &tensor, &error));
    ASSERT_OK(tk_tensor_view(tensor, tk_tensor_get_info(tensor), &view, &error));
    ck_assert_int_eq(tk_tensor_is_read_only(view), read_only);
    DLManagedTensor *old_form;
    if (read_only)
        ASSERT_FAILS(tk_tensor_to_dlpack(view, NULL, &old_form, &error), TK_UNSUPPORTED, "read-only");

    ASSERT_OK(tk_tensor_to_dlpack_versioned(view, NULL, &managed, &error));
    tk_tensor_free(view);
    tk_tensor_free(tensor);
    const versioned *lent = (versioned *)managed;
    ck_assert(lent->major == 1 && lent->flags == read_only && lent->tensor.data == elements + 1);
    ck_assert_int_eq(deletions, 0);
    lent->deleter(managed);
    ck_assert_int_eq(deletions, 1);
}

TEST(a_lent_tensor_outlives_its_handle) {
    tk_tensor *tensor = tensor_of(TK_BFLOAT16, "2x3", NULL);
    DLManagedTensor *managed;
    ASSERT_OK(tk_tensor_to_dlpack(tensor, NULL, &managed, &error));
    const DLTensor *lent = &managed->dl_tensor;
    ck_assert_ptr_eq(lent->data, tk_tensor_data(tensor));
    tk_tensor_free(tensor);
    ck_assert(lent->dtype.code == kDLBfloat && lent->dtype.bits == 16 && lent->strides[0] == 3);
    ASSERT_OK(tk_tensor_from_dlpack(managed, NULL, &tensor, &error));
    ck_assert_str_eq(printed(tensor), "bfloat16[2, 3]\n[[0, 1, 2],\n [3, 4, 5]]");

    tensor = tensor_of(TK_INT4, "2", NULL);
    ASSERT_FAILS(tk_tensor_to_dlpack(tensor, NULL, &managed, &error), TK_UNSUPPORTED, "int4");
    tk_tensor_free(tensor);
}

static tk_status lend_and_borrow(const tk_allocator *allocator, tk_error *failure) {
    tk_options options = {.allocator = allocator};
    tk_tensor *tensor = tensor_of(TK_BOOL, "2", NULL), *again = NULL;
    DLManagedTensor *managed;
    tk_status status = tk_tensor_to_dlpack(tensor, &options, &managed, failure);
    if (status == TK_OK && (status = tk_tensor_from_dlpack(managed, &options, &again, failure)) != TK_OK)
        managed->deleter(managed);
    tk_tensor_free(tensor);
    tk_tensor_free(again);
    return status;
}

TEST(exchange_survives_allocation_failure) {
    test_each_allocation_failure(lend_and_borrow);
}
