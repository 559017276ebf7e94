/* A compiled expression. */
#ifndef TK_EXPR_PROGRAM_H
#define TK_EXPR_PROGRAM_H

#include "expr/shortcut.h"

/* How tk_expr_eval goes about it. Batches always run the bytecode. */
typedef enum tk_expr_shape {
    TK_SHAPE_ONE_TEST,
    TK_SHAPE_BYTECODE,
    TK_SHAPE_SET, /* from here on, the shortcuts */
    TK_SHAPE_SUM,
    TK_SHAPE_DECISION
} tk_expr_shape;

struct tk_expr {
    uint8_t shape;
    bool may_fault;
    bool is_unsigned;
    uint16_t value_slots, guard_slots;
    uint32_t length; /* of `code` */
    union {
        /* Both kinds of test are fraction(key & mask, factor, d): a masked one has the factor 1, and no `d`.
         */
        struct {
            uint64_t mask, factor;
        } one_test;
        struct {
            tk_shortcut_fn *evaluate;
            const void *constants; /* these lie after the code */
        } shortcut;
    };
    tk_allocator allocator;
    tk_instruction code[];
};

/* Takes working memory from `scratch`, and the result from its allocator. */
tk_status tk_generate(const tk_term *term, tk_arena *scratch, tk_expr **out, tk_error *error);

/* Optimises parsed syntax, reports its warnings, and generates its code. The terms stay in `scratch`. */
tk_status tk_compile_syntax(const tk_syntax *syntax, tk_arena *scratch, tk_expr **out, tk_error *error);

/* The constants of TK_FUNCTION_TEST or TK_FUNCTION_DIGIT_TEST. */
tk_instruction tk_encode_test(const tk_range_test *test);

/* False unless one instruction computes the term from the key. Its function is left in `opcode`. */
bool tk_encode_direct(const tk_term *term, tk_instruction *instruction);

/* Makes an instruction's constants into the locals that the formulas of opcodes.h name. */
#define TK_UNPACK_CONSTANTS(instruction)                                                                     \
    __attribute__((unused)) const uint64_t a = (instruction)->a, b = (instruction)->b, c = (instruction)->c, \
                                           d = (instruction)->d, shift = (instruction)->shift

#endif
