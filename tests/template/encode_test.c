#include <pthread.h>
#include <stdio.h>

#include "samples.h"

static uint64_t encoded(const tk_template *tpl, const uint64_t *values, size_t count) {
    uint64_t key;
    tk_error error;
    ASSERT_OK(tk_template_encode(tpl, values, count, &key, &error));
    return key;
}

#define KEY_OF(tpl, ...) encoded(tpl, ITEMS(uint64_t, __VA_ARGS__))

TEST(the_first_parameter_is_lowest_and_a_uint_holds_an_index) {
    tk_template *tpl = build(&add_desc);
    ck_assert_uint_eq(KEY_OF(tpl, TK_FLOAT16, 8, 0), 0x0601);
    ck_assert_uint_eq(KEY_OF(tpl, TK_FLOAT32, 3, 1), 0x10300);
    uint64_t values[3];
    size_t selection;
    tk_error error;
    ASSERT_OK(tk_template_decode(tpl, 0x0601, values, &selection, &error));
    ck_assert(values[0] == TK_FLOAT16 && values[1] == 8 && values[2] == 0 && selection == 0);
    ck_assert_uint_eq(tk_template_key_count(tpl), 7);
    tk_template_free(tpl);
}

TEST(a_refusal_names_what_is_off) {
    tk_template *tpl = build(&add_desc);
    uint64_t key;
    tk_error error;
    ASSERT_FAILS(tk_template_encode(tpl, ITEMS(uint64_t, 1, 8), &key, &error), TK_INVALID,
                 "takes 3 values, one for each parameter, but got 2");
    ASSERT_FAILS(tk_template_encode(tpl, ITEMS(uint64_t, 1, 7, 0), &key, &error), TK_NO_KERNEL,
                 "TILES has no value 7; it takes 0..5, 8 (WIDE)");
    ASSERT_FAILS(
        tk_template_encode(tpl, ITEMS(uint64_t, 1, 8, 1), &key, &error), TK_NO_KERNEL,
        "no selection has T = 1 (float16), TILES = 8 (WIDE), FAST = 1\nthe nearest key, 1537, has FAST = 0 (SLOW)");
    ASSERT_FAILS(tk_template_decode(tpl, 0x0701, NULL, NULL, &error), TK_NO_KERNEL,
                 "TILES has no value at index 7");
    ASSERT_FAILS(tk_template_decode(tpl, 0x0602, NULL, NULL, &error), TK_NO_KERNEL, "T has no value 2");
    ASSERT_FAILS(tk_template_decode(tpl, 0x100601, NULL, NULL, &error), TK_NO_KERNEL,
                 "bit 20 is set, but the parameters end at bit 16");
    ASSERT_FAILS(tk_template_decode(tpl, 0x0201, NULL, NULL, &error), TK_NO_KERNEL,
                 "key 513: no selection has");
    tk_template_free(tpl);
}

TEST(all_64_bits_can_be_used) {
    tk_template *tpl = BUILD(PARAMS(UINT("N", 64, RANGES({5, UINT64_MAX}), VALUES(0))),
                             SELECTIONS({CHOICES(CHOICE("N", RANGES({9, UINT64_MAX}), VALUES(0)))}));
    ck_assert_uint_eq(KEY_OF(tpl, UINT64_MAX), UINT64_MAX - 5);
    ck_assert_uint_eq(KEY_OF(tpl, 0), UINT64_MAX - 4);
    ck_assert_uint_eq(tk_template_key_count(tpl), UINT64_MAX - 7);
    uint64_t value;
    ck_assert(tk_template_decode(tpl, 4, &value, NULL, NULL) == TK_OK && value == 9);
    ck_assert(tk_template_decode(tpl, 3, NULL, NULL, NULL) == TK_NO_KERNEL);
    ck_assert(tk_template_decode(tpl, UINT64_MAX, NULL, NULL, NULL) == TK_NO_KERNEL);
    tk_template_free(tpl);
}

TEST(a_kernel_type_comes_from_the_selection_or_the_shared_parameter) {
    tk_template *none = build(&add_desc);
    tk_template *own = BUILD(PARAMS(PARAM("B", BOOL, VALUES(0, 1))),
                             SELECTIONS({CHOICES(CHOICE("B", VALUES(0))), .has_kernel_type = true},
                                        {CHOICES(CHOICE("B", VALUES(1))), .has_kernel_type = true,
                                         .kernel_type = TK_KERNEL_AICORE}));
    tk_template *shared = BUILD(PARAMS(PARAM("B", BOOL, VALUES(1)), PARAM("K", KERNEL_TYPE, VALUES(0, 7))),
                                SELECTIONS({CHOICES(CHOICE("B", VALUES(1)), CHOICE("K", VALUES(7)))}));
    tk_kernel_type type;
    ck_assert(!tk_template_kernel_type(none, 0x0601, &type) && !tk_template_kernel_type(shared, 1, &type));
    ck_assert(tk_template_kernel_type(own, 1, &type) && type == TK_KERNEL_AICORE);
    ck_assert(tk_template_kernel_type(shared, 15, &type) && type == TK_KERNEL_MIX_AIC_1_2);
    tk_template_free(none);
    tk_template_free(own);
    tk_template_free(shared);
}

static void check_key(const sample *known, uint64_t key) {
    uint64_t values[SAMPLE_PARAMS], decoded[SAMPLE_PARAMS], again = 0;
    size_t selection = 0, last = known->param_count - 1;
    bool exists = known->owners[key] != NO_SELECTION,
         declared = key >> (known->shifts[last] + known->bits[last]) == 0;
    if ((tk_template_decode(known->tpl, key, decoded, &selection, NULL) == TK_OK) != exists ||
        (exists && (int)selection != known->owners[key]))
        ck_abort_msg("key %d decodes wrongly", (int)key);
    for (size_t i = 0; i < known->param_count; i++) {
        declared = declared && sample_code(known, i, key) < known->value_counts[i];
        values[i] = known->values[i][sample_code(known, i, key)];
    }
    if (declared &&
        ((tk_template_encode(known->tpl, values, known->param_count, &again, NULL) == TK_OK) != exists ||
         (exists && (again != key || memcmp(values, decoded, known->param_count * sizeof *values) != 0))))
        ck_abort_msg("key %d encodes wrongly", (int)key);

    /* No sample declares 0, or anything this large. */
    values[TK_MIN(key % SAMPLE_PARAMS, last)] = key & 8 ? 0 : UINT64_MAX - key;
    if (tk_template_encode(known->tpl, values, known->param_count, &again, NULL) != TK_NO_KERNEL)
        ck_abort_msg("an undeclared value near key %d encodes", (int)key);
}

TEST(encode_and_decode_agree_with_brute_force) {
    static sample known;
    size_t most_selections = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        sample_make(&known, seed, seed, false);
        for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
            check_key(&known, key);
        most_selections = TK_MAX(most_selections, tk_template_selection_count(known.tpl));
        tk_template_free(known.tpl);
    }
    ck_assert_msg(most_selections > 64, "no sample has many selections");
}

/* Each count of parameters, since short and long lists take different ways through the encoder. */
TEST(every_parameter_is_validated_whatever_their_number) {
    char names[TK_TEMPLATE_MAX_PARAMS][4];
    tk_param params[TK_TEMPLATE_MAX_PARAMS];
    tk_choice choices[TK_TEMPLATE_MAX_PARAMS];
    uint64_t values[TK_TEMPLATE_MAX_PARAMS], want = 0, key;
    for (size_t last = 0; last < TK_TEMPLATE_MAX_PARAMS; last++) {
        static const uint64_t both[] = {7, 3};
        snprintf(names[last], sizeof names[last], "P%zu", last);
        params[last] = (tk_param){.name = names[last], .bits = 1, .list = {.values = both, .value_count = 2}};
        choices[last] =
            (tk_choice){.param = names[last], .list = {.values = &both[last % 3 == 0], .value_count = 1}};
        values[last] = both[last % 3 == 0];
        want |= (uint64_t)(last % 3 == 0) << last;
        tk_template *tpl = BUILD(.name = "Op", .params = params, .param_count = last + 1,
                                 SELECTIONS({.choices = choices, .choice_count = last + 1}));
        ck_assert_uint_eq(encoded(tpl, values, last + 1), want);
        for (size_t i = 0; i <= last; i++) {
            uint64_t right = values[i],
                     wrong[] = {10 - right, 4, 8, 9, right | (uint64_t)1 << 32, right | (uint64_t)1 << 63};
            for (size_t j = 0; j < TK_COUNT_OF(wrong); j++) {
                values[i] = wrong[j];
                if (tk_template_encode(tpl, values, last + 1, &key, NULL) != TK_NO_KERNEL)
                    ck_abort_msg("wrong value %zu of parameter %zu of %zu passes", j, i, last + 1);
            }
            values[i] = right;
        }
        tk_template_free(tpl);
    }
}

static size_t codes_apart(const sample *known, uint64_t a, uint64_t b) {
    size_t count = 0;
    for (size_t i = 0; i < known->param_count; i++)
        count += sample_code(known, i, a ^ b) != 0;
    return count;
}

TEST(no_key_is_nearer_than_the_nearest) {
    static sample known;
    for (uint64_t seed = 0; seed < 40; seed++) {
        sample_make(&known, seed, seed + 100, false);
        uint64_t random = seed, key = test_random(&random) % SAMPLE_KEYS, nearest[3];
        size_t count = tk_template_nearest(known.tpl, key, nearest, TK_COUNT_OF(nearest)),
               fewest = SAMPLE_PARAMS;
        ck_assert_uint_eq(count, TK_MIN(tk_template_selection_count(known.tpl), 3));
        for (uint64_t other = 0; other < SAMPLE_KEYS; other++)
            if (known.owners[other] != NO_SELECTION)
                fewest = TK_MIN(fewest, codes_apart(&known, key, other));
        ck_assert_uint_eq(codes_apart(&known, key, nearest[0]), fewest);
        for (size_t i = 0; i < count; i++)
            ck_assert(
                known.owners[nearest[i]] != NO_SELECTION &&
                (i == 0 || codes_apart(&known, key, nearest[i - 1]) <= codes_apart(&known, key, nearest[i])));
        ck_assert_uint_eq(tk_template_nearest(known.tpl, key, NULL, 0), 0);
        tk_template_free(known.tpl);
    }
}

TEST(encoding_and_explaining_allocate_nothing) {
    test_allocator counter;
    test_allocator_init(&counter);
    tk_template *tpl;
    tk_error error;
    ASSERT_OK(tk_template_new(&add_desc, &(tk_options){.allocator = &counter.allocator}, &tpl, &error));
    size_t requests = counter.requests;
    ASSERT_OK(tk_template_decode(tpl, KEY_OF(tpl, 1, 8, 0), NULL, NULL, &error));
    ASSERT_FAILS(tk_template_decode(tpl, 0, NULL, NULL, &error), TK_NO_KERNEL, "nearest");
    ck_assert_uint_eq(counter.requests, requests);
    tk_template_free(tpl);
}

/* Takes over a reference, and gives NULL unless every key survived a round trip. */
static void *round_trip_keys(void *tpl) {
    tk_keys *keys;
    size_t good = 0;
    if (tk_keys_new(tpl, NULL, &keys, NULL) == TK_OK)
        for (uint64_t key, again, values[3]; tk_keys_next(keys, &key);)
            good += tk_template_decode(tpl, key, values, NULL, NULL) == TK_OK &&
                    tk_template_encode(tpl, values, 3, &again, NULL) == TK_OK && again == key;
    tk_keys_free(keys);
    tk_template_free(tpl);
    return good == 7 ? (void *)&add_desc : NULL;
}

TEST(threads_share_a_template) {
    tk_template *tpl = build(&add_desc);
    pthread_t threads[4];
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, round_trip_keys, tk_template_retain(tpl)), 0);
    tk_template_free(tpl);
    for (size_t i = 0; i < TK_COUNT_OF(threads); i++) {
        void *passed;
        pthread_join(threads[i], &passed);
        ck_assert_ptr_nonnull(passed);
    }
}
