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

typedef enum tk_schedule_mode {
    TK_SCHEDULE_NORMAL, /* blocks start as cores come free */
    TK_SCHEDULE_BATCH   /* all start at once; without it, SyncAll can hang a device */
} tk_schedule_mode;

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
    uint32_t schedule_mode; /* a tk_schedule_mode; starts as 0 */
} tk_tiling;

/* A failure is explained in `error`, which is never NULL. */
typedef tk_status tk_tiling_fn(tk_tiling *tiling, tk_error *error);

/* Hands a line of the operator's log, or a warning, to the planner's callback. A TK_ERROR also makes planning
 * fail with TK_INVALID, unless the function fails by itself. On a finished plan this does nothing. */
TK_API void tk_tiling_report(tk_tiling *tiling, const tk_diagnostic *diagnostic);

/* ---- Tensors and attributes. What is absent, or past the end, is NULL. ---- */

/* By IR index. An input has one tensor if it is required, none or one if optional, and more if dynamic. */
TK_API size_t tk_tiling_input_count(const tk_tiling *tiling, size_t input);
TK_API const tk_tensor_info *tk_tiling_input(const tk_tiling *tiling, size_t input, size_t member);

/* The elements of a value-dependent input, and NULL for any other or if they are optional and were not given.
 */
TK_API const void *tk_tiling_input_data(const tk_tiling *tiling, size_t input, size_t member);

/* By instance index: the position among the tensors that were passed, in the prototype's order. */
TK_API size_t tk_tiling_instance_count(const tk_tiling *tiling);
TK_API const tk_tensor_info *tk_tiling_instance(const tk_tiling *tiling, size_t instance);

/* By IR index, as for inputs. tk_tiling_output gives member 0. */
TK_API size_t tk_tiling_output_count(const tk_tiling *tiling, size_t output);
TK_API const tk_tensor_info *tk_tiling_output_member(const tk_tiling *tiling, size_t output, size_t member);
TK_API const tk_tensor_info *tk_tiling_output(const tk_tiling *tiling, size_t output);

/* For inference only: an output to change. It starts as following and the signature leave it, with
 * TK_DTYPE_UNDEFINED if they give no dtype. If only one of the shape and the origin shape is changed, or of
 * the two formats, and they were equal, the other goes with it; but a followed shape stays the origin of a
 * blocked format. */
TK_API tk_tensor_info *tk_tiling_infer_output(tk_tiling *tiling, size_t output);
TK_API tk_tensor_info *tk_tiling_infer_member(tk_tiling *tiling, size_t output, size_t member);

/* For inference only: gives a dynamic output `count` tensors. Fails with TK_MISMATCH if the call has settled
 * on another number. After a change those tensors start afresh, and every tk_tensor_info must be asked for
 * again. */
TK_API tk_status tk_tiling_infer_count(tk_tiling *tiling, size_t output, size_t count, tk_error *error);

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

/* ---- Workspaces, as the vendor lists them: the first includes the system's part ---- */

/* Copies the list, which may be empty. `workspace` becomes what the first has beyond the system's part. */
TK_API tk_status tk_tiling_set_workspaces(tk_tiling *tiling, const size_t *sizes, size_t count,
                                          tk_error *error);

/* Of a finished plan: the list as it was set, or else one size, `workspace` plus the system's part. */
TK_API const size_t *tk_tiling_workspaces(const tk_tiling *tiling, size_t *count);

TK_END_DECLS

#endif
