/* A SOURCE on the command line: a header, a kernel file, an operator's folder, a Lua registration, or the
 * name of a built-in operator. Whichever it is, commands see the same parts. */
#ifndef TK_CLI_LOADER_H
#define TK_CLI_LOADER_H

#include <tilekey/registry.h>
#include <tilekey/source.h>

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

/* Everything here lives until cli_source_close. */
typedef struct cli_source {
    const char *path;

    /* NULL if absent or wrong. The error then says why, and is TK_NOT_FOUND only if the part is absent. */
    const tk_template *tpl;
    const tk_rules *rules;
    tk_error template_error, rules_error;

    const char *default_struct; /* or NULL */

    /* The keys that kernels and rules list, ascending; a template's are not among them. `keys_error` has the
     * status TK_OK only if there are some, and none is missing. */
    uint64_t *keys;
    size_t key_count;
    tk_error keys_error;

    tk_struct_info *structs;
    size_t struct_count;

    tk_source *cpp;  /* if it is C++ */
    const tk_op *op; /* if it is an operator in Lua, or a built-in one */
    tk_registry *registry;
    struct lua_State *lua;
} cli_source;

/* Returns the exit status, having reported a failure. Close the source either way. What a Lua file prints
 * goes to stderr. */
int cli_source_open(const cli_args *args, const char *path, cli_source *source);
void cli_source_close(cli_source *source);

/* Opens the first operand, passes it to `report`, and closes it. Returns the exit status. */
int cli_with_source(const cli_args *args, int (*report)(const cli_args *args, const cli_source *source));

/* CLI_OK if the source has a template, or else a whole list of `keys`. Otherwise reports why not. */
int cli_source_require_keys(const cli_source *source);

bool cli_source_lists_key(const cli_source *source, uint64_t key);

/* The name of the struct that `key` is read as. It is NULL if the source does not say; a failure means that
 * the source's rules are wrong there. */
tk_status cli_source_struct_name(const cli_source *source, uint64_t key, const char **name, tk_error *error);

/* Namespaces may be left out where that is not ambiguous. */
tk_status cli_source_find_struct(const cli_source *source, const char *name, const tk_struct **layout,
                                 tk_error *error);

/* What the kernel file says of a key that it branches on, or NULL. */
const tk_kernel_key *cli_source_branch(const cli_source *source, uint64_t key);

/* The key's own kernel type, else the kernel's default, or NULL. */
const char *cli_source_kernel_type(const cli_source *source, uint64_t key);

/* ---- Between the loader's files ---- */

/* Each finds the parts of a source of its kind, and returns the exit status. */
int cli_source_load_lua(const cli_args *args, cli_source *source);
int cli_source_load_builtin(cli_source *source);

/* Sorts the keys, and drops repeats. */
void cli_source_settle_keys(cli_source *source);

#endif
