#include "ops/call.h"

/* Elements 1, 2, 3 and so on, so that none looks like padding. */
static tk_tensor *numbered(const char *shape, tk_format format) {
    tk_tensor *x = TENSOR("int16", shape, 0);
    for (size_t i = 0; i < tk_tensor_count(x); i++)
        ((int16_t *)tk_tensor_data(x))[i] = (int16_t)(i + 1);
    return in_format(x, format);
}

static void assert_info(const tk_tensor *tensor, const char *wanted) {
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    ck_assert_str_eq(tk_tensor_info_text(tk_tensor_get_info(tensor), text), wanted);
}

static double element(const tk_tensor *tensor, const int64_t *position) {
    size_t index = 0;
    for (size_t axis = 0; axis < tk_tensor_shape(tensor)->rank; axis++)
        index = index * (size_t)tk_tensor_shape(tensor)->dims[axis] + (size_t)position[axis];
    return value_at(tensor, index);
}

#define AT(tensor, ...) element(tensor, (const int64_t[]){__VA_ARGS__})

/* All that is not an element of x is zero, and converting back gives x. */
static void assert_round_trip(const tk_tensor *x, const tk_tensor *stored, const char *back) {
    size_t nonzero = 0;
    for (size_t i = 0; i < tk_tensor_count(stored); i++)
        nonzero += value_at(stored, i) != 0;
    ck_assert_uint_eq(nonzero, tk_tensor_count(x));
    assert_close(RUN("TransData", {stored}, back), x, 0);
}

TEST(nc1hwc0_blocks_the_channels) {
    const tk_tensor *x = numbered("2x3x4x19", TK_FORMAT_NHWC),
                    *y = RUN("TransData", {x}, "dst_format=NC1HWC0");
    assert_info(y, "int16[2, 2, 3, 4, 16] NC1HWC0 of NHWC[2, 3, 4, 19]");
    ck_assert(AT(y, 1, 1, 2, 3, 2) == AT(x, 1, 2, 3, 18));
    assert_round_trip(x, y, "dst_format=NHWC");
    assert_round_trip(x, y, "dst_format=ND");
    assert_round_trip(RUN("TransData", {x}, "dst_format=NCHW"), y, "dst_format=NCHW");
}

TEST(ndc1hwc0_puts_depth_first) {
    const tk_tensor *x = numbered("2x9x3x4x5", TK_FORMAT_NCDHW),
                    *y = RUN("TransData", {x}, "dst_format=NDC1HWC0 c0=8");
    assert_info(y, "int16[2, 3, 2, 4, 5, 8] NDC1HWC0 of NCDHW[2, 9, 3, 4, 5]");
    ck_assert(AT(y, 1, 2, 1, 3, 4, 0) == AT(x, 1, 8, 2, 3, 4));
    assert_round_trip(x, y, "dst_format=NCDHW");
}

TEST(fractal_z_holds_a_filter) {
    const tk_tensor *x = numbered("2x2x32x32", TK_FORMAT_HWCN),
                    *y = RUN("TransData", {x}, "dst_format=FRACTAL_Z");
    assert_info(y, "int16[8, 2, 16, 16] FRACTAL_Z of HWCN[2, 2, 32, 32]");
    ck_assert(AT(y, (1 * 2 + 1) * 2 + 0, 1, 4, 3) == AT(x, 1, 0, 19, 20));
    assert_round_trip(x, y, "dst_format=HWCN");
}

TEST(fractal_nz_holds_a_matrix) {
    const tk_tensor *x = numbered("20x28", TK_FORMAT_ND), *y = RUN("TransData", {x}, "dst_format=FRACTAL_NZ");
    assert_info(y, "int16[2, 2, 16, 16] FRACTAL_NZ of ND[20, 28]");
    ck_assert(AT(y, 0, 1, 3, 11) == AT(x, 19, 11));
    assert_round_trip(x, y, "dst_format=ND");
    assert_info(RUN("TransData", {x}, "dst_format=FRACTAL_NZ_C0_4"),
                "int16[7, 2, 16, 4] FRACTAL_NZ_C0_4 of ND[20, 28]");
}

TEST(four_bit_elements_move_too) {
    const tk_tensor *x = TENSOR("int4", "3x67", 1, -8, 7, -1, 3), *y = RUN("TransData", {x}, "dst_format=NZ");
    assert_info(y, "int4[2, 1, 16, 64] FRACTAL_NZ of ND[3, 67]");
    ck_assert(AT(y, 1, 0, 1, 2) == AT(x, 1, 66));
    assert_round_trip(x, y, "dst_format=ND");
}

TEST(what_cannot_be_converted_is_explained) {
    const tk_tensor *x = numbered("1x2x3x4", TK_FORMAT_NCHW), *nz = RUN("TransData", {x}, "dst_format=NZ");
    const tk_tensor *unlabelled = TENSOR("f16", "2x2x16x16", 0);
    ASSERT_REFUSED(TK_NOT_FOUND, "NC1HWC0", "TransData", {x}, "dst_format=NC1HWCO");
    ASSERT_REFUSED(TK_MISMATCH, "x is stored as NCHW", "TransData", {x},
                   "src_format=NHWC dst_format=NC1HWC0");
    ASSERT_REFUSED(TK_MISMATCH, "needs the axes", "TransData", {x}, "dst_format=NDC1HWC0");
    ASSERT_REFUSED(TK_UNSUPPORTED, "both blocked", "TransData", {nz}, "dst_format=NC1HWC0");
    ASSERT_REFUSED(TK_UNSUPPORTED, "came from NCHW", "TransData", {nz}, "dst_format=NHWC");
    ASSERT_REFUSED(TK_MISMATCH, "give it as origin_shape", "TransData", {unlabelled},
                   "src_format=NZ dst_format=ND");
    ASSERT_REFUSED(TK_MISMATCH, "stores [20, 40] as [3, 2, 16, 16]", "TransData", {unlabelled},
                   "src_format=NZ dst_format=ND origin_shape=20,40");
    ASSERT_REFUSED(TK_UNSUPPORTED, "one group", "TransData", {x}, "dst_format=FRACTAL_Z groups=65535");
}

TEST(groups_has_the_catalogue_limit) {
    ASSERT_REFUSED(TK_OUT_OF_RANGE, "65535", "TransData", {numbered("1x2x3x4", TK_FORMAT_NCHW)},
                   "dst_format=FRACTAL_Z groups=65536");
}
