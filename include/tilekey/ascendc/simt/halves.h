// Arithmetic on a half or a bfloat16_t, and on two of them. It is done in a wider type, and rounded once.
#ifndef TILEKEY_ASCENDC_SIMT_HALVES_H
#define TILEKEY_ASCENDC_SIMT_HALVES_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/simt/math.h>
#include <tilekey/ascendc/simt/vectors.h>

namespace tilekey::simt {

// The sum is rounded to odd as a float, so that rounding it again gives what rounding it once would.
template <typename T>
T fused(float a, float b, float c) {
    double product = double{a} * b, sum = product + c;
    auto rounded = static_cast<float>(sum);
    double lost = std::fabs(product) > std::fabs(c) ? c - (sum - product) : product - (sum - c);
    lost += sum - rounded;
    if (std::isfinite(rounded) && lost != 0 && bit_cast<uint32_t>(rounded) % 2 == 0)
        rounded = std::nextafter(rounded, lost > 0 ? INFINITY : -INFINITY);
    return static_cast<T>(rounded);
}

} // namespace tilekey::simt

// Defines a function of elements, whose result is the last argument, and the same function of pairs.
#define TK_OF_ONE(name, pair_name, ...)                                                                      \
    template <typename T>                                                                                    \
    tilekey::simt::If16BitFloat<T> name(T element) {                                                         \
        float x = element;                                                                                   \
        return static_cast<T>(__VA_ARGS__);                                                                  \
    }                                                                                                        \
    template <typename T>                                                                                    \
    tilekey::simt::Two<T> pair_name(tilekey::simt::Two<T> a) {                                               \
        return {name(a.x), name(a.y)};                                                                       \
    }
#define TK_OF_TWO(Result, name, pair_name, ...)                                                              \
    template <typename T>                                                                                    \
    tilekey::simt::If16BitFloat<T, Result> name(T first, tilekey::Same<T> second) {                          \
        float x = first, y = second;                                                                         \
        return static_cast<Result>(__VA_ARGS__);                                                             \
    }                                                                                                        \
    template <typename T>                                                                                    \
    tilekey::simt::Two<T> pair_name(tilekey::simt::Two<T> a, tilekey::simt::Two<T> b) {                      \
        return {static_cast<T>(name(a.x, b.x)), static_cast<T>(name(a.y, b.y))};                             \
    }

// For pairs, a relation gives 1 or 0 for each, or a mask for each, or whether it holds for both.
#define TK_RELATION(word, ...)                                                                               \
    TK_OF_TWO(bool, __h##word, __h##word##x2, __VA_ARGS__)                                                   \
    template <typename T>                                                                                    \
    uint32_t __h##word##x2_mask(tilekey::simt::Two<T> a, tilekey::simt::Two<T> b) {                          \
        return (__h##word(a.x, b.x) ? 0xFFFFU : 0) | (__h##word(a.y, b.y) ? 0xFFFF0000U : 0);                \
    }                                                                                                        \
    template <typename T>                                                                                    \
    bool __hb##word##x2(tilekey::simt::Two<T> a, tilekey::simt::Two<T> b) {                                  \
        return __h##word(a.x, b.x) && __h##word(a.y, b.y);                                                   \
    }
#define TK_RELATIONS(word, ...)                                                                              \
    TK_RELATION(word, __VA_ARGS__) TK_RELATION(word##u, std::isunordered(x, y) || __VA_ARGS__)

// NOLINTBEGIN(bugprone-reserved-identifier)
// clang-format off
TK_OF_ONE(hsin, h2sin, sinf(x))       TK_OF_ONE(hcos, h2cos, cosf(x))       TK_OF_ONE(htanh, h2tanh, tanhf(x))
TK_OF_ONE(hexp, h2exp, expf(x))       TK_OF_ONE(hexp2, h2exp2, exp2f(x))    TK_OF_ONE(hexp10, h2exp10, exp10f(x))
TK_OF_ONE(hlog, h2log, logf(x))       TK_OF_ONE(hlog2, h2log2, log2f(x))    TK_OF_ONE(hlog10, h2log10, log10f(x))
TK_OF_ONE(hsqrt, h2sqrt, sqrtf(x))    TK_OF_ONE(hrsqrt, h2rsqrt, rsqrtf(x)) TK_OF_ONE(hrcp, h2rcp, 1 / x)
TK_OF_ONE(hfloor, h2floor, floorf(x)) TK_OF_ONE(hceil, h2ceil, ceilf(x))    TK_OF_ONE(hrint, h2rint, rintf(x))
TK_OF_ONE(htrunc, h2trunc, truncf(x)) TK_OF_ONE(__habs, __habsx2, fabsf(x)) TK_OF_ONE(__hneg, __hnegx2, -x)

TK_OF_TWO(T, __hadd, __haddx2, x + y) TK_OF_TWO(T, __hsub, __hsubx2, x - y)
TK_OF_TWO(T, __hmul, __hmulx2, x * y) TK_OF_TWO(T, __hdiv, __hdivx2, x / y)
TK_OF_TWO(T, __hmax, __hmaxx2, AscendC::Simt::Max(x, y))
TK_OF_TWO(T, __hmin, __hminx2, AscendC::Simt::Min(x, y))
TK_OF_TWO(T, __hmax_nan, __hmaxx2_nan, std::isunordered(x, y) ? NAN : AscendC::Simt::Max(x, y))
TK_OF_TWO(T, __hmin_nan, __hminx2_nan, std::isunordered(x, y) ? NAN : AscendC::Simt::Min(x, y))

TK_RELATIONS(eq, x == y) TK_RELATIONS(ne, x != y) TK_RELATIONS(lt, x < y)
TK_RELATIONS(le, x <= y) TK_RELATIONS(gt, x > y)  TK_RELATIONS(ge, x >= y)
// clang-format on

#undef TK_RELATIONS
#undef TK_RELATION
#undef TK_OF_TWO
#undef TK_OF_ONE

                                                            template <typename T>
                                                            tilekey::simt::If16BitFloat<T> __hfma(
                                                                T a, tilekey::Same<T> b, tilekey::Same<T> c) {
    return tilekey::simt::fused<T>(a, b, c);
}

template <typename T>
T __hfma_relu(T a, tilekey::Same<T> b, tilekey::Same<T> c) {
    return __hmax_nan(__hfma(a, b, c), 0);
}

#define TK_PAIR tilekey::simt::Two<T>
// clang-format off
template <typename T> tilekey::simt::If16BitFloat<T, bool> __hisnan(T x) { return isnan(x); }
template <typename T> tilekey::simt::If16BitFloat<T, bool> __hisinf(T x) { return isinf(x); }
template <typename T> TK_PAIR __isnanx2(TK_PAIR a) { return __hnex2(a, a); }
template <typename T> TK_PAIR __hfmax2(TK_PAIR a, TK_PAIR b, TK_PAIR c) { return each(__hfma<T>, a, b, c); }
template <typename T> TK_PAIR __hfmax2_relu(TK_PAIR a, TK_PAIR b, TK_PAIR c) { return each(__hfma_relu<T>, a, b, c); }
template <typename T> TK_PAIR __lowhigh2highlow(TK_PAIR a) { return {a.y, a.x}; }
template <typename T> float __low2float(TK_PAIR a) { return a.x; }
template <typename T> float __high2float(TK_PAIR a) { return a.y; }
// clang-format on

// As complex numbers, a * b + c.
template <typename T>
TK_PAIR __hcmadd(TK_PAIR a, TK_PAIR b, TK_PAIR c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
#undef TK_PAIR

// clang-format off
#define TK_PARTS(word, T, Pair)                                                                              \
    inline T __low2##word(Pair a) { return a.x; }                                                            \
    inline T __high2##word(Pair a) { return a.y; }                                                           \
    inline Pair __low2##word##2(Pair a) { return {a.x, a.x}; }                                               \
    inline Pair __high2##word##2(Pair a) { return {a.y, a.y}; }                                              \
    inline Pair __lows2##word##2(Pair a, Pair b) { return {a.x, b.x}; }                                      \
    inline Pair __highs2##word##2(Pair a, Pair b) { return {a.y, b.y}; }                                     \
    inline Pair __halves2##word##2(T x, T y) { return {x, y}; }
TK_PARTS(half, half, half2)
TK_PARTS(bfloat16, bfloat16_t, bfloat16x2_t)
#undef TK_PARTS
inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

#endif
