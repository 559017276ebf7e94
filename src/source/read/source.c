/* Reading one file as a source, and giving out its parts. */
#include <string.h>

#include "base/error.h"
#include "source/read/reader.h"

const char *tk_keep_text(tk_reader *reader, const char *text) {
    const char *copy = text ? tk_arena_string(&reader->source->arena, text) : NULL;
    return !text || tk_workspace_got(reader->unit->workspace, copy) ? copy : "";
}

tk_position tk_keep_position(tk_reader *reader, const tk_token *token) {
    tk_position position = tk_unit_position(reader->unit, token);
    if (position.file != reader->last_file) {
        reader->last_file = position.file;
        reader->last_file_kept = tk_keep_text(reader, position.file);
    }
    position.file = reader->last_file_kept;
    return position;
}

const char *tk_unqualified(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* ---- Reading ---- */

tk_source *tk_source_new(tk_workspace *workspace, const char *path) {
    tk_arena arena = tk_arena_new(&workspace->arena.allocator);
    tk_source *source = tk_arena_alloc(&arena, 1, sizeof *source);
    const char *copy = tk_arena_string(&arena, path);
    if (!source || !copy) {
        tk_workspace_fail_no_memory(workspace);
        tk_arena_free(&arena);
        return NULL;
    }
    source->arena = arena;
    source->path = copy;
    return source;
}

/* Whether a key or a value is written as a macro that each chip may define in its own way. */
static bool has_chips_macro(tk_unit *unit) {
    TK_EACH_SITE(site, unit) {
        tk_phrase rest =
            tk_word_is_vendor_macro(tk_site_word(site)) ? tk_unit_after(unit, site->token) : (tk_phrase){0};
        for (; rest.at < rest.end && tk_phrase_word(rest, 0) != ')' && tk_unit_step(unit, 1); rest.at++) {
            const tk_symbol *name =
                rest.at->origin ? unit->workspace->symbols.items[rest.at->origin - 1] : rest.at->symbol;
            if (tk_branch_tests_chip(name->skipped_in))
                return true;
        }
    }
    return false;
}

/* Says so if the keys that were found are only those of the branches taken. */
static void note_skipped_keys(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    tk_symbol *const *words = unit->workspace->words;
    for (int word = W_UINT_DECL; word < W_COUNT; word++)
        source->depends_on_chip |= tk_branch_tests_chip(words[word]->skipped_in);
    source->depends_on_chip |= source->has_entry && tk_branch_tests_chip(words[W_INCLUDE]->skipped_in);
    source->depends_on_chip |= has_chips_macro(unit);
    source->hides_includes = words[W_INCLUDE]->skipped_in != NULL;

    const tk_branch *branch = words[source->declares_template ? W_ARGS_SEL : W_KEY_IS]->skipped_in;
    branch = branch || source->declares_template ? branch : words[W_KEY_LIST]->skipped_in;
    source->hides_kernel = words[W_REGISTER_RULE]->skipped_in || words[W_KEY_IS]->skipped_in ||
                           (source->has_entry && words[W_INCLUDE]->skipped_in);
    for (int word = W_UINT_SEL; source->declares_template && word <= W_STRUCT_SEL; word++)
        branch = branch ? branch : words[word]->skipped_in;
    source->is_partial = branch || (source->keys.count && source->keys_verdict.status != TK_OK);
    if (branch && (source->tpl || source->keys.count))
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(SKIPPED_BRANCH), branch->location},
                       "more %s are in %s", source->tpl ? "selections" : "keys",
                       tk_unit_explain_branch(unit, branch));
}

/* ---- Caveats ---- */

/* These leave an answer standing, but not beyond doubt. */
static bool is_caveat(const tk_diagnostic *diagnostic) {
    const tk_lint *const kinds[] = {
        TK_FINDING(BAD_DIRECTIVE), TK_FINDING(CONFLICTING_CLASS), TK_FINDING(MISREAD_VALUE),
        TK_FINDING(NAME_IN_RULE),  TK_FINDING(REPEATED_TEMPLATE), TK_FINDING(RULE_DISAGREES),
        TK_FINDING(SHARED_GUARD),  TK_FINDING(SKIPPED_BRANCH),    TK_FINDING(UNCLOSED)};
    for (size_t i = 0; i < TK_COUNT_OF(kinds); i++)
        if (tk_diagnostic_is(diagnostic, kinds[i]))
            return true;
    return false;
}

static void keep_caveat(tk_reader *reader, const tk_diagnostic *given) {
    enum { LONGEST_QUOTE = 1024 };
    tk_caveat caveat = {*given, reader->subject != NULL, reader->subject ? *reader->subject : 0};
    tk_diagnostic *kept = &caveat.diagnostic;
    kept->severity = TK_MIN(given->severity, TK_WARNING);
    kept->message = tk_keep_text(reader, given->message);
    kept->note = tk_keep_text(reader, given->note);
    kept->position.file = tk_keep_text(reader, given->position.file);
    kept->source_line =
        given->source_line && given->source_length <= LONGEST_QUOTE
            ? tk_arena_substring(&reader->source->arena, given->source_line, given->source_length)
            : NULL;
    kept->source_length = kept->source_line ? given->source_length : 0;
    TK_APPEND(reader->unit->workspace, &reader->source->caveats, caveat);
}

/* A check is told of every finding. Loading keeps those about keys for whoever asks about the key. */
static void sort_finding(void *context, const tk_diagnostic *diagnostic) {
    tk_reader *reader = context;
    if (!reader->lints && (reader->subject || is_caveat(diagnostic)))
        keep_caveat(reader, diagnostic);
    if (reader->lints ? !reader->is_repeat : !reader->subject)
        tk_report(&reader->reporter, diagnostic);
}

/* ---- The readers in turn ---- */

/* Two versions whose digests agree differ in no key that only some builds have. */
static void digest_hidden(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    uint64_t *digest = &reader->source->hidden_digest;
    TK_EACH_SITE(site, unit) {
        const tk_branch *branch = tk_unit_mark_at(unit, site->token).branch;
        tk_phrase rest = tk_unit_after(unit, site->token), inside;
        if (!tk_word_is_vendor_macro(tk_site_word(site)) || (!branch && tk_site_word(site) != W_ARGS_DECL))
            continue;
        tk_phrase_take_group(unit, &rest, '(', &inside);
        *digest =
            tk_phrase_digest(*digest + (branch ? branch->digest : 0), (tk_phrase){site->token, rest.at});
    }
}

static void run_readers(tk_reader *reader) {
    void (*const steps[])(tk_reader *) = {
        tk_read_template, tk_read_kernel, note_skipped_keys, tk_read_rules, tk_find_reads,
        tk_read_types,    tk_lint_keys,   tk_lint_kernel,    tk_lint_host,  tk_note_schedule};
    for (size_t i = 0; i < TK_COUNT_OF(steps) - (reader->lints ? 0 : 3) && tk_unit_ok(reader->unit); i++)
        steps[i](reader);
    if (reader->unit->every_branch && !reader->lints)
        digest_hidden(reader);

    tk_source *source = reader->source;
    tk_verdict *verdicts[] = {&source->template_verdict, &source->kernel_verdict, &source->keys_verdict,
                              &source->rules_verdict};
    for (size_t i = 0; i < TK_COUNT_OF(verdicts); i++)
        verdicts[i]->message = tk_keep_text(reader, verdicts[i]->message);
    TK_DISCARD(reader->unit->workspace, &reader->params);
    TK_DISCARD(reader->unit->workspace, &reader->uses);
    TK_DISCARD(reader->unit->workspace, &reader->rule_sites);
    tk_names_free(&reader->uses_by_key, &source->arena.allocator);
}

tk_source *tk_source_read(tk_workspace *workspace, tk_file *file, const tk_reading *reading) {
    tk_source *source = tk_source_new(workspace, file->shown);
    tk_source_options options = *reading->options;
    tk_unit unit = {.workspace = workspace,
                    .options = &options,
                    .root = file,
                    .every_branch = reading->every_branch,
                    .includer = reading->includer,
                    .root_includes = reading->root_includes};
    tk_reader reader = {.unit = &unit,
                        .source = source,
                        .is_fragment = reading->is_fragment,
                        .lints = reading->lints,
                        .reporter = TK_REPORTER(reading->options)};
    options.on_diagnostic = sort_finding;
    options.diagnostic_context = &reader;
    if (!source)
        return NULL;
    if (tk_unit_open(&unit))
        run_readers(&reader);
    for (size_t i = 0; i < unit.included.count; i++) {
        source->tells_chips_apart |= unit.included.items[i]->mentions_chip;
        if (reading->reached)
            tk_workspace_got(workspace, tk_text_set_add(reading->reached, unit.included.items[i]->path));
    }
    if (reading->met_root) {
        *reading->met_root = unit.met_root;
        *reading->lent_macros = unit.lent_macros;
    }
    tk_unit_close(&unit);
    if (tk_workspace_ok(workspace))
        return source;
    tk_source_free(source);
    return NULL;
}

tk_source *tk_source_retain(const tk_source *source) {
    tk_refcount_retain(&source->references);
    return (tk_source *)source;
}

void tk_source_free(tk_source *source) {
    if (!source || !tk_refcount_release(&source->references))
        return;
    tk_template_free(source->tpl);
    tk_rules_free(source->rules);
    for (size_t i = 0; i < source->owned_layouts.count; i++)
        tk_struct_free(source->owned_layouts.items[i]);
    for (size_t i = 0; i < source->members.count; i++)
        tk_source_free(source->members.items[i]);
    for (size_t i = 0; i < TK_CHIP_COUNT; i++)
        tk_source_free(source->by_chip[i]);
    tk_names_free(&source->namesakes, &source->arena.allocator);
    void *arrays[] = {source->registered.items,  source->read_steps.items, source->caveats.items,
                      source->rule_texts.items,  source->keys.items,       source->structs.items,
                      source->other_types.items, source->classes.items,    source->owned_layouts.items,
                      source->members.items,     source->host_keys.items,  source->borrowed.items};
    for (size_t i = 0; i < TK_COUNT_OF(arrays); i++)
        tk_free(&source->arena.allocator, arrays[i]);
    tk_arena_free(&source->arena);
}

/* ---- Parts ---- */

static tk_status judge(tk_verdict verdict, tk_error *error) {
    return verdict.status == TK_OK ? TK_OK : tk_error_set(error, verdict.status, "%s", verdict.message);
}

tk_status tk_source_template(const tk_source *source, const tk_template **out, tk_error *error) {
    *out = source->template_verdict.status == TK_OK ? source->tpl : NULL;
    return judge(source->template_verdict, error);
}

tk_status tk_source_rules(const tk_source *source, const tk_rules **out, tk_error *error) {
    *out = source->rules_verdict.status == TK_OK ? source->rules : NULL;
    return judge(source->rules_verdict, error);
}

tk_status tk_source_kernel(const tk_source *source, const tk_kernel_info **out, tk_error *error) {
    *out = source->kernel_verdict.status == TK_OK ? &source->kernel : NULL;
    return judge(source->kernel_verdict, error);
}

tk_status tk_source_keys_known(const tk_source *source, tk_error *error) {
    return judge(source->keys_verdict, error);
}

#define ITEM_AT(array, index) ((index) < (array).count ? &(array).items[index] : NULL)

const tk_kernel_rule *tk_source_rule(const tk_source *source, size_t index) {
    return ITEM_AT(source->rule_texts, index);
}

const tk_kernel_key *tk_source_key(const tk_source *source, size_t index) {
    return ITEM_AT(source->keys, index);
}

const tk_struct_info *tk_source_struct(const tk_source *source, size_t index) {
    return ITEM_AT(source->structs, index);
}

const tk_data_class *tk_source_data_class(const tk_source *source, size_t index) {
    return ITEM_AT(source->classes, index);
}
