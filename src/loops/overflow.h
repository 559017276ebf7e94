/* Converting as the 950 does: to and from its 8- and 4-bit floats too, with a choice of what overflow gives.
 */
#ifndef TK_LOOPS_OVERFLOW_H
#define TK_LOOPS_OVERFLOW_H

#include "loops/convert.h"
#include "types/sets.h"

typedef enum tk_overflow {
    TK_OVERFLOW_ESCAPES,       /* an integer keeps its low bits; a float is infinite, or else NaN */
    TK_OVERFLOW_CLAMPS,        /* and NaN gives 0; but float32 and float64 never clamp */
    TK_OVERFLOW_CLAMPS_NUMBERS /* and NaN stays, in an 8-bit float */
} tk_overflow;

static inline bool tk_is_integer(tk_dtype dtype) {
    return TK_DTYPE_BIT(dtype) & (TK_INTEGERS | TK_DTYPE_BIT(TK_INT4));
}

/* `dst` may start at `src` if its elements are no wider. */
void tk_convert_as_device(const tk_conversion *conversion, tk_overflow overflow, void *dst, const void *src,
                          size_t count);

#endif
