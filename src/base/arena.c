#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SMALLEST_CHUNK = 960, LARGEST_CHUNK = 256 * 1024 };

struct tk_arena_chunk {
    struct tk_arena_chunk *older;
    alignas(max_align_t) char bytes[];
};

/* Chunks double, so a small handle stays small and a large one makes few allocations. */
static bool add_chunk(tk_arena *arena, size_t needed) {
    size_t size = TK_MIN(arena->size + SMALLEST_CHUNK, LARGEST_CHUNK);
    size = TK_MAX(size, needed);
    struct tk_arena_chunk *chunk = tk_alloc(&arena->allocator, 1, sizeof *chunk + size);
    if (!chunk)
        return false;
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->left = size;
    arena->size += size;
    return true;
}

void *tk_arena_alloc(tk_arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        return NULL;
    size = tk_round_up(TK_MAX(size, 1), alignof(max_align_t));
    if (size > arena->left && !add_chunk(arena, size))
        return NULL;
    void *block = arena->next;
    arena->next += size;
    arena->left -= size;
    return block;
}

void *tk_arena_copy(tk_arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = tk_arena_alloc(arena, count, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

char *tk_arena_substring(tk_arena *arena, const char *text, size_t length) {
    char *copy = tk_arena_alloc(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *tk_arena_string(tk_arena *arena, const char *text) {
    return tk_arena_substring(arena, text, strlen(text));
}

char *tk_arena_format(tk_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *text = length < 0 ? NULL : tk_arena_alloc(arena, (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void tk_arena_free(tk_arena *arena) {
    tk_arena old = *arena;
    *arena = tk_arena_new(&old.allocator);
    while (old.chunks) {
        struct tk_arena_chunk *chunk = old.chunks;
        old.chunks = chunk->older;
        tk_free(&old.allocator, chunk);
    }
}
