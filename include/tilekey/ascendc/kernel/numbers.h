// The device's number types, and the library's dtype and scalar for each.
#ifndef TILEKEY_ASCENDC_KERNEL_NUMBERS_H
#define TILEKEY_ASCENDC_KERNEL_NUMBERS_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/kernel/language.h>
#include <tilekey/ascendc/types.h>
#include <tilekey/registers.h>

namespace tilekey {

template <typename To, typename From>
constexpr To bit_cast(const From &from) {
    return __builtin_bit_cast(To, from);
}

// A float that the compiler lacks. It computes as a float, and rounds as the device does by default.
template <tk_dtype dtype, typename Bits>
struct Narrow {
    Bits bits;

    Narrow() = default;
    template <typename T, typename = decltype(static_cast<float>(std::declval<T>()))>
    constexpr Narrow(T number) : bits(bits_of(static_cast<float>(number))) {}

    constexpr operator float() const {
        if constexpr (dtype == TK_BFLOAT16)
            return bit_cast<float>(uint32_t{bits} << 16);
        else
            return static_cast<float>(tk_scalar_load(dtype, &bits, 0).real);
    }

    // Threads mark global memory volatile. As templates, these leave the type trivial.
    template <typename = void>
    Narrow(const volatile Narrow &other) : bits(other.bits) {}
    template <typename = void>
    void operator=(Narrow other) volatile { // NOLINT(misc-unconventional-assign-operator)
        bits = other.bits;
    }
    operator float() const volatile { return static_cast<Narrow>(*this); }

    Narrow &operator+=(float other) { return *this = *this + other; }
    Narrow &operator-=(float other) { return *this = *this - other; }
    Narrow &operator*=(float other) { return *this = *this * other; }
    Narrow &operator/=(float other) { return *this = *this / other; }

private:
    // Kernels make constants of bfloat16, which a call into the library cannot be.
    static constexpr Bits bits_of(float number) {
        if constexpr (dtype == TK_BFLOAT16) {
            auto wide = bit_cast<uint32_t>(number);
            return static_cast<Bits>(
                (__builtin_isnan(number) ? wide | 0x400000 : wide + 0x7FFF + (wide >> 16 & 1)) >> 16);
        } else {
            const tk_cast cast{dtype, TK_FLOAT32, dtype == TK_HIFLOAT8 ? TK_CAST_ROUND : TK_CAST_RINT, false};
            Bits rounded = 0;
            tk_lanes_cast(nullptr, &cast, &rounded, &number, 1);
            return rounded;
        }
    }
};

// Two elements of four bits.
template <tk_dtype dtype>
struct Pair {
    uint8_t bits;
};

struct Int4 {
    uint8_t storage;

    Int4() = default;
    constexpr Int4(int32_t number) : storage(static_cast<uint8_t>(number & 15)) {}
    constexpr operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }
};

template <typename T>
struct Complex {
    T real, imag;

    Complex() = default;
    constexpr Complex(T its_real, T its_imag = 0) : real(its_real), imag(its_imag) {}
};

} // namespace tilekey

// Only a built-in type lets `c ? half : float` compile. g++ has one from version 12, and clang++ from 15.
#ifdef __FLT16_MAX__
using half = _Float16;
#else
using half = tilekey::Narrow<TK_FLOAT16, uint16_t>;
#endif
using float16_t = half;
using float32_t = float;
using bfloat16_t = tilekey::Narrow<TK_BFLOAT16, uint16_t>;
using hifloat8_t = tilekey::Narrow<TK_HIFLOAT8, uint8_t>;
using fp8_e5m2_t = tilekey::Narrow<TK_FLOAT8_E5M2, uint8_t>;
using fp8_e4m3fn_t = tilekey::Narrow<TK_FLOAT8_E4M3FN, uint8_t>;
using fp8_e8m0_t = tilekey::Narrow<TK_FLOAT8_E8M0, uint8_t>;
using fp4x2_e2m1_t = tilekey::Pair<TK_FLOAT4_E2M1>;
using fp4x2_e1m2_t = tilekey::Pair<TK_FLOAT4_E1M2>;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
using int4x2_t = tilekey::Pair<TK_INT4>;
using int4b_t = tilekey::Int4;
using complex32 = tilekey::Complex<half>;
using complex64 = tilekey::Complex<float>;

namespace AscendC {
using ::complex32;
using ::complex64;
using ::int4b_t;
using ::int4x2_t;
using tilekey::Complex;
} // namespace AscendC

namespace tilekey {

// The unsigned integer that holds a T.
template <typename T>
using Bits = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

constexpr tk_dtype integer_dtype(size_t size, bool is_signed) {
    switch (size) {
    case 1: return is_signed ? TK_INT8 : TK_UINT8;
    case 2: return is_signed ? TK_INT16 : TK_UINT16;
    case 4: return is_signed ? TK_INT32 : TK_UINT32;
    case 8: return is_signed ? TK_INT64 : TK_UINT64;
    default: return size == 16 ? TK_COMPLEX128 : TK_DTYPE_UNDEFINED;
    }
}

// A type of the kernel's own can only be moved, and so passes for an integer of its size.
template <typename T>
inline constexpr tk_dtype dtype_of = integer_dtype(sizeof(T), std::is_signed_v<T>);
template <typename T>
inline constexpr tk_dtype dtype_of<const T> = dtype_of<T>;
template <tk_dtype dtype, typename Storage>
inline constexpr tk_dtype dtype_of<Narrow<dtype, Storage>> = dtype;
template <tk_dtype dtype>
inline constexpr tk_dtype dtype_of<Pair<dtype>> = dtype;
// clang-format off
template <> inline constexpr tk_dtype dtype_of<half> = TK_FLOAT16;
template <> inline constexpr tk_dtype dtype_of<float> = TK_FLOAT32;
template <> inline constexpr tk_dtype dtype_of<double> = TK_FLOAT64;
template <> inline constexpr tk_dtype dtype_of<bool> = TK_BOOL;
template <> inline constexpr tk_dtype dtype_of<Int4> = TK_INT4;
template <> inline constexpr tk_dtype dtype_of<complex32> = TK_COMPLEX32;
template <> inline constexpr tk_dtype dtype_of<complex64> = TK_COMPLEX64;
// clang-format on

template <typename T>
constexpr bool is_packed =
    dtype_of<T> == TK_INT4 || dtype_of<T> == TK_FLOAT4_E2M1 || dtype_of<T> == TK_FLOAT4_E1M2;

template <typename T>
constexpr uint64_t bytes_of(uint64_t count) {
    return is_packed<T> ? count / 2 : count * sizeof(T);
}

template <typename T>
constexpr uint64_t count_in(uint64_t bytes) {
    return is_packed<T> ? bytes * 2 : bytes / sizeof(T);
}

template <typename T>
tk_scalar scalar_of(const T &number) {
    tk_scalar scalar{};
    if constexpr (std::is_unsigned_v<T>) {
        scalar.kind = TK_KIND_UNSIGNED;
        scalar.u = number;
    } else if constexpr (std::is_integral_v<T>) {
        scalar.kind = TK_KIND_SIGNED;
        scalar.i = number; // NOLINT(bugprone-signed-char-misuse): int8_t is a number
    } else if constexpr (std::is_floating_point_v<T>) {
        scalar.kind = TK_KIND_REAL;
        scalar.real = number;
    } else {
        scalar = tk_scalar_load(dtype_of<T>, &number, 0);
    }
    return scalar;
}

} // namespace tilekey

#endif
