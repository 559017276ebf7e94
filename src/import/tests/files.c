/* tk_import_tests. Each of an operator's GoogleTest files becomes a program of its own, so that one which
 * does not build takes no other with it. */
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/options.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "import/tests/programs.h"
#include "source/files/chips.h"

/* ---- Which files ---- */

static bool has_cases(const char *text) {
    static const char *const macros[] = {"TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"};
    for (size_t i = 0; text && i < TK_COUNT_OF(macros); i++)
        if (tk_glance_find(text, text, macros[i]))
            return true;
    return false;
}

static bool is_named(const char *source, const char *start) {
    return strncmp(tk_path_name(source), start, strlen(start)) == 0;
}

/* A file without cases is a helper, unless its name promises some and it is not GoogleTest's `main`. */
static bool is_test_file(const char *source, const char *text) {
    if (is_named(source, "test_aclnn_") || strstr(source, "/tests/ut/op_graph/"))
        return false;
    return !text || has_cases(text) || (is_named(source, "test_") && !strstr(text, "RUN_ALL_TESTS"));
}

/* ---- Which chip ---- */

/* That of the file's `arch` folder. A file outside one that tests the 950's code needs that chip's sources,
 * which usually add to the others'. */
static const tk_platform *choose_platform(const tk_host *host, const char *source, const char *text) {
    tk_fit fit = tk_layout_fit(source, host->platform->family);
    for (size_t i = 0; fit == FIT_OTHER_CHIP && i < TK_CHIP_COUNT; i++)
        if (tk_layout_fit(source, tk_chip_at(i)->family) == FIT_THIS_CHIP)
            return tk_chip_at(i);
    if (fit == FIT_ANY_CHIP && text && tk_paths_have(&host->chips, "ascend950") &&
        (strcasestr(text, "ascend950") || strstr(text, "arch35")))
        return tk_chip_among(1u << TK_FAMILY_950);
    return host->platform;
}

/* ---- Tables ---- */

static bool is_table(const char *name) {
    return fnmatch("*kernel*.csv", name, FNM_CASEFOLD) == 0;
}

/* It lies beside the table, or in a folder above it, or in the `assets` of one. */
static const char *find_golden(tk_builder *builder, const char *folder, const char *table) {
    static const char *const names[] = {"golden.py", "assets/golden.py"};
    for (const char *above = table; strcmp(above = tk_path_parent(&builder->scratch, above), folder) != 0;)
        for (size_t i = 0; i < TK_COUNT_OF(names); i++) {
            const char *path = tk_scratch_format(&builder->scratch, "%s/%s", above, names[i]);
            if (builder->scratch.ran_out || access(path, F_OK) == 0)
                return path;
        }
    return NULL;
}

/* ---- Programs ---- */

/* A failure that is the file's own becomes its cause. */
static tk_status add_program(tk_builder *builder, tk_test_kind kind, const tk_test_source *test,
                             tk_test_file *file) {
    const char *program = NULL;
    tk_status status =
        (kind == TK_TESTS_HOST ? tk_host_test_build : tk_kernel_test_build)(builder, test, &program);
    if (status == TK_CANCELLED || status == TK_IO || status == TK_NO_MEMORY ||
        (status != TK_OK && tk_cache_was_deleted(&builder->cache)))
        return status;
    file->has_failed = status != TK_OK;
    file->program = file->has_failed ? NULL : program;
    file->cause = file->has_failed ? builder->error->message : NULL;
    return TK_OK;
}

/* ---- Offering ---- */

typedef struct offering {
    const char *shown;
    tk_test_kind kind;
    tk_import_options options; /* the builder's, whose platform changes from file to file */
    const tk_platform *asked;
    tk_test_file_fn *take;
    void *context;
    size_t next; /* the file to go on from, if the cache is deleted under a build */
} offering;

static tk_status offer_file(tk_builder *builder, offering *o, const tk_host *host,
                            const tk_test_source *test) {
    tk_scratchpad *scratch = &builder->scratch;
    const char *text = tk_glance_read(scratch, test->path, NULL);
    if (o->kind == TK_TESTS_SYSTEM ? !is_table(tk_path_name(test->path)) : !is_test_file(test->path, text))
        return TK_OK;
    const tk_platform *named = o->asked;
    if (!named && o->kind == TK_TESTS_KERNEL &&
        tk_layout_fit(test->path, host->platform->family) == FIT_ANY_CHIP)
        named = tk_kernel_test_platform(builder, test);
    o->options.platform = named ? named : choose_platform(host, test->path, text);
    tk_test_file file = {.name = test->path + strlen(test->folder) + 1,
                         .root = tk_layout_root(&builder->stamps, test->folder),
                         .platform = o->options.platform};
    if (tk_layout_fit(test->path, file.platform->family) == FIT_OTHER_CHIP)
        file.cause = tk_scratch_format(scratch, "it is not for %s", file.platform->name);
    else if (o->kind == TK_TESTS_SYSTEM && !(file.golden = find_golden(builder, test->folder, test->path)))
        file.cause = "there is no golden.py beside it, or in tests/assets";
    else if (o->kind != TK_TESTS_SYSTEM && text && !has_cases(text))
        file.cause = "it has no GoogleTest cases";
    else if (o->kind != TK_TESTS_SYSTEM)
        TK_TRY(add_program(builder, o->kind, test, &file));
    if (scratch->ran_out)
        return TK_FAIL_NO_MEMORY(builder->error);
    o->take(o->context, &file);
    return TK_OK;
}

static tk_status offer_files(tk_builder *builder, void *context) {
    offering *o = context;
    tk_scratchpad *scratch = &builder->scratch;
    const char *folder;
    tk_host host;
    tk_paths paths = {0};
    o->options.platform = o->asked;
    TK_TRY(tk_builder_find_folder(builder, o->shown, "the operator", &folder));
    TK_TRY(tk_host_find(builder, folder, o->shown, &host));
    if (o->kind == TK_TESTS_SYSTEM)
        tk_tree_find(&scratch->arena, tk_scratch_format(scratch, "%s/tests/st", folder), is_table, true,
                     &paths);
    else
        tk_layout_sources(scratch, NULL,
                          tk_scratch_format(scratch, "%s/tests/ut%s", folder,
                                            o->kind == TK_TESTS_KERNEL ? "/op_kernel" : ""),
                          &paths);
    for (; o->next < paths.count; o->next++)
        TK_TRY(offer_file(builder, o, &host, &(tk_test_source){folder, paths.items[o->next]}));
    return scratch->ran_out ? TK_FAIL_NO_MEMORY(builder->error) : TK_OK;
}

tk_status tk_import_tests(const char *folder, tk_test_kind kind, const tk_import_options *given,
                          tk_test_file_fn *take, void *context, tk_error *error) {
    offering o = {.shown = folder, .kind = kind, .take = take, .context = context};
    if (!folder || !take || (unsigned)kind > TK_TESTS_SYSTEM)
        return TK_FAIL(error, TK_INVALID,
                       "finding tests needs a folder, a kind, and a function to take them");
    TK_TRY(TK_READ_OPTIONS(&o.options, given, context, error));
    if ((o.asked = o.options.platform))
        TK_TRY(tk_platform_check(o.asked, error));
    return tk_with_builder(&o.options, offer_files, &o, error);
}
