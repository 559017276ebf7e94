/* Converting between any two dtypes of numbers, with one rounding. An integer destination saturates, and has
 * 0 for NaN. */
#ifndef TK_LOOPS_CONVERT_H
#define TK_LOOPS_CONVERT_H

#include <tilekey/vector.h>

#include "loops/loops.h"

typedef struct tk_conversion {
    tk_isa isa;
    tk_dtype from, to;
    tk_rounding mode;   /* from float32 or float64 to itself, any but TK_CAST_NONE gives whole numbers */
    const float *scale; /* if not NULL, multiplies on the way from int32 to float16, and replaces the mode */
} tk_conversion;

/* `dst` may start at `src` if its elements are no wider. An odd count of int4 spares the rest of its byte. */
void tk_convert(const tk_conversion *conversion, void *dst, const void *src, size_t count);

/* As NumPy rounds: to the nearest float, or toward 0 for an integer. */
void tk_cast_elements(void *dst, tk_dtype to, const void *src, tk_dtype from, size_t count);

/* `dtype` if it has a loop of this kind, and else the narrowest float that has. */
static inline tk_dtype tk_loop_dtype(tk_isa isa, tk_loop_kind kind, tk_dtype dtype) {
    return tk_loop_for(isa, kind, dtype)        ? dtype
           : dtype == TK_COMPLEX32              ? TK_COMPLEX64
           : tk_loop_for(isa, kind, TK_FLOAT32) ? TK_FLOAT32
                                                : TK_FLOAT64;
}

/* Runs a loop for `wide` on lanes of the narrower `dtype`. */
void tk_loop_widened(tk_loop *loop, tk_dtype wide, tk_dtype dtype, const tk_lanes *lanes);

/* The dtype of a complex number's parts; any other dtype is its own. */
tk_dtype tk_part_dtype(tk_dtype dtype);

/* ---- The loops behind them, for the common pairs ---- */

static inline bool tk_is_nearest(tk_rounding mode) {
    return mode == TK_CAST_NONE || mode == TK_CAST_RINT;
}

typedef tk_loop *tk_loops_by_pair[TK_LOOP_DTYPES][TK_LOOP_DTYPES]; /* from, to */

/* The plain ones round as NumPy does. The others obey `mode`. */
TK_DECLARE_VARIANTS(tk_loops_by_pair, tk_plain_conversions);
TK_DECLARE_VARIANTS(tk_loops_by_pair, tk_rounding_conversions);

#endif
