/* Validated encoding beside bare shifts and ors, which check nothing; and the way back beside encoding. */
#include <stdlib.h>

#include "harness.h"
#include "workload.h"

enum { TUPLES = 1 << 14 };

typedef uint64_t bare_fn(const uint64_t *codes);

typedef struct traffic {
    const tk_template *tpl;
    size_t param_count;
    uint64_t *keys, *tuples, *codes; /* the peer is spared even turning values into indices */
    bare_fn *volatile bare;
} traffic;

/* Unrolled, so that each shift is a constant. */
static inline uint64_t shift_and_or(const uint64_t *codes, size_t count) {
    uint64_t key = 0;
    unsigned shift = 0;
#pragma GCC unroll 20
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

static uint64_t bare_20(const uint64_t *codes) {
    return shift_and_or(codes, 20);
}

static uint64_t bare_pass(void *context) {
    const traffic *work = context;
    bare_fn *bare = work->bare;
    uint64_t sum = 0;
    for (const uint64_t *codes = work->codes; codes < work->codes + TUPLES * work->param_count;
         codes += work->param_count)
        sum += bare(codes);
    return sum;
}

static uint64_t encode_pass(void *context) {
    const traffic *work = context;
    size_t count = work->param_count;
    uint64_t sum = 0, key;
    for (const uint64_t *values = work->tuples; values < work->tuples + TUPLES * count; values += count)
        sum += tk_template_encode(work->tpl, values, count, &key, NULL) == TK_OK ? key : 0;
    return sum;
}

/* Like encoding, this adds up the keys that have a kernel. */
static inline uint64_t decode_all(const traffic *work, uint64_t *values) {
    uint64_t sum = 0;
    size_t selection;
    for (const uint64_t *key = work->keys; key < work->keys + TUPLES; key++)
        sum += tk_template_decode(work->tpl, *key, values, &selection, NULL) == TK_OK ? *key : 0;
    return sum;
}

static uint64_t select_pass(void *context) {
    return decode_all(context, NULL);
}

static uint64_t decode_pass(void *context) {
    uint64_t values[MOST_PARAMS];
    return decode_all(context, values);
}

static tk_template *build(const tk_template_desc *desc, const tk_options *options) {
    tk_template *tpl;
    tk_error error;
    bench_require(tk_template_new(desc, options, &tpl, &error), &error);
    return tpl;
}

static uint64_t build_pass(void *desc) {
    tk_template_free(build(desc, NULL));
    return 0;
}

static void measure_growth(workload *work) {
    bench_measure(&(bench_row){"template build", work->name, "selection", work->desc.selection_count},
                  &(bench_contender){.name = "tilekey", .pass = build_pass, .context = &work->desc}, 1);
    size_t bytes = 0;
    tk_allocator counting = bench_counting_allocator(&bytes);
    tk_template *tpl = build(&work->desc, &(tk_options){.allocator = &counting});
    bench_figure("template memory", work->name, "bytes", (double)bytes);
    tk_template_free(tpl);
}

static void measure(workload_size size) {
    workload *work = workload_new(size);
    traffic drawn = {.tpl = work->tpl,
                     .param_count = size.params,
                     .keys = bench_alloc(TUPLES, sizeof *drawn.keys),
                     .tuples = bench_alloc(TUPLES * size.params, sizeof *drawn.tuples),
                     .codes = bench_alloc(TUPLES * size.params, sizeof *drawn.codes),
                     .bare = size.params == 5    ? bare_5
                             : size.params == 15 ? bare_15
                                                 : bare_20};
    for (size_t i = 0; i < TUPLES; i++)
        drawn.keys[i] = workload_draw(work, drawn.tuples + i * size.params, drawn.codes + i * size.params);

    static const struct {
        const char *group, *peer;
        uint64_t (*pass)(void *context), (*peer_pass)(void *context);
        double most_times_slower;
    } rows[] = {
        {"encode", "shifts and ors", encode_pass, bare_pass, 3},
        {"find a selection", "encoding", select_pass, encode_pass, 1},
        {"decode", "encoding", decode_pass, encode_pass, 2},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const bench_contender contenders[] = {
            {"tilekey", rows[i].pass, .context = &drawn},
            {rows[i].peer, rows[i].peer_pass, &drawn, .goal = 1 / rows[i].most_times_slower},
        };
        bench_measure(&(bench_row){rows[i].group, work->name, "key", TUPLES}, contenders, 2);
    }
    if (size.params == 15 && !size.has_large_values)
        measure_growth(work);

    free(drawn.keys);
    free(drawn.tuples);
    free(drawn.codes);
    workload_free(work);
}

/* Most real templates have up to 5 parameters. The largest have 20, and up to 132 selections. */
void bench_main(void) {
    static const workload_size sizes[] = {
        {5, 14, false},    {15, 14, false},   {20, 66, false}, {5, 140, false}, {15, 140, false},
        {15, 1400, false}, {20, 4000, false}, {5, 14, true},   {15, 14, true},  {20, 1400, true},
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        measure(sizes[i]);
}
