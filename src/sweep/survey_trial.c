/* One case of a plan-only sweep. Only the few inputs whose values planning reads get any data. */
#include <math.h>
#include <stdio.h>

#include "base/arena.h"
#include "sweep/sweeper.h"

/* ---- Values ---- */

size_t tk_survey_value_count(const tk_sweeper *sweeper, const tk_drawn_case *tried, size_t input) {
    tk_shape shape = tk_drawn_input(tried, input).shape;
    size_t count;
    bool has_values = tk_op_operand(sweeper->op, NULL, tried->inputs[input].operand)->value_dependent &&
                      tk_shape_check(&shape, &count, NULL) == TK_OK && count <= TK_SWEEP_MAX_VALUES;
    return has_values ? count : TK_SURVEY_NO_VALUES;
}

/* Axes, counts and shapes are what such inputs mostly hold. */
static double guess_value(const tk_drawn_case *tried, uint64_t style, size_t index) {
    enum { ZEROS, ONES, TWOS, LAST_AXIS, AXES, FIRST_SHAPE, STYLES };
    tk_shape first = tk_drawn_input(tried, 0).shape;
    switch (style % STYLES) {
    case ZEROS: return 0;
    case ONES: return 1;
    case TWOS: return 2;
    case LAST_AXIS: return -1;
    case AXES: return (double)index;
    default: return index < first.rank ? (double)first.dims[index] : 1;
    }
}

double tk_survey_value(const tk_sweeper *sweeper, const tk_drawn_case *tried, size_t input, size_t index) {
    const tk_sweep_input *given = &tried->inputs[input];
    const tk_sweep_range *range = tk_sweep_range_of(&sweeper->options, given->operand);
    uint64_t state = tried->seed * TK_OP_MAX_OPERANDS + given->operand, style = tk_sweep_random(&state);
    double value = guess_value(tried, style, index);
    if (range) {
        state = style + index;
        double share = (double)(tk_sweep_random(&state) % 1024) / 1024, low = ceil(range->low);
        value = tk_dtype_kind_of(given->dtype) == TK_KIND_REAL
                    ? range->low + share * (range->high - range->low)
                    : low + floor(share * (floor(range->high) - low + 1));
    }
    uint64_t element[2] = {0};
    return tk_scalar_store(given->dtype, element, 0, tk_scalar_real(value), NULL) == TK_OK ? value : 0;
}

/* ---- The trial ---- */

typedef struct trial {
    tk_sweeper *sweeper;
    const tk_drawn_case *tried;
    tk_trial_result *result;
    tk_options options;
    tk_input *tensors; /* the inputs, and then the outputs that are described */
    tk_tensor_info *infos;
    size_t input_count;
} trial;

static tk_status describe_tensor(trial *t, size_t i, tk_error *error) {
    const tk_op *op = t->sweeper->op;
    size_t operand = t->tried->inputs[i].operand, count = tk_survey_value_count(t->sweeper, t->tried, i);
    t->infos[i] = tk_drawn_input(t->tried, i);
    t->tensors[i] = (tk_input){.name = tk_op_operand(op, NULL, operand)->name, .info = &t->infos[i]};
    if (count == TK_SURVEY_NO_VALUES)
        return TK_OK;
    tk_tensor *tensor;
    TK_TRY(tk_tensor_new(&t->infos[i], &t->options, &tensor, error));
    t->tensors[i] = (tk_input){.name = t->tensors[i].name, .tensor = tensor};
    for (size_t index = 0; index < count; index++)
        tk_scalar_store(t->infos[i].dtype, tk_tensor_data(tensor), index,
                        tk_scalar_real(tk_survey_value(t->sweeper, t->tried, i, index)), NULL);
    return TK_OK;
}

/* Inputs that could exist may imply an output that is out of range, as in an outer product. */
static bool is_refusal(tk_status status) {
    return status == TK_MISMATCH || status == TK_UNSUPPORTED || status == TK_NOT_FOUND ||
           status == TK_OUT_OF_RANGE;
}

/* Once tiling has agreed to a call, nothing is a refusal any more. */
static void judge(const trial *t, tk_status status, const tk_plan *plan) {
    tk_trial_result *result = t->result;
    if (status == TK_OK) {
        result->launched = tk_plan_tiling(plan)->blocks > 0;
        result->key = tk_plan_tiling(plan)->key;
    } else if (!plan && is_refusal(status)) {
        result->verdict = TK_TRIAL_REFUSED;
        result->lacks_outputs = status == TK_NOT_FOUND && t->input_count == t->tried->input_count;
    } else if (status == TK_NO_KERNEL) {
        tk_trial_fail(result, TK_FINDING(NO_KERNEL)->name);
        result->site = plan ? tk_plan_tiling(plan)->key : 0;
    } else {
        tk_trial_fail(result, "plan");
        result->site = tk_trial_site(t->tried, result->error.message, (tk_position){0});
    }
}

static tk_status plan(trial *t, tk_plan **out, tk_error *error) {
    const tk_drawn_case *drawn = t->tried;
    if (!t->tensors || !t->infos)
        return TK_FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < drawn->input_count; i++)
        TK_TRY(describe_tensor(t, i, error));
    tk_call call = tk_sweep_call(t->sweeper, drawn, t->tensors);
    t->input_count = call.input_count;
    call.keep_faulty_plan = true;
    return tk_plan_new(t->sweeper->op, &call, &t->options, out, error);
}

void tk_survey_try(tk_sweeper *sweeper, const tk_drawn_case *tried, tk_trial_result *result) {
    tk_arena arena = tk_arena_new(sweeper->options.allocator);
    trial t = {.sweeper = sweeper,
               .tried = tried,
               .result = result,
               .options = {.allocator = sweeper->options.allocator,
                           .on_diagnostic = tk_trial_note,
                           .diagnostic_context = result},
               .tensors = tk_arena_alloc(&arena, tried->input_count, sizeof *t.tensors),
               .infos = tk_arena_alloc(&arena, tried->input_count, sizeof *t.infos)};
    tk_plan *made = NULL;
    if (tk_sweep_may_proceed(sweeper)) {
        tk_status status = plan(&t, &made, &result->error);
        judge(&t, status, made);
    }
    tk_plan_free(made);
    for (size_t i = 0; t.tensors && i < tried->input_count; i++)
        tk_tensor_free((tk_tensor *)t.tensors[i].tensor);
    tk_arena_free(&arena);
}
