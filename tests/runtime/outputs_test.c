/* Outputs of every kind, and what imported operators ask of planning. */
#include <tilekey/findings.h>
#include <tilekey/tensor_list.h>
#include <tilekey/vector.h>

#include "runtime/rig.h"
#include "tensor/read_only.h"

#define CALL(...) ((tk_call){.struct_size = sizeof(tk_call), __VA_ARGS__})
#define DESC(...) ((tk_op_desc){.struct_size = sizeof(tk_op_desc), .name = "A", __VA_ARGS__})

static tk_status infer_three(tk_tiling *tiling, tk_error *error) {
    tk_status status = tk_tiling_infer_count(tiling, 1, 3, error);
    if (status == TK_OK)
        tk_tiling_infer_member(tiling, 1, 2)->shape.dims[0] = 5;
    return status;
}

static tk_status number_outputs(tk_core *core, const tk_args *args) {
    tk_list_desc list;
    ck_assert_int_eq(tk_list_desc_read(args->outputs[1].data, args->outputs[1].size, &list, NULL), TK_OK);
    for (size_t i = 0; i < tk_args_output_count(args, 1); i++) {
        tk_view member = tk_args_output_member(args, 1, i);
        ck_assert_ptr_eq(member.data, tk_list_desc_data(&list, i));
        tk_duplicate(core, member, tk_scalar_real((double)i), tk_view_count(member));
    }
    tk_duplicate(core, args->inputs[0], tk_scalar_real(args->outputs[2].data ? 7 : 8), 1);
    return tk_core_status(core);
}

static const tk_op_desc every_kind = {
    .name = "A",
    .inputs = OPERANDS({.name = "x"}),
    .outputs = OPERANDS({.name = "x"}, {.name = "list", .presence = TK_DYNAMIC, .like = "x"},
                        {.name = "extra", .presence = TK_OPTIONAL, .like = "x"}),
    .infer = infer_three,
    .kernel = {.run = number_outputs}};

static tk_status launch_every_kind(const tk_allocator *allocator, tk_error *error) {
    tk_options options = {.allocator = allocator};
    tk_tensor *tensors[5] = {TENSOR(TK_FLOAT32, 2)};
    tk_plan *plan;
    tk_status status = tk_plan_new(
        rig_op(every_kind), &CALL(.inputs = INPUTS({.tensor = tensors[0]}), .outputs = INPUTS({.name = "x"})),
        &options, &plan, error);
    status = status ? status : tk_plan_add_outputs(plan, tensors, &options, error);
    if (status == TK_OK) {
        ck_assert_uint_eq(tk_plan_tensor_count(plan), 5);
        ck_assert_int_eq(tk_launch(rig_runtime(1), plan, tensors, 5, NULL, error), TK_OK);
        ck_assert_float_eq(((float *)tk_tensor_data(tensors[1]))[0], 8);
        ck_assert_float_eq(((float *)tk_tensor_data(tensors[4]))[4], 2);
    }
    for (size_t i = 1; i < 5; i++)
        tk_tensor_free(tensors[i]);
    tk_plan_free(plan);
    return status;
}

TEST(outputs_of_every_kind_reach_a_c_kernel) {
    test_each_allocation_failure(launch_every_kind);
}

TEST(a_call_is_held_to_the_outputs_that_there_are) {
    tk_error error;
    const tk_op *op = rig_op(every_kind);
    tk_tensor *x = TENSOR(TK_FLOAT32, 2), *outputs[3];
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "its outputs are x, list..., extra?", .struct_size = sizeof(tk_call),
                      .inputs = INPUTS({.tensor = x}), .outputs = INPUTS({.name = "z"}));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "output 'extra' takes one tensor, not 2",
                      .struct_size = sizeof(tk_call), .inputs = INPUTS({.tensor = x}),
                      .outputs = INPUTS({.name = "extra"}, {.name = "extra"}));
    ASSERT_FAILS(tk_run(rig_runtime(1), op, &CALL(.inputs = INPUTS({.tensor = x})), NULL, outputs, &error),
                 TK_UNSUPPORTED, "output 'list' is dynamic");
}

static tk_status do_nothing(tk_core *core, const tk_args *args) {
    (void)args;
    return tk_core_status(core);
}

TEST(tk_run_gives_the_callers_tensors_back_and_writes_none_that_is_read_only) {
    tk_error error;
    const tk_op *op =
        rig_op(DESC(.inputs = OPERANDS({.name = "x"}),
                    .outputs = OPERANDS({.name = "x"}, {.name = "a", .presence = TK_OPTIONAL}, {.name = "b"}),
                    .allows = TK_ALLOW_DESCRIBED_OUTPUTS, .kernel = {.run = do_nothing}));
    tk_tensor *x = TENSOR(TK_FLOAT32, 2), *b = TENSOR(TK_INT8, 3), *outputs[3];
    tk_call call = CALL(.inputs = INPUTS({.tensor = x}), .outputs = INPUTS({.name = "b", .tensor = b}));
    ASSERT_OK(tk_run(rig_runtime(1), op, &call, NULL, outputs, &error));
    ck_assert(tk_tensor_data(outputs[0]) == tk_tensor_data(x) && !outputs[1] && outputs[2] == b);
    tk_tensor_free(outputs[0]);
    tk_tensor_free(outputs[2]);
    tk_tensor_make_read_only(x);
    ASSERT_FAILS(tk_run(rig_runtime(1), op, &call, NULL, outputs, &error), TK_INVALID,
                 "output 'x' is read-only");
}

static tk_status overwrite_input(tk_core *core, const tk_args *args) {
    tk_duplicate(core, args->inputs[0], tk_scalar_real(4), 1);
    return tk_core_status(core);
}

TEST(an_operator_with_no_outputs_writes_to_its_inputs) {
    tk_error error;
    tk_tensor *x = TENSOR(TK_FLOAT32, 1);
    const tk_op *op = rig_op(DESC(.inputs = OPERANDS({.name = "x"}), .allows = TK_ALLOW_NO_OUTPUTS,
                                  .kernel = {.run = overwrite_input}));
    ASSERT_OK(
        tk_launch(rig_runtime(1), rig_plan(op, CALL(.inputs = INPUTS({.tensor = x}))), &x, 1, NULL, &error));
    ck_assert_float_eq(*(float *)tk_tensor_data(x), 4);
}

TEST(a_shared_name_can_have_two_signatures_on_a_platform) {
    const tk_operand half = {.name = "x", .dtypes = DTYPES(TK_FLOAT16)},
                     words = {.name = "x", .dtypes = DTYPES(TK_INT16)};
    const tk_op *op = rig_op(DESC(.inputs = OPERANDS({.name = "x"}), .outputs = OPERANDS({.name = "x"}),
                                  .platforms = TK_ITEMS(tk_platform_signatures, {"ascend310p", &half, 1},
                                                        {"ascend910b", OPERANDS(half, words)})));
    char text[64];
    ck_assert_str_eq(tk_op_signature_text(op, "Ascend310P3", 0, text, sizeof text),
                     "x: float16 -> x: float16");
    ck_assert_str_eq(tk_op_signature_text(op, "Ascend910B1", 0, text, sizeof text), "x: float16 -> x: int16");
}

/* Sets as many bytes as x has elements, and with none reports an error. */
static tk_status tile_by_length(tk_tiling *tiling, tk_error *error) {
    size_t length = tk_shape_count(&tk_tiling_input(tiling, 0, 0)->shape);
    tk_diagnostic line = {.severity = length ? TK_NOTE : TK_ERROR, .name = "log", .message = "measured"};
    tk_tiling_report(tiling, &line);
    return tk_tiling_set_data(tiling, (char[16]){0}, length, error);
}

TEST(a_faulty_plan_can_be_read_but_not_launched) {
    tk_error error;
    const tk_struct *layout = rig_struct("Data", 2);
    const tk_op *op = rig_op(DESC(X_TO_Y, .tiling = tile_by_length, .structs = &layout, .struct_count = 1,
                                  .allows = TK_ALLOW_LONGER_DATA, .kernel = {.run = do_nothing}));
    ck_assert_ptr_eq(tk_plan_struct(rig_plan(op, CALL(.inputs = INPUTS({.info = INFO(TK_INT8, 9)})))),
                     layout);
    ASSERT_PLAN_FAILS(op, TK_INVALID, "A: measured", .inputs = INPUTS({.info = INFO(TK_INT8, 0)}));

    static test_log log;
    tk_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    tk_tensor *x = TENSOR(TK_INT8, 7);
    tk_plan *plan;
    ASSERT_FAILS(tk_plan_new(op, &CALL(.inputs = INPUTS({.tensor = x}), .keep_faulty_plan = true), &options,
                             &plan, &error),
                 TK_MISMATCH, "has 7 bytes");
    ASSERT_CONTAINS(log.text, "measured");
    ck_assert_str_eq(tk_plan_struct_name(plan), "Data");
    ck_assert_ptr_null(tk_plan_struct(plan));
    ASSERT_FAILS(tk_launch(rig_runtime(1), plan, (tk_tensor *[]){x, x}, 2, NULL, &error), TK_INVALID,
                 "drew an error");
    tk_plan_free(plan);
}

TEST(new_settings_are_checked) {
    tk_error error;
    ASSERT_OP_FAILS(TK_INVALID, "not a tk_auto_sync", .struct_size = sizeof(tk_op_desc), .name = "A", X_TO_Y,
                    .auto_sync = 3);
    ASSERT_OP_FAILS(TK_INVALID, "tk_allowance", .struct_size = sizeof(tk_op_desc), .name = "A", X_TO_Y,
                    .allows = 16);
    ASSERT_OP_FAILS(TK_INVALID, "no value-dependent input", .struct_size = sizeof(tk_op_desc), .name = "A",
                    X_TO_Y, .optional_values = TK_ITEMS(size_t, 0));
    tk_buffer buffers[2] = {{0}};
    tk_direct_call direct = {
        .struct_size = sizeof direct, .blocks = 1, .buffers = buffers, .buffer_count = 2, .schedule_mode = 2};
    ASSERT_FAILS(tk_launch_direct(rig_runtime(1), rig_op(DESC(X_TO_Y)), &direct, NULL, &error),
                 TK_OUT_OF_RANGE, "the schedule mode is 2");
}
