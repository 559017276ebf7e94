/* Arithmetic on two operands. A NaN wins a maximum or a minimum, and +0 is larger than -0. */
#include "loops/complex.h"

/* dst + a * b, for `a` and `b` of the type T. */
#define ACCUMULATING(name, T, total, sum, x, y, result)                                                      \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, T##_lanes, {                                                       \
            T##_vector x = T##_load(lanes.a, i, n), y = LOAD_B(T, lanes, i, n);                              \
            total##_vector sum = total##_load(lanes.dst, i, n);                                              \
            total##_store(lanes.dst, i, result, n);                                                          \
        });                                                                                                  \
    }

#define FLOATS(T, vector)                                                                                    \
    BINARY(add, T, x, y, x + y)                                                                              \
    BINARY(sub, T, x, y, x - y)                                                                              \
    BINARY(mul, T, x, y, (x * y))                                                                            \
    BINARY(div, T, x, y, x / y)                                                                              \
    BINARY(max, T, x, y, vector##_max(x, y))                                                                 \
    BINARY(min, T, x, y, vector##_min(x, y))                                                                 \
    BINARY(sub_from, T, x, y, y - x)                                                                         \
    BINARY(div_into, T, x, y, y / x)                                                                         \
    BINARY(leaky_relu, T, x, y, ((T##_mask)(x * y) & (x < 0)) | ((T##_mask)x & ~(x < 0)))                    \
    ACCUMULATING(scale_and_add, T, T, old, x, y, vector##_fma(x, old, y))                                    \
    ACCUMULATING(axpy, T, T, sum, x, y, vector##_fma(x, y, sum))

FLOATS(f16, tk_vf32)
FLOATS(bf16, tk_vf32)
FLOATS(f32, tk_vf32)
FLOATS(f64, tk_vf64)
ACCUMULATING(axpy_into_f32, f16, f32, sum, x, y, tk_vf32_fma(x, y, sum))

/* A float16 result as the device keeps it between two steps. */
TK_INLINE tk_vf32 kept_as_f16(tk_vf32 v) {
    uint16_t halves[TK_LANES];
    f16_store(halves, 0, v, TK_LANES);
    return f16_load(halves, 0, TK_LANES);
}

TK_INLINE tk_vf32 finite_as_f16(tk_vf32 v) {
    tk_vf32 clamped = tk_vf32_max(tk_vf32_min(v, tk_vf32_splat(65504)), tk_vf32_splat(-65504));
    return kept_as_f16((tk_vf32)((tk_vi32)clamped & (clamped <= 65504)));
}

ACCUMULATING(saturating_axpy, f16, f16, sum, x, y, finite_as_f16((x * y)) + sum)
ACCUMULATING(axpy_in_steps, f16, f16, sum, x, y, kept_as_f16((x * y)) + sum)
ACCUMULATING(axpy_in_steps, f32, f32, sum, x, y, (x * y) + sum)

/* Unsigned lanes wrap, and so serve the signed integers too. */
#define WRAPPING(T)                                                                                          \
    BINARY(add, T, x, y, x + y)                                                                              \
    BINARY(sub, T, x, y, x - y)                                                                              \
    BINARY(mul, T, x, y, (x * y))                                                                            \
    BINARY(sub_from, T, x, y, y - x)                                                                         \
    ACCUMULATING(scale_and_add, T, T, old, x, y, (x * old) + y)                                              \
    ACCUMULATING(axpy, T, T, sum, x, y, (x * y) + sum)

#define ORDERED(T)                                                                                           \
    BINARY(max, T, x, y, T##_larger(x, y))                                                                   \
    BINARY(min, T, x, y, T##_smaller(x, y))

WRAPPING(u8)
WRAPPING(u16)
WRAPPING(u32)
WRAPPING(u64)
EACH_INTEGER(ORDERED)

/* Toward 0, and every bit set for a divisor of 0. No set has an instruction for it. A divisor of -1 is taken
 * apart, since it would trap on the most negative number. */
#define DIVIDING(T)                                                                                          \
    static void div_##T(const tk_lanes *given) {                                                             \
        const tk_lanes lanes = *given;                                                                       \
        for (size_t i = 0; i < lanes.count; i++) {                                                           \
            T##_lane x = ((const T##_element *)lanes.a)[i];                                                  \
            T##_lane y = ((const T##_element *)lanes.b)[lanes.b_is_scalar ? 0 : i];                          \
            bool negates = (double)y == -1;                                                                  \
            ((T##_element *)lanes.dst)[i] = (T##_lane)(y == 0    ? UINT64_MAX                                \
                                                       : negates ? 0 - (uint64_t)x                           \
                                                                 : (uint64_t)(x / y));                       \
        }                                                                                                    \
    }

EACH_INTEGER(DIVIDING)

/* Of a bool, any byte but 0 is true. */
BINARY(either, u8, x, y, ((x | y) != 0) & 1)
BINARY(both, u8, x, y, (x != 0) & (y != 0) & 1)

#define COMPLEX(T)                                                                                           \
    BINARY(mul_parts, T, x, y, T##_complex_product(x, y))                                                    \
    BINARY(div_parts, T, x, y, T##_complex_quotient(x, y))                                                   \
    BINARY(div_into_parts, T, x, y, T##_complex_quotient(y, x))                                              \
    ON_PARTS(sub_from_complex_##T, sub_from_##T)                                                             \
    ON_PARTS(div_into_complex_##T, div_into_parts_##T)                                                       \
    ON_PARTS(add_complex_##T, add_##T)                                                                       \
    ON_PARTS(sub_complex_##T, sub_##T)                                                                       \
    ON_PARTS(mul_complex_##T, mul_parts_##T)                                                                 \
    ON_PARTS(div_complex_##T, div_parts_##T)

COMPLEX(f32)
COMPLEX(f64)

LOOPS_OF(ADD) = {FOR_EITHER_SIGN(add), FOR_FLOATS(add), FOR_COMPLEX(add), [TK_BOOL] = either_u8};
LOOPS_OF(SUB) = {FOR_EITHER_SIGN(sub), FOR_FLOATS(sub), FOR_COMPLEX(sub)};
LOOPS_OF(MUL) = {FOR_EITHER_SIGN(mul), FOR_FLOATS(mul), FOR_COMPLEX(mul), [TK_BOOL] = both_u8};
LOOPS_OF(DIV) = {FOR_INTEGERS(div), FOR_FLOATS(div), FOR_COMPLEX(div)};
LOOPS_OF(MAX) = {FOR_INTEGERS(max), FOR_FLOATS(max), [TK_BOOL] = either_u8};
LOOPS_OF(MIN) = {FOR_INTEGERS(min), FOR_FLOATS(min), [TK_BOOL] = both_u8};
LOOPS_OF(SUB_FROM) = {FOR_EITHER_SIGN(sub_from), FOR_FLOATS(sub_from), FOR_COMPLEX(sub_from)};
LOOPS_OF(DIV_INTO) = {FOR_FLOATS(div_into), FOR_COMPLEX(div_into)};
LOOPS_OF(LEAKY_RELU) = {FOR_FLOATS(leaky_relu)};
LOOPS_OF(SCALE_AND_ADD) = {FOR_EITHER_SIGN(scale_and_add), FOR_FLOATS(scale_and_add)}; /* a * dst + b */
LOOPS_OF(AXPY) = {FOR_EITHER_SIGN(axpy), FOR_FLOATS(axpy)};
LOOPS_OF(AXPY_IN_STEPS) = {[TK_FLOAT16] = axpy_in_steps_f16, [TK_FLOAT32] = axpy_in_steps_f32};
LOOPS_OF(SATURATING_AXPY) = {[TK_FLOAT16] = saturating_axpy_f16}; /* clamps only the product */
LOOPS_OF(AXPY_INTO_F32) = {[TK_FLOAT16] = axpy_into_f32_f16};

/* ---- One step of the device's sums: dst[i] = a[2i] + a[2i + 1], with a 0 after an odd count ---- */

#define PAIR_SUMS(name, T, sums)                                                                             \
    static void pair_sums_##name(const tk_lanes *given) {                                                    \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, (size_t)2 * TK_LANES, {                                            \
            size_t half = n < TK_LANES ? n : TK_LANES;                                                       \
            tk_vf32 low = (tk_vf32)T##_load(lanes.a, i, half);                                               \
            tk_vf32 high = (tk_vf32)T##_load(lanes.a, i + half, n - half);                                   \
            sums pairs = (sums)tk_vf32_evens(low, high) + (sums)tk_vf32_odds(low, high);                     \
            T##_store(lanes.dst, i / 2, (T##_vector)pairs, (n + 1) / 2);                                     \
        });                                                                                                  \
    }

#define WIDE_PAIR_SUMS(T)                                                                                    \
    static void pair_sums_##T(const tk_lanes *given) {                                                       \
        const tk_lanes lanes = *given;                                                                       \
        const T##_element *x = lanes.a;                                                                      \
        for (size_t i = 0; i < lanes.count; i += 2)                                                          \
            ((T##_element *)lanes.dst)[i / 2] = x[i] + (i + 1 < lanes.count ? x[i + 1] : 0);                 \
    }

PAIR_SUMS(f16, f16, tk_vf32)
PAIR_SUMS(bf16, bf16, tk_vf32)
PAIR_SUMS(f32, f32, tk_vf32)
PAIR_SUMS(u8, wide_u8, tk_vu32)
PAIR_SUMS(u16, wide_u16, tk_vu32)
PAIR_SUMS(u32, u32, tk_vu32)
WIDE_PAIR_SUMS(f64)
WIDE_PAIR_SUMS(u64)

LOOPS_OF(PAIR_SUMS) = {FOR_EITHER_SIGN(pair_sums), FOR_FLOATS(pair_sums)};
