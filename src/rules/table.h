/* Tables from a part of the key to votes for structs. Searching them takes no branch that depends on the key.
 */
#ifndef TK_RULES_TABLE_H
#define TK_RULES_TABLE_H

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
    tk_span span;
    tk_vote vote;
} tk_ballot;

/* ---- Single values: a perfect hash ---- */

typedef struct tk_hash_slot {
    uint64_t value;
    tk_vote vote;
} tk_hash_slot;

/* The top bits of value * multiplier pick a bucket, and the bits below them a slot, which the bucket's
 * displacement moves to one that no other value has. */
typedef struct tk_hash_table {
    uint64_t multiplier;
    uint8_t bucket_shift, slot_shift;
    uint32_t slot_mask;
    uint32_t *displacements;
    tk_hash_slot *slots;
} tk_hash_table;

/* The ballots, at least one, are single values. False if memory runs out. */
bool tk_hash_table_build(tk_hash_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena);

static inline tk_vote tk_hash_table_find(const tk_hash_table *table, uint64_t value) {
    uint64_t hash = value * table->multiplier;
    uint32_t displacement = table->displacements[hash >> table->bucket_shift];
    const tk_hash_slot *slot = &table->slots[(hash >> table->slot_shift ^ displacement) & table->slot_mask];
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

/* Cuts all values into stretches, each with one vote. */
typedef struct tk_range_table {
    size_t count;
    uint64_t *starts;
    tk_vote *votes;
} tk_range_table;

/* The ballots may overlap. False if memory runs out. */
bool tk_range_table_build(tk_range_table *table, const tk_ballot *ballots, size_t count, tk_arena *arena);

static inline tk_vote tk_range_table_find(const tk_range_table *table, uint64_t value) {
    return table->votes[tk_search(table->starts, table->count, value)];
}

#endif
