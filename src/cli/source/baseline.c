/* Fingerprints of findings, and the file that lists those which a repository has accepted.
 *
 *     {"version": 1, "findings": {"PATH": {"FINGERPRINT": "NAME"}}}
 *
 * A fingerprint is of the finding's name, its file, and its line's text without the spaces. It ends in ":N",
 * for the Nth such finding. So it outlasts edits elsewhere in the file, reformatting, and new wording of the
 * message. Stored baselines depend on all this. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "findings.h"
#include "operator/drafts.h"

void cli_baseline_fingerprint(cli_baseline *baseline, const char *name, const char *file, const char *line,
                              char out[CLI_FINGERPRINT_SIZE]) {
    uint64_t fingerprint = tk_fingerprint(tk_fingerprint(0, name, strlen(name) + 1), file, strlen(file) + 1);
    for (; *line && *line != '\n'; line++)
        fingerprint = tk_fingerprint(fingerprint, line, !isspace((unsigned char)*line));
    int length = snprintf(out, CLI_FINGERPRINT_SIZE, "%016" PRIx64, fingerprint);
    json_int_t uses = json_integer_value(json_object_get(baseline->uses, out)) + 1;
    json_object_set_new(baseline->uses, out, json_integer(uses));
    snprintf(out + length, CLI_FINGERPRINT_SIZE - (size_t)length, ":%lld", (long long)uses);
}

bool cli_baseline_accepts(cli_baseline *baseline, const char *name, const char *file,
                          const char *fingerprint) {
    if (!baseline->record)
        return json_object_get(baseline->known, fingerprint) != NULL;
    json_t *path = cli_json_text(file);
    if (!json_object_get(baseline->record, json_string_value(path)))
        json_object_set_new(baseline->record, json_string_value(path), json_object());
    json_object_set_new(json_object_get(baseline->record, json_string_value(path)), fingerprint,
                        json_string(name));
    json_decref(path);
    return true;
}

int cli_baseline_read(cli_baseline *baseline, const char *path) {
    json_t *document = cli_load_versioned(path), *files = json_object_get(document, "findings"), *findings;
    if (!document)
        return CLI_FAILED;
    const char *file;
    bool is_sound = json_is_object(files);
    json_object_foreach(files, file, findings) is_sound =
        is_sound && json_object_update(baseline->known, findings) == 0;
    json_decref(document);
    return is_sound ? CLI_OK : cli_fail("%s is not a baseline; make one with --write-baseline", path);
}

int cli_baseline_write(const cli_baseline *baseline, const char *path) {
    json_t *document = json_pack("{si sO}", "version", 1, "findings", baseline->record);
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_SORT_KEYS);
    tk_draft *draft;
    tk_error error;
    tk_status status = cli_open_draft(path, &draft, &error);
    if (status == TK_OK) {
        tk_draft_write(draft, text, strlen(text));
        tk_draft_write(draft, "\n", 1);
        status = cli_commit_drafts(&error);
    }
    cli_close_drafts();
    free(text);
    json_decref(document);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}
