/* What SIMT threads do through plain pointers, which tk_thread_access is told of. Checked mode only. */
#ifndef TK_CORE_THREADS_H
#define TK_CORE_THREADS_H

#include "core/call.h"

/* When a block's threads have ended, looks for pipes and other blocks that they raced with. */
void tk_threads_settle(tk_core *core);

#endif
