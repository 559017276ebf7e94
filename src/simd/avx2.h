/* AVX2, with F16C and FMA. portable.h says what each function does. */
#ifndef TK_SIMD_AVX2_H
#define TK_SIMD_AVX2_H

#include <immintrin.h>

TK_INLINE __m128i tk_avx2_low(tk_vu8 v) {
    return _mm256_castsi256_si128((__m256i)v);
}

TK_INLINE tk_vu8 tk_avx2_extend(__m128i low) {
    return (tk_vu8)_mm256_zextsi128_si256(low);
}

TK_INLINE __m256i tk_avx2_words(size_t size) {
    return (__m256i)((tk_vi32){0, 4, 8, 12, 16, 20, 24, 28} < (int32_t)size);
}

TK_INLINE tk_vu8 tk_vload(const void *from, size_t size) {
    if (size == 32)
        return (tk_vu8)_mm256_loadu_si256(from);
    if (__builtin_constant_p(size) && size == 16)
        return tk_avx2_extend(_mm_loadu_si128(from));
    if (__builtin_constant_p(size) && size == 8)
        return tk_avx2_extend(_mm_loadu_si64(from));
    if (size % 4 == 0)
        return (tk_vu8)_mm256_maskload_epi32(from, tk_avx2_words(size));
    tk_vu8 v = {0};
    tk_copy_part(&v, from, size);
    return v;
}

TK_INLINE void tk_vstore(void *to, tk_vu8 v, size_t size) {
    if (size == 32)
        _mm256_storeu_si256(to, (__m256i)v);
    else if (__builtin_constant_p(size) && size == 16)
        _mm_storeu_si128(to, tk_avx2_low(v));
    else if (__builtin_constant_p(size) && size == 8)
        _mm_storeu_si64(to, tk_avx2_low(v));
    else if (size % 4 == 0)
        _mm256_maskstore_epi32(to, tk_avx2_words(size), (__m256i)v);
    else
        tk_copy_part(to, &v, size);
}

TK_INLINE void tk_vstream(void *to, tk_vu8 v, size_t size) {
    if (size == 32)
        _mm256_stream_si256(to, (__m256i)v);
    else
        _mm_stream_si128(to, tk_avx2_low(v));
}

TK_INLINE void tk_vstream_end(void) {
    _mm_sfence();
}

TK_INLINE tk_vi32 tk_vwiden_i8(tk_vu8 v) {
    return (tk_vi32)_mm256_cvtepi8_epi32(tk_avx2_low(v));
}

TK_INLINE tk_vi32 tk_vwiden_u8(tk_vu8 v) {
    return (tk_vi32)_mm256_cvtepu8_epi32(tk_avx2_low(v));
}

TK_INLINE tk_vi32 tk_vwiden_i16(tk_vu8 v) {
    return (tk_vi32)_mm256_cvtepi16_epi32(tk_avx2_low(v));
}

TK_INLINE tk_vi32 tk_vwiden_u16(tk_vu8 v) {
    return (tk_vi32)_mm256_cvtepu16_epi32(tk_avx2_low(v));
}

TK_INLINE tk_vu8 tk_vnarrow_8(tk_vi32 v) {
    __m256i halves = _mm256_shuffle_epi8((__m256i)v, _mm256_set1_epi32(0x0C080400));
    return (tk_vu8)_mm256_permutevar8x32_epi32(halves, _mm256_set1_epi64x(INT64_C(4) << 32));
}

TK_INLINE tk_vu8 tk_vnarrow_16(tk_vi32 v) {
    __m256i halves = _mm256_shuffle_epi8((__m256i)v, _mm256_set1_epi64x(0x0D0C090805040100));
    return (tk_vu8)_mm256_permute4x64_epi64(halves, _MM_SHUFFLE(2, 0, 2, 0));
}

TK_INLINE tk_vf32 tk_vwiden_f16(tk_vu8 v) {
    return _mm256_cvtph_ps(tk_avx2_low(v));
}

TK_INLINE tk_vu8 tk_vnarrow_f16(tk_vf32 v) {
    return (tk_vu8)_mm256_castsi128_si256(_mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

TK_INLINE tk_vf64 tk_vf64_from_low(tk_vf32 v) {
    return _mm256_cvtps_pd(_mm256_castps256_ps128(v));
}

TK_INLINE tk_vf32 tk_vf32_from_f64(tk_vf64 low, tk_vf64 high) {
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

#define TK_DEFINE_ARITHMETIC(type, mask_type, suffix)                                                        \
    TK_INLINE type type##_sqrt(type v) {                                                                     \
        return _mm256_sqrt_##suffix(v);                                                                      \
    }                                                                                                        \
    TK_INLINE type type##_rint(type v) {                                                                     \
        return _mm256_round_##suffix(v, _MM_FROUND_TO_NEAREST_INT);                                          \
    }                                                                                                        \
    TK_INLINE type type##_floor(type v) {                                                                    \
        return _mm256_round_##suffix(v, _MM_FROUND_TO_NEG_INF);                                              \
    }                                                                                                        \
    TK_INLINE type type##_ceil(type v) {                                                                     \
        return _mm256_round_##suffix(v, _MM_FROUND_TO_POS_INF);                                              \
    }                                                                                                        \
    TK_INLINE type type##_trunc(type v) {                                                                    \
        return _mm256_round_##suffix(v, _MM_FROUND_TO_ZERO);                                                 \
    }                                                                                                        \
    TK_INLINE type type##_fma(type a, type b, type c) {                                                      \
        return _mm256_fmadd_##suffix(a, b, c);                                                               \
    }                                                                                                        \
    TK_INLINE type type##_larger(type a, type b) {                                                           \
        return _mm256_max_##suffix(a, b);                                                                    \
    }                                                                                                        \
    TK_INLINE type type##_smaller(type a, type b) {                                                          \
        return _mm256_min_##suffix(a, b);                                                                    \
    }                                                                                                        \
    TK_INLINE mask_type type##_unordered(type a, type b) {                                                   \
        return (mask_type)_mm256_cmp_##suffix(a, b, _CMP_UNORD_Q);                                           \
    }

TK_DEFINE_ARITHMETIC(tk_vf32, tk_vi32, ps)
TK_DEFINE_ARITHMETIC(tk_vf64, tk_vi64, pd)

TK_INLINE tk_vu64 tk_vu64_mul32(tk_vu64 a, tk_vu64 b) {
    return (tk_vu64)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

TK_INLINE uint32_t tk_vmask_bits(tk_vi32 mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

TK_INLINE uint32_t tk_vmask_bits64(tk_vi64 mask) {
    return (uint32_t)_mm256_movemask_pd((__m256d)mask);
}

#endif
