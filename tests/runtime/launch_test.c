#include <tilekey/registry.h>
#include <tilekey/tensor_list.h>
#include <tilekey/vector.h>

#include "runtime/rig.h"

enum { TILE = 8 };

static tk_status tile_sum(tk_tiling *tiling, tk_error *error) {
    tiling->blocks = tk_shape_count(&tk_tiling_output(tiling, 0)->shape) / TILE;
    tiling->workspace = 32;
    float offset = tk_tiling_attr(tiling, "offset")->real;
    return tk_tiling_set_data(tiling, &offset, sizeof offset, error);
}

/* y = offset + the sum of x, and of bias if there is one. Each block takes one tile. */
static tk_status run_sum(tk_core *core, const tk_args *args) {
    size_t start = tk_block_index(core) * TILE;
    tk_view sum = tk_init_buffer(core, TK_FLOAT32, TILE), part = tk_init_buffer(core, TK_FLOAT32, TILE);
    tk_duplicate(core, sum, tk_scalar_real(*(const float *)args->data), TILE);
    for (size_t input = 0; input < 2; input++) {
        for (size_t i = 0; i < tk_args_member_count(args, input); i++) {
            tk_data_copy(core, part, tk_view_at(tk_args_member(args, input, i), start), TILE);
            tk_pipe_barrier(core, TK_PIPE_ALL);
            tk_add(core, sum, sum, part, TILE);
            tk_pipe_barrier(core, TK_PIPE_ALL);
        }
    }
    tk_sync_all(core);
    tk_data_copy(core, tk_view_at(args->outputs[0], start), sum, TILE);
    return tk_core_status(core);
}

static const tk_op_desc sum_desc = {
    .name = "Sum",
    .inputs = OPERANDS({.name = "x", .presence = TK_DYNAMIC, .dtypes = DTYPES(TK_FLOAT32)},
                       {.name = "bias", .presence = TK_OPTIONAL, .like = "x"}),
    .outputs = OPERANDS({.name = "y", .like = "x"}),
    .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_FLOAT_ATTR("offset", 0.5F)},
                      {.attr = {.name = "unused", .kind = TK_ATTR_LIST_LIST_INT}}),
    .platforms =
        TK_ITEMS(tk_platform_signatures, {"310P", OPERANDS({.name = "x", .dtypes = DTYPES(TK_FLOAT16)})}),
    .tiling = tile_sum,
    .kernel = {.run = run_sum, .uses_sync_all = true, .when = "TILING_KEY_VAR < 9"}};

static tk_tensor *counting(float step) {
    tk_tensor *tensor = TENSOR(TK_FLOAT32, 4, TILE);
    for (size_t i = 0; i < 4 * TILE; i++)
        ((float *)tk_tensor_data(tensor))[i] = step * (float)i;
    return tensor;
}

static void assert_counts(const tk_tensor *tensor, float step, float offset) {
    for (size_t i = 0; i < 4 * TILE; i++)
        ck_assert_float_eq(((const float *)tk_tensor_data(tensor))[i], step * (float)i + offset);
}

TEST_EACH(one_plan_launches_on_any_tensors_of_its_shapes, 2) {
    tk_error error;
    const tk_tensor_info *info = INFO(TK_FLOAT32, 4, TILE);
    const tk_plan *plan =
        rig_plan(rig_op(sum_desc), (tk_call){.inputs = INPUTS({.info = info}, {.info = info})});
    tk_runtime *runtime = rig_runtime(2);
    for (int step = 1; step <= 2; step++) {
        tk_tensor *tensors[] = {counting((float)step), counting(10), rig_tensor(info)};
        ASSERT_OK(tk_launch(runtime, plan, tensors, 3, &(tk_launch_options){.checked = _i}, &error));
        assert_counts(tensors[2], (float)step + 10, 0.5F);
    }
}

TEST(run_orders_named_inputs_and_makes_the_outputs) {
    tk_error error;
    tk_tensor *y;
    tk_call call = {
        .inputs = INPUTS({.name = "bias", .tensor = counting(100)}, {.name = "x", .tensor = counting(1)}),
        .attrs = ATTRS(TK_TEXT_ATTR("offset", "2"))};
    ASSERT_OK(tk_run(rig_runtime(1), rig_op(sum_desc), &call, NULL, &y, &error));
    assert_counts(y, 101, 2);
    tk_tensor_free(y);

    call = (tk_call){.inputs = INPUTS({.info = INFO(TK_FLOAT32, TILE)})};
    ASSERT_FAILS(tk_run(rig_runtime(1), rig_op(sum_desc), &call, NULL, &y, &error), TK_MISMATCH,
                 "input 'x' is NULL");
    ck_assert_ptr_null(y);
    ASSERT_FAILS(tk_run(NULL, rig_op(sum_desc), &call, NULL, &y, &error), TK_INVALID, "needs a runtime");
}

TEST(tensors_must_be_as_planned) {
    tk_error error;
    tk_tensor *tensors[] = {counting(1), TENSOR(TK_FLOAT32, 4 * TILE)};
    const tk_plan *plan = rig_plan(rig_op(sum_desc), (tk_call){.inputs = INPUTS({.tensor = tensors[0]})});
    tk_runtime *runtime = rig_runtime(1);
    ASSERT_FAILS(tk_launch(runtime, plan, tensors, 1, NULL, &error), TK_MISMATCH,
                 "Sum: the plan takes 1 input and 1 output tensors, but 1 were given");
    ASSERT_FAILS(tk_launch(runtime, plan, tensors, 2, NULL, &error), TK_MISMATCH,
                 "output 'y' is float32[32], but the plan is for float32[4, 8]");
    tensors[1] = TENSOR(TK_INT32, 4, TILE);
    ASSERT_FAILS(tk_launch(runtime, plan, tensors, 2, NULL, &error), TK_MISMATCH, "is int32[4, 8]");
    ASSERT_FAILS(tk_plan_new_output(plan, 1, NULL, &tensors[1], &error), TK_OUT_OF_RANGE, "no output 1");

    tensors[1] = tensors[0];
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, &(tk_launch_options){.checked = true}, &error));
    assert_counts(tensors[0], 1, 0.5F);
}

TEST(a_trace_has_every_blocks_calls) {
    tk_error error;
    static test_log log;
    tk_tensor *tensors[] = {counting(1), counting(0)};
    const tk_plan *plan = rig_plan(rig_op(sum_desc), (tk_call){.inputs = INPUTS({.tensor = tensors[0]})});
    ASSERT_OK(tk_launch(rig_runtime(4), plan, tensors, 2,
                        &(tk_launch_options){.trace = test_log_write, .trace_context = &log}, &error));
    size_t adds = 0;
    for (const char *at = log.text; (at = strstr(at, "\"Add\"")); at++)
        adds++;
    ck_assert_uint_eq(adds, 4);
}

static tk_status save_list(tk_core *core, const tk_args *args) {
    ck_assert(!args->inputs[1].data && !tk_args_member(args, 0, 2).data &&
              tk_args_member_count(args, 5) == 0);
    ck_assert_uint_eq((uintptr_t)args->workspace.data % 64, 0);
    ck_assert_uint_eq(args->inputs[0].size, 72);
    memcpy(args->context, args->inputs[0].data, args->inputs[0].size);
    return tk_core_status(core);
}

TEST(a_dynamic_input_arrives_as_the_vendors_bytes) {
    tk_error error;
    uint64_t words[9];
    tk_op_desc desc = sum_desc;
    desc.kernel = (tk_kernel){.run = save_list, .context = words};
    tk_tensor *tensors[] = {counting(0), counting(0), counting(0)};
    const tk_plan *plan =
        rig_plan(rig_op(desc), (tk_call){.inputs = INPUTS({.tensor = tensors[0]}, {.tensor = tensors[1]})});
    ASSERT_OK(tk_launch(rig_runtime(1), plan, tensors, 3, NULL, &error));
    const uint64_t wanted[] = {0x38,
                               2,
                               4,
                               8,
                               0x100000002,
                               4,
                               8,
                               (uintptr_t)tk_tensor_data(tensors[0]),
                               (uintptr_t)tk_tensor_data(tensors[1])};
    ck_assert_mem_eq(words, wanted, sizeof wanted);
}

static tk_status give_status(tk_core *core, const tk_args *args) {
    (void)core;
    return args->context ? *(const tk_status *)args->context : TK_OK;
}

TEST_EACH(an_output_starts_from_its_initial_value, 3) {
    tk_error error;
    tk_dtype dtype = (const tk_dtype[]){TK_INT4, TK_FLOAT16, TK_COMPLEX128}[_i];
    const tk_op *op =
        rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x"}),
                            .outputs = OPERANDS({.name = "y", .like = "x", .initial = TK_INT_BOUND(-3)}),
                            .kernel = {.run = give_status}});
    tk_tensor *tensors[] = {TENSOR(dtype, 37), TENSOR(dtype, 37)};
    const tk_plan *plan = rig_plan(op, (tk_call){.inputs = INPUTS({.tensor = tensors[0]})});
    ASSERT_OK(tk_launch(rig_runtime(1), plan, tensors, 2, &(tk_launch_options){.checked = true}, &error));
    for (size_t i = 0; i < 37; i++)
        ck_assert(tk_scalar_to_double(tk_scalar_load(dtype, tk_tensor_data(tensors[1]), i)) == -3);
    if (dtype == TK_INT4)
        ck_assert_uint_eq(((const uint8_t *)tk_tensor_data(tensors[1]))[18], 0x0D);
    tensors[1] = tensors[0];
    ASSERT_FAILS(tk_launch(rig_runtime(1), plan, tensors, 2, NULL, &error), TK_INVALID,
                 "cannot be an input too");
}

TEST(a_kernels_own_status_fails_the_launch) {
    tk_error error;
    tk_status status = TK_UNSUPPORTED;
    tk_tensor *tensors[] = {counting(0), counting(0)};
    const tk_plan *plan =
        rig_blocks((tk_kernel){.run = give_status, .context = &status}, 2, tensors[0], false);
    tk_runtime *runtime = rig_runtime(1);
    ASSERT_FAILS(tk_launch(runtime, plan, tensors, 2, NULL, &error), TK_UNSUPPORTED,
                 "Op: block 0: the kernel returned \"not supported\"");
    ck_assert_int_eq(tk_launch(runtime, plan, tensors, 2, NULL, NULL), TK_UNSUPPORTED);
    status = TK_OK;
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, NULL, &error));
    ASSERT_FAILS(tk_launch(runtime, plan, tensors, 2, &(tk_launch_options){.checked = true}, &error),
                 TK_KERNEL_FAULT, "y");
}

/* ---- Direct launches ---- */

/* The specification's own declaration of a list of two. */
typedef struct two_tensors {
    uint64_t pointer_offset;
    struct {
        uint32_t dim, index;
        uint64_t shape[2];
    } descriptors[2];
    uintptr_t pointers[2];
} two_tensors;

TEST_EACH(a_kernel_launches_from_a_hand_built_list, 2) {
    tk_error error;
    tk_tensor *y = counting(0);
    two_tensors list = {7 * sizeof(uint64_t),
                        {{2, 0, {4, TILE}}, {2, 1, {4, TILE}}},
                        {(uintptr_t)tk_tensor_data(counting(1)), (uintptr_t)tk_tensor_data(counting(2))}};
    const size_t sizes[] = {128, 128};
    uint64_t pointers_only[] = {24, 2ULL << 32, 0xFFFFFFFF, list.pointers[0], list.pointers[1]};
    tk_buffer buffers[] = {{&list, sizeof list, TK_FLOAT32, NULL},
                           {0},
                           {tk_tensor_data(y), tk_tensor_bytes(y), TK_FLOAT32, NULL}};
    if (_i)
        buffers[0] = (tk_buffer){pointers_only, sizeof pointers_only, TK_FLOAT32, sizes};
    char unaligned[5];
    tk_direct_call call = {.key = 3,
                           .blocks = 4,
                           .data = memcpy(unaligned + 1, &(float){7}, 4),
                           .data_size = 4,
                           .buffers = buffers,
                           .buffer_count = 3};
    const tk_op *op = rig_op(sum_desc);
    tk_runtime *runtime = rig_runtime(2);
    ASSERT_OK(tk_launch_direct(runtime, op, &call, &(tk_launch_options){.checked = true}, &error));
    assert_counts(y, 3, 7);

    buffers[2].size -= 4;
    ASSERT_FAILS(tk_launch_direct(runtime, op, &call, NULL, &error), TK_KERNEL_FAULT, "block 3: DataCopy");
}

TEST(a_faulty_direct_launch_is_named) {
    tk_error error;
    float data[TILE] = {0};
    uint64_t list[] = {24, 1, TILE, (uintptr_t)data};
    tk_buffer buffers[] = {{list, sizeof list, TK_FLOAT32, NULL}, {0}, {data, sizeof data, TK_FLOAT32, NULL}};
    const tk_direct_call good = {
        .blocks = 1, .data = data, .data_size = 4, .buffers = buffers, .buffer_count = 3};
    tk_op_desc desc = sum_desc;
    desc.structs = (const tk_struct *[]){rig_struct("Data", 1)};
    desc.struct_count = 1;
    const tk_op *op = rig_op(desc);
    tk_runtime *runtime = rig_runtime(1);
    tk_direct_call call;
#define ASSERT_REFUSED(change, wanted, part)                                                                 \
    call = good;                                                                                             \
    change;                                                                                                  \
    ASSERT_FAILS(tk_launch_direct(runtime, op, &call, NULL, &error), wanted, part)
    ASSERT_REFUSED(call.key = 9, TK_NO_KERNEL, "no kernel has the key 9");
    ASSERT_REFUSED(call.blocks = 0, TK_OUT_OF_RANGE, "block count is 0");
    ASSERT_REFUSED(call.data_size = 3, TK_MISMATCH, "has 3 bytes, but the key 0 selects Data, which has 4");
    ASSERT_REFUSED(call.buffer_count = 2, TK_MISMATCH, "takes 3 buffers");
    ASSERT_REFUSED(call.workspace = SIZE_MAX, TK_NO_MEMORY, "workspace");
    ASSERT_REFUSED(list[3] = 0, TK_INVALID, "the buffer of 'x': pointer 0");
    ASSERT_REFUSED(buffers[2].data = NULL, TK_MISMATCH, "the buffer of 'y': it is missing");
    ASSERT_REFUSED(buffers[0].dtype = TK_INT8, TK_MISMATCH, "it is int8, but must be one of float32");
    ASSERT_REFUSED(buffers[0].dtype = TK_STRING, TK_INVALID, "no fixed size");
}

/* ---- Memory ---- */

static tk_status register_and_run(const tk_allocator *allocator, tk_error *error) {
    static float data[4 * TILE];
    static tk_tensor *x;
    x = x ? x : counting(1);
    tk_options options = {.allocator = allocator};
    tk_call call = {.inputs = INPUTS({.tensor = x}, {.tensor = x}),
                    .attrs = ATTRS(TK_TEXT_ATTR("unused", "[[1], [2]]"))};
    uint64_t list[] = {24, 1, 4 * TILE, (uintptr_t)tk_tensor_data(x)};
    tk_direct_call direct = {.blocks = 4,
                             .data = data,
                             .data_size = 4,
                             .buffers = TK_ITEMS(tk_buffer, {list, sizeof list, TK_FLOAT32, NULL}, {0},
                                                 {data, sizeof data, TK_FLOAT32, NULL})};
    tk_op *op = NULL;
    tk_registry *registry = NULL;
    tk_runtime *runtime = NULL;
    tk_tensor *y = NULL;
    tk_status status = tk_op_new(&sum_desc, &options, &op, error);
    status = status ? status : tk_registry_new(&options, &registry, error);
    status = status ? status : tk_registry_add_op(registry, op, false, error);
    status =
        status ? status
               : tk_runtime_new(&(tk_runtime_options){.allocator = allocator, .threads = 1}, &runtime, error);
    status = status ? status : tk_run(runtime, op, &call, NULL, &y, error);
    status = status ? status
                    : tk_launch_direct(runtime, op, &direct, &(tk_launch_options){.checked = true}, error);
    tk_tensor_free(y);
    tk_runtime_free(runtime);
    tk_registry_free(registry);
    tk_op_free(op);
    return status;
}

TEST(every_allocation_can_fail) {
    test_each_allocation_failure(register_and_run);
}
