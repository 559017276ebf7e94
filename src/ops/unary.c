/* The operators of one element: signs, roots, transcendentals, activations and Cast. */
#include <string.h>

#include "ops/elementwise.h"

static tk_status tile(tk_tiling *tiling, tk_error *error) {
    return tk_tile_dense(tiling, 0, error);
}

static tk_status run(tk_core *core, const tk_args *args) {
    return tk_run_map(core, args,
                      &(tk_map){.kind = (tk_loop_kind)tk_builtin_variant(args->context), .inputs = 1});
}

static const tk_builtin_mode modes[] = {{.name = "DENSE", .data = &tk_dense_struct, .run = run}};

/* ---- Gelu ---- */

static tk_status run_gelu_tanh(tk_core *core, const tk_args *args) {
    return tk_run_map(core, args, &(tk_map){.kind = TK_LOOP_GELU_TANH, .inputs = 1});
}

static const tk_builtin_mode gelu_modes[] = {
    {.name = "ERF", .data = &tk_dense_struct, .run = run},
    {.name = "TANH", .data = &tk_dense_struct, .run = run_gelu_tanh}};

static const char *const approximations[] = {"none", "tanh"};

static const tk_attr_desc gelu_attrs[] = {{.attr = TK_STRING_ATTR("approximate", "none"),
                                           .summary = "tanh gives the usual approximation",
                                           .choices = TK_ALL(approximations)}};

static tk_status tile_gelu(tk_tiling *tiling, tk_error *error) {
    return tk_tile_dense(tiling, strcmp(tk_tiling_attr_at(tiling, 0)->string, "tanh") == 0, error);
}

/* ---- Cast ---- */

static tk_status infer_cast(tk_tiling *tiling, tk_error *error) {
    tk_dtype dtype = tk_tiling_attr_at(tiling, 0)->dtype;
    char known[256];
    if (!tk_dtype_set_has(TK_NUMBERS | TK_BOOLS, dtype))
        return TK_FAIL(error, TK_MISMATCH, "cannot cast to %s; dtype may be %s", tk_dtype_name(dtype),
                       tk_dtype_set_text(TK_NUMBERS | TK_BOOLS, known, sizeof known));
    tk_tiling_infer_output(tiling, 0)->dtype = dtype;
    return TK_OK;
}

/* ---- The family ---- */

static const tk_operand same_output[] = {{.name = "y", .like = "x"}};

/* The vendor's trigonometry also takes integers, and gives float32 for them. */
static const tk_operand angle_input[] = {
    {.name = "x",
     .dtypes = TK_ITEMS(tk_dtype, TK_FLOAT32, TK_FLOAT16, TK_BFLOAT16, TK_FLOAT64, TK_INT32, TK_INT64)}};
static const tk_operand angle_output[] = {
    {.name = "y",
     .like = "x",
     .dtypes = TK_ITEMS(tk_dtype, TK_FLOAT32, TK_FLOAT16, TK_BFLOAT16, TK_FLOAT64, TK_FLOAT32, TK_FLOAT32)}};

#define INPUT(set) TK_ITEMS(tk_operand, {.name = "x", .dtype_set = (set)})

#define UNARY(label, function, set, text)                                                                    \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = INPUT(set),                                                                       \
                 .outputs = TK_ALL(same_output),                                                             \
                 .tiling = tile},                                                                            \
        .dtypes = (set), .modes = TK_ALL(modes), .variant = (function)                                       \
    }

#define OF_ANGLE(label, function, text)                                                                      \
    {                                                                                                        \
        .desc = {.name = (label),                                                                            \
                 .summary = (text),                                                                          \
                 .inputs = TK_ALL(angle_input),                                                              \
                 .outputs = TK_ALL(angle_output),                                                            \
                 .tiling = tile},                                                                            \
        .dtypes = TK_FLOATS | TK_SET2(TK_INT32, TK_INT64), .modes = TK_ALL(modes), .variant = (function)     \
    }

static const tk_builtin members[] = {
    UNARY("Abs", TK_LOOP_ABS, TK_REALS, "The magnitude of x"),
    UNARY("Neg", TK_LOOP_NEG, TK_NUMBERS, "-x"),
    UNARY("Square", TK_LOOP_SQUARE, TK_NUMBERS, "x * x"),
    UNARY("Relu", TK_LOOP_RELU, TK_REALS, "The larger of x and 0"),
    UNARY("Sqrt", TK_LOOP_SQRT, TK_FLOATS, "The square root of x"),
    UNARY("Rsqrt", TK_LOOP_RSQRT, TK_FLOATS, "1 / sqrt(x)"),
    UNARY("Exp", TK_LOOP_EXP, TK_FLOATS, "e to the power of x"),
    UNARY("Log", TK_LOOP_LOG, TK_FLOATS, "The natural logarithm of x"),
    UNARY("Tanh", TK_LOOP_TANH, TK_FLOATS, "The hyperbolic tangent of x"),
    UNARY("Sigmoid", TK_LOOP_SIGMOID, TK_FLOATS, "1 / (1 + exp(-x))"),
    OF_ANGLE("Sin", TK_LOOP_SIN, "The sine of x"),
    OF_ANGLE("Cos", TK_LOOP_COS, "The cosine of x"),
    OF_ANGLE("Tan", TK_LOOP_TAN, "The tangent of x"),
    {.desc = {.name = "Gelu",
              .summary = "x * (1 + erf(x / sqrt(2))) / 2",
              .inputs = INPUT(TK_FLOATS),
              .outputs = TK_ALL(same_output),
              .attrs = TK_ALL(gelu_attrs),
              .tiling = tile_gelu},
     .dtypes = TK_FLOATS,
     .modes = TK_ALL(gelu_modes),
     .variant = TK_LOOP_GELU},
    {.desc = {.name = "Cast",
              .summary = "x as another dtype; an integer one truncates and saturates, and has 0 for NaN",
              .inputs = INPUT(TK_NUMBERS | TK_BOOLS),
              .outputs = TK_ITEMS(tk_operand,
                                  {.name = "y", .like = "x", .follow = TK_FOLLOW_FORMAT | TK_FOLLOW_SHAPE}),
              .attrs = TK_ITEMS(tk_attr_desc, {.attr = TK_DTYPE_ATTR("dtype", TK_FLOAT32),
                                               .summary = "the dtype of y",
                                               .required = true}),
              .infer = infer_cast,
              .tiling = tile},
     .dtypes = TK_NUMBERS | TK_BOOLS,
     .modes = TK_ALL(modes),
     .variant = TK_LOOP_NONE},
};

const tk_builtin_family tk_unary_family = {TK_ALL(members)};
