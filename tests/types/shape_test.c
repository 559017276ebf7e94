#include <tilekey/types.h>

#include "support/test.h"

static tk_error error;
static char text[TK_SHAPE_TEXT_SIZE];

static tk_shape shape_of(const char *written) {
    tk_shape shape;
    ASSERT_OK(tk_shape_parse(written, &shape, &error));
    return shape;
}

static const char *const spellings[][2] = {
    {"8x2048", "[8, 2048]"},
    {"8X2048", "[8, 2048]"},
    {" [ 8 , 2048 ] ", "[8, 2048]"},
    {"(5,)", "[5]"},
    {"2*0*010", "[2, 0, 10]"},
    {"[]", "[]"},
    {"()", "[]"},
    {"scalar", "[]"},
    {"0x16", "[0, 16]"},
};

TEST_EACH(shapes_as_people_write_them, TK_COUNT_OF(spellings)) {
    tk_shape shape = shape_of(spellings[_i][0]);
    ck_assert_str_eq(tk_shape_text(&shape, text), spellings[_i][1]);
}

static const char *const not_shapes[] = {"", "8x", "x8", "8xx2", "-1", "[8", "8]", "8 2", "2.5", "[,]"};

TEST_EACH(what_is_not_a_shape_is_refused, TK_COUNT_OF(not_shapes)) {
    tk_shape shape;
    ASSERT_FAILS(tk_shape_parse(not_shapes[_i], &shape, &error), TK_SYNTAX, "such as 8x2048");
}

TEST(rank_is_limited) {
    const char *ones = "1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1";
    tk_shape shape = shape_of(ones + 2);
    ck_assert_uint_eq(shape.rank, TK_SHAPE_MAX_RANK);
    ASSERT_FAILS(tk_shape_parse(ones, &shape, &error), TK_LIMIT, "at most 25");
    shape.rank++;
    ASSERT_FAILS(tk_shape_check(&shape, NULL, &error), TK_LIMIT, "at most 25");
}

TEST(sizes_never_wrap) {
    size_t size;
    tk_shape shape = shape_of("65536x65536x3");
    ASSERT_OK(tk_shape_check(&shape, &size, &error));
    ck_assert_uint_eq(size, UINT64_C(3) << 32);
    ASSERT_OK(tk_shape_bytes(&(tk_shape){1, {5}}, TK_FLOAT6_E3M2, &size, &error));
    ck_assert_uint_eq(size, 4);
    ASSERT_OK(tk_shape_bytes(&(tk_shape){0}, TK_COMPLEX128, &size, &error));
    ck_assert_uint_eq(size, 16);

    ASSERT_FAILS(tk_shape_parse("0x4294967296x4294967296", &shape, &error), TK_OUT_OF_RANGE, "overflows");
    ASSERT_FAILS(tk_shape_parse("9223372036854775808", &shape, &error), TK_OUT_OF_RANGE, "overflows");
    ASSERT_FAILS(tk_shape_bytes(&(tk_shape){1, {INT64_MAX}}, TK_INT16, &size, &error), TK_OUT_OF_RANGE,
                 "overflows");
    ASSERT_FAILS(tk_shape_bytes(&(tk_shape){2, {2, -1}}, TK_INT8, &size, &error), TK_INVALID,
                 "[2, -1] has a negative");
    ASSERT_FAILS(tk_shape_bytes(&shape, TK_STRING, &size, &error), TK_UNSUPPORTED, "string");
    ASSERT_FAILS(tk_shape_bytes(&shape, (tk_dtype)99, &size, &error), TK_INVALID, "99");
}

TEST(broadcasting) {
    tk_shape a = shape_of("4x1x0"), b = shape_of("3x1"), c = shape_of("2x5");
    ASSERT_OK(tk_shape_broadcast(&a, &b, &a, &error));
    ck_assert(tk_shape_equal(&a, &(tk_shape){3, {4, 3, 0, 77}}));
    ck_assert(!tk_shape_equal(&b, &c));
    ASSERT_FAILS(tk_shape_broadcast(&b, &c, &a, &error), TK_MISMATCH,
                 "[3, 1] and [2, 5] do not broadcast: 3 and 2");
}

static const struct {
    const char *origin;
    tk_format origin_format, format;
    tk_dtype dtype;
    int64_t c0;
    const char *result; /* the shape, or a part of the message */
} storages[] = {
    {"2x2x32x32", TK_FORMAT_HWCN, TK_FORMAT_FRACTAL_Z, TK_FLOAT16, 0, "[8, 2, 16, 16]"},
    {"20x28", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ, TK_FLOAT16, 0, "[2, 2, 16, 16]"},
    {"3x20x65", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ, TK_INT4, 0, "[3, 2, 2, 16, 64]"},
    {"20x28", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ_C0_4, TK_FLOAT32, 0, "[7, 2, 16, 4]"},
    {"2x5x7x33", TK_FORMAT_NHWC, TK_FORMAT_NC1HWC0, TK_INT8, 0, "[2, 2, 5, 7, 32]"},
    {"2x17x5x7", TK_FORMAT_ND, TK_FORMAT_NC1HWC0, TK_FLOAT32, 0, "[2, 2, 5, 7, 16]"},
    {"2x17x5x7", TK_FORMAT_NCHW, TK_FORMAT_NC1HWC0, TK_FLOAT32, 8, "[2, 3, 5, 7, 8]"},
    {"2x3x5x7x0", TK_FORMAT_NDHWC, TK_FORMAT_NDC1HWC0, TK_FLOAT16, 0, "[2, 3, 0, 5, 7, 16]"},
    {"2x3x5x7", TK_FORMAT_ND, TK_FORMAT_HWCN, TK_FLOAT16, 0, "[5, 7, 3, 2]"},
    {"2x3x5x7", TK_FORMAT_NHWC, TK_FORMAT_ND, TK_FLOAT16, 0, "[2, 3, 5, 7]"},
    {"5", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ, TK_FLOAT16, 0, "2 to 23 dimensions, not [5]"},
    {"5x5", TK_FORMAT_NCHW, TK_FORMAT_NC1HWC0, TK_FLOAT16, 0, "4 dimensions (NCHW), not [5, 5]"},
    {"1x1x1x1", TK_FORMAT_NCHW, TK_FORMAT_NDC1HWC0, TK_FLOAT16, 0, "needs the axes NCDHW"},
    {"5x5", TK_FORMAT_FRACTAL_NZ, TK_FORMAT_ND, TK_FLOAT16, 0, "is a plain one"},
    {"5x5", TK_FORMAT_ND, TK_FORMAT_NYUV, TK_FLOAT16, 0, "the shape of NYUV is not known"},
    {"5x5", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ_C0_2, TK_FLOAT16, 16, "C0 cannot be 16"},
    {"5x5", TK_FORMAT_ND, TK_FORMAT_FRACTAL_NZ, TK_FLOAT16, INT64_MAX, "overflows"},
    {"5x5", TK_FORMAT_ND, (tk_format)99, TK_FLOAT16, 0, "99 is not a format"},
};

TEST_EACH(storage_shapes, TK_COUNT_OF(storages)) {
    tk_shape origin = shape_of(storages[_i].origin), storage;
    tk_status status = tk_storage_shape(&origin, storages[_i].origin_format, storages[_i].format,
                                        storages[_i].dtype, storages[_i].c0, &storage, &error);
    ck_assert_int_eq(status == TK_OK, storages[_i].result[0] == '[');
    ASSERT_CONTAINS(status == TK_OK ? tk_shape_text(&storage, text) : error.message, storages[_i].result);
}
