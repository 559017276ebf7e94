/* Tables from a part of the key to votes for structs. No branch in their searches depends on the key. */
#ifndef TK_RULES_TABLE_H
#define TK_RULES_TABLE_H

#include "base/hash.h"
#include "rules/piece.h"

/* The low half is a struct's index, and the high half its complement. Votes combine with `|`: then 0 means
 * that nobody voted, whose index is the default's, and a bit set in both halves means a disagreement. */
typedef uint32_t tk_vote;

static inline tk_vote tk_vote_for(uint32_t index) {
    return index | ~index << 16;
}

static inline uint32_t tk_vote_index(tk_vote vote) {
    return vote & 0xFFFF;
}

static inline bool tk_vote_is_conflict(tk_vote vote) {
    return vote & vote >> 16;
}

/* What a table is built from. */
typedef struct tk_ballot {
    tk_probe_range span;
    tk_vote vote;
} tk_ballot;

/* ---- Single values: a perfect hash ---- */

typedef struct tk_hash_slot {
    uint64_t value;
    tk_vote vote; /* 0 in an empty slot */
} tk_hash_slot;

typedef struct tk_hash_table {
    tk_perfect_hash hash;
    tk_hash_slot *slots;
} tk_hash_table;

/* The ballots, at least one, are single values. False if memory runs out. */
bool tk_hash_table_build(tk_hash_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena);

static inline tk_vote tk_hash_table_find(const tk_hash_table *table, uint64_t value) {
    const tk_hash_slot *slot = &table->slots[tk_perfect_hash_slot(&table->hash, value)];
    return slot->vote & -(tk_vote)(slot->value == value);
}

/* ---- Ranges: a binary search ---- */

/* The last of the ascending `starts` that is at most `value`, or 0. */
static inline size_t tk_search(const uint64_t *starts, size_t count, uint64_t value) {
    const uint64_t *found = starts;
    for (size_t half; (half = count / 2); count -= half)
        found = found[half] <= value ? found + half : found;
    return found - starts;
}

/* Cuts all values into stretches, each with one vote. A guide of equal cells says where to start searching,
 * so ranges that are spread evenly take a step or two, and others no more than a plain search. */
typedef struct tk_range_table {
    uint64_t *starts;
    tk_vote *votes;
    uint64_t origin; /* of the cells */
    uint32_t *guide;
    uint32_t last_cell;
    uint32_t window; /* how many stretches a search must cover */
    unsigned cell_shift;
} tk_range_table;

/* The ballots may overlap. False if memory runs out. */
bool tk_range_table_build(tk_range_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena);

static inline tk_vote tk_range_table_find(const tk_range_table *table, uint64_t value) {
    uint64_t cell = (TK_MAX(value, table->origin) - table->origin) >> table->cell_shift;
    size_t first = table->guide[TK_MIN(cell, table->last_cell)];
    return table->votes[first + tk_search(table->starts + first, table->window, value)];
}

/* ---- Single values under many different masks: four tests at once ---- */

/* Every 64-bit processor can compare these lanes in one instruction, which is not so for wider ones. */
typedef uint32_t tk_quad __attribute__((vector_size(16)));

/* Index 0 has the low halves. A lane that is not in use has the vote 0. */
typedef struct tk_mask_tests {
    tk_quad masks[2], values[2];
    tk_quad votes;
} tk_mask_tests;

static inline void tk_mask_tests_set(tk_mask_tests *tests, size_t index, uint64_t mask, tk_ballot ballot) {
    for (int half = 0; half < 2; half++) {
        tests[index / 4].masks[half][index % 4] = (uint32_t)(mask >> 32 * half);
        tests[index / 4].values[half][index % 4] = (uint32_t)(ballot.span.low >> 32 * half);
    }
    tests[index / 4].votes[index % 4] = ballot.vote;
}

static inline tk_vote tk_mask_tests_find(const tk_mask_tests *tests, size_t count, uint64_t key) {
    tk_quad votes = {0};
    for (const tk_mask_tests *end = tests + (count + 3) / 4; tests < end; tests++)
        votes |= (tk_quad)(((tests->masks[0] & (uint32_t)key) == tests->values[0]) &
                           ((tests->masks[1] & (uint32_t)(key >> 32)) == tests->values[1])) &
                 tests->votes;
    votes |= (tk_quad){votes[2], votes[3], votes[0], votes[1]};
    return (votes | (tk_quad){votes[1], votes[0], votes[3], votes[2]})[0];
}

#endif
