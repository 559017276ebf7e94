/* The cache through which GetValue and SetValue reach global memory, and which copies go around. Neither
 * SyncAll nor any flag flushes it. Checked mode only. */
#ifndef TK_CORE_CACHE_H
#define TK_CORE_CACHE_H

#include "core/call.h"

#define TK_CACHE_LINE 64

/* Records that the current call touches bytes of a view that has a shadow. False if that fails the block. */
bool tk_cache_touch(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_access access);

/* Writes back and drops the line in which `view` starts, or with NULL every line. */
void tk_cache_flush(tk_core *core, const tk_view *view);

/* The device flushes the cache when a kernel ends. */
void tk_cache_end(tk_core *core);

#endif
