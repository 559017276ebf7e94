/* tk_program_launch: a job whose regions are a program's allocations, for an operator that has no operands.
 */
#include "runtime/runtime.h"

#include <tilekey/program.h>

#include "base/error.h"
#include "base/options.h"
#include "import/lines.h"
#include "runtime/plan.h"

static const tk_region_role roles[] = {[TK_MEMORY_FILLED] = TK_REGION_FILLED,
                                       [TK_MEMORY_NEW] = TK_REGION_NEW,
                                       [TK_MEMORY_SCRATCH] = TK_REGION_SCRATCH,
                                       [TK_MEMORY_READ_ONLY] = TK_REGION_INPUT};

/* Blocks may fail at once, so this keeps to the default allocator. */
static void place(void *program, const void *address, const tk_diagnostic *finding, const tk_reporter *then) {
    tk_import_options options = *(const tk_import_options *)program;
    options.allocator = NULL;
    tk_lines_place_call(NULL, &options, address, finding, then);
}

static tk_status add_regions(tk_job *job, const tk_program_call *call, tk_error *error) {
    job->bytes = 0;
    for (size_t i = 0; i < call->memory_count; i++) {
        const tk_memory *memory = &call->memories[i];
        if (!memory->name || !memory->data || (unsigned)memory->use >= TK_COUNT_OF(roles))
            return TK_FAIL(error, TK_INVALID, "memory %zu needs a name, data and a tk_memory_use", i);
        job->runtime->regions.items[i] =
            (tk_region){memory->name, memory->data, memory->size, TK_UINT8, roles[memory->use]};
        job->bytes += memory->use == TK_MEMORY_READ_ONLY ? 0 : memory->size;
    }
    return TK_OK;
}

static tk_status launch(tk_runtime *runtime, const tk_op *op, const tk_program_call *call,
                        const tk_launch_options *options, tk_error *error) {
    /* A program asks for batch mode by a qualifier, of which compiling leaves no trace. */
    tk_tiling tiling = {.op = op,
                        .platform = call->platform ? call->platform : tk_platform_default(),
                        .key = call->key,
                        .blocks = call->blocks,
                        .schedule_mode = TK_SCHEDULE_BATCH};
    tk_reporter reporter = tk_runtime_reporter(runtime, options);
    TK_TRY(tk_platform_check(tiling.platform, error));
    TK_TRY(tk_check_grid(tiling.blocks, tiling.schedule_mode, &reporter, error));

    tk_kernel kernel = {.run = call->run, .context = call->context, .uses_sync_all = true};
    tk_dispatch dispatch = {.kernel = &kernel};
    tk_job job;
    TK_TRY(tk_job_open(&job, runtime, &tiling, &dispatch, &kernel, call->memory_count, options, error));
    job.starts = (const size_t[]){0};
    job.args.data = NULL;
    job.args.data_size = 0;
    TK_TRY(add_regions(&job, call, error));
    return tk_job_run(&job, call->workspace, error);
}

tk_status tk_program_launch(tk_runtime *runtime, const tk_program_call *given,
                            const tk_launch_options *given_options, tk_error *error) {
    tk_program_call call;
    tk_launch_options options;
    tk_import_options program;
    TK_TRY(TK_READ_OPTIONS(&call, given, program, error));
    TK_TRY(TK_READ_OPTIONS(&options, given_options, trace_context, error));
    TK_TRY(TK_READ_OPTIONS(&program, call.program, context, error));
    if (!call.name || !call.run || (call.memory_count > 0 && !call.memories))
        return TK_FAIL(error, TK_INVALID, "a launch needs a name, a kernel and its memories");

    tk_op op = {
        .name = call.name, .locator = {.place = place, .context = &program}, .watcher = program.watcher};
    tk_status status = tk_runtime_enter(runtime, error);
    if (status == TK_OK)
        status = tk_runtime_leave(runtime, launch(runtime, &op, &call, &options, error), error);
    return tk_op_blame(&op, status, error);
}
