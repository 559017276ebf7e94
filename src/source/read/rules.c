/* Builds a kernel's registrations into rules, over its own keys or template. */
#include <string.h>

#include "source/read/reader.h"

typedef struct rules_reader {
    tk_reader *reader;
    const tk_symbol *unknown; /* the last name that could not be resolved */
    bool resolved_any;
} rules_reader;

/* A name in a rule's text, as tokens with its macros expanded. */
static bool expand_name(rules_reader *in, const char *name, size_t length, tk_tokens *out) {
    tk_unit *unit = in->reader->unit;
    tk_token token = {.location = in->reader->rule_sites.items[0]->token->location};
    for (size_t at = 0; at < length; at += token.symbol->length) {
        const char *colon = memchr(name + at, ':', length - at);
        size_t part = colon == name + at ? TK_MIN(2, length - at)
                      : colon            ? (size_t)(colon - name) - at
                                         : length - at;
        in->unknown = token.symbol = tk_workspace_intern(unit->workspace, name + at, part, W_NAME);
        if (!token.symbol || !tk_expand_name(unit, token, out))
            return false;
    }
    return out->count > 0;
}

static bool resolve(void *context, const char *name, size_t length, tk_expr_value *result) {
    rules_reader *in = context;
    tk_unit *unit = in->reader->unit;
    tk_tokens tokens = {0};
    bool known = expand_name(in, name, length, &tokens);
    if (known) {
        tk_value value =
            tk_whole_constant(unit, in->reader->rule_sites.items[0]->scope, tk_phrase_of(&tokens));
        *result = (tk_expr_value){value.bits, value.type == TK_FIELD_UINT32 || value.type == TK_FIELD_UINT64};
        known = !value.cause.what;
    }
    TK_DISCARD(unit->workspace, &tokens);
    if (known && !in->reader->source->declares_template && !in->resolved_any) {
        const tk_site *site = in->reader->rule_sites.items[0];
        for (size_t i = in->reader->rule_sites.count; i-- > 0;)
            if (memmem(in->reader->source->rule_texts.items[i].expression,
                       strlen(in->reader->source->rule_texts.items[i].expression), name, length))
                site = in->reader->rule_sites.items[i];
        tk_unit_report(
            unit, (tk_finding){.lint = TK_FINDING(NAME_IN_RULE), site->token->location, "write the number"},
            "the vendor's build evaluates rules away from the source, where %.*s is 0", (int)length, name);
        in->resolved_any = true;
    }
    return known;
}

/* Whether the rules come from branches that no one build need have together. */
static bool rules_are_doubtful(const tk_reader *reader) {
    const tk_branch *seen = NULL;
    for (size_t i = 0; i < reader->rule_sites.count; i++) {
        const tk_branch *branch = tk_unit_mark_at(reader->unit, reader->rule_sites.items[i]->token).branch;
        if (branch && seen && branch != seen)
            return true;
        seen = branch ? branch : seen;
    }
    return false;
}

static bool is_kernel_param(tk_unit *unit, const tk_symbol *name) {
    TK_EACH_SITE(site, unit) {
        tk_phrase head = {site->statement, tk_site_word(site) == W_GLOBAL ? site->token : site->statement};
        for (tk_unit_step(unit, 1 + tk_phrase_length(head)); head.at < head.end && tk_unit_ok(unit);
             head.at++)
            if (head.at->symbol == name)
                return true;
    }
    return false;
}

/* Holds back the findings that may only come of what we could not see. */
static void filter(void *context, const tk_diagnostic *given) {
    rules_reader *in = context;
    tk_unit *unit = in->reader->unit;
    const tk_source *source = in->reader->source;
    tk_diagnostic diagnostic = *given;
    const char *excuse = NULL;
    if (tk_diagnostic_is(given, TK_FINDING(UNREACHABLE_RULE)) && source->is_partial)
        return;
    if (tk_diagnostic_is(given, TK_FINDING(UNKNOWN_NAME)) && source->declares_template && !source->tpl)
        excuse = "it may be a parameter of the template, which could not be read";
    else if (tk_diagnostic_is(given, TK_FINDING(UNKNOWN_NAME)) && source->tpl &&
             is_kernel_param(unit, in->unknown))
        excuse =
            "it is the kernel's name for a parameter, not the declared one; the vendor ignores this rule";
    else if (tk_diagnostic_is(given, TK_FINDING(UNKNOWN_NAME)) && in->unknown)
        excuse = tk_unit_excuse(unit, in->unknown, NULL);
    else if ((tk_diagnostic_is(given, TK_FINDING(RULE_CONFLICT)) ||
              tk_diagnostic_is(given, TK_FINDING(UNDECIDED_OVERLAP))) &&
             source->declares_template)
        return;
    else if (tk_diagnostic_is(given, TK_FINDING(RULE_CONFLICT)) &&
             tk_unit_step(unit, in->reader->rule_sites.count) && rules_are_doubtful(in->reader))
        excuse = "the rules are in different branches of the preprocessor: choose among those with -D";
    if (excuse) {
        diagnostic.name = TK_FINDING(UNRESOLVED)->name;
        diagnostic.severity = TK_NOTE;
        diagnostic.note = excuse;
    }
    if (source->declares_template && diagnostic.severity == TK_ERROR) {
        diagnostic.severity = TK_WARNING;
        diagnostic.note = diagnostic.note ? diagnostic.note : "the vendor ignores the rules of a template";
    }
    tk_unit_pass_on(unit, &diagnostic);
}

static void build(tk_reader *reader, const char *default_struct, tk_rules **out) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    size_t key_count = source->declares_template ? 0 : source->keys.count;
    tk_rule *rules = tk_unit_alloc(unit, source->rule_texts.count, sizeof *rules);
    uint64_t *keys = tk_unit_alloc(unit, key_count, sizeof *keys);
    if (!rules || !keys)
        return;
    for (size_t i = 0; i < source->rule_texts.count; i++) {
        const tk_kernel_rule *rule = &source->rule_texts.items[i];
        rules[i] = (tk_rule){rule->expression, rule->struct_name, rule->position};
    }
    for (size_t i = 0; i < key_count; i++)
        keys[i] = source->keys.items[i].key;

    rules_reader in = {.reader = reader};
    tk_rules_desc desc = {.default_struct = default_struct,
                          .rules = rules,
                          .rule_count = source->rule_texts.count,
                          .keys = key_count ? keys : NULL,
                          .key_count = key_count,
                          .key_template = source->tpl,
                          .names = {.resolve = resolve, .resolve_context = &in},
                          .keep_going = true};
    tk_options options = {
        .allocator = unit->options->allocator, .on_diagnostic = filter, .diagnostic_context = &in};
    tk_error error;
    tk_status status = tk_rules_new(&desc, &options, out, &error);
    if (status != TK_OK && tk_workspace_got(unit->workspace, status != TK_NO_MEMORY))
        tk_unit_report(unit,
                       (tk_finding){TK_FINDING(EXPRESSION_LIMIT), unit->root->start, NULL,
                                    .verdict = &source->rules_verdict},
                       "%s", error.message);
}

static void report_no_default(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    const char *excuse = tk_unit_excuse_macro(unit, W_REGISTER_DEFAULT);
    /* The default is registered beside the rules, so a missing header is no excuse, but a skipped branch is.
     */
    bool is_hidden = unit->workspace->words[W_REGISTER_DEFAULT]->skipped_in != NULL;
    tk_finding finding = {is_hidden ? TK_FINDING(UNRESOLVED) : TK_FINDING(NO_DEFAULT),
                          reader->rule_sites.items[0]->token->location,
                          is_hidden ? excuse : "add REGISTER_TILING_DEFAULT(struct) before it",
                          .verdict = &reader->source->rules_verdict};
    tk_unit_report(unit, finding, "this rule has no default struct");
}

void tk_read_rules(tk_reader *reader) {
    tk_source *source = reader->source;
    if (!reader->default_site && reader->rule_sites.count == 0) {
        if (source->rules_verdict.status == TK_OK)
            source->rules_verdict =
                tk_unit_absence(reader->unit, "REGISTER_TILING_DEFAULT", W_REGISTER_DEFAULT);
        return;
    }
    if (!reader->default_site)
        report_no_default(reader);
    /* Even rules that will not be given out are built, for what that finds. */
    build(reader, reader->default_site ? source->kernel.default_struct : "the default", &source->rules);
    if (source->declares_template && !source->tpl && source->rules_verdict.status == TK_OK)
        source->rules_verdict = source->template_verdict;
}
