/* Rules as Lua values. */
#ifndef TK_LUA_RULES_H
#define TK_LUA_RULES_H

#include <tilekey/rules.h>

#include "lua/binding/binding.h"

/* The rules at `index`, which last while they stay on the stack. Otherwise the first gives NULL, and the
 * second raises. */
const tk_rules *tk_lua_test_rules(lua_State *L, int index);
const tk_rules *tk_lua_check_rules(lua_State *L, int index);

/* Retains the rules. */
void tk_lua_push_rules(lua_State *L, const tk_rules *rules);

#endif
