/* What a build starts from: the compiler, our own files, and the user's folders. */
#include "import/compile/builder.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "import/compile/layout.h"
#include "import/compile/places.h"

/* ---- The compiler ---- */

static bool is_program(tk_builder *builder, const char *path) {
    return access(path, X_OK) == 0 && tk_stamps_see_file(&builder->stamps, path);
}

static const char *find_program(tk_builder *builder, const char *name) {
    if (strchr(name, '/'))
        return is_program(builder, name) ? name : NULL;
    const char *search = getenv("PATH");
    tk_paths folders = {0};
    tk_paths_split(&builder->scratch, search ? search : "/usr/bin:/bin", ":", &folders);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = tk_scratch_format(&builder->scratch, "%s/%s", folders.items[i], name);
        if (is_program(builder, path))
            return path;
    }
    return NULL;
}

/* CXX may be several words, as in "ccache g++", or one path that has spaces. */
static tk_status find_compiler(tk_builder *builder) {
    static const char *const usual[] = {"c++", "g++", "clang++"};
    const char *named = getenv("CXX"), *path = NULL;
    tk_paths words = {0};
    if (named && is_program(builder, named) && strchr(named, '/'))
        TK_ADD(&builder->scratch, &words, named);
    else
        tk_paths_split(&builder->scratch, named, " \t", &words);
    /* A build that was told to compile with `tilekey c++` passes that on to us, perhaps only its first word.
     */
    if (named && words.count &&
        (strcmp(tk_path_name(words.items[0]), "tilekey") == 0 || strstr(named, "/tilekey c++")))
        words.count = 0;
    if (words.count && !(path = find_program(builder, words.items[0])))
        return TK_FAIL(builder->error, TK_NOT_FOUND,
                       "CXX names the C++ compiler '%s', which is not there; install it, or unset CXX",
                       named);
    for (size_t i = 0; !path && i < TK_COUNT_OF(usual); i++)
        path = find_program(builder, usual[i]);
    if (!path)
        return TK_FAIL(builder->error, TK_NOT_FOUND,
                       "importing needs a C++ compiler: install g++ or clang++, or name one in CXX");
    TK_ADD(&builder->scratch, &builder->compiler, path);
    if (words.count)
        tk_paths_add_all(&builder->scratch, &builder->compiler, words.items + 1, words.count - 1);
    return TK_OK;
}

static void digest_file(tk_builder *builder, tk_digest *digest, const char *path) {
    tk_stamp stamp = path ? tk_stamp_of(&builder->stamps, path) : TK_STAMP_ABSENT;
    tk_digest_add(digest, &stamp, sizeof stamp);
}

static void digest_toolchain(tk_builder *builder) {
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH",
                                            "GCC_EXEC_PREFIX"};
    tk_digest *digest = &builder->toolchain;
    tk_digest_add_text(digest, tk_version());
    tk_digest_add_texts(digest, &builder->compiler);
    for (size_t i = 0; i < builder->compiler.count; i++)
        digest_file(builder, digest, find_program(builder, builder->compiler.items[i]));
    for (size_t i = 0; i < TK_COUNT_OF(variables); i++)
        tk_digest_add_text(digest, getenv(variables[i]));
}

/* ---- Our own files ---- */

static int note_own_file(struct dl_phdr_info *object, size_t size, void *path) {
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if ((uintptr_t)note_own_file - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", path) ? 1 : -1;
    }
    return 0;
}

/* The program, shared library or Lua module that this code was linked into, or "". */
static const char *find_own_file(tk_builder *builder) {
    char path[PATH_MAX];
    return dl_iterate_phdr(note_own_file, path) == 1 ? tk_scratch_copy(&builder->scratch, path, strlen(path))
                                                     : "";
}

static bool has_our_files(tk_builder *builder) {
    return access(builder->archive, R_OK) == 0 && access(builder->forwards, R_OK) == 0;
}

static bool try_build_tree(tk_builder *builder) {
    builder->headers = TK_SOURCE_FOLDER "/include";
    builder->forwards = TK_BUILD_FOLDER "/src/ascendc/forward";
    builder->archive = TK_BUILD_FOLDER "/src/ascendc/libtilekey-ascendc.a";
    builder->library = TK_BUILD_FOLDER "/src/" TK_SHARED_LIBRARY;
    return has_our_files(builder);
}

static const char *under(tk_scratchpad *scratch, const char *prefix, const char *folder) {
    return folder[0] == '/' ? folder : tk_scratch_format(scratch, "%s/%s", prefix, folder);
}

static bool try_prefix(tk_builder *builder, const char *prefix) {
    tk_scratchpad *scratch = &builder->scratch;
    builder->headers = under(scratch, prefix, TK_INCLUDE_FOLDER);
    builder->forwards = tk_scratch_format(scratch, "%s/tilekey/ascendc/forward", builder->headers);
    builder->archive = under(scratch, prefix, TK_LIBRARY_FOLDER "/libtilekey-ascendc.a");
    builder->library = under(scratch, prefix, TK_LIBRARY_FOLDER "/" TK_SHARED_LIBRARY);
    return has_our_files(builder);
}

/* An installation may have been moved, and a static library may have been linked into a program anywhere. */
static tk_status find_our_files(tk_builder *builder, const char *own_file) {
    if (tk_path_is_within(own_file, TK_BUILD_FOLDER) && try_build_tree(builder))
        return TK_OK;
    for (const char *above = own_file; *(above = tk_path_parent(&builder->scratch, above));)
        if (try_prefix(builder, above))
            return TK_OK;
    if (try_prefix(builder, TK_PREFIX) || try_build_tree(builder))
        return TK_OK;
    return TK_FAIL(builder->error, TK_NOT_FOUND,
                   "importing needs libtilekey-ascendc.a and tilekey's C++ headers, which are not under %s; "
                   "build tilekey where there is a C++ compiler, and install it whole",
                   TK_PREFIX);
}

bool tk_builder_owns(const tk_builder *builder, const char *file) {
    return tk_path_is_within(file, builder->forwards) || tk_path_is_within(file, builder->cache.folder) ||
           (tk_path_is_within(file, builder->headers) &&
            tk_path_is_within(file + strlen(builder->headers), "/tilekey"));
}

bool tk_builder_is_users(const tk_builder *builder, const char *own, const char *file) {
    bool is_others = tk_builder_owns(builder, file) || tk_path_is_within(file, "/usr/include") ||
                     tk_path_is_within(file, "/usr/lib") || strstr(file, "/include/c++/");
    for (size_t i = 0; i < builder->checkouts.count; i++)
        is_others |= tk_path_is_within(file, builder->checkouts.items[i]) &&
                     !tk_path_is_within(own, builder->checkouts.items[i]);
    return !is_others;
}

/* ---- The user's folders ---- */

tk_status tk_builder_find_folder(tk_builder *builder, const char *given, const char *role,
                                 const char **path) {
    char real[PATH_MAX];
    if (!realpath(given, real))
        return TK_FAIL(builder->error, TK_NOT_FOUND, "cannot find %s '%s': %m", role, given);
    *path = tk_scratch_copy(&builder->scratch, real, strlen(real));
    if (!tk_stamps_see_folder(&builder->stamps, real) && strcmp(real, "/") != 0)
        return TK_FAIL(builder->error, TK_INVALID, "%s '%s' is not a folder", role, given);
    return TK_OK;
}

static tk_status add_folders(tk_builder *builder, const char *const *given, size_t count, const char *role,
                             tk_paths *folders) {
    for (size_t i = 0; i < count; i++) {
        const char *path;
        if (!given || !given[i])
            return TK_FAIL(builder->error, TK_INVALID, "%s at index %zu is NULL", role, i);
        TK_TRY(tk_builder_find_folder(builder, given[i], role, &path));
        tk_paths_add_once(&builder->scratch, folders, path);
    }
    return TK_OK;
}

static tk_status read_options(tk_builder *builder) {
    const tk_import_options *options = builder->options;
    tk_paths listed = {0};
    tk_paths_split(&builder->scratch, getenv("TILEKEY_WITH"), ":", &listed);
    TK_TRY(add_folders(builder, options->checkouts, options->checkout_count, "the checkout",
                       &builder->checkouts));
    TK_TRY(add_folders(builder, listed.items, listed.count, "TILEKEY_WITH's checkout", &builder->checkouts));
    TK_TRY(add_folders(builder, options->include_folders, options->include_folder_count, "the include folder",
                       &builder->include_folders));
    for (size_t i = 0; i < options->define_count; i++) {
        if (!options->defines || !options->defines[i] || !*options->defines[i])
            return TK_FAIL(builder->error, TK_INVALID, "define %zu has no name", i);
        TK_ADD(&builder->scratch, &builder->defines,
               tk_scratch_format(&builder->scratch, "-D%s", options->defines[i]));
    }
    return TK_OK;
}

tk_status tk_builder_open(tk_builder *builder, const tk_import_options *options, tk_error *error) {
    *builder = (tk_builder){.options = options, .error = error, .cache.lock = -1};
    tk_scratch_open(&builder->scratch, options->allocator);
    builder->stamps = tk_stamps_new(&builder->scratch);
    const char *own_file = find_own_file(builder);
    TK_TRY(read_options(builder));
    TK_TRY(find_compiler(builder));
    TK_TRY(find_our_files(builder, own_file));

    digest_toolchain(builder);
    tk_digest *settings = &builder->settings;
    *settings = builder->toolchain;
    digest_file(builder, settings, own_file);
    tk_digest_add_text(settings, builder->archive);
    tk_digest_add_texts(settings, &builder->checkouts);
    tk_digest_add_texts(settings, &builder->include_folders);
    tk_digest_add_texts(settings, &builder->defines);
    return tk_cache_open(&builder->cache, &builder->scratch, error);
}

void tk_builder_close(tk_builder *builder) {
    tk_cache_close(&builder->cache);
    tk_scratch_close(&builder->scratch);
}

tk_status tk_with_builder(const tk_import_options *options, tk_builder_work *work, void *context,
                          tk_error *error) {
    tk_error failure;
    tk_status status;
    for (int tries_left = 3; tries_left > 0;) {
        tk_builder builder;
        status = tk_builder_open(&builder, options, &failure);
        status = status == TK_OK ? work(&builder, context) : status;
        if (status != TK_OK && builder.scratch.ran_out)
            status = TK_FAIL_NO_MEMORY(&failure);
        bool is_worth_retrying =
            status != TK_OK && status != TK_CANCELLED && tk_cache_was_deleted(&builder.cache);
        tries_left = is_worth_retrying ? tries_left - 1 : 0;
        tk_builder_close(&builder);
    }
    if (status != TK_OK && error)
        *error = failure;
    return status;
}

tk_status tk_builder_recall(tk_builder *builder, tk_digest key, size_t note_count, tk_record_maker *make,
                            const void *wanted, tk_record *record) {
    /* What an old record watched must not pass into the new one. */
    tk_stamps recorded = tk_stamps_new(&builder->scratch);
    if (tk_cache_find(&builder->cache, key, &recorded, record) && record->notes.count == note_count)
        return TK_OK;
    *record = (tk_record){0};
    TK_TRY(make(builder, wanted, record));
    record->inputs = builder->stamps.paths;
    tk_cache_claim(&builder->cache, key, true);
    tk_status status = tk_cache_record(&builder->cache, key, &builder->stamps, record, builder->error);
    tk_cache_release(&builder->cache, key);
    tk_cache_trim(&builder->cache);
    return status;
}
