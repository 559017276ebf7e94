#include "findings.h"

#include <stdlib.h>
#include <string.h>

void cli_findings_open(cli_findings *findings, cli_report_form form, const cli_settings *settings) {
    *findings = (cli_findings){.form = form,
                               .settings = settings,
                               .baseline = {.known = json_object(), .uses = json_object()},
                               .results = json_array()};
    while (tk_lint_at(findings->lint_count))
        findings->lint_count++;
    findings->lints = cli_alloc(findings->lint_count + 1, sizeof *findings->lints);
}

void cli_findings_close(cli_findings *findings) {
    free(findings->lints);
    free(findings->lines.path);
    free(findings->lines.text);
    json_decref(findings->baseline.known);
    json_decref(findings->baseline.uses);
    json_decref(findings->baseline.record);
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

static json_t *json_finding(const tk_diagnostic *diagnostic, const char *fingerprint) {
    tk_position at = diagnostic->position;
    return json_pack("{ss so so so so so so ss}", "severity", cli_severity_name(diagnostic->severity), "name",
                     cli_json_text(diagnostic->name), "message", cli_json_text(diagnostic->message), "note",
                     cli_json_text(diagnostic->note), "file", cli_json_text(at.file), "line",
                     at.line ? json_integer(at.line) : json_null(), "column",
                     at.column ? json_integer(at.column) : json_null(), "fingerprint", fingerprint);
}

/* ---- Comments that silence ---- */

/* The start of a line of a file, or "". */
static const char *line_at(struct cli_lines *lines, const char *path, uint32_t number) {
    if (!lines->path || strcmp(lines->path, path) != 0) {
        size_t length;
        free(lines->path);
        free(lines->text);
        lines->path = cli_format("%s", path);
        lines->text = cli_read_file(path, &length);
        lines->at = NULL;
    }
    if (!lines->at || number < lines->number) {
        lines->at = lines->text;
        lines->number = 1;
    }
    for (; lines->at && lines->number < number; lines->number++)
        lines->at = (lines->at = strchr(lines->at, '\n')) ? lines->at + 1 : NULL;
    return lines->at && number ? lines->at : "";
}

static bool starts_comment(const char *text) {
    return strncmp(text, "//", 2) == 0 || strncmp(text, "/*", 2) == 0 || strncmp(text, "--", 2) == 0;
}

/* Whether a line has a comment such as "tilekey: ignore NAME, NAME because...". */
static bool silences(const char *line, const char *name) {
    const char *end = strchrnul(line, '\n'),
               *at = memmem(line, (size_t)(end - line), "tilekey:", strlen("tilekey:"));
    while (at && line < at && !starts_comment(line))
        line++;
    if (!at || line == at)
        return false;
    at += strlen("tilekey:");
    at += strspn(at, " \t");
    if (strncmp(at, "ignore", strlen("ignore")) != 0)
        return false;
    for (at += strlen("ignore");; at++) {
        at += strspn(at, " \t");
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz-");
        if (length == strlen(name) && strncmp(at, name, length) == 0)
            return true;
        at += length + strspn(at + length, " \t");
        if (*at != ',')
            return false;
    }
}

/* ---- Sifting ---- */

static bool is_dropped(cli_findings *findings, const tk_diagnostic *diagnostic, char *fingerprint) {
    tk_position at = diagnostic->position;
    const char *path = at.file ? at.file : "",
               *above = line_at(&findings->lines, path, at.line ? at.line - 1 : 0);
    const char *line = line_at(&findings->lines, path, at.line);
    char *quoted = cli_format("%.*s", (int)diagnostic->source_length,
                              diagnostic->source_line ? diagnostic->source_line : "");
    line = findings->lines.text ? line : quoted;
    char *file = cli_settings_relative(findings->settings, path);
    bool is_silenced = silences(line, diagnostic->name) ||
                       (starts_comment(above + strspn(above, " \t")) && silences(above, diagnostic->name));
    if (!is_silenced)
        cli_baseline_fingerprint(&findings->baseline, diagnostic->name, file, line, fingerprint);
    bool is_accepted = !is_silenced && diagnostic->severity > TK_NOTE &&
                       cli_baseline_accepts(&findings->baseline, diagnostic->name, file, fingerprint);
    findings->silenced += is_silenced;
    findings->accepted += is_accepted;
    free(file);
    free(quoted);
    return is_silenced || is_accepted;
}

void cli_findings_add(cli_findings *findings, const tk_diagnostic *given) {
    size_t index = cli_findings_lint(findings, given->name);
    cli_lint_state *lint = &findings->lints[index];
    /* A note under an error's name only points at that error's other half. */
    bool is_other_half =
        given->severity == TK_NOTE && index < findings->lint_count && tk_lint_at(index)->severity != TK_NOTE;
    tk_diagnostic diagnostic = *given;
    if (lint->has_severity && !is_other_half)
        diagnostic.severity = lint->severity;
    char fingerprint[CLI_FINGERPRINT_SIZE];
    findings->dropped_last = lint->is_off || (is_other_half && findings->dropped_last) ||
                             (!is_other_half && given->position.file &&
                              cli_settings_exclude(findings->settings, given->position.file)) ||
                             is_dropped(findings, &diagnostic, fingerprint);
    if (findings->dropped_last)
        return;
    findings->by_severity[diagnostic.severity]++;
    lint->counts[diagnostic.severity] += !is_other_half;
    if (findings->form == CLI_REPORT_TEXT)
        cli_print_diagnostic(NULL, &diagnostic);
    else
        json_array_append_new(findings->results, findings->form == CLI_REPORT_JSON
                                                     ? json_finding(&diagnostic, fingerprint)
                                                     : cli_sarif_result(&diagnostic, fingerprint));
}

/* ---- Showing ---- */

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const cli_findings *findings) {
    const size_t *counts = findings->by_severity;
    for (int severity = TK_ERROR; severity >= TK_NOTE; severity--)
        for (size_t i = 0; i < findings->lint_count; i++)
            if (findings->lints[i].counts[severity])
                printf("%6zu  %-8s %s\n", findings->lints[i].counts[severity],
                       cli_severity_name((tk_severity)severity), tk_lint_at(i)->name);
    printf("%zu file%s checked: %zu error%s, %zu warning%s, %zu note%s\n", findings->files,
           plural(findings->files), counts[TK_ERROR], plural(counts[TK_ERROR]), counts[TK_WARNING],
           plural(counts[TK_WARNING]), counts[TK_NOTE], plural(counts[TK_NOTE]));
    if (findings->accepted || findings->silenced)
        printf("not shown: %zu in the baseline, %zu silenced by comments\n", findings->accepted,
               findings->silenced);
}

int cli_findings_print(cli_findings *findings) {
    if (findings->form == CLI_REPORT_TEXT) {
        print_summary(findings);
        return CLI_OK;
    }
    if (findings->form == CLI_REPORT_SARIF)
        return cli_print_json(cli_sarif_log(json_incref(findings->results)));
    const size_t *counts = findings->by_severity;
    return cli_print_json(json_pack("{sI sI sI sI sI sI sO}", "files", (json_int_t)findings->files, "errors",
                                    (json_int_t)counts[TK_ERROR], "warnings", (json_int_t)counts[TK_WARNING],
                                    "notes", (json_int_t)counts[TK_NOTE], "in_baseline",
                                    (json_int_t)findings->accepted, "silenced",
                                    (json_int_t)findings->silenced, "diagnostics", findings->results));
}
