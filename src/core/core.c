/* The life of a grid and of a core, and how each call on a core begins. */
#include "core/call.h"

#include "base/error.h"
#include "base/memory.h"
#include "core/check/cache.h"
#include "core/check/checker.h"
#include "core/check/garbage.h"
#include "core/check/pipes.h"
#include "core/check/pointers.h"
#include "core/findings.h"
#include "core/local.h"
#include "core/trace.h"

/* ---- Grids ---- */

tk_status tk_grid_begin(tk_grid *grid, tk_error *error) {
    if (!grid->checked && !grid->trace)
        return TK_OK;
    tk_allocator allocator = tk_allocator_or_default(grid->allocator);
    if ((!grid->locator.place || (grid->lines = tk_alloc(&allocator, TK_KNOWN_LINES, sizeof *grid->lines))) &&
        (!grid->checked || (grid->checker = tk_checker_new(grid))) &&
        (!grid->trace || (grid->tracer = tk_tracer_new(grid))))
        return TK_OK;
    return tk_grid_end(grid, TK_FAIL_NO_MEMORY(error), error);
}

void tk_grid_release(tk_grid *grid) {
    if (grid->checker)
        grid->checker->phase++;
}

tk_status tk_grid_end(tk_grid *grid, tk_status status, tk_error *error) {
    if (grid->checker) {
        if (status == TK_OK)
            status = tk_garbage_check_outputs(grid, error);
        tk_checker_free(grid->checker);
        grid->checker = NULL;
    }
    if (grid->tracer) {
        if (!tk_tracer_finish(grid->tracer) && status == TK_OK)
            status = TK_FAIL(error, TK_IO, "the trace could not be written");
        grid->tracer = NULL;
    }
    if (grid->lines) {
        tk_allocator allocator = tk_allocator_or_default(grid->allocator);
        tk_free(&allocator, grid->lines);
        grid->lines = NULL;
    }
    return status;
}

/* ---- Cores ---- */

tk_core *tk_core_new(const tk_allocator *allocator) {
    tk_allocator chosen = tk_allocator_or_default(allocator);
    tk_core *core = tk_alloc(&chosen, 1, sizeof *core);
    if (core)
        core->allocator = chosen;
    return core;
}

void tk_core_free(tk_core *core) {
    if (!core)
        return;
    tk_local_free(core);
    tk_free(&core->allocator, core->pipes);
    tk_free(&core->allocator, core);
}

void tk_core_begin(tk_core *core, tk_grid *grid, uint32_t block, void *driver) {
    static const atomic_bool never;
    core->position = (tk_position){0};
    core->status = TK_OK;
    core->checked = grid->checked;
    core->observed = grid->checked || grid->tracer;
    core->cancelled = grid->cancelled ? grid->cancelled : &never;
    core->platform = grid->platform;
    core->rules = &tk_families[grid->platform->family];
    core->as_device = false;
    core->met_garbage = false;
    core->cache = NULL;
    core->vector = (tk_vector_state){0};
    core->atomic = TK_ATOMIC_NONE;
    core->loops_copies[TK_COPY_OUT] = core->loops_copies[TK_COPY_IN] = false;
    core->grid = grid;
    core->block = block;
    core->driver = driver;
    core->uses_local = false;
    if (core->checked)
        tk_pipes_begin(core);
    if (grid->tracer)
        tk_tracer_block(grid->tracer, block);
}

tk_status tk_core_end(tk_core *core, tk_error *error) {
    if (core->checked && core->status == TK_OK && tk_local_check_leaks(core))
        tk_pipes_check_end(core);
    if (core->cache)
        tk_cache_end(core);
    if (core->grid->tracer)
        tk_tracer_pause(core->grid->tracer);
    if (core->status != TK_OK && error)
        *error = core->error;
    return core->status;
}

void tk_core_act_as_device(tk_core *core) {
    core->as_device = true;
    if (core->checked)
        tk_pointers_watch(core->grid);
}

uint32_t tk_block_index(const tk_core *core) {
    return core->block;
}

uint32_t tk_block_count(const tk_core *core) {
    return core->grid->blocks;
}

const tk_platform *tk_core_platform(const tk_core *core) {
    return core->platform;
}

bool tk_core_is_checked(const tk_core *core) {
    return core->checked;
}

bool tk_core_is_observed(const tk_core *core) {
    return core->observed;
}

tk_status tk_core_status(const tk_core *core) {
    return core->status;
}

const tk_error *tk_core_error(const tk_core *core) {
    return core->status == TK_OK ? NULL : &core->error;
}

/* ---- Calls ---- */

bool tk_call_begin_slowly(tk_core *core) {
    if (core->status != TK_OK)
        return false;
    if (atomic_load_explicit(core->cancelled, memory_order_relaxed)) {
        core->status = TK_FAIL(&core->error, TK_CANCELLED, "the launch was cancelled");
        return false;
    }
    core->calls++;
    core->met_garbage = false;
    if (core->grid->tracer)
        tk_tracer_call(core->grid->tracer, core);
    return !core->checked || tk_checker_keep_file(core->grid->checker, &core->position) ||
           tk_call_out_of_memory(core);
}
