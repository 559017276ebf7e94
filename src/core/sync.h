/* Waiting for other blocks. */
#ifndef TK_CORE_SYNC_H
#define TK_CORE_SYNC_H

#include "core/call.h"

/* Waits in one of the grid's hooks. False if that fails the block. */
bool tk_core_wait(tk_core *core, tk_block_hook *hook);

#endif
