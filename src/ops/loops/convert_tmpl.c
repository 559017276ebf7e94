/* Conversions between the common pairs of dtypes, and the loops that only move bytes.
 *
 * An integer destination takes a float toward zero, saturates, and has 0 for NaN. A float destination rounds
 * once, to the nearest. */
#include "ops/loops/lanes.h"
#include "types/half.h"

typedef uint8_t flag_element;

#define CONVERT(from, to, result)                                                                            \
    static void from##_to_##to(void *y, const void *x, size_t count) {                                       \
        EACH_ELEMENT(i, count, from##_element a = ((const from##_element *)x)[i];                            \
                     ((to##_element *)y)[i] = (to##_element)(result));                                       \
    }

#define CONVERT_VECTORS(from, to, function)                                                                  \
    static void from##_to_##to(void *y, const void *x, size_t count) {                                       \
        STORE_EACH(to, y, i, n, count, function(from##_load(x, i, n)));                                      \
    }

/* ---- From integers ---- */

#define IS_SIGNED(T) ((T##_element) - 1 < 1)
#define MOST(T) (UINT64_MAX >> (64 - 8 * sizeof(T##_element) + IS_SIGNED(T)))

/* Clamps in the source's own width, to the range that the two types share. */
#define BETWEEN_INTEGERS(from, to)                                                                           \
    TK_INLINE from##_element clamp_##from##_to_##to(from##_element a) {                                      \
        const from##_element most = (from##_element)TK_MIN(MOST(from), MOST(to));                            \
        const from##_element least = IS_SIGNED(from) && IS_SIGNED(to) ? -most - 1 : 0;                       \
        a = a < least ? least : a;                                                                           \
        return a > most ? most : a;                                                                          \
    }                                                                                                        \
    CONVERT(from, to, clamp_##from##_to_##to(a))

#define TO_INTEGERS(X, T) X(T, i8) X(T, u8) X(T, i16) X(T, u16) X(T, i32) X(T, u32) X(T, i64) X(T, u64)
#define FROM_FLAG(from, to) CONVERT(from, to, a != 0)
#define FROM_INTEGER(T)                                                                                      \
    TO_INTEGERS(BETWEEN_INTEGERS, T) CONVERT(T, flag, a != 0) CONVERT(T, f32, a) CONVERT(T, f64, a)

TO_INTEGERS(FROM_FLAG, flag)
FROM_FLAG(flag, flag)
CONVERT(flag, f32, (int32_t)TK_MIN(a, 1))
CONVERT(flag, f64, (int32_t)TK_MIN(a, 1))

// NOLINTBEGIN(bugprone-signed-char-misuse, bugprone-branch-clone, misc-redundant-expression): it is for all
// pairs
FROM_INTEGER(i8)
FROM_INTEGER(u8)
FROM_INTEGER(i16)
FROM_INTEGER(u16)
FROM_INTEGER(i32)
FROM_INTEGER(u32)
FROM_INTEGER(i64)
FROM_INTEGER(u64)
// NOLINTEND(bugprone-signed-char-misuse, bugprone-branch-clone, misc-redundant-expression)

/* Folds the bits that a double would lose into one that it keeps, so that only the last step rounds. */
static inline uint16_t bfloat16_from_magnitude(uint64_t a) {
    return tk_bfloat16_from_double((double)(a >> 53 ? (a | ((a & 0x7FF) + 0x7FF)) >> 11 << 11 : a));
}

CONVERT(i64, bf16, a < 0 ? 0x8000 | bfloat16_from_magnitude(-(uint64_t)a) : bfloat16_from_magnitude(a))
CONVERT(u64, bf16, bfloat16_from_magnitude(a))

/* ---- From floats ---- */

TK_INLINE tk_vi32 saturate_f32(tk_vf32 a) {
    tk_vf32 fitting = (tk_vf32)((tk_vi32)tk_vf32_larger(tk_vf32_splat(-0x1p31f), a) & (a < 0x1p31f));
    return tk_vi32_from_f32(fitting) | (tk_vi32)((tk_vu32)(a >= 0x1p31f) >> 1);
}

CONVERT_VECTORS(f16, f32, +)
CONVERT_VECTORS(f32, f16, +)
CONVERT_VECTORS(f32, i32, saturate_f32)
CONVERT(bf16, f32, tk_bfloat16_to_float(a))
CONVERT_VECTORS(f32, bf16, +)
CONVERT(f32, flag, a != 0)
CONVERT(f32, f64, a)

static void f64_to_i32(void *y, const void *x, size_t count) {
    typedef int32_t half_vector __attribute__((vector_size(TK_VECTOR_BYTES / 2)));
    TK_EACH_VECTOR(i, n, count, f64_lanes, {
        tk_vf64 a = f64_load(x, i, n);
        a = (tk_vf64)((tk_vi64)a & ~tk_vf64_is_nan(a));
        a = tk_vf64_smaller(tk_vf64_splat(INT32_MAX), tk_vf64_larger(tk_vf64_splat(INT32_MIN), a));
        half_vector whole = __builtin_convertvector(a, half_vector);
        tk_copy_part((int32_t *)y + i, &whole, 4 * n);
    });
}

static int64_t saturate_to_i64(double a) {
    return fabs(a) < 0x1p63 ? (int64_t)a : a > 0 ? INT64_MAX : a < 0 ? INT64_MIN : 0;
}

/* Few sets have an instruction for this, but adding 1.5 * 2^52 leaves a small whole number in the low bits.
 */
TK_INLINE tk_vi64 saturate_f64(tk_vf64 a) {
    const tk_vf64 rounder = tk_vf64_splat(0x1.8p52);
    tk_vi64 whole = (tk_vi64)((tk_vu64)(tk_vf64_trunc(a) + rounder) - (tk_vu64)rounder);
    if (__builtin_expect(tk_vmask_bits(~(tk_vi32)(tk_vf64_abs(a) < 0x1p51)) != 0, 0)) {
        UNROLLED for (int k = 0; k < f64_lanes; k++) whole[k] = saturate_to_i64(a[k]);
    }
    return whole;
}

CONVERT_VECTORS(f64, i64, saturate_f64)
CONVERT(f64, flag, a != 0)
CONVERT(f64, u64, a >= 0x1p64 ? UINT64_MAX : a > 0 ? (uint64_t)a : 0)
CONVERT(f64, f32, a)

/* As tk_float_round_to_odd, for the normal floats: the bits that a float lacks are folded into its last. */
TK_INLINE tk_vf64 round_to_odd(tk_vf64 a) {
    const uint64_t lost = (1 << 29) - 1;
    return (tk_vf64)(((tk_vu64)a | (((tk_vu64)a & lost) + lost)) & ~lost);
}

static void f64_to_f16(void *y, const void *x, size_t count) {
    TK_EACH_VECTOR(i, n, count, TK_LANES, {
        size_t first = TK_MIN(n, (size_t)f64_lanes);
        tk_vf64 low = round_to_odd(f64_load(x, i, first));
        f16_store(y, i, tk_vf32_from_f64(low, round_to_odd(f64_load(x, i + first, n - first))), n);
    });
}

CONVERT(f64, bf16, tk_bfloat16_from_double(a))

/* ---- Complex numbers and their parts, as bits ---- */

#define COMPLEX(T)                                                                                           \
    static void widen_##T(void *y, const void *x, size_t count) {                                            \
        T##_element *parts = y;                                                                              \
        EACH_ELEMENT(i, count, parts[2 * i] = ((const T##_element *)x)[i]; parts[2 * i + 1] = 0);            \
    }                                                                                                        \
    static void real_##T(void *y, const void *x, size_t count) {                                             \
        EACH_ELEMENT(i, count, ((T##_element *)y)[i] = ((const T##_element *)x)[2 * i]);                     \
    }                                                                                                        \
    static void nonzero_##T(void *y, const void *x, size_t count) {                                          \
        const T##_element *parts = x;                                                                        \
        EACH_ELEMENT(i, count,                                                                               \
                     ((uint8_t *)y)[i] = (T##_element)((parts[2 * i] | parts[2 * i + 1]) << 1) != 0);        \
    }

COMPLEX(u16)
COMPLEX(u32)
COMPLEX(u64)

/* ---- Moving ---- */

static inline uint64_t word_at(const void *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

TK_INLINE tk_vu8 splat_element(const char *element, size_t size) {
    switch (size) {
    case 1: return tk_vu8_splat((uint8_t)word_at(element, 1));
    case 2: return (tk_vu8)tk_vu16_splat((uint16_t)word_at(element, 2));
    case 4: return (tk_vu8)tk_vu32_splat((uint32_t)word_at(element, 4));
    case 8: return (tk_vu8)tk_vu64_splat(word_at(element, 8));
    default:
        return (tk_vu8)tk_vu64_select((tk_vi64)((tk_vi32_iota() & 2) == 0),
                                      tk_vu64_splat(word_at(element, 8)),
                                      tk_vu64_splat(word_at(element + 8, 8)));
    }
}

static void fill(void *y, const void *elements, size_t size, size_t count, size_t copies) {
    for (size_t k = 0, run = size * copies; k < count; k++) {
        tk_vu8 pattern = splat_element((const char *)elements + k * size, size);
        for (size_t i = 0; i < run; i += TK_FILL_OVERRUN) {
            UNROLLED for (size_t at = 0; at < TK_FILL_OVERRUN; at += TK_VECTOR_BYTES) {
                u8_store(y, k * run + i + at, pattern, TK_VECTOR_BYTES);
            }
        }
    }
}

/* Only whole cache lines are streamed: one that is written in both ways is flushed in pieces. */
static void stream(void *y, const void *x, size_t count, uintptr_t upcoming) {
    size_t i = TK_MIN(count, -(uintptr_t)y % 64);
    if (i > 0)
        memcpy(y, x, i);
    for (; count - i >= 64; i += 64) {
        prefetch(upcoming + i);
        UNROLLED for (size_t k = 0; k < 64; k += TK_VECTOR_BYTES) {
            tk_vstream((char *)y + i + k, u8_load(x, i + k, TK_VECTOR_BYTES), TK_VECTOR_BYTES);
        }
    }
    if (i < count)
        memcpy((char *)y + i, (const char *)x + i, count - i);
}

static void end_stream(void) {
    tk_vstream_end();
}

#define INTEGER_LOOPS(T) FOR_SIGNED(T##_to), FOR_UNSIGNED(T##_to), FOR_FLOATS(T##_to), [TK_BOOL] = T##_to_flag

const tk_convert_table TK_VARIANT(tk_convert_loops) = {
    .loops =
        {
            [TK_BOOL] = {INTEGER_LOOPS(flag)},
            [TK_INT8] = {INTEGER_LOOPS(i8)},
            [TK_UINT8] = {INTEGER_LOOPS(u8)},
            [TK_INT16] = {INTEGER_LOOPS(i16)},
            [TK_UINT16] = {INTEGER_LOOPS(u16)},
            [TK_INT32] = {INTEGER_LOOPS(i32)},
            [TK_UINT32] = {INTEGER_LOOPS(u32)},
            [TK_INT64] = {INTEGER_LOOPS(i64), [TK_BFLOAT16] = i64_to_bf16},
            [TK_UINT64] = {INTEGER_LOOPS(u64), [TK_BFLOAT16] = u64_to_bf16},
            [TK_FLOAT16] = {[TK_FLOAT32] = f16_to_f32, [TK_COMPLEX32] = widen_u16},
            [TK_BFLOAT16] = {[TK_FLOAT32] = bf16_to_f32},
            [TK_FLOAT32] = {[TK_BOOL] = f32_to_flag,
                            [TK_INT32] = f32_to_i32,
                            FOR_HALVES(f32_to),
                            [TK_FLOAT64] = f32_to_f64,
                            [TK_COMPLEX64] = widen_u32},
            [TK_FLOAT64] = {[TK_BOOL] = f64_to_flag,
                            [TK_INT32] = f64_to_i32,
                            [TK_INT64] = f64_to_i64,
                            [TK_UINT64] = f64_to_u64,
                            FOR_HALVES(f64_to),
                            [TK_FLOAT32] = f64_to_f32,
                            [TK_COMPLEX128] = widen_u64},
            [TK_COMPLEX32] = {[TK_BOOL] = nonzero_u16, [TK_FLOAT16] = real_u16},
            [TK_COMPLEX64] = {[TK_BOOL] = nonzero_u32, [TK_FLOAT32] = real_u32},
            [TK_COMPLEX128] = {[TK_BOOL] = nonzero_u64, [TK_FLOAT64] = real_u64},
        },
    .fill = fill,
    .stream = stream,
    .end_stream = end_stream,
};
