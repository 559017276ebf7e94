/* A SOURCE on the command line: a header, a kernel file, an operator's folder, a Lua registration, or the
 * name of a built-in operator. Whichever it is, commands see the same parts. */
#ifndef TK_CLI_LOADER_H
#define TK_CLI_LOADER_H

#include <tilekey/outline.h>
#include <tilekey/registry.h>

#include "settings.h"

#define CLI_FLAG_OP                                                                                          \
    { "op", 0, "NAME", "choose among several that a Lua file registers" }

/* The flags of every command that takes a SOURCE. */
#define CLI_SOURCE_FLAGS                                                                                     \
    {"define", 'D', "NAME[=VALUE]", "define a macro"},                                                       \
        {"include", 'I', "DIR", "seek includes in this folder too"},                                         \
        {"with", 0, "DIR", "a checkout that has headers, such as opbase; may repeat (or TILEKEY_WITH)"},     \
        {"platform", 0, "CHIP", "read C++ for this chip, such as 910B or 950"},                              \
        {"config", 0, "FILE", "take the configuration from here, and not from " CLI_CONFIG_NAME},            \
        {"no-config", 0, NULL, "take no configuration"}, CLI_FLAG_OP, CLI_LUA_FLAGS

#define CLI_SOURCE_HELP                                                                                      \
    "A SOURCE is a header, a kernel file, an operator's folder, a Lua registration or the name of a\n"       \
    "built-in operator. A SOURCE of - is C++ on standard input."

/* An outline, and what a script's operator needs in order to live. */
typedef struct cli_source {
    const char *path;
    tk_outline *outline;
    tk_registry *registry;
    struct lua_State *lua;
    tk_error *script_error; /* if set, takes the failure of a Lua file, which is then not printed */
} cli_source;

/* Returns the exit status, having reported a failure. Close the source either way. What a Lua file prints
 * goes to stderr. */
int cli_source_open(const cli_args *args, const char *path, cli_source *source);
void cli_source_close(cli_source *source);

/* The same, with settings of the caller's. */
int cli_source_open_with(const cli_args *args, const cli_settings *settings, const char *path,
                         cli_source *source);

/* The path that an operand stands for. */
const char *cli_source_path(const char *operand);

/* Whether an operand is a file, a folder, a pipe or a built-in operator. */
bool cli_source_exists(const char *operand);

/* Prints what the answer about `*key`, or about all keys if that is NULL, must be read with. */
void cli_review(const tk_outline *outline, const uint64_t *key);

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
