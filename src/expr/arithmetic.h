/* The functions that the formulas of opcodes.h use, on the type `word`.
 *
 * A word is one uint64_t, unless the includer defines TK_WORD_IS_VECTOR and supplies the first group. */
#ifndef TK_EXPR_ARITHMETIC_H
#define TK_EXPR_ARITHMETIC_H

#include "expr/opcodes.h"

#ifndef TK_WORD_IS_VECTOR
typedef uint64_t word;

/* 0 or 1, from a comparison. */
static inline word truth(int comparison) {
    return comparison;
}

/* Whether x is one of low, low + 1, ..., low + span, which may wrap. */
static inline word within(word x, uint64_t low, uint64_t span) {
    return x - low <= span;
}

/* For operands under 2^32. */
static inline word narrow_product(word x, word y) {
    return x * y;
}

/* For operands under 2^52. A divisor of 0 counts as 1. */
static inline word small_quotient(word x, word y) {
    return x / (y | (y == 0));
}

/* The top half of the 128-bit product. */
static inline word high_product(word x, uint64_t factor) {
    return (word)((unsigned __int128)x * factor >> 64);
}

/* May be short by up to 2. */
static inline word rough_high_product(word x, uint64_t factor) {
    return high_product(x, factor);
}

/* For a factor under 2^32. */
static inline word scale_down(word x, uint64_t factor) {
    return high_product(x, factor);
}
#endif

/* Granlund and Montgomery's division by a multiplication, in the form that suits every divisor. */
static inline word quotient(word x, uint64_t reciprocal, unsigned shift) {
    word high = high_product(x, reciprocal);
    return (((x - high) >> 1) + high) >> shift;
}

/* The fractional part of x / n in units of 2^-64, where `high` and `low` are the halves of 2^128 / n, rounded
 * up. With TK_FRACTION_SLACK added, it lies strictly between r / n and (r + 1) / n, for the remainder r. So
 * a range of remainders is a range of fractions, and the leading digits of r are one multiplication away. */
static inline word fraction(word x, uint64_t high, uint64_t low) {
    return x * high + rough_high_product(x, low);
}

/* x / n % modulus, where `high` and `low` are for n * modulus. */
static inline word digits(word x, uint64_t high, uint64_t low, uint64_t modulus) {
    return scale_down(fraction(x, high, low) + TK_FRACTION_SLACK, modulus);
}

static inline uint64_t nonzero(uint64_t y) {
    return y | (y == 0);
}

/* INT64_MIN / -1 would trap. */
static inline uint64_t divide_signed(uint64_t x, uint64_t y) {
    return y == UINT64_MAX ? -x : (uint64_t)((int64_t)x / (int64_t)nonzero(y));
}

#endif
