/* ScatterAdd: y = x, and then y[indices[i]] += updates[i] for each i.
 *
 * Large updates are shared between blocks, which add them to y atomically. Where an index repeats, the order
 * of those additions is the order in which blocks get there. The deterministic switch makes the blocks take
 * turns, which gives the same bits as one block does. */
#include <inttypes.h>
#include <string.h>

#include "ops/builtin.h"
#include "ops/chunks.h"

enum { X, INDICES, UPDATES };
enum { MODE_SERIAL, MODE_ATOMIC };

#define INDEX_DTYPES TK_SET2(TK_INT32, TK_INT64)

/* Those for which the device has an atomic add. */
#define ATOMIC_DTYPES                                                                                        \
    (TK_SET2(TK_FLOAT32, TK_FLOAT16) | TK_SET2(TK_BFLOAT16, TK_INT32) | TK_SET2(TK_INT16, TK_INT8))

/* A shorter row does not repay an atomic copy. */
enum { ATOMIC_ROW_BYTES = 1024, BYTES_PER_BLOCK = 4 * TK_BYTES_PER_BLOCK };

typedef struct scatter_data {
    uint64_t rows, updates, width;
} scatter_data;

static const tk_builtin_struct scatter_struct = {
    "ScatterData", TK_ITEMS(tk_field, TK_WORD("rows"), TK_WORD("updates"), TK_WORD("width"))};

static tk_status check_shapes(tk_tiling *tiling, tk_error *error) {
    const tk_shape *x = &tk_tiling_input(tiling, X, 0)->shape,
                   *updates = &tk_tiling_input(tiling, UPDATES, 0)->shape;
    TK_TRY(tk_require_unblocked(tk_tiling_input(tiling, X, 0), error));
    if (x->rank == 0)
        return TK_FAIL(error, TK_MISMATCH,
                       "x has rank 0, but needs a first dimension for the indices to pick from");
    tk_shape wanted = tk_tiling_input(tiling, INDICES, 0)->shape;
    if (wanted.rank + x->rank - 1 > TK_SHAPE_MAX_RANK)
        return TK_FAIL(error, TK_LIMIT, "updates would need more than %d dimensions", TK_SHAPE_MAX_RANK);
    for (size_t i = 1; i < x->rank; i++)
        wanted.dims[wanted.rank++] = x->dims[i];
    char found[TK_SHAPE_TEXT_SIZE], needed[TK_SHAPE_TEXT_SIZE];
    if (!tk_shape_equal(updates, &wanted))
        return TK_FAIL(error, TK_MISMATCH,
                       "updates has shape %s, but must have %s: that of indices, then of a row of x",
                       tk_shape_text(updates, found), tk_shape_text(&wanted, needed));
    return TK_OK;
}

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    const tk_tensor_info *x = tk_tiling_input(tiling, X, 0);
    scatter_data data = {(uint64_t)x->shape.dims[0],
                         tk_shape_count(&tk_tiling_input(tiling, INDICES, 0)->shape), 1};
    for (size_t i = 1; i < x->shape.rank; i++)
        data.width *= (uint64_t)x->shape.dims[i];
    uint64_t row_bytes = tk_product(data.width, tk_dtype_size(x->dtype));
    if (tk_dtype_set_has(ATOMIC_DTYPES, x->dtype) && row_bytes >= ATOMIC_ROW_BYTES)
        tk_builtin_set_blocks(tiling, tk_product(data.updates, row_bytes), BYTES_PER_BLOCK);
    return tk_builtin_select(tiling, tiling->blocks > 1 ? MODE_ATOMIC : MODE_SERIAL, &data, sizeof data,
                             error);
}

/* Checks the buffers, and copies the block's share of x to y. */
static bool start(const tk_args *args, size_t block, size_t blocks) {
    const scatter_data *data = args->data;
    tk_dtype dtype = tk_builtin_dtype(args);
    uint64_t count = tk_product(data->rows, data->width);
    if (!tk_view_holds(&args->inputs[X], dtype, count) || !tk_view_holds(&args->outputs[0], dtype, count) ||
        !tk_view_holds_any(&args->inputs[INDICES], INDEX_DTYPES, data->updates) ||
        !tk_view_holds(&args->inputs[UPDATES], dtype, tk_product(data->updates, data->width)))
        return false;
    tk_range share = tk_range_part(count * tk_dtype_size(dtype), 64, block, blocks);
    if (args->outputs[0].data != args->inputs[X].data)
        memmove((char *)args->outputs[0].data + share.begin, (const char *)args->inputs[X].data + share.begin,
                share.end - share.begin);
    return true;
}

static bool find_row(tk_core *core, const tk_args *args, size_t update, size_t *row) {
    const tk_view *indices = &args->inputs[INDICES];
    uint64_t rows = ((const scatter_data *)args->data)->rows;
    int64_t index = indices->dtype == TK_INT32 ? ((const int32_t *)indices->data)[update]
                                               : ((const int64_t *)indices->data)[update];
    *row = (size_t)index;
    if (index >= 0 && (uint64_t)index < rows)
        return true;
    tk_core_fail(core, TK_OUT_OF_RANGE,
                 "indices[%zu] is %" PRId64 ", but must be at least 0 and below the %" PRIu64 " rows of x",
                 update, index, rows);
    return false;
}

static tk_status run_serial(tk_core *core, const tk_args *args) {
    if (tk_block_index(core) != 0)
        return TK_OK;
    if (!start(args, 0, 1))
        return tk_builtin_misfit(core);
    const scatter_data *data = args->data;
    tk_dtype dtype = tk_builtin_dtype(args), part = tk_part_dtype(dtype);
    tk_loop *add = tk_loop_for(tk_cpu_isa(), TK_LOOP_ADD, part);
    size_t row_bytes = data->width * tk_dtype_size(dtype), parts = row_bytes / tk_dtype_size(part), row;
    for (size_t update = 0; update < data->updates && find_row(core, args, update, &row); update++) {
        char *y = (char *)args->outputs[0].data + row * row_bytes;
        const char *x = (const char *)args->inputs[UPDATES].data + update * row_bytes;
        add(&(tk_lanes){.dst = y, .a = y, .b = x, .count = parts});
    }
    return tk_core_status(core);
}

static tk_status run_atomic(tk_core *core, const tk_args *args) {
    if (!start(args, tk_block_index(core), tk_block_count(core)))
        return tk_builtin_misfit(core);
    const scatter_data *data = args->data;
    size_t room = TK_CHUNK_BYTES / tk_dtype_size(tk_builtin_dtype(args)), row;
    tk_sync_all(core);
    tk_view local = tk_init_buffer(core, tk_builtin_dtype(args), room);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    tk_range share = tk_block_share(core, data->updates, 1);
    for (size_t update = share.begin; update < share.end && find_row(core, args, update, &row); update++) {
        for (size_t at = 0; at < data->width; at += room) {
            size_t count = TK_MIN(room, data->width - at);
            tk_data_copy_pad(core, local, tk_view_at(args->inputs[UPDATES], update * data->width + at),
                             count);
            tk_data_copy_pad(core, tk_view_at(args->outputs[0], row * data->width + at), local, count);
        }
    }
    tk_set_atomic(core, TK_ATOMIC_NONE);
    return tk_core_status(core);
}

static const tk_builtin_mode modes[] = {
    [MODE_SERIAL] = {.name = "SERIAL", .data = &scatter_struct, .run = run_serial},
    [MODE_ATOMIC] = {.name = "ATOMIC",
                     .data = &scatter_struct,
                     .run = run_atomic,
                     .dtypes = ATOMIC_DTYPES,
                     .uses_sync_all = true},
};

static const tk_operand inputs[] = {
    [X] = {.name = "x", .dtype_set = TK_NUMBERS},
    [INDICES] = {.name = "indices",
                 .dtype_set = INDEX_DTYPES,
                 .summary = "rows of x, from 0; they may repeat"},
    [UPDATES] = {.name = "updates",
                 .like = "x",
                 .follow = TK_FOLLOW_DTYPE,
                 .summary = "a row for each index"},
};

static const tk_builtin members[] = {{
    .desc = {.name = "ScatterAdd",
             .summary = "x, with each row of updates added to the row that its index names",
             .inputs = TK_ALL(inputs),
             .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x"}),
             .determinism = TK_DETERMINISM_SUPPORTED,
             .infer = check_shapes,
             .tiling = tile},
    .dtypes = TK_NUMBERS,
    .modes = TK_ALL(modes),
}};

const tk_builtin_family tk_scatter_family = {TK_ALL(members)};
