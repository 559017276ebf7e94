/* In order: beside the including file; among our headers; in the -I folders; in the operator's op_host and
 * op_kernel; in each folder up to the repository's root, and its common folders; among the system's headers.
 * Last, a header is sought by the end of its path, in the checkouts and then anywhere in the repository. That
 * stands for all the folders that the vendor's CMake files list. */
#include "import/compile/search.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/compile/glance.h"
#include "import/compile/layout.h"

typedef struct searcher {
    tk_builder *builder;
    const char *root;
    bool is_kernel;
    tk_paths folders; /* in the compiler's order */
    tk_names seen;
    tk_include_path result;
} searcher;

static void add_folder(searcher *s, const char *flag, const char *folder) {
    tk_scratchpad *scratch = &s->builder->scratch;
    if (tk_paths_have(&s->folders, folder) || !tk_stamps_see_folder(&s->builder->stamps, folder))
        return;
    TK_ADD(scratch, &s->folders, folder);
    TK_ADD(scratch, &s->result.flags, tk_scratch_format(scratch, "%s%s", flag, folder));
}

/* Helpers of tests are in tests/ut/common, in the `common` of a framework there, or in tests/ut/op_kernel. */
static void add_test_folders(searcher *s, const char *home) {
    tk_scratchpad *scratch = &s->builder->scratch;
    for (const char *above = home; *above && tk_path_is_within(above, s->root);
         above = tk_path_parent(scratch, above)) {
        tk_paths folders = {0};
        const char *tests = tk_scratch_format(scratch, "%s/tests/ut", above);
        add_folder(s, "-I", tk_scratch_format(scratch, "%s/common", tests));
        if (s->is_kernel)
            add_folder(s, "-I", tk_scratch_format(scratch, "%s/op_kernel", tests));
        tk_tree_list_folders(&scratch->arena, tests, &folders.items, &folders.count);
        for (size_t i = 0; i < folders.count; i++)
            add_folder(s, "-I", tk_scratch_format(scratch, "%s/common", folders.items[i]));
    }
}

static void add_usual_folders(searcher *s, const char *home) {
    static const char *const sides[] = {"op_host", "op_kernel"};
    static const char *const commons[] = {
        "common/inc", "common/include", "common/inc/op_host", "common/include/op_host",
        "common",     "common/op_host"};
    tk_builder *builder = s->builder;
    tk_scratchpad *scratch = &builder->scratch;
    add_folder(s, "-I", builder->forwards);
    add_folder(s, "-I", builder->headers);
    for (size_t i = 0; i < builder->include_folders.count; i++)
        add_folder(s, "-I", builder->include_folders.items[i]);
    for (size_t i = 0; i < TK_COUNT_OF(sides); i++)
        add_folder(s, "-I", tk_scratch_format(scratch, "%s/%s", home, sides[i]));
    for (const char *above = home; *above && tk_path_is_within(above, s->root);
         above = tk_path_parent(scratch, above)) {
        add_folder(s, "-I", above);
        for (size_t i = 0; i < TK_COUNT_OF(commons); i++)
            add_folder(s, "-I", tk_scratch_format(scratch, "%s/%s", above, commons[i]));
    }
}

/* ---- By the end of its path ---- */

/* Of a checkout that sets its public headers apart, only those are offered. */
static const tk_paths *headers_of(tk_builder *builder, const char *tree) {
    static const char *const publics[] = {"include", "pkg_inc", "inc"};
    tk_scratchpad *scratch = &builder->scratch;
    bool is_known;
    tk_paths *headers = tk_scratch_list(scratch, &builder->headers_by_tree, tree, &is_known);
    if (is_known)
        return headers;
    for (size_t i = 0; i < TK_COUNT_OF(publics) && tk_paths_have(&builder->checkouts, tree); i++)
        tk_layout_headers(scratch, tk_scratch_format(scratch, "%s/%s", tree, publics[i]), headers);
    if (headers->count == 0)
        tk_layout_headers(scratch, tree, headers);
    return headers;
}

/* The header in `tree` whose path ends in `name`: the nearest to `from`, and then the least deep. */
static const char *find_by_ending(tk_builder *builder, const char *tree, const char *name, const char *from) {
    const tk_paths *headers = headers_of(builder, tree);
    const char *best = NULL;
    size_t name_length = strlen(name), best_shared = 0;
    for (size_t i = 0; headers && i < headers->count; i++) {
        const char *path = headers->items[i];
        size_t length = strlen(path);
        if (length <= name_length || path[length - name_length - 1] != '/' ||
            strcmp(path + length - name_length, name) != 0)
            continue;
        size_t shared = tk_path_shared_length(path, from);
        if (!best || shared > best_shared || (shared == best_shared && length < strlen(best))) {
            best = path;
            best_shared = shared;
        }
    }
    return best;
}

static const char *find_anywhere(searcher *s, const char *name, const char *from) {
    tk_builder *builder = s->builder;
    /* "../op_kernel/x.h" counts on its operator's op_host being on the path. */
    bool is_from_host = strncmp(name, "../op_", strlen("../op_")) == 0;
    const char *ending = name + (is_from_host ? strlen("../") : 0), *found = NULL;
    for (size_t i = 0; !found && i < builder->checkouts.count; i++)
        found = find_by_ending(builder, builder->checkouts.items[i], ending, from);
    if (!found && tk_path_is_within(from, s->root) && !tk_builder_owns(builder, from) &&
        !strstr(ending, "../"))
        found = find_by_ending(builder, s->root, ending, from);
    if (found)
        add_folder(s, "-idirafter",
                   tk_scratch_format(&builder->scratch, "%.*s%s", (int)(strlen(found) - strlen(ending) - 1),
                                     found, is_from_host ? "/op_host" : ""));
    return found;
}

/* ---- Following includes ---- */

const tk_paths *tk_search_written_includes(tk_builder *builder, const char *file) {
    tk_scratchpad *scratch = &builder->scratch;
    bool is_known;
    tk_paths *names = tk_scratch_list(scratch, &builder->includes_by_file, file, &is_known);
    char *text = is_known ? NULL : tk_glance_read(scratch, file, NULL);
    for (const char *at = text; at && (at = strchr(at, '#'));) {
        at = tk_glance_skip_space(at + 1);
        if (strncmp(at, "include", strlen("include")) != 0)
            continue;
        at = tk_glance_skip_space(at + strlen("include"));
        if (*at == '"' || *at == '<')
            TK_ADD(scratch, names, tk_scratch_copy(scratch, at, 1 + strcspn(at + 1, "\">\n")));
    }
    tk_free(&scratch->allocator, text);
    return names;
}

const char *tk_search_forwarded(tk_builder *builder, const char *file) {
    const tk_paths *names =
        tk_path_is_within(file, builder->forwards) ? tk_search_written_includes(builder, file) : NULL;
    return names && names->count == 1 ? names->items[0] + strlen("<tilekey/ascendc/") : "";
}

static const char *try_folder(searcher *s, const char *folder, const char *name) {
    char path[PATH_MAX], real[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX ||
        !tk_stamps_see_file(&s->builder->stamps, path))
        return NULL;
    const char *found = strstr(name, "./") && realpath(path, real) ? real : path;
    return tk_scratch_copy(&s->builder->scratch, found, strlen(found));
}

/* ---- As installed ---- */

/* Makes `name` lead to `found`, and returns that. */
static const char *stand_in_for(searcher *s, const char *name, const char *found) {
    tk_scratchpad *scratch = &s->builder->scratch;
    for (size_t i = 0; i < s->result.stand_ins.count; i++)
        if (strcmp(s->result.stand_ins.items[i].name, name) == 0)
            return found;
    TK_ADD(scratch, &s->result.stand_ins,
           (tk_stand_in){name, tk_scratch_format(scratch, "#include \"%s\"\n", found)});
    return found;
}

static const char *find_in_groups(searcher *s, const char *folder, const char *name) {
    tk_scratchpad *scratch = &s->builder->scratch;
    tk_paths groups = {0};
    tk_tree_list_folders(&scratch->arena, folder, &groups.items, &groups.count);
    const char *found = NULL;
    for (size_t i = 0; !found && i < groups.count; i++)
        found = try_folder(s, groups.items[i], name);
    return found;
}

/* Kernels are compiled in a tree where each op_kernel has become a folder named after its operator. So
 * "../OP/REST" is OP/op_kernel/REST, among the neighbours or else in another group. No folder makes the
 * compiler find that, so a header of that name stands in. */
static const char *find_as_installed(searcher *s, const char *name, const char *from) {
    tk_scratchpad *scratch = &s->builder->scratch;
    const char *op = name, *found = NULL;
    for (size_t climbs = 0; strncmp(op, "../", strlen("../")) == 0 && climbs < TK_STAND_IN_MAX_CLIMB;
         climbs++)
        op += strlen("../");
    const char *rest = strchr(op, '/'), *home = tk_layout_home(scratch, from);
    if (!rest || strstr(op, "../"))
        return NULL;
    const char *wanted = tk_scratch_format(scratch, "%.*s/op_kernel%s", (int)(rest - op), op, rest);
    for (const char *above = home; !found && *above && tk_path_is_within(above, s->root);
         above = tk_path_parent(scratch, above))
        found = try_folder(s, above, wanted);
    /* Operators outside any repository are each other's neighbours too. */
    if (!found)
        found = try_folder(s, tk_path_parent(scratch, home), wanted);
    for (const char *above = home; !found && *above && tk_path_is_within(above, s->root);
         above = tk_path_parent(scratch, above))
        found = find_in_groups(s, above, wanted);
    return found ? stand_in_for(s, name, found) : NULL;
}

/* The toolkit has its subfolders on the path too, so "../" leads to its own headers. It also installs
 * asc-devkit's adv_api under its old name, lib. */
static const char *find_in_toolkit(searcher *s, const char *name, const char *from) {
    const char *found = NULL;
    if (strncmp(name, "../", strlen("../")) == 0)
        found = try_folder(s, s->builder->forwards, name + strlen("../"));
    else if (strncmp(name, "lib/", strlen("lib/")) == 0)
        found = find_anywhere(s, tk_scratch_format(&s->builder->scratch, "adv_api/%s", name + strlen("lib/")),
                              from);
    return found ? stand_in_for(s, name, found) : NULL;
}

/* ---- Choosing ---- */

static const char *find_header(searcher *s, const char *written, const char *from) {
    const char *name = written + 1, *found = NULL;
    bool is_quoted = written[0] == '"';
    if (!is_quoted && !strchr(name, '.'))
        return NULL; /* the C++ library's */
    if (is_quoted || name[0] == '/')
        found = try_folder(s, name[0] == '/' ? "" : tk_path_parent(&s->builder->scratch, from), name);
    for (size_t i = 0; !found && i < s->folders.count; i++)
        found = try_folder(s, s->folders.items[i], name);
    /* This only spares the walk: the compiler tries the system's folders first in any case. */
    if (found || try_folder(s, "/usr/include", name))
        return found;
    found = s->is_kernel && is_quoted ? find_as_installed(s, name, from) : NULL;
    found = found ? found : find_anywhere(s, name, from);
    return found ? found : find_in_toolkit(s, name, from);
}

static void follow(searcher *s, const char *file) {
    tk_scratchpad *scratch = &s->builder->scratch;
    const tk_paths *names = tk_search_written_includes(s->builder, file);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *header = find_header(s, names->items[i], file);
        tk_name *entry =
            header ? tk_names_enter(&s->seen, &scratch->allocator, header, strlen(header)) : NULL;
        if (entry && !entry->value) {
            entry->value = s;
            TK_ADD(scratch, &s->result.headers, header);
        }
    }
}

tk_include_path tk_search_includes(tk_builder *builder, const char *source) {
    const char *home = tk_layout_home(&builder->scratch, source);
    searcher s = {.builder = builder, .root = tk_layout_root(&builder->stamps, home)};
    size_t home_length;
    s.is_kernel = tk_path_side(source, &home_length) == SIDE_KERNEL;
    add_usual_folders(&s, home);
    if (tk_layout_is_test(source))
        add_test_folders(&s, home);
    follow(&s, source);
    for (size_t i = 0; i < s.result.headers.count; i++)
        follow(&s, s.result.headers.items[i]);
    return s.result;
}
