/* Broadcasting without copies. The output is contiguous, and each operand is a stride per axis over it: 0
 * where the operand repeats. Neighbouring axes that every operand crosses alike are merged, so that equal
 * shapes of any rank become one axis. */
#ifndef TK_OPS_BROADCAST_H
#define TK_OPS_BROADCAST_H

#include <tilekey/types.h>

#define TK_BROADCAST_OPERANDS 3

/* Axis 0 is the innermost, and there is always one. An operand's stride along it is 0 or 1. */
typedef struct tk_broadcast {
    uint64_t rank;
    uint64_t extents[TK_SHAPE_MAX_RANK];
    uint64_t strides[TK_BROADCAST_OPERANDS][TK_SHAPE_MAX_RANK]; /* in elements */
} tk_broadcast;

/* Each of the `count` operands must broadcast to `output`. */
void tk_broadcast_plan(tk_broadcast *plan, const tk_shape *output, const tk_shape *const *operands,
                       size_t count);

/* How many elements an operand must have, or UINT64_MAX if `plan` is no plan for `count` of them. */
uint64_t tk_broadcast_reach(const tk_broadcast *plan, size_t operand, uint64_t count);

/* Whether the operand's elements lie exactly as the output's. */
bool tk_broadcast_is_dense(const tk_broadcast *plan, size_t operand);

/* A row of the output, and where it starts in one operand. */
typedef struct tk_broadcast_cursor {
    uint64_t offset;
    uint64_t position[TK_SHAPE_MAX_RANK];
} tk_broadcast_cursor;

void tk_broadcast_seek(tk_broadcast_cursor *cursor, uint64_t rank, const uint64_t *extents,
                       const uint64_t *strides, uint64_t row);

static inline void tk_broadcast_next_row(tk_broadcast_cursor *cursor, uint64_t rank, const uint64_t *extents,
                                         const uint64_t *strides) {
    for (uint64_t axis = 1; axis < rank; axis++) {
        cursor->offset += strides[axis];
        if (++cursor->position[axis] < extents[axis])
            return;
        cursor->offset -= strides[axis] * extents[axis];
        cursor->position[axis] = 0;
    }
}

#endif
