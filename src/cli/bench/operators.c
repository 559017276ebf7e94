/* tilekey bench OP: planning and launching, beside a memcpy that moves as many bytes. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "operator/call.h"
#include "operator/operators.h"

typedef struct operator_work {
    const tk_op *op;
    cli_call call;
    tk_plan *plan;
    tk_runtime *runtime;
    tk_tensor **tensors; /* the inputs by instance index, then the outputs */
    size_t tensor_count;
    char *copied; /* its first half goes to its second, so the traffic is the tensors' size */
    size_t bytes;
    tk_status status; /* of the first pass that failed */
    tk_error error;
} operator_work;

static void plan_once(void *context) {
    operator_work *work = context;
    tk_plan *plan = NULL;
    if (work->status == TK_OK)
        work->status = tk_plan_new(work->op, &work->call.call, NULL, &plan, &work->error);
    tk_plan_free(plan);
}

static void launch_once(void *context) {
    operator_work *work = context;
    if (work->status == TK_OK)
        work->status =
            tk_launch(work->runtime, work->plan, work->tensors, work->tensor_count, NULL, &work->error);
}

static void copy_once(void *context) {
    const operator_work *work = context;
    memcpy(work->copied + work->bytes / 2, work->copied, work->bytes / 2);
}

/* Reals lie in 0.5..1.5, where no function is slow or undefined; 0 and 1 suit every other dtype, and index
 * nearly any tensor. */
static void fill(const tk_tensor *tensor, unsigned short state[3]) {
    tk_dtype dtype = tk_tensor_dtype(tensor);
    bool is_real = tk_dtype_kind_of(dtype) >= TK_KIND_REAL;
    for (size_t i = 0, count = tk_tensor_count(tensor); i < count; i++) {
        double value = erand48(state) + 0.5;
        tk_scalar_store(dtype, tk_tensor_data(tensor), i, tk_scalar_real(is_real ? value : value > 1), NULL);
    }
}

static tk_status make_tensors(operator_work *work) {
    const tk_tiling *tiling = tk_plan_tiling(work->plan);
    work->tensors = cli_launch_tensors(&work->call, work->plan);
    work->tensor_count = tk_plan_tensor_count(work->plan);
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < tk_tiling_instance_count(tiling); i++) {
        if (work->tensors[i])
            continue;
        tk_status status =
            tk_tensor_new(tk_tiling_instance(tiling, i), NULL, &work->tensors[i], &work->error);
        if (status != TK_OK)
            return status;
        fill(work->tensors[i], state);
    }
    return tk_plan_add_outputs(work->plan, work->tensors, NULL, &work->error);
}

enum { PLAN, LAUNCH, COPY, TIMING_COUNT };

static cli_subject subject_of(operator_work *work, const char *name) {
    for (size_t i = 0; i < work->tensor_count; i++)
        work->bytes += tk_tensor_bytes(work->tensors[i]);
    work->copied = memset(cli_alloc(work->bytes, 1), 1, work->bytes);
    return (cli_subject){
        .name = name,
        .timings =
            {[PLAN] = {.name = "plan", .item = "call", .items = 1, .pass = plan_once, .context = work},
             [LAUNCH] = {.name = "launch", .item = "call", .items = 1, .pass = launch_once, .context = work},
             [COPY] = {.name = "memcpy", .item = "call", .items = 1, .pass = copy_once, .context = work}},
        .timing_count = TIMING_COUNT};
}

static json_t *facts_of(const operator_work *work, const cli_timing *timings) {
    const tk_tiling *tiling = tk_plan_tiling(work->plan);
    double launch_ns = timings[LAUNCH].nanoseconds;
    return json_pack("{so sI sI sI sf sf}", "key", cli_json_key(tiling->key), "blocks",
                     (json_int_t)tiling->blocks, "threads", (json_int_t)tk_runtime_threads(work->runtime),
                     "bytes", (json_int_t)work->bytes, "gb_per_second", (double)work->bytes / launch_ns,
                     "share_of_memcpy", timings[COPY].nanoseconds / launch_ns);
}

/* An operator lasts only for the callback that is given it, so the second is opened inside the first's. That
 * callback takes no context. */
static struct {
    const cli_args *args;
    operator_work *works[CLI_BENCH_MOST_SUBJECTS];
    size_t count;
} opened;

static int measure(void) {
    cli_subject subjects[CLI_BENCH_MOST_SUBJECTS];
    for (size_t i = 0; i < opened.count; i++)
        subjects[i] = subject_of(opened.works[i], opened.args->operands[i]);
    cli_time(subjects, opened.count);
    for (size_t i = 0; i < opened.count; i++)
        if (opened.works[i]->status != TK_OK)
            return cli_fail_with(&opened.works[i]->error);
    for (size_t i = 0; i < opened.count; i++)
        subjects[i].facts = facts_of(opened.works[i], subjects[i].timings);
    return cli_report_bench(opened.args, subjects, opened.count);
}

static int bench_operator(cli_operators *operators);

static int open_next_or_measure(void) {
    if (opened.count == opened.args->operand_count)
        return measure();
    cli_args next = *opened.args;
    next.operands += opened.count;
    next.operand_count = 1;
    return cli_with_operators(&next, bench_operator);
}

static int bench_operator(cli_operators *operators) {
    const cli_args *args = operators->args;
    uint64_t threads = 1;
    if (!cli_number(args, "threads", 1, TK_RUNTIME_MAX_THREADS, &threads))
        return CLI_USAGE;

    operator_work work = {.op = operators->op};
    int status = cli_read_call(args, work.op, false, &work.call);
    if (status == CLI_OK) {
        bool ready = tk_plan_new(work.op, &work.call.call, &cli_options, &work.plan, &work.error) == TK_OK &&
                     cli_new_runtime(operators, threads, &work.runtime, &work.error) == TK_OK &&
                     make_tensors(&work) == TK_OK;
        opened.works[opened.count++] = &work;
        status = ready ? open_next_or_measure() : cli_fail_with(&work.error);
        opened.works[--opened.count] = NULL;
    }
    cli_free_tensors(work.tensors, work.plan);
    free(work.copied);
    tk_runtime_free(work.runtime);
    tk_plan_free(work.plan);
    cli_free_call(&work.call);
    return status;
}

int cli_bench_operators(const cli_args *args) {
    opened.args = args;
    return open_next_or_measure();
}
