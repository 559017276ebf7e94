/* One set of names for every element type, so that a loop is written once for all of them.
 *
 * For a type T such as f16: T##_element is what memory holds, T##_vector what computes, T##_mask what
 * comparing gives, and T##_load and T##_store move T##_lanes elements or fewer between the two. */
#ifndef TK_LOOPS_LANES_H
#define TK_LOOPS_LANES_H

#include "base/memory.h"
#include "loops/loops.h"
#include "simd/simd.h"

#define UNROLLED _Pragma("GCC unroll 16")

#define DEFINE_LANES(T, element, vector, mask, load, store)                                                  \
    typedef element T##_element __attribute__((aligned(1), may_alias));                                      \
    typedef vector T##_vector;                                                                               \
    typedef mask T##_mask;                                                                                   \
    typedef __typeof__((vector){0}[0]) T##_lane;                                                             \
    enum { T##_lanes = sizeof(vector) / sizeof(T##_lane) };                                                  \
    TK_INLINE vector T##_load(const void *x, size_t i, size_t n) {                                           \
        return vector##load((const T##_element *)x + i, n);                                                  \
    }                                                                                                        \
    TK_INLINE void T##_store(void *y, size_t i, vector v, size_t n) {                                        \
        vector##store((T##_element *)y + i, v, n);                                                           \
    }

DEFINE_LANES(i8, int8_t, tk_vi8, tk_vi8, _load, _store)
DEFINE_LANES(u8, uint8_t, tk_vu8, tk_vi8, _load, _store)
DEFINE_LANES(i16, int16_t, tk_vi16, tk_vi16, _load, _store)
DEFINE_LANES(u16, uint16_t, tk_vu16, tk_vi16, _load, _store)
DEFINE_LANES(i32, int32_t, tk_vi32, tk_vi32, _load, _store)
DEFINE_LANES(u32, uint32_t, tk_vu32, tk_vi32, _load, _store)
DEFINE_LANES(i64, int64_t, tk_vi64, tk_vi64, _load, _store)
DEFINE_LANES(u64, uint64_t, tk_vu64, tk_vi64, _load, _store)
DEFINE_LANES(f16, uint16_t, tk_vf32, tk_vi32, _load_f16, _store_f16)
DEFINE_LANES(bf16, uint16_t, tk_vf32, tk_vi32, _load_bf16, _store_bf16)
DEFINE_LANES(f32, float, tk_vf32, tk_vi32, _load, _store)
DEFINE_LANES(f64, double, tk_vf64, tk_vi64, _load, _store)

/* Narrow integers in 32-bit lanes. A store keeps the low bits. */
DEFINE_LANES(wide_i8, int8_t, tk_vi32, tk_vi32, _load_i8, _store_8)
DEFINE_LANES(wide_u8, uint8_t, tk_vi32, tk_vi32, _load_u8, _store_8)
DEFINE_LANES(wide_i16, int16_t, tk_vi32, tk_vi32, _load_i16, _store_16)
DEFINE_LANES(wide_u16, uint16_t, tk_vi32, tk_vi32, _load_u16, _store_16)

/* Lane by lane, which the compiler turns into the one instruction that most sets have for it. */
#define DEFINE_PICK(name, T, beats)                                                                          \
    TK_INLINE T##_vector T##_##name(T##_vector a, T##_vector b) {                                            \
        T##_vector picked = a;                                                                               \
        for (int k = 0; k < T##_lanes; k++)                                                                  \
            picked[k] = a[k] beats b[k] ? a[k] : b[k];                                                       \
        return picked;                                                                                       \
    }

#define DEFINE_PICKS(T) DEFINE_PICK(larger, T, >) DEFINE_PICK(smaller, T, <)
#define EACH_INTEGER(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64)

EACH_INTEGER(DEFINE_PICKS)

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

/* ---- Defining a tk_loop ----
 *
 * Each macro defines the loop name##_T. Its last argument is the loop's body, and those before it name the
 * values that the body may use: `BINARY(add, f32, x, y, x + y)`. */

/* The elements of `b` from `i`, which for a scalar are always its first. */
#define LOAD_B(T, lanes, i, n) T##_load((lanes).b, (i) & ((size_t)(lanes).b_is_scalar - 1), n)

#define BINARY(name, T, x, y, result)                                                                        \
    TK_INLINE T##_vector name##_of_##T(T##_vector x, T##_vector y) {                                         \
        return (T##_vector)(result);                                                                         \
    }                                                                                                        \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given; /* so that no store can change it */                                  \
        STORE_EACH(T, lanes.dst, i, n, lanes.count,                                                          \
                   name##_of_##T(T##_load(lanes.a, i, n), LOAD_B(T, lanes, i, n)));                          \
    }

/* From elements of another type, in a mode. */
#define CONVERTING(name, T, from, x, how, result)                                                            \
    TK_INLINE T##_vector name##_of_##T(from##_vector x, __attribute__((unused)) unsigned how) {              \
        return (T##_vector)(result);                                                                         \
    }                                                                                                        \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given;                                                                       \
        STORE_EACH(T, lanes.dst, i, n, lanes.count, name##_of_##T(from##_load(lanes.a, i, n), lanes.mode));  \
    }

#define UNARY(name, T, x, result) CONVERTING(name, T, T, x, no_mode, result)

/* The same, for a long computation, which keeps the processor busy without being unrolled. */
#define COSTLY(name, T, from, x, how, result)                                                                \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given;                                                                       \
        __attribute__((unused)) const unsigned how = lanes.mode;                                             \
        TK_EACH_VECTOR(i, n, lanes.count, T##_lanes, {                                                       \
            from##_vector x = from##_load(lanes.a, i, n);                                                    \
            T##_store(lanes.dst, i, (T##_vector)(result), n);                                                \
        });                                                                                                  \
    }

/* A loop on complex numbers, from one on their parts. */
#define ON_PARTS(name, loop)                                                                                 \
    static void name(const tk_lanes *lanes) {                                                                \
        tk_lanes parts = *lanes;                                                                             \
        parts.count *= 2;                                                                                    \
        loop(&parts);                                                                                        \
    }

/* ---- The table of a kind, and its entries for the loops name##_T ---- */

#define LOOPS_OF(kind) const tk_loops_by_dtype TK_VARIANT(tk_loops_##kind)

#define FOR_SIGNED(name)                                                                                     \
    [TK_INT8] = name##_i8, [TK_INT16] = name##_i16, [TK_INT32] = name##_i32, [TK_INT64] = name##_i64
#define FOR_UNSIGNED(name)                                                                                   \
    [TK_UINT8] = name##_u8, [TK_UINT16] = name##_u16, [TK_UINT32] = name##_u32, [TK_UINT64] = name##_u64
#define FOR_INTEGERS(name) FOR_SIGNED(name), FOR_UNSIGNED(name)
#define FOR_HALVES(name) [TK_FLOAT16] = name##_f16, [TK_BFLOAT16] = name##_bf16
#define FOR_WIDE_FLOATS(name) [TK_FLOAT32] = name##_f32, [TK_FLOAT64] = name##_f64
#define FOR_FLOATS(name) FOR_HALVES(name), FOR_WIDE_FLOATS(name)
#define FOR_COMPLEX(name) [TK_COMPLEX64] = name##_complex_f32, [TK_COMPLEX128] = name##_complex_f64

/* Where the sign makes no difference to the bits; and where only the width does. */
#define FOR_EITHER_SIGN(name)                                                                                \
    [TK_INT8] = name##_u8, [TK_INT16] = name##_u16, [TK_INT32] = name##_u32, [TK_INT64] = name##_u64,        \
    FOR_UNSIGNED(name)
#define FOR_WIDTHS(name)                                                                                     \
    FOR_EITHER_SIGN(name), [TK_BOOL] = name##_u8, [TK_FLOAT16] = name##_u16, [TK_BFLOAT16] = name##_u16,     \
                           [TK_FLOAT32] = name##_u32, [TK_FLOAT64] = name##_u64

#endif
