/* The shortcut for a list of the keys, or of a field's values, that a rule takes or leaves out. A perfect
 * hash finds the only member that a key could be, however many there are. */
#include "base/hash.h"
#include "expr/shortcut.h"

/* More would take long to find a multiplier for. */
enum { MOST_MEMBERS = 48 };

typedef struct hashed_set {
    uint64_t mask, multiplier;
    uint8_t shift;
    bool is_negated;
    uint64_t members[]; /* by slot; a free one repeats a member, which never comes there */
} hashed_set;

static tk_status look_up(const void *constants, uint64_t key, uint64_t *value) {
    const hashed_set *set = constants;
    uint64_t part = key & set->mask;
    *value = (set->members[part * set->multiplier >> set->shift] == part) != set->is_negated;
    return TK_OK;
}

typedef struct listing {
    tk_term_builder *builder;
    tk_opcode joiner; /* a list joined by && is the opposite of a set */
    int terms_left;   /* bounds the recursion */
    uint64_t mask;
    size_t count;
    uint64_t members[MOST_MEMBERS];
} listing;

static bool list_members(listing *list, const tk_term *term) {
    if (--list->terms_left < 0)
        return false;
    if (tk_term_is_binary(term, list->joiner))
        return list_members(list, term->first) && list_members(list, term->second);
    if (term->kind == TK_TERM_TEST && list->joiner == TK_OP_AND)
        term = tk_term_not(list->builder, term);
    if (term->kind != TK_TERM_TEST || term->first->kind != TK_TERM_KEY)
        return false;

    const tk_range_test *test = &term->test;
    if (test->negated || test->probe.modulus || (list->count && test->probe.mask != list->mask))
        return false;
    list->mask = test->probe.mask;
    for (uint64_t value = test->low; list->count < MOST_MEMBERS; value = tk_successor(value, list->mask)) {
        list->members[list->count++] = value;
        if (value == test->high)
            return true;
    }
    return false;
}

static tk_shortcut hash_members(const listing *list) {
    tk_perfect_hash hash;
    if (!tk_perfect_hash_build(&hash, list->members, list->count, sizeof *list->members,
                               list->builder->arena))
        list->builder->out_of_memory = true;
    if (list->builder->out_of_memory || hash.bucket_multipliers)
        return (tk_shortcut){0};

    size_t slots = tk_perfect_hash_size(&hash), size = sizeof(hashed_set) + slots * sizeof *list->members;
    hashed_set *set = tk_term_alloc(list->builder, size);
    if (!set)
        return (tk_shortcut){0};
    *set = (hashed_set){list->mask, hash.multiplier, hash.shift, list->joiner == TK_OP_AND};
    for (size_t slot = 0; slot < slots; slot++)
        set->members[slot] = list->members[0];
    for (size_t i = 0; i < list->count; i++)
        set->members[tk_perfect_hash_slot(&hash, list->members[i])] = list->members[i];
    return (tk_shortcut){look_up, set, size};
}

TK_COMPACT tk_shortcut tk_shortcut_set(tk_term_builder *builder, const tk_term *term) {
    if (!tk_term_is_binary(term, TK_OP_OR) && !tk_term_is_binary(term, TK_OP_AND))
        return (tk_shortcut){0};
    listing list = {builder, term->opcode, .terms_left = 2 * MOST_MEMBERS};
    return list_members(&list, term) ? hash_members(&list) : (tk_shortcut){0};
}
