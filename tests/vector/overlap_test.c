/* What an overlap gives: each repeat reads all of its sources, and then writes. Checked or not. */
#include "vector/fixture.h"

static void assert_counts(tk_view view, size_t count, long double first, long double step) {
    ASSERT_RUNNING();
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(get(view, i) == first + step * i, "element %zu is %Lg", i, get(view, i));
}

TEST_EACH(a_cast_widens_from_the_upper_half_of_its_dst, 2) {
    begin("910B", _i);
    tk_view wide = buffer(TK_FLOAT32, 1024), upper = tk_view_at(tk_view_as(wide, TK_FLOAT16), 1024);
    tk_create_vec_index(core, upper, tk_scalar_real(0), 1024);
    tk_cast(core, wide, upper, TK_CAST_NONE, 1024);
    assert_counts(wide, 1024, 0, 1);
    ck_assert_str_eq(findings.text, "");
}

TEST_EACH(one_repeat_may_widen_in_place_or_move_up, 2) {
    begin("910B", _i);
    tk_view x = counting(TK_FLOAT16, 256), wide = tk_view_as(x, TK_FLOAT32);
    tk_cast(core, wide, x, TK_CAST_NONE, 64);
    assert_counts(wide, 64, 0, 1);
    tk_adds(core, tk_view_at(wide, 8), wide, tk_scalar_real(1), 61);
    assert_counts(tk_view_at(wide, 8), 61, 1, 1);
}

TEST_EACH(any_number_of_repeats_may_move_down, 2) {
    begin("910B", _i);
    tk_view x = counting(TK_FLOAT32, 1008);
    tk_muls(core, x, tk_view_at(x, 8), tk_scalar_real(2), 1000);
    assert_counts(x, 1000, 16, 2);
}

TEST(a_later_repeat_reads_what_an_earlier_one_wrote) {
    begin("910B", false);
    tk_view x = counting(TK_FLOAT32, 256);
    tk_adds(core, tk_view_at(x, 64), x, tk_scalar_real(1000), 192);
    assert_counts(tk_view_at(x, 192), 64, 3000, 1);
}

TEST_EACH(gather_and_brcb_work_in_place_within_a_repeat, 2) {
    begin("910B", _i);
    tk_view x = counting(TK_FLOAT32, 64), offsets = buffer(TK_INT32, 64);
    tk_arith_progression(core, offsets, tk_scalar_signed(252), tk_scalar_signed(-4), 64);
    tk_gather(core, x, x, tk_view_as(offsets, TK_UINT32), tk_scalar_signed(0), 64);
    assert_counts(x, 64, 63, -1);
    tk_brcb(core, x, x, 8);
    for (size_t block = 0; block < 8; block++)
        assert_counts(tk_view_at(x, 8 * block), 8, 63 - block, 0);
}

TEST_EACH(gather_mask_packs_downward, 2) {
    begin("910B", _i);
    tk_view x = counting(TK_FLOAT32, 264);
    ck_assert_uint_eq(tk_gather_mask(core, x, tk_view_at(x, 8), TK_PATTERN_ODD, 256), 128);
    assert_counts(x, 128, 9, 2);
    ck_assert_str_eq(findings.text, "");
}
