/* Working out the outputs: from what they follow, then the signature, then the operator's own function;
 * or from the call's descriptions. */
#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "runtime/plan.h"

static void follow(tk_tensor_info *info, const tk_plan *plan, size_t operand, size_t member) {
    unsigned aspects = plan->signatures->operands[operand].follow;
    size_t input = plan->op->prototype.followed[operand];
    const tk_tensor_info *source =
        &plan->instances[plan->starts[input] + (member < tk_plan_member_count(plan, input) ? member : 0)]
             .info;
    if (aspects & TK_FOLLOW_DTYPE)
        info->dtype = tk_plan_dtype(plan, input);
    if (aspects & TK_FOLLOW_FORMAT) {
        info->format = source->format;
        info->origin_format = source->origin_format;
    }
    if (aspects & TK_FOLLOW_SHAPE) {
        info->shape = source->shape;
        info->origin_shape = aspects & TK_FOLLOW_FORMAT ? source->origin_shape : source->shape;
    }
}

static void start_output(tk_tensor_info *info, const tk_plan *plan, size_t instance) {
    size_t operand = plan->instances[instance].operand, signature = plan->signature;
    const tk_operand *output = &plan->signatures->operands[operand];
    info->dtype = plan->tiling.promoted;
    info->format = info->origin_format = TK_FORMAT_ND;
    if (output->like)
        follow(info, plan, operand, instance - plan->starts[operand]);

    if (output->dtype_count)
        info->dtype = output->dtypes[signature];
    else if (__builtin_popcountll(output->dtype_set) == 1)
        info->dtype = (tk_dtype)__builtin_ctzll(output->dtype_set);

    tk_format format = output->format_count             ? output->formats[signature]
                       : output->format_list_count == 1 ? output->format_list[0]
                                                        : TK_FORMAT_ND;
    if (format != TK_FORMAT_ND && info->origin_format == info->format)
        info->origin_format = format;
    if (format != TK_FORMAT_ND)
        info->format = format;
}

static bool is_blocked(tk_format format) {
    const char *name = tk_format_name(format);
    return name && (strstr(name, "C0") || strstr(name, "FRACTAL"));
}

/* Most functions know nothing of origins, and set only the shape or the format. */
static void keep_origin_in_step(tk_tensor_info *info, const tk_tensor_info *start) {
    if (start->format == start->origin_format && info->origin_format == start->origin_format &&
        tk_shape_equal(&info->origin_shape, &start->origin_shape))
        info->origin_format = info->format;
    if (!tk_shape_equal(&start->shape, &start->origin_shape) || info->format != info->origin_format)
        return;
    if (tk_shape_equal(&info->origin_shape, &start->shape))
        info->origin_shape = info->shape;
    else if (tk_shape_equal(&info->shape, &start->shape))
        info->shape = info->origin_shape;
}

static void settle_origin(tk_plan *plan, size_t instance) {
    tk_tensor_info start = {0}, *info = &plan->instances[instance].info;
    start_output(&start, plan, instance);
    bool blocks_what_it_follows =
        plan->signatures->operands[plan->instances[instance].operand].follow & TK_FOLLOW_SHAPE &&
        is_blocked(info->format) && !is_blocked(start.format);
    if (!blocks_what_it_follows)
        keep_origin_in_step(info, &start);
}

tk_status tk_tiling_infer_count(tk_tiling *tiling, size_t output, size_t count, tk_error *error) {
    tk_plan *plan = (tk_plan *)tiling;
    const tk_prototype *prototype = &plan->op->prototype;
    const tk_operand *declared = tk_op_output(plan->op, output);
    if (plan->stage != TK_STAGE_INFERRING || !declared || declared->presence != TK_DYNAMIC)
        return TK_FAIL(error, TK_INVALID, "only inference can count tensors, and only a dynamic output's");
    size_t operand = prototype->input_count + output, first = plan->starts[operand],
           had = tk_plan_member_count(plan, operand);
    if (count == had)
        return TK_OK;
    if (count == 0 || count > TK_LIST_MAX_TENSORS)
        return TK_FAIL(error, TK_LIMIT, "output '%s' is given %zu tensors, but must have from 1 to %d",
                       declared->name, count, TK_LIST_MAX_TENSORS);
    if (plan->instances[first].entry != TK_NO_ENTRY || tk_op_output_is_input(plan->op, output, NULL))
        return TK_FAIL(error, TK_MISMATCH, "inference gives output '%s' %zu tensors, but the call has %zu",
                       declared->name, count, had);

    size_t later = plan->instance_count - first - had;
    tk_instance *instances = tk_arena_alloc(&plan->arena, first + count + later, sizeof *instances);
    if (!instances)
        return TK_FAIL_NO_MEMORY(error);
    memcpy(instances, plan->instances, first * sizeof *instances);
    memcpy(instances + first + count, plan->instances + first + had, later * sizeof *instances);
    plan->instances = instances;
    plan->instance_count = first + count + later;
    for (size_t i = operand + 1; i <= prototype->input_count + prototype->output_count; i++)
        plan->starts[i] = plan->starts[i] - had + count;
    for (size_t i = first; i < first + count; i++) {
        instances[i] = (tk_instance){.operand = operand, .entry = TK_NO_ENTRY};
        start_output(&instances[i].info, plan, i);
    }
    return TK_OK;
}

/* ---- Descriptions ---- */

static tk_input entry_of(const tk_call *call, const tk_instance *instance) {
    return instance->entry == TK_NO_ENTRY ? (tk_input){0} : call->outputs[instance->entry];
}

static bool admits_nd(const tk_operand *output) {
    for (size_t i = 0; i < output->format_count + output->format_list_count; i++)
        if ((output->format_count ? output->formats : output->format_list)[i] == TK_FORMAT_ND)
            return true;
    return output->format_count + output->format_list_count == 0;
}

static tk_status check_agreement(const tk_instance *instance, const tk_operand *output,
                                 const tk_tensor_info *stated, tk_error *error) {
    const tk_tensor_info *inferred = &instance->info;
    if (stated->dtype == inferred->dtype && tk_shape_equal(&stated->shape, &inferred->shape))
        return TK_OK;
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    return TK_FAIL(error, TK_MISMATCH,
                   "output '%s' is %s, not as stated; this operator infers it, so it needs no description",
                   output->name, tk_tensor_info_text(inferred, text));
}

static tk_status take_description(const tk_plan *plan, tk_instance *instance, tk_input entry,
                                  tk_error *error) {
    const tk_operand *output = &plan->signatures->operands[instance->operand];
    bool is_inferred = plan->op->infer || output->follow & TK_FOLLOW_SHAPE;
    const tk_tensor_info *stated =
        entry.info || is_inferred || !entry.tensor ? entry.info : tk_tensor_get_info(entry.tensor);
    if (!stated)
        return is_inferred
                   ? TK_OK
                   : TK_FAIL(
                         error, TK_MISMATCH,
                         "nothing gives output '%s' a shape: describe it in the call, make it `like` an input, or add `infer`",
                         output->name);
    tk_status status = tk_tensor_info_check(stated, &instance->bytes, error);
    if (status != TK_OK)
        return TK_FAIL(error, status, "output '%s': %s", output->name, error->message);
    if (!(plan->op->allows & TK_ALLOW_DESCRIBED_OUTPUTS))
        return check_agreement(instance, output, stated, error);

    /* ND is also what a description has that says nothing of formats. */
    tk_format format = instance->info.format;
    instance->info = *stated;
    if (stated->format == TK_FORMAT_ND && !admits_nd(output))
        instance->info.format = instance->info.origin_format = format;
    return TK_OK;
}

/* ---- The whole ---- */

static tk_status finish_output(tk_instance *instance, const tk_operand *output, tk_error *error) {
    if (instance->info.dtype == TK_DTYPE_UNDEFINED)
        return TK_FAIL(error, TK_INVALID,
                       "nothing gives output '%s' a dtype: list its dtypes, make it `like` an input, or set "
                       "it in `infer`",
                       output->name);
    tk_status status = tk_tensor_info_check(&instance->info, &instance->bytes, error);
    _Alignas(16) char element[16];
    if (status == TK_OK && output->initial.kind != TK_KIND_OPAQUE)
        status = tk_scalar_store(instance->info.dtype, element, 0, output->initial, error);
    return status == TK_OK ? TK_OK : TK_FAIL(error, status, "output '%s': %s", output->name, error->message);
}

tk_status tk_infer_outputs(tk_plan *plan, const tk_call *call, tk_error *error) {
    const tk_op *op = plan->op;
    size_t first = plan->starts[op->prototype.input_count];
    bool infers = !(op->allows & TK_ALLOW_DESCRIBED_OUTPUTS) || !call->output_count;
    for (size_t i = first; i < plan->instance_count; i++) {
        start_output(&plan->instances[i].info, plan, i);
        infers |= !entry_of(call, &plan->instances[i]).info &&
                  !tk_op_output_is_input(op, plan->instances[i].operand - op->prototype.input_count, NULL);
    }
    if (infers)
        TK_TRY(tk_plan_call(plan, op->infer, op->infer_context, error));

    for (size_t i = first; i < plan->instance_count; i++) {
        tk_instance *instance = &plan->instances[i];
        if (infers && op->infer)
            settle_origin(plan, i);
        TK_TRY(take_description(plan, instance, entry_of(call, instance), error));
        TK_TRY(finish_output(instance, &plan->signatures->operands[instance->operand], error));
        plan->has_packed_output |= tk_dtype_size(instance->info.dtype) == 0;
    }
    return tk_signature_check_outputs(plan, error);
}

tk_status tk_check_in_place(const tk_plan *plan, tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    for (size_t i = plan->starts[prototype->input_count]; prototype->in_place && i < plan->instance_count;
         i++) {
        const tk_instance *output = &plan->instances[i];
        size_t input = tk_plan_shared_instance(plan, i);
        if (plan->instances[input].bytes == output->bytes)
            continue;
        char own[TK_TENSOR_INFO_TEXT_SIZE], other[TK_TENSOR_INFO_TEXT_SIZE];
        return TK_FAIL(error, TK_MISMATCH,
                       "output '%s' is %s, but has the memory of the input of that name, which is %s",
                       plan->signatures->operands[output->operand].name,
                       tk_tensor_info_text(&output->info, own),
                       tk_tensor_info_text(&plan->instances[input].info, other));
    }
    return TK_OK;
}
