/* SIMT threads that wait for one another.
 *
 * The first thread to wait is the *host*. It stays on the block's own stack, and whenever it waits, it runs
 * the later threads from there, each on a fiber. Warps take turns, and each runs until all of its threads
 * stand at a barrier or have ended. So when a warp's turn comes round again, the barrier has been met. */
#include "runtime/runtime.h"

#include <inttypes.h>

#include <tilekey/simt.h>

#include "core/calls.h"
#include "core/check/threads.h"
#include "core/sync.h"

enum { WARPS = TK_SIMT_MAX_THREADS / TK_WARP_SIZE };

/* A finding is put into words on the thread's stack, which needs far more than the thread itself. */
enum { STACK_SIZE = 256 * 1024 };

typedef struct tk_crew {
    tk_fiber *fibers[TK_SIMT_MAX_THREADS]; /* by thread, from its start to its end */
    tk_fiber *idle[TK_SIMT_MAX_THREADS];
    size_t idle_count;

    uint32_t host, running, unfinished; /* the last does not count the host */
    uint32_t waiting[WARPS];            /* the lanes that go on in each warp's next turn */

    /* The warp whose turn it is. */
    uint32_t warp, ready, exchanging;
    uint32_t places[TK_WARP_SIZE];
    uint64_t offers[TK_WARP_SIZE];
    tk_warp exchanged;
} tk_crew;

/* One tk_run_threads. */
typedef struct tk_thread_run {
    tk_core *core;
    uint32_t count;
    tk_threads_fn *function;
    void *context;
    tk_crew *crew; /* NULL until a thread waits */
} tk_thread_run;

void tk_crew_free(const tk_allocator *allocator, tk_crew *crew) {
    for (size_t i = 0; crew && i < crew->idle_count; i++)
        tk_fiber_free(allocator, crew->idle[i]);
    tk_free(allocator, crew);
}

static uint32_t lane_bit(uint32_t thread) {
    return 1U << thread % TK_WARP_SIZE;
}

/* ---- Taking turns ---- */

/* The lanes of a branch come earlier in the source than those that went round it, and must catch up. */
static void release_exchange(tk_crew *crew) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t lane = 0; lane < TK_WARP_SIZE; lane++)
        if (crew->exchanging & lane_bit(lane))
            lowest = TK_MIN(lowest, crew->places[lane]);
    for (uint32_t lane = 0; lane < TK_WARP_SIZE; lane++)
        if (crew->exchanging & lane_bit(lane) && crew->places[lane] == lowest) {
            crew->ready |= lane_bit(lane);
            crew->exchanged.values[lane] = crew->offers[lane];
        }
    crew->exchanged.active = crew->ready;
    crew->exchanging &= ~crew->ready;
}

/* Some thread must be unfinished. */
static uint32_t next_thread(const tk_thread_run *run) {
    tk_crew *crew = run->crew;
    if (!crew->ready && crew->exchanging)
        release_exchange(crew);
    while (!crew->ready) {
        if (++crew->warp * TK_WARP_SIZE >= run->count) {
            crew->warp = 0;
            tk_call_begin(run->core, "asc_syncthreads", TK_PIPE_V); /* for the trace, and cancellation */
        }
        crew->ready = crew->waiting[crew->warp];
        crew->waiting[crew->warp] = 0;
    }
    uint32_t lane = (uint32_t)__builtin_ctz(crew->ready);
    crew->ready &= ~lane_bit(lane);
    return crew->warp * TK_WARP_SIZE + lane;
}

static void run_on_fiber(void *context) {
    const tk_thread_run *run = context;
    run->function(run->context, run->crew->running, run->crew->running + 1);
}

/* NULL once the block has failed, since a thread that has not started need not. */
static tk_fiber *start_thread(tk_thread_run *run) {
    tk_crew *crew = run->crew;
    if (run->core->status != TK_OK)
        return NULL;
    tk_fiber *fiber = crew->idle_count ? crew->idle[--crew->idle_count]
                                       : tk_fiber_new(&run->core->allocator, STACK_SIZE, false);
    if (fiber)
        tk_fiber_load(fiber, run_on_fiber, run);
    else
        tk_call_out_of_memory(run->core);
    return fiber;
}

static void advance(tk_thread_run *run, uint32_t thread) {
    tk_crew *crew = run->crew;
    tk_fiber *fiber = crew->fibers[thread] ? crew->fibers[thread] : start_thread(run);
    crew->fibers[thread] = fiber;
    crew->running = thread;
    if (fiber && !tk_fiber_resume(fiber))
        return;
    if (fiber)
        crew->idle[crew->idle_count++] = fiber;
    crew->fibers[thread] = NULL;
    crew->unfinished--;
}

static void await_turn(tk_thread_run *run, uint32_t thread) {
    if (thread != run->crew->host) {
        tk_fiber_pause(run->crew->fibers[thread]);
        return;
    }
    for (uint32_t next; (next = next_thread(run)) != thread;)
        advance(run, next);
    run->crew->running = thread;
}

/* A crew is the lane's and not the block's, since no block pauses while its threads run. */
static bool take_crew(tk_thread_run *run, const tk_slot *slot, uint32_t host) {
    tk_crew **kept = &slot->job->runtime->lanes[slot->lane].crew;
    if (!*kept && !(*kept = tk_alloc(&run->core->allocator, 1, sizeof **kept)))
        return tk_call_out_of_memory(run->core);
    tk_crew *crew = run->crew = *kept;
    crew->host = crew->running = host;
    crew->unfinished = run->count - host - 1;
    for (uint32_t thread = host + 1; thread < run->count; thread++)
        crew->waiting[thread / TK_WARP_SIZE] |= lane_bit(thread);
    crew->warp = host / TK_WARP_SIZE;
    crew->ready = crew->waiting[crew->warp];
    crew->waiting[crew->warp] = 0;
    return true;
}

/* NULL if the block has failed. */
static tk_thread_run *begin_waiting(tk_core *core, const char *call, uint32_t thread) {
    tk_slot *slot = core->driver;
    tk_thread_run *run = slot->threads;
    if (!run || thread >= run->count || (run->crew && thread != run->crew->running)) {
        core->call = call;
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "call it inside a SIMT function",
                      "thread %" PRIu32 " is not running", thread);
    }
    return run && core->status == TK_OK && (run->crew || take_crew(run, slot, thread)) ? run : NULL;
}

/* ---- The calls ---- */

void tk_sync_threads(tk_core *core, uint32_t thread) {
    tk_thread_run *run = begin_waiting(core, "asc_syncthreads", thread);
    if (!run)
        return;
    run->crew->waiting[thread / TK_WARP_SIZE] |= lane_bit(thread);
    await_turn(run, thread);
}

const tk_warp *tk_warp_exchange(tk_core *core, uint32_t thread, uint32_t place, uint64_t value) {
    tk_thread_run *run = begin_waiting(core, "a warp call", thread);
    if (!run)
        return NULL;
    run->crew->exchanging |= lane_bit(thread);
    run->crew->places[thread % TK_WARP_SIZE] = place;
    run->crew->offers[thread % TK_WARP_SIZE] = value;
    await_turn(run, thread);
    return core->status == TK_OK ? &run->crew->exchanged : NULL;
}

static bool check_run(tk_core *core, const tk_slot *slot, uint32_t count) {
    if (slot->threads)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "call the function directly",
                             "a thread cannot start threads");
    if (count > TK_SIMT_MAX_THREADS)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "let each thread take several elements",
                             "%" PRIu32 " threads are asked for; a block has at most %d", count,
                             TK_SIMT_MAX_THREADS);
    return tk_call_needs_950(core, "SIMT threads");
}

void tk_run_threads(tk_core *core, uint32_t count, tk_threads_fn *run, void *context) {
    tk_slot *slot = core->driver;
    if (!tk_call_begin(core, "asc_vf_call", TK_PIPE_V) || !check_run(core, slot, count) || count == 0 ||
        (core->grid->wait_turn && !tk_core_wait(core, core->grid->wait_turn)))
        return;
    tk_thread_run threads = {core, count, run, context, NULL};
    slot->threads = &threads;
    run(context, 0, count);
    while (threads.crew && threads.crew->unfinished > 0)
        advance(&threads, next_thread(&threads));
    slot->threads = NULL;
    if (core->checked)
        tk_threads_settle(core);
}
