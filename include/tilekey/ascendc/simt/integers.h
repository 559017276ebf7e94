// Bits, wide products, and division by a prepared divisor.
#ifndef TILEKEY_ASCENDC_SIMT_INTEGERS_H
#define TILEKEY_ASCENDC_SIMT_INTEGERS_H

#include <tilekey/ascendc/kernel/numbers.h>

namespace tilekey::simt {

template <typename T>
constexpr int width_of = sizeof(T) * 8;

template <typename T>
constexpr T high_product(T a, T b) {
    using Signed = std::conditional_t<sizeof(T) == 8, __int128_t, int64_t>;
    using Unsigned = std::conditional_t<sizeof(T) == 8, __uint128_t, uint64_t>;
    return static_cast<T>(std::conditional_t<std::is_signed_v<T>, Signed, Unsigned>(a) * b >> width_of<T>);
}

constexpr int64_t low_24_bits(int32_t x) {
    return ((x & 0xFFFFFF) ^ 0x800000) - 0x800000;
}

} // namespace tilekey::simt

// NOLINTBEGIN(bugprone-reserved-identifier)
// clang-format off
constexpr int32_t __mulhi(int32_t a, int32_t b) { return tilekey::simt::high_product(a, b); }
constexpr uint32_t __umulhi(uint32_t a, uint32_t b) { return tilekey::simt::high_product(a, b); }
constexpr int64_t __mul64hi(int64_t a, int64_t b) { return tilekey::simt::high_product(a, b); }
constexpr uint64_t __umul64hi(uint64_t a, uint64_t b) { return tilekey::simt::high_product(a, b); }
constexpr int64_t __mul_i32toi64(int32_t a, int32_t b) { return int64_t{a} * b; }
constexpr uint64_t __mul_i32toi64(uint32_t a, uint32_t b) { return uint64_t{a} * b; }
constexpr uint32_t __umul24(uint32_t a, uint32_t b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
constexpr int32_t __hadd(int32_t a, int32_t b) { return static_cast<int32_t>((int64_t{a} + b) >> 1); }
constexpr int32_t __rhadd(int32_t a, int32_t b) { return static_cast<int32_t>((int64_t{a} + b + 1) >> 1); }
constexpr uint32_t __uhadd(uint32_t a, uint32_t b) { return static_cast<uint32_t>((uint64_t{a} + b) >> 1); }
constexpr uint32_t __urhadd(uint32_t a, uint32_t b) { return static_cast<uint32_t>((uint64_t{a} + b + 1) >> 1); }
constexpr uint32_t __usad(uint32_t a, uint32_t b, uint32_t c) { return max(a, b) - min(a, b) + c; }
constexpr uint32_t __sad(int32_t a, int32_t b, uint32_t c) { return uint32_t(max(a, b)) - uint32_t(min(a, b)) + c; }
constexpr uint32_t umax(uint32_t a, uint32_t b) { return max(a, b); }
constexpr uint32_t umin(uint32_t a, uint32_t b) { return min(a, b); }
constexpr long long llmax(long long a, long long b) { return max(a, b); }
constexpr long long llmin(long long a, long long b) { return min(a, b); }
constexpr unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
constexpr unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
// clang-format on

constexpr int32_t __mul24(int32_t a, int32_t b) {
    return static_cast<int32_t>(tilekey::simt::low_24_bits(a) * tilekey::simt::low_24_bits(b));
}

template <typename T>
constexpr int32_t __popc(T x) {
    return __builtin_popcountll(static_cast<tilekey::Bits<T>>(x));
}

template <typename T>
constexpr int32_t __clz(T x) {
    constexpr int width = tilekey::simt::width_of<T>;
    return x ? __builtin_clzll(static_cast<tilekey::Bits<T>>(x)) - (64 - width) : width;
}

// The scalar unit's own names, for 64 bits.
// clang-format off
template <typename T> constexpr int64_t clz(T x) { return __clz(static_cast<uint64_t>(x)); }
template <typename T> constexpr int64_t bcnt1(T x) { return __popc(static_cast<uint64_t>(x)); }
// clang-format on

// It counts from 1.
template <typename T>
constexpr int32_t __ffs(T x) {
    return __builtin_ffsll(static_cast<long long>(x));
}

template <typename T>
constexpr T __brev(T x) {
    uint64_t bits = __builtin_bswap64(static_cast<uint64_t>(x));
    bits = (bits >> 4 & 0x0F0F0F0F0F0F0F0F) | (bits & 0x0F0F0F0F0F0F0F0F) << 4;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    return static_cast<T>(bits >> (64 - tilekey::simt::width_of<T>));
}

// Each four bits of `choices` name one of the eight bytes of `low` and `high`.
constexpr uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t choices) {
    uint64_t bytes = uint64_t{high} << 32 | low;
    uint32_t chosen = 0;
    for (int i = 0; i < 4; i++)
        chosen |= static_cast<uint32_t>(bytes >> (choices >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
    return chosen;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace AscendC {

// Kernels prepare divisors that they never use, and 0 is among them.
template <typename T>
constexpr void GetUintDivMagicAndShift(T &magic, T &shift, T divisor) {
    static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4,
                  "GetUintDivMagicAndShift takes uint32_t or uint64_t");
    constexpr int width = tilekey::simt::width_of<T>;
    shift = divisor > 1 ? width - __clz(divisor - 1) : 0;
    magic = divisor ? static_cast<T>((((__uint128_t{1} << shift) - divisor) << width) / divisor + 1) : 0;
}

namespace Simt {

// As on the device, the sum may wrap for a dividend whose top bit is set.
template <typename T>
constexpr T UintDiv(T dividend, T magic, T shift) {
    static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "Simt::UintDiv takes uint32_t or uint64_t");
    return (dividend + tilekey::simt::high_product(dividend, magic)) >> shift;
}

// clang-format off
template <typename T> constexpr T MulHi(T a, T b) { return tilekey::simt::high_product(a, b); }
template <typename T> constexpr T Brev(T x) { return __brev(x); }
template <typename T> constexpr int32_t Clz(T x) { return __clz(x); }
template <typename T> constexpr int32_t Popc(T x) { return __popc(x); }
template <typename T> constexpr int32_t Ffs(T x) { return __ffs(x); }
template <typename T> constexpr T BytePerm(T low, T high, T choices) { return __byte_perm(low, high, choices); }
// clang-format on

} // namespace Simt
} // namespace AscendC

#endif
