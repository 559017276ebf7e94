/* The built-ins as a whole: registering them, and what holds for every one. */
#include "ops/call.h"

static size_t count_entries(const tk_registry *registry) {
    size_t count = 0;
    tk_op *op, *previous = NULL;
    for (tk_template *unused;
         tk_registry_next(registry, previous ? tk_op_name(previous) : NULL, &op, &unused); count++) {
        tk_op_free(previous);
        previous = op;
    }
    tk_op_free(previous);
    return count;
}

static tk_status register_all(const tk_allocator *allocator, tk_error *error) {
    tk_options options = {.allocator = allocator};
    tk_registry *registry;
    tk_status status = tk_registry_new(&options, &registry, error);
    if (status != TK_OK)
        return status;
    status = tk_registry_add_builtins(registry, &options, error);
    ck_assert_uint_eq(count_entries(registry), status == TK_OK ? 36 : 0);
    tk_registry_free(registry);
    return status;
}

TEST(running_out_of_memory_registers_nothing) {
    test_each_allocation_failure(register_all);
}

TEST(a_taken_name_leaves_the_registry_as_it_was) {
    tk_error error;
    tk_registry *registry;
    ASSERT_OK(tk_registry_new(NULL, &registry, &error));
    ASSERT_OK(tk_registry_add_op(registry, builtin("Softmax"), false, &error));
    ASSERT_FAILS(tk_registry_add_builtins(registry, NULL, &error), TK_EXISTS, "Softmax");
    ck_assert_uint_eq(count_entries(registry), 1);
    tk_registry_free(registry);
}

TEST(tiling_data_reads_back_through_its_struct) {
    tk_error error;
    call add = {.op = "Add", .inputs = {TENSOR("f32", "4x5x6", 1), TENSOR("f32", "6", 1)}};
    ASSERT_OK(try_plan(&add, &error));
    ck_assert_str_eq(tk_plan_struct_name(add.plan), "BroadcastData");
    size_t size;
    const void *data = tk_tiling_data(tk_plan_tiling(add.plan), &size);
    static const struct {
        const char *path;
        uint64_t value;
    } fields[] = {{"count", 120},     {"rank", 2},       {"extents[0]", 6},
                  {"extents[1]", 20}, {"strides[1]", 6}, {"strides[26]", 0}};
    for (size_t i = 0; i < TK_COUNT_OF(fields); i++) {
        tk_scalar value;
        ASSERT_OK(tk_struct_get(tk_plan_struct(add.plan), data, size, fields[i].path, &value, &error));
        ck_assert_uint_eq(value.u, fields[i].value);
    }
}

/* Neither broadcasting nor promotion needs memory, however large the tensors. */
TEST(a_launch_allocates_nothing_in_proportion) {
    tk_error error;
    test_allocator counter;
    test_allocator_init(&counter);
    call add = {.op = "Add", .inputs = {TENSOR("int16", "300x1", 1), TENSOR("f16", "700", 2)}};
    tk_tensor *all[] = {(tk_tensor *)add.inputs[0], (tk_tensor *)add.inputs[1], run_call(&add)};
    ck_assert_uint_eq(tk_plan_tiling(add.plan)->workspace, 0);
    tk_runtime *runtime;
    ASSERT_OK(tk_runtime_new(&(tk_runtime_options){.allocator = &counter.allocator, .threads = 1}, &runtime,
                             &error));
    ASSERT_OK(tk_launch(runtime, add.plan, all, 3, NULL, &error));
    size_t requests = counter.requests;
    ASSERT_OK(tk_launch(runtime, add.plan, all, 3, NULL, &error));
    ck_assert_uint_eq(counter.requests, requests);
    ASSERT_TENSOR(all[2], "f16", "300x700", 3);
    tk_runtime_free(runtime);
}

static tk_status plan_shape(const char *op, int64_t rows, int64_t columns, tk_plan **plan, tk_error *error) {
    tk_tensor_info x = tk_tensor_info_nd(TK_INT8, 2, (int64_t[]){rows, columns});
    return tk_plan_new(builtin(op), &(tk_call){.inputs = &(tk_input){.info = &x}, .input_count = 1}, NULL,
                       plan, error);
}

TEST(counts_past_32_bits_reach_the_kernel) {
    tk_error error;
    tk_plan *plan;
    ASSERT_OK(plan_shape("Abs", 1 << 20, 1 << 20, &plan, &error));
    size_t size;
    ck_assert_uint_eq(*(const uint64_t *)tk_tiling_data(tk_plan_tiling(plan), &size), UINT64_C(1) << 40);
    ck_assert_uint_eq(tk_plan_tiling(plan)->blocks, tk_platform_default()->vector_cores);
    tk_plan_free(plan);
}

TEST(an_index_must_fit_int32) {
    tk_error error;
    tk_plan *plan;
    ASSERT_OK(plan_shape("ReduceMax", 3, INT64_C(1) << 31, &plan, &error));
    tk_plan_free(plan);
    ASSERT_FAILS(plan_shape("ReduceMax", 3, (INT64_C(1) << 31) + 1, &plan, &error), TK_LIMIT, "idx is int32");
}

TEST_EACH(checked_mode_warns_of_large_angles, 3) {
    static const char *const names[] = {"Sin", "Cos", "Tan"};
    static const double results[] = {0.03574879797201651, -0.9993608074382124, -0.035771662952898776};
    static test_log log;
    log = (test_log){0};
    tk_launch_options checked = {
        .on_diagnostic = test_log_diagnostic, .diagnostic_context = &log, .checked = true};
    RUN(names[_i], {TENSOR("f32", "2", -65504, 65504)}, .options = &checked);
    ck_assert_uint_eq(log.diagnostics, 0);
    assert_close(RUN(names[_i], {TENSOR("int32", "1", 100000)}, .options = &checked),
                 TENSOR("f32", "1", results[_i]), 1e-7);
    ck_assert_uint_eq(log.diagnostics, 1);
    ASSERT_CONTAINS(log.text, "65504");
}
