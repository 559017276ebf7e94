/* What the subcommands share. Each is one `cli_command`, from which its argument parsing, its --help, the
 * man page and the shell completion all follow. */
#ifndef TK_CLI_CLI_H
#define TK_CLI_CLI_H

#include <stdio.h>

#include <jansson.h>

#include <tilekey/base.h>

enum { CLI_OK = 0, CLI_FAILED = 1 /* a finding, or bad input */, CLI_USAGE = 2 };

/* ---- Commands and their arguments ---- */

/* Given as --name VALUE or --name=VALUE and, if it has a letter, as -L VALUE or -LVALUE. */
typedef struct cli_flag {
    const char *name;
    char letter;
    const char *value; /* its placeholder, such as "FILE"; NULL for a switch */
    const char *help;
} cli_flag;

typedef struct cli_given {
    const cli_flag *flag;
    const char *value;
} cli_given;

typedef struct cli_args {
    const struct cli_command *command;
    const char **operands;
    size_t operand_count;
    cli_given *flags; /* in the order given */
    size_t flag_count;
    /* A command may set these on a copy, to take the warnings of the Lua files that it runs. */
    tk_diagnostic_fn *on_diagnostic;
    void *diagnostic_context;
} cli_args;

#define CLI_ANY_NUMBER SIZE_MAX

typedef struct cli_command {
    const char *name;
    const char *operands;  /* such as "EXPR KEY..." */
    const char *summary;   /* one line, with no full stop */
    const char *details;   /* paragraphs, wrapped at 100 columns; may be NULL */
    const char *examples;  /* a command a line */
    const cli_flag *flags; /* ends in a zeroed one; may be NULL */
    size_t min_operands, max_operands;
    bool operands_end_flags;          /* whatever follows the first operand is an operand */
    bool dash_operands;               /* an argument such as -1 is an operand, not an unknown flag */
    bool passes_flags;                /* so is any flag that the command does not have */
    int (*run)(const cli_args *args); /* returns the exit status */
} cli_command;

extern const cli_command cli_eval, cli_script, cli_build, cli_compile, cli_run, cli_plan, cli_sweep, cli_test,
    cli_ops, cli_platforms, cli_keys, cli_explain, cli_encode, cli_inspect, cli_layout, cli_diff, cli_emit,
    cli_check, cli_bench, cli_help;

#define CLI_FLAG_JSON                                                                                        \
    { "json", 0, NULL, "print the report as JSON" }

bool cli_has(const cli_args *args, const char *name);

/* The last value given for a flag, or NULL. */
const char *cli_value(const cli_args *args, const char *name);

/* Each value of a flag that repeats: `for (size_t at = 0; (value = cli_next(args, "in", &at));)`. */
const char *cli_next(const cli_args *args, const char *name, size_t *at);

/* All of them, in an array for the caller to free. */
const char **cli_values(const cli_args *args, const char *name, size_t *count);

/* Reads a flag's whole number, and leaves `*number` alone if it was not given. False after a usage error. */
bool cli_number(const cli_args *args, const char *name, uint64_t min, uint64_t max, uint64_t *number);

/* Adds a word to a command line that starts as NULL, quoted if a shell would need that. Free it. */
void cli_append_word(char **line, const char *word);

/* ---- Reporting. All of these make users' text printable. ---- */

/* "tilekey: error: ..." on stderr. They return CLI_FAILED and CLI_USAGE. */
int cli_fail(const char *format, ...) TK_PRINTF(1, 2);
int cli_usage_error(const cli_args *args, const char *format, ...) TK_PRINTF(2, 3);

static inline int cli_fail_with(const tk_error *error) {
    return cli_fail("%s", error->message);
}

/* Erases a line of progress on a terminal. */
#define CLI_CLEAR_LINE "\r\033[K"

/* fprintf for text that holds a user's names. Returns the length, which ASCII columns can be padded by. */
int cli_print(FILE *stream, const char *format, ...) TK_PRINTF(2, 3);

/* Diagnostic callbacks that print to stderr. The second leaves out errors, which a tk_error then repeats. */
tk_diagnostic_fn cli_print_diagnostic, cli_print_warning;

/* The default allocator, and cli_print_warning. */
extern const tk_options cli_options;

/* A writer whose context is a FILE. */
tk_write_fn cli_write;

/* A JSON string, or null for NULL; and a key as a decimal string. */
json_t *cli_json_text(const char *text);
json_t *cli_json_key(uint64_t key);

/* Prints a document on stdout, and frees it. Returns the exit status. */
int cli_print_json(json_t *document);

/* Seconds on a clock that only advances. */
double cli_now(void);

/* A new folder's absolute path, or NULL with errno set. Removing it, or NULL, follows no link and frees the
 * path. */
char *cli_make_temporary(void);
void cli_remove_temporary(char *folder);

/* ---- Memory. These exit when it runs out, and so does Jansson. Free with free. ---- */

void *cli_alloc(size_t count, size_t item_size); /* zeroed */
void *cli_resize(void *block, size_t count, size_t item_size);
char *cli_format(const char *format, ...) TK_PRINTF(1, 2);

/* Adds to a string that starts as NULL, after `separator` unless it was empty. Free it. */
void cli_append(char **text, const char *separator, const char *format, ...) TK_PRINTF(3, 4);

/* ---- Lua ---- */

struct lua_State;
struct tk_registry;
struct tk_runtime;

/* The flags of every command that can run a script. */
#define CLI_LUA_FLAGS                                                                                        \
    {"restricted", 0, NULL, "run Lua without io, os, debug, package or files, and with the caps below"},     \
        {"max-memory", 0, "MIB", "cap Lua's memory, tensors included (1024 if restricted)"}, {               \
        "max-instructions", 0, "N", "cap Lua's instructions (1000000000 if restricted)"                      \
    }

/* Makes a state as CLI_LUA_FLAGS say. Either handle may be NULL, and must otherwise outlive the state.
 * Returns the exit status, having reported a failure. Close the state with tk_lua_close_state. */
int cli_open_lua(const cli_args *args, struct tk_registry *registry, struct tk_runtime *runtime,
                 struct lua_State **out);

/* Whether `path` ends in `extension`, such as ".lua", in any case. */
bool cli_has_extension(const char *path, const char *extension);

#endif
