#include "ops/call.h"

static void assert_gives(call *described, const char *wanted) {
    tk_error error;
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    ASSERT_OK(try_plan(described, &error));
    ck_assert_str_eq(tk_tensor_info_text(tk_tiling_output(tk_plan_tiling(described->plan), 0), text), wanted);
}

#define ASSERT_GIVES(wanted, ...) assert_gives(&(call){.op = __VA_ARGS__}, wanted)
#define HALVES(shape) TENSOR("f16", shape, 0)

TEST(conv2d_infers_its_output) {
    ASSERT_GIVES("float16[2, 8, 5, 7]", "Conv2D", {HALVES("2x6x7x9"), HALVES("8x6x3x3")});
    ASSERT_GIVES("float16[2, 8, 4, 5]", "Conv2D", {HALVES("2x6x7x9"), HALVES("8x3x3x3")},
                 "groups=2 strides=1,1,2,1 pads=1,1,0,0 dilations=1,1,1,2");
    ASSERT_GIVES("int32[1, 5, 7, 8]", "Conv2D",
                 {TENSOR("int8", "1x7x9x6", 0), TENSOR("int8", "3x3x6x8", 0), TENSOR("int32", "8", 0)},
                 "data_format=NHWC");
}

TEST(conv2d_reads_blocked_tensors_by_their_origin) {
    const tk_tensor *x =
        RUN("TransData", {in_format(HALVES("1x7x9x6"), TK_FORMAT_NHWC)}, "dst_format=NC1HWC0");
    const tk_tensor *filter =
        RUN("TransData", {in_format(HALVES("20x6x3x3"), TK_FORMAT_NCHW)}, "dst_format=FRACTAL_Z");
    ASSERT_GIVES("float16[1, 2, 5, 7, 16] NC1HWC0 of NHWC[1, 5, 7, 20]", "Conv2D", {x, filter});
}

TEST(depthwise_takes_either_form_of_filter) {
    ASSERT_GIVES("float16[1, 12, 3, 3]", "DepthwiseConv2D", {HALVES("1x6x5x5"), HALVES("12x1x3x3")});
    ASSERT_GIVES("float16[1, 3, 3, 12]", "DepthwiseConv2D", {HALVES("1x5x5x6"), HALVES("3x3x6x2")},
                 "data_format=NHWC");
}

TEST_EACH(dtypes_depend_on_the_product, 2) {
    const char *op = _i ? "DepthwiseConv2D" : "Conv2D";
    const tk_tensor *x = HALVES("1x1x3x3"), *bias = TENSOR("f32", "1", 0);
    ASSERT_GIVES("float32[1, 1, 1, 1]", op, {x, x, bias}, .platform = "Ascend910A");
    ASSERT_REFUSED(TK_MISMATCH, "float32", op, {x, x, bias}, .platform = "Ascend310B1");
    ASSERT_REFUSED(TK_MISMATCH, "float16", op, {TENSOR("f32", "1x1x3x3", 0), x});
}

TEST(bad_convolutions_name_the_cause) {
    const tk_tensor *x = HALVES("1x6x5x5"), *filter = HALVES("8x6x3x3");
    ASSERT_REFUSED(TK_NO_KERNEL, "prototype", "Conv2D", {x, filter});
    ASSERT_REFUSED(TK_MISMATCH, "x has 3 dimensions", "Conv2D", {HALVES("6x5x5"), filter});
    ASSERT_REFUSED(TK_MISMATCH, "6 channels in 2 groups", "Conv2D", {x, filter}, "groups=2");
    ASSERT_REFUSED(TK_OUT_OF_RANGE, "65535", "Conv2D", {HALVES("1x65536x1x1"), HALVES("65536x1x1x1")},
                   "groups=65536");
    ASSERT_REFUSED(TK_MISMATCH, "width 3, dilated by 3", "Conv2D", {x, filter}, "dilations=1,1,1,3");
    ASSERT_REFUSED(TK_MISMATCH, "strides must be 1 for N and C", "Conv2D", {x, filter}, "strides=1,2,2,1");
    ASSERT_REFUSED(TK_MISMATCH, "pads has 2 numbers", "Conv2D", {x, filter}, "pads=1,1");
    ASSERT_REFUSED(TK_MISMATCH, "needs [8]", "Conv2D", {x, filter, HALVES("6")});
}

static tk_status mark_output(tk_core *core, const tk_args *args) {
    tk_set_value(core, args->outputs[0], 0, tk_scalar_real(7));
    return tk_core_status(core);
}

TEST(a_kernel_can_be_attached) {
    tk_error error;
    tk_op *op;
    tk_runtime *runtime;
    tk_tensor *y;
    ASSERT_OK(tk_op_new(&(tk_op_desc){.prototype = builtin("Conv2D"), .kernel = {.run = mark_output}}, NULL,
                        &op, &error));
    ASSERT_OK(tk_runtime_new(NULL, &runtime, &error));
    tk_call convolve = {.inputs =
                            TK_ITEMS(tk_input, {.tensor = HALVES("1x2x3x4")}, {.tensor = HALVES("1x2x3x3")})};
    ASSERT_OK(tk_run(runtime, op, &convolve, NULL, &y, &error));
    ASSERT_TENSOR(y, "f16", "1x1x1x2", 7, 0);
    tk_tensor_free(y);
    tk_runtime_free(runtime);
    tk_op_free(op);
}
