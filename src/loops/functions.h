/* The functions beyond those of simd/math.h: trigonometry, Gelu, and float64.
 *
 * The polynomials are least-squares fits at Chebyshev nodes. The bounds are tested against libm. */
#ifndef TK_LOOPS_FUNCTIONS_H
#define TK_LOOPS_FUNCTIONS_H

#include <math.h>

#include "loops/lanes.h"
#include "simd/math.h"

TK_INLINE tk_vf64 f64_polynomial(tk_vf64 x, const double *coefficients, size_t count) {
    tk_vf64 sum = tk_vf64_splat(coefficients[--count]);
    UNROLLED while (count > 0) sum = tk_vf64_fma(sum, x, tk_vf64_splat(coefficients[--count]));
    return sum;
}

#define POLYNOMIAL64(x, ...)                                                                                 \
    f64_polynomial(x, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

/* Adding one of these rounds to a whole number, and leaves that number in the low bits. */
#define f32_rounder 0x1.8p23f
#define f64_rounder 0x1.8p52

/* ---- Trigonometry, within 3 ulps; the tangent within 5 ---- */

/* Pi in three parts, and the magnitude up to which they reduce an angle well enough. */
static const float f32_pi[] = {0x1.921fb6p+1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};
static const double f64_pi[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
#define f32_max_angle 0x1p17f
#define f64_max_angle 0x1p30

/* (sin(r) / r - 1) / r^2, of r^2, for |r| up to a little over pi / 2. */
TK_INLINE tk_vf32 f32_sine_series(tk_vf32 square) {
    return TK_POLYNOMIAL(square, -0.16666667f, 0.008333348f, -0.00019842596f, 2.7599074e-06f, -2.499944e-08f);
}

TK_INLINE tk_vf64 f64_sine_series(tk_vf64 square) {
    return POLYNOMIAL64(square, -0.16666666666666666, 0.008333333333333333, -0.00019841269841269687,
                        2.7557319223943355e-06, -2.5052108378865022e-08, 1.6059043222085772e-10,
                        -7.647128302483901e-13, 2.810225479801975e-15, -7.983414019655756e-18);
}

/* T##_wave is sin(x + phase * pi), for a phase of 0 or 1/2. It takes off the nearest multiple of pi, and each
 * one flips the sign. Angles too large for that are rare, and left to libm. */
#define DEFINE_TRIGONOMETRY(T, vector, bits)                                                                 \
    TK_INLINE vector T##_wave(vector x, T##_lane phase) {                                                    \
        vector scale = vector##_splat((T##_lane)M_1_PI), rounder = vector##_splat(T##_rounder);              \
        vector shifted = phase == 0 ? vector##_fma(x, scale, rounder)                                        \
                                    : vector##_fma(x, scale, vector##_splat(phase)) + rounder;               \
        vector turns = shifted - rounder - phase;                                                            \
        UNROLLED for (int part = 0; part < 3; part++) x =                                                    \
            vector##_fma(turns, vector##_splat(-T##_pi[part]), x);                                           \
        vector square = x * x, sine = vector##_fma(T##_sine_series(square) * square, x, x);                  \
        return (vector)((bits)sine ^ (bits)shifted << (8 * sizeof(T##_lane) - 1));                           \
    }                                                                                                        \
    __attribute__((noinline, cold, unused)) static vector T##_from_libm(vector x, vector y,                  \
                                                                        double function(double)) {           \
        for (int k = 0; k < T##_lanes; k++)                                                                  \
            y[k] = fabs((double)x[k]) > T##_max_angle ? (T##_lane)function(x[k]) : y[k];                     \
        return y;                                                                                            \
    }                                                                                                        \
    TK_INLINE vector T##_any_angle(vector x, vector y, double function(double)) {                            \
        bool large = tk_vmask_bits((tk_vi32)(vector##_abs(x) > T##_max_angle)) != 0;                         \
        return __builtin_expect(large, 0) ? T##_from_libm(x, y, function) : y;                               \
    }                                                                                                        \
    TK_INLINE vector T##_odd_sine(vector x) {                                                                \
        return (vector)((bits)T##_wave(vector##_abs(x), 0) ^ vector##_sign(x));                              \
    }                                                                                                        \
    TK_INLINE vector T##_sin(vector x) {                                                                     \
        return T##_any_angle(x, T##_odd_sine(x), sin);                                                       \
    }                                                                                                        \
    TK_INLINE vector T##_cos(vector x) {                                                                     \
        return T##_any_angle(x, T##_wave(x, 0.5f), cos);                                                     \
    }                                                                                                        \
    TK_INLINE vector T##_tan(vector x) {                                                                     \
        return T##_any_angle(x, T##_odd_sine(x) / T##_wave(x, 0.5f), tan);                                   \
    }

DEFINE_TRIGONOMETRY(f32, tk_vf32, tk_vu32)
DEFINE_TRIGONOMETRY(f64, tk_vf64, tk_vu64)

/* ---- float64 ---- */

#define LN2_HIGH 0x1.62e42fefa39efp-1
#define LN2_LOW 0x1.abc9e3b39803fp-56

/* Splits e^x into 2^k (1 + f). Returns f, and leaves k + `bias` in the low bits of `exponent`. */
TK_INLINE tk_vf64 f64_exp_split(tk_vf64 x, double bias, tk_vu64 *exponent) {
    tk_vf64 rounder = tk_vf64_splat(f64_rounder + bias);
    tk_vf64 shifted = tk_vf64_fma(x, tk_vf64_splat(M_LOG2E), rounder), k = shifted - rounder;
    tk_vf64 r = tk_vf64_fma(k, tk_vf64_splat(-LN2_LOW), tk_vf64_fma(k, tk_vf64_splat(-LN2_HIGH), x));
    tk_vf64 series = POLYNOMIAL64(r, 0.5, 0.1666666666666667, 0.04166666666666668, 0.00833333333332607,
                                  0.0013888888888878984, 0.00019841269875050602, 2.480158733668076e-05,
                                  2.7557255109098465e-06, 2.755726302426989e-07, 2.5105337938760716e-08,
                                  2.091823185314241e-09);
    *exponent = (tk_vu64)shifted;
    return tk_vf64_fma(series, r * r, r);
}

/* Within 1 ulp. */
TK_INLINE tk_vf64 tk_vf64_exp(tk_vf64 x) {
    tk_vu64 exponent;
    x = tk_vf64_smaller(tk_vf64_splat(710), tk_vf64_larger(tk_vf64_splat(-746), x));
    tk_vf64 fraction = 1 + f64_exp_split(x, 2 * 1023, &exponent);
    tk_vu64 half = exponent >> 1;
    return fraction * (tk_vf64)(half << 52) * (tk_vf64)((exponent - half) << 52);
}

/* Within 2 ulps. x is 2^k (1 + f), and log(1 + f) is 2 atanh(s) with s = f / (2 + f). */
TK_INLINE tk_vf64 tk_vf64_log(tk_vf64 x) {
    const tk_vu64 root_half = (tk_vu64)tk_vf64_splat(M_SQRT1_2), one = (tk_vu64)tk_vf64_splat(1);
    tk_vi64 subnormal = (tk_vi64)(x < 0x1p-1022);
    tk_vu64 bits = (tk_vu64)(x * tk_vf64_select(subnormal, tk_vf64_splat(0x1p52), (tk_vf64)one));
    tk_vu64 biased = (bits + (one - root_half)) >> 52;
    tk_vf64 k = (tk_vf64)((tk_vu64)tk_vf64_splat(f64_rounder) + biased - ((tk_vu64)subnormal & 52)) -
                (f64_rounder + 1023);
    tk_vf64 f = (tk_vf64)(bits + one - (biased << 52)) - 1, s = f / (2 + f), square = s * s;
    tk_vf64 series =
        POLYNOMIAL64(square, 0.6666666666666736, 0.39999999999403923, 0.28571428744417965, 0.2222219838829836,
                     0.18183573101268977, 0.15313841385804305, 0.1479792812672021);
    tk_vf64 small = tk_vf64_fma(s, tk_vf64_fma(series, square, -f), k * LN2_LOW);
    tk_vf64 result = tk_vf64_fma(k, tk_vf64_splat(LN2_HIGH), f + small);

    tk_vf64 special = (tk_vf64)((tk_vi64)x | (tk_vi64)(x < 0));
    special = tk_vf64_select((tk_vi64)(x == 0), tk_vf64_splat(-INFINITY), special);
    return tk_vf64_select((tk_vi64)(x > 0) & (tk_vi64)(x < INFINITY), result, special);
}

/* Within 3 ulps. It is m / (m + 2) with m = e^2x - 1, which the split gives without cancelling. */
TK_INLINE tk_vf64 tk_vf64_tanh(tk_vf64 x) {
    tk_vu64 exponent;
    tk_vf64 f = f64_exp_split(tk_vf64_smaller(tk_vf64_splat(40), 2 * tk_vf64_abs(x)), 1023, &exponent);
    tk_vf64 power = (tk_vf64)(exponent << 52), m = tk_vf64_fma(power, f, power - 1);
    return tk_vf64_copysign(m / (m + 2), x);
}

/* Within 3 ulps. */
TK_INLINE tk_vf64 tk_vf64_sigmoid(tk_vf64 x) {
    tk_vf64 small = tk_vf64_exp(-tk_vf64_abs(x));
    return tk_vf64_select((tk_vi64)(x < 0), small, tk_vf64_splat(1)) / (1 + small);
}

/* ---- Gelu ---- */

/* Within 8 ulps. x Phi(x) is max(x, 0) - a Phi(-a) with a = |x|, and Phi(-a) is e^(-a^2 / 2) times a smooth
 * function of 1 / (1 + a / 4). The rounding error of a^2 is put back, since the exponential magnifies it. */
TK_INLINE tk_vf32 f32_gelu(tk_vf32 x) {
    tk_vf32 a = tk_vf32_smaller(tk_vf32_splat(15), tk_vf32_abs(x)), t = 4 / (4 + a);
    tk_vf32 smooth = TK_POLYNOMIAL(t, 0.09974406f, 0.09956485f, 0.0949325f, 0.0746507f, 0.07916345f,
                                   0.026388194f, 0.012289442f, 0.063564785f, -0.06778508f, 0.01748711f);
    tk_vf32 half = -0.5f * a, power = half * a, scale = smooth * (a * t);
    scale = tk_vf32_fma(scale, tk_vf32_fma(half, a, -power), scale);
    return tk_vf32_fma(-scale, tk_vf32_exp_nonpositive(power), tk_vf32_larger(tk_vf32_splat(0), x));
}

TK_INLINE tk_vf64 f64_gelu(tk_vf64 x) {
    x = tk_vf64_larger(tk_vf64_splat(-40), x);
    for (int k = 0; k < f64_lanes; k++)
        x[k] *= 0.5 * erfc(-x[k] * M_SQRT1_2);
    return x;
}

/* (1 + tanh(u)) / 2 is the sigmoid of 2u. */
#define DEFINE_GELU_TANH(T, vector, sigmoid)                                                                 \
    TK_INLINE vector T##_gelu_tanh(vector x) {                                                               \
        const T##_lane slope = (T##_lane)(M_2_SQRTPI * M_SQRT2);                                             \
        x = vector##_larger(vector##_splat(-40), x);                                                         \
        return x * sigmoid(x * (slope + (T##_lane)0.044715 * slope * (x * x)));                              \
    }

DEFINE_GELU_TANH(f32, tk_vf32, tk_vf32_sigmoid)
DEFINE_GELU_TANH(f64, tk_vf64, tk_vf64_sigmoid)

#endif
