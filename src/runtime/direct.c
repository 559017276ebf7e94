/* Launching a kernel from a caller's key, block count, TilingData and buffers, with no plan. */
#include "runtime/runtime.h"

#include <string.h>

#include <tilekey/tensor_list.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/plan.h"

/* Without shapes the signatures cannot be matched whole, but a dtype that none has is still a slip. */
static tk_status check_dtype(const tk_operand *operand, tk_dtype dtype, tk_error *error) {
    if (tk_dtype_bits(dtype) == 0)
        return TK_FAIL(error, TK_INVALID, "its dtype, %d, has no fixed size", (int)dtype);
    tk_dtype_set legal = operand->dtype_set;
    for (size_t i = 0; i < operand->dtype_count; i++)
        legal |= TK_DTYPE_BIT(operand->dtypes[i]);
    char names[640];
    if (legal && !operand->promoted && !tk_dtype_set_has(legal, dtype))
        return TK_FAIL(error, TK_MISMATCH, "it is %s, but must be one of %s", tk_dtype_name(dtype),
                       tk_dtype_set_text(legal, names, sizeof names));
    return TK_OK;
}

static tk_status count_members(const tk_operand *operand, const tk_buffer *buffer, size_t *count,
                               tk_error *error) {
    *count = buffer->data != NULL;
    if (!buffer->data)
        return operand->presence == TK_OPTIONAL ? TK_OK : TK_FAIL(error, TK_MISMATCH, "it is missing");
    TK_TRY(check_dtype(operand, buffer->dtype, error));
    if (operand->presence != TK_DYNAMIC)
        return TK_OK;
    tk_list_desc list;
    TK_TRY(tk_list_desc_read(buffer->data, buffer->size, &list, error));
    *count = list.count;
    return TK_OK;
}

static tk_status add_members(const tk_buffer *buffer, tk_region *regions, tk_view *view, tk_error *error) {
    tk_list_desc list;
    TK_TRY(tk_list_desc_read(buffer->data, buffer->size, &list, error));
    *view = tk_list_view(buffer->data, list.size);
    for (size_t i = 0; i < list.count; i++) {
        regions[i].data = tk_list_desc_data(&list, i);
        regions[i].size = buffer->member_sizes ? buffer->member_sizes[i] : 0;
        if (!regions[i].data)
            return TK_FAIL(error, TK_INVALID, "pointer %zu of its ListTensorDesc is NULL", i);
        if (buffer->member_sizes || list.rank == 0)
            continue;
        tk_shape shape;
        TK_TRY(tk_list_desc_shape(&list, i, &shape, error));
        TK_TRY(tk_shape_bytes(&shape, buffer->dtype, &regions[i].size, error));
    }
    return TK_OK;
}

static tk_status add_regions(tk_job *job, size_t index, const tk_operand *operand, const tk_buffer *buffer,
                             tk_error *error) {
    tk_region *regions = job->runtime->regions.items + job->starts[index];
    size_t count = job->starts[index + 1] - job->starts[index];
    for (size_t i = 0; i < count; i++)
        regions[i] = (tk_region){operand->name, buffer->data, buffer->size, buffer->dtype, TK_REGION_INPUT};
    if (operand->presence == TK_DYNAMIC)
        TK_TRY(add_members(buffer, regions, &job->runtime->views.items[index], error));
    for (size_t i = 0; i < count; i++)
        job->bytes += regions[i].size;
    return TK_OK;
}

static tk_status blame_buffer(const tk_operand *operand, tk_status status, tk_error *error) {
    if (status != TK_OK && error)
        tk_error_set(error, status, "the buffer of '%s': %s", operand->name, error->message);
    return status;
}

/* The operand whose buffer this one uses: its own, unless it is an output that is left to its input. */
static size_t provider(const tk_op *op, const tk_direct_call *call, size_t operand) {
    if (operand >= op->prototype.input_count && !call->buffers[operand].data)
        tk_op_output_is_input(op, operand - op->prototype.input_count, &operand);
    return operand;
}

/* Buffers have no formats, so those of the first signature stand in. */
static tk_status find_kernel(const tk_tiling *tiling, const tk_direct_call *call, bool checked,
                             const tk_reporter *reporter, const tk_kernel **kernel, tk_error *error) {
    const tk_op *op = tiling->op;
    const tk_signatures *signatures = tk_prototype_signatures(&op->prototype, tiling->platform->name);
    tk_operand_type types[TK_OP_MAX_OPERANDS];
    for (size_t i = 0; i < call->buffer_count; i++) {
        const tk_buffer *buffer = &call->buffers[provider(op, call, i)];
        types[i] = tk_signature_type(&op->prototype, signatures, 0, i, types);
        if (buffer->data)
            types[i].dtype = buffer->dtype;
    }
    return op->find_kernel(tiling, types, checked, reporter, kernel, error);
}

static tk_status run_buffers(tk_runtime *runtime, const tk_tiling *tiling, const tk_dispatch *dispatch,
                             const tk_direct_call *call, const tk_launch_options *options, tk_error *error) {
    const tk_operand *operands = tk_op_operand(tiling->op, tiling->platform->name, 0);
    if (!TK_RESERVE(&runtime->allocator, &runtime->starts, call->buffer_count + 1) ||
        !tk_scratch_reserve(runtime, &runtime->data, call->data_size))
        return TK_FAIL_NO_MEMORY(error);
    size_t *starts = runtime->starts.items, count;
    starts[0] = 0;
    for (size_t i = 0; i < call->buffer_count; i++) {
        size_t given = provider(tiling->op, call, i);
        TK_TRY(blame_buffer(&operands[i],
                            count_members(&operands[given], &call->buffers[given], &count, error), error));
        starts[i + 1] = starts[i] + count;
    }

    const tk_kernel *kernel = dispatch->kernel;
    tk_reporter reporter = tk_runtime_reporter(runtime, options);
    if (tiling->op->find_kernel)
        TK_TRY(find_kernel(tiling, call, options->checked, &reporter, &kernel, error));
    tk_job job;
    TK_TRY(tk_job_open(&job, runtime, tiling, dispatch, kernel, starts[call->buffer_count], options, error));
    job.starts = starts;
    job.bytes = 0;
    /* The copy is aligned, and the caller's bytes may not be. */
    job.args.data = call->data_size ? memcpy(runtime->data.bytes, call->data, call->data_size) : NULL;
    job.args.data_size = call->data_size;
    for (size_t i = 0; i < call->buffer_count; i++)
        TK_TRY(blame_buffer(
            &operands[i],
            add_regions(&job, i, &operands[i], &call->buffers[provider(tiling->op, call, i)], error), error));
    return tk_job_run(&job, call->workspace, error);
}

static tk_status launch(tk_runtime *runtime, const tk_op *op, const tk_direct_call *call,
                        const tk_launch_options *options, tk_error *error) {
    size_t operand_count = op->prototype.input_count + op->prototype.output_count;
    if (call->buffer_count != operand_count || !call->buffers)
        return TK_FAIL(error, TK_MISMATCH, "it takes %zu buffers, one for each input and output, but got %zu",
                       operand_count, call->buffers ? call->buffer_count : 0);
    if (call->platform)
        TK_TRY(tk_platform_check(call->platform, error));
    tk_reporter reporter = tk_runtime_reporter(runtime, options);
    tk_tiling tiling = {.op = op,
                        .platform = call->platform ? call->platform : tk_op_default_platform(op),
                        .deterministic = call->deterministic,
                        .key = call->key,
                        .blocks = call->blocks,
                        .schedule_mode = (uint32_t)call->schedule_mode};
    tk_dispatch dispatch;
    TK_TRY(tk_op_check_switch(op, call->deterministic, error));
    TK_TRY(tk_check_grid(call->blocks, call->schedule_mode, &reporter, error));
    TK_TRY(tk_dispatch_key(&tiling, &dispatch, error));
    TK_TRY(tk_check_items(call->data, call->data_size, TK_TILING_MAX_DATA, "bytes of TilingData", error));
    TK_TRY(tk_dispatch_check_data(&tiling, &dispatch, call->data_size, error));
    return run_buffers(runtime, &tiling, &dispatch, call, options, error);
}

tk_status tk_launch_direct(tk_runtime *runtime, const tk_op *op, const tk_direct_call *given,
                           const tk_launch_options *given_options, tk_error *error) {
    tk_direct_call call;
    tk_launch_options options;
    TK_TRY(TK_READ_OPTIONS(&call, given, deterministic, error));
    TK_TRY(TK_READ_OPTIONS(&options, given_options, trace_context, error));
    tk_status status = tk_runtime_enter(runtime, error);
    if (status == TK_OK)
        status = tk_runtime_leave(runtime, launch(runtime, op, &call, &options, error), error);
    return tk_op_blame(op, status, error);
}
