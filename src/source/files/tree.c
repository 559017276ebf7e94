#include "source/files/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    while (dot && *extensions && strcasecmp(dot + 1, *extensions) != 0)
        extensions++;
    return dot && *extensions;
}

bool tk_path_is_header(const char *path) {
    return has_extension(path, (const char *const[]){"h", "hh", "hpp", "hxx", NULL});
}

const char *tk_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool tk_path_is_pipe(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && (S_ISFIFO(about.st_mode) || S_ISSOCK(about.st_mode));
}

static bool is_source(const char *path) {
    return tk_path_is_header(path) ||
           has_extension(path, (const char *const[]){"cpp", "cc", "cxx", "asc", "cce", NULL});
}

static bool has_folder(const char *folder, const char *name) {
    char path[PATH_MAX];
    struct stat about;
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && stat(path, &about) == 0 &&
           S_ISDIR(about.st_mode);
}

bool tk_path_is_operator(const char *folder) {
    return has_folder(folder, "op_kernel") || has_folder(folder, "op_host");
}

tk_side tk_path_side(const char *path, size_t *operator_length) {
    tk_side side = SIDE_NEITHER;
    *operator_length = 0;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        tk_side here = strncmp(slash, "/op_host/", 9) == 0      ? SIDE_HOST
                       : strncmp(slash, "/op_kernel/", 11) == 0 ? SIDE_KERNEL
                                                                : SIDE_NEITHER;
        if (here || !side)
            *operator_length = (size_t)(slash - path);
        side = here ? here : side;
    }
    return side;
}

/* ---- Listing ---- */

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_folder(DIR *listing, const struct dirent *entry) {
    struct stat about;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(listing), entry->d_name, &about, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(about.st_mode);
}

/* Either list may be NULL. */
static bool list(tk_arena *arena, const char *folder, tk_name_test *is_wanted, tk_paths *files,
                 tk_paths *folders) {
    DIR *listing = opendir(folder);
    if (!listing)
        return !files || TK_PUSH(&arena->allocator, files, folder);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        tk_paths *paths = is_folder(listing, entry) ? folders : is_wanted(entry->d_name) ? files : NULL;
        if (!paths || entry->d_name[0] == '.')
            continue;
        const char *path =
            tk_arena_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, entry->d_name);
        ok = path && TK_PUSH(&arena->allocator, paths, path);
    }
    closedir(listing);
    return ok;
}

bool tk_tree_find(tk_arena *arena, const char *folder, tk_name_test *is_wanted, bool recursive,
                  tk_paths *found) {
    size_t first = found->count;
    tk_paths waiting = {0};
    bool ok = list(arena, folder, is_wanted, found, recursive ? &waiting : NULL);
    while (ok && waiting.count)
        ok = list(arena, waiting.items[--waiting.count], is_wanted, found, &waiting);
    tk_free(&arena->allocator, waiting.items);
    if (found->count > first)
        qsort(found->items + first, found->count - first, sizeof *found->items, compare_paths);
    return ok;
}

bool tk_tree_find_sources(tk_arena *arena, const char *folder, bool recursive, tk_paths *found) {
    return tk_tree_find(arena, folder, is_source, recursive, found);
}

bool tk_tree_list_folders(tk_arena *arena, const char *folder, const char ***paths, size_t *count) {
    tk_paths found = {0};
    *paths = list(arena, folder, is_source, NULL, &found)
                 ? tk_arena_copy(arena, found.items, found.count, sizeof **paths)
                 : NULL;
    *count = *paths ? found.count : 0;
    tk_free(&arena->allocator, found.items);
    if (*paths)
        qsort(*paths, *count, sizeof **paths, compare_paths);
    return *paths != NULL;
}

/* ---- Sets ---- */

bool tk_text_set_has(const tk_text_set *set, const char *text) {
    return tk_names_get(&set->names, text, strlen(text)) != NULL;
}

bool tk_text_set_add(tk_text_set *set, const char *text) {
    if (tk_text_set_has(set, text))
        return true;
    char *copy = tk_arena_string(&set->arena, text);
    tk_name *entry = copy ? tk_names_enter(&set->names, &set->arena.allocator, copy, strlen(copy)) : NULL;
    if (entry)
        entry->value = copy;
    return entry != NULL;
}

void tk_text_set_free(tk_text_set *set) {
    tk_names_free(&set->names, &set->arena.allocator);
    tk_arena_free(&set->arena);
}
