/* What the binding of expressions shares with that of rules. */
#ifndef TK_LUA_EXPR_H
#define TK_LUA_EXPR_H

#include <tilekey/expr.h>

#include "table.h"

/* Reads a table from names to values. The result lasts as long as the table's root. */
tk_expr_names tk_lua_read_constants(const tk_lua_table *constants);

/* The same for a list of keys. */
const uint64_t *tk_lua_read_keys(const tk_lua_table *list, size_t *count);

void tk_lua_push_keys(lua_State *L, const uint64_t *keys, size_t count);

/* Pushes what `produce` writes about `subject`, as a string. */
typedef tk_status tk_lua_text_fn(const void *subject, tk_write_fn *write, void *context, tk_error *error);
void tk_lua_push_written(lua_State *L, tk_lua_text_fn *produce, const void *subject);

#endif
