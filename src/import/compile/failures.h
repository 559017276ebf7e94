/* Turning pages from the compiler or the linker into one message. */
#ifndef TK_IMPORT_FAILURES_H
#define TK_IMPORT_FAILURES_H

#include "import/compile/steps.h"

/* The first error, at its innermost place in the user's own files. */
tk_status tk_fail_compiling(tk_builder *builder, const tk_step *step);

/* The symbols that a linker's log calls undefined, as C++ spells them. */
tk_paths tk_undefined_symbols(tk_scratchpad *scratch, const char *log);

tk_status tk_fail_linking(tk_builder *builder, const char *log);

/* Gives a finding the text of the line that it names. */
void tk_quote_source(tk_scratchpad *scratch, tk_diagnostic *diagnostic);

#endif
