/* Looking up a key in the tables that dispatch.c built. */
#include <tilekey/template.h>

#include "base/error.h"
#include "expr/arithmetic.h"
#include "rules/ruleset.h"

static tk_status evaluate(const tk_compiled_rule *rule, uint64_t key, bool *matches) {
    uint64_t value = 0;
    tk_status status = rule->program ? tk_expr_eval(rule->program, key, &value) : rule->status;
    *matches = value != 0;
    return status;
}

static tk_status add_vote(const tk_compiled_rule *rule, uint64_t key, tk_vote *vote) {
    bool matches;
    tk_status status = evaluate(rule, key, &matches);
    *vote |= tk_vote_for(rule->struct_index) & -(tk_vote)matches;
    return status;
}

static inline uint64_t probed(const tk_lookup_table *table, uint64_t key) {
    if (__builtin_expect(!table->probe.modulus, 1))
        return key & table->probe.mask;
    return high_product(fraction(key, table->reciprocal_high, table->reciprocal_low) + TK_FRACTION_SLACK,
                        table->probe.modulus);
}

/* The rules behind a filter cannot fault. */
static tk_vote filter_vote(const tk_lookup_table *table, uint64_t key) {
    tk_vote vote = 0;
    uint64_t value = probed(table, key);
    size_t end = tk_search(table->filter.lows, table->filter.count, value) + 1;
    for (; end > 0 && table->filter.gates[end - 1].reach >= value; end--)
        if (table->filter.gates[end - 1].high >= value)
            add_vote(table->filter.gates[end - 1].rule, key, &vote);
    return vote;
}

static tk_status settle(tk_vote vote, size_t *index) {
    if (tk_vote_is_conflict(vote))
        return TK_CONFLICT;
    *index = tk_vote_index(vote);
    return TK_OK;
}

/* Out of line, so that the paths without calls save no registers. */
__attribute__((noinline)) static tk_status run_programs(const tk_lookup *dispatch, uint64_t key, tk_vote vote,
                                                        size_t *index) {
    for (size_t i = dispatch->table_count; i < dispatch->table_count + dispatch->filter_count; i++)
        vote |= filter_vote(&dispatch->tables[i], key);
    for (size_t i = 0; i < dispatch->program_count; i++)
        TK_TRY(add_vote(dispatch->programs[i], key, &vote));
    return settle(vote, index);
}

__attribute__((noinline)) static tk_status ask_template(const tk_rules *rules, uint64_t key, size_t *index) {
    size_t selection;
    bool is_selected = tk_template_decode(rules->key_template, key, NULL, &selection, NULL) == TK_OK;
    *index = is_selected ? rules->selection_structs[selection] : 0;
    return TK_OK;
}

__attribute__((noinline)) static tk_status look_everywhere(const tk_rules *rules, uint64_t key,
                                                           size_t *index) {
    if (rules->key_template)
        return ask_template(rules, key, index);
    const tk_lookup *dispatch = &rules->dispatch;
    tk_vote vote = dispatch->listed.slots ? tk_hash_table_find(&dispatch->listed, key) : 0;
    if (vote)
        return settle(vote, index);

    vote = tk_mask_tests_find(dispatch->tests, dispatch->test_count, key);
    for (const tk_lookup_table *table = dispatch->tables; table < dispatch->tables + dispatch->table_count;
         table++)
        vote |= table->kind == TK_TABLE_HASH ? tk_hash_table_find(&table->hash, probed(table, key))
                                             : tk_range_table_find(&table->ranges, probed(table, key));
    return dispatch->filter_count | dispatch->program_count ? run_programs(dispatch, key, vote, index)
                                                            : settle(vote, index);
}

static inline __attribute__((always_inline)) tk_status look_up(const tk_rules *rules, uint64_t key,
                                                               size_t *index) {
    const tk_lookup_table *table = &rules->dispatch.only_table;
    if (__builtin_expect(rules->dispatch.shape == TK_LOOKUP_ONE_HASH, 1))
        *index = tk_vote_index(tk_hash_table_find(&table->hash, key & table->probe.mask));
    else if (rules->dispatch.shape == TK_LOOKUP_ONE_SEARCH)
        *index = tk_vote_index(tk_range_table_find(&table->ranges, key & table->probe.mask));
    else if (rules->dispatch.shape == TK_LOOKUP_TESTS)
        return settle(tk_mask_tests_find(rules->dispatch.tests, rules->dispatch.test_count, key), index);
    else
        return look_everywhere(rules, key, index);
    return TK_OK;
}

tk_status tk_rules_lookup_index(const tk_rules *rules, uint64_t key, size_t *index) {
    return look_up(rules, key, index);
}

__attribute__((noinline)) static tk_status look_up_name(const tk_rules *rules, uint64_t key,
                                                        const char **name) {
    size_t index;
    TK_TRY(look_up(rules, key, &index));
    *name = rules->struct_names[index];
    return TK_OK;
}

/* The commonest shape is repeated here, where it needs no stack frame. */
tk_status tk_rules_lookup(const tk_rules *rules, uint64_t key, const char **name) {
    const tk_lookup_table *table = &rules->dispatch.only_table;
    if (__builtin_expect(rules->dispatch.shape != TK_LOOKUP_ONE_HASH, 0))
        return look_up_name(rules, key, name);
    *name = rules->struct_names[tk_vote_index(tk_hash_table_find(&table->hash, key & table->probe.mask))];
    return TK_OK;
}

tk_status tk_rules_matches(const tk_rules *rules, size_t rule, uint64_t key, bool *matches) {
    *matches = false;
    return rule < rules->rule_count ? evaluate(&rules->rules[rule], key, matches) : TK_OUT_OF_RANGE;
}
