/* Operators on constants, by the VM's own formulas: for the optimiser, and for text that has no key. */
#include <stdalign.h>

#include "base/error.h"
#include "base/options.h"
#include "expr/arithmetic.h"
#include "expr/term.h"

tk_opcode tk_node_opcode(const tk_node *node) {
    static const uint8_t opcodes[TK_SYMBOL_COUNT] = {
        [TK_SYMBOL_STAR] = TK_OP_MUL,         [TK_SYMBOL_SLASH] = TK_OP_DIV,
        [TK_SYMBOL_PERCENT] = TK_OP_REM,      [TK_SYMBOL_PLUS] = TK_OP_ADD,
        [TK_SYMBOL_MINUS] = TK_OP_SUB,        [TK_SYMBOL_SHIFT_LEFT] = TK_OP_SHL,
        [TK_SYMBOL_SHIFT_RIGHT] = TK_OP_SHR,  [TK_SYMBOL_LESS] = TK_OP_LT,
        [TK_SYMBOL_LESS_EQUAL] = TK_OP_LE,    [TK_SYMBOL_GREATER] = TK_OP_GT,
        [TK_SYMBOL_GREATER_EQUAL] = TK_OP_GE, [TK_SYMBOL_EQUAL] = TK_OP_EQ,
        [TK_SYMBOL_NOT_EQUAL] = TK_OP_NE,     [TK_SYMBOL_AMPERSAND] = TK_OP_AND,
        [TK_SYMBOL_CARET] = TK_OP_XOR,        [TK_SYMBOL_BAR] = TK_OP_OR,
    };
    tk_opcode opcode = opcodes[node->symbol];
    switch (tk_node_operates_unsigned(node) ? TK_OP_COUNT : opcode) {
    case TK_OP_DIV: return TK_OP_SDIV;
    case TK_OP_REM: return TK_OP_SREM;
    case TK_OP_SHR: return TK_OP_SAR;
    default: return opcode;
    }
}

tk_status tk_fold(tk_opcode opcode, uint64_t x, uint64_t y, uint64_t *result) {
#define FOLD(name, formula, ...)                                                                             \
    case TK_OP_##name:                                                                                       \
        *result = (formula);                                                                                 \
        return TK_OK;
#define FOLD_OR_FAULT(name, formula, faults, status)                                                         \
    case TK_OP_##name: *result = (formula); return (faults) ? (status) : TK_OK;
    switch (opcode) {
        TK_OPERATORS(FOLD, )
        TK_FAULTING_OPERATORS(FOLD_OR_FAULT)
    default: return TK_INVALID;
    }
}

/* ---- Text without a key. Each node gets a value, and the first node that faults on the way to it. ---- */

static void take_result(tk_node *node, const tk_node *operand) {
    node->value = operand->value;
    if (!node->fault)
        node->fault = operand->fault;
}

static void fold_binary(tk_node *node) {
    uint64_t x = node->operands[0]->value, y = node->operands[1]->value;
    if (tk_symbol_is_logical(node->symbol)) {
        bool is_settled = (x != 0) == (node->symbol == TK_SYMBOL_OR);
        take_result(node, node->operands[is_settled ? 0 : 1]);
        node->value = node->value != 0;
        return;
    }
    take_result(node, node->operands[1]);
    uint64_t flip = (uint64_t)(tk_symbol_is_ordering(node->symbol) && !tk_node_operates_unsigned(node)) << 63;
    if (tk_fold(tk_node_opcode(node), x ^ flip, y ^ flip, &node->value) != TK_OK && !node->fault)
        node->fault = node;
}

static void fold_operator(tk_node *node) {
    take_result(node, node->operands[0]);
    if (node->kind == TK_NODE_BINARY)
        fold_binary(node);
    else if (node->kind == TK_NODE_CHOICE)
        take_result(node, node->operands[node->value ? 1 : 2]);
    else if (node->symbol == TK_SYMBOL_MINUS)
        node->value = -node->value;
    else if (node->symbol == TK_SYMBOL_TILDE)
        node->value = ~node->value;
    else if (node->symbol == TK_SYMBOL_BANG)
        node->value = !node->value;
}

static tk_status fold_syntax(const tk_syntax *syntax, tk_expr_value *value, tk_error *error) {
    for (tk_node *node = syntax->first; node; node = node->next)
        if (node->kind != TK_NODE_NUMBER)
            fold_operator(node);

    const tk_node *fault = syntax->root->fault;
    if (fault) {
        tk_status status = tk_symbol_is_shift(fault->symbol) ? TK_BAD_SHIFT : TK_DIVISION_BY_ZERO;
        tk_diagnostic diagnostic = tk_syntax_diagnostic(syntax, TK_FINDING(EXPRESSION_FAULT), fault->at,
                                                        tk_status_text(status), NULL);
        return tk_report_failure(&syntax->reporter, &diagnostic, status, error);
    }
    *value = (tk_expr_value){syntax->root->value, syntax->root->is_unsigned};
    return TK_OK;
}

tk_status tk_expr_calculate(const char *text, size_t length, const tk_expr_options *options,
                            tk_expr_value *value, tk_error *error) {
    tk_expr_options given;
    TK_TRY(TK_READ_OPTIONS(&given, options, names, error));
    if (!text || !value)
        return TK_FAIL(error, TK_INVALID, "tk_expr_calculate needs text, and a place for the value");

    alignas(max_align_t) char buffer[4096];
    tk_arena arena = tk_arena_in(buffer, sizeof buffer, given.allocator);
    tk_syntax syntax = {
        .text = text, .length = length, .names = given.names, .reporter = TK_REPORTER(&given)};
    tk_status status = tk_syntax_parse(&syntax, &arena, error);
    if (status == TK_OK)
        status = fold_syntax(&syntax, value, error);
    tk_arena_free(&arena);
    return status;
}
