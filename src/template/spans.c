#include "template/spans.h"

#include <stdlib.h>

static int by_first(const void *a, const void *b) {
    uint64_t left = ((const tk_value_range *)a)->first, right = ((const tk_value_range *)b)->first;
    return (left > right) - (left < right);
}

tk_spans tk_spans_settle(tk_range_pile *pile, bool *repeated, uint64_t *repeat) {
    *repeated = false;
    if (pile->count == 0)
        return (tk_spans){0};
    qsort(pile->items, pile->count, sizeof *pile->items, by_first);

    tk_value_range *last = pile->items;
    for (size_t i = 1; i < pile->count; i++) {
        tk_value_range next = pile->items[i];
        if (next.first <= last->last) {
            *repeated = true;
            *repeat = next.first;
        }
        if (next.first <= last->last || next.first == last->last + 1)
            last->last = TK_MAX(last->last, next.last);
        else
            *++last = next;
    }
    pile->count = (size_t)(last - pile->items) + 1;
    return (tk_spans){pile->items, pile->count};
}

bool tk_spans_keep(tk_arena *arena, tk_range_pile *pile, tk_spans *out) {
    bool repeated;
    uint64_t repeat;
    *out = tk_spans_settle(pile, &repeated, &repeat);
    out->items = tk_arena_copy(arena, out->items, out->count, sizeof *out->items);
    return out->items != NULL;
}

/* Writes up to `capacity` ranges that both sets have, to `out` unless it is NULL, and returns how many. */
static size_t common_ranges(tk_spans a, tk_spans b, tk_value_range *out, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0, j = 0; i < a.count && j < b.count && count < capacity;) {
        tk_value_range both = {TK_MAX(a.items[i].first, b.items[j].first),
                               TK_MIN(a.items[i].last, b.items[j].last)};
        if (both.first <= both.last && out)
            out[count] = both;
        count += both.first <= both.last;
        if (a.items[i].last < b.items[j].last)
            i++;
        else
            j++;
    }
    return count;
}

bool tk_spans_intersect(tk_arena *arena, tk_spans a, tk_spans b, tk_spans *out) {
    size_t count = common_ranges(a, b, NULL, SIZE_MAX);
    tk_value_range *items = tk_arena_alloc(arena, count, sizeof *items);
    if (!items)
        return false;
    *out = (tk_spans){items, common_ranges(a, b, items, count)};
    return true;
}

bool tk_spans_subtract(tk_arena *arena, tk_spans a, tk_spans b, tk_spans *out) {
    tk_value_range *gaps = tk_alloc(&arena->allocator, b.count + 1, sizeof *gaps);
    if (!gaps)
        return false;
    size_t count = 0;
    uint64_t next = 0;
    for (size_t i = 0; i < b.count; i++) {
        if (b.items[i].first > next)
            gaps[count++] = (tk_value_range){next, b.items[i].first - 1};
        next = b.items[i].last + 1;
    }
    if (b.count == 0 || next != 0)
        gaps[count++] = (tk_value_range){next, UINT64_MAX};

    bool done = tk_spans_intersect(arena, a, (tk_spans){gaps, count}, out);
    tk_free(&arena->allocator, gaps);
    return done;
}

bool tk_spans_meet(tk_spans a, tk_spans b, uint64_t *member) {
    tk_value_range both = {0};
    bool met = common_ranges(a, b, &both, 1) > 0;
    *member = both.first;
    return met;
}

bool tk_spans_seek(tk_spans set, uint64_t from, uint64_t *member) {
    size_t i = TK_FIRST_REACHING(set.items, set.count, last, from);
    if (i == set.count)
        return false;
    *member = TK_MAX(from, set.items[i].first);
    return true;
}

bool tk_spans_have(tk_spans set, uint64_t number) {
    uint64_t member;
    return tk_spans_seek(set, number, &member) && member == number;
}

uint64_t tk_spans_nearest(tk_spans set, uint64_t number) {
    size_t i = TK_FIRST_REACHING(set.items, set.count, last, number);
    if (i == set.count)
        return set.items[i - 1].last;
    uint64_t above = TK_MAX(number, set.items[i].first);
    return i > 0 && number - set.items[i - 1].last <= above - number ? set.items[i - 1].last : above;
}

uint64_t tk_spans_rank(tk_spans set, uint64_t limit) {
    uint64_t rank = 0;
    for (size_t i = 0; i < set.count && set.items[i].first < limit; i++)
        rank += TK_MIN(set.items[i].last, limit - 1) - set.items[i].first + 1;
    return rank;
}

uint64_t tk_spans_size(tk_spans set) {
    uint64_t size = 0;
    for (size_t i = 0; i < set.count; i++)
        size += set.items[i].last - set.items[i].first + 1;
    return size;
}
