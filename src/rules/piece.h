/* Pieces: the alternatives of a rule, which holds where any of them does. Lookup tables and the search for
 * overlaps both work on pieces, because a piece usually confines the key in ways that can be read off. */
#ifndef TK_RULES_PIECE_H
#define TK_RULES_PIECE_H

#include "expr/term.h"

typedef struct tk_piece {
    const tk_term *term;
    uint32_t rule;
    uint32_t test_count;
    const tk_range_test *tests; /* of the key itself, which all hold wherever `term` does */
    bool is_exact;              /* `term` is its one test */
} tk_piece;

typedef TK_ARRAY(tk_piece) tk_pieces;

/* A whole condition as one piece. False if memory runs out. */
bool tk_piece_of(tk_piece *piece, const tk_term *condition, tk_arena *arena);

/* Appends the pieces of a condition. The array uses the arena's allocator. False if memory runs out. */
bool tk_pieces_add(tk_pieces *pieces, const tk_term *condition, uint32_t rule, tk_arena *arena);

/* The values of a probe from `low` to `high`. */
typedef struct tk_probe_range {
    uint64_t low, high;
} tk_probe_range;

/* Bounds on the probe wherever the piece holds. */
tk_probe_range tk_piece_range(const tk_piece *piece, tk_probe probe);

/* The bits of the key that are the same wherever the piece holds, and their values. */
uint64_t tk_piece_fixed_bits(const tk_piece *piece, uint64_t *values);

/* True only if their tests show at a glance that no key is in both. */
bool tk_pieces_are_apart(const tk_piece *a, const tk_piece *b);

/* The test that lets the smallest share of keys through, or NULL if all are negated. */
const tk_range_test *tk_piece_narrowest_test(const tk_piece *piece);

#define TK_WHOLE_KEY ((tk_probe){UINT64_MAX, 0})

/* -1, 0 or 1, for qsort. */
#define TK_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int tk_probe_order(tk_probe a, tk_probe b) {
    return a.mask != b.mask ? TK_ORDER(a.mask, b.mask) : TK_ORDER(a.modulus, b.modulus);
}

#endif
