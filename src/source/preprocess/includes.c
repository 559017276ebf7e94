/* Finding a header as the vendor's build would, without running that build.
 *
 * In order: beside the including file; in the -I folders; in the operator's op_kernel and op_host; in the
 * common folders of each folder up to the repository's root; from that root; as installed, where each
 * operator's op_kernel has become a folder named after the operator; and last by the end of its path, in the
 * checkouts and then in the repository. */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "source/files/tree.h"
#include "source/files/workspace.h"

typedef struct place {
    const char *path;
    struct place *next;
} place;

struct tk_folder {
    const char *path;   /* "" for the top of the file system */
    tk_folder *parent;  /* NULL at the repository's root */
    bool in_repository; /* otherwise any folder above may be the root */
    bool is_operator;
    const char *project; /* the outermost folder that is surely of the same project, or NULL */
    place *common;       /* the common folders that it has */
    const char **groups; /* its folders, which may hold operators */
    size_t group_count;
    bool groups_listed;
};

static bool exists(const char *folder, const char *name) {
    char path[PATH_MAX];
    struct stat status;
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && stat(path, &status) == 0;
}

/* Returns the new end of the list. */
static place **add_place(tk_workspace *workspace, place **end, const char *folder, const char *name) {
    place *added = tk_arena_alloc(&workspace->arena, 1, sizeof *added);
    const char *path = tk_arena_format(&workspace->arena, "%s/%s", folder, name);
    if (!added || !path) {
        tk_workspace_fail_no_memory(workspace);
        return end;
    }
    added->path = path;
    *end = added;
    return &added->next;
}

static void find_common_folders(tk_workspace *workspace, tk_folder *folder) {
    static const char *const commons[] = {"common", "common/inc", "common/include"};
    static const char *const sides[] = {"", "/op_kernel", "/op_host", "/kernel"};
    place **end = &folder->common;
    for (size_t i = 0; i < TK_COUNT_OF(commons); i++)
        for (size_t j = 0; j < TK_COUNT_OF(sides); j++) {
            char name[32];
            snprintf(name, sizeof name, "%s%s", commons[i], sides[j]);
            if (exists(folder->path, name))
                end = add_place(workspace, end, folder->path, name);
            else if (j == 0)
                break;
        }
}

/* An unpacked archive has no .git. What lies in a folder such as /tmp may be anybody's. */
static const char *find_project(const tk_folder *folder) {
    struct stat status;
    if (folder->parent && folder->parent->project)
        return folder->parent->project;
    bool is_marked = folder->in_repository || folder->is_operator || exists(folder->path, "CMakeLists.txt") ||
                     exists(folder->path, ".tilekey.json");
    return is_marked && stat(folder->path, &status) == 0 && !(status.st_mode & S_ISVTX) ? folder->path : NULL;
}

/* The recursion is as deep as the path, which the system bounds. */
tk_folder *tk_folder_get(tk_workspace *workspace, const char *path, size_t length) {
    tk_name *entry = tk_workspace_enter(workspace, &workspace->folders, path, length);
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    tk_folder *folder = entry->value = tk_arena_alloc(&workspace->arena, 1, sizeof *folder);
    if (!tk_workspace_got(workspace, folder))
        return NULL;
    folder->path = entry->text;
    folder->is_operator = tk_path_is_operator(folder->path);
    folder->in_repository = exists(folder->path, ".git");
    find_common_folders(workspace, folder);
    if (!folder->in_repository && length) {
        folder->parent = tk_folder_get(workspace, path, (size_t)(strrchr(folder->path, '/') - folder->path));
        folder->in_repository = folder->parent && folder->parent->in_repository;
    }
    folder->project = find_project(folder);
    return tk_workspace_ok(workspace) ? folder : NULL;
}

bool tk_folder_is_in_project(tk_workspace *workspace, const char *path) {
    const tk_folder *folder = tk_folder_get(workspace, path, strlen(path));
    return folder && folder->project;
}

/* The real path of a regular file, or NULL. Asks the system once for each path. */
TK_PRINTF(2, 3) static const char *try_path(tk_workspace *workspace, const char *format, ...) {
    char path[PATH_MAX], real[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    tk_name *entry = length < PATH_MAX
                         ? tk_workspace_enter(workspace, &workspace->real_paths, path, (size_t)length)
                         : NULL;
    if (entry && !entry->value) {
        struct stat status;
        bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode) && realpath(path, real);
        entry->value = found ? tk_arena_string(&workspace->arena, real) : "";
        tk_workspace_got(workspace, entry->value);
    }
    const char *result = entry ? entry->value : NULL;
    return result && *result ? result : NULL;
}

static const char *try_operators_above(tk_workspace *workspace, const tk_folder *folder, const char *name) {
    const char *found = NULL;
    for (; folder && !found; folder = folder->parent)
        if (folder->is_operator && !(found = try_path(workspace, "%s/op_kernel/%s", folder->path, name)))
            found = try_path(workspace, "%s/op_host/%s", folder->path, name);
    return found;
}

static const char *try_common_above(tk_workspace *workspace, const tk_folder *folder, const char *name) {
    const char *found = NULL;
    for (; folder && !found; folder = folder->parent)
        for (const place *common = folder->common; common && !found; common = common->next)
            found = try_path(workspace, "%s/%s", common->path, name);
    return found;
}

static const char *try_root(tk_workspace *workspace, const tk_folder *folder, const char *name) {
    const char *found = NULL;
    for (; folder && !found; folder = folder->parent)
        if (!folder->parent || !folder->in_repository)
            found = try_path(workspace, "%s/%s", folder->path, name);
    return found;
}

/* ---- As installed ---- */

static void list_groups(tk_workspace *workspace, tk_folder *folder) {
    tk_workspace_got(workspace, tk_tree_list_folders(&workspace->arena, folder->path, &folder->groups,
                                                     &folder->group_count));
    folder->groups_listed = true;
}

static const char *without_dots(const char *name) {
    while (strncmp(name, "../", 3) == 0 || strncmp(name, "./", 2) == 0)
        name = strchr(name, '/') + 1;
    return name;
}

/* Seeks `<op>/<rest>` as `<op>/op_kernel/<rest>`: among the neighbours first, then in the other groups. */
static const char *try_installed(tk_workspace *workspace, tk_folder *folder, const char *name) {
    const char *rest = strchr(name, '/'), *found = NULL;
    int op_length = rest ? (int)(rest - name) : 0;
    for (const tk_folder *above = folder; rest && above && !found; above = above->parent)
        found = try_path(workspace, "%s/%.*s/op_kernel%s", above->path, op_length, name, rest);

    for (tk_folder *above = folder; rest && above && !found; above = above->parent) {
        bool holds_groups = above->in_repository ? !above->parent || !above->parent->parent
                                                 : exists(above->path, "CMakeLists.txt");
        if (holds_groups && !above->groups_listed)
            list_groups(workspace, above);
        for (size_t i = 0; i < above->group_count && !found; i++)
            found = try_path(workspace, "%s/%.*s/op_kernel%s", above->groups[i], op_length, name, rest);
    }
    return found;
}

/* ---- By the end of its path ---- */

/* A project may well have folders of the same names as these of the toolkit's. */
static bool is_in_everyday_folder(const char *name) {
    return !strstr(name, "/platform") && !strstr(name, "/tiling_api.h") &&
           (strncmp(name, "tiling/", strlen("tiling/")) == 0 ||
            strncmp(name, "utils/", strlen("utils/")) == 0);
}

/* What the toolkit's headers would give is built in, so neither they nor stubs of them are wanted. */
static const char *try_endings(tk_workspace *workspace, const char *project, const char *name) {
    tk_header_index *index = workspace->headers;
    bool may_be_toolkits = tk_vendor_owns_header(name);
    const char *found = NULL;
    for (size_t i = 0; !found && !may_be_toolkits && i < index->checkouts.count; i++)
        found = tk_header_index_find(index, index->checkouts.items[i], name, false);
    if (!found && project && (!may_be_toolkits || is_in_everyday_folder(name)))
        found = tk_header_index_find(index, project, name, !may_be_toolkits);
    if (found && may_be_toolkits && tk_header_index_find(index, project, "kernel_operator.h", false))
        found = NULL;
    return tk_workspace_got(workspace, !index->out_of_memory) && found ? try_path(workspace, "%s", found)
                                                                       : NULL;
}

const char *tk_include_find(tk_workspace *workspace, const tk_include *include) {
    const char *name = include->name;
    if (name[0] == '/')
        return try_path(workspace, "%s", name);
    tk_folder *beside = include->from->folder, *start = include->root->folder;
    const char *found = try_path(workspace, "%s/%s", beside->path, name);
    for (size_t i = 0; !found && i < include->options->include_folder_count; i++)
        found = try_path(workspace, "%s/%s", include->options->include_folders[i], name);

    static const char *(*const searches[])(tk_workspace *, const tk_folder *,
                                           const char *) = {try_operators_above, try_common_above, try_root};
    for (size_t i = 0; !found && i < TK_COUNT_OF(searches); i++)
        if (!(found = searches[i](workspace, start, name)) && beside != start)
            found = searches[i](workspace, beside, name);
    if (!found && strncmp(name, "../", 3) == 0)
        found = try_installed(workspace, beside, without_dots(name));
    return found ? found : try_endings(workspace, start->project, without_dots(name));
}
