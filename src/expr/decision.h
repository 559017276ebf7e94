/* Decision tables. Most real rules are a few tests of the key, joined by && and ||. For one key at a time,
 * bytecode would spend more on dispatch than on those tests. So they are all made in one straight line, and
 * their outcomes index a truth table. */
#ifndef TK_EXPR_DECISION_H
#define TK_EXPR_DECISION_H

#include "expr/term.h"

/* The truth table has 64 rows. */
enum { TK_DECISION_MOST_TESTS = 6 };

typedef struct tk_decision tk_decision;

typedef tk_status tk_decide_fn(const tk_decision *decision, uint64_t key, uint64_t *value);

struct tk_decision {
    tk_decide_fn *decide; /* made for this number of masked tests, which come first, and tests of digits */
    uint64_t truth_table;
    struct {
        uint64_t a, b, c, d; /* as in an instruction */
    } tests[TK_DECISION_MOST_TESTS];
};

/* Returns how many bytes of `decision` are in use, or 0 if `term` is not of this shape. */
size_t tk_decision_build(tk_decision *decision, const tk_term *term);

#endif
