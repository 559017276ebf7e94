/* Sorting the pieces of all rules into tables.
 *
 * Pieces that test the same part of the key share a table: a hash if they are single values, else a binary
 * search. A piece that is more than one test goes into a filter under its narrowest, so that its rule runs
 * only for the keys that pass. What is left, with no such test or able to fault, runs for every key. */
#include <stdlib.h>

#include "base/text.h"
#include "expr/program.h"
#include "rules/ruleset.h"

/* So few values under one mask are quicker to test than to hash. */
enum { MOST_LONE_TESTS = 8 };

typedef struct entry {
    int kind;
    tk_probe probe;
    tk_probe_range span;
    const tk_compiled_rule *rule;
} entry;

typedef struct entry_list {
    entry *items;
    size_t count;
} entry_list;

static tk_ballot ballot_of(const entry *e) {
    return (tk_ballot){e->span, tk_vote_for(e->rule->struct_index)};
}

static int compare_groups(const entry *a, const entry *b) {
    return a->kind != b->kind ? TK_ORDER(a->kind, b->kind) : tk_probe_order(a->probe, b->probe);
}

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    int order = compare_groups(a, b);
    return order ? order : TK_ORDER(a->span.low, b->span.low);
}

static void add_entries(entry_list *entries, const tk_piece *piece, const tk_compiled_rule *rule) {
    const tk_range_test *test = piece->is_exact ? piece->tests : tk_piece_narrowest_test(piece);
    entry added = {TK_TABLE_RANGES, test->probe, {test->low, test->high}, rule};
    if (!piece->is_exact) {
        added.kind = TK_TABLE_FILTER;
    } else if (test->negated) {
        added.span = (tk_probe_range){0, test->low - 1};
        entries->items[entries->count++] = added;
        added.span = (tk_probe_range){test->high + 1, UINT64_MAX};
    } else if (test->low == test->high) {
        added.kind = TK_TABLE_HASH;
    }
    entries->items[entries->count++] = added;
}

static bool suits_tables(const tk_compiled_rule *rule, const tk_piece *pieces, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!pieces[i].is_exact && !tk_piece_narrowest_test(&pieces[i]))
            return false;
    return rule->program && !rule->program->may_fault;
}

static void list_entries(tk_rules_builder *builder, entry_list *entries) {
    tk_rules *rules = builder->rules;
    for (size_t i = 0; i < rules->rule_count; i++) {
        const tk_compiled_rule *rule = &rules->rules[i];
        size_t count = builder->notes[i].piece_count;
        const tk_piece *pieces = count ? &builder->pieces.items[builder->notes[i].first_piece] : NULL;
        if (suits_tables(rule, pieces, count))
            for (size_t j = 0; j < count; j++)
                add_entries(entries, &pieces[j], rule);
        else
            rules->dispatch.programs[rules->dispatch.program_count++] = rule;
    }
    qsort(entries->items, entries->count, sizeof *entries->items, compare_entries);
}

/* ---- Groups: runs of entries of one kind and probe ---- */

static entry_list next_group(entry_list entries, entry_list previous) {
    entry_list group = {previous.items ? previous.items + previous.count : entries.items, 0};
    while (group.items + group.count < entries.items + entries.count &&
           compare_groups(group.items, group.items + group.count) == 0)
        group.count++;
    return group;
}

static bool is_lone(entry_list group, entry_list entries) {
    return group.count <= MOST_LONE_TESTS && group.count < entries.count &&
           group.items->kind == TK_TABLE_HASH && !group.items->probe.modulus;
}

static bool build_filter(tk_lookup_table *table, entry_list group, tk_arena *arena) {
    table->filter.count = group.count;
    table->filter.lows = tk_arena_alloc(arena, group.count, sizeof *table->filter.lows);
    table->filter.gates = tk_arena_alloc(arena, group.count, sizeof *table->filter.gates);
    if (!table->filter.lows || !table->filter.gates)
        return false;
    uint64_t reach = 0;
    for (size_t i = 0; i < group.count; i++) {
        reach = TK_MAX(reach, group.items[i].span.high);
        table->filter.lows[i] = group.items[i].span.low;
        table->filter.gates[i] = (tk_gate){group.items[i].span.high, reach, group.items[i].rule};
    }
    return true;
}

static bool build_table(tk_rules_builder *builder, tk_lookup_table *table, entry_list group) {
    tk_arena *arena = &builder->rules->arena;
    table->kind = group.items->kind;
    table->probe = group.items->probe;
    if (table->probe.modulus) {
        tk_instruction test = tk_encode_test(&(tk_range_test){.probe = table->probe});
        table->reciprocal_high = test.a;
        table->reciprocal_low = test.d;
    }
    if (table->kind == TK_TABLE_FILTER)
        return build_filter(table, group, arena);

    tk_ballot *ballots = tk_arena_alloc(&builder->scratch, group.count, sizeof *ballots);
    if (!ballots)
        return false;
    for (size_t i = 0; i < group.count; i++)
        ballots[i] = ballot_of(&group.items[i]);
    return table->kind == TK_TABLE_HASH ? tk_hash_table_build(&table->hash, ballots, group.count, arena)
                                        : tk_range_table_build(&table->ranges, ballots, group.count, arena);
}

static void add_lone_tests(tk_lookup *dispatch, entry_list group) {
    for (const entry *e = group.items; e < group.items + group.count; e++)
        tk_mask_tests_set(dispatch->tests, dispatch->test_count++, e->probe.mask, ballot_of(e));
}

static bool build_groups(tk_rules_builder *builder, entry_list entries, size_t sizes[]) {
    tk_lookup *dispatch = &builder->rules->dispatch;
    size_t tables = 0, tests = 0;
    for (entry_list group = {0}; (group = next_group(entries, group)).count;) {
        tables += !is_lone(group, entries);
        tests += is_lone(group, entries) ? group.count : 0;
    }
    dispatch->tables = tk_arena_alloc(&builder->rules->arena, tables, sizeof *dispatch->tables);
    dispatch->tests = tk_arena_alloc(&builder->rules->arena, (tests + 3) / 4, sizeof *dispatch->tests);
    if (!dispatch->tables || !dispatch->tests)
        return false;

    for (entry_list group = {0}; (group = next_group(entries, group)).count;) {
        if (is_lone(group, entries)) {
            add_lone_tests(dispatch, group);
            continue;
        }
        if (!build_table(builder, &dispatch->tables[dispatch->table_count + dispatch->filter_count], group))
            return false;
        dispatch->filter_count += group.items->kind == TK_TABLE_FILTER;
        dispatch->table_count += group.items->kind != TK_TABLE_FILTER;
        sizes[group.items->kind] += group.count;
    }
    return true;
}

/* ---- The whole ---- */

static void choose_shape(tk_lookup *dispatch, entry_list entries) {
    const tk_lookup_table *table = dispatch->tables;
    if (dispatch->filter_count || dispatch->program_count)
        return;
    if (dispatch->table_count == 0 && dispatch->test_count <= 2 * MOST_LONE_TESTS)
        dispatch->shape = TK_LOOKUP_TESTS;
    if (dispatch->table_count != 1 || dispatch->test_count || table->probe.modulus)
        return;
    /* Where two spans overlap, one holds the other's start. */
    bool is_hash = table->kind == TK_TABLE_HASH;
    for (const entry *e = entries.items; e < entries.items + entries.count; e++)
        if (tk_vote_is_conflict(is_hash ? tk_hash_table_find(&table->hash, e->span.low)
                                        : tk_range_table_find(&table->ranges, e->span.low)))
            return;
    dispatch->shape = is_hash ? TK_LOOKUP_ONE_HASH : TK_LOOKUP_ONE_SEARCH;
    dispatch->only_table = *table;
}

/* Keys whose lookup fails are left out, and fail again the long way. */
static bool answer_listed_keys(tk_rules_builder *builder, size_t *count) {
    tk_rules *rules = builder->rules;
    tk_ballot *ballots = tk_arena_alloc(&builder->scratch, rules->key_count, sizeof *ballots);
    if (!ballots)
        return false;
    for (size_t i = 0, index; i < rules->key_count; i++)
        if (tk_rules_lookup_index(rules, rules->keys[i], &index) == TK_OK)
            ballots[(*count)++] = (tk_ballot){{rules->keys[i], rules->keys[i]}, tk_vote_for(index)};
    return *count == 0 || tk_hash_table_build(&rules->dispatch.listed, ballots, *count, &rules->arena);
}

static void describe(tk_text *text, size_t count, const char *before, const char *noun) {
    if (count)
        tk_text_add(text, "%s%s%zu %s%s", text->length ? ", " : "", before, count, noun,
                    count == 1 ? "" : "s");
}

bool tk_rules_build_dispatch(tk_rules_builder *builder) {
    tk_rules *rules = builder->rules;
    tk_lookup *dispatch = &rules->dispatch;
    entry_list entries = {tk_arena_alloc(&builder->scratch, 2 * builder->pieces.count, sizeof(entry)), 0};
    dispatch->programs = tk_arena_alloc(&rules->arena, rules->rule_count, sizeof *dispatch->programs);
    if (!entries.items || !dispatch->programs)
        return false;
    list_entries(builder, &entries);

    size_t sizes[TK_TABLE_FILTER + 1] = {0}, listed = 0;
    if (!build_groups(builder, entries, sizes))
        return false;
    choose_shape(dispatch, entries);
    if (dispatch->shape == TK_LOOKUP_ANY && !answer_listed_keys(builder, &listed))
        return false;

    char buffer[256];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    describe(&text, listed, "ready answers for ", "listed key");
    describe(&text, sizes[TK_TABLE_HASH], "perfect hash of ", "value");
    describe(&text, sizes[TK_TABLE_RANGES], "binary search of ", "range");
    describe(&text, dispatch->test_count, "", "direct test");
    describe(&text, sizes[TK_TABLE_FILTER], "bytecode behind ", "filter");
    describe(&text, dispatch->program_count, "bytecode of ", "rule");
    rules->strategy = text.length ? tk_arena_string(&rules->arena, buffer) : "always the default";
    return rules->strategy != NULL;
}
