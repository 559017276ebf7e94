/* Calling a script's `infer` and `tiling`, and reading the tables that they return. */
#include <string.h>

#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/functions.h"
#include "lua/op/slips.h"
#include "lua/tensor/tensor.h"

/* ---- Calling ---- */

/* A refusal, or a failure of the library, keeps a status that a Lua error would lose. */
typedef struct tiling_call {
    tk_tiling *tiling;
    tk_status status;
    tk_error *error;
} tiling_call;

static tk_status protect(lua_CFunction function, const char *name, tk_tiling *tiling, tk_error *error) {
    const tk_lua_script *script = tiling->context;
    tiling_call call = {tiling, TK_OK, error};
    tk_lua_slips slips = {.tiling = tiling, .function = name},
                 *outer = script->stage ? script->stage->slips : NULL;
    if (script->stage)
        script->stage->slips = &slips;
    tk_status status = tk_lua_script_call(script, function, &call, tk_lua_traceback, error);
    if (script->stage)
        script->stage->slips = outer;
    return status == TK_OK ? call.status : status;
}

/* Calls the script's function and pushes the table that it returns; nothing is an empty table. False if it
 * refuses the call, by returning nil and a reason. */
static bool call_function(lua_State *L, tiling_call *call, const char *name, const char *const *fields) {
    const tk_tiling *tiling = call->tiling;
    tk_lua_push_context(L, tiling, strcmp(name, "tiling") == 0);
    int context = lua_gettop(L);
    tk_lua_push_functions(L, tiling->context);
    lua_getfield(L, -1, name);
    lua_pushvalue(L, context);
    lua_call(L, 1, 2);
    if (lua_isnil(L, -2) && !lua_isnil(L, -1)) {
        call->status = tk_error_set(call->error, TK_MISMATCH, "%s", luaL_tolstring(L, -1, NULL));
        return false;
    }
    if (lua_isnil(L, -2) || lua_istable(L, -2))
        tk_lua_check_returned(L, context, fields);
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
    tk_lua_read_inferred_info(table, info);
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
    size_t count = tk_op_output_count(tiling->op);
    const char **names = lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < count; i++)
        names[i] = tk_op_output(tiling->op, i)->name;
    names[count] = NULL;
    if (!call_function(L, call, "infer", names))
        return 0;
    tk_lua_table result = tk_lua_table_root(L, -1, "the result of infer");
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
    return protect(infer, "infer", tiling, error);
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
    static const char *const fields[] = {"key",           "blocks", "workspace", "workspaces",
                                         "schedule_mode", "data",   NULL};
    if (!call_function(L, call, "tiling", fields))
        return 0;
    tk_lua_table result = tk_lua_table_root(L, -1, "the result of tiling");
    tk_lua_table_allow(&result, fields);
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
    return protect(tile, "tiling", tiling, error);
}
