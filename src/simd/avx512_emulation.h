/* For tests: the intrinsics of avx512.h on a processor that has only AVX2. Most come from SIMDe. Those
 * that SIMDe 0.7.4 lacks are made here of two AVX2 halves, or of memcpy. */
#ifndef TK_SIMD_AVX512_EMULATION_H
#define TK_SIMD_AVX512_EMULATION_H

#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov_mask.h>
#include <simde/x86/avx512/movm.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/roundscale.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/storeu.h>

typedef union tk_parts {
    __m512i whole;
    __m256i halves[2];
} tk_parts;

#define TK_PARTS(v) ((tk_parts){.whole = (__m512i)(v)})
#define TK_WHOLE(low, high) ((tk_parts){.halves = {(__m256i)(low), (__m256i)(high)}}.whole)
#define TK_WIDEN_HALF(widen, v)                                                                              \
    TK_WHOLE(widen(_mm256_castsi256_si128(v)), widen(_mm256_extracti128_si256(v, 1)))
#define TK_WIDEN_QUARTER(widen, v) TK_WHOLE(widen(v), widen(_mm_srli_si128(v, 8)))
#define TK_NARROW_LANES(type, v)                                                                             \
    __builtin_convertvector((tk_vi32)(v), type __attribute__((vector_size(16 * sizeof(type)))))

/* The masks of avx512.h are always a run of low bits. */
TK_INLINE __m512i tk_emulate_masked_load(uint64_t mask, const void *from) {
    __m512i v = {0};
    tk_copy_part(&v, from, (size_t)__builtin_popcountll(mask));
    return v;
}

TK_INLINE void tk_emulate_masked_store(void *to, uint64_t mask, __m512i v) {
    tk_copy_part(to, &v, (size_t)__builtin_popcountll(mask));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): these stand in for the compiler's own names. */
#undef _mm512_cvtps_ph
#define _mm512_maskz_loadu_epi8 tk_emulate_masked_load
#define _mm512_mask_storeu_epi8 tk_emulate_masked_store
#define _mm512_stream_si512(to, v) (*(__m512i *)(to) = (v))
#define _mm512_zextsi256_si512(v) TK_WHOLE(v, _mm256_setzero_si256())
#define _mm512_zextsi128_si512(v) _mm512_zextsi256_si512(_mm256_zextsi128_si256(v))
#define _mm512_cvtepi8_epi32(v) TK_WIDEN_QUARTER(_mm256_cvtepi8_epi32, v)
#define _mm512_cvtepu8_epi32(v) TK_WIDEN_QUARTER(_mm256_cvtepu8_epi32, v)
#define _mm512_cvtepi16_epi32(v) TK_WIDEN_HALF(_mm256_cvtepi16_epi32, v)
#define _mm512_cvtepu16_epi32(v) TK_WIDEN_HALF(_mm256_cvtepu16_epi32, v)
#define _mm512_cvtepi32_epi8(v) ((__m128i)TK_NARROW_LANES(int8_t, v))
#define _mm512_cvtepi32_epi16(v) ((__m256i)TK_NARROW_LANES(int16_t, v))
#define _mm512_cvtph_ps(v) ((__m512)TK_WIDEN_HALF(_mm256_cvtph_ps, v))
#define _mm512_cvtps_ph(v, mode)                                                                             \
    _mm256_set_m128i(_mm256_cvtps_ph((__m256)TK_PARTS(v).halves[1], mode),                                   \
                     _mm256_cvtps_ph((__m256)TK_PARTS(v).halves[0], mode))
#define _mm512_cvtps_pd(v) __builtin_convertvector(v, __m512d)
#define _mm512_cvtpd_ps(v) __builtin_convertvector(v, __m256)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
