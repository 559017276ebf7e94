/* The loops of the high-level calls. Their caller widens the floats that have none of their own. */
#include "loops/elementary.h"

#define FUNCTION(KIND, name, result)                                                                         \
    COSTLY(name, f32, f32, x, no_mode, result)                                                               \
    LOOPS_OF(KIND) = {[TK_FLOAT32] = name##_f32};

FUNCTION(ASIN, asin, f32_asin(x))
FUNCTION(ACOS, acos, f32_acos(x))
FUNCTION(ATAN, atan, f32_atan(x))
FUNCTION(SINH, sinh, f32_sinh(x))
FUNCTION(COSH, cosh, f32_cosh(x))
FUNCTION(ASINH, asinh, f32_asinh(x))
FUNCTION(ACOSH, acosh, f32_acosh(x))
FUNCTION(ATANH, atanh, f32_atanh(x))
FUNCTION(ERF, erf, f32_erf(x))
FUNCTION(ERFC, erfc, f32_erfc(x))
FUNCTION(LOG2, log2, tk_vf32_log(x) * (float)M_LOG2E)
FUNCTION(LOG10, log10, tk_vf32_log(x) * (float)M_LOG10E)
FUNCTION(CEIL, ceil, tk_vf32_ceil(x))
FUNCTION(RINT, rint, tk_vf32_rint(x))
FUNCTION(TRUNC, trunc, tk_vf32_trunc(x))
FUNCTION(FRAC, frac, x - tk_vf32_trunc(x))
FUNCTION(SILU, silu, x / (1 + tk_vf32_exp(-x)))
FUNCTION(FASTER_GELU, faster_gelu, x / (1 + tk_vf32_exp(-1.702f * x)))
FUNCTION(FASTER_GELU_V2, parabolic_gelu, f32_parabolic_gelu(x))

/* A true comparison is -1. */
UNARY(sign, f32, x, tk_vf32_from_i32((x < 0) - (x > 0)))
UNARY(sign, i64, x, (x < 0) - (x > 0))
LOOPS_OF(SIGN) = {[TK_FLOAT32] = sign_f32, [TK_INT64] = sign_i64};

/* ---- Two operands ---- */

#define OF_TWO(name, T, x, y, result)                                                                        \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, T##_lanes, {                                                       \
            T##_vector x = T##_load(lanes.a, i, n), y = LOAD_B(T, lanes, i, n);                              \
            T##_store(lanes.dst, i, result, n);                                                              \
        });                                                                                                  \
    }

TK_INLINE tk_vf32 f32_remainder(tk_vf32 x, tk_vf32 y) {
    for (int k = 0; k < f32_lanes; k++)
        x[k] = fmodf(x[k], y[k]);
    return x;
}

OF_TWO(swish, f32, x, beta, x / (1 + tk_vf32_exp(-beta * x)))
OF_TWO(fmod, f32, x, y, f32_remainder(x, y))
LOOPS_OF(SWISH) = {[TK_FLOAT32] = swish_f32};
LOOPS_OF(FMOD) = {[TK_FLOAT32] = fmod_f32};

/* With a negative exponent, only 1 and -1 give more than a fraction. */
static int64_t whole_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    uint64_t power = 1, square = (uint64_t)base;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1, square *= square)
        power *= bits & 1 ? square : 1;
    return (int64_t)power;
}

#define POWERS(T)                                                                                            \
    OF_TWO(power, T, x, y, T##_power(x, y))                                                                  \
    OF_TWO(power_of, T, x, y, T##_power(y, x))

#define WHOLE_POWERS(T)                                                                                      \
    __attribute__((noinline)) static T##_vector T##_power(T##_vector x, T##_vector y) {                      \
        for (int k = 0; k < T##_lanes; k++)                                                                  \
            x[k] = (T##_lane)whole_power(x[k], y[k]);                                                        \
        return x;                                                                                            \
    }                                                                                                        \
    POWERS(T)

POWERS(f64)
EACH_INTEGER(WHOLE_POWERS)

LOOPS_OF(POWER) = {FOR_INTEGERS(power), [TK_FLOAT64] = power_f64};
LOOPS_OF(POWER_OF) = {FOR_INTEGERS(power_of), [TK_FLOAT64] = power_of_f64};
