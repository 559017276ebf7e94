/* Pairwise summation, whose error grows with the logarithm of the number of terms: of numbers, and of rows.
 */
#ifndef TK_OPS_PAIRWISE_H
#define TK_OPS_PAIRWISE_H

#include "loops/loops.h"

/* ---- Numbers, one at a time ---- */

/* A binary counter: `partials[k]` is the sum of 2^k terms, if bit k of `terms` is set. Zero only `terms`. */
typedef struct tk_total {
    uint64_t terms;
    double partials[64];
} tk_total;

static inline void tk_total_add(tk_total *total, double term) {
    int level = 0;
    for (; total->terms >> level & 1; level++)
        term += total->partials[level];
    total->partials[level] = term;
    total->terms++;
}

static inline double tk_total_value(const tk_total *total) {
    double sum = 0;
    for (uint64_t levels = total->terms; levels != 0; levels &= levels - 1)
        sum += total->partials[__builtin_ctzll(levels)];
    return sum;
}

/* ---- Rows, column by column ---- */

/* As many rows are added in sequence as NumPy would, and as a processor prefetches well side by side. */
#define TK_LEAF_ROWS 8

typedef struct tk_row_sum tk_row_sum;

/* Writes the sum of `count` rows, from 1 to TK_LEAF_ROWS. A caller's struct starts with its tk_row_sum. */
typedef void tk_leaf_fn(tk_row_sum *sum, void *out, size_t first, size_t count);

struct tk_row_sum {
    tk_leaf_fn *leaf;
    tk_dtype accumulator;
    size_t width; /* in elements, at most tk_row_sum_room */
};

/* The widest rows of which `rows` can be summed. They fit a chunk. */
size_t tk_row_sum_room(size_t rows, tk_dtype accumulator);

/* No rows give zeros. */
void tk_row_sum_run(tk_row_sum *sum, void *out, size_t rows);

/* y += x */
void tk_accumulate(void *y, const void *x, tk_dtype accumulator, size_t count);

#endif
