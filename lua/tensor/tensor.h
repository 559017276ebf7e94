/* Tensors and their descriptions, as Lua values. */
#ifndef TK_LUA_TENSOR_H
#define TK_LUA_TENSOR_H

#include <tilekey/tensor.h>

#include "lua/binding/table.h"
#include "lua/tensor/types.h"

/* The tensor lasts while its handle stays on the stack. For any other value the first gives NULL. */
tk_tensor *tk_lua_test_tensor(lua_State *L, int index);
tk_tensor *tk_lua_check_tensor(lua_State *L, int index);

/* Pushes an empty handle, and returns the place for the reference that it will own. */
tk_tensor **tk_lua_new_tensor(lua_State *L);

/* Pushes a tensor of zeros. */
tk_tensor *tk_lua_push_zeros(lua_State *L, const tk_tensor_info *info);

/* The description of a tensor, or one written { dtype =, shape =, format =, origin_format =, origin_shape =
 * }. Only the shape is needed: the rest default to a float32 ND tensor that is its own origin. */
tk_tensor_info tk_lua_check_tensor_info(lua_State *L, int index);
void tk_lua_push_tensor_info(lua_State *L, const tk_tensor_info *info);

/* Reads { threshold = } or { rtol =, atol =, misses = }. nil is the default. */
tk_tolerance tk_lua_check_tolerance(lua_State *L, int index);

/* ---- Between the tensor files ---- */

/* Pushes the field of a description that `name` names, or pushes nothing and gives false. */
bool tk_lua_push_info_field(lua_State *L, const tk_tensor_info *info, const char *name);

/* Reads those fields over `info`, which holds the defaults. */
void tk_lua_read_tensor_info(const tk_lua_table *table, tk_tensor_info *info);

/* The same for an output, whose size is left for planning to refuse: that is the call's fault, not the
 * script's. */
void tk_lua_read_inferred_info(const tk_lua_table *table, tk_tensor_info *info);

/* The shape of the nested lists at `index`, going by the first item of each. */
tk_shape tk_lua_nested_shape(lua_State *L, int index);

/* Fills `tensor` from the value at `index`: nested or flat lists, one number, a function of the index, or a
 * string of bytes. */
void tk_lua_fill_tensor(lua_State *L, int index, tk_tensor *tensor);

/* Stores the value at `index` as one element. */
void tk_lua_store_element(lua_State *L, int index, tk_tensor *tensor, size_t element);
void tk_lua_push_element(lua_State *L, const tk_tensor *tensor, size_t element);

/* Pushes the elements as lists nested by `shape`, which has as many. */
void tk_lua_push_nested(lua_State *L, const tk_tensor *tensor, const tk_shape *shape);

#endif
