#include "rules/bdd.h"

enum { LEAF_COUNT = 3 };

typedef struct tk_bdd_node {
    int32_t bit; /* -1 in a leaf */
    tk_bdd clear, set;
    tk_bdd next, first; /* hash chains: the next node in this node's, and the head of the one at this index */
} node;

/* A cache, in which a later result replaces an earlier one. */
typedef struct tk_bdd_result {
    tk_bdd f, g, result;
    uint32_t opcode;
} result;

static uint32_t hash(const tk_bdd_store *store, uint32_t kind, tk_bdd f, tk_bdd g) {
    uint64_t mixed = ((uint64_t)f << 32 | g << 6 | kind) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed >> (64 - __builtin_ctz(store->capacity));
}

static tk_bdd branch(tk_bdd_store *store, int bit, tk_bdd clear, tk_bdd set) {
    if (clear == set)
        return clear;
    node *nodes = store->nodes;
    tk_bdd *first = &nodes[hash(store, bit, clear, set)].first;
    for (tk_bdd f = *first; f; f = nodes[f].next)
        if (nodes[f].bit == bit && nodes[f].clear == clear && nodes[f].set == set)
            return f;
    if (store->count == store->capacity) {
        store->gave_up = true;
        return TK_BDD_UNKNOWN;
    }
    nodes[store->count] = (node){bit, clear, set, *first, nodes[store->count].first};
    return *first = store->count++;
}

void tk_bdd_free(tk_bdd_store *store, const tk_allocator *allocator) {
    tk_free(allocator, store->nodes);
    tk_free(allocator, store->results);
    *store = (tk_bdd_store){.steps = store->steps};
}

bool tk_bdd_reset(tk_bdd_store *store, uint32_t capacity, const tk_allocator *allocator) {
    tk_bdd_free(store, allocator);
    store->nodes = tk_alloc(allocator, capacity, sizeof(node));
    store->results = tk_alloc(allocator, capacity, sizeof(result));
    if (!store->nodes || !store->results)
        return false;
    store->capacity = capacity;
    while (store->count < LEAF_COUNT)
        store->nodes[store->count++].bit = -1;
    for (int bit = 0; bit < 64; bit++)
        branch(store, bit, TK_BDD_FALSE, TK_BDD_TRUE);
    return true;
}

tk_bdd tk_bdd_bit(unsigned bit) {
    return LEAF_COUNT + bit;
}

static tk_bdd follow(const tk_bdd_store *store, tk_bdd f, int bit, bool is_set) {
    const node *top = &store->nodes[f];
    return top->bit != bit ? f : is_set ? top->set : top->clear;
}

/* Gives the result if it needs no descent. Here f <= g, so a leaf comes first. */
static bool is_immediate(tk_opcode opcode, tk_bdd f, tk_bdd g, tk_bdd *answer) {
    tk_bdd neutral = opcode == TK_OP_AND ? TK_BDD_TRUE : TK_BDD_FALSE;
    if (f == neutral)
        *answer = g;
    else if (opcode != TK_OP_XOR && (f < TK_BDD_UNKNOWN || f == g))
        *answer = f;
    else if (opcode == TK_OP_XOR && (f == TK_BDD_UNKNOWN || g < LEAF_COUNT))
        *answer = g == TK_BDD_TRUE ? TK_BDD_FALSE : TK_BDD_UNKNOWN;
    else
        return false;
    return true;
}

tk_bdd tk_bdd_apply(tk_bdd_store *store, tk_opcode opcode, tk_bdd f, tk_bdd g) {
    if (f > g)
        return tk_bdd_apply(store, opcode, g, f);
    tk_bdd answer;
    if (is_immediate(opcode, f, g, &answer))
        return answer;
    store->gave_up |= ++store->steps > store->step_limit;
    if (store->gave_up)
        return TK_BDD_UNKNOWN;
    result *cached = &store->results[hash(store, opcode, f, g)];
    if (cached->f == f && cached->g == g && cached->opcode == opcode)
        return cached->result;

    int bit = TK_MAX(store->nodes[f].bit, store->nodes[g].bit);
    tk_bdd clear = tk_bdd_apply(store, opcode, follow(store, f, bit, false), follow(store, g, bit, false));
    tk_bdd set = tk_bdd_apply(store, opcode, follow(store, f, bit, true), follow(store, g, bit, true));
    answer = branch(store, bit, clear, set);
    *cached = (result){f, g, answer, opcode};
    return answer;
}

/* Every node but the false leaf has a path that avoids it, so this never backtracks. */
static uint64_t lowest_key(const tk_bdd_store *store, tk_bdd f) {
    uint64_t key = 0;
    while (f >= LEAF_COUNT) {
        const node *top = &store->nodes[f];
        key |= (uint64_t)(top->clear == TK_BDD_FALSE) << top->bit;
        f = top->clear == TK_BDD_FALSE ? top->set : top->clear;
    }
    return key;
}

bool tk_bdd_seek(const tk_bdd_store *store, tk_bdd f, uint64_t *key) {
    /* Follows the key, and remembers the last clear bit that could have been set instead. */
    tk_bdd detour = TK_BDD_FALSE;
    int detour_bit = 0;
    for (int bit = 63; f >= LEAF_COUNT; bit--) {
        bool is_set = *key >> bit & 1;
        if (!is_set && follow(store, f, bit, true) != TK_BDD_FALSE) {
            detour = follow(store, f, bit, true);
            detour_bit = bit;
        }
        f = follow(store, f, bit, is_set);
    }
    if (f == TK_BDD_FALSE && detour != TK_BDD_FALSE)
        *key = (*key >> detour_bit | 1) << detour_bit | lowest_key(store, detour);
    return f != TK_BDD_FALSE || detour != TK_BDD_FALSE;
}
