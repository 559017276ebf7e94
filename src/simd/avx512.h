/* AVX-512 F, BW, DQ and VL. portable.h says what each function does. */
#ifndef TK_SIMD_AVX512_H
#define TK_SIMD_AVX512_H

#ifdef TK_EMULATE_AVX512
#include "simd/avx512_emulation.h"
#else
#include <immintrin.h>
#endif

TK_INLINE __m128i tk_avx512_quarter(tk_vu8 v) {
    return _mm512_castsi512_si128((__m512i)v);
}

TK_INLINE __m256i tk_avx512_half(tk_vu8 v) {
    return _mm512_castsi512_si256((__m512i)v);
}

TK_INLINE tk_vu8 tk_vload(const void *from, size_t size) {
    if (__builtin_constant_p(size) && size == 64)
        return (tk_vu8)_mm512_loadu_si512(from);
    if (__builtin_constant_p(size) && size == 32)
        return (tk_vu8)_mm512_zextsi256_si512(_mm256_loadu_si256(from));
    if (__builtin_constant_p(size) && size == 16)
        return (tk_vu8)_mm512_zextsi128_si512(_mm_loadu_si128(from));
    return (tk_vu8)_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, (unsigned)size), from);
}

TK_INLINE void tk_vstore(void *to, tk_vu8 v, size_t size) {
    if (__builtin_constant_p(size) && size == 64)
        _mm512_storeu_si512(to, (__m512i)v);
    else if (__builtin_constant_p(size) && size == 32)
        _mm256_storeu_si256(to, tk_avx512_half(v));
    else if (__builtin_constant_p(size) && size == 16)
        _mm_storeu_si128(to, tk_avx512_quarter(v));
    else
        _mm512_mask_storeu_epi8(to, _bzhi_u64(UINT64_MAX, (unsigned)size), (__m512i)v);
}

TK_INLINE void tk_vstream(void *to, tk_vu8 v, size_t size) {
    if (size == 64)
        _mm512_stream_si512(to, (__m512i)v);
    else
        _mm256_stream_si256(to, tk_avx512_half(v));
}

TK_INLINE void tk_vstream_end(void) {
    _mm_sfence();
}

TK_INLINE tk_vi32 tk_vwiden_i8(tk_vu8 v) {
    return (tk_vi32)_mm512_cvtepi8_epi32(tk_avx512_quarter(v));
}

TK_INLINE tk_vi32 tk_vwiden_u8(tk_vu8 v) {
    return (tk_vi32)_mm512_cvtepu8_epi32(tk_avx512_quarter(v));
}

TK_INLINE tk_vi32 tk_vwiden_i16(tk_vu8 v) {
    return (tk_vi32)_mm512_cvtepi16_epi32(tk_avx512_half(v));
}

TK_INLINE tk_vi32 tk_vwiden_u16(tk_vu8 v) {
    return (tk_vi32)_mm512_cvtepu16_epi32(tk_avx512_half(v));
}

TK_INLINE tk_vu8 tk_vnarrow_8(tk_vi32 v) {
    return (tk_vu8)_mm512_castsi128_si512(_mm512_cvtepi32_epi8((__m512i)v));
}

TK_INLINE tk_vu8 tk_vnarrow_16(tk_vi32 v) {
    return (tk_vu8)_mm512_castsi256_si512(_mm512_cvtepi32_epi16((__m512i)v));
}

TK_INLINE tk_vf32 tk_vwiden_f16(tk_vu8 v) {
    return _mm512_cvtph_ps(tk_avx512_half(v));
}

TK_INLINE tk_vu8 tk_vnarrow_f16(tk_vf32 v) {
    return (tk_vu8)_mm512_castsi256_si512(_mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

TK_INLINE tk_vf64 tk_vf64_from_low(tk_vf32 v) {
    return _mm512_cvtps_pd(_mm512_castps512_ps256(v));
}

TK_INLINE tk_vf32 tk_vf32_from_f64(tk_vf64 low, tk_vf64 high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high), 1);
}

#define TK_DEFINE_ARITHMETIC(type, mask_type, suffix, bits)                                                  \
    TK_INLINE type type##_sqrt(type v) {                                                                     \
        return _mm512_sqrt_##suffix(v);                                                                      \
    }                                                                                                        \
    TK_INLINE type type##_rint(type v) {                                                                     \
        return _mm512_roundscale_##suffix(v, _MM_FROUND_TO_NEAREST_INT);                                     \
    }                                                                                                        \
    TK_INLINE type type##_floor(type v) {                                                                    \
        return _mm512_roundscale_##suffix(v, _MM_FROUND_TO_NEG_INF);                                         \
    }                                                                                                        \
    TK_INLINE type type##_ceil(type v) {                                                                     \
        return _mm512_roundscale_##suffix(v, _MM_FROUND_TO_POS_INF);                                         \
    }                                                                                                        \
    TK_INLINE type type##_trunc(type v) {                                                                    \
        return _mm512_roundscale_##suffix(v, _MM_FROUND_TO_ZERO);                                            \
    }                                                                                                        \
    TK_INLINE type type##_fma(type a, type b, type c) {                                                      \
        return _mm512_fmadd_##suffix(a, b, c);                                                               \
    }                                                                                                        \
    TK_INLINE type type##_larger(type a, type b) {                                                           \
        return _mm512_max_##suffix(a, b);                                                                    \
    }                                                                                                        \
    TK_INLINE type type##_smaller(type a, type b) {                                                          \
        return _mm512_min_##suffix(a, b);                                                                    \
    }                                                                                                        \
    TK_INLINE mask_type type##_unordered(type a, type b) {                                                   \
        return (mask_type)_mm512_movm_epi##bits(_mm512_cmp_##suffix##_mask(a, b, _CMP_UNORD_Q));             \
    }

TK_DEFINE_ARITHMETIC(tk_vf32, tk_vi32, ps, 32)
TK_DEFINE_ARITHMETIC(tk_vf64, tk_vi64, pd, 64)

TK_INLINE tk_vu64 tk_vu64_mul32(tk_vu64 a, tk_vu64 b) {
    return (tk_vu64)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

TK_INLINE uint32_t tk_vmask_bits(tk_vi32 mask) {
    return _mm512_movepi32_mask((__m512i)mask);
}

TK_INLINE uint32_t tk_vmask_bits64(tk_vi64 mask) {
    return _mm512_movepi64_mask((__m512i)mask);
}

#endif
