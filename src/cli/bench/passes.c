#include "passes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "operator/call.h"

enum { BATCH = 1024 };

/* ---- Opening ---- */

static bool names_source(const char *word) {
    /* A lone name may be a built-in operator. */
    static const char name_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./";
    return access(word, F_OK) == 0 || (!strstr(word, "TILING_KEY_VAR") && !word[strspn(word, name_letters)]);
}

static int open_expression(const cli_args *args, cli_key_work *work) {
    CLI_TRY(cli_read_defines(args, &work->defines));
    tk_error error;
    if (tk_expr_compile(work->text, &work->defines.options, &work->expr, &error) != TK_OK)
        return cli_fail("'%.80s' is no file, no operator and no expression: %s", work->text, error.message);
    work->defines.options.on_diagnostic = NULL; /* it will be compiled many times more */
    return CLI_OK;
}

static int open_source(const cli_args *args, cli_key_work *work) {
    CLI_TRY(cli_source_open(args, work->text, &work->source));
    const tk_outline *outline = work->source.outline;
    bool knows_keys = tk_outline_keys_known(outline, NULL) == TK_OK;
    if (!outline->rules && !outline->key_template && (outline->op || !knows_keys))
        return cli_fail("%s has no rules or template to measure%s\n%s\n%s", outline->name,
                        outline->op ? "; to measure its kernel, give its inputs with --in" : "",
                        outline->rules_error.message, outline->template_error.message);
    tk_error error;
    if (!knows_keys || tk_dispatcher_new(&(tk_dispatcher_desc){.outline = outline}, NULL, &work->dispatcher,
                                         &error) == TK_OK)
        return CLI_OK;
    if (!outline->rules && !outline->key_template)
        return cli_fail_with(&error);
    cli_print(stderr, "warning: dispatch is not timed: %s\n", error.message);
    return CLI_OK;
}

int cli_open_key_work(const cli_args *args, const char *operand, cli_key_work *work) {
    work->text = operand;
    return names_source(operand) ? open_source(args, work) : open_expression(args, work);
}

void cli_close_key_work(cli_key_work *work) {
    free(work->values);
    tk_dispatcher_free(work->dispatcher);
    cli_source_close(&work->source);
    tk_expr_free(work->expr);
    cli_free_defines(&work->defines);
}

/* ---- Trying keys ---- */

static tk_status try_template_and_rules(const tk_outline *outline, uint64_t key, tk_error *error) {
    const char *name;
    return outline->key_template ? tk_template_decode(outline->key_template, key, NULL, NULL, error)
                                 : tk_outline_struct_of(outline, key, &name, error);
}

tk_status cli_try_key(const cli_key_work *work, uint64_t key, tk_error *error) {
    if (work->dispatcher)
        return tk_dispatcher_check_key(work->dispatcher, key, error);
    if (!work->expr)
        return try_template_and_rules(work->source.outline, key, error);
    uint64_t value;
    tk_status status = tk_expr_eval(work->expr, key, &value);
    return status == TK_OK ? TK_OK
                           : tk_error_set(error, status, "%s at key %" PRIu64, tk_status_text(status), key);
}

int cli_admit_key(cli_key_work *work, uint64_t key) {
    tk_error error;
    if (work->expr || cli_try_key(work, key, &error) == TK_OK)
        return CLI_OK;
    const tk_outline *outline = work->source.outline;
    if (!outline->rules || try_template_and_rules(outline, key, &error) != TK_OK) {
        int status = cli_fail("cannot time the key %" PRIu64 ": %s", key, error.message);
        cli_review(outline, &key);
        return status;
    }
    /* Rules do answer for a key that is not listed, and that can be timed. */
    fprintf(stderr, "warning: no kernel has the key %" PRIu64 ", so only the rules are timed\n", key);
    tk_dispatcher_free(work->dispatcher);
    work->dispatcher = NULL;
    return CLI_OK;
}

/* ---- Passes ---- */

static void compile_once(void *context) {
    const cli_key_work *work = context;
    tk_expr *expr;
    if (tk_expr_compile(work->text, &work->defines.options, &expr, NULL) == TK_OK)
        tk_expr_free(expr);
}

static void evaluate_singly(void *context) {
    const cli_key_work *work = context;
    uint64_t value;
    for (const uint64_t *key = work->keys, *end = key + work->key_count; key < end; key++)
        tk_expr_eval(work->expr, *key, &value);
}

static void evaluate_in_batches(void *context) {
    const cli_key_work *work = context;
    uint64_t values[BATCH];
    for (size_t i = 0; i < work->key_count; i += BATCH)
        tk_expr_eval_many(work->expr, work->keys + i,
                          work->key_count - i < BATCH ? work->key_count - i : BATCH, values);
}

static void dispatch(void *context) {
    const cli_key_work *work = context;
    for (const uint64_t *key = work->keys, *end = key + work->key_count; key < end; key++)
        tk_dispatcher_lookup(work->dispatcher, *key);
}

static void look_up(void *context) {
    const cli_key_work *work = context;
    const tk_rules *rules = work->source.outline->rules;
    const char *name;
    for (const uint64_t *key = work->keys, *end = key + work->key_count; key < end; key++)
        tk_rules_lookup(rules, *key, &name);
}

static void decode(void *context) {
    const cli_key_work *work = context;
    const tk_template *tpl = work->source.outline->key_template;
    for (size_t i = 0, params = tk_template_param_count(tpl); i < work->key_count; i++)
        tk_template_decode(tpl, work->keys[i], work->values + i * params, NULL, NULL);
}

static void encode(void *context) {
    const cli_key_work *work = context;
    const tk_template *tpl = work->source.outline->key_template;
    uint64_t key;
    for (size_t i = 0, params = tk_template_param_count(tpl); i < work->key_count; i++)
        tk_template_encode(tpl, work->values + i * params, params, &key, NULL);
}

static void add_pass(cli_subject *subject, cli_key_work *work, const char *name,
                     void (*pass)(void *context)) {
    bool is_per_key = pass != compile_once;
    subject->timings[subject->timing_count++] = (cli_timing){.name = name,
                                                             .item = is_per_key ? "key" : "call",
                                                             .items = is_per_key ? work->key_count : 1,
                                                             .pass = pass,
                                                             .context = work};
}

static void add_source_passes(cli_key_work *work, const tk_outline *outline, cli_subject *subject) {
    if (work->dispatcher)
        add_pass(subject, work, "dispatch", dispatch);
    if (outline->rules) {
        json_object_set_new(subject->facts, "rules",
                            json_integer((json_int_t)tk_rules_count(outline->rules)));
        json_object_set_new(subject->facts, "strategy", json_string(tk_rules_strategy(outline->rules)));
        add_pass(subject, work, "lookup", look_up);
    }
    if (outline->key_template) {
        size_t params = tk_template_param_count(outline->key_template);
        json_object_set_new(subject->facts, "parameters", json_integer((json_int_t)params));
        work->values = cli_alloc(work->key_count * params, sizeof *work->values);
        decode(work);
        add_pass(subject, work, "encode", encode);
        add_pass(subject, work, "decode", decode);
    }
}

void cli_add_passes(cli_key_work *work, const uint64_t *keys, size_t count, cli_subject *subject) {
    work->keys = keys;
    work->key_count = count;
    if (!work->expr) {
        add_source_passes(work, work->source.outline, subject);
        return;
    }
    /* The strategy is printed first. */
    json_t *facts = json_pack("{ss}", "strategy", tk_expr_strategy(work->expr));
    json_object_update_new(facts, subject->facts);
    subject->facts = facts;
    add_pass(subject, work, "single", evaluate_singly);
    add_pass(subject, work, "batch", evaluate_in_batches);
    add_pass(subject, work, "compile", compile_once);
}
