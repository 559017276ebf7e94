/* What the core, views and queues share. A kernel calls them in its inner loop, so a check of type here
 * compares metatables, and looks up no string. */
#include "core_object.h"

#include <string.h>
#include <strings.h>

void tk_lua_register_kind(lua_State *L, const tk_lua_kind *kind) {
    bool registered = lua_rawgetp(L, LUA_REGISTRYINDEX, kind) == LUA_TTABLE;
    lua_pop(L, 1);
    if (registered)
        return;
    lua_newtable(L);
    lua_pushstring(L, kind->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, kind->name);
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    luaL_setfuncs(L, kind->methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "methods");
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
    luaL_setfuncs(L, kind->metamethods, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, kind);
}

void *tk_lua_new_of_kind(lua_State *L, const tk_lua_kind *kind, size_t size, int user_values) {
    void *object = lua_newuserdatauv(L, size, user_values);
    lua_rawgetp(L, LUA_REGISTRYINDEX, kind);
    lua_setmetatable(L, -2);
    return object;
}

void *tk_lua_check_kind(lua_State *L, int index, const tk_lua_kind *kind) {
    void *object = lua_touserdata(L, index);
    if (object && lua_getmetatable(L, index)) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, kind);
        bool same = lua_rawequal(L, -1, -2);
        lua_pop(L, 2);
        if (same)
            return object;
    }
    const char *noun = strchr(kind->name, '.') + 1;
    tk_lua_fail(L,
                "expected a %s before the arguments, got %s; call methods with a colon, as in %s:name(...)",
                noun, luaL_typename(L, index), noun);
}

bool tk_lua_push_method(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

const char *tk_lua_nearer_key(lua_State *L, int table, const char *wanted, const char *best) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            best = tk_nearer_name(wanted, best, lua_tostring(L, -2));
    return best;
}

void tk_lua_no_such_field(lua_State *L, const char *noun, const char *nearest, const char *const *fields) {
    const char *wanted = lua_tostring(L, 2);
    nearest = tk_lua_nearer_key(L, lua_upvalueindex(1), wanted, nearest);
    for (; *fields; fields++)
        nearest = tk_nearer_name(wanted, nearest, *fields);
    if (nearest)
        tk_lua_fail(L, "%s has no '%.60s'; did you mean '%s'?", noun, wanted, nearest);
    tk_lua_fail(L, "%s has no '%.60s'", noun, wanted);
}

/* ---- Calls ---- */

void tk_lua_check_running(lua_State *L, const tk_lua_core *object) {
    if (!object->core)
        tk_lua_fail(L, "this core, view or queue has expired: its block has ended");
    if (object->waiting)
        tk_lua_fail(L, "this core, view or queue belongs to another block");
}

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
