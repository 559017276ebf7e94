/* The life of a runtime, and the memory that it keeps from one launch to the next. */
#include "runtime/runtime.h"

#include <sched.h>

#include "base/error.h"
#include "base/options.h"
#include "runtime/quota.h"

enum { DEFAULT_STACK_SIZE = 256 * 1024 };

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler may touch only lock-free atomics");

static size_t usable_processors(void) {
    cpu_set_t usable;
    /* The call fails only if the host has more processors than the set can hold. */
    size_t count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable)
                                                                     : TK_RUNTIME_MAX_THREADS;
    size_t quota = tk_cpu_quota("/proc/self");
    return TK_MIN(count, quota);
}

tk_status tk_runtime_new(const tk_runtime_options *given, tk_runtime **out, tk_error *error) {
    *out = NULL;
    tk_runtime_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, stack_size, error));
    TK_TRY(tk_check_items(&options, options.threads, TK_RUNTIME_MAX_THREADS, "threads", error));
    TK_TRY(tk_check_items(&options, options.stack_size, TK_RUNTIME_MAX_STACK, "bytes of stack", error));

    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    size_t threads = options.threads ? options.threads : usable_processors();
    tk_runtime *runtime =
        tk_alloc(&allocator, 1, sizeof *runtime + threads * (sizeof(tk_lane) + sizeof(pthread_t)));
    if (!runtime)
        return TK_FAIL_NO_MEMORY(error);
    runtime->allocator = allocator;
    runtime->reporter = TK_REPORTER(&options);
    runtime->threads = threads;
    runtime->stack_size = options.stack_size ? options.stack_size : DEFAULT_STACK_SIZE;
    runtime->lanes = (tk_lane *)(runtime + 1);
    for (size_t i = 0; i < threads; i++)
        atomic_init(&runtime->lanes[i].block, UINT32_MAX);
    tk_pool_open(&runtime->pool, (pthread_t *)(runtime->lanes + threads));
    *out = runtime;
    return TK_OK;
}

void tk_runtime_free(tk_runtime *runtime) {
    if (!runtime)
        return;
    const tk_allocator *allocator = &runtime->allocator;
    tk_pool_close(&runtime->pool);
    for (size_t i = 0; i < runtime->slots.count; i++) {
        tk_slot *slot = runtime->slots.items[i];
        tk_core_free(slot->core);
        tk_fiber_free(allocator, slot->fiber);
        tk_free(allocator, slot);
    }
    for (size_t i = 0; i < runtime->threads; i++)
        tk_crew_free(allocator, runtime->lanes[i].crew);
    tk_free(allocator, runtime->slots.items);
    tk_free(allocator, runtime->regions.items);
    tk_free(allocator, runtime->views.items);
    tk_free(allocator, runtime->starts.items);
    tk_free_aligned(allocator, runtime->lists.bytes);
    tk_free_aligned(allocator, runtime->data.bytes);
    tk_free_aligned(allocator, runtime->workspace.bytes);
    tk_free(allocator, runtime);
}

size_t tk_runtime_threads(const tk_runtime *runtime) {
    return runtime->threads;
}

void tk_runtime_cancel(tk_runtime *runtime) {
    atomic_store_explicit(&runtime->cancelled, true, memory_order_relaxed);
}

tk_status tk_runtime_enter(tk_runtime *runtime, tk_error *error) {
    if (!runtime)
        return TK_FAIL(error, TK_INVALID, "a launch needs a runtime, from tk_runtime_new");
    if (atomic_exchange_explicit(&runtime->busy, true, memory_order_acquire))
        return TK_FAIL(
            error, TK_INVALID,
            "the runtime is busy with another launch: a kernel cannot launch, and each thread needs "
            "a runtime of its own");
    return TK_OK;
}

tk_status tk_runtime_leave(tk_runtime *runtime, tk_status status, tk_error *error) {
    if (atomic_load_explicit(&runtime->cancelled, memory_order_relaxed)) {
        atomic_store_explicit(&runtime->cancelled, false, memory_order_relaxed);
        status = TK_FAIL(error, TK_CANCELLED, "the launch was cancelled");
    }
    atomic_store_explicit(&runtime->busy, false, memory_order_release);
    return status;
}

bool tk_scratch_reserve(tk_runtime *runtime, tk_scratch *scratch, size_t size) {
    if (scratch->bytes && size <= scratch->capacity)
        return true;
    tk_free_aligned(&runtime->allocator, scratch->bytes);
    scratch->bytes = tk_alloc_aligned(&runtime->allocator, size);
    scratch->capacity = size;
    return scratch->bytes != NULL;
}

static bool add_slot(tk_runtime *runtime) {
    tk_slot *slot = tk_alloc(&runtime->allocator, 1, sizeof *slot);
    tk_core *core = slot ? tk_core_new(&runtime->allocator) : NULL;
    if (core && TK_PUSH(&runtime->allocator, &runtime->slots, slot)) {
        slot->core = core;
        return true;
    }
    tk_core_free(core);
    tk_free(&runtime->allocator, slot);
    return false;
}

bool tk_runtime_reserve_slots(tk_runtime *runtime, size_t count, bool with_fibers) {
    while (runtime->slots.count < count)
        if (!add_slot(runtime))
            return false;
    for (size_t i = 0; with_fibers && i < count; i++) {
        tk_slot *slot = runtime->slots.items[i];
        if (!slot->fiber && !(slot->fiber = tk_fiber_new(&runtime->allocator, runtime->stack_size, true)))
            return false;
    }
    return true;
}
