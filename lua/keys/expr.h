/* What the binding of expressions shares with that of rules. */
#ifndef TK_LUA_EXPR_H
#define TK_LUA_EXPR_H

#include <tilekey/expr.h>

#include "lua/binding/table.h"

/* Reads a table from names to values. The result lasts as long as the table's root. */
tk_expr_names tk_lua_read_constants(const tk_lua_table *constants);

/* The same for a list of keys. */
const uint64_t *tk_lua_read_keys(const tk_lua_table *list, size_t *count);

#endif
