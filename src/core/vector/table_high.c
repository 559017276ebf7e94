/* The rest of the table: the calls that the device's library builds from others. */
#include "core/vector/table.h"

#define FORMULA (COMPUTES | TK_CALL_NO_OVERLAP)
#define ON_ROWS (ONE_SOURCE | TK_OPERAND_LENGTH | TK_OPERAND_PITCH)

#define ON_MOST(dtypes) .on_910b = (dtypes), .on_310p = (dtypes), .on_950 = (dtypes)
#define FLOATS .on_host = HALF_FLOAT | BF16, ON_MOST(HALF_FLOAT)
#define POWERS                                                                                               \
    .uses_reserve = FAMILY(910B), .on_host = HALF_FLOAT | BF16 | TK_INTEGERS, .on_910b = HALF_FLOAT | S32,   \
    .on_310p = HALF_FLOAT | S32, .on_950 = MOVABLE | BF16 | I8

#define BY_LANES(kind)                                                                                       \
    .run = tk_run_lanewise, .loop = TK_LOOP_##kind, .traits = BARRIERS, .count_only_on = EVERY_FAMILY
#define PARTS(narrow, ...)                                                                                   \
    .scratch = tk_scratch_in_parts, .parts = {.for_16_bits = (narrow), .for_32_bits = __VA_ARGS__}

static const char *const reducers[] = {"sum", "mean", "max", "min", "product"};
static const char *const softmax_parts[] = {"values", "largest", "sum"};

// clang-format off
static const tk_vector_row rows[] = {
    [TK_VECTOR_FLOOR] = {
        {.name = "floor", .device_name = "Floor", .summary = "the whole number at or below",
         .operands = ONE_SOURCE, .rules = FORMULA,
         .on_host = TK_FLOATS, ON_MOST(HALF_FLOAT), .on_310b = HALF_FLOAT},
        BY_LANES(FLOOR), PARTS(1, 0)},
    [TK_VECTOR_CEIL] = {
        {.name = "ceil", .device_name = "Ceil", .summary = "the whole number at or above",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS, .on_310b = HALF_FLOAT},
        BY_LANES(CEIL), PARTS(1, 0)},
    [TK_VECTOR_ROUND] = {
        {.name = "round", .device_name = "Round", .summary = "the nearest whole number, ties to even",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(RINT), PARTS(1, 0, .is_narrow = true)},
    [TK_VECTOR_TRUNC] = {
        {.name = "trunc", .device_name = "Trunc", .summary = "the whole number toward 0",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(TRUNC), PARTS(1, 0)},
    [TK_VECTOR_FRAC] = {
        {.name = "frac", .device_name = "Frac", .summary = "src0 less its Trunc",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(FRAC), PARTS(2, 0)},
    [TK_VECTOR_SIGN] = {
        {.name = "sign", .device_name = "Sign", .summary = "-1, 0 or 1; 0 for NaN",
         .operands = ONE_SOURCE, .rules = FORMULA,
         .uses_reserve = FAMILY(910B), .on_host = HALF_FLOAT | BF16 | S64, .on_910b = HALF_FLOAT,
         .on_310p = HALF_FLOAT, .on_950 = HALF_FLOAT | S64},
        BY_LANES(SIGN), PARTS(3, 3, .is_narrow = true)},
    [TK_VECTOR_SIN] = {
        {.name = "sin", .device_name = "Sin", .summary = "the sine",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(SIN), PARTS(4, 3, .can_use_source = true)},
    [TK_VECTOR_COS] = {
        {.name = "cos", .device_name = "Cos", .summary = "the cosine",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(COS), PARTS(4, 3, .can_use_source = true)},
    [TK_VECTOR_TAN] = {
        {.name = "tan", .device_name = "Tan", .summary = "the tangent",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(TAN), PARTS(5, 4)},
    [TK_VECTOR_ASIN] = {
        {.name = "asin", .device_name = "Asin", .summary = "the inverse of Sin",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ASIN), PARTS(3, 2)},
    [TK_VECTOR_ACOS] = {
        {.name = "acos", .device_name = "Acos", .summary = "the inverse of Cos",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ACOS), PARTS(3, 2)},
    [TK_VECTOR_ATAN] = {
        {.name = "atan", .device_name = "Atan", .summary = "the inverse of Tan",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ATAN), PARTS(6, 5)},
    [TK_VECTOR_SINH] = {
        {.name = "sinh", .device_name = "Sinh", .summary = "the hyperbolic sine",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(SINH), PARTS(2, 1)},
    [TK_VECTOR_COSH] = {
        {.name = "cosh", .device_name = "Cosh", .summary = "the hyperbolic cosine",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(COSH), PARTS(3, 2)},
    [TK_VECTOR_TANH] = {
        {.name = "tanh", .device_name = "Tanh", .summary = "the hyperbolic tangent",
         .operands = ONE_SOURCE, .rules = FORMULA, .on_host = TK_FLOATS, ON_MOST(HALF_FLOAT)},
        BY_LANES(TANH), PARTS(2, 1)},
    [TK_VECTOR_ASINH] = {
        {.name = "asinh", .device_name = "Asinh", .summary = "the inverse of Sinh",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ASINH), PARTS(3, 3)},
    [TK_VECTOR_ACOSH] = {
        {.name = "acosh", .device_name = "Acosh", .summary = "the inverse of Cosh",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ACOSH), PARTS(2, 1)},
    [TK_VECTOR_ATANH] = {
        {.name = "atanh", .device_name = "Atanh", .summary = "the inverse of Tanh",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ATANH), PARTS(2, 1)},
    [TK_VECTOR_ERF] = {
        {.name = "erf", .device_name = "Erf", .summary = "the error function",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ERF), PARTS(4, 3)},
    [TK_VECTOR_ERFC] = {
        {.name = "erfc", .device_name = "Erfc", .summary = "1 - Erf",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(ERFC), PARTS(6, 5)},
    [TK_VECTOR_LOG2] = {
        {.name = "log2", .device_name = "Log2", .summary = "the logarithm to base 2",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(LOG2), PARTS(1, 0)},
    [TK_VECTOR_LOG10] = {
        {.name = "log10", .device_name = "Log10", .summary = "the logarithm to base 10",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(LOG10)},
    [TK_VECTOR_SIGMOID] = {
        {.name = "sigmoid", .device_name = "Sigmoid", .summary = "1 / (1 + exp(-src0))",
         .operands = ONE_SOURCE, .rules = FORMULA,
         .on_host = TK_FLOATS, ON_MOST(HALF_FLOAT), .on_910a = HALF_FLOAT},
        BY_LANES(SIGMOID), PARTS(1, 1, .is_narrow = true)},
    [TK_VECTOR_SILU] = {
        {.name = "silu", .device_name = "Silu", .summary = "src0 times its Sigmoid",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(SILU)},
    [TK_VECTOR_SWISH] = {
        {.name = "swish", .device_name = "Swish", .summary = "src0 / (1 + exp(-scalar times src0))",
         .operands = WITH_SCALAR, .rules = FORMULA, FLOATS},
        BY_LANES(SWISH)},
    [TK_VECTOR_GELU] = {
        {.name = "gelu", .device_name = "Gelu", .summary = "Gelu's approximation by Tanh",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(GELU_TANH), PARTS(2, 2, .is_narrow = true)},
    [TK_VECTOR_FASTER_GELU] = {
        {.name = "faster_gelu", .device_name = "FasterGelu", .summary = "Swish with a scalar of 1.702",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(FASTER_GELU), PARTS(1, 1, .is_narrow = true)},
    [TK_VECTOR_FASTER_GELU_V2] = {
        {.name = "faster_gelu_v2", .device_name = "FasterGeluV2", .summary = "Gelu, with a parabola for Erf",
         .operands = ONE_SOURCE, .rules = FORMULA, FLOATS},
        BY_LANES(FASTER_GELU_V2), PARTS(3, 3, .is_narrow = true)},
    [TK_VECTOR_POWER] = {
        {.name = "power", .device_name = "Power", .summary = "src0 to the power of src1",
         .operands = TWO_SOURCES, .rules = FORMULA, POWERS},
        BY_LANES(POWER), PARTS(7, 4)},
    [TK_VECTOR_POWERS] = {
        {.name = "powers", .device_name = "Power", .summary = "src0 to the power of scalar",
         .operands = WITH_SCALAR, .rules = FORMULA, POWERS},
        BY_LANES(POWER), PARTS(7, 5)},
    [TK_VECTOR_RPOWERS] = {
        {.name = "rpowers", .device_name = "Power", .summary = "scalar to the power of src0",
         .operands = WITH_SCALAR, .rules = FORMULA, POWERS},
        BY_LANES(POWER_OF), PARTS(7, 5)},
    [TK_VECTOR_FMOD] = {
        {.name = "fmod", .device_name = "Fmod",
         .summary = "the remainder of src0 / src1, with the sign of src0",
         .operands = TWO_SOURCES, .rules = FORMULA, FLOATS},
        BY_LANES(FMOD), PARTS(4, 0)},
    [TK_VECTOR_BIT_XOR] = {
        {.name = "bit_xor", .device_name = "Xor", .summary = "bitwise exclusive or",
         .operands = TWO_SOURCES, .rules = FORMULA,
         .on_host = TK_INTEGERS, ON_MOST(I16), .on_310b = I16},
        BY_LANES(XOR), PARTS(1, 1, .is_narrow = true)},
    [TK_VECTOR_BROADCAST_ROWS] = {
        {.name = "broadcast_rows", .device_name = "Broadcast",
         .summary = "each of count rows of length elements, repeated to fill pitch; dst may be src0",
         .operands = ON_ROWS,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16 | I8, .on_310p = MOVABLE | I8,
         .on_950 = MOVABLE | BF16 | I8 | I64 | TK_BOOLS},
        .run = tk_run_broadcast, .traits = BARRIERS, .scratch = tk_scratch_of_broadcast},
    [TK_VECTOR_REDUCE_ROWS] = {
        {.name = "reduce_rows", .device_name = "ReduceAR",
         .summary = "an element for each of count rows, which have length elements and are pitch apart",
         .operands = ON_ROWS | TK_OPERAND_MODE, MODES("Reducer", reducers),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | I8 | S32, .on_310p = HALF_FLOAT,
         .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_reduce_rows, .traits = BARRIERS, .scratch = tk_scratch_of_rows},
    [TK_VECTOR_REDUCE_COLUMNS] = {
        {.name = "reduce_columns", .device_name = "ReduceRA",
         .summary = "an element for each column of such rows",
         .operands = ON_ROWS | TK_OPERAND_MODE, MODES("Reducer", reducers),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | I8 | S32, .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_reduce_columns, .traits = BARRIERS, .scratch = tk_scratch_of_columns},
    [TK_VECTOR_SUM_ROWS] = {
        {.name = "sum_rows", .device_name = "Sum", .summary = "as ReduceAR, which takes more scratch",
         .operands = ON_ROWS | TK_OPERAND_MODE, .mode_type = "Reducer", .modes = reducers, .mode_count = 2,
         FLOATS},
        .run = tk_run_reduce_rows, .traits = BARRIERS, .scratch = tk_scratch_of_sums},
    [TK_VECTOR_TRANSPOSE] = {
        {.name = "transpose", .device_name = "Transpose",
         .summary = "the columns of such rows, as packed rows",
         .operands = ON_ROWS, .rules = TK_CALL_NO_OVERLAP,
         .on_host = TK_REALS | TK_BOOLS, ON_MOST(MOVABLE | I8), .on_310b = MOVABLE},
        .run = tk_run_transpose, .traits = BARRIERS},
    [TK_VECTOR_SOFTMAX] = {
        {.name = "softmax", .device_name = "SoftMax",
         .summary = "exp(src0 - largest) / sum in each such row; or a block of its largest, or of that sum",
         .operands = ON_ROWS | TK_OPERAND_MODE, MODES("SoftmaxPart", softmax_parts),
         FLOATS, .on_310b = HALF_FLOAT},
        .run = tk_run_softmax, .traits = BARRIERS, .scratch = tk_scratch_of_softmax},
};
// clang-format on

const tk_vector_row *tk_high_level_row_at(tk_vector_op op) {
    return (size_t)op < TK_COUNT_OF(rows) && rows[op].call.name ? &rows[op] : NULL;
}
