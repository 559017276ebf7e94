/* The table that has an operator's Lua functions: `infer`, `tiling`, and its kernels by position. For an
 * operator that no script declared, the calls that take one do nothing. */
#ifndef TK_LUA_OP_FUNCTIONS_H
#define TK_LUA_OP_FUNCTIONS_H

#include "lua/op/script.h"

/* The stage is on top. */
void tk_lua_open_functions(lua_State *L);

/* Gives the table at `functions` to the script's operator, whose first handle is on top. `prototype` may be
 * NULL. */
void tk_lua_adopt_functions(lua_State *L, int functions, tk_lua_script *script, const tk_op *prototype);

/* The handle on top, whose object retains `op` once, keeps the functions in its first user value. */
void tk_lua_hold_functions(lua_State *L, const tk_op *op);

/* Keeps them for as long as C retains `op`, which it must do before Lua next allocates. Never raises. */
void tk_lua_pin_functions(lua_State *L, const tk_op *op);

void tk_lua_push_functions(lua_State *L, const tk_lua_script *script);

/* When the operator goes. Never raises. */
void tk_lua_drop_functions(const tk_lua_script *script);

#endif
