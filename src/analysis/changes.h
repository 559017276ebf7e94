/* A comparison of two outlines, on its way. */
#ifndef TK_ANALYSIS_CHANGES_H
#define TK_ANALYSIS_CHANGES_H

#include <tilekey/outline.h>

#include "base/arena.h"
#include "base/diagnostic.h"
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

tk_status tk_compare_keys(tk_comparer *work, tk_error *error);
tk_status tk_compare_structs(tk_comparer *work, tk_error *error);

/* Copies the change's strings. */
tk_status tk_list_change(tk_comparer *work, tk_change_list *list, tk_change change, tk_error *error);

#endif
