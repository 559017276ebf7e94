/* Compiling one source of a program. */
#ifndef TK_IMPORT_PROGRAM_UNIT_H
#define TK_IMPORT_PROGRAM_UNIT_H

#include "import/compile/steps.h"
#include "import/program/aclnn.h"
#include "import/program/command.h"

typedef struct tk_program {
    tk_builder *builder;
    const tk_command *command;
    const tk_platform *platform; /* NULL while nothing has named one */
    TK_ARRAY(tk_aclnn) operators;
} tk_program;

/* Makes the step that compiles `source`, and the precompiled header that it needs. */
tk_status tk_program_source_step(const tk_program *program, const char *source, tk_step *step);

/* The step that compiles the operators' aclnn functions. */
tk_step tk_program_operators_step(const tk_program *program);

#endif
