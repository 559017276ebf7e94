#include "base/diagnostic.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

/* A long line is shown as a window around the caret. */
enum { WINDOW = 160, BEFORE_CARET = 100 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void add_position(tk_text *text, tk_position position) {
    if (!position.file)
        return;
    tk_text_add(text, "%s:", position.file);
    if (position.line)
        tk_text_add(text, "%" PRIu32 ":", position.line);
    if (position.line && position.column)
        tk_text_add(text, "%" PRIu32 ":", position.column);
    tk_text_add(text, " ");
}

static void add_excerpt(tk_text *text, const char *line, size_t length, uint32_t column) {
    while (length > 0 && (line[length - 1] == '\r' || line[length - 1] == '\n'))
        length--;
    size_t caret = column ? TK_MIN(column - 1, length) : 0;
    size_t start = length > WINDOW && caret > BEFORE_CARET ? caret - BEFORE_CARET : 0;
    size_t end = TK_MIN(start + WINDOW, length);

    char shown[WINDOW + 1];
    tk_printable(shown, sizeof shown, line + start, end - start);
    tk_text_add(text, "\n%s%s%s", start ? "..." : "", shown, end < length ? "..." : "");
    if (!column)
        return;

    /* Tabs are repeated, so the caret lines up at any tab width. */
    tk_text_add(text, "\n%s", start ? "   " : "");
    for (size_t i = 0; i < caret - start; i++)
        if (!continues_character(shown[i]))
            tk_text_add(text, "%c", shown[i] == '\t' ? '\t' : ' ');
    tk_text_add(text, "^");
}

static void add_details(tk_text *text, const tk_diagnostic *diagnostic) {
    if (diagnostic->source_line)
        add_excerpt(text, diagnostic->source_line, diagnostic->source_length, diagnostic->position.column);
    if (diagnostic->note)
        tk_text_add(text, "\nnote: %s", diagnostic->note);
}

static const char *severity_word(tk_severity severity) {
    return severity == TK_NOTE ? "note" : severity == TK_WARNING ? "warning" : "error";
}

size_t tk_diagnostic_format(const tk_diagnostic *diagnostic, char *out, size_t size) {
    if (size == 0)
        return 0;
    tk_text text = tk_text_in(out, size);
    add_position(&text, diagnostic->position);
    tk_text_add(&text, "%s: %s", severity_word(diagnostic->severity), diagnostic->message);
    if (diagnostic->name)
        tk_text_add(&text, " [%s]", diagnostic->name);
    add_details(&text, diagnostic);
    return tk_printable(out, size, out, text.length);
}

tk_diagnostic tk_diagnose(tk_message *room, const tk_lint *kind, tk_position position, const char *format,
                          va_list arguments) {
    vsnprintf(room->text, sizeof room->text, format, arguments);
    tk_diagnostic diagnostic = tk_diagnostic_of(kind, room->text, NULL);
    diagnostic.position = position;
    return diagnostic;
}

tk_status tk_report_failure(const tk_reporter *reporter, const tk_diagnostic *diagnostic, tk_status status,
                            tk_error *error) {
    tk_report(reporter, diagnostic);
    if (!error)
        return status;

    /* Whoever prints a tk_error says that it is one, so the message leaves that word out. */
    char message[sizeof error->message + 1];
    tk_text text = tk_text_in(message, sizeof message);
    add_position(&text, diagnostic->position);
    tk_text_add(&text, "%s", diagnostic->message);
    add_details(&text, diagnostic);
    return tk_error_set(error, status, "%s", message);
}
