/* Checking a sweep's options, and running its cases. */
#include <inttypes.h>
#include <math.h>

#include "base/options.h"
#include "runtime/op.h"
#include "sweep/tally.h"

enum { DEFAULT_CASES = 200, DEFAULT_PLANS = 5000, DEFAULT_MAX_ELEMENTS = 1 << 18 };
#define DEFAULT_MAX_PLANNED_ELEMENTS (UINT64_C(1) << 35)

enum { MOST_SECOND_CHANCES = 3, MOST_SLOW_PLANS = 100 };

/* ---- One case ---- */

/* A hasty plan that runs out of time may be stuck, or only slow. Telling which takes the whole timeout, so
 * only the first few get that. False if the case is given up. */
static bool settle_slow_plan(tk_sweeper *sweeper, tk_tally *t, tk_trial_result *result) {
    sweeper->slow_plans++;
    if (!tk_tally_has_failure(t, result->kind) && sweeper->second_chances++ < MOST_SECOND_CHANCES) {
        tk_sweep_try(sweeper, &sweeper->current, TK_SWEEP_AFRESH, result);
        return true;
    }
    tk_diagnostic warning =
        tk_diagnostic_of(TK_FINDING(SLOW_PLAN), "planning takes long, so the case is given up",
                         "such cases count as neither passed nor failed, and 100 end the sweep");
    char text[256];
    tk_diagnostic_format(&warning, text, sizeof text);
    tk_tally_warning(t, sweeper, warning.name, text);
    return false;
}

static bool try_plan(tk_sweeper *sweeper, tk_tally *t, tk_trial_result *result) {
    tk_sweep_try(sweeper, &sweeper->current, sweeper->pace, result);
    if (result->lacks_outputs && !sweeper->guesses_outputs) {
        sweeper->guesses_outputs = true;
        if (tk_survey_draw(sweeper, sweeper->current.seed))
            tk_sweep_try(sweeper, &sweeper->current, sweeper->pace, result);
    }
    if (sweeper->guesses_outputs) {
        tk_diagnostic warning =
            tk_diagnostic_of(TK_FINDING(GUESSED_OUTPUT),
                             "nothing infers the outputs, so each is given the first input's shape",
                             "if that is wrong, describe them, as in y=MxN");
        tk_trial_note(result, &warning);
    }
    if (tk_trial_timed_out(result))
        return settle_slow_plan(sweeper, t, result);
    /* A call that was malformed may well crash, and makes a poor model. */
    if (result->verdict == TK_TRIAL_PASSED)
        tk_survey_learn(sweeper);
    return true;
}

static void run_case(tk_sweeper *sweeper, uint64_t seed, tk_tally *t) {
    bool plan_only = sweeper->options.plan_only;
    tk_trial_result result = {.verdict = TK_TRIAL_REFUSED};
    if (!(plan_only ? tk_survey_draw : tk_sweep_draw)(sweeper, seed))
        tk_error_set(&result.error, TK_MISMATCH,
                     "the first input takes none of the dtypes that were asked for");
    else if (!plan_only)
        tk_sweep_try_shapes(sweeper, &result);
    else if (!try_plan(sweeper, t, &result))
        return;
    tk_tally_case(t, sweeper, &result);
}

/* ---- The sweep ---- */

static tk_status check_input(const tk_op *op, const tk_sweep_input *input, tk_error *error) {
    bool sound = input->operand < tk_op_input_count(op) + tk_op_output_count(op) &&
                 (!input->has_format || tk_format_name(input->format)) &&
                 (!input->has_shape || input->shape.rank <= TK_SHAPE_MAX_RANK);
    for (size_t axis = 0; sound && input->has_shape && axis < input->shape.rank; axis++)
        sound = input->shape.dims[axis] >= -TK_SWEEP_LETTERS;
    return sound ? TK_OK
                 : TK_FAIL(error, TK_INVALID, "%s has no input %zu of that shape and format", tk_op_name(op),
                           input->operand);
}

static tk_status check_options(const tk_op *op, const tk_sweep_options *options, tk_error *error) {
    if (!tk_op_kernel(op, 0) && !options->plan_only)
        return TK_FAIL(error, TK_UNSUPPORTED, "%s %s, but a plan-only sweep needs none", tk_op_name(op),
                       op->imported_for.name[0]
                           ? "has no file in op_kernel that is clearly its kernel for this chip"
                           : "is only a prototype: it has no kernel to sweep");
    if ((unsigned)options->auto_sync > TK_AUTO_SYNC_OFF)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_auto_sync", (int)options->auto_sync);
    if (options->plan_only && (options->reference || options->reference_fn))
        return TK_FAIL(error, TK_INVALID, "a plan-only sweep computes nothing to compare with a reference");
    if (options->reference && options->reference_fn)
        return TK_FAIL(error, TK_INVALID, "a sweep has one reference: an operator or a function");
    if (options->cases > TK_SWEEP_MAX_CASES || options->input_count > TK_OP_MAX_OPERANDS ||
        options->tile > UINT32_MAX || (options->max_elements > UINT32_MAX && !options->plan_only))
        return TK_FAIL(error, TK_LIMIT,
                       "a sweep takes at most %d cases, %d inputs, and tiles and inputs of %" PRIu32
                       " elements",
                       TK_SWEEP_MAX_CASES, TK_OP_MAX_OPERANDS, UINT32_MAX);
    for (size_t i = 0; i < options->input_count; i++)
        TK_TRY(check_input(op, &options->inputs[i], error));
    for (size_t i = 0; i < options->platform_count; i++)
        TK_TRY(tk_platform_check(&options->platforms[i], error));
    for (size_t i = 0; i < options->range_count; i++) {
        tk_sweep_range range = options->ranges[i];
        if (!(range.low <= range.high && fabs(range.low) < 0x1p53 && fabs(range.high) < 0x1p53))
            return TK_FAIL(
                error, TK_OUT_OF_RANGE,
                "%g to %g is no range of values: put the lower end first, and keep both within 2^53",
                range.low, range.high);
    }
    return TK_OK;
}

/* `max_elements` is left to bound the lengths that are not drawn to be huge. */
static bool prepare_survey(tk_sweeper *sweeper, tk_arena *arena) {
    tk_sweep_options *options = &sweeper->options;
    options->cases = options->cases ? options->cases : DEFAULT_PLANS;
    sweeper->most_elements = options->max_elements ? options->max_elements : DEFAULT_MAX_PLANNED_ELEMENTS;
    options->max_elements = TK_MIN(sweeper->most_elements, DEFAULT_MAX_ELEMENTS);
    sweeper->pace = options->isolate ? TK_SWEEP_HASTY : TK_SWEEP_STEADY;
    tk_sweep_input *inputs = tk_arena_copy(arena, options->inputs, options->input_count, sizeof *inputs);
    if (inputs)
        tk_survey_letter_shapes(sweeper, inputs, options->input_count);
    return (options->inputs = inputs) != NULL;
}

static bool fill_in_defaults(tk_sweep_options *options, tk_arena *arena) {
    options->cases = options->cases ? options->cases : DEFAULT_CASES;
    options->max_elements = options->max_elements ? options->max_elements : DEFAULT_MAX_ELEMENTS;
    if (options->platform_count > 0)
        return true;
    while (tk_sweep_platform_at(options->platform_count, false))
        options->platform_count++;
    tk_platform *platforms = tk_arena_alloc(arena, options->platform_count, sizeof *platforms);
    for (size_t i = 0; platforms && i < options->platform_count; i++)
        platforms[i] = *tk_sweep_platform_at(i, false);
    return (options->platforms = platforms) != NULL;
}

/* A kernel that is stuck in one case mostly is in many, and each would take the whole timeout. */
static bool is_stuck(const tk_sweeper *sweeper, const tk_tally *t) {
    return sweeper->options.plan_only ? sweeper->slow_plans >= MOST_SLOW_PLANS
                                      : tk_tally_has_failure(t, TK_FINDING(TIMEOUT)->name);
}

static tk_status run_cases(tk_sweeper *sweeper, tk_tally *t, tk_error *error) {
    tk_sweep_options *options = &sweeper->options;
    if ((options->plan_only && !prepare_survey(sweeper, &t->arena)) || !fill_in_defaults(options, &t->arena))
        return TK_FAIL_NO_MEMORY(error);
    TK_TRY(tk_runtime_new(&(tk_runtime_options){.allocator = options->allocator, .threads = 1},
                          &sweeper->runtime, error));
    for (uint64_t i = 0;
         i < options->cases && sweeper->status == TK_OK && !t->starved && !is_stuck(sweeper, t); i++)
        run_case(sweeper, options->seed + i, t);
    tk_runtime_free(sweeper->runtime);
    for (size_t i = 0; i < sweeper->model_count; i++)
        tk_free(&t->arena.allocator, sweeper->models[i]);
    if (t->starved)
        return TK_FAIL_NO_MEMORY(error);
    if (sweeper->status != TK_OK)
        return TK_FAIL(error, sweeper->status, "%s", sweeper->error.message);
    return tk_tally_finish(t, sweeper->op, error);
}

tk_status tk_sweep(const tk_op *op, const tk_sweep_options *given, tk_sweep_report **out, tk_error *error) {
    tk_sweep_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    TK_TRY(check_options(op, &options, error));
    tk_arena arena = tk_arena_new(options.allocator);
    tk_tally *t = tk_arena_alloc(&arena, 1, sizeof *t);
    if (!t)
        return TK_FAIL_NO_MEMORY(error);
    t->arena = arena;
    tk_sweeper *sweeper = tk_alloc(&arena.allocator, 1, sizeof *sweeper);
    if (sweeper) {
        sweeper->op = op;
        sweeper->options = options;
        sweeper->report = &t->report;
    }
    tk_status status = sweeper ? run_cases(sweeper, t, error) : TK_FAIL_NO_MEMORY(error);
    tk_free(&arena.allocator, sweeper);
    if (status == TK_OK)
        *out = &t->report;
    else
        tk_sweep_report_free(&t->report);
    return status;
}
