/* What the core's copies need from the vector calls. */
#ifndef TK_CORE_VECTOR_COMBINE_H
#define TK_CORE_VECTOR_COMBINE_H

#include "core/call.h"

#include <tilekey/vector.h>

/* Adds `src` to `dst`, or keeps the larger or smaller. False if `dtype` has no arithmetic, which a `count`
 * of 0 merely asks. */
bool tk_vector_combine(tk_atomic mode, tk_dtype dtype, void *dst, const void *src, size_t count);

/* In checked mode, fails unless the table of calls gives the platform `op` for `dtype`. */
bool tk_vector_offered(tk_core *core, tk_vector_op op, tk_dtype dtype);

#endif
