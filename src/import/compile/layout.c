#include "import/compile/layout.h"

#include <string.h>
#include <sys/stat.h>

#include "source/files/chips.h"

const char *tk_path_parent(tk_scratchpad *scratch, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? tk_scratch_copy(scratch, path, (size_t)(slash - path)) : "";
}

bool tk_path_is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

size_t tk_path_shared_length(const char *a, const char *b) {
    size_t shared = 0, at = 0;
    for (; a[at] && a[at] == b[at]; at++)
        shared = a[at] == '/' ? at : shared;
    return strchr("/", a[at]) && strchr("/", b[at]) ? at : shared;
}

/* ---- Roots and homes ---- */

static bool holds(tk_stamps *stamps, const char *folder, const char *name) {
    return tk_stamp_of(stamps, tk_scratch_format(stamps->scratch, "%s/%s", folder, name)) != TK_STAMP_ABSENT;
}

/* What lies in a folder such as /tmp may be anybody's. */
static bool is_shared(const char *folder) {
    struct stat about;
    return stat(folder, &about) != 0 || about.st_mode & S_ISVTX;
}

/* A copy or an unpacked archive has no .git, so the outermost CMakeLists.txt marks the root too. */
const char *tk_layout_root(tk_stamps *stamps, const char *folder) {
    const char *root = NULL;
    for (const char *above = folder; !is_shared(above); above = tk_path_parent(stamps->scratch, above)) {
        bool is_checkout = holds(stamps, above, ".git");
        if (holds(stamps, above, "CMakeLists.txt") || (is_checkout && (!root || root == folder)))
            root = above;
        if (is_checkout)
            break;
    }
    return root ? root : folder;
}

static size_t home_length(const char *file) {
    size_t length;
    const char *graph = strstr(file, "/op_graph/"), *tests = strstr(file, "/tests/ut/op_kernel/");
    if (tests)
        return (size_t)(tests - file);
    return tk_path_side(file, &length) == SIDE_NEITHER && graph ? (size_t)(graph - file) : length;
}

const char *tk_layout_home(tk_scratchpad *scratch, const char *file) {
    return tk_scratch_copy(scratch, file, home_length(file));
}

bool tk_layout_is_test(const char *path) {
    return strstr(path, "/tests/ut/");
}

/* ---- Chips ---- */

tk_fit tk_layout_fit(const char *file, tk_family family) {
    /* Common code has no op_host, and may lie directly in a chip's folder. */
    const char *start = file + home_length(file);
    if (start + 1 == tk_path_name(file) && start > file)
        start = memrchr(file, '/', (size_t)(start - file));
    unsigned chips = start ? tk_arch_chips(start) : TK_ALL_CHIPS;
    return chips == TK_ALL_CHIPS ? FIT_ANY_CHIP : chips >> family & 1 ? FIT_THIS_CHIP : FIT_OTHER_CHIP;
}

/* ---- Walking ---- */

typedef struct walk {
    tk_scratchpad *scratch;
    tk_stamps *stamps;
    bool (*wants_file)(const char *path);
    const char *const *unwanted_folders;
    tk_paths *found;
} walk;

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names;
}

static bool wants_folder(const walk *w, const char *name) {
    static const char *const never[] = {"tests",     "test",   "examples",  "docs", "build",
                                        "build_out", "config", "framework", NULL};
    return !is_among(name, never) && !is_among(name, w->unwanted_folders);
}

/* The recursion is as deep as the path, which the system bounds. */
static void visit(const walk *w, const char *folder) {
    if (w->stamps)
        tk_stamp_of(w->stamps, tk_scratch_format(w->scratch, "%s/", folder));
    tk_paths files = {0}, folders = {0};
    tk_tree_find_sources(&w->scratch->arena, folder, false, &files);
    tk_tree_list_folders(&w->scratch->arena, folder, &folders.items, &folders.count);
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i] != folder && w->wants_file(files.items[i]))
            TK_ADD(w->scratch, w->found, files.items[i]);
    for (size_t i = 0; i < folders.count; i++)
        if (wants_folder(w, tk_path_name(folders.items[i])))
            visit(w, folders.items[i]);
    tk_free(&w->scratch->allocator, files.items);
}

static bool is_source(const char *path) {
    return is_among(strrchr(path, '.'), (const char *const[]){".cpp", ".cc", ".cxx", NULL}) &&
           strncmp(tk_path_name(path), "aclnn_", strlen("aclnn_")) != 0;
}

void tk_layout_sources(tk_scratchpad *scratch, tk_stamps *stamps, const char *folder, tk_paths *found) {
    static const char *const other_sides[] = {"op_api", "op_kernel", "op_kernel_aicpu", "torch_extension",
                                              NULL};
    visit(&(walk){scratch, stamps, is_source, other_sides, found}, folder);
}

void tk_layout_headers(tk_scratchpad *scratch, const char *folder, tk_paths *found) {
    /* Only the vendor's own compiler can read these. Ours take their place. */
    static const char *const device_apis[] = {"basic_api", "simt_api", "c_api", NULL};
    visit(&(walk){scratch, NULL, tk_path_is_header, device_apis, found}, folder);
}
