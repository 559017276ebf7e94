/* The calls of inference and tiling functions. Their tk_tiling is the start of a plan under construction. */
#include <string.h>

#include "base/error.h"
#include "runtime/plan.h"

static const tk_plan *plan_of(const tk_tiling *tiling) {
    return (const tk_plan *)tiling;
}

void tk_tiling_report(tk_tiling *tiling, const tk_diagnostic *diagnostic) {
    tk_plan *plan = (tk_plan *)tiling;
    if (plan->stage > TK_STAGE_TILING)
        return;
    tk_report(&plan->reporter, diagnostic);
    if (diagnostic->severity == TK_ERROR && !plan->reported_error) {
        const char *copy = tk_arena_string(&plan->arena, diagnostic->message);
        plan->reported_error = copy ? copy : "it reported an error";
    }
}

/* ---- Tensors and attributes ---- */

size_t tk_tiling_input_count(const tk_tiling *tiling, size_t input) {
    const tk_plan *plan = plan_of(tiling);
    return input < plan->op->prototype.input_count ? tk_plan_member_count(plan, input) : 0;
}

static const tk_instance *member_of(const tk_tiling *tiling, size_t input, size_t member) {
    const tk_plan *plan = plan_of(tiling);
    return member < tk_tiling_input_count(tiling, input) ? &plan->instances[plan->starts[input] + member]
                                                         : NULL;
}

const tk_tensor_info *tk_tiling_input(const tk_tiling *tiling, size_t input, size_t member) {
    const tk_instance *instance = member_of(tiling, input, member);
    return instance ? &instance->info : NULL;
}

const void *tk_tiling_input_data(const tk_tiling *tiling, size_t input, size_t member) {
    const tk_instance *instance = member_of(tiling, input, member);
    return instance ? instance->data : NULL;
}

size_t tk_tiling_instance_count(const tk_tiling *tiling) {
    return plan_of(tiling)->starts[plan_of(tiling)->op->prototype.input_count];
}

const tk_tensor_info *tk_tiling_instance(const tk_tiling *tiling, size_t instance) {
    return instance < tk_tiling_instance_count(tiling) ? &plan_of(tiling)->instances[instance].info : NULL;
}

size_t tk_tiling_output_count(const tk_tiling *tiling, size_t output) {
    const tk_prototype *prototype = &tiling->op->prototype;
    return output < prototype->output_count
               ? tk_plan_member_count(plan_of(tiling), prototype->input_count + output)
               : 0;
}

const tk_tensor_info *tk_tiling_output_member(const tk_tiling *tiling, size_t output, size_t member) {
    const tk_plan *plan = plan_of(tiling);
    if (member >= tk_tiling_output_count(tiling, output))
        return NULL;
    return &plan->instances[plan->starts[plan->op->prototype.input_count + output] + member].info;
}

const tk_tensor_info *tk_tiling_output(const tk_tiling *tiling, size_t output) {
    return tk_tiling_output_member(tiling, output, 0);
}

tk_tensor_info *tk_tiling_infer_member(tk_tiling *tiling, size_t output, size_t member) {
    bool inferring = plan_of(tiling)->stage == TK_STAGE_INFERRING;
    return inferring ? (tk_tensor_info *)tk_tiling_output_member(tiling, output, member) : NULL;
}

tk_tensor_info *tk_tiling_infer_output(tk_tiling *tiling, size_t output) {
    return tk_tiling_infer_member(tiling, output, 0);
}

const tk_attr *tk_tiling_attr_at(const tk_tiling *tiling, size_t index) {
    const tk_plan *plan = plan_of(tiling);
    return index < plan->op->prototype.attr_count ? &plan->attrs[index] : NULL;
}

const tk_attr *tk_tiling_attr(const tk_tiling *tiling, const char *name) {
    const tk_attr *attr;
    size_t index = 0;
    while ((attr = tk_tiling_attr_at(tiling, index)) && strcmp(attr->name, name) != 0)
        index++;
    return attr;
}

/* ---- The key ---- */

bool tk_plan_bound_value(const tk_plan *plan, const tk_param *param, uint64_t *value) {
    if (param->binding == TK_UNBOUND)
        return false;
    size_t operand =
        param->tensor_index + (param->binding == TK_FROM_OUTPUT ? plan->op->prototype.input_count : 0);
    const tk_tensor_info *info = tk_plan_first(plan, operand);
    if (info)
        *value = param->kind == TK_PARAM_FORMAT ? (uint64_t)info->format : (uint64_t)info->dtype;
    return info != NULL;
}

static bool only_value(const tk_value_list *list, uint64_t *value) {
    if (list->range_count + list->value_count != 1)
        return false;
    *value = list->value_count ? list->values[0] : list->ranges[0].first;
    return list->value_count || list->ranges[0].last == *value;
}

tk_status tk_tiling_select(tk_tiling *tiling, const tk_named_value *values, size_t count, tk_error *error) {
    const tk_plan *plan = plan_of(tiling);
    const tk_template *key_template = plan->op->key_template;
    if (!key_template)
        return TK_FAIL(error, TK_INVALID,
                       "it has no template, so its key is a number and not a set of values");

    uint64_t in_order[TK_TEMPLATE_MAX_PARAMS], given = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index;
        TK_TRY(tk_template_find_param(key_template, values[i].name, &index, error));
        if (given >> index & 1)
            return TK_FAIL(error, TK_INVALID, "template parameter %s is given twice", values[i].name);
        given |= (uint64_t)1 << index;
        in_order[index] = values[i].value;
    }
    size_t param_count = tk_template_param_count(key_template);
    for (size_t i = 0; i < param_count; i++) {
        const tk_param *param = tk_template_param(key_template, i);
        if (!(given >> i & 1) && !tk_plan_bound_value(plan, param, &in_order[i]) &&
            !only_value(&param->list, &in_order[i]))
            return TK_FAIL(
                error, TK_INVALID,
                "template parameter %s needs a value, since no tensor that it is bound to gives one",
                param->name);
    }
    return tk_template_encode(key_template, in_order, param_count, &tiling->key, error);
}

/* ---- The TilingData ---- */

tk_status tk_tiling_set_data(tk_tiling *tiling, const void *bytes, size_t size, tk_error *error) {
    tk_plan *plan = (tk_plan *)tiling;
    if (plan->stage != TK_STAGE_TILING)
        return TK_FAIL(error, TK_INVALID, "only the tiling function can set the TilingData");
    TK_TRY(tk_check_items(bytes, size, TK_TILING_MAX_DATA, "bytes of TilingData", error));
    void *copy = tk_arena_copy(&plan->arena, bytes, size, 1);
    if (!copy)
        return TK_FAIL_NO_MEMORY(error);
    plan->data = copy;
    plan->data_size = size;
    return TK_OK;
}

const void *tk_tiling_data(const tk_tiling *tiling, size_t *size) {
    *size = plan_of(tiling)->data_size;
    return plan_of(tiling)->data;
}

/* ---- Workspaces ---- */

tk_status tk_tiling_set_workspaces(tk_tiling *tiling, const size_t *sizes, size_t count, tk_error *error) {
    tk_plan *plan = (tk_plan *)tiling;
    if (plan->stage != TK_STAGE_TILING)
        return TK_FAIL(error, TK_INVALID, "only the tiling function can set the workspaces");
    TK_TRY(tk_check_items(sizes, count, SIZE_MAX, "workspaces", error));
    const size_t *copy = tk_arena_copy(&plan->arena, sizes, count, sizeof *sizes);
    if (!copy)
        return TK_FAIL_NO_MEMORY(error);
    plan->workspaces = copy;
    plan->workspace_count = count;
    tiling->workspace = count ? sizes[0] - TK_MIN(sizes[0], plan->platform.system_workspace) : 0;
    return TK_OK;
}

const size_t *tk_tiling_workspaces(const tk_tiling *tiling, size_t *count) {
    const tk_plan *plan = plan_of(tiling);
    *count = plan->workspaces ? plan->workspace_count : 1;
    return plan->workspaces ? plan->workspaces : &plan->only_workspace;
}
