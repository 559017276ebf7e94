/* Writes to global memory through plain pointers, which no call declares. Memory that nothing has written is
 * filled with a pattern, and whatever no longer has the pattern was written so. Checked mode only. */
#ifndef TK_CORE_POINTERS_H
#define TK_CORE_POINTERS_H

#include "core/check/checker.h"

/* Lays the pattern, the first time that it is called for a grid. */
void tk_pointers_watch(const tk_grid *grid);

/* Marks what pointers have written among bytes `start` to `end` of a region, if the pattern was laid. */
void tk_pointers_notice(const tk_grid *grid, const tk_shadow *shadow, size_t start, size_t end);

/* The 950's kernels take the address of nearly every buffer, so there the unified buffer is watched in the
 * same way. On the other chips, whatever a kernel has an address of counts as written. */

/* For bytes that have just become garbage. */
void tk_pointers_cover(const tk_core *core, void *bytes, size_t size);

/* The kernel is given the view's address. */
void tk_pointers_expose(tk_core *core, const tk_view *view);

void tk_pointers_notice_local(const tk_core *core, const tk_view *view, tk_span span);

#endif
