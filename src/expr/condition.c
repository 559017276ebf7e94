/* Terms for conditions. Every comparison with a constant becomes a range test. A test then swallows the
 * shifts, masks and divisions under it, and merges with its neighbours in a chain of && or ||. So each of
 * these is one test of the key:
 *
 *     K >= 10 && K <= 15        (K >> 8 & 0xF) == 3 && (K & 1)        K / 100 % 10 == 2 || K / 100 % 10 == 3
 */
#include "expr/term.h"

/* The largest value up to `limit` that has only bits of `mask`. */
static uint64_t round_down_to_mask(uint64_t limit, uint64_t mask) {
    return (limit | tk_fill_down(limit & ~mask)) & mask;
}

uint64_t tk_successor(uint64_t value, uint64_t mask) {
    return ((round_down_to_mask(value, mask) | ~mask) + 1) & mask;
}

static const tk_term *opposite(tk_term_builder *builder, const tk_term *condition) {
    return tk_term_field(builder, condition, 0, 1, 1);
}

/* Brings a test to the form that term.h promises, or decides it. */
static const tk_term *make_test(tk_term_builder *builder, const tk_term *x, tk_range_test test) {
    uint64_t mask = test.probe.mask;
    uint64_t top = round_down_to_mask(TK_MIN(x->max, test.probe.modulus - 1), mask);
    if (test.low > top)
        return tk_term_after(builder, x, test.negated);
    test.low = test.low ? tk_successor(test.low - 1, mask) : 0;
    test.high = round_down_to_mask(TK_MIN(test.high, top), mask);
    if (test.low > test.high)
        return tk_term_after(builder, x, test.negated);
    if (test.low == 0 && test.high == top)
        return tk_term_after(builder, x, !test.negated);

    if (test.negated && test.low == 0)
        test = (tk_range_test){test.probe, tk_successor(test.high, mask), top, false};
    else if (test.negated && test.high == top)
        test = (tk_range_test){test.probe, 0, round_down_to_mask(test.low - 1, mask), false};

    if (x->max == 1)
        return test.low ? x : opposite(builder, x);
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_TEST, .max = 1, .first = x, .test = test});
}

/* From a range of x / divisor to the range of x. */
static void multiply_range(tk_range_test *test, uint64_t divisor) {
    test->low *= divisor;
    if (__builtin_add_overflow(test->high * divisor, divisor - 1, &test->high))
        test->high = UINT64_MAX;
}

/* Moves a test of x % modulus to x, or to what x is a quotient of. */
static const tk_term *test_digits(tk_term_builder *builder, const tk_term *x, uint64_t modulus,
                                  tk_range_test test) {
    if (x->kind == TK_TERM_QUOTIENT && x->divisor <= TK_LARGEST_MODULUS / modulus) {
        multiply_range(&test, x->divisor);
        modulus *= x->divisor;
        x = x->first;
    }
    test.probe.modulus = modulus;
    return make_test(builder, x, test);
}

static bool is_digits_in_binary(const tk_term *field) {
    return field->shift == 0 && tk_is_power_of_two(field->mask + 1) && field->mask < TK_LARGEST_MODULUS &&
           field->first->kind == TK_TERM_QUOTIENT;
}

TK_COMPACT const tk_term *tk_term_within(tk_term_builder *builder, const tk_term *x, uint64_t low,
                                         uint64_t high) {
    if (x->kind == TK_TERM_AFFINE && x->factor == 1) {
        low -= x->offset;
        high -= x->offset;
        x = x->first;
    }
    if (tk_term_is_constant(x) || high - low == UINT64_MAX)
        return tk_term_after(builder, x, x->max - low <= high - low);

    tk_range_test test = {{UINT64_MAX, 0}, low, high, false};
    if (low > high)
        test = (tk_range_test){test.probe, high + 1, low - 1, true};
    if (test.low > x->max)
        return tk_term_after(builder, x, test.negated);
    test.high = TK_MIN(test.high, x->max);

    switch (x->kind) {
    case TK_TERM_TEST:
        if (test.low != test.high)
            break;
        bool wants_zero = (test.low == 0) != test.negated;
        test = x->test;
        test.negated ^= wants_zero;
        return make_test(builder, x->first, test);
    case TK_TERM_FIELD:
        if (x->flip && test.low != test.high)
            break;
        if (x->flip)
            test.low = test.high = test.low ^ x->flip;
        if (test.high > x->mask)
            return tk_term_after(builder, x, test.negated);
        if (is_digits_in_binary(x))
            return test_digits(builder, x->first, x->mask + 1, test);
        test = (tk_range_test){
            {x->mask << x->shift, 0}, test.low << x->shift, test.high << x->shift, test.negated};
        return make_test(builder, x->first, test);
    case TK_TERM_QUOTIENT: multiply_range(&test, x->divisor); return make_test(builder, x->first, test);
    case TK_TERM_REMAINDER:
        if (x->divisor <= TK_LARGEST_MODULUS)
            return test_digits(builder, x->first, x->divisor, test);
        break;
    default: break;
    }
    return make_test(builder, x, test);
}

const tk_term *tk_term_not(tk_term_builder *builder, const tk_term *x) {
    return tk_term_within(builder, x, 0, 0);
}

const tk_term *tk_term_truth(tk_term_builder *builder, const tk_term *x) {
    bool is_condition = x->max == 1 && (x->kind == TK_TERM_TEST || x->kind == TK_TERM_BINARY);
    return is_condition ? x : tk_term_within(builder, x, 1, UINT64_MAX);
}

/* ---- Merging two tests ---- */

static bool same_function(const tk_term *x, const tk_term *y) {
    switch (x->kind == y->kind ? x->kind : TK_TERM_CHOICE) {
    case TK_TERM_KEY: return true;
    case TK_TERM_FIELD: return x->shift == y->shift && x->mask == y->mask && x->flip == y->flip;
    case TK_TERM_AFFINE: return x->factor == y->factor && x->offset == y->offset;
    case TK_TERM_QUOTIENT:
    case TK_TERM_REMAINDER: return x->divisor == y->divisor;
    default: return false;
    }
}

static bool test_same_value(const tk_term *x, const tk_term *y) {
    if (x->kind != TK_TERM_TEST || y->kind != TK_TERM_TEST)
        return false;
    for (x = x->first, y = y->first; same_function(x, y); x = x->first, y = y->first)
        if (x->kind == TK_TERM_KEY)
            return true;
    return false;
}

/* Each of these narrows `a` to where `b` holds too, if that is one test. A range with low > high is empty. */

static bool intersect_ranges(tk_range_test *a, tk_range_test b) {
    uint64_t mask = a->probe.mask;
    if (!tk_probe_equals(a->probe, b.probe) || (a->negated && !b.negated))
        return false;
    if (!b.negated) {
        a->low = TK_MAX(a->low, b.low);
        a->high = TK_MIN(a->high, b.high);
    } else if (a->negated) {
        if (b.low > tk_successor(a->high, mask) || a->low > tk_successor(b.high, mask))
            return false;
        a->low = TK_MIN(a->low, b.low);
        a->high = TK_MAX(a->high, b.high);
    } else if (b.low <= a->low) {
        a->low = TK_MAX(a->low, b.high + 1);
    } else if (b.high >= a->high) {
        a->high = TK_MIN(a->high, b.low - 1);
    } else {
        return false;
    }
    return true;
}

static bool is_masked_equality(const tk_range_test *test) {
    return !test->negated && !test->probe.modulus && test->low == test->high;
}

static bool intersect_masks(tk_range_test *a, tk_range_test b) {
    if (!is_masked_equality(a) || !is_masked_equality(&b))
        return false;
    bool disagree = (a->low ^ b.low) & a->probe.mask & b.probe.mask;
    a->probe.mask |= b.probe.mask;
    a->low |= b.low;
    a->high = disagree ? 0 : a->low;
    return true;
}

/* When `a` fixes the digits just above those that `b` tests. */
static bool intersect_digits(tk_range_test *a, tk_range_test b) {
    uint64_t unit = b.probe.modulus;
    if (a->negated || b.negated || !unit || a->high - a->low != unit - 1 || a->probe.mask != UINT64_MAX ||
        a->probe.modulus % unit != 0 || a->low % unit != 0)
        return false;
    a->high = a->low + b.high;
    a->low += b.low;
    return true;
}

static bool intersect(tk_range_test *a, tk_range_test b) {
    return intersect_ranges(a, b) || intersect_masks(a, b) || intersect_digits(a, b);
}

/* NULL if they are not one test together. */
static const tk_term *merge(tk_term_builder *builder, tk_opcode opcode, const tk_term *x, const tk_term *y) {
    if (!test_same_value(x, y))
        return NULL;
    if (opcode == TK_OP_OR) {
        const tk_term *neither = merge(builder, TK_OP_AND, tk_term_not(builder, x), tk_term_not(builder, y));
        return neither ? tk_term_not(builder, neither) : NULL;
    }
    tk_range_test a = x->test, b = y->test;
    if (intersect(&a, b))
        return make_test(builder, x->first, a);
    return intersect(&b, a) ? make_test(builder, x->first, b) : NULL;
}

/* For conditions of which at least `y` cannot fault. */
static const tk_term *join(tk_term_builder *builder, tk_opcode opcode, const tk_term *x, const tk_term *y) {
    const tk_term *merged;
    while (tk_term_is_binary(x, opcode) && x->first->max <= 1 && !x->short_circuits &&
           (merged = merge(builder, opcode, x->second, y))) {
        x = x->first;
        y = merged;
    }
    if (tk_term_is_constant(y))
        return y->value == (opcode == TK_OP_OR) ? tk_term_after(builder, x, y->value) : x;
    merged = merge(builder, opcode, x, y);
    return merged ? merged : tk_term_binary(builder, opcode, x, y);
}

TK_COMPACT const tk_term *tk_term_logical(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                                          const tk_term *y) {
    x = tk_term_truth(builder, x);
    y = tk_term_truth(builder, y);
    if (tk_term_is_constant(x))
        return x->value == (opcode == TK_OP_OR) ? x : y;
    if (!y->may_fault)
        return join(builder, opcode, x, y);
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_BINARY,
                                           .opcode = opcode,
                                           .short_circuits = true,
                                           .may_fault = true,
                                           .max = 1,
                                           .first = x,
                                           .second = y});
}
