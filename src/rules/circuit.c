/* From terms to decision diagrams, one for each bit of a value, wired as hardware would be. Products and
 * quotients have no small diagrams, so their bits are unknown. */
#include "rules/bdd.h"

typedef struct bits {
    tk_bdd at[64];
} bits;

#define AND(f, g) tk_bdd_apply(store, TK_OP_AND, f, g)
#define OR(f, g) tk_bdd_apply(store, TK_OP_OR, f, g)
#define XOR(f, g) tk_bdd_apply(store, TK_OP_XOR, f, g)
#define NOT(f) XOR(f, TK_BDD_TRUE)

/* `f` in each bit of `mask`, and false in the others. */
static bits spread(tk_bdd f, uint64_t mask) {
    bits x;
    for (int i = 0; i < 64; i++)
        x.at[i] = mask >> i & 1 ? f : TK_BDD_FALSE;
    return x;
}

static bits constant(uint64_t value) {
    return spread(TK_BDD_TRUE, value);
}

static bits unknown(const tk_term *term) {
    return spread(TK_BDD_UNKNOWN, tk_fill_down(term->max));
}

static bits bitwise(tk_bdd_store *store, tk_opcode opcode, bits x, bits y) {
    for (int i = 0; i < 64; i++)
        x.at[i] = tk_bdd_apply(store, opcode, x.at[i], y.at[i]);
    return x;
}

static bits complement(tk_bdd_store *store, bits x) {
    return bitwise(store, TK_OP_XOR, x, constant(UINT64_MAX));
}

/* Right, or left if `count` is negative. */
static bits shifted(bits x, int count) {
    bits y;
    for (int i = 0; i < 64; i++)
        y.at[i] = i + count >= 0 && i + count < 64 ? x.at[i + count] : TK_BDD_FALSE;
    return y;
}

static tk_bdd carry_from(tk_bdd_store *store, tk_bdd x, tk_bdd y, tk_bdd carry) {
    if (y < TK_BDD_UNKNOWN)
        return y ? OR(x, carry) : AND(x, carry);
    return OR(AND(x, y), AND(carry, OR(x, y)));
}

static bits sum(tk_bdd_store *store, bits x, bits y, tk_bdd carry) {
    for (int i = 0; i < 64; i++) {
        tk_bdd bit = XOR(XOR(x.at[i], y.at[i]), carry);
        carry = carry_from(store, x.at[i], y.at[i], carry);
        x.at[i] = bit;
    }
    return x;
}

/* x > y is the carry out of x + ~y. */
static tk_bdd exceeds(tk_bdd_store *store, const bits *x, bits y, bool or_equals) {
    tk_bdd carry = or_equals;
    for (int i = 0; i < 64; i++)
        carry = carry_from(store, x->at[i], NOT(y.at[i]), carry);
    return carry;
}

static tk_bdd differs(tk_bdd_store *store, const bits *x, const bits *y) {
    tk_bdd any = TK_BDD_FALSE;
    for (int i = 0; i < 64; i++)
        any = OR(any, XOR(x->at[i], y->at[i]));
    return any;
}

/* ---- Terms. Each of these replaces `x`, the term's first operand, with the term. ---- */

static void apply_test(tk_bdd_store *store, const tk_range_test *test, bits *x) {
    tk_bdd inside = TK_BDD_UNKNOWN;
    if (!test->probe.modulus) {
        *x = bitwise(store, TK_OP_AND, *x, constant(test->probe.mask));
        inside = AND(exceeds(store, x, constant(test->low), true),
                     NOT(exceeds(store, x, constant(test->high), false)));
    }
    *x = spread(XOR(inside, test->negated), 1);
}

static void apply_affine(tk_bdd_store *store, const tk_term *term, bits *x) {
    if (term->factor == UINT64_MAX)
        *x = sum(store, complement(store, *x), constant(term->offset), TK_BDD_TRUE);
    else if (tk_is_power_of_two(term->factor))
        *x = sum(store, shifted(*x, -__builtin_ctzll(term->factor)), constant(term->offset), TK_BDD_FALSE);
    else if (term->first->max <= 1)
        *x = sum(store, spread(x->at[0], term->factor), constant(term->offset), TK_BDD_FALSE);
    else
        *x = unknown(term);
}

static void apply_binary(tk_bdd_store *store, const tk_term *term, bits *x, const bits *y) {
    switch (term->opcode) {
    case TK_OP_AND:
    case TK_OP_OR:
    case TK_OP_XOR: *x = bitwise(store, term->opcode, *x, *y); break;
    case TK_OP_ADD: *x = sum(store, *x, *y, TK_BDD_FALSE); break;
    case TK_OP_SUB: *x = sum(store, *x, complement(store, *y), TK_BDD_TRUE); break;
    case TK_OP_EQ: *x = spread(NOT(differs(store, x, y)), 1); break;
    case TK_OP_NE: *x = spread(differs(store, x, y), 1); break;
    case TK_OP_GT:
    case TK_OP_GE: *x = spread(exceeds(store, x, *y, term->opcode == TK_OP_GE), 1); break;
    case TK_OP_LT:
    case TK_OP_LE: *x = spread(exceeds(store, y, *x, term->opcode == TK_OP_LE), 1); break;
    default: *x = unknown(term); break;
    }
}

/* Kept out of line, so that its many temporaries are not on the stack of the recursion below. */
__attribute__((noinline)) static void apply_term(tk_bdd_store *store, const tk_term *term, bits *x,
                                                 const bits others[2]) {
    switch ((tk_term_kind)term->kind) {
    case TK_TERM_CONSTANT: *x = constant(term->value); break;
    case TK_TERM_KEY:
        for (int i = 0; i < 64; i++)
            x->at[i] = tk_bdd_bit(i);
        break;
    case TK_TERM_FIELD:
        *x = bitwise(store, TK_OP_AND, shifted(*x, term->shift), constant(term->mask));
        *x = bitwise(store, TK_OP_XOR, *x, constant(term->flip));
        break;
    case TK_TERM_AFFINE: apply_affine(store, term, x); break;
    case TK_TERM_QUOTIENT:
    case TK_TERM_REMAINDER: *x = unknown(term); break;
    case TK_TERM_TEST: apply_test(store, &term->test, x); break;
    case TK_TERM_BINARY: apply_binary(store, term, x, &others[0]); break;
    case TK_TERM_CHOICE:
        *x = bitwise(store, TK_OP_OR, bitwise(store, TK_OP_AND, spread(x->at[0], UINT64_MAX), others[0]),
                     bitwise(store, TK_OP_AND, spread(NOT(x->at[0]), UINT64_MAX), others[1]));
        break;
    }
}

static void wire(tk_bdd_store *store, const tk_term *term, bits *x) {
    bits others[2];
    for (term = tk_term_descend(term); term; term = term->user) {
        if (term->kind >= TK_TERM_BINARY)
            wire(store, term->second, &others[0]);
        if (term->kind == TK_TERM_CHOICE)
            wire(store, term->third, &others[1]);
        apply_term(store, term, x, others);
        store->steps += 16; /* passing over 64 bits takes time even where no node is visited */
    }
}

tk_bdd tk_bdd_of(tk_bdd_store *store, const tk_term *condition) {
    bits x = {0};
    wire(store, condition, &x);
    return x.at[0];
}
