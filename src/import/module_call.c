/* An imported operator's inference and tiling: the call goes to the module as plain data, and so comes back.
 */
#include <inttypes.h>

#include "base/error.h"
#include "import/module_state.h"
#include "runtime/plan.h"

/* ---- The log ---- */

typedef struct tk_logged_error {
    tk_position position;
    const char *text;
    struct tk_logged_error *next;
} logged_error;

static void report_line(const tk_module_log *log, tk_severity severity, tk_position position,
                        const char *text) {
    tk_diagnostic line = tk_diagnostic_of(TK_FINDING(OPERATOR_LOG), text, NULL);
    line.severity = severity;
    line.position = position;
    if (log->tiling)
        tk_tiling_report(log->tiling, &line);
}

/* What an error means is known only once the function has returned, so errors wait. */
static void take_line(void *context, tk_host_level level, tk_position position, const char *text) {
    tk_module_log *log = context;
    if (level != TK_HOST_ERROR) {
        report_line(log, level == TK_HOST_WARNING ? TK_WARNING : TK_NOTE, position, text);
        return;
    }
    logged_error *error = tk_arena_alloc(&log->arena, 1, sizeof *error);
    if (!error || !(error->text = tk_arena_string(&log->arena, text))) {
        log->ran_out = true;
        return;
    }
    error->position = position;
    *(log->last ? &log->last->next : &log->first) = error;
    log->last = error;
}

tk_host_setting tk_module_setting(const tk_module *module, const tk_platform *platform, tk_module_log *log) {
    tk_log_detail detail = log->tiling ? ((const tk_plan *)log->tiling)->log_detail : TK_LOG_WARNINGS;
    return (tk_host_setting){.platform = platform,
                             .short_soc = tk_platform_short_soc(platform),
                             .npu_arch = tk_platform_npu_arch(platform),
                             .least_level = detail == TK_LOG_DEBUG  ? TK_HOST_DEBUG
                                            : detail == TK_LOG_INFO ? TK_HOST_INFO
                                                                    : TK_HOST_WARNING,
                             .log = take_line,
                             .context = log,
                             .watcher = module->watcher};
}

tk_status tk_module_judge(const tk_module_log *log, tk_host_outcome outcome, const char *stage,
                          tk_error *error) {
    if (log->ran_out)
        return TK_FAIL_NO_MEMORY(error);
    /* An operator that tries several ways of tiling logs an error for each that does not suit. */
    const logged_error *reason = outcome == TK_HOST_DONE    ? NULL
                                 : outcome == TK_HOST_BROKE ? log->last
                                                            : log->first;
    for (const logged_error *line = log->first; line; line = line->next)
        if (line != reason)
            report_line(log, outcome == TK_HOST_DONE ? TK_WARNING : TK_NOTE, line->position, line->text);

    if (outcome == TK_HOST_DONE)
        return TK_OK;
    if (outcome == TK_HOST_BROKE)
        return TK_FAIL(error, TK_SCRIPT_ERROR, "%s %s", stage, reason->text);
    if (!reason)
        return TK_FAIL(error, TK_MISMATCH, "%s refuses the call, and logs no reason", stage);
    if (!reason->position.file)
        return TK_FAIL(error, TK_MISMATCH, "%s refuses the call: %s", stage, reason->text);
    return TK_FAIL(error, TK_MISMATCH, "%s refuses the call: %s\n%s:%" PRIu32 ": note: logged here", stage,
                   reason->text, reason->position.file, reason->position.line);
}

/* ---- The call ---- */

/* One run of the operator's code. */
typedef struct module_run {
    tk_module_log log; /* first, since both are the setting's context; its arena holds the call too */
    const tk_module *module;
    tk_host_call call;
    tk_status status; /* of taking the tiling function's results */
    tk_error *error;
} module_run;

static tk_status describe_call(module_run *run, const tk_tiling *tiling) {
    const tk_op_desc *prototype = &run->module->host->prototype;
    size_t tensor_count = tk_tiling_instance_count(tiling);
    for (size_t i = 0; i < prototype->output_count; i++)
        tensor_count += tk_tiling_output_count(tiling, i);
    tk_arena *arena = &run->log.arena;
    size_t *counts = tk_arena_alloc(arena, prototype->input_count + prototype->output_count, sizeof *counts);
    tk_host_tensor *tensors = tk_arena_alloc(arena, tensor_count, sizeof *tensors);
    tk_attr *attrs = tk_arena_alloc(arena, prototype->attr_count, sizeof *attrs);
    if (!counts || !tensors || !attrs)
        return TK_FAIL_NO_MEMORY(run->error);
    run->call = (tk_host_call){tk_module_setting(run->module, tiling->platform, &run->log),
                               tiling->deterministic, counts, tensors, attrs};

    for (size_t i = 0; i < prototype->input_count; i++, counts++) {
        *counts = tk_tiling_input_count(tiling, i);
        for (size_t member = 0; member < *counts; member++)
            *tensors++ = (tk_host_tensor){*tk_tiling_input(tiling, i, member),
                                          tk_tiling_input_data(tiling, i, member)};
    }
    for (size_t i = 0; i < prototype->output_count; i++, counts++) {
        *counts = tk_tiling_output_count(tiling, i);
        for (size_t member = 0; member < *counts; member++)
            *tensors++ = (tk_host_tensor){*tk_tiling_output_member(tiling, i, member), NULL};
    }
    for (size_t i = 0; i < prototype->attr_count; i++)
        attrs[i] = *tk_tiling_attr_at(tiling, i);
    return TK_OK;
}

static tk_status run_stage(tk_tiling *tiling, const char *name, tk_status (*stage)(module_run *, tk_tiling *),
                           tk_error *error) {
    const tk_module *module = tiling->context;
    TK_TRY(tk_module_check_platform(module, tiling->platform, error));
    module_run run = {.log = {.tiling = tiling, .arena = tk_arena_new(&module->arena.allocator)},
                      .module = module,
                      .error = error};
    tk_status status = describe_call(&run, tiling);
    tk_watcher_tell(&module->watcher, TK_WATCH_ENTER_HOST, name);
    if (status == TK_OK)
        status = stage(&run, tiling);
    tk_watcher_tell(&module->watcher, TK_WATCH_LEAVE, NULL);
    tk_arena_free(&run.log.arena);
    return status;
}

/* ---- Inference ---- */

/* Inference gives an origin shape. A blocked format's storage shape follows from that. */
static tk_status take_output(const tk_operand *output, const tk_tensor_info *inferred, tk_tensor_info *info,
                             tk_error *error) {
    for (size_t axis = 0; axis < TK_MIN(inferred->origin_shape.rank, TK_SHAPE_MAX_RANK); axis++)
        if (inferred->origin_shape.dims[axis] < 0)
            return TK_FAIL(
                error, TK_MISMATCH,
                "inference leaves the shape of output '%s' unknown: describe the outputs in the call, or give the values of the inputs that it depends on",
                output->name);
    info->dtype = inferred->dtype;
    if (tk_shape_equal(&inferred->origin_shape, &info->origin_shape))
        return TK_OK;
    info->shape = info->origin_shape = inferred->origin_shape;
    if (info->format == info->origin_format)
        return TK_OK;
    return tk_storage_shape(&info->origin_shape, info->origin_format, info->format, info->dtype, 0,
                            &info->shape, error);
}

static tk_status infer(module_run *run, tk_tiling *tiling) {
    const tk_host_operator *host = run->module->host;
    const tk_operand *output;
    for (size_t i = 0; !host->infers_shapes && (output = tk_op_output(tiling->op, i)); i++)
        if (tk_tiling_output_count(tiling, i) && !(output->follow & TK_FOLLOW_SHAPE))
            return TK_FAIL(
                run->error, TK_NOT_FOUND,
                "its sources have no InferShape to give output '%s' a shape: describe every output in the call, "
                "which on the command line is --out",
                output->name);
    TK_TRY(tk_module_judge(&run->log, run->module->entry->infer(host, &run->call), "inference", run->error));

    const tk_host_tensor *inferred = run->call.tensors + tk_tiling_instance_count(tiling);
    for (size_t i = 0; (output = tk_op_output(tiling->op, i)); i++)
        for (size_t member = 0; member < tk_tiling_output_count(tiling, i); member++)
            TK_TRY(take_output(output, &inferred++->info, tk_tiling_infer_member(tiling, i, member),
                               run->error));
    return TK_OK;
}

tk_status tk_module_infer(tk_tiling *tiling, tk_error *error) {
    return run_stage(tiling, "inference", infer, error);
}

/* ---- Tiling ---- */

static tk_status set_results(tk_tiling *tiling, const tk_host_tiling *result, tk_error *error) {
    if (result->data_size > result->data_capacity)
        return TK_FAIL(error, TK_INVALID,
                       "tiling sets the TilingData's size to %zu bytes, but its buffer has %zu",
                       result->data_size, result->data_capacity);
    tiling->key = result->key;
    tiling->blocks = result->blocks;
    tiling->schedule_mode = result->schedule_mode;
    tk_module_note_written(tiling, result->data_type);
    TK_TRY(tk_tiling_set_workspaces(tiling, result->workspaces, result->workspace_count, error));
    return tk_tiling_set_data(tiling, result->data, result->data_size, error);
}

static void take_results(void *context, const tk_host_tiling *result) {
    module_run *run = context;
    run->status = set_results(run->log.tiling, result, run->error);
}

static tk_status tile(module_run *run, tk_tiling *tiling) {
    const tk_host_operator *host = run->module->host;
    if (!host->tiles)
        return TK_FAIL(
            run->error, TK_NOT_FOUND,
            "its sources for %s have no tiling function: neither IMPL_OP_OPTILING nor SetTiling names one",
            tiling->platform->name);
    TK_TRY(tk_module_judge(&run->log, run->module->entry->tile(host, &run->call, take_results), "tiling",
                           run->error));
    return run->status;
}

tk_status tk_module_tile(tk_tiling *tiling, tk_error *error) {
    return run_stage(tiling, "tiling", tile, error);
}
