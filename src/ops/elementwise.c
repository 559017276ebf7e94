/* The host's half of the element-wise operators: shapes, modes and blocks. */
#include "ops/elementwise.h"

const tk_builtin_struct tk_dense_struct = {"DenseData", TK_ITEMS(tk_field, TK_WORD("count"))};

const tk_builtin_struct tk_broadcast_struct = {
    "BroadcastData",
    TK_ITEMS(tk_field, TK_WORD("count"), TK_WORD("rank"), TK_WORDS("extents", TK_SHAPE_MAX_RANK),
             TK_WORDS("strides", (TK_BROADCAST_OPERANDS * TK_SHAPE_MAX_RANK)))};

/* Returns the output's elements. */
static size_t set_blocks(tk_tiling *tiling) {
    const tk_tensor_info *y = tk_tiling_output(tiling, 0);
    size_t count = tk_shape_count(&y->shape), element_bytes = tk_dtype_size(y->dtype);
    for (size_t i = 0; i < tk_tiling_instance_count(tiling); i++)
        element_bytes += tk_dtype_size(tk_tiling_instance(tiling, i)->dtype);
    tk_builtin_set_blocks(tiling, tk_product(count, element_bytes), TK_BYTES_PER_BLOCK);
    return count;
}

tk_status tk_tile_dense(tk_tiling *tiling, size_t mode, tk_error *error) {
    tk_dense_data data = {set_blocks(tiling)};
    return tk_builtin_select(tiling, mode, &data, sizeof data, error);
}

/* The output takes the format of the inputs that are as large as it. Elements pair up as they are stored, so
 * inputs in two formats would give nonsense. */
static tk_status infer_format(const tk_tiling *tiling, tk_tensor_info *y, tk_error *error) {
    const tk_tensor_info *formatted = NULL;
    for (size_t i = 0; i < tk_tiling_instance_count(tiling); i++) {
        const tk_tensor_info *x = tk_tiling_instance(tiling, i);
        if (x->format == TK_FORMAT_ND || tk_shape_count(&x->shape) == 1)
            continue;
        if (formatted && formatted->format != x->format)
            return TK_FAIL(error, TK_MISMATCH,
                           "the inputs are stored as %s and as %s; convert one with TransData",
                           tk_format_name(formatted->format), tk_format_name(x->format));
        formatted = x;
        if (tk_shape_equal(&x->shape, &y->shape)) {
            y->format = x->format;
            y->origin_format = x->origin_format;
            y->origin_shape = x->origin_shape;
        }
    }
    return TK_OK;
}

tk_status tk_infer_broadcast(tk_tiling *tiling, tk_error *error) {
    tk_shape shape = {0};
    for (size_t i = 0; i < tk_tiling_instance_count(tiling); i++)
        TK_TRY(tk_shape_broadcast(&shape, &tk_tiling_instance(tiling, i)->shape, &shape, error));
    tk_tensor_info *y = tk_tiling_infer_output(tiling, 0);
    *y = tk_tensor_info_nd(y->dtype, shape.rank, shape.dims);
    return infer_format(tiling, y, error);
}

tk_status tk_tile_broadcast(tk_tiling *tiling, tk_error *error) {
    const tk_shape *output = &tk_tiling_output(tiling, 0)->shape, *shapes[TK_BROADCAST_OPERANDS];
    size_t inputs = tk_tiling_instance_count(tiling), count = tk_shape_count(output);
    bool dense = true;
    for (size_t i = 0; i < inputs; i++) {
        shapes[i] = &tk_tiling_instance(tiling, i)->shape;
        dense &= tk_shape_count(shapes[i]) == count;
    }
    if (dense || count == 0)
        return tk_tile_dense(tiling, TK_MODE_DENSE, error);
    tk_broadcast_data data = {.count = set_blocks(tiling)};
    tk_broadcast_plan(&data.plan, output, shapes, inputs);
    return tk_builtin_select(tiling, TK_MODE_BROADCAST, &data, sizeof data, error);
}
