#include "lua/analysis/reference.h"

#include "lua/op/op.h"
#include "lua/tensor/tensor.h"

typedef struct request {
    const tk_tiling *tiling;
    tk_tensor *const *inputs;
    tk_tensor **outputs;
    size_t *count;
} request;

static void push_tensor(lua_State *L, const tk_tensor *tensor) {
    tk_lua_expect_allocation(L, tk_tensor_bytes(tensor));
    tk_tensor **slot = tk_lua_new_tensor(L);
    *slot = tk_tensor_retain(tensor);
}

static void push_arguments(lua_State *L, const request *asked) {
    const tk_op *op = asked->tiling->op;
    luaL_checkstack(L, TK_OP_MAX_OPERANDS + LUA_MINSTACK, NULL);
    tk_tensor *const *next = asked->inputs;
    for (size_t operand = 0; operand < tk_op_input_count(op); operand++) {
        size_t members = tk_tiling_input_count(asked->tiling, operand);
        if (tk_op_input(op, operand)->presence == TK_DYNAMIC) {
            lua_newtable(L);
            for (size_t member = 1; member <= members; member++) {
                push_tensor(L, *next++);
                lua_rawseti(L, -2, (lua_Integer)member);
            }
        } else if (members) {
            push_tensor(L, *next++);
        } else {
            lua_pushnil(L);
        }
    }
    lua_newtable(L);
    const tk_attr *attr;
    for (size_t i = 0; (attr = tk_tiling_attr_at(asked->tiling, i)); i++) {
        tk_lua_push_attr(L, attr);
        lua_setfield(L, -2, attr->name);
    }
}

static void take_output(lua_State *L, const request *asked, size_t output, int index) {
    const tk_operand *declared = tk_op_output(asked->tiling->op, output);
    size_t count = tk_tiling_output_count(asked->tiling, output);
    bool is_list = declared->presence == TK_DYNAMIC;
    if (is_list && (!lua_istable(L, index) || lua_rawlen(L, index) != count))
        tk_lua_fail(L, "it must return a list of %zu tensors for '%s'", count, declared->name);
    for (size_t member = 0; member < count; member++, lua_pop(L, 1)) {
        if (is_list)
            lua_rawgeti(L, index, (lua_Integer)member + 1);
        else
            lua_pushvalue(L, index);
        const tk_tensor *tensor = tk_lua_test_tensor(L, -1);
        if (!tensor && !(declared->presence == TK_OPTIONAL && lua_isnil(L, -1)))
            tk_lua_fail(L, "it returned a %s, but must return a tensor for each output",
                        luaL_typename(L, -1));
        asked->outputs[(*asked->count)++] = tensor ? tk_tensor_retain(tensor) : NULL;
    }
}

/* Called with the request and the function. */
static int call_reference(lua_State *L) {
    const request *asked = lua_touserdata(L, 1);
    push_arguments(L, asked);
    lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    size_t returned = (size_t)lua_gettop(L) - 1, outputs = tk_op_output_count(asked->tiling->op);
    if (returned == 0 || returned > outputs)
        tk_lua_fail(L, "it returned %zu values, but must return a tensor for each output", returned);
    for (size_t output = 0; output < returned; output++)
        take_output(L, asked, output, (int)output + 2);
    return 0;
}

tk_status tk_lua_run_reference(void *context, const tk_tiling *tiling, tk_tensor *const *inputs,
                               tk_tensor **outputs, size_t *count, tk_error *error) {
    const tk_lua_reference *reference = context;
    lua_State *L = reference->L;
    request asked = {tiling, inputs, outputs, count};
    int top = lua_gettop(L);
    if (!lua_checkstack(L, 4))
        return tk_error_set(error, TK_NO_MEMORY, "not enough memory");
    *count = 0;
    lua_pushcfunction(L, tk_lua_traceback);
    lua_pushcfunction(L, call_reference);
    lua_pushlightuserdata(L, &asked);
    lua_pushvalue(L, reference->function);
    int result = lua_pcall(L, 2, 0, top + 1);
    tk_status status = result == LUA_OK ? TK_OK : tk_lua_take_error(L, result, error);
    lua_settop(L, top);
    return status;
}
