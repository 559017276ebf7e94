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

/* ---- Positions ---- */

/* Gives `finding` to `then` at its line in the source. */
static void place(const tk_grid *grid, const tk_diagnostic *finding, const tk_reporter *then) {
    const tk_locator *locator = &grid->locator;
    if (finding->position.file || finding->position.line == 0) {
        tk_report(then, finding);
        return;
    }
    uintptr_t address =
        locator->code + (uintptr_t)(int32_t)(finding->position.line - (uint32_t)locator->code);
    tk_diagnostic unplaced = *finding;
    unplaced.position.line = 0;
    if (locator->place) /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only looked up. */
        locator->place(locator->context, (const void *)address, &unplaced, then);
    else
        tk_report(then, &unplaced);
}

static void take_line(void *line, const tk_diagnostic *finding) {
    *(uint32_t *)line = finding->position.line;
}

uint32_t tk_source_line(const tk_grid *grid, uint32_t recorded) {
    if (!grid->lines) /* then a kernel that acts as on the device has no lines */
        return grid->checker && grid->checker->sees_pointers ? 0 : recorded;
    size_t slot = recorded % TK_KNOWN_LINES, tried = 0;
    while (grid->lines[slot].recorded != recorded && grid->lines[slot].recorded != 0 &&
           ++tried < TK_KNOWN_LINES)
        slot = (slot + 1) % TK_KNOWN_LINES;
    tk_known_line *known = &grid->lines[slot];
    if (known->recorded != recorded) {
        known->recorded = recorded;
        place(grid, &(tk_diagnostic){.message = "", .position.line = recorded},
              &(tk_reporter){.callback = take_line, .context = &known->line});
    }
    return known->line;
}

/* ---- Findings ---- */

typedef struct failing {
    const tk_reporter *reporter; /* may be NULL */
    tk_status status;
    tk_error *error;
} failing;

static void finish_failing(void *context, const tk_diagnostic *finding) {
    const failing *failure = context;
    if (failure->reporter)
        tk_report(failure->reporter, finding);
    fail_with(finding, failure->status, failure->error);
}

static tk_status place_failure(const tk_grid *grid, const tk_diagnostic *finding, failing failure) {
    place(grid, finding, &(tk_reporter){.callback = finish_failing, .context = &failure});
    return failure.status;
}

tk_status tk_grid_fault(const tk_grid *grid, const tk_diagnostic *finding, tk_error *error) {
    return place_failure(grid, finding,
                         (failing){grid->checked ? &grid->reporter : NULL, TK_KERNEL_FAULT, error});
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
    return core->status =
               place_failure(core->grid, &finding,
                             (failing){NULL, status == TK_OK ? TK_KERNEL_FAULT : status, &core->error});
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
    place(core->grid, &finding, &core->grid->reporter);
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
