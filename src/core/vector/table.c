/* The table of calls. The device's columns are facts from the vendor's API reference, cut to the dtypes that
 * the host computes with. */
#include "core/vector/job.h"

#define F16 TK_DTYPE_BIT(TK_FLOAT16)
#define F32 TK_DTYPE_BIT(TK_FLOAT32)
#define BF16 TK_DTYPE_BIT(TK_BFLOAT16)
#define F64 TK_DTYPE_BIT(TK_FLOAT64)
#define S4 TK_DTYPE_BIT(TK_INT4)
#define S8 TK_DTYPE_BIT(TK_INT8)
#define S16 TK_DTYPE_BIT(TK_INT16)
#define S32 TK_DTYPE_BIT(TK_INT32)
#define S64 TK_DTYPE_BIT(TK_INT64)
#define BOOL TK_DTYPE_BIT(TK_BOOL)
#define I8 (S8 | TK_DTYPE_BIT(TK_UINT8))
#define I16 (S16 | TK_DTYPE_BIT(TK_UINT16))
#define I32 (S32 | TK_DTYPE_BIT(TK_UINT32))
#define I64 (S64 | TK_DTYPE_BIT(TK_UINT64))

#define F (F16 | F32)
#define A (F | S16 | S32)
#define W (F | BF16 | I16 | I32)
#define FLOATS (F | BF16 | F64)
#define INTEGERS (I8 | I16 | I32 | I64)
#define NUMBERS (FLOATS | INTEGERS)
#define ANY UINT64_MAX

/* The dtypes on the host, then on the 910B, 310P, 310B, 950 and 910A. */
#define ON(host, ...) .dtypes = (host), .device_dtypes = {__VA_ARGS__}
#define ON_ARITHMETIC(more) ON(NUMBERS, A, A, A, W | I64 | (more), F | S32)
#define ON_SCALAR(more, first) ON(NUMBERS, A, A, A, A | BF16 | I64 | (more), first)
#define ON_BITWISE ON(INTEGERS, I16 | I32, I16 | I32, I16 | I32, INTEGERS, I16 | I32)
#define ON_SHIFT ON(INTEGERS, I16 | I32, 0, I16 | I32, INTEGERS, 0)
#define ON_FLOATS ON(FLOATS, F, F, F, F, F)
#define ON_SELECT(first) ON(NUMBERS | BOOL, F, F, F, W | I8 | I64, first)
#define ON_REDUCTION(more) ON(NUMBERS, F, F, F, F | (more), F16)
#define ON_GATHER_MASK ON(NUMBERS | BOOL, W, W & ~BF16, W & ~BF16, W | I8, 0)

#define UNARY (TK_OPERAND_DST | TK_OPERAND_SRC0)
#define BINARY (UNARY | TK_OPERAND_SRC1)
#define WITH_SCALAR (UNARY | TK_OPERAND_SCALAR)
#define WITH_MODE (UNARY | TK_OPERAND_MODE)
#define FILL (TK_OPERAND_DST | TK_OPERAND_SCALAR)

#define STRIDED TK_CALL_STRIDED
#define COMPUTES (TK_CALL_STRIDED | TK_CALL_SATURATES)
#define ACCUMULATES (COMPUTES | TK_CALL_ACCUMULATES)
#define REDUCES (TK_CALL_STRIDED | TK_CALL_WIDE_STRIDES)
#define REDUCES_ALL (REDUCES | TK_CALL_MANY_REPEATS)

#define MODES(names) .modes = (names), .mode_count = TK_COUNT_OF(names)
#define RESERVE_ON(family) (1u << TK_FAMILY_##family)
#define SELECT_RESERVE .uses_reserve = RESERVE_ON(910B) | RESERVE_ON(310P)

static const char *const roundings[] = {"none", "rint", "floor", "ceil", "round", "trunc", "odd"};
static const char *const comparisons[] = {"lt", "gt", "eq", "le", "ge", "ne"};
static const char *const value_orders[] = {"value", "value_index"};
static const char *const orders[] = {"value", "value_index", "index_value", "index"};
static const char *const patterns[] = {NULL, "even", "odd", "first", "second", "third", "fourth", "all"};

/* In the order of tk_vector_op. */
static const tk_vector_call calls[] = {
    {"add", "Add", "src0 + src1", BINARY, ACCUMULATES, ON_ARITHMETIC(I8)},
    {"sub", "Sub", "src0 - src1", BINARY, ACCUMULATES, ON_ARITHMETIC(I8)},
    {"mul", "Mul", "src0 times src1", BINARY, ACCUMULATES, ON_ARITHMETIC(0)},
    {"div", "Div", "src0 / src1", BINARY, COMPUTES, ON_FLOATS},
    {"max", "Max", "the larger; NaN if either is, and +0 over -0", BINARY, ACCUMULATES, ON_ARITHMETIC(I8)},
    {"min", "Min", "the smaller; NaN if either is, and -0 under +0", BINARY, ACCUMULATES, ON_ARITHMETIC(I8)},
    {"bit_and", "And", "bitwise and; except on the 950, 32-bit dtypes count 16-bit lanes", BINARY, STRIDED,
     ON_BITWISE},
    {"bit_or", "Or", "bitwise or, counted as for And", BINARY, STRIDED, ON_BITWISE},
    {"adds", "Adds", "src0 + scalar", WITH_SCALAR, COMPUTES, ON_SCALAR(I8, F)},
    {"subs", "Subs", "src0 - scalar", WITH_SCALAR, COMPUTES, ON(NUMBERS, 0, 0, 0, A | BF16 | I64, 0)},
    {"muls", "Muls", "src0 times scalar", WITH_SCALAR, COMPUTES, ON_SCALAR(0, F)},
    {"divs", "Divs", "src0 / scalar", WITH_SCALAR, COMPUTES, ON(FLOATS, 0, 0, 0, F, 0)},
    {"maxs", "Maxs", "Max with a scalar", WITH_SCALAR, COMPUTES, ON_SCALAR(I8, 0)},
    {"mins", "Mins", "Min with a scalar", WITH_SCALAR, COMPUTES, ON_SCALAR(I8, 0)},
    {"axpy", "Axpy", "dst + src0 times scalar, fused; dst may be float32 for a float16 src0", WITH_SCALAR,
     COMPUTES, ON(NUMBERS, F, F, F, F | BF16 | I64, F)},
    {"shift_left", "ShiftLeft", "src0 shifted left by scalar; a signed value keeps its sign bit", WITH_SCALAR,
     STRIDED, ON_SHIFT},
    {"shift_right", "ShiftRight", "src0 shifted right by scalar, arithmetically if signed", WITH_SCALAR,
     STRIDED, ON_SHIFT},
    {"abs", "Abs", "the magnitude", UNARY, COMPUTES, ON(NUMBERS, F, F, F | S16, A | S8 | S64, F)},
    {"relu", "Relu", "src0, or +0 where that is not above 0; NaN stays", UNARY, COMPUTES,
     ON(NUMBERS, F | S32, F | S32, F | S32, F | S32 | S64, F16)},
    {"bit_not", "Not", "every bit flipped", UNARY, STRIDED, ON(NUMBERS, I16, I16, I16, INTEGERS | F, I16)},
    {"floor", "Floor", "the whole number at or below", UNARY, COMPUTES, ON(FLOATS, F, F, F, F, 0)},
    {"sqrt", "Sqrt", "the square root; -0 stays", UNARY, COMPUTES, ON_FLOATS},
    {"rsqrt", "Rsqrt", "1 over the square root; the device's is much coarser", UNARY, COMPUTES, ON_FLOATS},
    {"reciprocal", "Reciprocal", "1 / src0; the device's is much coarser", UNARY, COMPUTES, ON_FLOATS},
    {"exp", "Exp", "e to the power of src0", UNARY, COMPUTES, ON_FLOATS},
    {"ln", "Ln", "the natural logarithm; -inf for either zero", UNARY, COMPUTES, ON_FLOATS},
    {"tanh", "Tanh", "the hyperbolic tangent", UNARY, COMPUTES, ON(FLOATS, F, F, 0, F, 0)},
    {"sigmoid", "Sigmoid", "1 / (1 + exp(-src0))", UNARY, COMPUTES, ON(FLOATS, F, F, 0, F, F)},
    {"copy", "Copy", "src0 unchanged", UNARY, STRIDED, ON(NUMBERS | BOOL, W, 0, W, W | I8 | I64, 0)},
    {"duplicate", "Duplicate", "scalar in every lane", FILL, STRIDED,
     ON(NUMBERS | BOOL, W, W, W, W | I8 | I64 | BOOL, W)},
    {"cast", "Cast", "src0 in the dtype of dst", WITH_MODE, COMPUTES, MODES(roundings),
     ON(NUMBERS | S4 | BOOL, A | BF16 | S4 | I8 | S64, A | S4 | I8, A | BF16 | I8 | S64,
        W | F64 | S4 | I8 | S64, A | I8)},
    {"compare", "Compare", "a bit for each element of the whole repeats; 0 with a NaN",
     BINARY | TK_OPERAND_MODE, STRIDED, MODES(comparisons), ON(NUMBERS, F | S32, F, F, NUMBERS, F)},
    {"compare_scalar", "CompareScalar", "Compare with a scalar", WITH_SCALAR | TK_OPERAND_MODE, STRIDED,
     MODES(comparisons), ON(NUMBERS, F | S32, F, W & ~BF16, NUMBERS, 0)},
    {"select", "Select", "src0 where the element's bit is set, else src1 (mode 2)", BINARY | TK_OPERAND_BITS,
     STRIDED, SELECT_RESERVE, ON_SELECT(0)},
    {"select_scalar", "Select", "src0 where the element's bit is set, else scalar (mode 1)",
     WITH_SCALAR | TK_OPERAND_BITS, STRIDED, SELECT_RESERVE, ON_SELECT(0)},
    {"select_repeat", "Select", "Select, with the first repeat's bits in every repeat (mode 0)",
     BINARY | TK_OPERAND_BITS, STRIDED, ON_SELECT(F)},
    {"reduce_sum", "ReduceSum", "the sum", UNARY | TK_OPERAND_SCRATCH, REDUCES_ALL | TK_CALL_SATURATES,
     ON_REDUCTION(I64)},
    {"reduce_max", "ReduceMax", "the first of the largest, or the first NaN", WITH_MODE | TK_OPERAND_SCRATCH,
     REDUCES_ALL, MODES(value_orders), ON_REDUCTION(I16 | I32 | I64)},
    {"reduce_min", "ReduceMin", "the first of the least, or the first NaN", WITH_MODE | TK_OPERAND_SCRATCH,
     REDUCES_ALL, MODES(value_orders), ON_REDUCTION(I16 | I32 | I64)},
    {"whole_reduce_sum", "WholeReduceSum", "the sum of each repeat", UNARY, REDUCES | TK_CALL_SATURATES,
     ON_REDUCTION(I32)},
    {"whole_reduce_max", "WholeReduceMax", "ReduceMax of each repeat, with the lane as index", WITH_MODE,
     REDUCES, MODES(orders), ON_REDUCTION(I16 | I32)},
    {"whole_reduce_min", "WholeReduceMin", "ReduceMin of each repeat, with the lane as index", WITH_MODE,
     REDUCES, MODES(orders), ON_REDUCTION(I16 | I32)},
    {"block_reduce_sum", "BlockReduceSum", "the sum of each block", UNARY, REDUCES | TK_CALL_SATURATES,
     ON_REDUCTION(0)},
    {"block_reduce_max", "BlockReduceMax", "the largest of each block", UNARY, REDUCES, ON_REDUCTION(0)},
    {"block_reduce_min", "BlockReduceMin", "the least of each block", UNARY, REDUCES, ON_REDUCTION(0)},
    {"create_vec_index", "CreateVecIndex", "scalar + i", FILL, 0, ON(NUMBERS, A, A, A, A | S8 | S64, 0)},
    {"arith_progression", "ArithProgression", "scalar + i times step", FILL | TK_OPERAND_STEP, 0,
     ON(NUMBERS, A, A, A, A | S64, 0)},
    {"brcb", "Brcb", "a block of copies of each element; a repeat takes eight", UNARY,
     STRIDED | TK_CALL_WIDE_STRIDES | TK_CALL_NO_OVERLAP, .uses_reserve = RESERVE_ON(310P),
     ON(NUMBERS | BOOL, W, W & ~BF16, 0, W | I8 | I64, 0)},
    {"gather", "Gather", "the element of src0 at byte scalar + src1, which is uint32",
     BINARY | TK_OPERAND_SCALAR, TK_CALL_NO_OVERLAP,
     ON(NUMBERS | BOOL, W, W & ~BF16, (W & ~BF16) | I8, W | I8 | I64, 0)},
    {"gather_mask", "GatherMask", "the elements that a pattern keeps, packed", WITH_MODE, TK_CALL_COUNTS,
     MODES(patterns), ON_GATHER_MASK},
    {"gather_mask_bits", "GatherMask", "the elements whose bit is set, packed", UNARY | TK_OPERAND_BITS,
     TK_CALL_COUNTS, ON_GATHER_MASK},
    {"sort", "Sort", "8-byte records of a score and its uint32 index from src1, descending", BINARY,
     TK_CALL_NO_OVERLAP, ON(F | BF16, F, 0, 0, F, 0)},
    {"trans_data_to_5hd", "TransDataTo5HD", "transposes 16 separately addressed blocks", 0, 0,
     ON(W | I8, (W & ~BF16) | I8, (W & ~BF16) | I8, (W & ~BF16) | I8, W | I8, F16 | I8 | I16)},
    {"set_vector_mask", "SetVectorMask", "sets the sticky mask", .operands = 0},
    {"set_deq_scale", "SetDeqScale", "scales later casts from int32 to float16", .operands = 0},
    {"set_saturation", "SetCtrlSpr", "turns saturation on or off", .operands = 0},
    {"data_copy", "DataCopy", "copies whole blocks", 0, 0, ON(ANY, ANY, ANY & ~BF16, ANY, ANY, ANY & ~BF16)},
    {"data_copy_pad", "DataCopyPad", "copies any length, and pads rows", 0, 0, ON(ANY, ANY, 0, ANY, ANY, 0)},
    {"set_atomic", "SetAtomicAdd", "makes later copies add, or keep the larger or smaller", 0, 0,
     ON(NUMBERS, A | BF16 | S8, F | S16, F | S16, A | BF16 | S8, F32)},
    {"set_flag", "SetFlag", "signals from one pipe to another", .operands = 0},
    {"wait_flag", "WaitFlag", "waits for that signal", .operands = 0},
    {"pipe_barrier", "PipeBarrier", "orders the calls of a pipe", .operands = 0},
    {"sync_all", "SyncAll", "waits for every block", .operands = 0},
};

_Static_assert(TK_COUNT_OF(calls) == TK_VECTOR_SYNC_ALL + 1, "every call needs a row");

const tk_vector_call *tk_vector_call_at(tk_vector_op op) {
    return (size_t)op < TK_COUNT_OF(calls) ? &calls[op] : NULL;
}
