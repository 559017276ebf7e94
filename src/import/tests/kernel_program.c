/* A test that launches the kernel itself, with ICPU_RUN_KF. The vendor compiles the kernel file once for it,
 * whatever the key, after a header that gives the TilingData and with the macros that the test's CMake file
 * lists. */
#include <string.h>

#include "base/error.h"
#include "import/auto_sync.h"
#include "import/compile/glance.h"
#include "import/compile/layout.h"
#include "import/compile/search.h"
#include "import/kernel.h"
#include "import/program/target.h"
#include "import/tests/programs.h"
#include "import/variant.h"

/* ---- The CMake file ---- */

/* The words of the first AddOpTestCase(...) that is not commented out. */
static tk_paths read_registration(tk_builder *builder, const tk_test_source *test) {
    tk_scratchpad *scratch = &builder->scratch;
    const char *beside = tk_scratch_format(scratch, "%s/CMakeLists.txt", tk_path_parent(scratch, test->path));
    char *text = tk_scratch_read(scratch, beside, NULL);
    if (!text)
        text = tk_scratch_read(
            scratch, tk_scratch_format(scratch, "%s/tests/ut/op_kernel/CMakeLists.txt", test->folder), NULL);
    for (char *comment = text; comment && (comment = strchr(comment, '#'));)
        memset(comment, ' ', strcspn(comment, "\n"));
    char *call = text ? strcasestr(text, "TestCase") : NULL;
    tk_paths words = {0};
    if (call)
        tk_paths_split(scratch, strsep(&call, ")"), "(\"; \t\r\n", &words);
    return words;
}

const tk_platform *tk_kernel_test_platform(tk_builder *builder, const tk_test_source *test) {
    tk_paths words = read_registration(builder, test);
    const tk_platform *platform = NULL;
    for (size_t i = 0; i < words.count && !platform; i++)
        tk_platform_find(words.items[i], &platform, NULL);
    return platform;
}

/* As "NAME=VALUE". */
static tk_paths registered_macros(tk_builder *builder, const tk_test_source *test) {
    tk_paths words = read_registration(builder, test), macros = {0};
    TK_ADD(&builder->scratch, &macros, "__CCE_KT_TEST__=1");
    for (size_t i = 0; i < words.count; i++)
        if (strncmp(words.items[i], "-D", 2) == 0 && !strchr(words.items[i], '$'))
            TK_ADD(&builder->scratch, &macros,
                   tk_scratch_format(&builder->scratch, "%s%s", words.items[i] + 2,
                                     strchr(words.items[i], '=') ? "" : "=1"));
    return macros;
}

/* ---- What the test includes ---- */

typedef struct included {
    const char *tiling_header; /* of the test's own */
    bool has_kernel, has_host, has_tiling_run;
} included;

/* The headers under register/ mean the host's API here, though they give a kernel only its TilingData. */
static bool registers(tk_builder *builder, const char *file) {
    const tk_paths *names = tk_search_written_includes(builder, file);
    for (size_t i = 0; names && i < names->count; i++)
        if (strncmp(names->items[i] + 1, "register/", strlen("register/")) == 0)
            return true;
    return false;
}

static included survey_includes(tk_builder *builder, const tk_test_source *test) {
    static const char *const endings[] = {"tiling_def.h", "tiling.h"};
    tk_scratchpad *scratch = &builder->scratch;
    included found = {.has_host = registers(builder, test->path)};
    for (size_t i = 0; i < TK_COUNT_OF(endings) && !found.tiling_header; i++) {
        const char *path = tk_scratch_format(scratch, "%s/tests/ut/op_kernel/%s_%s", test->folder,
                                             tk_path_name(test->folder), endings[i]);
        found.tiling_header = tk_stamps_see_file(&builder->stamps, path) ? path : NULL;
    }
    tk_paths headers = tk_search_includes(builder, test->path).headers;
    for (size_t i = 0; i < headers.count; i++) {
        const char *header = headers.items[i];
        bool is_tests = tk_layout_is_test(header);
        found.has_kernel |= !is_tests && !tk_path_is_header(header) && strstr(header, "/op_kernel/");
        found.has_host |= strncmp(tk_search_forwarded(builder, header), "host", strlen("host")) == 0 ||
                          (strstr(header, "/op_host/") && registers(builder, header));
        found.has_tiling_run |= is_tests && !strstr(header, "/op_kernel/");
        if (!found.tiling_header && is_tests && tk_glance_read(scratch, header, "define GET_TILING_DATA"))
            found.tiling_header = header;
    }
    return found;
}

/* ---- Building ---- */

/* The operator is imported for its host's structs, and for the dtypes that the test does not give. */
static tk_status write_prologue(tk_builder *builder, const tk_test_source *test, const char *kernel,
                                const char *tiling_header, tk_target *target) {
    tk_scratchpad *scratch = &builder->scratch;
    const tk_platform *platform = builder->options->platform;
    tk_op *op;
    TK_TRY(tk_import(test->folder, builder->options, &op, NULL, builder->error));
    tk_operand_type types[TK_OP_MAX_OPERANDS];
    const tk_signatures *signatures = tk_prototype_signatures(&op->prototype, platform->name);
    for (size_t i = 0; i < tk_op_operand_count(op); i++)
        types[i] = tk_signature_type(&op->prototype, signatures, 0, i, types);
    tk_variant variant = {.op = op, .file = kernel, .platform = platform, .types = types, .key = UINT64_MAX};
    tk_paths macros = registered_macros(builder, test);
    target->prologue = tk_scratch_format(scratch, "%s%s", target->prologue,
                                         tk_wrapper_for_test(builder, &variant, &macros, tiling_header));
    tk_op_free(op);
    return TK_OK;
}

tk_status tk_kernel_test_build(tk_builder *builder, const tk_test_source *test, const char **program) {
    tk_scratchpad *scratch = &builder->scratch;
    tk_host host;
    TK_TRY(tk_host_find(builder, test->folder, test->folder, &host));
    const char *kernel = tk_kernel_find(builder, test->folder, &host);
    included found = survey_includes(builder, test);

    tk_target on_host = tk_host_test_target(builder, test, &host);
    tk_target target =
        tk_program_target(builder, host.platform, tk_has_auto_sync(builder, test->folder, &host));
    target.folder = test->folder;
    target.host = &on_host;
    target.test_precompiled =
        found.has_host ? "tilekey/ascendc/launch/test_with_host.h" : "tilekey/ascendc/launch/test.h";
    target.test_flags = on_host.test_flags;
    tk_paths_add_all(scratch, &target.link_flags, on_host.link_flags.items, on_host.link_flags.count);
    TK_ADD(scratch, &target.sources, test->path);
    if (kernel && !found.has_kernel)
        TK_ADD(scratch, &target.sources, kernel);
    if (found.has_tiling_run)
        tk_paths_add_all(scratch, &target.sources, host.sources.items, host.sources.count);
    TK_TRY(write_prologue(builder, test, kernel, found.tiling_header, &target));
    return tk_build(builder, &target, program);
}
