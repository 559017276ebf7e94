/* Loading a source, and giving out its parts. */
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/options.h"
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

/* Says so if the keys that were found are only those of the branches taken. */
static void note_skipped_keys(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    tk_symbol *const *words = unit->workspace->words;
    for (int word = W_UINT_DECL; word < W_COUNT; word++)
        source->depends_on_chip |= tk_branch_tests_chip(words[word]->skipped_in);
    source->depends_on_chip |= source->has_entry && tk_branch_tests_chip(words[W_INCLUDE]->skipped_in);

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

static void run_readers(tk_reader *reader, bool lints) {
    void (*const steps[])(tk_reader *) = {tk_read_template, tk_read_kernel,  note_skipped_keys,
                                          tk_read_rules,    tk_read_types,   tk_lint_kernel,
                                          tk_lint_host,     tk_note_schedule};
    for (size_t i = 0; i < TK_COUNT_OF(steps) - (lints ? 0 : 3) && tk_unit_ok(reader->unit); i++)
        steps[i](reader);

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
    tk_unit unit = {.workspace = workspace,
                    .options = reading->options,
                    .root = file,
                    .every_branch = reading->every_branch};
    tk_source *source = tk_unit_open(&unit) ? tk_source_new(workspace, file->shown) : NULL;
    if (source)
        run_readers(&(tk_reader){.unit = &unit, .source = source, .is_fragment = reading->is_fragment},
                    reading->lints);
    for (size_t i = 0; source && reading->reached && i < unit.included.count; i++)
        tk_workspace_got(workspace, tk_text_set_add(reading->reached, unit.included.items[i]->path));
    tk_unit_close(&unit);
    if (tk_workspace_ok(workspace))
        return source;
    tk_source_free(source);
    return NULL;
}

tk_status tk_source_options_read(tk_source_options *options, const tk_source_options *given,
                                 tk_error *error) {
    TK_TRY(TK_READ_OPTIONS(options, given, include_folder_count, error));
    for (size_t i = 0; i < options->define_count; i++)
        if (!options->defines || !options->defines[i])
            return TK_FAIL(error, TK_INVALID, "define %zu is NULL", i);
    for (size_t i = 0; i < options->include_folder_count; i++)
        if (!options->include_folders || !options->include_folders[i])
            return TK_FAIL(error, TK_INVALID, "include folder %zu is NULL", i);
    return TK_OK;
}

/* Reads `text` if it is not NULL. */
static tk_status load(const char *path, const char *text, size_t length, const tk_source_options *given,
                      tk_source **out, tk_error *error) {
    tk_source_options options;
    tk_workspace *workspace;
    if (!path || !out)
        return TK_FAIL(error, TK_INVALID, "a source needs a path, and a place for the result");
    TK_TRY(tk_source_options_read(&options, given, error));
    TK_TRY(tk_workspace_new(options.allocator, path[0] != '/', &workspace, error));

    struct stat about;
    if (!text && stat(path, &about) == 0 && S_ISDIR(about.st_mode)) {
        *out = tk_source_read_folder(workspace, path, &options);
    } else {
        tk_file *file =
            text ? tk_file_from_text(workspace, path, text, length) : tk_file_open_named(workspace, path);
        *out = file ? tk_source_read(workspace, file, &(tk_reading){.options = &options}) : NULL;
    }
    tk_status status = workspace->error.status;
    if (status != TK_OK && error)
        *error = workspace->error;
    tk_workspace_free(workspace);
    return status;
}

tk_status tk_source_load(const char *path, const tk_source_options *options, tk_source **out,
                         tk_error *error) {
    return load(path, NULL, 0, options, out, error);
}

tk_status tk_source_parse(const char *path, const char *text, size_t length, const tk_source_options *options,
                          tk_source **out, tk_error *error) {
    return load(path, text ? text : "", text ? length : 0, options, out, error);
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
    void *arrays[] = {source->rule_texts.items,  source->keys.items,      source->structs.items,
                      source->other_types.items, source->classes.items,   source->owned_layouts.items,
                      source->members.items,     source->host_keys.items, source->borrowed.items};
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

/* ---- Structs by name ---- */

typedef struct struct_search {
    const char *name;
    const tk_struct_info *exact, *partial, *rival;
    const char *nearest;
} struct_search;

static void consider(struct_search *search, const tk_struct_info *info) {
    size_t length = strlen(info->name), wanted = strlen(search->name);
    const char *tail = info->name + (length > wanted ? length - wanted : 0);
    if (strcmp(info->name, search->name) == 0) {
        search->exact = info;
    } else if (length > wanted && tail[-1] == ':' && strcmp(tail, search->name) == 0) {
        if (search->partial && search->partial->layout != info->layout &&
            strcmp(search->partial->name, info->name) != 0)
            search->rival = search->partial;
        search->partial = info;
    }
    search->nearest =
        tk_nearer_name(tk_unqualified(search->name), search->nearest, tk_unqualified(info->name));
}

tk_status tk_source_find_struct(const tk_source *source, const char *name, const tk_struct **out,
                                tk_error *error) {
    struct_search search = {.name = name + (strncmp(name, "::", 2) == 0 ? 2 : 0)};
    for (size_t i = 0; i < source->other_types.count; i++)
        consider(&search, &source->other_types.items[i]);
    for (size_t i = 0; i < source->structs.count; i++)
        consider(&search, &source->structs.items[i]);

    *out = NULL;
    const tk_struct_info *found = search.exact ? search.exact : search.partial;
    if (!found && search.nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no struct %s; did you mean %s?", source->path, name,
                       search.nearest);
    if (!found)
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no struct %s%s%s", source->path, name,
                       source->no_struct_excuse ? "; " : "",
                       source->no_struct_excuse ? source->no_struct_excuse : "");
    if (!search.exact && search.rival)
        return TK_FAIL(error, TK_CONFLICT, "%s may be %s or %s: give its namespace", name, search.rival->name,
                       found->name);
    *out = found->layout;
    return found->layout ? TK_OK
                         : TK_FAIL(error, TK_INVALID, "cannot lay out %s: %s", found->name, found->cause);
}
