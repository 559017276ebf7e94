/* The tensor object: making, indexing, files, printing and comparing. */
#include "lua/tensor/tensor.h"

#include <string.h>

#include "lua/binding/fields.h"

static const tk_lua_class tensor_class;

tk_tensor *tk_lua_test_tensor(lua_State *L, int index) {
    return tk_lua_test_handle(L, index, &tensor_class);
}

tk_tensor *tk_lua_check_tensor(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &tensor_class);
}

tk_tensor **tk_lua_new_tensor(lua_State *L) {
    return (tk_tensor **)tk_lua_new_handle(L, &tensor_class);
}

tk_tensor *tk_lua_push_zeros(lua_State *L, const tk_tensor_info *info) {
    size_t bytes;
    tk_error error;
    tk_lua_check(L, tk_tensor_info_check(info, &bytes, &error), &error);
    tk_lua_expect_allocation(L, bytes + sizeof *info);
    tk_tensor **tensor = tk_lua_new_tensor(L);
    tk_lua_check(L, tk_tensor_new(info, tk_lua_library_options(L), tensor, &error), &error);
    return *tensor;
}

/* ---- Making ---- */

/* Leaves the values, or nil, on top of the stack. */
static tk_tensor_info read_declaration(lua_State *L) {
    tk_lua_table table = tk_lua_table_root(L, 1, "tk.tensor");
    TK_LUA_TABLE_ALLOW(&table, "values", "dtype", "shape", "format", "origin_shape", "origin_format");
    bool has_shape = tk_lua_table_push(&table, "shape"), has_items = tk_lua_table_length(&table) > 0;
    if (tk_lua_table_push(&table, "values")) {
        if (has_items)
            tk_lua_table_fail(&table,
                              "give the values as items of the table or as its field 'values', not both");
    } else if (has_items || !has_shape) {
        lua_pushvalue(L, 1);
    } else {
        lua_pushnil(L);
    }

    tk_shape shape = has_shape ? (tk_shape){0} : tk_lua_nested_shape(L, -1);
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, shape.rank, shape.dims);
    tk_lua_read_tensor_info(&table, &info);
    return info;
}

static tk_tensor_info read_arguments(lua_State *L) {
    tk_dtype dtype = tk_lua_check_dtype(L, 1);
    tk_shape shape = tk_lua_check_shape(L, 2);
    lua_settop(L, 3);
    return tk_tensor_info_nd(dtype, shape.rank, shape.dims);
}

static int make(lua_State *L) {
    if (lua_istable(L, 1) && lua_gettop(L) > 1)
        tk_lua_fail(
            L,
            "write tk.tensor(dtype, shape, values), or one table such as tk.tensor{ 1, 2, dtype = \"int32\" }");
    tk_tensor_info info = lua_istable(L, 1) ? read_declaration(L) : read_arguments(L);
    tk_tensor *tensor = tk_lua_push_zeros(L, &info);
    if (!lua_isnil(L, -2))
        tk_lua_fill_tensor(L, -2, tensor);
    return 1;
}

static int copy(lua_State *L) {
    const tk_tensor *source = tk_lua_check_tensor(L, 1);
    tk_tensor *tensor = tk_lua_push_zeros(L, tk_tensor_get_info(source));
    memcpy(tk_tensor_data(tensor), tk_tensor_data(source), tk_tensor_bytes(source));
    return 1;
}

static int view(lua_State *L) {
    const tk_tensor *source = tk_lua_check_tensor(L, 1);
    tk_lua_table table = tk_lua_table_root(L, 2, "view");
    TK_LUA_TABLE_ALLOW(&table, "dtype", "shape", "format", "origin_shape", "origin_format");
    if (tk_lua_table_length(&table) > 0)
        tk_lua_table_fail(&table, "name what changes, as in view{ shape = { 2, 3 } }");
    tk_tensor_info info = *tk_tensor_get_info(source);
    tk_lua_read_tensor_info(&table, &info);
    tk_error error;
    tk_lua_check(L, tk_tensor_view(source, &info, tk_lua_new_tensor(L), &error), &error);
    return 1;
}

/* ---- Files ---- */

static int load(lua_State *L) {
    tk_lua_require_files(L, "tk.load_tensor");
    const char *path = tk_lua_check_text(L, 1);
    tk_load_options options = {TK_LUA_OPTIONS(L, tk_load_options)};
    tk_dtype dtype;
    tk_shape shape;
    if (!lua_isnoneornil(L, 2)) {
        dtype = tk_lua_check_dtype(L, 2);
        options.dtype = &dtype;
    }
    if (!lua_isnoneornil(L, 3)) {
        shape = tk_lua_check_shape(L, 3);
        options.shape = &shape;
    }
    tk_tensor **tensor = tk_lua_new_tensor(L);
    tk_error error;
    tk_lua_check(L, tk_tensor_load(path, &options, tensor, &error), &error);
    tk_lua_expect_allocation(L, tk_tensor_bytes(*tensor));
    return 1;
}

static int save(lua_State *L) {
    tk_lua_require_files(L, "save");
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    tk_error error;
    tk_lua_check(L, tk_tensor_save(tensor, tk_lua_check_text(L, 2), tk_lua_library_options(L), &error),
                 &error);
    return 0;
}

/* ---- Elements ---- */

/* From `count` arguments after the tensor: one index for each dimension, or one in row-major order. */
static size_t check_position(lua_State *L, const tk_tensor *tensor, int count) {
    tk_shape flat = {1, {(int64_t)tk_tensor_count(tensor)}};
    const tk_shape *shape = count == 1 ? &flat : tk_tensor_shape(tensor);
    char text[TK_SHAPE_TEXT_SIZE];
    if (count != (int)shape->rank)
        tk_lua_fail(L, "the shape %s takes %zu indices, or one in row-major order",
                    tk_shape_text(shape, text), shape->rank);
    size_t element = 0;
    for (int axis = 0; axis < count; axis++) {
        lua_Integer index = luaL_checkinteger(L, 2 + axis);
        if (index < 0 || index >= shape->dims[axis])
            tk_lua_fail(L, "index %lld is outside the shape %s; indices start at 0", (long long)index,
                        tk_shape_text(tk_tensor_shape(tensor), text));
        element = element * (size_t)shape->dims[axis] + (size_t)index;
    }
    return element;
}

static int get(lua_State *L) {
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    tk_lua_push_element(L, tensor, check_position(L, tensor, lua_gettop(L) - 1));
    return 1;
}

static int set(lua_State *L) {
    tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    tk_lua_store_element(L, lua_gettop(L), tensor, check_position(L, tensor, lua_gettop(L) - 2));
    return 0;
}

static int to_table(lua_State *L) {
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    tk_lua_push_nested(L, tensor, tk_tensor_shape(tensor));
    return 1;
}

static int values(lua_State *L) {
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    tk_lua_push_nested(L, tensor, &(tk_shape){1, {(int64_t)tk_tensor_count(tensor)}});
    return 1;
}

static int bytes(lua_State *L) {
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    lua_pushlstring(L, tk_tensor_data(tensor), tk_tensor_bytes(tensor));
    return 1;
}

/* ---- Comparing ---- */

static bool read_bound(const tk_lua_table *table, const char *field, double *bound) {
    if (!tk_lua_table_push(table, field))
        return false;
    if (lua_type(table->L, -1) != LUA_TNUMBER)
        tk_lua_table_fail(table, "%s must be a number, not a %s", field, luaL_typename(table->L, -1));
    *bound = lua_tonumber(table->L, -1);
    return true;
}

tk_tolerance tk_lua_check_tolerance(lua_State *L, int index) {
    tk_tolerance tolerance = TK_TOLERANCE_INIT;
    if (lua_isnoneornil(L, index))
        return tolerance;
    tk_lua_table table = tk_lua_table_root(L, index, "compare");
    TK_LUA_TABLE_ALLOW(&table, "threshold", "rtol", "atol", "misses");
    read_bound(&table, "threshold", &tolerance.threshold);
    if (read_bound(&table, "rtol", &tolerance.rtol) + read_bound(&table, "atol", &tolerance.atol) +
        read_bound(&table, "misses", &tolerance.misses))
        tolerance.rule = TK_TOLERANCE_CLOSE;
    return tolerance;
}

static int compare(lua_State *L) {
    const tk_tensor *got = tk_lua_check_tensor(L, 1), *want = tk_lua_check_tensor(L, 2);
    tk_tolerance tolerance = tk_lua_check_tolerance(L, 3);
    tk_comparison result;
    tk_error error;
    tk_lua_check(L, tk_tensor_compare(got, want, &tolerance, &result, &error), &error);
    lua_pushboolean(L, result.passed);
    lua_pushstring(L, result.summary);
    lua_newtable(L);
    tk_lua_set_integer(L, "misses", result.misses);
    tk_lua_set_integer(L, "worst_index", result.worst_index);
    lua_pushnumber(L, result.mean_error);
    lua_setfield(L, -2, "mean_error");
    lua_pushnumber(L, result.max_error);
    lua_setfield(L, -2, "max_error");
    return 3;
}

/* ---- Metamethods ---- */

static int equal(lua_State *L) {
    const tk_tensor *a = tk_lua_test_tensor(L, 1), *b = tk_lua_test_tensor(L, 2);
    tk_tolerance none = {.rule = TK_TOLERANCE_CLOSE};
    tk_comparison result;
    lua_pushboolean(L, a && b && tk_tensor_compare(a, b, &none, &result, NULL) == TK_OK && result.passed);
    return 1;
}

static int length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)tk_tensor_count(tk_lua_check_tensor(L, 1)));
    return 1;
}

static int field(lua_State *L) {
    const tk_tensor *tensor = tk_lua_check_tensor(L, 1);
    if (lua_type(L, 2) != LUA_TSTRING)
        tk_lua_fail(L, "a tensor is not indexed with []; use get(i), whose indices start at 0, or values()");
    if (!tk_lua_push_info_field(L, tk_tensor_get_info(tensor), lua_tostring(L, 2)))
        lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

static tk_status write_tensor(const void *tensor, tk_write_fn *write, void *context, tk_error *error) {
    return tk_tensor_print(tensor, write, context, error);
}

static int to_string(lua_State *L) {
    tk_lua_push_written(L, write_tensor, tk_lua_check_tensor(L, 1));
    return 1;
}

static void release(void *tensor) {
    tk_tensor_free(tensor);
}

static const tk_lua_class tensor_class = {
    .name = "tilekey.tensor",
    .release = release,
    .methods = (const luaL_Reg[]){{"get", get},
                                  {"set", set},
                                  {"totable", to_table},
                                  {"values", values},
                                  {"bytes", bytes},
                                  {"copy", copy},
                                  {"view", view},
                                  {"save", save},
                                  {"compare", compare},
                                  {NULL, NULL}},
    .metamethods =
        (const luaL_Reg[]){
            {"__eq", equal}, {"__len", length}, {"__index", field}, {"__tostring", to_string}, {NULL, NULL}},
};

void tk_lua_open_tensor(lua_State *L) {
    static const luaL_Reg functions[] = {{"tensor", make}, {"load_tensor", load}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
