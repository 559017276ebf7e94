/* Running a job's blocks in rounds. In a round every block runs as far as its next barrier or its end, and
 * the threads claim blocks in ascending order.
 *
 * A block keeps its slot while it waits at a barrier. Otherwise the next block takes the slot over, and finds
 * its unified buffer in the cache. */
#include "runtime/runtime.h"

#include <inttypes.h>

#include "base/error.h"
#include "runtime/clock.h"

/* ---- One block ---- */

static void destroy_block(tk_job *job, tk_slot *slot, bool abandoned) {
    slot->abandoned = abandoned;
    job->driver->destroy(job->driver_state, slot->state);
    slot->live = slot->abandoned = false;
}

static tk_status park(tk_job *job, tk_slot *slot) {
    const tk_platform *platform = job->grid.platform;
    if (job->kernel->driver)
        tk_core_arrive(slot->core);
    if (job->grid.blocks > platform->vector_cores)
        tk_call_fault(slot->core, TK_FINDING(SYNC_ALL_BLOCKS),
                      "use no more blocks than the platform's vector_cores",
                      "%" PRIu32 " blocks cannot all meet on the %" PRIu32 " vector cores of %s",
                      job->grid.blocks, platform->vector_cores, platform->name);
    if (slot->core->status != TK_OK)
        return tk_core_end(slot->core, &slot->error);
    atomic_fetch_add_explicit(&job->parked, 1, memory_order_relaxed);
    return TK_OK;
}

static tk_status advance(tk_job *job, tk_slot *slot, uint32_t block) {
    if (!slot->live) {
        slot->job = job;
        slot->block = block;
        tk_core_begin(slot->core, &job->grid, block, slot);
        TK_TRY(job->driver->start(job->driver_state, slot->core, &slot->state, &slot->error));
        slot->live = true;
    }
    bool done = false;
    tk_status status = job->driver->resume(job->driver_state, slot->state, &done, &slot->error);
    if (status == TK_OK && !done)
        return park(job, slot);
    slot->used_local |= slot->core->uses_local;
    destroy_block(job, slot, false);
    return status == TK_OK ? tk_core_end(slot->core, &slot->error) : status;
}

/* A driver's blocks run in order on one thread, so each takes the first slot that no waiting block holds. */
static size_t slot_index(const tk_job *job, size_t lane, uint32_t block) {
    if (job->slot_per_block)
        return block;
    return job->kernel->driver ? atomic_load_explicit(&job->parked, memory_order_relaxed) : lane;
}

/* False if the round should stop. */
static bool run_block(tk_job *job, size_t lane, uint32_t block) {
    tk_runtime *runtime = job->runtime;
    if (atomic_load_explicit(&runtime->cancelled, memory_order_relaxed) ||
        atomic_load_explicit(&job->failed, memory_order_relaxed))
        return false;
    tk_slot *slot = runtime->slots.items[slot_index(job, lane, block)];
    slot->lane = lane;
    slot->status = advance(job, slot, block);
    if (slot->status == TK_OK)
        return true;
    atomic_store_explicit(&job->failed, true, memory_order_relaxed);
    return false;
}

/* ---- One round ---- */

/* Returns how many blocks it ran. A lane shows a lower bound before it claims, so that no block hides from
 * tk_wait_turn between being claimed and being shown. */
static size_t claim_blocks(tk_job *job, size_t lane) {
    atomic_uint *shown = &job->runtime->lanes[lane].block;
    size_t count = 0;
    *shown = 0;
    for (uint32_t block; (block = job->next_block++) < job->grid.blocks; count++) {
        atomic_store_explicit(shown, block, memory_order_release);
        if (!run_block(job, lane, block))
            break;
    }
    *shown = UINT32_MAX;
    return count;
}

static void help(void *job, size_t lane) {
    claim_blocks(job, lane);
}

tk_status tk_wait_turn(void *driver) {
    const tk_slot *slot = driver;
    for (size_t lane = 0; lane < slot->job->lanes; lane++) {
        const atomic_uint *shown = &slot->job->runtime->lanes[lane].block;
        for (uint64_t start = *shown < slot->block ? tk_now_ns() : 0; *shown < slot->block;)
            if (tk_now_ns() - start > TK_SPIN_NS)
                nanosleep(&(struct timespec){.tv_nsec = TK_SPIN_NS}, NULL);
    }
    return TK_OK;
}

static void share_blocks(tk_job *job, tk_pace *pace, uint32_t first, size_t helpers) {
    tk_pool *pool = &job->runtime->pool;
    job->next_block = first;
    uint64_t start = tk_now_ns();
    tk_pool_offer(pool, help, job, helpers);
    uint64_t own_start = tk_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    size_t own = claim_blocks(job, 0);
    uint64_t own_ns = tk_clock_ns(CLOCK_THREAD_CPUTIME_ID) - own_start;
    tk_pool_withdraw(pool);
    tk_pace_ran_shared(pace, job->grid.blocks - first, tk_now_ns() - start, own, own_ns);
}

/* In the first round of its kind, the caller looks at the clock after 1, 2, 4... blocks. */
static void run_paced(tk_job *job, tk_pace *pace) {
    uint32_t blocks = job->grid.blocks;
    uint64_t start = tk_now_ns();
    for (uint32_t block = 0; block < blocks; block++) {
        if (block == 0 || (!pace->latest_ns && (block & (block - 1)) == 0)) {
            if (block)
                tk_pace_ran_alone(pace, block, blocks, tk_now_ns() - start);
            size_t helpers = tk_pace_helpers(pace, blocks - block);
            if (helpers) {
                share_blocks(job, pace, block, TK_MIN(helpers, job->lanes - 1));
                return;
            }
        }
        if (!run_block(job, 0, block))
            return;
    }
    tk_pace_ran_alone(pace, blocks, blocks, tk_now_ns() - start);
}

static tk_pace *find_pace(tk_job *job, size_t round) {
    const uint64_t parts[] = {(uintptr_t)job->kernel, job->args.key, job->bytes, job->grid.blocks, round};
    uint64_t kind = 0;
    for (size_t i = 0; i < TK_COUNT_OF(parts); i++)
        kind = (kind + parts[i]) * 0x9E3779B97F4A7C15U;
    return tk_pacer_find(&job->runtime->pacer, kind, job->bytes, job->grid.blocks);
}

static void run_round(tk_job *job, size_t round) {
    tk_pace *pace = job->lanes > 1 ? find_pace(job, round) : NULL;
    if (pace) {
        run_paced(job, pace);
        return;
    }
    for (uint32_t block = 0; block < job->grid.blocks && run_block(job, 0, block);)
        block++;
}

/* ---- All rounds ---- */

/* The failure of the lowest block, so that the message does not depend on which thread was first. */
static tk_status take_failure(tk_job *job, tk_error *error) {
    const tk_slot *lowest = NULL;
    tk_status status = TK_OK;
    for (size_t i = 0; i < job->slot_count; i++) {
        tk_slot *slot = job->runtime->slots.items[i];
        if (slot->status != TK_OK && (!lowest || slot->block < lowest->block)) {
            lowest = slot;
            status = slot->status;
        }
        slot->status = TK_OK;
    }
    return TK_FAIL(error, status, "%s", lowest ? lowest->error.message : "");
}

static tk_status fail_early_exit(tk_job *job, tk_error *error) {
    tk_slot **slots = job->runtime->slots.items;
    uint32_t gone = 0, waiting = 0;
    while (slots[gone]->live && slots[gone]->block == gone)
        gone++;
    while (!slots[waiting]->live)
        waiting++;
    tk_call_fault(slots[waiting]->core, TK_FINDING(EARLY_EXIT),
                  "let every block reach every SyncAll, even one with no work",
                  "block %" PRIu32 " has ended without coming here, so the device would wait for ever", gone);
    return tk_core_end(slots[waiting]->core, error);
}

static tk_status run_rounds(tk_job *job, tk_error *error) {
    for (size_t round = 0;; round++) {
        atomic_store_explicit(&job->parked, 0, memory_order_relaxed);
        run_round(job, round);
        if (job->failed)
            return take_failure(job, error);
        if (job->runtime->cancelled)
            return TK_CANCELLED; /* tk_runtime_leave says so */
        if (job->parked == 0)
            return TK_OK;
        if (job->parked < job->grid.blocks)
            return fail_early_exit(job, error);
        tk_grid_release(&job->grid);
        job->slot_per_block = true;
    }
}

static bool provide(tk_job *job) {
    tk_runtime *runtime = job->runtime;
    const tk_kernel *kernel = job->kernel;
    bool alone = kernel->driver || job->grid.checked || job->grid.trace;
    job->lanes = alone ? 1 : TK_MIN(runtime->threads, job->grid.blocks);
    if (job->lanes > runtime->pool.thread_count + 1) {
        tk_pool_grow(&runtime->pool, job->lanes - 1);
        job->lanes = runtime->pool.thread_count + 1;
    }
    job->driver = kernel->driver          ? kernel->driver
                  : kernel->uses_sync_all ? &tk_fiber_driver
                                          : &tk_plain_driver;
    /* With more blocks than cores, the first that waits fails the launch. */
    bool may_wait = job->driver != &tk_plain_driver && job->grid.blocks <= job->grid.platform->vector_cores;
    job->slot_per_block = may_wait && !kernel->driver;
    job->slot_count = may_wait ? job->grid.blocks : job->lanes;
    return tk_runtime_reserve_slots(runtime, job->slot_count, job->driver == &tk_fiber_driver);
}

/* A lane that sat this launch out may join the next, which must then find its unified buffer ready. */
static void ready_idle_lanes(tk_job *job) {
    tk_slot **slots = job->runtime->slots.items;
    bool needed = false;
    for (size_t lane = 0; lane < job->lanes; lane++)
        needed |= slots[lane]->used_local;
    for (size_t lane = 0; needed && lane < job->lanes; lane++) {
        if (!slots[lane]->used_local)
            tk_core_reserve(slots[lane]->core, job->grid.platform);
        slots[lane]->used_local = false;
    }
}

tk_status tk_schedule(tk_job *job, tk_error *error) {
    if (!provide(job))
        return TK_FAIL_NO_MEMORY(error);
    void *context = job->kernel->driver ? job->args.context : job;
    TK_TRY(job->driver->begin(context, &job->args, &job->driver_state, error));
    tk_status status = run_rounds(job, error);
    for (size_t i = 0; status != TK_OK && i < job->slot_count; i++)
        if (job->runtime->slots.items[i]->live)
            destroy_block(job, job->runtime->slots.items[i], true);
    job->driver->end(job->driver_state);
    if (job->lanes > 1)
        ready_idle_lanes(job);
    return status;
}
