/* tilekey test: an operator's own tests, as they are written. */
#include "test.h"

#include <errno.h>
#include <string.h>

#include "operator/call.h"
#include "operator/import.h"

enum { DEFAULT_MAX_ELEMENTS = 1 << 24, MAX_TIMEOUT = 86400 };

static const struct kind {
    const char *name, *files;
    uint64_t timeout; /* for a case of a program */
} kinds[] = {
    [TK_TESTS_HOST] = {"host", "GoogleTest files for its host under tests/ut", 10},
    [TK_TESTS_KERNEL] = {"kernel", "GoogleTest files under tests/ut/op_kernel", 300},
    [TK_TESTS_SYSTEM] = {"system", "table named *kernel*.csv under tests/st", 0},
};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

typedef struct tester {
    cli_test_run run;
    const char *folder;
    cli_importer importer;
    tk_test_kind kind;
    size_t file_count;
} tester;

static void take_file(void *context, const tk_test_file *found) {
    tester *t = context;
    cli_test_file file = {kinds[t->kind].name, found->name, found->platform->name};
    tk_import_options options = t->importer.options;
    options.platform = found->platform;
    options.checks_overflow = t->run.is_checked;
    cli_clear_progress(&t->importer);
    t->file_count++;
    if (found->program)
        cli_test_run_program(&t->run, &file, found->program, found->root);
    else if (found->golden)
        cli_test_run_table(&t->run, &file, t->folder, found->golden, &options);
    else
        cli_test_add(&t->run.report,
                     &(cli_test_case){.file = &file,
                                      .verdict = found->has_failed ? CLI_CASE_NOT_BUILT : CLI_CASE_SKIPPED,
                                      .cause = found->cause});
}

/* All but the host's tests load the operator into this process. */
static int run_kind(const cli_args *args, tester *t, tk_test_kind kind, uint64_t timeout) {
    tk_error error;
    t->kind = kind;
    t->run.timeout = timeout ? timeout : kinds[kind].timeout;
    if (kind != TK_TESTS_HOST)
        CLI_TRY(cli_guard(args, t->folder, &t->importer.options));
    tk_status status = tk_import_tests(t->folder, kind, &t->importer.options, take_file, t, &error);
    cli_clear_progress(&t->importer);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int write_junit(const cli_test_report *report, const char *path) {
    FILE *stream = fopen(path, "w");
    if (stream)
        cli_test_write_junit(report, stream);
    bool has_failed = !stream || ferror(stream);
    if ((stream && fclose(stream) != 0) || has_failed)
        return cli_fail("cannot write %s: %s", path, strerror(errno));
    return CLI_OK;
}

/* A run in which nothing passed is no success, even if nothing failed. */
static int judge(const tester *t, const struct kind *only) {
    const cli_test_report *report = &t->run.report;
    if (t->file_count == 0)
        return cli_fail("%s has no %s", t->folder,
                        only ? only->files : "GoogleTest files under tests/ut, and no table under tests/st");
    if (cli_test_has_failures(report))
        return CLI_FAILED;
    if (json_array_size(report->cases) == 0)
        return cli_fail("no case matches the filter '%s'; a pattern matches a whole name, so try '*WORD*'",
                        t->run.filter);
    return report->counts[CLI_CASE_PASSED] ? CLI_OK : cli_fail("every case was skipped");
}

static int run_kinds(const cli_args *args, const struct kind *only, tester *t) {
    const cli_test_report *report = &t->run.report;
    uint64_t timeout = 0;
    if (!cli_number(args, "timeout", 1, MAX_TIMEOUT, &timeout) ||
        !cli_number(args, "max-elements", 1, INT64_MAX, &t->run.max_elements))
        return CLI_USAGE;
    for (tk_test_kind kind = 0; (size_t)kind < KIND_COUNT; kind++)
        if (!only || only == &kinds[kind])
            CLI_TRY(run_kind(args, t, kind, timeout));

    if (!report->prints_lines)
        CLI_TRY(cli_print_json(cli_test_json(report)));
    else if (t->file_count)
        cli_test_print_summary(report);
    if (cli_has(args, "junit"))
        CLI_TRY(write_junit(report, cli_value(args, "junit")));
    return judge(t, only);
}

static int run(const cli_args *args) {
    const char *named = cli_value(args, "only"), *filter = cli_value(args, "filter");
    const struct kind *only = named ? kinds : NULL;
    while (only && strcmp(only->name, named) != 0)
        if (++only == kinds + KIND_COUNT)
            return cli_usage_error(args, "--only takes host, kernel or system, not '%s'", named);
    if (filter && strchr(filter, '\n'))
        return cli_usage_error(args, "--filter takes one line, with colons between its patterns");

    tester t = {.run = {.filter = filter ? filter : "*",
                        .max_elements = DEFAULT_MAX_ELEMENTS,
                        .is_checked = cli_has(args, "checked")},
                .folder = args->operands[0]};
    CLI_TRY(cli_open_importer(args, &t.importer));
    t.run.report = (cli_test_report){.prints_lines = !cli_has(args, "json"), .cases = json_array()};
    int status = run_kinds(args, only, &t);
    json_decref(t.run.report.cases);
    cli_close_importer(&t.importer);
    return status;
}

static const cli_flag flags[] = {
    {"only", 0, "host|kernel|system", "run one kind of test"},
    {"filter", 0, "PATTERNS", "run the cases that match, as in GoogleTest: 'Tiling.*:*fp16*-*large*'"},
    {"checked", 0, NULL, "run kernels in checked mode"},
    {"timeout", 0, "SECONDS", "stop a case after this long (default: 10; for a kernel 300)"},
    {"max-elements", 0, "N", "skip a table's rows that have a larger tensor (default 16777216)"},
    {"junit", 0, "FILE", "also write the report as JUnit's XML"},
    CLI_FLAG_JSON,
    {"platform", 0, "NAME", "build for this chip alone (default: the chip that each file is for)"},
    CLI_IMPORT_FLAGS,
    {0},
};

const cli_command cli_test = {
    .name = "test",
    .operands = "FOLDER",
    .summary = "run an Ascend C operator's own tests",
    .details =
        "Runs the GoogleTest files under FOLDER/tests/ut, for the host and for the kernel, and the rows of each\n"
        "table tests/st/**/*kernel*.csv against the operator's golden.py. A case that crashes or loops stops no\n"
        "other. The exit status is 1 if a case fails, a file does not build, or no case passes.",
    .examples = "tilekey test ops-nn/norm/rms_norm --only host --with opbase --with asc-devkit\n"
                "tilekey test ops-math/math/abs --with opbase --checked --junit report.xml",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
