/* A box is a set of keys that is a cross product: for each field of the key, the codes that it may hold.
 * Selections are boxes, and so is what filtering or comparing leaves of them. */
#ifndef TK_TEMPLATE_BOX_H
#define TK_TEMPLATE_BOX_H

#include "template/spans.h"

/* Where the fields lie. The top one runs to bit 63, so that no box holds a key with stray high bits. */
typedef struct tk_field_grid {
    size_t count;
    uint8_t shifts[TK_TEMPLATE_MAX_PARAMS];
} tk_field_grid;

typedef struct tk_box {
    const tk_spans *fields; /* one for each of the grid's, none empty */

    /* Key bits that are the same throughout the box, which tell most boxes apart in one step. */
    uint64_t fixed_mask;
    uint64_t lowest;
} tk_box;

static inline uint64_t tk_low_bits(unsigned count) {
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

static inline uint64_t tk_grid_code(const tk_field_grid *grid, size_t field, uint64_t key) {
    return (key & tk_low_bits(field + 1 < grid->count ? grid->shifts[field + 1] : 64)) >> grid->shifts[field];
}

/* Keeps the pointer `fields`. */
tk_box tk_box_of(const tk_field_grid *grid, const tk_spans *fields);

bool tk_box_has(const tk_field_grid *grid, const tk_box *box, uint64_t key);

uint64_t tk_box_size(const tk_field_grid *grid, const tk_box *box);

/* The keys below `limit`. */
uint64_t tk_box_rank(const tk_field_grid *grid, const tk_box *box, uint64_t limit);

/* The lowest key from `from` up. False if there is none. */
bool tk_box_seek(const tk_field_grid *grid, const tk_box *box, uint64_t from, uint64_t *key);

/* The lowest key of both. False if there is none. */
bool tk_box_meet(const tk_field_grid *grid, const tk_box *a, const tk_box *b, uint64_t *key);

/* The key that differs from `key` in the fewest fields, and in each by the least. */
uint64_t tk_box_nearest(const tk_field_grid *grid, const tk_box *box, uint64_t key);

#endif
