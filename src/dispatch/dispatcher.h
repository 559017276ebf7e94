/* A dispatcher as the library holds it. */
#ifndef TK_DISPATCH_DISPATCHER_H
#define TK_DISPATCH_DISPATCHER_H

#include <tilekey/dispatcher.h>

#include "base/hash.h"

/* A target is NULL where the host bound nothing, and in a slot that no key has. */
typedef struct tk_key_slot {
    uint64_t key;
    const tk_dispatch_target *target;
} tk_key_slot;

struct tk_dispatcher {
    tk_perfect_hash hash;
    const tk_key_slot *by_key;               /* one of these two is NULL */
    const tk_dispatch_target **by_selection; /* which the template finds */
    tk_template *key_template;               /* or NULL */

    const char *name;
    const uint64_t *keys; /* those that are listed, ascending */
    size_t key_count;
    TK_ARRAY(tk_struct *) layouts; /* retained */
    tk_arena arena;
};

#endif
