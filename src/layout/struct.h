/* A struct as the library holds it. */
#ifndef TK_LAYOUT_STRUCT_H
#define TK_LAYOUT_STRUCT_H

#include <tilekey/layout.h>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/names.h"
#include "base/refcount.h"

struct tk_struct {
    tk_struct_desc desc;
    tk_field *fields; /* those of the bases first */
    size_t field_count;
    tk_names names; /* to the last field of each name, since a derived struct's hides its base's */

    size_t size;
    size_t alignment;
    size_t size_as_base; /* where a struct derived from this one may go on */
    size_t members;      /* toward TK_STRUCT_MAX_MEMBERS */
    size_t depth;
    bool is_pod;
    const tk_struct *leading[TK_STRUCT_MAX_DEPTH]; /* the empty structs at its address, perhaps itself */
    size_t leading_count;

    tk_refcount references;
    tk_arena arena;
};

/* Who hears of a fault in a description. */
typedef struct tk_struct_judge {
    const tk_struct_desc *desc;
    tk_reporter reporter;
    tk_error *error;
} tk_struct_judge;

/* Reports a fault, at the struct's own position if `position` is unknown, and returns `status`. */
tk_status tk_struct_fault(const tk_struct_judge *judge, tk_status status, const tk_lint *kind,
                          tk_position position, const char *format, ...) TK_PRINTF(5, 6);

/* Checks all that does not depend on where the fields fall. */
tk_status tk_struct_check(const tk_struct_judge *judge);

/* Gives the fields, which are copied already, their offsets, and the struct its size. */
tk_status tk_struct_place(tk_struct *layout, const tk_struct_judge *judge);

#endif
