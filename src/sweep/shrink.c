/* Shrinking a failure: fewer tensors, fewer dimensions, and shorter ones, until no step keeps it failing. */
#include <string.h>

#include "sweep/sweeper.h"

enum { MOST_TRIALS = 600, SHORT_LENGTH = 40 };

typedef struct shrinker {
    tk_sweeper *sweeper;
    tk_drawn_case *best, *candidate;
    tk_trial_result *result;
    int trials_left;
} shrinker;

static tk_drawn_case *new_candidate(shrinker *s) {
    *s->candidate = *s->best;
    return s->candidate;
}

static bool keep_if_failing(shrinker *s) {
    if (s->trials_left-- <= 0 || s->sweeper->cancelled)
        return false;
    tk_trial_result result;
    tk_sweep_try(s->sweeper, s->candidate, &result);
    if (result.verdict != TK_TRIAL_FAILED || strcmp(result.kind, s->result->kind) != 0)
        return false;
    *s->best = *s->candidate;
    *s->result = result;
    return true;
}

static bool drop_a_member(shrinker *s) {
    for (size_t i = s->best->input_count; i-- > 1;) {
        if (s->best->inputs[i].operand != s->best->inputs[i - 1].operand)
            continue;
        tk_drawn_case *fewer = new_candidate(s);
        memmove(&fewer->inputs[i], &fewer->inputs[i + 1],
                (--fewer->input_count - i) * sizeof fewer->inputs[0]);
        if (keep_if_failing(s))
            return true;
    }
    return false;
}

/* Takes the first letter out of shapes that were drawn, and gives its length to the second if need be. */
static bool drop_a_dimension(shrinker *s, bool merging) {
    tk_drawn_case *flatter = new_candidate(s);
    const tk_shape first = flatter->inputs[0].shape;
    for (size_t i = 0; i < flatter->input_count; i++) {
        tk_sweep_input *input = &flatter->inputs[i];
        if (!input->has_shape && input->shape.rank == 1 && first.rank > 1)
            continue; /* one row */
        if (input->has_shape || input->format != TK_FORMAT_ND || input->shape.rank < 2)
            return false;
        memmove(input->shape.dims, input->shape.dims + 1, --input->shape.rank * sizeof input->shape.dims[0]);
    }
    if (flatter->input_count > 0 && merging)
        flatter->lengths[-1 - first.dims[1]] *= flatter->lengths[-1 - first.dims[0]];
    return flatter->input_count > 0 && keep_if_failing(s);
}

static bool fails_with_length(shrinker *s, size_t letter, int64_t length) {
    new_candidate(s)->lengths[letter] = length;
    return keep_if_failing(s);
}

/* Faults are seldom monotonic in a length, so this climbs from 1 through the edges, and bisects only the last
 * gap. It never tries 0, which would mostly show another fault than the one at hand. */
static bool shorten(shrinker *s, size_t letter) {
    int64_t before = s->best->lengths[letter], passing = 0;
    for (int64_t length = 1; length < s->best->lengths[letter] && !fails_with_length(s, letter, length);) {
        passing = length;
        bool at_power_of_two = (length & (length - 1)) == 0;
        length = length < SHORT_LENGTH || at_power_of_two
                     ? length + 1
                     : INT64_C(2) << (63 - __builtin_clzll((uint64_t)length));
    }
    while (s->best->lengths[letter] - passing > 1) {
        int64_t middle = passing + (s->best->lengths[letter] - passing) / 2;
        if (!fails_with_length(s, letter, middle))
            passing = middle;
    }
    return s->best->lengths[letter] < before;
}

void tk_sweep_shrink(tk_sweeper *sweeper, tk_trial_result *result) {
    shrinker s = {sweeper, &sweeper->current, &sweeper->candidate, result, MOST_TRIALS};
    tk_diagnostic_fn *on_warning = sweeper->on_warning;
    sweeper->on_warning = NULL;
    for (bool shrank = true; shrank;) {
        shrank = drop_a_member(&s) || drop_a_dimension(&s, false) || drop_a_dimension(&s, true);
        for (size_t letter = 0; !shrank && letter < TK_SWEEP_LETTERS; letter++)
            shrank = shorten(&s, letter);
    }
    sweeper->on_warning = on_warning;
}
