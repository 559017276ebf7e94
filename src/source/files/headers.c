#include "source/files/headers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

typedef struct header {
    const char *path, *tree;
    const struct header *next;
} header;

static tk_status add_checkout(tk_header_index *index, const char *path, const char *role, tk_error *error) {
    char real[PATH_MAX];
    struct stat about;
    if (!path || !realpath(path, real) || stat(real, &about) != 0 || !S_ISDIR(about.st_mode))
        return TK_FAIL(error, TK_NOT_FOUND, "%s %s is not a folder", role, path ? path : "NULL");
    const char *copy = tk_arena_string(&index->arena, real);
    return copy && TK_PUSH(&index->arena.allocator, &index->checkouts, copy) ? TK_OK
                                                                             : TK_FAIL_NO_MEMORY(error);
}

tk_status tk_header_index_open(tk_header_index *index, const tk_source_options *options, tk_error *error) {
    *index = (tk_header_index){.arena = tk_arena_new(options->allocator)};
    for (size_t i = 0; i < options->checkout_count; i++)
        TK_TRY(add_checkout(index, options->checkouts ? options->checkouts[i] : NULL, "the checkout", error));
    const char *listed = getenv("TILEKEY_WITH");
    char *rest = listed ? tk_arena_string(&index->arena, listed) : NULL;
    if (listed && !rest)
        return TK_FAIL_NO_MEMORY(error);
    for (const char *path; (path = strsep(&rest, ":"));)
        if (*path)
            TK_TRY(add_checkout(index, path, "TILEKEY_WITH's checkout", error));
    return TK_OK;
}

void tk_header_index_close(tk_header_index *index) {
    tk_free(&index->arena.allocator, index->checkouts.items);
    tk_names_free(&index->trees, &index->arena.allocator);
    tk_names_free(&index->by_name, &index->arena.allocator);
    tk_arena_free(&index->arena);
}

static bool add_header(tk_header_index *index, const char *tree, const char *path) {
    const char *name = tk_path_name(path);
    header *added = tk_arena_alloc(&index->arena, 1, sizeof *added);
    tk_name *entry =
        added ? tk_names_enter(&index->by_name, &index->arena.allocator, name, strlen(name)) : NULL;
    if (!entry)
        return false;
    *added = (header){path, tree, entry->value};
    entry->value = added;
    return true;
}

/* Gives the index's own copy of the tree's path. */
static const char *walk_once(tk_header_index *index, const char *tree) {
    char *own = tk_names_get(&index->trees, tree, strlen(tree));
    if (own)
        return own;
    own = tk_arena_string(&index->arena, tree);
    tk_name *entry = own ? tk_names_enter(&index->trees, &index->arena.allocator, own, strlen(own)) : NULL;
    tk_paths paths = {0};
    bool ok = entry && (entry->value = own) && tk_tree_find_sources(&index->arena, tree, true, &paths);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = !tk_path_is_header(paths.items[i]) || add_header(index, own, paths.items[i]);
    tk_free(&index->arena.allocator, paths.items);
    index->out_of_memory |= !ok;
    return own;
}

/* Stubs and installed copies. */
static bool is_stand_in(const char *path) {
    static const char *const folders[] = {"/tests/", "/test/", "/stub/", "/stubs/", "/build/", "/build_out/"};
    for (size_t i = 0; i < TK_COUNT_OF(folders); i++)
        if (strstr(path, folders[i]))
            return true;
    return false;
}

const char *tk_header_index_find(tk_header_index *index, const char *tree, const char *name, bool in_tests) {
    tree = walk_once(index, tree);
    const char *last = tk_path_name(name), *found[2] = {0};
    size_t counts[2] = {0}, length = strlen(name);
    for (const header *next = tk_names_get(&index->by_name, last, strlen(last)); next; next = next->next) {
        size_t whole = strlen(next->path);
        if (next->tree != tree || whole <= length || next->path[whole - length - 1] != '/' ||
            strcmp(next->path + whole - length, name) != 0)
            continue;
        bool stands_in = is_stand_in(next->path + strlen(tree));
        found[stands_in] = next->path;
        counts[stands_in]++;
    }
    bool takes_stand_in = in_tests && counts[0] == 0;
    return counts[takes_stand_in] == 1 ? found[takes_stand_in] : NULL;
}
