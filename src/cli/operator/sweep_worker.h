/* The process in which a sweep tries an imported operator's cases. One serves until it meets a fault, so a
 * case costs no fork, and the sweep's own memory is never within the operator's reach. */
#ifndef TK_CLI_SWEEP_WORKER_H
#define TK_CLI_SWEEP_WORKER_H

#include <tilekey/sweep.h>

#include "guard.h"

typedef struct cli_worker {
    tk_ward ward;
    int socket;
} cli_worker;

cli_worker cli_worker_new(void);

/* As a sweep's `isolate`. */
tk_status cli_worker_run(cli_worker *worker, const tk_sweep_job *job, tk_error *error);

void cli_worker_stop(cli_worker *worker);

#endif
