/* Running the cases of a sweep, and keeping the tally. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/keys.h"
#include "base/options.h"
#include "sweep/sweeper.h"

enum { DEFAULT_CASES = 200, DEFAULT_MAX_ELEMENTS = 1 << 18, MOST_KEYS_LISTED = 20 };

typedef struct tally {
    tk_sweep_report report; /* first */
    tk_arena arena;
    TK_ARRAY(tk_sweep_finding *) findings;
    TK_ARRAY(uint64_t) reached;
    uint64_t unreached[MOST_KEYS_LISTED];
    bool starved;
} tally;

/* ---- Counting ---- */

static bool keep_example(tally *t, const tk_drawn_case *drawn, const char *message,
                         tk_sweep_finding *finding) {
    tk_sweep_input *inputs = tk_arena_copy(&t->arena, drawn->inputs, drawn->input_count, sizeof *inputs);
    for (size_t i = 0; inputs && i < drawn->input_count; i++) {
        inputs[i].shape = tk_drawn_input(drawn, i).shape;
        inputs[i].has_shape = true;
        inputs[i].has_format |= inputs[i].format != TK_FORMAT_ND;
    }
    const tk_attr *attrs = tk_arena_copy(&t->arena, drawn->attrs, drawn->attr_count, sizeof *attrs);
    finding->example =
        (tk_sweep_case){drawn->seed, drawn->platform, inputs, drawn->input_count, attrs, drawn->attr_count};
    finding->message = tk_arena_string(&t->arena, message);
    return inputs && attrs && finding->message;
}

/* Counts one more of this kind. Gives a new entry to fill in if it is the first, and otherwise NULL. */
static tk_sweep_finding *count_finding(tally *t, bool is_failure, const char *kind) {
    for (size_t i = 0; i < t->findings.count; i++) {
        tk_sweep_finding *known = t->findings.items[i];
        if (known->is_failure == is_failure && strcmp(known->kind, kind) == 0) {
            known->cases++;
            return NULL;
        }
    }
    tk_sweep_finding first = {.is_failure = is_failure, .kind = tk_arena_string(&t->arena, kind), .cases = 1};
    tk_sweep_finding *added = first.kind ? tk_arena_copy(&t->arena, &first, 1, sizeof first) : NULL;
    if (added && TK_PUSH(&t->arena.allocator, &t->findings, added))
        return added;
    t->starved = true;
    return NULL;
}

static void note_warning(void *context, const tk_diagnostic *warning) {
    const tk_sweeper *sweeper = context;
    tally *t = (tally *)sweeper->report;
    tk_sweep_finding *first = count_finding(t, false, warning->name ? warning->name : "warning");
    if (!first)
        return;
    char text[sizeof(tk_error)];
    tk_diagnostic_format(warning, text, sizeof text);
    t->starved |= !keep_example(t, sweeper->tried, text, first);
}

static void note_key(tally *t, uint64_t key) {
    if (tk_keys_hold(t->reached.items, t->reached.count, key))
        return;
    t->starved |= !TK_PUSH(&t->arena.allocator, &t->reached, key);
    tk_sort_keys(t->reached.items, t->reached.count);
}

static void note_uncompared(tk_sweeper *sweeper, tally *t, const char *names) {
    if (!t->report.uncompared)
        t->starved |= !(t->report.uncompared = tk_arena_string(&t->arena, names));
    char message[320];
    snprintf(message, sizeof message, "the reference gives nothing to compare with %s", names);
    tk_diagnostic warning =
        tk_diagnostic_of(TK_FINDING(UNCOMPARED_OUTPUT), message, "use a reference that gives every output");
    note_warning(sweeper, &warning);
}

static void run_case(tk_sweeper *sweeper, uint64_t seed, tally *t) {
    tk_sweep_report *report = &t->report;
    tk_trial_result result = {.verdict = TK_TRIAL_REFUSED};
    if (tk_sweep_draw(sweeper, seed))
        tk_sweep_try_shapes(sweeper, &result);
    else
        tk_error_set(&result.error, TK_MISMATCH,
                     "the first input takes none of the dtypes that were asked for");
    if (result.uncompared[0])
        note_uncompared(sweeper, t, result.uncompared);
    report->passed += result.verdict == TK_TRIAL_PASSED;
    report->failed += result.verdict == TK_TRIAL_FAILED;
    report->refused += result.verdict == TK_TRIAL_REFUSED;
    if (result.launched && result.verdict != TK_TRIAL_REFUSED)
        note_key(t, result.key);
    if (result.verdict == TK_TRIAL_REFUSED && !report->first_refusal)
        t->starved |= !(report->first_refusal = tk_arena_string(&t->arena, result.error.message));

    tk_sweep_finding *first = result.verdict == TK_TRIAL_FAILED ? count_finding(t, true, result.kind) : NULL;
    if (first) {
        tk_sweep_shrink(sweeper, &result);
        t->starved |= !keep_example(t, &sweeper->current, result.error.message, first);
    }
}

/* ---- Keys that were never reached ---- */

static bool list_if_unreached(tally *t, uint64_t key) {
    bool unreached = !tk_keys_hold(t->reached.items, t->reached.count, key);
    if (unreached && t->report.unreached_listed < MOST_KEYS_LISTED)
        t->unreached[t->report.unreached_listed++] = key;
    return unreached;
}

static tk_status measure_coverage(const tk_op *op, tally *t, tk_error *error) {
    tk_sweep_report *report = &t->report;
    const tk_template *tpl = tk_op_template(op);
    if (!tpl) {
        size_t count;
        const uint64_t *keys = tk_op_keys(op, &count);
        report->declared_count = count;
        for (size_t i = 0; i < count; i++)
            report->unreached_count += list_if_unreached(t, keys[i]);
        return TK_OK;
    }
    /* A template may have too many keys to walk, but planning gives none that it lacks. */
    report->declared_count = tk_template_key_count(tpl);
    report->unreached_count = report->declared_count - t->reached.count;
    tk_keys *cursor;
    TK_TRY(tk_keys_new(tpl, &(tk_options){.allocator = &t->arena.allocator}, &cursor, error));
    for (uint64_t key; report->unreached_listed < MOST_KEYS_LISTED && tk_keys_next(cursor, &key);)
        list_if_unreached(t, key);
    tk_keys_free(cursor);
    return TK_OK;
}

/* ---- The sweep ---- */

static tk_status check_input(const tk_op *op, const tk_sweep_input *input, tk_error *error) {
    bool sound = input->operand < tk_op_input_count(op) &&
                 (!input->has_format || tk_format_name(input->format)) &&
                 (!input->has_shape || input->shape.rank <= TK_SHAPE_MAX_RANK);
    for (size_t axis = 0; sound && input->has_shape && axis < input->shape.rank; axis++)
        sound = input->shape.dims[axis] >= -TK_SWEEP_LETTERS;
    return sound ? TK_OK
                 : TK_FAIL(error, TK_INVALID, "%s has no input %zu of that shape and format", tk_op_name(op),
                           input->operand);
}

static tk_status check_options(const tk_op *op, const tk_sweep_options *options, tk_error *error) {
    if (!tk_op_kernel(op, 0))
        return TK_FAIL(error, TK_UNSUPPORTED, "%s is only a prototype: it has no kernel to sweep",
                       tk_op_name(op));
    if ((unsigned)options->auto_sync > TK_AUTO_SYNC_OFF)
        return TK_FAIL(error, TK_INVALID, "%d is not a tk_auto_sync", (int)options->auto_sync);
    if (options->reference && options->reference_fn)
        return TK_FAIL(error, TK_INVALID, "a sweep has one reference: an operator or a function");
    if (options->cases > TK_SWEEP_MAX_CASES || options->input_count > TK_OP_MAX_OPERANDS ||
        options->tile > UINT32_MAX || options->max_elements > UINT32_MAX)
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

static tk_status run_cases(tk_sweeper *sweeper, tally *t, tk_error *error) {
    tk_sweep_options *options = &sweeper->options;
    if (!fill_in_defaults(options, &t->arena))
        return TK_FAIL_NO_MEMORY(error);
    TK_TRY(tk_runtime_new(&(tk_runtime_options){.allocator = options->allocator, .threads = 1},
                          &sweeper->runtime, error));
    for (uint64_t i = 0; i < options->cases && !sweeper->cancelled && !t->starved; i++)
        run_case(sweeper, options->seed + i, t);
    tk_runtime_free(sweeper->runtime);
    if (t->starved)
        return TK_FAIL_NO_MEMORY(error);
    if (sweeper->cancelled)
        return TK_FAIL(error, TK_CANCELLED, "the sweep was cancelled");
    t->report.findings = (const tk_sweep_finding *const *)t->findings.items;
    t->report.finding_count = t->findings.count;
    t->report.reached = t->reached.items;
    t->report.reached_count = t->reached.count;
    t->report.unreached = t->unreached;
    return measure_coverage(sweeper->op, t, error);
}

tk_status tk_sweep(const tk_op *op, const tk_sweep_options *given, tk_sweep_report **out, tk_error *error) {
    tk_sweep_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    TK_TRY(check_options(op, &options, error));
    tk_arena arena = tk_arena_new(options.allocator);
    tally *t = tk_arena_alloc(&arena, 1, sizeof *t);
    if (!t)
        return TK_FAIL_NO_MEMORY(error);
    t->arena = arena;
    tk_sweeper *sweeper = tk_alloc(&arena.allocator, 1, sizeof *sweeper);
    if (sweeper) {
        sweeper->op = op;
        sweeper->options = options;
        sweeper->report = &t->report;
        sweeper->on_warning = note_warning;
    }
    tk_status status = sweeper ? run_cases(sweeper, t, error) : TK_FAIL_NO_MEMORY(error);
    tk_free(&arena.allocator, sweeper);
    if (status == TK_OK)
        *out = &t->report;
    else
        tk_sweep_report_free(&t->report);
    return status;
}

void tk_sweep_report_free(tk_sweep_report *report) {
    tally *t = (tally *)report;
    if (!t)
        return;
    tk_free(&t->arena.allocator, t->findings.items);
    tk_free(&t->arena.allocator, t->reached.items);
    tk_arena_free(&t->arena);
}
