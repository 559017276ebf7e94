/* Templates with more values and combinations than their tables hold. */
#include "samples.h"

enum { FIELD_COUNT = 5, BITS = 12, MOST_SELECTIONS = 40, RUNS = 2 };

typedef struct wide_sample {
    size_t selection_count;
    uint64_t offsets[FIELD_COUNT]; /* a value is its code plus this */
    tk_value_range declared[FIELD_COUNT], chosen[MOST_SELECTIONS][FIELD_COUNT][RUNS];
    tk_choice choices[MOST_SELECTIONS][FIELD_COUNT];
} wide_sample;

static bool holds(const tk_value_list *list, uint64_t value) {
    for (size_t i = 0; i < list->range_count; i++)
        if (value >= list->ranges[i].first && value <= list->ranges[i].last)
            return true;
    return false;
}

/* Each selection has its own stretch of one parameter. The rest have one run or two, short or long. */
static tk_template *make(wide_sample *s, uint64_t *state) {
    static const char *const names[FIELD_COUNT] = {"A", "B", "C", "D", "E"};
    tk_param params[FIELD_COUNT];
    tk_selection selections[MOST_SELECTIONS];
    size_t deciding = test_random(state) % FIELD_COUNT;
    s->selection_count = 1 + test_random(state) % MOST_SELECTIONS;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        uint64_t count = i == deciding || test_random(state) % 2 ? 4000 : 40;
        s->offsets[i] = test_random(state) % 2 ? 0 : test_random(state) >> 1;
        s->declared[i] = (tk_value_range){s->offsets[i], s->offsets[i] + count - 1};
        params[i] =
            (tk_param){.name = names[i], .bits = BITS, .list = {.ranges = &s->declared[i], .range_count = 1}};
        for (size_t n = 0; n < s->selection_count; n++) {
            uint64_t room = i == deciding ? count / s->selection_count : count;
            uint64_t at = s->offsets[i] + (i == deciding ? n * room : 0);
            for (tk_value_range *run = s->chosen[n][i]; run < s->chosen[n][i] + RUNS; run++) {
                run->first = at + test_random(state) % (room / 4);
                run->last = run->first + test_random(state) % (room / 4);
                at = run->last + 1;
            }
            s->choices[n][i] = (tk_choice){
                .param = names[i], .list = {.ranges = s->chosen[n][i], .range_count = 1 + (*state % 4 == 0)}};
            selections[n] = (tk_selection){.choices = s->choices[n], .choice_count = FIELD_COUNT};
        }
    }
    return BUILD(.name = "Op", .params = params, .param_count = FIELD_COUNT, .selections = selections,
                 .selection_count = s->selection_count);
}

static int owner_of(const wide_sample *s, const uint64_t *values) {
    for (size_t n = 0; n < s->selection_count; n++) {
        size_t i = 0;
        while (i < FIELD_COUNT && holds(&s->choices[n][i].list, values[i]))
            i++;
        if (i == FIELD_COUNT)
            return (int)n;
    }
    return NO_SELECTION;
}

/* The ends of a selection's runs, with one of them perhaps a step off. Returns whether that has a kernel. */
static bool check_corner(const wide_sample *s, const tk_template *tpl, uint64_t *state) {
    const tk_choice *choices = s->choices[test_random(state) % s->selection_count];
    uint64_t values[FIELD_COUNT], decoded[FIELD_COUNT], want = 0, key = 0;
    size_t moved = test_random(state) % FIELD_COUNT, selection = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        tk_value_range run = choices[i].list.ranges[test_random(state) % choices[i].list.range_count];
        values[i] =
            (test_random(state) % 2 ? run.first : run.last) + (i == moved ? test_random(state) % 3 - 1 : 0);
        want |= (values[i] - s->offsets[i]) % (1 << BITS) << i * BITS;
    }
    int owner = owner_of(s, values);
    tk_status status = owner == NO_SELECTION ? TK_NO_KERNEL : TK_OK;
    if (tk_template_encode(tpl, values, FIELD_COUNT, &key, NULL) != status ||
        tk_template_decode(tpl, want, decoded, &selection, NULL) != status ||
        tk_template_decode(tpl, want | (uint64_t)1 << FIELD_COUNT * BITS, NULL, NULL, NULL) != TK_NO_KERNEL ||
        (status == TK_OK &&
         (key != want || (int)selection != owner || memcmp(values, decoded, sizeof values) != 0)))
        ck_abort_msg("key %llu is encoded or decoded wrongly", (unsigned long long)want);
    return status == TK_OK;
}

TEST(long_ranges_and_gaps_are_exact_at_their_ends) {
    static wide_sample s;
    size_t tried = 0, selected = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t state = seed;
        tk_template *tpl = make(&s, &state);
        for (int i = 0; i < 1000; i++, tried++)
            selected += check_corner(&s, tpl, &state);
        tk_template_free(tpl);
    }
    ck_assert(selected > tried / 2 && selected < tried);
}

/* No multiplier keeps hundreds of scattered values apart. */
TEST_EACH(large_listed_values_are_found_however_many_they_are, 3) {
    static uint64_t values[900];
    size_t count = (size_t[]){2, 30, 900}[_i];
    uint64_t state = 1, key, decoded;
    for (size_t i = 0; i < count; i++)
        values[i] = i == 1 ? 0 : test_random(&state) & ~(uint64_t)1;
    tk_template *tpl = BUILD(PARAMS(UINT("N", 10, .values = values, .value_count = count)),
                             SELECTIONS({CHOICES(CHOICE("N", .values = values, .value_count = count))}));
    for (size_t i = 0; i < count; i++)
        if (tk_template_encode(tpl, &values[i], 1, &key, NULL) != TK_OK || key != i ||
            tk_template_decode(tpl, key, &decoded, NULL, NULL) != TK_OK || decoded != values[i] ||
            tk_template_encode(tpl, &(uint64_t){values[i] + 1}, 1, &key, NULL) != TK_NO_KERNEL)
            ck_abort_msg("value %zu of %zu is wrong", i, count);
    tk_template_free(tpl);
}
