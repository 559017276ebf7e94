/* A Lua function as the reference of a sweep. It gets the inputs as an operator does, and then a table of the
 * attributes, and returns the outputs. */
#ifndef TK_LUA_REFERENCE_H
#define TK_LUA_REFERENCE_H

#include <tilekey/sweep.h>

#include "lua/binding/binding.h"

typedef struct tk_lua_reference {
    lua_State *L;
    int function; /* its absolute index on the stack */
} tk_lua_reference;

/* Its context is a tk_lua_reference. Never raises. */
tk_reference_fn tk_lua_run_reference;

#endif
