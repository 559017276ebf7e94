/* Warnings about expressions that are legal, but hardly what their author meant. A slip often makes the
 * conditions around it constant too, so only the slip itself is reported. */
#include <inttypes.h>
#include <stdio.h>

#include "expr/term.h"

typedef struct warning {
    const tk_lint *kind;
    char message[TK_EXPR_MESSAGE_SIZE];
    char note[2 * TK_EXPR_MESSAGE_SIZE];
} warning;

#define WRITE(buffer, ...) snprintf(buffer, sizeof(buffer), __VA_ARGS__)
#define NODE_TEXT(node) TK_QUOTE(syntax, (node)->start, (node)->end)

static bool is_condition(const tk_node *node) {
    return tk_symbol_is_comparison(node->symbol) || tk_symbol_is_logical(node->symbol) ||
           node->symbol == TK_SYMBOL_BANG;
}

static bool is_bare_comparison(const tk_node *node) {
    return tk_symbol_is_comparison(node->symbol) && !node->parenthesised;
}

/* K & 0xFF == 3. But `K > 1 & K < 5 & K != 3` means what it says. */
static bool check_precedence(const tk_syntax *syntax, const tk_node *node, warning *found) {
    if (!tk_symbol_is_bitwise(node->symbol))
        return false;
    const tk_node *left = node->operands[0], *right = node->operands[1];
    const char *bitwise = tk_expr_spelling(node->symbol);
    const tk_node *comparison;
    if (is_bare_comparison(right) && !is_condition(left) &&
        !(tk_symbol_is_bitwise(left->symbol) && is_condition(left->operands[1]))) {
        comparison = right;
        WRITE(found->note, "write (%.*s) %s %.*s", TK_QUOTE(syntax, left->start, right->operands[0]->end),
              tk_expr_spelling(right->symbol), NODE_TEXT(right->operands[1]));
    } else if (is_bare_comparison(left) && !is_condition(right) && !tk_symbol_is_bitwise(right->symbol)) {
        comparison = left;
        WRITE(found->note, "write %.*s %s (%.*s)", NODE_TEXT(left->operands[0]),
              tk_expr_spelling(left->symbol), TK_QUOTE(syntax, left->operands[1]->start, right->end));
    } else {
        return false;
    }
    found->kind = TK_FINDING(PRECEDENCE);
    WRITE(found->message, "'%s' binds tighter than '%s', so '%.*s' is evaluated first",
          tk_expr_spelling(comparison->symbol), bitwise, NODE_TEXT(comparison));
    return true;
}

/* 1 < K < 5 */
static bool check_chain(const tk_syntax *syntax, const tk_node *node, warning *found) {
    const tk_node *left = node->operands[0];
    if (!tk_symbol_is_comparison(node->symbol) || !is_bare_comparison(left) ||
        tk_symbol_is_ordering(node->symbol) != tk_symbol_is_ordering(left->symbol))
        return false;
    found->kind = TK_FINDING(CHAINED_COMPARISON);
    WRITE(found->message, "comparisons do not chain: this compares the 0 or 1 of '%.*s'", NODE_TEXT(left));
    WRITE(found->note, "write %.*s && %.*s", NODE_TEXT(left),
          TK_QUOTE(syntax, left->operands[1]->start, node->operands[1]->end));
    return true;
}

/* The operand of a binary node that is a constant, or NULL. */
static const tk_node *constant_operand(const tk_node *node) {
    if (tk_term_is_constant(node->operands[1]->term))
        return node->operands[1];
    return tk_term_is_constant(node->operands[0]->term) ? node->operands[0] : NULL;
}

/* (K & 0xF) == 0x10 */
static bool check_mask(const tk_node *node, warning *found) {
    const tk_node *value = tk_symbol_is_equality(node->symbol) ? constant_operand(node) : NULL;
    if (!value)
        return false;
    const tk_node *masked = node->operands[value == node->operands[0]];
    const tk_node *mask = masked->symbol == TK_SYMBOL_AMPERSAND ? constant_operand(masked) : NULL;
    if (!mask || !masked->uses_key || !(value->term->value & ~mask->term->value))
        return false;
    found->kind = TK_FINDING(OUTSIDE_MASK);
    WRITE(found->message, "0x%" PRIX64 " has bits outside the mask 0x%" PRIX64 ", so this is always %s",
          value->term->value, mask->term->value, node->symbol == TK_SYMBOL_EQUAL ? "false" : "true");
    WRITE(found->note, "the mask clears 0x%" PRIX64 ": widen it, or change the value",
          value->term->value & ~mask->term->value);
    return true;
}

static bool is_negative_constant(const tk_node *node) {
    return !node->is_unsigned && tk_term_is_constant(node->term) && node->term->value > INT64_MAX;
}

/* `DEBUG && K == 1` is constant on purpose. */
static bool is_switched_by_name(const tk_node *node) {
    const tk_node *constant = tk_symbol_is_logical(node->symbol) ? constant_operand(node) : NULL;
    return constant && constant->uses_names;
}

/* K > -1, or K == 1 || 2 */
static bool check_constant(const tk_syntax *syntax, const tk_node *node, warning *found) {
    if (!is_condition(node) || !node->uses_key || !tk_term_is_constant(node->term))
        return false;
    found->kind = TK_FINDING(CONSTANT_CONDITION);
    WRITE(found->message, "'%.*s' is always %s", NODE_TEXT(node), node->term->value ? "true" : "false");
    if (tk_symbol_is_comparison(node->symbol) && tk_node_operates_unsigned(node) &&
        (is_negative_constant(node->operands[0]) || is_negative_constant(node->operands[1])))
        WRITE(found->note, "the key is unsigned, so a negative number beside it becomes a very large one");
    return true;
}

TK_COMPACT void tk_syntax_warn(const tk_syntax *syntax) {
    if (!syntax->reporter.callback)
        return;
    for (tk_node *node = syntax->first; node; node = node->next) {
        for (size_t i = 0; i < 3 && node->operands[i]; i++)
            node->is_explained |= node->operands[i]->is_explained;
        if (!node->operands[0])
            continue;
        node->is_explained |= tk_term_is_constant(node->term) && is_switched_by_name(node);

        warning found;
        found.note[0] = '\0';
        if (check_precedence(syntax, node, &found) || check_chain(syntax, node, &found) ||
            check_mask(node, &found) || (!node->is_explained && check_constant(syntax, node, &found))) {
            tk_diagnostic diagnostic = tk_syntax_diagnostic(syntax, found.kind, node->at, found.message,
                                                            found.note[0] ? found.note : NULL);
            tk_report(&syntax->reporter, &diagnostic);
            node->is_explained = true;
        }
    }
}
