#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "expr/sample.h"
#include "rules/fixture.h"

static const struct {
    const char *rules;
    const char *witness; /* the lowest; NULL if the rules are apart */
} pairs[] = {
    {"K == 1 -> A; K & 0xFF -> B", "1"},
    {"K >= 10 && K <= 15 -> A; K & 0xF8 -> B", "10"},
    {"K > 0xFFFFFFFFFFFFFFF0 -> A; (K & 0xF) == 0xF -> B", "18446744073709551615"},
    {"K > 0xFFFFFFFFFFFFFFF0 -> A; (K & 0xF) == 0 -> B", NULL},
    {"K >> 40 == 5 -> A; (K & 0xFF) == 7 && K >> 20 & 1 -> B", "5497559187463"},
    {"!(K & 1 || K >> 63) -> A; (K & 3) == 3 || K > 1u << 63 -> B", NULL},
    {"(K >> 22 & 31) != 19 && (K >> 22 & 31) != 30 -> A; (K >> 22 & 31) == 19 || (K >> 22 & 31) == 30 -> B",
     NULL},
    {"(K & 0xF) + (K >> 60) == 30 -> A; K < 1u << 63 -> B", NULL},
    {"(K & 0xF) - (K >> 60) == 3 -> A; K >> 61 -> B", "2305843009213693957"},
    {"(K & 0xF) == K >> 60 -> A; (K & 0xF) > K >> 60 || (K & 0xF) < K >> 60 -> B", NULL},
    {"(K & 0xF) != K >> 60 -> A; (K & 0xF) >= K >> 60 && (K & 0xF) <= K >> 60 -> B", NULL},
    {"(K << 3) + 1 == 17 -> A; 5 - K < 3 -> B", NULL},
    {"(K >> 50 ? 3 : 9) == 3 -> A; (K & 1 ? K >> 1 : K) < 100 -> B", NULL},
    {"K % 10 == 1 -> A; K % 100 == 22 -> B", NULL},
    {"K % 10 == 1 -> A; K % 4 == 0 -> B", NULL},
    {"K / 1000 % 10 == 1 -> A; K < 1000 -> B", NULL},
    {"K / 1000000000 % 10 == 1 && K % 10 == 1 -> A; K / 1000000000 % 10 == 1 && K % 10 == 2 -> B", NULL},
    {"K / 1000000000000 % 10 == 7 -> A; K / 1000 % 10 != 0 && K % 10 == 2 -> B", "7000000001002"},
    {"K / 10 % 10 + K % 10 == 18 -> A; K % 100 < 99 -> B", NULL},
    {"1 << (K & 7) & 0x12 -> A; (K & 7) == 2 -> B", NULL},
    {"10 / K -> A; K < 1 -> B", NULL},
    {"K * K == 49 -> A; K % 7 == 0 -> B", "7"},
};

TEST_EACH(all_keys_are_checked_when_none_are_listed, TK_COUNT_OF(pairs)) {
    fixture f = {0};
    tk_error error;
    if (pairs[_i].witness) {
        char expected[64];
        sprintf(expected, "key %s has two structs", pairs[_i].witness);
        ASSERT_FAILS(fixture_build(&f, pairs[_i].rules, &error), TK_CONFLICT, expected);
    } else {
        ASSERT_OK(fixture_build(&f, pairs[_i].rules, &error));
        ck_assert_str_eq(f.log.text, "");
    }
    tk_rules_free(f.rules);
}

TEST(only_the_listed_keys_are_checked) {
    fixture f = {.desc = {.keys = (uint64_t[]){0, 1, 1000}, .key_count = 1}};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K == 1 -> A; K < 2 -> B", &error));
    ASSERT_CONTAINS(f.log.text,
                    "rule 1: warning: no key of the operator matches this rule for 'A' [unreachable-rule]");
    ck_assert_uint_eq(f.log.diagnostics, 1);
    tk_rules_free(f.rules);

    f.desc.key_count = 3;
    ASSERT_FAILS(fixture_build(&f, "K == 1 -> A; K < 2 -> B", &error), TK_CONFLICT, "key 1 has two structs");
    ASSERT_FAILS(fixture_build(&f, "1 << K -> A", &error), TK_BAD_SHIFT,
                 "key 1000 has no struct: shift count");
}

TEST(a_rule_that_no_key_satisfies_draws_one_warning) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(fixture_build(&f, "K < 8 && K & 0xF0 -> A; (K & 1) == 2 -> B; 0 -> C", &error));
    ASSERT_CONTAINS(f.log.text, "rule 1: warning: no key matches this rule for 'A'");
    ASSERT_CONTAINS(f.log.text, "rule 2: warning: 0x2 has bits outside");
    ASSERT_CONTAINS(f.log.text, "rule 3: warning: no key matches");
    ck_assert_uint_eq(f.log.diagnostics, 3);
    tk_rules_free(f.rules);
}

TEST(what_cannot_be_decided_is_a_warning) {
    fixture f = {0};
    tk_error error;
    ASSERT_OK(fixture_build(&f,
                            "K == 2 -> A; K * K == 1 || K * K == 9 -> B; K * 3 == 5 -> C;"
                            "K >> 32 == (K & 0xFFFFFFFF) + 1 && K >> 32 == (K & 0xFFFFFFFF) + 2 -> A",
                            &error));
    ASSERT_CONTAINS(f.log.text, "rule 3: warning: cannot decide whether a key matches both this rule and "
                                "\"TILING_KEY_VAR * TILING_KEY_VAR == 1");
    size_t count;
    const tk_rule_pair *undecided = tk_rules_undecided(f.rules, &count);
    ck_assert_uint_eq(count, 3);
    for (size_t i = 0; i < count; i++)
        ck_assert(undecided[i].first >= 1 && undecided[i].first < undecided[i].second);
    tk_rules_free(f.rules);
}

static void count_last_warnings(void *count, const tk_diagnostic *diagnostic) {
    *(size_t *)count += strstr(diagnostic->message, "too many pairs") != NULL;
}

/* 91 rules make 4,095 pairs. */
TEST_EACH(the_list_of_undecided_pairs_has_a_limit, 2) {
    static char texts[92][2][40];
    tk_rule list[92];
    for (size_t i = 0; i < TK_COUNT_OF(list); i++) {
        sprintf(texts[i][0], "TILING_KEY_VAR * 3 == %zu", i);
        sprintf(texts[i][1], "S%zu", i);
        list[i] = (tk_rule){.expr = texts[i][0], .struct_name = texts[i][1]};
    }
    size_t last_warnings = 0, count;
    tk_rules_desc desc = {.default_struct = "Data", .rules = list, .rule_count = 91 + _i};
    tk_options options = {.on_diagnostic = count_last_warnings, .diagnostic_context = &last_warnings};
    tk_rules *rules;
    tk_error error;
    ASSERT_OK(tk_rules_new(&desc, &options, &rules, &error));
    tk_rules_undecided(rules, &count);
    ck_assert_uint_eq(count, TK_RULES_MAX_UNDECIDED - 1 + _i);
    ck_assert_uint_eq(last_warnings, _i);
    tk_rules_free(rules);
}

/* ---- Random rules, against trying the keys ---- */

enum { MOST_RULES = 4, KEYS_TRIED = 4096 };

static bool holds(const sample *made, uint64_t key) {
    uint64_t value;
    return sample_walk(made, key, &value) == TK_OK && value;
}

/* Rule i has struct i + 1. Returns how many rules match. */
static size_t check_lookup(const tk_rules *rules, const sample *samples, uint64_t key) {
    size_t matches = 0, expected = 0, index = 0;
    for (size_t i = 0; i < tk_rules_count(rules); i++) {
        if (holds(&samples[i], key)) {
            matches++;
            expected = i + 1;
        }
    }
    tk_status status = tk_rules_lookup_index(rules, key, &index);
    if (matches > 1 ? status != TK_CONFLICT : status != TK_OK || index != expected)
        ck_abort_msg("%s at %" PRIu64 ", for %s and %s", tk_rules_strategy(rules), key, samples[0].text,
                     samples[1].text);
    return matches;
}

/* Returns whether the rules were proved apart. */
static bool check_random_rules(uint64_t *seed, bool with_digits) {
    static sample samples[MOST_RULES];
    static test_log log;
    static const char *const structs[MOST_RULES] = {"A", "B", "C", "D"};
    tk_rule list[MOST_RULES];
    size_t count = test_random(seed) % 4 ? 2 : MOST_RULES;
    for (size_t i = 0; i < count; i++) {
        sample_condition(&samples[i], seed, with_digits);
        list[i] = (tk_rule){.expr = samples[i].text, .struct_name = structs[i]};
    }
    log.length = 0;
    log.text[0] = '\0';
    tk_rules_desc desc = {
        .default_struct = "Default", .rules = list, .rule_count = count, .keep_going = true};
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_rules *rules;
    ck_assert_int_eq(tk_rules_new(&desc, &options, &rules, NULL), TK_OK);

    const char *conflict = strstr(log.text, "error: key "), *doubt = strstr(log.text, "[undecided-overlap]");
    if ((doubt && !with_digits) ||
        (conflict && check_lookup(rules, samples, strtoull(conflict + 11, NULL, 10)) < 2))
        ck_abort_msg("%s", log.text);
    for (uint64_t key = 0; key < (conflict ? 64 : KEYS_TRIED); key++)
        if (check_lookup(rules, samples, key % 8 ? key : sample_key(samples)) > 1 && !conflict && !doubt)
            ck_abort_msg("missed an overlap of %s and %s", samples[0].text, samples[1].text);
    tk_rules_free(rules);
    return !conflict && !doubt;
}

TEST_EACH(random_rules_agree_with_trying_keys, 2) {
    uint64_t seed = 11;
    size_t apart = 0;
    for (int i = 0; i < 500; i++)
        apart += check_random_rules(&seed, _i);
    ck_assert_uint_gt(apart, 50);
}
