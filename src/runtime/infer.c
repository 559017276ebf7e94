/* Working out the outputs: from what they follow, then the signature, then the operator's own function. */
#include <string.h>

#include "base/error.h"
#include "runtime/plan.h"

static void follow(tk_tensor_info *info, const tk_plan *plan, size_t operand) {
    unsigned aspects = plan->signatures->operands[operand].follow;
    size_t input = plan->op->prototype.followed[operand];
    const tk_tensor_info *source = tk_plan_first(plan, input);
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

static void start_output(tk_tensor_info *info, const tk_plan *plan, size_t operand, size_t signature) {
    const tk_operand *output = &plan->signatures->operands[operand];
    info->dtype = plan->tiling.promoted;
    info->format = info->origin_format = TK_FORMAT_ND;
    if (output->like)
        follow(info, plan, operand);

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

tk_status tk_infer_outputs(tk_plan *plan, size_t signature, tk_error *error) {
    const tk_op *op = plan->op;
    size_t first = op->prototype.input_count;
    tk_instance *outputs = &plan->instances[plan->starts[first]];
    for (size_t i = 0; i < op->prototype.output_count; i++) {
        outputs[i].operand = first + i;
        start_output(&outputs[i].info, plan, first + i, signature);
    }
    TK_TRY(tk_plan_call(plan, op->infer, op->infer_context, error));

    for (size_t i = 0; i < op->prototype.output_count; i++) {
        if (op->infer) {
            tk_tensor_info start = {0};
            start_output(&start, plan, first + i, signature);
            bool blocks_what_it_follows = tk_op_output(op, i)->follow & TK_FOLLOW_SHAPE &&
                                          is_blocked(outputs[i].info.format) && !is_blocked(start.format);
            if (!blocks_what_it_follows)
                keep_origin_in_step(&outputs[i].info, &start);
        }
        TK_TRY(finish_output(&outputs[i], tk_op_output(op, i), error));
        plan->has_packed_output |= tk_dtype_size(outputs[i].info.dtype) == 0;
    }
    return tk_signature_check_outputs(plan, error);
}
