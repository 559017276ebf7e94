/* The core, views and platforms, for the other files of the Lua module. */
#ifndef TK_LUA_CORE_H
#define TK_LUA_CORE_H

#include <lua.h>

/* A Lua call records the script's position, not the binding's. Include this header before any public one. */
#define TK_NO_POSITIONS
#include <tilekey/core.h>

/* ---- Running a block ---- */

typedef struct tk_lua_core tk_lua_core;

/* Pushes the `core` object of one block, which will run as the coroutine `thread`. Besides its methods,
 * `block`, `blocks`, `checked` and `platform`, it has the fields of the table at index `fields`, which blocks
 * may share; a function there is called with the object to give the field. Keep the object reachable until it
 * has been expired. May raise a memory error. */
tk_lua_core *tk_lua_push_core(lua_State *L, tk_core *core, lua_State *thread, int fields);

/* Pushes a view that expires with the core object at index `owner`. May raise a memory error. */
void tk_lua_push_view(lua_State *L, int owner, tk_view view);

/* After `thread` has yielded: true if it did so in core:sync_all(). Resume it with no values. */
bool tk_lua_core_take_barrier(tk_lua_core *object);

/* From now on, any use of the object or of its views and queues raises an error. Never raises. */
void tk_lua_expire_core(tk_lua_core *object);

/* ---- Writing a method of the core ----
 *
 *     tk_lua_core *self = tk_lua_check_core(L);
 *     tk_view dst = tk_lua_check_view(L, self, 2), src = tk_lua_check_view(L, self, 3);
 *     tk_abs(tk_lua_core_here(L, self), dst, src, tk_lua_check_count(L, 4));
 *     return tk_lua_core_return(L, self, 0);
 */

/* Pops a function, and makes it the method `name` of every core. Call it after tk_lua_open_core. */
void tk_lua_add_core_method(lua_State *L, const char *name);

/* Argument 1, which must be a core whose block is running. */
tk_lua_core *tk_lua_check_core(lua_State *L);

/* Argument `index`, which must be a view of the same block. */
tk_view tk_lua_check_view(lua_State *L, const tk_lua_core *self, int index);
bool tk_lua_is_view(lua_State *L, const tk_lua_core *self, int index);

/* A whole number that is not negative. */
size_t tk_lua_check_count(lua_State *L, int index);

/* The core, told the script's position. Raises if the block has ended. */
tk_core *tk_lua_core_here(lua_State *L, tk_lua_core *self);

/* Raises the block's failure if it has one, and otherwise returns `results`. */
int tk_lua_core_return(lua_State *L, const tk_lua_core *self, int results);

/* ---- Platforms ---- */

/* Reads a name, a result of tk.platform, or a table that tk.platform would take. nil is the default. */
void tk_lua_check_platform(lua_State *L, int index, tk_platform *platform);
void tk_lua_push_platform(lua_State *L, const tk_platform *platform);

#endif
