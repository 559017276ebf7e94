/* Cases in which later inputs are one row of the first, as a norm's weights are.
 *
 * Inputs are drawn with one shape. A norm may refuse that, or take it for a single long row, and either way
 * its loop over rows would go untried. No prototype says which inputs are rows, so the operator is asked. */
#include <string.h>

#include "sweep/sweeper.h"

enum { MOST_CUT = 4, PROBE_ROWS = 3, PROBE_LENGTH = 96 };

static bool follows_shape(const tk_sweeper *sweeper, const tk_sweep_input *input,
                          const tk_sweep_input *model) {
    const tk_operand *operand = tk_op_input(sweeper->op, input->operand);
    return input->operand == model->operand ||
           (operand->follow & TK_FOLLOW_SHAPE &&
            strcmp(operand->like, tk_op_input(sweeper->op, model->operand)->name) == 0);
}

/* A row of MxN is N, or with `keeps_rank` 1xN. */
static void cut_to_row(tk_shape *shape, bool keeps_rank) {
    int64_t length = shape->dims[shape->rank - 1];
    shape->rank = keeps_rank ? shape->rank : 1;
    for (size_t axis = 0; axis < shape->rank; axis++)
        shape->dims[axis] = axis + 1 < shape->rank ? 1 : length;
}

/* Makes `candidate` from `current`. The lowest bit of `way` says whether rows keep the rank, and the others
 * which inputs are spared. False past the last way. */
static bool cut_to_rows(tk_sweeper *sweeper, unsigned way) {
    if (sweeper->status != TK_OK || sweeper->current.input_count < 2)
        return false;
    tk_drawn_case *cut = &sweeper->candidate;
    *cut = sweeper->current;
    unsigned choices = 0;
    bool any = false;
    for (size_t i = 1; i < cut->input_count && cut->inputs[i].operand < tk_op_input_count(sweeper->op); i++) {
        tk_sweep_input *input = &cut->inputs[i];
        if (input->has_shape || input->format != TK_FORMAT_ND || input->shape.rank < 2)
            continue;
        const tk_sweep_input *model = cut->inputs;
        while (model < input && !follows_shape(sweeper, input, model))
            model++;
        if (model < input) {
            input->shape = model->shape;
        } else if (choices == MOST_CUT || !(way >> ++choices & 1)) {
            cut_to_row(&input->shape, way & 1);
            any = true;
        }
    }
    return any && way < 2U << choices;
}

/* ---- Asking ---- */

/* Several rows, each too long to overrun into a tensor's slack unseen. */
static void probe(tk_sweeper *sweeper, tk_trial_result *result) {
    tk_drawn_case *small = &sweeper->candidate;
    const tk_shape *first = &small->inputs[0].shape;
    for (size_t axis = 0; axis < first->rank; axis++)
        small->lengths[-1 - first->dims[axis]] = axis + 1 < first->rank ? PROBE_ROWS : PROBE_LENGTH;
    tk_sweep_try(sweeper, small, TK_SWEEP_STEADY, result);
}

/* Prefers a way whose launch ends. One that faults counts only if the tiling saw the difference: otherwise
 * the operator merely does not check that its inputs agree. */
static void find_way(tk_sweeper *sweeper) {
    tk_trial_result whole, cut;
    sweeper->candidate = sweeper->current;
    probe(sweeper, &whole);
    sweeper->rows.asked = whole.verdict != TK_TRIAL_REFUSED;
    for (unsigned way = 0; cut_to_rows(sweeper, way); way++) {
        probe(sweeper, &cut);
        if (cut.verdict == TK_TRIAL_REFUSED || !cut.launched)
            continue;
        if (cut.launch_ended || (!sweeper->rows.taken && cut.tiling_hash != whole.tiling_hash))
            sweeper->rows = (tk_sweep_rows){.asked = true, .taken = true, .way = way};
        if (cut.launch_ended)
            return;
    }
}

/* ---- Trying ---- */

static bool is_taken(tk_sweeper *sweeper, tk_trial_result *result) {
    tk_trial_result of_rows;
    tk_sweep_try(sweeper, &sweeper->candidate, TK_SWEEP_STEADY, &of_rows);
    if (of_rows.verdict == TK_TRIAL_REFUSED)
        return false;
    sweeper->current = sweeper->candidate;
    *result = of_rows;
    return true;
}

bool tk_sweep_shapes_are_free(const tk_sweep_options *options) {
    for (size_t i = 0; i < options->input_count; i++)
        if (options->inputs[i].has_shape)
            return false;
    return true;
}

void tk_sweep_try_shapes(tk_sweeper *sweeper, tk_trial_result *result) {
    uint64_t state = sweeper->current.seed * 3;
    bool rows_first = tk_sweep_random(&state) % 2 && tk_sweep_shapes_are_free(&sweeper->options);
    if (rows_first && !sweeper->rows.asked && cut_to_rows(sweeper, 0))
        find_way(sweeper);
    if (rows_first && sweeper->rows.taken && cut_to_rows(sweeper, sweeper->rows.way) &&
        is_taken(sweeper, result))
        return;

    tk_sweep_try(sweeper, &sweeper->current, TK_SWEEP_STEADY, result);
    for (unsigned way = 0; result->verdict == TK_TRIAL_REFUSED && cut_to_rows(sweeper, way); way++)
        if (is_taken(sweeper, result))
            return;
}
