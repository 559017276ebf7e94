/* A comparison of two outlines, on its way. */
#ifndef TK_ANALYSIS_CHANGES_H
#define TK_ANALYSIS_CHANGES_H

#include <tilekey/outline.h>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/names.h"
#include "base/text.h"

/* Room for what is said of one key or struct. */
enum { TK_DETAIL_SIZE = 8192 };

typedef struct tk_comparer {
    tk_changes changes; /* first */
    tk_arena arena;
    const tk_outline *before, *after;
    size_t most_listed;
    tk_options options;
} tk_comparer;

/* Compares two outlines as they are, with no other chip. Keys that are unknown fail it, unless it `goes_on`.
 */
tk_status tk_compare_pair(const tk_outline *before, const tk_outline *after, size_t most_listed, bool goes_on,
                          const tk_options *options, tk_changes **out, tk_error *error);

/* `struct_name` is NULL for the keys. */
tk_status tk_leave_uncompared(tk_comparer *work, const char *struct_name, const char *why, tk_error *error);

/* ---- outline.c ---- */

/* The REGISTER_TILING_DATA_CLASS for just this key, or NULL. */
const tk_data_class *tk_outline_class(const tk_outline *outline, uint64_t key);

/* The outline of another chip's reading. `*out` is NULL unless the source has a separate one. */
tk_status tk_outline_for_chip(const tk_outline *outline, const tk_platform *chip,
                              const tk_allocator *allocator, tk_outline **out, tk_error *error);

/* ---- The parts of a comparison ---- */

tk_status tk_compare_keys(tk_comparer *work, tk_error *error);
tk_status tk_compare_structs(tk_comparer *work, tk_error *error);

/* Copies the change's strings. */
tk_status tk_list_change(tk_comparer *work, tk_change_list *list, tk_change change, tk_error *error);

#endif
