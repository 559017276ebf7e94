/* From syntax to terms. This settles what signedness means for each operator, folds constants, and hands an
 * operator with one constant operand to the constructor that can simplify it. */
#include "expr/term.h"

#define SIGN_BIT (UINT64_C(1) << 63)

static bool is_nonnegative(const tk_term *term) {
    return term->max < SIGN_BIT;
}

/* The unsigned twin of a signed operator is faster, and the same if nothing is negative. */
static tk_opcode prefer_unsigned(tk_opcode opcode, const tk_term *x, const tk_term *y) {
    if (opcode == TK_OP_SAR && is_nonnegative(x))
        return TK_OP_SHR;
    if ((opcode == TK_OP_SDIV || opcode == TK_OP_SREM) && is_nonnegative(x) && is_nonnegative(y))
        return opcode == TK_OP_SDIV ? TK_OP_DIV : TK_OP_REM;
    return opcode;
}

/* `lowest` is 0 for an unsigned comparison, and SIGN_BIT for a signed one. */
static const tk_term *compare_with_constant(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                                            uint64_t value, uint64_t lowest) {
    uint64_t highest = lowest - 1;
    if ((opcode == TK_OP_LT && value == lowest) || (opcode == TK_OP_GT && value == highest))
        return tk_term_after(builder, x, false);
    switch (opcode) {
    case TK_OP_EQ: return tk_term_within(builder, x, value, value);
    case TK_OP_NE: return tk_term_within(builder, x, value + 1, value - 1);
    case TK_OP_LT: return tk_term_within(builder, x, lowest, value - 1);
    case TK_OP_LE: return tk_term_within(builder, x, lowest, value);
    case TK_OP_GT: return tk_term_within(builder, x, value + 1, highest);
    default: return tk_term_within(builder, x, value, highest);
    }
}

static const tk_term *compare(tk_term_builder *builder, tk_opcode opcode, const tk_term *x, const tk_term *y,
                              bool is_unsigned) {
    uint64_t lowest = is_unsigned || (is_nonnegative(x) && is_nonnegative(y)) ? 0 : SIGN_BIT;
    if (tk_term_is_constant(y))
        return compare_with_constant(builder, opcode, x, y->value, lowest);
    if (tk_term_is_constant(x))
        return compare_with_constant(builder, tk_opcode_mirrored(opcode), y, x->value, lowest);
    if (x->kind == TK_TERM_KEY && y->kind == TK_TERM_KEY)
        return tk_term_constant(builder, opcode == TK_OP_EQ || opcode == TK_OP_LE || opcode == TK_OP_GE);
    return tk_term_binary(builder, opcode, tk_term_field(builder, x, 0, UINT64_MAX, lowest),
                          tk_term_field(builder, y, 0, UINT64_MAX, lowest));
}

/* NULL if there is nothing better than the operator itself. */
static const tk_term *apply_constant(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                                     uint64_t value) {
    switch (opcode) {
    case TK_OP_ADD: return tk_term_affine(builder, x, 1, value);
    case TK_OP_SUB: return tk_term_affine(builder, x, 1, -value);
    case TK_OP_MUL: return tk_term_affine(builder, x, value, 0);
    case TK_OP_AND: return tk_term_field(builder, x, 0, value, 0);
    case TK_OP_OR: return tk_term_field(builder, x, 0, ~value, value);
    case TK_OP_XOR: return tk_term_field(builder, x, 0, UINT64_MAX, value);
    case TK_OP_SHL: return value < 64 ? tk_term_affine(builder, x, UINT64_C(1) << value, 0) : NULL;
    case TK_OP_SHR: return value < 64 ? tk_term_field(builder, x, value, UINT64_MAX, 0) : NULL;
    case TK_OP_DIV: return value ? tk_term_quotient(builder, x, value) : NULL;
    case TK_OP_REM: return value ? tk_term_remainder(builder, x, value) : NULL;
    default: return NULL;
    }
}

static const tk_term *calculate(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                                const tk_term *y) {
    const tk_term *simpler = NULL;
    uint64_t value;
    if (tk_term_is_constant(x) && tk_term_is_constant(y) &&
        tk_fold(opcode, x->value, y->value, &value) == TK_OK)
        simpler = tk_term_constant(builder, value);
    else if (tk_term_is_constant(y))
        simpler = apply_constant(builder, opcode, x, y->value);
    else if (tk_term_is_constant(x) && opcode == TK_OP_SUB)
        simpler = tk_term_affine(builder, y, UINT64_MAX, x->value);
    else if (tk_term_is_constant(x) && opcode <= TK_OP_MUL)
        simpler = apply_constant(builder, opcode, y, x->value);
    else if ((opcode == TK_OP_AND || opcode == TK_OP_OR) && x->max <= 1 && y->max <= 1 && !y->may_fault)
        simpler = tk_term_logical(builder, opcode, x, y);
    return simpler ? simpler : tk_term_binary(builder, opcode, x, y);
}

static const tk_term *optimise_binary(tk_term_builder *builder, const tk_node *node) {
    const tk_term *x = node->operands[0]->term, *y = node->operands[1]->term;
    if (tk_symbol_is_logical(node->symbol))
        return tk_term_logical(builder, node->symbol == TK_SYMBOL_AND ? TK_OP_AND : TK_OP_OR, x, y);
    if (tk_symbol_is_comparison(node->symbol))
        return compare(builder, tk_node_opcode(node), x, y, tk_node_operates_unsigned(node));
    return calculate(builder, prefer_unsigned(tk_node_opcode(node), x, y), x, y);
}

static const tk_term *optimise_unary(tk_term_builder *builder, const tk_node *node) {
    const tk_term *x = node->operands[0]->term;
    switch (node->symbol) {
    case TK_SYMBOL_MINUS: return tk_term_affine(builder, x, UINT64_MAX, 0);
    case TK_SYMBOL_TILDE: return tk_term_field(builder, x, 0, UINT64_MAX, UINT64_MAX);
    case TK_SYMBOL_BANG: return tk_term_not(builder, x);
    default: return x;
    }
}

static const tk_term *optimise_choice(tk_term_builder *builder, const tk_node *node) {
    const tk_term *condition = tk_term_truth(builder, node->operands[0]->term);
    const tk_term *then = node->operands[1]->term, *otherwise = node->operands[2]->term;
    if (tk_term_is_constant(condition))
        return condition->value ? then : otherwise;
    if (tk_term_is_constant(then) && tk_term_is_constant(otherwise))
        return tk_term_affine(builder, condition, then->value - otherwise->value, otherwise->value);
    return tk_term_new(builder, &(tk_term){.kind = TK_TERM_CHOICE,
                                           .may_fault = then->may_fault || otherwise->may_fault,
                                           .max = TK_MAX(then->max, otherwise->max),
                                           .first = condition,
                                           .second = then,
                                           .third = otherwise});
}

TK_COMPACT const tk_term *tk_optimise(tk_term_builder *builder, const tk_syntax *syntax) {
    for (tk_node *node = syntax->first; node; node = node->next) {
        switch ((tk_node_kind)node->kind) {
        case TK_NODE_NUMBER: node->term = tk_term_constant(builder, node->value); break;
        case TK_NODE_KEY: node->term = tk_term_key(builder); break;
        case TK_NODE_UNARY: node->term = optimise_unary(builder, node); break;
        case TK_NODE_BINARY: node->term = optimise_binary(builder, node); break;
        case TK_NODE_CHOICE: node->term = optimise_choice(builder, node); break;
        }
    }
    return syntax->root->term;
}
