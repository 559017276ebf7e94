#include "loops/convert.h"

#include "vector/fixture.h"

enum { COUNT = 601, CAST_DTYPES = NUMBER_DTYPES + 2 };

static tk_dtype cast_dtype(int index) {
    return index < NUMBER_DTYPES ? number_dtypes[index] : index == NUMBER_DTYPES ? TK_INT4 : TK_BOOL;
}

static void check_cast(tk_dtype from, tk_dtype to, tk_rounding mode, const void *src) {
    static long double want[COUNT];
    static uint64_t dst[COUNT];
    bool to_whole = from == to && (to == TK_FLOAT32 || to == TK_FLOAT64) && mode != TK_CAST_NONE;
    for (size_t i = 0; i < COUNT; i++)
        want[i] = to_whole ? whole(value_at(from, src, i), mode) + 0 : fit(to, value_at(from, src, i), mode);
    for (tk_isa isa = 0; isa < TK_ISA_COUNT; isa++) {
        if (!tk_cpu_has(isa))
            continue;
        tk_convert(&(tk_conversion){.isa = isa, .from = from, .to = to, .mode = mode}, dst, src, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            if (!same(value_at(to, dst, i), want[i]))
                ck_abort_msg("%s: the %s %La as %s in mode %d is %La, not %La", tk_isa_name(isa),
                             tk_dtype_name(from), value_at(from, src, i), tk_dtype_name(to), mode,
                             value_at(to, dst, i), want[i]);
    }
}

TEST_EACH(every_pair_rounds_once_in_every_mode, CAST_DTYPES) {
    static uint64_t src[COUNT];
    uint64_t seed = _i;
    for (int to = 0; to < CAST_DTYPES; to++) {
        fill_randomly(cast_dtype(_i), src, COUNT, &seed);
        for (tk_rounding mode = TK_CAST_NONE; mode <= TK_CAST_ODD; mode++)
            check_cast(cast_dtype(_i), cast_dtype(to), mode, src);
    }
}

TEST(the_modes_round_as_named) {
    begin("910B", false);
    tk_view x = BUFFER(TK_FLOAT32, 2.5, -2.5, 3.5, 2.25, NAN, 1e10), y = buffer(TK_INT16, 6);
    tk_cast(core, y, x, TK_CAST_RINT, 6);
    ASSERT_HOLDS(y, 2, -2, 4, 2, 0, 32767);
    tk_cast(core, y, x, TK_CAST_ROUND, 4);
    ASSERT_HOLDS(y, 3, -3, 4, 2);
    tk_cast(core, y, x, TK_CAST_FLOOR, 4);
    ASSERT_HOLDS(y, 2, -3, 3, 2);
    tk_cast(core, y, x, TK_CAST_CEIL, 4);
    ASSERT_HOLDS(y, 3, -2, 4, 3);
    tk_cast(core, y, x, TK_CAST_TRUNC, 4);
    ASSERT_HOLDS(y, 2, -2, 3, 2);
    tk_view half = buffer(TK_FLOAT16, 3);
    tk_cast(core, half, BUFFER(TK_FLOAT32, 2048.5, 2048, 1e6), TK_CAST_ODD, 3);
    ASSERT_HOLDS(half, 2050, 2048, 65504);
}

TEST(the_dequantisation_scale_replaces_the_mode) {
    begin("910B", true);
    tk_view x = BUFFER(TK_INT32, 1000000, -3, 4099), y = buffer(TK_FLOAT16, 3);
    tk_set_deq_scale(core, 0.5 / 16);
    tk_cast(core, y, x, TK_CAST_CEIL, 3);
    ASSERT_HOLDS(y, 31248, -3.0 / 32, 128.125);
}

TEST(narrowing_works_in_place) {
    begin("910B", true);
    tk_view x = counting(TK_FLOAT32, 1500), y = tk_view_as(x, TK_FLOAT16);
    tk_cast(core, y, x, TK_CAST_NONE, 1500);
    ASSERT_RUNNING();
    for (size_t i = 0; i < 1500; i++)
        if (get(y, i) != i)
            ck_abort_msg("element %zu is %Lg", i, get(y, i));
}

TEST(an_odd_count_of_int4_spares_the_other_half_byte) {
    begin("910B", false);
    tk_view y = BUFFER(TK_INT4, 1, 1, 1, 1);
    tk_cast(core, y, BUFFER(TK_FLOAT16, -100, 100, -2.5), TK_CAST_RINT, 3);
    ASSERT_HOLDS(y, -8, 7, -2, 1);
    RUN(CAST, .dst = y, .src0 = BUFFER(TK_FLOAT16, 0, 0, 5, 6), REPEATS(1, {TK_MASK_BITS, {0xC}}));
    ASSERT_HOLDS(y, -8, 7, 5, 6);
}
