#include "base/hash.h"

#include <string.h>

enum {
    MOST_DIRECT_VALUES = 128,
    LARGEST_DIRECT_TABLE = 1024,
    DIRECT_TRIES = 100,
    /* The table is at most half full, so each try suits a bucket of n values with a chance over 2^-n. */
    BUCKET_TRIES = 1 << 14
};

/* A link is an item's index plus 1, and 0 is none. */
typedef struct hash_builder {
    tk_perfect_hash *hash;
    const char *items;
    size_t count, item_size;
    uint32_t *owners;       /* of each slot */
    uint32_t *first, *next; /* each bucket's items, as a list */
    uint64_t seed;
} hash_builder;

uint64_t tk_next_multiplier(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(0x9E3779B97F4A7C15);
    return (*seed ^ *seed >> 32) | 1;
}

static uint64_t value_of(const hash_builder *builder, uint32_t link) {
    return *(const uint64_t *)(builder->items + (link - 1) * builder->item_size);
}

static uint32_t *owner_of_slot(const hash_builder *builder, uint32_t link) {
    return &builder->owners[tk_perfect_hash_slot(builder->hash, value_of(builder, link))];
}

/* Takes the bucket's slots, or leaves them as they were. */
static bool try_bucket(const hash_builder *builder, uint32_t first) {
    for (uint32_t link = first; link; link = builder->next[link]) {
        uint32_t *owner = owner_of_slot(builder, link);
        if (*owner && value_of(builder, *owner) != value_of(builder, link)) {
            for (; first != link; first = builder->next[first])
                *owner_of_slot(builder, first) = 0;
            return false;
        }
        *owner = link;
    }
    return true;
}

static bool find_multiplier(hash_builder *builder, uint64_t *multiplier, uint32_t first, int tries) {
    for (; tries > 0; tries--) {
        *multiplier = tk_next_multiplier(&builder->seed);
        if (try_bucket(builder, first))
            return true;
    }
    return false;
}

/* Takes all the values as one bucket, and grows the table until a multiplier suits them. */
static bool try_direct(hash_builder *builder) {
    tk_perfect_hash *hash = builder->hash;
    for (uint32_t link = 1; link <= builder->count; link++)
        builder->next[link] = link - 1;
    for (; tk_perfect_hash_size(hash) <= LARGEST_DIRECT_TABLE; hash->shift--)
        if (find_multiplier(builder, &hash->multiplier, (uint32_t)builder->count, DIRECT_TRIES))
            return true;
    return false;
}

static bool try_buckets(hash_builder *builder) {
    tk_perfect_hash *hash = builder->hash;
    size_t size = tk_perfect_hash_size(hash), buckets = size / TK_SLOTS_PER_BUCKET;
    hash->multiplier = tk_next_multiplier(&builder->seed);
    memset(builder->owners, 0, size * sizeof *builder->owners);
    memset(builder->first, 0, buckets * sizeof *builder->first);
    for (uint32_t link = 1; link <= builder->count; link++) {
        size_t bucket = (value_of(builder, link) * hash->multiplier >> hash->shift) / TK_SLOTS_PER_BUCKET;
        builder->next[link] = builder->first[bucket];
        builder->first[bucket] = link;
    }
    for (size_t bucket = 0; bucket < buckets; bucket++)
        if (!find_multiplier(builder, &hash->bucket_multipliers[bucket], builder->first[bucket],
                             BUCKET_TRIES))
            return false;
    return true;
}

bool tk_perfect_hash_build(tk_perfect_hash *hash, const void *items, size_t count, size_t item_size,
                           tk_arena *arena) {
    const tk_perfect_hash smallest = {.shift =
                                          __builtin_clzll(2 * TK_MAX(count, TK_SLOTS_PER_BUCKET / 2) - 1)};
    size_t size = tk_perfect_hash_size(&smallest), buckets = size / TK_SLOTS_PER_BUCKET;
    size_t most_slots = TK_MAX(size, LARGEST_DIRECT_TABLE);
    uint32_t *links = tk_alloc(&arena->allocator, most_slots + buckets + count + 1, sizeof *links);
    if (!links)
        return false;
    hash_builder builder = {
        hash, items, count, item_size, links, links + most_slots, links + most_slots + buckets, 0};
    *hash = smallest;
    bool is_direct = count <= MOST_DIRECT_VALUES && try_direct(&builder);
    if (!is_direct) {
        *hash = smallest;
        hash->bucket_multipliers = tk_arena_alloc(arena, buckets, sizeof *hash->bucket_multipliers);
        while (hash->bucket_multipliers && !try_buckets(&builder))
            continue;
    }
    tk_free(&arena->allocator, links);
    return is_direct || hash->bucket_multipliers;
}
