/* The reference count of a handle that many threads may retain and free. */
#ifndef TK_BASE_REFCOUNT_H
#define TK_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Counts the references beyond the first, so a zeroed handle starts with one. */
typedef struct tk_refcount {
    atomic_size_t extra;
} tk_refcount;

/* Takes `const`, because sharing a handle does not change what it means. */
static inline void tk_refcount_retain(const tk_refcount *count) {
    atomic_fetch_add_explicit(&((tk_refcount *)count)->extra, 1, memory_order_relaxed);
}

/* True for the caller that dropped the last reference. */
static inline bool tk_refcount_release(tk_refcount *count) {
    return atomic_fetch_sub_explicit(&count->extra, 1, memory_order_acq_rel) == 0;
}

#endif
