#include "core/check/pointers.h"

#include <string.h>

#include "base/memory.h"
#include "core/check/garbage.h"
#include "core/local.h"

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

/* ---- The unified buffer ---- */

static bool watches_local(const tk_core *core) {
    return core->as_device && core->platform->family == TK_FAMILY_950;
}

void tk_pointers_cover(const tk_core *core, void *bytes, size_t size) {
    if (watches_local(core))
        memset(bytes, PATTERN, size);
}

/* Garbage that calls have left gets the pattern now, in case the pointer overwrites it. Such a byte keeps
 * its source, and has no bits in its stain. */
void tk_pointers_expose(tk_core *core, const tk_view *view) {
    tk_local_memory *local = core->local;
    if (!watches_local(core)) {
        tk_marks_set(tk_local_marks(core, view), 0, view->size, true);
        return;
    }
    tk_marks marks = {local->written, 0};
    size_t at = local->stained_start, end = local->stains ? local->stained_end : 0;
    while ((at = tk_marks_find(marks, at, end, false)) < end)
        for (size_t stop = tk_marks_find(marks, at, end, true); at < stop; at++)
            if (local->stains[at].bits == UINT8_MAX) {
                local->stains[at].bits = 0;
                local->bytes[at] = (char)PATTERN;
            }
    local->stained_end = 0;
}

static void notice_run(const tk_local_memory *local, size_t start, size_t end) {
    const uint8_t *bytes = (const uint8_t *)local->bytes;
    if (bytes[start] == PATTERN && memcmp(bytes + start, bytes + start + 1, end - start - 1) == 0)
        return;
    for (size_t at = start; at < end; at++) {
        if (bytes[at] == PATTERN || (local->stains && local->stains[at].bits))
            continue;
        size_t group = at / GROUP * GROUP, stop = TK_MIN(group + GROUP, end);
        tk_marks_set((tk_marks){local->written, 0}, TK_MAX(group, start), stop, true);
        at = stop - 1;
    }
}

void tk_pointers_notice_local(const tk_core *core, const tk_view *view, tk_span span) {
    if (!watches_local(core) || !tk_buffer_of(core, view))
        return;
    const tk_local_memory *local = core->local;
    tk_marks marks = {local->written, 0};
    size_t start = tk_offset_in(local->bytes, view) + span.offset;
    for (size_t row = 0; row < span.rows; row++, start += span.stride) {
        size_t at = start / GROUP * GROUP,
               end = TK_MIN(tk_round_up(start + span.length, GROUP), local->highest);
        while ((at = tk_marks_find(marks, at, end, false)) < end) {
            size_t stop = tk_marks_find(marks, at, end, true);
            notice_run(local, at, stop);
            at = stop;
        }
    }
}
