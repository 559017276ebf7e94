#include "samples.h"

#define ONE_LIST(name, ...)                                                                                  \
    PARAMS(UINT(name, 4, __VA_ARGS__)), SELECTIONS({CHOICES(CHOICE(name, __VA_ARGS__))})
#define BOTH(name) CHOICE(name, VALUES(0, 1))
#define FLAG(name) PARAM(name, BOOL, VALUES(0, 1))

/* Takes over the caller's references. */
static tk_diff *diff_of(tk_template *before, tk_template *after, const tk_diff_options *options) {
    tk_diff *diff;
    tk_error error;
    ASSERT_OK(tk_diff_new(before, after, options, &diff, &error));
    tk_template_free(before);
    tk_template_free(after);
    return diff;
}

static const struct {
    tk_template_desc before, after;
    uint64_t counts[4]; /* added, removed, changed, unchanged */
} cases[] = {
    /* A value at the end, in the middle, and one dropped. */
    {{ONE_LIST("N", VALUES(1, 2))}, {ONE_LIST("N", VALUES(1, 2, 4))}, {1, 0, 0, 2}},
    {{ONE_LIST("N", VALUES(1, 4, 8))}, {ONE_LIST("N", VALUES(1, 2, 4, 8))}, {1, 0, 2, 1}},
    {{ONE_LIST("N", VALUES(1, 2, 4))}, {ONE_LIST("N", VALUES(1, 4))}, {0, 1, 1, 1}},
    /* Renaming changes nothing, but two macros that swap their numbers do. */
    {{ONE_LIST("N", VALUES(1, 2), NAMES("A", "B"))},
     {ONE_LIST("M", VALUES(1, 2), NAMES("C", "B"))},
     {0, 0, 0, 2}},
    {{ONE_LIST("N", VALUES(1, 2, 3), NAMES("A", "B", "C"))},
     {ONE_LIST("N", VALUES(1, 2, 3), NAMES("B", "A", "C"))},
     {0, 0, 2, 1}},
    /* One name may stand for several values. */
    {{ONE_LIST("N", VALUES(1, 2), NAMES("A", "A"))},
     {ONE_LIST("N", VALUES(1, 2), NAMES("A", "A"))},
     {0, 0, 0, 2}},
    /* A parameter at the end, one dropped from there, and one in front. */
    {{PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A"))})},
     {PARAMS(FLAG("A"), FLAG("B")), SELECTIONS({CHOICES(BOTH("A"), BOTH("B"))})},
     {2, 0, 0, 2}},
    {{PARAMS(FLAG("A"), FLAG("B")), SELECTIONS({CHOICES(BOTH("A"), BOTH("B"))})},
     {PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A"))})},
     {0, 2, 0, 2}},
    {{PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A"))})},
     {PARAMS(FLAG("B"), FLAG("A")), SELECTIONS({CHOICES(BOTH("A"), BOTH("B"))})},
     {2, 0, 1, 1}},
    /* Another parameter at the same bits, and a narrower one whose bits go to a new one. */
    {{PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A"))})}, {ONE_LIST("N", VALUES(0, 1))}, {0, 0, 1, 1}},
    {{ONE_LIST("N", VALUES(0, 1, 2))},
     {PARAMS(UINT("N", 1, VALUES(0, 1)), FLAG("B")), SELECTIONS({CHOICES(BOTH("N"), BOTH("B"))})},
     {1, 0, 1, 2}},
    /* The selection's own properties. */
    {{PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A")), .struct_name = "X"})},
     {PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A")), .struct_name = "Y"})},
     {0, 0, 2, 0}},
    {{PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A")), .has_kernel_type = true})},
     {PARAMS(FLAG("A")),
      SELECTIONS({CHOICES(BOTH("A")), .has_kernel_type = true, .kernel_type = TK_KERNEL_AICORE})},
     {0, 0, 2, 0}},
};

TEST_EACH(each_kind_of_edit_is_classified, TK_COUNT_OF(cases)) {
    tk_diff *diff = diff_of(build(&cases[_i].before), build(&cases[_i].after), NULL);
    for (tk_key_change change = TK_KEY_ADDED; change <= TK_KEY_UNCHANGED; change++)
        ck_assert_uint_eq(tk_diff_count(diff, change), cases[_i].counts[change]);
    tk_diff_free(diff);
}

TEST(naming_the_default_struct_is_no_change) {
    tk_diff *diff = diff_of(BUILD(PARAMS(FLAG("A"), FLAG("B")), SELECTIONS({CHOICES(BOTH("A"), BOTH("B"))})),
                            BUILD(PARAMS(FLAG("A")), SELECTIONS({CHOICES(BOTH("A")), .struct_name = "Data"})),
                            &(tk_diff_options){.default_before = "Data", .default_after = "Other"});
    ck_assert_uint_eq(tk_diff_count(diff, TK_KEY_UNCHANGED), 2);
    size_t partner = 9;
    ck_assert(tk_diff_partner(diff, 0, &partner) && partner == 0);
    ck_assert(!tk_diff_partner(diff, 1, &partner) && !tk_diff_partner(diff, 2, &partner));
    tk_diff_free(diff);
    tk_diff_free(NULL);
}

static int change_by_brute_force(const sample *old, const sample *new, uint64_t key) {
    int was = old->owners[key], now = new->owners[key];
    if (was == NO_SELECTION || now == NO_SELECTION)
        return was != NO_SELECTION ? TK_KEY_REMOVED : now != NO_SELECTION ? TK_KEY_ADDED : -1;
    for (size_t i = 0; i < old->param_count; i++)
        for (size_t j = 0; j < new->param_count; j++)
            if (old->names[i] == new->names[j] &&
                old->values[i][sample_code(old, i, key)] != new->values[j][sample_code(new, j, key)])
                return TK_KEY_CHANGED;
    return old->deterministic[was] == new->deterministic[now] ? TK_KEY_UNCHANGED : TK_KEY_CHANGED;
}

TEST(differences_agree_with_brute_force) {
    static sample old, new;
    uint64_t totals[4] = {0};
    for (uint64_t seed = 0; seed < 24; seed++) {
        sample_make(&old, seed, seed + 300, false);
        sample_make(&new, seed, seed + 400, seed % 4 == 0);
        tk_diff *diff = diff_of(old.tpl, new.tpl, NULL);
        uint64_t counts[4] = {0}, from[4] = {0}, next;
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++) {
            int change = change_by_brute_force(&old, &new, key);
            if (change < 0)
                continue;
            if (counts[change]++ % 8 == 0 &&
                (!tk_diff_next(diff, change, from[change], &next) || next != key))
                ck_abort_msg("with seed %d, key %d is not the next of change %d", (int)seed, (int)key,
                             change);
            from[change] = key + 1;
        }
        for (tk_key_change change = TK_KEY_ADDED; change <= TK_KEY_UNCHANGED; change++) {
            ck_assert_uint_eq(tk_diff_count(diff, change), counts[change]);
            ck_assert(!tk_diff_next(diff, change, from[change], &next));
            totals[change] += counts[change];
        }
        tk_diff_free(diff);
    }
    ck_assert(totals[0] && totals[1] && totals[2] && totals[3]);
}

TEST(one_change_is_found_among_2_to_the_60_keys) {
    enum { TOP = (1 << 30) - 1 };
    tk_diff *diff = diff_of(
        BUILD(PARAMS(UINT("X", 30, RANGES({0, TOP})), UINT("Y", 30, RANGES({0, TOP}))),
              SELECTIONS({CHOICES(CHOICE("X", RANGES({0, TOP})), CHOICE("Y", RANGES({0, TOP})))})),
        BUILD(PARAMS(UINT("X", 30, RANGES({0, TOP})), UINT("Y", 30, RANGES({0, TOP - 1}), VALUES(TOP + 7))),
              SELECTIONS({CHOICES(CHOICE("X", RANGES({0, TOP})),
                                  CHOICE("Y", RANGES({0, TOP - 1}), VALUES(TOP + 7)))})),
        NULL);
    uint64_t key;
    ck_assert_uint_eq(tk_diff_count(diff, TK_KEY_CHANGED), TOP + 1);
    ck_assert(tk_diff_next(diff, TK_KEY_CHANGED, 0, &key) && key == (uint64_t)TOP << 30);
    ck_assert(!tk_diff_next(diff, TK_KEY_ADDED, 0, &key));
    tk_diff_free(diff);
}

static tk_status compare_cases(const tk_allocator *allocator, tk_error *error) {
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && i < TK_COUNT_OF(cases); i++) {
        tk_template *before = build(&cases[i].before), *after = build(&cases[i].after);
        tk_diff *diff;
        status = tk_diff_new(before, after, &(tk_diff_options){.allocator = allocator}, &diff, error);
        tk_diff_free(diff);
        tk_template_free(before);
        tk_template_free(after);
    }
    return status;
}

TEST(comparing_survives_each_failed_allocation) {
    test_each_allocation_failure(compare_cases);
}
