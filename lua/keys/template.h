/* Templates in Lua, for the other parts of the module. */
#ifndef TK_LUA_TEMPLATE_H
#define TK_LUA_TEMPLATE_H

#include <tilekey/template.h>

#include "lua/binding/table.h"

/* The template lasts while its handle stays on the stack. The first gives NULL where the second raises. */
const tk_template *tk_lua_test_template(lua_State *L, int index);
const tk_template *tk_lua_check_template(lua_State *L, int index);

/* Pushes a new handle, which retains `tpl`. */
void tk_lua_push_template(lua_State *L, const tk_template *tpl);

/* The key of the values in the table at `index`, given by name or by position. Raises if no kernel has it. */
uint64_t tk_lua_encode_key(lua_State *L, int index, const tk_template *tpl);

/* Pushes { NAME = value } for a key, and returns its selection, from 0. Raises if no kernel has it. */
size_t tk_lua_push_key_values(lua_State *L, const tk_template *tpl, uint64_t key);

/* ---- Between the files of this part ---- */

/* Reads the value at `index` if it is a whole number or a boolean. */
bool tk_lua_to_param_value(lua_State *L, int index, uint64_t *value);

/* Reads tk.template's argument. The description lasts as long as the root's scratch memory. */
tk_template_desc tk_lua_read_template(const tk_lua_table *root);

/* Pushes a table that tk_lua_read_template reads back. */
void tk_lua_push_template_table(lua_State *L, const tk_template *tpl);

/* The methods count, keys and diff. */
int tk_lua_template_count(lua_State *L);
int tk_lua_template_keys(lua_State *L);
int tk_lua_template_diff(lua_State *L);

/* Reads the value at `index` for a parameter of `tpl`: a number, a boolean or a name. */
uint64_t tk_lua_check_param_value(lua_State *L, int index, const tk_template *tpl, size_t param);

#endif
