/* Key expressions, such as "(TILING_KEY_VAR >> 8 & 0xF) == 3": compiled once, evaluated at many keys.
 *
 * They mean what they mean in the preprocessor's #if, which is how the vendor evaluates them. Every value
 * has 64 bits and is signed or unsigned, and the key is unsigned. Overflow wraps. A division by zero and a
 * shift count outside 0..63 are faults, but only at a key where they are evaluated.
 *
 * Diagnostics have no file, and line 1. Their `source_line` is the whole text, so `column - 1` is an offset
 * into it.
 *   errors    expression-syntax, lone-equals, bad-number, unknown-name, expression-limit, expression-fault
 *   warnings  precedence, chained-comparison, constant-condition, outside-mask */
#ifndef TILEKEY_EXPR_H
#define TILEKEY_EXPR_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

#define TK_EXPR_MAX_LENGTH 65536 /* bytes of text */
#define TK_EXPR_MAX_NESTING 256  /* parentheses and operators that wait for their right operand */

typedef struct tk_expr tk_expr;

typedef struct tk_expr_value {
    uint64_t bits;
    bool is_unsigned;
} tk_expr_value;

typedef struct tk_expr_constant {
    const char *name;
    tk_expr_value value;
} tk_expr_constant;

/* Gives the value of a name, or false if it is unknown. `name` points into the text and is not terminated.
 * It may be qualified, as in `Mode::FAST`. */
typedef bool tk_expr_resolve_fn(void *context, const char *name, size_t length, tk_expr_value *value);

/* The names that an expression may use besides TILING_KEY_VAR, `true` and `false`. The list is searched
 * first. Both are used only while compiling. */
typedef struct tk_expr_names {
    const tk_expr_constant *constants;
    size_t constant_count;
    tk_expr_resolve_fn *resolve;
    void *resolve_context;
} tk_expr_names;

typedef struct tk_expr_options {
    TK_OPTIONS_FIELDS;
    tk_expr_names names;
} tk_expr_options;

#define TK_EXPR_OPTIONS_INIT TK_SIZED_INIT(tk_expr_options)

/* Fails with TK_SYNTAX, TK_NOT_FOUND for an unknown name, or TK_LIMIT; never for a fault. */
TK_API tk_status tk_expr_compile(const char *text, const tk_expr_options *options, tk_expr **out,
                                 tk_error *error);

TK_API void tk_expr_free(tk_expr *expr);

/* Never allocates. A fault returns TK_DIVISION_BY_ZERO or TK_BAD_SHIFT, with the value 0. */
TK_API tk_status tk_expr_eval(const tk_expr *expr, uint64_t key, uint64_t *value);

/* The same for many keys, on the processor's vector units. A key that faults gets the value 0, the rest are
 * still evaluated, and the first fault is returned. `values` is `keys`, or does not overlap it. */
TK_API tk_status tk_expr_eval_many(const tk_expr *expr, const uint64_t *keys, size_t count, uint64_t *values);

/* Whether values are unsigned. If not, they are the bits of an int64_t. */
TK_API bool tk_expr_is_unsigned(const tk_expr *expr);

/* Evaluates `length` bytes of text once, as #if does. There is no key, so TILING_KEY_VAR is a name like any
 * other, and there are no warnings. A fault is an error that points at its operator. Text of ordinary size
 * needs no allocation. */
TK_API tk_status tk_expr_calculate(const char *text, size_t length, const tk_expr_options *options,
                                   tk_expr_value *value, tk_error *error);

/* A few words on how `expr` is evaluated, such as "one masked range test". For people: the words may change.
 * They last as long as the program. */
TK_API const char *tk_expr_strategy(const tk_expr *expr);

/* Lists the bytecode, an instruction a line. For people: the instructions may change. */
TK_API tk_status tk_expr_disassemble(const tk_expr *expr, tk_write_fn *write, void *context, tk_error *error);

TK_END_DECLS

#endif
