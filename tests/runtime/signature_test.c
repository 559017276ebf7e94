#include "runtime/rig.h"

#define AS(dtype)                                                                                            \
    { .info = INFO(dtype, 4) }

static const tk_op *columns_op(void) {
    return rig_op((tk_op_desc){
        .inputs =
            OPERANDS({.name = "x", .dtypes = DTYPES(TK_INT8, TK_FLOAT16, TK_FLOAT32, TK_BFLOAT16, TK_UINT8)},
                     {.name = "w",
                      .presence = TK_OPTIONAL,
                      .dtypes = DTYPES(TK_INT8, TK_FLOAT16, TK_FLOAT32, TK_FLOAT32, TK_INT8)}),
        .outputs = OPERANDS({.name = "y",
                             .like = "x",
                             .dtypes = DTYPES(TK_INT32, TK_FLOAT16, TK_FLOAT32, TK_FLOAT32, TK_INT32)}),
        .platforms = TK_ITEMS(tk_platform_signatures,
                              {"ascend310p", OPERANDS({.name = "x", .dtypes = DTYPES(TK_FLOAT16)},
                                                      {.name = "w", .dtypes = DTYPES(TK_INT8)},
                                                      {.name = "y", .dtypes = DTYPES(TK_FLOAT32)})})});
}

TEST(columns_are_not_a_cross_product) {
    tk_error error;
    const tk_op *op = columns_op();
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_INT8), AS(TK_INT8))}), 0),
                     "int32[4]");
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_BFLOAT16))}), 0),
                     "float32[4]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "", .inputs = INPUTS(AS(TK_FLOAT16), AS(TK_FLOAT32)));
    ck_assert_str_eq(error.message, "Op: no signature has x: float16, w: float32 on Ascend910B1\n"
                                    "the nearest legal signatures are:\n"
                                    "  x: float16, w?: float16 -> y: float16\n"
                                    "  x: float32, w?: float32 -> y: float32\n"
                                    "  x: bfloat16, w?: float32 -> y: float32\n"
                                    "  x: int8, w?: int8 -> y: int32");
}

TEST(a_platform_has_its_own_signatures) {
    tk_error error;
    const tk_op *op = columns_op();
    const tk_platform *platform;
    ASSERT_OK(tk_platform_find("310P3", &platform, &error));
    tk_call call = {.inputs = INPUTS(AS(TK_FLOAT16), AS(TK_INT8)), .platform = platform};
    ck_assert_str_eq(rig_output_text(rig_plan(op, call), 0), "float32[4]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "on Ascend910B1", .inputs = call.inputs, .input_count = 2);
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "x: int8, w: none on Ascend310P3\nthe legal signature is:",
                      .inputs = INPUTS(AS(TK_INT8)), .platform = platform);

    char text[128];
    ck_assert_str_eq(tk_op_platform(op, 0), "ascend310p");
    ck_assert_str_eq(tk_op_signature_text(op, "310P1", 0, text, sizeof text),
                     "x: float16, w?: int8 -> y: float32");
    ck_assert(!tk_op_signature_text(op, "310P1", 1, text, sizeof text) && !tk_op_platform(op, 1));
    ck_assert_uint_eq(tk_op_operand(op, "Ascend310B1", 2)->dtype_count, 5);
}

TEST(shorthands_cross_with_every_column) {
    tk_error error;
    tk_dtype_set indices;
    ASSERT_OK(tk_dtype_set_parse("IndexNumberType", &indices, &error));
    const tk_op *op = rig_op((tk_op_desc){
        .inputs =
            OPERANDS({.name = "x",
                      .dtypes = DTYPES(TK_FLOAT16, TK_INT8),
                      .format_list = FORMATS(TK_FORMAT_NCHW, TK_FORMAT_NHWC)},
                     {.name = "at", .dtype_set = indices, .formats = FORMATS(TK_FORMAT_ND, TK_FORMAT_NHWC)}),
        .outputs = OPERANDS({.name = "y", .like = "x"})});
    const tk_tensor_info *x = INFO_IN(TK_FORMAT_NHWC, TK_FLOAT16, 1, 2, 3, 4),
                         *bytes = INFO_IN(TK_FORMAT_NCHW, TK_INT8, 1, 2, 3, 4);
    const tk_tensor_info *at = INFO_IN(TK_FORMAT_NHWC, TK_INT64, 1, 1, 1, 1);
    ASSERT_CONTAINS(rig_output_text(rig_plan(op, (tk_call){.inputs = INPUTS({.info = x}, {.info = at})}), 0),
                    "NHWC");
    ASSERT_CONTAINS(
        rig_output_text(rig_plan(op, (tk_call){.inputs = INPUTS({.info = bytes}, {.info = at})}), 0), "NCHW");
    rig_plan(op, (tk_call){.inputs = INPUTS({.info = x}, AS(TK_INT32))});
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "x: int8 NCHW|NHWC, at: {int32, int64} NHWC -> y: like x",
                      .inputs = INPUTS({.info = bytes}, AS(TK_INT32)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "has x: float16 NHWC, at: int16",
                      .inputs = INPUTS({.info = x}, AS(TK_INT16)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "has x: float16, at", .inputs = INPUTS(AS(TK_FLOAT16), AS(TK_INT32)));
}

TEST(an_input_agrees_with_what_it_follows) {
    tk_error error;
    const tk_op *op = rig_op((tk_op_desc){
        .inputs = OPERANDS({.name = "x"}, {.name = "same", .like = "x"},
                           {.name = "typed", .like = "x", .follow = TK_FOLLOW_DTYPE}),
        .outputs = OPERANDS(
            {.name = "y", .like = "typed"},
            {.name = "mask", .like = "x", .follow = TK_FOLLOW_SHAPE, .dtype_set = TK_DTYPE_BIT(TK_BOOL)})});
    const tk_plan *plan =
        rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_INT8), AS(TK_INT8), {.info = INFO(TK_INT8, 9)})});
    ck_assert_str_eq(rig_output_text(plan, 0), "int8[9]");
    ck_assert_str_eq(rig_output_text(plan, 1), "bool[4]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH,
                      "input 'same' is int8[9], but must have the shape of 'x', which is int8[4]",
                      .inputs = INPUTS(AS(TK_INT8), {.info = INFO(TK_INT8, 9)}, AS(TK_INT8)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "the dtype of 'x'",
                      .inputs = INPUTS(AS(TK_INT8), AS(TK_INT8), AS(TK_BOOL)));
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "the format of 'x'",
                      .inputs = INPUTS({.info = INFO(TK_INT8, 1, 1, 1, 1)},
                                       {.info = INFO_IN(TK_FORMAT_NCHW, TK_INT8, 1, 1, 1, 1)}, AS(TK_INT8)));
}

static const tk_op *promoting_op(tk_dtype_set set) {
    return rig_op((tk_op_desc){.inputs = OPERANDS({.name = "a", .promoted = true, .dtype_set = set},
                                                  {.name = "rest", .presence = TK_DYNAMIC, .promoted = true}),
                               .outputs = OPERANDS({.name = "y", .like = "a"})});
}

TEST(promotion_folds_from_the_left_and_stands_in_signatures) {
    tk_error error;
    const tk_op *op = promoting_op(0);
    const tk_plan *plan =
        rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_FLOAT16), AS(TK_BFLOAT16), AS(TK_COMPLEX32))});
    ck_assert_int_eq(tk_plan_tiling(plan)->promoted, TK_COMPLEX64);
    ck_assert_str_eq(rig_output_text(plan, 0), "complex64[4]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "input 'rest': ", .inputs = INPUTS(AS(TK_FLOAT32), AS(TK_UINT16)));
    ASSERT_CONTAINS(error.message, "float32");
    ASSERT_CONTAINS(error.message, "uint16");

    op = promoting_op(TK_DTYPE_BIT(TK_FLOAT32));
    ck_assert_str_eq(
        rig_output_text(rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_INT32), AS(TK_FLOAT32))}), 0),
        "float32[4]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "a: int8 (promoted to int16)",
                      .inputs = INPUTS(AS(TK_INT8), AS(TK_UINT8)));
}

TEST(promotion_to_float64_is_noted) {
    tk_error error;
    static test_log log;
    tk_plan *plan;
    const tk_op *op = promoting_op(0);
    ASSERT_OK(tk_plan_new(op, &(tk_call){.inputs = INPUTS(AS(TK_FLOAT32), AS(TK_FLOAT64))},
                          &(tk_options){.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log},
                          &plan, &error));
    ck_assert(tk_plan_needs_ai_cpu(plan));
    tk_plan_free(plan);
    ASSERT_CONTAINS(log.text, "promotion to float64 would make the device fall back to its AI CPU");
    ck_assert(
        !tk_plan_needs_ai_cpu(rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_FLOAT32), AS(TK_FLOAT16))})));
    ck_assert(
        !tk_plan_needs_ai_cpu(rig_plan(op, (tk_call){.inputs = INPUTS(AS(TK_FLOAT64), AS(TK_FLOAT64))})));
}

/* ---- Inference ---- */

enum { RESHAPE, RESHAPE_ORIGIN, RETYPE, REFORMAT, BLOCK, NEGATIVE, SILENT_FAILURE, SET_DATA };

static tk_status infer_by_attr(tk_tiling *tiling, tk_error *error) {
    tk_tensor_info *y = tk_tiling_infer_output(tiling, 0);
    switch (tk_tiling_attr(tiling, "how")->integer) {
    case RESHAPE: y->shape = (tk_shape){1, {7}}; break;
    case RESHAPE_ORIGIN: y->origin_shape = (tk_shape){1, {8}}; break;
    case RETYPE: y->dtype = TK_BOOL; break;
    case REFORMAT: y->format = TK_FORMAT_NHWC; break;
    case BLOCK:
        y->format = TK_FORMAT_FRACTAL_NZ;
        return tk_storage_shape(&y->origin_shape, y->origin_format, y->format, y->dtype, 0, &y->shape, error);
    case NEGATIVE: y->shape.dims[0] = -1; break;
    case SILENT_FAILURE: return TK_UNSUPPORTED;
    default: return tk_tiling_set_data(tiling, "", 0, error);
    }
    return TK_OK;
}

#define HOW(how)                                                                                             \
    .inputs = INPUTS({.info = INFO(TK_FLOAT16, 1, 1, 20, 28)}), .attrs = ATTRS(TK_INT_ATTR("how", how))

TEST(inference_overrides_following_within_the_signatures) {
    tk_error error;
    const tk_op *op = rig_op((tk_op_desc){
        .inputs = OPERANDS({.name = "x"}),
        .outputs = OPERANDS(
            {.name = "y", .like = "x", .dtype_set = TK_DTYPE_BIT(TK_FLOAT16) | TK_DTYPE_BIT(TK_INT8)}),
        .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_INT_ATTR("how", 0)}),
        .infer = infer_by_attr});
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){HOW(RESHAPE)}), 0), "float16[7]");
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){HOW(RESHAPE_ORIGIN)}), 0), "float16[8]");
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){HOW(REFORMAT)}), 0),
                     "float16[1, 1, 20, 28] NHWC");
    ck_assert_str_eq(rig_output_text(rig_plan(op, (tk_call){HOW(BLOCK)}), 0),
                     "float16[1, 1, 2, 2, 16, 16] FRACTAL_NZ of ND[1, 1, 20, 28]");
    ASSERT_PLAN_FAILS(op, TK_MISMATCH, "no signature has x: float16 -> y: bool", HOW(RETYPE));
    ASSERT_PLAN_FAILS(op, TK_UNSUPPORTED, "Op: inference failed: not supported", HOW(SILENT_FAILURE));
    ASSERT_PLAN_FAILS(op, TK_INVALID, "only the tiling function", HOW(SET_DATA));
    tk_plan *plan;
    ck_assert_int_ne(tk_plan_new(op, &(tk_call){HOW(NEGATIVE)}, NULL, &plan, &error), TK_OK);
    ASSERT_CONTAINS(error.message, "output 'y': ");
}

TEST(a_blocked_tensor_is_followed_with_its_origin) {
    tk_tensor_info x = *INFO(TK_FLOAT16, 2, 2, 16, 16);
    x.format = TK_FORMAT_FRACTAL_NZ;
    x.origin_shape = (tk_shape){2, {20, 28}};
    const tk_op *op = rig_op((tk_op_desc){
        .inputs = OPERANDS({.name = "x"}),
        .outputs = OPERANDS({.name = "y", .like = "x"},
                            {.name = "raw", .like = "x", .follow = TK_FOLLOW_DTYPE | TK_FOLLOW_SHAPE},
                            {.name = "named",
                             .like = "x",
                             .follow = TK_FOLLOW_DTYPE | TK_FOLLOW_SHAPE,
                             .format_list = FORMATS(TK_FORMAT_NCHW)})});
    const tk_plan *plan = rig_plan(op, (tk_call){.inputs = INPUTS({.info = &x})});
    ck_assert_str_eq(rig_output_text(plan, 0), "float16[2, 2, 16, 16] FRACTAL_NZ of ND[20, 28]");
    ck_assert_str_eq(rig_output_text(plan, 1), "float16[2, 2, 16, 16]");
    ck_assert_str_eq(rig_output_text(plan, 2), "float16[2, 2, 16, 16] NCHW");
}

TEST(an_output_needs_a_dtype_that_holds_its_initial_value) {
    tk_error error;
    const tk_op *op =
        rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x"}),
                            .outputs = OPERANDS({.name = "y", .like = "x", .follow = TK_FOLLOW_SHAPE})});
    ASSERT_PLAN_FAILS(op, TK_INVALID, "nothing gives output 'y' a dtype", .inputs = INPUTS(AS(TK_INT8)));
    op = rig_op((tk_op_desc){.inputs = OPERANDS({.name = "x"}),
                             .outputs = OPERANDS({.name = "y", .like = "x", .initial = TK_INT_BOUND(300)})});
    ASSERT_PLAN_FAILS(op, TK_OUT_OF_RANGE, "output 'y'", .inputs = INPUTS(AS(TK_INT8)));
}
