/* The shortcut for a few tests of the key, joined by && and ||. All are made, and their outcomes index a
 * truth table. */
#include "expr/arithmetic.h"
#include "expr/program.h"

/* The truth table has 64 rows. */
enum { MOST_TESTS = 6 };

typedef struct tk_decision {
    uint64_t truth_table;
    struct {
        uint64_t a, b, c, d; /* as in an instruction */
    } tests[];               /* the masked ones, and then those of digits */
} tk_decision;

/* ---- Deciding ---- */

/* A row has a bit for each test that fails, and test 0 gives the highest. */
static inline __attribute__((always_inline)) uint64_t decide(const tk_decision *decision, uint64_t key,
                                                             int masked, int count) {
    unsigned row = 0;
#pragma GCC unroll 6
    for (int i = 0; i < count; i++) {
        uint64_t a = decision->tests[i].a,
                 part = i < masked ? key & a : fraction(key, a, decision->tests[i].d);
        row = 2 * row + (decision->tests[i].c < part - decision->tests[i].b);
    }
    return decision->truth_table >> row & 1;
}

/* clang-format off */
/* Masked tests, and all tests. Tests of digits take more code, so the longer shapes have few. */
#define SHAPES(X)                                                                                            \
    X(0, 2) X(1, 2) X(2, 2)                                                                                  \
    X(0, 3) X(1, 3) X(2, 3) X(3, 3)                                                                          \
    X(0, 4) X(1, 4) X(2, 4) X(3, 4) X(4, 4)                                                                  \
                                    X(4, 5) X(5, 5)                                                          \
                                            X(5, 6) X(6, 6)
/* clang-format on */

#define DEFINE_DECIDER(masked, count)                                                                        \
    static tk_status decide_##masked##_of_##count(const void *decision, uint64_t key, uint64_t *value) {     \
        *value = decide(decision, key, masked, count);                                                       \
        return TK_OK;                                                                                        \
    }
SHAPES(DEFINE_DECIDER)

static tk_shortcut_fn *decider_for(int masked, int count) {
#define RETURN_DECIDER(its_masked, its_count)                                                                \
    if (masked == (its_masked) && count == (its_count))                                                      \
        return decide_##its_masked##_of_##its_count;
    SHAPES(RETURN_DECIDER)
    return NULL;
}

/* ---- Building ---- */

typedef struct survey {
    tk_decision *decision; /* NULL while the tests are only counted */
    int next_masked, next_digits, count;
    int terms_left; /* bounds the recursion, and is negative once the shape is wrong */
} survey;

/* The rows in which the test holds. */
static uint64_t add_test(survey *found, const tk_range_test *test) {
    int index = test->probe.modulus ? found->next_digits++ : found->next_masked++;
    if (!found->decision)
        return 0;
    tk_instruction encoded = tk_encode_test(test);
    found->decision->tests[index].a = encoded.a;
    found->decision->tests[index].b = encoded.b;
    found->decision->tests[index].c = encoded.c;
    found->decision->tests[index].d = encoded.d;
    /* Runs of 1, 2, 4 or more ones, and as many zeros, in turn. */
    return UINT64_MAX / ((UINT64_C(1) << (1 << (found->count - 1 - index))) + 1);
}

static uint64_t tabulate(survey *found, const tk_term *term) {
    if (--found->terms_left < 0)
        return 0;
    if (term->kind == TK_TERM_TEST && term->first->kind == TK_TERM_KEY)
        return add_test(found, &term->test);
    if (term->kind == TK_TERM_FIELD && term->mask == 1 && term->flip == 1 && term->shift == 0)
        return ~tabulate(found, term->first);
    if (term->kind < TK_TERM_BINARY) {
        found->terms_left = -1;
        return 0;
    }

    uint64_t x = tabulate(found, term->first), y = tabulate(found, term->second);
    if (term->kind == TK_TERM_CHOICE)
        return (x & y) | (~x & tabulate(found, term->third));
    switch (term->opcode) {
    case TK_OP_AND: return x & y;
    case TK_OP_OR: return x | y;
    case TK_OP_XOR:
    case TK_OP_NE: return x ^ y;
    case TK_OP_EQ: return ~(x ^ y);
    default: found->terms_left = -1; return 0;
    }
}

TK_COMPACT tk_shortcut tk_shortcut_decision(tk_term_builder *builder, const tk_term *term) {
    enum { MOST_TERMS = 4 * MOST_TESTS };
    survey found = {.terms_left = MOST_TERMS};
    tabulate(&found, term);
    int masked = found.next_masked, count = masked + found.next_digits;
    tk_shortcut_fn *decider = found.terms_left < 0 ? NULL : decider_for(masked, count);
    size_t size = sizeof(tk_decision) + count * sizeof *found.decision->tests;
    tk_decision *decision = decider ? tk_term_alloc(builder, size) : NULL;
    if (!decision)
        return (tk_shortcut){0};
    decision->truth_table = tabulate(&(survey){decision, 0, masked, count, MOST_TERMS}, term);
    return (tk_shortcut){decider, decision, size};
}
