/* One case of a sweep: data, a plan, a checked launch, and the reference. */
#include <math.h>
#include <stdio.h>

#include "sweep/sweeper.h"

typedef struct trial {
    tk_sweeper *sweeper;
    tk_options memory; /* the allocator alone */
    const tk_drawn_case *tried;
    tk_trial_result *result;
    const tk_tiling *tiling;
    size_t compared;                                              /* outputs that the reference gave */
    tk_tensor *tensors[TK_SWEEP_MAX_INPUTS + TK_OP_MAX_OPERANDS]; /* inputs, then outputs */
    tk_tensor *expected[TK_OP_MAX_OPERANDS];
    tk_input inputs[TK_SWEEP_MAX_INPUTS + TK_OP_MAX_OPERANDS]; /* of the operator, then of the reference */
    tk_attr attrs[TK_OP_MAX_ATTRS];                            /* of the reference */
} trial;

/* ---- Data ---- */

/* Reals lie on a grid coarse enough that short sums are exact even in 16 bits, so a reference that adds in
 * another order or precision still agrees. In some cases the last element is the only largest one, because a
 * maximum that misses a ragged tail is otherwise right by luck. */
static void fill(tk_tensor *tensor, const tk_sweep_range *given, uint64_t state) {
    tk_dtype dtype = tk_tensor_dtype(tensor);
    uint64_t grid = dtype == TK_BFLOAT16 ? 64 : 512;
    tk_dtype_kind kind = tk_dtype_kind_of(dtype);
    bool whole = kind != TK_KIND_REAL && kind != TK_KIND_COMPLEX;
    double most = kind == TK_KIND_BOOL ? 1
                  : whole ? fmin(100, ldexp(1, (int)tk_dtype_bits(dtype) - (kind == TK_KIND_SIGNED)) - 1)
                          : 4;
    tk_sweep_range range =
        given ? *given
              : (tk_sweep_range){.low = kind == TK_KIND_BOOL || kind == TK_KIND_UNSIGNED ? 0 : -most,
                                 .high = most};
    double low = whole ? ceil(range.low) : range.low, step = whole ? 1 : (range.high - low) / (double)grid;
    uint64_t steps = whole ? (uint64_t)fmax(floor(range.high) - low, 0) : grid;
    bool peaks_last = tk_sweep_random(&state) % 2 && steps > 1;

    void *data = tk_tensor_data(tensor);
    for (size_t i = 0, count = tk_tensor_count(tensor); i < count; i++) {
        uint64_t position =
            peaks_last && i + 1 == count ? steps : tk_sweep_random(&state) % (steps + !peaks_last);
        double imag = kind == TK_KIND_COMPLEX ? low + step * (double)(tk_sweep_random(&state) % grid) : 0;
        /* What the dtype cannot hold stays 0. */
        tk_scalar_store(dtype, data, i, tk_scalar_complex(low + step * (double)position, imag), NULL);
    }
}

/* The last that names the input, or else the first for every input. */
static const tk_sweep_range *range_of(const tk_sweep_options *options, size_t operand) {
    const tk_sweep_range *found = NULL;
    for (size_t i = 0; i < options->range_count; i++)
        if (options->ranges[i].operand == operand ||
            (!found && options->ranges[i].operand == TK_SWEEP_EVERY_INPUT))
            found = &options->ranges[i];
    return found;
}

static tk_status make_inputs(trial *t, tk_error *error) {
    uint64_t state = ~t->tried->seed;
    for (size_t i = 0; i < t->tried->input_count; i++) {
        size_t operand = t->tried->inputs[i].operand;
        tk_tensor_info info = tk_drawn_input(t->tried, i);
        TK_TRY(tk_tensor_new(&info, &t->memory, &t->tensors[i], error));
        fill(t->tensors[i], range_of(&t->sweeper->options, operand), tk_sweep_random(&state));
        t->inputs[i] =
            (tk_input){.name = tk_op_input(t->sweeper->op, operand)->name, .tensor = t->tensors[i]};
    }
    return TK_OK;
}

/* ---- The reference ---- */

/* What the device would make of the reference is beside the point. */
static void ignore_finding(void *context, const tk_diagnostic *finding) {
    (void)context, (void)finding;
}

/* It gets the inputs by position, and those attributes that it has too. */
static tk_status run_reference_op(trial *t, tk_error *error) {
    const tk_op *reference = t->sweeper->options.reference;
    tk_call call = {.inputs = t->inputs, .attrs = t->attrs};
    for (size_t i = 0, operand = 0; i < t->tried->input_count; i++) {
        for (; operand < t->tried->inputs[i].operand; operand++)
            if (tk_tiling_input_count(t->tiling, operand) == 0)
                t->inputs[call.input_count++] = (tk_input){0};
        t->inputs[call.input_count++] = (tk_input){.tensor = t->tensors[i]};
    }
    for (size_t i = 0; tk_op_attr(reference, i); i++) {
        const tk_attr *attr = tk_tiling_attr(t->tiling, tk_op_attr(reference, i)->attr.name);
        if (attr)
            t->attrs[call.attr_count++] = *attr;
    }
    size_t own = tk_op_output_count(t->tiling->op), given = tk_op_output_count(reference);
    t->compared = own < given ? own : given;
    tk_launch_options options = {.on_diagnostic = ignore_finding};
    return tk_run(t->sweeper->runtime, reference, &call, &options, t->expected, error);
}

static tk_status run_reference(trial *t, tk_error *error) {
    const tk_sweep_options *options = &t->sweeper->options;
    if (options->reference_fn)
        return options->reference_fn(options->context, t->tiling, t->tensors, t->expected, &t->compared,
                                     error);
    return options->reference ? run_reference_op(t, error) : TK_OK;
}

/* ---- The trial ---- */

static bool may_proceed(const trial *t) {
    tk_sweeper *sweeper = t->sweeper;
    sweeper->cancelled =
        sweeper->cancelled ||
        (sweeper->options.proceed && !sweeper->options.proceed(sweeper->options.context, sweeper->report));
    return !sweeper->cancelled;
}

/* `step` is the kind of the failure, unless checked mode has named a finding. */
static bool succeeded(trial *t, tk_status status, const char *step) {
    if (status != TK_OK) {
        t->result->verdict = TK_TRIAL_FAILED;
        if (!t->result->kind[0])
            snprintf(t->result->kind, sizeof t->result->kind, "%s", step);
    }
    return status == TK_OK;
}

static bool accepted(trial *t, tk_status status, const char *step) {
    if (status != TK_MISMATCH && status != TK_UNSUPPORTED)
        return succeeded(t, status, step);
    t->result->verdict = TK_TRIAL_REFUSED;
    return false;
}

static void note_finding(void *context, const tk_diagnostic *finding) {
    const trial *t = context;
    if (finding->severity == TK_ERROR && finding->name)
        snprintf(t->result->kind, sizeof t->result->kind, "%s", finding->name);
    else if (finding->severity == TK_WARNING && t->sweeper->on_warning)
        t->sweeper->on_warning(t->sweeper, finding);
}

static tk_status launch(trial *t, const tk_plan *plan, tk_error *error) {
    size_t count = t->tried->input_count;
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && tk_tiling_output(t->tiling, i); i++)
        status = tk_tensor_new(tk_tiling_output(t->tiling, i), &t->memory, &t->tensors[count++], error);
    tk_launch_options options = {.on_diagnostic = note_finding,
                                 .diagnostic_context = t,
                                 .checked = true,
                                 .auto_sync = t->sweeper->options.auto_sync};
    t->result->launched = status == TK_OK;
    t->result->key = t->tiling->key;
    return status == TK_OK ? tk_launch(t->sweeper->runtime, plan, t->tensors, count, &options, error)
                           : status;
}

static tk_status compare(const trial *t, tk_error *error) {
    for (size_t i = 0; i < t->compared; i++) {
        const char *name = tk_op_output(t->tiling->op, i)->name;
        tk_comparison comparison;
        if (tk_tensor_compare(t->tensors[t->tried->input_count + i], t->expected[i],
                              t->sweeper->options.tolerance, &comparison, error) != TK_OK)
            return tk_error_set(error, TK_MISMATCH, "%s: %s", name, error->message);
        if (!comparison.passed)
            return tk_error_set(error, TK_MISMATCH, "%s %s", name, comparison.summary);
    }
    return TK_OK;
}

static void judge(trial *t, const tk_plan *plan, tk_error *error) {
    t->tiling = tk_plan_tiling(plan);
    /* The reference goes first, so that a kernel which writes to its inputs cannot change the answer. */
    tk_error of_reference = {0};
    tk_status status = may_proceed(t) ? run_reference(t, &of_reference) : TK_CANCELLED;
    if (!may_proceed(t) || !succeeded(t, launch(t, plan, error), "launch"))
        return;
    if (accepted(t, status, "reference"))
        succeeded(t, compare(t, error), "wrong-result");
    else
        tk_error_set(error, status, "the reference: %s", of_reference.message);
}

/* A trial is too large for the stack of a script, which may sweep from inside a reference. */
void tk_sweep_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result) {
    tk_allocator allocator = tk_allocator_or_default(sweeper->options.allocator);
    trial *t = tk_alloc(&allocator, 1, sizeof *t);
    *result = (tk_trial_result){.verdict = TK_TRIAL_PASSED};
    if (!t) {
        *result = (tk_trial_result){.verdict = TK_TRIAL_FAILED, .kind = "inputs"};
        tk_error_set(&result->error, TK_NO_MEMORY, "out of memory");
        return;
    }
    t->sweeper = sweeper;
    t->memory.allocator = &allocator;
    t->tried = tried;
    t->result = result;
    tk_call call = {
        .inputs = t->inputs,
        .input_count = tried->input_count,
        .attrs = tried->attrs,
        .attr_count = tried->attr_count,
        .platform = &sweeper->options.platforms[tried->platform],
        .deterministic = tried->deterministic,
    };
    tk_plan *plan = NULL;
    if (may_proceed(t) && accepted(t, make_inputs(t, &result->error), "inputs") &&
        accepted(t, tk_plan_new(sweeper->op, &call, &t->memory, &plan, &result->error), "plan"))
        judge(t, plan, &result->error);

    tk_plan_free(plan);
    for (size_t i = 0; i < TK_COUNT_OF(t->tensors); i++)
        tk_tensor_free(t->tensors[i]);
    for (size_t i = 0; i < TK_COUNT_OF(t->expected); i++)
        tk_tensor_free(t->expected[i]);
    tk_free(&allocator, t);
}
