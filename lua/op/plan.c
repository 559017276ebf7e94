/* Plans in Lua: op:plan(...), calling a plan, and calling an operator, which does both. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lua/core/core.h"
#include "lua/op/call.h"
#include "lua/tensor/tensor.h"

enum { FEW = 8 };

static const tk_lua_class plan_class;

/* ---- Planning ---- */

static void read_attrs(const tk_lua_call *call, tk_call *out) {
    size_t declared = 0;
    while (call->has_settings && tk_op_attr(call->op, declared))
        declared++;
    tk_attr *attrs = declared ? tk_lua_table_scratch(&call->settings, declared, sizeof *attrs) : NULL;
    for (size_t i = 0; i < declared; i++) {
        tk_attr attr = {.name = tk_op_attr(call->op, i)->attr.name,
                        .kind = tk_op_attr(call->op, i)->attr.kind};
        if (tk_lua_table_push(&call->settings, attr.name)) {
            tk_lua_read_attr(&call->settings, -1, &attr);
            attrs[out->attr_count++] = attr;
            lua_pop(call->L, 1);
        }
    }
    out->attrs = attrs;
}

/* With `needs_data` off, a description may stand for a tensor. */
static void read_inputs(const tk_lua_call *call, bool needs_data, tk_input *inputs, size_t count) {
    lua_State *L = call->L;
    tk_tensor_info *infos = needs_data ? NULL : lua_newuserdatauv(L, count * sizeof *infos, 0);
    for (size_t operand = 0, i = 0; operand < tk_op_input_count(call->op); operand++) {
        for (int index = call->starts[operand]; index < call->starts[operand + 1]; index++, i++) {
            inputs[i] = (tk_input){.name = tk_op_input(call->op, operand)->name};
            if (!needs_data && lua_istable(L, index)) {
                infos[i] = tk_lua_check_tensor_info(L, index);
                inputs[i].info = &infos[i];
            } else {
                inputs[i].tensor = tk_lua_call_tensor(call, operand, index);
            }
        }
    }
}

static const tk_plan *push_plan(const tk_lua_call *call, bool needs_data) {
    lua_State *L = call->L;
    size_t count = (size_t)(call->starts[tk_op_input_count(call->op)] - call->starts[0]);
    tk_input few[FEW], *inputs = tk_lua_call_array(L, few, sizeof few, count, sizeof *few);
    read_inputs(call, needs_data, inputs, count);
    tk_platform platform;
    tk_call described = {.struct_size = sizeof described, .inputs = inputs, .input_count = count};
    described.platform = tk_lua_call_platform(call, &platform);
    described.deterministic = tk_lua_call_flag(call, "deterministic");
    read_attrs(call, &described);

    tk_plan **plan = (tk_plan **)tk_lua_new_handle(L, &plan_class);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    tk_error error;
    tk_status status;
    TK_LUA_AS_CALLER(stage, L,
                     status = tk_plan_new(call->op, &described, tk_lua_library_options(L), plan, &error));
    tk_lua_check(L, status, &error);
    return *plan;
}

int tk_lua_plan_op(lua_State *L) {
    tk_lua_call call;
    tk_lua_read_call(&call, L, tk_lua_check_op(L, 1), TK_LUA_PLANNING);
    push_plan(&call, false);
    return 1;
}

/* ---- Launching ---- */

/* Makes the output that is nil at stack `index`. */
static tk_tensor *make_output(lua_State *L, const tk_plan *plan, size_t output, int index) {
    size_t bytes = 0;
    const tk_tensor_info *info = tk_tiling_output(tk_plan_tiling(plan), output);
    tk_shape_bytes(&info->shape, info->dtype, &bytes, NULL);
    tk_lua_expect_allocation(L, bytes);
    tk_tensor **tensor = tk_lua_new_tensor(L);
    tk_error error;
    tk_lua_check(L, tk_plan_new_output(plan, output, tk_lua_library_options(L), tensor, &error), &error);
    lua_replace(L, index);
    return *tensor;
}

static int launch(const tk_lua_call *call, const tk_plan *plan) {
    lua_State *L = call->L;
    size_t inputs = tk_op_input_count(call->op), operands = inputs + tk_op_output_count(call->op), count = 0;
    tk_tensor *few[FEW];
    tk_tensor **tensors = tk_lua_call_array(
        L, few, sizeof few, (size_t)(call->starts[operands] - call->starts[0]), sizeof(tk_tensor *));
    for (size_t i = 0; i < operands; i++) {
        size_t given = (size_t)(call->starts[i + 1] - call->starts[i]);
        if (i < inputs && given != tk_tiling_input_count(tk_plan_tiling(plan), i))
            tk_lua_fail(L, "%s: the plan has %zu tensors for input '%s', but got %zu", tk_op_name(call->op),
                        tk_tiling_input_count(tk_plan_tiling(plan), i), tk_op_input(call->op, i)->name,
                        given);
        for (int index = call->starts[i]; index < call->starts[i + 1]; index++)
            tensors[count++] = i >= inputs && lua_isnil(L, index) ? make_output(L, plan, i - inputs, index)
                                                                  : tk_lua_call_tensor(call, i, index);
    }
    tk_launch_options options = tk_lua_call_options(call);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    tk_runtime *runtime = tk_lua_runtime(L);
    tk_error error;
    tk_status status;
    TK_LUA_AS_CALLER(stage, L, status = tk_launch(runtime, plan, tensors, count, &options, &error));
    return tk_lua_call_results(call, &options, status, &error);
}

int tk_lua_call_op(lua_State *L) {
    tk_lua_call call;
    tk_lua_read_call(&call, L, tk_lua_check_op(L, 1), TK_LUA_PLANNING | TK_LUA_LAUNCHING);
    const tk_plan *plan = push_plan(&call, true);
    void **handle = lua_touserdata(L, -1);
    int results = launch(&call, plan);
    /* Lua does not see a plan's memory, and would let thousands pile up. */
    *handle = NULL;
    tk_plan_free((tk_plan *)plan);
    return results;
}

static int plan_launch(lua_State *L) {
    const tk_plan *plan = tk_lua_check_handle(L, 1, &plan_class);
    tk_lua_call call;
    tk_lua_read_call(&call, L, tk_plan_tiling(plan)->op, TK_LUA_LAUNCHING);
    return launch(&call, plan);
}

/* ---- Fields ---- */

typedef enum field {
    OP,
    KEY,
    PARAMS,
    BLOCKS,
    WORKSPACE,
    STRUCT,
    DATA,
    BYTES,
    KERNEL,
    INPUTS,
    OUTPUTS,
    ATTRS,
    PLATFORM,
    DETERMINISTIC,
    PROMOTED,
    AI_CPU
} field;

static void push_field(lua_State *L, const tk_plan *plan, field wanted) {
    const tk_tiling *tiling = tk_plan_tiling(plan);
    size_t size;
    const void *data = tk_tiling_data(tiling, &size);
    switch (wanted) {
    case OP: tk_lua_push_op(L, tiling->op); break;
    case KEY: tk_lua_push_key(L, tiling->key); break;
    case PARAMS: tk_lua_push_params(L, tiling->op, tiling->key); break;
    case BLOCKS: lua_pushinteger(L, (lua_Integer)tiling->blocks); break;
    case WORKSPACE: lua_pushinteger(L, (lua_Integer)tiling->workspace); break;
    case STRUCT: lua_pushstring(L, tk_plan_struct_name(plan)); break;
    case DATA: tk_lua_push_data(L, tk_plan_struct(plan), data, size); break;
    case BYTES: tk_lua_push_data(L, NULL, data, size); break;
    case KERNEL: lua_pushstring(L, tk_plan_kernel(plan) ? tk_plan_kernel(plan)->name : NULL); break;
    case INPUTS: tk_lua_push_inputs(L, tiling); break;
    case OUTPUTS: tk_lua_push_outputs(L, tiling); break;
    case ATTRS: tk_lua_push_attrs(L, tiling); break;
    case PLATFORM: tk_lua_push_platform(L, tiling->platform); break;
    case DETERMINISTIC: lua_pushboolean(L, tiling->deterministic); break;
    case PROMOTED:
        lua_pushstring(L, tiling->promoted == TK_DTYPE_UNDEFINED ? NULL : tk_dtype_name(tiling->promoted));
        break;
    case AI_CPU: lua_pushboolean(L, tk_plan_needs_ai_cpu(plan)); break;
    }
}

static int plan_index(lua_State *L) {
    static const char *const names[] = {
        "op",     "key",     "params", "blocks",   "workspace",     "struct",   "data",   "bytes", "kernel",
        "inputs", "outputs", "attrs",  "platform", "deterministic", "promoted", "ai_cpu", NULL};
    const tk_plan *plan = tk_lua_check_handle(L, 1, &plan_class);
    int wanted = tk_lua_find_field(L, "a plan", names);
    if (wanted >= 0)
        push_field(L, plan, (field)wanted);
    return 1;
}

static int plan_tostring(lua_State *L) {
    const tk_plan *plan = tk_lua_check_handle(L, 1, &plan_class);
    const tk_tiling *tiling = tk_plan_tiling(plan);
    const char *struct_name = tk_plan_struct_name(plan);
    char key[sizeof "18446744073709551615"];
    snprintf(key, sizeof key, "%" PRIu64, tiling->key);
    lua_pushfstring(L, "plan of %s: key %s, %s%s%I block%s", tk_op_name(tiling->op), key,
                    struct_name ? struct_name : "", struct_name ? ", " : "", (lua_Integer)tiling->blocks,
                    tiling->blocks == 1 ? "" : "s");
    return 1;
}

static void free_plan(void *plan) {
    tk_plan_free(plan);
}

static const tk_lua_class plan_class = {
    .name = "tilekey.plan",
    .release = free_plan,
    .methods = (const luaL_Reg[]){{"launch", plan_launch}, {NULL, NULL}},
    .metamethods =
        (const luaL_Reg[]){
            {"__call", plan_launch}, {"__index", plan_index}, {"__tostring", plan_tostring}, {NULL, NULL}},
};
