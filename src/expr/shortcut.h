/* Shortcuts for one key at a time. Bytecode spends more on each dispatch than on the arithmetic after it. So
 * the shapes that real rules have are also evaluated by functions that run in one straight line. */
#ifndef TK_EXPR_SHORTCUT_H
#define TK_EXPR_SHORTCUT_H

#include "expr/term.h"

typedef tk_status tk_shortcut_fn(const void *constants, uint64_t key, uint64_t *value);

typedef struct tk_shortcut {
    tk_shortcut_fn *evaluate; /* NULL if the term has not got the shape */
    const void *constants;    /* in the builder's arena */
    size_t size;              /* of the constants */
} tk_shortcut;

tk_shortcut tk_shortcut_set(tk_term_builder *builder, const tk_term *term);
tk_shortcut tk_shortcut_sum(tk_term_builder *builder, const tk_term *term);
tk_shortcut tk_shortcut_decision(tk_term_builder *builder, const tk_term *term);

#endif
