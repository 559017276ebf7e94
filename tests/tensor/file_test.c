#include <stdio.h>
#include <unistd.h>

#include "tensor/samples.h"

#define LITERAL(descr, order, shape)                                                                         \
    "{'descr': '" descr "', 'fortran_order': " order ", 'shape': " shape ", }\n"

static void write_npy(const char *path, int version, const char *literal, const void *data, size_t bytes) {
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    size_t length = strlen(literal);
    fprintf(file, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, version == 1 ? 2 : 4, 1, file);
    fputs(literal, file);
    fwrite(data, 1, bytes, file);
    fclose(file);
}

static tk_tensor *loaded(const char *path, const tk_load_options *options) {
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_load(path, options, &tensor, &error));
    return tensor;
}

static const struct {
    int version;
    const char *literal, *data;
    size_t bytes;
    const char *printed;
} good[] = {
    {1, LITERAL("<f2", "False", "(2,)"), "\x00\x3C\x00\xC1", 4, "float16[2]\n[   1, -2.5]"},
    {2, LITERAL(">i2", "False", "(1, 2)"), "\x01\x00\x00\x02", 4, "int16[1, 2]\n[[256,   2]]"},
    {3, LITERAL("|b1", "False", "()"), "\x01", 1, "bool[]\ntrue"},
    {1, LITERAL(">c8", "True", "()"), "\x3F\x80\0\0\x40\0\0\0", 8, "complex64[]\n1+2i"},
    {1, LITERAL("|u1", "True", "(2, 3)"), "\1\4\2\5\3\6", 6, "uint8[2, 3]\n[[1, 2, 3],\n [4, 5, 6]]"},
    {1, LITERAL("<f8", "True", "(0, 3)"), "", 0, "float64[0, 3]"},
    {1, "{\"shape\":(1L,1L),\"fortran_order\":False,\"descr\":\"i1\"}  \r\n", "\xFF", 1,
     "int8[1, 1]\n[[-1]]"},
};

TEST_EACH(npy_as_numpy_writes_it, TK_COUNT_OF(good)) {
    test_enter_scratch_folder();
    write_npy("a b.NPY", good[_i].version, good[_i].literal, good[_i].data, good[_i].bytes);
    ck_assert_str_eq(printed(loaded("a b.NPY", NULL)), good[_i].printed);
}

TEST(fortran_order_longer_than_one_piece) {
    enum { A = 7, B = 30, C = 50 };
    static int32_t column_major[C][B][A];
    for (int32_t i = 0; i < A * B * C; i++)
        column_major[i % C][i / C % B][i / C / B] = i;
    test_enter_scratch_folder();
    write_npy("f.npy", 1, LITERAL("<i4", "True", "(7, 30, 50)"), column_major, sizeof column_major);
    tk_tensor *got = loaded("f.npy", NULL), *want = tensor_of(TK_INT32, "7x30x50", NULL);
    ck_assert_int_eq(memcmp(tk_tensor_data(got), tk_tensor_data(want), sizeof column_major), 0);
    tk_tensor_free(got);
    tk_tensor_free(want);
}

static const char *const bad_literals[][2] = {
    {LITERAL("|O", "False", "(1,)"), "object array"},
    {LITERAL("<U2", "False", "(1,)"), "dtype '<U2' is not one"},
    {LITERAL("<M8[ns]", "False", "(1,)"), "'<M8[ns]'"},
    {LITERAL("<f16", "False", "(1,)"), "'<f16'"},
    {LITERAL("", "False", "(1,)"), "dtype ''"},
    {LITERAL("|V2", "False", "(4,)"), "such as bfloat16"},
    {"{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (1,)}", "structured array"},
    {LITERAL("<f4", "False", "(3,)"), "truncated: it has 8 bytes of data, but float32[3] takes 12"},
    {LITERAL("<f4", "False", "(1,)"), "it has 8 bytes of data, but float32[1] takes 4"},
    {LITERAL("<f4", "False", "(100000000000000,)"), "truncated"},
    {LITERAL("<f4", "False", "(4294967296, 4294967296)"), "overflows"},
    {LITERAL("<f8", "False", "(2305843009213693953,)"), "overflows"},
    {LITERAL("<f4", "False", "(-2,)"), "is not a shape"},
    {LITERAL("<f4", "False", "2"), "expected a tuple"},
    {LITERAL("<f4", "0", "(2,)"), "expected True or False"},
    {LITERAL("<f4", "False", "(2,)") "x", "expected its end"},
    {"{'descr': '<f4', 'descr': '<f4', 'shape': (2,)}", "once"},
    {"{'descr': '<f4', 'shape': (2,)}", "another key"},
    {"{'descr': '<f4", "expected a dtype"},
    {"", "expected '{'"},
};

TEST_EACH(bad_npy_is_refused_by_cause, TK_COUNT_OF(bad_literals)) {
    test_enter_scratch_folder();
    write_npy("bad.npy", 1, bad_literals[_i][0], "12345678", 8);
    tk_tensor *tensor;
    ck_assert_int_ne(tk_tensor_load("bad.npy", NULL, &tensor, &error), TK_OK);
    ASSERT_CONTAINS(error.message, "cannot read bad.npy: ");
    ASSERT_CONTAINS(error.message, bad_literals[_i][1]);
}

TEST(other_files_are_named_for_what_they_are) {
    tk_tensor *tensor;
    test_enter_scratch_folder();
    test_write_file("zip.npz", "PK\3\4....", 8);
    test_write_file("raw.npy", "12345678", 8);
    test_write_file("raw.bin", "12345678", 8);
    write_npy("future.npy", 4, "", "", 0);
    ASSERT_FAILS(tk_tensor_load("zip.npz", NULL, &tensor, &error), TK_UNSUPPORTED, "zip archive");
    ASSERT_FAILS(tk_tensor_load("raw.npy", NULL, &tensor, &error), TK_SYNTAX, "not a .npy file");
    ASSERT_FAILS(tk_tensor_load("raw.bin", NULL, &tensor, &error), TK_INVALID,
                 "dtype and shape must both be stated");
    ASSERT_FAILS(tk_tensor_load("future.npy", NULL, &tensor, &error), TK_UNSUPPORTED, "version 4.0");
    ASSERT_FAILS(tk_tensor_load("absent.npy", NULL, &tensor, &error), TK_IO, "No such file");
    ASSERT_FAILS(tk_tensor_load(".", NULL, &tensor, &error), TK_IO, "Is a directory");
    ck_assert_int_eq(tk_tensor_load("raw.npy", NULL, &tensor, NULL), TK_SYNTAX);
}

TEST(a_file_cut_anywhere_is_called_truncated) {
    test_enter_scratch_folder();
    tk_tensor *tensor = tensor_of(TK_INT16, "3", NULL);
    ASSERT_OK(tk_tensor_save(tensor, "cut.npy", NULL, &error));
    tk_tensor_free(tensor);
    for (off_t length = 128 + 5; length >= 0; length--) {
        ck_assert_int_eq(truncate("cut.npy", length), 0);
        ck_assert_int_ne(tk_tensor_load("cut.npy", NULL, &tensor, &error), TK_OK);
        ASSERT_CONTAINS(error.message, "truncated");
    }
}

TEST(the_header_is_limited) {
    static char literal[TK_NPY_MAX_HEADER + 2];
    tk_tensor_info info;
    test_enter_scratch_folder();
    snprintf(literal, sizeof literal, "%-*s", TK_NPY_MAX_HEADER, LITERAL("|u1", "False", "(1,)"));
    write_npy("long.npy", 2, literal, "x", 1);
    ASSERT_OK(tk_tensor_load_info("long.npy", NULL, &info, &error));
    ck_assert_int_eq(info.dtype, TK_UINT8);
    literal[TK_NPY_MAX_HEADER] = ' ';
    write_npy("long.npy", 2, literal, "x", 1);
    ASSERT_FAILS(tk_tensor_load_info("long.npy", NULL, &info, &error), TK_LIMIT, "65537");
}

TEST(a_stated_dtype_or_shape_is_checked) {
    tk_load_options bfloat16 = {.dtype = &(tk_dtype){TK_BFLOAT16}};
    tk_tensor *tensor;
    test_enter_scratch_folder();
    write_npy("u.npy", 1, LITERAL(">u2", "False", "(1,)"), "\x3F\xC0", 2);
    write_npy("f.npy", 1, LITERAL("<f2", "False", "(1,)"), "\x3F\xC0", 2);
    ck_assert_str_eq(printed(loaded("u.npy", &bfloat16)), "bfloat16[1]\n[1.5]");
    ASSERT_FAILS(tk_tensor_load("f.npy", &bfloat16, &tensor, &error), TK_MISMATCH,
                 "holds float16, not bfloat16");
    ASSERT_FAILS(tk_tensor_load("f.npy", &(tk_load_options){.shape = &(tk_shape){0}}, &tensor, &error),
                 TK_MISMATCH, "its shape is [1], not []");
    ASSERT_FAILS(tk_tensor_load("f.npy", &(tk_load_options){.dtype = &(tk_dtype){5}}, &tensor, &error),
                 TK_INVALID, "5 is not");
}

TEST(a_bin_of_the_wrong_length_gets_both_sizes) {
    tk_load_options options = {.dtype = &(tk_dtype){TK_FLOAT16}, .shape = &(tk_shape){2, {8, 2048}}};
    tk_tensor *tensor;
    test_enter_scratch_folder();
    test_write_file("x.bin", "123456", 6);
    ASSERT_FAILS(tk_tensor_load("x.bin", &options, &tensor, &error), TK_MISMATCH,
                 "it has 6 bytes of data, but float16[8, 2048] takes 32768");
    ASSERT_FAILS(tk_tensor_load("/dev/zero", &options, &tensor, &error), TK_MISMATCH,
                 "more than the 32768 bytes");
    ASSERT_FAILS(tk_tensor_load("/dev/null", &options, &tensor, &error), TK_SYNTAX, "ends inside its data");
}

TEST(the_header_written_is_numpys_own) {
    static test_log log;
    tk_tensor *tensor = tensor_of(TK_FLOAT32, "3", NULL);
    ASSERT_OK(tk_tensor_write(tensor, "x.npy", test_log_write, &log, &error));
    const char header[] = "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }    ";
    ck_assert_mem_eq(log.text, header, sizeof header - 1);
    ck_assert_int_eq(log.text[127], '\n');
    ck_assert_uint_eq(log.length, 128 + 12);
    tk_tensor_free(tensor);
}

TEST_EACH(every_dtype_comes_back_from_both_forms, TK_FLOAT4_E1M2 + 1) {
    tk_dtype dtype = (tk_dtype)_i;
    tk_tensor_info info = info_of(dtype, "2x4");
    uint64_t data[16], seed = 1;
    for (size_t i = 0; i < TK_COUNT_OF(data); i++)
        data[i] = test_random(&seed);
    tk_tensor *tensor;
    ck_assert_int_eq(tk_tensor_wrap(&info, data, sizeof data, NULL, NULL, NULL, &tensor, &error) == TK_OK,
                     tk_dtype_bits(dtype) > 0);
    if (tk_dtype_bits(dtype) == 0)
        return;

    test_enter_scratch_folder();
    bool packed = tk_dtype_size(dtype) == 0;
    if (packed)
        ASSERT_FAILS(tk_tensor_save(tensor, "t.npy", NULL, &error), TK_UNSUPPORTED, "write a .bin");
    const char *paths[] = {"t.bin", "t.npy"};
    for (size_t i = 0; i < (packed ? 1 : 2); i++) {
        ASSERT_OK(tk_tensor_save(tensor, paths[i], NULL, &error));
        tk_tensor *again = loaded(paths[i], &(tk_load_options){.dtype = &dtype, .shape = &info.shape});
        ck_assert_mem_eq(tk_tensor_data(again), data, tk_dtype_bits(dtype));
        tk_tensor_free(again);
    }
    tk_tensor_free(tensor);
}

static tk_status save_and_load(const tk_allocator *allocator, tk_error *failure) {
    tk_tensor *tensor = tensor_of(TK_INT8, "4", NULL), *again = NULL;
    tk_status status = tk_tensor_save(tensor, "t.npy", &(tk_options){.allocator = allocator}, failure);
    if (status == TK_OK)
        status = tk_tensor_load("t.npy", &(tk_load_options){.allocator = allocator}, &again, failure);
    tk_tensor_free(tensor);
    tk_tensor_free(again);
    return status;
}

TEST(files_survive_allocation_failure) {
    test_enter_scratch_folder();
    test_each_allocation_failure(save_and_load);
}
