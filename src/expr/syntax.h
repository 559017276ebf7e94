/* The syntax tree of an expression, and the parser that builds it.
 *
 * Nodes are also linked in a list, each after its operands. So a pass over the tree is a loop, and a chain of
 * thousands of `||` needs no recursion. */
#ifndef TK_EXPR_SYNTAX_H
#define TK_EXPR_SYNTAX_H

#include "base/arena.h"
#include "base/diagnostic.h"
#include "expr/lexer.h"

/* For code that runs once for an expression at most, and is better small than fast. */
#define TK_COMPACT __attribute__((cold))

#define TK_KEY_NAME "TILING_KEY_VAR"

typedef enum tk_node_kind {
    TK_NODE_NUMBER,
    TK_NODE_KEY,
    TK_NODE_UNARY,
    TK_NODE_BINARY,
    TK_NODE_CHOICE /* ?: */
} tk_node_kind;

typedef struct tk_node {
    struct tk_node *next;
    struct tk_node *operands[3];
    uint64_t value;          /* of a number */
    uint32_t start, at, end; /* offsets of its text, and of its operator within that */
    uint32_t number;         /* its place in the list */
    uint8_t kind;
    uint8_t symbol; /* of an operator */
    bool is_unsigned : 1;
    bool parenthesised : 1;
    bool uses_key : 1;     /* by its own name, not through a variable */
    bool uses_names : 1;   /* constants or variables */
    bool is_explained : 1; /* by a warning or a name, here or in an operand, should it be constant */

    /* What the pass under way has found. */
    union {
        const struct tk_term *term;
        const struct tk_node *fault;
    };
} tk_node;

/* A stretch of indices over which a variable's value counts up. */
typedef struct tk_variable_run {
    uint64_t first_index, first_value, last_value;
} tk_variable_run;

/* A name whose value is looked up by a field of the key: a template's parameter. */
typedef struct tk_variable {
    const char *name;
    unsigned shift;
    uint64_t mask;
    bool is_unsigned;
    tk_variable_run *runs; /* in the order of their indices */
    size_t run_count;      /* at least 1 */
} tk_variable;

typedef struct tk_syntax {
    /* Set before parsing. */
    const char *text;
    size_t length;
    bool has_key;
    tk_expr_names names;
    const tk_variable *variables;
    size_t variable_count;
    tk_reporter reporter;

    tk_node *first, *root;
} tk_syntax;

tk_status tk_expr_names_check(const tk_expr_names *names, tk_error *error);
tk_status tk_syntax_parse(tk_syntax *syntax, tk_arena *arena, tk_error *error);

/* Needs each node's term, from tk_optimise. */
void tk_syntax_warn(const tk_syntax *syntax);

/* Whether a binary operator works on unsigned values. Its result may still be signed. */
static inline bool tk_node_operates_unsigned(const tk_node *node) {
    return node->operands[0]->is_unsigned ||
           (node->operands[1]->is_unsigned && !tk_symbol_is_shift(node->symbol));
}

/* ---- Messages ---- */

enum { TK_EXPR_MESSAGE_SIZE = 400, TK_EXPR_LONGEST_QUOTE = 120 };

/* The arguments of "%.*s" for a stretch of the text. */
#define TK_QUOTE(syntax, start, end)                                                                         \
    (int)TK_MIN((end) - (start), (uint32_t)TK_EXPR_LONGEST_QUOTE), (syntax)->text + (start)

static inline tk_diagnostic tk_syntax_diagnostic(const tk_syntax *syntax, const tk_lint *kind, uint32_t at,
                                                 const char *message, const char *note) {
    return (tk_diagnostic){kind->severity,    kind->name,   message,       note,
                           {NULL, 1, at + 1}, syntax->text, syntax->length};
}

/* An arena that starts in `buffer`, which is aligned for anything, so that short text needs no allocation.
 * Unlike an ordinary arena's, its memory is not zeroed. */
static inline tk_arena tk_arena_in(void *buffer, size_t size, const tk_allocator *allocator) {
    return (tk_arena){.allocator = tk_allocator_or_default(allocator), .next = buffer, .left = size};
}

#endif
