/* Queues. A buffer goes round: free, held by the pipe that fills it, queued, held by the pipe that drains it,
 * and free again. EnQue and FreeTensor signal; DeQue and AllocTensor wait for that signal. */
#include "core/local.h"

#include <inttypes.h>

#include "base/assert.h"
#include "base/memory.h"

static tk_pipe filler(const tk_queue_state *queue) {
    return queue->kind == TK_QUEUE_OUT ? TK_PIPE_V : TK_PIPE_MTE2;
}

static tk_pipe drainer(const tk_queue_state *queue) {
    return queue->kind == TK_QUEUE_IN ? TK_PIPE_V : TK_PIPE_MTE3;
}

/* Each buffer takes one of the flags between its queue's two pipes. */
static bool check_position(tk_core *core, const tk_queue_state *added) {
    static const char *const kinds[] = {
        [TK_QUEUE_IN] = "input", [TK_QUEUE_OUT] = "output", [TK_QUEUE_THROUGH] = "through"};
    uint32_t total = 0;
    for (uint32_t i = 0; i < core->local->queue_count; i++)
        if (core->local->queues[i].kind == added->kind)
            total += core->local->queues[i].count;
    return total <= core->rules->flag_ids ||
           tk_call_fault(core, TK_FINDING(BUFFER_COUNT),
                         "give up double buffering, or put several operands in one buffer",
                         "the %s queues have %" PRIu32 " buffers together; the device allows %" PRIu32,
                         kinds[added->kind], total, core->rules->flag_ids);
}

static bool check_declaration(tk_core *core, tk_queue_kind kind, uint32_t buffers) {
    if ((unsigned)kind > TK_QUEUE_THROUGH)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT),
                             "use TK_QUEUE_IN, TK_QUEUE_OUT or TK_QUEUE_THROUGH", "%d is no kind of queue",
                             kind);
    return buffers > 0 || tk_call_fault(core, TK_FINDING(BAD_ARGUMENT),
                                        "give it 1, or 2 for double buffering", "a queue of 0 buffers");
}

tk_queue tk_init_queue(tk_core *core, tk_queue_kind kind, tk_dtype dtype, size_t count, uint32_t buffers) {
    if (!tk_call_begin(core, "InitBuffer", TK_PIPE_S) || !check_declaration(core, kind, buffers))
        return (tk_queue){0};
    tk_local_buffer *first = tk_local_carve(core, dtype, count, buffers, TK_BUFFER_FREE);
    if (!first)
        return (tk_queue){0};
    uint32_t place = 0;
    while (place < core->local->queue_count && core->local->queues[place].count > 0)
        place++;
    TK_ASSERT(place < TK_CORE_MAX_BUFFERS); /* each queue has a buffer of its own */
    core->local->queue_count = TK_MAX(core->local->queue_count, place + 1);
    tk_queue_state *queue = &core->local->queues[place];
    *queue = (tk_queue_state){.kind = kind, .buffers = first, .count = buffers, .depth = buffers};
    if (core->checked)
        check_position(core, queue);
    return (tk_queue){place + 1};
}

/* NULL if the block has failed. */
static tk_queue_state *begin(tk_core *core, const char *call, tk_queue queue) {
    if (!tk_call_begin(core, call, TK_PIPE_S))
        return NULL;
    if (core->uses_local && queue.id - 1 < core->local->queue_count &&
        core->local->queues[queue.id - 1].count > 0)
        return &core->local->queues[queue.id - 1];
    tk_call_fault(core, TK_FINDING(QUEUE_MISUSE),
                  core->as_device ? "give the queue its buffers with InitBuffer first"
                                  : "make the queues anew in each block",
                  "this block has no such queue");
    return NULL;
}

void tk_queue_set_depth(tk_core *core, tk_queue queue, uint32_t depth) {
    tk_queue_state *state = begin(core, "TQue", queue);
    if (state && depth == 0)
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "give it a depth of at least 1", "a queue of depth 0");
    else if (state)
        state->depth = depth;
}

void tk_queue_set_kind(tk_core *core, tk_queue queue, tk_queue_kind kind) {
    tk_queue_state *state = begin(core, "TQueBind", queue);
    if (state && check_declaration(core, kind, state->count))
        state->kind = kind;
}

static tk_view take(tk_core *core, tk_local_buffer *buffer, tk_pipe pipe) {
    TK_ASSERT(buffer->state != TK_BUFFER_HELD || (core->as_device && !core->checked));
    buffer->state = TK_BUFFER_HELD;
    if (core->checked) {
        buffer->last_use = tk_call_here(core);
        tk_pipes_await(core, pipe, &buffer->signal);
    }
    return tk_local_given(core, buffer->view);
}

static void give_up(tk_core *core, tk_local_buffer *buffer, tk_buffer_state state, tk_pipe pipe) {
    TK_ASSERT(buffer->state == TK_BUFFER_HELD);
    buffer->state = state;
    if (core->checked) {
        buffer->last_use = tk_call_here(core);
        buffer->signal = tk_pipes_signal(core, pipe);
    }
}

/* NULL if `view` is none of the queue's. */
static tk_local_buffer *buffer_in(tk_core *core, const tk_queue_state *queue, const tk_view *view) {
    tk_local_buffer *buffer = tk_buffer_of(core, view);
    return buffer && buffer >= queue->buffers && buffer < queue->buffers + queue->count ? buffer : NULL;
}

/* The buffer of `queue` that the kernel holds as `view`. NULL if the block has failed. */
static tk_local_buffer *held_buffer(tk_core *core, const tk_queue_state *queue, const tk_view *view) {
    tk_local_buffer *buffer = buffer_in(core, queue, view);
    if (!buffer)
        tk_call_fault(core, TK_FINDING(QUEUE_MISUSE), "give a buffer back to the queue that it came from",
                      "the view is not a buffer of this queue");
    else if (core->checked)
        tk_local_check_held(core, view, "the view");
    else if (buffer->state != TK_BUFFER_HELD || buffer->is_waiting)
        tk_call_fault(core, TK_FINDING(QUEUE_MISUSE),
                      "take a buffer through AllocTensor, EnQue, DeQue and FreeTensor",
                      "the buffer is %s already", buffer->state == TK_BUFFER_FREE ? "free" : "queued");
    return core->status == TK_OK ? buffer : NULL;
}

tk_view tk_queue_alloc(tk_core *core, tk_queue queue) {
    tk_queue_state *state = begin(core, "AllocTensor", queue);
    if (!state)
        return (tk_view){0};
    for (uint32_t tried = 0; tried < state->count; tried++) {
        tk_local_buffer *buffer = &state->buffers[state->next];
        state->next = state->next + 1 == state->count ? 0 : state->next + 1;
        if (buffer->state != TK_BUFFER_FREE)
            continue;
        if (core->checked) {
            buffer->view.lease++;
            tk_local_give_out(core, buffer);
        }
        return take(core, buffer, filler(state));
    }
    tk_call_fault(core, TK_FINDING(QUEUE_MISUSE),
                  "free each buffer after its last use, or give the queue more",
                  "all %" PRIu32 " of the queue's buffers are in use", state->count);
    return (tk_view){0};
}

void tk_queue_enque(tk_core *core, tk_queue queue, tk_view buffer) {
    tk_queue_state *state = begin(core, "EnQue", queue);
    tk_local_buffer *held = state ? held_buffer(core, state, &buffer) : NULL;
    if (!held)
        return;
    if (state->waiting >= state->depth) {
        tk_call_fault(core, TK_FINDING(QUEUE_MISUSE), "DeQue first, or make the queue deeper",
                      "the queue is full at its depth of %" PRIu32, state->depth);
        return;
    }
    state->waiting++;
    held->is_waiting = true;
    held->ticket = state->tickets++;
    give_up(core, held, TK_BUFFER_QUEUED, filler(state));
}

tk_view tk_queue_deque(tk_core *core, tk_queue queue) {
    tk_queue_state *state = begin(core, "DeQue", queue);
    if (!state)
        return (tk_view){0};
    for (tk_local_buffer *buffer = state->buffers; buffer < state->buffers + state->count; buffer++)
        if (buffer->is_waiting && buffer->ticket == state->tickets - state->waiting) {
            state->waiting--;
            buffer->is_waiting = false;
            return take(core, buffer, drainer(state));
        }
    TK_ASSERT(state->waiting == 0); /* the queued buffers hold the last tickets, with none missing */
    tk_call_fault(core, TK_FINDING(QUEUE_MISUSE), "EnQue a buffer first", "the queue is empty");
    return (tk_view){0};
}

void tk_queue_free(tk_core *core, tk_queue queue, tk_view buffer) {
    tk_queue_state *state = begin(core, "FreeTensor", queue);
    if (!state)
        return;
    /* The device only marks it free, whatever it was. One that waits in the queue goes on waiting. */
    tk_local_buffer *freed = core->as_device && !core->checked ? buffer_in(core, state, &buffer) : NULL;
    if (freed)
        freed->state = TK_BUFFER_FREE;
    else if ((freed = held_buffer(core, state, &buffer)))
        give_up(core, freed, TK_BUFFER_FREE, drainer(state));
}
