#include "core/local.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "core/check/checker.h"
#include "core/check/garbage.h"

static void free_bytes(tk_core *core) {
    tk_local_memory *local = core->local;
    tk_free_aligned(&core->allocator, local->bytes);
    tk_free(&core->allocator, local->written);
    tk_free(&core->allocator, local->stains);
    local->stains = NULL;
    local->bytes = NULL;
    local->written = NULL;
    local->capacity = 0;
}

void tk_local_free(tk_core *core) {
    if (core->local)
        free_bytes(core);
    tk_free(&core->allocator, core->local);
}

bool tk_core_reserve(tk_core *core, const tk_platform *platform) {
    if (!core->local && !(core->local = tk_alloc(&core->allocator, 1, sizeof *core->local)))
        return false;
    if (core->local->capacity >= platform->ub_capacity)
        return true;
    free_bytes(core);
    if (!(core->local->bytes = tk_alloc_aligned(&core->allocator, platform->ub_capacity)))
        return false;
    core->local->capacity = platform->ub_capacity;
    return true;
}

/* Readies the unified buffer for a block's first use of it. False when memory runs out. */
static bool prepare(tk_core *core) {
    if (!tk_core_reserve(core, core->platform))
        return false;
    tk_local_memory *local = core->local;
    if (core->checked && !local->written &&
        !(local->written = tk_alloc(&core->allocator, tk_marks_words(local->capacity), sizeof(uint64_t))))
        return false;
    local->used = local->buffer_count = local->queue_count = 0;
    return core->uses_local = true;
}

static bool check_room(tk_core *core, size_t size, uint32_t buffers) {
    const tk_local_memory *local = core->local;
    if (buffers > TK_CORE_MAX_BUFFERS - local->buffer_count)
        return tk_call_fault(core, TK_FINDING(BUFFER_COUNT), "take slices of fewer, larger buffers",
                             "%" PRIu32 " more buffers after %" PRIu32 " pass the limit of %d", buffers,
                             local->buffer_count, TK_CORE_MAX_BUFFERS);
    size_t capacity = core->platform->ub_capacity;
    if (size > capacity || size * buffers > capacity - local->used)
        return tk_call_fault(core, TK_FINDING(BUFFER_CAPACITY),
                             "derive the tile size from the platform's ub_size",
                             "%" PRIu32 " x %zu bytes do not fit: %zu of the %zu that %s has are taken",
                             buffers, size, local->used, capacity, core->platform->name);
    return true;
}

/* A block may find what earlier blocks of its launch left, so a core that runs them all is cleared once. */
static void clear_up_to(tk_core *core, size_t end) {
    tk_grid *grid = core->grid;
    size_t start = grid->cleared_core == core ? grid->cleared_bytes : core->local->used;
    if (start >= end)
        return;
    memset(core->local->bytes + start, 0, end - start);
    grid->cleared_core = core;
    grid->cleared_bytes = end;
}

tk_local_buffer *tk_local_carve(tk_core *core, tk_dtype dtype, size_t count, uint32_t buffers,
                                tk_buffer_state state) {
    unsigned bits = tk_dtype_bits(dtype);
    size_t size = tk_round_up(TK_MIN(tk_bytes_of(count, bits), SIZE_MAX / 2), TK_BLOCK_BYTES);
    if (bits == 0)
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "use a dtype of fixed size",
                      "dtype %d has no fixed size", dtype);
    else if (!core->uses_local && !prepare(core))
        tk_call_out_of_memory(core);
    if (core->status != TK_OK || !check_room(core, size, buffers))
        return NULL;

    tk_local_memory *local = core->local;
    if (core->checked || core->grid->scripted)
        clear_up_to(core, local->used + size * buffers);
    tk_local_buffer *first = &local->buffers[local->buffer_count];
    for (uint32_t i = 0; i < buffers; i++, local->used += size) {
        tk_view view = {local->bytes + local->used, size, dtype, TK_SPACE_LOCAL, local->buffer_count++, 0};
        first[i] =
            (tk_local_buffer){.view = view, .state = state, .last_use = tk_call_here(core), .stained = true};
        if (core->checked)
            tk_local_give_out(core, &first[i]);
    }
    return first;
}

tk_view tk_init_buffer(tk_core *core, tk_dtype dtype, size_t count) {
    const tk_local_buffer *buffer = tk_call_begin(core, "InitBuffer", TK_PIPE_S)
                                        ? tk_local_carve(core, dtype, count, 1, TK_BUFFER_FIXED)
                                        : NULL;
    return buffer ? buffer->view : (tk_view){.dtype = dtype};
}

tk_local_buffer *tk_buffer_of(const tk_core *core, const tk_view *view) {
    bool known =
        view->space == TK_SPACE_LOCAL && core->uses_local && view->origin < core->local->buffer_count;
    if (!known)
        return NULL;
    tk_local_buffer *buffer = &core->local->buffers[view->origin];
    return view->size == 0 || tk_offset_in(buffer->view.data, view) < buffer->view.size ? buffer : NULL;
}

/* ---- Checked mode ---- */

tk_marks tk_local_marks(const tk_core *core, const tk_view *view) {
    return (tk_marks){core->local->written, tk_offset_in(core->local->bytes, view)};
}

void tk_local_give_out(tk_core *core, tk_local_buffer *buffer) {
    tk_marks marks = tk_local_marks(core, &buffer->view);
    tk_marks_set(marks, 0, buffer->view.size, false);
    if (buffer->stained && core->local->stains)
        memset(core->local->stains + marks.first, 0, buffer->view.size * sizeof(tk_stain));
    buffer->stained = false;
    buffer->given_out = tk_call_here(core);
}

bool tk_local_check_held(tk_core *core, const tk_view *view, const char *operand) {
    const tk_local_buffer *buffer = tk_buffer_of(core, view);
    if (!buffer)
        return tk_call_fault(core, TK_FINDING(USE_AFTER_FREE), "make the buffers anew in each block",
                             "%s is a buffer of another block", operand);
    if (buffer->state == TK_BUFFER_FREE || buffer->view.lease != view->lease)
        return tk_call_fault(core, TK_FINDING(USE_AFTER_FREE), "free a buffer after its last use",
                             "%s has been freed; its buffer last went through the %s of line %" PRIu32,
                             operand, buffer->last_use.call, buffer->last_use.position.line);
    if (buffer->state == TK_BUFFER_QUEUED)
        return tk_call_fault(core, TK_FINDING(QUEUE_MISUSE), "take it out with DeQue first",
                             "%s has been in its queue since the EnQue of line %" PRIu32, operand,
                             buffer->last_use.position.line);
    return true;
}

bool tk_local_check_leaks(tk_core *core) {
    for (uint32_t i = 0; core->uses_local && i < core->local->buffer_count; i++) {
        const tk_local_buffer *buffer = &core->local->buffers[i];
        if (buffer->state == TK_BUFFER_HELD || buffer->state == TK_BUFFER_QUEUED) {
            tk_call_recall(core, buffer->last_use);
            return tk_call_fault(core, TK_FINDING(QUEUE_LEAK), "end each buffer's round with FreeTensor",
                                 "this buffer of %zu bytes is never %s", buffer->view.size,
                                 buffer->state == TK_BUFFER_HELD ? "freed" : "dequeued");
        }
    }
    return true;
}

bool tk_call_uses_reserve(tk_core *core, size_t certain) {
    size_t top = core->platform->ub_capacity - core->platform->ub_scratch;
    if (!core->checked || !core->uses_local || core->local->used <= top)
        return true;
    for (uint32_t i = 0; i < core->local->buffer_count; i++) {
        const tk_local_buffer *buffer = &core->local->buffers[i];
        size_t start = tk_offset_in(core->local->bytes, &buffer->view), end = start + buffer->view.size;
        size_t data = tk_marks_find((tk_marks){core->local->written, 0}, TK_MAX(start, top), end, true);
        if (data < end && buffer->state != TK_BUFFER_FREE)
            return TK_CALL_REPORT(
                data - top < certain, core, TK_FINDING(RESERVED_TOP),
                "leave the platform's ub_scratch bytes out of the tiling",
                "this call overwrites the unified buffer from byte %zu on, but byte %zu holds "
                "data, in the buffer from the %s of line %" PRIu32,
                top, data, buffer->last_use.call, buffer->last_use.position.line);
    }
    return true;
}
