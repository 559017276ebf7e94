#include "findings.h"

#include <stdlib.h>
#include <string.h>

void cli_findings_open(cli_findings *findings, cli_report_form form) {
    *findings = (cli_findings){.form = form, .results = json_array()};
    while (tk_lint_at(findings->lint_count))
        findings->lint_count++;
    findings->disabled = cli_alloc(findings->lint_count + 1, sizeof *findings->disabled);
    findings->counts = cli_alloc(findings->lint_count + 1, sizeof *findings->counts);
}

void cli_findings_close(cli_findings *findings) {
    free(findings->disabled);
    free(findings->counts);
    json_decref(findings->results);
}

size_t cli_findings_lint(const cli_findings *findings, const char *name) {
    size_t index = 0;
    while (index < findings->lint_count && strcmp(tk_lint_at(index)->name, name) != 0)
        index++;
    return index;
}

const char *cli_severity_name(tk_severity severity) {
    return severity == TK_ERROR ? "error" : severity == TK_WARNING ? "warning" : "note";
}

static json_t *json_finding(const tk_diagnostic *diagnostic) {
    tk_position at = diagnostic->position;
    return json_pack("{ss so so so so so so}", "severity", cli_severity_name(diagnostic->severity), "name",
                     cli_json_text(diagnostic->name), "message", cli_json_text(diagnostic->message), "note",
                     cli_json_text(diagnostic->note), "file", cli_json_text(at.file), "line",
                     at.line ? json_integer(at.line) : json_null(), "column",
                     at.column ? json_integer(at.column) : json_null());
}

void cli_findings_add(cli_findings *findings, const tk_diagnostic *diagnostic) {
    size_t index = cli_findings_lint(findings, diagnostic->name);
    if (findings->disabled[index])
        return;
    findings->by_severity[diagnostic->severity]++;
    /* A note under an error's name only points at that error's other half. */
    findings->counts[index] +=
        index == findings->lint_count || diagnostic->severity >= tk_lint_at(index)->severity;
    if (findings->form == CLI_REPORT_TEXT)
        cli_print_diagnostic(NULL, diagnostic);
    else
        json_array_append_new(findings->results, findings->form == CLI_REPORT_JSON
                                                     ? json_finding(diagnostic)
                                                     : cli_sarif_result(diagnostic));
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const cli_findings *findings) {
    const size_t *counts = findings->by_severity;
    for (int severity = TK_ERROR; severity >= TK_NOTE; severity--)
        for (size_t i = 0; i < findings->lint_count; i++)
            if (findings->counts[i] && tk_lint_at(i)->severity == (tk_severity)severity)
                printf("%6zu  %-8s %s\n", findings->counts[i], cli_severity_name(tk_lint_at(i)->severity),
                       tk_lint_at(i)->name);
    printf("%zu file%s checked: %zu error%s, %zu warning%s, %zu note%s\n", findings->files,
           plural(findings->files), counts[TK_ERROR], plural(counts[TK_ERROR]), counts[TK_WARNING],
           plural(counts[TK_WARNING]), counts[TK_NOTE], plural(counts[TK_NOTE]));
}

int cli_findings_print(cli_findings *findings) {
    if (findings->form == CLI_REPORT_TEXT) {
        print_summary(findings);
        return CLI_OK;
    }
    if (findings->form == CLI_REPORT_SARIF)
        return cli_print_json(cli_sarif_log(json_incref(findings->results)));
    const size_t *counts = findings->by_severity;
    return cli_print_json(json_pack("{sI sI sI sI sO}", "files", (json_int_t)findings->files, "errors",
                                    (json_int_t)counts[TK_ERROR], "warnings", (json_int_t)counts[TK_WARNING],
                                    "notes", (json_int_t)counts[TK_NOTE], "diagnostics", findings->results));
}
