/* outline:dispatcher, and the dispatchers that it makes.
 *
 * What `lookup` returns for a target is kept as a list, so that dispatching allocates nothing. The list's
 * address is the target's value in C, and its key in the handle's user value. */
#include <tilekey/dispatcher.h>

#include "lua/analysis/outline.h"
#include "lua/binding/fields.h"
#include "lua/keys/expr.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"

enum { VALUE = 1, STRUCT_NAME, LAYOUT };

static const tk_lua_class dispatcher_class;

/* ---- Methods ---- */

static int lookup(lua_State *L) {
    const tk_dispatcher *dispatcher = tk_lua_check_handle(L, 1, &dispatcher_class);
    uint64_t key = tk_lua_check_key(L, 2);
    const tk_dispatch_target *target = tk_dispatcher_lookup(dispatcher, key);
    if (!target) {
        tk_error error;
        tk_dispatcher_check_key(dispatcher, key, &error);
        tk_lua_fail(L, "%s", error.message);
    }
    lua_getiuservalue(L, 1, 1);
    lua_rawgetp(L, -1, target->value);
    for (int result = VALUE; result <= LAYOUT; result++)
        lua_rawgeti(L, -result, result);
    return LAYOUT;
}

static int lookup_many(lua_State *L) {
    const tk_dispatcher *dispatcher = tk_lua_check_handle(L, 1, &dispatcher_class);
    tk_lua_table list = tk_lua_table_root(L, 2, "dispatcher:lookup_many");
    size_t count;
    const uint64_t *keys = tk_lua_read_keys(&list, &count);
    const tk_dispatch_target **targets = tk_lua_table_scratch(&list, count, sizeof(tk_dispatch_target *));
    size_t refused = tk_dispatcher_lookup_many(dispatcher, keys, count, targets);

    lua_getiuservalue(L, 1, 1);
    lua_createtable(L, (int)count, 0);
    int values = lua_gettop(L);
    for (size_t i = 0; i < count; i++, lua_settop(L, values)) {
        if (targets[i]) {
            lua_rawgetp(L, values - 1, targets[i]->value);
            lua_rawgeti(L, -1, VALUE);
        } else {
            lua_pushboolean(L, false);
        }
        lua_rawseti(L, values, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (lua_Integer)refused);
    return 2;
}

static void release_dispatcher(void *dispatcher) {
    tk_dispatcher_free(dispatcher);
}

static const tk_lua_class dispatcher_class = {
    .name = "tilekey.dispatcher",
    .release = release_dispatcher,
    .methods = (const luaL_Reg[]){{"lookup", lookup}, {"lookup_many", lookup_many}, {NULL, NULL}},
    .user_values = 1,
};

/* ---- Binding ---- */

typedef struct binding {
    lua_State *L;
    const tk_template *key_template;
    const tk_dispatch_target *target;
    void *value; /* stays NULL if the script has no kernel */
} binding;

/* The table of results also has one handle for each struct, by its address. */
static void push_layout(lua_State *L, int results, const tk_struct *layout) {
    if (lua_rawgetp(L, results, layout) != LUA_TNIL || !layout)
        return;
    lua_pop(L, 1);
    tk_lua_push_struct(L, layout);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, results, layout);
}

static void push_target(lua_State *L, int results, const binding *bound) {
    lua_newtable(L);
    tk_lua_set_integer(L, "key", bound->target->key);
    tk_lua_set_string(L, "struct", bound->target->struct_name);
    push_layout(L, results, bound->target->layout);
    lua_setfield(L, -2, "layout");
    if (!bound->key_template)
        return;
    tk_lua_set_integer(L, "selection", bound->target->selection + 1);
    tk_lua_push_key_values(L, bound->key_template, bound->target->key);
    lua_setfield(L, -2, "params");
}

/* Takes the binding, the table of results and the script's function. */
static int call_script(lua_State *L) {
    enum { BINDING = 1, RESULTS };
    binding *bound = lua_touserdata(L, BINDING);
    push_target(L, RESULTS, bound);
    lua_call(L, 1, 1);
    if (!lua_toboolean(L, -1))
        return 0;
    lua_createtable(L, LAYOUT, 0);
    lua_insert(L, -2);
    lua_rawseti(L, -2, VALUE);
    lua_pushstring(L, bound->target->struct_name);
    lua_rawseti(L, -2, STRUCT_NAME);
    push_layout(L, RESULTS, bound->target->layout);
    lua_rawseti(L, -2, LAYOUT);
    bound->value = (void *)lua_topointer(L, -1);
    lua_rawsetp(L, RESULTS, bound->value);
    return 0;
}

/* The script's function is argument 2, and the table of results is on top. */
static tk_status bind(void *context, const tk_dispatch_target *target, void **value, tk_error *error) {
    binding bound = *(binding *)context;
    bound.target = target;
    lua_State *L = bound.L;
    lua_pushcfunction(L, call_script);
    lua_pushlightuserdata(L, &bound);
    lua_pushvalue(L, -3);
    lua_pushvalue(L, 2);
    int status = lua_pcall(L, 3, 0, 0);
    if (status != LUA_OK)
        return tk_lua_take_error(L, status, error);
    *value = bound.value;
    return bound.value ? TK_OK : TK_NO_KERNEL;
}

int tk_lua_outline_dispatcher(lua_State *L) {
    tk_dispatcher_desc desc = {.outline = tk_lua_check_outline(L, 1), .bind = bind};
    desc.context = &(binding){.L = L, .key_template = desc.outline->key_template};
    luaL_checktype(L, 2, LUA_TFUNCTION);
    if (!lua_isnoneornil(L, 3)) {
        tk_lua_table options = tk_lua_table_root(L, 3, "outline:dispatcher");
        TK_LUA_TABLE_ALLOW(&options, "each_key");
        desc.each_key = tk_lua_table_boolean(&options, "each_key", false);
    }
    tk_dispatcher **dispatcher = (tk_dispatcher **)tk_lua_new_handle(L, &dispatcher_class);
    lua_newtable(L);
    tk_error error;
    tk_lua_check(L, tk_dispatcher_new(&desc, tk_lua_library_options(L), dispatcher, &error), &error);
    lua_setiuservalue(L, -2, 1);
    return 1;
}
