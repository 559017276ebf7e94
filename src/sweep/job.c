/* Trying a case, here or wherever the caller's `isolate` takes it, and what a trial leaves behind. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "sweep/sweeper.h"

/* ---- Results ---- */

void tk_trial_fail(tk_trial_result *result, const char *step) {
    result->verdict = TK_TRIAL_FAILED;
    if (!result->kind[0])
        snprintf(result->kind, sizeof result->kind, "%s", step);
}

void tk_trial_note(void *context, const tk_diagnostic *finding) {
    tk_trial_result *result = context;
    if (finding->severity == TK_ERROR && finding->name)
        snprintf(result->kind, sizeof result->kind, "%s", finding->name);
    if (finding->severity != TK_WARNING || result->warning_count == TK_TRIAL_MAX_WARNINGS)
        return;
    tk_trial_warning *added = &result->warnings[result->warning_count];
    snprintf(added->kind, sizeof added->kind, "%s", finding->name ? finding->name : "warning");
    for (const tk_trial_warning *known = result->warnings; known < added; known++)
        if (strcmp(known->kind, added->kind) == 0)
            return;
    tk_diagnostic_format(finding, added->text, sizeof added->text);
    result->warning_count++;
}

static bool has_empty_input(const tk_drawn_case *tried) {
    for (size_t i = 0; i < tried->input_count; i++) {
        tk_shape shape = tk_drawn_input(tried, i).shape;
        for (size_t axis = 0; axis < shape.rank; axis++)
            if (shape.dims[axis] == 0)
                return true;
    }
    return false;
}

static void mix(uint64_t *hash, uint64_t value) {
    *hash ^= value;
    *hash = tk_sweep_random(hash);
}

/* An empty tensor and a huge one can fail at one line for different reasons, and each needs its own mending.
 */
uint64_t tk_trial_site(const tk_drawn_case *tried, const char *message, tk_position position) {
    uint64_t hash = 2 * (uint64_t)position.line + has_empty_input(tried);
    for (const char *at = position.file ? position.file : message; *at && *at != '\n'; at++)
        if (position.file || isalpha((unsigned char)*at))
            mix(&hash, (unsigned char)*at);
    return hash;
}

/* ---- Running ---- */

bool tk_sweep_may_proceed(tk_sweeper *sweeper) {
    const tk_sweep_options *options = &sweeper->options;
    if (sweeper->status == TK_OK && options->proceed && !options->proceed(options->context, sweeper->report))
        sweeper->status = TK_FAIL(&sweeper->error, TK_CANCELLED, "the sweep was cancelled");
    return sweeper->status == TK_OK;
}

tk_call tk_sweep_call(const tk_sweeper *sweeper, const tk_drawn_case *tried, const tk_input *tensors) {
    size_t count = 0;
    while (count < tried->input_count && tried->inputs[count].operand < tk_op_input_count(sweeper->op))
        count++;
    return (tk_call){.struct_size = sizeof(tk_call),
                     .inputs = tensors,
                     .input_count = count,
                     .outputs = count < tried->input_count ? tensors + count : NULL,
                     .output_count = tried->input_count - count,
                     .attrs = tried->attrs,
                     .attr_count = tried->attr_count,
                     .platform = &sweeper->options.platforms[tried->platform],
                     .deterministic = tried->deterministic};
}

static void run(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result) {
    (sweeper->options.plan_only ? tk_survey_try : tk_sweep_launch)(sweeper, tried, result);
}

static void run_parcel(void *state) {
    tk_sweep_parcel *parcel = state;
    run(parcel->sweeper, &parcel->tried, &parcel->result);
}

/* A loop is stopped at any of its lines, so the place tells nothing. */
static void take_fault(void *state, const tk_diagnostic *fault) {
    tk_sweep_parcel *parcel = state;
    tk_trial_result *result = &parcel->result;
    result->kind[0] = '\0';
    tk_trial_fail(result, fault->name ? fault->name : "crash");
    tk_diagnostic_format(fault, result->error.message, sizeof result->error.message);
    result->site =
        tk_trial_timed_out(result) ? 0 : tk_trial_site(&parcel->tried, fault->message, fault->position);
}

void tk_sweep_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_sweep_pace pace,
                  tk_trial_result *result) {
    const tk_sweep_options *options = &sweeper->options;
    *result = (tk_trial_result){.verdict = TK_TRIAL_PASSED};
    if (!options->isolate) {
        run(sweeper, tried, result);
        return;
    }
    if (!tk_sweep_may_proceed(sweeper))
        return;
    tk_sweep_parcel *parcel = &sweeper->parcel;
    parcel->sweeper = sweeper;
    parcel->result = *result;
    memcpy(&parcel->tried, tried, tk_drawn_size(tried));
    tk_sweep_job job = {.run = run_parcel,
                        .state = parcel,
                        .size = offsetof(tk_sweep_parcel, tried) + tk_drawn_size(tried),
                        .pace = pace,
                        .on_fault = take_fault};
    sweeper->status = options->isolate(options->context, &job, &sweeper->error);
    *result = parcel->result;
}
