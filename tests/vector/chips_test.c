/* Values in which the chips differ from each other, or from plain arithmetic. */
#include "vector/fixture.h"

#define ZERO tk_scalar_signed(0)

TEST(the_910bs_axpy_rounds_its_product) {
    begin("910B", true);
    tk_view sum = BUFFER(TK_FLOAT32, -1), halves = BUFFER(TK_FLOAT16, -60000, -1);
    tk_axpy(core, sum, BUFFER(TK_FLOAT32, 1 + 0x1p-13), tk_scalar_real(1 - 0x1p-13), 1);
    ASSERT_HOLDS(sum, 0);
    tk_axpy(core, halves, BUFFER(TK_FLOAT16, 40000, 1), tk_scalar_real(2), 2);
    ASSERT_HOLDS(halves, INFINITY, 1);
}

TEST_EACH(a_saturating_axpy_clamps_its_product_only_on_the_910b, 2) {
    begin(_i ? "950" : "910B", true);
    tk_view sum = BUFFER(TK_FLOAT16, -60000, 7, -INFINITY);
    tk_set_saturation(core, true);
    tk_axpy(core, sum, BUFFER(TK_FLOAT16, 40000, NAN, 40000), tk_scalar_real(2), 3);
    ASSERT_HOLDS(sum, _i ? 20000 : 5504, _i ? 0 : 7, -65504);
}

TEST(saturation_reaches_bfloat16_and_each_level_of_a_reduction) {
    begin("910B", true);
    tk_view narrow = buffer(TK_BFLOAT16, 3), x = buffer(TK_FLOAT16, 256), y = buffer(TK_FLOAT16, 16);
    tk_duplicate(core, x, tk_scalar_real(1), 256);
    tk_set_value(core, x, 5, tk_scalar_real(NAN));
    tk_set_value(core, x, 130, tk_scalar_real(-INFINITY));
    tk_set_saturation(core, true);
    tk_cast(core, narrow, BUFFER(TK_FLOAT32, -INFINITY, NAN, 2), TK_CAST_RINT, 3);
    ASSERT_HOLDS(narrow, -0x1.FEp127L, 0, 2);
    tk_whole_reduce_min(core, y, x, TK_ORDER_VALUE, 256);
    ASSERT_HOLDS(y, 0, -65504);
    tk_block_reduce_min(core, y, x, 256);
    ASSERT_HOLDS(y, 0, 1, 1, 1, 1, 1, 1, 1, -65504);
    tk_reduce_max(core, y, x, x, TK_ORDER_VALUE, 256);
    ASSERT_HOLDS(y, 1);
}

TEST_EACH(a_nan_is_unequal_only_on_the_950, 2) {
    begin(_i ? "950" : "910B", true);
    tk_view bits = buffer(TK_UINT64, 1);
    tk_compare_scalar(core, bits, BUFFER(TK_FLOAT32, NAN, 0, 3), ZERO, TK_CMP_NE, 64);
    ASSERT_HOLDS(bits, _i ? 5 : 4);
}

TEST_EACH(chips_with_registers_compare_under_the_mask, 2) {
    begin(_i ? "950" : "310B", false);
    tk_view x = tk_view_slice(counting(TK_FLOAT32, 70), 0, 70), bits = BUFFER(TK_UINT64, 1, 0xFF00, 9);
    tk_compare_scalar(core, bits, x, ZERO, TK_CMP_GT, 70);
    ASSERT_HOLDS(bits, UINT64_MAX - 1, 0x3F, 9);
    RUN(COMPARE, REPEATS(2, {TK_MASK_BITS, {0x29}}), .dst = bits, .src0 = x, .src1 = x, .mode = TK_CMP_EQ);
    ASSERT_HOLDS(bits, 0x29, 0x29, 9);
}

TEST(the_950_shifts_the_sign_out_past_the_width) {
    begin("950", true);
    tk_view x = BUFFER(TK_INT16, -3, 3), y = buffer(TK_INT16, 2);
    tk_shift_right(core, y, x, tk_scalar_signed(17), 2);
    ASSERT_HOLDS(y, -1, 0);
    tk_shift_left(core, y, x, tk_scalar_signed(17), 2);
    ASSERT_HOLDS(y, 0, 0);
}

TEST(compare_takes_its_repeats_in_counter_mode_too) {
    begin("910B", true);
    tk_view bits = buffer(TK_UINT8, 32);
    RUN(COMPARE_SCALAR, REPEATS(1, .mask = {TK_MASK_COUNTER, {8}}), .dst = bits,
        .src0 = buffer(TK_FLOAT32, 64), .scalar = tk_scalar_real(0), .mode = TK_CMP_EQ);
    ASSERT_HOLDS(bits, 255, 255, 255, 255, 255, 255, 255, 255, 0);
}

TEST_EACH(copys_counter_counts_each_repeat, 2) {
    size_t count = _i ? 70 : 5;
    begin("910B", true);
    tk_view x = counting(TK_FLOAT32, 512), y = buffer(TK_FLOAT32, 256);
    RUN(COPY, REPEATS(3, {TK_MASK_COUNTER, {count}}, tk_strides_of(1, 10), tk_strides_of(2, 1)), .dst = y,
        .src0 = x);
    ASSERT_RUNNING();
    for (size_t i = 0; i < 240; i++) {
        size_t repeat = i / 80, lane = i % 80;
        ck_assert_msg(get(y, i) == (lane < count ? 8 * repeat + lane / 8 * 16 + lane % 8 : 0), "%zu", i);
    }
}

TEST_EACH(a_strided_index_is_an_offset_before_the_950, 2) {
    begin(_i ? "950" : "910B", true);
    tk_view x = counting(TK_FLOAT32, 512), y = buffer(TK_FLOAT32, 2);
    RUN(REDUCE_MAX, REPEATS(3, tk_mask_first(4), .src0 = tk_strides_of(1, 2)), .dst = y, .src0 = x,
        .scratch = x, .mode = TK_ORDER_VALUE_INDEX);
    ASSERT_HOLDS(y, 35);
    ck_assert(get(tk_view_as(y, TK_UINT32), 1) == (_i ? 131 : 35));
}

/* 2048 + 1 is 2048 in float16, so the ones survive only if they meet each other first. */
TEST(the_950_adds_four_repeats_in_pairs) {
    begin("950", true);
    tk_view x = buffer(TK_FLOAT16, 512), sum = buffer(TK_FLOAT16, 1);
    tk_set_value(core, x, 0, tk_scalar_real(2048));
    tk_set_value(core, x, 256, tk_scalar_real(1));
    tk_set_value(core, x, 384, tk_scalar_real(1));
    tk_reduce_sum(core, sum, x, x, 512);
    ASSERT_HOLDS(sum, 2050);
}

TEST(a_sum_of_negative_zeros_is_negative) {
    begin("910B", true);
    tk_view x = buffer(TK_FLOAT32, 128);
    tk_duplicate(core, x, tk_scalar_real(-0.0), 128);
    tk_reduce_sum(core, x, x, x, 128);
    ASSERT_HOLDS(x, -0.0);
}

TEST_EACH(the_mask_outlives_compare_and_on_the_950_any_count_form, 4) {
    bool compares = _i % 2, kept = compares || _i / 2;
    begin(_i / 2 ? "950" : "910B", true);
    tk_view x = buffer(TK_FLOAT32, 64), y = buffer(TK_FLOAT32, 64);
    tk_set_vector_mask(core, tk_mask_first(1));
    if (compares)
        tk_compare(core, y, x, x, TK_CMP_EQ, 64);
    else
        tk_abs(core, y, x, 64);
    RUN(DUPLICATE, REPEATS(1, {.kind = TK_MASK_STICKY}), .dst = x, .scalar = tk_scalar_real(4));
    ASSERT_HOLDS(x, 4, kept ? 0 : 4);
}

TEST_EACH(the_950_divides_integers_toward_zero, 3) {
    tk_dtype dtype = (const tk_dtype[]){TK_INT16, TK_INT32, TK_INT64}[_i];
    long double least = -ldexpl(1, (int)tk_dtype_bits(dtype) - 1);
    begin("950", true);
    tk_view x = BUFFER(dtype, 7, -7, least, 5);
    tk_div(core, x, x, BUFFER(dtype, 2, 2, -1, 0), 4);
    ASSERT_HOLDS(x, 3, -3, least, -1);
}
