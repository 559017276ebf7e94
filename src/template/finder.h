/* Finding a key's selection, in a time that depends on neither the parameters nor the selections.
 *
 * Some of the key's fields are hashed: enough to tell any two selections apart, and each in which a selection
 * leaves a gap. Each combination of their codes is then in one selection, which has a plain range in every
 * other field. The combination's slot holds those ranges, and two subtractions test them all at once.
 *
 * If the hashed fields can hold too many combinations, their low bits are left out. A combination that then
 * no longer settles the question is doubtful, and its selections are tried one by one. */
#ifndef TK_TEMPLATE_FINDER_H
#define TK_TEMPLATE_FINDER_H

#include <tilekey/template.h>

#include "base/hash.h"

/* The keys whose every field lies between that of the lowest key and that of the highest. */
typedef struct tk_hull {
    uint64_t lowest;
    uint64_t extent; /* the highest key, less the lowest */
} tk_hull;

/* The keys of a selection that have one combination of the hashed bits. */
typedef struct tk_finder_entry {
    uint64_t hashed;
    tk_hull hull;
    uint16_t selection;
    bool has_gaps; /* the hull has other keys too */
} tk_finder_entry;

/* A hull in a slot has only keys of the slot's selection. A slot that no entry needs has some key that
 * exists. */
typedef struct tk_finder {
    uint64_t mask; /* the hashed bits */
    tk_perfect_hash hash;
    const tk_hull *hulls; /* by slot, as are the selections */
    const uint16_t *selections;
    uint64_t field_starts;           /* the lowest bit of each field */
    const tk_finder_entry *doubtful; /* ascending by their hashed bits, which may repeat */
    size_t doubtful_count;
} tk_finder;

/* Fills in the finder of a template whose boxes are whole. False when memory runs out. */
bool tk_finder_build(tk_template *tpl);

/* No field of `offset` is above that of the extent if the subtraction borrows across no field's start. */
static inline bool tk_hull_has(const tk_hull *hull, uint64_t field_starts, uint64_t key) {
    uint64_t offset = key - hull->lowest, borrows = hull->extent ^ offset ^ (hull->extent - offset);
    return offset <= hull->extent && !(borrows & field_starts);
}

/* False if the key has no selection, or is doubtful. */
static inline bool tk_finder_settles(const tk_finder *finder, uint64_t key, size_t *selection) {
    size_t slot = tk_perfect_hash_slot(&finder->hash, key & finder->mask);
    if (__builtin_expect(!tk_hull_has(&finder->hulls[slot], finder->field_starts, key), false))
        return false;
    *selection = finder->selections[slot];
    return true;
}

/* For a key that is not settled. False if it has no selection. */
bool tk_finder_searches(const tk_template *tpl, uint64_t key, size_t *selection);

#endif
