#include <sys/mman.h>

#include "tensor/samples.h"

TEST(a_new_tensor_is_aligned_zeros) {
    tk_tensor_info info = info_of(TK_INT4, "3x3");
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_new(&info, NULL, &tensor, &error));
    ck_assert_uint_eq((uintptr_t)tk_tensor_data(tensor) % 64, 0);
    ck_assert_uint_eq(tk_tensor_count(tensor), 9);
    ck_assert_uint_eq(tk_tensor_bytes(tensor), 5);
    ck_assert_mem_eq(tk_tensor_data(tensor), "\0\0\0\0\0", 5);
    ck_assert_int_eq(tk_tensor_get_info(tensor)->format, TK_FORMAT_ND);
    tk_tensor_free(tensor);
}

TEST(bad_descriptions_are_refused) {
    tk_tensor *tensor;
    tk_tensor_info info = tk_tensor_info_nd(TK_INT8, 26, (int64_t[26]){0});
    ASSERT_FAILS(tk_tensor_new(&info, NULL, &tensor, &error), TK_LIMIT, "at most 25");
    info = info_of(TK_INT8, "2");
    info.origin_shape.dims[0] = -2;
    ASSERT_FAILS(tk_tensor_new(&info, NULL, &tensor, &error), TK_INVALID, "negative");
    info.origin_format = (tk_format)77;
    ASSERT_FAILS(tk_tensor_new(&info, NULL, &tensor, &error), TK_INVALID, "77 is not a format");
}

TEST(a_description_shows_format_and_origin_when_they_say_something) {
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    tk_tensor_info info = info_of(TK_FLOAT16, "2x2x16x16");
    info.format = info.origin_format = TK_FORMAT_NHWC;
    ck_assert_str_eq(tk_tensor_info_text(&info, text), "float16[2, 2, 16, 16] NHWC");
    info = (tk_tensor_info){TK_FLOAT16, TK_FORMAT_FRACTAL_NZ, TK_FORMAT_ND, info.shape, {2, {20, 28}}};
    ck_assert_str_eq(tk_tensor_info_text(&info, text), "float16[2, 2, 16, 16] FRACTAL_NZ of ND[20, 28]");
}

static void count_release(void *count) {
    ++*(int *)count;
}

TEST(a_hosts_buffer_is_released_once_after_the_last_view) {
    int32_t buffer[5] = {1, 2, 3, 4};
    int releases = 0;
    tk_tensor_info flat = info_of(TK_INT32, "4"), square = info_of(TK_INT32, "2x2"),
                   other = info_of(TK_INT8, "4");
    tk_tensor *tensor, *view;
    ASSERT_FAILS(tk_tensor_wrap(&flat, buffer, 15, count_release, &releases, NULL, &tensor, &error),
                 TK_OUT_OF_RANGE, "int32[4] takes 16 bytes, but the buffer has 15");
    ASSERT_FAILS(tk_tensor_wrap(&flat, NULL, 16, NULL, NULL, NULL, &tensor, &error), TK_OUT_OF_RANGE,
                 "has 0");
    ASSERT_FAILS(tk_tensor_wrap(&flat, (char *)buffer + 2, 16, NULL, NULL, NULL, &tensor, &error), TK_INVALID,
                 "multiple of 4");
    ASSERT_OK(tk_tensor_wrap(&flat, buffer, sizeof buffer, count_release, &releases, NULL, &tensor, &error));
    ASSERT_FAILS(tk_tensor_view(tensor, &other, &view, &error), TK_MISMATCH, "cannot be seen as int8[4]");

    /* A chain this long would overflow the stack if each view held the one before. */
    for (int i = 0; i < 200000; i++) {
        if (tk_tensor_view(tensor, &square, &view, &error) != TK_OK)
            ck_abort_msg("%s", error.message);
        tk_tensor_free(tensor);
        tensor = view;
    }
    ck_assert_int_eq(releases, 0);
    ck_assert_str_eq(printed(tensor), "int32[2, 2]\n[[1, 2],\n [3, 4]]");
    ck_assert_int_eq(releases, 1);
}

TEST(elements_past_two_to_the_32_are_reached) {
    size_t bytes = (size_t)3 << 30;
    unsigned char *data =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert_ptr_ne(data, MAP_FAILED);
    tk_tensor_info info = info_of(TK_INT4, "6442450944");
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_wrap(&info, data, bytes, NULL, NULL, NULL, &tensor, &error));
    ASSERT_OK(tk_scalar_store(TK_INT4, data, tk_tensor_count(tensor) - 1, tk_scalar_signed(7), &error));
    ck_assert_uint_eq(data[bytes - 1], 0x70);
    ck_assert_str_eq(printed(tensor), "int4[6442450944]\n[0, 0, 0, ..., 0, 0, 7]");
    munmap(data, bytes);
}

TEST(printing) {
    ck_assert_str_eq(printed(tensor_of(TK_FLOAT16, "[]", (double[]){0.1})), "float16[]\n0.1");
    ck_assert_str_eq(printed(tensor_of(TK_FLOAT32, "3x0", NULL)), "float32[3, 0]");
    ck_assert_str_eq(printed(tensor_of(TK_INT8, "2x2x3", NULL)), "int8[2, 2, 3]\n"
                                                                 "[[[ 0,  1,  2],\n"
                                                                 "  [ 3,  4,  5]],\n"
                                                                 "\n"
                                                                 " [[ 6,  7,  8],\n"
                                                                 "  [ 9, 10, 11]]]");
    ASSERT_CONTAINS(printed(tensor_of(TK_INT32, "30x10", NULL)),
                    "27,  28,  29],\n ...,\n [270, 271, 272, ..., 277,");
    ASSERT_CONTAINS(printed(tensor_of(TK_INT32, "40", NULL)), "23, 24,\n 25, 26");
    ck_assert_uint_lt(strlen(printed(tensor_of(TK_INT32, "4x4x4x4x4x4x4x4", NULL))), 12000);
}

static tk_status make_and_view(const tk_allocator *allocator, tk_error *failure) {
    tk_tensor_info info = info_of(TK_FLOAT32, "2x3");
    tk_tensor *tensor = NULL, *view = NULL;
    tk_status status = tk_tensor_new(&info, &(tk_options){.allocator = allocator}, &tensor, failure);
    if (status == TK_OK)
        status = tk_tensor_view(tensor, &info, &view, failure);
    tk_tensor_free(tensor);
    tk_tensor_free(view);
    return status;
}

TEST(making_survives_allocation_failure) {
    test_each_allocation_failure(make_and_view);
}
