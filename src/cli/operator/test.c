/* tilekey test: an operator's own tests, as they are written. */
#include "test.h"

#include <errno.h>
#include <string.h>

#include "call.h"
#include "import.h"

enum { DEFAULT_TIMEOUT = 10, MAX_TIMEOUT = 86400 };

typedef struct tester {
    cli_test_run run;
    cli_importer importer;
    size_t file_count;
} tester;

static void take_host_file(void *context, const tk_test_file *built) {
    tester *t = context;
    cli_test_file file = {"host", built->name, built->platform->name};
    cli_clear_progress(&t->importer);
    t->file_count++;
    if (built->program)
        cli_test_run_program(&t->run, &file, built->program);
    else
        cli_test_add(&t->run.report,
                     &(cli_test_case){.file = &file,
                                      .verdict = built->has_failed ? CLI_CASE_NOT_BUILT : CLI_CASE_SKIPPED,
                                      .cause = built->cause});
}

static int run_host(const cli_args *args, tester *t) {
    tk_error error;
    CLI_TRY(cli_open_importer(args, &t->importer));
    tk_status status = tk_import_tests(args->operands[0], &t->importer.options, take_host_file, t, &error);
    cli_close_importer(&t->importer);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static const struct kind {
    const char *name;
    int (*run)(const cli_args *args, tester *t); /* NULL if there is no runner */
} kinds[] = {{"host", run_host}, {"kernel", NULL}, {"system", NULL}};
static const struct kind *const kinds_end = kinds + sizeof kinds / sizeof *kinds;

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
static int judge(const cli_args *args, const tester *t) {
    const cli_test_report *report = &t->run.report;
    if (t->file_count == 0)
        return cli_fail("%s has no GoogleTest files for its host under tests/ut", args->operands[0]);
    if (cli_test_has_failures(report))
        return CLI_FAILED;
    if (json_array_size(report->cases) == 0)
        return cli_fail("no case matches the filter '%s'; a pattern matches a whole name, so try '*WORD*'",
                        t->run.filter);
    return report->counts[CLI_CASE_PASSED] ? CLI_OK : cli_fail("every case was skipped");
}

static int run_kinds(const cli_args *args, const struct kind *only, tester *t, json_t *left_out) {
    const cli_test_report *report = &t->run.report;
    for (const struct kind *kind = kinds; kind < kinds_end; kind++) {
        if (only && kind != only)
            continue;
        if (kind->run)
            CLI_TRY(kind->run(args, t));
        else
            json_array_append_new(left_out, json_string(kind->name));
    }

    if (report->prints_lines && t->file_count) {
        cli_test_print_summary(report);
        for (size_t i = 0; i < json_array_size(left_out); i++)
            printf("left out: %s tests, which cannot be run yet\n",
                   json_string_value(json_array_get(left_out, i)));
    } else if (!report->prints_lines) {
        json_t *document = cli_test_json(report);
        json_object_set(document, "left_out", left_out);
        CLI_TRY(cli_print_json(document));
    }
    if (cli_has(args, "junit"))
        CLI_TRY(write_junit(report, cli_value(args, "junit")));
    return judge(args, t);
}

static int run(const cli_args *args) {
    const char *named = cli_value(args, "only"), *filter = cli_value(args, "filter");
    const struct kind *only = named ? kinds : NULL;
    while (only && strcmp(only->name, named) != 0)
        if (++only == kinds_end)
            return cli_usage_error(args, "--only takes host, kernel or system, not '%s'", named);
    if (only && !only->run)
        return cli_fail("%s tests cannot be run yet; --only host runs those of tiling and inference", named);
    if (filter && strchr(filter, '\n'))
        return cli_usage_error(args, "--filter takes one line, with colons between its patterns");

    tester t = {.run = {.filter = filter ? filter : "*", .timeout = DEFAULT_TIMEOUT}};
    if (!cli_number(args, "timeout", 1, MAX_TIMEOUT, &t.run.timeout))
        return CLI_USAGE;
    t.run.report = (cli_test_report){.prints_lines = !cli_has(args, "json"), .cases = json_array()};
    json_t *left_out = json_array();
    int status = run_kinds(args, only, &t, left_out);
    json_decref(left_out);
    json_decref(t.run.report.cases);
    return status;
}

static const cli_flag flags[] = {
    {"only", 0, "host|kernel|system", "run one kind of test"},
    {"filter", 0, "PATTERNS", "run the cases that match, as in GoogleTest: 'Tiling.*:*fp16*-*large*'"},
    {"timeout", 0, "SECONDS", "stop a case after this long (default: 10)"},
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
        "Builds each GoogleTest file for tiling and inference under FOLDER/tests/ut, and runs its cases. A case\n"
        "that crashes or loops stops no other. The exit status is 1 if a case fails, a file does not build, or\n"
        "no case passes. Kernel and system tests cannot be run yet.",
    .examples = "tilekey test ops-nn/norm/rms_norm --only host --with opbase --with asc-devkit\n"
                "tilekey test ops-math/math/abs --filter '*fp16*' --junit report.xml",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
