/* How each family of chips behaves, where that concerns more than one call. What it has of a single call is
 * in that call's row. */
#ifndef TK_CORE_FAMILIES_H
#define TK_CORE_FAMILIES_H

#include <tilekey/platform.h>

typedef struct tk_family_rules {
    uint32_t flag_ids;      /* between two pipes; a queue's buffer takes one */
    uint32_t free_flag_ids; /* the rest are kept for the system */
    uint64_t most_global_gap;
    bool lacks_vector_flag;    /* from V to V, which elsewhere is a barrier */
    bool lacks_scalar_barrier; /* the vendor's code refuses one; elsewhere only its reference does */
    bool lacks_counter_mask;
    bool has_atomic_extremes;
    bool refuses_empty_calls; /* a copy of nothing, or a mask of no lanes */
    /* Its vector calls are loops over registers. They need no barrier between them, a count form leaves the
     * mask alone, and Compare obeys the mask. */
    bool has_registers;
    bool nan_is_unequal;          /* elsewhere a NaN fails even that comparison */
    bool leaves_tail_mask;        /* after a count form */
    bool flushes_only_on_request; /* the compiler is known to add no flush of the scalar cache */
} tk_family_rules;

extern const tk_family_rules tk_families[];

#endif
