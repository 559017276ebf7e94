/* A test of tiling or inference. It shares the host's objects with tk_import. */
#include "base/error.h"
#include "import/compile/glance.h"
#include "import/tests/programs.h"

tk_target tk_host_test_target(tk_builder *builder, const tk_test_source *test, const tk_host *host) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_target target = tk_host_target(builder, test->folder, host);
    target.suffix = ".test";
    target.test_precompiled = "tilekey/ascendc/host/test.h";
    /* The vendor's builds of tests have both, and the tests count on them. */
    TK_ADD_WORDS(
        scratch, &target.test_flags, "-fno-access-control",
        tk_scratch_format(scratch, "-DBUILD_SOC_VERSION=%s", tk_platform_config_name(host->platform)));
    if (tk_glance_read(scratch, test->path, "gmock"))
        TK_ADD(scratch, &target.link_flags, "-lgmock");
    TK_ADD_WORDS(scratch, &target.link_flags, "-lgtest_main", "-lgtest", "-pthread");
    return target;
}

static tk_status build(tk_builder *builder, const void *wanted, tk_record *record) {
    const tk_test_source *test = wanted;
    tk_host host;
    TK_TRY(tk_host_find(builder, test->folder, test->folder, &host));
    tk_target target = tk_host_test_target(builder, test, &host);
    TK_ADD(&builder->scratch, &target.sources, test->path);
    return tk_build(builder, &target, &record->product);
}

tk_status tk_host_test_build(tk_builder *builder, const tk_test_source *test, const char **program) {
    tk_digest key = builder->settings;
    tk_digest_add_text(&key, test->path);
    tk_digest_add_text(&key, builder->options->name);
    tk_digest_add_text(&key, tk_platform_config_name(builder->options->platform));
    tk_record record;
    TK_TRY(tk_builder_recall(builder, key, 0, build, test, &record));
    *program = record.product;
    return TK_OK;
}
