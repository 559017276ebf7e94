/* Binary decision diagrams over the bits of the key, highest first, with a third leaf for "unknown".
 *
 * Equalities, ranges and masks all have diagrams of at most a few nodes a bit, and so do most of their
 * combinations. What has no small diagram is unknown, which is never wrong. */
#ifndef TK_RULES_BDD_H
#define TK_RULES_BDD_H

#include "expr/term.h"

typedef uint32_t tk_bdd;

enum { TK_BDD_FALSE, TK_BDD_TRUE, TK_BDD_UNKNOWN };

/* Starts zeroed, and needs tk_bdd_reset before use. */
typedef struct tk_bdd_store {
    struct tk_bdd_node *nodes;
    struct tk_bdd_result *results;
    uint32_t count, capacity;
    uint64_t steps, step_limit;
    bool gave_up; /* for want of nodes or steps, so that some results are unknown */
} tk_bdd_store;

/* Forgets every diagram. `capacity` is a power of two, and at least 128. False if memory runs out. */
bool tk_bdd_reset(tk_bdd_store *store, uint32_t capacity, const tk_allocator *allocator);
void tk_bdd_free(tk_bdd_store *store, const tk_allocator *allocator);

/* Whether one bit of the key is set. */
tk_bdd tk_bdd_bit(unsigned bit);

/* For TK_OP_AND, TK_OP_OR and TK_OP_XOR. */
tk_bdd tk_bdd_apply(tk_bdd_store *store, tk_opcode opcode, tk_bdd f, tk_bdd g);

/* Raises `*key` to the nearest key at which `f` is not false. False if there is none. */
bool tk_bdd_seek(const tk_bdd_store *store, tk_bdd f, uint64_t *key);

/* The diagram of a condition, wherever that does not fault. In circuit.c. */
tk_bdd tk_bdd_of(tk_bdd_store *store, const tk_term *condition);

#endif
