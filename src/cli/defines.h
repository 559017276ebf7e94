/* The -D flags of a command that takes an expression. */
#ifndef TK_CLI_DEFINES_H
#define TK_CLI_DEFINES_H

#include <tilekey/expr.h>

#include "cli.h"

typedef struct cli_defines {
    tk_expr_options options; /* to compile with; they print warnings */
    tk_expr_constant *constants;
    size_t capacity;
} cli_defines;

/* Returns the exit status. Free the result even after a failure. */
int cli_read_defines(const cli_args *args, cli_defines *defines);
void cli_free_defines(cli_defines *defines);

#endif
