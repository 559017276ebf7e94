#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, FIRST_CAPACITY = 8, LARGE = 1 << 16 };

/* 0 if it is too large. An empty block gets a byte, since to an allocator 0 means "free". */
static size_t block_size(size_t count, size_t item_size) {
    size_t size;
    return __builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX ? 0 : TK_MAX(size, 1);
}

static void *resize(const tk_allocator *allocator, void *block, size_t count, size_t item_size) {
    size_t size = block_size(count, item_size);
    if (size == 0)
        return NULL;
    return allocator->reallocate ? allocator->reallocate(allocator->context, block, size)
                                 : realloc(block, size);
}

void *tk_alloc(const tk_allocator *allocator, size_t count, size_t item_size) {
    /* calloc leaves fresh pages alone, and most of a large shadow is never touched. */
    if (!allocator->reallocate && block_size(count, item_size) >= LARGE)
        return calloc(count, item_size);
    void *block = resize(allocator, NULL, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void tk_free(const tk_allocator *allocator, void *block) {
    if (!block)
        return;
    if (allocator->reallocate)
        allocator->reallocate(allocator->context, block, 0);
    else
        free(block);
}

/* The byte before an aligned block holds its distance from the start of the allocation. */
void *tk_alloc_aligned(const tk_allocator *allocator, size_t size) {
    unsigned char *start = size <= PTRDIFF_MAX ? resize(allocator, NULL, size + CACHE_LINE, 1) : NULL;
    if (!start)
        return NULL;
    size_t distance = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    start[distance - 1] = (unsigned char)distance;
    return start + distance;
}

void tk_free_aligned(const tk_allocator *allocator, void *block) {
    unsigned char *bytes = block;
    if (bytes)
        tk_free(allocator, bytes - bytes[-1]);
}

bool tk_grow(const tk_allocator *allocator, void *items_address, size_t *capacity, size_t needed,
             size_t item_size) {
    size_t grown = TK_MAX(*capacity * 2, FIRST_CAPACITY);
    grown = TK_MAX(grown, needed);

    void *items;
    memcpy(&items, items_address, sizeof items);
    items = resize(allocator, items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
