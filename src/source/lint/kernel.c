/* Faults between a kernel's keys, its branches, its registrations and its template. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "rules/choice.h"
#include "source/read/reader.h"

/* The vendor's build finds keys by matching digits right after "TILING_KEY_IS(" in the preprocessed text. */
static void lint_key_spelling(tk_unit *unit, const tk_key_use *use) {
    const tk_symbol *first = use->token->symbol;
    uint64_t seen = first->builtin == BUILTIN_MACRO ? first->builtin_value : strtoull(first->text, NULL, 10);
    bool is_number = first->word == W_NUMBER || first->builtin == BUILTIN_MACRO;
    if (is_number && seen == use->key)
        return;
    const char *note = tk_unit_format(unit, "write %" PRIu64 ", or a macro for just those digits", use->key);
    const char *outcome =
        is_number ? tk_unit_format(unit, "compiles the key %" PRIu64, seen) : "finds no key";
    tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(MISREAD_KEY), use->token->location, note},
                   "the vendor's build reads only leading digits, and %s for '%s'", outcome,
                   tk_phrase_text(unit, use->written));
}

/* ---- Repeated keys ---- */

static bool tests_only_keys(tk_unit *unit, tk_phrase condition) {
    for (tk_phrase arguments; condition.at < condition.end && tk_unit_step(unit, 1);) {
        int word = condition.at++->symbol->word;
        if (word == W_KEY_IS || word == W_KEY_LIST)
            tk_phrase_take_group(unit, &condition, '(', &arguments);
        else if (word != '(' && word != ')' && word != W_OR)
            return false;
    }
    return true;
}

/* Whether `later` is in the same if-else chain as `earlier`. */
static bool continues_chain(tk_unit *unit, const tk_key_use *earlier, const tk_key_use *later) {
    tk_phrase rest = {earlier->site->statement, tk_unit_after(unit, earlier->token).end}, condition, body;
    while (rest.at < later->site->statement)
        if (!tk_take_if(unit, &rest, &condition, &body) || tk_phrase_word(rest, 0) != W_ELSE)
            return false;
    return rest.at == later->site->statement;
}

/* Kernels that work in stages test one key again and again, which is sound. */
static const char *kind_of_repeat(tk_unit *unit, const tk_key_use *earlier, const tk_key_use *use) {
    if (use->site->statement == use->site->token && earlier->site->statement == earlier->site->token)
        return "listed";
    if (!use->condition.at || !earlier->condition.at || !tests_only_keys(unit, earlier->condition))
        return NULL;
    if (earlier->site->statement == use->site->statement)
        return "tested";
    if (continues_chain(unit, earlier, use))
        return "taken, and so never gets here,";
    const char *name = tk_phrase_name(unit, use->written),
               *earlier_name = tk_phrase_name(unit, earlier->written);
    return name && earlier_name && strcmp(name, earlier_name) != 0
               ? tk_unit_format(unit, "tested as %s", earlier_name)
               : NULL;
}

static void lint_repeat(tk_unit *unit, const tk_key_use *use) {
    const tk_key_use *earlier = use->earlier;
    while (earlier && earlier->site->scope != use->site->scope && tk_unit_step(unit, 1))
        earlier = earlier->earlier;
    const char *kind = earlier && tk_unit_has_both(unit, earlier->token, use->token)
                           ? kind_of_repeat(unit, earlier, use)
                           : NULL;
    if (kind)
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(REPEATED_KEY), use->token->location},
                       "the key %" PRIu64 " is already %s at %s", use->key, kind,
                       tk_unit_place(unit, earlier->token->location));
}

/* ---- The struct that a branch reads ---- */

static const tk_struct *layout_of(tk_unit *unit, const tk_site *site, tk_phrase name) {
    tk_type type =
        name.at < name.end ? tk_whole_type(unit, site->scope, name, TK_STRUCT_PLAIN) : (tk_type){0};
    return type.cause.what ? NULL : type.layout;
}

bool tk_struct_starts_with(const tk_struct *whole, const tk_struct *part) {
    while (whole && whole != part) {
        const tk_struct_desc *desc = tk_struct_description(whole);
        const tk_field *first = tk_struct_field(whole, 0);
        whole = desc->base_count ? desc->bases[0] : first ? first->nested : NULL;
    }
    return whole != NULL;
}

static const tk_struct *registered_layout(tk_reader *reader, const char *name) {
    const tk_struct *layout;
    return tk_source_find_struct(reader->source, name, &layout, NULL) == TK_OK ? layout : NULL;
}

static void lint_read(tk_reader *reader, const tk_key_use *use) {
    tk_unit *unit = reader->unit;
    const char *registered;
    const tk_site *first = tk_next_read(unit, use, use->site);
    if (!first ||
        tk_choose_struct(reader->source->tpl, reader->source->rules, use->key, &registered, NULL) != TK_OK)
        return;
    const char *name = NULL;
    const tk_struct *read = NULL, *expected = NULL;
    for (const tk_site *site = first; site; site = tk_next_read(unit, use, site)) {
        /* Plain GET_TILING_DATA reads whatever the key registers. */
        if (tk_site_word(site) == W_GET_DATA)
            return;
        tk_phrase written = tk_site_struct(unit, first = site);
        name = tk_phrase_text(unit, written);
        if (strcmp(tk_unqualified(name), tk_unqualified(registered)) == 0)
            return;
        read = layout_of(unit, site, written);
        expected = registered_layout(reader, registered);
        if ((read && tk_struct_starts_with(expected, read)) || tk_site_is_ruled_out(unit, site))
            return;
    }
    reader->is_repeat = !tk_unit_is_news(unit, tk_unit_format(unit, "%s as %s", registered, name));
    const char *sizes = read && expected ? tk_unit_format(unit, " (%zu and %zu bytes)", tk_struct_size(read),
                                                          tk_struct_size(expected))
                                         : "";
    const char *note = tk_unit_format(
        unit, "add REGISTER_TILING_FOR_TILINGKEY(\"TILING_KEY_VAR == %" PRIu64 "\", %s)", use->key, name);
    bool is_default = strcmp(registered, reader->source->kernel.default_struct) == 0;
    tk_unit_report(
        unit,
        (tk_finding){.lint = TK_FINDING(STRUCT_MISMATCH), first->token->location, is_default ? note : NULL},
        "the key %" PRIu64 " reads %s, but %s %s%s", use->key, name,
        is_default ? "has the default" : "registers", registered, sizes);
    reader->is_repeat = false;
}

static void lint_kernel_type(tk_reader *reader, const tk_site *site) {
    tk_phrase parts[2];
    if (reader->source->is_partial || reader->source->keys.count == 0 ||
        tk_site_arguments(reader->unit, site, parts, 2) != 2)
        return;
    tk_value key = tk_whole_constant(reader->unit, site->scope, parts[0]);
    if (!key.cause.what && !tk_last_use(reader, key.bits) && key.bits != reader->source->keys.items[0].key)
        tk_unit_report(reader->unit,
                       (tk_finding){.lint = TK_FINDING(UNUSED_KERNEL_TYPE), parts[0].at->location},
                       "no TILING_KEY_IS has the key %" PRIu64, key.bits);
}

/* The vendor's build refuses both of these. */
static void lint_defaults(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    const tk_source *source = reader->source;
    tk_symbol *const *words = unit->workspace->words;
    const tk_kernel_key *untyped = NULL;
    bool has_typed = false;
    for (size_t i = 0; i < source->keys.count; i++) {
        has_typed |= source->keys.items[i].kernel_type >= 0;
        untyped = untyped || source->keys.items[i].kernel_type >= 0 ? untyped : &source->keys.items[i];
    }
    if (has_typed && untyped && !words[W_TASK_TYPE_DEFAULT]->skipped_in && !words[W_TASK_TYPE]->skipped_in)
        tk_unit_report(unit,
                       (tk_finding){.lint = TK_FINDING(MIXED_KERNEL_TYPES),
                                    tk_last_use(reader, untyped->key)->token->location,
                                    "add KERNEL_TASK_TYPE_DEFAULT"},
                       "other keys have a KERNEL_TASK_TYPE, but %" PRIu64 " has none", untyped->key);

    if (!source->tpl || reader->default_site || source->kernel.no_tiling ||
        tk_unit_excuse_macro(unit, W_REGISTER_DEFAULT) || !tk_template_selection(source->tpl, 0)->struct_name)
        return;
    TK_EACH_SITE(site, unit)
    if (tk_word_reads_struct(tk_site_word(site)) || tk_site_word(site) == W_GET_DATA) {
        tk_unit_report(unit,
                       (tk_finding){.lint = TK_FINDING(NO_DEFAULT),
                                    site->token->location,
                                    "add REGISTER_TILING_DEFAULT(struct) before this"},
                       "the selections name structs, but the kernel has no default one");
        return;
    }
}

/* ---- The kernel's template parameters ---- */

void tk_lint_order(tk_reader *reader, const tk_token *const *names, const char *role) {
    const tk_param *params = reader->params.items;
    for (size_t i = 0; i < reader->params.count; i++) {
        if (!names[i] || tk_are_alike(names[i]->symbol->text, params[i].name))
            continue;
        for (size_t j = 0; j < reader->params.count; j++) {
            if (!tk_are_alike(names[i]->symbol->text, params[j].name) ||
                (names[j] && tk_are_alike(names[j]->symbol->text, params[j].name)))
                continue;
            tk_unit_report(reader->unit,
                           (tk_finding){.lint = TK_FINDING(ARGUMENT_ORDER),
                                        names[i]->location,
                                        "values go by position, not by name"},
                           "'%s' is %s %zu, which is %s; %s is declared as number %zu",
                           names[i]->symbol->text, role, i + 1, params[i].name, params[j].name, j + 1);
            return;
        }
    }
}

typedef struct entry_params {
    size_t count, required;
    const tk_token *names[TK_TEMPLATE_MAX_PARAMS];
} entry_params;

/* False unless the site is a __global__ function template. */
static bool read_entry(tk_unit *unit, const tk_site *site, entry_params *entry) {
    tk_phrase head = {site->statement, site->token}, pieces[TK_TEMPLATE_MAX_PARAMS];
    if (tk_site_word(site) != W_GLOBAL || !tk_phrase_accept(&head, W_TEMPLATE) ||
        tk_phrase_word(head, 0) != '<')
        return false;
    const tk_token *opening = head.at;
    if (!tk_phrase_take_angles(unit, &head) || head.at - opening < 3)
        return false;
    *entry = (entry_params){
        .count = tk_phrase_split(unit, (tk_phrase){opening + 1, head.at - 1}, pieces, TK_COUNT_OF(pieces))};
    for (size_t i = 0; i < TK_MIN(entry->count, TK_COUNT_OF(pieces)); i++) {
        tk_phrase declared = tk_phrase_take_until(unit, &pieces[i], "=");
        /* A pack takes any number, and an unknown macro may stand for any. */
        for (const tk_token *token = declared.at; token < declared.end; token++)
            if (token->symbol->word == W_ELLIPSIS || token->symbol->word == '(' ||
                tk_phrase_length(declared) == 1) {
                *entry = (entry_params){.count = SIZE_MAX};
                return true;
            }
        entry->names[i] = declared.at < declared.end ? declared.end - 1 : NULL;
        entry->required += pieces[i].at == pieces[i].end;
    }
    return true;
}

/* Whoever launches a kernel with <<<>>> gives its template arguments, and no key does. */
static bool is_launched(tk_unit *unit, const tk_site *site) {
    const tk_token *name = tk_site_entry(unit, site, &(tk_phrase){0});
    for (tk_phrase rest = tk_phrase_of(&unit->tokens); name && rest.at < rest.end && tk_unit_step(unit, 1);) {
        if (rest.at++->symbol != name->symbol)
            continue;
        if (tk_phrase_word(rest, 0) == '<')
            tk_phrase_take_angles(unit, &rest);
        if (tk_phrase_word(rest, 0) == W_SHIFT_LEFT && tk_phrase_word(rest, 1) == '<')
            return true;
    }
    return false;
}

/* Helpers are often __global__ too, so it is enough that one function fits. The entry comes last. */
static void lint_entries(tk_reader *reader) {
    const tk_site *last = NULL;
    entry_params entry, fitting = {0};
    size_t declared = reader->params.count, count = 0;
    TK_EACH_SITE(site, reader->unit) {
        if (!read_entry(reader->unit, site, &entry))
            continue;
        if (entry.required <= declared && declared <= entry.count) {
            fitting = entry;
        } else if (!is_launched(reader->unit, site)) {
            last = site;
            count = entry.count;
        }
    }
    if (fitting.count)
        tk_lint_order(reader, fitting.names, "template parameter");
    else if (last)
        tk_unit_report(reader->unit,
                       (tk_finding){.lint = TK_FINDING(KERNEL_PARAMS), last->statement->location},
                       "this kernel has %zu template parameters, but ASCENDC_TPL_ARGS_DECL declares %zu",
                       count, declared);
}

void tk_lint_keys(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    const tk_source *source = reader->source;
    for (size_t i = 0; i < reader->uses.count && tk_unit_ok(unit); i++) {
        const tk_key_use *use = reader->uses.items[i];
        reader->subject = &use->key;
        lint_key_spelling(unit, use);
        if (reader->lints)
            lint_repeat(unit, use);
        if (source->rules && source->rules_verdict.status == TK_OK && !source->declares_template)
            lint_read(reader, use);
    }
    reader->subject = NULL;
}

void tk_lint_kernel(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    const tk_source *source = reader->source;
    TK_EACH_SITE(site, unit)
    if (tk_site_word(site) == W_TASK_TYPE && !source->declares_template)
        lint_kernel_type(reader, site);
    if (source->has_entry && tk_unit_ok(unit))
        lint_defaults(reader);
    if (reader->params.count && reader->params.count <= TK_TEMPLATE_MAX_PARAMS)
        lint_entries(reader);
}
