#include "rules/piece.h"

/* Each test is compared with each of another piece, so a long chain keeps only some. */
enum { MOST_TESTS = 16 };

typedef struct test_list {
    tk_range_test items[MOST_TESTS];
    uint32_t count;
} test_list;

static bool joins_conditions(const tk_term *term, tk_opcode opcode) {
    return tk_term_is_binary(term, opcode) && term->first->max <= 1 && term->second->max <= 1;
}

static bool tests_key(const tk_term *term) {
    return term->kind == TK_TERM_TEST && term->first->kind == TK_TERM_KEY;
}

static void collect_tests(const tk_term *term, test_list *tests) {
    for (; joins_conditions(term, TK_OP_AND); term = term->first)
        collect_tests(term->second, tests);
    if (tests_key(term) && tests->count < MOST_TESTS)
        tests->items[tests->count++] = term->test;
}

bool tk_piece_of(tk_piece *piece, const tk_term *condition, tk_arena *arena) {
    test_list tests;
    tests.count = 0;
    collect_tests(condition, &tests);
    *piece = (tk_piece){.term = condition,
                        .test_count = tests.count,
                        .tests = tk_arena_copy(arena, tests.items, tests.count, sizeof *tests.items),
                        .is_exact = tests_key(condition)};
    return piece->tests != NULL;
}

bool tk_pieces_add(tk_pieces *pieces, const tk_term *condition, uint32_t rule, tk_arena *arena) {
    /* Apart from the others, an alternative could fault where the whole does not, or the reverse. */
    for (; joins_conditions(condition, TK_OP_OR) && !condition->may_fault; condition = condition->first)
        if (!tk_pieces_add(pieces, condition->second, rule, arena))
            return false;
    if (tk_term_is_constant(condition) && condition->value == 0)
        return true;

    tk_piece piece;
    if (!tk_piece_of(&piece, condition, arena))
        return false;
    piece.rule = rule;
    return TK_PUSH(&arena->allocator, pieces, piece);
}

/* The bits of the key that a test fixes: those above the highest in which its ends differ. */
static uint64_t fixed_bits(const tk_range_test *test) {
    return test->negated || test->probe.modulus ? 0
                                                : test->probe.mask & ~tk_fill_down(test->low ^ test->high);
}

uint64_t tk_piece_fixed_bits(const tk_piece *piece, uint64_t *values) {
    uint64_t fixed = *values = 0;
    for (const tk_range_test *test = piece->tests; test < piece->tests + piece->test_count; test++) {
        fixed |= fixed_bits(test);
        *values |= test->low & fixed_bits(test);
    }
    return fixed;
}

static tk_probe_range test_span(const tk_range_test *test, tk_probe probe) {
    if (!test->negated && tk_probe_equals(test->probe, probe))
        return (tk_probe_range){test->low, test->high};
    if (probe.modulus)
        return (tk_probe_range){0, UINT64_MAX};
    uint64_t fixed = fixed_bits(test), bits = test->low & fixed;
    tk_probe_range span = {bits & probe.mask, (bits | ~fixed) & probe.mask};
    /* No part of the key is larger than the key. */
    if (!test->negated && probe.mask == UINT64_MAX)
        span.low = test->low;
    return span;
}

tk_probe_range tk_piece_range(const tk_piece *piece, tk_probe probe) {
    tk_probe_range span = {0, UINT64_MAX};
    for (size_t i = 0; i < piece->test_count; i++) {
        tk_probe_range bounds = test_span(&piece->tests[i], probe);
        span = (tk_probe_range){TK_MAX(span.low, bounds.low), TK_MIN(span.high, bounds.high)};
    }
    return span;
}

static bool excludes(const tk_range_test *test, const tk_range_test *other) {
    tk_probe_range span = test_span(other, test->probe);
    return test->negated ? test->low <= span.low && span.high <= test->high
                         : span.high < test->low || test->high < span.low;
}

bool tk_pieces_are_apart(const tk_piece *a, const tk_piece *b) {
    for (const tk_range_test *x = a->tests; x < a->tests + a->test_count; x++)
        for (const tk_range_test *y = b->tests; y < b->tests + b->test_count; y++)
            if ((x->low ^ y->low) & fixed_bits(x) & fixed_bits(y) || excludes(x, y) || excludes(y, x))
                return true;
    return false;
}

static double share_of_keys(const tk_range_test *test) {
    uint64_t mask = test->probe.mask, unit = mask & -mask;
    double values = (double)(test->high - test->low) / (double)unit + 1;
    if (test->probe.modulus)
        return values / (double)test->probe.modulus;
    return values / 2 / (double)(UINT64_C(1) << (__builtin_popcountll(mask) - 1));
}

const tk_range_test *tk_piece_narrowest_test(const tk_piece *piece) {
    const tk_range_test *narrowest = NULL;
    for (const tk_range_test *test = piece->tests; test < piece->tests + piece->test_count; test++)
        if (!test->negated && (!narrowest || share_of_keys(test) < share_of_keys(narrowest)))
            narrowest = test;
    return narrowest;
}
