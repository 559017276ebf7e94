/* Casts to and from float32, in each rounding mode. cast.c makes the other pairs out of these. */
#include "core/vector/elements.h"

typedef int32_t half_vi32 __attribute__((vector_size(TK_VECTOR_BYTES / 2)));
typedef float half_vf32 __attribute__((vector_size(TK_VECTOR_BYTES / 2)));

/* ---- Rounding to a narrower float ---- */

/* Moves the bits of the nearest result to those of `mode`, which are at most one step away. `missing` is how
 * much the exact magnitude exceeds the result's, and `step` how much the next result does. */
TK_INLINE tk_vi32 direct(tk_vi32 nearest, tk_vi32 negative, tk_vf32 missing, tk_vf32 step, unsigned mode) {
    tk_vi32 truncated = nearest + (missing < 0), inexact = (missing < 0) | (missing > 0);
    switch (mode) {
    case TK_CAST_FLOOR: return truncated - (inexact & negative);
    case TK_CAST_CEIL: return truncated - (inexact & ~negative);
    case TK_CAST_ROUND: return nearest - ((missing > 0) & (missing + missing == step));
    case TK_CAST_ODD: return truncated | (inexact & 1);
    default: return truncated;
    }
}

TK_INLINE tk_vf32 f16_value(tk_vi32 bits) {
    return tk_vwiden_f16(tk_vnarrow_16(bits));
}

TK_INLINE tk_vi32 f16_bits(tk_vf32 v) {
    return tk_vwiden_u16(tk_vnarrow_f16(v));
}

TK_INLINE tk_vf32 bf16_value(tk_vi32 bits) {
    return (tk_vf32)((tk_vu32)bits << 16);
}

TK_INLINE tk_vi32 bf16_bits(tk_vf32 v) {
    return (tk_vi32)((tk_vu32)tk_vf32_round_bf16(v) >> 16);
}

#define DEFINE_HALF(element)                                                                                 \
    TK_INLINE tk_vi32 directed_##element(tk_vf32 v, unsigned mode) {                                         \
        tk_vi32 nearest = element##_bits(v);                                                                 \
        tk_vf32 magnitude = tk_vf32_abs(element##_value(nearest));                                           \
        tk_vf32 step = tk_vf32_abs(element##_value(nearest + 1)) - magnitude;                                \
        return direct(nearest, v < 0, tk_vf32_abs(v) - magnitude, step, mode);                               \
    }                                                                                                        \
    DEFINE_LOOP(to_f32_##element, f32, LOAD_A(element), a)                                                   \
    DEFINE_LOOP(to_nearest_##element, element, LOAD_A(f32), a)                                               \
    DEFINE_LOOP(to_directed_##element, wide_u16, LOAD_A(f32), directed_##element(a, lanes.mode))             \
    static void from_f32_##element(const tk_lanes *lanes) {                                                  \
        (tk_is_nearest(lanes->mode) ? to_nearest_##element : to_directed_##element)(lanes);                  \
    }

DEFINE_HALF(f16)
DEFINE_HALF(bf16)

/* Both parts of the integer are exact as floats, and so is what their sum loses. */
TK_INLINE tk_vf32 rounded_i32(tk_vi32 v, unsigned mode) {
    tk_vf32 nearest = tk_vf32_from_i32(v);
    if (tk_is_nearest(mode))
        return nearest;
    tk_vf32 lost = tk_vf32_from_i32(v & 0xFF) - (nearest - tk_vf32_from_i32(v & ~0xFF));
    tk_vf32 step = tk_vf32_abs((tk_vf32)((tk_vi32)nearest + 1) - nearest);
    return (tk_vf32)direct((tk_vi32)nearest, v < 0, tk_vf32_select(v < 0, -lost, lost), step, mode);
}

DEFINE_LOOP(to_f32_i32, f32, LOAD_A(i32), rounded_i32(a, lanes.mode))

/* ---- Rounding to an integer ---- */

TK_INLINE tk_vf32 whole(tk_vf32 v, unsigned mode) {
    if (tk_is_nearest(mode))
        return tk_vf32_rint(v);
    if (mode == TK_CAST_FLOOR)
        return tk_vf32_floor(v);
    if (mode == TK_CAST_CEIL)
        return tk_vf32_ceil(v);
    tk_vf32 truncated = tk_vf32_trunc(v), fraction = tk_vf32_abs(v - truncated);
    if (mode == TK_CAST_TRUNC)
        return truncated;
    tk_vi32 away =
        mode == TK_CAST_ROUND ? fraction >= 0.5f : (fraction > 0) & (tk_vf32_trunc(v / 2) * 2 == truncated);
    return tk_vf32_select(away, truncated + tk_vf32_copysign(tk_vf32_splat(1), v), truncated);
}

/* NaN gives 0. `high` must be a float, which INT32_MAX is not. */
TK_INLINE tk_vi32 clamped(tk_vf32 v, float low, float high) {
    v = (tk_vf32)((tk_vi32)v & ~tk_vf32_is_nan(v));
    return tk_vi32_from_f32(tk_vf32_smaller(tk_vf32_larger(v, tk_vf32_splat(low)), tk_vf32_splat(high)));
}

#define DEFINE_NARROW_INTEGER(element, low, high)                                                            \
    DEFINE_LOOP(to_f32_##element, f32, LOAD_A(wide_##element), tk_vf32_from_i32(a))                          \
    DEFINE_LOOP(from_f32_##element, wide_##element, LOAD_A(f32), clamped(whole(a, lanes.mode), low, high))

DEFINE_NARROW_INTEGER(i8, INT8_MIN, INT8_MAX)
DEFINE_NARROW_INTEGER(u8, 0, UINT8_MAX)
DEFINE_NARROW_INTEGER(i16, INT16_MIN, INT16_MAX)
DEFINE_NARROW_INTEGER(u16, 0, UINT16_MAX)
DEFINE_LOOP(from_f32_i32, i32, LOAD_A(f32),
            clamped(whole(a, lanes.mode), -0x1p31f, 0x1.fffffep30f) | ((a >= 0x1p31f) & INT32_MAX))

/* Adding 0 turns -0 into +0, as the device does. */
DEFINE_LOOP(from_f32_f32, f32, LOAD_A(f32), whole(a, lanes.mode) + 0.0f)

/* ---- 64-bit elements, whose 32-bit partners fill half a vector ---- */

#define DEFINE_HALF_VECTOR(element)                                                                          \
    TK_INLINE half_v##element load_half_##element(const void *from, size_t n) {                              \
        half_v##element v = {0};                                                                             \
        tk_copy_part(&v, from, n * sizeof v[0]);                                                             \
        return v;                                                                                            \
    }                                                                                                        \
    TK_INLINE void store_half_##element(void *to, half_v##element v, size_t n) {                             \
        tk_copy_part(to, &v, n * sizeof v[0]);                                                               \
    }                                                                                                        \
    DEFINE_ELEMENT(half_##element, half_v##element, 4, load_half_##element, store_half_##element)

DEFINE_HALF_VECTOR(i32)
DEFINE_HALF_VECTOR(f32)

TK_INLINE tk_vi64 clamped_64(tk_vf32 rounded) {
    tk_vf64 v = tk_vf64_from_low(rounded);
    tk_vi64 fits = tk_vf64_abs(v) < 0x1p63;
    tk_vi64 exact = __builtin_convertvector((tk_vf64)((tk_vi64)v & fits), tk_vi64);
    return exact | ((v >= 0x1p63) & INT64_MAX) | ((v <= -0x1p63) & INT64_MIN);
}

TK_INLINE tk_vi64 clamped_32(tk_vi64 v) {
    return tk_vi64_max(tk_vi64_splat(INT32_MIN), tk_vi64_min(tk_vi64_splat(INT32_MAX), v));
}

DEFINE_LOOP(from_f32_f64, f64, LOAD_A(f32), tk_vf64_from_low(a))
DEFINE_LOOP(from_f32_i64, i64, LOAD_A(f32), clamped_64(whole(a, lanes.mode)))
DEFINE_LOOP(from_i32_i64, i64, LOAD_A(half_i32), __builtin_convertvector(a, tk_vi64))
DEFINE_LOOP(to_f32_f64, half_f32, LOAD_A(f64), __builtin_convertvector(a, half_vf32))
DEFINE_LOOP(to_f32_i64, half_f32, LOAD_A(i64), __builtin_convertvector(a, half_vf32))
DEFINE_LOOP(to_i32_i64, half_i32, LOAD_A(i64), __builtin_convertvector(clamped_32(a), half_vi32))

#define FOR_MOST(name)                                                                                       \
    FOR(f16, name), FOR(bf16, name), FOR(f64, name), FOR_SIGNED(name), FOR(u8, name), FOR(u16, name)

const tk_cast_table TK_VARIANT(tk_cast_loops) = {
    [0] = {FOR_MOST(to_f32)},
    [TK_LOOP_FROM_F32 - TK_LOOP_TO_F32] = {FOR_MOST(from_f32), FOR(f32, from_f32)},
    [TK_LOOP_FROM_I32 - TK_LOOP_TO_F32] = {FOR(i64, from_i32)},
    [TK_LOOP_TO_I32 - TK_LOOP_TO_F32] = {FOR(i64, to_i32)},
};
