/* Conversions that round as NumPy does: a float toward 0 for an integer, and else to the nearest. */
#include "loops/convert.h"
#include "loops/lanes.h"
#include "types/half.h"

typedef uint8_t flag_element;

#define CONVERT(from, to, x, result)                                                                         \
    static void from##_to_##to(const tk_lanes *given) {                                                      \
        const tk_lanes lanes = *given;                                                                       \
        EACH_ELEMENT(i, lanes.count, {                                                                       \
            from##_element x = ((const from##_element *)lanes.a)[i];                                         \
            ((to##_element *)lanes.dst)[i] = (to##_element)(result);                                         \
        });                                                                                                  \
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
    CONVERT(from, to, a, clamp_##from##_to_##to(a))

#define TO_INTEGERS(X, T) X(T, i8) X(T, u8) X(T, i16) X(T, u16) X(T, i32) X(T, u32) X(T, i64) X(T, u64)
#define FROM_FLAG(from, to) CONVERT(from, to, a, a != 0)
#define FROM_INTEGER(T)                                                                                      \
    TO_INTEGERS(BETWEEN_INTEGERS, T) CONVERT(T, flag, a, a != 0) CONVERT(T, f32, a, a) CONVERT(T, f64, a, a)

TO_INTEGERS(FROM_FLAG, flag)
FROM_FLAG(flag, flag)
CONVERT(flag, f32, a, (int32_t)TK_MIN(a, 1))
CONVERT(flag, f64, a, (int32_t)TK_MIN(a, 1))

// NOLINTBEGIN(bugprone-signed-char-misuse, bugprone-branch-clone, misc-redundant-expression)
EACH_INTEGER(FROM_INTEGER)
// NOLINTEND(bugprone-signed-char-misuse, bugprone-branch-clone, misc-redundant-expression)

/* Folds the bits that a double would lose into one that it keeps, so that only the last step rounds. */
static inline uint16_t bfloat16_from_magnitude(uint64_t a) {
    return tk_bfloat16_from_double((double)(a >> 53 ? (a | ((a & 0x7FF) + 0x7FF)) >> 11 << 11 : a));
}

CONVERT(i64, bf16, a, a < 0 ? 0x8000 | bfloat16_from_magnitude(-(uint64_t)a) : bfloat16_from_magnitude(a))
CONVERT(u64, bf16, a, bfloat16_from_magnitude(a))

/* ---- From floats ---- */

TK_INLINE tk_vi32 saturate_f32(tk_vf32 a) {
    tk_vf32 fitting = (tk_vf32)((tk_vi32)tk_vf32_larger(tk_vf32_splat(-0x1p31f), a) & (a < 0x1p31f));
    return tk_vi32_from_f32(fitting) | (tk_vi32)((tk_vu32)(a >= 0x1p31f) >> 1);
}

CONVERTING(f16_to, f32, f16, x, no_mode, x)
CONVERTING(f32_to, f16, f32, x, no_mode, x)
CONVERTING(f32_to, i32, f32, x, no_mode, saturate_f32(x))
CONVERT(bf16, f32, a, tk_bfloat16_to_float(a))
CONVERTING(f32_to, bf16, f32, x, no_mode, x)
CONVERT(f32, flag, a, a != 0)
CONVERT(f32, f64, a, a)

static void f64_to_i32(const tk_lanes *given) {
    const tk_lanes lanes = *given;
    typedef int32_t half_vector __attribute__((vector_size(TK_VECTOR_BYTES / 2)));
    TK_EACH_VECTOR(i, n, lanes.count, f64_lanes, {
        tk_vf64 a = f64_load(lanes.a, i, n);
        a = (tk_vf64)((tk_vi64)a & ~tk_vf64_is_nan(a));
        a = tk_vf64_smaller(tk_vf64_splat(INT32_MAX), tk_vf64_larger(tk_vf64_splat(INT32_MIN), a));
        half_vector whole = __builtin_convertvector(a, half_vector);
        tk_copy_part((i32_element *)lanes.dst + i, &whole, 4 * n);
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

CONVERTING(f64_to, i64, f64, x, no_mode, saturate_f64(x))
CONVERT(f64, flag, a, a != 0)
CONVERT(f64, u64, a, a >= 0x1p64 ? UINT64_MAX : a > 0 ? (uint64_t)a : 0)
CONVERT(f64, f32, a, a)

/* As tk_float_round_to_odd, for the normal floats: the bits that a float lacks are folded into its last. */
TK_INLINE tk_vf64 round_to_odd(tk_vf64 a) {
    const uint64_t lost = (1 << 29) - 1;
    return (tk_vf64)(((tk_vu64)a | (((tk_vu64)a & lost) + lost)) & ~lost);
}

static void f64_to_f16(const tk_lanes *given) {
    const tk_lanes lanes = *given;
    TK_EACH_VECTOR(i, n, lanes.count, TK_LANES, {
        size_t first = TK_MIN(n, (size_t)f64_lanes);
        tk_vf64 low = round_to_odd(f64_load(lanes.a, i, first));
        f16_store(lanes.dst, i, tk_vf32_from_f64(low, round_to_odd(f64_load(lanes.a, i + first, n - first))),
                  n);
    });
}

CONVERT(f64, bf16, a, tk_bfloat16_from_double(a))

/* ---- Complex numbers and their parts, as bits ---- */

/* Runs `statement` for each `i`, with the source as `x` and the destination as `y`. */
#define EACH_NUMBER(name, from, to, x, y, i, statement)                                                      \
    static void name##_##from(const tk_lanes *given) {                                                       \
        const from##_element *x = given->a;                                                                  \
        to##_element *y = given->dst;                                                                        \
        const size_t count = given->count;                                                                   \
        EACH_ELEMENT(i, count, statement);                                                                   \
    }

#define COMPLEX(T)                                                                                           \
    EACH_NUMBER(widen, T, T, x, y, i, (y[2 * i] = x[i], y[2 * i + 1] = 0))                                   \
    EACH_NUMBER(real, T, T, x, y, i, y[i] = x[2 * i])                                                        \
    EACH_NUMBER(nonzero, T, flag, x, y, i, y[i] = (T##_lane)((x[2 * i] | x[2 * i + 1]) << 1) != 0)

COMPLEX(u16)
COMPLEX(u32)
COMPLEX(u64)

#define INTEGER_LOOPS(T) FOR_INTEGERS(T##_to), FOR_WIDE_FLOATS(T##_to), [TK_BOOL] = T##_to_flag

const tk_loops_by_pair TK_VARIANT(tk_plain_conversions) = {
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
};
