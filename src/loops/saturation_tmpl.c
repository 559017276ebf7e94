/* Arithmetic that clamps in place of overflowing: the device's saturation mode. */
#include "loops/lanes.h"

TK_INLINE tk_vi32 clamp_16(tk_vi32 v) {
    return i32_larger(tk_vi32_splat(INT16_MIN), i32_smaller(tk_vi32_splat(INT16_MAX), v));
}

/* Few kernels turn saturation on, so one plain loop over the lanes serves every operation. */
#define SATURATING(name, op)                                                                                 \
    TK_INLINE tk_vi32 clamped_##name(tk_vi32 a, tk_vi32 b) {                                                 \
        for (int k = 0; k < TK_LANES; k++) {                                                                 \
            int64_t exact = (int64_t)a[k] op b[k];                                                           \
            a[k] = exact > INT32_MAX ? INT32_MAX : exact < INT32_MIN ? INT32_MIN : (int32_t)exact;           \
        }                                                                                                    \
        return a;                                                                                            \
    }                                                                                                        \
    BINARY(name, i32, x, y, clamped_##name(x, y))                                                            \
    BINARY(name, wide_i16, x, y, clamp_16(x op y))

SATURATING(add, +)
SATURATING(sub, -)
SATURATING(mul, *)
UNARY(abs, i16, x, i16_larger(x, -i16_larger(x, tk_vi16_splat(-INT16_MAX))))
UNARY(abs, i32, x, i32_larger(x, -i32_larger(x, tk_vi32_splat(-INT32_MAX))))

/* For 16-bit floats: an infinity becomes the largest finite value, whose bits are one less, and NaN 0. */
UNARY(finite, i16, x, (x + ((x & 0x7FFF) == 0x7C00)) & ((x & 0x7FFF) <= 0x7C00))
UNARY(finite_bf16, i16, x, (x + ((x & 0x7FFF) == 0x7F80)) & ((x & 0x7FFF) <= 0x7F80))

LOOPS_OF(SATURATING_ADD) = {[TK_INT16] = add_wide_i16, [TK_INT32] = add_i32};
LOOPS_OF(SATURATING_SUB) = {[TK_INT16] = sub_wide_i16, [TK_INT32] = sub_i32};
LOOPS_OF(SATURATING_MUL) = {[TK_INT16] = mul_wide_i16, [TK_INT32] = mul_i32};
LOOPS_OF(SATURATING_ABS) = {[TK_INT16] = abs_i16, [TK_INT32] = abs_i32};
LOOPS_OF(SATURATE) = {[TK_FLOAT16] = finite_i16, [TK_BFLOAT16] = finite_bf16_i16};
