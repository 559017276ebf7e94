/* From the command line to a command and its arguments. */
#ifndef TK_CLI_ARGS_H
#define TK_CLI_ARGS_H

#include "cli.h"

/* In the order that help lists them. */
extern const cli_command *const cli_commands[];
extern const size_t cli_command_count;

/* NULL after a usage error. */
const cli_command *cli_find_command(const char *name);

/* Every command has it. */
extern const cli_flag cli_help_flag;

/* Fills `args`, whose command is set, from the NULL-terminated `words`. Returns the exit status. */
int cli_parse_args(cli_args *args, char **words);
void cli_free_args(cli_args *args);

void cli_print_overview(FILE *stream);
void cli_print_help(const cli_command *command);

#endif
