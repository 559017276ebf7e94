/* Launching a plan, and planning and launching in one call. */
#include "runtime/runtime.h"

#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/plan.h"

static bool same_shape(const tk_shape *a, const tk_shape *b) {
    bool same = a->rank == b->rank;
    for (size_t i = 0; same && i < a->rank; i++)
        same = a->dims[i] == b->dims[i];
    return same;
}

static bool same_info(const tk_tensor_info *a, const tk_tensor_info *b) {
    return a->dtype == b->dtype && a->format == b->format && a->origin_format == b->origin_format &&
           same_shape(&a->shape, &b->shape) && same_shape(&a->origin_shape, &b->origin_shape);
}

__attribute__((cold)) static tk_status fail_tensor(const tk_plan *plan, const tk_instance *planned,
                                                   const tk_tensor *tensor, tk_error *error) {
    const char *role = tk_op_role(plan->op, planned->operand);
    const char *name = plan->signatures->operands[planned->operand].name;
    if (tensor && same_info(tk_tensor_get_info(tensor), &planned->info))
        return TK_FAIL(error, TK_MISMATCH,
                       "the plan depends on the values of input '%s', and they have changed: plan again",
                       name);
    char given[TK_TENSOR_INFO_TEXT_SIZE], wanted[TK_TENSOR_INFO_TEXT_SIZE];
    return TK_FAIL(error, TK_MISMATCH, "%s '%s' is %s, but the plan is for %s", role, name,
                   tensor ? tk_tensor_info_text(tk_tensor_get_info(tensor), given) : "NULL",
                   tk_tensor_info_text(&planned->info, wanted));
}

static tk_status add_regions(tk_job *job, const tk_plan *plan, tk_tensor *const *tensors, tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    size_t first_written = prototype->output_count ? plan->starts[prototype->input_count] : 0;
    job->bytes = 0;
    for (size_t i = 0; i < plan->instance_count; i++) {
        const tk_instance *planned = &plan->instances[i];
        if (!tensors[i] || !same_info(tk_tensor_get_info(tensors[i]), &planned->info))
            return fail_tensor(plan, planned, tensors[i], error);
        if (i >= first_written && tk_tensor_is_read_only(tensors[i]))
            return TK_FAIL(error, TK_INVALID, "the tensor for %s '%s' is read-only: give a copy",
                           tk_op_role(plan->op, planned->operand),
                           plan->signatures->operands[planned->operand].name);
        void *data = tk_tensor_data(tensors[i]);
        if (planned->data && memcmp(planned->data, data, planned->bytes) != 0)
            return fail_tensor(plan, planned, tensors[i], error);
        job->runtime->regions.items[i] = (tk_region){plan->signatures->operands[planned->operand].name, data,
                                                     planned->bytes, planned->info.dtype, TK_REGION_INPUT};
        job->bytes += planned->bytes;
    }
    return TK_OK;
}

static tk_status write_lists(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors,
                             tk_error *error) {
    if (!tk_scratch_reserve(runtime, &runtime->lists, plan->list_bytes))
        return TK_FAIL_NO_MEMORY(error);
    size_t used = 0, size;
    for (size_t i = 0; i < plan->op->prototype.input_count + plan->op->prototype.output_count; i++) {
        if (plan->signatures->operands[i].presence != TK_DYNAMIC)
            continue;
        char *list = (char *)runtime->lists.bytes + used;
        TK_TRY(tk_list_desc_write((const tk_tensor *const *)tensors + plan->starts[i],
                                  tk_plan_member_count(plan, i), list, plan->list_bytes - used, &size,
                                  error));
        runtime->views.items[i] = tk_list_view(list, size);
        used += size;
    }
    return TK_OK;
}

/* Whole bytes get written, and the bits after the last packed element would reach files. */
static void clear_spare_bits(const tk_plan *plan, const tk_region *regions) {
    for (size_t i = plan->starts[plan->op->prototype.input_count]; i < plan->instance_count; i++) {
        size_t used =
            tk_shape_count(&plan->instances[i].info.shape) % 8 * tk_dtype_bits(regions[i].dtype) % 8;
        if (used)
            ((unsigned char *)regions[i].data)[regions[i].size - 1] &= (1U << used) - 1;
    }
}

/* An absent operand has the type of its place in the signature, as in the vendor's binaries. */
__attribute__((noinline)) static tk_status find_kernel(const tk_plan *plan, bool checked,
                                                       tk_reporter reporter, const tk_kernel **kernel,
                                                       tk_error *error) {
    const tk_prototype *prototype = &plan->op->prototype;
    tk_operand_type types[TK_OP_MAX_OPERANDS];
    for (size_t i = 0; i < prototype->input_count + prototype->output_count; i++) {
        const tk_tensor_info *first = tk_plan_first(plan, i);
        types[i] = first ? (tk_operand_type){first->dtype, first->format}
                         : tk_signature_type(prototype, plan->signatures, plan->signature, i, types);
    }
    return plan->op->find_kernel(&plan->tiling, types, checked, &reporter, kernel, error);
}

static tk_status launch(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors, size_t count,
                        const tk_launch_options *options, tk_error *error) {
    if (plan->stage != TK_STAGE_READY)
        return TK_FAIL(error, TK_INVALID, "this plan drew an error, so it can be read but not launched");
    size_t input_count = plan->starts[plan->op->prototype.input_count];
    if (count != plan->instance_count || !tensors)
        return TK_FAIL(error, TK_MISMATCH,
                       "the plan takes %zu input and %zu output tensors, but %zu were given", input_count,
                       plan->instance_count - input_count, tensors ? count : 0);
    if (plan->tiling.blocks == 0)
        return TK_OK;
    const tk_kernel *kernel = plan->dispatch.kernel;
    if (plan->op->find_kernel)
        TK_TRY(find_kernel(plan, options->checked, tk_runtime_reporter(runtime, options), &kernel, error));
    tk_job job;
    TK_TRY(tk_job_open(&job, runtime, &plan->tiling, &plan->dispatch, kernel, count, options, error));
    job.starts = plan->starts;
    job.args.data = plan->data;
    job.args.data_size = plan->data_size;
    TK_TRY(add_regions(&job, plan, tensors, error));
    if (plan->list_bytes)
        TK_TRY(write_lists(runtime, plan, tensors, error));
    TK_TRY(tk_job_run(&job, plan->tiling.workspace, error));
    if (plan->has_packed_output)
        clear_spare_bits(plan, job.grid.regions);
    return TK_OK;
}

tk_status tk_launch(tk_runtime *runtime, const tk_plan *plan, tk_tensor *const *tensors, size_t count,
                    const tk_launch_options *given, tk_error *error) {
    tk_launch_options options = {0};
    if (given)
        TK_TRY(TK_READ_OPTIONS(&options, given, trace_context, error));
    tk_status status = tk_runtime_enter(runtime, error);
    if (status == TK_OK)
        status = tk_runtime_leave(runtime, launch(runtime, plan, tensors, count, &options, error), error);
    return status == TK_OK ? TK_OK : tk_op_blame(plan->op, status, error);
}

/* ---- Planning and launching at once ---- */

size_t tk_plan_tensor_count(const tk_plan *plan) {
    return plan->instance_count;
}

tk_status tk_plan_new_output(const tk_plan *plan, size_t output, const tk_options *options, tk_tensor **out,
                             tk_error *error) {
    *out = NULL;
    size_t first = tk_tiling_instance_count(&plan->tiling);
    if (output >= plan->instance_count - first)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s has no output %zu", plan->op->name, output);
    const tk_kernel *kernel = plan->dispatch.kernel;
    bool writes_all = kernel && kernel->host_only && kernel->run;
    return (writes_all ? tk_tensor_new_uninitialized : tk_tensor_new)(&plan->instances[first + output].info,
                                                                      options, out, error);
}

tk_status tk_plan_add_outputs(const tk_plan *plan, tk_tensor **tensors, const tk_options *options,
                              tk_error *error) {
    for (size_t first = tk_tiling_instance_count(&plan->tiling), i = first; i < plan->instance_count; i++) {
        size_t owner = tk_plan_shared_instance(plan, i);
        if (tensors[i])
            continue;
        if (owner == i)
            TK_TRY(tk_plan_new_output(plan, i - first, options, &tensors[i], error));
        else if (!tensors[owner])
            return tk_op_blame(plan->op, fail_tensor(plan, &plan->instances[owner], NULL, error), error);
        else
            TK_TRY(tk_tensor_view(tensors[owner], &plan->instances[i].info, &tensors[i], error));
    }
    return TK_OK;
}

static tk_status run_plan(tk_runtime *runtime, tk_plan *plan, const tk_call *call,
                          const tk_launch_options *options, tk_tensor **outputs, tk_error *error) {
    tk_tensor **tensors = tk_arena_alloc(&plan->arena, plan->instance_count, sizeof(tk_tensor *));
    if (!tensors)
        return TK_FAIL_NO_MEMORY(error);
    size_t first = tk_tiling_instance_count(&plan->tiling);
    for (size_t i = 0; i < plan->instance_count; i++) {
        size_t entry = plan->instances[i].entry;
        if (i < first)
            tensors[i] = (tk_tensor *)call->inputs[entry].tensor;
        else if (entry != TK_NO_ENTRY && call->outputs[entry].tensor)
            tensors[i] = tk_tensor_retain(call->outputs[entry].tensor);
    }
    tk_status status =
        tk_plan_add_outputs(plan, tensors, &(tk_options){.allocator = &runtime->allocator}, error);
    for (size_t i = first; i < plan->instance_count; i++)
        outputs[plan->instances[i].operand - plan->op->prototype.input_count] = tensors[i];
    return status == TK_OK ? tk_launch(runtime, plan, tensors, plan->instance_count, options, error) : status;
}

tk_status tk_run(tk_runtime *runtime, const tk_op *op, const tk_call *call, const tk_launch_options *given,
                 tk_tensor **outputs, tk_error *error) {
    size_t output_count = op->prototype.output_count;
    memset(outputs, 0, output_count * sizeof(tk_tensor *));
    tk_launch_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, trace_context, error));
    if (!runtime)
        return tk_runtime_enter(runtime, error);
    for (size_t i = 0; i < output_count; i++)
        if (tk_op_output(op, i)->presence == TK_DYNAMIC)
            return TK_FAIL(
                error, TK_UNSUPPORTED,
                "%s: output '%s' is dynamic, so use tk_plan_new, tk_plan_add_outputs and tk_launch", op->name,
                tk_op_output(op, i)->name);
    tk_reporter reporter = tk_runtime_reporter(runtime, &options);
    tk_options planning = {0, &runtime->allocator, reporter.callback, reporter.context};
    tk_plan *plan;
    tk_status status = tk_plan_new(op, call, &planning, &plan, error);
    if (status == TK_OK)
        status = run_plan(runtime, plan, call, &options, outputs, error);
    tk_plan_free(plan);
    for (size_t i = 0; status != TK_OK && i < output_count; i++) {
        tk_tensor_free(outputs[i]);
        outputs[i] = NULL;
    }
    return status;
}
