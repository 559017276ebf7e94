/* ReduceSum and ReduceMean.
 *
 * The pieces of a long float32 row are added to the output atomically, as on the device, in whatever order
 * the blocks finish. The deterministic switch selects instead the mode that the other dtypes always use: the
 * pieces meet in the workspace, and one block adds them in order. */
#include "ops/axis.h"
#include "ops/chunks.h"
#include "ops/pairwise.h"

enum { SUM, MEAN };
enum { MODE_ATOMIC = TK_MODE_PIECES + 1 };

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    tk_axis_data data;
    size_t mode;
    TK_TRY(tk_axis_plan(tiling, true, &data, &mode, error));
    if (mode == TK_MODE_PIECES && !tiling->deterministic &&
        tk_tiling_input(tiling, 0, 0)->dtype == TK_FLOAT32)
        mode = MODE_ATOMIC;
    if (mode == TK_MODE_PIECES)
        tiling->workspace = data.outer * tiling->blocks * sizeof(double);
    return tk_builtin_select(tiling, mode, &data, sizeof data, error);
}

/* A complex number is summed as two columns. */
typedef struct summation {
    tk_axis_data data;
    tk_dtype dtype;
    size_t size;
    const tk_sum_loop *loop;
    const char *x;
    char *y;
    bool divides;
} summation;

static bool start(summation *job, const tk_args *args) {
    const tk_axis_data *data = args->data;
    tk_dtype dtype = tk_builtin_dtype(args), part = tk_part_dtype(dtype);
    *job = (summation){.data = {data->outer, data->length, part == dtype ? data->inner : 2 * data->inner},
                       .dtype = part,
                       .size = tk_dtype_size(part),
                       .loop = &TK_LOOPS(tk_sum_loops)->loops[part],
                       .x = args->inputs[0].data,
                       .y = args->outputs[0].data,
                       .divides = tk_builtin_variant(args->context) == MEAN};
    return tk_axis_fits(args, data, 1);
}

/* Writes sums, which it may change, as elements of the output's dtype. */
static void finish(const summation *job, void *y, void *sums, tk_dtype dtype, size_t count) {
    if (job->divides) {
        tk_chunk_space lengths;
        tk_cast_elements(lengths.bytes, dtype, &job->data.length, TK_UINT64, 1);
        TK_LOOPS(tk_move_loops)->fill(lengths.bytes, lengths.bytes, tk_dtype_size(dtype), 1, count);
        tk_loop_run(TK_LOOP_DIV, dtype, sums, sums, lengths.bytes, count);
    }
    tk_cast_elements(y, job->dtype, sums, dtype, count);
}

/* Sums rows of `length` elements, of the dtype that `loop` takes, into the same rows of the output. */
static void sum_rows(const summation *job, const tk_sum_loop *loop, const char *x, size_t size, size_t length,
                     tk_range rows) {
    tk_chunk_space totals;
    for (size_t row = rows.begin, count; row < rows.end; row += count) {
        count = TK_MIN(rows.end - row, TK_CHUNK_BYTES / sizeof(double));
        loop->sum_rows(totals.bytes, x + row * length * size, count, length);
        finish(job, job->y + row * job->size, totals.bytes, loop->total, count);
    }
}

static tk_status run_rows(tk_core *core, const tk_args *args) {
    summation job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    sum_rows(&job, job.loop, job.x, job.size, job.data.length, tk_block_share(core, job.data.outer, 1));
    return TK_OK;
}

/* ---- Long rows ---- */

static void sum_piece(const tk_core *core, const summation *job, size_t row, void *total) {
    tk_range piece = tk_block_share(core, job->data.length, TK_PIECE_GRAIN);
    job->loop->sum_rows(total, job->x + (row * job->data.length + piece.begin) * job->size, 1,
                        piece.end - piece.begin);
}

static tk_status run_pieces(tk_core *core, const tk_args *args) {
    summation job;
    size_t blocks = tk_block_count(core);
    if (!start(&job, args) || tk_product(job.data.outer, blocks * sizeof(double)) > args->workspace.size)
        return tk_builtin_misfit(core);
    char *totals = args->workspace.data;
    size_t size = tk_dtype_size(job.loop->total);
    for (size_t row = 0; row < job.data.outer; row++)
        sum_piece(core, &job, row, totals + (row * blocks + tk_block_index(core)) * size);
    tk_sync_all(core);
    if (tk_core_status(core) == TK_OK && tk_block_index(core) == 0)
        sum_rows(&job, &TK_LOOPS(tk_sum_loops)->loops[job.loop->total], totals, size, blocks,
                 (tk_range){0, job.data.outer});
    return tk_core_status(core);
}

static tk_status run_atomic(tk_core *core, const tk_args *args) {
    summation job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    tk_view local = tk_init_buffer(core, TK_FLOAT32, 1);
    tk_set_atomic(core, TK_ATOMIC_ADD);
    for (size_t row = 0; row < job.data.outer && tk_core_status(core) == TK_OK; row++) {
        double total;
        sum_piece(core, &job, row, &total);
        finish(&job, local.data, &total, TK_FLOAT64, 1);
        tk_data_copy_pad(core, tk_view_at(args->outputs[0], row), local, 1);
    }
    tk_set_atomic(core, TK_ATOMIC_NONE);
    return tk_core_status(core);
}

/* ---- Columns ---- */

typedef struct column_sum {
    tk_row_sum sum;
    const tk_sum_loop *loop;
    const char *x;
    size_t stride; /* in bytes */
} column_sum;

static void add_rows(tk_row_sum *sum, void *out, size_t first, size_t count) {
    const column_sum *columns = (const column_sum *)sum;
    const void *rows[TK_LEAF_ROWS];
    for (size_t k = 0; k < count; k++)
        rows[k] = columns->x + (first + k) * columns->stride;
    columns->loop->add_rows(out, rows, count, sum->width);
}

/* Rows too narrow to fill vectors are read `fold` at a time as one wide row, which is then folded in halves.
 */
static void sum_tile(const summation *job, const char *x, size_t width, size_t room, char *sums) {
    size_t length = job->data.length, fold = 1;
    while (width == job->data.inner && 2 * fold * width <= TK_MIN(room, 256) && fold * TK_LEAF_ROWS < length)
        fold *= 2;
    tk_dtype accumulator = job->loop->accumulator;
    column_sum columns = {
        {add_rows, accumulator, fold * width}, job->loop, x, fold * job->data.inner * job->size};
    tk_row_sum_run(&columns.sum, sums, length / fold);
    if (length % fold != 0) {
        tk_chunk_space rest;
        columns.sum.width = length % fold * width;
        add_rows(&columns.sum, rest.bytes, length / fold, 1);
        tk_accumulate(sums, rest.bytes, accumulator, columns.sum.width);
    }
    while ((fold /= 2) > 0)
        tk_accumulate(sums, sums + fold * width * tk_dtype_size(accumulator), accumulator, fold * width);
}

static tk_status run_columns(tk_core *core, const tk_args *args) {
    summation job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    tk_tiles tiles = tk_block_tiles(core, &job.data, tk_row_sum_room(job.data.length, job.loop->accumulator));
    tk_chunk_space sums;
    for (tk_tile at; tk_tiles_next(&tiles, &at);) {
        size_t plane = at.outer * job.data.inner;
        sum_tile(&job, job.x + (plane * job.data.length + at.column) * job.size, at.width, tiles.room,
                 sums.bytes);
        finish(&job, job.y + (plane + at.column) * job.size, sums.bytes, job.loop->accumulator, at.width);
    }
    return TK_OK;
}

static const tk_builtin_mode modes[] = {
    [TK_MODE_ROWS] = {.name = "ROWS", .data = &tk_axis_struct, .run = run_rows, .dtypes = TK_REALS},
    [TK_MODE_COLUMNS] = {.name = "COLUMNS", .data = &tk_axis_struct, .run = run_columns},
    [TK_MODE_PIECES] = {.name = "PIECES",
                        .data = &tk_axis_struct,
                        .run = run_pieces,
                        .dtypes = TK_REALS,
                        .uses_sync_all = true,
                        .deterministic = TK_DTYPE_BIT(TK_FLOAT32)},
    [MODE_ATOMIC] = {.name = "ATOMIC",
                     .data = &tk_axis_struct,
                     .run = run_atomic,
                     .dtypes = TK_DTYPE_BIT(TK_FLOAT32)},
};

static const tk_operand outputs[] = {
    {.name = "y", .like = "x", .follow = TK_FOLLOW_DTYPE, .initial = {.kind = TK_KIND_SIGNED}}};

#define REDUCTION(label, kind, set, text)                                                                    \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = TK_ITEMS(tk_operand, {.name = "x", .dtype_set = (set)}),                          \
                 .outputs = TK_ALL(outputs),                                                                 \
                 .attrs = TK_ALL(tk_axis_attrs),                                                             \
                 .determinism = TK_DETERMINISM_SUPPORTED,                                                    \
                 .infer = tk_infer_reduced,                                                                  \
                 .tiling = tile},                                                                            \
        .dtypes = (set), .modes = TK_ALL(modes), .variant = (kind)                                           \
    }

static const tk_builtin members[] = {
    REDUCTION("ReduceSum", SUM, TK_NUMBERS, "The sum along a dimension; integers keep their dtype, and wrap"),
    REDUCTION("ReduceMean", MEAN, TK_FLOATS | TK_COMPLEXES, "The mean along a dimension"),
};

const tk_builtin_family tk_sum_family = {TK_ALL(members)};
