/* A stack on which a function can pause, and later go on from any thread. */
#ifndef TK_RUNTIME_FIBER_H
#define TK_RUNTIME_FIBER_H

#include <tilekey/base.h>

typedef struct tk_fiber tk_fiber;
typedef void tk_fiber_fn(void *context);

/* NULL when memory runs out. A guard makes an overflow fault, but a process can have only some 30,000. */
tk_fiber *tk_fiber_new(const tk_allocator *allocator, size_t stack_size, bool guarded);

/* Only between functions: none may stand paused on it. */
void tk_fiber_free(const tk_allocator *allocator, tk_fiber *fiber);

/* Makes `function` the next to run. */
void tk_fiber_load(tk_fiber *fiber, tk_fiber_fn *function, void *context);

/* Runs the function until it pauses, or returns, which gives true. */
bool tk_fiber_resume(tk_fiber *fiber);

/* Called by the function. */
void tk_fiber_pause(tk_fiber *fiber);

#endif
