/* The real dtypes of 8 bits or fewer. */
#ifndef TK_TYPES_MINIFLOAT_H
#define TK_TYPES_MINIFLOAT_H

#include <tilekey/types.h>

double tk_minifloat_value(tk_dtype dtype, unsigned code);

/* The code of the nearest value. False for a NaN, an overflow or a sign that the dtype has no code for. */
bool tk_minifloat_code(tk_dtype dtype, double value, unsigned *code);

#endif
