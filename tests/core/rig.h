/* Runs small kernels on a grid, without the runtime. */
#ifndef TK_TESTS_CORE_RIG_H
#define TK_TESTS_CORE_RIG_H

#include <stdalign.h>

#include <tilekey/vector.h>

#include "core/grid.h"
#include "support/test.h"

enum { LENGTH = 256, MOST_BLOCKS = 4 };

/* What a kernel is given. */
typedef struct job {
    tk_view x, y, workspace;
    uint32_t block, phase; /* a kernel is called once for each phase, with SyncAll between */
    bool faulty;           /* whether to make the kernel's mistake, or to be its mended twin */
} job;

typedef void kernel_fn(tk_core *core, const job *given);

typedef struct rig {
    alignas(64) float x[LENGTH], y[LENGTH], workspace[LENGTH]; /* x[i] is i, and the others are -1 */
    test_log log;

    /* A test may change these after rig_init. */
    tk_grid grid;
    tk_region regions[3]; /* x, y and the workspace */
    uint32_t phases;
    bool faulty;
} rig;

/* One unchecked block on the default platform. `y` starts with values, so a kernel need not write it. */
void rig_init(rig *r);
tk_status rig_run(rig *r, kernel_fn *kernel, tk_error *error);

/* A kernel with a mistake that checked mode must find, and without which it must be silent. */
typedef struct twins {
    kernel_fn *kernel;
    const char *name, *message;
    uint32_t blocks, phases; /* 0 means 1 */
    const char *platform;
    size_t length; /* of x and y, if not LENGTH */
    bool writes_y, warns, manual_sync;
    bool always; /* found in an unchecked launch too */
} twins;

void check_twins(const twins *pair);

/* The faulty twin, where the platform or the compiler makes it sound. */
void check_silent(const twins *pair);

/* `count` floats of the unified buffer that hold x's first, ready for any pipe. */
tk_view loaded(tk_core *core, const job *given, size_t count);

static inline void hand_over(tk_core *core, tk_pipe from, tk_pipe to) {
    tk_set_flag(core, from, to, 0);
    tk_wait_flag(core, from, to, 0);
}

#define ONE tk_scalar_real(1)

#endif
