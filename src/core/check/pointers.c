#include "core/check/pointers.h"

#include <string.h>

#include "base/memory.h"
#include "core/check/garbage.h"

/* One byte has the pattern by chance too often, so they are judged four at a time. */
enum { PATTERN = 0xCD, GROUP = 4 };

/* The workspace's first part is the system's. It is large, and kernels leave it alone. */
static size_t first_watched(const tk_grid *grid, const tk_region *region) {
    size_t system = grid->platform->system_workspace;
    return region->role == TK_REGION_WORKSPACE && region->size >= system ? system : 0;
}

void tk_pointers_watch(const tk_grid *grid) {
    if (grid->checker->sees_pointers)
        return;
    grid->checker->sees_pointers = true;
    for (size_t i = 0; i < grid->region_count; i++) {
        const tk_region *region = &grid->regions[i];
        if (region->role == TK_REGION_INPUT)
            continue;
        tk_marks marks = {grid->checker->shadows[i]->written, 0};
        size_t at = first_watched(grid, region);
        while ((at = tk_marks_find(marks, at, region->size, false)) < region->size) {
            size_t end = tk_marks_find(marks, at, region->size, true);
            memset((char *)region->data + at, PATTERN, end - at);
            at = end;
        }
    }
}

/* Garbage that a copy brought has changed the pattern too, and has a stain. */
static bool was_written(const tk_shadow *shadow, size_t start, size_t end) {
    bool changed = false;
    for (size_t at = start; at < end; at++) {
        if (shadow->stains && shadow->stains[at].bits)
            return false;
        changed |= ((const uint8_t *)shadow->region->data)[at] != PATTERN;
    }
    return changed;
}

void tk_pointers_notice(const tk_grid *grid, const tk_shadow *shadow, size_t start, size_t end) {
    if (!grid->checker->sees_pointers)
        return;
    tk_marks marks = {shadow->written, 0};
    size_t at = TK_MAX(start / GROUP * GROUP, first_watched(grid, shadow->region));
    end = TK_MIN(tk_round_up(end, GROUP), shadow->region->size);
    while (at < end && (at = tk_marks_find(marks, at, end, false)) < end) {
        size_t stop = tk_marks_find(marks, at, TK_MIN(tk_round_up(at + 1, GROUP), end), true);
        if (was_written(shadow, at, stop))
            tk_marks_set(marks, at, stop, true);
        at = stop;
    }
}
