/* Working across the lanes of a vector: swapping, folding and summing them. */
#ifndef TK_LOOPS_ACROSS_H
#define TK_LOOPS_ACROSS_H

#include "loops/lanes.h"

#define FOUR_FROM(first, step)                                                                               \
    (first) ^ (step), ((first) + 1) ^ (step), ((first) + 2) ^ (step), ((first) + 3) ^ (step)
#if TK_VECTOR_BYTES == 64
#define SWAPPED_WORDS(step) FOUR_FROM(0, step), FOUR_FROM(4, step), FOUR_FROM(8, step), FOUR_FROM(12, step)
#elif TK_VECTOR_BYTES == 32
#define SWAPPED_WORDS(step) FOUR_FROM(0, step), FOUR_FROM(4, step)
#else
#define SWAPPED_WORDS(step) FOUR_FROM(0, step)
#endif

/* Exchanges neighbouring pieces of `size` bytes, a constant power of two. */
TK_INLINE tk_vu32 swap_pieces(tk_vu32 v, size_t size) {
    switch (size) {
    case 1: return (tk_vu32)((tk_vu16)v << 8 | (tk_vu16)v >> 8);
    case 2: return v << 16 | v >> 16;
    case 4: return __builtin_shufflevector(v, v, SWAPPED_WORDS(1));
    case 8: return __builtin_shufflevector(v, v, SWAPPED_WORDS(2));
    case 16: return __builtin_shufflevector(v, v, SWAPPED_WORDS(4 % TK_LANES));
    default: return __builtin_shufflevector(v, v, SWAPPED_WORDS(8 % TK_LANES));
    }
}

/* Combines the halves of `v`, then the halves of those, until every lane holds the result. */
#define FOLD(v, combine)                                                                                     \
    UNROLLED for (int level = 5; level >= 0; level--) {                                                      \
        if (1 << level < TK_VECTOR_BYTES && (size_t)1 << level >= sizeof(v)[0])                              \
            (v) = combine(v, (__typeof__(v))swap_pieces((tk_vu32)(v), (size_t)1 << level));                  \
    }

#define PLUS(a, b) ((a) + (b))
#define WITHOUT_TOP_BIT(k) ((k) - ((k) >= 4 ? 4 : (k) >= 2 ? 2 : 1))

/* A sum runs in 128 bytes of lanes, whatever the width of a vector, so that every set adds in one order. */
enum { SUM_VECTORS = 128 / TK_VECTOR_BYTES };

/* Declares `total`, and gives it the sum of `term` over `count` elements. `term` is a vector for those from
 * `i` to `i + n`, with 0 in its other lanes. The upper half of the lanes is then added to the lower, and so
 * on. */
#define SUM_TERMS(T, total, i, n, count, term)                                                               \
    T##_vector sums[SUM_VECTORS];                                                                            \
    UNROLLED for (int k = 0; k < SUM_VECTORS; k++) sums[k] = (T##_vector){0};                                \
    const size_t stride = SUM_VECTORS * T##_lanes, whole = (count) / stride * stride;                        \
    for (size_t done = 0; done < whole; done += stride) {                                                    \
        UNROLLED for (size_t k = 0; k < SUM_VECTORS; k++) {                                                  \
            const size_t i = done + k * T##_lanes, n = T##_lanes;                                            \
            sums[k] += term;                                                                                 \
        }                                                                                                    \
    }                                                                                                        \
    UNROLLED for (size_t k = 0; k < SUM_VECTORS; k++) {                                                      \
        const size_t i = whole + k * T##_lanes;                                                              \
        if (i >= (count))                                                                                    \
            break;                                                                                           \
        const size_t n = TK_MIN((count)-i, (size_t)T##_lanes);                                               \
        sums[k] += term;                                                                                     \
    }                                                                                                        \
    UNROLLED for (int k = SUM_VECTORS - 1; k > 0; k--) sums[WITHOUT_TOP_BIT(k)] += sums[k];                  \
    FOLD(sums[0], PLUS)                                                                                      \
    const T##_lane total = sums[0][0]

#endif
