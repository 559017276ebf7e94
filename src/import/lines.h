/* From instructions of an imported operator to its author's own lines. This runs addr2line, so it is only for
 * when there is something to report. */
#ifndef TK_IMPORT_LINES_H
#define TK_IMPORT_LINES_H

#include "base/diagnostic.h"
#include "import/compile/builder.h"

/* Moves `finding` to the innermost of `frames` that lies in the author's files, and adds that line's callers
 * to its note. If none does, the finding stays where it is. The new texts lie in the builder's scratchpad.
 * `folder` is the operator's, or NULL for a program, and `frames` start with the innermost. */
void tk_lines_place(tk_builder *builder, const char *folder, const tk_frame *frames, size_t count,
                    tk_diagnostic *finding);

/* The work of a tk_locator: the same, for the call that returns to `address` on this thread. */
void tk_lines_place_call(const char *folder, const tk_import_options *given, const void *address,
                         const tk_diagnostic *finding, const tk_reporter *then);

#endif
