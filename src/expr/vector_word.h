/* Makes a word a vector. Include it before arithmetic.h, which documents these functions. */
#ifndef TK_EXPR_VECTOR_WORD_H
#define TK_EXPR_VECTOR_WORD_H

#include "simd/simd.h"

#define TK_WORD_IS_VECTOR
typedef tk_vu64 word;

TK_INLINE word truth(tk_vi64 comparison) {
    return (word)comparison >> 63;
}

/* AVX2 compares only signed numbers, so both sides are moved down by 2^63. No test spans every value. */
TK_INLINE word within(word x, uint64_t low, uint64_t span) {
    const uint64_t half = UINT64_C(1) << 63;
    return truth((tk_vi64)(x + (half - low)) < (int64_t)(span + half + 1));
}

TK_INLINE word narrow_product(word x, word y) {
    return tk_vu64_mul32(x, y);
}

/* Added to 2^52, each operand is the low bits of a double. A quotient of such numbers is
 * further from the next whole number than any rounding can move it. */
TK_INLINE word small_quotient(word x, word y) {
    const tk_vf64 base = tk_vf64_splat(0x1p52);
    tk_vf64 ratio = ((tk_vf64)(x | (word)base) - base) / ((tk_vf64)((y | truth(y == 0)) | (word)base) - base);
    return (word)(tk_vf64_floor(ratio) + base) ^ (word)base;
}

TK_INLINE word high_product(word x, uint64_t factor) {
    return tk_vu64_mul_high(x, tk_vu64_splat(factor));
}

/* Leaves out the lowest of the four partial products, and the carries. */
TK_INLINE word rough_high_product(word x, uint64_t factor) {
    word low = tk_vu64_splat(factor), high = tk_vu64_splat(factor >> 32);
    return tk_vu64_mul32(x >> 32, high) + (tk_vu64_mul32(x >> 32, low) >> 32) +
           (tk_vu64_mul32(x, high) >> 32);
}

TK_INLINE word scale_down(word x, uint64_t factor) {
    word low = tk_vu64_splat(factor);
    return (tk_vu64_mul32(x >> 32, low) + (tk_vu64_mul32(x, low) >> 32)) >> 32;
}

#endif
