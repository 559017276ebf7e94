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
    X(DIGITS,     scale_down(fraction(x, a, d) + TK_FRACTION_SLACK, c), __VA_ARGS__)                         \
    /* Every comparison with a constant. The range wraps, so it can be the outside of another. */            \
    X(TEST,       TK_TEST_FORMULA,                                  __VA_ARGS__)                             \
    X(DIGIT_TEST, within(fraction(x, a, d), b, c),                  __VA_ARGS__)

/* How a function meets the accumulator: its argument, and what becomes of its result `y`. */
#define TK_MODES(X, ...)                                                                                     \
    X(APPLY, acc, y,       __VA_ARGS__)                                                                      \
    X(PUSH,  key, y,       __VA_ARGS__) /* the old accumulator goes on the stack */                          \
    X(ADD,   key, acc + y, __VA_ARGS__)                                                                      \
    X(SUB,   key, acc - y, __VA_ARGS__)                                                                      \
    X(AND,   key, acc & y, __VA_ARGS__)                                                                      \
    X(OR,    key, acc | y, __VA_ARGS__)                                                                      \
    X(XOR,   key, acc ^ y, __VA_ARGS__)

/* Operators on `x` from the stack and `y` from the accumulator. Comparisons are unsigned. */
#define TK_OPERATORS(X) TK_MODE_OPERATORS(X) TK_OTHER_OPERATORS(X)

/* These are modes too, in the same order. */
#define TK_MODE_OPERATORS(X)                                                                                 \
    X(ADD, x + y)                                                                                            \
    X(SUB, x - y)                                                                                            \
    X(AND, x & y)                                                                                            \
    X(OR,  x | y)                                                                                            \
    X(XOR, x ^ y)

#define TK_OTHER_OPERATORS(X)                                                                                \
    X(MUL, x * y)                                                                                            \
    X(EQ,  truth(x == y))                                                                                    \
    X(NE,  truth(x != y))                                                                                    \
    X(LT,  truth(x < y))                                                                                     \
    X(LE,  truth(x <= y))                                                                                    \
    X(GT,  truth(x > y))                                                                                     \
    X(GE,  truth(x >= y))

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

typedef enum tk_opcode {
    TK_OPERATORS(TK_ENUM_OPCODE)
    TK_FAULTING_OPERATORS(TK_ENUM_OPCODE)
    /* Pops a value and then a condition of 0 or 1, and takes the value if the condition holds. */
    TK_OP_SELECT,
    /* The accumulator is a condition. Guard `a` opens where it holds and `a + 1` where it does not, both only
     * where the instruction's own guard is open. */
    TK_OP_GUARD,
    /* Plus an operator that is no mode: `x` is the accumulator, and `y` a FIELD of the key. */
    TK_OP_WITH_FIELD,
    /* Then each function in each mode. */
    TK_OP_FUNCTIONS = TK_OP_WITH_FIELD + TK_OP_SELECT,
    TK_OP_COUNT = TK_OP_FUNCTIONS + TK_FUNCTION_COUNT * TK_MODE_COUNT
} tk_opcode;

/* clang-format on */

#define TK_OP_FUNCTION(function, mode) (TK_OP_FUNCTIONS + (function)*TK_MODE_COUNT + (mode))

static inline tk_function tk_opcode_function(tk_opcode opcode) {
    return (opcode - TK_OP_FUNCTIONS) / TK_MODE_COUNT;
}

static inline tk_operand_mode tk_opcode_mode(tk_opcode opcode) {
    return (opcode - TK_OP_FUNCTIONS) % TK_MODE_COUNT;
}

static inline bool tk_opcode_can_fault(tk_opcode opcode) {
    return opcode >= TK_OP_SHL && opcode <= TK_OP_SREM;
}

static inline bool tk_opcode_is_shift(tk_opcode opcode) {
    return opcode >= TK_OP_SHL && opcode <= TK_OP_SAR;
}

typedef struct tk_instruction {
    uint8_t opcode;
    bool is_last; /* a return would cost a dispatch */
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
