/* Running a table of system tests. Python reads the table and draws each row's inputs, a worker process plans
 * and launches the row, and the operator's golden.py says what is right. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include <tilekey/findings.h>

#include "operator/call.h"
#include "operator/golden.h"
#include "operator/sweep_worker.h"
#include "test.h"

typedef struct table {
    cli_test_run *run;
    const cli_test_file *file;
    tk_op *op;
    tk_platform platform;
    cli_golden golden;
} table;

/* What goes to the worker and comes back. */
typedef struct row {
    const table *table;
    size_t index;
    cli_case_verdict verdict;
    tk_error cause;
} row;

/* What the worker makes of a row. */
typedef struct trial {
    const table *table;
    cli_reply described;
    tk_call call;
    tk_input *operands; /* the inputs, and then the outputs */
    tk_tensor_info *infos;
    tk_attr *attrs;
    tk_plan *plan;
    tk_tensor **tensors, **expected;
    size_t expected_count;
} trial;

/* ---- The call ---- */

static const char *text_of(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static tk_status ask_for_row(trial *t, size_t index, tk_error *error) {
    const table *from = t->table;
    json_t *names = json_array();
    for (size_t i = 0; i < tk_op_input_count(from->op); i++)
        json_array_append_new(names, cli_json_text(tk_op_input(from->op, i)->name));
    json_t *request = json_pack("{ss sI so so sI}", "method", "draw_row", "row", (json_int_t)index,
                                "input_names", names, "chip", cli_golden_chip(&from->platform),
                                "most_elements", (json_int_t)from->run->max_elements);
    return cli_golden_ask(&from->golden, request, &t->described, error);
}

static tk_status describe_operand(const tk_op *op, bool is_output, const json_t *tensor, tk_input *operand,
                                  tk_tensor_info *info, tk_error *error) {
    size_t index = (size_t)json_integer_value(json_array_get(json_object_get(tensor, "place"), 0));
    const tk_operand *declared = is_output ? tk_op_output(op, index) : tk_op_input(op, index);
    if (!declared)
        return tk_error_set(error, TK_MISMATCH, "it gives more outputs than the operator's %zu",
                            tk_op_output_count(op));
    *operand = (tk_input){.name = declared->name, .info = info};
    info->shape = cli_reply_shape(json_object_get(tensor, "shape"));
    info->origin_shape = cli_reply_shape(json_object_get(tensor, "ori_shape"));
    CLI_TRY(tk_dtype_parse(text_of(tensor, "dtype"), &info->dtype, error));
    CLI_TRY(tk_format_parse(text_of(tensor, "format"), &info->format, error));
    return tk_format_parse(text_of(tensor, "ori_format"), &info->origin_format, error);
}

static tk_status read_call(trial *t, tk_error *error) {
    const tk_op *op = t->table->op;
    const json_t *inputs = json_object_get(t->described.json, "inputs"),
                 *outputs = json_object_get(t->described.json, "outputs"),
                 *attrs = json_object_get(t->described.json, "attrs");
    size_t input_count = json_array_size(inputs), count = input_count + json_array_size(outputs);
    t->operands = cli_alloc(count, sizeof *t->operands);
    t->infos = cli_alloc(count, sizeof *t->infos);
    t->attrs = cli_alloc(json_object_size(attrs), sizeof *t->attrs);
    t->call = (tk_call){.struct_size = sizeof t->call,
                        .inputs = t->operands,
                        .input_count = input_count,
                        .outputs = count > input_count ? t->operands + input_count : NULL,
                        .output_count = count - input_count,
                        .attrs = t->attrs,
                        .platform = &t->table->platform};
    /* The table may hold more, such as an input's values. */
    for (size_t i = 0; tk_op_attr(op, i); i++) {
        const char *name = tk_op_attr(op, i)->attr.name, *text = text_of(attrs, name);
        if (text)
            t->attrs[t->call.attr_count++] = (tk_attr)TK_TEXT_ATTR(name, text);
    }
    for (size_t i = 0; i < count; i++) {
        bool is_output = i >= input_count;
        const json_t *tensor =
            is_output ? json_array_get(outputs, i - input_count) : json_array_get(inputs, i);
        CLI_TRY(describe_operand(op, is_output, tensor, &t->operands[i], &t->infos[i], error));
    }
    for (size_t i = 0; i < input_count; i++) {
        t->operands[i].info = NULL;
        CLI_TRY(cli_reply_take(&t->described, &t->infos[i], (tk_tensor **)&t->operands[i].tensor, error));
    }
    return TK_OK;
}

/* ---- The trial ---- */

static tk_status launch(const trial *t, tk_error *error) {
    tk_runtime_options runtime_options = TK_RUNTIME_OPTIONS_INIT;
    tk_launch_options options = TK_LAUNCH_OPTIONS_INIT;
    runtime_options.on_diagnostic = cli_print_warning;
    options.checked = t->table->run->is_checked;
    tk_runtime *runtime;
    CLI_TRY(tk_plan_add_outputs(t->plan, t->tensors, NULL, error));
    CLI_TRY(tk_runtime_new(&runtime_options, &runtime, error));
    tk_status status =
        tk_launch(runtime, t->plan, t->tensors, tk_plan_tensor_count(t->plan), &options, error);
    tk_runtime_free(runtime);
    return status;
}

/* An output that was left to inference has its dtype's own. */
static tk_tolerance tolerance_of(const json_t *output) {
    tk_tolerance tolerance = TK_TOLERANCE_INIT;
    if (json_unpack((json_t *)output, "{sF sF sF}", "rtol", &tolerance.rtol, "atol", &tolerance.atol,
                    "misses", &tolerance.misses) == 0)
        tolerance.rule = TK_TOLERANCE_CLOSE;
    return tolerance;
}

static tk_status compare(const trial *t, tk_error *error) {
    const tk_tiling *tiling = tk_plan_tiling(t->plan);
    size_t at = 0, compared = 0;
    for (size_t i = 0; i < tk_op_output_count(tiling->op); i++)
        for (size_t left = tk_tiling_output_count(tiling, i); left > 0; left--, at++) {
            if (at >= t->expected_count || !t->expected[at])
                continue;
            tk_tolerance tolerance =
                tolerance_of(json_array_get(json_object_get(t->described.json, "outputs"), at));
            tk_comparison result;
            CLI_TRY(tk_tensor_compare(t->tensors[t->call.input_count + at], t->expected[at], &tolerance,
                                      &result, error));
            if (!result.passed)
                return tk_error_set(error, TK_MISMATCH, "%s: %s", tk_op_output(tiling->op, i)->name,
                                    result.summary);
            compared++;
        }
    return compared ? TK_OK : tk_error_set(error, TK_MISMATCH, "golden.py gives nothing to compare with");
}

/* The reference comes before the launch, which may overwrite an input. */
static cli_case_verdict judge(trial *t, size_t index, tk_error *error) {
    tk_status status = ask_for_row(t, index, error);
    if (status != TK_OK)
        return status == TK_UNSUPPORTED ? CLI_CASE_SKIPPED : CLI_CASE_FAILED;
    if (read_call(t, error) != TK_OK ||
        tk_plan_new(t->table->op, &t->call, &cli_options, &t->plan, error) != TK_OK)
        return CLI_CASE_FAILED;

    t->tensors = cli_alloc(tk_plan_tensor_count(t->plan), sizeof(tk_tensor *));
    t->expected = cli_alloc(tk_plan_tensor_count(t->plan), sizeof(tk_tensor *));
    for (size_t i = 0; i < t->call.input_count; i++)
        t->tensors[i] = tk_tensor_retain(t->operands[i].tensor);
    status = cli_golden_run((void *)&t->table->golden, tk_plan_tiling(t->plan), t->tensors, t->expected,
                            &t->expected_count, error);
    if (status != TK_OK)
        return status == TK_UNSUPPORTED ? CLI_CASE_SKIPPED : CLI_CASE_FAILED;
    status = launch(t, error);
    if (status == TK_SYNTAX || status == TK_NOT_FOUND)
        return CLI_CASE_NOT_BUILT;
    return status == TK_OK && compare(t, error) == TK_OK ? CLI_CASE_PASSED : CLI_CASE_FAILED;
}

static void try_row(void *state) {
    row *r = state;
    trial t = {.table = r->table};
    r->verdict = judge(&t, r->index, &r->cause);
    for (size_t i = 0; i < t.call.input_count; i++)
        tk_tensor_free((tk_tensor *)t.operands[i].tensor);
    cli_free_tensors(t.tensors, t.plan);
    cli_free_tensors(t.expected, t.plan);
    tk_plan_free(t.plan);
    free(t.operands);
    free(t.infos);
    free(t.attrs);
    cli_reply_free(&t.described);
}

static void note_fault(void *state, const tk_diagnostic *fault) {
    row *r = state;
    r->verdict = strcmp(fault->name, TK_FINDING(TIMEOUT)->name) == 0 ? CLI_CASE_TIMED_OUT
                 : strcmp(fault->name, TK_FINDING(CRASH)->name) == 0 ? CLI_CASE_CRASHED
                                                                     : CLI_CASE_FAILED;
    tk_diagnostic_format(fault, r->cause.message, sizeof r->cause.message);
}

/* ---- The table ---- */

static bool matches_any(char *patterns, const char *name) {
    for (const char *pattern; (pattern = strsep(&patterns, ":"));)
        if (fnmatch(pattern, name, FNM_NOESCAPE) == 0)
            return true;
    return false;
}

/* As GoogleTest reads a filter: patterns between colons, of which those after a dash exclude. */
static bool is_wanted(const char *filter, const char *name) {
    char *copy = cli_format("%s", filter), *unwanted = copy, *wanted = strsep(&unwanted, "-");
    bool matches = (!*wanted || matches_any(wanted, name)) && !matches_any(unwanted, name);
    free(copy);
    return matches;
}

static void run_rows(const table *t, const json_t *names) {
    cli_worker worker = cli_worker_new();
    row r;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!is_wanted(t->run->filter, name))
            continue;
        r = (row){.table = t, .index = i};
        double start = cli_now();
        if (cli_worker_run(&worker, &(tk_sweep_job){try_row, &r, sizeof r, TK_SWEEP_STEADY, note_fault},
                           &r.cause) != TK_OK)
            r.verdict = CLI_CASE_CRASHED;
        cli_test_add(&t->run->report,
                     &(cli_test_case){t->file, name, r.verdict, r.cause.message, NULL, cli_now() - start});
    }
    cli_worker_stop(&worker);
}

void cli_test_run_table(cli_test_run *run, const cli_test_file *file, const char *folder, const char *golden,
                        const tk_import_options *options) {
    table t = {.run = run, .file = file};
    tk_error error;
    cli_reply reply = {0};
    char *path = cli_format("%s/%s", folder, file->name);
    tk_status status = tk_import(folder, options, &t.op, &t.platform, &error);
    if (status == TK_OK)
        status = cli_golden_open(&t.golden, golden, t.op, &error);
    if (status == TK_OK)
        status = cli_golden_ask(&t.golden,
                                json_pack("{ss so}", "method", "read_table", "path", cli_json_text(path)),
                                &reply, &error);
    if (status == TK_OK)
        run_rows(&t, json_object_get(reply.json, "names"));
    else
        cli_test_add(&run->report, &(cli_test_case){.file = file,
                                                    .verdict = !t.op                      ? CLI_CASE_NOT_BUILT
                                                               : status == TK_UNSUPPORTED ? CLI_CASE_SKIPPED
                                                                                          : CLI_CASE_FAILED,
                                                    .cause = error.message});
    cli_reply_free(&reply);
    free(path);
    cli_golden_close(&t.golden);
    tk_op_free(t.op);
}
