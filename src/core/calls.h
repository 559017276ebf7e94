/* The rows of the calls in core.h, and what a row says of a platform. The vector calls have their own table.
 */
#ifndef TK_CORE_CALLS_H
#define TK_CORE_CALLS_H

#include "core/call.h"

#include <tilekey/vector.h>

/* NULL for any other `op`. */
const tk_vector_call *tk_core_call_at(tk_vector_op op);

/* `families` has bit n for tk_family n. */
static inline bool tk_is_on(const tk_core *core, unsigned families) {
    return families >> core->platform->family & 1;
}

/* Begins a call that has no dtypes. In checked mode, fails if the platform lacks it. */
bool tk_call_begin_row(tk_core *core, tk_vector_op op, tk_pipe pipe);

/* In checked mode, fails unless the platform is a 950. `what` is such as "a Mutex". */
bool tk_call_needs_950(tk_core *core, const char *what);

/* Whether a remedy may name DataCopyPad. */
bool tk_has_padded_copy(const tk_core *core);

/* In checked mode, fails unless the platform has the call for `dtype`. */
bool tk_call_offered(tk_core *core, const tk_vector_call *call, tk_dtype dtype);

/* The same, and in any mode fails unless the host has it. */
bool tk_call_takes(tk_core *core, const tk_vector_call *call, tk_dtype dtype);

/* For messages about a view that may hold anything. */
const char *tk_dtype_name_or_unknown(tk_dtype dtype);

#endif
