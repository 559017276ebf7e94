/* Reporting what is wrong, and putting into words why something is unknown. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "source/preprocess/unit.h"

enum { MESSAGE_SIZE = 1024, HEADERS_NAMED = 3 };

static const char *keep(tk_unit *unit, const char *text) {
    const char *copy = tk_unit_copy(unit, text, strlen(text) + 1, 1);
    return copy ? copy : "";
}

const char *tk_unit_format(tk_unit *unit, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return keep(unit, text);
}

const char *tk_unit_place(tk_unit *unit, tk_location location) {
    tk_position position = tk_file_position(unit->workspace, location);
    return tk_unit_format(unit, "%s:%" PRIu32, position.file, position.line);
}

/* ---- Reports ---- */

void tk_unit_pass_on(void *context, const tk_diagnostic *given) {
    tk_unit *unit = context;
    tk_diagnostic diagnostic = *given;
    tk_file_quote(unit->workspace, &diagnostic);
    if (tk_unit_ok(unit))
        tk_report(&TK_REPORTER(unit->options), &diagnostic);
}

tk_options tk_unit_options(tk_unit *unit) {
    return (tk_options){
        .allocator = unit->options->allocator, .on_diagnostic = tk_unit_pass_on, .diagnostic_context = unit};
}

void tk_unit_report(tk_unit *unit, tk_finding finding, const char *format, ...) {
    /* Once reading has failed, what is left of the text would only give false findings. */
    if (!tk_unit_step(unit, MESSAGE_SIZE))
        return;
    tk_message room;
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic diagnostic = tk_diagnose(
        &room, finding.lint, tk_file_position(unit->workspace, finding.location), format, arguments);
    va_end(arguments);
    diagnostic.note = finding.note;
    if (finding.is_ignored_by_vendor)
        diagnostic.severity = TK_MIN(diagnostic.severity, TK_WARNING);
    tk_file_quote(unit->workspace, &diagnostic);
    if (!finding.verdict || finding.verdict->status != TK_OK) {
        tk_report(&TK_REPORTER(unit->options), &diagnostic);
        return;
    }
    tk_error error;
    finding.verdict->status = tk_report_failure(&TK_REPORTER(unit->options), &diagnostic, TK_INVALID, &error);
    finding.verdict->message = keep(unit, error.message);
}

/* ---- Causes ---- */

const char *tk_unit_explain_branch(tk_unit *unit, const tk_branch *branch) {
    char buffer[MESSAGE_SIZE];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    tk_text_add(&text, "the branch at %s, which depends on", tk_unit_place(unit, branch->location));
    for (size_t i = 0; i < branch->name_count; i++)
        tk_text_add(&text, "%s -D%s", i ? "," : "", branch->names[i]->text);
    if (tk_branch_tests_chip(branch) && !unit->options->platform)
        tk_text_add(&text, " (name a chip with --platform)");
    return keep(unit, buffer);
}

bool tk_branch_tests_chip(const tk_branch *branch) {
    for (size_t i = 0; branch && i < branch->name_count; i++)
        if (branch->names[i]->is_chip_macro)
            return true;
    return false;
}

/* Names the last few before the use in its own file. A name tends to come from one of those, so other files'
 * are named only if it has none. */
static void add_missing_headers(tk_unit *unit, const tk_token *use, tk_text *text) {
    const tk_file *file = use ? tk_file_at(unit->workspace, use->location) : unit->root;
    size_t index = use ? (size_t)(use - unit->tokens.items) : SIZE_MAX;
    const char *named[HEADERS_NAMED];
    size_t count = 0;
    for (int elsewhere = 0; elsewhere <= 1 && !count && tk_unit_step(unit, unit->missing.count); elsewhere++)
        for (size_t i = unit->missing.count; i-- > 0 && count < HEADERS_NAMED;) {
            tk_missing_header header = unit->missing.items[i];
            bool is_new =
                header.token <= index && (header.location - file->start > file->length) == elsewhere;
            for (size_t j = 0; is_new && j < count; j++)
                is_new = strcmp(named[j], header.name) != 0;
            if (!is_new)
                continue;
            tk_text_add(text, "%s \"%s\" (%s)", count ? " or" : "it may be in", header.name,
                        tk_unit_place(unit, header.location));
            named[count++] = header.name;
        }
    if (count)
        tk_text_add(text, ", which was not found: name its checkout with --with, or its folder with -I");
}

const char *tk_unit_excuse(tk_unit *unit, const tk_symbol *symbol, const tk_token *use) {
    if (symbol->skipped_in)
        return tk_unit_format(unit, "it is in %s", tk_unit_explain_branch(unit, symbol->skipped_in));
    char buffer[MESSAGE_SIZE];
    tk_text text = tk_text_in(buffer, sizeof buffer);
    add_missing_headers(unit, use, &text);
    const tk_branch *branch = unit->workspace->words[W_INCLUDE]->skipped_in;
    if (branch && !text.length)
        tk_text_add(&text, "it may be included by %s", tk_unit_explain_branch(unit, branch));
    return text.length ? keep(unit, buffer) : NULL;
}

const char *tk_unit_excuse_macro(tk_unit *unit, int word) {
    return tk_unit_excuse(unit, unit->workspace->words[word], NULL);
}

const char *tk_unit_explain(tk_unit *unit, tk_cause cause) {
    const char *excuse =
        cause.is_unknown_name ? tk_unit_excuse(unit, cause.token->symbol, cause.token) : NULL;
    return tk_unit_format(unit, "%s: %s '%s'%s%s", tk_unit_place(unit, cause.token->location), cause.what,
                          cause.token->symbol->text, excuse ? "; " : "", excuse ? excuse : "");
}

bool tk_unit_is_news(tk_unit *unit, const char *topic) {
    tk_name *entry = tk_names_enter(&unit->topics, &unit->arena.allocator, topic, strlen(topic));
    if (!tk_workspace_got(unit->workspace, entry) || entry->value)
        return false;
    entry->value = unit;
    return true;
}

void tk_unit_report_cause(tk_unit *unit, tk_cause cause, const char *subject, tk_verdict *verdict) {
    bool has_failed = verdict && verdict->status != TK_OK;
    if (cause.is_unknown_name && !tk_unit_is_news(unit, cause.token->symbol->text) &&
        (has_failed || !verdict))
        return;
    const char *excuse =
        cause.is_unknown_name ? tk_unit_excuse(unit, cause.token->symbol, cause.token) : NULL;
    if (excuse && has_failed)
        return;
    tk_finding finding = {excuse ? TK_FINDING(UNRESOLVED) : TK_FINDING(BAD_CONSTANT), cause.token->location,
                          excuse, .verdict = verdict};
    if (!excuse && cause.is_unknown_name) {
        finding.lint = TK_FINDING(UNKNOWN_CONSTANT);
        finding.note = "define it, include its header, or give it with -D";
    }
    tk_unit_report(unit, finding, "cannot work out %s: %s '%s'", subject, cause.what,
                   cause.token->symbol->text);
}

tk_verdict tk_unit_absence(tk_unit *unit, const char *what, int word) {
    const char *excuse = tk_unit_excuse_macro(unit, word);
    return (tk_verdict){TK_NOT_FOUND, tk_unit_format(unit, "%s has no %s%s%s", unit->root->shown, what,
                                                     excuse ? "; " : "", excuse ? excuse : "")};
}
