/* A compiled expression. */
#ifndef TK_EXPR_PROGRAM_H
#define TK_EXPR_PROGRAM_H

#include "expr/term.h"

struct tk_expr {
    bool is_one_test; /* of the key, which tk_expr_eval answers without entering the VM */
    bool may_fault;
    bool is_unsigned;
    uint16_t value_slots, guard_slots;
    uint32_t length; /* of `code` */
    tk_allocator allocator;
    tk_instruction code[]; /* ends with TK_OP_RETURN */
};

/* Takes working memory from `scratch`, and the result from its allocator. */
tk_status tk_generate(const tk_term *term, tk_arena *scratch, tk_expr **out, tk_error *error);

/* Optimises parsed syntax, reports its warnings, and generates its code. The terms stay in `scratch`. */
tk_status tk_compile_syntax(const tk_syntax *syntax, tk_arena *scratch, tk_expr **out, tk_error *error);

/* The constants of TK_FUNCTION_TEST or TK_FUNCTION_DIGIT_TEST. */
tk_instruction tk_encode_test(const tk_range_test *test);

/* Makes an instruction's constants into the locals that the formulas of opcodes.h name. */
#define TK_UNPACK_CONSTANTS(instruction)                                                                     \
    __attribute__((unused)) const uint64_t a = (instruction)->a, b = (instruction)->b, c = (instruction)->c, \
                                           d = (instruction)->d, shift = (instruction)->shift

#endif
