#include "rules/table.h"

#include <stdlib.h>
#include <string.h>

/* ---- The perfect hash ---- */

enum {
    MOST_DIRECT_VALUES = 128,
    LARGEST_DIRECT_TABLE = 1024,
    DIRECT_TRIES = 100,
    /* The table is at most half full, so each try suits a bucket of n values with a chance of about 2^-n. */
    BUCKET_TRIES = 1 << 12
};

typedef struct hash_builder {
    tk_hash_table *table;
    tk_arena *arena;
    const tk_ballot *ballots;
    size_t count, size;
    uint32_t *first, *next; /* each bucket's ballots, as a list; links count from 1, and 0 ends it */
    uint64_t seed;
} hash_builder;

static uint64_t random_multiplier(hash_builder *builder) {
    builder->seed = builder->seed * UINT64_C(6364136223846793005) + UINT64_C(0x9E3779B97F4A7C15);
    return (builder->seed ^ builder->seed >> 32) | 1;
}

/* Fills the bucket's slots, or leaves them as they were. */
static bool try_bucket(const hash_builder *builder, uint32_t first) {
    for (uint32_t link = first; link; link = builder->next[link]) {
        const tk_ballot *ballot = &builder->ballots[link - 1];
        tk_hash_slot *slot = tk_hash_table_slot(builder->table, ballot->span.low);
        if (slot->vote && slot->value != ballot->span.low) {
            for (; first != link; first = builder->next[first])
                tk_hash_table_slot(builder->table, builder->ballots[first - 1].span.low)->vote = 0;
            return false;
        }
        *slot = (tk_hash_slot){ballot->span.low, slot->vote | ballot->vote};
    }
    return true;
}

static bool place_bucket(hash_builder *builder, size_t bucket) {
    for (int tries = 0; tries < BUCKET_TRIES; tries++) {
        builder->table->bucket_multipliers[bucket] = random_multiplier(builder);
        if (try_bucket(builder, builder->first[bucket]))
            return true;
    }
    return false;
}

static bool try_table(hash_builder *builder) {
    tk_hash_table *table = builder->table;
    table->multiplier = random_multiplier(builder);
    memset(table->slots, 0, builder->size * sizeof *table->slots);
    memset(builder->first, 0, builder->size * sizeof *builder->first);
    for (uint32_t link = 1; link <= builder->count; link++) {
        uint32_t *first =
            &builder->first[builder->ballots[link - 1].span.low * table->multiplier >> table->shift];
        builder->next[link] = *first;
        *first = link;
    }
    /* Bucket 0 goes first, as it must: it has the value 0, which no multiplier can move out of slot 0. */
    for (size_t bucket = 0; bucket < builder->size; bucket++)
        if (!place_bucket(builder, bucket))
            return false;
    return true;
}

/* Takes all the values as one bucket, and grows the table until a multiplier suits them. */
static bool try_direct(hash_builder *builder, unsigned shift) {
    tk_hash_slot slots[LARGEST_DIRECT_TABLE];
    tk_hash_table *table = builder->table;
    *table = (tk_hash_table){.slots = slots};
    for (uint32_t link = 1; link <= builder->count; link++)
        builder->next[link] = link - 1;
    for (table->shift = shift; UINT64_MAX >> table->shift < LARGEST_DIRECT_TABLE; table->shift--) {
        memset(slots, 0, ((UINT64_MAX >> table->shift) + 1) * sizeof *slots);
        for (int tries = 0; tries < DIRECT_TRIES; tries++) {
            table->multiplier = random_multiplier(builder);
            if (try_bucket(builder, builder->count)) {
                table->slots =
                    tk_arena_copy(builder->arena, slots, (UINT64_MAX >> table->shift) + 1, sizeof *slots);
                return true;
            }
        }
    }
    return false;
}

static void build_with_buckets(hash_builder *builder, unsigned shift) {
    uint64_t *multipliers = tk_arena_alloc(builder->arena, builder->size, sizeof *multipliers);
    tk_hash_slot *slots = multipliers ? tk_arena_alloc(builder->arena, builder->size, sizeof *slots) : NULL;
    *builder->table = (tk_hash_table){.shift = shift, .bucket_multipliers = multipliers, .slots = slots};
    while (slots && !try_table(builder))
        continue;
}

bool tk_hash_table_build(tk_hash_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena) {
    unsigned shift = __builtin_clzll(2 * count - 1);
    hash_builder builder = {table, arena, ballots, count, .size = (UINT64_MAX >> shift) + 1};
    builder.first = tk_alloc(&arena->allocator, builder.size + count + 1, sizeof *builder.first);
    if (!builder.first)
        return false;
    builder.next = builder.first + builder.size;
    if (count > MOST_DIRECT_VALUES || !try_direct(&builder, shift))
        build_with_buckets(&builder, shift);
    tk_free(&arena->allocator, builder.first);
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
