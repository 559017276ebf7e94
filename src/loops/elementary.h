/* The rest of the elementary functions, for float32. Each is within 8 ulps, as tested against libm.
 *
 * The polynomials are least-squares fits at Chebyshev nodes. */
#ifndef TK_LOOPS_ELEMENTARY_H
#define TK_LOOPS_ELEMENTARY_H

#include "loops/functions.h"

/* ---- Inverse trigonometry ---- */

TK_INLINE tk_vf32 f32_atan(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x), t = tk_vf32_select(a > 1, 1 / a, a), square = t * t;
    tk_vf32 rest = TK_POLYNOMIAL(square, -0.33333325f, 0.19999282f, -0.14271674f, 0.10989292f, -0.085073814f,
                                 0.059671026f, -0.032828752f, 0.011774753f, -0.001980819f);
    tk_vf32 angle = tk_vf32_fma(rest * square, t, t);
    return tk_vf32_copysign(tk_vf32_select(a > 1, (float)M_PI_2 - angle, angle), x);
}

/* asin(a) up to a = 1/2. Above that, where asin is too steep for a polynomial, acos(a) / 2. */
TK_INLINE tk_vf32 f32_small_angle(tk_vf32 a) {
    tk_vf32 square = tk_vf32_select(a > 0.5f, (1 - a) / 2, a * a);
    tk_vf32 sine = tk_vf32_select(a > 0.5f, tk_vf32_sqrt(square), a);
    tk_vf32 rest = TK_POLYNOMIAL(square, 0.166667f, 0.074971005f, 0.045267873f, 0.025095122f, 0.040720593f);
    return tk_vf32_fma(rest * square, sine, sine);
}

TK_INLINE tk_vf32 f32_asin(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x), angle = f32_small_angle(a);
    return tk_vf32_copysign(tk_vf32_select(a > 0.5f, (float)M_PI_2 - 2 * angle, angle), x);
}

TK_INLINE tk_vf32 f32_acos(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x), angle = f32_small_angle(a);
    tk_vf32 near_an_end = tk_vf32_select(x < 0, (float)M_PI - 2 * angle, 2 * angle);
    return tk_vf32_select(a > 0.5f, near_an_end, (float)M_PI_2 - tk_vf32_copysign(angle, x));
}

/* ---- Hyperbolic functions ---- */

/* (e^a + sign e^-a) / 2, from e^(a / 2), since e^a overflows before the result does. */
TK_INLINE tk_vf32 f32_exponential_pair(tk_vf32 a, float sign) {
    tk_vf32 root = tk_vf32_exp(a / 2), half = root * (root / 2);
    return half + sign / 4 / half;
}

TK_INLINE tk_vf32 f32_cosh(tk_vf32 x) {
    return f32_exponential_pair(tk_vf32_abs(x), 1);
}

TK_INLINE tk_vf32 f32_sinh(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x), square = a * a;
    tk_vf32 rest = TK_POLYNOMIAL(square, 1.0f / 6, 1.0f / 120, 1.0f / 5040, 1.0f / 362880);
    return tk_vf32_copysign(
        tk_vf32_select(a < 1, tk_vf32_fma(rest * square, a, a), f32_exponential_pair(a, -1)), x);
}

/* log(1 + x) for x of 0 or more, with what the sum loses put back. */
TK_INLINE tk_vf32 f32_log1p(tk_vf32 x) {
    tk_vf32 sum = 1 + x;
    return tk_vf32_log(sum) + tk_vf32_select(x < 0x1p24f, (x - (sum - 1)) / sum, tk_vf32_splat(0));
}

/* log(1 + excess), where that is log(2a) for a large `a`, whose square would overflow. */
TK_INLINE tk_vf32 f32_area(tk_vf32 a, tk_vf32 excess) {
    tk_vi32 large = a > 0x1p26f;
    return f32_log1p(tk_vf32_select(large, a, excess)) +
           tk_vf32_select(large, tk_vf32_splat((float)M_LN2), tk_vf32_splat(0));
}

TK_INLINE tk_vf32 f32_asinh(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x);
    return tk_vf32_copysign(f32_area(a, a + a * a / (1 + tk_vf32_sqrt(1 + a * a))), x);
}

TK_INLINE tk_vf32 f32_acosh(tk_vf32 x) {
    return tk_vf32_select(x < 1, tk_vf32_splat(NAN), f32_area(x, x - 1 + tk_vf32_sqrt((x - 1) * (x + 1))));
}

TK_INLINE tk_vf32 f32_atanh(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x);
    return tk_vf32_copysign(f32_log1p(2 * a / (1 - a)) / 2, x);
}

/* ---- The error function ---- */

/* erfc(a) for a of 0 or more, in the way of f32_gelu. */
TK_INLINE tk_vf32 f32_error_tail(tk_vf32 a) {
    a = tk_vf32_smaller(tk_vf32_splat(10.2f), a);
    tk_vf32 t = 3 / (3 + a), power = -a * a;
    tk_vf32 scale = t * TK_POLYNOMIAL(t, 0.18803546f, 0.18869203f, 0.17137271f, 0.19241473f, -0.0028038474f,
                                      0.40536323f, -0.44366917f, 0.5378012f, -0.29311904f, 0.055912692f);
    return tk_vf32_fma(scale, tk_vf32_fma(-a, a, -power), scale) * tk_vf32_exp_nonpositive(power);
}

TK_INLINE tk_vf32 f32_erfc(tk_vf32 x) {
    tk_vf32 tail = f32_error_tail(tk_vf32_abs(x));
    return tk_vf32_select(x < 0, 2 - tail, tail);
}

TK_INLINE tk_vf32 f32_erf(tk_vf32 x) {
    tk_vf32 a = tk_vf32_abs(x);
    tk_vf32 near_zero = a * TK_POLYNOMIAL(a * a, 1.1283791f, -0.37612522f, 0.11282122f, -0.026778275f,
                                          0.005011083f, -0.00060860673f);
    return tk_vf32_copysign(tk_vf32_select(a < 0.9f, near_zero, 1 - f32_error_tail(a)), x);
}

/* Gelu, with a clipped parabola for the error function. */
TK_INLINE tk_vf32 f32_parabolic_gelu(tk_vf32 x) {
    tk_vf32 gap = tk_vf32_smaller(tk_vf32_splat(1.769f), 0.7071f * tk_vf32_abs(x)) - 1.769f;
    tk_vf32 tail = 0.1444f * gap * gap;
    return x * tk_vf32_select(x < 0, tail, 1 - tail);
}

/* ---- Powers ---- */

TK_INLINE tk_vi64 f64_is_whole(tk_vf64 x) {
    return (tk_vi64)(tk_vf64_floor(x) == x);
}

/* For numbers that were float32, and will be again: the logarithm's error grows with the exponent. */
TK_INLINE tk_vf64 f64_power(tk_vf64 x, tk_vf64 y) {
    tk_vf64 a = tk_vf64_abs(x), one = tk_vf64_splat(1);
    tk_vf64 power = tk_vf64_exp(y * tk_vf64_log(a));
    power = tk_vf64_select((tk_vi64)(y == 0) | ((tk_vi64)(a == 1) & ((tk_vi64)(x > 0) | ~tk_vf64_is_nan(y))),
                           one, power);
    tk_vi64 whole = f64_is_whole(y), odd = whole & ~f64_is_whole(y / 2);
    tk_vi64 imaginary = (tk_vi64)(x < 0) & (tk_vi64)(x > -INFINITY) & ~whole;
    return tk_vf64_select(imaginary, tk_vf64_splat(NAN),
                          tk_vf64_select(odd, tk_vf64_copysign(power, x), power));
}

#endif
