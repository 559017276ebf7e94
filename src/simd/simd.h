/* The layer that `*_tmpl.c` loops are written on.
 *
 * A vector is TK_VECTOR_BYTES wide and has one of the compiler's vector types, so C's operators work on it
 * lane by lane, a scalar operand stands for every lane, a cast keeps the bits, and a comparison gives a
 * *mask*: a signed vector with all bits set where it holds. The headers of the instruction sets supply only
 * what the operators cannot say; portable.h documents that list. Every function gives the same result on
 * every set, the bits of a NaN aside.
 *
 * Loads and stores take any address and a number of lanes `n`, from 0 to a whole vector. They touch no byte
 * beyond those, and a load gives 0 in the other lanes. A constant `n` costs nothing:
 *
 *     TK_EACH_VECTOR(i, n, count, TK_LANES,
 *                    tk_vf32_store_f16(y + i, tk_vf32_load_f16(x + i, n) * scale, n)); */
#ifndef TK_SIMD_SIMD_H
#define TK_SIMD_SIMD_H

#include <string.h>

#include "simd/cpu.h"

#if defined(TK_FOR_AVX512)
#define TK_VECTOR_BYTES 64
#define TK_EVEN_LANES(k) TK_FOUR_EVENS(k), TK_FOUR_EVENS(k + 8), TK_FOUR_EVENS(k + 16), TK_FOUR_EVENS(k + 24)
#elif defined(TK_FOR_AVX2)
#define TK_VECTOR_BYTES 32
#define TK_EVEN_LANES(k) TK_FOUR_EVENS(k), TK_FOUR_EVENS(k + 8)
#else
#define TK_VECTOR_BYTES 16
#define TK_EVEN_LANES(k) TK_FOUR_EVENS(k)
#endif
#define TK_FOUR_EVENS(k) k, k + 2, k + 4, k + 6

enum { TK_LANES = TK_VECTOR_BYTES / 4, TK_LANES64 = TK_VECTOR_BYTES / 8 };

#define TK_INLINE static inline __attribute__((always_inline, unused))
#define TK_VECTOR_OF(scalar) scalar __attribute__((vector_size(TK_VECTOR_BYTES)))

typedef TK_VECTOR_OF(int8_t) tk_vi8;
typedef TK_VECTOR_OF(uint8_t) tk_vu8;
typedef TK_VECTOR_OF(int16_t) tk_vi16;
typedef TK_VECTOR_OF(uint16_t) tk_vu16;
typedef TK_VECTOR_OF(int32_t) tk_vi32;
typedef TK_VECTOR_OF(uint32_t) tk_vu32;
typedef TK_VECTOR_OF(int64_t) tk_vi64;
typedef TK_VECTOR_OF(uint64_t) tk_vu64;
typedef TK_VECTOR_OF(float) tk_vf32;
typedef TK_VECTOR_OF(double) tk_vf64;

/* The lanes of `yes` where `mask` is set, and of `no` elsewhere, for vectors of any one type. */
#define TK_VSELECT(mask, yes, no)                                                                            \
    ((__typeof__(yes))(((mask) & (__typeof__(mask))(yes)) | (~(mask) & (__typeof__(mask))(no))))

/* Runs a statement for the elements from `i` to `i + n` of `count`: whole vectors, then what is left. */
#define TK_EACH_VECTOR(i, n, count, lanes, ...)                                                              \
    do {                                                                                                     \
        size_t i = 0;                                                                                        \
        for (const size_t n = (lanes), i##_end = (count) / n * n; i < i##_end; i += n) {                     \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
        if (i < (count)) {                                                                                   \
            const size_t n = (count) % (lanes);                                                              \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
    } while (0)

/* Hides how small `size` is, or GCC would write out a copy loop in the tail of every function. */
TK_INLINE void tk_copy_part(void *to, const void *from, size_t size) {
    if (!__builtin_constant_p(size))
        __asm__("" : "+r"(size));
    memcpy(to, from, size);
}

#if defined(TK_FOR_AVX512)
#include "simd/avx512.h"
#elif defined(TK_FOR_AVX2)
#include "simd/avx2.h"
#elif defined(TK_FOR_NEON)
#include "simd/neon.h"
#else
#include "simd/portable.h"
#endif

/* ---- For each type: tk_vf32_load, _store, _splat, _select, and so on ---- */

#define TK_DEFINE_VECTOR(type, scalar, mask_type)                                                            \
    TK_INLINE type type##_load(const void *from, size_t n) {                                                 \
        return (type)tk_vload(from, n * sizeof(scalar));                                                     \
    }                                                                                                        \
    TK_INLINE void type##_store(void *to, type v, size_t n) {                                                \
        tk_vstore(to, (tk_vu8)v, n * sizeof(scalar));                                                        \
    }                                                                                                        \
    TK_INLINE type type##_splat(scalar value) {                                                              \
        return value - (type){0}; /* adding would lose the sign of -0 */                                     \
    }                                                                                                        \
    TK_INLINE type type##_select(mask_type mask, type yes, type no) {                                        \
        return TK_VSELECT(mask, yes, no);                                                                    \
    }

/* Here max and min give NaN if either operand is one, and take -0 as less than +0. */
#define TK_DEFINE_FLOATS(type, scalar, mask_type, bits_type)                                                 \
    TK_DEFINE_VECTOR(type, scalar, mask_type)                                                                \
    TK_INLINE mask_type type##_is_nan(type v) {                                                              \
        return type##_unordered(v, v);                                                                       \
    }                                                                                                        \
    TK_INLINE bits_type type##_sign(type v) {                                                                \
        return (bits_type)v & (bits_type)type##_splat(-(scalar)0);                                           \
    }                                                                                                        \
    TK_INLINE type type##_abs(type v) {                                                                      \
        return (type)((bits_type)v & ~(bits_type)type##_splat(-(scalar)0));                                  \
    }                                                                                                        \
    TK_INLINE type type##_copysign(type magnitude, type sign) {                                              \
        return (type)((bits_type)type##_abs(magnitude) | type##_sign(sign));                                 \
    }                                                                                                        \
    TK_INLINE type type##_max(type a, type b) {                                                              \
        mask_type nan = type##_unordered(a, b) & (mask_type)type##_splat(__builtin_nanf(""));                \
        return (type)(((mask_type)type##_larger(a, b) & (mask_type)type##_larger(b, a)) | nan);              \
    }                                                                                                        \
    TK_INLINE type type##_min(type a, type b) {                                                              \
        return (type)((bits_type)type##_smaller(a, b) | (bits_type)type##_smaller(b, a));                    \
    }

TK_DEFINE_VECTOR(tk_vi8, int8_t, tk_vi8)
TK_DEFINE_VECTOR(tk_vu8, uint8_t, tk_vi8)
TK_DEFINE_VECTOR(tk_vi16, int16_t, tk_vi16)
TK_DEFINE_VECTOR(tk_vu16, uint16_t, tk_vi16)
TK_DEFINE_VECTOR(tk_vi32, int32_t, tk_vi32)
TK_DEFINE_VECTOR(tk_vu32, uint32_t, tk_vi32)
TK_DEFINE_VECTOR(tk_vi64, int64_t, tk_vi64)
TK_DEFINE_VECTOR(tk_vu64, uint64_t, tk_vi64)
TK_DEFINE_FLOATS(tk_vf32, float, tk_vi32, tk_vu32)
TK_DEFINE_FLOATS(tk_vf64, double, tk_vi64, tk_vu64)

/* ---- Narrow elements in 32-bit lanes: `n` is at most TK_LANES ---- */

TK_INLINE tk_vi32 tk_vi32_load_i8(const void *from, size_t n) {
    return tk_vwiden_i8(tk_vload(from, n));
}

TK_INLINE tk_vi32 tk_vi32_load_u8(const void *from, size_t n) {
    return tk_vwiden_u8(tk_vload(from, n));
}

TK_INLINE tk_vi32 tk_vi32_load_i16(const void *from, size_t n) {
    return tk_vwiden_i16(tk_vload(from, 2 * n));
}

TK_INLINE tk_vi32 tk_vi32_load_u16(const void *from, size_t n) {
    return tk_vwiden_u16(tk_vload(from, 2 * n));
}

/* These two keep the low bits of each lane. */
TK_INLINE void tk_vi32_store_8(void *to, tk_vi32 v, size_t n) {
    tk_vstore(to, tk_vnarrow_8(v), n);
}

TK_INLINE void tk_vi32_store_16(void *to, tk_vi32 v, size_t n) {
    tk_vstore(to, tk_vnarrow_16(v), 2 * n);
}

TK_INLINE tk_vf32 tk_vf32_load_f16(const void *from, size_t n) {
    return tk_vwiden_f16(tk_vload(from, 2 * n));
}

TK_INLINE tk_vf32 tk_vf32_load_bf16(const void *from, size_t n) {
    return (tk_vf32)((tk_vu32)tk_vi32_load_u16(from, n) << 16);
}

/* The nearest bfloat16, ties to even. The stores round in the same way. */
TK_INLINE tk_vf32 tk_vf32_round_bf16(tk_vf32 v) {
    tk_vu32 bits = (tk_vu32)v;
    tk_vu32 rounded = bits + 0x7FFF + (bits >> 16 & 1);
    return (tk_vf32)(tk_vu32_select(tk_vf32_is_nan(v), bits | 0x400000, rounded) & 0xFFFF0000);
}

TK_INLINE void tk_vf32_store_f16(void *to, tk_vf32 v, size_t n) {
    tk_vstore(to, tk_vnarrow_f16(v), 2 * n);
}

TK_INLINE void tk_vf32_store_bf16(void *to, tk_vf32 v, size_t n) {
    tk_vi32_store_16(to, (tk_vi32)((tk_vu32)tk_vf32_round_bf16(v) >> 16), n);
}

/* ---- Values between types ---- */

TK_INLINE tk_vf32 tk_vf32_from_i32(tk_vi32 v) {
    return __builtin_convertvector(v, tk_vf32);
}

/* Rounds toward zero. Every lane must fit. */
TK_INLINE tk_vi32 tk_vi32_from_f32(tk_vf32 v) {
    return __builtin_convertvector(v, tk_vi32);
}

/* The high 64 bits of each product. */
TK_INLINE tk_vu64 tk_vu64_mul_high(tk_vu64 a, tk_vu64 b) {
    tk_vu64 middle = tk_vu64_mul32(a >> 32, b) + (tk_vu64_mul32(a, b) >> 32);
    tk_vu64 carry = tk_vu64_mul32(a, b >> 32) + (middle & 0xFFFFFFFF);
    return tk_vu64_mul32(a >> 32, b >> 32) + (middle >> 32) + (carry >> 32);
}

/* ---- Across lanes ---- */

/* 0, 1, 2 and so on. */
TK_INLINE tk_vi32 tk_vi32_iota(void) {
    return (tk_vi32){TK_EVEN_LANES(0)} >> 1;
}

/* The mask of the first `n` lanes. */
TK_INLINE tk_vi32 tk_vmask_first(size_t n) {
    return tk_vi32_iota() < (int32_t)n;
}

/* The reverse of tk_vmask_bits. */
TK_INLINE tk_vi32 tk_vmask_from_bits(uint32_t bits) {
    tk_vu32 lane_bit = tk_vu32_splat(1) << (tk_vu32)tk_vi32_iota();
    return (lane_bit & bits) == lane_bit;
}

/* Lanes 0, 2, 4... and 1, 3, 5... of `a` followed by `b`. */
TK_INLINE tk_vf32 tk_vf32_evens(tk_vf32 a, tk_vf32 b) {
    return __builtin_shufflevector(a, b, TK_EVEN_LANES(0));
}

TK_INLINE tk_vf32 tk_vf32_odds(tk_vf32 a, tk_vf32 b) {
    return __builtin_shufflevector(a, b, TK_EVEN_LANES(1));
}

#endif
