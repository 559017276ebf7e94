/* ReduceMax and ReduceMin, with the index of what they find.
 *
 * A row too long for one call of the loop, or shared between blocks, is cut into parts. The parts' winners
 * then form a short row of their own, in order, so the first of equals still wins. */
#include <inttypes.h>

#include "ops/axis.h"
#include "ops/chunks.h"

/* Every index must fit an int32. */
#define MAX_LENGTH ((uint64_t)INT32_MAX + 1)

enum { MAX_PARTS = 64 };

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    tk_axis_data data;
    size_t mode;
    TK_TRY(tk_axis_plan(tiling, true, &data, &mode, error));
    if (data.length == 0)
        return TK_FAIL(error, TK_MISMATCH,
                       "the dimension to reduce has size 0, so it has no largest or smallest element");
    if (data.length > MAX_LENGTH)
        return TK_FAIL(error, TK_LIMIT,
                       "the dimension to reduce has size %" PRIu64
                       ", but idx is int32 and can count only %" PRIu64 "; split it in two and reduce twice",
                       data.length, MAX_LENGTH);
    if (mode == TK_MODE_PIECES)
        tiling->workspace = data.outer * tiling->blocks * (sizeof(double) + sizeof(int32_t));
    return tk_builtin_select(tiling, mode, &data, sizeof data, error);
}

typedef struct search {
    tk_axis_data data;
    tk_dtype dtype;
    size_t size;
    const tk_extreme_loop *loop;
    const char *x;
    char *y;
    int32_t *idx;
} search;

static bool start(search *job, const tk_args *args) {
    const tk_axis_data *data = args->data;
    tk_dtype dtype = tk_builtin_dtype(args);
    *job = (search){.data = *data,
                    .dtype = dtype,
                    .size = tk_dtype_size(dtype),
                    .loop = &TK_LOOPS(tk_extreme_loops)->loops[dtype][tk_builtin_variant(args->context)],
                    .x = args->inputs[0].data,
                    .y = args->outputs[0].data,
                    .idx = args->outputs[1].data};
    return data->length > 0 && data->length <= MAX_LENGTH && tk_axis_fits(args, data, 1) &&
           tk_view_holds(&args->outputs[1], TK_INT32, data->outer * data->inner);
}

/* Searches a part of `row`, which is not empty, and returns the winner's index in the whole row. */
static int32_t search_range(const search *job, void *value, const char *row, tk_range range) {
    size_t length = range.end - range.begin;
    int32_t index;
    if (length <= TK_EXTREME_MAX_LENGTH) {
        job->loop->of_rows(value, &index, row + range.begin * job->size, 1, length);
        return index + (int32_t)range.begin;
    }
    _Alignas(double) char values[MAX_PARTS * sizeof(double)];
    int32_t indices[MAX_PARTS];
    size_t step = tk_round_up(length / MAX_PARTS + 1, TK_EXTREME_MAX_LENGTH), parts = 0;
    for (size_t begin = range.begin; begin < range.end; begin += step, parts++) {
        tk_range part = {begin, TK_MIN(begin + step, range.end)};
        indices[parts] = search_range(job, values + parts * job->size, row, part);
    }
    job->loop->of_rows(value, &index, values, 1, parts);
    return indices[index];
}

static tk_status run_rows(tk_core *core, const tk_args *args) {
    search job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    tk_range rows = tk_block_share(core, job.data.outer, 1);
    size_t length = job.data.length;
    if (length <= TK_EXTREME_MAX_LENGTH) {
        job.loop->of_rows(job.y + rows.begin * job.size, job.idx + rows.begin,
                          job.x + rows.begin * length * job.size, rows.end - rows.begin, length);
        return TK_OK;
    }
    for (size_t row = rows.begin; row < rows.end; row++)
        job.idx[row] = search_range(&job, job.y + row * job.size, job.x + row * length * job.size,
                                    (tk_range){0, length});
    return TK_OK;
}

static tk_status run_pieces(tk_core *core, const tk_args *args) {
    search job;
    size_t blocks = tk_block_count(core), block = tk_block_index(core);
    if (!start(&job, args) || job.data.length < blocks * TK_PIECE_GRAIN ||
        job.data.outer * blocks * (sizeof(double) + sizeof(int32_t)) > args->workspace.size)
        return tk_builtin_misfit(core);
    char *values = args->workspace.data;
    int32_t *indices = (int32_t *)((double *)args->workspace.data + job.data.outer * blocks);
    tk_range piece = tk_block_share(core, job.data.length, TK_PIECE_GRAIN);
    for (size_t row = 0, slot = block; row < job.data.outer; row++, slot += blocks)
        indices[slot] =
            search_range(&job, values + slot * job.size, job.x + row * job.data.length * job.size, piece);
    tk_sync_all(core);
    if (tk_core_status(core) != TK_OK || block != 0)
        return tk_core_status(core);
    for (size_t row = 0; row < job.data.outer; row++) {
        tk_range slots = {row * blocks, (row + 1) * blocks};
        job.idx[row] = indices[search_range(&job, job.y + row * job.size, values, slots)];
    }
    return TK_OK;
}

static tk_status run_columns(tk_core *core, const tk_args *args) {
    search job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    size_t wide_size = tk_dtype_size(job.loop->wide), length = job.data.length, inner = job.data.inner;
    tk_tiles tiles = tk_block_tiles(core, &job.data, TK_CHUNK_BYTES / wide_size);
    /* Wide rows are read eight side by side, and narrow ones a chunk of them at a time. */
    size_t batch = TK_MAX(8, TK_CHUNK_BYTES / TK_MAX(inner * job.size, 1));
    tk_chunk_space values, indices;
    for (tk_tile at; tk_tiles_next(&tiles, &at);) {
        for (size_t row = 0; row < length; row += batch) {
            const char *x = job.x + ((at.outer * length + row) * inner + at.column) * job.size;
            job.loop->of_columns(values.bytes, indices.bytes, x, inner, row, TK_MIN(batch, length - row),
                                 at.width);
        }
        size_t first = at.outer * inner + at.column;
        tk_cast_elements(job.y + first * job.size, job.dtype, values.bytes, job.loop->wide, at.width);
        tk_cast_elements(job.idx + first, TK_INT32, indices.bytes, wide_size == 8 ? TK_INT64 : TK_INT32,
                         at.width);
    }
    return TK_OK;
}

static const tk_builtin_mode modes[] = {
    [TK_MODE_ROWS] = {.name = "ROWS", .data = &tk_axis_struct, .run = run_rows},
    [TK_MODE_COLUMNS] = {.name = "COLUMNS", .data = &tk_axis_struct, .run = run_columns},
    [TK_MODE_PIECES] = {.name = "PIECES", .data = &tk_axis_struct, .run = run_pieces, .uses_sync_all = true},
};

static const tk_operand inputs[] = {{.name = "x", .dtype_set = TK_REALS}};

static const tk_operand outputs[] = {
    {.name = "y", .like = "x", .follow = TK_FOLLOW_DTYPE},
    {.name = "idx",
     .dtype_set = TK_DTYPE_BIT(TK_INT32),
     .summary = "the first NaN, or else the lowest index on ties"},
};

#define REDUCTION(label, side, text)                                                                         \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = TK_ALL(inputs),                                                                   \
                 .outputs = TK_ALL(outputs),                                                                 \
                 .attrs = TK_ALL(tk_axis_attrs),                                                             \
                 .infer = tk_infer_reduced,                                                                  \
                 .tiling = tile},                                                                            \
        .dtypes = TK_REALS, .modes = TK_ALL(modes), .variant = (side)                                        \
    }

static const tk_builtin members[] = {
    REDUCTION("ReduceMax", TK_LARGEST, "The largest element along a dimension, and its index"),
    REDUCTION("ReduceMin", TK_SMALLEST, "The smallest element along a dimension, and its index"),
};

const tk_builtin_family tk_extreme_family = {TK_ALL(members)};
