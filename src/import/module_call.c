/* An imported operator's inference and tiling: the call goes to the module as plain data, and so comes back.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "import/module_state.h"

/* One run of the operator's code. */
typedef struct module_run {
    tk_module_log log; /* first: both are the setting's context */
    tk_arena arena;
    tk_host_call call;
    size_t first_output; /* among the call's tensors */
    tk_status status;    /* of taking the result */
    tk_error *error;
} module_run;

/* ---- The log ---- */

static void take_line(void *context, tk_host_level level, tk_position position, const char *text) {
    tk_module_log *log = context;
    if (level != TK_HOST_ERROR)
        return;
    if (position.file)
        tk_error_set(&log->last_error, TK_MISMATCH, "%s (%s:%" PRIu32 ")", text, position.file,
                     position.line);
    else
        tk_error_set(&log->last_error, TK_MISMATCH, "%s", text);
    if (log->first_error.status == TK_OK)
        log->first_error = log->last_error;
}

tk_host_setting tk_module_setting(const tk_platform *platform, tk_module_log *log) {
    return (tk_host_setting){.platform = platform,
                             .short_soc = tk_platform_short_soc(platform),
                             .npu_arch = tk_platform_npu_arch(platform),
                             .least_level = TK_HOST_ERROR,
                             .log = take_line,
                             .context = log};
}

static tk_status judge(const module_run *run, tk_host_outcome outcome, const char *stage) {
    if (outcome == TK_HOST_BROKE)
        return TK_FAIL(run->error, TK_SCRIPT_ERROR, "%s failed: %s", stage, run->log.last_error.message);
    if (outcome == TK_HOST_DONE)
        return run->status;
    if (run->log.first_error.status == TK_OK)
        return TK_FAIL(run->error, TK_MISMATCH, "%s refused the call, and logged no reason", stage);
    return TK_FAIL(run->error, TK_MISMATCH, "%s refused the call: %s", stage, run->log.first_error.message);
}

/* ---- The call ---- */

static tk_status start_run(module_run *run, tk_tiling *tiling, tk_error *error) {
    const tk_module *module = tiling->context;
    const tk_op_desc *prototype = &module->host->prototype;
    *run = (module_run){.log.tiling = tiling,
                        .arena = tk_arena_new(&module->arena.allocator),
                        .first_output = tk_tiling_instance_count(tiling),
                        .error = error};
    TK_TRY(tk_module_check_platform(module, tiling->platform, error));

    size_t *counts =
        tk_arena_alloc(&run->arena, prototype->input_count + prototype->output_count, sizeof *counts);
    tk_host_tensor *tensors =
        tk_arena_alloc(&run->arena, run->first_output + prototype->output_count, sizeof *tensors);
    tk_attr *attrs = tk_arena_alloc(&run->arena, prototype->attr_count, sizeof *attrs);
    if (!counts || !tensors || !attrs)
        return TK_FAIL_NO_MEMORY(error);
    run->call = (tk_host_call){tk_module_setting(tiling->platform, &run->log), tiling->deterministic, counts,
                               tensors, attrs};

    for (size_t i = 0; i < prototype->input_count; i++) {
        *counts++ = tk_tiling_input_count(tiling, i);
        for (size_t member = 0; member < counts[-1]; member++)
            *tensors++ = (tk_host_tensor){*tk_tiling_input(tiling, i, member),
                                          tk_tiling_input_data(tiling, i, member)};
    }
    for (size_t i = 0; i < prototype->output_count; i++) {
        *counts++ = 1;
        *tensors++ = (tk_host_tensor){*tk_tiling_output(tiling, i), NULL};
    }
    for (size_t i = 0; i < prototype->attr_count; i++)
        attrs[i] = *tk_tiling_attr_at(tiling, i);
    return TK_OK;
}

/* ---- Inference ---- */

static tk_status infer(module_run *run, tk_tiling *tiling) {
    const tk_module *module = tiling->context;
    TK_TRY(judge(run, module->entry->infer(module->host, &run->call), "inference"));
    for (size_t i = 0; i < tk_op_output_count(tiling->op); i++)
        *tk_tiling_infer_output(tiling, i) = run->call.tensors[run->first_output + i].info;
    return TK_OK;
}

tk_status tk_module_infer(tk_tiling *tiling, tk_error *error) {
    module_run run;
    tk_status status = start_run(&run, tiling, error);
    if (status == TK_OK)
        status = infer(&run, tiling);
    tk_arena_free(&run.arena);
    return status;
}

/* ---- Tiling ---- */

static tk_status set_results(tk_tiling *tiling, const tk_host_tiling *result, tk_error *error) {
    if (result->data_size > result->data_capacity)
        return TK_FAIL(error, TK_OUT_OF_RANGE,
                       "tiling set the TilingData's size to %zu bytes, and its buffer has %zu",
                       result->data_size, result->data_capacity);
    tiling->key = result->key;
    tiling->blocks = result->blocks;
    return tk_tiling_set_data(tiling, result->data, result->data_size, error);
}

static void take_results(void *context, const tk_host_tiling *result) {
    module_run *run = context;
    run->status = set_results(run->log.tiling, result, run->error);
}

tk_status tk_module_tile(tk_tiling *tiling, tk_error *error) {
    const tk_module *module = tiling->context;
    if (!module->host->tiles)
        return TK_FAIL(
            error, TK_NOT_FOUND,
            "its host sources for %s have no tiling function: neither IMPL_OP_OPTILING nor SetTiling names one",
            tiling->platform->name);
    module_run run;
    tk_status status = start_run(&run, tiling, error);
    if (status == TK_OK)
        status = judge(&run, module->entry->tile(module->host, &run.call, take_results), "tiling");
    tk_arena_free(&run.arena);
    return status;
}
