/* NEON on aarch64. portable.h says what each function does. */
#ifndef TK_SIMD_NEON_H
#define TK_SIMD_NEON_H

#include <arm_neon.h>

TK_INLINE tk_vu8 tk_vload(const void *from, size_t size) {
    if (__builtin_constant_p(size) && size == 8)
        return (tk_vu8)vcombine_u8(vld1_u8(from), vdup_n_u8(0));
    tk_vu8 v = {0};
    tk_copy_part(&v, from, size);
    return v;
}

TK_INLINE void tk_vstore(void *to, tk_vu8 v, size_t size) {
    if (__builtin_constant_p(size) && size == 8)
        vst1_u8(to, vget_low_u8((uint8x16_t)v));
    else
        tk_copy_part(to, &v, size);
}

/* Arm cores notice a run of whole-line stores by themselves. */
TK_INLINE void tk_vstream(void *to, tk_vu8 v, size_t size) {
    tk_vstore(to, v, size);
}

TK_INLINE void tk_vstream_end(void) {}

TK_INLINE tk_vi32 tk_vwiden_i16(tk_vu8 v) {
    return (tk_vi32)vmovl_s16(vget_low_s16((int16x8_t)v));
}

TK_INLINE tk_vi32 tk_vwiden_u16(tk_vu8 v) {
    return (tk_vi32)vmovl_u16(vget_low_u16((uint16x8_t)v));
}

TK_INLINE tk_vi32 tk_vwiden_i8(tk_vu8 v) {
    return tk_vwiden_i16((tk_vu8)vmovl_s8(vget_low_s8((int8x16_t)v)));
}

TK_INLINE tk_vi32 tk_vwiden_u8(tk_vu8 v) {
    return tk_vwiden_u16((tk_vu8)vmovl_u8(vget_low_u8((uint8x16_t)v)));
}

TK_INLINE tk_vu8 tk_vnarrow_16(tk_vi32 v) {
    return (tk_vu8)vuzp1q_u16((uint16x8_t)v, (uint16x8_t)v);
}

TK_INLINE tk_vu8 tk_vnarrow_8(tk_vi32 v) {
    uint8x16_t halves = (uint8x16_t)tk_vnarrow_16(v);
    return (tk_vu8)vuzp1q_u8(halves, halves);
}

TK_INLINE tk_vf32 tk_vwiden_f16(tk_vu8 v) {
    return (tk_vf32)vcvt_f32_f16(vreinterpret_f16_u8(vget_low_u8((uint8x16_t)v)));
}

TK_INLINE tk_vu8 tk_vnarrow_f16(tk_vf32 v) {
    return (tk_vu8)vcombine_u8(vreinterpret_u8_f16(vcvt_f16_f32((float32x4_t)v)), vdup_n_u8(0));
}

TK_INLINE tk_vf64 tk_vf64_from_low(tk_vf32 v) {
    return (tk_vf64)vcvt_f64_f32(vget_low_f32((float32x4_t)v));
}

TK_INLINE tk_vf32 tk_vf32_from_f64(tk_vf64 low, tk_vf64 high) {
    return (tk_vf32)vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t)low), (float64x2_t)high);
}

#define TK_DEFINE_ARITHMETIC(type, mask_type, suffix)                                                        \
    TK_INLINE type type##_sqrt(type v) {                                                                     \
        return vsqrtq_##suffix(v);                                                                           \
    }                                                                                                        \
    TK_INLINE type type##_rint(type v) {                                                                     \
        return vrndnq_##suffix(v);                                                                           \
    }                                                                                                        \
    TK_INLINE type type##_floor(type v) {                                                                    \
        return vrndmq_##suffix(v);                                                                           \
    }                                                                                                        \
    TK_INLINE type type##_ceil(type v) {                                                                     \
        return vrndpq_##suffix(v);                                                                           \
    }                                                                                                        \
    TK_INLINE type type##_trunc(type v) {                                                                    \
        return vrndq_##suffix(v);                                                                            \
    }                                                                                                        \
    TK_INLINE type type##_fma(type a, type b, type c) {                                                      \
        return vfmaq_##suffix(c, a, b);                                                                      \
    }                                                                                                        \
    TK_INLINE type type##_larger(type a, type b) {                                                           \
        return vbslq_##suffix(vcgtq_##suffix(a, b), a, b);                                                   \
    }                                                                                                        \
    TK_INLINE type type##_smaller(type a, type b) {                                                          \
        return vbslq_##suffix(vcltq_##suffix(a, b), a, b);                                                   \
    }                                                                                                        \
    TK_INLINE mask_type type##_unordered(type a, type b) {                                                   \
        return (mask_type) ~(vceqq_##suffix(a, a) & vceqq_##suffix(b, b));                                   \
    }

TK_DEFINE_ARITHMETIC(tk_vf32, tk_vi32, f32)
TK_DEFINE_ARITHMETIC(tk_vf64, tk_vi64, f64)

TK_INLINE tk_vu64 tk_vu64_mul32(tk_vu64 a, tk_vu64 b) {
    return (tk_vu64)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

TK_INLINE uint32_t tk_vmask_bits(tk_vi32 mask) {
    return vaddvq_u32((uint32x4_t)(mask & (tk_vi32){1, 2, 4, 8}));
}

TK_INLINE uint32_t tk_vmask_bits64(tk_vi64 mask) {
    return (uint32_t)vaddvq_u64((uint64x2_t)(mask & (tk_vi64){1, 2}));
}

#endif
