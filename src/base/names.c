#include "base/names.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

/* Eight bytes a step: names in operator sources are long. */
static uint32_t hash_of(const char *text, size_t length) {
    const uint64_t golden = 0x9E3779B97F4A7C15u;
    uint64_t hash = length, word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ word) * golden;
        hash ^= hash >> 32;
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)text[length - 1];
    hash = (hash ^ word) * golden;
    return (uint32_t)(((hash ^ hash >> 32) * golden) >> 32);
}

/* The slot that holds the name, or the unused one where it belongs. */
static tk_name *probe(const tk_names *names, const char *text, size_t length, uint32_t hash) {
    for (size_t i = hash;; i++) {
        tk_name *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->text)
            return slot;
        if (slot->hash == hash && slot->length == length && memcmp(slot->text, text, length) == 0)
            return slot;
    }
}

static bool grow(tk_names *names, const tk_allocator *allocator) {
    tk_names grown = {.capacity = TK_MAX(names->capacity * 2, FIRST_CAPACITY), .count = names->count};
    grown.slots = tk_alloc(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++) {
        const tk_name *name = &names->slots[i];
        if (name->text)
            *probe(&grown, name->text, name->length, name->hash) = *name;
    }
    tk_free(allocator, names->slots);
    *names = grown;
    return true;
}

void *tk_names_get(const tk_names *names, const char *text, size_t length) {
    return names->count ? probe(names, text, length, hash_of(text, length))->value : NULL;
}

tk_name *tk_names_enter(tk_names *names, const tk_allocator *allocator, const char *text, size_t length) {
    if (names->count >= names->capacity / 2 && !grow(names, allocator))
        return NULL;
    uint32_t hash = hash_of(text, length);
    tk_name *slot = probe(names, text, length, hash);
    if (!slot->text) {
        *slot = (tk_name){.text = text, .length = (uint32_t)length, .hash = hash};
        names->count++;
    }
    return slot;
}

void tk_names_free(tk_names *names, const tk_allocator *allocator) {
    tk_free(allocator, names->slots);
    *names = (tk_names){0};
}

bool tk_name_is_short_for(const char *name, const char *qualified) {
    size_t whole = strlen(qualified), length = strlen(name);
    return whole > length && qualified[whole - length - 1] == ':' &&
           strcmp(qualified + whole - length, name) == 0;
}
