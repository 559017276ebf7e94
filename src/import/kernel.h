/* Choosing an operator's kernel file for a chip, and reading which keys it has. */
#ifndef TK_IMPORT_KERNEL_H
#define TK_IMPORT_KERNEL_H

#include <tilekey/outline.h>

#include "import/host.h"

/* The file with the entry point, or NULL if there is none or the choice is not clear. */
const char *tk_kernel_find(tk_builder *builder, const char *folder, const tk_host *host);

typedef struct tk_entry_point {
    const char *name;
    bool has_c_linkage;
} tk_entry_point;

/* The file's __global__ function. Of several, the one that is named after the operator. */
tk_entry_point tk_kernel_find_entry(tk_builder *builder, const char *file, const char *op_name);

/* What the vendor's compiler defines for a chip's vector core, as "NAME=VALUE". */
tk_paths tk_kernel_chip_macros(tk_scratchpad *scratch, const tk_platform *platform);

/* How kernels are compiled, those macros included. With `watches_threads`, checked mode hears of each access
 * that a SIMT thread makes. */
void tk_kernel_add_flags(tk_scratchpad *scratch, const tk_platform *platform, bool watches_threads,
                         tk_paths *flags);

/* NULL if the file cannot be read, which is no reason not to plan. */
tk_outline *tk_kernel_outline(tk_builder *builder, const char *file, const tk_platform *platform,
                              const tk_paths *macros);

#endif
