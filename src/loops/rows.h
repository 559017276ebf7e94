/* The loops that work along rows and across them: sums, extremes, and the passes of Softmax and the norms.
 *
 * These sums run in lanes, for speed. The device adds neighbours instead: see TK_LOOP_PAIR_SUMS. */
#ifndef TK_LOOPS_ROWS_H
#define TK_LOOPS_ROWS_H

#include "loops/loops.h"

/* ---- Sums ---- */

typedef struct tk_sum_loop {
    /* The sum of each of `rows` consecutive rows, as a `total`. */
    void (*sum_rows)(void *totals, const void *x, size_t rows, size_t length);
    tk_dtype total;

    /* Adds `rows` rows, at least one, from the left, into elements of `accumulator`. */
    void (*add_rows)(void *y, const void *const *x, size_t rows, size_t length);
    tk_dtype accumulator;

    /* add_rows past the caches, into a `y` that is aligned for its elements. NULL if `accumulator` is wider.
     */
    void (*stream_rows)(void *y, const void *const *x, size_t rows, size_t length);
} tk_sum_loop;

typedef struct tk_sum_table {
    tk_sum_loop loops[TK_LOOP_DTYPES];
} tk_sum_table;

TK_DECLARE_VARIANTS(tk_sum_table, tk_sum_loops);

/* ---- Extremes: the first NaN, or else the first of the largest or smallest elements ---- */

typedef enum tk_extreme { TK_LARGEST, TK_SMALLEST } tk_extreme;

/* Positions in a row are counted in lanes as narrow as its elements. */
#define TK_EXTREME_MAX_LENGTH 8192

typedef struct tk_extreme_loop {
    /* For each of `rows` consecutive rows, of 1 to TK_EXTREME_MAX_LENGTH elements. */
    void (*of_rows)(void *values, int32_t *indices, const void *x, size_t rows, size_t length);

    /* Takes `rows` rows, `stride` elements apart and numbered from `first`, into each column's extreme so
     * far. Row 0 starts afresh. The values are `wide`, and the indices signed integers of that size. */
    void (*of_columns)(void *values, void *indices, const void *x, size_t stride, size_t first, size_t rows,
                       size_t length);
    tk_dtype wide;
} tk_extreme_loop;

typedef struct tk_extreme_table {
    tk_extreme_loop loops[TK_LOOP_DTYPES][2];
} tk_extreme_table;

TK_DECLARE_VARIANTS(tk_extreme_table, tk_extreme_loops);

/* ---- The passes of Softmax and the norms, in float32 and float64 ---- */

/* Each takes `rows` consecutive rows of `length` elements, and arrays with a number for each row. Short rows
 * are best given together: one's result is then not awaited before the next starts. */
typedef struct tk_row_loop {
    /* Raises each of `largest` to its row's largest element. A NaN may be overlooked. */
    void (*raise)(double *largest, const void *x, size_t rows, size_t length);

    /* y = e^(x - largest), and the sums of y. This is slow enough to prefetch as much at `upcoming` for free.
     */
    void (*exponentiate)(void *y, double *sums, const void *x, const double *largest, size_t rows,
                         size_t length, uintptr_t upcoming);

    void (*divide)(void *y, const double *sums, size_t rows, size_t length);

    /* The sums of (x - centre)^2. */
    void (*sum_squares)(double *sums, const void *x, const double *centres, size_t rows, size_t length);

    /* y = (x - centre) * factor * gamma + beta; or, with no beta, x * factor * gamma. */
    void (*normalize)(void *y, const void *x, const void *gamma, const void *beta, const double *centres,
                      const double *factors, size_t rows, size_t length);
} tk_row_loop;

/* How many rows of `length` to give together. They have at most `room` elements, or are one. */
#define TK_BATCH_MAX_ROWS 64

static inline size_t tk_batch_rows(size_t length, size_t room) {
    return length > room ? 1 : length * TK_BATCH_MAX_ROWS > room ? room / length : TK_BATCH_MAX_ROWS;
}

typedef struct tk_row_table {
    tk_row_loop loops[TK_LOOP_DTYPES];
} tk_row_table;

TK_DECLARE_VARIANTS(tk_row_table, tk_row_loops);

#endif
