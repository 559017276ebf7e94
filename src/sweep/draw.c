/* Drawing a case: a platform, a legal signature, and lengths at the edges where tiling goes wrong. */
#include <string.h>

#include "sweep/sweeper.h"

enum { MOST_MEMBERS = 5, SIGNATURE_TRIES = 1024, BLOCK_BITS = 256 };

/* Time goes with elements and, in a kernel that loops over them, with rows. So beside a long letter the rest
 * are few, and rows go just past the 4095 that one copy can take. */
enum { SMALL_CASE = 4096, FEW = 3, MOST_ROWS = 4200 };

typedef struct drawer {
    const tk_op *op;
    const tk_sweep_options *space;
    tk_drawn_case *drawn;
    uint64_t state;
    bool guesses_outputs;
} drawer;

static uint64_t below(drawer *d, uint64_t bound) {
    return tk_sweep_random(&d->state) % bound;
}

static const tk_platform *platform_of(const drawer *d) {
    return &d->space->platforms[d->drawn->platform];
}

/* ---- Inputs ---- */

/* The shape of an input for which none is given: that of the first for which one is, or else drawn letters.
 */
static tk_shape common_shape(drawer *d) {
    for (size_t i = 0; i < d->space->input_count; i++)
        if (d->space->inputs[i].has_shape)
            return d->space->inputs[i].shape;
    static const size_t ranks[] = {1, 1, 1, 2, 2, 2, 2, 3};
    return (tk_shape){ranks[below(d, sizeof ranks / sizeof ranks[0])], {-1, -2, -3, -4, -5}};
}

static size_t count_members(const tk_drawn_case *drawn, size_t operand) {
    size_t count = 0;
    for (size_t i = 0; i < drawn->input_count; i++)
        count += drawn->inputs[i].operand == operand;
    return count;
}

static size_t draw_member_count(drawer *d, size_t operand) {
    tk_presence presence = tk_op_operand(d->op, NULL, operand)->presence;
    if (operand >= tk_op_input_count(d->op))
        return !d->guesses_outputs ? 0 : presence == TK_DYNAMIC ? TK_MAX(count_members(d->drawn, 0), 1) : 1;
    /* Lists mostly go together, member by member. */
    for (size_t earlier = 0; presence == TK_DYNAMIC && d->space->plan_only && earlier < operand; earlier++)
        if (tk_op_input(d->op, earlier)->presence == TK_DYNAMIC && below(d, 8))
            return TK_MAX(count_members(d->drawn, earlier), 1);
    if (presence == TK_DYNAMIC)
        return 1 + below(d, MOST_MEMBERS);
    /* Once inputs are named, an optional one is present only if it is among them. */
    return presence == TK_REQUIRED || (d->space->input_count == 0 && below(d, 2));
}

static void list_inputs(drawer *d) {
    const tk_sweep_options *space = d->space;
    tk_drawn_case *drawn = d->drawn;
    drawn->input_count = 0;
    for (size_t operand = 0; operand < tk_op_input_count(d->op) + tk_op_output_count(d->op); operand++) {
        size_t first = drawn->input_count;
        for (size_t i = 0; i < space->input_count && drawn->input_count < TK_SWEEP_MAX_INPUTS; i++)
            if (space->inputs[i].operand == operand)
                drawn->inputs[drawn->input_count++] = space->inputs[i];
        size_t members = drawn->input_count > first ? 0 : draw_member_count(d, operand);
        while (members-- > 0 && drawn->input_count < TK_SWEEP_MAX_INPUTS)
            drawn->inputs[drawn->input_count++] =
                (tk_sweep_input){.operand = operand, .dtype = TK_DTYPE_UNDEFINED};
    }
}

static tk_dtype draw_from_set(drawer *d, tk_dtype_set set) {
    for (uint64_t skipped = below(d, (uint64_t)__builtin_popcountll(set)); skipped > 0; skipped--)
        set &= set - 1;
    return (tk_dtype)__builtin_ctzll(set);
}

/* Mostly the dtype of `model`, an earlier input, since most operators want that. */
static tk_dtype draw_dtype(drawer *d, const tk_operand *operand, size_t column, const tk_sweep_input *model) {
    if (operand->dtype_count)
        return operand->dtypes[column % operand->dtype_count];
    tk_dtype_set legal = operand->dtype_set ? operand->dtype_set : UINT64_MAX, numbers = 0;
    bool mixes = operand->promoted && below(d, 4) == 0;
    if (model && tk_dtype_set_has(legal, model->dtype) && !mixes)
        return model->dtype;

    for (tk_dtype each = 0; each < TK_DTYPE_LIMIT; each++)
        if (tk_dtype_kind_of(each) != TK_KIND_OPAQUE)
            numbers |= TK_DTYPE_BIT(each);
    if (legal & numbers & d->space->dtypes)
        return draw_from_set(d, legal & numbers & d->space->dtypes);
    return draw_from_set(d, operand->dtype_set & numbers
                                ? legal & numbers
                                : TK_DTYPE_BIT(TK_FLOAT16) | TK_DTYPE_BIT(TK_FLOAT32));
}

static tk_format draw_format(drawer *d, const tk_operand *operand, size_t column,
                             const tk_sweep_input *model) {
    if (operand->format_count)
        return operand->formats[column % operand->format_count];
    if (operand->format_list_count)
        return operand->format_list[below(d, operand->format_list_count)];
    return operand->like && model ? model->format : TK_FORMAT_ND;
}

static bool offers_formats(const tk_operand *operand) {
    for (size_t i = 0; i < operand->format_count; i++)
        if (operand->formats[i] != TK_FORMAT_ND)
            return true;
    return operand->format_list_count > 1;
}

/* The earlier input that input `i` should agree with: a member of its list, what it is like, or the first. */
static const tk_sweep_input *model_of(const drawer *d, size_t i, const char *like) {
    const tk_sweep_input *inputs = d->drawn->inputs;
    for (size_t j = 0; j < i; j++)
        if (inputs[j].operand == inputs[i].operand ||
            (like && strcmp(like, tk_op_operand(d->op, NULL, inputs[j].operand)->name) == 0))
            return &inputs[j];
    return i > 0 ? &inputs[0] : NULL;
}

static bool has_wanted_dtype(const drawer *d) {
    return !d->space->dtypes || d->drawn->input_count == 0 ||
           tk_dtype_set_has(d->space->dtypes, d->drawn->inputs[0].dtype);
}

/* False if the signature that was drawn goes against the wanted dtypes, or against one that an input was
 * given. */
static bool draw_signature(drawer *d) {
    size_t column = below(d, UINT32_MAX);
    bool agrees = true;
    for (size_t i = 0; i < d->drawn->input_count; i++) {
        tk_sweep_input *input = &d->drawn->inputs[i];
        const tk_operand *operand = tk_op_operand(d->op, platform_of(d)->name, input->operand);
        const tk_sweep_input *model = model_of(d, i, operand->like);
        tk_dtype dtype = model && model->operand == input->operand && !operand->promoted
                             ? model->dtype
                             : draw_dtype(d, operand, column, model);
        if (input->dtype == TK_DTYPE_UNDEFINED)
            input->dtype = dtype;
        agrees &= input->dtype == dtype || operand->dtype_count == 0;
        if (!input->has_format)
            input->format = draw_format(d, operand, column, model);
        /* Where there is a choice, a case that is to be repeated must state even ND. */
        input->has_format |= offers_formats(operand);
    }
    return agrees && has_wanted_dtype(d);
}

static void give_shapes(drawer *d) {
    tk_shape common = common_shape(d);
    for (size_t i = 0; i < d->drawn->input_count; i++) {
        tk_sweep_input *input = &d->drawn->inputs[i];
        if (input->has_shape)
            continue;
        input->shape = common;
        const char *axes = tk_format_name(input->format);
        if (input->format != TK_FORMAT_ND && axes[strspn(axes, "NCDHWL")] == '\0' &&
            common.rank != strlen(axes))
            input->shape = (tk_shape){strlen(axes), {-1, -2, -3, -4, -5}};
    }
}

/* ---- Lengths ---- */

static uint64_t prime_from(uint64_t number) {
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0) {
            number++;
            divisor = 1;
        }
    return number;
}

static uint64_t around(drawer *d, uint64_t length) {
    return length - 1 + below(d, 3);
}

enum {
    EMPTY,
    ONE,
    TINY,
    BLOCKS,
    REPEATS,
    TILES,
    CORES,
    CORE_BLOCKS,
    SMALL_PRIME,
    PRIME,
    LARGE,
    LENGTH_KINDS
};

static uint64_t draw_length(drawer *d, uint64_t kind) {
    unsigned bits = tk_dtype_bits(d->drawn->inputs[0].dtype);
    uint64_t block = bits ? BLOCK_BITS / bits : 1, cores = platform_of(d)->vector_cores;
    uint64_t tile = d->space->tile ? d->space->tile : block * 16 << below(d, 6),
             most = d->space->max_elements;
    switch (kind) {
    case EMPTY: return 0;
    case ONE: return 1;
    case TINY: return 2 + below(d, 6);
    case BLOCKS: return around(d, block * (1 + below(d, 3)));
    case REPEATS: return around(d, block * 8 * (1 + below(d, 2)));
    case TILES: return around(d, tile * (1 + below(d, 2)));
    case CORES: return around(d, cores * (1 + below(d, 2)));
    case CORE_BLOCKS: return around(d, cores * block * (1 + below(d, 8)));
    case SMALL_PRIME: return prime_from(2 + below(d, 250));
    case PRIME: return prime_from(250 + below(d, 10000));
    default: return d->space->tile && below(d, 2) ? around(d, cores * tile) : most - below(d, most / 2 + 1);
    }
}

uint64_t tk_sweep_draw_length(tk_sweeper *sweeper) {
    drawer d = {sweeper->op, &sweeper->options, &sweeper->current, .state = tk_sweep_random(&sweeper->state)};
    return draw_length(&d, below(&d, LENGTH_KINDS));
}

/* How many times longer the letter could get before an input has more than `most` elements. */
static uint64_t room_for(const drawer *d, int64_t letter, uint64_t most) {
    uint64_t room = most;
    for (size_t i = 0; i < d->drawn->input_count; i++) {
        const tk_shape *shape = &d->drawn->inputs[i].shape;
        uint64_t left = most, uses = 0;
        for (size_t axis = 0; axis < shape->rank; axis++) {
            int64_t dim = shape->dims[axis], length = dim < 0 ? d->drawn->lengths[-1 - dim] : dim;
            left /= length > 0 ? (uint64_t)length : 1;
            uses += dim == -1 - letter;
        }
        if (uses > 1)
            left = left ? UINT64_C(1) << (uint64_t)(63 - __builtin_clzll(left)) / uses : 0;
        if (uses > 0 && left < room)
            room = left;
    }
    return room;
}

/* One letter takes each kind of length in turn, from seed to seed. The rest fit in around it. */
static void draw_lengths(drawer *d) {
    int64_t letters[TK_SWEEP_LETTERS], *lengths = d->drawn->lengths;
    size_t count = 0;
    memset(lengths, 0, sizeof d->drawn->lengths);
    for (size_t i = 0; i < d->drawn->input_count; i++)
        for (size_t axis = d->drawn->inputs[i].shape.rank; axis-- > 0;) {
            int64_t letter = -1 - d->drawn->inputs[i].shape.dims[axis];
            if (letter >= 0 && lengths[letter] == 0) {
                lengths[letter] = 1;
                letters[count++] = letter;
            }
        }

    size_t leader = count && below(d, 2) ? below(d, count) : 0;
    for (size_t i = 0; i < count; i++) {
        int64_t letter = letters[(leader + i) % count];
        uint64_t most = d->space->max_elements, led = FEW * (uint64_t)lengths[letters[leader]];
        uint64_t cap = i > 0 ? SMALL_CASE + led : leader > 0 ? MOST_ROWS : most;
        uint64_t room = room_for(d, letter, cap < most ? cap : most);
        uint64_t kind = i == 0        ? d->drawn->seed % LENGTH_KINDS
                        : below(d, 2) ? TINY
                                      : ONE + below(d, SMALL_PRIME);
        uint64_t length = draw_length(d, kind);
        lengths[letter] = (int64_t)(length <= room ? length : room ? 1 + below(d, room) : 1);
    }
}

/* ---- A whole case ---- */

/* An attribute that is given several times takes one of those values. */
static void draw_attrs(drawer *d) {
    const tk_attr *given = d->space->attrs;
    tk_drawn_case *drawn = d->drawn;
    uint64_t values_seen[TK_OP_MAX_ATTRS] = {0};
    drawn->attr_count = 0;
    for (size_t i = 0; i < d->space->attr_count; i++) {
        size_t slot = 0;
        while (slot < drawn->attr_count && strcmp(drawn->attrs[slot].name, given[i].name) != 0)
            slot++;
        if (slot < TK_OP_MAX_ATTRS && below(d, ++values_seen[slot]) == 0) {
            drawn->attrs[slot] = given[i];
            drawn->attr_count += slot == drawn->attr_count;
        }
    }
}

static bool may_be_deterministic(const tk_op *op) {
    const tk_template *tpl = tk_op_template(op);
    for (size_t i = 0; tpl && tk_template_selection(tpl, i); i++)
        if (tk_template_selection(tpl, i)->deterministic)
            return true;
    return tk_op_determinism(op) == TK_DETERMINISM_SUPPORTED;
}

bool tk_sweep_draw(tk_sweeper *sweeper, uint64_t seed) {
    const tk_sweep_options *space = &sweeper->options;
    tk_drawn_case *drawn = &sweeper->current;
    drawer d = {sweeper->op, space, drawn, seed, sweeper->guesses_outputs};
    drawn->seed = seed;
    drawn->deterministic = (below(&d, 2) && may_be_deterministic(d.op)) || space->deterministic;
    drawn->platform = below(&d, space->platform_count);
    draw_attrs(&d);
    bool agrees = false;
    for (int tries = 0; !agrees && tries < SIGNATURE_TRIES; tries++) {
        list_inputs(&d);
        agrees = draw_signature(&d);
    }
    give_shapes(&d);
    draw_lengths(&d);
    return has_wanted_dtype(&d);
}

tk_tensor_info tk_drawn_input(const tk_drawn_case *drawn, size_t input) {
    const tk_sweep_input *given = &drawn->inputs[input];
    tk_shape shape = given->shape;
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (shape.dims[axis] < 0)
            shape.dims[axis] = drawn->lengths[-1 - shape.dims[axis]];
    return (tk_tensor_info){given->dtype, given->format, given->format, shape, shape};
}
