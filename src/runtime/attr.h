/* Turning what a caller gave for an attribute into a value of the declared kind. */
#ifndef TK_RUNTIME_ATTR_H
#define TK_RUNTIME_ATTR_H

#include <tilekey/attr.h>

#include "base/arena.h"

/* Checks a declaration and moves all that it points to into `arena`. */
tk_status tk_attr_desc_keep(tk_attr_desc *desc, tk_arena *arena, tk_error *error);

/* Converts `given`, checks its range and copies it into `arena`. */
tk_status tk_attr_accept(const tk_attr_desc *desc, const tk_attr *given, tk_arena *arena, tk_attr *value,
                         tk_error *error);

/* Reads `text` as the kind that `value` has. A list goes into `arena`; a string is `text` itself. */
tk_status tk_attr_parse(const char *text, tk_arena *arena, tk_attr *value, tk_error *error);

/* One item of a list, as an attribute of its own. A lone value is its own item. */
tk_attr tk_attr_item(const tk_attr *attr, size_t index);

#endif
