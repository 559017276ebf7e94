/* Each of these types has at most 256 values, so decoding is its whole definition and encoding is a search.
 */
#include "types/minifloat.h"

#include <math.h>

/* The OCP layout: sign, biased exponent, mantissa, with subnormals. */
static double ocp_value(unsigned code, int exponent_bits, int mantissa_bits, int bias) {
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
        return magnitude > 0x7C ? NAN : magnitude == 0x7C ? sign * INFINITY : ocp_value(code, 5, 2, 15);
    case TK_FLOAT8_E4M3FN: return magnitude == 0x7F ? NAN : ocp_value(code, 4, 3, 7);
    case TK_FLOAT8_E8M0: return code == 0xFF ? NAN : ldexp(1, (int)code - 127);
    case TK_FLOAT6_E3M2: return ocp_value(code, 3, 2, 3);
    case TK_FLOAT6_E2M3: return ocp_value(code, 2, 3, 1);
    case TK_FLOAT4_E2M1: return ocp_value(code, 2, 1, 1);
    default: return ocp_value(code, 1, 2, 1);
    }
}

/* The least magnitude that rounds past the largest finite value. */
static double overflow_threshold(tk_dtype dtype) {
    switch (dtype) {
    case TK_HIFLOAT8: return 40960;
    case TK_FLOAT8_E5M2: return 61440;
    case TK_FLOAT8_E4M3FN: return nextafter(464, INFINITY); /* the tie goes to 448, whose code is even */
    case TK_FLOAT8_E8M0: return 0x1.8p127;
    case TK_FLOAT6_E3M2: return 30;
    case TK_FLOAT6_E2M3: return 7.75;
    case TK_FLOAT4_E2M1: return 7;
    default: return 1.875;
    }
}

/* Infinite for a candidate that cannot stand for `value` at all. */
static double distance(double candidate, double value) {
    if (isnan(candidate) || isnan(value))
        return isnan(candidate) && isnan(value) ? 0 : INFINITY;
    return candidate == value ? 0 : fabs(candidate - value);
}

bool tk_minifloat_code(tk_dtype dtype, double value, unsigned *code) {
    if (dtype == TK_FLOAT8_E8M0 && value <= 0)
        return false;
    if (fabs(value) >= overflow_threshold(dtype))
        value = copysign(INFINITY, value);

    double least = INFINITY;
    for (unsigned each = 0; each < 1u << tk_dtype_bits(dtype); each++) {
        double candidate = tk_minifloat_value(dtype, each), off = distance(candidate, value);
        bool wins_tie = each % 2 == 0 && !signbit(candidate) == !signbit(value);
        if (off < least || (off == least && wins_tie)) {
            least = off;
            *code = each;
        }
    }
    return least < INFINITY;
}
