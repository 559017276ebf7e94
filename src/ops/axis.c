#include "ops/axis.h"

#include <inttypes.h>

enum {
    /* Fewer rows than this would leave threads idle, or end unevenly. */
    FEW_ROWS = 8,
    /* A piece must also repay its barrier. */
    BYTES_PER_PIECE = 8 * TK_BYTES_PER_BLOCK,
    /* A block reads at least this many columns of each row, to keep the prefetcher at work. */
    COLUMN_GRAIN = 1024
};

const tk_builtin_struct tk_axis_struct = {
    "AxisData", TK_ITEMS(tk_field, TK_WORD("outer"), TK_WORD("length"), TK_WORD("inner"))};

const tk_attr_desc tk_axis_attrs[2] = {
    {.attr = TK_INT_ATTR("dim", -1), .summary = "the dimension to work along; -1 is the last"},
    {.attr = TK_BOOL_ATTR("keep_dim", false), .summary = "keep that dimension, with size 1"},
};

/* As in NumPy, a tensor of rank 0 passes for one of shape [1]. */
static tk_status find_axis(const tk_tiling *tiling, size_t *axis, tk_error *error) {
    const tk_shape *shape = &tk_tiling_input(tiling, 0, 0)->shape;
    int64_t dim = tk_tiling_attr_at(tiling, 0)->integer, rank = TK_MAX((int64_t)shape->rank, 1);
    char text[TK_SHAPE_TEXT_SIZE];
    if (dim < -rank || dim >= rank)
        return TK_FAIL(error, TK_MISMATCH,
                       "dim is %" PRId64 ", but for x of shape %s it must be from %" PRId64 " to %" PRId64,
                       dim, tk_shape_text(shape, text), -rank, rank - 1);
    *axis = (size_t)(dim < 0 ? dim + rank : dim);
    return TK_OK;
}

tk_status tk_infer_reduced(tk_tiling *tiling, tk_error *error) {
    size_t axis;
    TK_TRY(find_axis(tiling, &axis, error));
    const tk_shape *shape = &tk_tiling_input(tiling, 0, 0)->shape;
    tk_shape reduced = {0};
    for (size_t i = 0; i < shape->rank; i++) {
        if (i != axis || tk_tiling_attr_at(tiling, 1)->boolean)
            reduced.dims[reduced.rank++] = i == axis ? 1 : shape->dims[i];
    }
    for (size_t i = 0; i < tk_op_output_count(tiling->op); i++) {
        tk_tensor_info *output = tk_tiling_infer_output(tiling, i);
        *output = tk_tensor_info_nd(output->dtype, reduced.rank, reduced.dims);
    }
    return TK_OK;
}

tk_status tk_axis_plan(tk_tiling *tiling, bool may_cut_rows, tk_axis_data *data, size_t *mode,
                       tk_error *error) {
    size_t axis;
    TK_TRY(find_axis(tiling, &axis, error));
    const tk_tensor_info *x = tk_tiling_input(tiling, 0, 0);
    TK_TRY(tk_require_unblocked(x, error));
    *data = (tk_axis_data){1, 1, 1};
    for (size_t i = 0; i < x->shape.rank; i++)
        *(i < axis ? &data->outer : i == axis ? &data->length : &data->inner) *= (uint64_t)x->shape.dims[i];

    uint64_t row_bytes = tk_product(data->length, tk_dtype_size(x->dtype));
    bool is_complex = tk_dtype_kind_of(x->dtype) == TK_KIND_COMPLEX;
    *mode = data->inner == 1 && !is_complex ? TK_MODE_ROWS : TK_MODE_COLUMNS;
    if (*mode == TK_MODE_ROWS && may_cut_rows && data->outer < FEW_ROWS && row_bytes >= 2 * BYTES_PER_PIECE) {
        *mode = TK_MODE_PIECES;
        tk_builtin_set_blocks(tiling, row_bytes, BYTES_PER_PIECE);
        return TK_OK;
    }
    uint64_t lines = data->outer * data->inner;
    uint64_t shares = data->inner > COLUMN_GRAIN ? lines / COLUMN_GRAIN : data->outer;
    tk_builtin_set_blocks(tiling, TK_MIN(tk_product(lines, row_bytes) / TK_BYTES_PER_BLOCK, shares), 1);
    return TK_OK;
}

bool tk_axis_fits(const tk_args *args, const tk_axis_data *data, uint64_t kept) {
    uint64_t lines = tk_product(data->outer, data->inner);
    return tk_view_holds(&args->inputs[0], tk_builtin_dtype(args), tk_product(lines, data->length)) &&
           tk_view_holds(&args->outputs[0], tk_builtin_dtype(args), tk_product(lines, kept)) &&
           (data->inner == 1 || args->params[1] == TK_MODE_COLUMNS);
}

tk_tiles tk_block_tiles(const tk_core *core, const tk_axis_data *data, size_t room) {
    size_t grain = TK_MAX(1, TK_MIN(data->inner, COLUMN_GRAIN));
    return (tk_tiles){tk_block_share(core, data->outer * data->inner, grain), data->inner, room};
}

bool tk_tiles_next(tk_tiles *tiles, tk_tile *tile) {
    size_t left = tiles->left.end - tiles->left.begin;
    if (left == 0)
        return false;
    tile->outer = tiles->left.begin / tiles->inner;
    tile->column = tiles->left.begin % tiles->inner;
    tile->width = TK_MIN(TK_MIN(left, tiles->room), tiles->inner - tile->column);
    tiles->left.begin += tile->width;
    return true;
}
