/* A host with its own Lua state. A script registers an operator around the host's C kernel, and the host
 * launches it on buffers of its own.
 *
 * usage: host scale.lua */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <lauxlib.h>
#include <lualib.h>

#include <tilekey/lua.h>
#include <tilekey/tilekey.h>

enum { LENGTH = 5000 };

/* ScaleData in the script. */
typedef struct scale_data {
    uint64_t length;
    uint32_t tile;
    float factor;
} scale_data;

static tk_status scale(tk_core *core, const tk_args *args) {
    const scale_data *data = args->data;
    if (data->tile == 0)
        return tk_core_fail(core, TK_INVALID, "the tile is empty");
    tk_queue in = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, data->tile, 2);
    tk_queue out = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, data->tile, 2);

    size_t first = (size_t)tk_block_index(core) * data->tile,
           stride = (size_t)tk_block_count(core) * data->tile;
    for (size_t offset = first; offset < data->length && tk_core_status(core) == TK_OK; offset += stride) {
        size_t count = data->length - offset < data->tile ? data->length - offset : data->tile;
        tk_view x = tk_queue_alloc(core, in);
        tk_data_copy_pad(core, x, tk_view_at(args->inputs[0], offset), count);
        tk_queue_enque(core, in, x);

        x = tk_queue_deque(core, in);
        tk_view y = tk_queue_alloc(core, out);
        tk_muls(core, y, x, tk_scalar_real(data->factor), count);
        tk_queue_enque(core, out, y);
        tk_queue_free(core, in, x);

        y = tk_queue_deque(core, out);
        tk_data_copy_pad(core, tk_view_at(args->outputs[0], offset), y, count);
        tk_queue_free(core, out, y);
    }
    return tk_core_status(core);
}

static const tk_lua_kernel kernels[] = {
    {.name = "scale", .run = scale, .input_count = 1, .output_count = 1, .data_size = sizeof(scale_data)},
};

static tk_error error;

static void check(tk_status status) {
    if (status != TK_OK) {
        fprintf(stderr, "host: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* y = x * factor, in place in the caller's arrays. */
static void launch(tk_runtime *runtime, const tk_op *op, float *x, float *y, float factor) {
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 1, (int64_t[]){LENGTH});
    tk_tensor *tensors[2];
    check(tk_tensor_wrap(&info, x, LENGTH * sizeof *x, NULL, NULL, NULL, &tensors[0], &error));
    check(tk_tensor_wrap(&info, y, LENGTH * sizeof *y, NULL, NULL, NULL, &tensors[1], &error));

    tk_call call = {.inputs = TK_ITEMS(tk_input, {.tensor = tensors[0]}),
                    .attrs = TK_ITEMS(tk_attr, TK_FLOAT_ATTR("factor", factor))};
    tk_plan *plan;
    check(tk_plan_new(op, &call, NULL, &plan, &error));
    const tk_tiling *tiling = tk_plan_tiling(plan);
    printf("%s\n  key %" PRIu64 ", struct %s, blocks %zu\n", tk_op_name(op), tiling->key,
           tk_plan_struct_name(plan), tiling->blocks);
    check(tk_launch(runtime, plan, tensors, 2, &(tk_launch_options){.checked = true}, &error));

    tk_plan_free(plan);
    tk_tensor_free(tensors[0]);
    tk_tensor_free(tensors[1]);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: host scale.lua\n", stderr);
        return 2;
    }
    tk_registry *registry;
    tk_runtime *runtime;
    check(tk_registry_new(NULL, &registry, &error));
    check(tk_runtime_new(NULL, &runtime, &error));

    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    tk_lua_options options = {
        .registry = registry, .runtime = runtime, .kernels = kernels, .kernel_count = 1};
    check(tk_lua_open(L, &options, &error));
    check(tk_lua_run_file(L, argv[1], NULL, 0, &error));

    static float x[LENGTH], y[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        x[i] = (float)i;
    tk_op *op;
    check(tk_registry_get_op(registry, "Scale", &op, &error));
    launch(runtime, op, x, y, 0.5f);
    int right = 0;
    for (int i = 0; i < LENGTH; i++)
        right += y[i] == x[i] / 2;
    printf("  y verified: %d of %d elements are right\n", right, LENGTH);

    tk_op_free(op);
    lua_close(L);
    tk_runtime_free(runtime);
    tk_registry_free(registry);
    return right == LENGTH ? EXIT_SUCCESS : EXIT_FAILURE;
}
