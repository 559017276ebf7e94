/* The unified buffer of one core, and the buffers and queues that a block carves from it. */
#ifndef TK_CORE_LOCAL_H
#define TK_CORE_LOCAL_H

#include "core/call.h"

#include "core/check/marks.h"
#include "core/check/pipes.h"

typedef enum tk_buffer_state {
    TK_BUFFER_FIXED, /* in no queue */
    TK_BUFFER_FREE,
    TK_BUFFER_HELD, /* allocated, or dequeued */
    TK_BUFFER_QUEUED,
    TK_BUFFER_ENDED /* by a reset, so that its place in the list is free */
} tk_buffer_state;

typedef struct tk_local_buffer {
    tk_view view; /* in checked mode, each allocation has a new lease */
    tk_buffer_state state;
    bool is_waiting;        /* for a DeQue. Unchecked, it may have been freed meanwhile */
    uint64_t ticket;        /* its place in the queue */
    tk_call_site last_use;  /* the call that gave it its state */
    tk_clock signal;        /* what the pipe that takes it next may count on */
    tk_call_site given_out; /* the call that last made it garbage */
    bool stained;           /* whether it has stains to clear then */
} tk_local_buffer;

typedef struct tk_queue_state {
    tk_queue_kind kind;
    tk_local_buffer *buffers;
    uint32_t count; /* 0 once it has ended */
    uint32_t depth, waiting;
    uint32_t next; /* buffers are handed out in turn, as on the device */
    uint64_t tickets;
} tk_queue_state;

/* The whole unified buffer is one more buffer, in which the views lie that belong to no other. The compare
 * mask lies just past its end. */
enum { TK_LOOSE_BUFFER = TK_CORE_MAX_BUFFERS };

typedef struct tk_local_memory {
    char *bytes;
    size_t capacity;
    size_t next, highest;    /* where the next buffer starts, and the end of all that this block has used */
    uint64_t *written;       /* the marks of `bytes`, once a checked block has needed them */
    struct tk_stain *stains; /* of `bytes`, once a call has moved garbage */
    size_t stained_start, stained_end; /* around those written since a pointer was last given out */
    uint32_t buffer_count, queue_count;
    tk_local_buffer buffers[TK_LOOSE_BUFFER + 1];
    tk_queue_state queues[TK_CORE_MAX_BUFFERS];
} tk_local_memory;

void tk_local_free(tk_core *core);

/* Carves `buffers` buffers of `count` elements each, and gives the first. NULL if that fails the block. */
tk_local_buffer *tk_local_carve(tk_core *core, tk_dtype dtype, size_t count, uint32_t buffers,
                                tk_buffer_state state);

/* What a kernel gets for a view of a buffer: unchecked on the device, nothing stops a call at the buffer's
 * end. */
static inline tk_view tk_local_given(const tk_core *core, tk_view view) {
    if (core->as_device && !core->checked)
        view.size = core->platform->ub_capacity - (size_t)((char *)view.data - core->local->bytes);
    return view;
}

/* The view from an address of the unified buffer to the end of the buffer that holds it. */
tk_view tk_local_view_from(const tk_core *core, size_t address);

/* The buffer that a view lies in, or NULL. */
tk_local_buffer *tk_buffer_of(const tk_core *core, const tk_view *view);

/* The rest are for checked mode. Those that give a bool give false if they fail the block. */
tk_marks tk_local_marks(const tk_core *core, const tk_view *view);
void tk_local_give_out(tk_core *core, tk_local_buffer *buffer);
bool tk_local_check_held(tk_core *core, const tk_view *view, const char *operand);
bool tk_local_check_leaks(tk_core *core);

#endif
