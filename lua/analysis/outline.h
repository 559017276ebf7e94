/* Outlines in Lua, for the other parts of the module. */
#ifndef TK_LUA_OUTLINE_H
#define TK_LUA_OUTLINE_H

#include <tilekey/outline.h>

#include "lua/binding/binding.h"

/* The outline lasts while its handle stays on the stack. */
const tk_outline *tk_lua_check_outline(lua_State *L, int index);

/* The method `dispatcher`. */
int tk_lua_outline_dispatcher(lua_State *L);

#endif
