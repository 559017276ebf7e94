/* Softmax, in three passes: the largest element, the exponentials and their sum, and the division.
 *
 * The exponentials wait in the output if it has the dtype that they are computed in. Those of 16-bit floats
 * would lose precision there, so they wait in a chunk, and are computed again if they outgrow it. */
#include <math.h>

#include "ops/axis.h"
#include "ops/chunks.h"
#include "ops/pairwise.h"

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    tk_axis_data data;
    size_t mode;
    TK_TRY(tk_axis_plan(tiling, false, &data, &mode, error));
    return tk_builtin_select(tiling, mode, &data, sizeof data, error);
}

typedef struct softmax {
    tk_row_sum sum; /* of the current tile of columns */
    tk_axis_data data;
    tk_dtype dtype, computed;
    size_t size, room;
    const char *x; /* the current row, or the top of the current tile */
    char *y;
    tk_chunk input;
    tk_chunk_space powers, largest;
} softmax;

static bool start(softmax *job, const tk_args *args) {
    job->data = *(const tk_axis_data *)args->data;
    job->dtype = tk_builtin_dtype(args);
    job->computed = tk_wider_dtype(job->dtype);
    job->size = tk_dtype_size(job->dtype);
    job->room = TK_CHUNK_BYTES / tk_dtype_size(job->computed);
    job->input.source = NULL;
    return tk_axis_fits(args, &job->data, job->data.length);
}

static void move_to(softmax *job, const tk_args *args, size_t element) {
    job->x = (const char *)args->inputs[0].data + element * job->size;
    job->y = (char *)args->outputs[0].data + element * job->size;
}

static const void *read_input(softmax *job, size_t offset, size_t count) {
    return tk_chunk_read(&job->input, job->computed, job->x + offset * job->size, job->dtype, count);
}

static void *powers_at(softmax *job, size_t offset) {
    return job->dtype == job->computed ? job->y + offset * job->size : job->powers.bytes;
}

static void write_output(softmax *job, size_t offset, size_t count) {
    if (job->dtype != job->computed)
        tk_cast_elements(job->y + offset * job->size, job->dtype, job->powers.bytes, job->computed, count);
}

/* ---- Rows ---- */

/* Several rows that fit a chunk together, or one of any length. */
static void run_batch(softmax *job, const tk_row_loop *loop, size_t rows) {
    size_t length = job->data.length, room = job->room;
    double largest[TK_BATCH_MAX_ROWS], sums[TK_BATCH_MAX_ROWS];
    for (size_t row = 0; row < rows; row++)
        largest[row] = -INFINITY;
    for (size_t at = 0; at < length; at += room) {
        size_t count = TK_MIN(room, length - at);
        loop->raise(largest, read_input(job, at, rows * count), rows, count);
    }
    tk_total first_row;
    first_row.terms = 0;
    for (size_t at = 0; at < length; at += room) {
        size_t count = TK_MIN(room, length - at);
        uintptr_t next_batch = (uintptr_t)job->x + (rows * length + at) * job->size;
        loop->exponentiate(powers_at(job, at), sums, read_input(job, at, rows * count), largest, rows, count,
                           next_batch);
        tk_total_add(&first_row, sums[0]);
    }
    for (size_t at = 0; at < length; at += room) {
        size_t count = TK_MIN(room, length - at);
        if (job->dtype != job->computed && length > room)
            loop->exponentiate(job->powers.bytes, sums, read_input(job, at, count), largest, 1, count,
                               (uintptr_t)job->x);
        sums[0] = tk_total_value(&first_row);
        loop->divide(powers_at(job, at), sums, rows, count);
        write_output(job, at, rows * count);
    }
}

static tk_status run_rows(tk_core *core, const tk_args *args) {
    softmax job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    const tk_row_loop *loop = &TK_LOOPS(tk_row_loops)->loops[job.computed];
    tk_range rows = tk_block_share(core, job.data.length > 0 ? job.data.outer : 0, 1);
    size_t batch = tk_batch_rows(job.data.length, job.room);
    for (size_t row = rows.begin; row < rows.end; row += batch) {
        move_to(&job, args, row * job.data.length);
        run_batch(&job, loop, TK_MIN(batch, rows.end - row));
    }
    return TK_OK;
}

/* ---- Columns ---- */

static void combine(const softmax *job, tk_loop_kind kind, void *y, const void *x1, const void *x2) {
    tk_loop_run(kind, job->computed, y, x1, x2, job->sum.width);
}

static void *exponentiate_row(softmax *job, size_t row) {
    size_t offset = row * job->data.inner;
    void *powers = powers_at(job, offset);
    combine(job, TK_LOOP_SUB, powers, read_input(job, offset, job->sum.width), job->largest.bytes);
    combine(job, TK_LOOP_EXP, powers, powers, NULL);
    return powers;
}

static void add_powers(tk_row_sum *sum, void *out, size_t first, size_t count) {
    softmax *job = (softmax *)sum;
    tk_cast_elements(out, job->computed, exponentiate_row(job, first), job->computed, sum->width);
    for (size_t row = first + 1; row < first + count; row++)
        tk_accumulate(out, exponentiate_row(job, row), job->computed, sum->width);
}

static void run_tile(softmax *job) {
    size_t width = job->sum.width, inner = job->data.inner;
    tk_cast_elements(job->largest.bytes, job->computed, job->x, job->dtype, width);
    for (size_t row = 1; row < job->data.length; row++)
        combine(job, TK_LOOP_MAX, job->largest.bytes, job->largest.bytes,
                read_input(job, row * inner, width));
    tk_chunk_space totals;
    tk_row_sum_run(&job->sum, totals.bytes, job->data.length);
    for (size_t row = 0; row < job->data.length; row++) {
        void *powers = job->dtype == job->computed ? powers_at(job, row * inner) : exponentiate_row(job, row);
        combine(job, TK_LOOP_DIV, powers, powers, totals.bytes);
        write_output(job, row * inner, width);
    }
}

static tk_status run_columns(tk_core *core, const tk_args *args) {
    softmax job;
    if (!start(&job, args))
        return tk_builtin_misfit(core);
    tk_tiles tiles = tk_block_tiles(core, &job.data, tk_row_sum_room(job.data.length, job.computed));
    for (tk_tile at; job.data.length > 0 && tk_tiles_next(&tiles, &at);) {
        job.sum = (tk_row_sum){add_powers, job.computed, at.width};
        move_to(&job, args, at.outer * job.data.length * job.data.inner + at.column);
        run_tile(&job);
    }
    return TK_OK;
}

static const tk_builtin_mode modes[] = {
    [TK_MODE_ROWS] = {.name = "ROWS", .data = &tk_axis_struct, .run = run_rows},
    [TK_MODE_COLUMNS] = {.name = "COLUMNS", .data = &tk_axis_struct, .run = run_columns},
};

static const tk_builtin members[] = {{
    .desc = {.name = "Softmax",
             .summary = "exp(x) over its sum along a dimension",
             .inputs = TK_ITEMS(tk_operand, {.name = "x", .dtype_set = TK_FLOATS}),
             .outputs = TK_ITEMS(tk_operand, {.name = "y", .like = "x"}),
             .attrs = tk_axis_attrs,
             .attr_count = 1,
             .tiling = tile},
    .dtypes = TK_FLOATS,
    .modes = TK_ALL(modes),
}};

const tk_builtin_family tk_softmax_family = {TK_ALL(members)};
