/* Whether an operator's own build has the vendor's compiler add waits to its kernel. */
#ifndef TK_IMPORT_AUTO_SYNC_H
#define TK_IMPORT_AUTO_SYNC_H

#include "import/host.h"

/* By its CMake files, and else by its repository's ascendc_config.json. True if neither says. */
bool tk_has_auto_sync(tk_builder *builder, const char *folder, const tk_host *host);

#endif
