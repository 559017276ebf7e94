/* The real dtypes of 8 bits or fewer. */
#ifndef TK_TYPES_MINIFLOAT_H
#define TK_TYPES_MINIFLOAT_H

#include <tilekey/types.h>

double tk_minifloat_value(tk_dtype dtype, unsigned code);

double tk_minifloat_largest(tk_dtype dtype);

/* A magnitude rounds up once it lies `threshold` of the way to the next value. */
typedef struct tk_minifloat_rounding {
    double threshold;
    bool ties_to_even;
} tk_minifloat_rounding;

/* Gives one of the dtype's finite values, an infinity for what overflows, or the NaN that it was given. */
double tk_minifloat_round(tk_dtype dtype, double value, tk_minifloat_rounding rounding);

/* The code of such a result. False if the dtype has none. */
bool tk_minifloat_exact_code(tk_dtype dtype, double value, unsigned *code);

/* The code of the nearest value. False for a NaN, an overflow or a sign that the dtype has no code for. */
bool tk_minifloat_code(tk_dtype dtype, double value, unsigned *code);

#endif
