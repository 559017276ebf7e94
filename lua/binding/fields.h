/* Filling in a new table, which is on top of the stack. */
#ifndef TK_LUA_FIELDS_H
#define TK_LUA_FIELDS_H

#include "lua/binding/binding.h"

/* NULL leaves the field nil. */
static inline void tk_lua_set_string(lua_State *L, const char *field, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, field);
}

static inline void tk_lua_set_integer(lua_State *L, const char *field, uint64_t bits) {
    lua_pushinteger(L, (lua_Integer)bits);
    lua_setfield(L, -2, field);
}

static inline void tk_lua_set_boolean(lua_State *L, const char *field, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, field);
}

static inline void tk_lua_set_keys(lua_State *L, const char *field, const uint64_t *keys, size_t count) {
    tk_lua_push_keys(L, keys, count);
    lua_setfield(L, -2, field);
}

#endif
