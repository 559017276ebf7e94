/* The loops that lay out a chunk of a large tensor, and write one back. */
#ifndef TK_LOOPS_MOVE_H
#define TK_LOOPS_MOVE_H

#include "loops/loops.h"

#define TK_FILL_OVERRUN 64

typedef struct tk_move_table {
    /* Writes `copies` of each of `count` elements of `size` bytes, a power of two up to 16. It may go on for
     * up to TK_FILL_OVERRUN bytes. */
    void (*fill)(void *y, const void *elements, size_t size, size_t count, size_t copies);

    /* Copies bytes past the caches, and meanwhile prefetches as many at `upcoming`, which may be any address.
     * Call `end_stream` before another thread may read the copy. */
    void (*stream)(void *y, const void *x, size_t count, uintptr_t upcoming);
    void (*end_stream)(void);
} tk_move_table;

TK_DECLARE_VARIANTS(tk_move_table, tk_move_loops);

#endif
