/* Turning a broken rule into a message: where, which block, which call, what, and what to do. */
#include "core/findings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"
#include "core/check/checker.h"

enum { MESSAGE_SIZE = 1024 };

static tk_status fail_with(const tk_diagnostic *finding, tk_status status, tk_error *error) {
    char message[sizeof error->message];
    tk_text text = tk_text_in(message, sizeof message);
    if (finding->position.file)
        tk_text_add(&text, "%s:%" PRIu32 ": ", finding->position.file, finding->position.line);
    tk_text_add(&text, "%s", finding->message);
    if (finding->name)
        tk_text_add(&text, " [%s]", finding->name);
    if (finding->note)
        tk_text_add(&text, "\nnote: %s", finding->note);
    return TK_FAIL(error, status, "%s", message);
}

tk_status tk_grid_fault(const tk_grid *grid, const tk_diagnostic *finding, tk_error *error) {
    if (grid->checked)
        tk_report(&grid->reporter, finding);
    return fail_with(finding, TK_KERNEL_FAULT, error);
}

/* The result points into `message`. A kernel's own finding has no `call`. */
TK_PRINTF(4, 0)
static tk_diagnostic describe(const tk_core *core, const char *call, char message[MESSAGE_SIZE],
                              const char *format, va_list arguments) {
    tk_text text = tk_text_in(message, MESSAGE_SIZE);
    tk_text_add(&text, "block %" PRIu32 ": ", core->block);
    if (call)
        tk_text_add(&text, "%s: ", call);
    vsnprintf(message + text.length, MESSAGE_SIZE - text.length, format, arguments);
    return (tk_diagnostic){.severity = TK_ERROR, .message = message, .position = core->position};
}

bool tk_call_fault(tk_core *core, const tk_lint *kind, const char *remedy, const char *format, ...) {
    if (core->status != TK_OK)
        return false;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic finding = describe(core, core->call, message, format, arguments);
    va_end(arguments);
    finding.name = kind->name;
    finding.note = remedy;
    core->status = tk_grid_fault(core->grid, &finding, &core->error);
    return false;
}

tk_status tk_core_fail(tk_core *core, tk_status status, const char *format, ...) {
    if (core->status != TK_OK)
        return core->status;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic finding = describe(core, NULL, message, format, arguments);
    va_end(arguments);
    return core->status = fail_with(&finding, status == TK_OK ? TK_KERNEL_FAULT : status, &core->error);
}

bool tk_call_out_of_memory(tk_core *core) {
    if (core->status == TK_OK)
        core->status = TK_FAIL_NO_MEMORY(&core->error);
    return false;
}

TK_PRINTF(5, 0)
static void warn(tk_core *core, const char *call, const char *name, const char *remedy, const char *format,
                 va_list arguments) {
    if (!core->checked || core->status != TK_OK || !tk_checker_first_warning(core, name))
        return;
    char message[MESSAGE_SIZE];
    tk_diagnostic finding = describe(core, call, message, format, arguments);
    finding.severity = TK_WARNING;
    finding.name = name;
    finding.note = remedy;
    tk_report(&core->grid->reporter, &finding);
}

void tk_call_warn(tk_core *core, const tk_lint *kind, const char *remedy, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(core, core->call, kind->name, remedy, format, arguments);
    va_end(arguments);
}

void tk_core_warn(tk_core *core, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn(core, NULL, name, NULL, format, arguments);
    va_end(arguments);
}
