/* A copy once its parameters have been read: rows of bytes, to be moved or atomically combined. */
#ifndef TK_CORE_TRANSFER_H
#define TK_CORE_TRANSFER_H

#include "core/call.h"

typedef struct tk_transfer {
    const tk_view *dst, *src;
    size_t rows, length;
    size_t dst_stride, src_stride;
    size_t before, after; /* the padding of each row in `dst` */
    bool pads_last_only;  /* the rows lie packed in `dst`, and only the last has `after` */
    const void *filler;   /* an element to pad with */
    bool repeat_first;    /* pad with the row's first element; with neither, padding is garbage */
} tk_transfer;

/* Checks the accesses and makes them, for each turn of the loops that are set. */
void tk_transfer_run(tk_core *core, const tk_transfer *transfer);

/* The rules that every copy shares. Each gives false if it fails the block. */
bool tk_copy_begin(tk_core *core, const char *call, const tk_view *dst, const tk_view *src);
bool tk_copy_at_most(tk_core *core, const char *what, size_t value, size_t limit, const char *unit);
bool tk_copy_read_value(tk_core *core, const tk_view *dst, tk_scalar value, void *element);

static inline size_t tk_saturating_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

#endif
