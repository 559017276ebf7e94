/* One set of names for every element type, so that a macro can write a loop once for all of them.
 *
 * For a type T such as f16: T##_element is what memory holds, T##_vector what computes, T##_mask what
 * comparing gives, and T##_load and T##_store move T##_lanes elements or fewer between the two. */
#ifndef TK_OPS_LOOPS_LANES_H
#define TK_OPS_LOOPS_LANES_H

#include "base/memory.h"
#include "ops/loops/loops.h"
#include "simd/simd.h"

#define UNROLLED _Pragma("GCC unroll 16")

#define DEFINE_LANES(T, element, vector, mask, suffix)                                                       \
    typedef element T##_element;                                                                             \
    typedef vector T##_vector;                                                                               \
    typedef mask T##_mask;                                                                                   \
    typedef __typeof__((vector){0}[0]) T##_lane;                                                             \
    enum { T##_lanes = sizeof(vector) / sizeof(T##_lane) };                                                  \
    TK_INLINE vector T##_load(const void *x, size_t i, size_t n) {                                           \
        return vector##_load##suffix((const element *)x + i, n);                                             \
    }                                                                                                        \
    TK_INLINE void T##_store(void *y, size_t i, vector v, size_t n) {                                        \
        vector##_store##suffix((element *)y + i, v, n);                                                      \
    }

DEFINE_LANES(i8, int8_t, tk_vi8, tk_vi8, )
DEFINE_LANES(u8, uint8_t, tk_vu8, tk_vi8, )
DEFINE_LANES(i16, int16_t, tk_vi16, tk_vi16, )
DEFINE_LANES(u16, uint16_t, tk_vu16, tk_vi16, )
DEFINE_LANES(i32, int32_t, tk_vi32, tk_vi32, )
DEFINE_LANES(u32, uint32_t, tk_vu32, tk_vi32, )
DEFINE_LANES(i64, int64_t, tk_vi64, tk_vi64, )
DEFINE_LANES(u64, uint64_t, tk_vu64, tk_vi64, )
DEFINE_LANES(f16, uint16_t, tk_vf32, tk_vi32, _f16)
DEFINE_LANES(bf16, uint16_t, tk_vf32, tk_vi32, _bf16)
DEFINE_LANES(f32, float, tk_vf32, tk_vi32, )
DEFINE_LANES(f64, double, tk_vf64, tk_vi64, )

/* ---- Table entries for the loops `name`_T ---- */

#define FOR_SIGNED(name)                                                                                     \
    [TK_INT8] = name##_i8, [TK_INT16] = name##_i16, [TK_INT32] = name##_i32, [TK_INT64] = name##_i64
#define FOR_UNSIGNED(name)                                                                                   \
    [TK_UINT8] = name##_u8, [TK_UINT16] = name##_u16, [TK_UINT32] = name##_u32, [TK_UINT64] = name##_u64
/* Where the sign makes no difference to the bits. */
#define FOR_INTEGERS(name)                                                                                   \
    [TK_INT8] = name##_u8, [TK_INT16] = name##_u16, [TK_INT32] = name##_u32, [TK_INT64] = name##_u64,        \
    FOR_UNSIGNED(name)
#define FOR_HALVES(name) [TK_FLOAT16] = name##_f16, [TK_BFLOAT16] = name##_bf16
#define FOR_FLOATS(name) [TK_FLOAT32] = name##_f32, [TK_FLOAT64] = name##_f64
#define FOR_COMPLEX(name) [TK_COMPLEX64] = name##_complex_f32, [TK_COMPLEX128] = name##_complex_f64

/* ---- Loops over vectors ---- */

/* An address that is only prefetched may lie past its tensor, which a pointer may not. */
TK_INLINE void prefetch(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
}

#ifdef TK_FOR_PORTABLE
enum { UNROLL = 1 }; /* more would only slow the build */
#else
enum { UNROLL = 4 };
#endif

/* Stores `result`, a vector for the elements from `i` to `i + n`, for all `count` elements of `y`. Several
 * are computed before any is stored, so that their chains of dependent instructions can overlap. */
#define STORE_EACH(T, y, i, n, count, result)                                                                \
    do {                                                                                                     \
        size_t done = 0;                                                                                     \
        for (; (count)-done >= UNROLL * T##_lanes; done += UNROLL * T##_lanes) {                             \
            T##_vector results[UNROLL];                                                                      \
            UNROLLED for (size_t k = 0; k < UNROLL; k++) {                                                   \
                const size_t i = done + k * T##_lanes, n = T##_lanes;                                        \
                results[k] = (T##_vector)(result);                                                           \
            }                                                                                                \
            UNROLLED for (size_t k = 0; k < UNROLL; k++)                                                     \
                T##_store(y, done + k * T##_lanes, results[k], T##_lanes);                                   \
        }                                                                                                    \
        for (size_t i = done; i < (count); i += T##_lanes) {                                                 \
            const size_t n = TK_MIN((count)-i, (size_t)T##_lanes);                                           \
            T##_store(y, i, (T##_vector)(result), n);                                                        \
        }                                                                                                    \
    } while (0)

/* ---- Loops that change the width of their lanes ---- */

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Runs a statement for each `i` below `count`. The compiler packs and unpacks lanes better than vector types
 * can say it, and vectorises a loop of fixed length even at -O2. */
#define EACH_ELEMENT(i, count, ...)                                                                          \
    do {                                                                                                     \
        size_t done = 0;                                                                                     \
        for (; (count)-done >= TK_VECTOR_BYTES; done += TK_VECTOR_BYTES) {                                   \
            INDEPENDENT for (size_t lane = 0; lane < TK_VECTOR_BYTES; lane++) {                              \
                const size_t i = done + lane;                                                                \
                __VA_ARGS__;                                                                                 \
            }                                                                                                \
        }                                                                                                    \
        for (size_t i = done; i < (count); i++) {                                                            \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
    } while (0)

/* ---- Across lanes ---- */

#define FOUR_FROM(first, step)                                                                               \
    (first) ^ (step), ((first) + 1) ^ (step), ((first) + 2) ^ (step), ((first) + 3) ^ (step)
#if TK_VECTOR_BYTES == 64
#define SWAPPED_WORDS(step) FOUR_FROM(0, step), FOUR_FROM(4, step), FOUR_FROM(8, step), FOUR_FROM(12, step)
#elif TK_VECTOR_BYTES == 32
#define SWAPPED_WORDS(step) FOUR_FROM(0, step), FOUR_FROM(4, step)
#else
#define SWAPPED_WORDS(step) FOUR_FROM(0, step)
#endif

/* Exchanges neighbouring pieces of `size` bytes, a constant power of two. */
TK_INLINE tk_vu32 swap_pieces(tk_vu32 v, size_t size) {
    switch (size) {
    case 1: return (tk_vu32)((tk_vu16)v << 8 | (tk_vu16)v >> 8);
    case 2: return v << 16 | v >> 16;
    case 4: return __builtin_shufflevector(v, v, SWAPPED_WORDS(1));
    case 8: return __builtin_shufflevector(v, v, SWAPPED_WORDS(2));
    case 16: return __builtin_shufflevector(v, v, SWAPPED_WORDS(4 % TK_LANES));
    default: return __builtin_shufflevector(v, v, SWAPPED_WORDS(8 % TK_LANES));
    }
}

/* Combines the halves of `v`, then the halves of those, until every lane holds the result. */
#define FOLD(v, combine)                                                                                     \
    UNROLLED for (int level = 5; level >= 0; level--) {                                                      \
        if (1 << level < TK_VECTOR_BYTES && (size_t)1 << level >= sizeof(v)[0])                              \
            (v) = combine(v, (__typeof__(v))swap_pieces((tk_vu32)(v), (size_t)1 << level));                  \
    }

#define PLUS(a, b) ((a) + (b))
#define WITHOUT_TOP_BIT(k) ((k) - ((k) >= 4 ? 4 : (k) >= 2 ? 2 : 1))

/* A sum runs in 128 bytes of lanes, whatever the width of a vector, so that every set adds in one order. */
enum { SUM_VECTORS = 128 / TK_VECTOR_BYTES };

/* Declares `total`, and gives it the sum of `term` over `count` elements. `term` is a vector for those from
 * `i` to `i + n`, with 0 in its other lanes. The upper half of the lanes is then added to the lower, and so
 * on. */
#define SUM_TERMS(T, total, i, n, count, term)                                                               \
    T##_vector sums[SUM_VECTORS];                                                                            \
    UNROLLED for (int k = 0; k < SUM_VECTORS; k++) sums[k] = (T##_vector){0};                                \
    const size_t stride = SUM_VECTORS * T##_lanes, whole = (count) / stride * stride;                        \
    for (size_t done = 0; done < whole; done += stride) {                                                    \
        UNROLLED for (size_t k = 0; k < SUM_VECTORS; k++) {                                                  \
            const size_t i = done + k * T##_lanes, n = T##_lanes;                                            \
            sums[k] += term;                                                                                 \
        }                                                                                                    \
    }                                                                                                        \
    UNROLLED for (size_t k = 0; k < SUM_VECTORS; k++) {                                                      \
        const size_t i = whole + k * T##_lanes;                                                              \
        if (i >= (count))                                                                                    \
            break;                                                                                           \
        const size_t n = TK_MIN((count)-i, (size_t)T##_lanes);                                               \
        sums[k] += term;                                                                                     \
    }                                                                                                        \
    UNROLLED for (int k = SUM_VECTORS - 1; k > 0; k--) sums[WITHOUT_TOP_BIT(k)] += sums[k];                  \
    FOLD(sums[0], PLUS)                                                                                      \
    const T##_lane total = sums[0][0]

#endif
