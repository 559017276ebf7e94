#include "rules/table.h"

#include <stdlib.h>

/* ---- The perfect hash ---- */

_Static_assert(offsetof(tk_ballot, span.low) == 0, "the hash takes an item's first member");

bool tk_hash_table_build(tk_hash_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena) {
    if (!tk_perfect_hash_build(&table->hash, ballots, count, sizeof *ballots, arena))
        return false;
    table->slots = tk_arena_alloc(arena, tk_perfect_hash_size(&table->hash), sizeof *table->slots);
    for (const tk_ballot *ballot = ballots; table->slots && ballot < ballots + count; ballot++) {
        tk_hash_slot *slot = &table->slots[tk_perfect_hash_slot(&table->hash, ballot->span.low)];
        *slot = (tk_hash_slot){ballot->span.low, slot->vote | ballot->vote};
    }
    return table->slots != NULL;
}

/* ---- Ranges ---- */

/* Where a ballot starts or stops counting. */
typedef struct edge {
    uint64_t value;
    tk_vote vote;
    int change;
} edge;

static int compare_edges(const void *a, const void *b) {
    return TK_ORDER(((const edge *)a)->value, ((const edge *)b)->value);
}

/* An `|` that can be undone: for each bit, how many of the open ballots have it. */
typedef struct tally {
    int counts[32];
} tally;

static tk_vote count_edge(tally *open, const edge *crossed) {
    tk_vote vote = 0;
    for (int bit = 0; bit < 32; bit++) {
        open->counts[bit] += crossed->vote >> bit & 1 ? crossed->change : 0;
        vote |= (tk_vote)(open->counts[bit] > 0) << bit;
    }
    return vote;
}

/* Returns the number of stretches. */
static size_t sweep(tk_range_table *table, const edge *edges, size_t count) {
    tally open = {0};
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        tk_vote vote = count_edge(&open, &edges[i]);
        if ((i + 1 < count && edges[i + 1].value == edges[i].value) || vote == table->votes[last])
            continue;
        last += edges[i].value != 0;
        table->starts[last] = edges[i].value;
        table->votes[last] = vote;
    }
    return last + 1;
}

static bool build_guide(tk_range_table *table, size_t count, tk_arena *arena) {
    table->origin = count > 1 ? table->starts[1] - 1 : 0;
    uint64_t extent = table->starts[count - 1] - table->origin;
    while (extent >> table->cell_shift >= 4 * count)
        table->cell_shift++;
    table->last_cell = extent >> table->cell_shift;
    table->guide = tk_arena_alloc(arena, table->last_cell + 1, sizeof *table->guide);
    if (!table->guide)
        return false;

    for (uint64_t cell = 0; cell <= table->last_cell; cell++) {
        uint64_t low = table->origin + (cell << table->cell_shift);
        uint64_t high = cell == table->last_cell ? UINT64_MAX : low + (UINT64_C(1) << table->cell_shift) - 1;
        table->guide[cell] = tk_search(table->starts, count, low);
        uint32_t covered = tk_search(table->starts, count, high) - table->guide[cell] + 1;
        table->window = TK_MAX(table->window, covered);
    }
    for (uint64_t cell = 0; cell <= table->last_cell; cell++)
        table->guide[cell] = TK_MIN(table->guide[cell], count - table->window);
    return true;
}

bool tk_range_table_build(tk_range_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena) {
    *table = (tk_range_table){0};
    table->starts = tk_arena_alloc(arena, 2 * count + 1, sizeof *table->starts);
    table->votes = tk_arena_alloc(arena, 2 * count + 1, sizeof *table->votes);
    edge *edges =
        table->starts && table->votes ? tk_alloc(&arena->allocator, 2 * count, sizeof *edges) : NULL;
    if (!edges)
        return false;

    size_t edge_count = 0;
    for (size_t i = 0; i < count; i++) {
        edges[edge_count++] = (edge){ballots[i].span.low, ballots[i].vote, 1};
        if (ballots[i].span.high != UINT64_MAX)
            edges[edge_count++] = (edge){ballots[i].span.high + 1, ballots[i].vote, -1};
    }
    qsort(edges, edge_count, sizeof *edges, compare_edges);
    size_t stretches = sweep(table, edges, edge_count);
    tk_free(&arena->allocator, edges);
    return build_guide(table, stretches, arena);
}
