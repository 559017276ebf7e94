/* Sets of dtypes, as constants. */
#ifndef TK_TYPES_SETS_H
#define TK_TYPES_SETS_H

#include <tilekey/types.h>

#define TK_SET2(a, b) (TK_DTYPE_BIT(a) | TK_DTYPE_BIT(b))
#define TK_BOOLS TK_DTYPE_BIT(TK_BOOL)
#define TK_INTEGERS                                                                                          \
    (TK_SET2(TK_INT8, TK_UINT8) | TK_SET2(TK_INT16, TK_UINT16) | TK_SET2(TK_INT32, TK_UINT32) |              \
     TK_SET2(TK_INT64, TK_UINT64))
#define TK_FLOATS (TK_SET2(TK_FLOAT16, TK_BFLOAT16) | TK_SET2(TK_FLOAT32, TK_FLOAT64))
#define TK_COMPLEXES (TK_DTYPE_BIT(TK_COMPLEX32) | TK_SET2(TK_COMPLEX64, TK_COMPLEX128))
#define TK_REALS (TK_INTEGERS | TK_FLOATS)
#define TK_NUMBERS (TK_REALS | TK_COMPLEXES)

#endif
