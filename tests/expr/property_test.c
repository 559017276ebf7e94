/* The optimised VM, every batch VM and the constant folder against a plain tree walk. */
#include <inttypes.h>

#include "expr/batch.h"
#include "expr/sample.h"
#include "support/test.h"

enum { KEY_COUNT = 43 };

typedef struct cases {
    uint64_t keys[KEY_COUNT], values[KEY_COUNT];
    tk_status statuses[KEY_COUNT], first_fault;
} cases;

static void check_batches(const sample *made, const tk_expr *expr, const cases *expected) {
    for (tk_isa isa = 0; isa < TK_ISA_COUNT; isa++) {
        uint64_t values[KEY_COUNT];
        if (tk_cpu_has(isa) &&
            (tk_expr_eval_many_on(isa, expr, expected->keys, KEY_COUNT, values) != expected->first_fault ||
             memcmp(values, expected->values, sizeof values) != 0))
            ck_abort_msg("%s differs on %s", tk_isa_name(isa), made->text);
    }
}

static void check_folding(const sample *made, const cases *expected) {
    tk_expr_constant key = {"TILING_KEY_VAR", {expected->keys[0], true}};
    tk_expr_options options = {.names = {.constants = &key, .constant_count = 1}};
    tk_expr_value value = {0};
    if (tk_expr_calculate(made->text, strlen(made->text), &options, &value, NULL) != expected->statuses[0] ||
        value.bits != expected->values[0])
        ck_abort_msg("folding differs on %s at %" PRIu64, made->text, expected->keys[0]);
}

/* Returns the strategy. */
static const char *check(const sample *made) {
    tk_expr *expr;
    tk_error error;
    if (tk_expr_compile(made->text, NULL, &expr, &error) != TK_OK)
        ck_abort_msg("%s", error.message);
    if (tk_expr_is_unsigned(expr) != made->root->is_unsigned)
        ck_abort_msg("the signedness of %s is wrong", made->text);

    cases expected = {0};
    for (size_t i = 0; i < KEY_COUNT; i++) {
        uint64_t key = expected.keys[i] = sample_key(made), value;
        expected.statuses[i] = sample_walk(made, key, &expected.values[i]);
        if (tk_expr_eval(expr, key, &value) != expected.statuses[i] || value != expected.values[i])
            ck_abort_msg("%s at %" PRIu64 " is %" PRIu64 " (%s), not %" PRIu64, made->text, key,
                         expected.values[i], tk_status_text(expected.statuses[i]), value);
        if (expected.first_fault == TK_OK)
            expected.first_fault = expected.statuses[i];
    }
    check_batches(made, expr, &expected);
    check_folding(made, &expected);
    const char *strategy = tk_expr_strategy(expr);
    tk_expr_free(expr);
    return strategy;
}

TEST_EACH(any_expression_agrees_with_a_tree_walk, 2) {
    static sample made;
    uint64_t seed = _i;
    for (int i = 0; i < 10000; i++) {
        sample_anything(&made, &seed);
        check(&made);
    }
}

TEST(merged_conditions_agree_with_a_tree_walk) {
    static sample made;
    uint64_t seed = 7;
    for (int i = 0; i < 15000; i++) {
        sample_condition(&made, &seed, true);
        check(&made);
    }
}

static const struct {
    void (*make)(sample *made, uint64_t *seed);
    const char *strategy;
} shortcuts[] = {{sample_sum, "one sum of parts of the key"}, {sample_list, "one look into a hashed set"}};

TEST_EACH(each_shortcut_agrees_with_a_tree_walk, TK_COUNT_OF(shortcuts)) {
    static sample made;
    uint64_t seed = 11;
    int taken = 0;
    for (int i = 0; i < 5000; i++) {
        shortcuts[_i].make(&made, &seed);
        taken += strcmp(check(&made), shortcuts[_i].strategy) == 0;
    }
    ck_assert_int_gt(taken, 500);
}
