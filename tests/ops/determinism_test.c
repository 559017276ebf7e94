/* With the switch on, the bits depend neither on the run nor on the number of threads. */
#include "ops/call.h"

static const size_t thread_counts[] = {2, 3, 7, 2};

static void assert_same_bits(const tk_tensor *got, const tk_tensor *want) {
    ck_assert(memcmp(tk_tensor_data(got), tk_tensor_data(want), tk_tensor_bytes(want)) == 0);
}

/* Returns the plan's mode. */
static const char *assert_repeatable(call *described) {
    described->deterministic = true;
    const tk_tensor *first = run_call(described);
    ck_assert_uint_gt(tk_plan_tiling(described->plan)->blocks, 2);
    for (size_t i = 0; i < TK_COUNT_OF(thread_counts); i++) {
        described->threads = thread_counts[i];
        assert_same_bits(run_call(described), first);
    }
    return mode_of(described->plan);
}

TEST_EACH(a_long_row_selects_the_deterministic_kernel, 2) {
    call ordered = {.op = _i ? "ReduceMean" : "ReduceSum", .inputs = {random_tensor("f32", "2100000")}};
    call free_running = ordered;
    ck_assert_str_eq(assert_repeatable(&ordered), "PIECES");
    size_t selection;
    const tk_template *keys = tk_op_template(builtin(ordered.op));
    ck_assert_int_eq(tk_template_decode(keys, tk_plan_tiling(ordered.plan)->key, NULL, &selection, NULL),
                     TK_OK);
    ck_assert(tk_template_selection(keys, selection)->deterministic);

    free_running.threads = 3;
    assert_close(run_call(&free_running), ordered.outputs[0], 1e-6);
    ck_assert_str_eq(mode_of(free_running.plan), "ATOMIC");
}

TEST(many_rows_and_columns_are_repeatable) {
    const tk_tensor *x = random_tensor("f32", "100x4000");
    ck_assert_str_eq(assert_repeatable(&(call){.op = "ReduceSum", .inputs = {x}}), "ROWS");
    ck_assert_str_eq(assert_repeatable(&(call){.op = "ReduceSum", .inputs = {x}, .attrs = "dim=0"}),
                     "COLUMNS");
}

TEST(scatter_add_orders_its_atomics_as_one_block_would) {
    enum { UPDATES = 700, WIDTH = 1500 };
    static const double picks[] = {0, 2, 2, 1, 0, 2, 0};
    call scatter = {.op = "ScatterAdd",
                    .inputs = {TENSOR("f32", "3x1500", 0),
                               make_tensor("int32", "700", picks, TK_COUNT_OF(picks)),
                               random_tensor("f32", "700x1500")}};
    tk_tensor *want = TENSOR("f32", "3x1500", 0);
    const float *updates = tk_tensor_data(scatter.inputs[2]);
    float *sums = tk_tensor_data(want);
    for (size_t i = 0; i < (size_t)UPDATES * WIDTH; i++)
        sums[(size_t)picks[i / WIDTH % TK_COUNT_OF(picks)] * WIDTH + i % WIDTH] += updates[i];

    ck_assert_str_eq(assert_repeatable(&scatter), "ATOMIC");
    assert_same_bits(scatter.outputs[0], want);
    scatter.deterministic = false;
    assert_close(run_call(&scatter), want, 1e-4);

    ((int32_t *)tk_tensor_data(scatter.inputs[1]))[400] = 3;
    ASSERT_REFUSED(TK_OUT_OF_RANGE, "indices[400] is 3", "ScatterAdd",
                   {scatter.inputs[0], scatter.inputs[1], scatter.inputs[2]}, .deterministic = true,
                   .threads = 3);
}
