/* The loops that work across lanes: to and from packed bits, and the steps of reductions. */
#include "core/vector/elements.h"

/* ---- Compare and select ---- */

/* A comparison is a set of outcomes. A NaN has none of the three, so it fails even "not equal". */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static const unsigned accepted_outcomes[] = {
    [TK_CMP_LT] = LESS,         [TK_CMP_GT] = GREATER,         [TK_CMP_EQ] = EQUAL,
    [TK_CMP_LE] = LESS | EQUAL, [TK_CMP_GE] = GREATER | EQUAL, [TK_CMP_NE] = LESS | GREATER,
};

#define DEFINE_COMPARE(name, element, mask_type, to_bits)                                                    \
    static void compare_##name(const tk_lanes *given) {                                                      \
        const tk_lanes lanes = *given;                                                                       \
        const size_t n = element##_lanes;                                                                    \
        mask_type accepted = mask_type##_splat((int32_t)accepted_outcomes[lanes.mode]);                      \
        mask_type less = (accepted & LESS) != 0, equal = (accepted & EQUAL) != 0;                            \
        mask_type greater = (accepted & GREATER) != 0;                                                       \
        for (size_t first = 0; first < lanes.count; first += 32) {                                           \
            uint32_t word = 0;                                                                               \
            _Pragma("GCC unroll 4") for (size_t lane = 0; lane < 32; lane += n) {                            \
                size_t i = first + lane;                                                                     \
                LOAD_A(element);                                                                             \
                LOAD_B(element);                                                                             \
                word |= to_bits(((a < b) & less) | ((a == b) & equal) | ((a > b) & greater)) << lane;        \
            }                                                                                                \
            memcpy((char *)lanes.dst + first / 8, &word, sizeof word);                                       \
        }                                                                                                    \
    }

DEFINE_COMPARE(f32, f32, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(f16, f16, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(bf16, bf16, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(i8, wide_i8, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(u8, wide_u8, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(i16, wide_i16, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(u16, wide_u16, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(i32, i32, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(u32, u32, tk_vi32, tk_vmask_bits)
DEFINE_COMPARE(f64, f64, tk_vi64, tk_vmask_bits64)
DEFINE_COMPARE(i64, i64, tk_vi64, tk_vmask_bits64)
DEFINE_COMPARE(u64, u64, tk_vi64, tk_vmask_bits64)

/* The bits of the `n` elements from `i`, which is a multiple of the vector's lanes. */
TK_INLINE uint32_t bits_at(const uint8_t *bits, size_t i, size_t n) {
    return n > 8 ? bits[i / 8] | (uint32_t)bits[i / 8 + 1] << 8 : (uint32_t)bits[i / 8] >> i % 8;
}

TK_INLINE tk_vi64 mask_from_bits64(uint32_t bits) {
    tk_vi32 lane_bit = tk_vi32_splat(1) << (tk_vi32_iota() >> 1);
    return (tk_vi64)((lane_bit & (int32_t)bits) == lane_bit);
}

#define DEFINE_SELECT(name, element, to_mask)                                                                \
    DEFINE_LOOP(select_##name, element, LOAD_A(element);                                                     \
                LOAD_B(element), TK_VSELECT(to_mask(bits_at(lanes.bits, i, n)), a, b))

DEFINE_SELECT(u8, wide_u8, tk_vmask_from_bits)
DEFINE_SELECT(u16, wide_u16, tk_vmask_from_bits)
DEFINE_SELECT(u32, i32, tk_vmask_from_bits)
DEFINE_SELECT(u64, i64, mask_from_bits64)

/* ---- Sums of neighbours ---- */

#define DEFINE_PAIR_SUMS(name, element, sum_type)                                                            \
    static void pair_sums_##name(const tk_lanes *given) {                                                    \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, (size_t)2 * TK_LANES, {                                            \
            const char *from = (const char *)lanes.a + i * element##_size;                                   \
            size_t half = n < TK_LANES ? n : TK_LANES;                                                       \
            tk_vf32 a = (tk_vf32)element##_load(from, half);                                                 \
            tk_vf32 b = (tk_vf32)element##_load(from + half * element##_size, n - half);                     \
            sum_type sums = (sum_type)tk_vf32_evens(a, b) + (sum_type)tk_vf32_odds(a, b);                    \
            element##_store((char *)lanes.dst + i / 2 * element##_size, (element##_vector)sums,              \
                            (n + 1) / 2);                                                                    \
        });                                                                                                  \
    }

DEFINE_PAIR_SUMS(f32, f32, tk_vf32)
DEFINE_PAIR_SUMS(f16, f16, tk_vf32)
DEFINE_PAIR_SUMS(bf16, bf16, tk_vf32)
DEFINE_PAIR_SUMS(u8, wide_u8, tk_vu32)
DEFINE_PAIR_SUMS(u16, wide_u16, tk_vu32)
DEFINE_PAIR_SUMS(u32, u32, tk_vu32)

#define DEFINE_WIDE_PAIR_SUMS(name, type)                                                                    \
    static void pair_sums_##name(const tk_lanes *given) {                                                    \
        const tk_lanes lanes = *given;                                                                       \
        TK_EACH_VECTOR(i, n, lanes.count, 2, {                                                               \
            type pair[2] = {0};                                                                              \
            memcpy(pair, (const char *)lanes.a + i * sizeof(type), n * sizeof(type));                        \
            pair[0] += pair[1];                                                                              \
            memcpy((char *)lanes.dst + i / 2 * sizeof(type), pair, sizeof(type));                            \
        });                                                                                                  \
    }

DEFINE_WIDE_PAIR_SUMS(f64, double)
DEFINE_WIDE_PAIR_SUMS(u64, uint64_t)

/* ---- The largest and the least ----
 *
 * Every element becomes a signed key, complemented when the least is sought, so one search does it all.
 * A float's key is its magnitude with its sign, which makes the two zeros equal. */

#define DEFINE_KEYS(bits)                                                                                    \
    TK_INLINE tk_vi##bits float_keys_##bits(tk_vi##bits v, int##bits##_t all, int##bits##_t infinity,        \
                                            int##bits##_t flip) {                                            \
        tk_vi##bits magnitude = v & all, negative = v < 0;                                                   \
        return tk_vi##bits##_select(magnitude > infinity, tk_vi##bits##_splat(INT##bits##_MAX),              \
                                    ((magnitude ^ negative) - negative) ^ flip);                             \
    }

DEFINE_KEYS(32)
DEFINE_KEYS(64)

TK_INLINE int32_t fold_max_32(tk_vi32 v) {
#pragma GCC unroll 4
    for (int left = TK_LANES; left > 1; left /= 2)
        v = tk_vi32_max((tk_vi32)tk_vf32_evens((tk_vf32)v, (tk_vf32)v),
                        (tk_vi32)tk_vf32_odds((tk_vf32)v, (tk_vf32)v));
    return v[0];
}

TK_INLINE int64_t fold_max_64(tk_vi64 v) {
    int64_t largest = v[0];
    for (int k = 1; k < TK_LANES64; k++)
        largest = v[k] > largest ? v[k] : largest;
    return largest;
}

/* Each lane keeps its best key and where that first stood. */
#define DEFINE_EXTREME(name, element, bits, keys)                                                            \
    static void extreme_##name(const tk_lanes *given) {                                                      \
        const tk_lanes lanes = *given;                                                                       \
        const int##bits##_t flip = lanes.mode ? -1 : 0;                                                      \
        tk_vi##bits lane = {0}, best = tk_vi##bits##_splat(INT##bits##_MIN), start = {0}, here = {0};        \
        for (int k = 0; k < element##_lanes; k++)                                                            \
            lane[k] = k;                                                                                     \
        TK_EACH_VECTOR(i, n, lanes.count, element##_lanes, {                                                 \
            LOAD_A(element);                                                                                 \
            tk_vi##bits key = keys, better = key > best;                                                     \
            if (n < element##_lanes)                                                                         \
                better &= lane < (int##bits##_t)n;                                                           \
            best = tk_vi##bits##_select(better, key, best);                                                  \
            start = tk_vi##bits##_select(better, here, start);                                               \
            here += (int##bits##_t)element##_lanes;                                                          \
        });                                                                                                  \
        int##bits##_t key = fold_max_##bits(best);                                                           \
        tk_vi##bits places =                                                                                 \
            tk_vi##bits##_select(best == key, ~(start + lane), tk_vi##bits##_splat(INT##bits##_MIN));        \
        *(tk_extreme *)lanes.dst = (tk_extreme){key, (size_t)~fold_max_##bits(places)};                      \
    }

DEFINE_EXTREME(f32, i32, 32, float_keys_32(a, INT32_MAX, 0x7F800000, flip))
DEFINE_EXTREME(f16, wide_i16, 32, float_keys_32(a, INT16_MAX, 0x7C00, flip))
DEFINE_EXTREME(bf16, wide_i16, 32, float_keys_32(a, INT16_MAX, 0x7F80, flip))
DEFINE_EXTREME(f64, i64, 64, float_keys_64(a, INT64_MAX, 0x7FF0000000000000, flip))
DEFINE_EXTREME(i8, wide_i8, 32, a ^ flip)
DEFINE_EXTREME(u8, wide_u8, 32, a ^ flip)
DEFINE_EXTREME(i16, wide_i16, 32, a ^ flip)
DEFINE_EXTREME(u16, wide_u16, 32, a ^ flip)
DEFINE_EXTREME(i32, i32, 32, a ^ flip)
DEFINE_EXTREME(u32, i32, 32, a ^ (flip ^ INT32_MIN))
DEFINE_EXTREME(i64, i64, 64, a ^ flip)
DEFINE_EXTREME(u64, i64, 64, a ^ (flip ^ INT64_MIN))

const tk_across_table TK_VARIANT(tk_across_loops) = {
    [0] = {FOR_FLOATS(compare), FOR_INTEGERS(compare)},
    [TK_LOOP_SELECT - TK_LOOP_COMPARE] = {FOR_WIDTHS(select)},
    [TK_LOOP_PAIR_SUMS - TK_LOOP_COMPARE] = {FOR_FLOATS(pair_sums), FOR_INTEGER_WIDTHS(pair_sums)},
    [TK_LOOP_EXTREME - TK_LOOP_COMPARE] = {FOR_FLOATS(extreme), FOR_INTEGERS(extreme)},
};
