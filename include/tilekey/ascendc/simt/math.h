// The math library. What C has is the host's own, and the rest is computed in double precision. A function
// that a newer C library may have is a template here, so that the library's wins.
#ifndef TILEKEY_ASCENDC_SIMT_MATH_H
#define TILEKEY_ASCENDC_SIMT_MATH_H

#include <math.h> // NOLINT(modernize-deprecated-headers): kernels call isnan without std::

#include <tilekey/ascendc/kernel/numbers.h>

namespace tilekey::simt {

template <typename T>
constexpr bool is_16_bit_float = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <typename T, typename Result = T>
using If16BitFloat = std::enable_if_t<is_16_bit_float<T>, Result>;

double sin_pi(double x);
double cos_pi(double x);
double erf_inverse(double y);
double erfc_inverse(double y);
double erfc_scaled(double x);
double bessel_i(int order, double x);
double norm(int count, const float *components);

template <typename... Floats>
double norm_of(Floats... each) {
    const float components[] = {each...};
    return norm(sizeof...(each), components);
}

} // namespace tilekey::simt

// ---- The names of C ----

#define TK_FLOAT_FUNCTION(name, parameters, ...)                                                             \
    template <typename = void>                                                                               \
    float name parameters {                                                                                  \
        using namespace tilekey::simt;                                                                       \
        return static_cast<float>(__VA_ARGS__);                                                              \
    }

// NOLINTBEGIN(bugprone-reserved-identifier)
// clang-format off
TK_FLOAT_FUNCTION(rsqrtf, (float x), 1 / std::sqrt(double{x}))
TK_FLOAT_FUNCTION(rcbrtf, (float x), 1 / std::cbrt(double{x}))
TK_FLOAT_FUNCTION(sinpif, (float x), sin_pi(x))
TK_FLOAT_FUNCTION(cospif, (float x), cos_pi(x))
TK_FLOAT_FUNCTION(tanpif, (float x), sin_pi(x) / cos_pi(x))
TK_FLOAT_FUNCTION(erfinvf, (float x), erf_inverse(x))
TK_FLOAT_FUNCTION(erfcinvf, (float x), erfc_inverse(x))
TK_FLOAT_FUNCTION(erfcxf, (float x), erfc_scaled(x))
TK_FLOAT_FUNCTION(normcdff, (float x), std::erfc(-x * M_SQRT1_2) / 2)
TK_FLOAT_FUNCTION(normcdfinvf, (float x), 0 - M_SQRT2 * erfc_inverse(2.0 * x))
TK_FLOAT_FUNCTION(cyl_bessel_i0f, (float x), bessel_i(0, x))
TK_FLOAT_FUNCTION(cyl_bessel_i1f, (float x), bessel_i(1, x))
TK_FLOAT_FUNCTION(rhypotf, (float x, float y), 1 / norm_of(x, y))
TK_FLOAT_FUNCTION(norm3df, (float x, float y, float z), norm_of(x, y, z))
TK_FLOAT_FUNCTION(rnorm3df, (float x, float y, float z), 1 / norm_of(x, y, z))
TK_FLOAT_FUNCTION(norm4df, (float x, float y, float z, float w), norm_of(x, y, z, w))
TK_FLOAT_FUNCTION(rnorm4df, (float x, float y, float z, float w), 1 / norm_of(x, y, z, w))
TK_FLOAT_FUNCTION(normf, (int count, const float *components), norm(count, components))
TK_FLOAT_FUNCTION(rnormf, (int count, const float *components), 1 / norm(count, components))
TK_FLOAT_FUNCTION(fdividef, (float x, float y), x / y)
TK_FLOAT_FUNCTION(__fdividef, (float x, float y), x / y)
TK_FLOAT_FUNCTION(__saturatef, (float x), x > 0 ? std::fmin(x, 1.0F) : 0)
// clang-format on
#undef TK_FLOAT_FUNCTION

// glibc declares these names, and exports none of them.
#define __expf expf
#define __logf logf
#define __powf powf
#define __sqrtf sqrtf
#define __floorf floorf
#define __ceilf ceilf
#define __rintf rintf
#define __fabsf fabsf
// NOLINTEND(bugprone-reserved-identifier)

template <typename = void>
void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}

// The host cannot choose among its float, double and long double for a half.
#define TK_CLASSIFY(name)                                                                                    \
    template <typename T>                                                                                    \
    tilekey::simt::If16BitFloat<T, bool> name(T x) {                                                         \
        return std::name(static_cast<float>(x));                                                             \
    }
TK_CLASSIFY(isnan)
TK_CLASSIFY(isinf)
TK_CLASSIFY(isfinite)
TK_CLASSIFY(signbit)
#undef TK_CLASSIFY

// ---- The names of Simt ----

namespace AscendC::Simt {

#define TK_FORWARD(Name, name)                                                                               \
    template <typename T, typename... Others>                                                                \
    T Name(T x, Others... others) {                                                                          \
        static_assert(!std::is_integral_v<T>, "Simt::" #Name " takes a float, a half or a bfloat16_t");      \
        return static_cast<T>(name(static_cast<float>(x), others...));                                       \
    }

// clang-format off
TK_FORWARD(Round, roundf) TK_FORWARD(Rint, rintf) TK_FORWARD(Floor, floorf) TK_FORWARD(Ceil, ceilf)
TK_FORWARD(Trunc, truncf) TK_FORWARD(NearbyInt, nearbyintf) TK_FORWARD(Fma, fmaf) TK_FORWARD(Fdim, fdimf)
TK_FORWARD(Mod, fmodf) TK_FORWARD(Remainder, remainderf) TK_FORWARD(RemQuo, remquof)
TK_FORWARD(CopySign, copysignf) TK_FORWARD(NextAfter, nextafterf) TK_FORWARD(ScaLbn, scalblnf)
TK_FORWARD(Ldexp, ldexpf) TK_FORWARD(Sin, sinf) TK_FORWARD(Cos, cosf) TK_FORWARD(Tan, tanf)
TK_FORWARD(Sinh, sinhf) TK_FORWARD(Cosh, coshf) TK_FORWARD(Tanh, tanhf) TK_FORWARD(Asin, asinf)
TK_FORWARD(Acos, acosf) TK_FORWARD(Atan, atanf) TK_FORWARD(Atan2, atan2f) TK_FORWARD(Asinh, asinhf)
TK_FORWARD(Acosh, acoshf) TK_FORWARD(Atanh, atanhf) TK_FORWARD(Sinpi, sinpif) TK_FORWARD(Cospi, cospif)
TK_FORWARD(Tanpi, tanpif) TK_FORWARD(Exp, expf) TK_FORWARD(Exp2, exp2f) TK_FORWARD(Exp10, exp10f)
TK_FORWARD(Expm1, expm1f) TK_FORWARD(Log, logf) TK_FORWARD(Log2, log2f) TK_FORWARD(Log10, log10f)
TK_FORWARD(Log1p, log1pf) TK_FORWARD(Logb, logbf) TK_FORWARD(Pow, powf) TK_FORWARD(Sqrt, sqrtf)
TK_FORWARD(Rsqrt, rsqrtf) TK_FORWARD(Cbrt, cbrtf) TK_FORWARD(Rcbrt, rcbrtf) TK_FORWARD(Hypot, hypotf)
TK_FORWARD(Rhypot, rhypotf) TK_FORWARD(Norm3d, norm3df) TK_FORWARD(Rnorm3d, rnorm3df)
TK_FORWARD(Norm4d, norm4df) TK_FORWARD(Rnorm4d, rnorm4df) TK_FORWARD(Erf, erff) TK_FORWARD(Erfc, erfcf)
TK_FORWARD(Erfinv, erfinvf) TK_FORWARD(Erfcinv, erfcinvf) TK_FORWARD(Erfcx, erfcxf)
TK_FORWARD(Tgamma, tgammaf) TK_FORWARD(Lgamma, lgammaf) TK_FORWARD(Normcdf, normcdff)
TK_FORWARD(CylBesselI0, cyl_bessel_i0f) TK_FORWARD(CylBesselI1, cyl_bessel_i1f)
TK_FORWARD(J0, j0f) TK_FORWARD(J1, j1f) TK_FORWARD(Y0, y0f) TK_FORWARD(Y1, y1f)
#undef TK_FORWARD

template <typename N, typename T> T Jn(N order, T x) { return jnf(order, x); }
template <typename N, typename T> T Yn(N order, T x) { return ynf(order, x); }
template <typename N, typename T> T Norm(N count, T *components) { return normf(count, components); }
template <typename N, typename T> T Rnorm(N count, T *components) { return rnormf(count, components); }
template <typename T, typename N> T Frexp(T x, N &exponent) { return frexpf(x, &exponent); }
template <typename T> int Ilogb(T x) { return ilogbf(x); }
template <typename T> void Sincos(T x, T &sine, T &cosine) { sincosf(x, &sine, &cosine); }
template <typename T> void Sincospi(T x, T &sine, T &cosine) { sincospif(x, &sine, &cosine); }
template <typename T> bool IsNan(T x) { return ::isnan(x); }
template <typename T> bool IsInf(T x) { return ::isinf(x); }
template <typename T> bool IsFinite(T x) { return ::isfinite(x); }
// clang-format on

template <typename T>
T Abs(T x) {
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(x < 0 ? 0 - static_cast<tilekey::Bits<T>>(x) : x);
    else
        return static_cast<T>(fabsf(x));
}

// Of a NaN and a number these give the number, and -0 is less than 0.
template <typename T>
T Max(T a, T b) {
    if constexpr (std::is_integral_v<T>)
        return a < b ? b : a;
    else
        return IsNan(a) || a < b || (a == b && ::signbit(a)) ? b : a;
}

template <typename T>
T Min(T a, T b) {
    if constexpr (std::is_integral_v<T>)
        return b < a ? b : a;
    else
        return IsNan(a) || b < a || (a == b && ::signbit(b)) ? b : a;
}

} // namespace AscendC::Simt

#endif
