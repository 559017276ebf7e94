/* Conversions to and from the widest dtypes, and the loops that only move bytes.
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

#define SMALL(T, value) CONVERT(T, i32, value) CONVERT(T, f32, (int32_t)(value))
#define CLAMP(a, low, high) TK_MIN(TK_MAX(a, low), high)

SMALL(flag, a != 0)
SMALL(i8, a) // NOLINT(bugprone-signed-char-misuse): it is a number
SMALL(u8, a)
SMALL(i16, a)
SMALL(u16, a)
CONVERT(u32, i64, a)
CONVERT(u32, f32, a)

CONVERT(i32, flag, a != 0)
CONVERT(i32, i8, CLAMP(a, INT8_MIN, INT8_MAX))
CONVERT(i32, u8, CLAMP(a, 0, UINT8_MAX))
CONVERT(i32, i16, CLAMP(a, INT16_MIN, INT16_MAX))
CONVERT(i32, u16, CLAMP(a, 0, UINT16_MAX))
CONVERT(i32, u32, TK_MAX(a, 0))
CONVERT(i32, i64, a)
CONVERT(i32, f32, a)
CONVERT(i32, f64, a)

/* Folds the bits that a double would lose into one that it keeps, so that only the last step rounds. */
static inline uint16_t bfloat16_from_magnitude(uint64_t a) {
    return tk_bfloat16_from_double((double)(a >> 53 ? (a | ((a & 0x7FF) + 0x7FF)) >> 11 << 11 : a));
}

CONVERT(i64, i32, CLAMP(a, INT32_MIN, INT32_MAX))
CONVERT(i64, u32, CLAMP(a, 0, UINT32_MAX))
CONVERT(i64, u64, TK_MAX(a, 0))
CONVERT(i64, bf16, a < 0 ? 0x8000 | bfloat16_from_magnitude(-(uint64_t)a) : bfloat16_from_magnitude(a))
CONVERT(i64, f32, a)
CONVERT(i64, f64, a)

CONVERT(u64, i64, TK_MIN(a, INT64_MAX))
CONVERT(u64, bf16, bfloat16_from_magnitude(a))
CONVERT(u64, f32, a)
CONVERT(u64, f64, a)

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

static inline int64_t saturate_f64(double a) {
    if (__builtin_expect(fabs(a) < 0x1p63, 1))
        return (int64_t)a;
    return a > 0 ? INT64_MAX : a < 0 ? INT64_MIN : 0;
}

CONVERT(f64, flag, a != 0)
CONVERT(f64, i64, saturate_f64(a))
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

static void fill(void *y, const void *element, size_t size, size_t count) {
    tk_vu64 pattern;
    switch (size) {
    case 1: pattern = (tk_vu64)tk_vu8_splat((uint8_t)word_at(element, 1)); break;
    case 2: pattern = (tk_vu64)tk_vu16_splat((uint16_t)word_at(element, 2)); break;
    case 4: pattern = (tk_vu64)tk_vu32_splat((uint32_t)word_at(element, 4)); break;
    case 8: pattern = tk_vu64_splat(word_at(element, 8)); break;
    default:
        pattern = tk_vu64_select((tk_vi64)((tk_vi32_iota() & 2) == 0), tk_vu64_splat(word_at(element, 8)),
                                 tk_vu64_splat(word_at((const char *)element + 8, 8)));
    }
    for (size_t i = 0; i < size * count; i += TK_FILL_OVERRUN) {
        UNROLLED for (size_t k = 0; k < TK_FILL_OVERRUN; k += TK_VECTOR_BYTES) {
            u8_store(y, i + k, (tk_vu8)pattern, TK_VECTOR_BYTES);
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

#define FROM_SMALL(T)                                                                                        \
    { [TK_INT32] = T##_to_i32, [TK_FLOAT32] = T##_to_f32 }

const tk_convert_table TK_VARIANT(tk_convert_loops) = {
    .loops =
        {
            [TK_BOOL] = FROM_SMALL(flag),
            [TK_INT8] = FROM_SMALL(i8),
            [TK_UINT8] = FROM_SMALL(u8),
            [TK_INT16] = FROM_SMALL(i16),
            [TK_UINT16] = FROM_SMALL(u16),
            [TK_UINT32] = {[TK_INT64] = u32_to_i64, [TK_FLOAT32] = u32_to_f32},
            [TK_INT32] = {[TK_BOOL] = i32_to_flag,
                          [TK_INT8] = i32_to_i8,
                          [TK_UINT8] = i32_to_u8,
                          [TK_INT16] = i32_to_i16,
                          [TK_UINT16] = i32_to_u16,
                          [TK_UINT32] = i32_to_u32,
                          [TK_INT64] = i32_to_i64,
                          FOR_FLOATS(i32_to)},
            [TK_INT64] = {[TK_INT32] = i64_to_i32,
                          [TK_UINT32] = i64_to_u32,
                          [TK_UINT64] = i64_to_u64,
                          [TK_BFLOAT16] = i64_to_bf16,
                          FOR_FLOATS(i64_to)},
            [TK_UINT64] = {[TK_INT64] = u64_to_i64, [TK_BFLOAT16] = u64_to_bf16, FOR_FLOATS(u64_to)},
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
