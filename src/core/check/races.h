/* Finding two blocks that touch the same global bytes between two barriers. */
#ifndef TK_CORE_RACES_H
#define TK_CORE_RACES_H

#include "core/check/checker.h"

/* The record for a region of `size` bytes. NULL when memory runs out. */
struct tk_page *tk_pages_new(tk_arena *arena, size_t size);

/* Records that the current call touches bytes of a view that has a shadow. False if that fails the block. */
bool tk_races_touch(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_access access);

#endif
