/* What every launch has in common, planned or direct: the kernel's arguments, the workspace and the grid. */
#include "runtime/runtime.h"

#include <string.h>

#include "base/error.h"
#include "runtime/plan.h"

tk_status tk_job_open(tk_job *job, tk_runtime *runtime, const tk_tiling *tiling, const tk_dispatch *dispatch,
                      const tk_kernel *kernel, size_t tensor_count, const tk_launch_options *options,
                      tk_error *error) {
    const tk_op *op = tiling->op;
    if (!kernel)
        return TK_FAIL(
            error, TK_NO_KERNEL,
            "it is only a prototype: to launch it, make an operator that has it as `prototype` and "
            "adds a kernel");
    tk_auto_sync auto_sync = options->auto_sync ? options->auto_sync : op->auto_sync;
    if ((unsigned)auto_sync > TK_AUTO_SYNC_OFF)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_auto_sync", (int)auto_sync);
    size_t input_count = op->prototype.input_count;
    if (!TK_RESERVE(&runtime->allocator, &runtime->regions, tensor_count + 1) ||
        !TK_RESERVE(&runtime->allocator, &runtime->views, input_count + op->prototype.output_count))
        return TK_FAIL_NO_MEMORY(error);

    /* No field is left to an initialiser's zeroing, which would take a fifth of a tiny launch. */
    job->args.op = op;
    job->args.context = kernel->context ? kernel->context : op->context;
    job->args.key = tiling->key;
    job->args.params = dispatch->params;
    job->args.layout = dispatch->layout;
    job->args.inputs = runtime->views.items;
    job->args.outputs = runtime->views.items + input_count;
    job->args.deterministic = tiling->deterministic;
    job->runtime = runtime;
    job->kernel = kernel;
    job->checked = options->checked;
    atomic_init(&job->failed, false);
    job->grid = (tk_grid){.platform = tiling->platform,
                          .blocks = (uint32_t)tiling->blocks,
                          .checked = options->checked && !kernel->host_only,
                          .manual_sync = auto_sync == TK_AUTO_SYNC_OFF,
                          .batch_mode = tiling->schedule_mode == TK_SCHEDULE_BATCH,
                          .scripted = kernel->driver != NULL,
                          .regions = runtime->regions.items,
                          .region_count = tensor_count + 1,
                          .cancelled = &runtime->cancelled,
                          .barrier = kernel->run && kernel->uses_sync_all ? tk_wait_at_barrier : NULL,
                          .wait_turn = tiling->deterministic ? tk_wait_turn : NULL,
                          .trace = options->trace,
                          .trace_context = options->trace_context,
                          .allocator = &runtime->allocator,
                          .reporter = tk_runtime_reporter(runtime, options),
                          .locator = {op->locator.place, op->locator.context, (uintptr_t)kernel->run},
                          .combining = false,
                          .checker = NULL,
                          .tracer = NULL};
    return TK_OK;
}

/* Stores enough elements to fill whole bytes, and then doubles what is there. */
static tk_status fill(const tk_region *region, tk_scalar value, tk_error *error) {
    enum { SEED_COUNT = 8 };
    _Alignas(16) char seed[SEED_COUNT * 16] = {0};
    for (size_t i = 0; i < SEED_COUNT; i++)
        TK_TRY(tk_scalar_store(region->dtype, seed, i, value, error));
    size_t filled = TK_MIN(region->size, (size_t)tk_dtype_bits(region->dtype));
    memcpy(region->data, seed, filled);
    for (; filled && filled < region->size; filled *= 2)
        memcpy((char *)region->data + filled, region->data, TK_MIN(filled, region->size - filled));
    return TK_OK;
}

static bool is_also_an_input(const tk_job *job, const tk_region *output) {
    for (size_t i = 0; i < job->starts[job->args.op->prototype.input_count]; i++)
        if (job->grid.regions[i].data == output->data)
            return true;
    return false;
}

static tk_status ready_output(const tk_job *job, const tk_operand *output, tk_region *region,
                              tk_error *error) {
    region->role = TK_REGION_OUTPUT;
    if (output->initial.kind == TK_KIND_OPAQUE) {
        if (job->grid.checked && is_also_an_input(job, region))
            region->role = TK_REGION_UPDATED;
        return TK_OK;
    }
    if (region->size && is_also_an_input(job, region))
        return TK_FAIL(error, TK_INVALID,
                       "output '%s' starts from an initial value, so it cannot be an input too",
                       output->name);
    region->role = TK_REGION_UPDATED;
    return fill(region, output->initial, error);
}

/* Assigning the view whole would build it on the stack, and stall on reading it back. */
static void set_view(tk_view *view, const tk_region *regions, size_t index) {
    tk_view made = tk_region_view(&regions[index], (uint32_t)index);
    view->data = made.data;
    view->size = made.size;
    view->dtype = made.dtype;
    view->space = made.space;
    view->origin = made.origin;
    view->lease = made.lease;
}

static void open_input(const tk_job *job, size_t input) {
    for (size_t i = job->starts[input]; i < job->starts[input + 1]; i++)
        job->runtime->regions.items[i].role = TK_REGION_UPDATED;
    if (tk_op_input(job->args.op, input)->presence != TK_DYNAMIC)
        job->runtime->views.items[input] = tk_args_member(&job->args, input, 0);
}

/* An output that is an input lies in the input's region, so that checked mode sees one memory. */
static tk_status join_in_place(const tk_job *job, size_t output, size_t input, tk_error *error) {
    const tk_args *args = &job->args;
    size_t count = tk_args_member_count(args, input);
    bool same = count == tk_args_output_count(args, output);
    for (size_t i = 0; same && i < count; i++) {
        tk_view read = tk_args_member(args, input, i), written = tk_args_output_member(args, output, i);
        same = read.size == written.size && (read.data == written.data || !read.size);
    }
    if (!same)
        return TK_FAIL(error, TK_MISMATCH,
                       "output '%s' is the input of that name, so give the same memory for both",
                       tk_op_input(args->op, input)->name);
    open_input(job, input);
    if (tk_op_input(args->op, input)->presence != TK_DYNAMIC)
        job->runtime->views.items[args->op->prototype.input_count + output] =
            tk_args_output_member(args, output, 0);
    return TK_OK;
}

/* Lets the kernel write to the inputs that it updates: those that are outputs too or, with no outputs, all.
 */
__attribute__((cold)) static tk_status open_inputs(const tk_job *job, tk_error *error) {
    const tk_prototype *prototype = &job->args.op->prototype;
    for (size_t input = 0; prototype->output_count == 0 && input < prototype->input_count; input++)
        open_input(job, input);
    for (size_t output = 0, input; output < prototype->output_count; output++)
        if (tk_op_output_is_input(job->args.op, output, &input))
            TK_TRY(join_in_place(job, output, input, error));
    return TK_OK;
}

static tk_status make_views(tk_job *job, tk_error *error) {
    const tk_prototype *prototype = &job->args.op->prototype;
    tk_region *regions = job->runtime->regions.items;
    tk_view *views = job->runtime->views.items;
    for (size_t i = 0, count = prototype->input_count + prototype->output_count; i < count; i++) {
        const tk_operand *operand = &prototype->usual.operands[i];
        size_t first = job->starts[i], end = job->starts[i + 1];
        if (i >= prototype->input_count)
            for (size_t region = first; region < end; region++)
                TK_TRY(ready_output(job, operand, &regions[region], error));
        if (first == end)
            views[i] = (tk_view){0};
        else if (operand->presence != TK_DYNAMIC)
            set_view(&views[i], regions, first);
    }
    return prototype->in_place || prototype->output_count == 0 ? open_inputs(job, error) : TK_OK;
}

static tk_status make_workspace(tk_job *job, size_t size, tk_error *error) {
    tk_runtime *runtime = job->runtime;
    if (job->args.op->find_kernel &&
        __builtin_add_overflow(size, job->grid.platform->system_workspace, &size))
        size = SIZE_MAX;
    if (!tk_scratch_reserve(runtime, &runtime->workspace, size))
        return TK_FAIL(error, TK_NO_MEMORY, "out of memory for a workspace of %zu bytes", size);
    if (job->grid.scripted)
        memset(runtime->workspace.bytes, 0, size);
    size_t index = job->grid.region_count - 1;
    runtime->regions.items[index] =
        (tk_region){"workspace", runtime->workspace.bytes, size, TK_UINT8, TK_REGION_WORKSPACE};
    set_view(&job->args.workspace, runtime->regions.items, index);
    return TK_OK;
}

static void check_input_values(const tk_job *job) {
    for (size_t i = 0; i < job->starts[job->args.op->prototype.input_count]; i++) {
        tk_view values = tk_region_view(&job->grid.regions[i], (uint32_t)i);
        tk_limits_check_values(job->args.op, job->grid.regions[i].name, &values, &job->grid.reporter);
    }
}

tk_status tk_job_run(tk_job *job, size_t workspace, tk_error *error) {
    TK_TRY(make_workspace(job, workspace, error));
    TK_TRY(make_views(job, error));
    if (job->checked && job->args.op->catalogued)
        check_input_values(job);
    TK_TRY(tk_grid_begin(&job->grid, error));
    return tk_grid_end(&job->grid, tk_schedule(job, error), error);
}

/* ---- What a kernel asks of its arguments ---- */

uint64_t tk_args_param(tk_core *core, const tk_args *args, const char *name) {
    const tk_template *key_template = args->op->key_template;
    size_t index;
    tk_error error;
    if (!key_template)
        tk_core_fail(tk_core_at(core, NULL, 0), TK_NOT_FOUND, "there is no template, and so no parameter %s",
                     name);
    else if (tk_template_find_param(key_template, name, &index, &error) != TK_OK)
        tk_core_fail(tk_core_at(core, NULL, 0), error.status, "%s", error.message);
    else
        return args->params[index];
    return 0;
}

size_t tk_args_member_count(const tk_args *args, size_t input) {
    const tk_job *job = (const tk_job *)args;
    return input < args->op->prototype.input_count ? job->starts[input + 1] - job->starts[input] : 0;
}

tk_view tk_args_member(const tk_args *args, size_t input, size_t member) {
    const tk_job *job = (const tk_job *)args;
    if (member >= tk_args_member_count(args, input))
        return (tk_view){0};
    size_t index = job->starts[input] + member;
    return tk_region_view(&job->grid.regions[index], (uint32_t)index);
}

size_t tk_args_output_count(const tk_args *args, size_t output) {
    const size_t *starts = ((const tk_job *)args)->starts + args->op->prototype.input_count;
    return output < args->op->prototype.output_count ? starts[output + 1] - starts[output] : 0;
}

tk_view tk_args_output_member(const tk_args *args, size_t output, size_t member) {
    const tk_job *job = (const tk_job *)args;
    if (member >= tk_args_output_count(args, output))
        return (tk_view){0};
    size_t operand = args->op->prototype.input_count + output, owner = operand;
    tk_op_output_is_input(args->op, output, &owner);
    return tk_region_view(&job->grid.regions[job->starts[operand] + member],
                          (uint32_t)(job->starts[owner] + member));
}
