/* Handing findings to the caller. */
#ifndef TK_BASE_DIAGNOSTIC_H
#define TK_BASE_DIAGNOSTIC_H

#include <stdarg.h>

#include <tilekey/findings.h>

typedef struct tk_reporter {
    tk_diagnostic_fn *callback; /* may be NULL */
    void *context;
} tk_reporter;

/* From a pointer to any option struct. */
#define TK_REPORTER(options) ((tk_reporter){(options)->on_diagnostic, (options)->diagnostic_context})

static inline void tk_report(const tk_reporter *reporter, const tk_diagnostic *diagnostic) {
    if (reporter->callback)
        reporter->callback(reporter->context, diagnostic);
}

/* Reports `diagnostic`, makes its formatted text the message of `error`, and returns `status`. */
tk_status tk_report_failure(const tk_reporter *reporter, const tk_diagnostic *diagnostic, tk_status status,
                            tk_error *error);

/* Room for the message of a finding. */
typedef struct tk_message {
    char text[1536];
} tk_message;

/* A finding whose message is formatted into `room`. */
tk_diagnostic tk_diagnose(tk_message *room, const tk_lint *kind, tk_position position, const char *format,
                          va_list arguments) TK_PRINTF(4, 0);

#endif
