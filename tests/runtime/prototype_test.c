#include <stdio.h>
#include <stdlib.h>

#include "runtime/rig.h"

#define Y_LIKE_X .outputs = OPERANDS({.name = "y", .like = "x"})

static tk_status do_nothing(tk_core *core, const tk_args *args) {
    (void)args;
    return tk_core_status(core);
}

TEST(a_description_is_copied) {
    char name[] = "Scale", input[] = "x", choice[] = "fast";
    tk_dtype dtypes[] = {TK_FLOAT16, TK_FLOAT32};
    const tk_op *op =
        rig_op((tk_op_desc){.name = name,
                            .summary = name,
                            .inputs = OPERANDS({.name = input, .dtypes = dtypes, .dtype_count = 2}),
                            .outputs = OPERANDS({.name = "y", .like = input}),
                            .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_STRING_ATTR("mode", choice),
                                                             .choices = (const char *[]){choice},
                                                             .choice_count = 1})});
    name[0] = input[0] = choice[0] = '?';
    dtypes[1] = TK_BOOL;

    ck_assert_str_eq(tk_op_name(op), "Scale");
    ck_assert_str_eq(tk_op_summary(op), "Scale");
    ck_assert_str_eq(tk_op_output(op, 0)->like, "x");
    ck_assert_int_eq(tk_op_input(op, 0)->dtypes[1], TK_FLOAT32);
    ck_assert_str_eq(tk_op_attr(op, 0)->attr.string, "fast");
    ck_assert_str_eq(tk_op_attr(op, 0)->choices[0], "fast");
    ck_assert(tk_op_input_count(op) == 1 && tk_op_output_count(op) == 1);
    ck_assert(!tk_op_input(op, 1) && !tk_op_output(op, 1) && !tk_op_attr(op, 1) &&
              !tk_op_operand(op, NULL, 2));
    ck_assert(!tk_op_kernel(op, 0) && !tk_op_struct(op, 0) && !tk_op_template(op) && !tk_op_rules(op));
}

TEST(faulty_operands_are_named) {
    tk_error error;
    ASSERT_OP_FAILS(TK_INVALID, "needs a name", X_TO_Y);
    ASSERT_OP_FAILS(TK_INVALID, "A: an operator needs at least one output", .name = "A");
    ASSERT_OP_FAILS(TK_INVALID, "array is NULL", .name = "A", .input_count = 1);
    ASSERT_OP_FAILS(TK_INVALID, "an input has no name", .name = "A", .inputs = OPERANDS({.name = ""}),
                    Y_LIKE_X);
    ASSERT_OP_FAILS(TK_EXISTS, "two inputs are named 'x'", .name = "A",
                    .inputs = OPERANDS({.name = "x"}, {.name = "x"}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_EXISTS, "two outputs are named 'x'", .name = "A", .inputs = OPERANDS({.name = "x"}),
                    .outputs = OPERANDS({.name = "x"}, {.name = "x"}));
    ASSERT_OP_FAILS(TK_INVALID, "cannot be like 'x'", .name = "A",
                    .inputs = OPERANDS({.name = "x"}, {.name = "y"}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "neither required", .name = "A",
                    .inputs = OPERANDS({.name = "x", .presence = 9}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "is for outputs", .name = "A",
                    .inputs = OPERANDS({.name = "x", .initial = TK_INT_BOUND(0)}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "both or neither must be dynamic", .name = "A",
                    .inputs = OPERANDS({.name = "x"}),
                    .outputs = OPERANDS({.name = "x", .presence = TK_DYNAMIC}));
    ASSERT_OP_FAILS(TK_INVALID, "is for inputs", .name = "A",
                    .outputs = OPERANDS({.name = "y", .promoted = true}));
    ASSERT_OP_FAILS(TK_INVALID, "nothing gives output 'y' a shape", .name = "A",
                    .outputs = OPERANDS({.name = "y"}));
    ASSERT_OP_FAILS(TK_INVALID, "not a tk_determinism", .name = "A", X_TO_Y, .determinism = 7);
}

TEST(faulty_following_is_named) {
    tk_error error;
    ASSERT_OP_FAILS(TK_NOT_FOUND, "'x' is like 'w', which is not an input before it", .name = "A",
                    .inputs = OPERANDS({.name = "x", .like = "w"}, {.name = "w"}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "may be absent", .name = "A",
                    .inputs = OPERANDS({.name = "x", .presence = TK_OPTIONAL}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "follows nothing", .name = "A",
                    .inputs = OPERANDS({.name = "x", .follow = TK_FOLLOW_SHAPE}), Y_LIKE_X);
    ASSERT_OP_FAILS(TK_INVALID, "can follow only", .name = "A", .inputs = OPERANDS({.name = "x"}),
                    .outputs = OPERANDS({.name = "y", .like = "x", .follow = 8}));
}

TEST(faulty_lists_are_named) {
    tk_error error;
    ASSERT_OP_FAILS(TK_INVALID, "'w' lists 1 dtypes where 'x' starts 2 signatures", .name = "A", Y_LIKE_X,
                    .inputs = OPERANDS({.name = "x", .dtypes = DTYPES(TK_INT8, TK_INT32)},
                                       {.name = "w", .dtypes = DTYPES(TK_INT8)}));
    ASSERT_OP_FAILS(
        TK_INVALID, "'x' lists 1 formats", .name = "A", Y_LIKE_X,
        .inputs =
            OPERANDS({.name = "x", .dtypes = DTYPES(TK_INT8, TK_INT32), .formats = FORMATS(TK_FORMAT_ND)}));
    ASSERT_OP_FAILS(TK_INVALID, "both a column of dtypes", .name = "A", Y_LIKE_X,
                    .inputs = OPERANDS({.name = "x", .dtypes = DTYPES(TK_INT8), .dtype_set = 1}));
    ASSERT_OP_FAILS(
        TK_INVALID, "both a column of formats", .name = "A", Y_LIKE_X,
        .inputs =
            OPERANDS({.name = "x", .formats = FORMATS(TK_FORMAT_ND), .format_list = FORMATS(TK_FORMAT_ND)}));
    ASSERT_OP_FAILS(TK_INVALID, "5, which is not a dtype", .name = "A", Y_LIKE_X,
                    .inputs = OPERANDS({.name = "x", .dtypes = DTYPES(5)}));
    ASSERT_OP_FAILS(TK_INVALID, "not a format", .name = "A", Y_LIKE_X,
                    .inputs = OPERANDS({.name = "x", .format_list = FORMATS(200)}));
}

TEST(faulty_platforms_are_named) {
    tk_error error;
    ASSERT_OP_FAILS(TK_INVALID, "do not name it", .name = "A", X_TO_Y,
                    .platforms = TK_ITEMS(tk_platform_signatures, {.platform = NULL}));
    ASSERT_OP_FAILS(TK_NOT_FOUND, "for 310P name 'q'", .name = "A", X_TO_Y,
                    .platforms = TK_ITEMS(tk_platform_signatures, {"310P", OPERANDS({.name = "q"})}));
    ASSERT_OP_FAILS(TK_INVALID, "on 310P, 'y' lists 2", .name = "A", X_TO_Y,
                    .platforms =
                        TK_ITEMS(tk_platform_signatures,
                                 {"310P", OPERANDS({.name = "x", .dtypes = DTYPES(TK_INT8)},
                                                   {.name = "y", .dtypes = DTYPES(TK_INT8, TK_BOOL)})}));
}

static void count_release(void *counter) {
    ++*(int *)counter;
}

static tk_status infer_length(tk_tiling *tiling, tk_error *error) {
    (void)error;
    tk_tiling_infer_output(tiling, 0)->shape = (tk_shape){1, {*(const int *)tiling->context}};
    return TK_OK;
}

TEST(a_kernel_is_attached_to_a_prototype) {
    tk_error error;
    int length = 5, other = 9;
    tk_op *prototype;
    ASSERT_OK(tk_op_new(&(tk_op_desc){.name = "Shrink",
                                      .summary = "Shrinks",
                                      X_TO_Y,
                                      .infer = infer_length,
                                      .context = &length,
                                      .determinism = TK_DETERMINISM_SUPPORTED},
                        NULL, &prototype, &error));
    tk_tensor *tensors[] = {TENSOR(TK_INT8, 8), TENSOR(TK_INT8, 5)};
    tk_call call = {.inputs = INPUTS({.tensor = tensors[0]})};
    ASSERT_FAILS(tk_launch(rig_runtime(1), rig_plan(prototype, call), tensors, 2, NULL, &error), TK_NO_KERNEL,
                 "only a prototype");
    ASSERT_OP_FAILS(TK_INVALID, "cannot declare its own", .prototype = prototype, X_TO_Y);

    const tk_op *op =
        rig_op((tk_op_desc){.prototype = prototype, .kernel = {.run = do_nothing}, .context = &other});
    tk_op_free(prototype);
    ck_assert_str_eq(tk_op_name(op), "Shrink");
    ck_assert_str_eq(tk_op_summary(op), "Shrinks");
    ck_assert_int_eq(tk_op_determinism(op), TK_DETERMINISM_SUPPORTED);
    ASSERT_OK(tk_launch(rig_runtime(1), rig_plan(op, call), tensors, 2, NULL, &error));
}

TEST(the_context_is_released_with_the_last_reference) {
    tk_error error;
    int released = 0;
    ASSERT_OP_FAILS(TK_INVALID, "output", .name = "A", .context = &released, .release = count_release);
    tk_op *op;
    tk_plan *plan;
    ASSERT_OK(tk_op_new(&(tk_op_desc){.name = "A", X_TO_Y, .context = &released, .release = count_release},
                        NULL, &op, &error));
    ASSERT_OK(tk_plan_new(op, &(tk_call){.inputs = INPUTS({.info = INFO(TK_INT8, 1)})}, NULL, &plan, &error));
    tk_op_free(op);
    ck_assert_int_eq(released, 0);
    tk_plan_free(plan);
    ck_assert_int_eq(released, 1);
}

/* ---- Limits ---- */

enum { MOST = TK_OP_MAX_SIGNATURES + 1 };

/* A description with `count` of the things that limit `which` counts. */
static tk_op_desc description_with(int which, size_t count) {
    static char names[MOST][8];
    static tk_operand operands[MOST];
    static tk_attr_desc attrs[MOST];
    static tk_platform_signatures platforms[MOST];
    static tk_kernel kernels[MOST];
    static const tk_struct *structs[MOST];
    static const tk_dtype dtypes[MOST];
    static const tk_operand output = {.name = "y", .like = "n0"};
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "n%d", (int)(i % MOST));
        operands[i] = (tk_operand){.name = names[i]};
        attrs[i] = (tk_attr_desc){.attr = TK_INT_ATTR(names[i], 0)};
        platforms[i] = (tk_platform_signatures){.platform = names[i]};
        kernels[i] = (tk_kernel){.run = do_nothing};
        if (which == 5 && !structs[i])
            structs[i] = rig_struct(names[i], 1);
    }
    tk_op_desc desc = {.name = "Big",
                       .inputs = operands,
                       .input_count = 1,
                       .outputs = &output,
                       .output_count = 1,
                       .attrs = attrs,
                       .platforms = platforms,
                       .kernels = kernels,
                       .structs = structs};
    operands[0].dtypes = dtypes;
    size_t *counts[] = {&desc.input_count,    &desc.attr_count,   &operands[0].dtype_count,
                        &desc.platform_count, &desc.kernel_count, &desc.struct_count};
    *counts[which] = which == 0 ? count - 1 : count;
    return desc;
}

TEST_EACH(each_limit_is_exact, 6) {
    const size_t limits[] = {TK_OP_MAX_OPERANDS,  TK_OP_MAX_ATTRS,   TK_OP_MAX_SIGNATURES,
                             TK_OP_MAX_PLATFORMS, TK_OP_MAX_KERNELS, TK_OP_MAX_STRUCTS};
    tk_error error;
    tk_op *op;
    tk_op_desc above = description_with(_i, limits[_i] + 1);
    ASSERT_FAILS(tk_op_new(&above, NULL, &op, &error), TK_LIMIT, "past the limit");
    ck_assert_str_eq(tk_op_name(rig_op(description_with(_i, limits[_i]))), "Big");
}
