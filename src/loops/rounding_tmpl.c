/* Conversions from float32, and from int32 to it, in each of the device's rounding modes. */
#include "loops/convert.h"
#include "loops/lanes.h"

/* ---- Rounding to fewer digits, in a mode other than the nearest ---- */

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

#define HALF(T)                                                                                              \
    TK_INLINE tk_vi32 rounded_##T(tk_vf32 v, unsigned mode) {                                                \
        tk_vi32 nearest = T##_bits(v);                                                                       \
        tk_vf32 magnitude = tk_vf32_abs(T##_value(nearest));                                                 \
        tk_vf32 step = tk_vf32_abs(T##_value(nearest + 1)) - magnitude;                                      \
        return direct(nearest, v < 0, tk_vf32_abs(v) - magnitude, step, mode);                               \
    }                                                                                                        \
    COSTLY(f32_to_##T##_as, wide_u16, f32, x, how, rounded_##T(x, how))

HALF(f16)
HALF(bf16)

/* Both parts of the integer are exact as floats, and so is what their sum loses. */
TK_INLINE tk_vf32 rounded_i32(tk_vi32 v, unsigned mode) {
    tk_vf32 nearest = tk_vf32_from_i32(v);
    tk_vf32 lost = tk_vf32_from_i32(v & 0xFF) - (nearest - tk_vf32_from_i32(v & ~0xFF));
    tk_vf32 step = tk_vf32_abs((tk_vf32)((tk_vi32)nearest + 1) - nearest);
    return (tk_vf32)direct((tk_vi32)nearest, v < 0, tk_vf32_select(v < 0, -lost, lost), step, mode);
}

COSTLY(i32_to, f32, i32, x, how, rounded_i32(x, how))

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

TK_INLINE tk_vi32 clamped_32(tk_vf32 v) {
    return clamped(v, -0x1p31f, 0x1.fffffep30f) | ((v >= 0x1p31f) & INT32_MAX);
}

/* Of the low half of the lanes. */
TK_INLINE tk_vi64 clamped_64(tk_vf32 rounded) {
    tk_vf64 v = tk_vf64_from_low(rounded);
    tk_vi64 fits = tk_vf64_abs(v) < 0x1p63;
    tk_vi64 exact = __builtin_convertvector((tk_vf64)((tk_vi64)v & fits), tk_vi64);
    return exact | ((v >= 0x1p63) & INT64_MAX) | ((v <= -0x1p63) & INT64_MIN);
}

COSTLY(f32_to, wide_i8, f32, x, how, clamped(whole(x, how), INT8_MIN, INT8_MAX))
COSTLY(f32_to, wide_u8, f32, x, how, clamped(whole(x, how), 0, UINT8_MAX))
COSTLY(f32_to, wide_i16, f32, x, how, clamped(whole(x, how), INT16_MIN, INT16_MAX))
COSTLY(f32_to, wide_u16, f32, x, how, clamped(whole(x, how), 0, UINT16_MAX))
COSTLY(f32_to, i32, f32, x, how, clamped_32(whole(x, how)))
COSTLY(f32_to, i64, f32, x, how, clamped_64(whole(x, how)))

/* Adding 0 turns -0 into +0, as the device does. */
COSTLY(f32_to, f32, f32, x, how, whole(x, how) + 0.0f)

const tk_loops_by_pair TK_VARIANT(tk_rounding_conversions) = {
    [TK_INT32] = {[TK_FLOAT32] = i32_to_f32},
    [TK_FLOAT32] = {[TK_INT8] = f32_to_wide_i8,
                    [TK_UINT8] = f32_to_wide_u8,
                    [TK_INT16] = f32_to_wide_i16,
                    [TK_UINT16] = f32_to_wide_u16,
                    [TK_INT32] = f32_to_i32,
                    [TK_INT64] = f32_to_i64,
                    [TK_FLOAT16] = f32_to_f16_as_wide_u16,
                    [TK_BFLOAT16] = f32_to_bf16_as_wide_u16,
                    [TK_FLOAT32] = f32_to_f32},
};
