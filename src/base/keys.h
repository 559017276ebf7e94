/* Keys as a sorted array. */
#ifndef TK_BASE_KEYS_H
#define TK_BASE_KEYS_H

#include <tilekey/base.h>

/* Sorts the keys, drops repeats, and returns how many are left. */
size_t tk_sort_keys(uint64_t *keys, size_t count);

/* How many of the sorted keys are below `key`. */
size_t tk_keys_below(const uint64_t *keys, size_t count, uint64_t key);

static inline bool tk_keys_hold(const uint64_t *keys, size_t count, uint64_t key) {
    size_t place = tk_keys_below(keys, count, key);
    return place < count && keys[place] == key;
}

#endif
