#include <tilekey/catalogue.h>

#include "runtime/rig.h"

#define AS(dtype)                                                                                            \
    { .info = INFO(dtype, 4) }

TEST(the_catalogue_has_every_listed_name) {
    size_t counts[TK_LIMIT_NOT_DETERMINISTIC + 1] = {0};
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(NULL, i)); i++)
        counts[limit->kind]++;
    const size_t wanted[] = {12, 10, 3, 38, 2};
    for (size_t kind = 0; kind < TK_COUNT_OF(counts); kind++)
        ck_assert_uint_eq(counts[kind], wanted[kind]);
    ck_assert_int_eq(tk_catalogue_limit("Conv2dBackpropFilter", 0)->kind, TK_LIMIT_ATTR_MAX);
    ck_assert_int_eq(tk_catalogue_limit("Conv2dBackpropFilter", 1)->kind, TK_LIMIT_DETERMINISTIC);
    ck_assert(!tk_catalogue_limit("Conv2dBackpropFilter", 2) && !tk_catalogue_limit("Add", 0));
}

TEST(groups_is_capped_only_under_a_listed_name) {
    tk_error error;
    tk_op_desc desc = {.name = "Correlation",
                       X_TO_Y,
                       .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_INT_ATTR("groups", 65535)})};
    tk_call large = {.inputs = INPUTS(AS(TK_INT8)), .attrs = ATTRS(TK_INT_ATTR("groups", 65536))};
    rig_plan(rig_op(desc), (tk_call){.inputs = large.inputs, .input_count = 1});
    tk_plan *plan;
    ASSERT_FAILS(tk_plan_new(rig_op(desc), &large, NULL, &plan, &error), TK_OUT_OF_RANGE,
                 "'groups' is 65536, but the specification allows at most 65535");
    desc.name = "MyCorrelation";
    rig_plan(rig_op(desc), large);
}

TEST(a_convolutions_dtypes_depend_on_the_product) {
    tk_error error;
    const tk_op *op =
        rig_op((tk_op_desc){.name = "DepthwiseConv2D",
                            .inputs = OPERANDS({.name = "x"}, {.name = "filter"}, {.name = "bias"}),
                            .outputs = OPERANDS({.name = "y", .like = "bias"})});
    const tk_platform *inference, *training;
    ASSERT_OK(tk_platform_find("310B1", &inference, &error));
    ASSERT_OK(tk_platform_find("910A", &training, &error));
    const tk_input mixed[] = {AS(TK_FLOAT16), AS(TK_FLOAT16), AS(TK_FLOAT32)},
                   wide[] = {AS(TK_FLOAT32), AS(TK_FLOAT32), AS(TK_FLOAT32)};
    rig_plan(op, (tk_call){.inputs = mixed, 3, .platform = training});
    rig_plan(op, (tk_call){.inputs = wide, 3});
    rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_INT8), AS(TK_INT8), AS(TK_INT32)), .platform = inference});
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "bias: float32 -> y: float32 on Ascend310B1", .inputs = mixed, 3,
                      .platform = inference);
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "Training Series Product: x and filter float16, bias and y float32",
                      .inputs = wide, 3, .platform = training);
}

TEST(determinism_comes_from_the_name_or_the_declaration) {
    tk_error error;
    ck_assert_int_eq(tk_op_determinism(rig_op((tk_op_desc){.name = "MatMul", X_TO_Y})),
                     TK_DETERMINISM_SUPPORTED);
    ck_assert_int_eq(tk_op_determinism(rig_op((tk_op_desc){X_TO_Y})), TK_DETERMINISM_UNAFFECTED);
    const tk_op *listed = rig_op((tk_op_desc){.name = "resizegradD", X_TO_Y});
    const tk_op *declared = rig_op((tk_op_desc){X_TO_Y, .determinism = TK_DETERMINISM_UNSUPPORTED});
    rig_plan(listed, (tk_call){.inputs = INPUTS(AS(TK_INT8))});
    ASSERT_PLAN_FAILS(listed, TK_UNSUPPORTED, "does not support deterministic", .inputs = INPUTS(AS(TK_INT8)),
                      .deterministic = true);
    ASSERT_PLAN_FAILS(declared, TK_UNSUPPORTED, "does not support deterministic",
                      .inputs = INPUTS(AS(TK_INT8)), .deterministic = true);
    ASSERT_OP_FAILS(TK_CONFLICT, "drop the claim", .name = "ResizeGradD", X_TO_Y,
                    .determinism = TK_DETERMINISM_SUPPORTED);
}

static tk_status copy_on_host(tk_core *core, const tk_args *args) {
    memcpy(args->outputs[0].data, args->inputs[0].data, args->inputs[0].size);
    return tk_core_status(core);
}

TEST(a_large_angle_warns_in_checked_mode) {
    tk_error error;
    static test_log log;
    const tk_op *op =
        rig_op((tk_op_desc){.name = "Cos", X_TO_Y, .kernel = {.run = copy_on_host, .host_only = true}});
    tk_tensor *tensors[] = {TENSOR(TK_FLOAT32, 3), TENSOR(TK_FLOAT32, 3)};
    float *x = memcpy(tk_tensor_data(tensors[0]), (const float[]){65504, -65504, 0}, 12);
    const tk_plan *plan = rig_plan(op, (tk_call){.inputs = INPUTS({.tensor = tensors[0]})});
    tk_launch_options options = {
        .on_diagnostic = test_log_diagnostic, .diagnostic_context = &log, .checked = true};
    tk_runtime *runtime = rig_runtime(1);
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, &options, &error));
    ck_assert_uint_eq(log.diagnostics, 0);

    x[1] = x[2] = -65505;
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, &options, &error));
    ASSERT_CONTAINS(log.text, "Cos: element 1 of 'x' is -65505");
    options.checked = false;
    ASSERT_OK(tk_launch(runtime, plan, tensors, 2, &options, &error));
    ck_assert_uint_eq(log.diagnostics, 1);
}
