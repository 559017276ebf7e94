/* Shrinking a failure: fewer tensors, fewer dimensions, and shorter ones, until no step keeps it failing. */
#include <string.h>

#include "sweep/sweeper.h"

/* A loop costs its whole timeout at each trial that keeps it, unless the trial is hasty. */
enum { MOST_TRIALS = 600, MOST_PLANS = 3000, COST_OF_TIMEOUT = 200, SHORT_LENGTH = 40 };

typedef struct shrinker {
    tk_sweeper *sweeper;
    tk_drawn_case *best, *candidate;
    tk_trial_result *result;
    int trials_left;
} shrinker;

static tk_drawn_case *new_candidate(shrinker *s) {
    return memcpy(s->candidate, s->best, tk_drawn_size(s->best));
}

static bool keep_if_failing(shrinker *s) {
    if (s->trials_left-- <= 0 || s->sweeper->status != TK_OK)
        return false;
    tk_trial_result result;
    tk_sweep_try(s->sweeper, s->candidate, s->sweeper->pace, &result);
    if (tk_trial_timed_out(&result))
        s->trials_left -= s->sweeper->pace == TK_SWEEP_HASTY ? COST_OF_TIMEOUT / 4 : COST_OF_TIMEOUT;
    if (!tk_trials_fail_alike(s->result, &result))
        return false;
    *s->best = *s->candidate;
    *s->result = result;
    return true;
}

static bool drop_a_member(shrinker *s) {
    for (size_t i = s->best->input_count; i-- > 1;) {
        size_t operand = s->best->inputs[i].operand;
        const tk_operand *input = tk_op_input(s->sweeper->op, operand);
        bool is_spare = s->sweeper->options.plan_only && input && input->presence == TK_OPTIONAL;
        if (!is_spare && operand != s->best->inputs[i - 1].operand)
            continue;
        tk_drawn_case *fewer = new_candidate(s);
        memmove(&fewer->inputs[i], &fewer->inputs[i + 1],
                (--fewer->input_count - i) * sizeof fewer->inputs[0]);
        if (keep_if_failing(s))
            return true;
    }
    return false;
}

/* The command that repeats a plan is whole, so it need not have what the sweep was given. */
static bool drop_a_setting(shrinker *s) {
    if (!s->sweeper->options.plan_only)
        return false;
    for (size_t i = 0; i < s->best->attr_count; i++) {
        tk_drawn_case *fewer = new_candidate(s);
        fewer->attrs[i] = fewer->attrs[--fewer->attr_count];
        if (keep_if_failing(s))
            return true;
    }
    new_candidate(s)->deterministic = false;
    return s->best->deterministic && keep_if_failing(s);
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

/* A size that overflows as a product mostly does so as one length too. */
static bool merge_two_lengths(shrinker *s) {
    const tk_shape *first = &s->best->inputs[0].shape;
    for (size_t from = 0; s->best->input_count > 0 && from < first->rank; from++)
        for (size_t to = first->rank; --to > from;) {
            int64_t giver = -1 - first->dims[from], taker = -1 - first->dims[to];
            if (giver < 0 || taker < 0 || giver == taker || s->best->lengths[giver] <= 1 ||
                s->best->lengths[taker] <= 1)
                continue;
            int64_t *lengths = new_candidate(s)->lengths;
            lengths[taker] *= lengths[giver];
            lengths[giver] = 1;
            if (keep_if_failing(s))
                return true;
        }
    return false;
}

/* Takes a letter whose length is 1 out of the first input, and out of every other that can spare it. */
static bool drop_a_letter(shrinker *s) {
    const tk_shape *first = &s->best->inputs[0].shape;
    for (size_t at = 0; s->best->input_count > 0 && first->rank > 1 && at < first->rank; at++) {
        int64_t letter = first->dims[at];
        if (letter >= 0 || s->best->lengths[-1 - letter] != 1 || s->best->inputs[0].format != TK_FORMAT_ND)
            continue;
        tk_drawn_case *flatter = new_candidate(s);
        for (size_t i = 0; i < flatter->input_count; i++) {
            tk_shape *shape = &flatter->inputs[i].shape;
            for (size_t axis = shape->rank; axis-- > 0 && shape->rank > 1;)
                if (shape->dims[axis] == letter)
                    memmove(&shape->dims[axis], &shape->dims[axis + 1],
                            (--shape->rank - axis) * sizeof letter);
        }
        if (keep_if_failing(s))
            return true;
    }
    return false;
}

static bool simplify_shapes(shrinker *s) {
    if (!s->sweeper->options.plan_only)
        return drop_a_dimension(s, false) || drop_a_dimension(s, true);
    return merge_two_lengths(s) || (tk_sweep_shapes_are_free(&s->sweeper->options) && drop_a_letter(s));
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

static void shrink(tk_sweeper *sweeper, tk_trial_result *result) {
    shrinker s = {sweeper, &sweeper->current, &sweeper->candidate, result,
                  sweeper->options.plan_only ? MOST_PLANS : MOST_TRIALS};
    for (bool shrank = true; shrank;) {
        shrank = drop_a_member(&s) || drop_a_setting(&s) || simplify_shapes(&s);
        for (size_t letter = 0; !shrank && letter < TK_SWEEP_LETTERS; letter++)
            shrank = shorten(&s, letter);
    }
}

static bool fails_afresh(tk_sweeper *sweeper, tk_trial_result *result) {
    tk_trial_result again;
    tk_sweep_try(sweeper, &sweeper->current, TK_SWEEP_AFRESH, &again);
    if (!tk_trials_fail_alike(result, &again))
        return false;
    *result = again;
    return true;
}

/* A smaller plan may only have been slow, or have failed for what earlier ones left in the operator's
 * statics. */
void tk_sweep_shrink(tk_sweeper *sweeper, tk_trial_result *result) {
    if (tk_trial_timed_out(result) && !sweeper->options.plan_only)
        return;
    tk_trial_result unshrunk = *result;
    sweeper->unshrunk = sweeper->current;
    shrink(sweeper, result);
    if (sweeper->pace != TK_SWEEP_HASTY || fails_afresh(sweeper, result))
        return;
    sweeper->current = sweeper->unshrunk;
    *result = unshrunk;
    if (!tk_trial_timed_out(result) && !fails_afresh(sweeper, result))
        tk_error_set(
            &result->error, TK_INVALID,
            "%s\nnote: alone, this call does not fail so; look for state that the operator keeps between calls, "
            "or memory that it never set",
            result->error.message);
}
