/* Transcendental functions of float32 vectors.
 *
 * Each takes any input, subnormals included, and gives the same bits on every instruction set. The
 * polynomials are minimax fits of the relative error. The bounds are tested against libm in double. */
#ifndef TK_SIMD_MATH_H
#define TK_SIMD_MATH_H

#include "simd/simd.h"

TK_INLINE tk_vf32 tk_vf32_polynomial(tk_vf32 x, const float *coefficients, size_t count) {
    tk_vf32 sum = tk_vf32_splat(coefficients[count - 1]);
#pragma GCC unroll 16
    for (size_t k = count - 1; k > 0; k--)
        sum = tk_vf32_fma(sum, x, tk_vf32_splat(coefficients[k - 1]));
    return sum;
}

/* c0 + c1 x + c2 x^2 and so on. */
#define TK_POLYNOMIAL(x, ...)                                                                                \
    tk_vf32_polynomial(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

#define TK_LN2_HIGH 0x1.62e43p-1f
#define TK_LN2_LOW (-1.9046542e-9f)

/* Splits e^x into 2^k times a fraction near 1. Returns `unit` times that fraction, and leaves k + `bias` in
 * the low nine bits of `exponent`: adding 1.5 * 2^23 pushes everything after the point out of a float. */
TK_INLINE tk_vf32 tk_exp_split(tk_vf32 x, float unit, float bias, tk_vu32 *exponent) {
    tk_vf32 shift = tk_vf32_splat(0x1.8p23f + bias);
    tk_vf32 shifted = tk_vf32_fma(x, tk_vf32_splat(1.442695f), shift), k = shifted - shift;
    tk_vf32 r = tk_vf32_fma(k, tk_vf32_splat(-TK_LN2_LOW), tk_vf32_fma(k, tk_vf32_splat(-TK_LN2_HIGH), x));
    *exponent = (tk_vu32)shifted;
    return TK_POLYNOMIAL(r, unit, unit, unit * 4.9999994e-1f, unit * 1.6666521e-1f, unit * 4.1668266e-2f,
                         unit * 8.368676e-3f, unit * 1.3820743e-3f);
}

/* Within 1 ulp. 2^k is applied in two halves, since k itself may lie outside a float's exponents. */
TK_INLINE tk_vf32 tk_vf32_exp(tk_vf32 x) {
    tk_vu32 exponent;
    x = tk_vf32_smaller(tk_vf32_splat(89), tk_vf32_larger(tk_vf32_splat(-104), x));
    tk_vf32 fraction = tk_exp_split(x, 1, 2 * 127, &exponent);
    tk_vu32 half = exponent >> 1;
    return fraction * (tk_vf32)(half << 23) * (tk_vf32)((exponent - half) << 23);
}

/* The same result for less work, where no lane is above 0. */
TK_INLINE tk_vf32 tk_vf32_exp_nonpositive(tk_vf32 x) {
    tk_vu32 exponent;
    tk_vf32 fraction = tk_exp_split(tk_vf32_larger(tk_vf32_splat(-104), x), 0x1p-32f, 127 + 32, &exponent);
    return fraction * (tk_vf32)(exponent << 23);
}

/* Within 1 ulp. x is 2^k (1 + f), with 1 + f between the square roots of 1/2 and 2. */
TK_INLINE tk_vf32 tk_vf32_log(tk_vf32 x) {
    const uint32_t root_half = 0x3F3504F3;
    tk_vi32 subnormal = x < 0x1p-126f;
    tk_vu32 offset =
        (tk_vu32)(x * tk_vf32_select(subnormal, tk_vf32_splat(0x1p23f), tk_vf32_splat(1))) - root_half;
    tk_vf32 k = tk_vf32_from_i32(((tk_vi32)offset >> 23) - (subnormal & 23));
    tk_vf32 f = (tk_vf32)((offset & 0x7FFFFF) + root_half) - 1;
    tk_vf32 rest = TK_POLYNOMIAL(f, -0.5f, 3.333333e-1f, -2.500082e-1f, 2.0001243e-1f, -1.662341e-1f,
                                 1.420154e-1f, -1.315955e-1f, 1.2762485e-1f, -7.6369405e-2f);
    tk_vf32 log = tk_vf32_fma(k, tk_vf32_splat(TK_LN2_HIGH), tk_vf32_fma(f * rest, f, f + k * TK_LN2_LOW));

    tk_vf32 infinity = tk_vf32_splat(__builtin_inff());
    tk_vf32 special = tk_vf32_select(x == 0, -infinity, (tk_vf32)((tk_vi32)x | (x < 0)));
    return tk_vf32_select((x > 0) & (x < infinity), log, special);
}

/* Within 1.5 ulps. Near 0 the exponential form would cancel, so a polynomial takes over. */
TK_INLINE tk_vf32 tk_vf32_tanh(tk_vf32 x) {
    tk_vf32 a = tk_vf32_smaller(tk_vf32_splat(10), tk_vf32_abs(x)), square = a * a;
    tk_vf32 rest =
        TK_POLYNOMIAL(square, -3.333328e-1f, 1.3331409e-1f, -5.3736914e-2f, 2.062981e-2f, -5.6944243e-3f);
    tk_vu32 exponent;
    tk_vf32 fraction = tk_exp_split(a + a, 1, 127, &exponent);
    tk_vf32 far = 1 - 2 / tk_vf32_fma(fraction, (tk_vf32)(exponent << 23), tk_vf32_splat(1));
    return tk_vf32_copysign(tk_vf32_select(a < 0.625f, tk_vf32_fma(rest * square, a, a), far), x);
}

/* Within 2.5 ulps. Using e^-|x| avoids overflow, and keeps the tiny results of a large negative x. */
TK_INLINE tk_vf32 tk_vf32_sigmoid(tk_vf32 x) {
    tk_vf32 small = tk_vf32_exp_nonpositive(-tk_vf32_abs(x));
    return tk_vf32_select(x < 0, small, tk_vf32_splat(1)) / (1 + small);
}

#endif
