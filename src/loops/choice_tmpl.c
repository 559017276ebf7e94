/* Comparing and selecting: through packed bits as the device does, and through bools as NumPy does. */
#include <tilekey/vector.h>

#include "loops/lanes.h"

/* ---- Packed bits ---- */

/* A relation is a set of outcomes. A NaN has none of the three, so it fails even "not equal". */
enum { BELOW = 1, SAME = 2, ABOVE = 4 };

static const unsigned outcomes_of[] = {
    [TK_CMP_LT] = BELOW,        [TK_CMP_GT] = ABOVE,        [TK_CMP_EQ] = SAME,
    [TK_CMP_LE] = BELOW | SAME, [TK_CMP_GE] = ABOVE | SAME, [TK_CMP_NE] = BELOW | ABOVE,
    [TK_CMP_NOT_EQUAL] = SAME, /* inverted */
};

/* The count is a multiple of 32. */
#define COMPARE(name, T, to_bits)                                                                            \
    static void compare_##name(const tk_lanes *given) {                                                      \
        const tk_lanes lanes = *given;                                                                       \
        T##_mask accepted = (T##_mask){0} + (int32_t)outcomes_of[lanes.mode];                                \
        T##_mask below = (accepted & BELOW) != 0, same = (accepted & SAME) != 0;                             \
        T##_mask above = (accepted & ABOVE) != 0;                                                            \
        uint32_t inversion = lanes.mode == TK_CMP_NOT_EQUAL ? UINT32_MAX : 0;                                \
        for (size_t first = 0; first < lanes.count; first += 32) {                                           \
            uint32_t word = 0;                                                                               \
            _Pragma("GCC unroll 4") for (size_t lane = 0; lane < 32; lane += T##_lanes) {                    \
                T##_vector x = T##_load(lanes.a, first + lane, T##_lanes);                                   \
                T##_vector y = LOAD_B(T, lanes, first + lane, T##_lanes);                                    \
                word |= to_bits(((x < y) & below) | ((x == y) & same) | ((x > y) & above)) << lane;          \
            }                                                                                                \
            ((u32_element *)lanes.dst)[first / 32] = word ^ inversion;                                       \
        }                                                                                                    \
    }

COMPARE(f16, f16, tk_vmask_bits)
COMPARE(bf16, bf16, tk_vmask_bits)
COMPARE(f32, f32, tk_vmask_bits)
COMPARE(f64, f64, tk_vmask_bits64)
COMPARE(i8, wide_i8, tk_vmask_bits)
COMPARE(u8, wide_u8, tk_vmask_bits)
COMPARE(i16, wide_i16, tk_vmask_bits)
COMPARE(u16, wide_u16, tk_vmask_bits)
COMPARE(i32, i32, tk_vmask_bits)
COMPARE(u32, u32, tk_vmask_bits)
COMPARE(i64, i64, tk_vmask_bits64)
COMPARE(u64, u64, tk_vmask_bits64)

/* The bits of the `n` elements from `i`, which is a multiple of the vector's lanes. */
TK_INLINE uint32_t bits_at(const uint8_t *bits, size_t i, size_t n) {
    return n > 8 ? bits[i / 8] | (uint32_t)bits[i / 8 + 1] << 8 : (uint32_t)bits[i / 8] >> i % 8;
}

TK_INLINE tk_vi64 mask_from_bits64(uint32_t bits) {
    tk_vi32 lane_bit = tk_vi32_splat(1) << (tk_vi32_iota() >> 1);
    return (tk_vi64)((lane_bit & (int32_t)bits) == lane_bit);
}

#define SELECT_BY_BITS(name, T, to_mask)                                                                     \
    static void by_bits_##name(const tk_lanes *given) {                                                      \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, T##_lanes, {                                                       \
            T##_vector x = T##_load(lanes.a, i, n), y = LOAD_B(T, lanes, i, n);                              \
            T##_store(lanes.dst, i, TK_VSELECT(to_mask(bits_at(lanes.choices, i, n)), x, y), n);             \
        });                                                                                                  \
    }

SELECT_BY_BITS(u8, wide_u8, tk_vmask_from_bits)
SELECT_BY_BITS(u16, wide_u16, tk_vmask_from_bits)
SELECT_BY_BITS(u32, i32, tk_vmask_from_bits)
SELECT_BY_BITS(u64, i64, mask_from_bits64)

LOOPS_OF(COMPARE) = {FOR_INTEGERS(compare), FOR_FLOATS(compare)};
LOOPS_OF(SELECT_BY_BITS) = {FOR_WIDTHS(by_bits)};

/* ---- Bools, of which any byte but 0 is true. Here `b` is never a scalar. ---- */

/* In `result`, x[i] and y[i] are the operands. */
#define TO_BOOLS(name, T, x, y, i, result)                                                                   \
    static void name##_##T(const tk_lanes *given) {                                                          \
        const tk_lanes lanes = *given;                                                                       \
        const T##_element *x = lanes.a, *y = lanes.b;                                                        \
        EACH_ELEMENT(i, lanes.count, ((uint8_t *)lanes.dst)[i] = (result));                                  \
    }

#define EQUAL(T) TO_BOOLS(equal, T, x, y, i, x[i] == y[i])
#define LESS(T) TO_BOOLS(less, T, x, y, i, x[i] < y[i])
#define FLOATS(T)                                                                                            \
    EQUAL(T)                                                                                                 \
    LESS(T)                                                                                                  \
    TO_BOOLS(equal_complex, T, x, y, i, (x[2 * i] == y[2 * i]) & (x[2 * i + 1] == y[2 * i + 1]))

EQUAL(u8)
EQUAL(u16)
EQUAL(u32)
EQUAL(u64)
EACH_INTEGER(LESS)
FLOATS(f32)
FLOATS(f64)
BINARY(alike, u8, x, y, ((x == 0) == (y == 0)) & 1)
BINARY(only_second, u8, x, y, (x == 0) & (y != 0) & 1)

#define SELECT_BY_BOOLS(T)                                                                                   \
    static void by_bools_##T(const tk_lanes *given) {                                                        \
        const tk_lanes lanes = *given;                                                                       \
        const T##_element *x = lanes.a, *y = lanes.b;                                                        \
        EACH_ELEMENT(i, lanes.count, {                                                                       \
            T##_lane mask = (T##_lane)(int8_t)(lanes.choices[i] ? -1 : 0);                                   \
            ((T##_element *)lanes.dst)[i] = (x[i] & mask) | (y[i] & ~mask);                                  \
        });                                                                                                  \
    }

SELECT_BY_BOOLS(u8)
SELECT_BY_BOOLS(u16)
SELECT_BY_BOOLS(u32)
SELECT_BY_BOOLS(u64)

static void by_bools_16_bytes(const tk_lanes *given) {
    const tk_lanes lanes = *given;
    const char *const sources[] = {lanes.b, lanes.a};
    for (size_t i = 0; i < lanes.count; i++)
        memmove((char *)lanes.dst + 16 * i, sources[lanes.choices[i] != 0] + 16 * i, 16);
}

LOOPS_OF(EQUAL) = {FOR_EITHER_SIGN(equal), FOR_WIDE_FLOATS(equal), FOR_COMPLEX(equal), [TK_BOOL] = alike_u8};
LOOPS_OF(LESS) = {FOR_INTEGERS(less), FOR_WIDE_FLOATS(less), [TK_BOOL] = only_second_u8};
LOOPS_OF(SELECT_BY_BOOLS) = {FOR_WIDTHS(by_bools), [TK_COMPLEX32] = by_bools_u32,
                             [TK_COMPLEX64] = by_bools_u64, [TK_COMPLEX128] = by_bools_16_bytes};
