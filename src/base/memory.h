/* Allocation through the caller's allocator. A zeroed tk_allocator means realloc and free. */
#ifndef TK_BASE_MEMORY_H
#define TK_BASE_MEMORY_H

#include <tilekey/base.h>

#define TK_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TK_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline size_t tk_round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

/* The allocator that an option struct names, as a value for a handle to keep. */
static inline tk_allocator tk_allocator_or_default(const tk_allocator *given) {
    return given ? *given : (tk_allocator){0};
}

/* `count` zeroed items. NULL means failure, even when `count` is 0. */
void *tk_alloc(const tk_allocator *allocator, size_t count, size_t item_size);

/* `allocator` may lie inside `block`. */
void tk_free(const tk_allocator *allocator, void *block);

/* `size` bytes on a cache line, not zeroed. */
void *tk_alloc_aligned(const tk_allocator *allocator, size_t size);
void tk_free_aligned(const tk_allocator *allocator, void *block);

/* A growing array, which starts zeroed. Free it with tk_free(allocator, array.items). */
#define TK_ARRAY(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Both give false, and leave the array as it was, when memory runs out. */
#define TK_RESERVE(allocator, array, needed)                                                                 \
    ((needed) <= (array)->capacity ||                                                                        \
     tk_grow(allocator, &(array)->items, &(array)->capacity, needed, sizeof(__typeof__(*(array)->items))))
#define TK_PUSH(allocator, array, ...)                                                                       \
    (TK_RESERVE(allocator, array, (array)->count + 1) &&                                                     \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

bool tk_grow(const tk_allocator *allocator, void *items_address, size_t *capacity, size_t needed,
             size_t item_size);

#endif
