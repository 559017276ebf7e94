/* A kernel that calls SyncAll needs all its cores at once, which its host asks for with SetScheduleMode(1).
 *
 * The finding says that something is nowhere, so it needs the whole picture: a SyncAll in the operator's own
 * kernel, and a host of its own that sets the block count. Any doubt keeps it silent. */
#include <string.h>
#include <unistd.h>

#include "source/lint/checker.h"

/* Branches that were not taken count too, so this reads the file and not a unit. */
static bool may_ask_for_batch(tk_workspace *workspace, const tk_file *file) {
    for (tk_phrase rest = tk_phrase_of(&file->tokens); rest.at < rest.end; rest.at++) {
        if (rest.at->symbol != workspace->words[W_SET_SCHEDULE] &&
            rest.at->symbol != workspace->words[W_SCHEDMODE])
            continue;
        if (tk_phrase_word(rest, 1) != '(' || tk_phrase_word(rest, 3) != ')' ||
            strcmp(rest.at[2].symbol->text, "0") != 0)
            return true;
    }
    return false;
}

static bool is_call(tk_unit *unit, const tk_site *site) {
    int before = site->token > site->statement ? site->token[-1].symbol->word : W_END;
    int after = tk_phrase_word(tk_unit_after(unit, site->token), 0);
    return (after == '(' || after == '<') && before != W_NAME && before != '.' && before != W_ARROW;
}

/* One block waits for nobody. */
static bool may_set_several_blocks(tk_unit *unit, const tk_site *site) {
    tk_phrase argument;
    if (tk_site_arguments(unit, site, &argument, 1) != 1)
        return false;
    tk_value blocks = tk_whole_constant(unit, site->scope, argument);
    return blocks.cause.what || blocks.bits > 1;
}

static bool is_operators_own(const tk_unit *unit, const tk_file *file) {
    size_t length;
    tk_path_side(unit->root->path, &length);
    return file && strncmp(file->path, unit->root->path, length + 1) == 0;
}

/* A base class from another operator may ask for batch mode in the source file beside its header. */
static void note_borrowed(tk_reader *reader, const tk_file *header) {
    const char *extension = strrchr(header->path, '.');
    if (!extension || is_operators_own(reader->unit, header))
        return;
    const char *path =
        tk_unit_format(reader->unit, "%.*s.cpp", (int)(extension - header->path), header->path);
    if (access(path, F_OK) == 0)
        TK_APPEND(reader->unit->workspace, &reader->source->borrowed, tk_keep_text(reader, path));
}

void tk_note_schedule(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    TK_EACH_SITE(site, unit) {
        int word = tk_site_word(site);
        /* A shared header has much that this operator never calls. */
        if ((word != W_SYNC_ALL && word != W_SET_BLOCKS) ||
            !is_operators_own(unit, tk_file_at(unit->workspace, site->token->location)))
            continue;
        if (word == W_SYNC_ALL && source->has_entry && !source->sync_all.file && is_call(unit, site) &&
            !tk_site_is_ruled_out(unit, site))
            source->sync_all = tk_keep_position(reader, site->token);
        if (word == W_SET_BLOCKS && !source->sets_blocks.file && may_set_several_blocks(unit, site))
            source->sets_blocks = tk_keep_position(reader, site->token);
    }
    source->may_ask_for_batch = may_ask_for_batch(unit->workspace, unit->root);
    for (size_t i = 0; i < unit->included.count; i++) {
        source->may_ask_for_batch |= may_ask_for_batch(unit->workspace, unit->included.items[i]);
        if (source->sets_blocks.file)
            note_borrowed(reader, unit->included.items[i]);
    }
}

static bool any_may_ask(tk_workspace *workspace, const tk_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        tk_file *file = tk_file_open_named(workspace, paths->items[i]);
        if (!file || !tk_lex_file(workspace, file) || may_ask_for_batch(workspace, file))
            return true;
    }
    return false;
}

/* The check may have been given only some of the host's files. */
static bool rest_of_host_may_ask(tk_workspace *workspace, const char *operator_folder, tk_arena *arena) {
    tk_paths paths = {0};
    const char *folder = tk_arena_format(arena, "%s/op_host", operator_folder);
    bool may_ask =
        !tk_workspace_got(workspace, folder && tk_tree_find_sources(arena, folder, true, &paths)) ||
        any_may_ask(workspace, &paths);
    TK_DISCARD(workspace, &paths);
    return may_ask;
}

bool tk_find_unscheduled_sync_all(tk_workspace *workspace, const tk_operator_files *files, tk_arena *arena,
                                  tk_position *sync_all, tk_position *sets_blocks) {
    *sync_all = *sets_blocks = (tk_position){0};
    for (size_t i = 0; i < files->members.count; i++) {
        const tk_source *source = files->members.items[i].source;
        if (source->may_ask_for_batch)
            return false;
        if (!sync_all->file)
            *sync_all = source->sync_all;
        if (!sets_blocks->file)
            *sets_blocks = source->sets_blocks;
    }
    if (!sync_all->file || !sets_blocks->file)
        return false;
    for (size_t i = 0; i < files->members.count; i++)
        if (any_may_ask(workspace, &files->members.items[i].source->borrowed))
            return false;
    return !files->is_operator || !rest_of_host_may_ask(workspace, files->folder, arena);
}
