/* Short ways to describe templates, and random ones whose keys are also known by brute force. */
#ifndef TK_TESTS_TEMPLATE_SAMPLES_H
#define TK_TESTS_TEMPLATE_SAMPLES_H

#include <tilekey/template.h>

#include "support/test.h"

#define ITEMS(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define VALUES(...) .values = ITEMS(uint64_t, __VA_ARGS__)
#define RANGES(...) .ranges = ITEMS(tk_value_range, __VA_ARGS__)
#define NAMES(...) .names = ((const char *const[]){__VA_ARGS__})
#define PARAM(called, of_kind, ...)                                                                          \
    {                                                                                                        \
        .name = called, .kind = TK_PARAM_##of_kind, .list = { __VA_ARGS__ }                                  \
    }
#define UINT(called, width, ...)                                                                             \
    {                                                                                                        \
        .name = called, .bits = width, .list = { __VA_ARGS__ }                                               \
    }
#define CHOICE(of, ...)                                                                                      \
    {                                                                                                        \
        .param = of, .list = { __VA_ARGS__ }                                                                 \
    }
#define CHOICES(...) .choices = ITEMS(tk_choice, __VA_ARGS__)
#define PARAMS(...) .name = "Op", .params = ITEMS(tk_param, __VA_ARGS__)
#define SELECTIONS(...) .selections = ITEMS(tk_selection, __VA_ARGS__)

/* Fails the test if the description is refused. */
tk_template *build(const tk_template_desc *desc);
#define BUILD(...) build(&(tk_template_desc){__VA_ARGS__})

/* T: a datatype from input 0. TILES: 0..5, then 8 as WIDE. FAST: a bool. It has 7 keys in 2 selections. */
extern const tk_template_desc add_desc;

enum {
    SAMPLE_PARAMS = 4,
    SAMPLE_VALUES = 8,
    SAMPLE_SELECTIONS = 200,
    SAMPLE_KEYS = 1 << 12,
    NO_SELECTION = -1
};

typedef struct sample {
    tk_template *tpl;
    size_t param_count;
    const char *names[SAMPLE_PARAMS];
    unsigned shifts[SAMPLE_PARAMS], bits[SAMPLE_PARAMS];
    uint64_t values[SAMPLE_PARAMS][SAMPLE_VALUES]; /* by index */
    size_t value_counts[SAMPLE_PARAMS];
    int owners[SAMPLE_KEYS]; /* each key's selection */
    bool deterministic[SAMPLE_SELECTIONS];
} sample;

/* Samples of one `shape` have the same parameters and widths, unless `swapped` exchanges the first two. */
void sample_make(sample *out, uint64_t shape, uint64_t seed, bool swapped);

static inline unsigned sample_code(const sample *from, size_t param, uint64_t key) {
    return key >> from->shifts[param] & ((1u << from->bits[param]) - 1);
}

#endif
