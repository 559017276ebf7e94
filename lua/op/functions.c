/* Keeping an operator's Lua functions alive, and no longer than that.
 *
 * The functions often lead back to the operator's handle, so a fixed anchor would keep both for ever. They
 * are held by the handles instead, where the collector sees the cycle. Only while C may hold the operator
 * too, as a registry does, are they pinned. After each collection, those whose every reference is a handle's
 * are let go. */
#include "lua/op/functions.h"

/* The registry has a table under this address, from operators to their functions and weak in those. A pin is
 * the registry's entry at the script's address: the functions, or false, so that pinning never allocates. */
static const char by_op_key;

/* The items of a table of functions that are none. Its kernels count from 1. */
enum { SCRIPT = 0, HOLDERS = -1, OF_PROTOTYPE = -2 };

static void push_weak_table(lua_State *L, const char *mode) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, mode) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 0, 1);
        lua_pushstring(L, mode);
        lua_setfield(L, -2, "__mode");
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, mode);
    }
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setmetatable(L, -2);
}

static bool push_functions_of(lua_State *L, const tk_op *op) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &by_op_key);
    bool found = lua_rawgetp(L, -1, op) == LUA_TTABLE;
    lua_remove(L, -2);
    return found;
}

void tk_lua_push_functions(lua_State *L, const tk_lua_script *script) {
    if (!push_functions_of(L, script->op))
        tk_lua_fail(L,
                    "its Lua functions have been collected: a host keeps an operator by way of the registry");
}

/* ---- Handles ---- */

/* Notes that while the handle is open, it accounts for one reference to the owner of the functions on top. */
static void add_holder(lua_State *L, int handle) {
    lua_rawgeti(L, -1, HOLDERS);
    lua_pushvalue(L, handle);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void tk_lua_hold_functions(lua_State *L, const tk_op *op) {
    int handle = lua_gettop(L);
    luaL_checkstack(L, 4, NULL);
    if (push_functions_of(L, op))
        add_holder(L, handle);
    lua_setiuservalue(L, handle, 1);
}

void tk_lua_adopt_functions(lua_State *L, int functions, tk_lua_script *script, const tk_op *prototype) {
    static const char weak_keys[] = "k";
    int handle = lua_gettop(L);
    luaL_checkstack(L, 4, NULL);
    lua_pushlightuserdata(L, script);
    lua_rawseti(L, functions, SCRIPT);
    push_weak_table(L, weak_keys);
    lua_rawseti(L, functions, HOLDERS);
    if (push_functions_of(L, prototype))
        add_holder(L, handle);
    lua_rawseti(L, functions, OF_PROTOTYPE);

    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, script);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &by_op_key);
    lua_pushvalue(L, functions);
    lua_rawsetp(L, -2, script->op);
    lua_pop(L, 1);
    tk_lua_hold_functions(L, script->op);
}

void tk_lua_drop_functions(const tk_lua_script *script) {
    lua_State *L = script->stage->spare;
    tk_lua_drop_anchor(script->stage, script);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &by_op_key);
    lua_pushnil(L);
    lua_rawsetp(L, -2, script->op);
    lua_pop(L, 1);
}

/* ---- Pins ---- */

void tk_lua_pin_functions(lua_State *L, const tk_op *op) {
    if (!push_functions_of(L, op)) {
        lua_pop(L, 1);
        return;
    }
    lua_rawgeti(L, -1, SCRIPT);
    tk_lua_script *script = lua_touserdata(L, -1);
    lua_pop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, script);
    script->pinned = true;
}

static size_t count_holders(lua_State *L, const tk_lua_script *script) {
    size_t count = 0;
    lua_rawgetp(L, LUA_REGISTRYINDEX, script);
    lua_rawgeti(L, -1, HOLDERS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        count += *(void **)lua_touserdata(L, -2) != NULL;
    lua_pop(L, 2);
    return count;
}

/* The finalizer of a userdata that nothing refers to. Setting its metatable again has it run after the next
 * collection too. */
static int release_pins(lua_State *L) {
    const tk_lua_stage *stage = lua_touserdata(L, lua_upvalueindex(1));
    for (tk_lua_script *script = stage->scripts; script; script = script->next) {
        if (script->pinned && count_holders(L, script) == tk_op_reference_count(script->op)) {
            script->pinned = false;
            lua_pushboolean(L, false);
            lua_rawsetp(L, LUA_REGISTRYINDEX, script);
        }
    }
    if (!stage->closed && lua_getmetatable(L, 1))
        lua_setmetatable(L, 1);
    return 0;
}

void tk_lua_open_functions(lua_State *L) {
    static const char weak_values[] = "v";
    push_weak_table(L, weak_values);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &by_op_key);
    lua_newuserdatauv(L, 0, 0);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, -3);
    lua_pushcclosure(L, release_pins, 1);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}
