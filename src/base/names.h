/* A hash table from names to pointers. It starts zeroed, and does not copy the names. */
#ifndef TK_BASE_NAMES_H
#define TK_BASE_NAMES_H

#include "base/memory.h"

typedef struct tk_name {
    const char *text; /* NULL in an unused slot */
    uint32_t length;
    uint32_t hash;
    void *value;
} tk_name;

typedef struct tk_names {
    tk_name *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
} tk_names;

/* The value stored under a name, or NULL. */
void *tk_names_get(const tk_names *names, const char *text, size_t length);

/* The entry for a name, added with a NULL value if it is new. It is valid until the next call of this
 * function. NULL when memory runs out. */
tk_name *tk_names_enter(tk_names *names, const tk_allocator *allocator, const char *text, size_t length);

void tk_names_free(tk_names *names, const tk_allocator *allocator);

/* Whether `name` is `qualified` with some of its namespaces left out. */
bool tk_name_is_short_for(const char *name, const char *qualified);

#endif
