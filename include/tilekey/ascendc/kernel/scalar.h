// What a kernel computes on single numbers.
#ifndef TILEKEY_ASCENDC_KERNEL_SCALAR_H
#define TILEKEY_ASCENDC_KERNEL_SCALAR_H

#include <limits>

#include <tilekey/ascendc/kernel/control.h>
#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/kernel/fill.h>

namespace tilekey {

template <typename T>
TK_CALL T update(T *address, tk_atomic mode, T value, const tk_scalar *expected = nullptr) {
    T before{};
    tk_scalar found = call(tk_update_value, view_of(address, dtype_of<T>), mode, scalar_of(value), expected);
    tk_scalar_store(dtype_of<T>, &before, 0, found, nullptr);
    return before;
}

} // namespace tilekey

namespace AscendC {

// ---- Rounding up ----

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) {
    return (a + b - 1) / b;
}

constexpr uint32_t Ceil(uint32_t a, uint32_t b) {
    return DivCeil(a, b);
}

constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) {
    return DivCeil(a, b);
}

constexpr uint32_t AlignUp(uint32_t a, uint32_t b) {
    return DivCeil(a, b) * b;
}

constexpr int32_t CeilDivision(int32_t a, int32_t b) {
    return b == 0 ? 0 : (a + b - 1) / b;
}

// ---- Bits ----

template <int bit>
constexpr int64_t GetBitCount(uint64_t word) {
    return __builtin_popcountll(bit ? word : ~word);
}

// The place of the lowest bit that has this value, or -1.
template <int bit>
constexpr int64_t GetSFFValue(uint64_t word) {
    return __builtin_ffsll(static_cast<long long>(bit ? word : ~word)) - 1;
}

constexpr int64_t CountLeadingZero(uint64_t word) {
    return word ? __builtin_clzll(word) : 64;
}

// -1 if all the bits are the same.
constexpr int64_t CountBitsCntSameAsSignBit(int64_t word) {
    return word == 0 || word == -1 ? -1 : __builtin_clrsbll(word);
}

template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t word) {
    return GetBitCount<bit>(word);
}

template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t word) {
    return GetSFFValue<bit>(word);
}

constexpr int64_t ScalarCountLeadingZero(uint64_t word) {
    return CountLeadingZero(word);
}

template <typename T>
constexpr tilekey::Bits<T> GetScalarBitcodeValue(T number) {
    return tilekey::bit_cast<tilekey::Bits<T>>(number);
}

template <typename T, typename U>
U GetScalarBitcodeValue(T number) {
    U same{};
    __builtin_memcpy(&same, &number, min(sizeof(T), sizeof(U)));
    return same;
}

union NotNumUnion {
    float f;
    uint32_t i;
};

union HalfUnion {
    half f;
    uint16_t i;
};

// ---- Conversions ----

template <typename T>
constexpr float ToFloat(const T &number) {
    return static_cast<float>(number);
}

constexpr bfloat16_t ToBfloat16(const float &number) {
    return number;
}

constexpr float Cast(const bfloat16_t &number) {
    return number;
}

constexpr bfloat16_t Cast(const float &number) {
    return number;
}

template <typename T, typename U, RoundMode mode>
U ScalarCast(T number) {
    static_assert(std::is_same_v<T, float>, "ScalarCast takes a float");
    if constexpr (std::is_same_v<U, half>) {
        static_assert(mode == RoundMode::CAST_ODD, "ScalarCast to half takes CAST_ODD");
        half nearest = number;
        auto bits = tilekey::bit_cast<uint16_t>(nearest);
        bool is_exact = float(nearest) == number || std::isnan(number);
        return is_exact ? nearest
                        : tilekey::bit_cast<half>(
                              uint16_t((bits - (std::fabs(float(nearest)) > std::fabs(number))) | 1));
    } else {
        static_assert(std::is_same_v<U, int32_t>, "ScalarCast gives a half or an int32_t");
        double whole = mode == RoundMode::CAST_FLOOR   ? std::floor(number)
                       : mode == RoundMode::CAST_CEIL  ? std::ceil(number)
                       : mode == RoundMode::CAST_ROUND ? std::round(number)
                       : mode == RoundMode::CAST_TRUNC ? std::trunc(number)
                                                       : std::nearbyint(number);
        return std::isnan(whole) ? 0 : static_cast<U>(min(max(whole, INT32_MIN), INT32_MAX));
    }
}

template <typename T, typename U, RoundMode mode>
U Cast(T number) {
    return ScalarCast<T, U, mode>(number);
}

// ---- Limits ----

template <typename T>
struct NumericLimits {
    static constexpr T Max() { return choose(Standard::max(), 0x7BFF, 0x7F7F); }
    static constexpr T Lowest() { return choose(Standard::lowest(), 0xFBFF, 0xFF7F); }
    static constexpr T Min() { return choose(Standard::min(), 0x0400, 0x0080); }
    static constexpr T DeNormMin() { return choose(Standard::denorm_min(), 1, 1); }
    static constexpr T Infinity() { return choose(Standard::infinity(), 0x7C00, 0x7F80); }
    static constexpr T NegativeInfinity() { return choose(-Standard::infinity(), 0xFC00, 0xFF80); }
    static constexpr T QuietNaN() { return choose(Standard::quiet_NaN(), 0x7E00, 0x7FC0); }
    static constexpr T SignalingNaN() { return choose(Standard::signaling_NaN(), 0x7D00, 0x7FA0); }

    // The 950 also fills a tensor with each.
#define TK_FILLS_WITH(Name)                                                                                  \
    TK_CALL static void Name(const LocalTensor<T> &dst, uint32_t count) {                                    \
        Duplicate(dst, Name(), count);                                                                       \
    }
    // clang-format off
    TK_FILLS_WITH(Max) TK_FILLS_WITH(Lowest) TK_FILLS_WITH(Min) TK_FILLS_WITH(DeNormMin) TK_FILLS_WITH(Infinity)
    TK_FILLS_WITH(NegativeInfinity) TK_FILLS_WITH(QuietNaN) TK_FILLS_WITH(SignalingNaN)
#undef TK_FILLS_WITH

private:
        // clang-format on
        static constexpr bool is_narrow = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
    using Wide = std::conditional_t<is_narrow, float, T>;
    using Standard = std::numeric_limits<Wide>;

    static constexpr T choose(Wide standard, uint16_t as_half, uint16_t as_bfloat) {
        if constexpr (is_narrow)
            return tilekey::bit_cast<T>(std::is_same_v<T, half> ? as_half : as_bfloat);
        else
            return standard;
    }
};

class AscendCUtils {
public:
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t element_size) { return DEFAULT_C0_SIZE / element_size; }
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * 8; }

    // How many elements the last GatherMask kept.
    static int64_t GetRsvdCnt() { return static_cast<int64_t>(tilekey::block().registers.kept_count); }

    // The vendor's own calls keep things in a part of the unified buffer that no kernel is given.
    template <typename T>
    TK_CALL static T *GetTemporaryBufferAddr(int32_t, int32_t) {
        tilekey::fail("the reserved part of the unified buffer, which this call uses, is not modelled");
    }
    template <typename T>
    static void FreeTemporaryBuffer(T *) {}

    // With 0, the 16-bit floats saturate.
    TK_CALL static void SetOverflow(uint64_t keeps_infinity) { SetCtrlSpr<48, 48>(int64_t(keeps_infinity)); }

    TK_CALL static void ResetMask() { AscendC::ResetMask(); }
    template <typename T>
    TK_CALL static void SetMask(uint64_t high, uint64_t low) {
        SetVectorMask<T>(high, low);
    }
    template <typename T>
    TK_CALL static void SetMask(int32_t length) {
        SetVectorMask<T>(length);
    }
};

// ---- Atomics in global memory, each of which gives what was there ----

template <typename T>
TK_CALL T AtomicAdd(T *address, tilekey::Same<T> value) {
    return tilekey::update(address, TK_ATOMIC_ADD, value);
}

template <typename T>
TK_CALL T AtomicMax(T *address, tilekey::Same<T> value) {
    return tilekey::update(address, TK_ATOMIC_MAX, value);
}

template <typename T>
TK_CALL T AtomicMin(T *address, tilekey::Same<T> value) {
    return tilekey::update(address, TK_ATOMIC_MIN, value);
}

template <typename T>
TK_CALL T AtomicExch(T *address, tilekey::Same<T> value) {
    return tilekey::update(address, TK_ATOMIC_NONE, value);
}

template <typename T>
TK_CALL T AtomicCas(T *address, tilekey::Same<T> expected, tilekey::Same<T> value) {
    tk_scalar wanted = tilekey::scalar_of(expected);
    return tilekey::update(address, TK_ATOMIC_NONE, value, &wanted);
}

} // namespace AscendC

#endif
