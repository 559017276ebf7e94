/* Making plain C++ of a file that launches or defines kernels. Every line keeps its number. */
#ifndef TK_IMPORT_PROGRAM_REWRITE_H
#define TK_IMPORT_PROGRAM_REWRITE_H

#include "import/compile/scratch.h"

typedef struct tk_rewritten {
    const char *text; /* it starts with a #line that names the file */
    bool has_changed;
    bool has_kernels; /* it declares or launches one */
    bool has_threads; /* SIMT's */
} tk_rewritten;

/* `path` is absolute. Text that only looks like a launch is left as it is, for the compiler to judge. */
tk_status tk_rewrite(tk_scratchpad *scratch, const char *path, tk_rewritten *result, tk_error *error);

#endif
