/* An operator's folder on the command line. */
#ifndef TK_CLI_IMPORT_H
#define TK_CLI_IMPORT_H

#include <tilekey/import.h>

#include "guard.h"

/* Those that a command has no other use for, and then all of them. */
#define CLI_CHECKOUT_FLAGS                                                                                   \
    {"with", 0, "DIR",                                                                                       \
     "for a folder: a checkout that it uses, such as opbase; may repeat (or TILEKEY_WITH)"},                 \
        {"name", 0, "OP", "for a folder: the operator, if it has several"}, {                                \
        "verbose", 0, NULL, "for a folder: show the compiler's commands"                                     \
    }
#define CLI_IMPORT_FLAGS                                                                                     \
    {"define", 'D', "NAME[=VALUE]", "for a folder: define a macro"},                                         \
        {"include", 'I', "DIR", "for a folder: seek includes in this folder too"}, CLI_CHECKOUT_FLAGS

/* What those flags and --platform say. It points into itself, so it must stay where it was opened. */
typedef struct cli_importer {
    tk_import_options options;
    tk_platform asked;
} cli_importer;

/* Returns the exit status. Close it only if that is CLI_OK. */
int cli_open_importer(const cli_args *args, cli_importer *importer);
void cli_clear_progress(cli_importer *importer);
void cli_close_importer(cli_importer *importer);

/* Imports as those flags and --platform say, with progress on a terminal. From here on the command is
 * guarded. Returns the exit status. */
int cli_import(const cli_args *args, const char *folder, tk_import_kernels kernels, tk_op **op,
               tk_platform *platform);

#endif
