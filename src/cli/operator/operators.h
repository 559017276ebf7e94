/* The operators that run, plan, sweep and ops see: the built-in ones, those of each --load, and a folder's.
 */
#ifndef TK_CLI_OPERATORS_H
#define TK_CLI_OPERATORS_H

#include <tilekey/registry.h>
#include <tilekey/runtime.h>

#include "import.h"

#define CLI_LOAD_FLAGS                                                                                       \
    {"load", 0, "FILE.lua", "add the operators that a script registers or returns; may repeat"},             \
        CLI_IMPORT_FLAGS, CLI_FLAG_TIMEOUT, CLI_LUA_FLAGS

typedef struct cli_operators {
    const cli_args *args; /* for a folder, they name the platform even if the user did not */
    tk_registry *registry;
    struct lua_State *lua; /* NULL until a script is run */
    tk_op *op;             /* the one that the first operand names, if there is an operand */
    const char *folder;    /* that `op` was imported from, or NULL */
} cli_operators;

/* Loads the operators, passes them to `command`, and frees them. Returns the exit status. What scripts print
 * goes to stderr. */
int cli_with_operators(const cli_args *args, int (*command)(cli_operators *operators));

/* Runs a script, and leaves what it returns on the Lua stack. Returns the exit status. */
int cli_run_script(cli_operators *operators, const char *path);

/* Under --max-memory, what a script's operator makes the runtime allocate counts too. */
tk_status cli_new_runtime(const cli_operators *operators, size_t threads, tk_runtime **runtime,
                          tk_error *error);

/* The position of an input or output. False after reporting that there is none of that name. */
bool cli_find_operand(const tk_op *op, bool output, const char *name, size_t *index);

#endif
