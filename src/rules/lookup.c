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

/* The rules behind a filter cannot fault. */
static tk_vote filter_vote(const tk_dispatch_table *table, uint64_t value, uint64_t key) {
    tk_vote vote = 0;
    size_t end = tk_search(table->filter.lows, table->filter.count, value) + 1;
    for (; end > 0 && table->filter.gates[end - 1].reach >= value; end--)
        if (table->filter.gates[end - 1].high >= value)
            add_vote(table->filter.gates[end - 1].rule, key, &vote);
    return vote;
}

static tk_vote table_vote(const tk_dispatch_table *table, uint64_t key) {
    uint64_t value = key & table->probe.mask;
    if (table->probe.modulus)
        value = high_product(fraction(key, table->reciprocal_high, table->reciprocal_low) + TK_FRACTION_SLACK,
                             table->probe.modulus);
    switch (table->kind) {
    case TK_TABLE_HASH: return tk_hash_table_find(&table->hash, value);
    case TK_TABLE_RANGES: return tk_range_table_find(&table->ranges, value);
    default: return filter_vote(table, value, key);
    }
}

static tk_status settle(tk_vote vote, size_t *index) {
    if (tk_vote_is_conflict(vote))
        return TK_CONFLICT;
    *index = tk_vote_index(vote);
    return TK_OK;
}

__attribute__((noinline)) static tk_status look_everywhere(const tk_rules *rules, uint64_t key,
                                                           size_t *index) {
    if (rules->key_template) {
        size_t selection;
        bool is_selected = tk_template_decode(rules->key_template, key, NULL, &selection, NULL) == TK_OK;
        *index = is_selected ? rules->selection_structs[selection] : 0;
        return TK_OK;
    }

    const tk_dispatch *dispatch = &rules->dispatch;
    tk_vote vote = dispatch->listed.slots ? tk_hash_table_find(&dispatch->listed, key) : 0;
    if (vote)
        return settle(vote, index);
    for (const tk_lone_test *test = dispatch->tests; test < dispatch->tests + dispatch->test_count; test++)
        vote |= test->vote & -(tk_vote)within(key & test->mask, test->low, test->span);
    for (size_t i = 0; i < dispatch->table_count; i++)
        vote |= table_vote(&dispatch->tables[i], key);
    for (size_t i = 0; i < dispatch->program_count; i++)
        TK_TRY(add_vote(dispatch->programs[i], key, &vote));
    return settle(vote, index);
}

static inline tk_status look_up(const tk_rules *rules, uint64_t key, size_t *index) {
    const tk_dispatch_table *table = rules->dispatch.tables;
    if (rules->dispatch.shape == TK_DISPATCH_ONE_HASH)
        return settle(tk_hash_table_find(&table->hash, key & table->probe.mask), index);
    if (rules->dispatch.shape == TK_DISPATCH_ONE_SEARCH)
        return settle(tk_range_table_find(&table->ranges, key & table->probe.mask), index);
    return look_everywhere(rules, key, index);
}

tk_status tk_rules_lookup_index(const tk_rules *rules, uint64_t key, size_t *index) {
    return look_up(rules, key, index);
}

tk_status tk_rules_lookup(const tk_rules *rules, uint64_t key, const char **name) {
    size_t index;
    TK_TRY(look_up(rules, key, &index));
    *name = rules->struct_names[index];
    return TK_OK;
}

tk_status tk_rules_matches(const tk_rules *rules, size_t rule, uint64_t key, bool *matches) {
    *matches = false;
    return rule < rules->rule_count ? evaluate(&rules->rules[rule], key, matches) : TK_OUT_OF_RANGE;
}
