/* What the built-in operators share.
 *
 * Each has a template of two parameters: T, the dtype that it computes in, and MODE, the way its tiling
 * function chose. A mode brings its TilingData struct and its kernel.
 *
 * A script can launch these kernels directly, with any TilingData and block count. So a kernel works out its
 * share from the block count that it finds, and checks its TilingData against its buffers first. */
#ifndef TK_OPS_BUILTIN_H
#define TK_OPS_BUILTIN_H

/* A line of these kernels would mean nothing to the user who reads the message. */
#define TK_NO_POSITIONS

#include <tilekey/op.h>

#include "base/error.h"
#include "base/memory.h"
#include "types/sets.h"

/* ---- Dtypes ---- */

/* tk_dtype_size without the call, which a tiny launch and a short row would feel. 0 if it does not compute.
 */
static inline size_t tk_number_size(tk_dtype dtype) {
    static const uint8_t sizes[TK_DTYPE_LIMIT] = {
        [TK_BOOL] = 1,   [TK_INT8] = 1,    [TK_UINT8] = 1,     [TK_INT16] = 2,
        [TK_UINT16] = 2, [TK_FLOAT16] = 2, [TK_BFLOAT16] = 2,  [TK_INT32] = 4,
        [TK_UINT32] = 4, [TK_FLOAT32] = 4, [TK_COMPLEX32] = 4, [TK_INT64] = 8,
        [TK_UINT64] = 8, [TK_FLOAT64] = 8, [TK_COMPLEX64] = 8, [TK_COMPLEX128] = 16};
    return sizes[dtype];
}

/* ---- Describing one ---- */

typedef struct tk_builtin_struct {
    const char *name;
    const tk_field *fields;
    size_t field_count;
} tk_builtin_struct;

/* A uint64_t in a TilingData struct, or an array of `length`. */
#define TK_WORD(label)                                                                                       \
    { .name = (label), .type = TK_FIELD_UINT64 }
#define TK_WORDS(label, length)                                                                              \
    { .name = (label), .type = TK_FIELD_UINT64, .count = (length) }

typedef struct tk_builtin_mode {
    const char *name;
    const tk_builtin_struct *data;
    tk_kernel_fn *run;
    tk_dtype_set dtypes; /* 0: all that the operator has */
    bool uses_sync_all;
    tk_dtype_set deterministic; /* the dtypes for which only the deterministic switch selects this mode */
} tk_builtin_mode;

#define TK_MAX_MODES 4

/* The operator's context is its tk_builtin. */
typedef struct tk_builtin {
    tk_op_desc desc;     /* all but the template, structs and kernels */
    tk_dtype_set dtypes; /* of T */
    const tk_builtin_mode *modes;
    size_t mode_count;
    int variant; /* which of its family it is */
} tk_builtin;

typedef struct tk_builtin_family {
    const tk_builtin *members;
    size_t count;
} tk_builtin_family;

/* Fills a pointer field and the count that follows it. */
#define TK_ALL(array) array, TK_COUNT_OF(array)

extern const tk_builtin_family tk_add_n_family, tk_arithmetic_family, tk_convolution_family,
    tk_extreme_family, tk_norm_family, tk_scatter_family, tk_softmax_family, tk_sum_family,
    tk_trans_data_family, tk_unary_family;

tk_status tk_builtin_new(const tk_builtin *builtin, const tk_options *options, tk_op **out, tk_error *error);

/* ---- Tiling ---- */

/* For an operator to which the dimensions of `x` mean something. */
tk_status tk_require_unblocked(const tk_tensor_info *x, tk_error *error);

/* Enough work for a block to repay handing it to another thread. */
#define TK_BYTES_PER_BLOCK (256 * 1024)

/* Sets a block for every `per_block` of `work`, and at most one for each of the platform's cores. */
void tk_builtin_set_blocks(tk_tiling *tiling, uint64_t work, uint64_t per_block);

/* Sets the key, with the promoted dtype or the first input's as T, and the mode's struct from `data`. */
tk_status tk_builtin_select(tk_tiling *tiling, size_t mode, const void *data, size_t size, tk_error *error);

static inline int tk_builtin_variant(const void *context) {
    return ((const tk_builtin *)context)->variant;
}

/* ---- Kernels ---- */

static inline tk_dtype tk_builtin_dtype(const tk_args *args) {
    return (tk_dtype)args->params[0];
}

/* Sticks at UINT64_MAX, which no buffer holds. */
static inline uint64_t tk_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline bool tk_view_holds(const tk_view *view, tk_dtype dtype, uint64_t count) {
    return view->dtype == dtype && tk_product(count, tk_number_size(dtype)) <= view->size;
}

/* For an operand whose dtype the key does not fix. */
static inline bool tk_view_holds_any(const tk_view *view, tk_dtype_set dtypes, uint64_t count) {
    return tk_dtype_set_has(dtypes, view->dtype) && tk_view_holds(view, view->dtype, count);
}

/* Fails the block, because the key or TilingData of a direct launch does not describe its buffers. */
tk_status tk_builtin_misfit(tk_core *core);

typedef struct tk_range {
    size_t begin, end;
} tk_range;

/* Part `index` of `count` items cut into `parts` at multiples of `grain`. */
tk_range tk_range_part(size_t count, size_t grain, size_t index, size_t parts);

static inline tk_range tk_block_share(const tk_core *core, size_t count, size_t grain) {
    size_t blocks = tk_block_count(core);
    return blocks == 1 ? (tk_range){0, count} : tk_range_part(count, grain, tk_block_index(core), blocks);
}

#endif
