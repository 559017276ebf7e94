/* A script's `infer` and `tiling`: the context that they are given, and the tables that they return.
 *
 * The context is a copy in plain tables, so a script may keep it. */
#include <string.h>

#include "lua/binding/fields.h"
#include "lua/core/core.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/script.h"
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
        lua_pushnil(L);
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

static void add_index_methods(lua_State *L, int context, int inputs, const tk_tiling *tiling) {
    lua_newtable(L);
    lua_newtable(L);
    int by_input = lua_gettop(L) - 1, by_instance = by_input + 1;
    lua_Integer instance = 0;
    const tk_operand *input;
    for (size_t i = 0; (input = tk_op_input(tiling->op, i)); i++) {
        lua_newtable(L);
        lua_getfield(L, inputs, input->name);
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

/* Copies the entries of the table on top into the context, so that `ctx.x` is `ctx.inputs.x`. */
static void add_shortcuts(lua_State *L, int context) {
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, context);
    }
}

/* The context's own fields are set last, and so outrank a tensor or attribute of the same name. */
static void push_context(lua_State *L, const tk_tiling *tiling, bool has_outputs) {
    luaL_checkstack(L, 16, NULL);
    lua_createtable(L, 0, 12);
    int context = lua_gettop(L);
    tk_lua_push_attrs(L, tiling);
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
    lua_setfield(L, context, "platform");
    tk_lua_set_boolean(L, "deterministic", tiling->deterministic);
    tk_lua_set_string(L, "promoted",
                      tiling->promoted == TK_DTYPE_UNDEFINED ? NULL : tk_dtype_name(tiling->promoted));
}

/* ---- Calling ---- */

/* A refusal, or a failure of the library, keeps a status that a Lua error would lose. */
typedef struct tiling_call {
    tk_tiling *tiling;
    tk_status status;
    tk_error *error;
} tiling_call;

static tk_status protect(lua_CFunction function, tk_tiling *tiling, tk_error *error) {
    tiling_call call = {tiling, TK_OK, error};
    tk_status status = tk_lua_script_call(tiling->context, function, &call, tk_lua_traceback, error);
    return status == TK_OK ? call.status : status;
}

/* Calls the script's function and pushes the table that it returns; nothing is an empty table. False if it
 * refuses the call, by returning nil and a reason. */
static bool call_function(lua_State *L, tiling_call *call, const char *name) {
    const tk_tiling *tiling = call->tiling;
    lua_rawgetp(L, LUA_REGISTRYINDEX, tiling->context);
    lua_getfield(L, -1, name);
    push_context(L, tiling, strcmp(name, "tiling") == 0);
    lua_call(L, 1, 2);
    if (lua_isnil(L, -2) && !lua_isnil(L, -1)) {
        call->status = tk_error_set(call->error, TK_MISMATCH, "%s", luaL_tolstring(L, -1, NULL));
        return false;
    }
    lua_pop(L, 1);
    if (lua_isnil(L, -1))
        lua_newtable(L);
    if (!lua_istable(L, -1))
        tk_lua_fail(L, "%s must return a table, not a %s", name, luaL_typename(L, -1));
    if (lua_rawlen(L, -1) > 0)
        tk_lua_fail(L, "%s must return a table by name, not a list", name);
    return true;
}

/* ---- Inference ---- */

static void read_output(const tk_lua_table *table, tk_tensor_info *info) {
    if (lua_rawlen(table->L, table->index) > 0)
        tk_lua_table_fail(table, "it is a list, but must be a description such as { shape = { 8, 1 } }");
    TK_LUA_TABLE_ALLOW(table, "dtype", "shape", "format", "origin_shape", "origin_format", "values");
    tk_lua_read_tensor_info(table, info);
}

static tk_status read_list(const tk_lua_table *list, tk_tiling *tiling, size_t output, tk_error *error) {
    if (lua_rawlen(list->L, list->index) == 0)
        tk_lua_table_fail(list,
                          "the output is dynamic, so give a list with a description for each of its tensors");
    size_t count = tk_lua_table_list_length(list);
    tk_status status = tk_tiling_infer_count(tiling, output, count, error);
    for (size_t i = 0; status == TK_OK && i < count; i++, lua_settop(list->L, list->index)) {
        tk_lua_table item = tk_lua_table_item(list, i);
        read_output(&item, tk_tiling_infer_member(tiling, output, i));
    }
    return status;
}

static int infer(lua_State *L) {
    tiling_call *call = lua_touserdata(L, 1);
    tk_tiling *tiling = call->tiling;
    if (!call_function(L, call, "infer"))
        return 0;
    tk_lua_table result = tk_lua_table_root(L, -1, "the result of infer");
    size_t count = tk_op_output_count(tiling->op);
    const char **names = tk_lua_table_scratch(&result, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = tk_op_output(tiling->op, i)->name;
    tk_lua_table_allow(&result, names);
    for (size_t i = 0; i < count && call->status == TK_OK; i++) {
        tk_lua_table output;
        if (!tk_tiling_output(tiling, i) || !tk_lua_table_child(&result, names[i], &output))
            continue;
        if (tk_op_output(tiling->op, i)->presence == TK_DYNAMIC)
            call->status = read_list(&output, tiling, i, call->error);
        else
            read_output(&output, tk_tiling_infer_output(tiling, i));
        lua_pop(L, 1);
    }
    return 0;
}

tk_status tk_lua_infer(tk_tiling *tiling, tk_error *error) {
    return protect(infer, tiling, error);
}

/* ---- Tiling ---- */

static tk_status select_key(const tk_lua_table *table, tk_tiling *tiling, tk_error *error) {
    lua_State *L = table->L;
    const tk_template *key_template = tk_op_template(tiling->op);
    tk_named_value values[TK_TEMPLATE_MAX_PARAMS];
    size_t count = 0;
    for (lua_pushnil(L); key_template && lua_next(L, table->index); lua_pop(L, 1)) {
        size_t param = (size_t)lua_tointeger(L, -2) - 1;
        if (!lua_isinteger(L, -2)) {
            const char *name = tk_lua_table_keep_string(table, -2, "a parameter's name");
            tk_lua_check(L, tk_template_find_param(key_template, name, &param, error), error);
        }
        if (param >= tk_template_param_count(key_template) || count == TK_TEMPLATE_MAX_PARAMS)
            tk_lua_table_fail(table, "the template has only %zu parameters",
                              tk_template_param_count(key_template));
        values[count++] = (tk_named_value){tk_template_param(key_template, param)->name,
                                           tk_lua_check_param_value(L, -1, key_template, param)};
    }
    return tk_tiling_select(tiling, values, count, error);
}

static tk_status read_key(const tk_lua_table *result, tk_tiling *tiling, tk_error *error) {
    lua_State *L = result->L;
    if (!tk_lua_table_push(result, "key"))
        return tk_op_template(tiling->op) ? tk_tiling_select(tiling, NULL, 0, error) : TK_OK;
    if (lua_istable(L, -1))
        return select_key(&(tk_lua_table){L, lua_gettop(L), result->anchors, result, "key", 0}, tiling,
                          error);
    tiling->key = tk_lua_check_key(L, -1);
    /* Planning would take this key for one that was never set. */
    if (tiling->key == UINT64_MAX && tk_op_template(tiling->op))
        return tk_template_decode(tk_op_template(tiling->op), tiling->key, NULL, NULL, error);
    return TK_OK;
}

size_t tk_lua_read_size(const tk_lua_table *table, const char *field, size_t fallback) {
    return (size_t)tk_lua_table_integer(table, field, 0, LUA_MAXINTEGER, (lua_Integer)fallback);
}

uint32_t tk_lua_read_schedule_mode(const tk_lua_table *table) {
    return (uint32_t)tk_lua_table_integer(table, "schedule_mode", TK_SCHEDULE_NORMAL, TK_SCHEDULE_BATCH,
                                          TK_SCHEDULE_NORMAL);
}

const void *tk_lua_read_data(const tk_lua_table *table, const tk_op *op, uint64_t key, size_t *size) {
    lua_State *L = table->L;
    const tk_struct *layout;
    *size = 0;
    /* The library refuses a key with no kernel, before it looks at the data. */
    if (tk_op_struct_of(op, key, &layout, NULL) != TK_OK)
        return NULL;
    if (!tk_lua_table_push(table, "data")) {
        if (layout && tk_struct_field_count(layout))
            tk_lua_table_fail(table, "data is missing: give the fields of %s", tk_struct_name(layout));
        lua_newtable(L);
        if (!layout)
            return NULL;
    }
    if (lua_type(L, -1) == LUA_TSTRING)
        return lua_tolstring(L, -1, size);
    if (!layout)
        tk_lua_table_fail(table, "data can only be a string of bytes, since the operator has no tiling_data");
    int data = lua_gettop(L);
    *size = tk_struct_size(layout);
    void *bytes = tk_lua_table_scratch(table, *size, 1);
    tk_lua_encode_struct(L, data, layout, bytes);
    return bytes;
}

void tk_lua_push_data(lua_State *L, const tk_struct *layout, const void *bytes, size_t size) {
    if (layout)
        tk_lua_push_struct_values(L, layout, bytes);
    else
        lua_pushlstring(L, bytes, size);
}

static tk_status read_workspaces(const tk_lua_table *result, tk_tiling *tiling, tk_error *error) {
    tiling->workspace = tk_lua_read_size(result, "workspace", 0);
    tk_lua_table list;
    if (!tk_lua_table_child(result, "workspaces", &list))
        return TK_OK;
    if (tiling->workspace)
        tk_lua_table_fail(result, "give workspace or workspaces, and not both");
    size_t count = tk_lua_table_list_length(&list),
           *sizes = tk_lua_table_scratch(result, count, sizeof *sizes);
    for (size_t i = 0; i < count; i++, lua_pop(list.L, 1)) {
        int is_whole = tk_lua_table_push_item(&list, i) == LUA_TNUMBER;
        lua_Integer size = is_whole ? lua_tointegerx(list.L, -1, &is_whole) : 0;
        if (!is_whole || size < 0)
            tk_lua_table_fail(&list, "item %zu must be a number of bytes", i + 1);
        sizes[i] = (size_t)size;
    }
    return tk_tiling_set_workspaces(tiling, sizes, count, error);
}

static int tile(lua_State *L) {
    tiling_call *call = lua_touserdata(L, 1);
    tk_tiling *tiling = call->tiling;
    if (!call_function(L, call, "tiling"))
        return 0;
    tk_lua_table result = tk_lua_table_root(L, -1, "the result of tiling");
    TK_LUA_TABLE_ALLOW(&result, "key", "blocks", "workspace", "workspaces", "schedule_mode", "data");
    tiling->blocks = tk_lua_read_size(&result, "blocks", 1);
    tiling->schedule_mode = tk_lua_read_schedule_mode(&result);
    call->status = read_workspaces(&result, tiling, call->error);
    /* With no blocks nothing reads a key or data, so a function may leave them out. */
    if (tiling->blocks == 0 && !tk_lua_table_push(&result, "data"))
        return 0;
    if (call->status == TK_OK)
        call->status = read_key(&result, tiling, call->error);
    if (call->status == TK_OK) {
        size_t size;
        const void *data = tk_lua_read_data(&result, tiling->op, tiling->key, &size);
        call->status = tk_tiling_set_data(tiling, data, size, call->error);
    }
    return 0;
}

tk_status tk_lua_tiling(tk_tiling *tiling, tk_error *error) {
    return protect(tile, tiling, error);
}
