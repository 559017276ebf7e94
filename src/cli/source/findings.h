/* The findings of `check`: counted, and then shown as text, JSON or SARIF. */
#ifndef TK_CLI_FINDINGS_H
#define TK_CLI_FINDINGS_H

#include <tilekey/source.h>

#include "cli.h"

typedef enum cli_report_form { CLI_REPORT_TEXT, CLI_REPORT_JSON, CLI_REPORT_SARIF } cli_report_form;

typedef struct cli_findings {
    cli_report_form form;
    size_t lint_count;
    bool *disabled; /* for each tk_lint_at */
    size_t *counts; /* likewise */
    size_t by_severity[TK_ERROR + 1];
    size_t files;
    json_t *results; /* text is printed as it comes */
} cli_findings;

void cli_findings_open(cli_findings *findings, cli_report_form form);
void cli_findings_close(cli_findings *findings);

/* The index of a lint, or `lint_count`. */
size_t cli_findings_lint(const cli_findings *findings, const char *name);

void cli_findings_add(cli_findings *findings, const tk_diagnostic *diagnostic);

/* Prints the summary or the document. Returns the exit status of doing so. */
int cli_findings_print(cli_findings *findings);

const char *cli_severity_name(tk_severity severity);

/* ---- sarif.c ---- */

json_t *cli_sarif_result(const tk_diagnostic *diagnostic);

/* Takes over `results`. */
json_t *cli_sarif_log(json_t *results);

#endif
