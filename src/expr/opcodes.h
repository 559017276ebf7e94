/* The instruction set, listed once for the compiler, both VMs, the constant folder and the disassembler.
 *
 * The machine has the key, an accumulator and a stack. It has no jumps, because keys are unpredictable: both
 * sides of &&, || and ?: are computed, and a guard keeps the side that does not count from faulting.
 *
 * Dispatch costs more than arithmetic, so each instruction does as much as it can. Its constants are `a` to
 * `d` and `shift`. The formulas use the functions of arithmetic.h, which work on one value or on a vector. */
#ifndef TK_EXPR_OPCODES_H
#define TK_EXPR_OPCODES_H

#include <tilekey/expr.h>

/* clang-format off */

#define TK_FIELD_FORMULA ((((x >> shift) & a) ^ b) + c)
#define TK_TEST_FORMULA within(x & a, b, c)

/* Functions of one value, `x`. */
#define TK_FUNCTIONS(X, ...)                                                                                 \
    /* Loads, masks, right shifts, negation, and sums with a constant. */                                    \
    X(FIELD,      TK_FIELD_FORMULA,                                 __VA_ARGS__)                             \
    X(RAISE,      (((x >> shift) & a) << b) + c,                    __VA_ARGS__)                             \
    X(SCALE,      ((x >> shift) & a) * b + c,                       __VA_ARGS__)                             \
    /* Division by `b`, whose reciprocal is `a` and `shift`. */                                              \
    X(QUOTIENT,   quotient(x, a, shift),                            __VA_ARGS__)                             \
    X(REMAINDER,  x - quotient(x, a, shift) * b,                    __VA_ARGS__)                             \
    /* x / n % c, where `a` and `d` are the reciprocal of n * c. */                                          \
    X(DIGITS,     digits(x, a, d, c),                               __VA_ARGS__)                             \
    /* Every comparison with a constant. The range wraps, so it can be the outside of another. */            \
    X(TEST,       TK_TEST_FORMULA,                                  __VA_ARGS__)                             \
    X(DIGIT_TEST, within(fraction(x, a, d), b, c),                  __VA_ARGS__)

/* Operators on `x` from the stack and `y` from the accumulator. Comparisons are unsigned. */
#define TK_OPERATORS(X, ...)                                                                                 \
    X(ADD, x + y,         __VA_ARGS__)                                                                       \
    X(SUB, x - y,         __VA_ARGS__)                                                                       \
    X(AND, x & y,         __VA_ARGS__)                                                                       \
    X(OR,  x | y,         __VA_ARGS__)                                                                       \
    X(XOR, x ^ y,         __VA_ARGS__)                                                                       \
    X(MUL, x * y,         __VA_ARGS__)                                                                       \
    X(EQ,  truth(x == y), __VA_ARGS__)                                                                       \
    X(NE,  truth(x != y), __VA_ARGS__)                                                                       \
    X(LT,  truth(x < y),  __VA_ARGS__)                                                                       \
    X(LE,  truth(x <= y), __VA_ARGS__)                                                                       \
    X(GT,  truth(x > y),  __VA_ARGS__)                                                                       \
    X(GE,  truth(x >= y), __VA_ARGS__)

/* `condition`, which is 0 or 1, lies on the stack under both. */
#define TK_SELECT_FORMULA (y ^ ((x ^ y) & -condition))

/* How a function meets the accumulator `x`. Its result is `y`, and its argument the key unless it is applied. */
#define TK_MODES(X, ...)                                                                                     \
    TK_OPERATORS(X, __VA_ARGS__)                                                                             \
    X(SELECT, TK_SELECT_FORMULA, __VA_ARGS__)                                                                \
    X(APPLY,  y,                 __VA_ARGS__) /* to the accumulator */                                       \
    X(PUSH,   y,                 __VA_ARGS__) /* the old accumulator goes on the stack */

/* Operators that can fault: when, and how. Their formulas are safe even then. */
#define TK_FAULTING_OPERATORS(X)                                                                             \
    X(SHL,  x << (y & 63),                    y > 63, TK_BAD_SHIFT)                                          \
    X(SHR,  x >> (y & 63),                    y > 63, TK_BAD_SHIFT)                                          \
    X(SAR,  (int64_t)x >> (y & 63),           y > 63, TK_BAD_SHIFT)                                          \
    X(DIV,  x / nonzero(y),                   y == 0, TK_DIVISION_BY_ZERO)                                   \
    X(REM,  x % nonzero(y),                   y == 0, TK_DIVISION_BY_ZERO)                                   \
    X(SDIV, divide_signed(x, y),              y == 0, TK_DIVISION_BY_ZERO)                                   \
    X(SREM, x - divide_signed(x, y) * y,      y == 0, TK_DIVISION_BY_ZERO)

#define TK_ENUM_FUNCTION(name, ...) TK_FUNCTION_##name,
#define TK_ENUM_MODE(name, ...) TK_MODE_##name,
#define TK_ENUM_OPCODE(name, ...) TK_OP_##name,

typedef enum tk_function { TK_FUNCTIONS(TK_ENUM_FUNCTION, ) TK_FUNCTION_COUNT } tk_function;
typedef enum tk_operand_mode { TK_MODES(TK_ENUM_MODE, ) TK_MODE_COUNT } tk_operand_mode;

/* An operator or SELECT has the same number as a mode and as an opcode. */
typedef enum tk_opcode {
    TK_OPERATORS(TK_ENUM_OPCODE, )
    TK_OP_SELECT,
    TK_FAULTING_OPERATORS(TK_ENUM_OPCODE)
    /* The accumulator is a condition. Guard `a` opens where it holds and `a + 1` where it does not, both only
     * where the instruction's own guard is open. */
    TK_OP_GUARD,
    /* The faulting operators again, where `x` is the accumulator and `y` a FIELD of the key. */
    TK_OP_WITH_FIELD,
    /* Then each function in each mode. */
    TK_OP_FUNCTIONS = TK_OP_WITH_FIELD + TK_OP_GUARD - TK_OP_SHL,
    TK_OP_COUNT = TK_OP_FUNCTIONS + TK_FUNCTION_COUNT * TK_MODE_COUNT
} tk_opcode;

/* clang-format on */

#define TK_OP_FUNCTION(function, mode) (TK_OP_FUNCTIONS + (function)*TK_MODE_COUNT + (mode))
#define TK_OP_FAULTING_WITH_FIELD(opcode) (TK_OP_WITH_FIELD + (opcode)-TK_OP_SHL)

/* The operator of an opcode that is no function. */
static inline tk_opcode tk_opcode_operator(tk_opcode opcode) {
    return opcode >= TK_OP_WITH_FIELD ? opcode - TK_OP_WITH_FIELD + TK_OP_SHL : opcode;
}

static inline tk_function tk_opcode_function(tk_opcode opcode) {
    return (opcode - TK_OP_FUNCTIONS) / TK_MODE_COUNT;
}

static inline tk_operand_mode tk_opcode_mode(tk_opcode opcode) {
    return (opcode - TK_OP_FUNCTIONS) % TK_MODE_COUNT;
}

static inline bool tk_opcode_can_fault(tk_opcode opcode) {
    return opcode >= TK_OP_SHL && opcode <= TK_OP_SREM;
}

/* What gives the same result from exchanged operands, for a comparison or an operator that commutes. */
static inline tk_opcode tk_opcode_mirrored(tk_opcode opcode) {
    switch (opcode) {
    case TK_OP_LT: return TK_OP_GT;
    case TK_OP_LE: return TK_OP_GE;
    case TK_OP_GT: return TK_OP_LT;
    case TK_OP_GE: return TK_OP_LE;
    default: return opcode;
    }
}

static inline bool tk_opcode_is_shift(tk_opcode opcode) {
    return opcode >= TK_OP_SHL && opcode <= TK_OP_SAR;
}

/* What comes after an instruction. A return would cost a dispatch, and so would the test that ends most
 * rules. */
enum { TK_THEN_MORE, TK_THEN_NOTHING, TK_THEN_FINAL_TEST };

typedef struct tk_instruction {
    uint8_t opcode;
    uint8_t then;
    uint8_t shift;
    uint16_t depth; /* how many values lie under the result, so that no VM needs a stack pointer */
    uint16_t guard; /* a fault counts only where this guard is open; guard 0 always is */
    uint64_t a, b, c, d;
} tk_instruction;

/* A level of nesting holds at most two values and two guards. The search in a variable adds some levels. */
enum { TK_VM_SLOTS = 2 * (TK_EXPR_MAX_NESTING + 32) };

/* The fraction of x / n tells x % n if n is at most this: see fraction() in arithmetic.h. */
#define TK_LARGEST_MODULUS (UINT64_C(1) << 60)
enum { TK_FRACTION_SLACK = 3 };

#endif
