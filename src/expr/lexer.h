/* Splitting an expression into tokens. */
#ifndef TK_EXPR_LEXER_H
#define TK_EXPR_LEXER_H

#include <tilekey/expr.h>

/* Token, spelling, and precedence as a binary operator, or 0. */
/* clang-format off */
#define TK_PUNCTUATORS(X)                                                                                    \
    X(STAR, "*", 10) X(SLASH, "/", 10) X(PERCENT, "%", 10)                                                   \
    X(PLUS, "+", 9) X(MINUS, "-", 9)                                                                         \
    X(SHIFT_LEFT, "<<", 8) X(SHIFT_RIGHT, ">>", 8)                                                           \
    X(LESS, "<", 7) X(LESS_EQUAL, "<=", 7) X(GREATER, ">", 7) X(GREATER_EQUAL, ">=", 7)                      \
    X(EQUAL, "==", 6) X(NOT_EQUAL, "!=", 6)                                                                  \
    X(AMPERSAND, "&", 5) X(CARET, "^", 4) X(BAR, "|", 3)                                                     \
    X(AND, "&&", 2) X(OR, "||", 1)                                                                           \
    X(BANG, "!", 0) X(TILDE, "~", 0) X(QUESTION, "?", 0) X(COLON, ":", 0)                                    \
    X(OPEN, "(", 0) X(CLOSE, ")", 0) X(ASSIGN, "=", 0)
/* clang-format on */

typedef enum tk_expr_symbol {
    TK_SYMBOL_END,
    TK_SYMBOL_NUMBER,
    TK_SYMBOL_NAME,
    TK_SYMBOL_BAD_NUMBER,
    TK_SYMBOL_STRAY,
#define X(name, spelling, precedence) TK_SYMBOL_##name,
    TK_PUNCTUATORS(X)
#undef X
        TK_SYMBOL_COUNT
} tk_expr_symbol;

typedef struct tk_expr_token {
    tk_expr_symbol symbol;
    uint32_t start, end;
    tk_expr_value value; /* of a number */
    const char *problem; /* of a bad number */
} tk_expr_token;

/* Replaces `token`, which starts zeroed, with the one after it. */
void tk_expr_next_token(const char *text, uint32_t length, tk_expr_token *token);

/* Of a punctuator. */
const char *tk_expr_spelling(tk_expr_symbol symbol);

static inline bool tk_symbol_is_ordering(tk_expr_symbol symbol) {
    return symbol >= TK_SYMBOL_LESS && symbol <= TK_SYMBOL_GREATER_EQUAL;
}

static inline bool tk_symbol_is_equality(tk_expr_symbol symbol) {
    return symbol == TK_SYMBOL_EQUAL || symbol == TK_SYMBOL_NOT_EQUAL;
}

static inline bool tk_symbol_is_comparison(tk_expr_symbol symbol) {
    return tk_symbol_is_ordering(symbol) || tk_symbol_is_equality(symbol);
}

static inline bool tk_symbol_is_bitwise(tk_expr_symbol symbol) {
    return symbol >= TK_SYMBOL_AMPERSAND && symbol <= TK_SYMBOL_BAR;
}

static inline bool tk_symbol_is_logical(tk_expr_symbol symbol) {
    return symbol == TK_SYMBOL_AND || symbol == TK_SYMBOL_OR;
}

static inline bool tk_symbol_is_shift(tk_expr_symbol symbol) {
    return symbol == TK_SYMBOL_SHIFT_LEFT || symbol == TK_SYMBOL_SHIFT_RIGHT;
}

#endif
