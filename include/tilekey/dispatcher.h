/* Dispatchers: from a key to the host's own value for its kernel, and the struct that its TilingData has.
 *
 * Make one from an outline, whether of C++ sources or of a template and rules. It asks `bind` for the value
 * of each kernel once, and from then on a key costs a perfect hash. Unlike tk_rules_lookup, which has a
 * default for any key, a dispatcher refuses a key that has no kernel.
 *
 * A dispatcher never changes, and everything that it returns lives as long as it does. */
#ifndef TILEKEY_DISPATCHER_H
#define TILEKEY_DISPATCHER_H

#include <tilekey/outline.h>

TK_BEGIN_DECLS

#define TK_DISPATCHER_MAX_KEYS                                                                               \
    1048576 /* with `each_key`, or where a selection's struct depends on the key                             \
             */

/* What a key leads to. Each key that a kernel or the rules list has a target of its own. A template's keys
 * share one for each selection and struct, unless `each_key` is set.
 *
 * Only the library makes one, and later releases may add fields. */
typedef struct tk_dispatch_target {
    void *value;             /* what `bind` gave */
    const tk_struct *layout; /* NULL if the struct is not known, or has no layout in the outline */
    const char *struct_name; /* as tk_outline_struct_of gives it, so it may be NULL */
    uint64_t key;            /* the lowest of its keys */
    size_t selection;        /* of the template; SIZE_MAX without one */
} tk_dispatch_target;

/* Sets `*value`, which starts as NULL and stays the caller's to free. Return TK_NO_KERNEL if the host has no
 * kernel for the target, and its keys will be refused. Any other failure ends tk_dispatcher_new. `target`
 * lasts for this call, and its struct as long as the dispatcher. */
typedef tk_status tk_bind_fn(void *context, const tk_dispatch_target *target, void **value, tk_error *error);

typedef struct tk_dispatcher_desc {
    size_t struct_size;
    const tk_outline *outline; /* required; it may be freed afterwards */
    tk_bind_fn *bind;          /* NULL: every target is kept, with the value NULL */
    void *context;
    bool each_key; /* bind each of a template's keys, as for a kernel that is compiled for each */
} tk_dispatcher_desc;

#define TK_DISPATCHER_DESC_INIT TK_SIZED_INIT(tk_dispatcher_desc)

typedef struct tk_dispatcher tk_dispatcher;

/* Fails if the outline does not know all its keys, or if its rules are wrong at one of them. */
TK_API tk_status tk_dispatcher_new(const tk_dispatcher_desc *desc, const tk_options *options,
                                   tk_dispatcher **out, tk_error *error);
TK_API void tk_dispatcher_free(tk_dispatcher *dispatcher);

/* ---- Dispatching: none of these allocates ---- */

/* The key's target, or NULL if it is refused. */
TK_API const tk_dispatch_target *tk_dispatcher_lookup(const tk_dispatcher *dispatcher, uint64_t key);

/* The same for `count` keys. Returns how many were refused. */
TK_API size_t tk_dispatcher_lookup_many(const tk_dispatcher *dispatcher, const uint64_t *keys, size_t count,
                                        const tk_dispatch_target **targets);

/* TK_OK if the key has a target. Otherwise TK_NO_KERNEL, with the reason and the nearest key. Slow. */
TK_API tk_status tk_dispatcher_check_key(const tk_dispatcher *dispatcher, uint64_t key, tk_error *error);

TK_END_DECLS

#endif
