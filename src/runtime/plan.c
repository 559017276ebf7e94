/* Planning, stage by stage. The stages are always given an `error`, so that they can add to its message. */
#include "runtime/plan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/options.h"

tk_status tk_check_grid(size_t blocks, uint64_t schedule_mode, const tk_reporter *reporter, tk_error *error) {
    if (schedule_mode > TK_SCHEDULE_BATCH)
        return TK_FAIL(error, TK_OUT_OF_RANGE,
                       "the schedule mode is %" PRIu64 ", but must be 0, or 1 for batch mode", schedule_mode);
    if (blocks >= 1 && blocks <= TK_LAUNCH_MAX_BLOCKS)
        return TK_OK;
    char message[128];
    snprintf(message, sizeof message, "the block count is %zu, but must be from 1 to %d", blocks,
             TK_LAUNCH_MAX_BLOCKS);
    tk_diagnostic finding = tk_diagnostic_of(TK_FINDING(BLOCK_COUNT), message,
                                             blocks ? "give each block more of the work"
                                                    : "always set it, to 1 even when a tensor is empty");
    tk_report(reporter, &finding);
    return TK_FAIL(error, TK_OUT_OF_RANGE, "%s: %s", message, finding.note);
}

tk_status tk_plan_call(tk_plan *plan, tk_tiling_fn *function, void *context, tk_error *error) {
    if (!function)
        return TK_OK;
    plan->tiling.context = context;
    error->message[0] = '\0';
    tk_status status = function(&plan->tiling, error);
    if (status != TK_OK && !error->message[0])
        tk_error_set(error, status, "%s failed: %s", plan->stage == TK_STAGE_TILING ? "tiling" : "inference",
                     tk_status_text(status));
    return status;
}

static const char *bound_name(const tk_param *param, uint64_t value) {
    const char *name =
        param->kind == TK_PARAM_FORMAT ? tk_format_name((tk_format)value) : tk_dtype_name((tk_dtype)value);
    return name ? name : "unknown";
}

/* A promoted input may be bound by the dtype that it has, or by the one that it is computed in. */
static tk_status check_bound_param(const tk_plan *plan, const tk_param *param, size_t index,
                                   tk_error *error) {
    uint64_t in_tensor, in_key;
    if (!tk_plan_bound_value(plan, param, &in_tensor) ||
        !tk_template_value(plan->op->key_template, index, plan->tiling.key, &in_key) || in_tensor == in_key)
        return TK_OK;
    bool is_input = param->binding == TK_FROM_INPUT;
    const tk_operand *operand = (is_input ? tk_op_input : tk_op_output)(plan->op, param->tensor_index);
    if (operand->promoted && param->kind != TK_PARAM_FORMAT && in_key == plan->tiling.promoted)
        return TK_OK;
    return TK_FAIL(error, TK_MISMATCH,
                   "the key %" PRIu64 " has %s = %" PRIu64 " (%s), but %s is bound to %s '%s', which is %s",
                   plan->tiling.key, param->name, in_key, bound_name(param, in_key), param->name,
                   is_input ? "input" : "output", operand->name, bound_name(param, in_tensor));
}

tk_status tk_plan_check_bindings(const tk_plan *plan, tk_error *error) {
    const tk_param *param;
    for (size_t i = 0; plan->op->key_template && (param = tk_template_param(plan->op->key_template, i)); i++)
        TK_TRY(check_bound_param(plan, param, i, error));
    return TK_OK;
}

static tk_status tile(tk_plan *plan, tk_error *error) {
    tk_tiling *tiling = &plan->tiling;
    plan->stage = TK_STAGE_TILING;
    /* No template has the key 2^64 - 1, so it marks one that is still to be chosen. */
    tiling->key = plan->op->key_template ? UINT64_MAX : 0;
    TK_TRY(tk_plan_call(plan, plan->op->tiling, plan->op->context, error));
    if (__builtin_add_overflow(tiling->workspace, plan->platform.system_workspace, &plan->only_workspace))
        plan->only_workspace = SIZE_MAX;
    plan->stage = TK_STAGE_TILED;
    return TK_OK;
}

static tk_status dispatch(tk_plan *plan, tk_error *error) {
    const tk_op *op = plan->op;
    if (op->dispatch)
        return op->dispatch(plan, error);
    if (op->key_template && plan->tiling.key == UINT64_MAX)
        TK_TRY(tk_tiling_select(&plan->tiling, NULL, 0, error));
    TK_TRY(tk_dispatch_key(&plan->tiling, &plan->dispatch, error));
    TK_TRY(tk_plan_check_bindings(plan, error));
    return tk_dispatch_check_data(&plan->tiling, &plan->dispatch, plan->data_size, error);
}

static bool may_launch_nothing(const tk_plan *plan) {
    bool may = plan->op->allows & TK_ALLOW_NO_BLOCKS;
    for (size_t i = plan->starts[plan->op->prototype.input_count]; may && i < plan->instance_count; i++)
        may = plan->instances[i].bytes == 0;
    return may;
}

static void warn_of_no_blocks(const tk_plan *plan) {
    tk_diagnostic warning =
        tk_diagnostic_of(TK_FINDING(BLOCK_COUNT), "the block count is 0, so nothing is launched",
                         "every output is empty, so nothing is lost");
    warning.severity = TK_WARNING;
    tk_report(&plan->reporter, &warning);
}

/* The key comes first, so that a faulty plan shows all that it can. */
static tk_status check_tiling(tk_plan *plan, tk_error *error) {
    tk_status of_key = dispatch(plan, error);
    if (of_key != TK_OK && plan->dispatch.layout && plan->data_size < tk_struct_size(plan->dispatch.layout))
        plan->dispatch.layout = NULL;
    if (plan->reported_error)
        return TK_FAIL(error, TK_INVALID, "%s", plan->reported_error);
    if (plan->tiling.blocks == 0 && may_launch_nothing(plan)) {
        warn_of_no_blocks(plan);
        return TK_OK;
    }
    TK_TRY(tk_check_grid(plan->tiling.blocks, plan->tiling.schedule_mode, &plan->reporter, error));
    TK_TRY(of_key);
    return tk_check_in_place(plan, error);
}

static void measure_lists(tk_plan *plan) {
    for (size_t i = 0; i < plan->op->prototype.input_count + plan->op->prototype.output_count; i++)
        if (plan->signatures->operands[i].presence == TK_DYNAMIC)
            plan->list_bytes +=
                tk_list_desc_capacity(tk_plan_member_count(plan, i), tk_plan_first(plan, i)->shape.rank);
}

static void note_ai_cpu(const tk_plan *plan) {
    char message[512];
    snprintf(message, sizeof message, "%s: promotion to %s would make the device fall back to its AI CPU",
             plan->op->name, tk_dtype_name(plan->tiling.promoted));
    tk_diagnostic note = tk_diagnostic_of(TK_FINDING(AI_CPU), message, NULL);
    tk_report(&plan->reporter, &note);
}

static tk_status run_stages(tk_plan *plan, const tk_call *call, tk_error *error) {
    TK_TRY(tk_check_items(call->inputs, call->input_count, (size_t)TK_OP_MAX_OPERANDS * TK_LIST_MAX_TENSORS,
                          "inputs", error));
    TK_TRY(tk_check_items(call->outputs, call->output_count, (size_t)TK_OP_MAX_OPERANDS * TK_LIST_MAX_TENSORS,
                          "outputs", error));
    TK_TRY(tk_check_items(call->attrs, call->attr_count, TK_OP_MAX_ATTRS, "attributes", error));
    if (call->platform)
        TK_TRY(tk_platform_check(call->platform, error));
    const tk_platform *imported_for = &plan->op->imported_for;
    if (imported_for->name[0] && imported_for->family != plan->platform.family)
        return TK_FAIL(error, TK_UNSUPPORTED, "its sources were chosen for %s; import it again for %s",
                       imported_for->name, plan->platform.name);
    TK_TRY(tk_op_check_switch(plan->op, call->deterministic, error));
    plan->signatures = tk_prototype_signatures(&plan->op->prototype, plan->platform.name);

    TK_TRY(tk_bind_tensors(plan, call, error));
    TK_TRY(tk_bind_attrs(plan, call, error));
    if (plan->op->catalogued)
        TK_TRY(tk_limits_check_attrs(plan, error));
    TK_TRY(tk_signature_of_inputs(plan, error));
    TK_TRY(tk_infer_outputs(plan, call, error));
    if (plan->op->catalogued)
        TK_TRY(tk_limits_check_dtypes(plan, error));
    TK_TRY(tile(plan, error));
    TK_TRY(check_tiling(plan, error));
    measure_lists(plan);
    plan->stage = TK_STAGE_READY;
    if (tk_plan_needs_ai_cpu(plan))
        note_ai_cpu(plan);
    return TK_OK;
}

static tk_status build(const tk_op *op, const tk_call *call, const tk_options *options, tk_plan **out,
                       tk_error *error) {
    tk_arena arena = tk_arena_new(options->allocator);
    tk_plan *plan = tk_arena_alloc(&arena, 1, sizeof *plan);
    if (!plan)
        return TK_FAIL_NO_MEMORY(error);
    plan->arena = arena;
    plan->op = tk_op_retain(op);
    plan->reporter = TK_REPORTER(options);
    plan->platform = call->platform ? *call->platform : *tk_op_default_platform(op);
    plan->log_detail = call->log_detail;
    plan->tiling = (tk_tiling){.op = op,
                               .platform = &plan->platform,
                               .deterministic = call->deterministic,
                               .promoted = TK_DTYPE_UNDEFINED,
                               .blocks = 1};

    tk_error unwanted;
    tk_status status = tk_op_blame(op, run_stages(plan, call, error ? error : &unwanted), error);
    if (status == TK_OK || (call->keep_faulty_plan && plan->stage == TK_STAGE_TILED))
        *out = plan;
    else
        tk_plan_free(plan);
    return status;
}

tk_status tk_plan_new(const tk_op *op, const tk_call *given, const tk_options *given_options, tk_plan **out,
                      tk_error *error) {
    *out = NULL;
    tk_call call;
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&call, given, deterministic, error));
    TK_TRY(TK_READ_OPTIONS(&options, given_options, diagnostic_context, error));
    return build(op, &call, &options, out, error);
}

void tk_plan_free(tk_plan *plan) {
    if (!plan)
        return;
    tk_op_free(plan->op);
    tk_arena_free(&plan->arena);
}

const tk_tiling *tk_plan_tiling(const tk_plan *plan) {
    return &plan->tiling;
}

const char *tk_plan_key_name(const tk_plan *plan) {
    return plan->dispatch.key_name;
}

const char *tk_plan_struct_name(const tk_plan *plan) {
    return plan->dispatch.struct_name;
}

const tk_struct *tk_plan_struct(const tk_plan *plan) {
    return plan->dispatch.layout;
}

const tk_kernel *tk_plan_kernel(const tk_plan *plan) {
    return plan->dispatch.kernel;
}

bool tk_plan_needs_ai_cpu(const tk_plan *plan) {
    if (!tk_dtype_needs_ai_cpu(plan->tiling.promoted))
        return false;
    for (const tk_instance *instance = plan->instances; instance < plan->instances + plan->instance_count;
         instance++)
        if (plan->signatures->operands[instance->operand].promoted &&
            instance->info.dtype != plan->tiling.promoted)
            return true;
    return false;
}
