/* A template's methods on sets of keys: count, keys and diff. */
#include "lua/keys/template.h"

static void release_keys(void *keys) {
    tk_keys_free(keys);
}

static const tk_lua_class keys_class = {.name = "tilekey.keys", .release = release_keys};

/* The filter's value for one parameter is on top of the stack: one value, or a list of them. */
static tk_value_list read_wanted(const tk_lua_table *where, const tk_template *tpl, size_t param) {
    lua_State *L = where->L;
    tk_lua_table list = {L, lua_gettop(L), where->anchors, where, tk_template_param(tpl, param)->name, 0};
    bool is_list = lua_istable(L, list.index);
    size_t count = is_list ? tk_lua_table_list_length(&list) : 1;
    uint64_t *values = tk_lua_table_scratch(where, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        if (is_list)
            tk_lua_table_push_item(&list, i);
        values[i] = tk_lua_check_param_value(L, -1, tpl, param);
        lua_settop(L, list.index);
    }
    return (tk_value_list){.values = values, .value_count = count};
}

static void apply_filter(const tk_lua_table *filter, const tk_template *tpl, tk_keys *keys) {
    lua_State *L = filter->L;
    TK_LUA_TABLE_ALLOW(filter, "where", "deterministic");
    if (tk_lua_table_push(filter, "deterministic"))
        tk_keys_keep_deterministic(keys, tk_lua_table_boolean(filter, "deterministic", false));

    tk_lua_table where;
    if (!tk_lua_table_child(filter, "where", &where))
        return;
    for (lua_pushnil(L); lua_next(L, where.index); lua_pop(L, 1)) {
        tk_choice choice = {.param = tk_lua_table_keep_string(&where, -2, "a parameter's name")};
        size_t param;
        tk_error error;
        tk_lua_check(L, tk_template_find_param(tpl, choice.param, &param, &error), &error);
        choice.list = read_wanted(&where, tpl, param);
        tk_lua_check(L, tk_keys_keep(keys, &choice, 1, &error), &error);
    }
}

/* Pushes a cursor over the template at 1, under the filter at 2. */
static tk_keys *push_keys(lua_State *L, const char *function_name) {
    const tk_template *tpl = tk_lua_check_template(L, 1);
    lua_settop(L, 2);
    const tk_options *options = tk_lua_library_options(L);
    void **object = tk_lua_new_handle(L, &keys_class);
    tk_keys *keys;
    tk_error error;
    tk_lua_check(L, tk_keys_new(tpl, options, &keys, &error), &error);
    *object = keys;
    if (!lua_isnil(L, 2)) {
        tk_lua_table filter = tk_lua_table_root(L, 2, function_name);
        apply_filter(&filter, tpl, keys);
        lua_settop(L, 3);
    }
    return keys;
}

int tk_lua_template_count(lua_State *L) {
    bool all = lua_isnoneornil(L, 2);
    tk_lua_push_key(L, all ? tk_template_key_count(tk_lua_check_template(L, 1))
                           : tk_keys_count(push_keys(L, "template:count")));
    return 1;
}

static int next_key(lua_State *L) {
    uint64_t key;
    lua_pushvalue(L, lua_upvalueindex(1));
    if (tk_keys_next(tk_lua_check_handle(L, -1, &keys_class), &key))
        tk_lua_push_key(L, key);
    else
        lua_pushnil(L);
    return 1;
}

int tk_lua_template_keys(lua_State *L) {
    push_keys(L, "template:keys");
    lua_pushcclosure(L, next_key, 1);
    return 1;
}

/* ---- Differences ---- */

static const tk_lua_class diff_class;

static tk_key_change check_change(lua_State *L, int index) {
    static const char *const names[] = {[TK_KEY_ADDED] = "added",
                                        [TK_KEY_REMOVED] = "removed",
                                        [TK_KEY_CHANGED] = "changed",
                                        [TK_KEY_UNCHANGED] = "unchanged",
                                        NULL};
    return (tk_key_change)luaL_checkoption(L, index, NULL, names);
}

static int diff_count(lua_State *L) {
    const tk_diff *diff = tk_lua_check_handle(L, 1, &diff_class);
    tk_lua_push_key(L, tk_diff_count(diff, check_change(L, 2)));
    return 1;
}

/* Its upvalues are the diff, the change, and the key to go on from. */
static int next_changed_key(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    const tk_diff *diff = tk_lua_check_handle(L, -1, &diff_class);
    tk_key_change change = (tk_key_change)lua_tointeger(L, lua_upvalueindex(2));
    uint64_t key;
    if (!tk_diff_next(diff, change, (uint64_t)lua_tointeger(L, lua_upvalueindex(3)), &key)) {
        lua_pushnil(L);
        return 1;
    }
    tk_lua_push_key(L, key + 1);
    lua_replace(L, lua_upvalueindex(3));
    tk_lua_push_key(L, key);
    return 1;
}

static int diff_keys(lua_State *L) {
    tk_lua_check_handle(L, 1, &diff_class);
    tk_key_change change = check_change(L, 2);
    lua_settop(L, 1);
    lua_pushinteger(L, change);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_changed_key, 3);
    return 1;
}

static void release_diff(void *diff) {
    tk_diff_free(diff);
}

static const luaL_Reg diff_methods[] = {{"count", diff_count}, {"keys", diff_keys}, {0}};

static const tk_lua_class diff_class = {
    .name = "tilekey.diff", .release = release_diff, .methods = diff_methods};

int tk_lua_template_diff(lua_State *L) {
    const tk_template *before = tk_lua_check_template(L, 1), *after = tk_lua_check_template(L, 2);
    tk_diff_options options = {TK_LUA_OPTIONS(L, tk_diff_options)};
    void **object = tk_lua_new_handle(L, &diff_class);
    tk_diff *diff;
    tk_error error;
    tk_lua_check(L, tk_diff_new(before, after, &options, &diff, &error), &error);
    *object = diff;
    return 1;
}
