/* An operator's golden.py as a sweep's reference. One Python process answers every case. */
#ifndef TK_CLI_GOLDEN_H
#define TK_CLI_GOLDEN_H

#include <sys/types.h>

#include <tilekey/sweep.h>

#include "cli.h"

/* It starts zeroed. */
typedef struct cli_golden {
    pid_t python;
    FILE *replies; /* a socket, which takes the requests too */
} cli_golden;

/* Runs the file with PYTHON, or else python3, and finds its function for `op`. Returns the exit status. Close
 * it even if this fails. */
int cli_golden_open(cli_golden *golden, const char *path, const tk_op *op);
void cli_golden_close(cli_golden *golden);

/* Its context is a cli_golden. */
tk_reference_fn cli_golden_run;

#endif
