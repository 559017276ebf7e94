/* Complex numbers in vectors, real and imaginary parts in turn, rounded step for step as NumPy does. */
#ifndef TK_LOOPS_COMPLEX_H
#define TK_LOOPS_COMPLEX_H

#include "loops/across.h"

/* Division scales by the divisor's larger part, as in Smith's method, so that no square overflows. */
#define DEFINE_COMPLEX(T, vector)                                                                            \
    TK_INLINE T##_mask T##_real_lanes(void) {                                                                \
        return (T##_mask)((tk_vi32_iota() & (int32_t)(sizeof(T##_lane) / 4)) == 0);                          \
    }                                                                                                        \
    TK_INLINE vector T##_swap_parts(vector v) {                                                              \
        return (vector)swap_pieces((tk_vu32)v, sizeof(T##_lane));                                            \
    }                                                                                                        \
    TK_INLINE vector T##_negate_where(T##_mask mask, vector v) {                                             \
        return (vector)((T##_mask)v ^ (mask & (T##_mask)vector##_splat(-0.0f)));                             \
    }                                                                                                        \
    TK_INLINE vector T##_complex_product(vector a, vector b) {                                               \
        vector real = vector##_select(T##_real_lanes(), a, T##_swap_parts(a));                               \
        vector imaginary = vector##_select(T##_real_lanes(), T##_swap_parts(a), a);                          \
        return real * b + T##_negate_where(T##_real_lanes(), imaginary * T##_swap_parts(b));                 \
    }                                                                                                        \
    TK_INLINE vector T##_complex_quotient(vector a, vector b) {                                              \
        vector real = vector##_select(T##_real_lanes(), b, T##_swap_parts(b));                               \
        vector imaginary = vector##_select(T##_real_lanes(), T##_swap_parts(b), b);                          \
        T##_mask flat = (T##_mask)(vector##_abs(real) >= vector##_abs(imaginary));                           \
        vector larger = vector##_select(flat, real, imaginary);                                              \
        vector smaller = vector##_select(flat, imaginary, real), ratio = smaller / larger;                   \
        vector turned = T##_negate_where(~T##_real_lanes(), T##_swap_parts(a));                              \
        vector sum = vector##_select(flat, a + turned * ratio, a * ratio + turned);                          \
        vector quotient = sum * (1 / (larger + smaller * ratio));                                            \
        return vector##_select(flat & (T##_mask)(real == 0), a * __builtin_inff(), quotient);                \
    }

DEFINE_COMPLEX(f32, tk_vf32)
DEFINE_COMPLEX(f64, tk_vf64)

#endif
