#include <pthread.h>

#include <tilekey/rules.h>

#include "expr/sample.h"
#include "support/test.h"

static const char *repeat(const char *before, size_t count, const char *middle, const char *after) {
    static char text[2 * TK_EXPR_MAX_LENGTH];
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, before);
    end = stpcpy(end, middle);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, after);
    return sample_spell_key(text);
}

/* The value at key 3, by both VMs. */
static uint64_t value_of(const char *text) {
    tk_expr *expr;
    tk_error error;
    ASSERT_OK(tk_expr_compile(text, NULL, &expr, &error));
    uint64_t value, values[40];
    for (size_t i = 0; i < TK_COUNT_OF(values); i++)
        values[i] = 3;
    ck_assert_int_eq(tk_expr_eval(expr, 3, &value), TK_OK);
    ck_assert_int_eq(tk_expr_eval_many(expr, values, TK_COUNT_OF(values), values), TK_OK);
    ck_assert_uint_eq(values[0], value);
    tk_expr_free(expr);
    return value;
}

static const struct {
    const char *before, *middle, *after;
    size_t levels; /* of each repetition */
    uint64_t value;
} nestings[] = {
    {"(", "K", ")", 1, 3},           {"~", "K", "", 1, 3},
    {"K * K - (", "K", ")", 2, 3},   {"K > 5 ? K / K : ", "K", "", 1, 3},
    {"K ? ", "K", " : K / K", 1, 3},
};

TEST_EACH(nesting_has_a_limit, TK_COUNT_OF(nestings)) {
    /* An operator inside the innermost repetition takes a level too. */
    size_t most = (TK_EXPR_MAX_NESTING - (_i >= 3)) / nestings[_i].levels;
    ck_assert_uint_eq(value_of(repeat(nestings[_i].before, most, nestings[_i].middle, nestings[_i].after)),
                      nestings[_i].value);
    tk_expr *expr;
    tk_error error;
    ASSERT_FAILS(
        tk_expr_compile(repeat(nestings[_i].before, most + 1, nestings[_i].middle, nestings[_i].after), NULL,
                        &expr, &error),
        TK_LIMIT, "nests more than 256 deep");
}

TEST(length_has_a_limit) {
    ck_assert_uint_eq(value_of(repeat("1+", TK_EXPR_MAX_LENGTH / 2 - 1, "10", "")),
                      TK_EXPR_MAX_LENGTH / 2 + 9);
    tk_expr *expr;
    tk_error error;
    ASSERT_FAILS(tk_expr_compile(repeat("1+", TK_EXPR_MAX_LENGTH / 2, "1", ""), NULL, &expr, &error),
                 TK_LIMIT, "longer than 65536 bytes");
}

static void *compile_long_chain(void *value) {
    const char *text = repeat("", 10000, "K", "/3*7");
    tk_rule rules[] = {{.expr = text, .struct_name = "A"},
                       {.expr = "TILING_KEY_VAR == 3", .struct_name = "B"}};
    tk_rules *built;
    tk_status status = tk_rules_new(&(tk_rules_desc){.default_struct = "D", .rules = rules, .rule_count = 2},
                                    NULL, &built, NULL);
    *(uint64_t *)value = status == TK_CONFLICT ? value_of(text) : 0;
    return NULL;
}

TEST(a_long_chain_needs_no_deep_stack) {
    uint64_t expected = 3, value = 0;
    for (int i = 0; i < 10000; i++)
        expected = expected / 3 * 7;
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 * 1024);
    ck_assert_int_eq(pthread_create(&thread, &small, compile_long_chain, &value), 0);
    pthread_join(thread, NULL);
    ck_assert_uint_eq(value, expected);
}

static tk_status compile_and_calculate(const tk_allocator *allocator, tk_error *error) {
    tk_expr_options options = {.allocator = allocator};
    tk_expr *expr;
    tk_expr_value value;
    tk_status status =
        tk_expr_compile(repeat("K % 7 == 1 && 9 / K || ", 60, "K", ""), &options, &expr, error);
    tk_expr_free(expr);
    const char *sum = repeat("1+", 200, "1", "");
    return status == TK_OK ? tk_expr_calculate(sum, strlen(sum), &options, &value, error) : status;
}

TEST(compiling_survives_any_failed_allocation) {
    test_each_allocation_failure(compile_and_calculate);
}

static tk_status compile_set(const tk_allocator *allocator, tk_error *error) {
    tk_expr *expr;
    tk_status status = tk_expr_compile(repeat("K == 1 || K == 30 || ", 20, "K == 500", ""),
                                       &(tk_expr_options){.allocator = allocator}, &expr, error);
    tk_expr_free(expr);
    return status;
}

TEST(hashing_a_set_survives_any_failed_allocation) {
    test_each_allocation_failure(compile_set);
}
