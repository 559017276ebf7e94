/* Plans in Lua: op:plan(...), calling a plan, and calling an operator, which does both. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lua/core/core.h"
#include "lua/op/call.h"
#include "lua/op/functions.h"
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

/* Fills an entry for each value, and gives how many. A table is a description, where there is room for one.
 */
static size_t read_entries(const tk_lua_call *call, size_t operand, tk_input *entries,
                           tk_tensor_info *infos) {
    size_t count = (size_t)(call->starts[operand + 1] - call->starts[operand]);
    for (size_t i = 0; i < count; i++) {
        int index = call->starts[operand] + (int)i;
        entries[i] = (tk_input){.name = tk_op_operand(call->op, NULL, operand)->name};
        if (infos && lua_istable(call->L, index)) {
            tk_tensor_info *info = &infos[index - call->starts[0]];
            *info = tk_lua_check_tensor_info(call->L, index);
            entries[i].info = info;
        } else {
            entries[i].tensor = tk_lua_call_tensor(call, operand, index);
        }
    }
    return count;
}

static const tk_plan *push_plan(const tk_lua_call *call, bool needs_data) {
    lua_State *L = call->L;
    size_t inputs = tk_op_input_count(call->op), outputs = tk_op_output_count(call->op);
    size_t values = (size_t)(call->starts[inputs + outputs] - call->starts[0]);
    tk_input few[FEW], *entries = tk_lua_call_array(L, few, sizeof few, values + outputs, sizeof *few);
    tk_tensor_info few_infos[FEW],
        *infos = tk_lua_call_array(L, few_infos, sizeof few_infos, values, sizeof *infos);
    tk_call described = {.struct_size = sizeof described, .inputs = entries};
    for (size_t i = 0; i < inputs; i++)
        described.input_count +=
            read_entries(call, i, entries + described.input_count, needs_data ? NULL : infos);

    described.outputs = entries += described.input_count;
    for (size_t i = 0; i < outputs; i++) {
        const tk_operand *output = tk_op_output(call->op, i);
        size_t count = read_entries(call, inputs + i, entries + described.output_count, infos);
        described.output_count += count;
        if (!count && output->presence == TK_OPTIONAL && !call->left_out[inputs + i] &&
            !tk_op_output_is_input(call->op, i, NULL))
            entries[described.output_count++] = (tk_input){.name = output->name};
    }
    tk_platform platform;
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
    tk_lua_hold_functions(L, call.op);
    return 1;
}

/* ---- Launching ---- */

static bool is_unchanged(const tk_tensor_info *output, const tk_tensor_info *input) {
    return output->dtype == input->dtype && output->format == input->format &&
           output->origin_format == input->origin_format && tk_shape_equal(&output->shape, &input->shape) &&
           tk_shape_equal(&output->origin_shape, &input->origin_shape);
}

/* Pushes an output's tensor: a new one, the input that it is, or the one given. `position` counts all
 * outputs' tensors. */
static void push_member(const tk_lua_call *call, const tk_plan *plan, size_t output, size_t member,
                        size_t position) {
    lua_State *L = call->L;
    size_t operand = tk_op_input_count(call->op) + output, bytes = 0;
    bool in_place = tk_op_output_is_input(call->op, output, &operand);
    int index = call->starts[operand] + (int)member;
    const tk_tensor_info *info = tk_tiling_output_member(tk_plan_tiling(plan), output, member);
    tk_error error;
    if (index >= call->starts[operand + 1] || lua_istable(L, index)) {
        tk_shape_bytes(&info->shape, info->dtype, &bytes, NULL);
        tk_lua_expect_allocation(L, bytes);
        tk_lua_check(
            L, tk_plan_new_output(plan, position, tk_lua_library_options(L), tk_lua_new_tensor(L), &error),
            &error);
    } else if (in_place && !is_unchanged(info, tk_tiling_input(tk_plan_tiling(plan), operand, member))) {
        tk_lua_check(
            L, tk_tensor_view(tk_lua_call_tensor(call, operand, index), info, tk_lua_new_tensor(L), &error),
            &error);
    } else {
        lua_pushvalue(L, index);
    }
}

/* Pushes a value for each output, and fills `tensors` with what they hold. */
static void push_outputs(const tk_lua_call *call, const tk_plan *plan, tk_tensor **tensors) {
    lua_State *L = call->L;
    for (size_t i = 0, position = 0; i < tk_op_output_count(call->op); i++) {
        size_t count = tk_tiling_output_count(tk_plan_tiling(plan), i);
        bool is_list = tk_op_output(call->op, i)->presence == TK_DYNAMIC;
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        if (is_list)
            lua_createtable(L, (int)count, 0);
        else if (count == 0)
            lua_pushnil(L);
        for (size_t member = 0; member < count; member++, position++) {
            push_member(call, plan, i, member, position);
            tensors[position] = tk_lua_call_tensor(call, tk_op_input_count(call->op) + i, -1);
            if (is_list)
                lua_rawseti(L, -2, (lua_Integer)member + 1);
        }
    }
}

/* Outputs that are not given are made. */
static void check_counts(const tk_lua_call *call, const tk_tiling *tiling) {
    size_t inputs = tk_op_input_count(call->op);
    for (size_t i = 0; i < inputs + tk_op_output_count(call->op); i++) {
        size_t given = (size_t)(call->starts[i + 1] - call->starts[i]);
        size_t planned =
            i < inputs ? tk_tiling_input_count(tiling, i) : tk_tiling_output_count(tiling, i - inputs);
        if (given != planned && (i < inputs || given || call->left_out[i]))
            tk_lua_fail(call->L, "%s: the plan has %zu tensors for %s '%s', but got %zu",
                        tk_op_name(call->op), planned, i < inputs ? "input" : "output",
                        tk_op_operand(call->op, NULL, i)->name, given);
    }
}

static int launch(const tk_lua_call *call, const tk_plan *plan) {
    lua_State *L = call->L;
    check_counts(call, tk_plan_tiling(plan));
    size_t count = tk_plan_tensor_count(plan);
    tk_tensor *few[FEW];
    tk_tensor **tensors = tk_lua_call_array(L, few, sizeof few, count, sizeof(tk_tensor *)), **next = tensors;
    for (size_t i = 0; i < tk_op_input_count(call->op); i++)
        for (int index = call->starts[i]; index < call->starts[i + 1]; index++)
            *next++ = tk_lua_call_tensor(call, i, index);
    int results = lua_gettop(L) + 1;
    push_outputs(call, plan, next);
    tk_launch_options options = tk_lua_call_options(call);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    tk_runtime *runtime = tk_lua_runtime(L);
    tk_error error;
    tk_status status;
    TK_LUA_AS_CALLER(stage, L, status = tk_launch(runtime, plan, tensors, count, &options, &error));
    return tk_lua_call_results(call, results, &options, status, &error);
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
    AI_CPU,
    WORKSPACES,
    SCHEDULE_MODE
} field;

static void push_workspaces(lua_State *L, const tk_tiling *tiling) {
    size_t count;
    const size_t *sizes = tk_tiling_workspaces(tiling, &count);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)sizes[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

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
    case WORKSPACES: push_workspaces(L, tiling); break;
    case SCHEDULE_MODE: lua_pushinteger(L, tiling->schedule_mode); break;
    case AI_CPU: lua_pushboolean(L, tk_plan_needs_ai_cpu(plan)); break;
    }
}

static int plan_index(lua_State *L) {
    static const char *const names[] = {
        "op",       "key",    "params",     "blocks",        "workspace", "struct",   "data",
        "bytes",    "kernel", "inputs",     "outputs",       "attrs",     "platform", "deterministic",
        "promoted", "ai_cpu", "workspaces", "schedule_mode", NULL};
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
    .user_values = 1,
    .methods = (const luaL_Reg[]){{"launch", plan_launch}, {NULL, NULL}},
    .metamethods =
        (const luaL_Reg[]){
            {"__call", plan_launch}, {"__index", plan_index}, {"__tostring", plan_tostring}, {NULL, NULL}},
};
