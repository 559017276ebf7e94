/* Building a rule set: copy it, compile each rule, build the tables, and check the rules against the keys. */
#include <stdlib.h>
#include <string.h>

#include <tilekey/template.h>

#include "base/error.h"
#include "base/keys.h"
#include "base/options.h"
#include "expr/program.h"
#include "rules/ruleset.h"

static bool is_blank(const char *name) {
    return !name || !*name;
}

static tk_status check_desc(const tk_rules_desc *desc, tk_error *error) {
    if (is_blank(desc->default_struct))
        return TK_FAIL(error, TK_INVALID,
                       "rules need a default struct, for the keys that match none of them");
    if (desc->rule_count > TK_RULES_MAX_RULES)
        return TK_FAIL(error, TK_LIMIT, "there are %zu rules, and the limit is %d", desc->rule_count,
                       TK_RULES_MAX_RULES);
    if (desc->key_count > TK_RULES_MAX_KEYS)
        return TK_FAIL(error, TK_LIMIT,
                       "there are %zu keys, and the limit is %d; list none to check them all",
                       desc->key_count, TK_RULES_MAX_KEYS);
    if ((desc->rule_count && !desc->rules) || (desc->key_count && !desc->keys))
        return TK_FAIL(error, TK_INVALID, "the rules or the keys are counted, but their array is NULL");
    if (desc->key_count && desc->key_template)
        return TK_FAIL(error, TK_INVALID,
                       "a template has its own keys: give the keys or the template, not both");

    size_t text = 0;
    for (size_t i = 0; i < desc->rule_count; i++) {
        if (!desc->rules[i].expr || is_blank(desc->rules[i].struct_name))
            return TK_FAIL(error, TK_INVALID, "rule %zu needs an expression and a struct", i + 1);
        if ((text += strlen(desc->rules[i].expr)) > TK_RULES_MAX_TEXT)
            return TK_FAIL(error, TK_LIMIT, "the rules have more than %d bytes of text", TK_RULES_MAX_TEXT);
    }
    return tk_expr_names_check(&desc->names, error);
}

/* ---- Copying ---- */

bool tk_rules_intern_struct(tk_rules_builder *builder, const char *name, uint32_t *index) {
    tk_rules *rules = builder->rules;
    tk_name *entry = tk_names_enter(&builder->struct_indices, &rules->arena.allocator, name, strlen(name));
    if (!entry)
        return false;
    if (!entry->value) {
        entry->value = &rules->struct_names[rules->struct_count];
        rules->struct_names[rules->struct_count++] = tk_arena_string(&rules->arena, name);
    }
    *index = (const char **)entry->value - rules->struct_names;
    return rules->struct_names[*index] != NULL;
}

static bool copy_rule(tk_rules_builder *builder, const tk_rule *given, tk_compiled_rule *rule) {
    tk_arena *arena = &builder->rules->arena;
    if (!tk_rules_intern_struct(builder, given->struct_name, &rule->struct_index))
        return false;
    rule->given = (tk_rule){tk_arena_string(arena, given->expr),
                            builder->rules->struct_names[rule->struct_index], given->position};
    if (given->position.file && !(rule->given.position.file = tk_arena_string(arena, given->position.file)))
        return false;
    return rule->given.expr != NULL;
}

static bool copy_keys(tk_rules *rules, const tk_rules_desc *desc) {
    rules->keys = tk_arena_copy(&rules->arena, desc->keys, desc->key_count, sizeof *desc->keys);
    if (!rules->keys)
        return false;
    rules->key_count = tk_sort_keys(rules->keys, desc->key_count);
    return true;
}

static bool copy_desc(tk_rules_builder *builder, const tk_rules_desc *desc) {
    tk_rules *rules = builder->rules;
    size_t most_structs = 1 + desc->rule_count;
    if (desc->key_template) {
        rules->key_template = tk_template_retain(desc->key_template);
        most_structs += tk_template_selection_count(desc->key_template);
    }
    rules->struct_names = tk_arena_alloc(&rules->arena, most_structs, sizeof *rules->struct_names);
    rules->rules = tk_arena_alloc(&rules->arena, desc->rule_count, sizeof *rules->rules);
    builder->notes = tk_arena_alloc(&builder->scratch, desc->rule_count, sizeof *builder->notes);
    uint32_t default_index;
    if (!rules->struct_names || !rules->rules || !builder->notes ||
        !tk_rules_intern_struct(builder, desc->default_struct, &default_index))
        return false;

    rules->rule_count = desc->rule_count;
    for (size_t i = 0; i < desc->rule_count; i++)
        if (!copy_rule(builder, &desc->rules[i], &rules->rules[i]))
            return false;
    return copy_keys(rules, desc);
}

/* ---- Compiling ---- */

typedef struct relay {
    tk_rules_builder *builder;
    size_t rule;
} relay;

static void relay_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    const relay *to = context;
    to->builder->notes[to->rule].warned = true;
    tk_rules_report(to->builder, to->rule, *diagnostic, TK_SYNTAX);
}

static bool keep_constant(tk_rules_builder *builder, const tk_syntax *syntax, const tk_node *node) {
    tk_rules *rules = builder->rules;
    tk_expr_token name = {.end = node->at};
    tk_expr_next_token(syntax->text, syntax->length, &name);
    tk_name *seen = tk_names_enter(&builder->constants_seen, &rules->arena.allocator,
                                   syntax->text + name.start, name.end - name.start);
    if (!seen || seen->value)
        return seen != NULL;
    seen->value = tk_arena_substring(&rules->arena, seen->text, seen->length);
    tk_expr_constant constant = {seen->value, {node->value, node->is_unsigned}};
    return constant.name && TK_PUSH(&rules->arena.allocator, &rules->constants, constant);
}

static bool compile_rule(tk_rules_builder *builder, size_t index, const tk_expr_names *names) {
    tk_compiled_rule *rule = &builder->rules->rules[index];
    tk_syntax syntax = {.text = rule->given.expr,
                        .length = strlen(rule->given.expr),
                        .has_key = true,
                        .names = *names,
                        .variables = builder->variables,
                        .variable_count = builder->variable_count,
                        .reporter = {relay_diagnostic, &(relay){builder, index}}};
    bool was_clean = builder->finding == TK_OK;
    rule->status = tk_syntax_parse(&syntax, &builder->rules->arena, NULL);
    if (rule->status != TK_OK) {
        /* The diagnostic did not say which kind of failure it was. */
        if (was_clean)
            builder->finding = rule->status;
        return rule->status != TK_NO_MEMORY;
    }
    rule->nodes = syntax.first;
    for (const tk_node *node = syntax.first; node; node = node->next)
        if (node->kind == TK_NODE_NUMBER && node->uses_names && !keep_constant(builder, &syntax, node))
            return false;
    if (tk_compile_syntax(&syntax, &builder->scratch, &rule->program, NULL) != TK_OK)
        return false;

    tk_term_builder terms = {.arena = &builder->scratch};
    const tk_term *condition = tk_term_truth(&terms, syntax.root->term);
    tk_rule_notes *notes = &builder->notes[index];
    notes->first_piece = builder->pieces.count;
    if (terms.out_of_memory || !tk_pieces_add(&builder->pieces, condition, index, &builder->scratch))
        return false;
    notes->piece_count = builder->pieces.count - notes->first_piece;
    return true;
}

static void warn_of_unreached(tk_rules_builder *builder) {
    const tk_rules *rules = builder->rules;
    const char *keys = rules->key_template ? "of the template " : rules->key_count ? "of the operator " : "";
    for (size_t i = 0; i < rules->rule_count; i++) {
        const tk_rule_notes *notes = &builder->notes[i];
        if (!notes->reached && !notes->warned && !notes->blamed)
            tk_rules_warn(builder, i, TK_FINDING(UNREACHABLE_RULE), NULL,
                          "no key %smatches this rule for '%s'", keys, rules->rules[i].given.struct_name);
    }
}

static bool build(tk_rules_builder *builder, const tk_rules_desc *desc) {
    const tk_rules *rules = builder->rules;
    if (!copy_desc(builder, desc) || (rules->key_template && !tk_rules_declare_params(builder)))
        return false;
    for (size_t i = 0; i < rules->rule_count; i++)
        if (!compile_rule(builder, i, &desc->names))
            return false;

    bool checked = rules->key_template ? tk_rules_check_selections(builder)
                                       : tk_rules_build_dispatch(builder) &&
                                             (rules->key_count ? tk_rules_check_listed_keys(builder)
                                                               : tk_rules_check_all_keys(builder));
    if (!checked || builder->solver.out_of_memory)
        return false;
    warn_of_unreached(builder);
    return true;
}

tk_status tk_rules_new(const tk_rules_desc *desc, const tk_options *options, tk_rules **out,
                       tk_error *error) {
    if (!out)
        return TK_FAIL(error, TK_INVALID, "tk_rules_new needs a place for the result");
    *out = NULL;
    tk_rules_desc given;
    tk_options settings;
    TK_TRY(TK_READ_OPTIONS(&given, desc, keep_going, error));
    TK_TRY(TK_READ_OPTIONS(&settings, options, diagnostic_context, error));
    TK_TRY(check_desc(&given, error));

    tk_arena arena = tk_arena_new(settings.allocator);
    tk_rules *rules = tk_arena_alloc(&arena, 1, sizeof *rules);
    if (!rules)
        return TK_FAIL_NO_MEMORY(error);
    rules->arena = arena;

    tk_rules_builder builder = {.rules = rules,
                                .scratch = tk_arena_new(settings.allocator),
                                .solver = {.allocator = arena.allocator},
                                .reporter = TK_REPORTER(&settings)};
    tk_status status = build(&builder, &given) ? TK_OK : TK_FAIL_NO_MEMORY(error);
    if (status == TK_OK && builder.finding != TK_OK && !given.keep_going)
        status = TK_FAIL(error, builder.finding, "%s", builder.first_error.message);
    tk_solver_free(&builder.solver);
    tk_free(&arena.allocator, builder.pieces.items);
    tk_names_free(&builder.struct_indices, &arena.allocator);
    tk_names_free(&builder.constants_seen, &arena.allocator);
    tk_arena_free(&builder.scratch);

    if (status == TK_OK)
        *out = rules;
    else
        tk_rules_free(rules);
    return status;
}

tk_rules *tk_rules_retain(const tk_rules *rules) {
    if (rules)
        tk_refcount_retain(&rules->references);
    return (tk_rules *)rules;
}

void tk_rules_free(tk_rules *rules) {
    if (!rules || !tk_refcount_release(&rules->references))
        return;
    for (size_t i = 0; i < rules->rule_count; i++)
        tk_expr_free(rules->rules[i].program);
    tk_template_free(rules->key_template);
    tk_free(&rules->arena.allocator, rules->undecided.items);
    tk_free(&rules->arena.allocator, rules->constants.items);
    tk_arena_free(&rules->arena);
}

/* ---- Contents ---- */

size_t tk_rules_struct_count(const tk_rules *rules) {
    return rules->struct_count;
}

const char *tk_rules_struct_name(const tk_rules *rules, size_t index) {
    return index < rules->struct_count ? rules->struct_names[index] : NULL;
}

size_t tk_rules_count(const tk_rules *rules) {
    return rules->rule_count;
}

const tk_rule *tk_rules_rule(const tk_rules *rules, size_t index) {
    return index < rules->rule_count ? &rules->rules[index].given : NULL;
}

const uint64_t *tk_rules_keys(const tk_rules *rules, size_t *count) {
    *count = rules->key_count;
    return rules->keys;
}

const tk_expr_constant *tk_rules_constants(const tk_rules *rules, size_t *count) {
    *count = rules->constants.count;
    return rules->constants.items;
}

const tk_template *tk_rules_template(const tk_rules *rules) {
    return rules->key_template;
}

bool tk_rules_has_more_undecided(const tk_rules *rules) {
    return rules->has_unlisted_pairs;
}

const tk_rule_pair *tk_rules_undecided(const tk_rules *rules, size_t *count) {
    *count = rules->undecided.count;
    return rules->undecided.items;
}

const char *tk_rules_strategy(const tk_rules *rules) {
    return rules->strategy;
}
