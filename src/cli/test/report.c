/* The report of tilekey test: a line a case and a summary, or JSON, and JUnit's XML. */
#include <stdlib.h>
#include <string.h>

#include "test.h"

static const struct verdict {
    const char *name, *label, *phrase;
    const char *element; /* JUnit's */
} verdicts[CLI_VERDICT_COUNT] = {
    [CLI_CASE_PASSED] = {"passed", "ok", "passed", NULL},
    [CLI_CASE_FAILED] = {"failed", "FAILED", "failed", "failure"},
    [CLI_CASE_CRASHED] = {"crashed", "CRASHED", "crashed", "error"},
    [CLI_CASE_TIMED_OUT] = {"timed_out", "TIMED OUT", "timed out", "error"},
    [CLI_CASE_SKIPPED] = {"skipped", "skipped", "skipped", "skipped"},
    [CLI_CASE_NOT_BUILT] = {"not_built", "NOT BUILT", "not built", "error"},
};

enum { SHOWN_OUTPUT_LINES = 5 };

/* ---- Lines ---- */

static void print_indented(const char *text, const char *mark) {
    while (*(text += strspn(text, "\n"))) {
        int length = (int)strcspn(text, "\n");
        cli_print(stdout, "    %s%.*s\n", mark, length, text);
        text += length;
    }
}

static const char *last_lines(const char *text, size_t count) {
    const char *at = text + strlen(text);
    while (at > text && !(at[-1] == '\n' && *at && --count == 0))
        at--;
    return at;
}

void cli_test_add(cli_test_report *report, const cli_test_case *result) {
    const cli_test_file *file = result->file;
    bool has_passed = result->verdict == CLI_CASE_PASSED;
    const char *output = has_passed ? NULL : result->output;
    report->counts[result->verdict]++;
    json_array_append_new(report->cases,
                          json_pack("{ss so ss so ss so so sf}", "kind", file->kind, "file",
                                    cli_json_text(file->name), "platform", file->platform, "name",
                                    cli_json_text(result->name), "result", verdicts[result->verdict].name,
                                    "cause", cli_json_text(has_passed ? NULL : result->cause), "output",
                                    cli_json_text(output), "seconds", result->seconds));
    if (!report->prints_lines)
        return;
    cli_print(stdout, "%-10s %s\n", verdicts[result->verdict].label,
              result->name ? result->name : file->name);
    if (!has_passed && result->cause)
        print_indented(result->cause, "");
    if (output && result->verdict != CLI_CASE_SKIPPED)
        print_indented(last_lines(output, SHOWN_OUTPUT_LINES), "| ");
    fflush(stdout);
}

bool cli_test_has_failures(const cli_test_report *report) {
    return report->counts[CLI_CASE_PASSED] + report->counts[CLI_CASE_SKIPPED] <
           json_array_size(report->cases);
}

void cli_test_print_summary(const cli_test_report *report) {
    printf("%zu passed", report->counts[CLI_CASE_PASSED]);
    for (size_t i = CLI_CASE_PASSED + 1; i < CLI_VERDICT_COUNT; i++)
        if (report->counts[i])
            printf(", %zu %s", report->counts[i], verdicts[i].phrase);
    putchar('\n');
}

json_t *cli_test_json(const cli_test_report *report) {
    json_t *summary = json_object();
    for (size_t i = 0; i < CLI_VERDICT_COUNT; i++)
        json_object_set_new(summary, verdicts[i].name, json_integer((json_int_t)report->counts[i]));
    return json_pack("{sO so}", "cases", report->cases, "summary", summary);
}

/* ---- JUnit ---- */

static const char *field(const json_t *result, const char *name) {
    const char *text = json_string_value(json_object_get(result, name));
    return text ? text : "";
}

/* XML cannot hold control characters, U+FFFE or U+FFFF, even escaped. */
static void write_escaped(FILE *stream, const char *before, const char *text, size_t length) {
    char *printable = cli_alloc(length + 1, 1);
    tk_printable(printable, length + 1, text, length);
    fputs(before, stream);
    for (const char *at = printable; *at; at++) {
        if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            fputc('?', stream);
            at += 2;
        } else if (strchr("<>&\"", *at)) {
            fprintf(stream, "&#%d;", *at);
        } else {
            fputc(*at, stream);
        }
    }
    free(printable);
}

static void write_text(FILE *stream, const char *before, const char *text) {
    write_escaped(stream, before, text, strlen(text));
}

static void write_case(FILE *stream, const json_t *result) {
    const struct verdict *verdict = verdicts;
    while (strcmp(verdict->name, field(result, "result")) != 0)
        verdict++;
    const char *cause = field(result, "cause");
    write_text(stream, "    <testcase classname=\"", field(result, "file"));
    write_text(stream, "\" name=\"", field(result, *field(result, "name") ? "name" : "file"));
    fprintf(stream, "\" time=\"%.3f\"%s>\n", json_real_value(json_object_get(result, "seconds")),
            verdict->element ? "" : "/");
    if (!verdict->element)
        return;
    fprintf(stream, "      <%s type=\"%s\"", verdict->element, verdict->name);
    write_escaped(stream, " message=\"", cause, strcspn(cause, "\n"));
    write_text(stream, "\">", cause);
    fprintf(stream, "</%s>\n", verdict->element);
    write_text(stream, "      <system-out>", field(result, "output"));
    fputs("</system-out>\n    </testcase>\n", stream);
}

void cli_test_write_junit(const cli_test_report *report, FILE *stream) {
    const size_t *counts = report->counts;
    fprintf(
        stream,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"tilekey test\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
        json_array_size(report->cases), counts[CLI_CASE_FAILED],
        counts[CLI_CASE_CRASHED] + counts[CLI_CASE_TIMED_OUT] + counts[CLI_CASE_NOT_BUILT],
        counts[CLI_CASE_SKIPPED]);
    for (size_t i = 0; i < json_array_size(report->cases); i++)
        write_case(stream, json_array_get(report->cases, i));
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
