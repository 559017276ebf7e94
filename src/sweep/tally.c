#include "sweep/tally.h"

#include <stdio.h>

#include "base/keys.h"
#include "runtime/attr.h"

/* Past this many sites of one kind, the last stands for all the others. */
enum { MOST_SITES = 16 };

typedef struct entry {
    tk_sweep_finding finding; /* first */
    uint64_t site;
} entry;

/* ---- Examples ---- */

static const double *const *keep_values(tk_tally *t, const tk_sweeper *sweeper) {
    const tk_drawn_case *drawn = &sweeper->current;
    const double **lists = tk_arena_alloc(&t->arena, drawn->input_count, sizeof *lists);
    for (size_t i = 0; lists && i < drawn->input_count; i++) {
        size_t count = tk_survey_value_count(sweeper, drawn, i);
        if (count == TK_SURVEY_NO_VALUES)
            continue;
        double *values = tk_arena_alloc(&t->arena, count, sizeof *values);
        for (size_t index = 0; values && index < count; index++)
            values[index] = tk_survey_value(sweeper, drawn, i, index);
        t->starved |= !(lists[i] = values);
    }
    t->starved |= !lists;
    return lists;
}

/* Guesses are text, which the caller may have no means to read. */
static void give_declared_kind(tk_tally *t, const tk_op *op, tk_attr *attr) {
    const tk_attr_desc *desc;
    tk_attr value;
    tk_error error;
    for (size_t i = 0; (desc = tk_op_attr(op, i)); i++)
        if (strcmp(desc->attr.name, attr->name) == 0 &&
            tk_attr_accept(desc, attr, &t->arena, &value, &error) == TK_OK)
            *attr = value;
}

static void keep_example(tk_tally *t, const tk_sweeper *sweeper, const char *message,
                         tk_sweep_finding *finding) {
    const tk_drawn_case *drawn = &sweeper->current;
    bool plan_only = sweeper->options.plan_only;
    tk_sweep_input *inputs = tk_arena_copy(&t->arena, drawn->inputs, drawn->input_count, sizeof *inputs);
    for (size_t i = 0; inputs && i < drawn->input_count; i++) {
        inputs[i].shape = tk_drawn_input(drawn, i).shape;
        inputs[i].has_shape = true;
        inputs[i].has_format |= inputs[i].format != TK_FORMAT_ND;
    }
    tk_attr *attrs = tk_arena_copy(&t->arena, drawn->attrs, drawn->attr_count, sizeof *attrs);
    for (size_t i = 0; attrs && plan_only && i < drawn->attr_count; i++)
        give_declared_kind(t, sweeper->op, &attrs[i]);
    finding->example = (tk_sweep_case){.seed = drawn->seed,
                                       .platform = drawn->platform,
                                       .inputs = inputs,
                                       .input_count = drawn->input_count,
                                       .attrs = attrs,
                                       .attr_count = drawn->attr_count,
                                       .deterministic = drawn->deterministic,
                                       .values = plan_only ? keep_values(t, sweeper) : NULL};
    finding->message = tk_arena_string(&t->arena, message);
    t->starved |= !inputs || !attrs || !finding->message;
}

/* ---- Counting ---- */

/* Counts one more of this kind. Gives a new entry to fill in if it is the first, and otherwise NULL. */
static tk_sweep_finding *count_finding(tk_tally *t, bool is_failure, const char *kind, uint64_t site) {
    for (size_t i = 0, sites = 0; i < t->findings.count; i++) {
        tk_sweep_finding *known = t->findings.items[i];
        if (known->is_failure == is_failure && strcmp(known->kind, kind) == 0 &&
            (((entry *)known)->site == site || ++sites == MOST_SITES)) {
            known->cases++;
            return NULL;
        }
    }
    entry first = {{.is_failure = is_failure, .kind = tk_arena_string(&t->arena, kind), .cases = 1}, site};
    entry *added = first.finding.kind ? tk_arena_copy(&t->arena, &first, 1, sizeof first) : NULL;
    if (added && TK_PUSH(&t->arena.allocator, &t->findings, &added->finding))
        return &added->finding;
    t->starved = true;
    return NULL;
}

bool tk_tally_has_failure(const tk_tally *t, const char *kind) {
    for (size_t i = 0; i < t->findings.count; i++)
        if (t->findings.items[i]->is_failure && strcmp(t->findings.items[i]->kind, kind) == 0)
            return true;
    return false;
}

void tk_tally_warning(tk_tally *t, const tk_sweeper *sweeper, const char *kind, const char *text) {
    tk_sweep_finding *first = count_finding(t, false, kind, 0);
    if (first)
        keep_example(t, sweeper, text, first);
}

static void note_key(tk_tally *t, uint64_t key) {
    if (tk_keys_hold(t->reached.items, t->reached.count, key))
        return;
    t->starved |= !TK_PUSH(&t->arena.allocator, &t->reached, key);
    tk_sort_keys(t->reached.items, t->reached.count);
}

static void note_uncompared(tk_tally *t, tk_trial_result *result) {
    if (!t->report.uncompared)
        t->starved |= !(t->report.uncompared = tk_arena_string(&t->arena, result->uncompared));
    char message[320];
    snprintf(message, sizeof message, "the reference gives nothing to compare with %s", result->uncompared);
    tk_diagnostic warning =
        tk_diagnostic_of(TK_FINDING(UNCOMPARED_OUTPUT), message, "use a reference that gives every output");
    tk_trial_note(result, &warning);
}

void tk_tally_case(tk_tally *t, tk_sweeper *sweeper, tk_trial_result *result) {
    tk_sweep_report *report = &t->report;
    if (result->uncompared[0])
        note_uncompared(t, result);
    for (size_t i = 0; i < result->warning_count; i++)
        if (result->verdict != TK_TRIAL_REFUSED || !sweeper->options.plan_only)
            tk_tally_warning(t, sweeper, result->warnings[i].kind, result->warnings[i].text);
    report->passed += result->verdict == TK_TRIAL_PASSED;
    report->failed += result->verdict == TK_TRIAL_FAILED;
    report->refused += result->verdict == TK_TRIAL_REFUSED;
    if (result->launched && result->verdict != TK_TRIAL_REFUSED)
        note_key(t, result->key);
    if (result->verdict == TK_TRIAL_REFUSED && !report->first_refusal)
        t->starved |= !(report->first_refusal = tk_arena_string(&t->arena, result->error.message));

    tk_sweep_finding *first =
        result->verdict == TK_TRIAL_FAILED ? count_finding(t, true, result->kind, result->site) : NULL;
    if (first) {
        tk_sweep_shrink(sweeper, result);
        keep_example(t, sweeper, result->error.message, first);
    }
}

/* ---- Keys that were never reached ---- */

static bool list_if_unreached(tk_tally *t, uint64_t key) {
    bool unreached = !tk_keys_hold(t->reached.items, t->reached.count, key);
    if (unreached && t->report.unreached_listed < TK_TALLY_KEYS_LISTED)
        t->unreached[t->report.unreached_listed++] = key;
    return unreached;
}

static tk_status measure_coverage(const tk_op *op, tk_tally *t, tk_error *error) {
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
    for (uint64_t key; report->unreached_listed < TK_TALLY_KEYS_LISTED && tk_keys_next(cursor, &key);)
        list_if_unreached(t, key);
    tk_keys_free(cursor);
    return TK_OK;
}

tk_status tk_tally_finish(tk_tally *t, const tk_op *op, tk_error *error) {
    t->report.findings = (const tk_sweep_finding *const *)t->findings.items;
    t->report.finding_count = t->findings.count;
    t->report.reached = t->reached.items;
    t->report.reached_count = t->reached.count;
    t->report.unreached = t->unreached;
    return measure_coverage(op, t, error);
}

void tk_sweep_report_free(tk_sweep_report *report) {
    tk_tally *t = (tk_tally *)report;
    if (!t)
        return;
    tk_free(&t->arena.allocator, t->findings.items);
    tk_free(&t->arena.allocator, t->reached.items);
    tk_arena_free(&t->arena);
}
