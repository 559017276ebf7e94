/* A runtime from the inside, and the job that it runs:
 *
 *     launch.c, direct.c   check a caller's arguments, and describe them as a job
 *     job.c                gives the job its views, workspace and grid
 *     schedule.c           runs its blocks, a round for each barrier
 *     c_driver.c           starts, resumes and destroys the blocks of a C kernel
 *     threads.c            runs the SIMT threads of a block */
#ifndef TK_RUNTIME_RUNTIME_H
#define TK_RUNTIME_RUNTIME_H

#include "core/call.h"

#include <tilekey/runtime.h>

#include "runtime/fiber.h"
#include "runtime/op.h"
#include "runtime/pacer.h"
#include "runtime/pool.h"

typedef struct tk_job tk_job;

/* Where one block lives from its start to its end. It is the `driver` of its core. */
typedef struct tk_slot {
    tk_core *core;
    tk_fiber *fiber; /* NULL until a kernel uses SyncAll */
    tk_job *job;
    void *state;                   /* the driver's */
    struct tk_thread_run *threads; /* while SIMT threads run */
    size_t lane;
    uint32_t block;
    bool live;      /* started, and not yet destroyed */
    bool abandoned; /* being destroyed at a barrier */
    bool used_local;
    tk_status status; /* of the block, if it failed */
    tk_error error;
    char name[24]; /* for a watcher */
} tk_slot;

/* Memory that only grows, and whose contents do not outlast a launch. */
typedef struct tk_scratch {
    void *bytes;
    size_t capacity;
} tk_scratch;

/* What belongs to one of the runtime's threads. It fills a cache line. */
typedef struct tk_lane {
    struct tk_crew *crew; /* NULL until SIMT threads wait for one another */
    atomic_uint block;    /* the lowest that the thread may be running, or UINT32_MAX */
    char padding[64 - sizeof(struct tk_crew *) - sizeof(atomic_uint)];
} tk_lane;

struct tk_runtime {
    tk_allocator allocator;
    tk_reporter reporter;
    size_t threads, stack_size;
    atomic_bool busy, cancelled;

    TK_ARRAY(tk_region) regions;
    TK_ARRAY(tk_view) views;
    TK_ARRAY(size_t) starts;
    tk_scratch lists, data, workspace;

    TK_ARRAY(tk_slot *) slots;
    tk_lane *lanes;
    tk_pool pool;
    tk_pacer pacer;
};

struct tk_job {
    tk_args args; /* first, so that the functions of kernel.h find the rest */
    tk_runtime *runtime;
    const tk_kernel *kernel;
    const size_t *starts; /* operand i has the regions from starts[i] up to starts[i + 1] */
    size_t bytes;         /* of all regions */
    bool checked;         /* as the caller asked; the grid of a host-only kernel never is */
    tk_grid grid;

    /* The rest is the scheduler's. */
    const tk_kernel_driver *driver;
    void *driver_state;
    size_t lanes, slot_count;
    bool slot_per_block;
    atomic_uint next_block, parked;
    atomic_bool failed;
};

/* ---- runtime.c ---- */

/* A launch lies between these two. tk_runtime_leave takes a cancellation, and returns the final status. */
tk_status tk_runtime_enter(tk_runtime *runtime, tk_error *error);
tk_status tk_runtime_leave(tk_runtime *runtime, tk_status status, tk_error *error);

/* These give false when memory runs out. */
bool tk_scratch_reserve(tk_runtime *runtime, tk_scratch *scratch, size_t size);
bool tk_runtime_reserve_slots(tk_runtime *runtime, size_t count, bool with_fibers);

/* The options' reporter, or else the runtime's. */
static inline tk_reporter tk_runtime_reporter(const tk_runtime *runtime, const tk_launch_options *options) {
    return options->on_diagnostic ? TK_REPORTER(options) : runtime->reporter;
}

/* ---- job.c ---- */

/* Starts a job from its tiling and dispatch, with room in the runtime for `tensor_count` regions. The caller
 * sets `starts`, those regions, `args.data`, and the view of each dynamic operand. */
tk_status tk_job_open(tk_job *job, tk_runtime *runtime, const tk_tiling *tiling, const tk_dispatch *dispatch,
                      const tk_kernel *kernel, size_t tensor_count, const tk_launch_options *options,
                      tk_error *error);

static inline tk_view tk_list_view(void *bytes, size_t size) {
    return (tk_view){bytes, size, TK_UINT64, TK_SPACE_INPUT, TK_NO_REGION, 0};
}

tk_status tk_job_run(tk_job *job, size_t workspace, tk_error *error);

/* ---- schedule.c ---- */

tk_status tk_schedule(tk_job *job, tk_error *error);

/* The grid's `wait_turn`. */
tk_block_hook tk_wait_turn;

/* ---- c_driver.c ---- */

/* Their context is the job. */
extern const tk_kernel_driver tk_plain_driver, tk_fiber_driver;

/* The grid's `barrier`, for tk_fiber_driver. */
tk_block_hook tk_wait_at_barrier;

/* ---- threads.c ---- */

void tk_crew_free(const tk_allocator *allocator, struct tk_crew *crew);

#endif
