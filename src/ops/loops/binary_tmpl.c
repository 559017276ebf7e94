/* Arithmetic, comparison and selection, with NumPy's results: integers wrap, and NaN wins a maximum. */
#include "ops/loops/complex.h"

#define LOOP(name, T, parts, result)                                                                         \
    TK_INLINE T##_vector name##_##T##_lanes(T##_vector a, T##_vector b) {                                    \
        return (T##_vector)(result);                                                                         \
    }                                                                                                        \
    static void name##_##T(void *y, const void *const *x, size_t count) {                                    \
        const void *x1 = x[0], *x2 = x[1];                                                                   \
        STORE_EACH(T, y, i, n, (parts)*count, name##_##T##_lanes(T##_load(x1, i, n), T##_load(x2, i, n)));   \
    }

#define BINARY(name, T, result) LOOP(name, T, 1, result)

#define SCALAR_BINARY(name, T, out, result)                                                                  \
    static void name##_##T(void *y, const void *const *x, size_t count) {                                    \
        const T##_element *x1 = x[0], *x2 = x[1];                                                            \
        EACH_ELEMENT(i, count, T##_element a = x1[i]; T##_element b = x2[i]; ((out *)y)[i] = (result));      \
    }

/* ---- Real numbers ---- */

#define RING(T) BINARY(add, T, a + b) BINARY(sub, T, a - b) BINARY(mul, T, (a * b))
#define FIELD(T, vector)                                                                                     \
    RING(T) BINARY(div, T, a / b) BINARY(max, T, vector##_max(a, b)) BINARY(min, T, vector##_min(a, b))
#define EQUAL(T) SCALAR_BINARY(equal, T, uint8_t, a == b)
#define LESS(T) SCALAR_BINARY(less, T, uint8_t, a < b)
#define ORDERED(T)                                                                                           \
    LESS(T) SCALAR_BINARY(max, T, T##_element, TK_MAX(a, b)) SCALAR_BINARY(min, T, T##_element, TK_MIN(a, b))
#define INTEGERS(bits) RING(u##bits) EQUAL(u##bits) ORDERED(u##bits) ORDERED(i##bits)

INTEGERS(8)
INTEGERS(16)
INTEGERS(32)
INTEGERS(64)
FIELD(f16, tk_vf32)
FIELD(bf16, tk_vf32)
FIELD(f32, tk_vf32)
FIELD(f64, tk_vf64)
EQUAL(f32)
EQUAL(f64)
LESS(f32)
LESS(f64)

/* ---- Bools, of which any byte but 0 is true ---- */

BINARY(either, u8, ((a | b) != 0) & 1)
BINARY(both, u8, (a != 0) & (b != 0) & 1)
BINARY(alike, u8, ((a == 0) == (b == 0)) & 1)
BINARY(only_second, u8, (a == 0) & (b != 0) & 1)

/* ---- Complex numbers ---- */

#define COMPLEX(T)                                                                                           \
    static void add_complex_##T(void *y, const void *const *x, size_t count) {                               \
        add_##T(y, x, 2 * count);                                                                            \
    }                                                                                                        \
    static void sub_complex_##T(void *y, const void *const *x, size_t count) {                               \
        sub_##T(y, x, 2 * count);                                                                            \
    }                                                                                                        \
    LOOP(mul_complex, T, 2, T##_complex_product(a, b))                                                       \
    LOOP(div_complex, T, 2, T##_complex_quotient(a, b))                                                      \
    static void equal_complex_##T(void *y, const void *const *x, size_t count) {                             \
        const T##_element *a = x[0], *b = x[1];                                                              \
        EACH_ELEMENT(i, count, ((uint8_t *)y)[i] = (a[2 * i] == b[2 * i]) & (a[2 * i + 1] == b[2 * i + 1])); \
    }

COMPLEX(f32)
COMPLEX(f64)

/* ---- Selection, which only moves bits ---- */

/* A complex number moves as one word, but is aligned only as its parts are. */
#define SELECT(T)                                                                                            \
    static void select_##T(void *y, const void *const *x, size_t count) {                                    \
        typedef T##_element word __attribute__((aligned(1), may_alias));                                     \
        const uint8_t *condition = x[0];                                                                     \
        const word *a = x[1], *b = x[2];                                                                     \
        EACH_ELEMENT(i, count, {                                                                             \
            word mask = (word)(int8_t)(condition[i] ? -1 : 0);                                               \
            ((word *)y)[i] = (a[i] & mask) | (b[i] & ~mask);                                                 \
        });                                                                                                  \
    }

SELECT(u8)
SELECT(u16)
SELECT(u32)
SELECT(u64)

static void select_pairs(void *y, const void *const *x, size_t count) {
    const uint8_t *condition = x[0];
    const char *const sources[] = {x[2], x[1]};
    for (size_t i = 0; i < count; i++)
        memmove((char *)y + 16 * i, sources[condition[i] != 0] + 16 * i, 16);
}

#define FOR_REALS(name) FOR_HALVES(name), FOR_FLOATS(name)

const tk_binary_table TK_VARIANT(tk_binary_loops) = {{
    [TK_BINARY_ADD] = {FOR_INTEGERS(add), FOR_REALS(add), FOR_COMPLEX(add), [TK_BOOL] = either_u8},
    [TK_BINARY_SUB] = {FOR_INTEGERS(sub), FOR_REALS(sub), FOR_COMPLEX(sub)},
    [TK_BINARY_MUL] = {FOR_INTEGERS(mul), FOR_REALS(mul), FOR_COMPLEX(mul), [TK_BOOL] = both_u8},
    [TK_BINARY_DIV] = {FOR_REALS(div), FOR_COMPLEX(div)},
    [TK_BINARY_MAXIMUM] = {FOR_SIGNED(max), FOR_UNSIGNED(max), FOR_REALS(max), [TK_BOOL] = either_u8},
    [TK_BINARY_MINIMUM] = {FOR_SIGNED(min), FOR_UNSIGNED(min), FOR_REALS(min), [TK_BOOL] = both_u8},
    [TK_BINARY_EQUAL] = {FOR_INTEGERS(equal), FOR_FLOATS(equal), FOR_COMPLEX(equal), [TK_BOOL] = alike_u8},
    [TK_BINARY_LESS] = {FOR_SIGNED(less), FOR_UNSIGNED(less), FOR_FLOATS(less), [TK_BOOL] = only_second_u8},
    [TK_BINARY_SELECT] =
        {FOR_INTEGERS(select), [TK_BOOL] = select_u8, [TK_FLOAT16] = select_u16, [TK_BFLOAT16] = select_u16,
         [TK_FLOAT32] = select_u32, [TK_COMPLEX32] = select_u32, [TK_FLOAT64] = select_u64,
         [TK_COMPLEX64] = select_u64, [TK_COMPLEX128] = select_pairs},
}};
