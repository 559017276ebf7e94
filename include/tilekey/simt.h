/* The 950's SIMT threads, which run one function many times inside a block, on plain pointers.
 *
 * Threads run one after another on the caller's stack. Only once one of them waits for others do the later
 * ones get stacks of their own. All stay on the caller's thread. Each call here is on pipe V. */
#ifndef TILEKEY_SIMT_H
#define TILEKEY_SIMT_H

#include <tilekey/core.h>

TK_BEGIN_DECLS

#define TK_SIMT_MAX_THREADS 2048
#define TK_WARP_SIZE 32

/* Runs threads `first` to `end` - 1 in order, but returns early after one that has waited for others. */
typedef void tk_threads_fn(void *context, uint32_t first, uint32_t end);

/* Returns when all `count` threads have ended. In a deterministic launch, blocks do this in order. */
TK_API void tk_run_threads(tk_core *core, uint32_t count, tk_threads_fn *run, void *context);

/* Waits until every thread has called this or has ended. `thread` is the caller's number. */
TK_API void tk_sync_threads(tk_core *core, uint32_t thread);

/* What the threads of one warp gave to one exchange. */
typedef struct tk_warp {
    uint32_t active; /* a bit for each lane that took part */
    uint64_t values[TK_WARP_SIZE];
} tk_warp;

/* Waits until no thread of the warp can go on. Then those at the lowest `place`, such as a source line,
 * exchange their values. The result lasts until this thread next waits. NULL if the block has failed. */
TK_API const tk_warp *tk_warp_exchange(tk_core *core, uint32_t thread, uint32_t place, uint64_t value);

/* ---- Checked mode ---- */

typedef enum tk_thread_use { TK_THREAD_READS, TK_THREAD_WRITES, TK_THREAD_UPDATES } tk_thread_use;

typedef struct tk_extent {
    uintptr_t start;
    size_t size;
} tk_extent;

/* Gives the memory around `address` that is the kernel's own, such as its constants, or an empty extent. */
typedef tk_extent tk_own_memory_fn(const void *address);

/* Judges an access that a thread is about to make, and must not make if this fails the block. Until
 * tk_run_threads returns, the same use of the extent that it gives need not be told. `find_own` may be NULL.
 */
TK_API tk_extent tk_thread_access(tk_core *core, const void *address, size_t size, tk_thread_use use,
                                  tk_own_memory_fn *find_own);

TK_END_DECLS

#endif
