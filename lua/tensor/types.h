/* Dtypes, formats, shapes and numbers, as Lua values. Each check raises on what it cannot read. */
#ifndef TK_LUA_TYPES_H
#define TK_LUA_TYPES_H

#include <lua.h>

#include <tilekey/types.h>

/* A name in any spelling, or the vendor's number. */
tk_dtype tk_lua_check_dtype(lua_State *L, int index);
tk_format tk_lua_check_format(lua_State *L, int index);

/* A dtype, a TensorType's name, or a list of those. */
tk_dtype_set tk_lua_check_dtype_set(lua_State *L, int index);

/* A list of dimensions, a string such as "8x2048", or one length. */
tk_shape tk_lua_check_shape(lua_State *L, int index);

/* The same, but the count of elements may overflow. */
tk_shape tk_lua_check_dims(lua_State *L, int index);
void tk_lua_push_shape(lua_State *L, const tk_shape *shape);

/* A number, a boolean, or { re = 1, im = 2 }. A uint64 is an integer holding the 64 bits, as a key is.
 * Whether the value fits `dtype` is for tk_scalar_store to say. */
tk_scalar tk_lua_check_scalar(lua_State *L, int index, tk_dtype dtype);
void tk_lua_push_scalar(lua_State *L, tk_dtype dtype, tk_scalar value);

#endif
