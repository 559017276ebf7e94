/* On a device, a block's threads share a variable that their function declares __ubuf__. An operator's source
 * is compiled as it stands, so each thread would have its own, and the results would be wrong. */
#ifndef TK_IMPORT_THREAD_VARIABLES_H
#define TK_IMPORT_THREAD_VARIABLES_H

#include "import/compile/builder.h"

/* Fails at the first such variable in a kernel's file, or in the user's headers that it includes. */
tk_status tk_refuse_thread_variables(tk_builder *builder, const char *kernel);

#endif
