/* What the runtime sees of src/core: a grid is the blocks of one launch, and a core runs one at a time.
 *
 *     tk_grid_begin
 *         for each block: tk_core_begin, the kernel (tk_core_arrive at each barrier), tk_core_end
 *         when all have arrived, and before any goes on: tk_grid_release
 *     tk_grid_end
 *
 * A checked, traced or scripted grid takes no locks. Its blocks run on one thread, in ascending order, each
 * as far as its next barrier. */
#ifndef TK_CORE_GRID_H
#define TK_CORE_GRID_H

#include <stdatomic.h>

#include <tilekey/core.h>

#include "base/diagnostic.h"

typedef enum tk_region_role {
    TK_REGION_INPUT,     /* only read; it may be the same memory as an output */
    TK_REGION_OUTPUT,    /* starts unwritten, and must end written */
    TK_REGION_UPDATED,   /* an output that starts with values */
    TK_REGION_WORKSPACE, /* starts unwritten */

    /* A whole program's allocations, which have no dtype. tk_memory_use explains them. */
    TK_REGION_FILLED,
    TK_REGION_NEW,
    TK_REGION_SCRATCH
} tk_region_role;

/* One tensor in global memory. */
typedef struct tk_region {
    const char *name;
    void *data;
    size_t size; /* in bytes */
    tk_dtype dtype;
    tk_region_role role;
} tk_region;

/* The origin of a view of memory that is in no region: only its bounds are checked. */
#define TK_NO_REGION UINT32_MAX

static inline tk_view tk_region_view(const tk_region *region, uint32_t index) {
    return (tk_view){.data = region->data,
                     .size = region->size,
                     .dtype = region->dtype,
                     .space = region->role == TK_REGION_INPUT ? TK_SPACE_INPUT : TK_SPACE_GLOBAL,
                     .origin = index};
}

/* Called on the block's own thread, with the `driver` given to tk_core_begin. Anything but TK_OK ends the
 * block with that status. */
typedef tk_status tk_block_hook(void *driver);

/* How to find the line of a kernel whose positions are return addresses. */
typedef struct tk_locator {
    /* Passes `finding` on to `then`, moved to the line of the call that returns to `address`. That call may
     * have ended. Blocks may call this at the same time. NULL if the kernel records lines itself. */
    void (*place)(void *context, const void *address, const tk_diagnostic *finding, const tk_reporter *then);
    void *context;
    uintptr_t code; /* any address in the kernel, which gives a position its high bits */
} tk_locator;

/* The runtime fills the first part and zeroes the rest. All that it points to outlives tk_grid_end. */
typedef struct tk_grid {
    const tk_platform *platform;
    uint32_t blocks;
    bool checked;
    bool manual_sync; /* the compiler is taken to insert no waits of its own */
    bool batch_mode;  /* the device would start all blocks at once, as SyncAll needs */
    bool scripted;    /* buffers are cleared, so that the kernel cannot read what an earlier one left */
    const tk_region *regions; /* may be left out of an unchecked grid, whose messages then name no tensor */
    size_t region_count;
    const atomic_bool *cancelled; /* polled by every call; may be NULL */
    tk_block_hook *barrier;       /* waits in tk_sync_all; NULL if the kernel may not call it */
    tk_block_hook *wait_turn;     /* before each atomic copy, waits for all lower blocks; may be NULL */
    tk_write_fn *trace;           /* receives a Chrome trace; may be NULL */
    void *trace_context;
    const tk_allocator *allocator;
    tk_reporter reporter; /* hears only from a checked grid */
    tk_locator locator;

    atomic_bool combining;       /* the lock around atomic copies */
    const tk_core *cleared_core; /* whose first `cleared_bytes` hold nothing of an earlier launch */
    size_t cleared_bytes;
    struct tk_checker *checker;
    struct tk_tracer *tracer;
    struct tk_known_line *lines; /* what the locator has said, in a checked or traced grid */
} tk_grid;

/* Allocates only for a checked or traced grid. After a failure, do not call tk_grid_end. */
tk_status tk_grid_begin(tk_grid *grid, tk_error *error);

void tk_grid_release(tk_grid *grid);

/* Returns `status` if that is a failure, and leaves `error` alone. Otherwise makes the last checks. */
tk_status tk_grid_end(tk_grid *grid, tk_status status, tk_error *error);

/* A core serves any number of blocks and grids in turn. Its unified buffer is allocated when a kernel first
 * asks for some, and then kept. NULL when memory runs out. */
tk_core *tk_core_new(const tk_allocator *allocator);
void tk_core_free(tk_core *core);

/* Allocates the unified buffer of an idle core ahead of its need. False when memory runs out. */
bool tk_core_reserve(tk_core *core, const tk_platform *platform);

/* A block may be abandoned: its core can begin another, or be freed, without tk_core_end. */
void tk_core_begin(tk_core *core, tk_grid *grid, uint32_t block, void *driver);

/* For a kernel that stops at a barrier by returning. tk_sync_all does this itself. */
void tk_core_arrive(tk_core *core);

/* Looks for leaks and unpaired flags, and gives the block's status and message. */
tk_status tk_core_end(tk_core *core, tk_error *error);

#endif
