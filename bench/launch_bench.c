/* What a launch costs around its kernel, and what more threads do to it: at every size, with the other
 * processors idle, and beside a process that keeps one busy. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tilekey/builtins.h>
#include <tilekey/runtime.h>

#include "harness.h"

typedef struct work {
    const tk_op *op;
    tk_runtime *runtime;
    tk_plan *plan;
    tk_input inputs[2];
    tk_tensor *tensors[3];
    size_t input_count;
} work;

static tk_error error;

static tk_runtime *new_runtime(size_t threads) {
    tk_runtime *runtime;
    bench_require(tk_runtime_new(&(tk_runtime_options){.threads = threads}, &runtime, &error), &error);
    return runtime;
}

static tk_plan *new_plan(const work *self) {
    tk_plan *plan;
    tk_call call = {.inputs = self->inputs, .input_count = self->input_count};
    bench_require(tk_plan_new(self->op, &call, NULL, &plan, &error), &error);
    return plan;
}

/* `op` on `count` float32 elements, on one thread. */
static work new_work(const tk_op *op, int64_t count) {
    work made = {.op = op, .runtime = new_runtime(1), .input_count = tk_op_input_count(op)};
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 1, &count);
    for (size_t i = 0; i <= made.input_count; i++)
        bench_require(tk_tensor_new(&info, NULL, &made.tensors[i], &error), &error);
    for (size_t i = 0; i < made.input_count; i++) {
        for (int64_t at = 0; at < count; at++)
            ((float *)tk_tensor_data(made.tensors[i]))[at] = (float)(bench_random() % 1024) / 256;
        made.inputs[i].tensor = made.tensors[i];
    }
    made.plan = new_plan(&made);
    return made;
}

static void free_work(work *self) {
    for (size_t i = 0; i <= self->input_count; i++)
        tk_tensor_free(self->tensors[i]);
    tk_plan_free(self->plan);
    tk_runtime_free(self->runtime);
}

static uint64_t launch(void *context) {
    const work *self = context;
    bench_require(tk_launch(self->runtime, self->plan, self->tensors, self->input_count + 1, NULL, &error),
                  &error);
    return *(const uint32_t *)tk_tensor_data(self->tensors[self->input_count]);
}

static uint64_t plan_and_launch(void *context) {
    work planned = *(const work *)context;
    planned.plan = new_plan(&planned);
    uint64_t first = launch(&planned);
    tk_plan_free(planned.plan);
    return first;
}

static void measure_tiny(const tk_op *add) {
    work tiny = new_work(add, 8);
    const bench_contender contenders[] = {
        {.name = "ready plan", .pass = launch, .context = &tiny},
        {.name = "planned each time", .pass = plan_and_launch, .context = &tiny}};
    bench_measure(&(bench_row){"launch", "Add of 8 elements", "launch", 1}, contenders, 2);
    free_work(&tiny);
}

/* ---- Threads ---- */

static tk_status use_every_core(tk_tiling *tiling, tk_error *unused) {
    (void)unused;
    tiling->blocks = tiling->platform->vector_cores;
    return TK_OK;
}

/* As a device kernel would, it takes 48 blocks however little there is to do. */
static tk_status square_a_share(tk_core *core, const tk_args *args) {
    size_t count = args->inputs[0].size / sizeof(float), block = tk_block_index(core),
           blocks = tk_block_count(core);
    const float *x = args->inputs[0].data;
    float *y = args->outputs[0].data;
    for (size_t i = count * block / blocks; i < count * (block + 1) / blocks; i++)
        y[i] = x[i] * x[i];
    if (args->context)
        tk_sync_all(core);
    return tk_core_status(core);
}

static tk_op *new_squaring_op(const char *name, bool meets) {
    tk_op *op;
    tk_op_desc desc = {
        .name = name,
        .inputs = TK_ITEMS(tk_operand, {.name = "x"}),
        .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x"}),
        .tiling = use_every_core,
        .kernel = {.run = square_a_share, .context = meets ? &error : NULL, .uses_sync_all = meets}};
    bench_require(tk_op_new(&desc, NULL, &op, &error), &error);
    return op;
}

static pid_t start_busy_process(void) {
    pid_t child = fork();
    if (child < 0)
        bench_require(tk_error_set(&error, TK_SYSTEM, "cannot start a busy process"), &error);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (volatile unsigned spins = 0;; spins++) {
        }
    }
    return child;
}

static void measure_threads(const tk_op *op, int64_t count, bool beside_busy) {
    const char *group = beside_busy ? "threads, beside a busy process" : "threads, idle";
    char name[64];
    snprintf(name, sizeof name, "%s of %lld elements", tk_op_name(op), (long long)count);
    if (!bench_wanted(group, name))
        return;
    work alone = new_work(op, count), shared = alone;
    shared.runtime = new_runtime(0);
    const bench_contender contenders[] = {
        {.name = "all threads", .pass = launch, .context = &shared},
        {.name = "one thread", .pass = launch, .context = &alone, .goal = 1 / 1.1}};
    pid_t busy = beside_busy ? start_busy_process() : 0;
    bench_measure(&(bench_row){group, name, "launch", 1}, contenders, 2);
    if (busy) {
        kill(busy, SIGKILL);
        waitpid(busy, NULL, 0);
    }
    tk_runtime_free(shared.runtime);
    free_work(&alone);
}

void bench_main(void) {
    tk_registry *registry;
    tk_op *ops[] = {NULL, NULL, new_squaring_op("48 blocks", false),
                    new_squaring_op("48 blocks with SyncAll", true)};
    bench_require(tk_registry_new(NULL, &registry, &error), &error);
    bench_require(tk_registry_add_builtins(registry, NULL, &error), &error);
    bench_require(tk_registry_get_op(registry, "Add", &ops[0], &error), &error);
    bench_require(tk_registry_get_op(registry, "Tanh", &ops[1], &error), &error);
    measure_tiny(ops[0]);

    static const int64_t counts[] = {64, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24};
    for (size_t op = 0; op < sizeof ops / sizeof(tk_op *); op++) {
        for (size_t i = 0; i < 2 * sizeof counts / sizeof *counts; i++)
            measure_threads(ops[op], counts[i / 2], i % 2);
        tk_op_free(ops[op]);
    }
    tk_registry_free(registry);
}
