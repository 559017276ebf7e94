#include <fenv.h>
#include <inttypes.h>

#include "expr/batch.h"
#include "expr/sample.h"
#include "support/test.h"

static tk_expr *compile(const char *text) {
    tk_expr *expr;
    tk_error error;
    ASSERT_OK(tk_expr_compile(sample_spell_key(text), NULL, &expr, &error));
    return expr;
}

static const struct {
    const char *text;
    uint64_t key, value;
    tk_status status;
} meanings[] = {
    {"1 + 2 * 3 - 8 / 4 % 3", .value = 5},
    {"1 << 2 + 1 < 9 == 1 & 3 ^ 4 | 8", .value = 13},
    {"0 && 1 || 1 ? 0 ? 1 : 2 : 3", .value = 2},
    {"10 - 3 - 2", .value = 5},
    {"0x1F + 0X1f + 017 + 0b101 + 0B1 + 0 + 1'000'000 + 0xF'F + true + false", .value = 1000339},
    {"1u + 1U + 1l + 1LL + 1ul + 1LU + 1ull + 1llU", .value = 8},
    {"not 0 and (1 bitor 2) not_eq (7 bitand compl 1 xor 1) or 0", .value = 1},
    {"\xEF\xBB\xBF\tK \\\r\n + \\\n 1\r\n", 4, .value = 5},
    {"K > -1", 5, .value = 0},
    {"-1 < 0", .value = 1},
    {"-1 < 0u", .value = 0},
    {"-1 < 9223372036854775808", .value = 0},
    {"-8 >> 1u", .value = -4},
    {"-(K == 1) >> 63", 1, .value = -1},
    {"(K ? -1 : 0u) > 0", 1, .value = 1},
    {"-7 / (K + 0 > 0 ? 2 : 1) * 10 + -7 % 2", 1, .value = -31},
    {"(-9223372036854775807 - 1) / -(K == 0)", .value = UINT64_C(1) << 63},
    {"(-9223372036854775807 - 1) % -1", .value = 0},
    {"K / 1000000000000000000 % 10", 18446744073709551615u, .value = 8},
    {"K % 10000000000", 10001900009000090000u, .value = 9000090000},
    {"1 / 0", .status = TK_DIVISION_BY_ZERO},
    {"0 * (1 % K)", .status = TK_DIVISION_BY_ZERO},
    {"1 << 64", .status = TK_BAD_SHIFT},
    {"K >> -1", .status = TK_BAD_SHIFT},
    {"(1 << K) + 1 / (K - 64)", 64, .status = TK_BAD_SHIFT},
    {"K && 1 / K", .value = 0},
    {"K > 63 || 1 << K", 64, .value = 1},
    {"K ? 1 / 0 : 7", .value = 7},
};

TEST_EACH(an_expression_means_what_it_does_in_if, TK_COUNT_OF(meanings)) {
    tk_expr *expr = compile(meanings[_i].text);
    uint64_t value = 99;
    ck_assert_int_eq(tk_expr_eval(expr, meanings[_i].key, &value), meanings[_i].status);
    ck_assert_uint_eq(value, meanings[_i].value);
    tk_expr_free(expr);
}

TEST_EACH(a_batch_of_any_length_and_alignment_goes_on_past_faults, TK_ISA_COUNT) {
    static uint64_t keys[1300], values[1302];
    tk_expr *expr = compile("K < 1200 ? 5000 / (K % 700) : 1 << K");
    for (size_t count = 0; tk_cpu_has(_i) && count < TK_COUNT_OF(keys); count += count < 40 ? 1 : 97) {
        for (size_t i = 0; i < count; i++)
            keys[i] = values[i + 1] = i + 1;
        values[count + 1] = 77;
        tk_status status = tk_expr_eval_many_on(_i, expr, count % 2 ? keys : values + 1, count, values + 1);
        ck_assert_int_eq(status, count < 700 ? TK_OK : TK_DIVISION_BY_ZERO);
        ck_assert_uint_eq(values[count + 1], 77);
        for (uint64_t key = 1; key <= count; key++)
            if (values[key] != (key == 700 || key >= 1200 ? 0 : 5000 / (key % 700)))
                ck_abort_msg("key %" PRIu64 " of %zu gives %" PRIu64, key, count, values[key]);
    }
    ck_assert_int_eq(tk_expr_eval_many(expr, NULL, 0, NULL), TK_OK);
    tk_expr_free(expr);
}

/* Rows of numbers under 2^52 are divided as doubles, which must not round a quotient up in any mode. */
TEST_EACH(a_batch_divides_exactly_on_both_sides_of_what_a_double_holds, TK_ISA_COUNT) {
    enum { COUNT = 256 };
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    tk_expr *expr = compile("K / ((K & 0xFF) + 1) ^ K % ((K >> 8 & 0xFFFFFFFFF) + 3) << 20");
    uint64_t keys[COUNT], values[COUNT], want;
    for (int bits = 50; tk_cpu_has(_i) && bits <= 54; bits++) {
        for (size_t mode = 0; mode < TK_COUNT_OF(modes); mode++) {
            for (size_t i = 0; i < COUNT; i++)
                keys[i] = ((uint64_t)1 << bits) - 1 - i * i;
            fesetround(modes[mode]);
            tk_expr_eval_many_on(_i, expr, keys, COUNT, values);
            fesetround(FE_TONEAREST);
            for (size_t i = 0; i < COUNT; i++)
                if (tk_expr_eval(expr, keys[i], &want) != TK_OK || values[i] != want)
                    ck_abort_msg("key %" PRIu64 " gives %" PRIu64, keys[i], values[i]);
        }
    }
    tk_expr_free(expr);
}

static const struct {
    const char *text, *strategy, *listing;
} listings[] = {
    {"2 * 3 + 1", "branch-free bytecode", "  0  PUSH   FIELD       7\n"},
    {"10 <= K && !(K > 15)", "one masked range test", "  0  PUSH   TEST        key in 10..15\n"},
    {"K < 5 || K > 9", "one masked range test", "  0  PUSH   TEST        key not in 5..9\n"},
    {"(K >> 8 & 0xF) == 3 && K % 2", "one masked range test",
     "  0  PUSH   TEST        (key & 0xF01) == 769\n"},
    {"K / 10 % 10 == 2 && K % 10 == 1", "one test of digits", "  0  PUSH   DIGIT_TEST  key % 100 == 21\n"},
    {"K % 1000 / 100 == 8 || K / 100 % 10 == 9", "one test of digits",
     "  0  PUSH   DIGIT_TEST  key % 1000 in 800..999\n"},
    {"K != 1 && K % 7 != 0", "tests of the key, then a truth table",
     "  0  PUSH   TEST        key != 1\n"
     "  1  AND    DIGIT_TEST  key % 7 in 1..6\n"},
    {"K != 0 && K != 1100 && K != 1101 && K != 7", "one look into a hashed set",
     "  0  PUSH   TEST        key != 0\n"
     "  1  AND    TEST        key not in 1100..1101\n"
     "  2  AND    TEST        key != 7\n"},
    {"K % 10 < (K >> 4 & 7)", "one sum of parts of the key",
     "  0  PUSH   DIGITS      key / 1 % 10\n"
     "  1  LT     FIELD       (key >> 4 & 0x7)\n"},
    {"((K >> 4 & 3) * 5 - 1) / 3 + K / 10 % 10 + (K << 2) + K % 10000000000", "branch-free bytecode",
     "  0  PUSH   SCALE       (key >> 4 & 0x3) * 5, plus -1\n"
     "  1  APPLY  QUOTIENT    acc / 3\n"
     "  2  ADD    DIGITS      key / 10 % 10\n"
     "  3  ADD    RAISE       key << 2\n"
     "  4  ADD    REMAINDER   key % 10000000000\n"},
    {"K ? 9 / K : K ^ 1", "branch-free bytecode with fault checks",
     "  0  PUSH   TEST        key != 0\n"
     "  1  GUARD  1 if acc, else 2\n"
     "  2  PUSH   FIELD       9\n"
     "  3  DIV    FIELD       key, under guard 1\n"
     "  4  SELECT FIELD       key ^ 0x1\n"},
    {"K % 7 < (K >> 3) + K / 10", "branch-free bytecode",
     "  0  PUSH   FIELD       (key >> 3)\n"
     "  1  ADD    QUOTIENT    key / 10\n"
     "  2  GT     DIGITS      key / 1 % 7\n"},
};

TEST_EACH(the_optimiser_fuses_the_shapes_of_real_rules, TK_COUNT_OF(listings)) {
    test_log log = {0};
    tk_error error;
    tk_expr *expr = compile(listings[_i].text);
    ASSERT_OK(tk_expr_disassemble(expr, test_log_write, &log, &error));
    ck_assert_str_eq(log.text, listings[_i].listing);
    ck_assert_str_eq(tk_expr_strategy(expr), listings[_i].strategy);
    tk_expr_free(expr);
}

TEST(evaluating_allocates_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    tk_expr_options options = {.allocator = &counter.allocator};
    tk_expr *expr;
    tk_expr_value value;
    tk_error error;
    ASSERT_OK(tk_expr_compile("100 / TILING_KEY_VAR", &options, &expr, &error));
    uint64_t keys[100] = {7};
    ck_assert(tk_expr_eval(expr, 9, &keys[1]) == TK_OK && keys[1] == 11);
    ck_assert(tk_expr_eval_many(expr, keys, 100, keys) == TK_DIVISION_BY_ZERO && keys[0] == 14);
    ASSERT_OK(tk_expr_calculate("(1 << 4) - 1 == 15 && !0", 24, &options, &value, &error));
    ck_assert_uint_eq(counter.requests, 1);
    tk_expr_free(expr);
}
