/* RmsNorm and LayerNorm, over as many last dimensions of x as gamma has.
 *
 * The variance is taken about the mean, in a pass of its own: a row is in the cache by then, and the
 * difference of two large sums would cancel. */
#include <math.h>
#include <string.h>

#include "ops/builtin.h"
#include "ops/chunks.h"
#include "ops/pairwise.h"

enum { RMS, LAYER };
enum { X, GAMMA, BETA };

typedef struct norm_data {
    uint64_t rows, length;
    double epsilon;
} norm_data;

static const tk_builtin_struct norm_struct = {
    "NormData",
    TK_ITEMS(tk_field, TK_WORD("rows"), TK_WORD("length"), {.name = "epsilon", .type = TK_FIELD_DOUBLE})};

static bool ends_with(const tk_shape *shape, const tk_shape *end) {
    return end->rank <= shape->rank &&
           memcmp(shape->dims + (shape->rank - end->rank), end->dims, end->rank * sizeof *end->dims) == 0;
}

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    const tk_tensor_info *x = tk_tiling_input(tiling, X, 0);
    const tk_shape *gamma = &tk_tiling_input(tiling, GAMMA, 0)->shape;
    char found[TK_SHAPE_TEXT_SIZE], whole[TK_SHAPE_TEXT_SIZE];
    TK_TRY(tk_require_unblocked(x, error));
    if (!ends_with(&x->shape, gamma))
        return TK_FAIL(error, TK_MISMATCH,
                       "gamma has shape %s, but must have the last dimensions of x, which has %s",
                       tk_shape_text(gamma, found), tk_shape_text(&x->shape, whole));
    size_t count = tk_shape_count(&x->shape), length = tk_shape_count(gamma);
    norm_data data = {count == 0 ? 0 : count / length, length, tk_tiling_attr_at(tiling, 0)->real};
    tk_builtin_set_blocks(tiling, TK_MIN(count * tk_dtype_size(x->dtype) / TK_BYTES_PER_BLOCK, data.rows), 1);
    return tk_builtin_select(tiling, 0, &data, sizeof data, error);
}

typedef struct norm {
    norm_data data;
    bool centres;
    tk_dtype computed;
    size_t room;
    const tk_row_loop *loop;
    const tk_sum_loop *sum;
    struct operand {
        const char *data; /* for x, the current row */
        tk_dtype dtype;
        size_t size;
        tk_chunk chunk;
    } inputs[3];
    tk_writer writer;
} norm;

static inline const void *read_input(norm *job, int input, size_t offset, size_t count) {
    struct operand *in = &job->inputs[input];
    return tk_chunk_read(&in->chunk, job->computed, in->data + offset * in->size, in->dtype, count);
}

/* Writes 1 / sqrt(variance + epsilon) for each row. */
static void find_factors(norm *job, double *factors, const double *centres, size_t rows) {
    tk_total first_row;
    first_row.terms = 0;
    for (size_t at = 0; at < job->data.length; at += job->room) {
        size_t count = TK_MIN(job->room, job->data.length - at);
        job->loop->sum_squares(factors, read_input(job, X, at, rows * count), centres, rows, count);
        tk_total_add(&first_row, factors[0]);
    }
    factors[0] = tk_total_value(&first_row);
    double length = (double)job->data.length;
    for (size_t row = 0; row < rows; row++)
        factors[row] = sqrt(length / (factors[row] + length * job->data.epsilon));
}

/* Several rows that fit a chunk together, or one of any length. */
static void run_batch(norm *job, char *y, size_t rows) {
    const struct operand *x = &job->inputs[X];
    double centres[TK_BATCH_MAX_ROWS], factors[TK_BATCH_MAX_ROWS];
    if (job->centres)
        job->sum->sum_rows(centres, x->data, rows, job->data.length);
    for (size_t row = 0; row < rows; row++)
        centres[row] = job->centres ? centres[row] / (double)job->data.length : 0;
    find_factors(job, factors, centres, rows);
    for (size_t at = 0; at < job->data.length; at += job->room) {
        size_t count = TK_MIN(job->room, job->data.length - at);
        job->loop->normalize(tk_writer_space(&job->writer, y + at * x->size),
                             read_input(job, X, at, rows * count), read_input(job, GAMMA, at, count),
                             job->centres ? read_input(job, BETA, at, count) : NULL, centres, factors, rows,
                             count);
        uintptr_t next_batch = (uintptr_t)x->data + (rows * job->data.length + at) * x->size;
        tk_writer_put(&job->writer, y + at * x->size, rows * count, next_batch);
    }
}

static tk_status run(tk_core *core, const tk_args *args) {
    tk_dtype dtype = tk_builtin_dtype(args);
    norm job;
    job.data = *(const norm_data *)args->data;
    job.centres = tk_builtin_variant(args->context) == LAYER;
    job.computed = tk_wider_dtype(dtype);
    job.room = TK_CHUNK_BYTES / tk_dtype_size(job.computed);
    job.loop = &TK_LOOPS(tk_row_loops)->loops[job.computed];
    job.sum = &TK_LOOPS(tk_sum_loops)->loops[dtype];
    uint64_t count = tk_product(job.data.rows, job.data.length);
    if (!tk_view_holds(&args->inputs[X], dtype, count) || !tk_view_holds(&args->outputs[0], dtype, count))
        return tk_builtin_misfit(core);
    if (count == 0)
        return TK_OK;
    for (int k = X; k <= (job.centres ? BETA : GAMMA); k++) {
        if (!tk_view_holds_any(&args->inputs[k], TK_FLOATS, job.data.length))
            return tk_builtin_misfit(core);
        job.inputs[k].data = args->inputs[k].data;
        job.inputs[k].dtype = args->inputs[k].dtype;
        job.inputs[k].size = tk_dtype_size(args->inputs[k].dtype);
        job.inputs[k].chunk.source = NULL;
    }
    tk_range rows = tk_block_share(core, job.data.rows, 1);
    tk_writer_start(&job.writer, job.computed, dtype, args->outputs[0].size);
    size_t batch = tk_batch_rows(job.data.length, job.room);
    for (size_t row = rows.begin; row < rows.end; row += batch) {
        size_t offset = row * job.data.length * job.inputs[X].size;
        job.inputs[X].data = (const char *)args->inputs[X].data + offset;
        run_batch(&job, (char *)args->outputs[0].data + offset, TK_MIN(batch, rows.end - row));
    }
    tk_writer_end(&job.writer);
    return TK_OK;
}

static const tk_builtin_mode modes[] = {{.name = "ROWS", .data = &norm_struct, .run = run}};

static const tk_operand inputs[] = {
    [X] = {.name = "x", .dtype_set = TK_FLOATS},
    [GAMMA] = {.name = "gamma",
               .dtype_set = TK_FLOATS,
               .summary = "its shape is the dimensions of x to normalise, the last ones"},
    [BETA] = {.name = "beta", .dtype_set = TK_FLOATS, .like = "gamma", .follow = TK_FOLLOW_SHAPE},
};

static const tk_operand outputs[] = {{.name = "y", .like = "x"}};

#define NORM(label, kind, last_input, epsilon, text)                                                         \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = inputs,                                                                           \
                 .input_count = (last_input) + 1,                                                            \
                 .outputs = TK_ALL(outputs),                                                                 \
                 .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_FLOAT_ATTR("epsilon", epsilon),                 \
                                                  .summary = "added under the square root",                  \
                                                  .min = TK_FLOAT_BOUND(0)}),                                \
                 .tiling = tile},                                                                            \
        .dtypes = TK_FLOATS, .modes = TK_ALL(modes), .variant = (kind)                                       \
    }

static const tk_builtin members[] = {
    NORM("RmsNorm", RMS, GAMMA, 1e-6f, "x / sqrt(mean(x * x) + epsilon) * gamma"),
    NORM("LayerNorm", LAYER, BETA, 1e-5f, "(x - mean(x)) / sqrt(variance(x) + epsilon) * gamma + beta"),
};

const tk_builtin_family tk_norm_family = {TK_ALL(members)};
