/* The flags of tilekey sweep: read into the library's options, and written back for one case. */
#ifndef TK_CLI_SWEEP_H
#define TK_CLI_SWEEP_H

#include <tilekey/sweep.h>

#include "call.h"
#include "operators.h"

/* It owns what `options` points to. */
typedef struct cli_sweep_flags {
    const cli_args *args;
    const tk_op *op;
    tk_sweep_options options;
    tk_sweep_input *inputs;
    tk_platform *platforms;
    const char **platform_words;
    cli_pairs attr_words;
    tk_attr *attrs;
    tk_sweep_range *ranges;
    tk_tolerance tolerance;
} cli_sweep_flags;

/* Returns the exit status. Free the flags either way. */
int cli_read_sweep(const cli_args *args, const tk_op *op, cli_sweep_flags *flags);
void cli_free_sweep(cli_sweep_flags *flags);

/* The shell command that runs the finding's example alone. Free it. */
char *cli_repeat_command(const cli_sweep_flags *flags, const tk_sweep_finding *finding);

#endif
