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

/* The flags that give a step's files what they use of it, before any other -include but the precompiled one.
 * There are none if they use nothing, or there is no checkout. */
tk_paths tk_devkit_flags(tk_builder *builder, const tk_step *step);

#endif
