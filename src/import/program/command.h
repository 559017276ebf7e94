/* A command line that was meant for the vendor's compiler, sorted by what each word is for. */
#ifndef TK_IMPORT_PROGRAM_COMMAND_H
#define TK_IMPORT_PROGRAM_COMMAND_H

#include <tilekey/platform.h>

#include "import/compile/scratch.h"

typedef enum tk_command_goal {
    GOAL_LINK,
    GOAL_OBJECTS, /* -c */
    GOAL_SYNTAX,  /* -fsyntax-only */
    GOAL_ANSWER   /* --version and the like, which the system's compiler answers */
} tk_command_goal;

/* A file, or a flag of the linker's. Their order matters. */
typedef struct tk_command_input {
    const char *word;
    const char *source; /* its absolute path, if it is one */
} tk_command_input;

typedef struct tk_command {
    tk_command_goal goal;
    const char *output; /* or NULL */
    TK_ARRAY(tk_command_input) inputs;
    size_t source_count;
    const tk_platform *platform; /* or NULL */
    bool manual_sync;

    tk_paths flags;           /* for the compiler; the precompiled header depends on them */
    tk_paths directives;      /* -D, -U and -include, as lines of C++, so that it does not depend on these */
    tk_paths include_folders; /* those that exist */

    bool wants_dependencies;
    const char *dependency_file, *dependency_target; /* or NULL */
} tk_command;

/* `platform` may be NULL. The result lies in `scratch`. */
tk_status tk_command_read(tk_scratchpad *scratch, const char *const *words, size_t count,
                          const tk_platform *platform, tk_command *command, tk_error *error);

#endif
