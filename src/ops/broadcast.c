#include "ops/broadcast.h"

#include "ops/builtin.h"

/* The operand's extent along the axis that is `depth` from the innermost. */
static uint64_t extent_at(const tk_shape *shape, size_t depth) {
    return depth < shape->rank ? (uint64_t)shape->dims[shape->rank - 1 - depth] : 1;
}

void tk_broadcast_plan(tk_broadcast *plan, const tk_shape *output, const tk_shape *const *operands,
                       size_t count) {
    *plan = (tk_broadcast){.extents = {1}};
    uint64_t inside[TK_BROADCAST_OPERANDS] = {1, 1, 1};
    unsigned previous = 0;
    for (size_t depth = 0; depth < output->rank; depth++) {
        uint64_t extent = extent_at(output, depth);
        if (extent == 1)
            continue;
        unsigned moving = 0;
        for (size_t k = 0; k < count; k++)
            moving |= (unsigned)(extent_at(operands[k], depth) != 1) << k;
        if (moving != previous) {
            for (size_t k = 0; k < count; k++)
                plan->strides[k][plan->rank] = moving >> k & 1 ? inside[k] : 0;
            plan->extents[plan->rank++] = 1;
        }
        plan->extents[plan->rank - 1] *= extent;
        for (size_t k = 0; k < count; k++)
            inside[k] *= extent_at(operands[k], depth);
        previous = moving;
    }
    plan->rank = TK_MAX(plan->rank, 1);
}

uint64_t tk_broadcast_reach(const tk_broadcast *plan, size_t operand, uint64_t count) {
    const uint64_t *strides = plan->strides[operand];
    if (plan->rank < 1 || plan->rank > TK_SHAPE_MAX_RANK || strides[0] > 1)
        return UINT64_MAX;
    uint64_t covered = 1, reach = 1;
    for (uint64_t axis = 0; axis < plan->rank; axis++) {
        covered = tk_product(covered, plan->extents[axis]);
        if (__builtin_add_overflow(reach, tk_product(plan->extents[axis] - 1, strides[axis]), &reach))
            return UINT64_MAX;
    }
    return covered == count ? reach : UINT64_MAX;
}

bool tk_broadcast_is_dense(const tk_broadcast *plan, size_t operand) {
    uint64_t inside = 1;
    for (uint64_t axis = 0; axis < plan->rank; inside *= plan->extents[axis++]) {
        if (plan->extents[axis] > 1 && plan->strides[operand][axis] != inside)
            return false;
    }
    return true;
}

void tk_broadcast_seek(tk_broadcast_cursor *cursor, uint64_t rank, const uint64_t *extents,
                       const uint64_t *strides, uint64_t row) {
    cursor->offset = cursor->position[0] = cursor->position[1] = 0;
    for (uint64_t axis = 1; axis < rank; row /= extents[axis++]) {
        cursor->position[axis] = row % extents[axis];
        cursor->offset += cursor->position[axis] * strides[axis];
    }
}
