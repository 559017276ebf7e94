/* How a program's sources are compiled and linked, when they have kernels and launch them. */
#ifndef TK_IMPORT_PROGRAM_TARGET_H
#define TK_IMPORT_PROGRAM_TARGET_H

#include "import/compile/builder.h"

/* The headers to precompile: for a source with kernels, and for one that also uses the host's API. */
#define TK_PROGRAM_HEADER "tilekey/ascendc/launch.h"
#define TK_MIXED_PROGRAM_HEADER "tilekey/ascendc/launch/with_host.h"

/* All of a program's target but its sources and folder. */
tk_target tk_program_target(tk_builder *builder, const tk_platform *platform, bool auto_sync);

/* C++ that tells the running program its chip and its checkouts. Any number of its sources may have it. */
const char *tk_program_settings(tk_builder *builder, const tk_platform *platform, bool auto_sync);

/* What is linked after everything of the program's own. */
void tk_program_add_libraries(tk_builder *builder, tk_paths *flags);

#endif
