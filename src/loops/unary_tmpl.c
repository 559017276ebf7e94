/* Functions of one element. Integers wrap, so the most negative one is its own magnitude. */
#include "loops/complex.h"
#include "loops/functions.h"

#define INTEGERS(S, U)                                                                                       \
    UNARY(neg, U, x, -x)                                                                                     \
    UNARY(square, U, x, (x * x))                                                                             \
    UNARY(same, U, x, x)                                                                                     \
    UNARY(abs, S, x, S##_larger(x, (S##_vector)(0 - (U##_vector)x)))                                         \
    UNARY(relu, S, x, (x > 0) & x)

INTEGERS(i8, u8)
INTEGERS(i16, u16)
INTEGERS(i32, u32)
INTEGERS(i64, u64)

UNARY(clear_sign, u16, x, x & 0x7FFF)
UNARY(flip_sign, u16, x, x ^ 0x8000)

#define FLOATS(T, vector)                                                                                    \
    UNARY(square, T, x, (x * x))                                                                             \
    UNARY(relu, T, x, (T##_mask)x & ~(x <= 0))                                                               \
    COSTLY(floor, T, T, x, no_mode, vector##_floor(x))                                                       \
    COSTLY(sqrt, T, T, x, no_mode, vector##_sqrt(x))                                                         \
    COSTLY(rsqrt, T, T, x, no_mode, 1 / vector##_sqrt(x))                                                    \
    COSTLY(reciprocal, T, T, x, no_mode, 1 / x)                                                              \
    COSTLY(exp, T, T, x, no_mode, vector##_exp(x))                                                           \
    COSTLY(log, T, T, x, no_mode, vector##_log(x))                                                           \
    COSTLY(tanh, T, T, x, no_mode, vector##_tanh(x))                                                         \
    COSTLY(sigmoid, T, T, x, no_mode, vector##_sigmoid(x))

FLOATS(f16, tk_vf32)
FLOATS(bf16, tk_vf32)
FLOATS(f32, tk_vf32)
FLOATS(f64, tk_vf64)

/* The 16-bit floats are widened for these by their caller. */
#define WIDE_FLOATS(T, vector)                                                                               \
    UNARY(abs, T, x, vector##_abs(x))                                                                        \
    UNARY(neg, T, x, -x)                                                                                     \
    COSTLY(gelu, T, T, x, no_mode, T##_gelu(x))                                                              \
    COSTLY(gelu_tanh, T, T, x, no_mode, T##_gelu_tanh(x))                                                    \
    COSTLY(sin, T, T, x, no_mode, T##_sin(x))                                                                \
    COSTLY(cos, T, T, x, no_mode, T##_cos(x))                                                                \
    COSTLY(tan, T, T, x, no_mode, T##_tan(x))                                                                \
    UNARY(square_parts, T, x, T##_complex_product(x, x))                                                     \
    ON_PARTS(square_complex_##T, square_parts_##T)                                                           \
    ON_PARTS(neg_complex_##T, neg_##T)

WIDE_FLOATS(f32, tk_vf32)
WIDE_FLOATS(f64, tk_vf64)

LOOPS_OF(ABS) = {FOR_SIGNED(abs), FOR_UNSIGNED(same),
                 FOR_WIDE_FLOATS(abs), [TK_FLOAT16] = clear_sign_u16, [TK_BFLOAT16] = clear_sign_u16};
LOOPS_OF(NEG) = {FOR_EITHER_SIGN(neg), FOR_WIDE_FLOATS(neg),
                 FOR_COMPLEX(neg), [TK_FLOAT16] = flip_sign_u16, [TK_BFLOAT16] = flip_sign_u16};
LOOPS_OF(SQUARE) = {FOR_EITHER_SIGN(square), FOR_FLOATS(square), FOR_COMPLEX(square)};
LOOPS_OF(RELU) = {FOR_SIGNED(relu), FOR_UNSIGNED(same), FOR_FLOATS(relu)};
LOOPS_OF(FLOOR) = {FOR_FLOATS(floor)};
LOOPS_OF(SQRT) = {FOR_FLOATS(sqrt)};
LOOPS_OF(RSQRT) = {FOR_FLOATS(rsqrt)};
LOOPS_OF(RECIPROCAL) = {FOR_FLOATS(reciprocal)};
LOOPS_OF(EXP) = {FOR_FLOATS(exp)};
LOOPS_OF(LOG) = {FOR_FLOATS(log)};
LOOPS_OF(TANH) = {FOR_FLOATS(tanh)};
LOOPS_OF(SIGMOID) = {FOR_FLOATS(sigmoid)};
LOOPS_OF(GELU) = {FOR_WIDE_FLOATS(gelu)};
LOOPS_OF(GELU_TANH) = {FOR_WIDE_FLOATS(gelu_tanh)};
LOOPS_OF(SIN) = {FOR_WIDE_FLOATS(sin)};
LOOPS_OF(COS) = {FOR_WIDE_FLOATS(cos)};
LOOPS_OF(TAN) = {FOR_WIDE_FLOATS(tan)};
