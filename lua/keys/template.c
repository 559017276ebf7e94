/* tk.template: the handle, and its methods on single keys. */
#include "lua/keys/template.h"

#include <inttypes.h>

#include "lua/binding/fields.h"

enum { NEAREST_KEYS = 5 };

static const tk_lua_class template_class;

const tk_template *tk_lua_test_template(lua_State *L, int index) {
    return tk_lua_test_handle(L, index, &template_class);
}

const tk_template *tk_lua_check_template(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &template_class);
}

void tk_lua_push_template(lua_State *L, const tk_template *tpl) {
    void **object = tk_lua_new_handle(L, &template_class);
    *object = tk_template_retain(tpl);
}

uint64_t tk_lua_check_param_value(lua_State *L, int index, const tk_template *tpl, size_t param) {
    uint64_t value;
    tk_error error;
    if (lua_type(L, index) == LUA_TSTRING)
        tk_lua_check(L, tk_template_parse_value(tpl, param, tk_lua_check_text(L, index), &value, &error),
                     &error);
    else if (!tk_lua_to_param_value(L, index, &value))
        tk_lua_fail(L, "parameter %s of %s takes a whole number, a boolean or a name, not this %s",
                    tk_template_param(tpl, param)->name, tk_template_name(tpl), luaL_typename(L, index));
    return value;
}

/* The parameter that the table key at `index` stands for. */
static size_t check_param(lua_State *L, int index, const tk_template *tpl) {
    size_t param, count = tk_template_param_count(tpl);
    tk_error error;
    if (lua_type(L, index) == LUA_TSTRING) {
        tk_lua_check(L, tk_template_find_param(tpl, tk_lua_check_text(L, index), &param, &error), &error);
        return param;
    }
    if (!lua_isinteger(L, index) || (lua_Unsigned)lua_tointeger(L, index) - 1 >= count)
        tk_lua_fail(L, "%s takes %zu value%s, by name or at positions from 1", tk_template_name(tpl), count,
                    count == 1 ? "" : "s");
    return (size_t)lua_tointeger(L, index) - 1;
}

uint64_t tk_lua_encode_key(lua_State *L, int index, const tk_template *tpl) {
    if (!lua_istable(L, index))
        tk_lua_fail(L, "%s takes a table of values, not a %s", tk_template_name(tpl),
                    luaL_typename(L, index));
    index = lua_absindex(L, index);
    luaL_checkstack(L, 4, NULL);
    uint64_t values[TK_TEMPLATE_MAX_PARAMS], given = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        size_t param = check_param(L, -2, tpl);
        if (given >> param & 1)
            tk_lua_fail(L, "parameter %s of %s is given both by name and by position",
                        tk_template_param(tpl, param)->name, tk_template_name(tpl));
        given |= (uint64_t)1 << param;
        values[param] = tk_lua_check_param_value(L, -1, tpl, param);
    }

    size_t count = tk_template_param_count(tpl);
    for (size_t i = 0; i < count; i++)
        if (!(given >> i & 1))
            tk_lua_fail(L, "parameter %s of %s has no value", tk_template_param(tpl, i)->name,
                        tk_template_name(tpl));
    uint64_t key;
    tk_error error;
    tk_lua_check(L, tk_template_encode(tpl, values, count, &key, &error), &error);
    return key;
}

/* Leaves out a parameter whose field holds no declared value. */
static void push_values(lua_State *L, const tk_template *tpl, uint64_t key) {
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, 0, (int)tk_template_param_count(tpl));
    uint64_t value;
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        if (tk_template_value(tpl, i, key, &value))
            tk_lua_set_integer(L, tk_template_param(tpl, i)->name, value);
}

size_t tk_lua_push_key_values(lua_State *L, const tk_template *tpl, uint64_t key) {
    size_t selection;
    tk_error error;
    tk_lua_check(L, tk_template_decode(tpl, key, NULL, &selection, &error), &error);
    push_values(L, tpl, key);
    return selection;
}

/* ---- Methods ---- */

static int template_name(lua_State *L) {
    lua_pushstring(L, tk_template_name(tk_lua_check_template(L, 1)));
    return 1;
}

static int template_describe(lua_State *L) {
    tk_lua_push_template_table(L, tk_lua_check_template(L, 1));
    return 1;
}

static int template_encode(lua_State *L) {
    tk_lua_push_key(L, tk_lua_encode_key(L, 2, tk_lua_check_template(L, 1)));
    return 1;
}

static int template_decode(lua_State *L) {
    const tk_template *tpl = tk_lua_check_template(L, 1);
    size_t selection = tk_lua_push_key_values(L, tpl, tk_lua_check_key(L, 2));
    lua_pushinteger(L, (lua_Integer)selection + 1);
    return 2;
}

static int template_value_name(lua_State *L) {
    const tk_template *tpl = tk_lua_check_template(L, 1);
    size_t param = check_param(L, 2, tpl);
    lua_pushstring(L, tk_template_value_name(tpl, param, tk_lua_check_param_value(L, 3, tpl, param)));
    return 1;
}

static void set_selection(lua_State *L, const tk_template *tpl, uint64_t key, size_t index) {
    const tk_selection *selection = tk_template_selection(tpl, index);
    tk_lua_set_integer(L, "selection", index + 1);
    tk_lua_set_string(L, "struct", selection->struct_name);
    tk_lua_set_boolean(L, "deterministic", selection->deterministic);
    tk_kernel_type kernel_type;
    if (tk_template_kernel_type(tpl, key, &kernel_type))
        tk_lua_set_string(L, "kernel_type", tk_kernel_type_name(kernel_type));
}

static void set_nearest(lua_State *L, const tk_template *tpl, uint64_t key) {
    uint64_t keys[NEAREST_KEYS];
    size_t count = tk_template_nearest(tpl, key, keys, NEAREST_KEYS);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        tk_lua_push_key(L, keys[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "nearest");
}

static int template_explain(lua_State *L) {
    const tk_template *tpl = tk_lua_check_template(L, 1);
    uint64_t key = tk_lua_check_key(L, 2);
    lua_newtable(L);
    push_values(L, tpl, key);
    lua_setfield(L, -2, "values");

    size_t selection;
    tk_error error;
    bool exists = tk_template_decode(tpl, key, NULL, &selection, &error) == TK_OK;
    tk_lua_set_boolean(L, "exists", exists);
    if (exists) {
        set_selection(L, tpl, key, selection);
    } else {
        tk_lua_set_string(L, "reason", error.message);
        set_nearest(L, tpl, key);
    }
    return 1;
}

static int template_tostring(lua_State *L) {
    const tk_template *tpl = tk_lua_check_template(L, 1);
    char count[24];
    snprintf(count, sizeof count, "%" PRIu64, tk_template_key_count(tpl));
    lua_pushfstring(L, "template %s (%s key%s)", tk_template_name(tpl), count,
                    tk_template_key_count(tpl) == 1 ? "" : "s");
    return 1;
}

static int template_equal(lua_State *L) {
    lua_pushboolean(L,
                    tk_lua_test_template(L, 1) && tk_lua_test_template(L, 1) == tk_lua_test_template(L, 2));
    return 1;
}

static void release_template(void *tpl) {
    tk_template_free(tpl);
}

static const luaL_Reg methods[] = {
    {"name", template_name},
    {"describe", template_describe},
    {"encode", template_encode},
    {"decode", template_decode},
    {"explain", template_explain},
    {"count", tk_lua_template_count},
    {"keys", tk_lua_template_keys},
    {"diff", tk_lua_template_diff},
    {"value_name", template_value_name},
    {0},
};

static const luaL_Reg metamethods[] = {{"__tostring", template_tostring}, {"__eq", template_equal}, {0}};

static const tk_lua_class template_class = {
    .name = "tilekey.template", .release = release_template, .methods = methods, .metamethods = metamethods};

static int new_template(lua_State *L) {
    tk_lua_table root = tk_lua_table_root(L, 1, "tk.template");
    tk_template_desc desc = tk_lua_read_template(&root);
    const tk_options *options = tk_lua_library_options(L);
    void **object = tk_lua_new_handle(L, &template_class);
    tk_template *tpl;
    tk_error error;
    tk_lua_check(L, tk_template_new(&desc, options, &tpl, &error), &error);
    *object = tpl;
    return 1;
}

void tk_lua_open_template(lua_State *L) {
    lua_pushcfunction(L, new_template);
    lua_setfield(L, -2, "template");
}
