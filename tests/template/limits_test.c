/* Each limit, at it and just past it. */
#include <stdio.h>

#include "samples.h"

static tk_status try_to_build(const tk_template_desc *desc, tk_error *error) {
    tk_template *tpl;
    tk_status status = tk_template_new(desc, NULL, &tpl, error);
    tk_template_free(tpl);
    return status;
}

TEST(params) {
    char names[TK_TEMPLATE_MAX_PARAMS + 1][8];
    tk_param params[TK_TEMPLATE_MAX_PARAMS + 1];
    tk_choice choices[TK_TEMPLATE_MAX_PARAMS + 1];
    tk_value_list zero = {VALUES(0)};
    for (size_t i = 0; i < TK_COUNT_OF(params); i++) {
        snprintf(names[i], sizeof names[i], "P%zu", i);
        params[i] = (tk_param){.name = names[i], .kind = TK_PARAM_BOOL, .list = zero};
        choices[i] = (tk_choice){.param = names[i], .list = zero};
    }
    tk_template_desc desc = {.name = "Op",
                             .params = params,
                             .param_count = TK_TEMPLATE_MAX_PARAMS,
                             SELECTIONS({.choices = choices, .choice_count = TK_TEMPLATE_MAX_PARAMS})};
    tk_error error;
    ASSERT_OK(try_to_build(&desc, &error));
    desc.param_count++;
    ASSERT_FAILS(try_to_build(&desc, &error), TK_LIMIT, "65 parameters");
}

enum { STRIPE_TOP = TK_TEMPLATE_MAX_SELECTIONS };

/* Selection i has the value i of `one`, and every value of the other of X and Y. */
static tk_status build_stripes(const char *one, size_t count, tk_template **tpl, tk_error *error) {
    static tk_selection selections[TK_TEMPLATE_MAX_SELECTIONS + 1];
    static tk_choice choices[TK_TEMPLATE_MAX_SELECTIONS + 1][2];
    static uint64_t numbers[TK_TEMPLATE_MAX_SELECTIONS + 1];
    tk_value_list all = {RANGES({0, STRIPE_TOP})};
    for (size_t i = 0; i < count; i++) {
        numbers[i] = i;
        choices[i][0] = (tk_choice){.param = one, .list = {.values = &numbers[i], .value_count = 1}};
        choices[i][1] = (tk_choice){.param = one[0] == 'X' ? "Y" : "X", .list = all};
        selections[i] = (tk_selection){.choices = choices[i], .choice_count = 2};
    }
    tk_template_desc desc = {
        PARAMS({.name = "X", .bits = 16, .list = all}, {.name = "Y", .bits = 16, .list = all}),
        .selections = selections, .selection_count = count};
    return tk_template_new(&desc, NULL, tpl, error);
}

TEST(selections) {
    tk_template *tpl;
    tk_error error;
    ASSERT_FAILS(build_stripes("X", TK_TEMPLATE_MAX_SELECTIONS + 1, &tpl, &error), TK_LIMIT,
                 "4097 selections");
    ASSERT_OK(build_stripes("X", TK_TEMPLATE_MAX_SELECTIONS, &tpl, &error));
    size_t selection;
    ASSERT_OK(tk_template_decode(tpl, 0x70FFF, NULL, &selection, &error));
    ck_assert_uint_eq(selection, 0xFFF);
    tk_template_free(tpl);
}

TEST(values) {
    static uint64_t values[TK_TEMPLATE_MAX_VALUES];
    for (size_t i = 0; i < TK_COUNT_OF(values); i++)
        values[i] = TK_COUNT_OF(values) - i;
    tk_param param = {
        .name = "N", .bits = 20, .list = {.values = values, .value_count = TK_COUNT_OF(values) - 2}};
    tk_value_range range = {100, 101};
    tk_template_desc desc = {
        .name = "Op",
        .params = &param,
        .param_count = 1,
        SELECTIONS({CHOICES({.param = "N", .list = {.ranges = &range, .range_count = 1}})})};
    tk_error error;
    ASSERT_OK(try_to_build(&desc, &error));

    /* These values were declared in descending order, so each of the range's counts on its own. */
    range.last++;
    ASSERT_FAILS(try_to_build(&desc, &error), TK_LIMIT, "limit of 131072 values");
    range.last = range.first;
    param.list.value_count += 2;
    ASSERT_FAILS(try_to_build(&desc, &error), TK_LIMIT, "limit of 131072 values");
}

/* Each filter cuts every piece in two, by one more pair of flags. */
TEST(pieces_of_filtered_keys) {
    enum { PAIRS = 17 };
    _Static_assert(TK_KEYS_MAX_PIECES == 1 << (PAIRS - 1), "the last pair passes the limit");
    char names[2 * PAIRS][8];
    tk_param params[2 * PAIRS];
    tk_choice choices[2 * PAIRS];
    tk_value_list both = {VALUES(1, 0)};
    for (size_t i = 0; i < TK_COUNT_OF(params); i++) {
        snprintf(names[i], sizeof names[i], "P%zu", i);
        params[i] = (tk_param){.name = names[i], .kind = TK_PARAM_BOOL, .list = both};
        choices[i] = (tk_choice){.param = names[i], .list = both};
    }
    tk_template *tpl = BUILD(.name = "Op", .params = params, .param_count = 2 * PAIRS,
                             SELECTIONS({.choices = choices, .choice_count = 2 * PAIRS}));
    for (size_t i = 0; i < TK_COUNT_OF(choices); i++)
        choices[i].list.value_count = 1;
    tk_keys *keys;
    tk_error error;
    ASSERT_OK(tk_keys_new(tpl, NULL, &keys, &error));
    for (size_t pair = 0; pair < PAIRS - 1; pair++)
        ASSERT_OK(tk_keys_keep(keys, &choices[2 * pair], 2, &error));
    ASSERT_FAILS(tk_keys_keep(keys, &choices[2 * PAIRS - 2], 2, &error), TK_LIMIT, "65536 pieces");
    ck_assert_uint_eq(tk_keys_count(keys), 4 * 43046721ull); /* 3 of each pair's 4 keys, 16 times over */
    tk_keys_free(keys);
    tk_template_free(tpl);
}

/* Takes over the references, and gives how many keys both have. */
static tk_status count_shared(tk_template *before, tk_template *after, uint64_t *shared, tk_error *error) {
    tk_diff *diff;
    tk_status status = tk_diff_new(before, after, NULL, &diff, error);
    if (status == TK_OK)
        *shared = tk_diff_count(diff, TK_KEY_CHANGED) + tk_diff_count(diff, TK_KEY_UNCHANGED);
    tk_diff_free(diff);
    tk_template_free(before);
    tk_template_free(after);
    return status;
}

TEST(pieces_of_a_diff) {
    tk_template *rows, *columns;
    uint64_t shared = 0;
    tk_error error;
    ASSERT_OK(build_stripes("X", 256, &rows, &error));
    ASSERT_OK(build_stripes("Y", 256, &columns, &error));
    ASSERT_OK(count_shared(tk_template_retain(rows), columns, &shared, &error));
    ck_assert_uint_eq(shared, TK_DIFF_MAX_PIECES);
    ASSERT_OK(build_stripes("Y", 257, &columns, &error));
    ASSERT_FAILS(count_shared(rows, columns, &shared, &error), TK_LIMIT, "limit of 65536");
}

static tk_template *build_after_flag(uint32_t flag_bits, uint64_t key_count) {
    return BUILD(PARAMS(UINT("F", flag_bits, VALUES(0)), UINT("N", 32, RANGES({1, key_count}))),
                 SELECTIONS({CHOICES(CHOICE("F", VALUES(0)), CHOICE("N", RANGES({1, key_count})))}));
}

TEST(moved_keys) {
    enum { MOST = TK_DIFF_MAX_MOVED_KEYS };
    uint64_t shared = 0;
    tk_error error;
    ASSERT_OK(count_shared(build_after_flag(1, MOST), build_after_flag(11, MOST + 1), &shared, &error));
    ck_assert_uint_eq(shared, MOST >> 10);
    ASSERT_FAILS(count_shared(build_after_flag(1, MOST + 1), build_after_flag(11, MOST + 1), &shared, &error),
                 TK_LIMIT, "have moved");
}
