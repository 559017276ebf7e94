/* A SOURCE on the command line: a header, a kernel file, an operator's folder, a Lua registration, or the
 * name of a built-in operator. Whichever it is, commands see the same parts. */
#ifndef TK_CLI_LOADER_H
#define TK_CLI_LOADER_H

#include <tilekey/outline.h>
#include <tilekey/registry.h>

#include "cli.h"

#define CLI_FLAG_OP                                                                                          \
    { "op", 0, "NAME", "choose among several that a Lua file registers" }

/* The flags of every command that takes a SOURCE. */
#define CLI_SOURCE_FLAGS                                                                                     \
    {"define", 'D', "NAME[=VALUE]", "define a macro"},                                                       \
        {"include", 'I', "DIR", "seek includes in this folder too"}, CLI_FLAG_OP, CLI_LUA_FLAGS

#define CLI_SOURCE_HELP                                                                                      \
    "A SOURCE is a header, a kernel file, an operator's folder, a Lua registration or the name of a\n"       \
    "built-in operator."

/* An outline, and what a script's operator needs in order to live. */
typedef struct cli_source {
    const char *path;
    tk_outline *outline;
    tk_registry *registry;
    struct lua_State *lua;
} cli_source;

/* Returns the exit status, having reported a failure. Close the source either way. What a Lua file prints
 * goes to stderr. */
int cli_source_open(const cli_args *args, const char *path, cli_source *source);
void cli_source_close(cli_source *source);

/* Opens the first operand, passes it to `report`, and closes it. Returns the exit status. */
int cli_with_source(const cli_args *args, int (*report)(const cli_args *args, const tk_outline *outline));

/* CLI_OK if the outline knows its keys. Otherwise reports why not. */
int cli_require_keys(const tk_outline *outline);

/* ---- Between the loader's files ---- */

/* Each finds the parts of a source of its kind, and returns the exit status. */
int cli_source_load_lua(const cli_args *args, cli_source *source);
int cli_source_load_builtin(cli_source *source);
int cli_source_take(cli_source *source, tk_outline_desc parts);

#endif
