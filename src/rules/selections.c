/* Rules that belong to a template. They may name its parameters, and are checked against its selections,
 * each as a condition on the key, so that no cross product is ever listed. */
#include <inttypes.h>
#include <stdlib.h>

#include <tilekey/template.h>

#include "rules/ruleset.h"

static size_t range_count(const tk_value_list *list) {
    return list->range_count + list->value_count;
}

static tk_value_range range_at(const tk_value_list *list, size_t i) {
    if (i < list->range_count)
        return list->ranges[i];
    return (tk_value_range){list->values[i - list->range_count], list->values[i - list->range_count]};
}

/* ---- Parameters as variables ---- */

static bool declare(tk_variable *variable, const tk_param *param, tk_arena *arena) {
    size_t count = param->kind == TK_PARAM_UINT ? range_count(&param->list) : 0, used = 0;
    tk_variable_run *runs = tk_arena_alloc(arena, count + 1, sizeof *runs);
    if (!runs)
        return false;
    *variable = (tk_variable){param->name, param->shift, UINT64_MAX >> (64 - param->bits), .runs = runs};
    for (uint64_t i = 0, index = 0; i < count; i++) {
        tk_value_range range = range_at(&param->list, i);
        if (i == 0 || range.first == 0 || range.first != range_at(&param->list, i - 1).last + 1)
            runs[used++] = (tk_variable_run){index, range.first, range.last};
        runs[used - 1].last_value = range.last;
        index += range.last - range.first + 1;
        variable->is_unsigned |= range.last > INT64_MAX;
    }
    /* The fields of the other kinds hold the value itself. */
    if (used == 0)
        runs[used++].last_value = variable->mask;
    variable->run_count = used;
    return true;
}

bool tk_rules_declare_params(tk_rules_builder *builder) {
    const tk_template *tpl = builder->rules->key_template;
    builder->variable_count = tk_template_param_count(tpl);
    builder->variables =
        tk_arena_alloc(&builder->scratch, builder->variable_count, sizeof *builder->variables);
    for (size_t i = 0; builder->variables && i < builder->variable_count; i++)
        if (!declare(&builder->variables[i], tk_template_param(tpl, i), &builder->scratch))
            return false;
    return builder->variables != NULL;
}

/* ---- Selections as conditions ---- */

static int compare_runs(const void *a, const void *b) {
    return TK_ORDER(((const tk_variable_run *)a)->first_value, ((const tk_variable_run *)b)->first_value);
}

static int find_in_run(const void *wanted, const void *item) {
    uint64_t value = *(const uint64_t *)wanted;
    const tk_variable_run *run = item;
    return (value > run->last_value) - (value < run->first_value);
}

/* Whether the parameter has one of the chosen values. Its runs are in the order of their values. */
static const tk_term *chosen(tk_term_builder *terms, const tk_variable *variable, const tk_value_list *list) {
    const tk_term *field = tk_term_field(terms, tk_term_key(terms), variable->shift, variable->mask, 0);
    const tk_term *any = tk_term_constant(terms, false);
    for (size_t i = 0; i < range_count(list); i++) {
        tk_value_range range = range_at(list, i);
        const tk_variable_run *run =
            bsearch(&range.first, variable->runs, variable->run_count, sizeof *run, find_in_run);
        for (; run < variable->runs + variable->run_count && run->first_value <= range.last; run++) {
            uint64_t to_index = run->first_index - run->first_value;
            const tk_term *test =
                tk_term_within(terms, field, TK_MAX(range.first, run->first_value) + to_index,
                               TK_MIN(range.last, run->last_value) + to_index);
            any = tk_term_logical(terms, TK_OP_OR, any, test);
        }
    }
    return any;
}

static const tk_term *selected(tk_term_builder *terms, const tk_rules_builder *builder,
                               const tk_selection *selection) {
    const tk_variable *last = &builder->variables[builder->variable_count - 1];
    const tk_term *all =
        tk_term_within(terms, tk_term_key(terms), 0, tk_fill_down(last->mask << last->shift));
    for (size_t i = 0; i < builder->variable_count; i++)
        all = tk_term_logical(terms, TK_OP_AND, all,
                              chosen(terms, &builder->variables[i], &selection->choices[i].list));
    return all;
}

/* ---- Checking ---- */

static void warn_of_disagreement(tk_rules_builder *builder, size_t rule, size_t selection, uint64_t key) {
    const tk_rules *rules = builder->rules;
    bool names_struct = tk_template_selection(rules->key_template, selection)->struct_name != NULL;
    tk_rules_warn(
        builder, rule, TK_FINDING(RULE_DISAGREES),
        "rules choose nothing in a template operator: name the struct in the selection, which in C++ is ASCENDC_TPL_TILING_STRUCT_SEL",
        "this rule gives key %" PRIu64 " the struct '%.200s', but it gets '%.200s', %s selection %zu%s", key,
        rules->rules[rule].given.struct_name, rules->struct_names[rules->selection_structs[selection]],
        names_struct ? "from" : "the default, since", selection + 1, names_struct ? "" : " names none");
}

/* Whether the rule still has something to learn from a selection. */
static bool is_open(const tk_rules_builder *builder, size_t rule, size_t selection) {
    bool agrees = builder->rules->rules[rule].struct_index == builder->rules->selection_structs[selection];
    return !(agrees ? builder->notes[rule].reached : builder->notes[rule].blamed);
}

static void compare(tk_rules_builder *builder, const tk_piece *piece, const tk_piece *keys,
                    size_t selection) {
    uint64_t key;
    tk_overlap_verdict verdict = tk_solve(&builder->solver, piece, keys, &key);
    tk_rule_notes *notes = &builder->notes[piece->rule];
    notes->reached |= verdict != TK_APART;
    if (verdict == TK_OVERLAP && is_open(builder, piece->rule, selection)) {
        notes->blamed = true;
        warn_of_disagreement(builder, piece->rule, selection, key);
    }
}

static bool check_selection(tk_rules_builder *builder, size_t selection) {
    tk_arena arena = tk_arena_new(&builder->scratch.allocator);
    tk_term_builder terms = {.arena = &arena};
    const tk_term *term =
        selected(&terms, builder, tk_template_selection(builder->rules->key_template, selection));
    tk_piece keys;
    bool built = !terms.out_of_memory && tk_piece_of(&keys, term, &arena);
    for (size_t i = 0; built && i < builder->pieces.count; i++)
        if (is_open(builder, builder->pieces.items[i].rule, selection))
            compare(builder, &builder->pieces.items[i], &keys, selection);
    tk_arena_free(&arena);
    return built;
}

bool tk_rules_check_selections(tk_rules_builder *builder) {
    tk_rules *rules = builder->rules;
    size_t count = tk_template_selection_count(rules->key_template);
    rules->strategy = "the template's selections";
    rules->selection_structs = tk_arena_alloc(&rules->arena, count, sizeof *rules->selection_structs);
    if (!rules->selection_structs)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = tk_template_selection(rules->key_template, i)->struct_name;
        if (name && !tk_rules_intern_struct(builder, name, &rules->selection_structs[i]))
            return false;
    }

    /* The rules are parsed by now, so the runs are free to change their order. */
    for (tk_variable *variable = builder->variables; variable < builder->variables + builder->variable_count;
         variable++)
        qsort(variable->runs, variable->run_count, sizeof *variable->runs, compare_runs);
    for (size_t i = 0; i < count && builder->pieces.count && builder->reporter.callback; i++)
        if (!check_selection(builder, i))
            return false;
    return true;
}
