
#include "vector/fixture.h"

TEST(progressions_round_each_term_once_or_wrap) {
    begin("910B", true);
    tk_view half = buffer(TK_FLOAT16, 5), small = buffer(TK_INT16, 4);
    tk_create_vec_index(core, half, tk_scalar_real(2047), 5);
    ASSERT_HOLDS(half, 2047, 2048, 2048, 2050, 2052);
    tk_arith_progression(core, half, tk_scalar_real(1), tk_scalar_real(-0.25), 3);
    ASSERT_HOLDS(half, 1, 0.75, 0.5, 2050);
    tk_arith_progression(core, small, tk_scalar_signed(32765), tk_scalar_signed(2), 3);
    ASSERT_HOLDS(small, 32765, 32767, -32767, 0);
    tk_arith_progression(core, small, tk_scalar_signed(0), tk_scalar_real(0.5), 3);
    ASSERT_FAULT("0.5");
}

TEST_EACH(before_the_950_a_progression_grows_from_its_earlier_terms, 2) {
    begin(_i ? "950" : "910B", true);
    tk_view x = buffer(TK_FLOAT16, 256);
    long double step = fit(TK_FLOAT16, 0.1L, TK_CAST_RINT);
    tk_arith_progression(core, x, tk_scalar_real(100), tk_scalar_real(0.1), 200);
    ASSERT_RUNNING();
    for (size_t i = 0; i < 256; i++) {
        size_t back = i < 128 ? 16 : 128;
        long double exact = _i || i < 16 ? 100 + i * step : get(x, i - back) + back * step;
        ck_assert_msg(get(x, i) == (i < (_i ? 200 : 208) ? fit(TK_FLOAT16, exact, TK_CAST_RINT) : 0), "%zu",
                      i);
    }
}

TEST_EACH(brcb_fills_a_block_with_each_element, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    size_t block = TK_BLOCK_BYTES / tk_dtype_size(dtype);
    begin("910B", false);
    tk_view x = counting(dtype, 16), y = buffer(dtype, 40 * block), spread = buffer(dtype, 40 * block);
    tk_brcb(core, y, x, 11);
    RUN(BRCB, REPEATS(2, .dst = tk_strides_of(2, 20)), .dst = spread, .src0 = x);
    ASSERT_RUNNING();
    for (size_t i = 0; i < 40 * block; i++) {
        size_t at = i / block, element = at % 2 == 0 && at % 20 < 16 ? at / 20 * 8 + at % 20 / 2 : 0;
        if (get(y, i) != (at < 11 ? at : 0) || get(spread, i) != element)
            ck_abort_msg("element %zu of %s", i, tk_dtype_name(dtype));
    }
}

TEST_EACH(gather_takes_byte_offsets, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    int64_t size = (int64_t)tk_dtype_size(dtype);
    begin("910B", false);
    tk_view x = tk_view_slice(counting(dtype, 10), 0, 10), y = buffer(dtype, 4);
    tk_view offsets = BUFFER(TK_UINT32, 7 * size, 0, 7 * size, 8 * size);
    tk_gather(core, y, x, offsets, tk_scalar_signed(2 * size), 3);
    ASSERT_HOLDS(y, 9, 2, 9, 0);
    tk_gather(core, y, x, offsets, tk_scalar_signed(2 * size), 4);
    ASSERT_FAULT("src0 reaches element 10");
}

TEST(gather_stays_in_bounds_while_it_overwrites_its_offsets) {
    begin("910B", false);
    tk_view offsets = buffer(TK_UINT32, 192), x = BUFFER(TK_UINT32, 0xFFFFFFF0);
    tk_gather(core, tk_view_at(offsets, 64), x, offsets, tk_scalar_signed(0), 128);
    ASSERT_HOLDS(tk_view_at(offsets, 127), 0xFFFFFFF0, 0);
}

TEST(gather_mask_packs_and_counts) {
    begin("910B", true);
    tk_view x = counting(TK_FLOAT16, 16), y = buffer(TK_FLOAT16, 16);
    ck_assert_uint_eq(tk_gather_mask(core, y, x, TK_PATTERN_ODD, 7), 3);
    ASSERT_HOLDS(y, 1, 3, 5, 0);
    ck_assert_uint_eq(tk_gather_mask(core, y, x, TK_PATTERN_EVEN, 3), 2);
    ASSERT_HOLDS(y, 0, 2, 5);
    for (tk_pattern pattern = TK_PATTERN_FIRST; pattern <= TK_PATTERN_FOURTH; pattern++) {
        ck_assert_uint_eq(tk_gather_mask(core, y, x, pattern, 8), 2);
        ASSERT_HOLDS(y, pattern - TK_PATTERN_FIRST, pattern - TK_PATTERN_FIRST + 4, 5);
    }
    ck_assert_uint_eq(tk_gather_mask(core, y, x, TK_PATTERN_ALL, 16), 16);
    ck_assert_uint_eq(tk_gather_mask_bits(core, x, BUFFER(TK_UINT16, 0x8412), x, 12), 3);
    ASSERT_HOLDS(x, 1, 4, 10, 3);
}

TEST(sort_descends_and_keeps_ties_in_order) {
    begin("910B", false);
    tk_view records = buffer(TK_UINT32, 14), scores = BUFFER(TK_FLOAT16, 1, -INFINITY, -0.0, NAN, 2, 0, 1);
    tk_sort(core, records, scores, BUFFER(TK_UINT32, 70, 60, 50, 40, 30, 20, 10), 7);
    ASSERT_HOLDS(records, 0x7E00, 40, 0x4000, 30, 0x3C00, 70, 0x3C00, 10, 0x8000, 50, 0, 20, 0xFC00, 60);
}

TEST(sort_orders_many_scores) {
    uint64_t seed = 1;
    begin("910B", true);
    tk_view scores = buffer(TK_FLOAT32, 992), records = buffer(TK_FLOAT32, 2 * 992),
            raw = tk_view_as(records, TK_UINT32);
    fill_randomly(TK_FLOAT32, scores.data, 992, &seed);
    tk_sort(core, records, scores, counting(TK_UINT32, 992), 992);
    ASSERT_RUNNING();
    for (size_t i = 2; i < 2 * 992; i += 2) {
        long double before = get(records, i - 2), score = get(records, i);
        bool tie = before == score || (isnan(before) && isnan(score));
        if (!same(score, get(scores, (size_t)get(raw, i + 1))) ||
            (tie ? get(raw, i - 1) >= get(raw, i + 1) : !isnan(before) && !(before > score)))
            ck_abort_msg("record %zu is out of order", i / 2);
    }
}

static void rows_of(tk_view view, size_t blocks_apart, tk_view rows[TK_TRANSPOSED_BLOCKS]) {
    for (size_t i = 0; i < TK_TRANSPOSED_BLOCKS; i++)
        rows[i] = tk_view_at(view, i * blocks_apart * TK_BLOCK_BYTES / tk_dtype_size(view.dtype));
}

/* Sixteen rows of two blocks become columns, a block at a time. */
TEST_EACH(trans_data_transposes_16_rows, 2) {
    tk_dtype dtype = _i ? TK_FLOAT32 : TK_FLOAT16;
    size_t columns = _i ? 16 : 32;
    begin("910B", true);
    tk_view x = counting(dtype, 16 * columns), y = buffer(dtype, 16 * columns), src[16], dst[16];
    rows_of(x, 2, src);
    rows_of(y, 1, dst);
    tk_trans_data_to_5hd(core, dst, src, (tk_transposition){2, .dst_stride = 16, .src_stride = 1});
    ASSERT_RUNNING();
    for (size_t i = 0; i < 16 * columns; i++)
        if (get(y, i) != i % 16 * columns + (i >> 4))
            ck_abort_msg("element %zu is %Lg", i, get(y, i));
    tk_trans_data_to_5hd(core, dst, src, (tk_transposition){1, .src_stride = 1});
    ASSERT_HOLDS(y, columns >> 1, columns + (columns >> 1));
    tk_trans_data_to_5hd(core, dst, src, (tk_transposition){1, .src_stride = 2});
    ASSERT_FAULT("out-of-bounds");
}

TEST(trans_data_moves_half_blocks_of_bytes) {
    begin("910B", true);
    tk_view x = buffer(TK_UINT8, 512), y = buffer(TK_UINT8, 512), src[16], dst[16];
    ((uint8_t *)x.data)[3 * 32 + 16 + 5] = 7;
    ((uint8_t *)x.data)[2 * 32 + 5] = 8;
    rows_of(x, 1, src);
    rows_of(y, 1, dst);
    tk_trans_data_to_5hd(core, dst, src, (tk_transposition){1, .src_high_half = true});
    tk_trans_data_to_5hd(core, dst, src, (tk_transposition){1, .dst_high_half = true});
    ASSERT_HOLDS(tk_view_at(y, 5 * 32), 0, 0, 0, 7, 0);
    ASSERT_HOLDS(tk_view_at(y, 5 * 32 + 16), 0, 0, 8, 0);
}
