/* The standard libraries, less what would let a script out of its confinement. A guard replaces a library
 * function, and has the original as its upvalue. */
#include "lua/host/restrict.h"

#include <lualib.h>

static void guard(lua_State *L, const char *library, const char *name, lua_CFunction replacement) {
    lua_getglobal(L, library);
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static void withdraw(lua_State *L, const char *library, const char *name) {
    lua_getglobal(L, library);
    lua_pushnil(L);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

static int return_all(lua_State *L, int status, lua_KContext context) {
    (void)context;
    return status == LUA_OK || status == LUA_YIELD ? lua_gettop(L) : lua_error(L);
}

static int call_original(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return lua_gettop(L);
}

/* ---- Files and bytecode ---- */

/* Lua does not verify bytecode, and a crafted chunk can write anywhere. */
static int load_text_only(lua_State *L) {
    if (lua_gettop(L) < 3)
        lua_settop(L, 3);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    return call_original(L);
}

static int require_opened(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name) == LUA_TNIL)
        tk_lua_fail(L, "a restricted script cannot require '%.80s'", name);
    return 1;
}

void tk_lua_open_restricted(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    for (size_t i = 0; i < sizeof libraries / sizeof libraries[0]; i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    withdraw(L, LUA_GNAME, "dofile");
    withdraw(L, LUA_GNAME, "loadfile");
    withdraw(L, LUA_STRLIBNAME, "dump");
    guard(L, LUA_GNAME, "load", load_text_only);
    lua_register(L, "require", require_opened);
}

/* ---- Uncounted code ----
 * Lua turns hooks off in a finalizer, and from the moment a hook raises until a pcall catches the error. */

static int setmetatable_without_finalizer(lua_State *L) {
    luaL_checkany(L, 2);
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        tk_lua_fail(L, "a restricted script cannot have a __gc finalizer");
    lua_settop(L, 2);
    return call_original(L);
}

static void wrap_function(lua_State *L, int index, lua_CFunction wrapper) {
    luaL_checktype(L, index, LUA_TFUNCTION);
    lua_pushvalue(L, index);
    lua_pushcclosure(L, wrapper, 1);
    lua_replace(L, index);
}

static int handle_unless_spent(lua_State *L) {
    return tk_lua_budget_is_spent(L) ? 1 : call_original(L);
}

static int counted_xpcall(lua_State *L) {
    wrap_function(L, 2, handle_unless_spent);
    return call_original(L);
}

/* The pcall closes a failed coroutine's variables with hooks on, where coroutine.close would not. */
static int call_protected(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return return_all(L, lua_pcallk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, 0, return_all), 0);
}

static int counted_coroutine(lua_State *L) {
    wrap_function(L, 1, call_protected);
    tk_lua_budget_charge_coroutine(L);
    return call_original(L);
}

void tk_lua_keep_counting(lua_State *L) {
    guard(L, LUA_GNAME, "setmetatable", setmetatable_without_finalizer);
    guard(L, LUA_GNAME, "xpcall", counted_xpcall);
    guard(L, LUA_COLIBNAME, "create", counted_coroutine);
    guard(L, LUA_COLIBNAME, "wrap", counted_coroutine);
}
