/* tilekey test. Each kind of test has a runner, which adds its cases to one report. */
#ifndef TK_CLI_TEST_H
#define TK_CLI_TEST_H

#include <tilekey/import.h>

#include "cli.h"

typedef enum cli_case_verdict {
    CLI_CASE_PASSED,
    CLI_CASE_FAILED,
    CLI_CASE_CRASHED,
    CLI_CASE_TIMED_OUT,
    CLI_CASE_SKIPPED,
    CLI_CASE_NOT_BUILT,
    CLI_VERDICT_COUNT
} cli_case_verdict;

/* Where cases come from. */
typedef struct cli_test_file {
    const char *kind; /* as after --only */
    const char *name; /* within the operator's folder */
    const char *platform;
} cli_test_file;

typedef struct cli_test_case {
    const cli_test_file *file;
    const char *name; /* NULL for what befell the file as a whole */
    cli_case_verdict verdict;
    const char *cause;  /* unless it passed */
    const char *output; /* what it printed, or NULL */
    double seconds;
} cli_test_case;

/* ---- The report ---- */

typedef struct cli_test_report {
    bool prints_lines; /* as the cases come */
    json_t *cases;
    size_t counts[CLI_VERDICT_COUNT];
} cli_test_report;

void cli_test_add(cli_test_report *report, const cli_test_case *result);

bool cli_test_has_failures(const cli_test_report *report);
void cli_test_print_summary(const cli_test_report *report);
json_t *cli_test_json(const cli_test_report *report);
void cli_test_write_junit(const cli_test_report *report, FILE *stream);

/* ---- Running ---- */

typedef struct cli_test_run {
    const char *filter;    /* GoogleTest's patterns */
    uint64_t timeout;      /* in seconds, for each case of a program */
    uint64_t max_elements; /* of a tensor in a table */
    bool is_checked;
    cli_test_report report;
} cli_test_run;

/* Runs the cases of a program that tk_import_tests built. */
void cli_test_run_program(cli_test_run *run, const cli_test_file *file, const char *program,
                          const char *root);

/* Runs the rows of one of the folder's tables. The command must be guarded. */
void cli_test_run_table(cli_test_run *run, const cli_test_file *file, const char *folder, const char *golden,
                        const tk_import_options *options);

#endif
