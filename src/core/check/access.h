/* Where a view lies, for the checks beyond the accesses of call.h. */
#ifndef TK_CORE_ACCESS_H
#define TK_CORE_ACCESS_H

#include "core/call.h"

#include "base/memory.h"
#include "core/check/marks.h"

/* Where a view starts, in the terms of a message. */
typedef struct tk_place {
    char name[96];
    size_t offset; /* in bytes */
} tk_place;

tk_place tk_place_of(const tk_core *core, const tk_view *view);

/* Checked mode only. */
tk_marks tk_marks_of(const tk_core *core, const tk_view *view);

/* How many of `length` bytes at `offset` the host has. The rest lie in a tensor's slack. */
static inline size_t tk_bytes_present(const tk_view *view, size_t offset, size_t length) {
    return offset < view->size ? TK_MIN(length, view->size - offset) : 0;
}

#endif
