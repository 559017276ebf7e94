#include "map.h"

#include <unordered_map>

using Map = std::unordered_map<uint64_t, size_t>;

void *peer_map_new() {
    return new Map;
}

void peer_map_add(void *map, uint64_t key, size_t selection) {
    static_cast<Map *>(map)->emplace(key, selection);
}

void peer_map_free(void *map) {
    delete static_cast<Map *>(map);
}

uint64_t peer_map_sum(const void *map, const uint64_t *keys, size_t count) {
    const Map &selections = *static_cast<const Map *>(map);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        auto found = selections.find(keys[i]);
        sum += found == selections.end() ? 0 : found->second;
    }
    return sum;
}
