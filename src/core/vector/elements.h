/* How the templates hold each element in a vector. For the element `f16`, there are:
 *
 *     f16_vector, f16_size, f16_lanes, f16_load(from, n) and f16_store(to, v, n)
 *
 * The 16-bit floats are computed as float32. That has more than twice their digits, so rounding a sum,
 * product, quotient or root again gives the correctly rounded one. */
#ifndef TK_CORE_VECTOR_ELEMENTS_H
#define TK_CORE_VECTOR_ELEMENTS_H

#include "core/vector/loops.h"
#include "simd/simd.h"

#define DEFINE_ELEMENT(element, vector, size, load, store)                                                   \
    typedef vector element##_vector;                                                                         \
    enum { element##_size = size, element##_lanes = sizeof(vector) / sizeof((vector){0}[0]) };               \
    TK_INLINE vector element##_load(const void *from, size_t n) {                                            \
        return load(from, n);                                                                                \
    }                                                                                                        \
    TK_INLINE void element##_store(void *to, vector v, size_t n) {                                           \
        store(to, v, n);                                                                                     \
    }

#define DEFINE_NATIVE(element, size)                                                                         \
    DEFINE_ELEMENT(element, tk_v##element, size, tk_v##element##_load, tk_v##element##_store)

DEFINE_NATIVE(f32, 4)
DEFINE_NATIVE(f64, 8)
DEFINE_NATIVE(i8, 1)
DEFINE_NATIVE(u8, 1)
DEFINE_NATIVE(i16, 2)
DEFINE_NATIVE(u16, 2)
DEFINE_NATIVE(i32, 4)
DEFINE_NATIVE(u32, 4)
DEFINE_NATIVE(i64, 8)
DEFINE_NATIVE(u64, 8)
DEFINE_ELEMENT(f16, tk_vf32, 2, tk_vf32_load_f16, tk_vf32_store_f16)
DEFINE_ELEMENT(bf16, tk_vf32, 2, tk_vf32_load_bf16, tk_vf32_store_bf16)

/* Narrow integers in 32-bit lanes. */
DEFINE_ELEMENT(wide_i8, tk_vi32, 1, tk_vi32_load_i8, tk_vi32_store_8)
DEFINE_ELEMENT(wide_u8, tk_vi32, 1, tk_vi32_load_u8, tk_vi32_store_8)
DEFINE_ELEMENT(wide_i16, tk_vi32, 2, tk_vi32_load_i16, tk_vi32_store_16)
DEFINE_ELEMENT(wide_u16, tk_vi32, 2, tk_vi32_load_u16, tk_vi32_store_16)

/* Defines the loop `name`, which stores each `result` as the element `to`. `before` loads what `result`
 * needs: the `n` elements from `i` of the operands in `lanes`. */
#define DEFINE_LOOP(name, to, before, result)                                                                \
    static void name(const tk_lanes *given) {                                                                \
        const tk_lanes lanes = *given; /* so that no store can change it */                                  \
        TK_EACH_VECTOR(i, n, lanes.count, to##_lanes, before;                                                \
                       to##_store(DST_AT(to), (to##_vector)(result), n));                                    \
    }

#define DST_AT(element) ((char *)lanes.dst + i * element##_size)
#define LOAD_A(element) element##_vector a = element##_load((const char *)lanes.a + i * element##_size, n)
#define LOAD_B(element)                                                                                      \
    element##_vector b = element##_load((const char *)lanes.b + (i * element##_size & lanes.b_mask), n)

#define UNARY(name, element, result) DEFINE_LOOP(name##_##element, element, LOAD_A(element), result)
#define BINARY(name, element, result)                                                                        \
    DEFINE_LOOP(name##_##element, element, LOAD_A(element); LOAD_B(element), result)

/* Entries of a tk_loops_by_element. Where the sign makes no difference, one loop serves a width. */
#define FOR(element, name) [TK_ELEMENT_##element] = name##_##element
#define FOR_FLOATS(name) FOR(f32, name), FOR(f16, name), FOR(bf16, name), FOR(f64, name)
#define FOR_SIGNED(name) FOR(i8, name), FOR(i16, name), FOR(i32, name), FOR(i64, name)
#define FOR_UNSIGNED(name) FOR(u8, name), FOR(u16, name), FOR(u32, name), FOR(u64, name)
#define FOR_INTEGERS(name) FOR_SIGNED(name), FOR_UNSIGNED(name)
#define FOR_INTEGER_WIDTHS(name)                                                                             \
    FOR_UNSIGNED(name), [TK_ELEMENT_i8] = name##_u8, [TK_ELEMENT_i16] = name##_u16,                          \
                        [TK_ELEMENT_i32] = name##_u32, [TK_ELEMENT_i64] = name##_u64
#define FOR_WIDTHS(name)                                                                                     \
    FOR_INTEGER_WIDTHS(name), [TK_ELEMENT_f16] = name##_u16, [TK_ELEMENT_bf16] = name##_u16,                 \
                              [TK_ELEMENT_f32] = name##_u32, [TK_ELEMENT_f64] = name##_u64

#endif
