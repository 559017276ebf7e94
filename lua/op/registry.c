/* tk.registry. Its functions may be called with a dot or with a colon. */
#include "lua/keys/template.h"
#include "lua/op/functions.h"

/* The upvalue is tk.registry itself. */
static void skip_self(lua_State *L) {
    if (lua_rawequal(L, 1, lua_upvalueindex(1)))
        lua_remove(L, 1);
}

static int add(lua_State *L) {
    skip_self(L);
    const tk_op *op = tk_lua_test_op(L, 1);
    const tk_template *key_template = tk_lua_test_template(L, 1);
    if (!op && !key_template)
        tk_lua_fail(L, "tk.registry.add takes an operator or a template; got %s", luaL_typename(L, 1));
    bool replace = false;
    if (!lua_isnoneornil(L, 2)) {
        tk_lua_table options = tk_lua_table_root(L, 2, "tk.registry.add");
        TK_LUA_TABLE_ALLOW(&options, "replace");
        replace = tk_lua_table_boolean(&options, "replace", false);
    }
    tk_registry *registry = tk_lua_registry(L);
    tk_lua_pin_functions(L, op);
    tk_error error;
    tk_lua_check(L,
                 op ? tk_registry_add_op(registry, op, replace, &error)
                    : tk_registry_add_template(registry, key_template, replace, &error),
                 &error);
    lua_settop(L, 1);
    return 1;
}

static void free_template(void *key_template) {
    tk_template_free(key_template);
}

/* Pushes an owner for a reference to a template, which has no handle of its own yet. */
static tk_template **push_holder(lua_State *L) {
    static const tk_lua_class class = {.name = "tilekey.held_template", .release = free_template};
    return (tk_template **)tk_lua_new_handle(L, &class);
}

/* Pushes the entry, or gives false. */
static bool push_entry(lua_State *L, tk_error *error) {
    skip_self(L);
    const char *name = tk_lua_check_text(L, 1);
    const tk_registry *registry = tk_lua_registry(L);
    tk_op **op = tk_lua_new_op(L);
    if (tk_registry_get_op(registry, name, op, error) == TK_OK) {
        tk_lua_hold_functions(L, *op);
        return true;
    }
    tk_template **held = push_holder(L);
    if (tk_registry_get_template(registry, name, held, NULL) != TK_OK)
        return false;
    tk_lua_push_template(L, *held);
    return true;
}

static int get(lua_State *L) {
    tk_error error;
    if (!push_entry(L, &error))
        tk_lua_fail(L, "%s", error.message);
    return 1;
}

static int has(lua_State *L) {
    lua_pushboolean(L, push_entry(L, NULL));
    return 1;
}

static int list(lua_State *L) {
    skip_self(L);
    enum { OPERATORS, TEMPLATES, ALL };
    int wanted = luaL_checkoption(L, 1, "all", (const char *const[]){"operators", "templates", "all", NULL});
    const tk_registry *registry = tk_lua_registry(L);
    tk_op **op = tk_lua_new_op(L);
    tk_template **key_template = push_holder(L);
    lua_newtable(L);
    lua_pushnil(L); /* the name before */
    for (lua_Integer count = 0; tk_registry_next(registry, lua_tostring(L, -1), op, key_template);) {
        lua_pop(L, 1);
        lua_pushstring(L, *op ? tk_op_name(*op) : tk_template_name(*key_template));
        if (wanted != (*op ? TEMPLATES : OPERATORS)) {
            lua_pushvalue(L, -1);
            lua_rawseti(L, -3, ++count);
        }
        tk_op_free(*op);
        tk_template_free(*key_template);
    }
    lua_pop(L, 1);
    return 1;
}

static int remove_entry(lua_State *L) {
    skip_self(L);
    const char *name = tk_lua_check_text(L, 1);
    tk_error error;
    tk_lua_check(L, tk_registry_remove(tk_lua_registry(L), name, &error), &error);
    return 0;
}

void tk_lua_open_registry(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"add", add}, {"get", get}, {"has", has}, {"list", list}, {"remove", remove_entry}, {NULL, NULL}};
    luaL_newlibtable(L, functions);
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, functions, 1);
    lua_setfield(L, -2, "registry");
}
