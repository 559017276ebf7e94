/* Evaluating and compiling expressions, beside native code and other embeddable evaluators. */
#include <string.h>

#include <tilekey/cpu.h>
#include <tilekey/expr.h>

#include "harness.h"
#include "peers.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct expr_case {
    const char *name, *c, *lua, *luajit, *muparser;
    uint64_t (*call_each)(void *context);
    native_loop *loop;
} expr_case;

_Alignas(64) uint64_t bench_keys[KEY_COUNT];

static inline __attribute__((always_inline)) uint64_t sum_calls(native_call *call) {
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++)
        sum += call(bench_keys[i]);
    return sum;
}

/* Each has a call of its own. One that is shared between targets can take half as long again. */
#define DEFINE_CALL_EACH(id, ...)                                                                            \
    static uint64_t call_each_##id(void *context) {                                                          \
        (void)context;                                                                                       \
        return sum_calls(call_##id);                                                                         \
    }
ALL_CASES(DEFINE_CALL_EACH)

#define CASE(id, name, c, lua, luajit, muparser) {name, #c, lua, luajit, muparser, call_each_##id, loop_##id},
static const expr_case simple_cases[] = {SIMPLE_CASES(CASE)}, mixed_cases[] = {MIXED_CASES(CASE)};

#define C_CASE(id, called, text, ...)                                                                        \
    {.name = called, .c = #text, .call_each = call_each_##id, .loop = loop_##id},
static const expr_case varied_cases[] = {VARIED_CASES(C_CASE)};

/* One case, ready to run. */
typedef struct subject {
    const expr_case *source;
    bool is_simple;
    char text[512];
    tk_expr *expr;
    void *lua, *luajit;
} subject;

/* ---- One key at a time ---- */

static uint64_t eval_pass(void *context) {
    const tk_expr *expr = context;
    uint64_t sum = 0, value;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        tk_expr_eval(expr, bench_keys[i], &value);
        sum += value;
    }
    return sum;
}

static uint64_t call_pass(void *context) {
    return sum_calls(context);
}

static void measure_single(const subject *s) {
    native_call *compiled_by_tcc;
    void *tcc = peer_tcc_new(s->source->c, &compiled_by_tcc);
    void *muparser = s->source->muparser ? peer_muparser_new(s->source->muparser) : NULL;
    bench_contender contenders[] = {
        {"tilekey", eval_pass, .context = s->expr},
        {"gcc -O2", s->source->call_each, .goal = s->is_simple ? 1 / 1.2 : 1 / 1.5},
        {"tcc", call_pass, .context = compiled_by_tcc},
        {"Lua 5.4", peer_lua_pass, s->lua, .goal = s->is_simple ? 10 : 0},
        {"LuaJIT", peer_luajit_pass, .context = s->luajit},
        {"muparser", peer_muparser_pass, .context = muparser},
    };
    bench_row row = {s->is_simple ? "eval, simple" : "eval, mixed", s->source->name, "key", KEY_COUNT};
    bench_measure(&row, contenders, COUNT_OF(contenders) - !muparser);
    if (muparser)
        peer_muparser_free(muparser);
    peer_tcc_free(tcc);
}

static void measure_varied(const subject *s) {
    bench_contender contenders[] = {
        {"tilekey", eval_pass, .context = s->expr},
        {"gcc -O2", s->source->call_each, .goal = 1 / 2.5},
    };
    bench_measure(&(bench_row){"eval, varied", s->source->name, "key", KEY_COUNT}, contenders,
                  COUNT_OF(contenders));
}

/* ---- Batches. Values go to a buffer that stays in the cache, as if each batch were used at once. ---- */

enum { BATCH = 1024 };

typedef struct batch_run {
    const subject *subject;
    bool is_native;
    bool has_run; /* only the first pass sums the values, which takes as long as computing them */
} batch_run;

static uint64_t batch_pass(void *context) {
    static _Alignas(64) uint64_t values[BATCH];
    batch_run *run = context;
    uint64_t sum = 0;
    for (size_t start = 0; start < KEY_COUNT; start += BATCH) {
        if (run->is_native)
            run->subject->source->loop(bench_keys + start, BATCH, values);
        else
            tk_expr_eval_many(run->subject->expr, bench_keys + start, BATCH, values);
        for (size_t i = 0; !run->has_run && i < BATCH; i++)
            sum += values[i];
    }
    run->has_run = true;
    return sum;
}

static void measure_batch(const subject *s) {
    bool is_wide = strcmp(tk_cpu_isa_name(), "avx512") == 0;
    double over_calls = !is_wide ? 0 : s->is_simple ? 15 : 3;
    bench_contender contenders[] = {
        {"tilekey", batch_pass, .context = &(batch_run){.subject = s}},
        {"gcc -O3 loop", batch_pass, &(batch_run){s, .is_native = true}, .goal = 0.7},
        {"gcc -O2", s->source->call_each, .goal = over_calls},
        {"LuaJIT loop", peer_luajit_loop_pass, .context = s->luajit},
    };
    const char *group = s->is_simple ? "batch, simple" : s->luajit ? "batch, mixed" : "batch, varied";
    bench_measure(&(bench_row){group, s->source->name, "key", KEY_COUNT}, contenders,
                  s->luajit ? COUNT_OF(contenders) : 2);
}

/* ---- Compiling ---- */

static uint64_t compile_pass(void *context) {
    tk_expr *expr;
    bench_require(tk_expr_compile(context, NULL, &expr, NULL), NULL);
    tk_expr_free(expr);
    return 0;
}

typedef struct load_run {
    void *lua;
    const char *chunk;
} load_run;

static uint64_t load_pass(void *context) {
    const load_run *run = context;
    peer_lua_load(run->lua, run->chunk);
    return 0;
}

static void measure_compile(const subject *s) {
    bench_contender contenders[] = {
        {"tilekey", compile_pass, .context = (char *)s->text},
        {"Lua load", load_pass, &(load_run){s->lua, peer_lua_chunk(s->source->lua)}, .goal = 1},
    };
    bench_measure(&(bench_row){"compile", s->source->name, "expression", 1}, contenders,
                  COUNT_OF(contenders));
}

/* ---- The cases ---- */

static void measure_each(const expr_case *cases, size_t count, void (*measure)(const subject *)) {
    for (size_t i = 0; i < count; i++) {
        subject s = {.source = &cases[i], .is_simple = cases == simple_cases};
        char *end = s.text;
        for (const char *c = cases[i].c; *c; c++)
            end = *c == 'K' ? stpcpy(end, "TILING_KEY_VAR") : mempcpy(end, c, 1);
        tk_error error;
        bench_require(tk_expr_compile(s.text, NULL, &s.expr, &error), &error);
        if (cases[i].lua) {
            s.lua = peer_lua_new(cases[i].lua);
            s.luajit = peer_luajit_new(cases[i].luajit);
        }
        measure(&s);
        if (cases[i].lua) {
            peer_luajit_free(s.luajit);
            peer_lua_free(s.lua);
        }
        tk_expr_free(s.expr);
    }
}

void bench_main(void) {
    /* Keys of every size, so that each condition goes both ways. */
    static const int widths[] = {5, 13, 17, 31};
    for (size_t i = 0; i < KEY_COUNT; i++)
        bench_keys[i] = bench_random() >> (64 - widths[bench_random() % COUNT_OF(widths)]);

    measure_each(simple_cases, COUNT_OF(simple_cases), measure_single);
    measure_each(mixed_cases, COUNT_OF(mixed_cases), measure_single);
    measure_each(varied_cases, COUNT_OF(varied_cases), measure_varied);
    measure_each(simple_cases, COUNT_OF(simple_cases), measure_batch);
    measure_each(mixed_cases, COUNT_OF(mixed_cases), measure_batch);
    measure_each(varied_cases, COUNT_OF(varied_cases), measure_batch);
    measure_each(mixed_cases, COUNT_OF(mixed_cases), measure_compile);
}
