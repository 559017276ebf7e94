/* An operator's golden.py as a reference. One Python process answers every case. */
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

/* Runs the file with PYTHON, or else python3, and finds its function for `op`. Close it even if this fails.
 * Here and below, TK_UNSUPPORTED means that Python or the file cannot serve, through no fault of either. */
tk_status cli_golden_open(cli_golden *golden, const char *path, const tk_op *op, tk_error *error);
void cli_golden_close(cli_golden *golden);

/* Its context is a cli_golden. */
tk_reference_fn cli_golden_run;

/* ---- For other requests ---- */

json_t *cli_golden_chip(const tk_platform *platform);

typedef struct cli_reply {
    json_t *json;
    char *bytes; /* of its tensors, one after another */
    size_t size, taken;
} cli_reply;

/* Frees `request`. Free the reply even if this fails. */
tk_status cli_golden_ask(const cli_golden *golden, json_t *request, cli_reply *reply, tk_error *error);
void cli_reply_free(cli_reply *reply);

tk_shape cli_reply_shape(const json_t *dims);

/* Makes the reply's next tensor. Free `*out` even if this fails. */
tk_status cli_reply_take(cli_reply *reply, const tk_tensor_info *info, tk_tensor **out, tk_error *error);

#endif
