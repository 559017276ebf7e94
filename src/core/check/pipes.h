/* Which calls of a block are ordered, given that its four pipes run at the same time. Checked mode only. */
#ifndef TK_CORE_PIPES_H
#define TK_CORE_PIPES_H

#include "core/call.h"

/* For each pipe, the time before which its calls are known to have finished. */
typedef struct tk_clock {
    uint64_t before[TK_PIPE_ALL];
} tk_clock;

/* Fails the block if memory runs out. */
void tk_pipes_begin(tk_core *core);

/* A signal holds what has finished once `pipe` has done all its calls so far. A queue keeps one per buffer.
 */
tk_clock tk_pipes_signal(tk_core *core, tk_pipe pipe);
void tk_pipes_await(tk_core *core, tk_pipe pipe, const tk_clock *signal);

/* A flag that is set and waited for at once, by the compiler or inside a call. */
void tk_pipes_order(tk_core *core, tk_pipe from, tk_pipe to);

void tk_pipes_set_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id);
void tk_pipes_wait_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id);
void tk_pipes_lock(tk_core *core, tk_pipe pipe, uint32_t id);
void tk_pipes_unlock(tk_core *core, tk_pipe pipe, uint32_t id);
void tk_pipes_barrier(tk_core *core, tk_pipe pipe);
void tk_pipes_set_atomic(tk_core *core);

/* Records an access by the current call. False if it conflicts with one that may not have finished. */
bool tk_pipes_access(tk_core *core, const tk_view *view, const char *operand, tk_span span, tk_access access);

/* Looks for what the block would leave to the next kernel on its core. */
void tk_pipes_check_end(tk_core *core);

#endif
