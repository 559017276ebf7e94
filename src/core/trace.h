/* A launch as a Chrome trace: a process for each block, a thread for each pipe, and a slice for each call. */
#ifndef TK_CORE_TRACE_H
#define TK_CORE_TRACE_H

#include "core/call.h"

typedef struct tk_tracer tk_tracer;

/* NULL when memory runs out. */
tk_tracer *tk_tracer_new(const tk_grid *grid);

void tk_tracer_block(tk_tracer *tracer, uint32_t block);

/* A call's slice lasts until the next call, or a pause. */
void tk_tracer_call(tk_tracer *tracer, const tk_core *core);
void tk_tracer_count(tk_tracer *tracer, size_t bytes, bool written);
void tk_tracer_pause(tk_tracer *tracer);

/* Ends the document, also after a failed launch, and frees `tracer`. False if the writer ever failed. */
bool tk_tracer_finish(tk_tracer *tracer);

#endif
