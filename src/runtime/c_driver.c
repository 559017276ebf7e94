/* C kernels behind the protocol of tk_kernel_driver. A block's state is its slot. A plain block runs to its
 * end in one resume; one that may meet SyncAll runs on the slot's fiber. */
#include "runtime/runtime.h"

#include <inttypes.h>
#include <stdio.h>

static void run_block(void *context) {
    tk_slot *slot = context;
    tk_status status = slot->job->kernel->run(slot->core, &slot->job->args);
    if (status != TK_OK)
        tk_core_fail(tk_core_at(slot->core, NULL, 0), status, "the kernel returned \"%s\"",
                     tk_status_text(status));
}

/* A block is watched from each resume to its pause, which lie on one thread. */
static const tk_watcher *enter(tk_slot *slot) {
    const tk_watcher *watcher = &slot->job->args.op->watcher;
    if (watcher->tell) {
        snprintf(slot->name, sizeof slot->name, "block %" PRIu32, slot->block);
        tk_watcher_tell(watcher, TK_WATCH_ENTER_KERNEL, slot->name);
    }
    return watcher;
}

static tk_status begin(void *job, const tk_args *args, void **launch, tk_error *error) {
    (void)error;
    tk_watcher_tell(&args->op->watcher, TK_WATCH_LAUNCH, NULL);
    *launch = job;
    return TK_OK;
}

static void end(void *job) {
    (void)job;
}

static tk_status start_plain(void *job, tk_core *core, void **block, tk_error *error) {
    (void)job, (void)error;
    *block = core->driver;
    return TK_OK;
}

/* A failure stays on the core, where tk_core_end finds it. */
static tk_status resume_plain(void *job, void *slot, bool *done, tk_error *error) {
    (void)job, (void)error;
    const tk_watcher *watcher = enter(slot);
    run_block(slot);
    tk_watcher_tell(watcher, TK_WATCH_LEAVE, NULL);
    *done = true;
    return TK_OK;
}

static void destroy_plain(void *job, void *slot) {
    (void)job, (void)slot;
}

const tk_kernel_driver tk_plain_driver = {begin, start_plain, resume_plain, destroy_plain, end};

static tk_status start_on_fiber(void *job, tk_core *core, void **block, tk_error *error) {
    tk_slot *slot = core->driver;
    tk_fiber_load(slot->fiber, run_block, slot);
    return start_plain(job, core, block, error);
}

static tk_status resume_fiber(void *job, void *block, bool *done, tk_error *error) {
    (void)job, (void)error;
    tk_slot *slot = block;
    const tk_watcher *watcher = enter(slot);
    *done = tk_fiber_resume(slot->fiber);
    tk_watcher_tell(watcher, TK_WATCH_LEAVE, NULL);
    return TK_OK;
}

tk_status tk_wait_at_barrier(void *driver) {
    tk_slot *slot = driver;
    tk_fiber_pause(slot->fiber);
    return slot->abandoned ? TK_CANCELLED : TK_OK;
}

/* A block that waits is failed and let run to its end, so that it can free what it holds. */
static void destroy_on_fiber(void *job, void *block) {
    (void)job;
    tk_slot *slot = block;
    if (slot->abandoned)
        tk_fiber_resume(slot->fiber);
}

const tk_kernel_driver tk_fiber_driver = {begin, start_on_fiber, resume_fiber, destroy_on_fiber, end};
