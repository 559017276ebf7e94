/* op:launch(...): a kernel launched from a script's own key, block count and TilingData. */
#include <tilekey/tensor_list.h>

#include "lua/keys/template.h"
#include "lua/op/call.h"

/* The bytes of a ListTensorDesc are pointers, so a script gives tensors and the list is written here. */
static tk_buffer read_list(const tk_lua_call *call, size_t operand) {
    size_t count = (size_t)(call->starts[operand + 1] - call->starts[operand]);
    const tk_tensor **tensors = tk_lua_table_scratch(&call->settings, count, sizeof(tk_tensor *));
    size_t *sizes = tk_lua_table_scratch(&call->settings, count, sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        tensors[i] = tk_lua_call_tensor(call, operand, call->starts[operand] + (int)i);
        sizes[i] = tk_tensor_bytes(tensors[i]);
        if (tk_tensor_dtype(tensors[i]) != tk_tensor_dtype(tensors[0]))
            tk_lua_table_fail(&call->settings, "the tensors of '%s' must have one dtype",
                              tk_op_operand(call->op, NULL, operand)->name);
    }
    size_t capacity = tk_list_desc_capacity(count, tk_tensor_shape(tensors[0])->rank);
    tk_buffer buffer = {tk_lua_table_scratch(&call->settings, capacity, 1), 0, tk_tensor_dtype(tensors[0]),
                        sizes};
    tk_error error;
    tk_lua_check(call->L, tk_list_desc_write(tensors, count, buffer.data, capacity, &buffer.size, &error),
                 &error);
    return buffer;
}

static tk_buffer read_buffer(const tk_lua_call *call, size_t operand) {
    const tk_operand *declared = tk_op_operand(call->op, NULL, operand);
    size_t inputs = tk_op_input_count(call->op);
    bool is_absent = call->starts[operand] == call->starts[operand + 1];
    if (is_absent && operand >= inputs && declared->presence != TK_OPTIONAL &&
        !tk_op_output_is_input(call->op, operand - inputs, NULL))
        tk_lua_table_fail(&call->settings, "'%s' must be a tensor; got nil", declared->name);
    if (is_absent)
        return (tk_buffer){0};
    if (declared->presence == TK_DYNAMIC)
        return read_list(call, operand);
    const tk_tensor *tensor = tk_lua_call_tensor(call, operand, call->starts[operand]);
    return (tk_buffer){tk_tensor_data(tensor), tk_tensor_bytes(tensor), tk_tensor_dtype(tensor), NULL};
}

static uint64_t read_key(const tk_lua_call *call) {
    const tk_template *key_template = tk_op_template(call->op);
    if (!tk_lua_table_push(&call->settings, "key"))
        return 0;
    return key_template && lua_istable(call->L, -1) ? tk_lua_encode_key(call->L, -1, key_template)
                                                    : tk_lua_check_key(call->L, -1);
}

/* Returns the stack index of the first. The library sees only buffers, and so not which are read-only. */
static int push_outputs(const tk_lua_call *call) {
    int first = lua_gettop(call->L) + 1;
    for (size_t i = 0; i < tk_op_output_count(call->op); i++) {
        size_t operand = tk_op_input_count(call->op) + i;
        tk_op_output_is_input(call->op, i, &operand);
        for (int index = call->starts[operand]; index < call->starts[operand + 1]; index++)
            if (tk_tensor_is_read_only(tk_lua_call_tensor(call, operand, index)))
                tk_lua_table_fail(&call->settings, "the tensor for output '%s' is read-only: give a copy",
                                  tk_op_output(call->op, i)->name);
        tk_lua_call_push_operand(call, operand);
    }
    return first;
}

int tk_lua_launch_op(lua_State *L) {
    const tk_op *op = tk_lua_check_op(L, 1);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    if (!tk_lua_is_scripted(stage, op))
        tk_lua_fail(L,
                    "%s is written in C, and trusts its own tiling: a script can call it or plan it, but not "
                    "launch its kernel directly",
                    tk_op_name(op));
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) > 0)
        lua_newtable(L);
    tk_lua_call call;
    tk_lua_read_call(&call, L, op, TK_LUA_LAUNCHING | TK_LUA_DIRECT);
    if (!call.has_settings)
        tk_lua_fail(L, "%s: a direct launch takes tensors, and not descriptions of them", tk_op_name(op));

    tk_platform platform;
    tk_direct_call direct = {.struct_size = sizeof direct,
                             .buffer_count = tk_op_input_count(op) + tk_op_output_count(op)};
    tk_buffer *buffers = tk_lua_table_scratch(&call.settings, direct.buffer_count, sizeof *buffers);
    for (size_t i = 0; i < direct.buffer_count; i++)
        buffers[i] = read_buffer(&call, i);
    direct.buffers = buffers;
    direct.key = read_key(&call);
    direct.blocks = tk_lua_read_size(&call.settings, "blocks", 1);
    direct.workspace = tk_lua_read_size(&call.settings, "workspace", 0);
    direct.schedule_mode = tk_lua_read_schedule_mode(&call.settings);
    direct.data = tk_lua_read_data(&call.settings, op, direct.key, &direct.data_size);
    direct.platform = tk_lua_call_platform(&call, &platform);
    direct.deterministic = tk_lua_call_flag(&call, "deterministic");

    int results = push_outputs(&call);
    tk_launch_options options = tk_lua_call_options(&call);
    tk_runtime *runtime = tk_lua_runtime(L);
    tk_error error;
    tk_status status;
    TK_LUA_AS_CALLER(stage, L, status = tk_launch_direct(runtime, op, &direct, &options, &error));
    return tk_lua_call_results(&call, results, &options, status, &error);
}
