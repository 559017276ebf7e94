#include <tilekey/tensor_list.h>

#include "runtime/rig.h"

/* The vendor's example of the two kinds of index. */
static const tk_op *mixed_op(void) {
    return rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x"}, {.name = "bias", .presence = TK_OPTIONAL},
                                                  {.name = "list", .presence = TK_DYNAMIC}, {.name = "w"},
                                                  {.name = "last", .presence = TK_OPTIONAL}),
                               .outputs = OPERANDS({.name = "y", .like = "list"})});
}

#define OF(length) .info = INFO(TK_INT8, length)

TEST_EACH(ir_and_instance_indices_differ, 2) {
    tk_call calls[] = {
        {.inputs = INPUTS({OF(1)}, {0}, {OF(2)}, {OF(3)}, {OF(4)}, {OF(5)})},
        {.inputs = INPUTS({"list", OF(2)}, {"w", OF(5)}, {"list", OF(3)}, {"x", OF(1)}, {"list", OF(4)})},
    };
    const tk_plan *plan = rig_plan(mixed_op(), calls[_i]);
    const tk_tiling *tiling = tk_plan_tiling(plan);
    const size_t counts[] = {1, 0, 3, 1, 0, 0};
    for (size_t i = 0; i < TK_COUNT_OF(counts); i++)
        ck_assert_uint_eq(tk_tiling_input_count(tiling, i), counts[i]);
    ck_assert_uint_eq(tk_tiling_instance_count(tiling), 5);
    for (size_t i = 0; i < 5; i++)
        ck_assert_int_eq(tk_tiling_instance(tiling, i)->shape.dims[0], (int64_t)i + 1);
    ck_assert_ptr_eq(tk_tiling_input(tiling, 3, 0), tk_tiling_instance(tiling, 4));
    ck_assert_ptr_eq(tk_tiling_input(tiling, 2, 2), tk_tiling_instance(tiling, 3));
    ck_assert(!tk_tiling_input(tiling, 1, 0) && !tk_tiling_input(tiling, 2, 3) &&
              !tk_tiling_instance(tiling, 5));
    ck_assert_ptr_null(tk_tiling_output(tiling, 1));
    ck_assert_str_eq(rig_output_text(plan, 0), "int8[2]");
}

TEST(wrong_inputs_are_named) {
    tk_error error;
    const tk_op *op = mixed_op(), *simple = rig_op((tk_op_desc){X_TO_Y});
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "input 'list' is missing; its inputs are x, bias?, list..., w, last?",
                      .inputs = INPUTS({OF(1)}));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "no input is named 'q'", .inputs = INPUTS({"q", OF(1)}));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "name all or none", .inputs = INPUTS({"x", OF(1)}, {OF(1)}));
    ASSERT_PLAN_FAILS(simple, TK_MISMATCH, "takes one tensor, not 2",
                      .inputs = INPUTS({"x", OF(1)}, {"x", OF(1)}));
    ASSERT_PLAN_FAILS(simple, TK_MISMATCH, "2 inputs are too many", .inputs = INPUTS({OF(1)}, {OF(1)}));
    ASSERT_PLAN_FAILS(simple, TK_INVALID, "array is NULL", .input_count = 1);
    tk_plan *plan;
    ck_assert_int_ne(tk_plan_new(simple, &(tk_call){.inputs = INPUTS({OF(-1)})}, NULL, &plan, &error), TK_OK);
    ASSERT_CONTAINS(error.message, "Op: input 'x': ");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "must have one dtype, but there are int8 and bool",
                      .inputs = INPUTS({OF(1)}, {0}, {OF(2)}, {.info = INFO(TK_BOOL, 2)}, {OF(5)}));
}

TEST(the_limit_on_a_dynamic_input_is_exact) {
    tk_error error;
    static tk_input inputs[TK_LIST_MAX_TENSORS + 1];
    inputs[0].info = INFO(TK_INT8, 1);
    for (size_t i = 1; i < TK_COUNT_OF(inputs); i++)
        inputs[i] = inputs[0];
    const tk_op *op = rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x", .presence = TK_DYNAMIC}),
                                          .outputs = OPERANDS({.name = "y", .like = "x"})});
    ASSERT_PLAN_FAILS(op, TK_LIMIT, "65537 tensors", .inputs = inputs, .input_count = TK_COUNT_OF(inputs));
    const tk_plan *plan = rig_plan(op, (tk_call){.inputs = inputs, .input_count = TK_LIST_MAX_TENSORS});
    ck_assert_uint_eq(tk_tiling_input_count(tk_plan_tiling(plan), 0), TK_LIST_MAX_TENSORS);
}

static tk_status infer_from_values(tk_tiling *tiling, tk_error *error) {
    if (tk_tiling_input_data(tiling, 0, 0))
        return tk_error_set(error, TK_INVALID, "x is not value-dependent");
    const int64_t *dims = tk_tiling_input_data(tiling, 1, 0);
    tk_tiling_infer_output(tiling, 0)->shape = (tk_shape){2, {dims[0], dims[1]}};
    return TK_OK;
}

static tk_status do_nothing(tk_core *core, const tk_args *args) {
    (void)args;
    return tk_core_status(core);
}

TEST(only_value_dependent_inputs_show_their_data) {
    tk_error error;
    const tk_op *op =
        rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x"}, {.name = "dims", .value_dependent = true}),
                            .outputs = OPERANDS({.name = "y", .like = "x"}),
                            .infer = infer_from_values,
                            .kernel = {.run = do_nothing}});
    tk_tensor *tensors[] = {TENSOR(TK_INT8, 6), TENSOR(TK_INT64, 2), TENSOR(TK_INT8, 2, 3)};
    int64_t *dims = memcpy(tk_tensor_data(tensors[1]), (const int64_t[]){2, 3}, 16);
    const tk_plan *plan =
        rig_plan(op, (tk_call){.inputs = INPUTS({.tensor = tensors[0]}, {.tensor = tensors[1]})});
    ASSERT_OK(tk_launch(rig_runtime(1), plan, tensors, 3, NULL, &error));
    dims[1] = 4;
    ASSERT_FAILS(tk_launch(rig_runtime(1), plan, tensors, 3, NULL, &error), TK_MISMATCH,
                 "'dims', and they have changed");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "reads the values of input 'dims'",
                      .inputs = INPUTS({OF(6)}, {.info = INFO(TK_INT64, 2)}));
}
