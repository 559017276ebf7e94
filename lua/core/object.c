/* What the core, views and queues share: their types, their arguments, and the two ends of a call. */
#include "lua/core/object.h"

#include <string.h>
#include <strings.h>

/* ---- Types ---- */

void tk_lua_push_kind(lua_State *L, const char *kind, int room) {
    lua_createtable(L, 0, 3 + room);
    lua_pushboolean(L, true);
    lua_rawsetp(L, -2, kind);
    lua_pushstring(L, kind);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
}

void *tk_lua_test_kind(lua_State *L, int index, const char *kind) {
    if (!lua_getmetatable(L, index))
        return NULL;
    bool marked = lua_rawgetp(L, -1, kind) != LUA_TNIL;
    lua_pop(L, 2);
    return marked ? lua_touserdata(L, index) : NULL;
}

void *tk_lua_check_self(lua_State *L, const char *kind) {
    void *object = tk_lua_test_kind(L, 1, kind);
    if (!object)
        tk_lua_fail(L, "a method of %s was called on a %s value; call it with a colon", kind,
                    luaL_typename(L, 1));
    return object;
}

const char *tk_lua_nearer_key(lua_State *L, int table, const char *wanted, const char *best) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            best = tk_nearer_name(wanted, best, lua_tostring(L, -2));
    return best;
}

void tk_lua_no_such_member(lua_State *L, const char *noun, const char *wanted, const char *nearest) {
    if (nearest)
        tk_lua_fail(L, "%s has no '%.60s'; did you mean '%s'?", noun, wanted, nearest);
    tk_lua_fail(L, "%s has no '%.60s'", noun, wanted);
}

/* ---- Arguments ---- */

size_t tk_lua_check_count(lua_State *L, int index) {
    int whole;
    lua_Integer count = lua_tointegerx(L, index, &whole);
    if (whole && count >= 0 && lua_type(L, index) == LUA_TNUMBER)
        return (size_t)count;
    luaL_checktype(L, index, LUA_TNUMBER);
    return (size_t)luaL_argerror(
        L, index,
        lua_pushfstring(L, "a whole number from 0 expected, got %s", luaL_tolstring(L, index, NULL)));
}

uint32_t tk_lua_opt_uint32(lua_State *L, int index, uint32_t fallback) {
    size_t count = lua_isnoneornil(L, index) ? fallback : tk_lua_check_count(L, index);
    luaL_argcheck(L, count <= UINT32_MAX, index, "a number below 2^32 expected");
    return (uint32_t)count;
}

int tk_lua_check_choice(lua_State *L, int index, const char *const *names) {
    const char *name = tk_lua_check_text(L, index);
    for (int i = 0; names[i]; i++)
        if (strcasecmp(name, names[i]) == 0)
            return i;
    lua_pushliteral(L, "");
    for (int i = 0; names[i]; i++)
        lua_pushfstring(L, "%s%s'%s'", lua_tostring(L, -1),
                        i == 0         ? ""
                        : names[i + 1] ? ", "
                                       : " or ",
                        names[i]);
    return luaL_argerror(L, index, lua_pushfstring(L, "%s expected, got '%s'", lua_tostring(L, -1), name));
}

/* ---- Calls ---- */

/* The innermost Lua function's, since a method may be called through pcall. */
static void record_position(lua_State *L, tk_lua_core *self) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame) && lua_getinfo(L, "Sl", &frame); level++)
        if (frame.currentline > 0) {
            memcpy(self->file, frame.short_src, sizeof self->file);
            tk_core_at(self->core, self->file, (uint32_t)frame.currentline);
            return;
        }
    tk_core_at(self->core, NULL, 0);
}

tk_core *tk_lua_core_here(lua_State *L, tk_lua_core *self) {
    tk_lua_check_running(L, self);
    if (self->observed)
        record_position(L, self);
    return self->core;
}

int tk_lua_core_return(lua_State *L, const tk_lua_core *self, int results) {
    const tk_error *error = tk_core_error(self->core);
    if (!error)
        return results;
    if (!self->observed)
        tk_lua_fail(L, "%s", error->message);
    lua_pushstring(L, error->message); /* which has the position already */
    return lua_error(L);
}
