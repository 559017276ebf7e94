/* What an operator's inference and tiling functions see and set.
 *
 * A function's tk_tiling lasts for its call. A finished plan shows the same struct, read-only. */
#ifndef TILEKEY_TILING_H
#define TILEKEY_TILING_H

#include <tilekey/attr.h>
#include <tilekey/kernel.h>
#include <tilekey/platform.h>
#include <tilekey/tensor.h>

TK_BEGIN_DECLS

#define TK_TILING_MAX_DATA 1048576 /* bytes of TilingData */

/* Only the library makes one, and later releases may add fields. */
typedef struct tk_tiling {
    const tk_op *op;
    void *context; /* the operator's */
    const tk_platform *platform;
    bool deterministic;
    tk_dtype promoted; /* TK_DTYPE_UNDEFINED if no input is promoted */

    /* The tiling function's to set. */
    uint64_t key;  /* if it is left alone: 0 or, with a template, what tk_tiling_select gives for no values */
    size_t blocks; /* starts as 1 */
    size_t workspace; /* bytes that the kernel sees, so without the platform's system part; starts as 0 */
} tk_tiling;

/* A failure is explained in `error`, which is never NULL. */
typedef tk_status tk_tiling_fn(tk_tiling *tiling, tk_error *error);

/* ---- Tensors and attributes. What is absent, or past the end, is NULL. ---- */

/* By IR index. An input has one tensor if it is required, none or one if optional, and more if dynamic. */
TK_API size_t tk_tiling_input_count(const tk_tiling *tiling, size_t input);
TK_API const tk_tensor_info *tk_tiling_input(const tk_tiling *tiling, size_t input, size_t member);

/* The elements of a value-dependent input, and NULL for any other. */
TK_API const void *tk_tiling_input_data(const tk_tiling *tiling, size_t input, size_t member);

/* By instance index: the position among the tensors that were passed, in the prototype's order. */
TK_API size_t tk_tiling_instance_count(const tk_tiling *tiling);
TK_API const tk_tensor_info *tk_tiling_instance(const tk_tiling *tiling, size_t instance);

TK_API const tk_tensor_info *tk_tiling_output(const tk_tiling *tiling, size_t output);

/* For inference only: an output to change. It starts as following and the signature leave it, with
 * TK_DTYPE_UNDEFINED if they give no dtype. If only one of the shape and the origin shape is changed, or of
 * the two formats, and they were equal, the other goes with it; but a followed shape stays the origin of a
 * blocked format. */
TK_API tk_tensor_info *tk_tiling_infer_output(tk_tiling *tiling, size_t output);

/* Every attribute has a value, of the declared kind and in its range. */
TK_API const tk_attr *tk_tiling_attr(const tk_tiling *tiling, const char *name);
TK_API const tk_attr *tk_tiling_attr_at(const tk_tiling *tiling, size_t index);

/* ---- The key and the TilingData ---- */

typedef struct tk_named_value {
    const char *name;
    uint64_t value;
} tk_named_value;

/* Sets the key from values of the template's parameters. One that is left out takes the dtype or format of
 * the tensor that it is bound to, or its only value. With all the values in order, use tk_template_encode. */
TK_API tk_status tk_tiling_select(tk_tiling *tiling, const tk_named_value *values, size_t count,
                                  tk_error *error);

/* Copies the TilingData. If the operator has structs, `size` must be that of the one that the key selects. */
TK_API tk_status tk_tiling_set_data(tk_tiling *tiling, const void *bytes, size_t size, tk_error *error);
TK_API const void *tk_tiling_data(const tk_tiling *tiling, size_t *size);

TK_END_DECLS

#endif
