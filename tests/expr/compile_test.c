#include <tilekey/expr.h>

#include "expr/sample.h"
#include "support/test.h"

static const tk_expr_constant constants[] = {{"MODE", {3, false}}, {"OFF", {0, false}}, {"BIG", {-1, true}}};

static tk_status compile(const char *text, test_log *log, tk_error *error) {
    tk_expr_options options = {.on_diagnostic = test_log_diagnostic,
                               .diagnostic_context = log,
                               .names = {.constants = constants, .constant_count = TK_COUNT_OF(constants)}};
    tk_expr *expr;
    tk_status status = tk_expr_compile(sample_spell_key(text), &options, &expr, error);
    ck_assert((status == TK_OK) == (expr != NULL));
    tk_expr_free(expr);
    return status;
}

static const struct {
    const char *text, *message;
} syntax_errors[] = {
    {"", "expected a number, a name or '(', but the expression ends"},
    {"1 +* 2", "not '*'\n1 +* 2\n   ^"},
    {"(1 + 2", "expected an operator or ')', but the expression ends\n(1 + 2\n      ^"},
    {"1)", "expected an operator, not ')'"},
    {"1 ? 2", "expected an operator or ':'"},
    {"1 2", "expected an operator, not '2'"},
    {"\"K == 1\"", "without quotes"},
    {"K \xE2\x80\x93 1", "not '\xE2\x80\x93'"},
    {"K = 1",
     "'=' is not an operator here\nTILING_KEY_VAR = 1\n               ^\nnote: to compare, write '=='"},
    {"K > 1 && K & 0xFF = 0x34", "write (TILING_KEY_VAR & 0xFF) == 0x34; '==' binds tighter than '&'"},
    {"(K & 1) = 1", "to compare, write '=='"},
    {"K => 1", "write '>='"},
    {"= 1", "'=' is not an operator"},
    {"18446744073709551616", "the largest number is 18446744073709551615"},
    {"0x10000000000000000", "the largest number"},
    {"089", "a leading 0 makes it octal"},
    {"0b12", "binary digits"},
    {"0x", "digits must follow"},
    {"1.5", "'1.5' is not a valid number"},
    {"1''0", "not a valid number"},
    {"1lL", "may end in u, l, ll, ul or ull"},
    {"1uu", "not a valid number"},
};

TEST_EACH(a_syntax_error_is_explained, TK_COUNT_OF(syntax_errors)) {
    test_log log = {0};
    tk_error error;
    ASSERT_FAILS(compile(syntax_errors[_i].text, &log, &error), TK_SYNTAX, syntax_errors[_i].message);
    ck_assert_uint_eq(log.diagnostics, 1);
}

TEST(an_unknown_name_gets_the_nearest_known_one) {
    test_log log = {0};
    tk_error error;
    ASSERT_FAILS(compile("tiling_key == 1", &log, &error), TK_NOT_FOUND, "did you mean 'TILING_KEY_VAR'?");
    ASSERT_FAILS(compile("K == MOD", &log, &error), TK_NOT_FOUND, "did you mean 'MODE'?");
    ASSERT_FAILS(compile("key", &log, &error), TK_NOT_FOUND, "the key is called TILING_KEY_VAR");
}

static const struct {
    const char *text, *name, *words;
} warnings[] = {
    {"K & 0xFF == 3", "precedence", "write (TILING_KEY_VAR & 0xFF) == 3"},
    {"3 != K | 1", "precedence", "write 3 != (TILING_KEY_VAR | 1)"},
    {"K & 0xFF == 3 && K > 1", "precedence", "'0xFF == 3' is evaluated first"},
    {"1 < K < 5", "chained-comparison", "write 1 < TILING_KEY_VAR && TILING_KEY_VAR < 5"},
    {"K == 1 == MODE", "chained-comparison", "do not chain"},
    {"(K >> 8 & 0x12) == 9", "outside-mask", "0x9 has bits outside the mask 0x12, so this is always false"},
    {"16 != (15 & K) && K", "outside-mask", "always true"},
    {"K > -1", "constant-condition", "the key is unsigned"},
    {"K >= 0 && K < 5", "constant-condition", "'TILING_KEY_VAR >= 0' is always true"},
    {"K == 1 || 2", "constant-condition", "always true"},
    {"K == 1 && K == 2", "constant-condition", "always false"},
    {"K != 1 || K != 2", "constant-condition", "always true"},
    {"K % 10 == 10", "constant-condition", "always false"},
    {"K != K", "constant-condition", "always false"},
};

TEST_EACH(a_likely_slip_draws_one_warning, TK_COUNT_OF(warnings)) {
    test_log log = {0};
    tk_error error;
    ASSERT_OK(compile(warnings[_i].text, &log, &error));
    ASSERT_CONTAINS(log.text, warnings[_i].name);
    ASSERT_CONTAINS(log.text, warnings[_i].words);
    ck_assert_uint_eq(log.diagnostics, 1);
}

static const char *const sound[] = {
    "(K & 0xFF) == 3",
    "K & (MODE == 3)",
    "K > 1 & K < 9 & K != 3",
    "K == 1 | K > 5 & K < 9",
    "K < 5 == K > 1",
    "(1 < K) < (K & 1)",
    "MODE == 3",
    "OFF && K == 1",
    "K & 0xFF",
    "K == 1 && MODE == 4",
    "K % 10 == 9 || K == BIG",
    "OFF && K == 1 && K < 5",
    "!(OFF && K)",
};

TEST_EACH(sound_expressions_draw_none, TK_COUNT_OF(sound)) {
    test_log log = {0};
    tk_error error;
    ASSERT_OK(compile(sound[_i], &log, &error));
    ck_assert_str_eq(log.text, "");
}

static bool resolve_length(void *context, const char *name, size_t length, tk_expr_value *value) {
    *value = (tk_expr_value){length, true};
    return *name != *(char *)context;
}

TEST(calculating_takes_names_from_the_list_and_then_the_resolver) {
    tk_expr_options options = {.names = {constants, TK_COUNT_OF(constants), resolve_length, "X"}};
    tk_expr_value value;
    tk_error error;
    ASSERT_OK(tk_expr_calculate("-MODE and what follows", 5, &options, &value, &error));
    ck_assert(value.bits == (uint64_t)-3 && !value.is_unsigned);
    const char *text = "TILING_KEY_VAR + ::a::b";
    ASSERT_OK(tk_expr_calculate(text, strlen(text), &options, &value, &error));
    ck_assert(value.bits == 20 && value.is_unsigned);
    ASSERT_FAILS(tk_expr_calculate("XYZ", 3, &options, &value, &error), TK_NOT_FOUND, "unknown name 'XYZ'");
    ASSERT_FAILS(tk_expr_calculate("0 && 1 << 99 || 7 % OFF", 23, &options, &value, &error),
                 TK_DIVISION_BY_ZERO, "|| 7 % OFF\n                  ^");
    ASSERT_FAILS(tk_expr_calculate("1\0 + 1", 6, NULL, &value, &error), TK_SYNTAX, "expected an operator");
}

TEST(bad_arguments_are_refused) {
    tk_expr *expr;
    tk_expr_value value;
    tk_error error;
    ASSERT_FAILS(tk_expr_compile(NULL, NULL, &expr, &error), TK_INVALID, "needs text");
    ASSERT_FAILS(tk_expr_calculate(NULL, 0, NULL, &value, &error), TK_INVALID, "needs text");
    ASSERT_FAILS(tk_expr_compile("1", &(tk_expr_options){.names.constant_count = 1}, &expr, &error),
                 TK_INVALID, "constant 1 of 1 has no name");
    ck_assert_int_eq(tk_expr_compile("(", NULL, &expr, NULL), TK_SYNTAX);
}
