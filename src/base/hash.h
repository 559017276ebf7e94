/* A perfect hash gives each of some 64-bit values a slot of its own, in a table that its user keeps. Any
 * other value gets some slot too. No branch depends on the value. */
#ifndef TK_BASE_HASH_H
#define TK_BASE_HASH_H

#include "base/arena.h"

enum { TK_SLOTS_PER_BUCKET = 4 };

/* The top bits of value * multiplier pick the slot. Among many values no multiplier is lucky enough. Then
 * they pick a bucket instead, whose own multiplier picks the slot. */
typedef struct tk_perfect_hash {
    uint64_t multiplier;
    unsigned shift;
    uint64_t *bucket_multipliers; /* or NULL */
} tk_perfect_hash;

/* The values are the first members of `count` items, and may repeat. False if memory runs out. */
bool tk_perfect_hash_build(tk_perfect_hash *hash, const void *items, size_t count, size_t item_size,
                           tk_arena *arena);

static inline size_t tk_perfect_hash_size(const tk_perfect_hash *hash) {
    return (size_t)(UINT64_MAX >> hash->shift) + 1;
}

static inline size_t tk_perfect_hash_slot(const tk_perfect_hash *hash, uint64_t value) {
    size_t slot = value * hash->multiplier >> hash->shift;
    if (hash->bucket_multipliers) {
        /* The sum lets a bucket reach every slot, even if its values are 0 or have only high bits. */
        uint64_t multiplier = hash->bucket_multipliers[slot / TK_SLOTS_PER_BUCKET];
        slot = (value + multiplier) * multiplier >> hash->shift;
    }
    return slot;
}

/* The next of a fixed sequence of odd numbers to try. */
uint64_t tk_next_multiplier(uint64_t *seed);

#endif
