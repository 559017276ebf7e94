/* What confines a script: a budget of memory and instructions, and fewer libraries. */
#ifndef TK_LUA_RESTRICT_H
#define TK_LUA_RESTRICT_H

#include "lua/binding/binding.h"

typedef struct tk_lua_budget tk_lua_budget;

/* NULL when memory runs out. The budget lasts until it is dropped and all that it allocated is freed, since
 * a host may keep a script's tensor after the state is closed. */
tk_lua_budget *tk_lua_budget_new(const tk_lua_options *options);
void tk_lua_budget_drop(tk_lua_budget *budget);

/* The budget as an allocator, for the library and for Lua. */
tk_allocator tk_lua_budget_allocator(tk_lua_budget *budget);
void *tk_lua_budget_alloc(void *context, void *block, size_t old_size, size_t size);

/* NULL for a state that the host made itself. */
tk_lua_budget *tk_lua_budget_of(lua_State *L);

bool tk_lua_budget_is_spent(lua_State *L);

/* A new coroutine may end before its first count, so it pays for that much in advance. */
void tk_lua_budget_charge_coroutine(lua_State *L);

/* Pays as much for a step of native work, and never raises. False once the budget is spent. */
bool tk_lua_budget_spend(lua_State *L);

/* If the cap on memory is what failed, says so in `error`. */
void tk_lua_budget_explain(lua_State *L, tk_error *error);

/* Opens the libraries that a restricted script may have. */
void tk_lua_open_restricted(lua_State *L);

/* Closes the ways in which a script could run without its instructions being counted. */
void tk_lua_keep_counting(lua_State *L);

#endif
