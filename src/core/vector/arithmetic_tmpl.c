/* The loops whose result has the shape of their operands. */
#include "core/vector/elements.h"

#include <math.h>

#include "simd/math.h"

/* ---- Floats ---- */

/* No device has these in float64, so there libm does them. */
static tk_vf64 each_lane(double (*function)(double), tk_vf64 v) {
    for (int k = 0; k < TK_LANES64; k++)
        v[k] = function(v[k]);
    return v;
}

static double sigmoid(double x) {
    double small = exp(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

#define tk_vf64_exp(v) each_lane(exp, v)
#define tk_vf64_log(v) each_lane(log, v)
#define tk_vf64_tanh(v) each_lane(tanh, v)
#define tk_vf64_sigmoid(v) each_lane(sigmoid, v)

#define AXPY(name, from, to, result)                                                                         \
    DEFINE_LOOP(name, to, LOAD_A(from); LOAD_B(from); to##_vector sum = to##_load(DST_AT(to), n), result)

#define DEFINE_FLOAT_LOOPS(element, vector)                                                                  \
    BINARY(add, element, a + b)                                                                              \
    BINARY(sub, element, a - b)                                                                              \
    BINARY(mul, element, (a * b))                                                                            \
    BINARY(div, element, a / b)                                                                              \
    BINARY(max, element, vector##_max(a, b))                                                                 \
    BINARY(min, element, vector##_min(a, b))                                                                 \
    AXPY(axpy_##element, element, element, vector##_fma(a, b, sum))                                          \
    UNARY(abs, element, vector##_abs(a))                                                                     \
    UNARY(relu, element, vector##_select(a <= 0, vector##_splat(0), a))                                      \
    UNARY(floor, element, vector##_floor(a))                                                                 \
    UNARY(sqrt, element, vector##_sqrt(a))                                                                   \
    UNARY(rsqrt, element, 1 / vector##_sqrt(a))                                                              \
    UNARY(reciprocal, element, 1 / a)                                                                        \
    UNARY(exp, element, vector##_exp(a))                                                                     \
    UNARY(ln, element, vector##_log(a))                                                                      \
    UNARY(tanh, element, vector##_tanh(a))                                                                   \
    UNARY(sigmoid, element, vector##_sigmoid(a))

DEFINE_FLOAT_LOOPS(f32, tk_vf32)
DEFINE_FLOAT_LOOPS(f16, tk_vf32)
DEFINE_FLOAT_LOOPS(bf16, tk_vf32)
DEFINE_FLOAT_LOOPS(f64, tk_vf64)
AXPY(axpy_into_f32_f16, f16, f32, tk_vf32_fma(a, b, sum))

/* ---- Integers ---- */

/* In two steps, so that a shift by the whole width is defined. */
#define SHIFT(v, op) ((v)op(int)(lanes.mode / 2) op(int)(lanes.mode - lanes.mode / 2))

#define DEFINE_ORDERED_LOOPS(element)                                                                        \
    BINARY(max, element, tk_v##element##_max(a, b))                                                          \
    BINARY(min, element, tk_v##element##_min(a, b))                                                          \
    UNARY(shift_right, element, SHIFT(a, >>))

/* Unsigned lanes wrap, which is the device's overflow for signed ones too. A signed shift keeps the sign. */
#define DEFINE_INTEGER_LOOPS(bits)                                                                           \
    DEFINE_ORDERED_LOOPS(i##bits)                                                                            \
    DEFINE_ORDERED_LOOPS(u##bits)                                                                            \
    BINARY(add, u##bits, a + b)                                                                              \
    BINARY(sub, u##bits, a - b)                                                                              \
    BINARY(mul, u##bits, (a * b))                                                                            \
    BINARY(bit_and, u##bits, (a & b))                                                                        \
    BINARY(bit_or, u##bits, a | b)                                                                           \
    AXPY(axpy_u##bits, u##bits, u##bits, (a * b) + sum)                                                      \
    UNARY(bit_not, u##bits, ~a)                                                                              \
    UNARY(copy, u##bits, a)                                                                                  \
    DEFINE_LOOP(fill_u##bits, u##bits, LOAD_B(u##bits), b)                                                   \
    UNARY(shift_left, u##bits, SHIFT(a, <<))                                                                 \
    UNARY(shift_left, i##bits,                                                                               \
          (a & INT##bits##_MIN) | ((tk_vi##bits)SHIFT((tk_vu##bits)a, <<) & INT##bits##_MAX))                \
    UNARY(abs, i##bits, tk_vi##bits##_max(a, (tk_vi##bits)(0 - (tk_vu##bits)a)))                             \
    UNARY(relu, i##bits, tk_vi##bits##_max(a, tk_vi##bits##_splat(0)))

DEFINE_INTEGER_LOOPS(8)
DEFINE_INTEGER_LOOPS(16)
DEFINE_INTEGER_LOOPS(32)
DEFINE_INTEGER_LOOPS(64)

/* ---- Saturation ---- */

TK_INLINE tk_vi32 clamp_16(tk_vi32 v) {
    return tk_vi32_max(tk_vi32_splat(INT16_MIN), tk_vi32_min(tk_vi32_splat(INT16_MAX), v));
}

/* Few kernels turn saturation on, so one plain loop over the lanes serves every operation. */
#define DEFINE_SATURATING(name, op)                                                                          \
    TK_INLINE tk_vi32 name(tk_vi32 a, tk_vi32 b) {                                                           \
        for (int k = 0; k < TK_LANES; k++) {                                                                 \
            int64_t exact = (int64_t)a[k] op b[k];                                                           \
            a[k] = exact > INT32_MAX ? INT32_MAX : exact < INT32_MIN ? INT32_MIN : (int32_t)exact;           \
        }                                                                                                    \
        return a;                                                                                            \
    }                                                                                                        \
    BINARY(name, i32, name(a, b))                                                                            \
    DEFINE_LOOP(name##_i16, wide_i16, LOAD_A(wide_i16); LOAD_B(wide_i16), clamp_16(a op b))

DEFINE_SATURATING(saturating_add, +)
DEFINE_SATURATING(saturating_sub, -)
DEFINE_SATURATING(saturating_mul, *)
UNARY(saturating_abs, i16, tk_vi16_max(a, -tk_vi16_max(a, tk_vi16_splat(-INT16_MAX))))
UNARY(saturating_abs, i32, tk_vi32_max(a, -tk_vi32_max(a, tk_vi32_splat(-INT32_MAX))))

/* One below the bits of an infinity is the largest finite value of its sign. */
DEFINE_LOOP(saturate_f16, i16, LOAD_A(i16);
            tk_vi16 magnitude = a & 0x7FFF, (a + (magnitude == 0x7C00)) & (magnitude <= 0x7C00))

#define FOR_UNSIGNED_UNCHANGED                                                                               \
    [TK_ELEMENT_u8] = copy_u8, [TK_ELEMENT_u16] = copy_u16, [TK_ELEMENT_u32] = copy_u32,                     \
    [TK_ELEMENT_u64] = copy_u64

const tk_arithmetic_table TK_VARIANT(tk_arithmetic_loops) = {
    [TK_LOOP_ADD] = {FOR_FLOATS(add), FOR_INTEGER_WIDTHS(add)},
    [TK_LOOP_SUB] = {FOR_FLOATS(sub), FOR_INTEGER_WIDTHS(sub)},
    [TK_LOOP_MUL] = {FOR_FLOATS(mul), FOR_INTEGER_WIDTHS(mul)},
    [TK_LOOP_DIV] = {FOR_FLOATS(div)},
    [TK_LOOP_MAX] = {FOR_FLOATS(max), FOR_INTEGERS(max)},
    [TK_LOOP_MIN] = {FOR_FLOATS(min), FOR_INTEGERS(min)},
    [TK_LOOP_AND] = {FOR_INTEGER_WIDTHS(bit_and)},
    [TK_LOOP_OR] = {FOR_INTEGER_WIDTHS(bit_or)},
    [TK_LOOP_AXPY] = {FOR_FLOATS(axpy), FOR_INTEGER_WIDTHS(axpy)},
    [TK_LOOP_AXPY_INTO_F32] = {FOR(f16, axpy_into_f32)},
    [TK_LOOP_SHIFT_LEFT] = {FOR_INTEGERS(shift_left)},
    [TK_LOOP_SHIFT_RIGHT] = {FOR_INTEGERS(shift_right)},
    [TK_LOOP_ABS] = {FOR_FLOATS(abs), FOR_SIGNED(abs), FOR_UNSIGNED_UNCHANGED},
    [TK_LOOP_RELU] = {FOR_FLOATS(relu), FOR_SIGNED(relu), FOR_UNSIGNED_UNCHANGED},
    [TK_LOOP_NOT] = {FOR_WIDTHS(bit_not)},
    [TK_LOOP_FLOOR] = {FOR_FLOATS(floor)},
    [TK_LOOP_SQRT] = {FOR_FLOATS(sqrt)},
    [TK_LOOP_RSQRT] = {FOR_FLOATS(rsqrt)},
    [TK_LOOP_RECIPROCAL] = {FOR_FLOATS(reciprocal)},
    [TK_LOOP_EXP] = {FOR_FLOATS(exp)},
    [TK_LOOP_LN] = {FOR_FLOATS(ln)},
    [TK_LOOP_TANH] = {FOR_FLOATS(tanh)},
    [TK_LOOP_SIGMOID] = {FOR_FLOATS(sigmoid)},
    [TK_LOOP_COPY] = {FOR_WIDTHS(copy)},
    [TK_LOOP_FILL] = {FOR_WIDTHS(fill)},
    [TK_LOOP_SATURATING_ADD] = {FOR(i16, saturating_add), FOR(i32, saturating_add)},
    [TK_LOOP_SATURATING_SUB] = {FOR(i16, saturating_sub), FOR(i32, saturating_sub)},
    [TK_LOOP_SATURATING_MUL] = {FOR(i16, saturating_mul), FOR(i32, saturating_mul)},
    [TK_LOOP_SATURATING_ABS] = {FOR(i16, saturating_abs), FOR(i32, saturating_abs)},
    [TK_LOOP_SATURATE] = {FOR(f16, saturate)},
};
