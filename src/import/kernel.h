/* Choosing an operator's kernel file for a chip, and reading which keys it has. */
#ifndef TK_IMPORT_KERNEL_H
#define TK_IMPORT_KERNEL_H

#include <tilekey/outline.h>

#include "import/host.h"

/* The file with the entry point, or NULL if there is none or the choice is not clear. */
const char *tk_kernel_find(tk_builder *builder, const char *folder, const tk_host *host);

/* NULL if the file cannot be read, which is no reason not to plan. */
tk_outline *tk_kernel_outline(tk_builder *builder, const char *file, const tk_platform *platform);

#endif
