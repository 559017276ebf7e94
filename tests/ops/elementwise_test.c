#include <math.h>

#include "ops/call.h"

TEST(add_broadcasts_both_ways) {
    ASSERT_TENSOR(RUN("Add", {TENSOR("int32", "2x1", 10, 20), TENSOR("int32", "3", 1, 2, 3)}), "int32", "2x3",
                  11, 12, 13, 21, 22, 23);
}

TEST(rank_0_and_empty_tensors_work) {
    ASSERT_TENSOR(RUN("Mul", {TENSOR("f32", "[]", 3), TENSOR("f32", "[]", 4)}), "f32", "[]", 12);
    ASSERT_TENSOR(RUN("Mul", {TENSOR("f32", "0x1", 3), TENSOR("f32", "5", 4)}), "f32", "0x5", 0);
}

TEST(promotion_rounds_before_the_operation) {
    ASSERT_TENSOR(RUN("Sub", {TENSOR("int32", "2", 2049, 70000), TENSOR("f16", "2", 2048)}), "f16", "2", 0,
                  INFINITY);
    ASSERT_TENSOR(RUN("Equal", {TENSOR("int32", "2", 2049, 2050), TENSOR("f16", "[]", 2048)}), "bool", "2", 1,
                  0);
}

TEST(promotion_to_float64_runs_and_says_so) {
    call add = {.op = "Add", .inputs = {TENSOR("f32", "1", 1), TENSOR("f64", "1", 0x1p-40)}};
    ASSERT_TENSOR(run_call(&add), "f64", "1", 1 + 0x1p-40);
    ck_assert(tk_plan_needs_ai_cpu(add.plan));
}

TEST(nan_wins_maximum_and_minimum) {
    const tk_tensor *a = TENSOR("f16", "3", NAN, 1, 2), *b = TENSOR("f16", "3", 1, NAN, 3);
    ASSERT_TENSOR(RUN("Maximum", {a, b}), "f16", "3", NAN, NAN, 3);
    ASSERT_TENSOR(RUN("Minimum", {a, b}), "f16", "3", NAN, NAN, 2);
}

TEST(select_promotes_only_its_values) {
    ASSERT_TENSOR(RUN("Select", {TENSOR("bool", "2x1", 1, 0), TENSOR("uint8", "2", 200, 201),
                                 TENSOR("int8", "[]", -1)}),
                  "int16", "2x2", 200, 201, -1, -1);
}

TEST(cast_truncates_and_saturates) {
    const tk_tensor *x = TENSOR("f32", "6", 2.9, -2.9, 300, -300, NAN, INFINITY);
    ASSERT_TENSOR(RUN("Cast", {x}, "dtype=int8"), "int8", "6", 2, -2, 127, -128, 0, 127);
    ASSERT_TENSOR(RUN("Cast", {TENSOR("int64", "2", -1, 256)}, "dtype=uint8"), "uint8", "2", 0, 255);
}

TEST(add_n_accumulates_halves_in_float32) {
    const tk_tensor *one = TENSOR("f16", "40", 1);
    ASSERT_TENSOR(RUN("AddN", {TENSOR("f16", "40", 2048), one, one, one, one, one, one, one, one, one, one}),
                  "f16", "40", 2058);
}

TEST(an_output_may_be_an_input) {
    tk_error error;
    tk_tensor *x = TENSOR("f32", "7x300", 1, 2, 3), *row = TENSOR("int8", "300", 10);
    call add = {.op = "Add", .inputs = {x, row}};
    ASSERT_OK(try_plan(&add, &error));
    tk_runtime *runtime;
    ASSERT_OK(tk_runtime_new(NULL, &runtime, &error));
    ASSERT_OK(tk_launch(runtime, add.plan, (tk_tensor *[]){x, row, x}, 3, NULL, &error));
    ASSERT_TENSOR(x, "f32", "7x300", 11, 12, 13);
    tk_runtime_free(runtime);
}

TEST(the_output_keeps_a_blocked_format) {
    const tk_tensor *x = RUN("TransData", {TENSOR("f16", "20x28", 1)}, "dst_format=NZ");
    const tk_tensor *y = RUN("Mul", {TENSOR("f16", "[]", 3), x});
    ASSERT_TENSOR(RUN("TransData", {y}, "dst_format=ND"), "f16", "20x28", 3);
}

TEST(bad_calls_say_what_is_wrong) {
    const tk_tensor *floats = TENSOR("f32", "2x2x2x2", 1), *integers = TENSOR("int32", "3", 1);
    ASSERT_REFUSED(TK_MISMATCH, "[2, 2, 2, 2] and [3]", "Add", {floats, integers});
    ASSERT_REFUSED(TK_MISMATCH, "int32", "Div", {integers, integers});
    ASSERT_REFUSED(TK_MISMATCH, "uint32", "Add", {integers, TENSOR("uint32", "3", 1)});
    ASSERT_REFUSED(TK_MISMATCH, "stored as NCHW and as NHWC", "Add",
                   {in_format(floats, TK_FORMAT_NCHW), in_format(floats, TK_FORMAT_NHWC)});
    ASSERT_REFUSED(TK_MISMATCH, "x[1] is float32[4], but must be float32[2, 2, 2, 2]", "AddN",
                   {floats, TENSOR("f32", "4", 1)});
    ASSERT_REFUSED(TK_MISMATCH, "cannot cast to int4", "Cast", {floats}, "dtype=int4");
}
