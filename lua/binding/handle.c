/* Handles. Each class has a table, weak in its values, from address to handle, and a value is a live handle
 * exactly when it is found there.
 *
 * A metatable would not be proof enough. A script's finalizer can revive a handle whose own finalizer is
 * still due, and that one could then run in the middle of a method. Lua clears weak values before it runs
 * any finalizer, so such a handle is already dead here. */
#include "lua/binding/binding.h"

static int finalize(lua_State *L) {
    const tk_lua_class *class = lua_touserdata(L, lua_upvalueindex(1));
    void **object = luaL_checkudata(L, 1, class->name);
    void *held = *object;
    *object = NULL;
    if (held)
        class->release(held);
    return 0;
}

static void push_metatable(lua_State *L, const tk_lua_class *class) {
    lua_newtable(L);
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, class->name);
    lua_setfield(L, -2, "__metatable");
    lua_pushlightuserdata(L, (void *)class);
    lua_pushcclosure(L, finalize, 1);
    lua_setfield(L, -2, "__gc");

    lua_newtable(L);
    if (class->methods)
        luaL_setfuncs(L, class->methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
    if (class->metamethods)
        luaL_setfuncs(L, class->metamethods, 1);
    else
        lua_pop(L, 1);
}

static bool is_registered(lua_State *L, const tk_lua_class *class) {
    bool registered = lua_rawgetp(L, LUA_REGISTRYINDEX, class) == LUA_TTABLE;
    lua_pop(L, 1);
    return registered;
}

static void register_class(lua_State *L, const tk_lua_class *class) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    push_metatable(L, class);

    /* A finalizer may have got there first, while those tables were made. */
    if (is_registered(L, class)) {
        lua_pop(L, 2);
        return;
    }
    lua_setfield(L, LUA_REGISTRYINDEX, class->name);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

void **tk_lua_new_handle(lua_State *L, const tk_lua_class *class) {
    luaL_checkstack(L, 8, NULL);
    void **object = lua_newuserdatauv(L, sizeof *object, class->user_values);
    *object = NULL;
    if (!is_registered(L, class))
        register_class(L, class);
    luaL_setmetatable(L, class->name);
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, object);
    lua_pop(L, 1);
    return object;
}

void *tk_lua_test_handle(lua_State *L, int index, const tk_lua_class *class) {
    void **object = lua_touserdata(L, index);
    if (!object)
        return NULL;
    int top = lua_gettop(L);
    bool live =
        lua_rawgetp(L, LUA_REGISTRYINDEX, class) == LUA_TTABLE && lua_rawgetp(L, -1, object) != LUA_TNIL;
    lua_settop(L, top);
    return live ? *object : NULL;
}

void *tk_lua_check_handle(lua_State *L, int index, const tk_lua_class *class) {
    void *object = tk_lua_test_handle(L, index, class);
    if (!object && luaL_testudata(L, index, class->name))
        tk_lua_fail(L, "this %s is closed: it has been collected", class->name);
    if (!object)
        luaL_typeerror(L, index, class->name);
    return object;
}
