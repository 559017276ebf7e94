/* tk_import_tests. Each of an operator's GoogleTest files becomes a program of its own, so that one which
 * does not build takes no other with it. The programs share the host's objects with tk_import. */
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "import/host.h"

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

static const tk_platform *find_platform(const char *name) {
    const tk_platform *platform = NULL;
    tk_platform_find(name, &platform, NULL);
    return platform;
}

/* That of the file's `arch` folder. A file outside one that tests the 950's code needs that chip's sources,
 * which usually add to the others'. */
static const tk_platform *choose_platform(const tk_host *host, const char *source, const char *text) {
    static const char *const chips[] = {"ascend910b", "ascend950", "ascend310p", "ascend310b", "ascend910"};
    tk_fit fit = tk_layout_fit(source, host->platform->family);
    for (size_t i = 0; fit == FIT_OTHER_CHIP && i < TK_COUNT_OF(chips); i++)
        if (tk_layout_fit(source, find_platform(chips[i])->family) == FIT_THIS_CHIP)
            return find_platform(chips[i]);
    if (fit == FIT_ANY_CHIP && text && tk_paths_have(&host->chips, "ascend950") &&
        (strcasestr(text, "ascend950") || strstr(text, "arch35")))
        return find_platform("ascend950");
    return host->platform;
}

/* ---- Building ---- */

static tk_status build_program(tk_builder *builder, const char *folder, const char *source,
                               const char **program) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_host host;
    TK_TRY(tk_host_find(builder, folder, folder, &host));
    tk_target target = tk_host_target(builder, folder, &host);
    target.suffix = ".test";
    TK_ADD(scratch, &target.sources, source);
    target.test_precompiled = "tilekey/ascendc/host/test.h";
    /* The vendor's builds of tests have both, and the tests count on them. */
    TK_ADD_WORDS(
        scratch, &target.test_flags, "-fno-access-control",
        tk_scratch_format(scratch, "-DBUILD_SOC_VERSION=%s", tk_platform_config_name(host.platform)));
    if (tk_glance_read(scratch, source, "gmock"))
        TK_ADD(scratch, &target.link_flags, "-lgmock");
    TK_ADD_WORDS(scratch, &target.link_flags, "-lgtest_main", "-lgtest", "-pthread");
    return tk_build(builder, &target, program);
}

/* As in tk_import, one record stands for all the searching, compiling and linking. */
static tk_status find_or_build_program(tk_builder *builder, const char *folder, const char *source,
                                       const char **program) {
    tk_digest key = builder->settings;
    tk_digest_add_text(&key, source);
    tk_digest_add_text(&key, builder->options->name);
    tk_digest_add_text(&key, tk_platform_config_name(builder->options->platform));
    tk_stamps recorded = tk_stamps_new(&builder->scratch);
    tk_record record;
    tk_status status = TK_OK;
    if (!tk_cache_find(&builder->cache, key, &recorded, &record)) {
        record = (tk_record){0};
        TK_TRY(build_program(builder, folder, source, &record.product));
        record.inputs = builder->stamps.paths;
        tk_cache_claim(&builder->cache, key, true);
        status = tk_cache_record(&builder->cache, key, &builder->stamps, &record, builder->error);
        tk_cache_release(&builder->cache, key);
    }
    *program = record.product;
    return status;
}

/* `options` are the builder's own, whose platform changes from file to file. It starts at the source `*next`,
 * and leaves that at the one which it could not finish. */
static tk_status offer_files(tk_builder *builder, tk_import_options *options, const char *shown, size_t *next,
                             tk_test_file_fn *take, void *context) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_platform *asked = options->platform;
    const char *folder;
    tk_host host;
    tk_paths sources = {0};
    TK_TRY(tk_builder_find_folder(builder, shown, "the operator", &folder));
    TK_TRY(tk_host_find(builder, folder, shown, &host));
    tk_layout_sources(scratch, NULL, tk_scratch_format(scratch, "%s/tests/ut", folder), &sources);

    for (; *next < sources.count && !scratch->ran_out; ++*next) {
        const char *source = sources.items[*next], *text = tk_glance_read(scratch, source, NULL);
        if (!is_test_file(source, text))
            continue;
        options->platform = asked ? asked : choose_platform(&host, source, text);
        tk_test_file file = {.name = source + strlen(folder) + 1, .platform = options->platform};
        bool is_left_out = true;
        if (tk_layout_fit(source, file.platform->family) == FIT_OTHER_CHIP)
            file.cause = tk_scratch_format(scratch, "it is not for %s", file.platform->name);
        else if (text && !has_cases(text))
            file.cause = "it has no GoogleTest cases";
        else
            is_left_out = false;
        tk_status status =
            is_left_out ? TK_OK : find_or_build_program(builder, folder, source, &file.program);
        if (status == TK_CANCELLED || status == TK_IO || status == TK_NO_MEMORY ||
            (status != TK_OK && tk_cache_was_deleted(&builder->cache)))
            return status;
        if ((file.has_failed = status != TK_OK)) {
            file.program = NULL;
            file.cause = builder->error->message;
        }
        take(context, &file);
    }
    return scratch->ran_out ? TK_FAIL_NO_MEMORY(builder->error) : TK_OK;
}

tk_status tk_import_tests(const char *folder, const tk_import_options *given, tk_test_file_fn *take,
                          void *context, tk_error *error) {
    tk_import_options options;
    if (!folder || !take)
        return TK_FAIL(error, TK_INVALID, "building tests needs a folder, and a function to take them");
    TK_TRY(TK_READ_OPTIONS(&options, given, context, error));
    if (options.platform)
        TK_TRY(tk_platform_check(options.platform, error));

    tk_error failure;
    tk_status status;
    size_t next = 0;
    /* The cache may be deleted at any time, even under a build. */
    for (int tries_left = 3; tries_left > 0;) {
        tk_builder builder;
        tk_import_options own = options;
        status = tk_builder_open(&builder, &own, &failure);
        status = status == TK_OK ? offer_files(&builder, &own, folder, &next, take, context) : status;
        bool is_worth_retrying =
            status != TK_OK && status != TK_CANCELLED && tk_cache_was_deleted(&builder.cache);
        tries_left = is_worth_retrying ? tries_left - 1 : 0;
        tk_builder_close(&builder);
    }
    if (status != TK_OK && error)
        *error = failure;
    return status;
}
