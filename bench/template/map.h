/* A std::unordered_map from keys to selections. */
#ifndef TK_BENCH_TEMPLATE_MAP_H
#define TK_BENCH_TEMPLATE_MAP_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

void *peer_map_new(void);
void peer_map_add(void *map, uint64_t key, size_t selection);
void peer_map_free(void *map);

/* Adds up the keys' selections. The search is inlined into the loop, as it would be in a host. */
uint64_t peer_map_sum(const void *map, const uint64_t *keys, size_t count);

TK_END_DECLS

#endif
