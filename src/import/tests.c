/* tk_import_tests. Each of an operator's GoogleTest files becomes a program of its own, so that one which
 * does not build takes no other with it. The programs share the host's objects with tk_import. */
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/options.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "import/host.h"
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
    if (is_named(source, "test_aclnn_"))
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

typedef struct test_source {
    const char *folder, *path;
} test_source;

static tk_status build_program(tk_builder *builder, const void *wanted, tk_record *record) {
    const test_source *test = wanted;
    tk_scratchpad *scratch = &builder->scratch;
    tk_host host;
    TK_TRY(tk_host_find(builder, test->folder, test->folder, &host));
    tk_target target = tk_host_target(builder, test->folder, &host);
    target.suffix = ".test";
    TK_ADD(scratch, &target.sources, test->path);
    target.test_precompiled = "tilekey/ascendc/host/test.h";
    /* The vendor's builds of tests have both, and the tests count on them. */
    TK_ADD_WORDS(
        scratch, &target.test_flags, "-fno-access-control",
        tk_scratch_format(scratch, "-DBUILD_SOC_VERSION=%s", tk_platform_config_name(host.platform)));
    if (tk_glance_read(scratch, test->path, "gmock"))
        TK_ADD(scratch, &target.link_flags, "-lgmock");
    TK_ADD_WORDS(scratch, &target.link_flags, "-lgtest_main", "-lgtest", "-pthread");
    return tk_build(builder, &target, &record->product);
}

/* A failure that is the file's own becomes its cause. */
static tk_status add_program(tk_builder *builder, const test_source *test, tk_test_file *file) {
    tk_digest key = builder->settings;
    tk_digest_add_text(&key, test->path);
    tk_digest_add_text(&key, builder->options->name);
    tk_digest_add_text(&key, tk_platform_config_name(file->platform));
    tk_record record;
    tk_status status = tk_builder_recall(builder, key, 0, build_program, test, &record);
    if (status == TK_CANCELLED || status == TK_IO || status == TK_NO_MEMORY ||
        (status != TK_OK && tk_cache_was_deleted(&builder->cache)))
        return status;
    file->has_failed = status != TK_OK;
    file->program = file->has_failed ? NULL : record.product;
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

static tk_status offer_file(tk_builder *builder, offering *o, const tk_host *host, const test_source *test) {
    tk_scratchpad *scratch = &builder->scratch;
    const char *text = tk_glance_read(scratch, test->path, NULL);
    if (o->kind == TK_TESTS_SYSTEM ? !is_table(tk_path_name(test->path)) : !is_test_file(test->path, text))
        return TK_OK;
    o->options.platform = o->asked ? o->asked : choose_platform(host, test->path, text);
    tk_test_file file = {.name = test->path + strlen(test->folder) + 1, .platform = o->options.platform};
    if (tk_layout_fit(test->path, file.platform->family) == FIT_OTHER_CHIP)
        file.cause = tk_scratch_format(scratch, "it is not for %s", file.platform->name);
    else if (o->kind == TK_TESTS_SYSTEM && !(file.golden = find_golden(builder, test->folder, test->path)))
        file.cause = "there is no golden.py beside it, or in tests/assets";
    else if (o->kind != TK_TESTS_SYSTEM && text && !has_cases(text))
        file.cause = "it has no GoogleTest cases";
    else if (o->kind != TK_TESTS_SYSTEM)
        TK_TRY(add_program(builder, test, &file));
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
    else if (o->kind == TK_TESTS_HOST)
        tk_layout_sources(scratch, NULL, tk_scratch_format(scratch, "%s/tests/ut", folder), &paths);
    for (; o->next < paths.count; o->next++)
        TK_TRY(offer_file(builder, o, &host, &(test_source){folder, paths.items[o->next]}));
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
