#include "template/box.h"

tk_box tk_box_of(const tk_field_grid *grid, const tk_spans *fields) {
    tk_box box = {.fields = fields, .fixed_mask = UINT64_MAX};
    for (size_t i = 0; i < grid->count; i++) {
        uint64_t first = fields[i].items[0].first, last = fields[i].items[fields[i].count - 1].last;
        box.lowest |= first << grid->shifts[i];
        if (first != last)
            box.fixed_mask &= ~(UINT64_MAX >> __builtin_clzll(first ^ last) << grid->shifts[i]);
    }
    return box;
}

bool tk_box_has(const tk_field_grid *grid, const tk_box *box, uint64_t key) {
    bool has = ((key ^ box->lowest) & box->fixed_mask) == 0;
    for (size_t i = 0; has && i < grid->count; i++)
        has = tk_spans_have(box->fields[i], tk_grid_code(grid, i, key));
    return has;
}

uint64_t tk_box_size(const tk_field_grid *grid, const tk_box *box) {
    uint64_t size = 1;
    for (size_t i = 0; i < grid->count; i++)
        size *= tk_spans_size(box->fields[i]);
    return size;
}

uint64_t tk_box_rank(const tk_field_grid *grid, const tk_box *box, uint64_t limit) {
    uint64_t rank = 0, keys_per_code = 1;
    for (size_t i = 0; i < grid->count; i++) {
        uint64_t code = tk_grid_code(grid, i, limit);
        if (!tk_spans_have(box->fields[i], code))
            rank = 0;
        rank += tk_spans_rank(box->fields[i], code) * keys_per_code;
        keys_per_code *= tk_spans_size(box->fields[i]);
    }
    return rank;
}

/* Works like an odometer: the fields that match are kept from the top down, the lowest of them that can
 * rise does, and those below it start again. */
bool tk_box_seek(const tk_field_grid *grid, const tk_box *box, uint64_t from, uint64_t *key) {
    bool found = false;
    for (size_t i = grid->count; i-- > 0;) {
        uint64_t code = tk_grid_code(grid, i, from), higher;
        unsigned shift = grid->shifts[i];
        if (code < UINT64_MAX && tk_spans_seek(box->fields[i], code + 1, &higher)) {
            uint64_t below = tk_low_bits(shift);
            *key = (from & ~below) + ((higher - code) << shift) + (box->lowest & below);
            found = true;
        }
        if (!tk_spans_have(box->fields[i], code))
            return found;
    }
    *key = from;
    return true;
}

bool tk_box_meet(const tk_field_grid *grid, const tk_box *a, const tk_box *b, uint64_t *key) {
    if ((a->lowest ^ b->lowest) & a->fixed_mask & b->fixed_mask)
        return false;
    *key = 0;
    for (size_t i = 0; i < grid->count; i++) {
        uint64_t code;
        if (!tk_spans_meet(a->fields[i], b->fields[i], &code))
            return false;
        *key |= code << grid->shifts[i];
    }
    return true;
}

uint64_t tk_box_nearest(const tk_field_grid *grid, const tk_box *box, uint64_t key) {
    uint64_t nearest = 0;
    for (size_t i = 0; i < grid->count; i++)
        nearest |= tk_spans_nearest(box->fields[i], tk_grid_code(grid, i, key)) << grid->shifts[i];
    return nearest;
}
