/* Validated encoding beside bare shifts and ors, which check nothing, and its growth with the selections. */
#include <stdio.h>
#include <stdlib.h>

#include <tilekey/template.h>

#include "harness.h"

enum { TUPLES = 1 << 14, MOST_PARAMS = 15, MOST_VALUES = 6, DECIDING_PARAMS = 5 };

/* Widths and values as real templates have them: flags, modes, dtypes and tile sizes. */
static const struct {
    tk_param_kind kind;
    uint32_t bits;
    size_t count;
    uint64_t values[MOST_VALUES];
} shapes[MOST_PARAMS] = {
    {TK_PARAM_DATATYPE, 8, 4, {0, 1, 3, 27}},
    {TK_PARAM_UINT, 4, 6, {0, 1, 2, 3, 4, 5}},
    {TK_PARAM_UINT, 4, 4, {16, 32, 64, 128}},
    {TK_PARAM_DTYPE, 8, 4, {10, 20, 30, 40}},
    {TK_PARAM_UINT, 2, 4, {1, 2, 4, 8}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 4, 5, {0, 64, 128, 256, 512}},
    {TK_PARAM_UINT, 2, 3, {0, 1, 2}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_FORMAT, 8, 2, {2, 29}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 3, 6, {0, 1, 2, 3, 4, 9}},
    {TK_PARAM_BOOL, 1, 2, {0, 1}},
    {TK_PARAM_UINT, 4, 4, {0, 1, 2, 3}},
};

typedef uint64_t bare_fn(const uint64_t *codes);

typedef struct workload {
    size_t param_count, selection_count;
    uint64_t scale; /* multiplies the values of each uint, to put them out of the direct tables' reach */
    uint64_t values[MOST_PARAMS][MOST_VALUES];
    char names[MOST_PARAMS][4];
    tk_param params[MOST_PARAMS];
    tk_choice (*choices)[MOST_PARAMS];
    tk_selection *selections;
    tk_template *tpl;
    uint64_t *tuples, *codes; /* the peer is spared even turning values into indices */
    bare_fn *volatile bare;
} workload;

/* Unrolled, so that each shift is a constant. */
static inline uint64_t shift_and_or(const uint64_t *codes, size_t count) {
    uint64_t key = 0;
    unsigned shift = 0;
#pragma GCC unroll 15
    for (size_t i = 0; i < count; i++) {
        key |= codes[i] << shift;
        shift += shapes[i].bits;
    }
    return key;
}

static uint64_t bare_5(const uint64_t *codes) {
    return shift_and_or(codes, 5);
}

static uint64_t bare_15(const uint64_t *codes) {
    return shift_and_or(codes, 15);
}

static uint64_t bare_pass(void *context) {
    const workload *work = context;
    bare_fn *bare = work->bare;
    uint64_t sum = 0;
    for (const uint64_t *codes = work->codes; codes < work->codes + TUPLES * work->param_count;
         codes += work->param_count)
        sum += bare(codes);
    return sum;
}

static uint64_t encode_pass(void *context) {
    const workload *work = context;
    size_t count = work->param_count;
    uint64_t sum = 0, key;
    for (const uint64_t *values = work->tuples; values < work->tuples + TUPLES * count; values += count)
        sum += tk_template_encode(work->tpl, values, count, &key, NULL) == TK_OK ? key : 0;
    return sum;
}

static tk_template *build(const workload *work, const tk_options *options) {
    tk_template_desc desc = {.name = "Bench",
                             .params = work->params,
                             .param_count = work->param_count,
                             .selections = work->selections,
                             .selection_count = work->selection_count};
    tk_template *tpl;
    tk_error error;
    bench_require(tk_template_new(&desc, options, &tpl, &error), &error);
    return tpl;
}

static uint64_t build_pass(void *context) {
    tk_template *tpl = build(context, NULL);
    uint64_t count = tk_template_key_count(tpl);
    tk_template_free(tpl);
    return count;
}

static size_t random_below(size_t limit) {
    return (size_t)((bench_random() >> 32) * limit >> 32);
}

/* The first parameters tell the selections apart, and the others have a random run of their values. */
static void describe(workload *work) {
    for (size_t i = 0; i < work->param_count; i++) {
        for (size_t j = 0; j < MOST_VALUES; j++)
            work->values[i][j] = shapes[i].values[j] * (shapes[i].kind == TK_PARAM_UINT ? work->scale : 1);
        snprintf(work->names[i], sizeof work->names[i], "P%c", (char)('a' + i));
        work->params[i] = (tk_param){.name = work->names[i],
                                     .kind = shapes[i].kind,
                                     .bits = shapes[i].bits,
                                     .list = {.values = work->values[i], .value_count = shapes[i].count}};
    }
    for (size_t s = 0; s < work->selection_count; s++) {
        size_t digits = s, told_apart = 1;
        for (size_t i = 0; i < work->param_count; i++) {
            bool decides = i < DECIDING_PARAMS && told_apart < work->selection_count;
            size_t first = decides ? digits % shapes[i].count : random_below(shapes[i].count);
            size_t count = decides ? 1 : 1 + random_below(shapes[i].count - first);
            work->choices[s][i] = (tk_choice){
                .param = work->names[i], .list = {.values = work->values[i] + first, .value_count = count}};
            digits /= shapes[i].count;
            told_apart *= shapes[i].count;
        }
        work->selections[s] = (tk_selection){.choices = work->choices[s], .choice_count = work->param_count};
    }
}

static void draw_tuples(workload *work) {
    for (size_t at = 0; at < TUPLES * work->param_count;) {
        const tk_choice *choices = work->choices[random_below(work->selection_count)];
        for (size_t i = 0; i < work->param_count; i++, at++) {
            const uint64_t *value = choices[i].list.values + random_below(choices[i].list.value_count);
            work->tuples[at] = *value;
            work->codes[at] = shapes[i].kind == TK_PARAM_UINT ? (uint64_t)(value - work->values[i]) : *value;
        }
    }
}

static void measure_growth(workload *work, const char *name) {
    bench_measure(&(bench_row){"template build", name, "selection", work->selection_count},
                  &(bench_contender){.name = "tilekey", .pass = build_pass, .context = work}, 1);
    size_t bytes = 0;
    tk_allocator counting = bench_counting_allocator(&bytes);
    tk_template *tpl = build(work, &(tk_options){.allocator = &counting});
    bench_figure("template memory", name, "bytes", (double)bytes);
    tk_template_free(tpl);
}

static void measure(size_t param_count, size_t selection_count, uint64_t scale, double goal) {
    char name[80];
    snprintf(name, sizeof name, "%zu parameters, %zu selections%s", param_count, selection_count,
             scale > 1 ? ", large values" : "");
    workload work = {.param_count = param_count,
                     .selection_count = selection_count,
                     .scale = scale,
                     .choices = bench_alloc(selection_count, sizeof *work.choices),
                     .selections = bench_alloc(selection_count, sizeof *work.selections),
                     .tuples = bench_alloc(TUPLES * param_count, sizeof *work.tuples),
                     .codes = bench_alloc(TUPLES * param_count, sizeof *work.codes),
                     .bare = param_count == 5 ? bare_5 : bare_15};
    describe(&work);
    draw_tuples(&work);
    work.tpl = build(&work, NULL);

    const bench_contender contenders[] = {
        {.name = "tilekey", .pass = encode_pass, .context = &work},
        {.name = "shifts and ors", .pass = bare_pass, .context = &work, .goal = goal},
    };
    bench_measure(&(bench_row){"encode", name, "key", TUPLES}, contenders, 2);
    if (param_count == MOST_PARAMS && scale == 1)
        measure_growth(&work, name);

    tk_template_free(work.tpl);
    free(work.choices);
    free(work.selections);
    free(work.tuples);
    free(work.codes);
}

/* Real templates of these sizes have up to 14 selections, and the largest of any size has 132. */
void bench_main(void) {
    const double within_three_times = 1.0 / 3;
    measure(5, 14, 1, within_three_times);
    measure(15, 14, 1, within_three_times);
    measure(5, 140, 1, 0);
    measure(15, 140, 1, 0);
    measure(15, 1400, 1, 0);
    measure(5, 14, 4096, 0);
    measure(15, 14, 4096, 0);
}
