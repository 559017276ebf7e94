#include <math.h>

#include "ops/call.h"

TEST(reduce_max_gives_the_first_of_equals_and_the_first_nan) {
    call max = {.op = "ReduceMax", .inputs = {TENSOR("f16", "2x4", 1, 7, 7, 2, 9, NAN, 3, NAN)}};
    ASSERT_TENSOR(run_call(&max), "f16", "2", 7, NAN);
    ASSERT_TENSOR(max.outputs[1], "int32", "2", 1, 1);
}

TEST(reductions_take_any_dimension) {
    const tk_tensor *x = TENSOR("int16", "2x3", 4, 2, 6, 1, 5, 6);
    call min = {.op = "ReduceMin", .inputs = {x}, .attrs = "dim=0 keep_dim=true"};
    ASSERT_TENSOR(run_call(&min), "int16", "1x3", 1, 2, 6);
    ASSERT_TENSOR(min.outputs[1], "int32", "1x3", 1, 0, 0);
    ASSERT_TENSOR(RUN("ReduceSum", {x}, "dim=-2"), "int16", "3", 5, 7, 12);
    ASSERT_TENSOR(RUN("ReduceMean", {TENSOR("bf16", "2x2", 1, 2, 3, 6)}), "bf16", "2", 1.5, 4.5);
}

TEST(the_pieces_of_a_long_row_keep_the_lowest_index) {
    tk_tensor *x = TENSOR("f64", "2x600000", 1, 2, 3);
    double *values = tk_tensor_data(x);
    values[300001] = values[599999] = 4;
    values[600000 + 7] = 9;
    values[600000 + 599998] = NAN;
    call max = {.op = "ReduceMax", .inputs = {x}, .threads = 2};
    ASSERT_TENSOR(run_call(&max), "f64", "2", 4, NAN);
    ASSERT_TENSOR(max.outputs[1], "int32", "2", 300001, 599998);
    ck_assert_str_eq(mode_of(max.plan), "PIECES");
}

/* Adding these in sequence would be a thousand times further off. */
TEST(sums_are_pairwise) {
    assert_close(RUN("ReduceSum", {TENSOR("f32", "300000", 0.1)}), TENSOR("f32", "[]", 30000), 5e-7);
    assert_close(RUN("ReduceSum", {TENSOR("f32", "100000x3", 0.1)}, "dim=0"), TENSOR("f32", "3", 10000),
                 5e-7);
    assert_close(RUN("ReduceMean", {TENSOR("f64", "300000", 0.1)}), TENSOR("f64", "[]", 0.1), 1e-16);
    ASSERT_TENSOR(RUN("ReduceSum", {TENSOR("f16", "8192", 1)}), "f16", "[]", 8192);
}

TEST(softmax_survives_large_values) {
    const tk_tensor *x = TENSOR("f32", "2x2", 1000, 1000, -INFINITY, 5);
    ASSERT_TENSOR(RUN("Softmax", {x}), "f32", "2x2", 0.5, 0.5, 0, 1);
    ASSERT_TENSOR(RUN("Softmax", {x}, "dim=0"), "f32", "2x2", 1, 1, 0, 0);
}

TEST(norms_scale_and_shift) {
    const tk_tensor *gamma = TENSOR("f32", "2", 1, 10);
    ASSERT_TENSOR(RUN("RmsNorm", {TENSOR("f16", "2x2", 1, 7, 2, -2), gamma}, "epsilon=0"), "f16", "2x2", 0.2,
                  14, 1, -10);
    ASSERT_TENSOR(
        RUN("LayerNorm", {TENSOR("f32", "2", 1e6, 1e6 + 2), gamma, TENSOR("f32", "2", 5, 6)}, "epsilon=0"),
        "f32", "2", 4, 16);
}

TEST(scatter_add_adds_repeated_rows) {
    ASSERT_TENSOR(RUN("ScatterAdd", {TENSOR("int32", "3x2", 100), TENSOR("int64", "3", 2, 0, 2),
                                     TENSOR("int32", "3x2", 1, 2, 3, 4, 5, 6)}),
                  "int32", "3x2", 103, 104, 100, 100, 106, 108);
}

TEST(bad_calls_name_the_cause) {
    const tk_tensor *x = TENSOR("f32", "2x3", 1), *two = TENSOR("f32", "2", 1),
                    *three = TENSOR("f32", "3", 1);
    const tk_tensor *blocked = RUN("TransData", {x}, "dst_format=NZ");
    ASSERT_REFUSED(TK_MISMATCH, "dim is 2, but for x of shape [2, 3] it must be from -2 to 1", "ReduceSum",
                   {x}, "dim=2");
    ASSERT_REFUSED(TK_MISMATCH, "dim is -3", "Softmax", {x}, "dim=-3");
    ASSERT_REFUSED(TK_MISMATCH, "has size 0", "ReduceMax", {TENSOR("f32", "2x0", 1)});
    ASSERT_REFUSED(TK_MISMATCH, "convert it with TransData", "ReduceMean", {blocked});
    ASSERT_REFUSED(TK_MISMATCH, "gamma has shape [2]", "RmsNorm", {x, two});
    ASSERT_REFUSED(TK_MISMATCH, "beta", "LayerNorm", {x, three, two});
    ASSERT_REFUSED(TK_MISMATCH, "must have [1, 3]", "ScatterAdd", {x, TENSOR("int32", "1", 0), x});
    ASSERT_REFUSED(TK_MISMATCH, "rank 0", "ScatterAdd",
                   {TENSOR("f32", "[]", 1), TENSOR("int32", "2", 0), two});
    ASSERT_REFUSED(TK_OUT_OF_RANGE, "indices[1] is 2", "ScatterAdd", {x, TENSOR("int32", "2", 0, 2), x});
    ASSERT_REFUSED(TK_OUT_OF_RANGE, "indices[0] is -1", "ScatterAdd", {x, TENSOR("int64", "2", -1, 0), x});
}
