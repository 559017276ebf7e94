/* The parser climbs precedences, and gives each node its signedness as it goes.
 *
 *     expression = binary [ "?" expression ":" expression ]
 *     binary     = unary { operator unary }
 *     unary      = ( "+" | "-" | "~" | "!" ) unary | number | name | "(" expression ")"
 *
 * Each function returns NULL once the parse has failed. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "expr/syntax.h"

/* Text alone cannot reach this: only variables with very many runs, named many times. */
enum { MOST_NODES = 4 * TK_EXPR_MAX_LENGTH };

typedef struct parser {
    tk_syntax *syntax;
    tk_arena *arena;
    tk_expr_token token;
    unsigned nesting;
    size_t node_count;
    tk_status status;
    tk_error *error;
} parser;

static const uint8_t precedences[TK_SYMBOL_COUNT] = {
#define X(name, spelling, precedence) [TK_SYMBOL_##name] = (precedence),
    TK_PUNCTUATORS(X)
#undef X
};

static void advance(parser *p) {
    tk_expr_next_token(p->syntax->text, p->syntax->length, &p->token);
}

/* ---- Errors, each at the current token ---- */

#define TOKEN_TEXT(p) TK_QUOTE((p)->syntax, (p)->token.start, (p)->token.end)

TK_PRINTF(5, 6)
static tk_node *fail(parser *p, tk_status status, const tk_lint *kind, const char *note, const char *format,
                     ...) {
    char message[TK_EXPR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    tk_diagnostic diagnostic = tk_syntax_diagnostic(p->syntax, kind, p->token.start, message, note);
    p->status = tk_report_failure(&p->syntax->reporter, &diagnostic, status, p->error);
    return NULL;
}

/* Someone who writes `K & 0xFF = 3` would be misled by the bare advice to write `==`. */
TK_COMPACT static tk_node *fail_lone_equals(parser *p) {
    const tk_node *left = p->syntax->root;
    while (left && !left->parenthesised && tk_symbol_is_logical(left->symbol))
        left = left->operands[1];
    tk_expr_token right = p->token;
    tk_expr_next_token(p->syntax->text, p->syntax->length, &right);

    char note[TK_EXPR_MESSAGE_SIZE] = "to compare, write '=='";
    if (right.symbol == TK_SYMBOL_LESS || right.symbol == TK_SYMBOL_GREATER)
        snprintf(note, sizeof note, "write '%s='", tk_expr_spelling(right.symbol));
    else if (left && !left->parenthesised && tk_symbol_is_bitwise(left->symbol) && left->end <= right.start &&
             (right.symbol == TK_SYMBOL_NUMBER || right.symbol == TK_SYMBOL_NAME))
        snprintf(note, sizeof note, "write (%.*s) == %.*s; '==' binds tighter than '%s'",
                 TK_QUOTE(p->syntax, left->start, left->end), TK_QUOTE(p->syntax, right.start, right.end),
                 tk_expr_spelling(left->symbol));
    return fail(p, TK_SYNTAX, TK_FINDING(LONE_EQUALS), note, "'=' is not an operator here");
}

static const char *advice_on_stray(char c) {
    if (c == '"' || c == '\'')
        return "write the expression without quotes";
    return c & 0x80 ? "expressions are ASCII: retype this character" : NULL;
}

TK_COMPACT static tk_node *fail_expecting(parser *p, const char *expected) {
    switch (p->token.symbol) {
    case TK_SYMBOL_ASSIGN: return fail_lone_equals(p);
    case TK_SYMBOL_BAD_NUMBER:
        return fail(p, TK_SYNTAX, TK_FINDING(BAD_NUMBER), p->token.problem, "'%.*s' is not a valid number",
                    TOKEN_TEXT(p));
    case TK_SYMBOL_END:
        return fail(p, TK_SYNTAX, TK_FINDING(EXPRESSION_SYNTAX), NULL, "expected %s, but the expression ends",
                    expected);
    default:
        return fail(p, TK_SYNTAX, TK_FINDING(EXPRESSION_SYNTAX),
                    advice_on_stray(p->syntax->text[p->token.start]), "expected %s, not '%.*s'", expected,
                    TOKEN_TEXT(p));
    }
}

TK_COMPACT static tk_node *fail_unknown_name(parser *p) {
    const tk_syntax *syntax = p->syntax;
    char name[TK_EXPR_LONGEST_QUOTE + 1], note[TK_EXPR_MESSAGE_SIZE] = "the key is called " TK_KEY_NAME;
    snprintf(name, sizeof name, "%.*s", TOKEN_TEXT(p));

    const char *nearest = tk_nearer_name(name, tk_nearer_name(name, NULL, "true"), "false");
    if (syntax->has_key)
        nearest = tk_nearer_name(name, nearest, TK_KEY_NAME);
    for (size_t i = 0; i < syntax->variable_count; i++)
        nearest = tk_nearer_name(name, nearest, syntax->variables[i].name);
    for (size_t i = 0; i < syntax->names.constant_count; i++)
        nearest = tk_nearer_name(name, nearest, syntax->names.constants[i].name);
    if (nearest)
        snprintf(note, sizeof note, "did you mean '%s'?", nearest);
    return fail(p, TK_NOT_FOUND, TK_FINDING(UNKNOWN_NAME), nearest || syntax->has_key ? note : NULL,
                "unknown name '%s'", name);
}

/* ---- Nodes ---- */

/* The node starts as a copy of the current token's place. */
static tk_node *add_node(parser *p, tk_node_kind kind) {
    if (p->status != TK_OK)
        return NULL;
    if (p->node_count == MOST_NODES)
        return fail(p, TK_LIMIT, TK_FINDING(EXPRESSION_LIMIT), NULL,
                    "the parameters that this expression names have too many separate values");
    tk_node *node = tk_arena_alloc(p->arena, 1, sizeof *node);
    if (!node) {
        p->status = TK_FAIL_NO_MEMORY(p->error);
        return NULL;
    }
    *node = (tk_node){.kind = kind,
                      .number = p->node_count++,
                      .start = p->token.start,
                      .at = p->token.start,
                      .end = p->token.end};
    *(p->syntax->root ? &p->syntax->root->next : &p->syntax->first) = node;
    return p->syntax->root = node;
}

static tk_node *add_number(parser *p, uint64_t bits, bool is_unsigned) {
    tk_node *node = add_node(p, TK_NODE_NUMBER);
    if (node) {
        node->value = bits;
        node->is_unsigned = is_unsigned;
    }
    return node;
}

static bool has_unsigned_result(const tk_node *node) {
    if (node->kind == TK_NODE_CHOICE)
        return node->operands[1]->is_unsigned || node->operands[2]->is_unsigned;
    if (node->kind == TK_NODE_UNARY)
        return node->symbol != TK_SYMBOL_BANG && node->operands[0]->is_unsigned;
    return !tk_symbol_is_comparison(node->symbol) && !tk_symbol_is_logical(node->symbol) &&
           tk_node_operates_unsigned(node);
}

/* The operands that the operator lacks are NULL. */
static tk_node *add_operator(parser *p, tk_expr_symbol symbol, uint32_t at, tk_node *first, tk_node *second,
                             tk_node *third) {
    tk_node *node = add_node(p, third ? TK_NODE_CHOICE : second ? TK_NODE_BINARY : TK_NODE_UNARY);
    if (!node)
        return NULL;
    node->symbol = symbol;
    node->at = at;
    node->start = TK_MIN(first->start, at);
    memcpy(node->operands, (tk_node *[]){first, second, third}, sizeof node->operands);
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        node->end = node->operands[i]->end;
        node->uses_key |= node->operands[i]->uses_key;
        node->uses_names |= node->operands[i]->uses_names;
    }
    node->is_unsigned = has_unsigned_result(node);
    return node;
}

static tk_node *add_key(parser *p) {
    tk_node *node = add_node(p, TK_NODE_KEY);
    if (node)
        node->is_unsigned = true;
    return node;
}

/* ---- Names ---- */

static tk_node *apply_number(parser *p, tk_node *left, tk_expr_symbol symbol, uint64_t number) {
    return add_operator(p, symbol, p->token.start, left, add_number(p, number, true), NULL);
}

static tk_node *add_field(parser *p, const tk_variable *variable) {
    tk_node *shifted = apply_number(p, add_key(p), TK_SYMBOL_SHIFT_RIGHT, variable->shift);
    return apply_number(p, shifted, TK_SYMBOL_AMPERSAND, variable->mask);
}

/* A binary search for the field's run, written out with ?:. */
static tk_node *add_runs(parser *p, const tk_variable *variable, const tk_variable_run *runs, size_t count) {
    if (count == 1 || p->status != TK_OK)
        return apply_number(p, add_field(p, variable), TK_SYMBOL_PLUS, runs->first_value - runs->first_index);
    size_t half = count / 2;
    tk_node *is_early = apply_number(p, add_field(p, variable), TK_SYMBOL_LESS, runs[half].first_index);
    tk_node *early = add_runs(p, variable, runs, half);
    tk_node *late = add_runs(p, variable, runs + half, count - half);
    return add_operator(p, TK_SYMBOL_QUESTION, p->token.start, is_early, early, late);
}

static bool token_is(const parser *p, const char *name) {
    size_t length = p->token.end - p->token.start;
    return strncmp(name, p->syntax->text + p->token.start, length) == 0 && name[length] == '\0';
}

static tk_node *add_bound_name(parser *p) {
    const tk_syntax *syntax = p->syntax;
    for (size_t i = 0; i < syntax->variable_count; i++) {
        const tk_variable *variable = &syntax->variables[i];
        if (!token_is(p, variable->name))
            continue;
        tk_node *node = add_runs(p, variable, variable->runs, variable->run_count);
        if (node)
            node->is_unsigned = variable->is_unsigned;
        return node;
    }

    const tk_expr_names *names = &syntax->names;
    for (size_t i = 0; i < names->constant_count; i++)
        if (token_is(p, names->constants[i].name))
            return add_number(p, names->constants[i].value.bits, names->constants[i].value.is_unsigned);

    tk_expr_value value = {0};
    if (names->resolve && names->resolve(names->resolve_context, syntax->text + p->token.start,
                                         p->token.end - p->token.start, &value))
        return add_number(p, value.bits, value.is_unsigned);
    return fail_unknown_name(p);
}

static tk_node *add_name(parser *p) {
    bool is_key = p->syntax->has_key && token_is(p, TK_KEY_NAME);
    tk_node *node = is_key ? add_key(p) : add_bound_name(p);
    if (node) {
        node->uses_key = is_key;
        node->uses_names = !is_key;
    }
    return node;
}

/* ---- The grammar ---- */

enum { WHOLE_EXPRESSION = 0, UNARY_ONLY = 11 };

static tk_node *parse_from(parser *p, unsigned precedence);

/* Steps over the operator or bracket, and parses what it waits for. */
static tk_node *parse_nested(parser *p, unsigned precedence) {
    if (p->nesting == TK_EXPR_MAX_NESTING)
        return fail(p, TK_LIMIT, TK_FINDING(EXPRESSION_LIMIT), NULL, "the expression nests more than %d deep",
                    TK_EXPR_MAX_NESTING);
    advance(p);
    p->nesting++;
    tk_node *node = parse_from(p, precedence);
    p->nesting--;
    return node;
}

static tk_node *parse_parenthesised(parser *p) {
    uint32_t start = p->token.start;
    tk_node *node = parse_nested(p, WHOLE_EXPRESSION);
    if (!node)
        return NULL;
    if (p->token.symbol != TK_SYMBOL_CLOSE)
        return fail_expecting(p, "an operator or ')'");
    node->parenthesised = true;
    node->start = start;
    node->end = p->token.end;
    return node;
}

static tk_node *parse_unary(parser *p) {
    tk_expr_symbol symbol = p->token.symbol;
    uint32_t at = p->token.start;
    tk_node *node;
    switch (symbol) {
    case TK_SYMBOL_PLUS:
    case TK_SYMBOL_MINUS:
    case TK_SYMBOL_TILDE:
    case TK_SYMBOL_BANG: return add_operator(p, symbol, at, parse_nested(p, UNARY_ONLY), NULL, NULL);
    case TK_SYMBOL_NUMBER: node = add_number(p, p->token.value.bits, p->token.value.is_unsigned); break;
    case TK_SYMBOL_NAME: node = add_name(p); break;
    case TK_SYMBOL_OPEN: node = parse_parenthesised(p); break;
    default: return fail_expecting(p, "a number, a name or '('");
    }
    advance(p);
    return node;
}

static tk_node *parse_choice(parser *p, tk_node *condition) {
    uint32_t at = p->token.start;
    tk_node *then = parse_nested(p, WHOLE_EXPRESSION);
    if (!then)
        return NULL;
    if (p->token.symbol != TK_SYMBOL_COLON)
        return fail_expecting(p, "an operator or ':'");
    return add_operator(p, TK_SYMBOL_QUESTION, at, condition, then, parse_nested(p, WHOLE_EXPRESSION));
}

/* Takes the operators of at least this precedence. */
static tk_node *parse_from(parser *p, unsigned precedence) {
    tk_node *left = parse_unary(p);
    while (left && precedences[p->token.symbol] >= TK_MAX(precedence, 1)) {
        tk_expr_symbol symbol = p->token.symbol;
        uint32_t at = p->token.start;
        left = add_operator(p, symbol, at, left, parse_nested(p, precedences[symbol] + 1), NULL);
    }
    bool chooses = left && precedence == WHOLE_EXPRESSION && p->token.symbol == TK_SYMBOL_QUESTION;
    return chooses ? parse_choice(p, left) : left;
}

tk_status tk_expr_names_check(const tk_expr_names *names, tk_error *error) {
    for (size_t i = 0; i < names->constant_count; i++)
        if (!names->constants || !names->constants[i].name)
            return TK_FAIL(error, TK_INVALID, "constant %zu of %zu has no name", i + 1,
                           names->constant_count);
    return TK_OK;
}

tk_status tk_syntax_parse(tk_syntax *syntax, tk_arena *arena, tk_error *error) {
    TK_TRY(tk_expr_names_check(&syntax->names, error));
    parser p = {.syntax = syntax, .arena = arena, .error = error};
    if (syntax->length > TK_EXPR_MAX_LENGTH) {
        fail(&p, TK_LIMIT, TK_FINDING(EXPRESSION_LIMIT), NULL, "the expression is longer than %d bytes",
             TK_EXPR_MAX_LENGTH);
        return p.status;
    }
    advance(&p);
    if (parse_from(&p, WHOLE_EXPRESSION) && p.token.symbol != TK_SYMBOL_END)
        fail_expecting(&p, "an operator");
    return p.status;
}
