/* Short ways to make operators, calls and tensors. Each fails the test if the library refuses. */
#ifndef TK_TESTS_RUNTIME_RIG_H
#define TK_TESTS_RUNTIME_RIG_H

#include <tilekey/runtime.h>

#include "support/test.h"

#define OPERANDS(...) TK_ITEMS(tk_operand, __VA_ARGS__)
#define DTYPES(...) TK_ITEMS(tk_dtype, __VA_ARGS__)
#define FORMATS(...) TK_ITEMS(tk_format, __VA_ARGS__)
#define INPUTS(...) TK_ITEMS(tk_input, __VA_ARGS__)
#define ATTRS(...) TK_ITEMS(tk_attr, __VA_ARGS__)
#define X_TO_Y .inputs = OPERANDS({.name = "x"}), .outputs = OPERANDS({.name = "y", .like = "x"})

/* What these make lasts until the test ends. */
const tk_op *rig_op(tk_op_desc desc);
const tk_plan *rig_plan(const tk_op *op, tk_call call);
tk_runtime *rig_runtime(size_t threads);
tk_tensor *rig_tensor(const tk_tensor_info *info);
const tk_tensor_info *rig_info(tk_dtype dtype, tk_format format, const int64_t *dims, size_t rank);
const tk_struct *rig_struct(const char *name, size_t words); /* of uint32_t */
const tk_template *rig_template(tk_template_desc desc);
const tk_rules *rig_rules(tk_rules_desc desc);

#define INFO(dtype, ...) rig_info(dtype, TK_FORMAT_ND, TK_ITEMS(int64_t, __VA_ARGS__))
#define INFO_IN(format, dtype, ...) rig_info(dtype, format, TK_ITEMS(int64_t, __VA_ARGS__))
#define TENSOR(dtype, ...) rig_tensor(INFO(dtype, __VA_ARGS__))

/* An operator from x to a y like it, with this kernel on this many blocks, and its plan for `x`. */
const tk_plan *rig_blocks(tk_kernel kernel, size_t blocks, const tk_tensor *x, bool deterministic);

const char *rig_output_text(const tk_plan *plan, size_t output);

/* These expect a tk_error named `error`. */
#define ASSERT_OP_FAILS(wanted, part, ...)                                                                   \
    do {                                                                                                     \
        tk_op *refused;                                                                                      \
        ASSERT_FAILS(tk_op_new(&(tk_op_desc){__VA_ARGS__}, NULL, &refused, &error), wanted, part);           \
        ck_assert_ptr_null(refused);                                                                         \
    } while (0)

#define ASSERT_PLAN_FAILS(op, wanted, part, ...)                                                             \
    do {                                                                                                     \
        tk_plan *refused;                                                                                    \
        ASSERT_FAILS(tk_plan_new(op, &(tk_call){__VA_ARGS__}, NULL, &refused, &error), wanted, part);        \
        ck_assert_ptr_null(refused);                                                                         \
        ck_assert_int_eq(tk_plan_new(op, &(tk_call){__VA_ARGS__}, NULL, &refused, NULL), wanted);            \
    } while (0)

#endif
