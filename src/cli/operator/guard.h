/* Outliving an imported operator's code. It runs in a child process, where trap.c writes down any crash,
 * exit, exception, loop or overflow, and the parent makes a finding of that at the author's own line. */
#ifndef TK_CLI_GUARD_H
#define TK_CLI_GUARD_H

#include <sys/types.h>

#include <tilekey/import.h>

#include "cli.h"
#include "trap.h"

#define CLI_FLAG_TIMEOUT                                                                                     \
    { "timeout", 0, "SECONDS", "for a folder: stop its code after this long (default 10; for a launch 300)" }

/* Goes on as a child process, and gives `options` its watcher. The parent never returns: it ends as the child
 * does, or reports its fault and ends with CLI_FAILED. Returns the exit status. */
int cli_guard(const cli_args *args, const char *folder, tk_import_options *options);

/* ---- For a guarded command that has children of its own ---- */

typedef struct cli_ward {
    pid_t id; /* 0 in the child, and before the first fork */
    cli_trap_record *record;
    cli_trap_rules rules;
} cli_ward;

/* One with the command's limits, and no process yet. */
cli_ward cli_ward_new(void);

/* Returns in both processes. False, with errno set, if there is no child. */
bool cli_ward_fork(cli_ward *ward);

/* Waits for the child to end, and gives its exit status. The record's `fatal` tells of any fault. */
int cli_ward_wait(cli_ward *ward);

void cli_report_fault(const cli_fault *fault, tk_diagnostic_fn *report, void *context);

#endif
