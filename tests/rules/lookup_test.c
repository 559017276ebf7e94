#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "rules/fixture.h"

static const char specification[] = "K == 1 -> ns::A; (K >= 10) && (K <= 15) -> ns::B; K == 0xFF -> ns::C";

TEST(each_key_gets_its_struct_or_the_default) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(fixture_build(&f, specification, &error));
    ck_assert_str_eq(f.log.text, "");
    for (uint64_t key = 0; key < 300; key++)
        ck_assert_str_eq(fixture_lookup(&f, key), key == 1                 ? "ns::A"
                                                  : key >= 10 && key <= 15 ? "ns::B"
                                                  : key == 0xFF            ? "ns::C"
                                                                           : "Default");
    ck_assert_str_eq(fixture_lookup(&f, UINT64_MAX), "Default");
    tk_rules_free(f.rules);
}

static const struct {
    const char *rules, *strategy;
    uint64_t key;
    const char *name;
} strategies[] = {
    {"", "always the default", 5, "Default"},
    {"K == 0 -> A; K == 8 || K == 4104 -> B", "perfect hash of 3 values", 0, "A"},
    {"K % 10 == 1 -> A; K % 10 == 2 -> B", "perfect hash of 2 values", UINT64_MAX - 3, "B"},
    {"K != 7 -> A", "binary search of 2 ranges", UINT64_MAX, "A"},
    {"K / 100 % 10 == 1 -> A; K / 100 % 10 > 7 -> B", "binary search of 2 ranges", 5999, "B"},
    {"(K & 3) == 1 -> A; (K & 0xF00000003) == 0x200000002 -> B", "2 direct tests", 0x200000006, "B"},
    {"K % 10 == 1 && K > 99 -> A; K % 10 == 2 && K & 8 -> B", "bytecode behind 2 filters", 42, "B"},
    {"K * K == 49 -> A; 1 -> A", "bytecode of 2 rules", 7, "A"},
};

TEST_EACH(the_table_suits_the_rules, TK_COUNT_OF(strategies)) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(fixture_build(&f, strategies[_i].rules, &error));
    ck_assert_str_eq(tk_rules_strategy(f.rules), strategies[_i].strategy);
    ck_assert_str_eq(fixture_lookup(&f, strategies[_i].key), strategies[_i].name);
    tk_rules_free(f.rules);
}

TEST(keys_outside_the_list_are_still_evaluated) {
    fixture f = {.desc = {.keys = (uint64_t[]){40, 2, 40}, .key_count = 3}};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K < 10 -> A; 120 / K == 3 || K == 5 -> B", &error));
    ck_assert_str_eq(tk_rules_strategy(f.rules),
                     "ready answers for 2 listed keys, binary search of 1 range, bytecode of 1 rule");
    ck_assert_str_eq(fixture_lookup(&f, 40), "B");
    ck_assert_str_eq(fixture_lookup(&f, 39), "B");
    ck_assert_str_eq(fixture_lookup(&f, 5), "one key has two meanings");
    ck_assert_str_eq(fixture_lookup(&f, 0), "division by zero");
    ASSERT_OK(tk_rules_check_key(f.rules, 3, &error));
    ASSERT_FAILS(tk_rules_check_key(f.rules, 5, &error), TK_CONFLICT, "key 5 has two structs: 'A' by");
    ASSERT_FAILS(tk_rules_check_key(f.rules, 0, &error), TK_DIVISION_BY_ZERO, "in the rule \"120 /");

    size_t count;
    const uint64_t *keys = tk_rules_keys(f.rules, &count);
    ck_assert(count == 2 && keys[0] == 2 && keys[1] == 40);
    tk_rules_free(f.rules);
}

TEST(a_rule_for_the_default_struct_still_conflicts) {
    fixture f = {.desc.keep_going = true};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K == 1 -> Default; K == 1 -> A; K == 2 -> A; K == 2 -> A", &error));
    ck_assert_str_eq(fixture_lookup(&f, 1), "one key has two meanings");
    ck_assert_str_eq(fixture_lookup(&f, 2), "A");
    tk_rules_free(f.rules);
}

TEST(the_contents_can_be_read_back) {
    tk_expr_constant constants[] = {{"UNUSED", {1, false}}, {"ns::MODE", {3, true}}};
    fixture f = {.desc.names = {constants, 2, NULL, NULL}};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K == (ns::MODE) -> B; K == 4 -> Default; K == ns::MODE * 2 -> B", &error));
    tk_rules *rules = tk_rules_retain(f.rules);
    tk_rules_free(f.rules);

    ck_assert_uint_eq(tk_rules_struct_count(rules), 2);
    ck_assert_str_eq(tk_rules_struct_name(rules, 1), "B");
    ck_assert_uint_eq(tk_rules_count(rules), 3);
    ck_assert_str_eq(tk_rules_rule(rules, 1)->expr, "TILING_KEY_VAR == 4");
    ck_assert(!tk_rules_struct_name(rules, 2) && !tk_rules_rule(rules, 3) && !tk_rules_template(rules));
    size_t count;
    const tk_expr_constant *used = tk_rules_constants(rules, &count);
    ck_assert(count == 1 && used->value.bits == 3 && used->value.is_unsigned);
    ck_assert_str_eq(used->name, "ns::MODE");
    bool matches;
    ck_assert(tk_rules_matches(rules, 2, 6, &matches) == TK_OK && matches);
    ck_assert_int_eq(tk_rules_matches(rules, 3, 6, &matches), TK_OUT_OF_RANGE);
    tk_rules_free(rules);
}

/* ---- Many rules, each with its own struct ---- */

typedef struct crowd {
    tk_rule rules[TK_RULES_MAX_RULES + 1];
    char texts[TK_RULES_MAX_RULES + 1][2][96];
} crowd;

/* Rule i takes the keys from i * step to i * step + width. */
static tk_status build_crowd(size_t count, uint64_t step, uint64_t width, tk_rules **rules, tk_error *error) {
    crowd *all = calloc(1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        sprintf(all->texts[i][0], "TILING_KEY_VAR - %" PRIu64 " <= %" PRIu64, i * step, width);
        sprintf(all->texts[i][1], "S%zu", i);
        all->rules[i] = (tk_rule){.expr = all->texts[i][0], .struct_name = all->texts[i][1]};
    }
    tk_rules_desc desc = {.default_struct = "Default", .rules = all->rules, .rule_count = count};
    tk_status status = tk_rules_new(&desc, NULL, rules, error);
    free(all);
    return status;
}

static const struct {
    size_t count;
    uint64_t step, width;
} crowds[] = {
    {1, 3, 0},
    {64, UINT64_C(0x9E3779B97F4A7C15), 0},
    {256, UINT64_C(1) << 56, 0},
    {TK_RULES_MAX_RULES, 3, 0},
    {1000, 9, 5},
    {999, UINT64_C(0x9E3779B97F4A7C15), 7},
};

TEST_EACH(many_rules_are_told_apart, TK_COUNT_OF(crowds)) {
    tk_rules *rules;
    tk_error error;
    ASSERT_OK(build_crowd(crowds[_i].count, crowds[_i].step, crowds[_i].width, &rules, &error));
    for (size_t i = 0; i < crowds[_i].count; i++) {
        for (uint64_t offset = 0; offset < crowds[_i].width + 3; offset++) {
            size_t index, expected = offset >= 1 && offset <= crowds[_i].width + 1 ? i + 1 : 0;
            if (tk_rules_lookup_index(rules, i * crowds[_i].step + offset - 1, &index) != TK_OK ||
                index != expected)
                ck_abort_msg("rule %zu, offset %" PRIu64 ": struct %zu", i, offset, index);
        }
    }
    tk_rules_free(rules);
}

TEST(one_rule_too_many_is_refused) {
    tk_rules *rules;
    tk_error error;
    ASSERT_FAILS(build_crowd(TK_RULES_MAX_RULES + 1, 1, 0, &rules, &error), TK_LIMIT, "the limit is 65000");
}

static void *count_b(void *rules) {
    size_t count = 0, index;
    tk_rules *own = tk_rules_retain(rules);
    for (uint64_t key = 0; key < 10000; key++)
        count += tk_rules_lookup_index(own, key, &index) == TK_OK && index == 2;
    tk_rules_free(own);
    return count == 900 ? rules : NULL;
}

TEST(threads_share_rules_and_allocate_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    fixture f = {.allocator = &counter.allocator};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K < 1000 -> A; K % 10 == 1 && K >= 1000 -> B", &error));
    size_t requests = counter.requests;
    pthread_t threads[4];
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_b, f.rules), 0);
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        ck_assert_ptr_eq(result, f.rules);
    }
    ck_assert_uint_eq(counter.requests, requests);
    tk_rules_free(f.rules);
}
