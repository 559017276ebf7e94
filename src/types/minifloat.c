/* Encoding takes two steps: rounding to one of the dtype's values, and finding that value's code. */
#include "types/minifloat.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* The OCP layout: sign, biased exponent, mantissa, with subnormals. hifloat8 and e8m0 have only `largest`. */
typedef struct minifloat_format {
    int exponent_bits, mantissa_bits, bias;
    double largest;
} minifloat_format;

static minifloat_format format_of(tk_dtype dtype) {
    switch (dtype) {
    case TK_HIFLOAT8: return (minifloat_format){.largest = 32768};
    case TK_FLOAT8_E8M0: return (minifloat_format){.largest = 0x1p127};
    case TK_FLOAT8_E5M2: return (minifloat_format){5, 2, 15, 57344};
    case TK_FLOAT8_E4M3FN: return (minifloat_format){4, 3, 7, 448};
    case TK_FLOAT6_E3M2: return (minifloat_format){3, 2, 3, 28};
    case TK_FLOAT6_E2M3: return (minifloat_format){2, 3, 1, 7.5};
    case TK_FLOAT4_E2M1: return (minifloat_format){2, 1, 1, 6};
    default: return (minifloat_format){1, 2, 1, 1.75};
    }
}

double tk_minifloat_largest(tk_dtype dtype) {
    return format_of(dtype).largest;
}

/* ---- Decoding ---- */

static double ocp_value(tk_dtype dtype, unsigned code) {
    minifloat_format format = format_of(dtype);
    int exponent_bits = format.exponent_bits, mantissa_bits = format.mantissa_bits, bias = format.bias;
    unsigned one = 1u << mantissa_bits, mantissa = code % one;
    int exponent = (int)(code / one % (1u << exponent_bits));
    double magnitude = exponent ? ldexp(one + mantissa, exponent - bias - mantissa_bits)
                                : ldexp(mantissa, 1 - bias - mantissa_bits);
    return code >> (exponent_bits + mantissa_bits) ? -magnitude : magnitude;
}

/* After the sign, a prefix gives the width of the exponent: 11, 10, 01, 001 and 0001 mean 4 bits down to 0,
 * and 0000 a bare power of two. The exponent is a sign, then a magnitude whose leading 1 is left out. */
static double hifloat8_magnitude(unsigned code) {
    if (code < 0x08)
        return code ? ldexp(1, (int)code - 23) : 0;
    if (code == 0x6F)
        return INFINITY;
    int exponent_bits = code >= 0x20 ? (int)(code >> 5) + 1 : code >= 0x10;
    int mantissa_bits = exponent_bits > 2 ? 5 - exponent_bits : 3;
    unsigned one = 1u << mantissa_bits;
    int exponent = 0;
    if (exponent_bits) {
        unsigned top = 1u << (exponent_bits - 1), field = code / one;
        exponent = (int)(top + field % top) * (field & top ? -1 : 1);
    }
    return ldexp(one + code % one, exponent - mantissa_bits);
}

double tk_minifloat_value(tk_dtype dtype, unsigned code) {
    unsigned magnitude = code & 0x7F;
    double sign = code & 0x80 ? -1 : 1;
    switch (dtype) {
    case TK_HIFLOAT8: return code == 0x80 ? NAN : sign * hifloat8_magnitude(magnitude);
    case TK_FLOAT8_E5M2:
        return magnitude > 0x7C ? NAN : magnitude == 0x7C ? sign * INFINITY : ocp_value(dtype, code);
    case TK_FLOAT8_E4M3FN: return magnitude == 0x7F ? NAN : ocp_value(dtype, code);
    case TK_FLOAT8_E8M0: return code == 0xFF ? NAN : ldexp(1, (int)code - 127);
    default: return ocp_value(dtype, code);
    }
}

/* ---- Encoding ---- */

/* hifloat8 trades digits for range as it goes out from 1. */
static int hifloat8_mantissa_bits(int exponent) {
    int distance = abs(exponent);
    return distance <= 3 ? 3 : distance <= 7 ? 2 : distance <= 15;
}

/* The distance from one value to the next, around a magnitude above 0. */
static double step_at(tk_dtype dtype, double magnitude) {
    int exponent = ilogb(magnitude);
    if (dtype == TK_HIFLOAT8)
        return ldexp(1, TK_MAX(exponent - hifloat8_mantissa_bits(exponent), -22));
    if (dtype == TK_FLOAT8_E8M0)
        return ldexp(1, exponent);
    minifloat_format format = format_of(dtype);
    return ldexp(1, TK_MAX(exponent, 1 - format.bias) - format.mantissa_bits);
}

static unsigned hifloat8_code(int exponent, unsigned steps) {
    if (exponent < -15)
        return (unsigned)(exponent + 23);
    unsigned distance = (unsigned)abs(exponent), one = 1u << hifloat8_mantissa_bits(exponent);
    if (distance == 0)
        return 0x08 + steps - one;
    unsigned exponent_bits = 32 - (unsigned)__builtin_clz(distance), top = 1u << (exponent_bits - 1);
    unsigned prefix = exponent_bits == 1 ? 0x10 : (exponent_bits - 1) << 5;
    return prefix + (distance - (exponent < 0 ? 0 : top)) * one + steps - one;
}

/* Of a finite value that the dtype has, without its sign. */
static unsigned magnitude_code(tk_dtype dtype, double magnitude) {
    if (magnitude == 0)
        return 0;
    int exponent = ilogb(magnitude);
    unsigned steps = (unsigned)(magnitude / step_at(dtype, magnitude));
    if (dtype == TK_HIFLOAT8)
        return hifloat8_code(exponent, steps);
    if (dtype == TK_FLOAT8_E8M0)
        return (unsigned)(exponent + 127);
    minifloat_format format = format_of(dtype);
    return ((unsigned)TK_MAX(exponent + format.bias - 1, 0) << format.mantissa_bits) + steps;
}

double tk_minifloat_round(tk_dtype dtype, double value, tk_minifloat_rounding rounding) {
    double magnitude = fabs(value);
    if (magnitude == 0 || !isfinite(value))
        return value;
    if (dtype == TK_FLOAT8_E8M0)
        magnitude = fmax(magnitude, 0x1p-127);
    double step = step_at(dtype, magnitude), steps = floor(magnitude / step);
    double below = steps * step, fraction = magnitude / step - steps, largest = tk_minifloat_largest(dtype);
    bool up = fraction >= rounding.threshold;
    /* Only e4m3fn ends on an even code. Where there is no code above, the others overflow on a tie. */
    if (rounding.ties_to_even && fraction == rounding.threshold)
        up = magnitude_code(dtype, fmin(below, largest)) % 2 != 0 ||
             (below == largest && dtype != TK_FLOAT8_E4M3FN);
    double rounded = below + (up ? step : 0);
    return copysign(rounded > largest ? INFINITY : rounded, value);
}

bool tk_minifloat_exact_code(tk_dtype dtype, double value, unsigned *code) {
    unsigned bits = tk_dtype_bits(dtype), sign = signbit(value) ? 1u << (bits - 1) : 0;
    if (isnan(value)) {
        *code = dtype == TK_HIFLOAT8 ? 0x80 : dtype == TK_FLOAT8_E8M0 ? 0xFF : sign | 0x7F;
        return bits == 8;
    }
    if (isinf(value)) {
        *code = sign | (dtype == TK_HIFLOAT8 ? 0x6F : 0x7C);
        return dtype == TK_HIFLOAT8 || dtype == TK_FLOAT8_E5M2;
    }
    *code = magnitude_code(dtype, fabs(value)) | (dtype == TK_HIFLOAT8 && value == 0 ? 0 : sign);
    return dtype != TK_FLOAT8_E8M0 || value > 0;
}

bool tk_minifloat_code(tk_dtype dtype, double value, unsigned *code) {
    double nearest = tk_minifloat_round(dtype, value, (tk_minifloat_rounding){0.5, true});
    return tk_minifloat_exact_code(dtype, nearest, code);
}
