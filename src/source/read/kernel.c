/* What a kernel file registers, and the keys that it branches on. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "source/read/reader.h"

static void report_arguments(tk_unit *unit, const tk_site *site, const char *wanted, tk_verdict *verdict) {
    tk_unit_report(unit,
                   (tk_finding){TK_FINDING(BAD_ARGUMENTS), site->token->location, NULL, .verdict = verdict},
                   "%s takes %s", site->token->symbol->text, wanted);
}

static tk_phrase inside_of(tk_unit *unit, const tk_site *site) {
    tk_phrase after = tk_unit_after(unit, site->token), inside;
    return tk_phrase_take_group(unit, &after, '(', &inside) ? inside : (tk_phrase){0};
}

tk_phrase tk_site_struct(tk_unit *unit, const tk_site *site) {
    tk_phrase inside = inside_of(unit, site), rest = inside;
    while (rest.at < rest.end && tk_phrase_word(rest, 0) != ',')
        if (tk_phrase_word(rest, 0) != '<' || !tk_phrase_take_angles(unit, &rest))
            rest.at++;
    return (tk_phrase){inside.at, rest.at};
}

const tk_token *tk_site_entry(tk_unit *unit, const tk_site *site, tk_phrase *body) {
    if (tk_site_word(site) != W_GLOBAL)
        return NULL;
    tk_phrase rest = tk_unit_after(unit, site->token), head = tk_phrase_take_until(unit, &rest, ";{"), inside;
    tk_phrase_take_group(unit, &rest, '{', body);
    const tk_token *name = NULL;
    for (tk_phrase_take_until(unit, &head, "("); tk_phrase_take_group(unit, &head, '(', &inside);
         tk_phrase_take_until(unit, &head, "("))
        name = inside.at[-2].symbol->word == W_NAME ? inside.at - 2 : name;
    return name;
}

/* ---- Registrations ---- */

static void read_default(tk_reader *reader, const tk_site *site) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    const char *name = tk_phrase_text(unit, tk_site_struct(unit, site));
    if (!*name) {
        report_arguments(unit, site, "a struct's name", &source->rules_verdict);
    } else if (!reader->default_site) {
        reader->default_site = site;
        source->kernel.default_struct = tk_keep_text(reader, name);
        source->kernel.default_position = tk_keep_position(reader, site->token);
    } else if (strcmp(name, source->kernel.default_struct) != 0) {
        tk_finding finding = {TK_FINDING(CONFLICTING_DEFAULT), site->token->location, NULL,
                              .verdict = &source->rules_verdict};
        if (!tk_unit_has_both(unit, reader->default_site->token, site->token)) {
            finding.lint = TK_FINDING(UNRESOLVED);
            finding.note =
                tk_unit_format(unit, "this one is in %s",
                               tk_unit_explain_branch(unit, tk_unit_mark_at(unit, site->token).branch));
        }
        tk_unit_report(unit, finding, "the default struct is %s here, but %s at %s", name,
                       source->kernel.default_struct,
                       tk_unit_place(unit, reader->default_site->token->location));
    }
}

/* Joins adjacent string literals. */
static const char *take_strings(tk_reader *reader, tk_phrase *span) {
    size_t count = 0, size = 1;
    while (tk_phrase_word(*span, count) == W_STRING)
        size += span->at[count++].symbol->length - 2;
    if (!count || !tk_unit_step(reader->unit, size))
        return NULL;
    char *text = tk_arena_alloc(&reader->source->arena, size, 1);
    tk_workspace_got(reader->unit->workspace, text);
    char *end = text;
    for (; text && count--; span->at++)
        end = mempcpy(end, span->at->symbol->text + 1, span->at->symbol->length - 2);
    if (text)
        *tk_lex_plain_marks(text, end) = '\0';
    return text;
}

static void read_rule(tk_reader *reader, const tk_site *site) {
    tk_unit *unit = reader->unit;
    tk_phrase inside = inside_of(unit, site);
    const tk_token *string = inside.at;
    tk_kernel_rule rule = {.expression = take_strings(reader, &inside)};
    if (!rule.expression || !tk_phrase_accept(&inside, ',') || inside.at == inside.end) {
        report_arguments(unit, site, "an expression in quotes, and a struct's name",
                         &reader->source->rules_verdict);
        return;
    }
    rule.struct_name = tk_keep_text(reader, tk_phrase_text(unit, inside));
    rule.position = tk_keep_position(reader, string);
    rule.position.column++;
    if (TK_APPEND(unit->workspace, &reader->rule_sites, site))
        TK_APPEND(unit->workspace, &reader->source->rule_texts, rule);
}

/* ---- Branches ---- */

/* A negated test leads to the branch at every other key, so it does not count. */
static void find_branch(tk_reader *reader, tk_key_use *use) {
    const tk_key_use *last = reader->uses.count ? reader->uses.items[reader->uses.count - 1] : NULL;
    tk_phrase statement = {use->site->statement, tk_unit_after(reader->unit, use->token).end}, condition,
              body;
    if (last && last->site->statement == statement.at) {
        condition = last->condition;
        body = last->body;
    } else if (tk_take_if(reader->unit, &statement, &condition, &body)) {
        for (const tk_token *token = condition.at; token < condition.end; token++)
            if (token->symbol->word == '!')
                return;
    } else {
        return;
    }
    if (condition.at && use->token < condition.end) {
        use->condition = condition;
        use->body = body;
    }
}

const tk_site *tk_next_read(tk_unit *unit, const tk_key_use *use, const tk_site *site) {
    const tk_site *found = NULL, *end = unit->sites.items + unit->sites.count;
    for (const tk_site *next = use->site; use->body.at && next < end && next->token < use->body.end; next++) {
        int word = next->token < use->body.at ? W_END : tk_site_word(next);
        if (word == W_KEY_IS || word == W_KEY_LIST || !tk_unit_step(unit, 1))
            return NULL;
        if (!found && next > site && (word == W_GET_DATA || tk_word_reads_struct(word)))
            found = next;
    }
    return found;
}

/* ---- Keys ---- */

static void add_key(tk_reader *reader, const tk_key_use *use, tk_phrase written) {
    const tk_site *read = tk_next_read(reader->unit, use, use->site);
    tk_kernel_key key = {.key = use->key,
                         .name = tk_keep_text(reader, tk_phrase_name(reader->unit, written)),
                         .kernel_type = -1,
                         .position = tk_keep_position(reader, use->token)};
    if (read && tk_word_reads_struct(tk_site_word(read)))
        key.struct_read =
            tk_keep_text(reader, tk_phrase_text(reader->unit, tk_site_struct(reader->unit, read)));
    TK_APPEND(reader->unit->workspace, &reader->source->keys, key);
}

static void read_key(tk_reader *reader, const tk_site *site, tk_phrase written) {
    tk_unit *unit = reader->unit;
    tk_value value = tk_whole_constant(unit, site->scope, written);
    if (value.cause.what) {
        tk_unit_report_cause(unit, value.cause, "a key", &reader->source->keys_verdict);
        return;
    }
    tk_key_use *use = tk_unit_alloc(unit, 1, sizeof *use);
    if (!use)
        return;
    *use = (tk_key_use){.key = value.bits, .site = site, .token = written.at, .written = written};
    tk_name *entry = tk_names_enter(&reader->uses_by_key, &unit->arena.allocator, (const char *)&use->key,
                                    sizeof use->key);
    if (!tk_workspace_got(unit->workspace, entry))
        return;
    use->earlier = entry->value;
    use->index = use->earlier ? use->earlier->index : reader->source->keys.count;
    entry->value = use;
    find_branch(reader, use);
    if (TK_APPEND(unit->workspace, &reader->uses, use) && !use->earlier)
        add_key(reader, use, written);
}

static void read_keys(tk_reader *reader, const tk_site *site) {
    tk_phrase inside = inside_of(reader->unit, site);
    size_t count = tk_phrase_split(reader->unit, inside, NULL, 0);
    if (count == 0 || (count > 1 && tk_site_word(site) == W_KEY_IS)) {
        report_arguments(reader->unit, site, tk_site_word(site) == W_KEY_IS ? "one key" : "keys",
                         &reader->source->keys_verdict);
        return;
    }
    do
        read_key(reader, site, tk_phrase_take_until(reader->unit, &inside, ","));
    while (tk_phrase_accept(&inside, ',') && tk_unit_ok(reader->unit));
}

/* The vendor builds an entry function that tests no key as key 0. A C++ template has a key template's keys.
 */
static void add_only_key(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    const tk_token *entry = NULL;
    TK_EACH_SITE(site, unit) {
        tk_phrase body = {0};
        const tk_token *name = tk_site_entry(unit, site, &body);
        if (body.at)
            entry = site->statement->symbol->word == W_TEMPLATE ? NULL : name;
    }
    tk_symbol *const *words = unit->workspace->words;
    bool is_skipped =
        words[W_KEY_IS]->skipped_in || words[W_KEY_LIST]->skipped_in || words[W_ARGS_DECL]->skipped_in;
    source->may_hide_keys = !source->declares_template &&
                            (is_skipped || (source->has_entry && tk_unit_excuse_macro(unit, W_KEY_IS)));
    if (entry && !source->declares_template && !source->may_hide_keys)
        TK_APPEND(unit->workspace, &source->keys,
                  (tk_kernel_key){.kernel_type = -1, .position = tk_keep_position(reader, entry)});
}

/* ---- Kernel types ---- */

/* -1 if it is none. */
static int read_kernel_type(tk_unit *unit, const tk_site *site, tk_phrase written) {
    tk_value value = tk_whole_constant(unit, site->scope, written);
    if (value.cause.what)
        tk_unit_report_cause(unit, value.cause, "a kernel type", NULL);
    else if (value.bits < TK_CONSTANT_LIMIT && tk_kernel_type_name((tk_kernel_type)value.bits))
        return (int)value.bits;
    else
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(UNKNOWN_KERNEL_TYPE), written.at->location},
                       "%" PRIu64 " is not a kernel type", value.bits);
    return -1;
}

static void read_kernel_types(tk_reader *reader) {
    tk_source *source = reader->source;
    TK_EACH_SITE(site, reader->unit) {
        size_t wanted = tk_site_word(site) == W_TASK_TYPE ? 2 : tk_site_word(site) == W_TASK_TYPE_DEFAULT;
        tk_phrase parts[2];
        if (!wanted || !tk_unit_ok(reader->unit))
            continue;
        if (tk_site_arguments(reader->unit, site, parts, wanted) != wanted) {
            report_arguments(reader->unit, site, wanted == 2 ? "a key and a kernel type" : "a kernel type",
                             NULL);
            continue;
        }
        int type = read_kernel_type(reader->unit, site, parts[wanted - 1]);
        tk_value key = wanted == 2 ? tk_whole_constant(reader->unit, site->scope, parts[0]) : (tk_value){0};
        const tk_key_use *use = key.cause.what ? NULL : tk_last_use(reader, key.bits);
        if (wanted == 1)
            source->kernel.kernel_type = type;
        else if (use)
            source->keys.items[use->index].kernel_type = type;
        else if (!key.cause.what && source->keys.count == 1 && source->keys.items[0].key == key.bits)
            source->keys.items[0].kernel_type = type;
    }
    for (size_t i = 0; i < source->keys.count; i++)
        if (source->keys.items[i].kernel_type < 0)
            source->keys.items[i].kernel_type = source->kernel.kernel_type;
}

void tk_read_kernel(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    bool is_kernel = false;
    source->kernel.kernel_type = -1;
    TK_EACH_SITE(site, unit) {
        int word = tk_unit_ok(unit) ? tk_site_word(site) : W_END;
        if (word == W_REGISTER_DEFAULT)
            read_default(reader, site);
        else if (word == W_REGISTER_RULE)
            read_rule(reader, site);
        else if (word == W_KEY_IS || word == W_KEY_LIST)
            read_keys(reader, site);
        source->kernel.no_tiling |= word == W_REGISTER_NONE;
        source->reads_registered |= word == W_GET_DATA;
        source->has_entry |= word == W_GLOBAL;
        is_kernel |= word == W_GLOBAL || (word >= W_REGISTER_DEFAULT && word <= W_GET_POINTER_WITH_STRUCT);
    }
    if (source->keys.count == 0 && source->keys_verdict.status == TK_OK)
        add_only_key(reader);
    read_kernel_types(reader);
    source->kernel.rule_count = source->rule_texts.count;
    source->kernel.key_count = source->keys.count;
    if (!is_kernel)
        source->kernel_verdict = tk_unit_absence(unit, "kernel", W_KEY_IS);
    if (source->keys.count == 0 && source->keys_verdict.status == TK_OK)
        source->keys_verdict = tk_unit_absence(unit, "TILING_KEY_IS", W_KEY_IS);
}
