#include "samples.h"

tk_template *build(const tk_template_desc *desc) {
    tk_template *tpl;
    tk_error error;
    ASSERT_OK(tk_template_new(desc, NULL, &tpl, &error));
    return tpl;
}

const tk_template_desc add_desc = {
    .name = "Add",
    .params =
        ITEMS(tk_param,
              {.name = "T",
               .kind = TK_PARAM_DATATYPE,
               .list = {VALUES(TK_FLOAT16, TK_FLOAT32)},
               .binding = TK_FROM_INPUT},
              UINT("TILES", 8, RANGES({0, 5}), VALUES(8), NAMES("WIDE")), PARAM("FAST", BOOL, VALUES(0, 1))),
    SELECTIONS({CHOICES(CHOICE("FAST", VALUES(0), NAMES("SLOW")), CHOICE("T", VALUES(0, 1)),
                        CHOICE("TILES", VALUES(1, 8))),
                .struct_name = "Data", .position = {"add.h", 12, 5}},
               {CHOICES(CHOICE("T", VALUES(0)), CHOICE("TILES", RANGES({2, 4})), CHOICE("FAST", VALUES(1))),
                .deterministic = true}),
    .position = {"add.h", 3, 1},
};

/* Runs of neighbours, small gaps and vast ones, so that the index has cells of each kind. */
static void choose_values(sample *out, size_t param, uint64_t *shape, uint64_t *seed) {
    static const uint64_t gaps[] = {1, 2, 3000, (uint64_t)1 << 60};
    uint64_t gap = gaps[test_random(shape) % TK_COUNT_OF(gaps)], value = 0;
    size_t count = out->value_counts[param] = ((size_t)1 << out->bits[param]) - (test_random(seed) % 4 == 0);
    for (size_t i = 0; i < count; i++)
        out->values[param][i] = value += test_random(shape) % 2 ? 1 : gap;
    if (count > 1 && test_random(seed) % 3 == 0) {
        uint64_t *other = &out->values[param][test_random(seed) % count];
        value = *other;
        *other = out->values[param][0];
        out->values[param][0] = value;
    }
}

static bool has_key(const sample *from, const unsigned *masks, uint64_t key) {
    size_t last = from->param_count - 1;
    for (size_t i = 0; i < from->param_count; i++)
        if (!(masks[i] >> sample_code(from, i, key) & 1))
            return false;
    return key >> (from->shifts[last] + from->bits[last]) == 0;
}

/* Takes the keys whose codes are in `masks`, unless another selection has one of them. */
static bool claim(sample *out, const unsigned *masks, int selection) {
    for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
        if (out->owners[key] != NO_SELECTION && has_key(out, masks, key))
            return false;
    for (uint64_t key = 0; key < SAMPLE_KEYS; key++)
        if (has_key(out, masks, key))
            out->owners[key] = selection;
    return true;
}

static tk_value_list list_chosen(const sample *from, size_t param, unsigned mask, tk_value_range *ranges) {
    size_t count = 0;
    for (size_t i = 0; i < from->value_counts[param]; i++) {
        uint64_t value = from->values[param][i];
        if (mask >> i & 1 && count > 0 && ranges[count - 1].last + 1 == value)
            ranges[count - 1].last = value;
        else if (mask >> i & 1)
            ranges[count++] = (tk_value_range){value, value};
    }
    return (tk_value_list){.ranges = ranges, .range_count = count};
}

static void choose_params(sample *out, uint64_t shape, uint64_t *seed, bool swapped, tk_param *params) {
    static const char *const names[SAMPLE_PARAMS] = {"A", "B", "C", "D"};
    for (size_t i = 0, shift = 0; i < out->param_count; shift += out->bits[i++]) {
        size_t which = swapped && i < 2 ? 1 - i : i;
        uint64_t own_shape = shape * SAMPLE_PARAMS + which;
        out->names[i] = names[which];
        out->shifts[i] = (unsigned)shift;
        out->bits[i] = test_random(&own_shape) % 4 ? 3 : 2;
        choose_values(out, i, &own_shape, seed);
        params[i] = (tk_param){.name = out->names[i],
                               .bits = out->bits[i],
                               .list = {.values = out->values[i], .value_count = out->value_counts[i]}};
    }
}

void sample_make(sample *out, uint64_t shape, uint64_t seed, bool swapped) {
    static tk_value_range ranges[SAMPLE_SELECTIONS][SAMPLE_PARAMS][SAMPLE_VALUES];
    static tk_choice choices[SAMPLE_SELECTIONS][SAMPLE_PARAMS];
    static tk_selection selections[SAMPLE_SELECTIONS];
    tk_param params[SAMPLE_PARAMS];
    *out = (sample){.param_count = 2 + shape % 3};
    memset(out->owners, NO_SELECTION, sizeof out->owners);
    choose_params(out, shape, &seed, swapped, params);

    size_t count = 0, tries = seed % 2 ? SAMPLE_SELECTIONS : 12;
    for (size_t attempt = 0; attempt < tries; attempt++) {
        unsigned masks[SAMPLE_PARAMS];
        for (size_t i = 0; i < out->param_count; i++) {
            uint64_t extra = test_random(&seed) % (tries > 12 ? 4 : 1) ? 0 : test_random(&seed);
            masks[i] = (extra | 1u << test_random(&seed) % out->value_counts[i]) &
                       ((1u << out->value_counts[i]) - 1);
            choices[count][i] =
                (tk_choice){.param = out->names[i], .list = list_chosen(out, i, masks[i], ranges[count][i])};
        }
        if (!claim(out, masks, (int)count))
            continue;
        out->deterministic[count] = test_random(&seed) % 4 == 0;
        selections[count] = (tk_selection){.choices = choices[count],
                                           .choice_count = out->param_count,
                                           .deterministic = out->deterministic[count]};
        count++;
    }
    out->tpl = BUILD(.name = "Op", .params = params, .param_count = out->param_count,
                     .selections = selections, .selection_count = count);
}
