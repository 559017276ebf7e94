#include "samples.h"

static tk_keys *keys_of(const tk_template *tpl) {
    tk_keys *keys;
    tk_error error;
    ASSERT_OK(tk_keys_new(tpl, NULL, &keys, &error));
    return keys;
}

static void assert_keys(tk_keys *keys, const bool *wanted) {
    uint64_t count = 0, key;
    for (uint64_t want = 0; want < SAMPLE_KEYS; want++) {
        if (wanted[want] && (!tk_keys_next(keys, &key) || key != want))
            ck_abort_msg("key %d is not next", (int)want);
        count += wanted[want];
    }
    ck_assert(!tk_keys_next(keys, &key) && !tk_keys_next(keys, &key));
    ck_assert_uint_eq(tk_keys_count(keys), count);
}

static void apply_random_filter(const sample *known, tk_keys *keys, bool *wanted, uint64_t *random) {
    tk_choice choices[3];
    tk_value_range ranges[3];
    size_t params[3];
    for (size_t i = 0; i < 3; i++) {
        params[i] = test_random(random) % known->param_count;
        uint64_t value = known->values[params[i]][test_random(random) % known->value_counts[params[i]]];
        ranges[i] = (tk_value_range){value, value + test_random(random) % 4};
        choices[i] =
            (tk_choice){.param = known->names[params[i]], .list = {.ranges = &ranges[i], .range_count = 1}};
    }
    tk_error error;
    ASSERT_OK(tk_keys_keep(keys, choices, 3, &error));
    for (uint64_t key = 0; key < SAMPLE_KEYS; key++) {
        bool passes = false;
        for (size_t i = 0; i < 3; i++) {
            uint64_t value = known->values[params[i]][sample_code(known, params[i], key)];
            passes = passes || (ranges[i].first <= value && value <= ranges[i].last);
        }
        wanted[key] = wanted[key] && passes;
    }
}

TEST(keys_and_filters_agree_with_brute_force) {
    static sample known;
    for (uint64_t seed = 0; seed < 40; seed++) {
        sample_make(&known, seed, seed + 200, false);
        bool wanted[SAMPLE_KEYS];
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
            wanted[key] = known.owners[key] != NO_SELECTION;
        tk_keys *keys = keys_of(known.tpl);
        ck_assert_uint_eq(tk_keys_count(keys), tk_template_key_count(known.tpl));
        tk_template_free(known.tpl);
        assert_keys(keys, wanted);

        uint64_t random = seed;
        for (int round = 0; round < 2; round++) {
            apply_random_filter(&known, keys, wanted, &random);
            assert_keys(keys, wanted);
        }
        tk_keys_keep_deterministic(keys, seed % 2);
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
            wanted[key] = wanted[key] && known.deterministic[known.owners[key]] == seed % 2;
        assert_keys(keys, wanted);
        tk_keys_free(keys);
    }
}

TEST(a_vast_template_is_never_expanded) {
    enum { TOP = (1 << 30) - 1 };
    tk_template *tpl =
        BUILD(PARAMS(UINT("X", 30, RANGES({0, TOP})), UINT("Y", 30, RANGES({0, TOP}))),
              SELECTIONS({CHOICES(CHOICE("X", RANGES({0, TOP})), CHOICE("Y", RANGES({0, TOP})))}));
    tk_keys *keys = keys_of(tpl);
    ck_assert_uint_eq(tk_keys_count(keys), (uint64_t)1 << 60);
    tk_error error;
    ASSERT_OK(tk_keys_keep(
        keys, ITEMS(tk_choice, CHOICE("X", VALUES(TOP)), CHOICE("Y", RANGES({TOP, UINT64_MAX}))), &error));
    ck_assert_uint_eq(tk_keys_count(keys), 2 * (uint64_t)TOP + 1);
    uint64_t key;
    ck_assert(tk_keys_next(keys, &key) && key == TOP);
    ck_assert(tk_keys_next(keys, &key) && key == 2 * (uint64_t)TOP + 1);
    tk_keys_free(keys);
    tk_template_free(tpl);
}

TEST(a_wrong_filter_changes_nothing) {
    tk_template *tpl = build(&add_desc);
    tk_keys *keys = keys_of(tpl);
    tk_error error;
    ASSERT_FAILS(tk_keys_keep(keys, ITEMS(tk_choice, CHOICE("TILE", VALUES(1))), &error), TK_NOT_FOUND,
                 "TILES?");
    ASSERT_FAILS(tk_keys_keep(keys, ITEMS(tk_choice, CHOICE("TILES", RANGES({3, 1}))), &error), TK_INVALID,
                 "3..1");
    ck_assert_uint_eq(tk_keys_count(keys), 7);
    tk_keys_free(keys);
    tk_keys_free(NULL);
    tk_template_free(tpl);
}

static tk_status filter_keys(const tk_allocator *allocator, tk_error *error) {
    tk_template *tpl = build(&add_desc);
    tk_keys *keys;
    tk_status status = tk_keys_new(tpl, &(tk_options){.allocator = allocator}, &keys, error);
    for (int round = 0; status == TK_OK && round < 4; round++)
        status = tk_keys_keep(keys, ITEMS(tk_choice, CHOICE("T", VALUES(1)), CHOICE("TILES", VALUES(3, 8))),
                              error);
    if (status == TK_OK)
        ck_assert_uint_eq(tk_keys_count(keys), 4);
    tk_keys_free(keys);
    tk_template_free(tpl);
    return status;
}

TEST(filtering_survives_each_failed_allocation) {
    test_each_allocation_failure(filter_keys);
}
