/* Terms: what an expression means, simplified. The optimiser makes them from syntax, and the code generator
 * and the analysis of rules read them.
 *
 * Terms have no signedness: that has gone into the choice of operator. The constructors simplify as they
 * build, but never drop or reorder a fault. */
#ifndef TK_EXPR_TERM_H
#define TK_EXPR_TERM_H

#include "expr/opcodes.h"
#include "expr/syntax.h"

typedef enum tk_term_kind {
    TK_TERM_CONSTANT,
    TK_TERM_KEY,
    TK_TERM_FIELD,     /* (first >> shift & mask) ^ flip */
    TK_TERM_AFFINE,    /* first * factor + offset */
    TK_TERM_QUOTIENT,  /* first / divisor */
    TK_TERM_REMAINDER, /* first % divisor */
    TK_TERM_TEST,
    TK_TERM_BINARY, /* first `opcode` second */
    TK_TERM_CHOICE  /* first ? second : third, where first is 0 or 1 */
} tk_term_kind;

/* A part of a value: value & mask or, if `modulus` is not 0, value % modulus. Then `mask` is all ones. */
typedef struct tk_probe {
    uint64_t mask, modulus;
} tk_probe;

/* Whether the probed part lies in low..high; or, if `negated`, outside. In a term, both ends are values that
 * the part can have, and a test is negated only if it has values on both sides. */
typedef struct tk_range_test {
    tk_probe probe;
    uint64_t low, high;
    bool negated;
} tk_range_test;

typedef struct tk_term {
    uint8_t kind;
    uint8_t opcode;
    bool short_circuits; /* an AND or OR whose second operand can fault, and counts only if it is needed */
    bool may_fault;
    uint64_t max; /* no value is larger, as unsigned */
    const struct tk_term *first;
    const struct tk_term *user; /* see tk_term_descend */
    union {
        uint64_t value, divisor;
        struct {
            uint64_t mask, flip;
            unsigned shift;
        };
        struct {
            uint64_t factor, offset;
        };
        struct {
            const struct tk_term *second, *third;
        };
        tk_range_test test;
    };
} tk_term;

/* Constructors cannot fail. When memory runs out they give a stand-in, and the builder remembers. */
typedef struct tk_term_builder {
    tk_arena *arena;
    bool out_of_memory;
} tk_term_builder;

/* Gives each node its term, and returns the root's. */
const tk_term *tk_optimise(tk_term_builder *builder, const tk_syntax *syntax);

/* The operator that a binary node other than && and || stands for. Signed comparisons get the unsigned one,
 * and need the top bits of their operands flipped. */
tk_opcode tk_node_opcode(const tk_node *node);

/* Applies an operator to constants. */
tk_status tk_fold(tk_opcode opcode, uint64_t x, uint64_t y, uint64_t *result);

/* ---- Values: term.c ---- */

/* Zeroed memory from the builder's arena, or NULL. */
void *tk_term_alloc(tk_term_builder *builder, size_t size);

/* Stores a term as it is. */
const tk_term *tk_term_new(tk_term_builder *builder, const tk_term *term);

const tk_term *tk_term_constant(tk_term_builder *builder, uint64_t value);
const tk_term *tk_term_key(tk_term_builder *builder);
const tk_term *tk_term_field(tk_term_builder *builder, const tk_term *x, unsigned shift, uint64_t mask,
                             uint64_t flip);
const tk_term *tk_term_affine(tk_term_builder *builder, const tk_term *x, uint64_t factor, uint64_t offset);
const tk_term *tk_term_quotient(tk_term_builder *builder, const tk_term *x, uint64_t divisor);
const tk_term *tk_term_remainder(tk_term_builder *builder, const tk_term *x, uint64_t divisor);

/* Stores an operator with no simplifying but the order of its operands. */
const tk_term *tk_term_binary(tk_term_builder *builder, tk_opcode opcode, const tk_term *x, const tk_term *y);

/* `value`, but with the faults of `x`. */
static inline const tk_term *tk_term_after(tk_term_builder *builder, const tk_term *x, uint64_t value) {
    return tk_term_field(builder, x, 0, 0, value);
}

/* ---- Conditions, which are 0 or 1: condition.c ---- */

/* Whether x is one of low, low + 1, ..., high, which may wrap. */
const tk_term *tk_term_within(tk_term_builder *builder, const tk_term *x, uint64_t low, uint64_t high);

const tk_term *tk_term_not(tk_term_builder *builder, const tk_term *x);
const tk_term *tk_term_truth(tk_term_builder *builder, const tk_term *x);

/* && for TK_OP_AND, and || for TK_OP_OR. */
const tk_term *tk_term_logical(tk_term_builder *builder, tk_opcode opcode, const tk_term *x,
                               const tk_term *y);

/* The next value with only bits of `mask`, which must exist. */
uint64_t tk_successor(uint64_t value, uint64_t mask);

/* ---- Reading ---- */

/* Chains such as a || b || c lean left, and can be too long for recursion. This goes down the `first`
 * operands, and returns the leaf at their end. From there `user` leads back up to `term`, and then to NULL.
 * The other operands nest no deeper than the text does. */
const tk_term *tk_term_descend(const tk_term *term);

static inline bool tk_term_is_constant(const tk_term *term) {
    return term->kind == TK_TERM_CONSTANT;
}

static inline bool tk_term_is_binary(const tk_term *term, tk_opcode opcode) {
    return term->kind == TK_TERM_BINARY && term->opcode == opcode;
}

static inline bool tk_probe_equals(tk_probe a, tk_probe b) {
    return a.mask == b.mask && a.modulus == b.modulus;
}

/* All ones from the highest set bit down. */
static inline uint64_t tk_fill_down(uint64_t bits) {
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

static inline bool tk_is_power_of_two(uint64_t value) {
    return value && (value & (value - 1)) == 0;
}

#endif
