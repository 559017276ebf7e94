/* An operator's folder as one source. Its files are read one by one, and their parts are put together.
 * Where two kernels or two templates differ, as those for two chips do, neither is chosen. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "source/read/reader.h"

typedef struct folder_reader {
    tk_workspace *workspace;
    tk_source *whole;
    tk_text_set reached, listed;
} folder_reader;

static void find_files(tk_workspace *workspace, const char *folder, tk_paths *paths) {
    tk_arena *arena = &workspace->arena;
    if (!tk_path_is_operator(folder)) {
        const char *name = strrchr(folder, '/') + 1;
        bool is_side = strcmp(name, "op_kernel") == 0 || strcmp(name, "op_host") == 0;
        tk_workspace_got(workspace, tk_tree_find_sources(arena, folder, is_side, paths));
        return;
    }
    static const char *const sides[] = {"op_host", "op_kernel"};
    for (size_t i = 0; i < TK_COUNT_OF(sides); i++) {
        const char *side = tk_arena_format(arena, "%s/%s", folder, sides[i]);
        tk_workspace_got(workspace, side && tk_tree_find_sources(arena, side, true, paths));
        /* An operator need not have both. */
        paths->count -= paths->count && paths->items[paths->count - 1] == side;
    }
}

static bool names_tiling_struct(const char *text) {
    for (const char *at = text; (at = strstr(at, "struct ")); at++)
        if (memmem(at, strcspn(at, "{;(\n"), "iling", strlen("iling")))
            return true;
    return false;
}

/* Most of an operator's text is the logic of its host and its kernels, with nothing for us. A glance at the
 * text spares reading that, unless a kernel includes it. */
static bool is_worth_reading(const tk_file *file) {
    static const char *const marks[] = {"BEGIN_TILING_DATA_DEF", "REGISTER_TILING_DATA_CLASS",
                                        "ASCENDC_TPL_ARGS_DECL", "TilingData {"};
    size_t length;
    tk_side side = tk_path_side(file->path, &length);
    bool is_header = tk_path_is_header(file->path);
    for (size_t i = 0; i < TK_COUNT_OF(marks); i++)
        if (strstr(file->text, marks[i]))
            return true;
    return side == SIDE_NEITHER || (is_header ? names_tiling_struct(file->text) : side == SIDE_KERNEL);
}

/* Each file takes a location for every byte, and one more. */
static size_t text_bytes(const tk_workspace *workspace) {
    const tk_file *last = workspace->files.items[workspace->files.count - 1];
    return last->start + last->length - workspace->files.count;
}

/* A header is read by itself only if no other file has included it. */
static void read_members(folder_reader *in, const tk_paths *paths, const tk_source_options *options) {
    tk_reading reading = {.options = options, .reached = &in->reached};
    for (int headers = 0; headers <= 1; headers++)
        for (size_t i = 0; i < paths->count && tk_workspace_ok(in->workspace); i++) {
            const char *path = paths->items[i];
            if (tk_path_is_header(path) != headers || tk_text_set_has(&in->reached, path))
                continue;
            tk_file *file = tk_file_open_named(in->workspace, path);
            if (file && text_bytes(in->workspace) > TK_SOURCE_MAX_FOLDER_BYTES)
                tk_workspace_fail(in->workspace, TK_LIMIT, "%s has more than %d bytes of C++; name one file",
                                  in->whole->path, TK_SOURCE_MAX_FOLDER_BYTES);
            tk_source *member =
                file && is_worth_reading(file) ? tk_source_read(in->workspace, file, &reading) : NULL;
            if (member && !TK_APPEND(in->workspace, &in->whole->members, member))
                tk_source_free(member);
        }
}

/* ---- Putting together ---- */

/* False for what another file has given already. */
static bool is_new(folder_reader *in, const char *kind, const char *name, tk_position position) {
    char key[PATH_MAX + 512];
    snprintf(key, sizeof key, "%s %" PRIu32 " %s %s", kind, position.line, position.file, name);
    return !tk_text_set_has(&in->listed, key) &&
           tk_workspace_got(in->workspace, tk_text_set_add(&in->listed, key));
}

static void add_types(folder_reader *in, const tk_source *member) {
    tk_source *whole = in->whole;
    for (const tk_struct_info *info = member->structs.items;
         info && info < member->structs.items + member->structs.count; info++)
        if (is_new(in, "struct", info->name, info->position))
            TK_APPEND(in->workspace, &whole->structs, *info);
    for (size_t i = 0; i < member->other_types.count; i++)
        if (is_new(in, "type", member->other_types.items[i].name, member->other_types.items[i].position))
            TK_APPEND(in->workspace, &whole->other_types, member->other_types.items[i]);
    for (size_t i = 0; i < member->classes.count; i++)
        if (is_new(in, "class", member->classes.items[i].struct_name, member->classes.items[i].position))
            TK_APPEND(in->workspace, &whole->classes, member->classes.items[i]);
}

static void take_kernel(folder_reader *in, const tk_source *member) {
    tk_source *whole = in->whole;
    whole->kernel = member->kernel;
    whole->kernel_verdict = member->kernel_verdict;
    whole->keys_verdict = member->keys_verdict;
    whole->rules_verdict = member->rules_verdict;
    whole->no_struct_excuse = member->no_struct_excuse;
    whole->rules = member->rules ? tk_rules_retain(member->rules) : NULL;
    for (size_t i = 0; i < member->rule_texts.count; i++)
        TK_APPEND(in->workspace, &whole->rule_texts, member->rule_texts.items[i]);
    for (size_t i = 0; i < member->keys.count; i++)
        TK_APPEND(in->workspace, &whole->keys, member->keys.items[i]);
}

static void take_template(folder_reader *in, const tk_source *member) {
    in->whole->template_verdict = member->template_verdict;
    in->whole->tpl = member->tpl ? tk_template_retain(member->tpl) : NULL;
}

static void fail_parts(folder_reader *in, tk_status status, const char *message) {
    tk_source *whole = in->whole;
    message = tk_arena_format(&whole->arena, "%s %s", whole->path, message);
    tk_workspace_got(in->workspace, message);
    whole->template_verdict = whole->kernel_verdict = whole->keys_verdict = whole->rules_verdict =
        (tk_verdict){status, message};
}

/* How well a file stands for the operator. 0 is not at all. */
static int rank(const tk_source *member) {
    bool is_kernel = member->kernel_verdict.status == TK_OK;
    return member->has_entry                               ? 3
           : is_kernel && !tk_path_is_header(member->path) ? 2
                                                           : is_kernel || member->declares_template;
}

static bool have_same_template(const tk_source *a, const tk_source *b) {
    if (!a->tpl || !b->tpl)
        return false;
    tk_position first = tk_template_position(a->tpl), second = tk_template_position(b->tpl);
    return first.line == second.line && strcmp(first.file, second.file) == 0 &&
           tk_template_key_count(a->tpl) == tk_template_key_count(b->tpl);
}

static const tk_source *best_member(const tk_source *whole) {
    const tk_source *best = NULL;
    for (size_t i = 0; i < whole->members.count; i++)
        if (rank(whole->members.items[i]) > (best ? rank(best) : 0))
            best = whole->members.items[i];
    return best;
}

static void choose_kernel(folder_reader *in) {
    const tk_source *best = best_member(in->whole);
    if (!best) {
        fail_parts(in, TK_NOT_FOUND, "has no kernel and no template");
        return;
    }
    char names[1024];
    tk_text text = tk_text_in(names, sizeof names);
    size_t count = 0;
    bool share_template = true;

    tk_text_add(&text, "has several kernels; name one of them:");
    for (size_t i = 0; i < in->whole->members.count; i++) {
        const tk_source *member = in->whole->members.items[i];
        if (rank(member) != rank(best))
            continue;
        tk_text_add(&text, "\n  %s", member->path);
        share_template &= have_same_template(member, best);
        count++;
    }
    if (count == 1)
        take_kernel(in, best);
    else
        fail_parts(in, TK_CONFLICT, names);
    if (count == 1 || share_template)
        take_template(in, best);
}

/* A kernel that hides its template behind a -D, or never includes it, leaves it to the other files. */
static void find_lone_template(folder_reader *in) {
    const tk_source *found = NULL;
    for (size_t i = 0; i < in->whole->members.count; i++) {
        const tk_source *member = in->whole->members.items[i];
        if (found && member->declares_template && !have_same_template(found, member))
            return;
        found = member->declares_template ? member : found;
    }
    if (found)
        take_template(in, found);
}

tk_source *tk_source_read_folder(tk_workspace *workspace, const char *path,
                                 const tk_source_options *options) {
    char real[PATH_MAX];
    if (!realpath(path, real)) {
        tk_fail_errno(&workspace->error, "read", path);
        return NULL;
    }
    tk_arena arena = tk_arena_new(&workspace->arena.allocator);
    folder_reader in = {workspace, tk_source_new(workspace, path), {.arena = arena}, {.arena = arena}};
    tk_paths paths = {0};
    find_files(workspace, real, &paths);
    if (paths.count == 0)
        tk_workspace_fail(workspace, TK_NOT_FOUND,
                          "%s is not an operator: it has no op_kernel, op_host or C++ files", path);
    read_members(&in, &paths, options);
    if (tk_workspace_ok(workspace)) {
        for (size_t i = 0; i < in.whole->members.count; i++)
            add_types(&in, in.whole->members.items[i]);
        choose_kernel(&in);
        if (in.whole->template_verdict.status == TK_NOT_FOUND && in.whole->keys.count == 0)
            find_lone_template(&in);
    }
    TK_DISCARD(workspace, &paths);
    tk_text_set_free(&in.reached);
    tk_text_set_free(&in.listed);
    if (tk_workspace_ok(workspace))
        return in.whole;
    tk_source_free(in.whole);
    return NULL;
}
