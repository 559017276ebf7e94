/* Sets of numbers, held as ranges so that a wide one costs no more than a single number. */
#ifndef TK_TEMPLATE_SPANS_H
#define TK_TEMPLATE_SPANS_H

#include <tilekey/template.h>

#include "base/arena.h"

/* Among `count` items that ascend by the number at `offset` in each, the first whose number is `wanted` or
 * more; or `count`. */
static inline size_t tk_first_reaching(const void *items, size_t count, size_t item_size, size_t offset,
                                       uint64_t wanted) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * item_size + offset) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define TK_FIRST_REACHING(items, count, member, wanted)                                                      \
    tk_first_reaching(items, count, sizeof *(items), offsetof(__typeof__(*(items)), member), wanted)

/* Ascending and disjoint. */
typedef struct tk_spans {
    const tk_value_range *items;
    size_t count;
} tk_spans;

/* Ranges in any order, on their way to becoming a set. */
typedef TK_ARRAY(tk_value_range) tk_range_pile;

/* Sorts and joins the pile in place, and gives a set that points into it. Sets `*repeat` to a number that
 * was there twice, if any, and `*repeated` to whether there was. */
tk_spans tk_spans_settle(tk_range_pile *pile, bool *repeated, uint64_t *repeat);

/* The set of the pile's numbers, in the arena. Like all that take an arena, false when memory runs out. */
bool tk_spans_keep(tk_arena *arena, tk_range_pile *pile, tk_spans *out);

bool tk_spans_intersect(tk_arena *arena, tk_spans a, tk_spans b, tk_spans *out);
bool tk_spans_subtract(tk_arena *arena, tk_spans a, tk_spans b, tk_spans *out);

/* The lowest member from `from` up. False if there is none. */
bool tk_spans_seek(tk_spans set, uint64_t from, uint64_t *member);
bool tk_spans_have(tk_spans set, uint64_t number);

/* The lowest member of both. False if there is none. */
bool tk_spans_meet(tk_spans a, tk_spans b, uint64_t *member);

/* `set` must not be empty. */
uint64_t tk_spans_nearest(tk_spans set, uint64_t number);

/* The members below `limit`. No set in a template holds all 2^64 numbers, so a size cannot wrap. */
uint64_t tk_spans_rank(tk_spans set, uint64_t limit);
uint64_t tk_spans_size(tk_spans set);

#endif
