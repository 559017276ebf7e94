#include "template/finder.h"

#include <stdlib.h>

#include "template/model.h"

/* How many combinations may be hashed. Real templates need a few thousand at most. */
enum { BASE_ENTRIES = 4096, ENTRIES_PER_SELECTION = 256, MOST_ENTRIES = 1 << 16 };

typedef TK_ARRAY(tk_finder_entry) entry_list;

typedef struct finder_builder {
    const tk_template *tpl;
    uint64_t mask;
    entry_list entries;
} finder_builder;

static uint64_t bits_of(const tk_param *param) {
    return tk_low_bits(param->bits) << param->shift;
}

/* The low bits of a field's codes that are not hashed, which may be all of them. */
static uint64_t unhashed_bits(const finder_builder *builder, size_t field) {
    return tk_param_code(&builder->tpl->params[field], ~builder->mask);
}

/* ---- Choosing the bits ---- */

/* How many numbers the hashed bits of a selection's field can hold, or a few more. */
static double part_count(const finder_builder *builder, size_t selection, size_t field) {
    uint64_t unhashed = unhashed_bits(builder, field);
    if (!(builder->mask & bits_of(&builder->tpl->params[field])))
        return 1;
    tk_spans set = builder->tpl->boxes[selection].fields[field];
    int dropped = __builtin_popcountll(unhashed);
    double count = 0;
    for (size_t i = 0; i < set.count; i++)
        count += (double)((set.items[i].last >> dropped) - (set.items[i].first >> dropped)) + 1;
    return count;
}

/* Hashes the cheapest field that tells two selections apart, unless one that does is hashed already. */
static void tell_apart(finder_builder *builder, const tk_box *a, const tk_box *b, const double *costs) {
    const tk_template *tpl = builder->tpl;
    size_t cheapest = SIZE_MAX;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        uint64_t shared;
        if (tk_spans_meet(a->fields[i], b->fields[i], &shared))
            continue;
        if (builder->mask & bits_of(&tpl->params[i]))
            return;
        if (cheapest == SIZE_MAX || costs[i] < costs[cheapest])
            cheapest = i;
    }
    builder->mask |= bits_of(&tpl->params[cheapest]);
}

static void choose_fields(finder_builder *builder) {
    const tk_template *tpl = builder->tpl;
    const tk_box *end = tpl->boxes + tpl->selection_count;
    double costs[TK_TEMPLATE_MAX_PARAMS] = {0};
    for (const tk_box *box = tpl->boxes; box < end; box++) {
        for (size_t i = 0; i < tpl->grid.count; i++) {
            costs[i] += (double)tk_spans_size(box->fields[i]);
            builder->mask |= box->fields[i].count > 1 ? bits_of(&tpl->params[i]) : 0;
        }
    }
    for (const tk_box *a = tpl->boxes; a < end; a++)
        for (const tk_box *b = tpl->boxes; b < a; b++)
            if (!((a->lowest ^ b->lowest) & a->fixed_mask & b->fixed_mask & builder->mask))
                tell_apart(builder, a, b, costs);
}

/* If there would be too many entries, leaves out the lowest bit of the field that makes the most of them. */
static bool coarsen(finder_builder *builder) {
    const tk_template *tpl = builder->tpl;
    double entries = 0, parts[TK_TEMPLATE_MAX_PARAMS] = {0};
    for (size_t s = 0; s < tpl->selection_count; s++) {
        double product = 1;
        for (size_t i = 0; i < tpl->grid.count; i++) {
            double count = part_count(builder, s, i);
            product *= count;
            parts[i] += count;
        }
        entries += product;
    }
    if (entries <= (double)TK_MIN(BASE_ENTRIES + ENTRIES_PER_SELECTION * tpl->selection_count, MOST_ENTRIES))
        return false;
    size_t widest = 0;
    for (size_t i = 1; i < tpl->grid.count; i++)
        widest = parts[i] > parts[widest] ? i : widest;
    uint64_t hashed = builder->mask & bits_of(&tpl->params[widest]);
    builder->mask ^= hashed & -hashed;
    return true;
}

/* ---- Entries ---- */

/* Continues `entry` with each combination of its selection's hashed bits in the fields from `field` on. */
static bool add_entries(finder_builder *builder, tk_finder_entry entry, size_t field) {
    const tk_template *tpl = builder->tpl;
    if (field == tpl->grid.count) {
        entry.hashed = entry.hull.lowest & builder->mask;
        return TK_PUSH(&tpl->arena.allocator, &builder->entries, entry);
    }
    tk_spans set = tpl->boxes[entry.selection].fields[field];
    uint64_t unhashed = unhashed_bits(builder, field), first;
    for (uint64_t from = 0; tk_spans_seek(set, from, &first);) {
        uint64_t end = first | unhashed;
        size_t span = TK_FIRST_REACHING(set.items, set.count, last, first);
        uint64_t last = TK_MIN(end, set.items[set.count - 1].last);
        tk_finder_entry longer = entry;
        if (span + 1 < set.count && set.items[span + 1].first <= end)
            longer.has_gaps = true;
        else
            last = TK_MIN(end, set.items[span].last);
        longer.hull.lowest |= first << tpl->grid.shifts[field];
        longer.hull.extent |= (last - first) << tpl->grid.shifts[field];
        if (!add_entries(builder, longer, field + 1))
            return false;
        if (__builtin_add_overflow(end, 1, &from))
            break;
    }
    return true;
}

static int by_hashed_bits(const void *a, const void *b) {
    uint64_t left = ((const tk_finder_entry *)a)->hashed, right = ((const tk_finder_entry *)b)->hashed;
    return (left > right) - (left < right);
}

/* Moves the doubtful entries to the finder's own list. */
static bool set_doubtful_aside(tk_template *tpl, entry_list *list) {
    tk_finder_entry *entries = list->items;
    qsort(entries, list->count, sizeof *entries, by_hashed_bits);
    entry_list doubtful = {0};
    size_t settled = 0;
    bool ok = true, repeats_last = false;
    for (size_t i = 0; ok && i < list->count; i++) {
        bool is_repeated = i + 1 < list->count && entries[i + 1].hashed == entries[i].hashed;
        if (repeats_last || is_repeated || entries[i].has_gaps)
            ok = TK_PUSH(&tpl->arena.allocator, &doubtful, entries[i]);
        else
            entries[settled++] = entries[i];
        repeats_last = is_repeated;
    }
    list->count = settled;
    tpl->finder.doubtful =
        ok ? tk_arena_copy(&tpl->arena, doubtful.items, doubtful.count, sizeof *entries) : NULL;
    tpl->finder.doubtful_count = doubtful.count;
    tk_free(&tpl->arena.allocator, doubtful.items);
    return tpl->finder.doubtful != NULL;
}

static bool fill_slots(tk_template *tpl, const entry_list *list) {
    tk_perfect_hash *hash = &tpl->finder.hash;
    if (!tk_perfect_hash_build(hash, list->items, list->count, sizeof *list->items, &tpl->arena))
        return false;
    size_t size = tk_perfect_hash_size(hash);
    tk_hull *hulls = tk_arena_alloc(&tpl->arena, size, sizeof *hulls);
    uint16_t *selections = tk_arena_alloc(&tpl->arena, size, sizeof *selections);
    if (!hulls || !selections)
        return false;
    for (size_t slot = 0; slot < size; slot++)
        hulls[slot].lowest = tpl->boxes[0].lowest;
    for (size_t i = 0; i < list->count; i++) {
        size_t slot = tk_perfect_hash_slot(hash, list->items[i].hashed);
        hulls[slot] = list->items[i].hull;
        selections[slot] = list->items[i].selection;
    }
    tpl->finder.hulls = hulls;
    tpl->finder.selections = selections;
    return true;
}

bool tk_finder_build(tk_template *tpl) {
    finder_builder builder = {.tpl = tpl};
    choose_fields(&builder);
    while (coarsen(&builder))
        continue;

    tpl->finder.mask = builder.mask;
    for (size_t i = 0; i < tpl->grid.count; i++)
        tpl->finder.field_starts |= (uint64_t)1 << tpl->grid.shifts[i];
    bool ok = true;
    for (size_t s = 0; ok && s < tpl->selection_count; s++)
        ok = add_entries(&builder, (tk_finder_entry){.selection = (uint16_t)s}, 0);
    ok = ok && set_doubtful_aside(tpl, &builder.entries) && fill_slots(tpl, &builder.entries);
    tk_free(&tpl->arena.allocator, builder.entries.items);
    return ok;
}

bool tk_finder_searches(const tk_template *tpl, uint64_t key, size_t *selection) {
    const tk_finder *finder = &tpl->finder;
    const tk_finder_entry *entry = finder->doubtful, *end = entry + finder->doubtful_count;
    entry += TK_FIRST_REACHING(entry, finder->doubtful_count, hashed, key & finder->mask);
    for (; entry < end && entry->hashed == (key & finder->mask); entry++) {
        *selection = entry->selection;
        if (tk_hull_has(&entry->hull, finder->field_starts, key) &&
            (!entry->has_gaps || tk_box_has(&tpl->grid, &tpl->boxes[entry->selection], key)))
            return true;
    }
    return false;
}
