/* tilekey bench: what a user's own expression, rules, template or operator costs on this machine. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"
#include "defines.h"
#include "operator/call.h"
#include "operator/import.h"
#include "source/loader.h"

enum { KEYS = 1 << 16, BATCH = 1024 };

/* ---- Keys: so many, in so random an order, that the branch predictor cannot learn them ---- */

static uint64_t random_bits(unsigned short state[3]) {
    uint64_t high = (uint32_t)jrand48(state);
    return high << 32 | (uint32_t)jrand48(state);
}

/* Draws from `pool`; or, if it is empty, from keys of every magnitude. */
static uint64_t *draw_keys(const uint64_t *pool, size_t pool_size) {
    unsigned short state[3] = {1, 2, 3};
    uint64_t *keys = cli_alloc(KEYS, sizeof *keys);
    for (size_t i = 0; i < KEYS; i++) {
        uint64_t bits = random_bits(state);
        keys[i] = pool_size ? pool[bits % pool_size] : bits >> random_bits(state) % 64;
    }
    return keys;
}

typedef struct key_work {
    const uint64_t *keys;
    const char *text;
    tk_expr_options silent; /* to compile it with */
    const tk_expr *expr;
    const tk_rules *rules;
    const tk_template *tpl;
    uint64_t *values; /* for each key, those of the template's parameters */
} key_work;

/* ---- Expressions ---- */

static void compile_once(void *context) {
    const key_work *work = context;
    tk_expr *expr;
    if (tk_expr_compile(work->text, &work->silent, &expr, NULL) == TK_OK)
        tk_expr_free(expr);
}

static void evaluate_singly(void *context) {
    const key_work *work = context;
    uint64_t value;
    for (size_t i = 0; i < KEYS; i++)
        tk_expr_eval(work->expr, work->keys[i], &value);
}

static void evaluate_in_batches(void *context) {
    const key_work *work = context;
    uint64_t values[BATCH];
    for (size_t i = 0; i < KEYS; i += BATCH)
        tk_expr_eval_many(work->expr, work->keys + i, BATCH, values);
}

static int time_expression(const cli_args *args, const tk_expr_options *options, const uint64_t *pool,
                           size_t pool_size) {
    const char *text = args->operands[0];
    tk_expr *expr;
    tk_error error;
    if (tk_expr_compile(text, options, &expr, &error) != TK_OK)
        return cli_fail("'%.80s' is no file, no operator and no expression: %s", text, error.message);

    uint64_t *keys = draw_keys(pool, pool_size), value;
    size_t faults = 0;
    for (size_t i = 0; i < KEYS; i++)
        faults += tk_expr_eval(expr, keys[i], &value) != TK_OK;
    if (faults)
        fprintf(stderr, "warning: the expression faults at %zu of %d keys; choose others with --key\n",
                faults, KEYS);

    key_work work = {.keys = keys, .text = text, .silent = *options, .expr = expr};
    work.silent.on_diagnostic = NULL;
    cli_timing timings[] = {
        {.name = "single", .item = "key", .items = KEYS, .pass = evaluate_singly, .context = &work},
        {.name = "batch", .item = "key", .items = KEYS, .pass = evaluate_in_batches, .context = &work},
        {.name = "compile", .item = "call", .items = 1, .pass = compile_once, .context = &work},
    };
    size_t count = sizeof timings / sizeof timings[0];
    cli_time(timings, count);
    int status =
        cli_print_timings(args, json_pack("{ss}", "strategy", tk_expr_strategy(expr)), timings, count);
    free(keys);
    tk_expr_free(expr);
    return status;
}

static int bench_expression(const cli_args *args, const uint64_t *pool, size_t pool_size) {
    cli_defines defines;
    int status = cli_read_defines(args, &defines);
    if (status == CLI_OK)
        status = time_expression(args, &defines.options, pool, pool_size);
    cli_free_defines(&defines);
    return status;
}

/* ---- Rules and templates ---- */

static void look_up(void *context) {
    const key_work *work = context;
    const char *name;
    for (size_t i = 0; i < KEYS; i++)
        tk_rules_lookup(work->rules, work->keys[i], &name);
}

static void warn_of_failed_lookups(const key_work *work) {
    const char *name;
    size_t failures = 0;
    for (size_t i = 0; i < KEYS; i++)
        failures += tk_rules_lookup(work->rules, work->keys[i], &name) != TK_OK;
    if (failures)
        fprintf(stderr, "warning: the rules fail at %zu of %d keys; choose others with --key\n", failures,
                KEYS);
}

static void decode(void *context) {
    const key_work *work = context;
    size_t params = tk_template_param_count(work->tpl);
    for (size_t i = 0; i < KEYS; i++)
        tk_template_decode(work->tpl, work->keys[i], work->values + i * params, NULL, NULL);
}

static void encode(void *context) {
    const key_work *work = context;
    size_t params = tk_template_param_count(work->tpl);
    uint64_t key;
    for (size_t i = 0; i < KEYS; i++)
        tk_template_encode(work->tpl, work->values + i * params, params, &key, NULL);
}

/* The first keys of a template, as many as a benchmark can use. NULL after reporting a failure. */
static uint64_t *template_keys(const tk_template *tpl, size_t *count) {
    tk_keys *cursor;
    tk_error error;
    if (tk_keys_new(tpl, NULL, &cursor, &error) != TK_OK) {
        cli_fail_with(&error);
        return NULL;
    }
    uint64_t *keys = cli_alloc(KEYS, sizeof *keys);
    for (*count = 0; *count < KEYS && tk_keys_next(cursor, &keys[*count]);)
        ++*count;
    tk_keys_free(cursor);
    return keys;
}

static int time_dispatch(const cli_args *args, const tk_outline *outline, const uint64_t *pool,
                         size_t pool_size) {
    uint64_t *keys = draw_keys(pool, pool_size);
    key_work work = {.keys = keys, .rules = outline->rules, .tpl = outline->key_template};
    json_t *facts = json_object();
    cli_timing timings[3], each = {.item = "key", .items = KEYS, .context = &work};
    size_t count = 0;
    if (outline->rules) {
        json_object_set_new(facts, "rules", json_integer((json_int_t)tk_rules_count(outline->rules)));
        json_object_set_new(facts, "strategy", json_string(tk_rules_strategy(outline->rules)));
        warn_of_failed_lookups(&work);
        each.name = "lookup", each.pass = look_up, timings[count++] = each;
    }
    if (outline->key_template) {
        size_t params = tk_template_param_count(outline->key_template);
        json_object_set_new(facts, "parameters", json_integer((json_int_t)params));
        work.values = cli_alloc(KEYS * params, sizeof *work.values);
        decode(&work);
        each.name = "encode", each.pass = encode, timings[count++] = each;
        each.name = "decode", each.pass = decode, timings[count++] = each;
    }
    cli_time(timings, count);
    free(work.values);
    free(keys);
    return cli_print_timings(args, facts, timings, count);
}

/* A refusal takes another time than an answer, and would pass for one. Rules do answer for an unlisted key.
 */
static int check_key(const tk_outline *outline, uint64_t key) {
    const char *name;
    tk_error error;
    if ((outline->key_template &&
         tk_template_decode(outline->key_template, key, NULL, NULL, &error) != TK_OK) ||
        tk_outline_struct_of(outline, key, &name, &error) != TK_OK)
        return cli_fail("cannot time the key %" PRIu64 ": %s", key, error.message);
    if (!outline->key_template && tk_outline_keys_known(outline, NULL) == TK_OK &&
        !tk_outline_has_key(outline, key))
        fprintf(stderr, "warning: no kernel has the key %" PRIu64 "\n", key);
    return CLI_OK;
}

static int bench_source(const cli_args *args, const tk_outline *outline, const uint64_t *pool,
                        size_t pool_size) {
    if (!outline->rules && !outline->key_template)
        return cli_fail("%s has no rules or template to measure%s\n%s\n%s", outline->name,
                        outline->op ? "; to measure its kernel, give its inputs with --in" : "",
                        outline->rules_error.message, outline->template_error.message);
    for (size_t i = 0; i < pool_size; i++)
        CLI_TRY(check_key(outline, pool[i]));
    if (pool_size > 0)
        return time_dispatch(args, outline, pool, pool_size);
    if (!outline->key_template)
        return time_dispatch(args, outline, outline->keys, outline->key_count);

    uint64_t *keys = template_keys(outline->key_template, &pool_size);
    int status = keys ? time_dispatch(args, outline, keys, pool_size) : CLI_FAILED;
    free(keys);
    return status;
}

/* ---- The command ---- */

static bool names_source(const char *word) {
    /* A lone name may be a built-in operator. */
    static const char name_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./";
    return access(word, F_OK) == 0 || (!strstr(word, "TILING_KEY_VAR") && !word[strspn(word, name_letters)]);
}

static int bench_keys(const cli_args *args, const uint64_t *pool, size_t pool_size) {
    if (!names_source(args->operands[0]))
        return bench_expression(args, pool, pool_size);
    cli_source source;
    int status = cli_source_open(args, args->operands[0], &source);
    if (status == CLI_OK)
        status = bench_source(args, source.outline, pool, pool_size);
    cli_source_close(&source);
    return status;
}

static int run(const cli_args *args) {
    if (cli_has(args, "in"))
        return cli_bench_operator(args);
    if (cli_has(args, "load"))
        return cli_usage_error(args, "an operator needs its inputs: give each as --in NAME=DTYPE:SHAPE");

    uint64_t *pool = cli_alloc(args->flag_count, sizeof *pool);
    size_t pool_size = 0;
    tk_status read = TK_OK;
    tk_error error;
    const char *key;
    for (size_t at = 0; read == TK_OK && (key = cli_next(args, "key", &at));)
        read = tk_key_parse(key, &pool[pool_size++], &error);
    int status = read == TK_OK ? bench_keys(args, pool, pool_size) : cli_fail_with(&error);
    free(pool);
    return status;
}

static const cli_flag flags[] = {
    {"key", 0, "KEY", "draw the keys from these; may repeat"},
    {"in", 0, "NAME=DTYPE:SHAPE", "an operator's input, which is filled at random"},
    {"out", 0, "NAME=DTYPE:SHAPE", "describe an operator's output, in place of inference"},
    {"threads", 0, "N", "for an operator (default 1, as memcpy has)"},
    {"load", 0, "FILE.lua", "add the operators that a script registers or returns; may repeat"},
    CLI_CALL_FLAGS,
    CLI_FLAG_JSON,
    CLI_SOURCE_FLAGS,
    CLI_CHECKOUT_FLAGS,
    CLI_FLAG_TIMEOUT,
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .operands = "EXPR | SOURCE | OP",
    .summary = "time your own expression, rules, template or operator",
    .details =
        "An expression is timed singly and in batches, on keys of every magnitude. A SOURCE's rules and template\n"
        "are timed on its own keys. With --in, an operator's plan and launch are timed, beside a memcpy that\n"
        "moves as many bytes. Each figure is the median of interleaved rounds, with half their interquartile range.",
    .examples =
        "tilekey bench 'TILING_KEY_VAR / 100 % 10 == 3'\n"
        "tilekey bench op_kernel/add_custom.cpp -DDTYPE_X=half\n"
        "tilekey bench AddCustom --load examples/add_custom.lua --in x=half:8x65536 --in y=half:8x65536",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .dash_operands = true,
    .run = run,
};
