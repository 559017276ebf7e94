/* The operators that broadcast and promote: arithmetic, comparison and Select. */
#include "ops/elementwise.h"

static tk_status run(tk_core *core, const tk_args *args, const tk_broadcast *plan) {
    tk_loop_kind function = (tk_loop_kind)tk_builtin_variant(args->context);
    const tk_map map = {.kind = function,
                        .inputs = function == TK_LOOP_SELECT_BY_BOOLS ? 3 : 2,
                        .has_condition = function == TK_LOOP_SELECT_BY_BOOLS,
                        .gives_bool = function == TK_LOOP_EQUAL || function == TK_LOOP_LESS,
                        .plan = plan};
    return tk_run_map(core, args, &map);
}

static tk_status run_dense(tk_core *core, const tk_args *args) {
    return run(core, args, NULL);
}

static tk_status run_broadcast(tk_core *core, const tk_args *args) {
    return run(core, args, &((const tk_broadcast_data *)args->data)->plan);
}

static const tk_builtin_mode modes[] = {
    [TK_MODE_DENSE] = {.name = "DENSE", .data = &tk_dense_struct, .run = run_dense},
    [TK_MODE_BROADCAST] = {.name = "BROADCAST", .data = &tk_broadcast_struct, .run = run_broadcast},
};

static const tk_operand promoted_output[] = {{.name = "y", .like = "x1", .follow = TK_FOLLOW_DTYPE}};
static const tk_operand bool_output[] = {{.name = "y", .dtype_set = TK_BOOLS}};

#define PROMOTED(label, set)                                                                                 \
    { .name = (label), .dtype_set = (set), .promoted = true }
#define PAIR(set) PROMOTED("x1", set), PROMOTED("x2", set)

#define OPERATOR(label, function, set, output, text, ...)                                                    \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = TK_ITEMS(tk_operand, __VA_ARGS__),                                                \
                 .outputs = TK_ALL(output),                                                                  \
                 .infer = tk_infer_broadcast,                                                                \
                 .tiling = tk_tile_broadcast},                                                               \
        .dtypes = (set), .modes = TK_ALL(modes), .variant = (function)                                       \
    }

#define BINARY(label, function, set, text) OPERATOR(label, function, set, promoted_output, text, PAIR(set))
#define COMPARISON(label, function, set, text) OPERATOR(label, function, set, bool_output, text, PAIR(set))

static const tk_builtin members[] = {
    BINARY("Add", TK_LOOP_ADD, TK_NUMBERS | TK_BOOLS, "x1 + x2; for bools, or"),
    BINARY("Sub", TK_LOOP_SUB, TK_NUMBERS, "x1 - x2"),
    BINARY("Mul", TK_LOOP_MUL, TK_NUMBERS | TK_BOOLS, "x1 * x2; for bools, and"),
    BINARY("Div", TK_LOOP_DIV, TK_FLOATS | TK_COMPLEXES, "x1 / x2; cast integers to a float first"),
    BINARY("Maximum", TK_LOOP_MAX, TK_REALS | TK_BOOLS, "The larger of x1 and x2, or NaN if either is"),
    BINARY("Minimum", TK_LOOP_MIN, TK_REALS | TK_BOOLS, "The smaller of x1 and x2, or NaN if either is"),
    COMPARISON("Equal", TK_LOOP_EQUAL, TK_NUMBERS | TK_BOOLS, "x1 == x2"),
    COMPARISON("Less", TK_LOOP_LESS, TK_REALS | TK_BOOLS, "x1 < x2"),
    OPERATOR("Select", TK_LOOP_SELECT_BY_BOOLS, TK_NUMBERS | TK_BOOLS, promoted_output,
             "x1 where the condition holds, and x2 elsewhere", {.name = "condition", .dtype_set = TK_BOOLS},
             PAIR(TK_NUMBERS | TK_BOOLS)),
};

const tk_builtin_family tk_arithmetic_family = {TK_ALL(members)};
