#include "runtime/pacer.h"
#include "support/test.h"

enum { KIND = 7, BLOCKS = 48, MILLISECOND = 1000000 };

static size_t rounds_until_timed(tk_pacer *pacer) {
    size_t rounds = 0;
    while (!tk_pacer_find(pacer, KIND, 0, BLOCKS))
        rounds++;
    return rounds;
}

TEST(help_is_in_proportion_to_the_work_that_remains) {
    static tk_pacer pacer;
    ck_assert_uint_eq(tk_pace_helpers(tk_pacer_find(&pacer, 1, 1 << 20, BLOCKS), BLOCKS), 0);
    ck_assert_uint_eq(tk_pace_helpers(tk_pacer_find(&pacer, 2, 1 << 30, BLOCKS), BLOCKS), BLOCKS - 1);

    tk_pace *pace = tk_pacer_find(&pacer, KIND, 0, BLOCKS);
    tk_pace_ran_alone(pace, 2, BLOCKS, 20000);
    ck_assert_uint_eq(tk_pace_helpers(pace, 46), 3);
    ck_assert_uint_eq(tk_pace_helpers(pace, 14), 0);
    tk_pace_ran_alone(pace, 1, BLOCKS, MILLISECOND);
    ck_assert_uint_eq(tk_pace_helpers(pace, 1), 0);
    ck_assert_uint_eq(rounds_until_timed(&pacer), 0);
}

TEST(it_takes_two_slow_rounds_to_ask_for_help) {
    static tk_pacer pacer;
    tk_pace *pace = tk_pacer_find(&pacer, KIND, 0, BLOCKS);
    const uint64_t rounds[][2] = {
        {50000, 0}, {3 * MILLISECOND, 0}, {50000, 0}, {MILLISECOND, 0}, {MILLISECOND, 6}};
    for (size_t i = 0; i < TK_COUNT_OF(rounds); i++) {
        tk_pace_ran_alone(pace, BLOCKS, BLOCKS, rounds[i][0]);
        ck_assert_uint_eq(tk_pace_helpers(pace, BLOCKS), rounds[i][1]);
    }
}

TEST(a_short_round_is_rarely_timed) {
    static tk_pacer pacer;
    tk_pace_ran_alone(tk_pacer_find(&pacer, KIND, 0, BLOCKS), BLOCKS, BLOCKS, 500);
    ck_assert_uint_eq(rounds_until_timed(&pacer), 63);
}

TEST(help_that_does_not_pay_is_asked_for_ever_less) {
    static tk_pacer pacer;
    tk_pace *pace = tk_pacer_find(&pacer, KIND, 0, BLOCKS);
    const size_t setbacks[] = {3, 7, 15, 31, 63, 63};
    for (size_t i = 0; i < TK_COUNT_OF(setbacks); i++) {
        tk_pace_ran_shared(pace, BLOCKS, 46 * MILLISECOND, 24, 24 * MILLISECOND);
        ck_assert_uint_eq(rounds_until_timed(&pacer), setbacks[i]);
    }
    tk_pace_ran_shared(pace, BLOCKS, 25 * MILLISECOND, 24, 24 * MILLISECOND);
    ck_assert_uint_eq(rounds_until_timed(&pacer), 0);
}
