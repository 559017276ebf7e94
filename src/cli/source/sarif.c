/* Findings as SARIF 2.1.0, which code review tools read. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "findings.h"

static json_t *uri_of(const char *path) {
    char *uri = cli_alloc(strlen("file://") + 3 * strlen(path) + 1, 1), *end = uri;
    if (path[0] == '/')
        end = stpcpy(end, "file://");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end += (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? sprintf(end, "%c", *at)
                                                                    : sprintf(end, "%%%02X", *at);
    json_t *json = json_string(uri);
    free(uri);
    return json;
}

/* SARIF counts characters where we count bytes. */
static json_int_t column_of(const tk_diagnostic *diagnostic) {
    json_int_t column = diagnostic->position.column;
    for (size_t i = 0; i + 1 < diagnostic->position.column && i < diagnostic->source_length; i++)
        column -= ((unsigned char)diagnostic->source_line[i] & 0xC0) == 0x80;
    return column;
}

static json_t *location_of(const tk_diagnostic *diagnostic) {
    tk_position at = diagnostic->position;
    json_t *place = json_pack("{s{so}}", "artifactLocation", "uri", uri_of(at.file));
    /* Code scanning needs a line even of a finding about a whole file. */
    json_object_set_new(place, "region",
                        json_pack("{sI so*}", "startLine", (json_int_t)(at.line ? at.line : 1), "startColumn",
                                  at.column ? json_integer(column_of(diagnostic)) : NULL));
    return json_pack("[{so}]", "physicalLocation", place);
}

/* In a message, square brackets would make a link. */
static json_t *message_of(const tk_diagnostic *diagnostic) {
    char *text = cli_format("%s%s%s", diagnostic->message, diagnostic->note ? "\n" : "",
                            diagnostic->note ? diagnostic->note : "");
    char *escaped = cli_alloc(2 * strlen(text) + 1, 1), *end = escaped;
    for (const char *at = text; *at; *end++ = *at++)
        if (*at == '[' || *at == ']')
            *end++ = '\\';
    json_t *message = json_pack("{so}", "text", cli_json_text(escaped));
    free(text);
    free(escaped);
    return message;
}

json_t *cli_sarif_result(const tk_diagnostic *diagnostic, const char *fingerprint) {
    return json_pack("{so ss so so* s{ss}}", "ruleId", cli_json_text(diagnostic->name), "level",
                     cli_severity_name(diagnostic->severity), "message", message_of(diagnostic), "locations",
                     diagnostic->position.file ? location_of(diagnostic) : NULL, "partialFingerprints",
                     "tilekey/v1", fingerprint);
}

json_t *cli_sarif_log(json_t *results) {
    json_t *rules = json_array();
    const tk_lint *lint;
    for (size_t i = 0; (lint = tk_lint_at(i)); i++)
        json_array_append_new(rules, json_pack("{ss s{ss} s{ss}}", "id", lint->name, "shortDescription",
                                               "text", lint->summary, "defaultConfiguration", "level",
                                               cli_severity_name(lint->severity)));
    json_t *run =
        json_pack("{s{s{ss ss so}} ss so}", "tool", "driver", "name", "tilekey", "version", tk_version(),
                  "rules", rules, "columnKind", "unicodeCodePoints", "results", results);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json", "version",
                     "2.1.0", "runs", run);
}
