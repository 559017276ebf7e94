/* Moving elements between a plain format and a stored one, which may be blocked and padded.
 *
 * The stored tensor is walked in order, a row of its last dimension at a time. Each row is a strided run of
 * the plain tensor, followed by padding. */
#ifndef TK_OPS_RELAYOUT_H
#define TK_OPS_RELAYOUT_H

#include "ops/builtin.h"

#define TK_RELAYOUT_RANK 6

/* Axis 0 is the innermost of the stored tensor, and the fractal formats pad axis 1. */
typedef struct tk_relayout_data {
    uint64_t extents[TK_RELAYOUT_RANK];
    uint64_t strides[TK_RELAYOUT_RANK]; /* in the plain tensor */
    uint64_t block_axis;                /* counts the blocks that axis 0 is one of; 0 if there is only one */
    uint64_t lanes;                     /* axis 0 in all its blocks, without padding */
    uint64_t rows;                      /* axis 1, without padding */
} tk_relayout_data;

extern const tk_builtin_struct tk_relayout_struct;

/* `stored` is what tk_storage_shape gives for `plain` in `format`. */
void tk_relayout_plan(tk_relayout_data *data, const tk_shape *plain, tk_format plain_format,
                      const tk_shape *stored, tk_format format);

/* From plain to stored, and back. */
tk_kernel_fn tk_relayout_pack, tk_relayout_unpack;

bool tk_format_is_nz(tk_format format);

#endif
