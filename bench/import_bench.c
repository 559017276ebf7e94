/* What Ascend C costs over C: examples/add_custom as it is imported, beside the same calls through the C API,
 * on every thread and with the same tiling. */
#include <tilekey/tilekey.h>

#include "harness.h"

enum { TILE = 4096, BUFFERS = 2 };

typedef struct add_data {
    uint64_t length, share;
} add_data;

static tk_status add(tk_core *core, const tk_args *args) {
    const add_data *data = args->data;
    tk_queue xs = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, TILE, BUFFERS);
    tk_queue ys = tk_init_queue(core, TK_QUEUE_IN, TK_FLOAT32, TILE, BUFFERS);
    tk_queue zs = tk_init_queue(core, TK_QUEUE_OUT, TK_FLOAT32, TILE, BUFFERS);
    size_t first = tk_block_index(core) * data->share;
    size_t end = first + data->share < data->length ? first + data->share : data->length;
    for (size_t offset = first; offset < end; offset += TILE) {
        size_t count = end - offset < TILE ? end - offset : TILE;
        tk_view x = tk_queue_alloc(core, xs), y = tk_queue_alloc(core, ys);
        tk_data_copy_pad(core, x, tk_view_at(args->inputs[0], offset), count);
        tk_data_copy_pad(core, y, tk_view_at(args->inputs[1], offset), count);
        tk_queue_enque(core, xs, x);
        tk_queue_enque(core, ys, y);

        x = tk_queue_deque(core, xs);
        y = tk_queue_deque(core, ys);
        tk_view z = tk_queue_alloc(core, zs);
        tk_add(core, z, x, y, count);
        tk_queue_enque(core, zs, z);
        tk_queue_free(core, xs, x);
        tk_queue_free(core, ys, y);

        z = tk_queue_deque(core, zs);
        tk_data_copy_pad(core, tk_view_at(args->outputs[0], offset), z, count);
        tk_queue_free(core, zs, z);
    }
    return tk_core_status(core);
}

/* The context is the imported operator's plan. */
static tk_status tile_alike(tk_tiling *tiling, tk_error *error) {
    const tk_tiling *imported = tk_plan_tiling(tiling->context);
    size_t size;
    const void *data = tk_tiling_data(imported, &size);
    tiling->blocks = imported->blocks;
    return tk_tiling_set_data(tiling, data, size, error);
}

typedef struct launch {
    tk_runtime *runtime;
    tk_plan *plan;
    tk_tensor **tensors;
    bool checked;
} launch;

static uint64_t run(void *context) {
    const launch *self = context;
    float *last =
        (float *)tk_tensor_data(self->tensors[2]) + tk_tensor_bytes(self->tensors[2]) / sizeof(float) - 1;
    *last = 0;
    tk_error error;
    bench_require(tk_launch(self->runtime, self->plan, self->tensors, 3,
                            &(tk_launch_options){.checked = self->checked}, &error),
                  &error);
    return (uint64_t)*last;
}

static void measure(const char *name, int64_t length) {
    bench_row beside_c = {"imported kernels", name, "element", (size_t)length};
    bench_row checking = {"checked imported kernels", name, "element", (size_t)length};
    if (!bench_wanted(beside_c.group, name) && !bench_wanted(checking.group, name))
        return;
    tk_error error;
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 1, &length);
    tk_tensor *tensors[3];
    for (size_t i = 0; i < 3; i++) {
        bench_require(tk_tensor_new(&info, NULL, &tensors[i], &error), &error);
        for (int64_t at = 0; at < length; at++)
            ((float *)tk_tensor_data(tensors[i]))[at] = (float)(bench_random() % 100);
    }

    tk_op *imported_op, *c_op;
    launch imported = {.tensors = tensors}, in_c = imported;
    tk_call call = {.inputs = TK_ITEMS(tk_input, {.info = &info}, {.info = &info})};
    bench_require(tk_import(TK_SOURCE_ROOT "/examples/add_custom", NULL, &imported_op, NULL, &error), &error);
    bench_require(tk_plan_new(imported_op, &call, NULL, &imported.plan, &error), &error);
    tk_op_desc desc = {
        .prototype = imported_op, .tiling = tile_alike, .kernel = {.run = add}, .context = imported.plan};
    bench_require(tk_op_new(&desc, NULL, &c_op, &error), &error);
    bench_require(tk_plan_new(c_op, &call, NULL, &in_c.plan, &error), &error);
    bench_require(tk_runtime_new(NULL, &imported.runtime, &error), &error);
    in_c.runtime = imported.runtime;
    run(&imported); /* which compiles the kernel */
    bench_measure(&beside_c, TK_ITEMS(bench_contender, {"Ascend C", run, &imported, .goal = 0},
                                      {"C", run, &in_c, .goal = 1 / 1.2}));

    /* A checked launch has one thread, so its peer has too. */
    tk_runtime_free(imported.runtime);
    bench_require(tk_runtime_new(&(tk_runtime_options){.threads = 1}, &imported.runtime, &error), &error);
    launch checked = imported;
    checked.checked = true;
    bench_measure(&checking, TK_ITEMS(bench_contender, {"checked", run, &checked, .goal = 0},
                                      {"unchecked", run, &imported, .goal = 1 / 2.5}));

    tk_runtime_free(imported.runtime);
    tk_plan_free(in_c.plan);
    tk_plan_free(imported.plan);
    tk_op_free(c_op);
    tk_op_free(imported_op);
    for (size_t i = 0; i < 3; i++)
        tk_tensor_free(tensors[i]);
}

void bench_main(void) {
    measure("AddCustom, 1M", 1 << 20);
    measure("AddCustom, 16M", 1 << 24);
}
