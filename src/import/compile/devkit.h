/* The rarer high-level calls, which come from the user's checkout of asc-devkit. The vendor's
 * kernel_operator.h has them all, which takes seconds to compile, so a kernel gets only those that it names.
 */
#ifndef TK_IMPORT_DEVKIT_H
#define TK_IMPORT_DEVKIT_H

#include "import/compile/steps.h"

/* NULL if none of the checkouts is asc-devkit. */
const char *tk_devkit_find(tk_builder *builder);

/* Whether a compiler's message quotes one of those calls, or one of their types. */
bool tk_devkit_is_meant(const char *message);

/* As tk_steps_run, for steps that start by including a precompiled header. Names only suggest which calls a
 * kernel uses, so it is given their headers only once it has failed without them. */
tk_status tk_devkit_run_steps(tk_builder *builder, tk_step *steps, size_t count);

#endif
