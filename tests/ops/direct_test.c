/* Direct launches, in which the caller and not the tiling function chooses the key, blocks and TilingData. */
#include <tilekey/tensor_list.h>

#include "ops/call.h"

enum { CASES = 12, MAX_WORDS = 128 };

static call example(int index) {
    const tk_tensor *x = random_tensor("f32", "6x70"), *row = random_tensor("f16", "70");
    const call calls[CASES] = {
        {.op = "Add", .inputs = {x, x}},
        {.op = "Less", .inputs = {x, row}},
        {.op = "Select",
         .inputs = {TENSOR("bool", "3x1x5", 1, 0), random_tensor("f32", "4x1"), random_tensor("f16", "5")}},
        {.op = "Cast", .inputs = {x}, .attrs = "dtype=f64"},
        {.op = "AddN", .inputs = {x, x, x}},
        {.op = "ReduceMean", .inputs = {x}},
        {.op = "ReduceMax", .inputs = {x}, .attrs = "dim=0"},
        {.op = "Softmax", .inputs = {x}},
        {.op = "LayerNorm", .inputs = {x, row, row}},
        {.op = "TransData", .inputs = {x}, .attrs = "dst_format=NZ"},
        {.op = "TransData",
         .inputs = {random_tensor("f16", "1x2x16x16")},
         .attrs = "src_format=NZ dst_format=ND origin_shape=20,9"},
        {.op = "ScatterAdd", .inputs = {x, TENSOR("int32", "6", 5, 0, 5), x}},
    };
    return calls[index];
}

typedef struct launch {
    call planned;
    tk_direct_call direct;
    tk_buffer buffers[5];
    uint64_t words[MAX_WORDS], list[16];
    tk_tensor *y;
} launch;

static tk_buffer buffer_of(const tk_tensor *tensor) {
    return (tk_buffer){
        .data = tk_tensor_data(tensor), .size = tk_tensor_bytes(tensor), .dtype = tk_tensor_dtype(tensor)};
}

/* Describes the example as its plan does, with outputs of its own. */
static void prepare(launch *job, int index) {
    tk_error error;
    call second = job->planned = example(index);
    run_call(&job->planned);
    job->y = run_call(&second);
    memset(tk_tensor_data(job->y), 0, tk_tensor_bytes(job->y));

    const tk_tiling *tiling = tk_plan_tiling(second.plan);
    job->direct =
        (tk_direct_call){.key = tiling->key, .blocks = 1, .data = job->words, .buffers = job->buffers};
    const void *data = tk_tiling_data(tiling, &job->direct.data_size);
    memcpy(job->words, data, job->direct.data_size);
    for (size_t i = 0; i < tk_op_input_count(tiling->op); i++)
        job->buffers[job->direct.buffer_count++] = buffer_of(second.inputs[i]);
    for (size_t i = 0; i < tk_op_output_count(tiling->op); i++)
        job->buffers[job->direct.buffer_count++] = buffer_of(second.outputs[i]);
    if (tk_op_input(tiling->op, 0)->presence == TK_DYNAMIC) {
        job->buffers[0].data = job->list;
        ASSERT_OK(
            tk_list_desc_write(second.inputs, 3, job->list, sizeof job->list, &job->buffers[0].size, &error));
    }
}

static tk_status run(const launch *job, tk_error *error) {
    tk_runtime *runtime;
    ck_assert_int_eq(tk_runtime_new(&(tk_runtime_options){.threads = 1}, &runtime, NULL), TK_OK);
    tk_status status =
        tk_launch_direct(runtime, tk_plan_tiling(job->planned.plan)->op, &job->direct, NULL, error);
    tk_runtime_free(runtime);
    return status;
}

TEST_EACH(any_number_of_blocks_gives_the_planned_result, CASES) {
    tk_error error;
    launch job;
    prepare(&job, _i);
    job.direct.blocks = 5;
    ASSERT_OK(run(&job, &error));
    assert_close(job.y, job.planned.outputs[0], 0);
}

TEST_EACH(a_buffer_that_is_too_small_is_refused, CASES) {
    tk_error error;
    launch job;
    prepare(&job, _i);
    for (size_t i = job.buffers[0].data == job.list; i < job.direct.buffer_count; i++) {
        job.buffers[i].size -= tk_dtype_size(job.buffers[i].dtype);
        ASSERT_FAILS(run(&job, &error), TK_KERNEL_FAULT, "do not fit");
        job.buffers[i].size += tk_dtype_size(job.buffers[i].dtype);
    }
}

/* Under AddressSanitizer, this shows that no kernel leaves its buffers. */
TEST_EACH(any_key_and_tiling_data_runs_or_is_refused, CASES) {
    static const uint64_t values[] = {0,         1, 2, 3, 6, 26, 70, 420, 421, 1u << 31, UINT64_C(1) << 63,
                                      UINT64_MAX};
    launch job;
    prepare(&job, _i);
    const launch original = job;
    const tk_template *keys = tk_op_template(tk_plan_tiling(job.planned.plan)->op);
    uint64_t seed = (uint64_t)_i;
    size_t faults = 0, words = job.direct.data_size / 8;
    for (int round = 0; round < 400; round++) {
        job = original;
        for (int changes = round % 3; changes >= 0; changes--) {
            size_t word = test_random(&seed) % (round % 2 ? words : TK_MIN(words, 4));
            job.words[word] = values[test_random(&seed) % TK_COUNT_OF(values)];
        }
        const uint64_t params[] = {round % 4 ? original.direct.key & 0xFF : test_random(&seed) % 34,
                                   test_random(&seed) % 4};
        if (tk_template_encode(keys, params, 2, &job.direct.key, NULL) != TK_OK)
            job.direct.key = original.direct.key;
        job.direct.blocks = 1 + test_random(&seed) % 3;
        job.direct.workspace = test_random(&seed) % 2 * 256;
        tk_error error;
        faults += run(&job, &error) == TK_KERNEL_FAULT;
    }
    ck_assert_uint_gt(faults, 20);
}
