/* An arena: many allocations that are freed together, so that a half-built object needs no unwinding. */
#ifndef TK_BASE_ARENA_H
#define TK_BASE_ARENA_H

#include "base/memory.h"

/* A plain value: a handle can live in its own arena and keep the arena as a field. */
typedef struct tk_arena {
    tk_allocator allocator;
    struct tk_arena_chunk *chunks;
    char *next;
    size_t left; /* bytes at `next` */
    size_t size; /* of all chunks together */
} tk_arena;

static inline tk_arena tk_arena_new(const tk_allocator *allocator) {
    return (tk_arena){.allocator = tk_allocator_or_default(allocator)};
}

/* Each of these gives NULL only when memory runs out. */
void *tk_arena_alloc(tk_arena *arena, size_t count, size_t item_size); /* zeroed */
void *tk_arena_copy(tk_arena *arena, const void *items, size_t count, size_t item_size);
char *tk_arena_string(tk_arena *arena, const char *text);
char *tk_arena_substring(tk_arena *arena, const char *text, size_t length);
char *tk_arena_format(tk_arena *arena, const char *format, ...) TK_PRINTF(2, 3);

/* Leaves the arena empty and usable. `arena` may lie inside its own memory. */
void tk_arena_free(tk_arena *arena);

#endif
