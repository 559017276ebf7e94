/* The inner loops of the built-in operators, in tables by dtype, one table per instruction set.
 *
 * A table has loops only for the dtypes that are worth their own code. The others are converted, a chunk at
 * a time, to one that has. Every set gives the same bits, those of a NaN aside. Pointers need only their
 * element's alignment, and an output may be exactly an input of the same dtype. */
#ifndef TK_OPS_LOOPS_LOOPS_H
#define TK_OPS_LOOPS_LOOPS_H

#include <tilekey/types.h>

#include "simd/cpu.h"

/* Every dtype that computes is below this. */
#define TK_LOOP_DTYPES (TK_COMPLEX32 + 1)

/* A table, for the instruction set in use. */
#define TK_LOOPS(name) TK_VARIANT_FOR(name, tk_cpu_isa())

/* ---- Element by element ---- */

typedef void tk_map_fn(void *y, const void *const *x, size_t count);

typedef enum tk_binary {
    TK_BINARY_ADD,
    TK_BINARY_SUB,
    TK_BINARY_MUL,
    TK_BINARY_DIV,
    TK_BINARY_MAXIMUM,
    TK_BINARY_MINIMUM,
    TK_BINARY_EQUAL, /* this and the next give bool */
    TK_BINARY_LESS,
    TK_BINARY_SELECT, /* takes a bool condition before the two */
    TK_BINARY_COUNT
} tk_binary;

typedef enum tk_unary {
    TK_UNARY_ABS,
    TK_UNARY_NEG,
    TK_UNARY_SQUARE,
    TK_UNARY_RELU,
    TK_UNARY_SQRT,
    TK_UNARY_RSQRT,
    TK_UNARY_EXP,
    TK_UNARY_LOG,
    TK_UNARY_TANH,
    TK_UNARY_SIGMOID,
    TK_UNARY_GELU,
    TK_UNARY_GELU_TANH,
    TK_UNARY_SIN,
    TK_UNARY_COS,
    TK_UNARY_TAN,
    TK_UNARY_COUNT
} tk_unary;

typedef struct tk_binary_table {
    tk_map_fn *loops[TK_BINARY_COUNT][TK_LOOP_DTYPES];
} tk_binary_table;

typedef struct tk_unary_table {
    tk_map_fn *loops[TK_UNARY_COUNT][TK_LOOP_DTYPES];
} tk_unary_table;

TK_DECLARE_VARIANTS(tk_binary_table, tk_binary_loops);
TK_DECLARE_VARIANTS(tk_unary_table, tk_unary_loops);

/* ---- Converting and moving ---- */

typedef void tk_convert_fn(void *y, const void *x, size_t count);

typedef struct tk_convert_table {
    tk_convert_fn *loops[TK_LOOP_DTYPES][TK_LOOP_DTYPES]; /* from, to; convert.h reaches the other pairs */

    /* Writes `copies` of each of `count` elements of `size` bytes, a power of two up to 16. It may go on for
     * up to TK_FILL_OVERRUN bytes. */
    void (*fill)(void *y, const void *elements, size_t size, size_t count, size_t copies);

    /* Copies bytes past the caches, and meanwhile prefetches as many at `upcoming`, which may be any address.
     * Call `end_stream` before another thread may read the copy. */
    void (*stream)(void *y, const void *x, size_t count, uintptr_t upcoming);
    void (*end_stream)(void);
} tk_convert_table;

#define TK_FILL_OVERRUN 64

TK_DECLARE_VARIANTS(tk_convert_table, tk_convert_loops);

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
