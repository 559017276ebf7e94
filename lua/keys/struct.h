/* TilingData structs in Lua, for the other parts of the module. */
#ifndef TK_LUA_STRUCT_H
#define TK_LUA_STRUCT_H

#include <tilekey/layout.h>

#include "lua/binding/table.h"

/* The struct lasts while its handle stays on the stack. The first gives NULL where the second raises. */
const tk_struct *tk_lua_test_struct(lua_State *L, int index);
const tk_struct *tk_lua_check_struct(lua_State *L, int index);

/* Pushes a new handle, which retains `layout`. */
void tk_lua_push_struct(lua_State *L, const tk_struct *layout);

/* A field that is a struct or its name. NULL if it is nil. */
const char *tk_lua_read_struct_name(const tk_lua_table *table, const char *field);

/* Writes the table at `index` as all tk_struct_size bytes at `data`, with zeros for what it leaves out.
 * Raises on an unknown field or a value that does not fit. */
void tk_lua_encode_struct(lua_State *L, int index, const tk_struct *layout, void *data);

/* Pushes the tk_struct_size bytes at `data` as a table of fields. */
void tk_lua_push_struct_values(lua_State *L, const tk_struct *layout, const void *data);

#endif
