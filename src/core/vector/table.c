/* The table of vector calls. A row is all that the library, the Lua binding, its annotations and the manual
 * know of a call: first what tk_vector_call_at shows, then how it is run. */
#include "core/vector/table.h"

#define ACCUMULATES (COMPUTES | TK_CALL_ACCUMULATES)
#define REDUCES (COMPUTES | TK_CALL_WIDE_STRIDES)
#define REDUCES_ALL (REDUCES | TK_CALL_MANY_REPEATS)
#define PACKS (STRIDED | TK_CALL_MANY_REPEATS | TK_CALL_WIDE_STRIDES | TK_CALL_COUNTS)

static const char *const roundings[] = {"none", "rint", "floor", "ceil", "round", "trunc", "odd", "hybrid"};
static const char *const comparisons[] = {"lt", "gt", "eq", "le", "ge", "ne"};
static const char *const value_orders[] = {"value", "value_index"};
static const char *const orders[] = {"value", "value_index", "index_value", "index"};
static const char *const halves[] = {"first", "second"};
static const char *const patterns[] = {NULL, "even", "odd", "first", "second", "third", "fourth", "all"};

// clang-format off
static const tk_vector_row rows[] = {
    [TK_VECTOR_ADD] = {
        {.name = "add", .device_name = "Add", .summary = "src0 + src1",
         .operands = TWO_SOURCES, .rules = ACCUMULATES,
         .on_host = TK_REALS | C32_C64, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = MOVABLE | BF16 | I64 | I8 | C32_C64, .on_910a = HALF_FLOAT | S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_ADD, .saturating_loop = TK_LOOP_SATURATING_ADD},
    [TK_VECTOR_SUB] = {
        {.name = "sub", .device_name = "Sub", .summary = "src0 - src1",
         .operands = TWO_SOURCES, .rules = ACCUMULATES,
         .on_host = TK_REALS | C32_C64, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = MOVABLE | BF16 | I64 | I8 | C32_C64, .on_910a = HALF_FLOAT | S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_SUB, .saturating_loop = TK_LOOP_SATURATING_SUB},
    [TK_VECTOR_MUL] = {
        {.name = "mul", .device_name = "Mul", .summary = "src0 times src1",
         .operands = TWO_SOURCES, .rules = ACCUMULATES,
         .on_host = TK_REALS | C32_C64, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = MOVABLE | BF16 | I64 | C32_C64, .on_910a = HALF_FLOAT | S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_MUL, .saturating_loop = TK_LOOP_SATURATING_MUL,
        .spreads = TK_SPREADS_AS_PRODUCT},
    [TK_VECTOR_DIV] = {
        {.name = "div", .device_name = "Div", .summary = "src0 / src1; integers round toward 0",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = MOVABLE | I64 | C32_C64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_DIV},
    [TK_VECTOR_MAX] = {
        {.name = "max", .device_name = "Max", .summary = "the larger; NaN if either is, and +0 over -0",
         .operands = TWO_SOURCES, .rules = ACCUMULATES,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = MOVABLE | BF16 | I64 | I8, .on_910a = HALF_FLOAT | S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_MAX},
    [TK_VECTOR_MIN] = {
        {.name = "min", .device_name = "Min", .summary = "the smaller; NaN if either is, and -0 under +0",
         .operands = TWO_SOURCES, .rules = ACCUMULATES,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = MOVABLE | BF16 | I64 | I8, .on_910a = HALF_FLOAT | S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_MIN},
    [TK_VECTOR_BIT_AND] = {
        {.name = "bit_and", .device_name = "And",
         .summary = "bitwise and; except on the 950, 32-bit dtypes count 16-bit lanes",
         .operands = TWO_SOURCES, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_910b = I16 | I32, .on_310p = I16, .on_310b = I16,
         .on_950 = TK_INTEGERS, .on_910a = I16},
        .run = tk_run_lanewise, .loop = TK_LOOP_AND, .traits = TK_COUNTS_HALVES,
        .spreads = TK_SPREADS_AS_AND},
    [TK_VECTOR_BIT_OR] = {
        {.name = "bit_or", .device_name = "Or", .summary = "bitwise or, counted as for And",
         .operands = TWO_SOURCES, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_910b = I16 | I32, .on_310p = I16, .on_310b = I16 | I32,
         .on_950 = TK_INTEGERS, .on_910a = I16},
        .run = tk_run_lanewise, .loop = TK_LOOP_OR, .traits = TK_COUNTS_HALVES, .spreads = TK_SPREADS_AS_OR},
    [TK_VECTOR_ADDS] = {
        {.name = "adds", .device_name = "Adds", .summary = "src0 + scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = ARITHMETIC | BF16 | I64 | I8 | C32_C64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_ADD, .saturating_loop = TK_LOOP_SATURATING_ADD},
    [TK_VECTOR_SUBS] = {
        {.name = "subs", .device_name = "Subs", .summary = "src0 - scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_950 = ARITHMETIC | BF16 | I64 | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SUB, .saturating_loop = TK_LOOP_SATURATING_SUB},
    [TK_VECTOR_MULS] = {
        {.name = "muls", .device_name = "Muls", .summary = "src0 times scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = ARITHMETIC | BF16 | I64 | C32_C64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_MUL, .saturating_loop = TK_LOOP_SATURATING_MUL,
        .spreads = TK_SPREADS_AS_PRODUCT},
    [TK_VECTOR_DIVS] = {
        {.name = "divs", .device_name = "Divs", .summary = "src0 / scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_950 = HALF_FLOAT | I64 | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_DIV},
    [TK_VECTOR_MAXS] = {
        {.name = "maxs", .device_name = "Maxs", .summary = "Max with a scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = ARITHMETIC | BF16 | I64 | I8},
        .run = tk_run_lanewise, .loop = TK_LOOP_MAX},
    [TK_VECTOR_MINS] = {
        {.name = "mins", .device_name = "Mins", .summary = "Min with a scalar",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = ARITHMETIC | BF16 | I64 | I8},
        .run = tk_run_lanewise, .loop = TK_LOOP_MIN},
    [TK_VECTOR_AXPY] = {
        {.name = "axpy", .device_name = "Axpy",
         .summary = "dst + src0 times scalar; dst may be float32 for a float16 src0",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | BF16 | I64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_AXPY, .widening_loop = TK_LOOP_AXPY_INTO_F32,
        .traits = TK_READS_DST, .stepwise_on = FAMILY(910B), .stepwise_loop = TK_LOOP_AXPY_IN_STEPS,
        .saturating_stepwise_loop = TK_LOOP_SATURATING_AXPY},
    [TK_VECTOR_SHIFT_LEFT] = {
        {.name = "shift_left", .device_name = "ShiftLeft",
         .summary = "src0 shifted left by scalar; a signed value keeps its sign bit",
         .operands = WITH_SCALAR, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_910b = I16 | I32, .on_310b = I16 | I32, .on_950 = TK_INTEGERS},
        .run = tk_run_lanewise, .loop = TK_LOOP_SHIFT_LEFT, .traits = TK_SCALAR_IS_SHIFT,
        .long_shift_loop = TK_LOOP_FILL},
    [TK_VECTOR_SHIFT_RIGHT] = {
        {.name = "shift_right", .device_name = "ShiftRight",
         .summary = "src0 shifted right by scalar, arithmetically if signed",
         .operands = WITH_SCALAR, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_910b = I16 | I32, .on_310b = I16 | I32, .on_950 = TK_INTEGERS},
        .run = tk_run_lanewise, .loop = TK_LOOP_SHIFT_RIGHT, .traits = TK_SCALAR_IS_SHIFT},
    [TK_VECTOR_ABS] = {
        {.name = "abs", .device_name = "Abs", .summary = "the magnitude",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT | S16,
         .on_950 = ARITHMETIC | S8 | S64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_ABS, .saturating_loop = TK_LOOP_SATURATING_ABS},
    [TK_VECTOR_RELU] = {
        {.name = "relu", .device_name = "Relu",
         .summary = "src0, or +0 where that is not above 0; NaN stays",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | S32, .on_310p = HALF_FLOAT | S32,
         .on_310b = HALF_FLOAT | S32, .on_950 = HALF_FLOAT | S32 | S64, .on_910a = F16},
        .run = tk_run_lanewise, .loop = TK_LOOP_RELU},
    [TK_VECTOR_BIT_NOT] = {
        {.name = "bit_not", .device_name = "Not", .summary = "every bit flipped",
         .operands = ONE_SOURCE, .rules = STRIDED,
         .on_host = TK_REALS, .on_910b = I16, .on_310p = I16, .on_310b = I16,
         .on_950 = TK_INTEGERS | HALF_FLOAT, .on_910a = I16},
        .run = tk_run_lanewise, .loop = TK_LOOP_NOT, .spreads = TK_SPREADS_BY_BIT},
    [TK_VECTOR_SQRT] = {
        {.name = "sqrt", .device_name = "Sqrt", .summary = "the square root; -0 stays",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_SQRT},
    [TK_VECTOR_RSQRT] = {
        {.name = "rsqrt", .device_name = "Rsqrt",
         .summary = "1 over the square root; the device's is much coarser",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_RSQRT},
    [TK_VECTOR_RECIPROCAL] = {
        {.name = "reciprocal", .device_name = "Reciprocal",
         .summary = "1 / src0; the device's is much coarser",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_RECIPROCAL},
    [TK_VECTOR_EXP] = {
        {.name = "exp", .device_name = "Exp", .summary = "e to the power of src0",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_EXP},
    [TK_VECTOR_LN] = {
        {.name = "ln", .device_name = "Ln", .summary = "the natural logarithm; -inf for either zero",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_LOG},
    [TK_VECTOR_COPY] = {
        {.name = "copy", .device_name = "Copy", .summary = "src0 unchanged",
         .operands = ONE_SOURCE, .rules = STRIDED,
         .on_host = TK_REALS | TK_BOOLS | F8 | E8M0, .on_910b = MOVABLE | BF16, .on_310b = MOVABLE | BF16,
         .on_950 = MOVABLE | BF16 | I8 | I64 | F8 | E8M0},
        .run = tk_run_copy, .loop = TK_LOOP_COPY, .traits = TK_STRIDES_ANY_WIDTH,
        .most_repeat_stride = 4095,
        .spreads = TK_SPREADS_BY_BIT, .strided_only_on = FAMILY(910B) | FAMILY(310B)},
    [TK_VECTOR_DUPLICATE] = {
        {.name = "duplicate", .device_name = "Duplicate", .summary = "scalar in every lane",
         .operands = FILL, .rules = STRIDED,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310p = MOVABLE | BF16,
         .on_310b = MOVABLE | BF16, .on_950 = MOVABLE | BF16 | I8 | I64 | TK_BOOLS,
         .on_910a = MOVABLE | BF16},
        .run = tk_run_lanewise, .loop = TK_LOOP_FILL},
    [TK_VECTOR_CAST] = {
        {.name = "cast", .device_name = "Cast", .summary = "src0 in the dtype of dst",
         .operands = WITH_MODE, .rules = COMPUTES, MODES("Rounding", roundings),
         .on_host = TK_REALS | S4 | TK_BOOLS | F8 | F4 | C32_C64,
         .on_910b = ARITHMETIC | BF16 | S4 | I8 | S64,
         .on_310p = ARITHMETIC | S4 | I8, .on_310b = ARITHMETIC | BF16 | I8 | S64,
         .on_950 = MOVABLE | BF16 | F64 | S4 | I8 | S64 | F8 | F4 | C32_C64, .on_910a = ARITHMETIC | I8},
        .run = tk_run_cast, .traits = TK_STRIDES_ANY_WIDTH, .check_mode = tk_check_rounding},
    [TK_VECTOR_COMPARE] = {
        {.name = "compare", .device_name = "Compare",
         .summary = "a bit for each element",
         .operands = TWO_SOURCES | TK_OPERAND_MODE, .rules = STRIDED, MODES("Relation", comparisons),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | S32, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = TK_REALS, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_COMPARE, .traits = TK_WRITES_BITS | TK_IGNORES_MASK,
        .check_mode = tk_check_relation},
    [TK_VECTOR_COMPARE_SCALAR] = {
        {.name = "compare_scalar", .device_name = "CompareScalar", .summary = "Compare with a scalar",
         .operands = WITH_SCALAR | TK_OPERAND_MODE, .rules = STRIDED, MODES("Relation", comparisons),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | S32, .on_310p = HALF_FLOAT, .on_310b = MOVABLE,
         .on_950 = TK_REALS},
        .run = tk_run_lanewise, .loop = TK_LOOP_COMPARE, .traits = TK_WRITES_BITS | TK_IGNORES_MASK,
        .check_mode = tk_check_relation},
    [TK_VECTOR_SELECT] = {
        {.name = "select", .device_name = "Select",
         .summary = "src0 where the element's bit is set, else src1 (mode 2)",
         .operands = TWO_SOURCES | TK_OPERAND_BITS, .rules = STRIDED,
         .uses_reserve = FAMILY(910B) | FAMILY(310P),
         .on_host = TK_REALS | TK_BOOLS | C32_C64, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT,
         .on_310b = HALF_FLOAT, .on_950 = MOVABLE | BF16 | I8 | I64 | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SELECT_BY_BITS, .traits = TK_BARRIER_FIRST},
    [TK_VECTOR_SELECT_SCALAR] = {
        {.name = "select_scalar", .device_name = "Select",
         .summary = "src0 where the element's bit is set, else scalar (mode 1)",
         .operands = WITH_SCALAR | TK_OPERAND_BITS, .rules = STRIDED,
         .uses_reserve = FAMILY(910B) | FAMILY(310P),
         .on_host = TK_REALS | TK_BOOLS | C32_C64, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT,
         .on_310b = HALF_FLOAT, .on_950 = MOVABLE | BF16 | I8 | I64 | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SELECT_BY_BITS,
        .traits = TK_BARRIER_FIRST, .most_block_stride = 255},
    [TK_VECTOR_SELECT_REPEAT] = {
        {.name = "select_repeat", .device_name = "Select",
         .summary = "Select, with the first repeat's bits in every repeat (mode 0)",
         .operands = TWO_SOURCES | TK_OPERAND_BITS, .rules = STRIDED,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT,
         .on_310b = HALF_FLOAT, .on_950 = MOVABLE | BF16 | I8 | I64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_SELECT_BY_BITS, .traits = TK_REUSES_BITS},
    [TK_VECTOR_REDUCE_SUM] = {
        {.name = "reduce_sum", .device_name = "ReduceSum", .summary = "the sum",
         .operands = ONE_SOURCE | TK_OPERAND_SCRATCH, .rules = REDUCES_ALL,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I64, .on_910a = F16},
        .run = tk_run_reduce_all, .loop = TK_LOOP_PAIR_SUMS,
        .traits = TK_STRIDED_SPOILS_MASK, .most_block_stride = 1},
    [TK_VECTOR_REDUCE_MAX] = {
        {.name = "reduce_max", .device_name = "ReduceMax",
         .summary = "the first of the largest, or the first NaN",
         .operands = WITH_MODE | TK_OPERAND_SCRATCH, .rules = REDUCES_ALL, MODES("Order", value_orders),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I16 | I32 | I64, .on_910a = F16},
        .run = tk_run_reduce_all, .seeks = TK_LARGEST, .traits = TK_SPOILS_MASK, .most_block_stride = 1},
    [TK_VECTOR_REDUCE_MIN] = {
        {.name = "reduce_min", .device_name = "ReduceMin",
         .summary = "the first of the least, or the first NaN",
         .operands = WITH_MODE | TK_OPERAND_SCRATCH, .rules = REDUCES_ALL, MODES("Order", value_orders),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I16 | I32 | I64, .on_910a = F16},
        .run = tk_run_reduce_all, .seeks = TK_SMALLEST, .traits = TK_SPOILS_MASK, .most_block_stride = 1},
    [TK_VECTOR_WHOLE_REDUCE_SUM] = {
        {.name = "whole_reduce_sum", .device_name = "WholeReduceSum", .summary = "the sum of each repeat",
         .operands = ONE_SOURCE, .rules = REDUCES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I32, .on_910a = F16},
        .run = tk_run_reduce_repeats, .loop = TK_LOOP_PAIR_SUMS},
    [TK_VECTOR_WHOLE_REDUCE_MAX] = {
        {.name = "whole_reduce_max", .device_name = "WholeReduceMax",
         .summary = "ReduceMax of each repeat, with the lane as index",
         .operands = WITH_MODE, .rules = REDUCES, MODES("Order", orders),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I16 | I32, .on_910a = F16},
        .run = tk_run_reduce_repeats, .seeks = TK_LARGEST, .check_mode = tk_check_order},
    [TK_VECTOR_WHOLE_REDUCE_MIN] = {
        {.name = "whole_reduce_min", .device_name = "WholeReduceMin",
         .summary = "ReduceMin of each repeat, with the lane as index",
         .operands = WITH_MODE, .rules = REDUCES, MODES("Order", orders),
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I16 | I32, .on_910a = F16},
        .run = tk_run_reduce_repeats, .seeks = TK_SMALLEST, .check_mode = tk_check_order},
    [TK_VECTOR_BLOCK_REDUCE_SUM] = {
        {.name = "block_reduce_sum", .device_name = "BlockReduceSum", .summary = "the sum of each block",
         .operands = ONE_SOURCE, .rules = REDUCES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = F16},
        .run = tk_run_reduce_blocks, .loop = TK_LOOP_PAIR_SUMS},
    [TK_VECTOR_BLOCK_REDUCE_MAX] = {
        {.name = "block_reduce_max", .device_name = "BlockReduceMax",
         .summary = "the largest of each block",
         .operands = ONE_SOURCE, .rules = REDUCES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = F16},
        .run = tk_run_reduce_blocks, .seeks = TK_LARGEST},
    [TK_VECTOR_BLOCK_REDUCE_MIN] = {
        {.name = "block_reduce_min", .device_name = "BlockReduceMin", .summary = "the least of each block",
         .operands = ONE_SOURCE, .rules = REDUCES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = F16},
        .run = tk_run_reduce_blocks, .seeks = TK_SMALLEST},
    [TK_VECTOR_CREATE_VEC_INDEX] = {
        {.name = "create_vec_index", .device_name = "CreateVecIndex", .summary = "scalar + i",
         .operands = FILL,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC, .on_310b = ARITHMETIC,
         .on_950 = ARITHMETIC | S8 | S64},
        .run = tk_run_progression,
        .traits = BARRIERS | TK_SPOILS_MASK,
        .stepwise_on = FAMILY(910B) | FAMILY(310P)},
    [TK_VECTOR_ARITH_PROGRESSION] = {
        {.name = "arith_progression", .device_name = "ArithProgression", .summary = "scalar + i times step",
         .operands = FILL | TK_OPERAND_STEP,
         .on_host = TK_REALS, .on_910b = ARITHMETIC, .on_310p = ARITHMETIC,
         .on_950 = ARITHMETIC | S64},
        .run = tk_run_progression, .traits = BARRIERS | TK_SPOILS_MASK | TK_FILLS_LAST_BLOCK,
        .stepwise_on = FAMILY(910B) | FAMILY(310P)},
    [TK_VECTOR_BRCB] = {
        {.name = "brcb", .device_name = "Brcb",
         .summary = "a block of copies of each element; a repeat takes eight",
         .operands = ONE_SOURCE, .rules = STRIDED | TK_CALL_WIDE_STRIDES | TK_CALL_NO_OVERLAP,
         .uses_reserve = FAMILY(310P),
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310p = MOVABLE,
         .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_brcb, .traits = TK_STRIDES_ANY_WIDTH},
    [TK_VECTOR_GATHER] = {
        {.name = "gather", .device_name = "Gather",
         .summary = "the element of src0 at byte scalar + src1, which is uint32",
         .operands = TWO_SOURCES | TK_OPERAND_SCALAR, .rules = STRIDED | TK_CALL_WIDE_STRIDES | TK_CALL_NO_OVERLAP,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310p = MOVABLE,
         .on_310b = MOVABLE | I8, .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_gather, .traits = TK_SPOILS_MASK | TK_STRIDES_ANY_WIDTH},
    [TK_VECTOR_GATHER_MASK] = {
        {.name = "gather_mask", .device_name = "GatherMask",
         .summary = "the elements that a pattern keeps, packed",
         .operands = WITH_MODE, .rules = PACKS, MODES("Pattern", patterns),
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310p = MOVABLE, .on_310b = MOVABLE,
         .on_950 = MOVABLE | BF16 | I8},
        .run = tk_run_gather_mask, .check_mode = tk_check_pattern, .traits = TK_SPOILS_MASK},
    [TK_VECTOR_GATHER_MASK_BITS] = {
        {.name = "gather_mask_bits", .device_name = "GatherMask",
         .summary = "the elements whose bit is set, packed",
         .operands = ONE_SOURCE | TK_OPERAND_BITS, .rules = PACKS,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310p = MOVABLE, .on_310b = MOVABLE,
         .on_950 = MOVABLE | BF16 | I8},
        .run = tk_run_gather_mask, .traits = TK_SPOILS_MASK},
    [TK_VECTOR_SORT] = {
        {.name = "sort", .device_name = "Sort",
         .summary = "8-byte records of a score and its uint32 index from src1, descending",
         .operands = TWO_SOURCES, .rules = TK_CALL_NO_OVERLAP,
         .on_host = HALF_FLOAT | BF16, .on_910b = HALF_FLOAT, .on_950 = HALF_FLOAT},
        .run = tk_run_sort, .traits = BARRIERS},
    [TK_VECTOR_LEAKY_RELU] = {
        {.name = "leaky_relu", .device_name = "LeakyRelu",
         .summary = "src0, times scalar where it is below 0",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_LEAKY_RELU},
    [TK_VECTOR_MUL_ADD_DST] = {
        {.name = "mul_add_dst", .device_name = "MulAddDst",
         .summary = "dst + src0 times src1; dst may be float32 for float16 sources",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = MOVABLE,
         .on_950 = HALF_FLOAT | I64, .on_910a = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_AXPY, .widening_loop = TK_LOOP_AXPY_INTO_F32,
        .traits = TK_READS_DST},
    [TK_VECTOR_FUSED_MUL_ADD] = {
        {.name = "fused_mul_add", .device_name = "FusedMulAdd", .summary = "src0 times dst, plus src1",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | BF16 | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SCALE_AND_ADD, .traits = TK_READS_DST},
    [TK_VECTOR_FUSED_MUL_ADD_RELU] = {
        {.name = "fused_mul_add_relu", .device_name = "FusedMulAddRelu", .summary = "Relu of FusedMulAdd",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SCALE_AND_ADD, .traits = TK_READS_DST | TK_THEN_RELU},
    [TK_VECTOR_ADD_RELU] = {
        {.name = "add_relu", .device_name = "AddRelu", .summary = "Relu of src0 + src1",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | S16, .on_310p = HALF_FLOAT | S16,
         .on_310b = HALF_FLOAT, .on_950 = HALF_FLOAT | S16 | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_ADD, .saturating_loop = TK_LOOP_SATURATING_ADD,
        .traits = TK_THEN_RELU},
    [TK_VECTOR_SUB_RELU] = {
        {.name = "sub_relu", .device_name = "SubRelu", .summary = "Relu of src0 - src1",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT | S16, .on_310p = HALF_FLOAT | S16,
         .on_310b = HALF_FLOAT, .on_950 = HALF_FLOAT | S16 | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SUB, .saturating_loop = TK_LOOP_SATURATING_SUB,
        .traits = TK_THEN_RELU},
    [TK_VECTOR_NEG] = {
        {.name = "neg", .device_name = "Neg", .summary = "-src0",
         .operands = ONE_SOURCE, .rules = COMPUTES,
         .on_host = TK_REALS, .on_950 = ARITHMETIC | S8 | S64},
        .run = tk_run_lanewise, .loop = TK_LOOP_NEG, .count_only_on = EVERY_FAMILY},
    [TK_VECTOR_BIT_ANDS] = {
        {.name = "bit_ands", .device_name = "Ands", .summary = "And with a scalar",
         .operands = WITH_SCALAR, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_950 = I16 | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_AND, .spreads = TK_SPREADS_AS_AND},
    [TK_VECTOR_BIT_ORS] = {
        {.name = "bit_ors", .device_name = "Ors", .summary = "Or with a scalar",
         .operands = WITH_SCALAR, .rules = STRIDED,
         .on_host = TK_INTEGERS, .on_950 = I16 | I64},
        .run = tk_run_lanewise, .loop = TK_LOOP_OR, .spreads = TK_SPREADS_AS_OR},
    [TK_VECTOR_RSUBS] = {
        {.name = "rsubs", .device_name = "Subs", .summary = "scalar - src0",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_REALS | C32_C64, .on_950 = ARITHMETIC | BF16 | I64 | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_SUB_FROM},
    [TK_VECTOR_RDIVS] = {
        {.name = "rdivs", .device_name = "Divs", .summary = "scalar / src0",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = TK_FLOATS | C32_C64, .on_950 = HALF_FLOAT | C32_C64},
        .run = tk_run_lanewise, .loop = TK_LOOP_DIV_INTO},
    [TK_VECTOR_PAIR_REDUCE_SUM] = {
        {.name = "pair_reduce_sum", .device_name = "PairReduceSum",
         .summary = "the sum of each two neighbours",
         .operands = ONE_SOURCE, .rules = REDUCES,
         .on_host = TK_REALS, .on_910b = HALF_FLOAT, .on_310p = HALF_FLOAT, .on_310b = HALF_FLOAT,
         .on_950 = HALF_FLOAT, .on_910a = F16},
        .run = tk_run_reduce_pairs, .loop = TK_LOOP_PAIR_SUMS},
    [TK_VECTOR_GATHER_BLOCKS] = {
        {.name = "gather_blocks", .device_name = "Gatherb",
         .summary = "the block of src0 at byte src1, which is uint32; it counts blocks",
         .operands = TWO_SOURCES, .rules = STRIDED | TK_CALL_NO_OVERLAP,
         .on_host = TK_REALS | TK_BOOLS, .on_910b = MOVABLE | BF16, .on_310b = MOVABLE | BF16 | I8,
         .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_gather_blocks},
    [TK_VECTOR_SCATTER] = {
        {.name = "scatter", .device_name = "Scatter",
         .summary = "src0, each at byte scalar + src1 of dst; src1 is uint32",
         .operands = TWO_SOURCES | TK_OPERAND_SCALAR, .rules = STRIDED | TK_CALL_NO_OVERLAP,
         .on_host = TK_REALS | TK_BOOLS, .on_310p = MOVABLE, .on_310b = MOVABLE | I8,
         .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_scatter, .traits = TK_SPOILS_MASK | TK_STRIDES_ANY_WIDTH},
    [TK_VECTOR_SORT32] = {
        {.name = "sort32", .device_name = "Sort32", .summary = "Sort of each 32 scores on their own",
         .operands = TWO_SOURCES, .rules = TK_CALL_NO_OVERLAP,
         .on_host = HALF_FLOAT | BF16, .on_910b = HALF_FLOAT, .on_310b = HALF_FLOAT, .on_950 = HALF_FLOAT},
        .run = tk_run_sort32},
    [TK_VECTOR_PRELU] = {
        {.name = "prelu", .device_name = "Prelu",
         .summary = "src0, times src1 where it is below 0",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = TK_FLOATS, .on_950 = HALF_FLOAT},
        .run = tk_run_lanewise, .loop = TK_LOOP_LEAKY_RELU, .count_only_on = EVERY_FAMILY},
    [TK_VECTOR_ADD_RELU_CAST] = {
        {.name = "add_relu_cast", .device_name = "AddReluCast",
         .summary = "AddRelu in the dtype of dst",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = ARITHMETIC, .on_910b = HALF_FLOAT | S16, .on_310p = HALF_FLOAT | S16,
         .on_310b = HALF_FLOAT | S16, .on_950 = HALF_FLOAT | S16},
        .run = tk_run_lanewise, .loop = TK_LOOP_ADD, .traits = TK_THEN_CAST | TK_THEN_RELU},
    [TK_VECTOR_SUB_RELU_CAST] = {
        {.name = "sub_relu_cast", .device_name = "SubReluCast",
         .summary = "SubRelu in the dtype of dst",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = ARITHMETIC, .on_910b = HALF_FLOAT | S16, .on_310p = HALF_FLOAT | S16,
         .on_310b = HALF_FLOAT | S16, .on_950 = HALF_FLOAT | S16},
        .run = tk_run_lanewise, .loop = TK_LOOP_SUB, .traits = TK_THEN_CAST | TK_THEN_RELU},
    [TK_VECTOR_ADD_DEQ_RELU] = {
        {.name = "add_deq_relu", .device_name = "AddDeqRelu",
         .summary = "Relu of src0 + src1 as float16, which set_deq_scale scales",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = S32, .on_910b = S32, .on_310p = S32, .on_950 = S32},
        .run = tk_run_lanewise, .loop = TK_LOOP_ADD, .traits = TK_THEN_CAST | TK_THEN_RELU},
    [TK_VECTOR_MUL_CAST] = {
        {.name = "mul_cast", .device_name = "MulCast",
         .summary = "Mul in the dtype of dst",
         .operands = TWO_SOURCES, .rules = COMPUTES,
         .on_host = HALF_FLOAT, .on_910b = F16, .on_310p = F16, .on_950 = F16},
        .run = tk_run_lanewise, .loop = TK_LOOP_MUL, .traits = TK_THEN_CAST},
    [TK_VECTOR_MULS_CAST] = {
        {.name = "muls_cast", .device_name = "MulsCast",
         .summary = "Muls in the dtype of dst",
         .operands = WITH_SCALAR, .rules = COMPUTES,
         .on_host = HALF_FLOAT, .on_950 = F32},
        .run = tk_run_lanewise, .loop = TK_LOOP_MUL, .traits = TK_THEN_CAST, .count_only_on = EVERY_FAMILY},
    [TK_VECTOR_INTERLEAVE] = {
        {.name = "interleave", .device_name = "Interleave",
         .summary = "a half of the elements of src0 and src1 by turns",
         .operands = TWO_SOURCES | TK_OPERAND_MODE, .rules = TK_CALL_NO_OVERLAP, MODES("Half", halves),
         .on_host = TK_REALS | TK_BOOLS, .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_interleave},
    [TK_VECTOR_DEINTERLEAVE] = {
        {.name = "deinterleave", .device_name = "DeInterleave",
         .summary = "of src0 and then src1, the even elements as the first half, or the odd ones",
         .operands = TWO_SOURCES | TK_OPERAND_MODE, .rules = TK_CALL_NO_OVERLAP, MODES("Half", halves),
         .on_host = TK_REALS | TK_BOOLS, .on_950 = MOVABLE | BF16 | I8 | I64},
        .run = tk_run_deinterleave},

    /* These have functions of their own. */
    [TK_VECTOR_MERGE_SORT] = {
        {.name = "merge_sort", .device_name = "MrgSort",
         .summary = "merges up to four lists of Sort's records",
         .on_host = HALF_FLOAT | BF16, .on_910b = HALF_FLOAT, .on_310b = HALF_FLOAT, .on_950 = HALF_FLOAT},
        .run = NULL},
    [TK_VECTOR_TRANS_DATA_TO_5HD] = {
        {.name = "trans_data_to_5hd", .device_name = "TransDataTo5HD",
         .summary = "transposes 16 separately addressed blocks",
         .on_host = MOVABLE | BF16 | I8, .on_910b = MOVABLE | I8, .on_310p = MOVABLE | I8,
         .on_310b = MOVABLE | I8, .on_950 = MOVABLE | BF16 | I8, .on_910a = F16 | I8 | I16},
        .run = NULL},
    [TK_VECTOR_SET_VECTOR_MASK] = {
        {.name = "set_vector_mask", .device_name = "SetVectorMask", .summary = "sets the sticky mask"},
        .run = NULL},
    [TK_VECTOR_SET_DEQ_SCALE] = {
        {.name = "set_deq_scale", .device_name = "SetDeqScale",
         .summary = "scales later casts from int32 to float16", .absent_on = FAMILY(310B) | FAMILY(910A)},
        .run = NULL},
    [TK_VECTOR_SET_SATURATION] = {
        {.name = "set_saturation", .device_name = "SetCtrlSpr", .summary = "turns saturation on or off",
         .absent_on = FAMILY(310P) | FAMILY(310B) | FAMILY(910A)},
        .run = NULL},
};
// clang-format on

const tk_vector_row *tk_vector_row_at(tk_vector_op op) {
    return (size_t)op < TK_COUNT_OF(rows) && rows[op].call.name ? &rows[op] : tk_high_level_row_at(op);
}

const tk_vector_call *tk_vector_call_at(tk_vector_op op) {
    const tk_vector_row *row = tk_vector_row_at(op);
    return row ? &row->call : tk_core_call_at(op);
}
