/* Checking rules against one another: at the operator's keys, or else at all 2^64. */
#include <stdlib.h>

#include "rules/ruleset.h"

/* Explaining a key runs every rule, and by then the cause has long been named. */
enum { MOST_KEYS_EXPLAINED = 1000 };

/* ---- The operator's keys ---- */

/* Gives the benefit of the doubt once the effort is spent. */
static bool holds_at_listed_key(tk_rules_builder *builder, const tk_piece *piece) {
    const tk_rules *rules = builder->rules;
    tk_probe_range span = tk_piece_range(piece, TK_WHOLE_KEY);
    bool matches = tk_solver_is_spent(&builder->solver);
    for (size_t i = tk_search(rules->keys, rules->key_count, span.low);
         !matches && i < rules->key_count && rules->keys[i] <= span.high; i++, builder->solver.glances++)
        tk_rules_matches(rules, piece->rule, rules->keys[i], &matches);
    return matches;
}

bool tk_rules_check_listed_keys(tk_rules_builder *builder) {
    const tk_rules *rules = builder->rules;
    for (size_t i = 0, explained = 0, index; i < rules->key_count && explained < MOST_KEYS_EXPLAINED; i++) {
        if (tk_rules_lookup_index(rules, rules->keys[i], &index) != TK_OK) {
            tk_rules_blame(builder, rules->keys[i]);
            explained++;
        }
    }
    for (size_t i = 0; i < builder->pieces.count; i++) {
        const tk_piece *piece = &builder->pieces.items[i];
        bool *reached = &builder->notes[piece->rule].reached;
        *reached = *reached || !builder->reporter.callback || holds_at_listed_key(builder, piece);
    }
    return true;
}

/* ---- All keys ----
 *
 * Pieces that differ in bits which they all fix, such as a tag, fall into families that cannot meet. Within a
 * family, most differ in one part of the key. Sorted by that part, a piece can only meet the few that start
 * before it ends, so the solver is rarely asked. */

typedef struct placed_piece {
    uint64_t family;
    tk_probe probe;
    tk_probe_range span;
    const tk_piece *piece;
    uint32_t struct_index;
    size_t next_struct; /* the next piece for another struct */
} placed_piece;

static int compare_probes(const void *a, const void *b) {
    return tk_probe_order(((const placed_piece *)a)->probe, ((const placed_piece *)b)->probe);
}

static int compare_spans(const void *first, const void *second) {
    const placed_piece *a = first, *b = second;
    return a->span.low != b->span.low ? TK_ORDER(a->span.low, b->span.low) : TK_ORDER(a->piece, b->piece);
}

static tk_probe commonest_probe(placed_piece *placed, size_t count) {
    qsort(placed, count, sizeof *placed, compare_probes);
    tk_probe commonest = TK_WHOLE_KEY;
    for (size_t i = 0, run = 0, longest = 0; i < count; i++) {
        run = i > 0 && compare_probes(&placed[i - 1], &placed[i]) == 0 ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            commonest = placed[i].probe;
        }
    }
    return commonest;
}

static int compare_families(const void *a, const void *b) {
    return TK_ORDER(((const placed_piece *)a)->family, ((const placed_piece *)b)->family);
}

static void sort_into_families(const tk_rules_builder *builder, placed_piece *placed) {
    size_t count = builder->pieces.count;
    uint64_t fixed_in_all = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const tk_piece *piece = &builder->pieces.items[i];
        const tk_range_test *test = tk_piece_narrowest_test(piece);
        placed[i] = (placed_piece){.probe = test ? test->probe : TK_WHOLE_KEY,
                                   .piece = piece,
                                   .struct_index = builder->rules->rules[piece->rule].struct_index};
        fixed_in_all &= tk_piece_fixed_bits(piece, &placed[i].family);
    }
    for (size_t i = 0; i < count; i++)
        placed[i].family &= fixed_in_all;
    qsort(placed, count, sizeof *placed, compare_families);
}

static void sort_family(placed_piece *placed, size_t count) {
    tk_probe probe = commonest_probe(placed, count);
    for (size_t i = 0; i < count; i++)
        placed[i].span = tk_piece_range(placed[i].piece, probe);
    qsort(placed, count, sizeof *placed, compare_spans);
    for (size_t i = count; i-- > 0;) {
        bool same_follows = i + 1 < count && placed[i + 1].struct_index == placed[i].struct_index;
        placed[i].next_struct = same_follows ? placed[i + 1].next_struct : i + 1;
    }
}

static bool note_undecided(tk_rules_builder *builder, tk_rule_pair pair, bool *has_more) {
    tk_rules *rules = builder->rules;
    builder->solver.glances += rules->undecided.count / 8;
    for (size_t i = 0; i < rules->undecided.count; i++)
        if (rules->undecided.items[i].first == pair.first && rules->undecided.items[i].second == pair.second)
            return true;
    *has_more |= rules->undecided.count == TK_RULES_MAX_UNDECIDED;
    return *has_more || TK_PUSH(&rules->arena.allocator, &rules->undecided, pair);
}

static bool compare_pieces(tk_rules_builder *builder, const tk_piece *a, const tk_piece *b, bool *has_more) {
    tk_rule_pair pair = {TK_MIN(a->rule, b->rule), TK_MAX(a->rule, b->rule)};
    if (builder->notes[pair.second].blamed)
        return true;
    uint64_t witness;
    tk_overlap_verdict verdict = tk_solve(&builder->solver, a, b, &witness);
    if (verdict == TK_OVERLAP)
        tk_rules_blame_pair(builder, pair, witness);
    return verdict != TK_UNDECIDED || note_undecided(builder, pair, has_more);
}

/* `has_more` is set if there are undecided pairs that the rules do not list. */
static bool sweep(tk_rules_builder *builder, const placed_piece *placed, size_t count, bool *has_more) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = placed[i].next_struct; j < count && placed[j].span.low <= placed[i].span.high;) {
            builder->solver.glances++;
            if (tk_solver_is_spent(&builder->solver)) {
                *has_more = true;
                return true;
            }
            if (placed[j].struct_index == placed[i].struct_index)
                j = placed[j].next_struct;
            else if (!compare_pieces(builder, placed[i].piece, placed[j++].piece, has_more))
                return false;
        }
    }
    return true;
}

static void warn_of_undecided(tk_rules_builder *builder, bool has_more) {
    static const char advice[] =
        "list the operator's keys, or have Z3 decide it with 'tilekey check --prove'";
    tk_rules *rules = builder->rules;
    rules->has_unlisted_pairs = has_more;
    for (size_t i = 0; i < rules->undecided.count; i++) {
        tk_rule_pair pair = rules->undecided.items[i];
        const tk_rule *other = &rules->rules[pair.first].given;
        tk_rules_warn(
            builder, pair.second, TK_FINDING(UNDECIDED_OVERLAP), advice,
            "cannot decide whether a key matches both this rule and \"%.200s\", which is for '%.200s'",
            other->expr, other->struct_name);
    }
    if (has_more)
        tk_rules_warn(builder, rules->rule_count - 1, TK_FINDING(UNDECIDED_OVERLAP),
                      "list the operator's keys",
                      "too many pairs of rules could overlap to decide or to list them all");
}

bool tk_rules_check_all_keys(tk_rules_builder *builder) {
    size_t count = builder->pieces.count;
    placed_piece *placed = tk_arena_alloc(&builder->scratch, count, sizeof *placed);
    if (!placed)
        return false;
    sort_into_families(builder, placed);
    bool has_more = false;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && placed[end].family == placed[start].family)
            end++;
        sort_family(placed + start, end - start);
        if (!sweep(builder, placed + start, end - start, &has_more) || builder->solver.out_of_memory)
            return false;
    }
    warn_of_undecided(builder, has_more);

    for (size_t i = 0; i < count; i++) {
        const tk_piece *piece = &builder->pieces.items[i];
        bool *reached = &builder->notes[piece->rule].reached;
        uint64_t witness;
        *reached = *reached || piece->is_exact || !builder->reporter.callback ||
                   tk_solve(&builder->solver, piece, piece, &witness) != TK_APART;
    }
    return true;
}
