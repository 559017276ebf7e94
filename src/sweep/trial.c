/* One case of a sweep: data, a plan, a checked launch, and the reference. */
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "sweep/sweeper.h"

/* Tensors that a trial frees. Any may be NULL. */
typedef struct tensor_list {
    tk_tensor **items;
    size_t count;
} tensor_list;

typedef struct trial {
    tk_sweeper *sweeper;
    tk_options memory; /* the allocator alone */
    const tk_drawn_case *tried;
    size_t input_count; /* the rest of the case's tensors describe outputs */
    tk_trial_result *result;
    tk_arena arena;
    const tk_tiling *tiling;
    /* Each has inputs, and then outputs. */
    tensor_list own, expected, of_reference_op;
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

const tk_sweep_range *tk_sweep_range_of(const tk_sweep_options *options, size_t operand) {
    const tk_sweep_range *found = NULL;
    for (size_t i = 0; i < options->range_count; i++)
        if (options->ranges[i].operand == operand ||
            (!found && options->ranges[i].operand == TK_SWEEP_EVERY_INPUT))
            found = &options->ranges[i];
    return found;
}

/* Keeps the first `kept` tensors. */
static tk_status make_room(trial *t, tensor_list *list, size_t kept, size_t count, tk_error *error) {
    tk_tensor **items = tk_arena_alloc(&t->arena, count, sizeof(tk_tensor *));
    if (!items)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < kept; i++)
        items[i] = list->items[i];
    *list = (tensor_list){items, count};
    return TK_OK;
}

/* Only what planning reads is filled before it, since many cases are refused. */
static void fill_inputs(trial *t, bool value_dependent) {
    uint64_t state = ~t->tried->seed;
    for (size_t i = 0; i < t->input_count; i++) {
        size_t operand = t->tried->inputs[i].operand;
        uint64_t seed = tk_sweep_random(&state);
        if (tk_op_input(t->sweeper->op, operand)->value_dependent == value_dependent)
            fill(t->own.items[i], tk_sweep_range_of(&t->sweeper->options, operand), seed);
    }
}

static tk_status make_inputs(trial *t, tk_error *error) {
    TK_TRY(make_room(t, &t->own, 0, t->input_count, error));
    for (size_t i = 0; i < t->input_count; i++) {
        tk_tensor_info info = tk_drawn_input(t->tried, i);
        TK_TRY(tk_tensor_new(&info, &t->memory, &t->own.items[i], error));
        t->inputs[i] = (tk_input){.name = tk_op_input(t->sweeper->op, t->tried->inputs[i].operand)->name,
                                  .tensor = t->own.items[i]};
    }
    fill_inputs(t, true);
    return TK_OK;
}

static tk_status describe_outputs(trial *t, tk_error *error) {
    tk_tensor_info *infos = tk_arena_alloc(&t->arena, t->tried->input_count, sizeof *infos);
    if (!infos)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = t->input_count; i < t->tried->input_count; i++) {
        infos[i] = tk_drawn_input(t->tried, i);
        t->inputs[i] =
            (tk_input){.name = tk_op_operand(t->sweeper->op, NULL, t->tried->inputs[i].operand)->name,
                       .info = &infos[i]};
    }
    return TK_OK;
}

/* The reference gets copies, so that neither side can change what the other reads or gives. */
static tk_status copy_inputs(trial *t, tensor_list *list, size_t room, tk_error *error) {
    TK_TRY(make_room(t, list, 0, room, error));
    for (size_t i = 0; i < t->input_count; i++) {
        const tk_tensor *input = t->own.items[i];
        TK_TRY(tk_tensor_new_uninitialized(tk_tensor_get_info(input), &t->memory, &list->items[i], error));
        memcpy(tk_tensor_data(list->items[i]), tk_tensor_data(input), tk_tensor_bytes(input));
    }
    return TK_OK;
}

/* ---- The reference ---- */

/* What the device would make of the reference is beside the point. */
static void ignore_finding(void *context, const tk_diagnostic *finding) {
    (void)context, (void)finding;
}

/* Outputs are paired by position. */
static tk_status take_outputs(trial *t, const tk_tiling *reference, tk_error *error) {
    tk_tensor **from = t->of_reference_op.items + t->input_count, **to = t->expected.items + t->input_count;
    for (size_t i = 0; i < tk_op_output_count(t->tiling->op); i++) {
        size_t own = tk_tiling_output_count(t->tiling, i), given = tk_tiling_output_count(reference, i);
        if (own && given && own != given)
            return TK_FAIL(error, TK_INVALID, "it gives %zu tensors for '%s', which has %zu", given,
                           tk_op_output(t->tiling->op, i)->name, own);
        for (size_t member = 0; member < TK_MIN(own, given); member++)
            to[member] = tk_tensor_retain(from[member]);
        from += given;
        to += own;
    }
    return TK_OK;
}

static tk_status launch_reference(trial *t, const tk_plan *plan, tk_error *error) {
    tensor_list *tensors = &t->of_reference_op;
    TK_TRY(copy_inputs(t, tensors, tk_plan_tensor_count(plan), error));
    TK_TRY(tk_plan_add_outputs(plan, tensors->items, &t->memory, error));
    tk_launch_options options = {.on_diagnostic = ignore_finding};
    TK_TRY(tk_launch(t->sweeper->runtime, plan, tensors->items, tensors->count, &options, error));
    return take_outputs(t, tk_plan_tiling(plan), error);
}

/* It gets the inputs by position, and those attributes that it has too. */
static tk_status run_reference_op(trial *t, tk_error *error) {
    const tk_op *reference = t->sweeper->options.reference;
    tk_call call = {.inputs = t->inputs, .attrs = t->attrs};
    for (size_t i = 0, operand = 0; i < t->input_count; i++) {
        for (; operand < t->tried->inputs[i].operand; operand++)
            if (tk_tiling_input_count(t->tiling, operand) == 0)
                t->inputs[call.input_count++] = (tk_input){0};
        t->inputs[call.input_count++] = (tk_input){.tensor = t->own.items[i]};
    }
    for (size_t i = 0; tk_op_attr(reference, i); i++) {
        const tk_attr *attr = tk_tiling_attr(t->tiling, tk_op_attr(reference, i)->attr.name);
        if (attr)
            t->attrs[call.attr_count++] = *attr;
    }
    TK_TRY(make_room(t, &t->expected, 0, t->own.count, error));
    tk_plan *plan;
    TK_TRY(tk_plan_new(reference, &call, &t->memory, &plan, error));
    tk_status status = launch_reference(t, plan, error);
    tk_plan_free(plan);
    return status;
}

static tk_status run_reference(trial *t, tk_error *error) {
    const tk_sweep_options *options = &t->sweeper->options;
    if (!options->reference_fn)
        return options->reference ? run_reference_op(t, error) : TK_OK;
    size_t count = 0;
    TK_TRY(copy_inputs(t, &t->expected, t->own.count + TK_OP_MAX_OPERANDS, error));
    return options->reference_fn(options->context, t->tiling, t->expected.items,
                                 t->expected.items + t->input_count, &count, error);
}

/* ---- The trial ---- */

static bool succeeded(trial *t, tk_status status, const char *step) {
    if (status != TK_OK)
        tk_trial_fail(t->result, step);
    return status == TK_OK;
}

static bool accepted(trial *t, tk_status status, const char *step) {
    if (status != TK_MISMATCH && status != TK_UNSUPPORTED)
        return succeeded(t, status, step);
    t->result->verdict = TK_TRIAL_REFUSED;
    return false;
}

static void note_warning(void *context, const tk_diagnostic *finding) {
    if (finding->severity == TK_WARNING)
        tk_trial_note(context, finding);
}

static uint64_t hash_tiling(const tk_tiling *tiling) {
    size_t size;
    const unsigned char *data = tk_tiling_data(tiling, &size);
    uint64_t hash = tiling->key * (TK_LAUNCH_MAX_BLOCKS + 1) + tiling->blocks;
    for (size_t i = 0; i < size; i++)
        hash = tk_sweep_random(&(uint64_t){hash + data[i]});
    return hash;
}

static tk_status launch(trial *t, const tk_plan *plan, tk_error *error) {
    TK_TRY(tk_plan_add_outputs(plan, t->own.items, &t->memory, error));
    tk_launch_options options = {.struct_size = sizeof options,
                                 .on_diagnostic = tk_trial_note,
                                 .diagnostic_context = t->result,
                                 .checked = true,
                                 .auto_sync = t->sweeper->options.auto_sync};
    t->result->launched = t->tiling->blocks > 0;
    t->result->key = t->tiling->key;
    t->result->tiling_hash = hash_tiling(t->tiling);
    return tk_launch(t->sweeper->runtime, plan, t->own.items, t->own.count, &options, error);
}

static tk_status compare_tensor(const trial *t, size_t position, const char *name, tk_error *error) {
    tk_comparison comparison;
    if (tk_tensor_compare(t->own.items[position], t->expected.items[position], t->sweeper->options.tolerance,
                          &comparison, error) != TK_OK)
        return TK_FAIL(error, TK_MISMATCH, "%s: %s", name, error->message);
    return comparison.passed ? TK_OK : TK_FAIL(error, TK_MISMATCH, "%s %s", name, comparison.summary);
}

static tk_status compare(const trial *t, tk_error *error) {
    tk_text uncompared = tk_text_in(t->result->uncompared, sizeof t->result->uncompared);
    bool compared_any = false;
    for (size_t i = 0, position = t->input_count; i < tk_op_output_count(t->tiling->op); i++) {
        const char *name = tk_op_output(t->tiling->op, i)->name;
        bool whole = true;
        for (size_t member = 0; member < tk_tiling_output_count(t->tiling, i); member++, position++) {
            if (t->expected.items[position])
                TK_TRY(compare_tensor(t, position, name, error));
            whole &= t->expected.items[position] != NULL;
            compared_any |= t->expected.items[position] != NULL;
        }
        if (!whole)
            tk_text_add(&uncompared, "%s%s", uncompared.length ? ", " : "", name);
    }
    return compared_any || !uncompared.length
               ? TK_OK
               : TK_FAIL(error, TK_MISMATCH, "the reference gave no output to compare");
}

static void judge(trial *t, const tk_plan *plan, tk_error *error) {
    t->tiling = tk_plan_tiling(plan);
    fill_inputs(t, false);
    if (!succeeded(t, make_room(t, &t->own, t->own.count, tk_plan_tensor_count(plan), error), "inputs"))
        return;
    /* The reference goes first, while the inputs are as they were drawn. */
    tk_error of_reference = {0};
    tk_status status = tk_sweep_may_proceed(t->sweeper) ? run_reference(t, &of_reference) : TK_CANCELLED;
    if (!tk_sweep_may_proceed(t->sweeper) || !succeeded(t, launch(t, plan, error), "launch"))
        return;
    t->result->launch_ended = true;
    if (!accepted(t, status, "reference"))
        tk_error_set(error, status, "the reference: %s", of_reference.message);
    else if (t->expected.items)
        succeeded(t, compare(t, error), "wrong-result");
}

static void free_tensors(const tensor_list *list) {
    for (size_t i = 0; i < list->count; i++)
        tk_tensor_free(list->items[i]);
}

/* A trial is too large for the stack of a script, which may sweep from inside a reference. */
void tk_sweep_launch(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result) {
    tk_allocator allocator = tk_allocator_or_default(sweeper->options.allocator);
    trial *t = tk_alloc(&allocator, 1, sizeof *t);
    if (!t) {
        tk_trial_fail(result, "inputs");
        tk_error_set(&result->error, TK_NO_MEMORY, "out of memory");
        return;
    }
    t->sweeper = sweeper;
    t->memory.allocator = &allocator;
    t->arena = tk_arena_new(&allocator);
    t->tried = tried;
    t->result = result;
    tk_call call = tk_sweep_call(sweeper, tried, t->inputs);
    t->input_count = call.input_count;
    tk_options planning = {
        .allocator = &allocator, .on_diagnostic = note_warning, .diagnostic_context = result};
    tk_plan *plan = NULL;
    if (tk_sweep_may_proceed(t->sweeper) && accepted(t, make_inputs(t, &result->error), "inputs") &&
        accepted(t, describe_outputs(t, &result->error), "inputs") &&
        accepted(t, tk_plan_new(sweeper->op, &call, &planning, &plan, &result->error), "plan"))
        judge(t, plan, &result->error);

    tk_plan_free(plan);
    free_tensors(&t->own);
    free_tensors(&t->expected);
    free_tensors(&t->of_reference_op);
    tk_arena_free(&t->arena);
    tk_free(&allocator, t);
}
