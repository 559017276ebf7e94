/* The context that a script's `infer` and `tiling` are given. It is a copy in plain tables, so a script may
 * keep it. */
#include <string.h>

#include "lua/binding/fields.h"
#include "lua/core/core.h"
#include "lua/op/slips.h"
#include "lua/tensor/tensor.h"

/* ---- Descriptions of tensors. What follows from one is computed, so that it still reads as a description.
 * ---- */

static tk_tensor_info check_info(lua_State *L, size_t *bytes) {
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 0, NULL);
    tk_lua_table table = tk_lua_table_root(L, 1, "a tensor's description");
    tk_lua_read_tensor_info(&table, &info);
    tk_error error;
    tk_lua_check(L, tk_shape_bytes(&info.shape, info.dtype, bytes, &error), &error);
    return info;
}

static int info_length(lua_State *L) {
    size_t bytes;
    tk_tensor_info info = check_info(L, &bytes);
    lua_pushinteger(L, (lua_Integer)tk_shape_count(&info.shape));
    return 1;
}

static int info_dim(lua_State *L) {
    size_t bytes;
    lua_Integer axis = luaL_checkinteger(L, 2);
    tk_tensor_info info = check_info(L, &bytes);
    lua_Integer rank = (lua_Integer)info.shape.rank;
    if (axis < -rank || axis >= rank)
        tk_lua_fail(L, "a tensor of rank %lld has no dimension %lld", rank, axis);
    lua_pushinteger(L, info.shape.dims[axis < 0 ? axis + rank : axis]);
    return 1;
}

static int info_index(lua_State *L) {
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    size_t bytes;
    tk_tensor_info info = check_info(L, &bytes);
    if (strcmp(name, "dim") == 0)
        lua_pushcfunction(L, info_dim);
    else if (strcmp(name, "rank") == 0)
        lua_pushinteger(L, (lua_Integer)info.shape.rank);
    else if (strcmp(name, "bytes") == 0)
        lua_pushinteger(L, (lua_Integer)bytes);
    else if (strcmp(name, "element_size") == 0)
        lua_pushinteger(L, (lua_Integer)tk_dtype_size(info.dtype));
    else
        return tk_lua_index_missing(L);
    return 1;
}

/* Gives the table on top a metatable of `functions`, which are also its key in Lua's registry. */
static void set_metatable(lua_State *L, const luaL_Reg *functions) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, functions) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        luaL_setfuncs(L, functions, 0);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, functions);
    }
    lua_setmetatable(L, -2);
}

/* `values` may be NULL. */
static void push_info(lua_State *L, const tk_tensor_info *info, const void *values) {
    static const luaL_Reg metamethods[] = {{"__len", info_length}, {"__index", info_index}, {NULL, NULL}};
    luaL_checkstack(L, 8, NULL);
    tk_lua_push_tensor_info(L, info);
    if (values) {
        lua_newtable(L);
        for (size_t i = 0, count = tk_shape_count(&info->shape); i < count; i++) {
            tk_lua_push_scalar(L, info->dtype, tk_scalar_load(info->dtype, values, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "values");
    }
    set_metatable(L, metamethods);
}

static void push_operands(lua_State *L, const tk_tiling *tiling, bool are_inputs) {
    lua_newtable(L);
    const tk_operand *operand;
    for (size_t i = 0; (operand = (are_inputs ? tk_op_input : tk_op_output)(tiling->op, i)); i++) {
        size_t count = (are_inputs ? tk_tiling_input_count : tk_tiling_output_count)(tiling, i);
        if (operand->presence == TK_DYNAMIC)
            lua_createtable(L, (int)count, 0);
        for (size_t member = 0; member < count; member++) {
            push_info(L, (are_inputs ? tk_tiling_input : tk_tiling_output_member)(tiling, i, member),
                      are_inputs ? tk_tiling_input_data(tiling, i, member) : NULL);
            if (operand->presence == TK_DYNAMIC)
                lua_rawseti(L, -2, (lua_Integer)member + 1);
        }
        if (count)
            lua_setfield(L, -2, operand->name);
    }
}

void tk_lua_push_inputs(lua_State *L, const tk_tiling *tiling) {
    push_operands(L, tiling, true);
}

void tk_lua_push_outputs(lua_State *L, const tk_tiling *tiling) {
    push_operands(L, tiling, false);
}

void tk_lua_push_attrs(lua_State *L, const tk_tiling *tiling) {
    lua_newtable(L);
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(tiling, i)); i++) {
        tk_lua_push_attr(L, attr);
        lua_setfield(L, -2, attr->name);
    }
}

/* ---- The context ---- */

/* The methods `input` and `instance`. Their upvalue holds, by index, lists of descriptions. */
static int pick_description(lua_State *L) {
    lua_Integer index = luaL_checkinteger(L, 2), member = luaL_optinteger(L, 3, 0);
    if (lua_rawgeti(L, lua_upvalueindex(1), index) == LUA_TTABLE)
        lua_rawgeti(L, -1, (lua_Integer)((lua_Unsigned)member + 1));
    return 1;
}

/* The method `attr`. Its upvalue holds the attributes by index. */
static int pick_attr(lua_State *L) {
    if (!lua_istable(L, 1))
        tk_lua_fail(L, "attr is a method: call it with a colon, as in ctx:attr(0)");
    lua_Integer index = luaL_checkinteger(L, 2);
    if (lua_rawgeti(L, lua_upvalueindex(1), index) == LUA_TNIL)
        tk_lua_fail(L, "the operator has no attribute %lld; they are counted from 0", index);
    return 1;
}

/* The attributes by name are on top, and stay there. */
static void add_attr_method(lua_State *L, int context, const tk_tiling *tiling) {
    lua_newtable(L);
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(tiling, i)); i++) {
        lua_getfield(L, -2, attr->name);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lua_pushcclosure(L, pick_attr, 1);
    lua_setfield(L, context, "attr");
}

static void add_index_methods(lua_State *L, int context, int inputs, const tk_tiling *tiling) {
    lua_newtable(L);
    lua_newtable(L);
    int by_input = lua_gettop(L) - 1, by_instance = by_input + 1;
    lua_Integer instance = 0;
    const tk_operand *input;
    for (size_t i = 0; (input = tk_op_input(tiling->op, i)); i++) {
        lua_newtable(L);
        lua_pushstring(L, input->name);
        lua_rawget(L, inputs);
        for (lua_Integer member = 1; member <= (lua_Integer)tk_tiling_input_count(tiling, i); member++) {
            lua_createtable(L, 1, 0);
            if (input->presence == TK_DYNAMIC)
                lua_rawgeti(L, -2, member);
            else
                lua_pushvalue(L, -2);
            lua_pushvalue(L, -1);
            lua_rawseti(L, -5, member);
            lua_rawseti(L, -2, 1);
            lua_rawseti(L, by_instance, instance++);
        }
        lua_pop(L, 1);
        lua_rawseti(L, by_input, (lua_Integer)i);
    }
    lua_pushcclosure(L, pick_description, 1);
    lua_setfield(L, context, "instance");
    lua_pushcclosure(L, pick_description, 1);
    lua_setfield(L, context, "input");
}

/* Reading what the table on top lacks will draw a warning. */
static void watch(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__index", tk_lua_index_missing}, {NULL, NULL}};
    set_metatable(L, metamethods);
}

/* Copies the entries of the table on top into the context, so that `ctx.x` is `ctx.inputs.x`. */
static void add_shortcuts(lua_State *L, int context) {
    watch(L);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, context);
    }
}

/* The context's own fields are set last, and so outrank a tensor or attribute of the same name. Only `attr`
 * gives way, since operators may have used that name before there was such a method. */
void tk_lua_push_context(lua_State *L, const tk_tiling *tiling, bool has_outputs) {
    luaL_checkstack(L, 16, NULL);
    lua_createtable(L, 0, 12);
    int context = lua_gettop(L);
    tk_lua_push_attrs(L, tiling);
    add_attr_method(L, context, tiling);
    add_shortcuts(L, context);
    if (has_outputs) {
        tk_lua_push_outputs(L, tiling);
        add_shortcuts(L, context);
    } else {
        lua_pushnil(L);
    }
    tk_lua_push_inputs(L, tiling);
    add_shortcuts(L, context);
    add_index_methods(L, context, lua_gettop(L), tiling);
    lua_setfield(L, context, "inputs");
    lua_setfield(L, context, "outputs");
    lua_setfield(L, context, "attrs");
    tk_lua_push_platform(L, tiling->platform);
    watch(L);
    lua_setfield(L, context, "platform");
    tk_lua_set_boolean(L, "deterministic", tiling->deterministic);
    tk_lua_set_string(L, "promoted",
                      tiling->promoted == TK_DTYPE_UNDEFINED ? NULL : tk_dtype_name(tiling->promoted));
    watch(L);
}
