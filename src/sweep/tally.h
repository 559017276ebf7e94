/* A sweep's report while it grows. Running out of memory is remembered, in `starved`. */
#ifndef TK_SWEEP_TALLY_H
#define TK_SWEEP_TALLY_H

#include "base/arena.h"
#include "sweep/sweeper.h"

enum { TK_TALLY_KEYS_LISTED = 20 };

typedef struct tk_tally {
    tk_sweep_report report; /* first */
    tk_arena arena;
    TK_ARRAY(tk_sweep_finding *) findings;
    TK_ARRAY(uint64_t) reached;
    uint64_t unreached[TK_TALLY_KEYS_LISTED];
    bool starved;
} tk_tally;

/* Each counts the sweeper's current case. A failure that is the first of its kind is shrunk. */
void tk_tally_warning(tk_tally *t, const tk_sweeper *sweeper, const char *kind, const char *text);
void tk_tally_case(tk_tally *t, tk_sweeper *sweeper, tk_trial_result *result);

bool tk_tally_has_failure(const tk_tally *t, const char *kind);

/* Completes the report. */
tk_status tk_tally_finish(tk_tally *t, const tk_op *op, tk_error *error);

#endif
