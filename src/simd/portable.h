/* What an instruction set supplies to simd.h, in plain C. The other sets must give the same results. */
#ifndef TK_SIMD_PORTABLE_H
#define TK_SIMD_PORTABLE_H

/* ---- Memory: the first `size` bytes of a vector ---- */

TK_INLINE tk_vu8 tk_vload(const void *from, size_t size) {
    tk_vu8 v = {0};
    tk_copy_part(&v, from, size);
    return v;
}

TK_INLINE void tk_vstore(void *to, tk_vu8 v, size_t size) {
    tk_copy_part(to, &v, size);
}

/* Stores a whole or half vector past the caches, at a multiple of `size`. Another thread may read it only
 * after tk_vstream_end. */
TK_INLINE void tk_vstream(void *to, tk_vu8 v, size_t size) {
    tk_vstore(to, v, size);
}

TK_INLINE void tk_vstream_end(void) {}

/* ---- TK_LANES narrow elements, at the start of a vector, to and from 32-bit lanes ---- */

TK_INLINE tk_vi32 tk_vwiden_i8(tk_vu8 v) {
    return (tk_vi32){(int8_t)v[0], (int8_t)v[1], (int8_t)v[2], (int8_t)v[3]};
}

TK_INLINE tk_vi32 tk_vwiden_u8(tk_vu8 v) {
    return (tk_vi32){v[0], v[1], v[2], v[3]};
}

TK_INLINE tk_vi32 tk_vwiden_u16(tk_vu8 v) {
    return (tk_vi32)__builtin_shufflevector((tk_vu16)v, (tk_vu16){0}, 0, 8, 1, 9, 2, 10, 3, 11);
}

TK_INLINE tk_vi32 tk_vwiden_i16(tk_vu8 v) {
    return (tk_vi32)((tk_vu32)tk_vwiden_u16(v) << 16) >> 16;
}

TK_INLINE tk_vu8 tk_vnarrow_8(tk_vi32 v) {
    return (tk_vu8){(uint8_t)v[0], (uint8_t)v[1], (uint8_t)v[2], (uint8_t)v[3]};
}

TK_INLINE tk_vu8 tk_vnarrow_16(tk_vi32 v) {
    return (tk_vu8)(tk_vu16){(uint16_t)v[0], (uint16_t)v[1], (uint16_t)v[2], (uint16_t)v[3]};
}

/* The exponents' biases differ by 112. A subnormal float16 is its fraction in units of 2^-24. */
TK_INLINE tk_vf32 tk_vwiden_f16(tk_vu8 v) {
    tk_vi32 half = tk_vwiden_u16(v), magnitude = half & 0x7FFF;
    tk_vi32 normal = (magnitude << 13) + (112 << 23) + ((magnitude >= 0x7C00) & (112 << 23));
    tk_vi32 subnormal = (tk_vi32)(__builtin_convertvector(magnitude, tk_vf32) * 0x1p-24f);
    tk_vi32 is_subnormal = magnitude < 0x400;
    return (tk_vf32)((tk_vu32)TK_VSELECT(is_subnormal, subnormal, normal) | (tk_vu32)(half & 0x8000) << 16);
}

/* To nearest, ties to even. Floats just above 0.5 lie 2^-24 apart, so adding 0.5 rounds a subnormal. */
TK_INLINE tk_vu8 tk_vnarrow_f16(tk_vf32 v) {
    tk_vi32 magnitude = (tk_vi32)v & INT32_MAX;
    tk_vi32 normal = (tk_vi32)(((tk_vu32)magnitude - (112 << 23) + 0xFFF + ((tk_vu32)v >> 13 & 1)) >> 13);
    tk_vi32 subnormal = (tk_vi32)((tk_vf32)magnitude + 0.5f) & 0x7FF;
    tk_vi32 infinite = 0x7C00 | ((magnitude > 0x7F800000) & 0x200);
    tk_vi32 is_subnormal = magnitude < 113 << 23, is_finite = magnitude < 143 << 23;
    tk_vi32 finite = TK_VSELECT(is_subnormal, subnormal, normal);
    return tk_vnarrow_16(TK_VSELECT(is_finite, finite, infinite) | ((tk_vi32)v >> 16 & 0x8000));
}

/* ---- Halves of a float32 vector, to and from float64 ---- */

TK_INLINE tk_vf64 tk_vf64_from_low(tk_vf32 v) {
    return (tk_vf64){v[0], v[1]};
}

TK_INLINE tk_vf32 tk_vf32_from_f64(tk_vf64 low, tk_vf64 high) {
    return (tk_vf32){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
}

/* ---- Arithmetic ----
 *
 * fma is a * b + c, rounded once. larger and smaller give `b` for equals and when either is NaN, and
 * unordered is the mask of the latter. */

#define TK_DEFINE_BY_LANE(name, type, function)                                                              \
    TK_INLINE type name(type v) {                                                                            \
        for (size_t k = 0; k < sizeof v / sizeof v[0]; k++)                                                  \
            v[k] = function(v[k]);                                                                           \
        return v;                                                                                            \
    }

#define TK_DEFINE_ARITHMETIC(type, mask_type, suffix)                                                        \
    TK_DEFINE_BY_LANE(type##_sqrt, type, __builtin_sqrt##suffix)                                             \
    TK_DEFINE_BY_LANE(type##_rint, type, __builtin_rint##suffix)                                             \
    TK_DEFINE_BY_LANE(type##_floor, type, __builtin_floor##suffix)                                           \
    TK_DEFINE_BY_LANE(type##_ceil, type, __builtin_ceil##suffix)                                             \
    TK_DEFINE_BY_LANE(type##_trunc, type, __builtin_trunc##suffix)                                           \
    TK_INLINE type type##_fma(type a, type b, type c) {                                                      \
        for (size_t k = 0; k < sizeof a / sizeof a[0]; k++)                                                  \
            c[k] = __builtin_fma##suffix(a[k], b[k], c[k]);                                                  \
        return c;                                                                                            \
    }                                                                                                        \
    TK_INLINE type type##_larger(type a, type b) {                                                           \
        return TK_VSELECT(a > b, a, b);                                                                      \
    }                                                                                                        \
    TK_INLINE type type##_smaller(type a, type b) {                                                          \
        return TK_VSELECT(a < b, a, b);                                                                      \
    }                                                                                                        \
    TK_INLINE mask_type type##_unordered(type a, type b) {                                                   \
        return (mask_type) ~((a <= b) | (a > b));                                                            \
    }

TK_DEFINE_ARITHMETIC(tk_vf32, tk_vi32, f)
TK_DEFINE_ARITHMETIC(tk_vf64, tk_vi64, )

/* The whole product of the low 32 bits of each lane. */
TK_INLINE tk_vu64 tk_vu64_mul32(tk_vu64 a, tk_vu64 b) {
    return (a & 0xFFFFFFFF) * (b & 0xFFFFFFFF);
}

/* ---- Masks: lane k gives bit k ---- */

TK_INLINE uint32_t tk_vmask_bits(tk_vi32 mask) {
    mask &= (tk_vi32){1, 2, 4, 8};
    return (uint32_t)(mask[0] | mask[1] | mask[2] | mask[3]);
}

TK_INLINE uint32_t tk_vmask_bits64(tk_vi64 mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2));
}

#endif
