/* Drawing the cases of a plan-only sweep.
 *
 * A prototype does not say which shapes, attributes and values an operator takes, and most guesses are
 * refused. So some cases explore, with modest lengths, and those that are accepted become models. The rest
 * start from a model, and push a few of its lengths to an edge. */
#include <string.h>

#include "runtime/attr.h"
#include "sweep/sweeper.h"

/* The product of all the letters stays below this, so that an output's size still fits in 64 bits. */
#define MOST_PRODUCT (UINT64_C(1) << 44)

enum { TRIES = 8 };

static uint64_t below(tk_sweeper *sweeper, uint64_t bound) {
    return tk_sweep_random(&sweeper->state) % TK_MAX(bound, 1);
}

#define ANY_OF(sweeper, array) (array)[below(sweeper, TK_COUNT_OF(array))]

static bool reads_values(const tk_sweeper *sweeper, const tk_sweep_input *input) {
    return tk_op_operand(sweeper->op, NULL, input->operand)->value_dependent;
}

/* ---- One good call ---- */

static bool has_letters(const tk_sweep_input *inputs, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; inputs[i].has_shape && axis < inputs[i].shape.rank; axis++)
            if (inputs[i].shape.dims[axis] < 0)
                return true;
    return false;
}

void tk_survey_letter_shapes(tk_sweeper *sweeper, tk_sweep_input *inputs, size_t count) {
    if (has_letters(inputs, count))
        return;
    for (tk_sweep_input *input = inputs; input < inputs + count; input++)
        for (size_t axis = 0; input->has_shape && !reads_values(sweeper, input) && axis < input->shape.rank;
             axis++) {
            size_t letter = 0;
            while (letter < sweeper->given_count && sweeper->given_lengths[letter] != input->shape.dims[axis])
                letter++;
            if (letter == TK_SWEEP_LETTERS)
                continue;
            sweeper->given_count += letter == sweeper->given_count;
            sweeper->given_lengths[letter] = input->shape.dims[axis];
            input->shape.dims[axis] = -1 - (int64_t)letter;
        }
}

/* ---- Exploring ---- */

static const char *guess_attr(tk_sweeper *sweeper, const tk_attr_desc *desc) {
    static const char *const integers[] = {"1", "1", "0", "-1", "2", "8"}, *const reals[] = {"1", "0.5"},
                             *const booleans[] = {"false", "true"},
                             *const dtypes[] = {"float32", "float16", "int32"},
                             *const lists[] = {"[0]",   "[1]",     "[-1]",      "[1,1]",      "[2,2]",
                                               "[0,0]", "[1,1,1]", "[1,1,1,1]", "[1,1,1,1,1]"};
    switch (desc->attr.kind) {
    case TK_ATTR_INT: return ANY_OF(sweeper, integers);
    case TK_ATTR_FLOAT: return ANY_OF(sweeper, reals);
    case TK_ATTR_BOOL: return ANY_OF(sweeper, booleans);
    case TK_ATTR_DTYPE: return ANY_OF(sweeper, dtypes);
    case TK_ATTR_STRING: return desc->choice_count ? desc->choices[below(sweeper, desc->choice_count)] : NULL;
    case TK_ATTR_LIST_INT: return ANY_OF(sweeper, lists);
    case TK_ATTR_LIST_FLOAT: return "[1]";
    case TK_ATTR_LIST_BOOL: return "[false]";
    default: return NULL;
    }
}

static bool has_attr(const tk_drawn_case *drawn, const char *name) {
    for (size_t i = 0; i < drawn->attr_count; i++)
        if (strcmp(drawn->attrs[i].name, name) == 0)
            return true;
    return false;
}

static bool is_in_range(const tk_sweeper *sweeper, const tk_attr_desc *desc, const tk_attr *guess) {
    tk_arena arena = tk_arena_new(sweeper->options.allocator);
    tk_error error;
    bool fits = tk_attr_accept(desc, guess, &arena, &(tk_attr){0}, &error) == TK_OK;
    tk_arena_free(&arena);
    return fits;
}

/* An attribute with a default keeps it, unless all of its values are known. */
static void guess_attrs(tk_sweeper *sweeper, tk_drawn_case *drawn) {
    const tk_attr_desc *desc;
    for (size_t i = 0; (desc = tk_op_attr(sweeper->op, i)) && drawn->attr_count < TK_OP_MAX_ATTRS; i++) {
        bool is_listed = desc->attr.kind == TK_ATTR_BOOL || desc->choice_count > 0;
        if (has_attr(drawn, desc->attr.name) || !(desc->required || (is_listed && below(sweeper, 2))))
            continue;
        for (int tries = 0; tries < TRIES && !has_attr(drawn, desc->attr.name); tries++) {
            tk_attr guess = TK_TEXT_ATTR(desc->attr.name, guess_attr(sweeper, desc));
            if (guess.string && is_in_range(sweeper, desc, &guess))
                drawn->attrs[drawn->attr_count++] = guess;
        }
    }
}

/* Such inputs are mostly axes, a shape, or a pair of numbers for each axis. */
static tk_shape guess_shape_of_values(tk_sweeper *sweeper, size_t first_rank) {
    int64_t rank = (int64_t)first_rank;
    const tk_shape shapes[] = {{0}, {1, {1}}, {1, {1}}, {1, {2}}, {1, {rank}}, {1, {rank}}, {2, {rank, 2}}};
    return ANY_OF(sweeper, shapes);
}

/* What weights, statistics, indices and scalars usually look like beside a first input. */
static tk_shape guess_shape_beside(tk_sweeper *sweeper, tk_shape first) {
    enum { SPARE_LETTER = -TK_SWEEP_LETTERS };
    if (first.rank == 0)
        return first;
    int64_t *last = &first.dims[first.rank - 1];
    switch (below(sweeper, 11)) {
    case 0:
    case 1: return (tk_shape){1, {1}};
    case 2:
    case 3: return (tk_shape){1, {*last}};
    case 4: return (tk_shape){1, {first.dims[below(sweeper, first.rank)]}};
    case 5: return (tk_shape){1, {SPARE_LETTER}};
    case 6: return (tk_shape){2, {*last, SPARE_LETTER}};
    case 7: *last = 1; break;
    case 8: first.rank--; break;
    default: break;
    }
    return first;
}

static void guess_shapes(tk_sweeper *sweeper, tk_drawn_case *drawn) {
    static const size_t ranks[] = {3, 3, 4, 4, 4, 5};
    tk_sweep_input *first = drawn->inputs, *end = first + drawn->input_count;
    bool is_free = true;
    for (tk_sweep_input *input = first; input < end; input++)
        is_free &= !input->has_shape && input->format == TK_FORMAT_ND;
    size_t rank = is_free && below(sweeper, 2) ? ANY_OF(sweeper, ranks) : 0;
    bool differ = below(sweeper, 3);

    for (tk_sweep_input *input = first; input < end; input++) {
        if (input->has_shape)
            continue;
        if (rank)
            input->shape.rank = rank;
        if (input > first && input[-1].operand == input->operand) {
            input->shape = input[-1].shape;
            input->has_shape = input[-1].has_shape;
        } else if (input->operand >= tk_op_input_count(sweeper->op)) {
            input->shape = first->shape;
        } else if (reads_values(sweeper, input)) {
            input->shape = guess_shape_of_values(sweeper, first->shape.rank);
            input->has_shape = true;
        } else if (input > first && differ && input->format == TK_FORMAT_ND) {
            /* Neighbours are often alike, as a scale and its bias are. */
            input->shape = input > first + 1 && below(sweeper, 2) ? input[-1].shape
                                                                  : guess_shape_beside(sweeper, first->shape);
            input->has_shape = true;
        }
    }
}

/* ---- Lengths ---- */

static size_t list_letters(const tk_drawn_case *drawn, size_t letters[TK_SWEEP_LETTERS]) {
    uint32_t seen = 0;
    size_t count = 0;
    for (size_t i = 0; i < drawn->input_count; i++)
        for (size_t axis = 0; axis < drawn->inputs[i].shape.rank; axis++) {
            int64_t letter = -1 - drawn->inputs[i].shape.dims[axis];
            if (letter >= 0 && !(seen >> letter & 1)) {
                seen |= UINT32_C(1) << letter;
                letters[count++] = (size_t)letter;
            }
        }
    return count;
}

/* The product of what is not 0. It stops at UINT64_MAX. */
static uint64_t times(uint64_t product, int64_t length) {
    return __builtin_mul_overflow(product, (uint64_t)TK_MAX(length, 1), &product) ? UINT64_MAX : product;
}

static uint64_t extent_of(const tk_drawn_case *drawn, size_t input) {
    tk_shape shape = tk_drawn_input(drawn, input).shape;
    uint64_t product = 1;
    for (size_t axis = 0; axis < shape.rank; axis++)
        product = times(product, shape.dims[axis]);
    return product;
}

static bool is_within_bounds(const tk_sweeper *sweeper, const tk_drawn_case *drawn, const size_t *letters,
                             size_t count) {
    uint64_t product = 1;
    for (size_t i = 0; i < count; i++)
        product = times(product, drawn->lengths[letters[i]]);
    for (size_t i = 0; i < drawn->input_count; i++)
        if (extent_of(drawn, i) > sweeper->most_elements)
            return false;
    return product <= MOST_PRODUCT;
}

/* Around where a count of elements, or of their bytes, outgrows a type. */
static uint64_t draw_huge(tk_sweeper *sweeper) {
    static const unsigned powers[] = {15, 16, 24, 29, 30, 31, 31, 31, 32, 32, 32, 32, 33};
    uint64_t edge = UINT64_C(1) << ANY_OF(sweeper, powers);
    switch (below(sweeper, 6)) {
    case 0: return edge + 2 + below(sweeper, UINT64_C(2) << below(sweeper, 20));
    case 1: return edge - 2 - below(sweeper, UINT64_C(2) << below(sweeper, 14));
    case 2: return 1 + below(sweeper, UINT64_C(2) << below(sweeper, 34));
    default: return edge - 1 + below(sweeper, 3);
    }
}

/* Gives `letter` the length at which the largest input that has it has about that many elements. */
static void stretch(tk_sweeper *sweeper, tk_drawn_case *drawn, size_t letter, uint64_t elements) {
    uint64_t rest = 1;
    drawn->lengths[letter] = 1;
    for (size_t i = 0; i < drawn->input_count; i++)
        for (size_t axis = 0; axis < drawn->inputs[i].shape.rank; axis++)
            if (drawn->inputs[i].shape.dims[axis] == -1 - (int64_t)letter)
                rest = TK_MAX(rest, extent_of(drawn, i));
    bool rounds_up = elements % rest && (elements < rest || below(sweeper, 2));
    drawn->lengths[letter] = (int64_t)(elements / rest + rounds_up);
}

static void push_lengths(tk_sweeper *sweeper, tk_drawn_case *drawn, const size_t *letters, size_t count) {
    enum { KEPT, SOME_EDGES, POWERS_OF_TWO, ONES, WAYS };
    uint64_t way = below(sweeper, WAYS);
    for (size_t i = 0; i < count; i++) {
        int64_t *length = &drawn->lengths[letters[i]];
        if (way == SOME_EDGES && below(sweeper, 2))
            *length = (int64_t)tk_sweep_draw_length(sweeper);
        else if (way == POWERS_OF_TWO)
            *length = INT64_C(1) << below(sweeper, 1 + 34 / count);
        else if (way == ONES)
            *length = 1;
    }
    size_t leader = letters[below(sweeper, count)];
    if (below(sweeper, 2))
        drawn->lengths[leader] = (int64_t)tk_sweep_draw_length(sweeper);
    else
        stretch(sweeper, drawn, leader, draw_huge(sweeper));
}

static void vary_lengths(tk_sweeper *sweeper, tk_drawn_case *drawn) {
    size_t letters[TK_SWEEP_LETTERS], count = list_letters(drawn, letters);
    int64_t before[TK_SWEEP_LETTERS];
    memcpy(before, drawn->lengths, sizeof before);
    for (int tries = 0; count > 0 && tries < TRIES; tries++) {
        push_lengths(sweeper, drawn, letters, count);
        if (is_within_bounds(sweeper, drawn, letters, count))
            return;
        memcpy(drawn->lengths, before, sizeof before);
    }
}

/* Lengths that few operators refuse, unless the caller has given some. */
static void settle_lengths(tk_sweeper *sweeper, tk_drawn_case *drawn) {
    static const int64_t modest[] = {1, 2, 3, 4, 8, 16, 32, 64, 128};
    size_t letters[TK_SWEEP_LETTERS], count = list_letters(drawn, letters);
    for (size_t i = 0; i < count; i++) {
        int64_t *length = &drawn->lengths[letters[i]];
        *length = letters[i] < sweeper->given_count ? sweeper->given_lengths[letters[i]] : 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (letters[i] < sweeper->given_count)
            continue;
        drawn->lengths[letters[i]] = ANY_OF(sweeper, modest);
        if (!is_within_bounds(sweeper, drawn, letters, count))
            drawn->lengths[letters[i]] = 1;
    }
}

/* ---- Models ---- */

/* Keeps the dtypes that were drawn, so that shapes which one signature took are tried with the others. */
static void borrow_shapes(tk_drawn_case *drawn, const tk_drawn_case *model) {
    for (size_t i = 0; i < drawn->input_count; i++)
        for (size_t j = 0; j < model->input_count && !drawn->inputs[i].has_shape; j++)
            if (model->inputs[j].operand == drawn->inputs[i].operand &&
                model->inputs[j].format == drawn->inputs[i].format) {
                drawn->inputs[i].shape = model->inputs[j].shape;
                drawn->inputs[i].has_shape = true;
            }
}

bool tk_survey_draw(tk_sweeper *sweeper, uint64_t seed) {
    tk_drawn_case *drawn = &sweeper->current;
    sweeper->state = ~seed;
    const tk_drawn_case *model =
        sweeper->model_count ? sweeper->models[below(sweeper, sweeper->model_count)] : NULL;
    sweeper->is_exploring = !model || below(sweeper, 4) == 0;
    if (!sweeper->is_exploring) {
        memcpy(drawn, model, tk_drawn_size(model));
        drawn->platform = below(sweeper, sweeper->options.platform_count);
        vary_lengths(sweeper, drawn);
        return true;
    }

    if (!tk_sweep_draw(sweeper, seed))
        return false;
    bool is_as_given = seed == sweeper->options.seed && sweeper->given_count > 0;
    if (model && below(sweeper, 3) == 0)
        borrow_shapes(drawn, model);
    guess_shapes(sweeper, drawn);
    guess_attrs(sweeper, drawn);
    settle_lengths(sweeper, drawn);
    /* The operator may refuse whatever is modest. */
    if (!model && !is_as_given && below(sweeper, 4) == 0)
        vary_lengths(sweeper, drawn);
    return true;
}

void tk_survey_learn(tk_sweeper *sweeper) {
    if (!sweeper->is_exploring)
        return;
    tk_allocator allocator = tk_allocator_or_default(sweeper->options.allocator);
    tk_drawn_case *model = tk_alloc(&allocator, 1, tk_drawn_size(&sweeper->current));
    if (!model) {
        sweeper->status = TK_FAIL_NO_MEMORY(&sweeper->error);
        return;
    }
    size_t slot =
        sweeper->model_count < TK_SURVEY_MODELS ? sweeper->model_count++ : below(sweeper, TK_SURVEY_MODELS);
    tk_free(&allocator, sweeper->models[slot]);
    sweeper->models[slot] = memcpy(model, &sweeper->current, tk_drawn_size(&sweeper->current));
}
