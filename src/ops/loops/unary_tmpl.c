/* Functions of one element. Integers wrap, so the most negative one is its own magnitude. */
#include "ops/loops/complex.h"
#include "ops/loops/functions.h"

/* `parts` is 2 for a complex number. */
#define LOOP(name, T, parts, result)                                                                         \
    TK_INLINE T##_vector name##_##T##_lanes(T##_vector a) {                                                  \
        return (T##_vector)(result);                                                                         \
    }                                                                                                        \
    static void name##_##T(void *y, const void *const *x, size_t count) {                                    \
        const void *from = x[0];                                                                             \
        STORE_EACH(T, y, i, n, (parts)*count, name##_##T##_lanes(T##_load(from, i, n)));                     \
    }

#define UNARY(name, T, result) LOOP(name, T, 1, result)

/* A long computation keeps the processor busy without being unrolled. */
#define COSTLY(name, T, result)                                                                              \
    static void name##_##T(void *y, const void *const *x, size_t count) {                                    \
        const void *from = x[0];                                                                             \
        TK_EACH_VECTOR(i, n, count, T##_lanes, T##_vector a = T##_load(from, i, n);                          \
                       T##_store(y, i, result, n));                                                          \
    }

#define INTEGERS(bits)                                                                                       \
    UNARY(neg, u##bits, -a)                                                                                  \
    UNARY(square, u##bits, (a * a))                                                                          \
    UNARY(same, u##bits, a)                                                                                  \
    UNARY(abs, i##bits, ((u##bits##_vector)a ^ (u##bits##_vector)(a < 0)) - (u##bits##_vector)(a < 0))       \
    UNARY(relu, i##bits, (a > 0) & a)

INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)

UNARY(clear_sign, u16, a & 0x7FFF)
UNARY(flip_sign, u16, a ^ 0x8000)

#define FLOATS(T, vector, prefix)                                                                            \
    UNARY(abs, T, vector##_abs(a))                                                                           \
    UNARY(neg, T, -a)                                                                                        \
    UNARY(square, T, (a * a))                                                                                \
    UNARY(relu, T, vector##_larger(vector##_splat(0), a))                                                    \
    COSTLY(sqrt, T, vector##_sqrt(a))                                                                        \
    COSTLY(rsqrt, T, 1 / vector##_sqrt(a))                                                                   \
    COSTLY(exp, T, prefix##_exp(a))                                                                          \
    COSTLY(log, T, prefix##_log(a))                                                                          \
    COSTLY(tanh, T, prefix##_tanh(a))                                                                        \
    COSTLY(sigmoid, T, prefix##_sigmoid(a))                                                                  \
    COSTLY(gelu, T, T##_gelu(a))                                                                             \
    COSTLY(gelu_tanh, T, T##_gelu_tanh(a))                                                                   \
    COSTLY(sin, T, T##_sin(a))                                                                               \
    COSTLY(cos, T, T##_cos(a))                                                                               \
    COSTLY(tan, T, T##_tan(a))                                                                               \
    LOOP(neg_complex, T, 2, -a)                                                                              \
    LOOP(square_complex, T, 2, T##_complex_product(a, a))

FLOATS(f32, tk_vf32, tk_vf32)
FLOATS(f64, tk_vf64, f64)

const tk_unary_table TK_VARIANT(tk_unary_loops) = {{
    [TK_UNARY_ABS] = {FOR_SIGNED(abs), FOR_UNSIGNED(same),
                      FOR_FLOATS(abs), [TK_FLOAT16] = clear_sign_u16, [TK_BFLOAT16] = clear_sign_u16},
    [TK_UNARY_NEG] = {FOR_INTEGERS(neg), FOR_FLOATS(neg),
                      FOR_COMPLEX(neg), [TK_FLOAT16] = flip_sign_u16, [TK_BFLOAT16] = flip_sign_u16},
    [TK_UNARY_SQUARE] = {FOR_INTEGERS(square), FOR_FLOATS(square), FOR_COMPLEX(square)},
    [TK_UNARY_RELU] = {FOR_SIGNED(relu), FOR_UNSIGNED(same), FOR_FLOATS(relu)},
    [TK_UNARY_SQRT] = {FOR_FLOATS(sqrt)},
    [TK_UNARY_RSQRT] = {FOR_FLOATS(rsqrt)},
    [TK_UNARY_EXP] = {FOR_FLOATS(exp)},
    [TK_UNARY_LOG] = {FOR_FLOATS(log)},
    [TK_UNARY_TANH] = {FOR_FLOATS(tanh)},
    [TK_UNARY_SIGMOID] = {FOR_FLOATS(sigmoid)},
    [TK_UNARY_GELU] = {FOR_FLOATS(gelu)},
    [TK_UNARY_GELU_TANH] = {FOR_FLOATS(gelu_tanh)},
    [TK_UNARY_SIN] = {FOR_FLOATS(sin)},
    [TK_UNARY_COS] = {FOR_FLOATS(cos)},
    [TK_UNARY_TAN] = {FOR_FLOATS(tan)},
}};
