/* What Ascend C costs: an example in each style, as it is imported, beside the same work done natively, and
 * checked beside unchecked. */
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

/* ---- Launches ---- */

/* It has one output, which comes last. */
typedef struct launch {
    tk_runtime *runtime;
    tk_plan *plan;
    tk_tensor *tensors[3];
    bool checked;
} launch;

/* The checksum is the last result, to four places: enough for two orders of summation to agree. */
static uint64_t run(void *context) {
    launch *self = context;
    size_t count = tk_plan_tensor_count(self->plan);
    tk_tensor *output = self->tensors[count - 1];
    float *last = (float *)tk_tensor_data(output) + tk_tensor_bytes(output) / sizeof(float) - 1;
    *last = 0;
    tk_error error;
    bench_require(tk_launch(self->runtime, self->plan, self->tensors, count,
                            &(tk_launch_options){.checked = self->checked}, &error),
                  &error);
    return (uint64_t)(*last * 1e4);
}

/* Whole numbers below `limit`. */
static tk_tensor *draw(tk_dtype dtype, int64_t rows, int64_t length, uint64_t limit) {
    tk_tensor_info info =
        tk_tensor_info_nd(dtype, rows > 1 ? 2 : 1, rows > 1 ? (int64_t[]){rows, length} : &length);
    tk_tensor *tensor;
    tk_error error;
    bench_require(tk_tensor_new(&info, NULL, &tensor, &error), &error);
    for (size_t i = 0; i < (size_t)(rows * length); i++)
        tk_scalar_store(dtype, tk_tensor_data(tensor), i, tk_scalar_unsigned(bench_random() % limit), NULL);
    return tensor;
}

/* It frees `op`, and keeps the inputs. `second` may be NULL, and 0 threads are all. */
static launch prepare(tk_op *op, tk_tensor *first, tk_tensor *second, size_t threads) {
    launch made = {.tensors = {tk_tensor_retain(first), second ? tk_tensor_retain(second) : NULL}};
    tk_input inputs[] = {{.tensor = first}, {.tensor = second}};
    tk_error error;
    bench_require(tk_plan_new(op, &(tk_call){.inputs = inputs, .input_count = second ? 2 : 1}, NULL,
                              &made.plan, &error),
                  &error);
    bench_require(tk_plan_add_outputs(made.plan, made.tensors, NULL, &error), &error);
    bench_require(tk_runtime_new(&(tk_runtime_options){.threads = threads}, &made.runtime, &error), &error);
    tk_op_free(op);
    run(&made); /* which compiles the kernel */
    return made;
}

static void discard(launch *done) {
    for (size_t i = 0; i < 3; i++)
        tk_tensor_free(done->tensors[i]);
    tk_plan_free(done->plan);
    tk_runtime_free(done->runtime);
}

static tk_op *import(const char *folder) {
    tk_op *op;
    tk_error error;
    bench_require(tk_import(folder, NULL, &op, NULL, &error), &error);
    return op;
}

/* ---- Rows ---- */

#define GROUP "imported kernels"
#define CHECKED_GROUP "checked " GROUP

static bool is_wanted(const char *name) {
    return bench_wanted(GROUP, name) || bench_wanted(CHECKED_GROUP, name);
}

static void compare(const char *name, size_t elements, launch *imported, bench_contender peer,
                    double most_when_checked) {
    bench_measure(&(bench_row){GROUP, name, "element", elements},
                  TK_ITEMS(bench_contender, {"Ascend C", run, imported, .goal = 0}, peer));

    /* A checked launch has one thread, so its peer has too. */
    tk_error error;
    launch unchecked = *imported;
    bench_require(tk_runtime_new(&(tk_runtime_options){.threads = 1}, &unchecked.runtime, &error), &error);
    launch checked = unchecked;
    checked.checked = true;
    run(&checked); /* which may compile it again */
    bench_measure(&(bench_row){CHECKED_GROUP, name, "element", elements},
                  TK_ITEMS(bench_contender, {"checked", run, &checked, .goal = 0},
                           {"unchecked", run, &unchecked, .goal = 1 / most_when_checked}));
    tk_runtime_free(unchecked.runtime);
}

/* On every thread, and with the same tiling. */
static void measure_add(const char *name, int64_t length) {
    if (!is_wanted(name))
        return;
    tk_tensor *x = draw(TK_FLOAT32, 1, length, 100), *y = draw(TK_FLOAT32, 1, length, 100);
    launch imported = prepare(import(TK_SOURCE_ROOT "/examples/add_custom"), x, y, 0);
    tk_op_desc desc = {.prototype = tk_plan_tiling(imported.plan)->op,
                       .tiling = tile_alike,
                       .kernel = {.run = add},
                       .context = imported.plan};
    tk_op *op;
    tk_error error;
    bench_require(tk_op_new(&desc, NULL, &op, &error), &error);
    launch in_c = prepare(op, x, y, 0);
    compare(name, (size_t)length, &imported, (bench_contender){"C", run, &in_c, .goal = 1 / 1.2}, 2.5);
    discard(&in_c);
    discard(&imported);
    tk_tensor_free(x);
    tk_tensor_free(y);
}

static void measure_softmax(const char *name, int64_t rows, int64_t length) {
    if (!is_wanted(name))
        return;
    tk_registry *registry;
    tk_op *op;
    tk_error error;
    bench_require(tk_registry_new(NULL, &registry, &error), &error);
    bench_require(tk_registry_add_builtins(registry, NULL, &error), &error);
    bench_require(tk_registry_get_op(registry, "Softmax", &op, &error), &error);
    tk_tensor *x = draw(TK_FLOAT32, rows, length, 3);
    launch imported = prepare(import(TK_SOURCE_ROOT "/examples/softmax_registers"), x, NULL, 1),
           built_in = prepare(op, x, NULL, 1);
    compare(name, (size_t)(rows * length), &imported,
            (bench_contender){"built in", run, &built_in, .goal = 1 / 2.0}, 4);
    discard(&built_in);
    discard(&imported);
    tk_tensor_free(x);
    tk_registry_free(registry);
}

static uint64_t gather_in_c(void *context) {
    tk_tensor *const *tensors = ((const launch *)context)->tensors;
    const float *table = tk_tensor_data(tensors[0]);
    const int32_t *indices = tk_tensor_data(tensors[1]);
    float *result = tk_tensor_data(tensors[2]);
    size_t table_length = tk_tensor_bytes(tensors[0]) / sizeof *table,
           count = tk_tensor_bytes(tensors[2]) / sizeof *result;
    for (size_t i = 0; i < count; i++)
        result[i] = (size_t)indices[i] < table_length ? table[indices[i]] : 0;
    return (uint64_t)(result[count - 1] * 1e4);
}

static void measure_gather(const char *name, int64_t table_length, int64_t length) {
    if (!is_wanted(name))
        return;
    tk_tensor *table = draw(TK_FLOAT32, 1, table_length, 100),
              *indices = draw(TK_INT32, 1, length, (uint64_t)table_length);
    launch imported = prepare(import(TK_SOURCE_ROOT "/examples/gather_simt"), table, indices, 1);
    compare(name, (size_t)length, &imported,
            (bench_contender){"a C loop", gather_in_c, &imported, .goal = 1 / 1.5}, 4);
    discard(&imported);
    tk_tensor_free(table);
    tk_tensor_free(indices);
}

void bench_main(void) {
    measure_add("AddCustom, 1M", 1 << 20);
    measure_add("AddCustom, 16M", 1 << 24);
    measure_softmax("register Softmax, 4M", 1024, 4096);
    measure_gather("SIMT gather, 4M from 64K", 1 << 16, 1 << 22);
    measure_gather("SIMT gather, 4M from 4M", 1 << 22, 1 << 22);
}
