/* Running a command as a ward, so that it outlives an imported operator's code and names the line of a fault.
 */
#ifndef TK_CLI_GUARD_H
#define TK_CLI_GUARD_H

#include <tilekey/import.h>

#include "cli.h"
#include "guard/ward.h"

#define CLI_FLAG_TIMEOUT                                                                                     \
    { "timeout", 0, "SECONDS", "for a folder: stop its code after this long (default 10; for a launch 300)" }

/* Goes on as a child process, and gives `options` its watcher. The parent never returns: it ends as the child
 * does, or reports its fault and ends with CLI_FAILED. Returns the exit status. */
int cli_guard(const cli_args *args, const char *folder, tk_import_options *options);

/* ---- For a guarded command that has children of its own ---- */

/* One with the command's limits, and no process yet. */
tk_ward cli_ward_new(void);

void cli_report_fault(const tk_fault *fault, tk_diagnostic_fn *report, void *context);

#endif
