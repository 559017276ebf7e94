#include "rules/table.h"

#include <stdlib.h>
#include <string.h>

/* ---- Hash and displace ---- */

/* The ballots of each bucket, as lists. Links count from 1, so that 0 ends a list. */
typedef struct buckets {
    uint32_t *first, *next;
    size_t count;
} buckets;

static tk_hash_slot *slot_for(const tk_hash_table *table, uint64_t value, uint32_t displacement) {
    return &table->slots[(value * table->multiplier >> table->slot_shift ^ displacement) & table->slot_mask];
}

static bool fits(const tk_hash_table *table, const tk_ballot *ballots, const buckets *lists, size_t bucket,
                 uint32_t displacement) {
    for (uint32_t link = lists->first[bucket]; link; link = lists->next[link])
        if (slot_for(table, ballots[link - 1].span.low, displacement)->vote)
            return false;
    return true;
}

/* False if two of the bucket's values share a slot, which no displacement can mend, or if nothing fits. */
static bool place_bucket(tk_hash_table *table, const tk_ballot *ballots, const buckets *lists,
                         size_t bucket) {
    uint32_t displacement = 0;
    for (uint32_t tries = 1; !fits(table, ballots, lists, bucket, displacement); tries++) {
        if (tries > table->slot_mask)
            return false;
        displacement = tries * 0x9E3779B1u; /* odd, so that it visits every slot, and in no pattern */
    }
    table->displacements[bucket] = displacement;
    for (uint32_t link = lists->first[bucket]; link; link = lists->next[link]) {
        const tk_ballot *ballot = &ballots[link - 1];
        tk_hash_slot *slot = slot_for(table, ballot->span.low, displacement);
        if (slot->vote && slot->value != ballot->span.low)
            return false;
        *slot = (tk_hash_slot){ballot->span.low, slot->vote | ballot->vote};
    }
    return true;
}

static bool place_all(tk_hash_table *table, const tk_ballot *ballots, size_t count, const buckets *lists) {
    memset(table->slots, 0, ((size_t)table->slot_mask + 1) * sizeof *table->slots);
    memset(lists->first, 0, lists->count * sizeof *lists->first);
    for (uint32_t link = 1; link <= count; link++) {
        uint32_t *first =
            &lists->first[ballots[link - 1].span.low * table->multiplier >> table->bucket_shift];
        lists->next[link] = *first;
        *first = link;
    }
    for (size_t bucket = 0; bucket < lists->count; bucket++)
        if (!place_bucket(table, ballots, lists, bucket))
            return false;
    return true;
}

bool tk_hash_table_build(tk_hash_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena) {
    unsigned bucket_bits = 64 - __builtin_clzll((count - 1) | 1), slot_bits = bucket_bits + 1;
    buckets lists = {.count = (size_t)1 << bucket_bits};
    *table = (tk_hash_table){
        .bucket_shift = 64 - bucket_bits,
        .slot_shift = 64 - bucket_bits - slot_bits,
        .slot_mask = 2 * lists.count - 1,
        .displacements = tk_arena_alloc(arena, lists.count, sizeof *table->displacements),
        .slots = tk_arena_alloc(arena, 2 * lists.count, sizeof *table->slots),
    };
    if (!table->displacements || !table->slots)
        return false;
    lists.first = tk_alloc(&arena->allocator, lists.count + count + 1, sizeof *lists.first);
    if (!lists.first)
        return false;
    lists.next = lists.first + lists.count;

    /* Whatever the values are, about every other odd multiplier works. */
    do
        table->multiplier =
            (table->multiplier * UINT64_C(6364136223846793005) + UINT64_C(0x9E3779B97F4A7C15)) | 1;
    while (!place_all(table, ballots, count, &lists));
    tk_free(&arena->allocator, lists.first);
    return true;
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

static void sweep(tk_range_table *table, const edge *edges, size_t count) {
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
    table->count = last + 1;
}

bool tk_range_table_build(tk_range_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena) {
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
    sweep(table, edges, edge_count);
    tk_free(&arena->allocator, edges);
    return true;
}
