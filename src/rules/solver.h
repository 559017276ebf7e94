/* Finding a key at which two pieces both hold, or proving that there is none, among all 2^64. */
#ifndef TK_RULES_SOLVER_H
#define TK_RULES_SOLVER_H

#include "rules/bdd.h"
#include "rules/piece.h"

typedef enum tk_overlap_verdict { TK_APART, TK_OVERLAP, TK_UNDECIDED } tk_overlap_verdict;

/* Starts zeroed but for `allocator`. Its effort is bounded for each question and for all of them together. */
typedef struct tk_solver {
    tk_allocator allocator;
    tk_bdd_store store;
    uint64_t glances;   /* pairs that were looked at, by the solver or its caller */
    uint64_t tries;     /* candidate keys */
    unsigned overflows; /* questions that outgrew the largest store */
    bool out_of_memory; /* then every verdict is TK_UNDECIDED */
} tk_solver;

/* With TK_OVERLAP, `*witness` is the lowest such key, and the VM has confirmed it. */
tk_overlap_verdict tk_solve(tk_solver *solver, const tk_piece *a, const tk_piece *b, uint64_t *witness);

/* Whether it has spent all its effort, some seconds' worth, and decides only what is plain at a glance. */
bool tk_solver_is_spent(const tk_solver *solver);

void tk_solver_free(tk_solver *solver);

#endif
