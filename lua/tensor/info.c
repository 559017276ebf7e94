/* A tensor's description, as the fields of a table. */
#include <string.h>

#include "lua/tensor/tensor.h"

static const char *const fields[] = {"dtype", "shape", "format", "origin_shape", "origin_format", NULL};

static void read_info(const tk_lua_table *table, tk_shape (*check_shape)(lua_State *, int),
                      tk_tensor_info *info) {
    lua_State *L = table->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    if (tk_lua_table_push(table, "dtype"))
        info->dtype = tk_lua_check_dtype(L, -1);
    if (tk_lua_table_push(table, "shape"))
        info->shape = info->origin_shape = check_shape(L, -1);
    if (tk_lua_table_push(table, "format"))
        info->format = info->origin_format = tk_lua_check_format(L, -1);
    if (tk_lua_table_push(table, "origin_shape")) {
        info->origin_shape = check_shape(L, -1);
        if (!tk_shape_equal(&info->origin_shape, &info->shape))
            info->origin_format = TK_FORMAT_ND;
    }
    if (tk_lua_table_push(table, "origin_format"))
        info->origin_format = tk_lua_check_format(L, -1);
    lua_settop(L, top);
}

void tk_lua_read_tensor_info(const tk_lua_table *table, tk_tensor_info *info) {
    read_info(table, tk_lua_check_shape, info);
}

void tk_lua_read_inferred_info(const tk_lua_table *table, tk_tensor_info *info) {
    read_info(table, tk_lua_check_dims, info);
}

tk_tensor_info tk_lua_check_tensor_info(lua_State *L, int index) {
    const tk_tensor *tensor = tk_lua_test_tensor(L, index);
    if (tensor)
        return *tk_tensor_get_info(tensor);
    if (!lua_istable(L, index))
        tk_lua_fail(
            L,
            "expected a tensor, or a description such as { dtype = \"float16\", shape = { 8, 2048 } }; got %s",
            luaL_typename(L, index));

    tk_lua_table table = tk_lua_table_root(L, index, "a tensor's description");
    tk_lua_table_allow(&table, fields);
    tk_lua_table_require(&table, "shape");
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 0, NULL);
    tk_lua_read_tensor_info(&table, &info);
    lua_pop(L, 1);
    return info;
}

bool tk_lua_push_info_field(lua_State *L, const tk_tensor_info *info, const char *name) {
    if (strcmp(name, "dtype") == 0)
        lua_pushstring(L, tk_dtype_name(info->dtype));
    else if (strcmp(name, "shape") == 0)
        tk_lua_push_shape(L, &info->shape);
    else if (strcmp(name, "format") == 0)
        lua_pushstring(L, tk_format_name(info->format));
    else if (strcmp(name, "origin_shape") == 0)
        tk_lua_push_shape(L, &info->origin_shape);
    else if (strcmp(name, "origin_format") == 0)
        lua_pushstring(L, tk_format_name(info->origin_format));
    else
        return false;
    return true;
}

void tk_lua_push_tensor_info(lua_State *L, const tk_tensor_info *info) {
    luaL_checkstack(L, 3, NULL);
    lua_newtable(L);
    for (const char *const *field = fields; *field; field++) {
        tk_lua_push_info_field(L, info, *field);
        lua_setfield(L, -2, *field);
    }
}
