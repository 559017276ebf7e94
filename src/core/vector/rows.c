/* The calls on a matrix: Broadcast, Transpose, reductions along either axis, and SoftMax. */
#include "core/vector/walk.h"

#include <math.h>

typedef struct matrix {
    const tk_vector_job *job;
    size_t rows, length; /* `length` counts elements */
    size_t size, stride; /* in bytes: of an element, and from a row to the next */
    const char *src;
    char *dst;
} matrix;

static matrix matrix_of(const tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    return (matrix){job,
                    args->count,
                    args->length,
                    job->bits / 8,
                    tk_bytes_of(args->pitch, job->bits),
                    args->src0.data,
                    args->dst.data};
}

static tk_span span_of_rows(const matrix *m) {
    return (tk_span){0, tk_bytes_of(m->length, m->job->bits), m->rows, m->stride};
}

static tk_span span_of_pieces(size_t count, size_t size) {
    size_t total;
    return tk_span_of(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total);
}

/* False also if there is nothing to do. */
static bool declare(const matrix *m, tk_span read, tk_dtype result, tk_span written) {
    tk_core *core = m->job->core;
    const tk_vector_args *args = m->job->args;
    return tk_job_expects(m->job, &args->dst, "dst", result) && m->rows > 0 && m->length > 0 &&
           tk_vector_at_most(core, "the length of a row", m->length, args->pitch,
                             "that is the pitch of the rows") &&
           tk_call_aligned(core, &args->src0, "src0", TK_BLOCK_BYTES) &&
           tk_call_aligned(core, &args->dst, "dst", TK_BLOCK_BYTES) &&
           tk_call_reads(core, &args->src0, "src0", read) &&
           tk_call_access(core, &args->dst, "dst", written, tk_call_results(core));
}

/* Makes a part of dst garbage if any of a row is. */
static void spread_row(const matrix *m, size_t row, size_t offset, size_t size) {
    tk_core *core = m->job->core;
    if (core->met_garbage)
        tk_stain_all(core, &m->job->args->dst, offset, size,
                     tk_stain_in(core, &m->job->args->src0, row * m->stride, m->length * m->size));
}

/* ---- Broadcast ---- */

/* The last row comes first, so that it works in place. */
void tk_run_broadcast(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    matrix m = matrix_of(job);
    size_t piece = tk_bytes_of(m.length, job->bits);
    if (m.length > 0 && args->pitch % m.length != 0)
        tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "broadcast only along axes of length 1",
                      "rows of %zu elements do not fill rows of %zu", m.length, args->pitch);
    if (core->status != TK_OK || args->pitch == 0 ||
        !declare(&m, span_of_pieces(m.rows, piece), job->dtype, span_of_pieces(m.rows, m.stride)) ||
        (m.dst != m.src && !tk_check_apart(core, m.dst, m.rows * m.stride, "src0", m.src, m.rows * piece)))
        return;
    for (size_t row = m.rows; row-- > 0;) {
        size_t start = row * m.stride;
        memmove(m.dst + start, m.src + row * piece, piece);
        if (core->met_garbage)
            tk_stains_copy(core, &args->dst, start, &args->src0, row * piece, piece);
        for (size_t done = piece; done < m.stride; done *= 2) {
            size_t size = TK_MIN(done, m.stride - done);
            memcpy(m.dst + start + done, m.dst + start, size);
            if (core->met_garbage)
                tk_stains_copy(core, &args->dst, start + done, &args->dst, start, size);
        }
    }
}

/* ---- Transpose ---- */

void tk_run_transpose(tk_vector_job *job) {
    matrix m = matrix_of(job);
    tk_span written = span_of_pieces(m.rows, tk_bytes_of(m.length, job->bits));
    if (!declare(&m, span_of_rows(&m), job->dtype, written) ||
        !tk_check_apart(job->core, m.dst, written.length, "src0", m.src, tk_span_end(span_of_rows(&m))))
        return;
    for (size_t row = 0; row < m.rows; row++)
        for (size_t column = 0; column < m.length; column++)
            tk_job_move(job, (column * m.rows + row) * m.size, &job->args->src0,
                        row * m.stride + column * m.size);
}

/* ---- Reductions, which fold halves onto each other as the device does ---- */

enum { STRIP_LANES = 128 };

typedef struct strip {
    _Alignas(TK_SCALAR_BYTES) char bytes[STRIP_LANES * sizeof(double)];
} strip;

typedef struct folder {
    tk_dtype dtype, wide; /* the 16-bit floats are folded as float32 */
    tk_loop *combine;
    size_t divisor; /* 1 except for a mean */
} folder;

static folder folder_of(const tk_vector_job *job, size_t count) {
    static const tk_loop_kind kinds[] = {[TK_REDUCE_SUM] = TK_LOOP_ADD,
                                         [TK_REDUCE_MEAN] = TK_LOOP_ADD,
                                         [TK_REDUCE_MAX] = TK_LOOP_MAX,
                                         [TK_REDUCE_MIN] = TK_LOOP_MIN,
                                         [TK_REDUCE_PRODUCT] = TK_LOOP_MUL};
    tk_dtype wide = job->dtype == TK_FLOAT16 || job->dtype == TK_BFLOAT16 ? TK_FLOAT32 : job->dtype;
    return (folder){job->dtype, wide, tk_loop_for(job->isa, kinds[job->args->mode], wide),
                    job->args->mode == TK_REDUCE_MEAN ? count : 1};
}

/* Folds `count` strips of `lanes` elements that lie `stride` bytes apart. The result is in `space`, unless a
 * lone strip will do as it lies. */
static const char *fold(const folder *f, strip *space, const char *first, size_t count, size_t stride,
                        size_t lanes) {
    if (count == 1 && f->wide == f->dtype)
        return first;
    if (count == 1) {
        tk_cast_elements(space->bytes, f->wide, first, f->dtype, lanes);
        return space->bytes;
    }
    strip other;
    size_t half = count - count / 2;
    const char *a = fold(f, space, first, half, stride, lanes);
    const char *b = fold(f, &other, first + half * stride, count - half, stride, lanes);
    f->combine(&(tk_lanes){.dst = space->bytes, .a = a, .b = b, .count = lanes});
    return space->bytes;
}

static void store_results(const folder *f, char *dst, const char *results, size_t count) {
    double means[STRIP_LANES];
    if (f->divisor == 1 && f->wide == f->dtype) {
        memmove(dst, results, count * tk_dtype_size(f->dtype));
        return;
    }
    tk_cast_elements(means, TK_FLOAT64, results, f->wide, count);
    for (size_t i = 0; i < count; i++)
        means[i] /= (double)f->divisor;
    tk_cast_elements(dst, f->dtype, means, TK_FLOAT64, count);
}

static void fold_row(const folder *f, strip *space, const char *row, size_t length) {
    size_t size = tk_dtype_size(f->dtype), wide_size = tk_dtype_size(f->wide);
    size_t lanes = TK_MIN(length, (size_t)STRIP_LANES), strips = length / lanes, rest = length % lanes;
    char *folded = space->bytes;
    memmove(folded, fold(f, space, row, strips, lanes * size, lanes), lanes * wide_size);
    strip other;
    if (rest > 0)
        f->combine(&(tk_lanes){.dst = folded,
                               .a = folded,
                               .b = fold(f, &other, row + strips * lanes * size, 1, 0, rest),
                               .count = rest});
    for (size_t half; (half = lanes / 2) > 0; lanes -= half)
        f->combine(
            &(tk_lanes){.dst = folded, .a = folded, .b = folded + (lanes - half) * wide_size, .count = half});
}

void tk_run_reduce_rows(tk_vector_job *job) {
    matrix m = matrix_of(job);
    if (!declare(&m, span_of_rows(&m), job->dtype, span_of_pieces(m.rows, m.size)))
        return;
    folder f = folder_of(job, m.length);
    for (size_t row = 0; row < m.rows; row++) {
        strip space;
        fold_row(&f, &space, m.src + row * m.stride, m.length);
        store_results(&f, m.dst + row * m.size, space.bytes, 1);
        spread_row(&m, row, row * m.size, m.size);
    }
}

static void spread_columns(const matrix *m) {
    tk_core *core = m->job->core;
    for (size_t at = 0; at < m->length * m->size; at += m->size) {
        tk_stain stain = {0};
        for (size_t row = 0; row < m->rows && !stain.bits; row++)
            stain = tk_stain_in(core, &m->job->args->src0, row * m->stride + at, m->size);
        tk_stain_all(core, &m->job->args->dst, at, m->size, stain);
    }
}

void tk_run_reduce_columns(tk_vector_job *job) {
    matrix m = matrix_of(job);
    if (!declare(&m, span_of_rows(&m), job->dtype, span_of_pieces(m.length, m.size)))
        return;
    folder f = folder_of(job, m.rows);
    for (size_t done = 0; done < m.length; done += STRIP_LANES) {
        strip space;
        size_t lanes = TK_MIN(m.length - done, (size_t)STRIP_LANES), at = done * m.size;
        store_results(&f, m.dst + at, fold(&f, &space, m.src + at, m.rows, m.stride, lanes), lanes);
    }
    if (job->core->met_garbage)
        spread_columns(&m);
}

/* ---- SoftMax, in float32 ---- */

typedef enum pass { FIND_LARGEST, ADD_UP, DIVIDE } pass;

typedef struct softmax {
    double largest, sum;
} softmax;

static void pass_over_row(const matrix *m, size_t row, pass kind, softmax *state) {
    enum { CHUNK = 1024 };
    const tk_row_loop *loops = &TK_VARIANT_FOR(tk_row_loops, m->job->isa)->loops[TK_FLOAT32];
    for (size_t done = 0; done < m->length; done += CHUNK) {
        float x[CHUNK];
        size_t count = TK_MIN(m->length - done, (size_t)CHUNK), at = row * m->stride + done * m->size;
        double sum = 0;
        tk_cast_elements(x, TK_FLOAT32, m->src + at, m->job->dtype, count);
        if (kind == FIND_LARGEST)
            loops->raise(&state->largest, x, 1, count);
        else
            loops->exponentiate(x, &sum, x, &state->largest, 1, count, (uintptr_t)x);
        if (kind == DIVIDE) {
            loops->divide(x, &state->sum, 1, count);
            tk_cast_elements(m->dst + at, m->job->dtype, x, TK_FLOAT32, count);
        } else {
            state->sum += sum;
        }
    }
}

static void fill_block(char *block, tk_dtype dtype, double value) {
    for (size_t at = 0; at < TK_BLOCK_BYTES; at += tk_dtype_size(dtype))
        tk_cast_elements(block + at, dtype, &value, TK_FLOAT64, 1);
}

void tk_run_softmax(tk_vector_job *job) {
    matrix m = matrix_of(job);
    tk_softmax_part part = job->args->mode;
    bool gives_rows = part == TK_SOFTMAX_VALUES;
    tk_dtype result = !gives_rows && job->args->dst.dtype == TK_FLOAT32 ? TK_FLOAT32 : job->dtype;
    if (!declare(&m, span_of_rows(&m), result,
                 gives_rows ? span_of_rows(&m) : span_of_pieces(m.rows, TK_BLOCK_BYTES)))
        return;
    for (size_t row = 0; row < m.rows; row++) {
        softmax state = {-INFINITY, 0};
        pass_over_row(&m, row, FIND_LARGEST, &state);
        if (part != TK_SOFTMAX_LARGEST)
            pass_over_row(&m, row, ADD_UP, &state);
        if (gives_rows) {
            pass_over_row(&m, row, DIVIDE, &state);
            spread_row(&m, row, row * m.stride, m.length * m.size);
        } else {
            fill_block(m.dst + row * TK_BLOCK_BYTES, result,
                       part == TK_SOFTMAX_SUM ? state.sum : state.largest);
            spread_row(&m, row, row * TK_BLOCK_BYTES, TK_BLOCK_BYTES);
        }
    }
}
