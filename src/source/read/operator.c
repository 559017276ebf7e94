/* An operator's folder at a glance: its files, its name, its chips, and a host that it borrows. */
#include <string.h>
#include <strings.h>

#include "source/read/reader.h"

bool tk_are_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (!*a || !*b || strncasecmp(a, b, 1) != 0)
            return !*a && !*b;
    }
}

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

static bool is_name_character(char c) {
    return c == '_' || (unsigned)(c - '0') < 10 || (unsigned)((c | 0x20) - 'a') < 26;
}

/* The name after the next `macro` and its parenthesis, which `*at` is moved to. False if there is none. */
static bool find_argument(const char **at, const char *macro, char *name, size_t size) {
    while ((*at = strstr(*at, macro))) {
        *at += strlen(macro);
        size_t spaces = strspn(*at, "( \t\r\n"), length = 0;
        while (length + 1 < size && is_name_character((*at)[spaces + length]))
            length++;
        if (length && memchr(*at, '(', spaces)) {
            *(char *)mempcpy(name, *at + spaces, length) = '\0';
            return true;
        }
    }
    return false;
}

/* The chips' names are not always AddConfig's own arguments: some are looped over. */
static void read_definition(tk_workspace *workspace, tk_operator_folder *folder, const char *text,
                            size_t *count) {
    char name[256];
    bool defines = false;
    for (const char *at = text; find_argument(&at, "OP_ADD", name, sizeof name); defines = true) {
        const char *own = tk_path_name(folder->path);
        folder->name = ++*count == 1 ? tk_arena_string(&workspace->arena, name) : own;
        folder->name = tk_workspace_got(workspace, folder->name) ? folder->name : own;
    }
    for (const char *at = text; defines && (at = strcasestr(at, "\"ascend")); at++) {
        const tk_platform *chip;
        *(char *)mempcpy(name, at + 1, TK_MIN(strcspn(at + 1, "\"\n"), sizeof name - 1)) = '\0';
        if (tk_platform_find(name, &chip, NULL) == TK_OK)
            folder->chips |= tk_chip_bit(chip);
    }
}

/* NULL, with no failure, for a file that cannot be read. */
static tk_file *glance_at(tk_workspace *workspace, const char *path) {
    if (!tk_workspace_ok(workspace))
        return NULL;
    tk_file *file = tk_file_open_named(workspace, path);
    tk_workspace_forgive(workspace);
    return file;
}

tk_operator_folder tk_glance_at_operator(tk_workspace *workspace, const char *path) {
    tk_operator_folder folder = {.shown = path, .path = path, .name = tk_path_name(path)};
    find_files(workspace, path, &folder.files);
    for (size_t i = 0, count = 0, length; i < folder.files.count; i++) {
        const char *next = folder.files.items[i];
        bool may_define = tk_path_side(next, &length) == SIDE_HOST && !tk_path_is_header(next);
        const tk_file *file = may_define ? glance_at(workspace, next) : NULL;
        if (file)
            read_definition(workspace, &folder, file->text, &count);
    }
    return folder;
}

static bool registers_class(const tk_file *file, const char *op_name) {
    char name[256];
    for (const char *at = file->text; find_argument(&at, "REGISTER_TILING_DATA_CLASS", name, sizeof name);)
        if (tk_are_alike(name, op_name))
            return true;
    return false;
}

tk_file *tk_find_borrowed_host(tk_workspace *workspace, const tk_operator_folder *folder, unsigned chips) {
    tk_arena *arena = &workspace->arena;
    const char *group =
        tk_arena_substring(arena, folder->path, (size_t)(strrchr(folder->path, '/') - folder->path));
    const char **neighbours = NULL;
    size_t count = 0;
    tk_paths paths = {0};
    /* Outside a project, a neighbour may be another version of the same operator. */
    if (tk_workspace_got(workspace, group) && tk_folder_is_in_project(workspace, group))
        tk_workspace_got(workspace, tk_tree_list_folders(arena, group, &neighbours, &count));
    for (size_t i = 0; i < count; i++) {
        const char *host = tk_arena_format(arena, "%s/op_host", neighbours[i]);
        tk_workspace_got(workspace, host && tk_tree_find_sources(arena, host, true, &paths));
    }
    tk_file *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool may_register =
            tk_path_is_header(path) && (tk_path_chips(path) & chips) && !strstr(path, "/op_api/");
        tk_file *file = may_register ? glance_at(workspace, path) : NULL;
        if (file && registers_class(file, folder->name)) {
            found = file;
            matches++;
        }
    }
    TK_DISCARD(workspace, &paths);
    return matches == 1 ? found : NULL;
}
