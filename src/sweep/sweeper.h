/* A sweep on its way, a file for each step.
 *
 *     draw.c, survey.c          draw a case, to be launched or only planned
 *     rows.c                    may cut some inputs to one row
 *     job.c                     tries it, perhaps in another process, by way of
 *     trial.c, survey_trial.c   which launch it, or only plan it
 *     shrink.c                  makes a failure small
 *     tally.c                   keeps the report
 *     sweep.c                   takes each case through those */
#ifndef TK_SWEEP_SWEEPER_H
#define TK_SWEEP_SWEEPER_H

#include <string.h>

#include <tilekey/findings.h>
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
    tk_attr attrs[TK_OP_MAX_ATTRS];
    tk_sweep_input inputs[TK_SWEEP_MAX_INPUTS]; /* in the prototype's order; last, since few are used */
} tk_drawn_case;

/* The bytes that a copy needs. */
static inline size_t tk_drawn_size(const tk_drawn_case *drawn) {
    return offsetof(tk_drawn_case, inputs) + drawn->input_count * sizeof drawn->inputs[0];
}

tk_tensor_info tk_drawn_input(const tk_drawn_case *drawn, size_t input);

/* ---- Results. They point to nothing, so they can come from another process. ---- */

typedef enum tk_trial_verdict { TK_TRIAL_PASSED, TK_TRIAL_REFUSED, TK_TRIAL_FAILED } tk_trial_verdict;

enum { TK_TRIAL_MAX_WARNINGS = 8 };

typedef struct tk_trial_warning {
    char kind[64], text[1024];
} tk_trial_warning;

typedef struct tk_trial_result {
    tk_trial_verdict verdict;
    bool launched;      /* or would be, and so has a key */
    bool launch_ended;  /* with no fault */
    bool lacks_outputs; /* for want of inference */
    uint64_t key, tiling_hash;
    char kind[64];        /* of a failure: a finding's name, or the step that failed */
    uint64_t site;        /* tells failures of one kind apart */
    char uncompared[256]; /* the outputs that the reference left out */
    tk_error error;
    tk_trial_warning warnings[TK_TRIAL_MAX_WARNINGS]; /* the first of each kind */
    size_t warning_count;
} tk_trial_result;

/* Takes a finding into the tk_trial_result that is its context. */
tk_diagnostic_fn tk_trial_note;

/* `step` is the kind of the failure, unless a finding has named one. */
void tk_trial_fail(tk_trial_result *result, const char *step);

/* By the position or, failing that, the words of the message. */
uint64_t tk_trial_site(const tk_drawn_case *tried, const char *message, tk_position position);

static inline bool tk_trial_timed_out(const tk_trial_result *result) {
    return result->verdict == TK_TRIAL_FAILED && strcmp(result->kind, TK_FINDING(TIMEOUT)->name) == 0;
}

static inline bool tk_trials_fail_alike(const tk_trial_result *failed, const tk_trial_result *other) {
    return other->verdict == TK_TRIAL_FAILED && other->site == failed->site &&
           strcmp(other->kind, failed->kind) == 0;
}

/* ---- The sweeper ---- */

/* Whether the operator takes later inputs that are one row of the first, and which. */
typedef struct tk_sweep_rows {
    bool asked, taken;
    unsigned way;
} tk_sweep_rows;

/* The state of a tk_sweep_job. */
typedef struct tk_sweep_parcel {
    struct tk_sweeper *sweeper;
    tk_trial_result result;
    tk_drawn_case tried;
} tk_sweep_parcel;

enum { TK_SURVEY_MODELS = 48 };

typedef struct tk_sweeper {
    const tk_op *op;
    tk_sweep_options options; /* with its defaults filled in */
    tk_runtime *runtime;
    const tk_sweep_report *report;
    tk_status status; /* a failure ends the sweep, as `error` explains */
    tk_error error;
    tk_sweep_pace pace; /* of most trials */
    tk_sweep_rows rows;
    tk_drawn_case current, candidate, unshrunk;
    tk_sweep_parcel parcel;

    /* The rest is for a plan-only sweep. */
    uint64_t state, most_elements;
    int64_t given_lengths[TK_SWEEP_LETTERS]; /* of the good call, by letter */
    size_t given_count;
    tk_drawn_case *models[TK_SURVEY_MODELS]; /* each only as long as tk_drawn_size says */
    size_t model_count;
    bool is_exploring, guesses_outputs;
    unsigned slow_plans, second_chances;
} tk_sweeper;

/* ---- Drawing ---- */

/* Each draws `current`. False if, on the platform that was drawn, the first input takes none of the wanted
 * dtypes. */
bool tk_sweep_draw(tk_sweeper *sweeper, uint64_t seed);
bool tk_survey_draw(tk_sweeper *sweeper, uint64_t seed);

/* Whether the options give no input a shape. */
bool tk_sweep_shapes_are_free(const tk_sweep_options *options);

/* A length for `current`, of any of the kinds that tk_sweep_draw has. */
uint64_t tk_sweep_draw_length(tk_sweeper *sweeper);

/* If these are one good call, turns their lengths into letters. */
void tk_survey_letter_shapes(tk_sweeper *sweeper, tk_sweep_input *inputs, size_t count);

/* After the operator has taken `current`. */
void tk_survey_learn(tk_sweeper *sweeper);

/* The last that names the input, or else the first for every input, or NULL. */
const tk_sweep_range *tk_sweep_range_of(const tk_sweep_options *options, size_t operand);

/* What a plan-only case gives an input that planning reads. */
#define TK_SURVEY_NO_VALUES SIZE_MAX
size_t tk_survey_value_count(const tk_sweeper *sweeper, const tk_drawn_case *tried, size_t input);
double tk_survey_value(const tk_sweeper *sweeper, const tk_drawn_case *tried, size_t input, size_t index);

/* ---- Trying ---- */

void tk_sweep_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_sweep_pace pace,
                  tk_trial_result *result);

/* Tries `current`, or a form of it in which later inputs are one row, which then becomes `current`. */
void tk_sweep_try_shapes(tk_sweeper *sweeper, tk_trial_result *result);

/* The two kinds of trial, and what they share. `result` starts as passed. */
void tk_sweep_launch(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result);
void tk_survey_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result);
bool tk_sweep_may_proceed(tk_sweeper *sweeper);

/* `tensors` are the case's: its inputs, and then the outputs that it describes. */
tk_call tk_sweep_call(const tk_sweeper *sweeper, const tk_drawn_case *tried, const tk_input *tensors);

/* Makes `current`, which fails, as small as it will go while it fails in the same way. */
void tk_sweep_shrink(tk_sweeper *sweeper, tk_trial_result *result);

#endif
