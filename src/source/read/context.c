/* A header may rely on what comes before it in the file that includes it: on types, macros or packing. */
#include <string.h>

#include "source/read/reader.h"

static bool has_failed(tk_verdict verdict) {
    return verdict.status != TK_OK && verdict.status != TK_NOT_FOUND;
}

static size_t count_unknowns(const tk_source *source) {
    size_t count = (size_t)has_failed(source->template_verdict) + has_failed(source->keys_verdict) +
                   has_failed(source->rules_verdict);
    for (size_t i = 0; i < source->structs.count; i++)
        count += !source->structs.items[i].layout &&
                 strcmp(source->structs.items[i].position.file, source->path) == 0;
    return count;
}

/* The files of its operator, or else those beside it. */
static tk_paths find_neighbours(tk_workspace *workspace, const tk_file *header) {
    size_t length;
    bool is_in_operator = tk_path_side(header->path, &length) != SIDE_NEITHER;
    const char *folder = tk_arena_substring(&workspace->arena, header->path, length);
    tk_paths paths = {0};
    if (tk_workspace_got(workspace, folder) && is_in_operator)
        return tk_glance_at_operator(workspace, folder).files;
    tk_workspace_got(workspace, folder && tk_tree_find_sources(&workspace->arena, folder, false, &paths));
    return paths;
}

/* True once a file is found to include the header. `trial->includer` is then set if that matters. */
static bool try_includer(tk_workspace *workspace, tk_file *header, const char *path, size_t unknowns,
                         tk_reading *trial) {
    bool met = false, lent = false;
    tk_reading reading = *trial;
    reading.includer = tk_file_open_named(workspace, path);
    reading.met_root = &met;
    reading.lent_macros = &lent;
    bool is_candidate = reading.includer && reading.includer != header &&
                        (unknowns || strstr(reading.includer->text, tk_path_name(header->path)));
    tk_source *source = is_candidate ? tk_source_read(workspace, header, &reading) : NULL;
    met &= source != NULL;
    if (met && (lent || count_unknowns(source) < unknowns))
        trial->includer = reading.includer;
    tk_source_free(source);
    tk_workspace_forgive(workspace);
    return met && (trial->includer || !unknowns);
}

tk_source *tk_source_read_header(tk_workspace *workspace, tk_file *header, const tk_reading *reading) {
    tk_source_options silent = *reading->options;
    silent.on_diagnostic = NULL;
    tk_text_set own = {.arena = tk_arena_new(&workspace->arena.allocator)};
    tk_reading trial = {.options = &silent, .reached = &own};
    tk_source *source = tk_source_read(workspace, header, &trial);
    size_t unknowns = source ? count_unknowns(source) : 0;
    tk_paths paths = source ? find_neighbours(workspace, header) : (tk_paths){0};
    tk_source_free(source);

    trial = (tk_reading){.options = &silent, .root_includes = &own};
    bool is_found = false;
    for (int headers = 0; headers <= 1; headers++)
        for (size_t i = 0; i < paths.count && !is_found && tk_workspace_ok(workspace); i++)
            is_found = tk_path_is_header(paths.items[i]) == headers &&
                       try_includer(workspace, header, paths.items[i], unknowns, &trial);

    tk_reading chosen = *reading;
    chosen.includer = trial.includer;
    chosen.root_includes = &own;
    source = tk_workspace_ok(workspace) ? tk_source_read_for_answers(workspace, header, &chosen) : NULL;
    TK_DISCARD(workspace, &paths);
    tk_text_set_free(&own);
    return source;
}
