#include "ops/pairwise.h"

#include <string.h>

#include "base/memory.h"
#include "ops/chunks.h"

/* One row for each level of the tree. */
enum { SCRATCH_BYTES = 12 * TK_CHUNK_BYTES };

size_t tk_row_sum_room(size_t rows, tk_dtype accumulator) {
    size_t levels = 1;
    for (; rows > 2 * TK_LEAF_ROWS; rows -= rows / 2)
        levels++;
    return TK_MIN(TK_CHUNK_BYTES, SCRATCH_BYTES / levels / 256 * 256) / tk_dtype_size(accumulator);
}

void tk_accumulate(void *y, const void *x, tk_dtype accumulator, size_t count) {
    tk_loop_run(TK_LOOP_ADD, accumulator, y, y, x, count);
}

/* Only the right half needs a row of scratch, and it is never the larger. */
static void sum_range(tk_row_sum *sum, void *out, char *scratch, size_t row_bytes, size_t first,
                      size_t rows) {
    if (rows <= TK_LEAF_ROWS) {
        sum->leaf(sum, out, first, rows);
        return;
    }
    size_t left = tk_round_up(rows - rows / 2, TK_LEAF_ROWS);
    sum_range(sum, out, scratch, row_bytes, first, left);
    sum_range(sum, scratch, scratch + row_bytes, row_bytes, first + left, rows - left);
    tk_accumulate(out, scratch, sum->accumulator, sum->width);
}

void tk_row_sum_run(tk_row_sum *sum, void *out, size_t rows) {
    _Alignas(64) char scratch[SCRATCH_BYTES];
    size_t bytes = sum->width * tk_dtype_size(sum->accumulator);
    if (rows == 0)
        memset(out, 0, bytes);
    else
        sum_range(sum, out, scratch, tk_round_up(bytes, 64), 0, rows);
}
