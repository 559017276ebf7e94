#include "guard.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drafts.h"

static tk_ward command = {.rules.before_ending = cli_abandon_drafts};
static const char *operator_folder;
static tk_import_options import_options; /* for telling the author's files from the checkouts' */

tk_ward cli_ward_new(void) {
    return (tk_ward){.rules = command.rules};
}

/* ---- Where a fault lies ---- */

/* A sweep meets the same frames thousands of times, and finding their lines takes a process. */
typedef struct place {
    uintptr_t offsets[TK_FAULT_MAX_FRAMES];
    tk_diagnostic found;
    struct place *next;
} place;

static void keep_place(void *context, const tk_diagnostic *placed) {
    tk_diagnostic *kept = context;
    *kept = (tk_diagnostic){.position = placed->position, .source_length = placed->source_length};
    if (placed->position.file)
        kept->position.file = cli_format("%s", placed->position.file);
    if (placed->source_line)
        kept->source_line =
            memcpy(cli_alloc(kept->source_length + 1, 1), placed->source_line, kept->source_length);
    if (placed->note)
        kept->note = cli_format("%s", placed->note);
}

static tk_diagnostic place_of(const tk_fault *fault) {
    static place *known;
    place sought = {.next = known};
    for (size_t i = 0; i < fault->frame_count; i++)
        sought.offsets[i] = fault->frames[i].offset;
    for (const place *each = known; each; each = each->next)
        if (memcmp(each->offsets, sought.offsets, sizeof sought.offsets) == 0)
            return each->found;

    tk_import_options options = import_options;
    options.on_diagnostic = keep_place;
    options.diagnostic_context = &sought.found;
    tk_import_report(operator_folder, &options, fault->frames, fault->frame_count, &(tk_diagnostic){0}, NULL);
    known = memcpy(cli_alloc(1, sizeof sought), &sought, sizeof sought);
    return sought.found;
}

void cli_report_fault(const tk_fault *fault, tk_diagnostic_fn *report, void *context) {
    tk_diagnostic found = place_of(fault);
    tk_fault_report(fault, &found, "--timeout SECONDS", report, context);
}

/* ---- The command ---- */

static void pass_on(int number) {
    if (command.id > 0)
        kill(command.id, number);
}

static _Noreturn void stand_guard(void) {
    for (size_t i = 0; i < TK_STOPPING_SIGNAL_COUNT; i++)
        signal(tk_stopping_signals[i], pass_on);
    int status = tk_ward_wait(&command);
    if (command.record->fatal.cause != TK_NO_FAULT) {
        if (isatty(STDERR_FILENO))
            fputs(CLI_CLEAR_LINE, stderr);
        cli_report_fault(&command.record->fatal, cli_print_diagnostic, NULL);
    }
    _exit(status);
}

int cli_guard(const cli_args *args, const char *folder, tk_import_options *options) {
    options->watcher.tell = tk_trap_tell;
    if (operator_folder)
        return CLI_OK;
    const char *seconds = cli_value(args, "timeout");
    if (!tk_ward_limit(&command, seconds))
        return cli_usage_error(args, "--timeout takes seconds, from 0.001 to %d, not '%s'",
                               TK_WARD_MOST_SECONDS, seconds);
    operator_folder = folder;
    import_options = (tk_import_options)TK_IMPORT_OPTIONS_INIT;
    import_options.checkouts = cli_values(args, "with", &import_options.checkout_count);
    if (!tk_ward_fork(&command))
        return cli_fail("cannot start a process for the operator: %s", strerror(errno));
    if (command.id > 0)
        stand_guard();
    return CLI_OK;
}
