// A thread's conversions, whose names say how they round: _rn to the nearest even, _rna to the nearest away
// from 0, _rz toward 0, _rd down, _ru up and _ro to odd. They are the library's casts, on one element.
#ifndef TILEKEY_ASCENDC_SIMT_CONVERT_H
#define TILEKEY_ASCENDC_SIMT_CONVERT_H

#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/simt/math.h>
#include <tilekey/ascendc/simt/vectors.h>
#include <tilekey/registers.h>

using hifloat8x2_t = tilekey::simt::Two<hifloat8_t>;
using float8_e4m3x2_t = tilekey::simt::Two<float8_e4m3_t>;
using float8_e5m2x2_t = tilekey::simt::Two<float8_e5m2_t>;

namespace tilekey::simt {

// Between equal types it rounds to a whole number. The control register may overrule `clamps`.
template <typename To, typename From>
inline To convert(From x, tk_rounding mode, bool clamps) {
    if constexpr (std::is_same_v<From, float> && is_16_bit_float<To>) {
        constexpr float largest_half = 65504;
        if (mode == TK_CAST_RINT && std::fabs(x) <= largest_half)
            return static_cast<To>(x);
    } else if constexpr (std::is_same_v<From, To> && is_16_bit_float<To>) {
        return convert<To>(convert<float, float>(x, mode, clamps), TK_CAST_RINT, clamps);
    }
    To result;
    From source = x;
    tk_cast cast{dtype_of<To>, dtype_of<From>, mode, clamps || std::is_integral_v<To>};
    tk_lanes_cast(core(), &cast, &result, &source, 1);
    return result;
}

template <typename To, typename From>
To convert(Two<From> both, tk_rounding mode, bool clamps) {
    using Part = decltype(To::x);
    return {convert<Part>(both.x, mode, clamps), convert<Part>(both.y, mode, clamps)};
}

} // namespace tilekey::simt

// Templates, so that a kernel pays only for those that it calls.
#define TK_CONVERT(name, To, From, mode, clamps)                                                             \
    template <typename Result = To>                                                                          \
    Result name(From x) {                                                                                    \
        return tilekey::simt::convert<Result>(x, TK_CAST_##mode, clamps);                                    \
    }
#define TK_ROUNDINGS(stem, suffix, To, From, clamps)                                                         \
    TK_CONVERT(stem##_rn##suffix, To, From, RINT, clamps)                                                    \
    TK_CONVERT(stem##_rna##suffix, To, From, ROUND, clamps)                                                  \
    TK_CONVERT(stem##_rz##suffix, To, From, TRUNC, clamps)                                                   \
    TK_CONVERT(stem##_rd##suffix, To, From, FLOOR, clamps)                                                   \
    TK_CONVERT(stem##_ru##suffix, To, From, CEIL, clamps)
#define TK_PLAIN(stem, To, From) TK_ROUNDINGS(stem, , To, From, false)
#define TK_CLAMPED_TOO(stem, To, From) TK_PLAIN(stem, To, From) TK_ROUNDINGS(stem, _sat, To, From, true)
#define TK_BOTH(name, To, From, mode)                                                                        \
    TK_CONVERT(name, To, From, mode, false) TK_CONVERT(name##_sat, To, From, mode, true)
#define TK_WITH_INTEGER(word, T, integer_word, Integer)                                                      \
    TK_PLAIN(__##word##2##integer_word, Integer, T) TK_PLAIN(__##integer_word##2##word, T, Integer)
#define TK_WITH_INTEGERS(word, T)                                                                            \
    TK_PLAIN(__##word##2##word, T, T)                                                                        \
    TK_WITH_INTEGER(word, T, int, int)                                                                       \
    TK_WITH_INTEGER(word, T, uint, unsigned)                                                                 \
    TK_WITH_INTEGER(word, T, ll, long long)                                                                  \
    TK_WITH_INTEGER(word, T, ull, unsigned long long)

// NOLINTBEGIN(bugprone-reserved-identifier)
TK_WITH_INTEGERS(float, float)
TK_WITH_INTEGERS(half, half)
TK_WITH_INTEGERS(bfloat16, bfloat16_t)
TK_ROUNDINGS(__int2half, _sat, half, int, true)
TK_ROUNDINGS(__uint2half, _sat, half, unsigned, true)

TK_CONVERT(__float2half, half, float, RINT, false)
TK_CONVERT(__float2bfloat16, bfloat16_t, float, RINT, false)
TK_CLAMPED_TOO(__float2half, half, float)
TK_CLAMPED_TOO(__float2bfloat16, bfloat16_t, float)
TK_CLAMPED_TOO(__bfloat162half, half, bfloat16_t)
TK_PLAIN(__half2bfloat16, bfloat16_t, half)
TK_BOTH(__float2half_ro, half, float, ODD)

TK_CLAMPED_TOO(__float22half2, half2, float2)
TK_CLAMPED_TOO(__float22bfloat162, bfloat16x2_t, float2)
TK_BOTH(__float22half2_ro, half2, float2, ODD)
TK_BOTH(__float22hif82_rna, hifloat8x2_t, float2, ROUND)
TK_BOTH(__float22hif82_rh, hifloat8x2_t, float2, HYBRID)
TK_BOTH(__half22hif82_rna, hifloat8x2_t, half2, ROUND)
TK_BOTH(__half22hif82_rh, hifloat8x2_t, half2, HYBRID)

#undef TK_WITH_INTEGERS
#undef TK_WITH_INTEGER
#undef TK_BOTH
#undef TK_CLAMPED_TOO
#undef TK_PLAIN
#undef TK_ROUNDINGS
#undef TK_CONVERT

// clang-format off
inline float __half2float(half x) { return x; }
inline float __bfloat162float(bfloat16_t x) { return x; }
inline float2 __bfloat1622float2(bfloat16x2_t both) { return {both.x, both.y}; }
inline float2 __hif822float2(hifloat8x2_t both) { return {both.x, both.y}; }
inline float2 __e4m3x22float2(float8_e4m3x2_t both) { return {both.x, both.y}; }
inline float2 __e5m2x22float2(float8_e5m2x2_t both) { return {both.x, both.y}; }
inline half2 __hif822half2(hifloat8x2_t both) { return __float22half2_rn(__hif822float2(both)); }
inline half2 __floats2half2_rn(float x, float y) { return __float22half2_rn({x, y}); }
inline bfloat16x2_t __floats2bfloat162_rn(float x, float y) { return __float22bfloat162_rn({x, y}); }
inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }

constexpr float __int_as_float(int32_t bits) { return tilekey::bit_cast<float>(bits); }
constexpr float __uint_as_float(uint32_t bits) { return tilekey::bit_cast<float>(bits); }
constexpr int32_t __float_as_int(float x) { return tilekey::bit_cast<int32_t>(x); }
constexpr uint32_t __float_as_uint(float x) { return tilekey::bit_cast<uint32_t>(x); }
inline half __ushort_as_half(uint16_t bits) { return tilekey::bit_cast<half>(bits); }
inline bfloat16_t __ushort_as_bfloat16(uint16_t bits) { return tilekey::bit_cast<bfloat16_t>(bits); }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

namespace AscendC::Simt {

enum class SatMode { NO_SAT, SAT };

template <typename To, typename From, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
To Cast(From x) {
    return tilekey::simt::convert<To>(x, static_cast<tk_rounding>(mode), saturation == SatMode::SAT);
}

} // namespace AscendC::Simt

#endif
