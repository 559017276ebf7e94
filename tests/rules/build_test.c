#include <stdlib.h>

#include "rules/fixture.h"

static tk_status build(const tk_rules_desc *desc, tk_error *error) {
    tk_rules *rules;
    tk_status status = tk_rules_new(desc, NULL, &rules, error);
    ck_assert((status == TK_OK) == (rules != NULL));
    tk_rules_free(rules);
    return status;
}

TEST(an_incomplete_description_is_refused) {
    tk_error error;
    tk_rules_desc desc = TK_RULES_DESC_INIT;
    ASSERT_FAILS(build(NULL, &error), TK_INVALID, "need a default struct");
    desc.default_struct = "Data";
    ASSERT_OK(build(&desc, &error));
    ASSERT_FAILS(tk_rules_new(&desc, NULL, NULL, &error), TK_INVALID, "a place for the result");
    desc.rule_count = 1;
    ASSERT_FAILS(build(&desc, &error), TK_INVALID, "is NULL");
    desc.rules = &(tk_rule){.expr = "1", .struct_name = ""};
    ASSERT_FAILS(build(&desc, &error), TK_INVALID, "rule 1 needs an expression and a struct");
}

TEST(the_first_error_is_returned_and_all_are_reported) {
    fixture f = {0};
    tk_error error;
    ASSERT_FAILS(fixture_build(&f, "K < 9 -> A; K == MODE -> B; K = 2 -> C; K == 3 -> D", &error),
                 TK_NOT_FOUND, "rule 2: unknown name 'MODE'\nTILING_KEY_VAR == MODE\n                  ^");
    ASSERT_CONTAINS(f.log.text, "rule 3: error: '=' is not an operator here [lone-equals]");
    ASSERT_CONTAINS(f.log.text, "rule 4: error: key 3 has two structs");
    ck_assert_uint_eq(f.log.diagnostics, 3);
}

TEST(a_rule_that_does_not_compile_leaves_every_key_in_doubt) {
    fixture f = {.desc = {.keep_going = true, .keys = (uint64_t[]){1}, .key_count = 1}};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K == 1 -> A; K = 2 -> B", &error));
    ck_assert_uint_eq(f.log.diagnostics, 1);
    ck_assert_str_eq(tk_rules_rule(f.rules, 1)->expr, "TILING_KEY_VAR = 2");
    ASSERT_FAILS(tk_rules_check_key(f.rules, 1, &error), TK_SYNTAX, "there is an error in the rule");
    ASSERT_FAILS(tk_rules_write_smt(f.rules, (tk_rule_pair){0, 1}, test_log_write, &f.log, &error), TK_SYNTAX,
                 "did not compile");
    ASSERT_FAILS(tk_rules_write_smt(f.rules, (tk_rule_pair){2, 0}, test_log_write, &f.log, &error),
                 TK_OUT_OF_RANGE, "no rule at index 2");
    tk_rules_free(f.rules);
}

TEST(diagnostics_move_to_the_position_of_the_rule) {
    static test_log log;
    tk_rule rules[] = {{"TILING_KEY_VAR = 1", "A", {"add.cpp", 12, 35}},
                       {"1 && \\\n  NOPE", "A", {"add.cpp", 20, 9}},
                       {"1", "A", {"add.cpp", 21, 9}},
                       {"2", "B", {"add.cpp", 22, 9}}};
    tk_rules_desc desc = {.default_struct = "Data", .rules = rules, .rule_count = 4};
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_rules *built;
    tk_error error;
    ASSERT_FAILS(tk_rules_new(&desc, &options, &built, &error), TK_SYNTAX, "add.cpp:12:50: '=' is not");
    ASSERT_CONTAINS(log.text, "add.cpp:21:3: error: unknown name 'NOPE'");
    ASSERT_CONTAINS(log.text, "add.cpp:22:9: error: key 0 has two structs");
    ASSERT_CONTAINS(log.text, "add.cpp:21:9: note: the other rule is here [rule-conflict]");
}

TEST(keys_and_text_have_limits) {
    tk_error error;
    uint64_t *keys = calloc(TK_RULES_MAX_KEYS + 1, sizeof *keys);
    for (size_t i = 0; i < TK_RULES_MAX_KEYS; i++)
        keys[i] = i;
    tk_rule rules[TK_RULES_MAX_TEXT / TK_EXPR_MAX_LENGTH + 1] = {
        {.expr = "TILING_KEY_VAR & 6", .struct_name = "A"}};
    tk_rules_desc desc = {.default_struct = "Data", .rules = rules, .rule_count = 1, .keys = keys};
    desc.key_count = TK_RULES_MAX_KEYS;
    ASSERT_OK(build(&desc, &error));
    desc.key_count++;
    ASSERT_FAILS(build(&desc, &error), TK_LIMIT, "1048577 keys");
    free(keys);

    static char longest[TK_EXPR_MAX_LENGTH + 1];
    memset(longest, ' ', TK_EXPR_MAX_LENGTH);
    longest[0] = '1';
    for (size_t i = 0; i < TK_COUNT_OF(rules); i++)
        rules[i] = (tk_rule){.expr = i + 1 < TK_COUNT_OF(rules) ? longest : "1", .struct_name = "A"};
    desc = (tk_rules_desc){.default_struct = "Data", .rules = rules, .rule_count = TK_COUNT_OF(rules) - 1};
    ASSERT_OK(build(&desc, &error));
    desc.rule_count++;
    ASSERT_FAILS(build(&desc, &error), TK_LIMIT, "bytes of text");
}

static tk_status build_every_table(fixture *f, tk_error *error) {
    f->desc.names = (tk_expr_names){.constants = &(tk_expr_constant){"ONE", {1, false}}, .constant_count = 1};
    tk_status status =
        fixture_build(f,
                      "K == ONE || K == 3 -> A; K > 10 && K < 20 -> B; K % 10 == 5 && K > 99 -> A;"
                      "K % 1000 == 998 -> A; K * K == 4 -> C; K * K * K == 8 -> D",
                      error);
    tk_rules_free(f->rules);
    return status;
}

static tk_status build_for_all_keys(const tk_allocator *allocator, tk_error *error) {
    return build_every_table(&(fixture){.desc.keep_going = true, .allocator = allocator}, error);
}

static tk_status build_for_listed_keys(const tk_allocator *allocator, tk_error *error) {
    uint64_t keys[200];
    for (size_t i = 0; i < TK_COUNT_OF(keys); i++)
        keys[i] = 3 + i;
    return build_every_table(
        &(fixture){{.keys = keys, .key_count = TK_COUNT_OF(keys)}, .allocator = allocator}, error);
}

TEST(building_survives_any_failed_allocation) {
    test_each_allocation_failure(build_for_all_keys);
    test_each_allocation_failure(build_for_listed_keys);
}
