/* The findings of `check`: sifted, counted, and then shown as text, JSON or SARIF. */
#ifndef TK_CLI_FINDINGS_H
#define TK_CLI_FINDINGS_H

#include "settings.h"

typedef enum cli_report_form { CLI_REPORT_TEXT, CLI_REPORT_JSON, CLI_REPORT_SARIF } cli_report_form;

/* What the user asks for one kind of finding, and how many there have been. */
typedef struct cli_lint_state {
    bool is_off, has_severity;
    tk_severity severity;
    size_t counts[TK_ERROR + 1];
} cli_lint_state;

/* The findings that a repository has accepted, and those of this run in the same form. */
typedef struct cli_baseline {
    json_t *known;  /* a set of fingerprints */
    json_t *uses;   /* how often each fingerprint has come, before its number was added */
    json_t *record; /* NULL unless it is to be written */
} cli_baseline;

typedef struct cli_findings {
    cli_report_form form;
    const cli_settings *settings;
    cli_baseline baseline;
    size_t lint_count;
    cli_lint_state *lints; /* for each tk_lint_at, and one for any other */
    size_t by_severity[TK_ERROR + 1];
    size_t files, silenced, accepted;
    bool dropped_last; /* and so the notes that belong to it */
    json_t *results;   /* text is printed as it comes */

    struct cli_lines { /* the file of the last finding */
        char *path, *text;
        const char *at; /* where the line `number` starts */
        uint32_t number;
    } lines;
} cli_findings;

void cli_findings_open(cli_findings *findings, cli_report_form form, const cli_settings *settings);
void cli_findings_close(cli_findings *findings);

/* The index of a lint, or `lint_count`. */
size_t cli_findings_lint(const cli_findings *findings, const char *name);

void cli_findings_add(cli_findings *findings, const tk_diagnostic *given);

/* Prints the summary or the document. Returns the exit status of doing so. */
int cli_findings_print(cli_findings *findings);

const char *cli_severity_name(tk_severity severity);

/* ---- baseline.c: those that return int give the exit status ---- */

enum { CLI_FINGERPRINT_SIZE = 40 };

int cli_baseline_read(cli_baseline *baseline, const char *path);
int cli_baseline_write(const cli_baseline *baseline, const char *path);

/* Makes the fingerprint of a finding, from its file's path below the root and its line, which ends at a
 * newline. */
void cli_baseline_fingerprint(cli_baseline *baseline, const char *name, const char *file, const char *line,
                              char out[CLI_FINGERPRINT_SIZE]);

/* Whether the finding is known, or is being recorded. */
bool cli_baseline_accepts(cli_baseline *baseline, const char *name, const char *file,
                          const char *fingerprint);

/* ---- sarif.c ---- */

json_t *cli_sarif_result(const tk_diagnostic *diagnostic, const char *fingerprint);

/* Takes over `results`. */
json_t *cli_sarif_log(json_t *results);

#endif
