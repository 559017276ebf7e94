#include "vector/fixture.h"

static const tk_view no_scratch;

static long double rounded_sum(tk_dtype dtype, long double a, long double b) {
    return fit(dtype, (double)a + (double)b, TK_CAST_RINT);
}

static long double tree_sum(tk_view x, size_t first, size_t width, size_t count) {
    if (first >= count || width == 1)
        return first < count ? get(x, first) : 0;
    return rounded_sum(x.dtype, tree_sum(x, first, width / 2, count),
                       tree_sum(x, first + width / 2, width / 2, count));
}

static tk_view fractions(tk_dtype dtype, size_t count, uint64_t seed) {
    tk_view x = buffer(dtype, count);
    for (size_t i = 0; i < count; i++)
        tk_scalar_store(dtype, x.data, i, tk_scalar_real((double)(int32_t)test_random(&seed) * 0x1p-29),
                        NULL);
    return x;
}

static const size_t counts[] = {1, 2, 3, 63, 64, 65, 129, 500, 2049, 9000};

TEST_EACH(a_sum_is_a_tree_of_neighbours_and_then_its_tail, 4) {
    begin("310P", false);
    tk_view x = fractions(number_dtypes[_i], 9000, _i), sum = buffer(x.dtype, 1);
    for (size_t k = 0; k < TK_COUNT_OF(counts); k++) {
        tk_reduce_sum(core, sum, x, no_scratch, counts[k]);
        size_t lanes = TK_REPEAT_BYTES / tk_dtype_size(x.dtype), body = counts[k] / lanes * lanes;
        ASSERT_HOLDS(sum,
                     rounded_sum(x.dtype, tree_sum(x, 0, 16384, body), tree_sum(x, body, lanes, counts[k])));
    }
}

TEST_EACH(the_910b_adds_its_repeats_left_to_right, 3) {
    begin("910B", false);
    tk_view x = fractions(number_dtypes[_i], 9000, _i), sum = buffer(x.dtype, 1);
    size_t lanes = TK_REPEAT_BYTES / tk_dtype_size(x.dtype);
    for (size_t k = 0; k < TK_COUNT_OF(counts); k++) {
        float total = 0;
        for (size_t first = 0; first < counts[k]; first += lanes)
            total += (float)tree_sum(x, first, lanes, counts[k]);
        tk_reduce_sum(core, sum, x, no_scratch, counts[k]);
        ASSERT_HOLDS(sum, fit(x.dtype, total, TK_CAST_RINT));
    }
}

/* 2048 + 1 is 2048 in float16, so the ones survive only if they meet each other first. */
TEST_EACH(the_950_adds_a_few_repeats_lane_by_lane, 2) {
    begin(_i ? "950" : "310P", false);
    tk_view x = BUFFER(TK_FLOAT16, 2048, 1), sum = buffer(TK_FLOAT16, 1);
    tk_duplicate(core, tk_view_at(x, 129), tk_scalar_real(1), 1);
    tk_reduce_sum(core, sum, x, no_scratch, 130);
    ASSERT_HOLDS(sum, _i ? 2050 : 2048);
}

TEST(saturation_applies_to_each_partial_sum) {
    begin("910B", true);
    tk_view x = BUFFER(TK_FLOAT16, 60000, 60000, -30000, 100), sum = buffer(TK_FLOAT16, 8);
    tk_block_reduce_sum(core, sum, x, 4);
    ASSERT_HOLDS(sum, INFINITY);
    tk_set_saturation(core, true);
    tk_block_reduce_sum(core, sum, x, 4);
    ASSERT_HOLDS(sum, fit(TK_FLOAT16, 65504 - 29904, TK_CAST_RINT));
}

TEST_EACH(integer_sums_wrap, 8) {
    tk_dtype dtype = number_dtypes[4 + _i];
    uint64_t seed = _i, total = 0;
    begin("910B", false);
    tk_view x = buffer(dtype, 9001), sum = buffer(dtype, 1);
    fill_randomly(dtype, x.data, 9001, &seed);
    for (size_t i = 0; i < 9001; i++)
        total += tk_scalar_load(dtype, x.data, i).u;
    tk_reduce_sum(core, sum, x, no_scratch, 9001);
    ASSERT_HOLDS(sum, value_at(dtype, &total, 0));
}

static size_t first_extreme(tk_view x, size_t count, long double sign) {
    size_t best = 0;
    for (size_t i = 1; i < count && !isnan(get(x, best)); i++)
        if (isnan(get(x, i)) || sign * get(x, i) > sign * get(x, best))
            best = i;
    return best;
}

TEST_EACH(the_first_extreme_or_nan_wins, NUMBER_DTYPES) {
    tk_dtype dtype = number_dtypes[_i];
    size_t size = tk_dtype_size(dtype);
    uint64_t seed = _i;
    begin("910B", false);
    tk_view x = buffer(dtype, 100), found = buffer(dtype, 2);
    for (size_t trial = 0; trial < 200; trial++) {
        size_t count = trial / 2 + 1, index = 0;
        fill_randomly(dtype, x.data, count, &seed);
        (void)(trial % 2 ? tk_reduce_min(core, found, x, no_scratch, TK_ORDER_VALUE_INDEX, count)
                         : tk_reduce_max(core, found, x, no_scratch, TK_ORDER_VALUE_INDEX, count));
        memcpy(&index, (char *)found.data + size, size);
        size_t want = first_extreme(x, count, trial % 2 ? -1 : 1);
        if (index != want || !same(get(found, 0), get(x, want)))
            ck_abort_msg("%zu %s: index %zu, not %zu", count, tk_dtype_name(dtype), index, want);
    }
}

TEST(an_index_must_fit_its_slot) {
    begin("910B", false);
    tk_view x = buffer(TK_FLOAT16, 65537), found = buffer(TK_FLOAT16, 2);
    tk_duplicate(core, tk_view_at(x, 65535), tk_scalar_real(7), 1);
    tk_reduce_max(core, found, x, no_scratch, TK_ORDER_VALUE, 65537);
    ASSERT_HOLDS(found, 7, 0);
    tk_reduce_max(core, found, x, no_scratch, TK_ORDER_VALUE_INDEX, 65536);
    ASSERT_HOLDS(tk_view_as(found, TK_UINT16), 0x4700, 65535);
    tk_reduce_max(core, found, x, no_scratch, TK_ORDER_VALUE_INDEX, 65537);
    ASSERT_FAULT("the last index is 65536, and can be at most 65535");
}

TEST(each_repeat_has_four_orders) {
    begin("910B", true);
    tk_view x = counting(TK_FLOAT16, 131), y = buffer(TK_FLOAT16, 4), raw = tk_view_as(y, TK_UINT16);
    tk_whole_reduce_min(core, y, x, TK_ORDER_VALUE, 131);
    ASSERT_HOLDS(y, 0, 128, 0, 0);
    tk_whole_reduce_max(core, y, x, TK_ORDER_VALUE_INDEX, 131);
    ASSERT_HOLDS(raw, 0x57F0, 127, 0x5810, 2);
    tk_whole_reduce_max(core, y, x, TK_ORDER_INDEX_VALUE, 131);
    ASSERT_HOLDS(raw, 127, 0x57F0, 2, 0x5810);
    tk_whole_reduce_max(core, tk_view_as(y, TK_UINT32), x, TK_ORDER_INDEX, 131);
    ASSERT_HOLDS(tk_view_as(y, TK_UINT32), 127, 2);
}

TEST(many_repeats_are_summed_in_place) {
    begin("910B", true);
    tk_view x = counting(TK_FLOAT32, 70 * 64);
    tk_whole_reduce_sum(core, x, x, 70 * 64);
    ASSERT_HOLDS(x, 2016, 2016 + 4096);
    ASSERT_HOLDS(tk_view_at(x, 69), 2016 + 69 * 4096, 70);
}

TEST_EACH(a_masked_block_depends_on_the_platform, 3) {
    static const char *const platforms[] = {"910B", "310B", "950"};
    const long double largest[] = {9, -65504, -INFINITY};
    begin(platforms[_i], true);
    tk_view x = counting(TK_FLOAT16, 128), y = BUFFER(TK_FLOAT16, 9, 9, 9);
    tk_repeats repeats = {1, .mask = {TK_MASK_BITS, {0x300000006}}};
    RUN(BLOCK_REDUCE_MAX, &repeats, .dst = y, .src0 = x);
    ASSERT_HOLDS(y, 2, largest[_i], 33);
    RUN(BLOCK_REDUCE_MIN, &repeats, .dst = y, .src0 = x);
    ASSERT_HOLDS(y, 1, fabsl(largest[_i]), 32);
    RUN(BLOCK_REDUCE_SUM, &repeats, .dst = y, .src0 = x);
    ASSERT_HOLDS(y, 3, _i ? 0 : 9, 65);
}

TEST(a_count_of_0_does_nothing) {
    begin("910B", false);
    tk_view y = BUFFER(TK_FLOAT32, 9), none = {.dtype = TK_FLOAT32}, no_indices = {.dtype = TK_UINT32};
    for (tk_vector_op op = 0; op <= TK_VECTOR_SORT; op++)
        if (tk_dtype_set_has(tk_vector_call_at(op)->dtypes, TK_FLOAT32))
            tk_vector_run(core, op,
                          (&(tk_vector_args){.dst = y,
                                             .src0 = none,
                                             .src1 = op >= TK_VECTOR_GATHER ? no_indices : none,
                                             .scalar = tk_scalar_signed(0),
                                             .step = tk_scalar_signed(0),
                                             .mode = 1}));
    ASSERT_HOLDS(y, 9);
}
