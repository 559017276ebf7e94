#include <tilekey/template.h>

#include "rules/fixture.h"

#define VALUES(...)                                                                                          \
    { .values = (const uint64_t[]){__VA_ARGS__}, .value_count = TK_COUNT_OF(((uint64_t[]){__VA_ARGS__})) }
#define RANGE(first, last)                                                                                   \
    { .ranges = &(const tk_value_range){first, last}, .range_count = 1 }

/* TILE has bits 0 to 3, where 0 to 5 stand for 10, 11, 12, 64, 13 and 2. FAST has bit 4, and WIDE 56. */
static tk_template *make_template(void) {
    const uint64_t widest = (UINT64_C(1) << 56) - 1;
    tk_param params[] = {
        {"TILE", TK_PARAM_UINT, 4, .list = {&(tk_value_range){10, 12}, 1, (uint64_t[]){64, 13, 2}, 3, NULL}},
        {"FAST", TK_PARAM_BOOL, .list = VALUES(0, 1)},
        {"WIDE", TK_PARAM_UINT, 56, .list = RANGE(0, widest)},
    };
    tk_choice small[] = {
        {"TILE", .list = RANGE(11, 13)}, {"FAST", .list = VALUES(0, 1)}, {"WIDE", .list = RANGE(0, widest)}};
    tk_choice large[] = {
        {"TILE", .list = VALUES(64, 2)}, {"FAST", .list = VALUES(1)}, {"WIDE", .list = VALUES(0)}};
    tk_selection selections[] = {{small, 3, .struct_name = "Small"}, {large, 3, .struct_name = NULL}};
    tk_template_desc desc = {
        .name = "Op", .params = params, .param_count = 3, .selections = selections, .selection_count = 2};
    tk_template *tpl;
    tk_error error;
    ASSERT_OK(tk_template_new(&desc, NULL, &tpl, &error));
    return tpl;
}

static tk_status build_on_template(fixture *f, const char *text, tk_error *error) {
    tk_template *tpl = make_template();
    f->desc.key_template = tpl;
    tk_status status = fixture_build(f, text, error);
    tk_template_free(tpl);
    return status;
}

TEST(the_selection_chooses_the_struct) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(build_on_template(&f, "K >= 3 -> Other", &error));
    ck_assert_str_eq(fixture_lookup(&f, 4), "Small");
    ck_assert_str_eq(fixture_lookup(&f, 19), "Default");
    ck_assert_str_eq(fixture_lookup(&f, 15), "Default");
    ck_assert_str_eq(tk_template_name(tk_rules_template(f.rules)), "Op");
    ck_assert_str_eq(tk_rules_strategy(f.rules), "the template's selections");
    tk_rules_free(f.rules);
}

TEST(a_parameter_gives_its_value_and_not_its_index) {
    static const uint64_t tiles[] = {10, 11, 12, 64, 13, 2};
    fixture f = {0};
    tk_error error;
    ASSERT_OK(build_on_template(&f, "TILE == WIDE -> Small; TILE - 3 < 0 && FAST -> Default", &error));
    for (uint64_t index = 0; index < TK_COUNT_OF(tiles); index++) {
        bool matches;
        ck_assert(tk_rules_matches(f.rules, 0, index | tiles[index] << 5, &matches) == TK_OK && matches);
        ck_assert(tk_rules_matches(f.rules, 1, index | 16, &matches) == TK_OK && matches == (index == 5));
    }
    tk_rules_free(f.rules);
}

static const struct {
    const char *rules, *warning;
} warnings[] = {
    {"TILE > 10 && TILE < 20 -> Small; TILE == 64 -> Default", NULL},
    {"TILE % 2 == 1 -> Small; K % 10 == 9 && WIDE == 0 -> Default", NULL},
    {"FAST == true -> Small",
     "gives key 19 the struct 'Small', but it gets 'Default', the default, since selection 2 names none"},
    {"TILE == 13 && WIDE == 1u << 55 -> Big",
     "key 1152921504606846980 the struct 'Big', but it gets 'Small', from selection 1"},
    {"TILE == 10 -> Small", "no key of the template matches this rule"},
    {"TILE == 64 && !FAST -> Big", "[unreachable-rule]"},
    {"K >> 61 -> Big", "[unreachable-rule]"},
};

TEST_EACH(a_rule_that_disagrees_draws_a_warning, TK_COUNT_OF(warnings)) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(build_on_template(&f, warnings[_i].rules, &error));
    ck_assert_msg(f.log.diagnostics == (warnings[_i].warning != NULL), "%s", f.log.text);
    if (warnings[_i].warning)
        ASSERT_CONTAINS(f.log.text, warnings[_i].warning);
    tk_rules_free(f.rules);
}

TEST(mistakes_with_a_template_are_named) {
    fixture f = {0};
    tk_error error;
    ASSERT_FAILS(build_on_template(&f, "TILES == 2 -> A", &error), TK_NOT_FOUND, "did you mean 'TILE'?");
    f.desc = (tk_rules_desc){.keys = (uint64_t[]){1}, .key_count = 1};
    ASSERT_FAILS(build_on_template(&f, "", &error), TK_INVALID, "not both");
}

static tk_status build_and_free(const tk_allocator *allocator, tk_error *error) {
    fixture f = {.allocator = allocator};
    tk_status status = build_on_template(&f, "TILE == 13 || FAST -> Big", error);
    tk_rules_free(f.rules);
    return status;
}

TEST(joining_a_template_survives_any_failed_allocation) {
    test_each_allocation_failure(build_and_free);
}
