/* A sweep on its way, a file for each step: draw.c draws a case, trial.c runs it, rows.c may cut some inputs
 * to one row, shrink.c makes a failure small, and sweep.c keeps the tally. */
#ifndef TK_SWEEP_SWEEPER_H
#define TK_SWEEP_SWEEPER_H

#include <tilekey/sweep.h>

#include "base/error.h"
#include "base/memory.h"

enum { TK_SWEEP_LETTERS = 26, TK_SWEEP_MAX_INPUTS = 2 * TK_OP_MAX_OPERANDS };

/* SplitMix64, so that a seed gives the same cases everywhere. */
static inline uint64_t tk_sweep_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* A case whose shapes still have their letters, so that shrinking can change a length everywhere at once. */
typedef struct tk_drawn_case {
    uint64_t seed; /* which alone decides the data and the deterministic switch */
    size_t platform;
    bool deterministic;
    int64_t lengths[TK_SWEEP_LETTERS];
    size_t input_count, attr_count;
    tk_sweep_input inputs[TK_SWEEP_MAX_INPUTS]; /* in the prototype's order */
    tk_attr attrs[TK_OP_MAX_ATTRS];
} tk_drawn_case;

/* Whether the operator takes later inputs that are one row of the first, and which. */
typedef struct tk_sweep_rows {
    bool asked, taken;
    unsigned way;
} tk_sweep_rows;

typedef struct tk_sweeper {
    const tk_op *op;
    tk_sweep_options options; /* with its defaults filled in */
    tk_runtime *runtime;
    const tk_sweep_report *report;
    tk_diagnostic_fn *on_warning; /* called with the sweeper; NULL while shrinking */
    bool cancelled;
    tk_sweep_rows rows;
    tk_drawn_case current, candidate;
    const tk_drawn_case *tried; /* which of those ran last */
} tk_sweeper;

/* Draws `current`. False if, on the platform that was drawn, the first input takes none of the wanted dtypes.
 */
bool tk_sweep_draw(tk_sweeper *sweeper, uint64_t seed);

tk_tensor_info tk_drawn_input(const tk_drawn_case *drawn, size_t input);

typedef enum tk_trial_verdict { TK_TRIAL_PASSED, TK_TRIAL_REFUSED, TK_TRIAL_FAILED } tk_trial_verdict;

typedef struct tk_trial_result {
    tk_trial_verdict verdict;
    bool launched;     /* and so has a key */
    bool launch_ended; /* with no fault */
    uint64_t key, tiling_hash;
    char kind[64];        /* of a failure: a finding's name, or the step that failed */
    char uncompared[256]; /* the outputs that the reference left out */
    tk_error error;
} tk_trial_result;

void tk_sweep_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result);

/* Tries `current`, or a form of it in which later inputs are one row, which then becomes `current`. */
void tk_sweep_try_shapes(tk_sweeper *sweeper, tk_trial_result *result);

/* Makes `current`, which fails, as small as it will go while it fails in the same way. */
void tk_sweep_shrink(tk_sweeper *sweeper, tk_trial_result *result);

#endif
