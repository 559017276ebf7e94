#include "core/local.h"

#include <inttypes.h>
#include <string.h>

#include <tilekey/vector.h>

#include "base/memory.h"
#include "core/check/checker.h"
#include "core/check/garbage.h"
#include "core/check/pointers.h"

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

/* The unified buffer, and a block for the compare mask. */
static size_t bytes_needed(const tk_platform *platform) {
    return tk_round_up(platform->ub_capacity, TK_BLOCK_BYTES) + TK_BLOCK_BYTES;
}

bool tk_core_reserve(tk_core *core, const tk_platform *platform) {
    if (!core->local && !(core->local = tk_alloc(&core->allocator, 1, sizeof *core->local)))
        return false;
    if (core->local->capacity >= bytes_needed(platform))
        return true;
    free_bytes(core);
    if (!(core->local->bytes = tk_alloc_aligned(&core->allocator, bytes_needed(platform))))
        return false;
    core->local->capacity = bytes_needed(platform);
    return true;
}

/* Readies the unified buffer, if this is the block's first use of it. False if the block has failed. */
static bool prepare(tk_core *core) {
    if (core->uses_local)
        return true;
    if (!tk_core_reserve(core, core->platform))
        return tk_call_out_of_memory(core);
    tk_local_memory *local = core->local;
    if (core->checked && !local->written &&
        !(local->written = tk_alloc(&core->allocator, tk_marks_words(local->capacity), sizeof(uint64_t))))
        return tk_call_out_of_memory(core);
    local->stained_end = 0;
    local->next = local->highest = local->buffer_count = local->queue_count = 0;
    tk_local_buffer *loose = &local->buffers[TK_LOOSE_BUFFER];
    loose->view = (tk_view){local->bytes, local->capacity, TK_UINT8, TK_SPACE_LOCAL, TK_LOOSE_BUFFER, 0};
    loose->given_out = tk_call_here(core);
    return core->uses_local = true;
}

/* ---- Carving ---- */

/* A block may find what earlier blocks of its launch left, so a core that runs them all is cleared once. */
static void clear_up_to(tk_core *core, size_t end) {
    tk_grid *grid = core->grid;
    size_t start = grid->cleared_core == core ? grid->cleared_bytes : core->local->highest;
    if (start >= end)
        return;
    memset(core->local->bytes + start, 0, end - start);
    grid->cleared_core = core;
    grid->cleared_bytes = end;
}

/* What the block has not used before is garbage. What it has keeps its values, as on the device. */
static void use_up_to(tk_core *core, size_t end) {
    tk_local_memory *local = core->local;
    if (end <= local->highest)
        return;
    if (core->checked || core->grid->scripted)
        clear_up_to(core, end);
    if (core->checked) {
        tk_marks_set((tk_marks){local->written, 0}, local->highest, end, false);
        if (local->stains)
            memset(local->stains + local->highest, 0, (end - local->highest) * sizeof(tk_stain));
        tk_pointers_cover(core, local->bytes + local->highest, end - local->highest);
    }
    local->highest = end;
}

static bool check_dtype(tk_core *core, tk_dtype dtype) {
    return tk_dtype_bits(dtype) != 0 ||
           tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "use a dtype of fixed size",
                         "dtype %d has no fixed size", dtype);
}

static bool check_room(tk_core *core, size_t address, size_t size, uint32_t buffers) {
    size_t capacity = core->platform->ub_capacity;
    return (address <= capacity && size <= capacity && size * buffers <= capacity - address) ||
           tk_call_fault(core, TK_FINDING(BUFFER_CAPACITY),
                         "derive the tile size from the platform's ub_size",
                         "%" PRIu32 " x %zu bytes do not fit: %zu of the %zu that %s has are taken", buffers,
                         size, address, capacity, core->platform->name);
}

/* The first of `buffers` free places in a row. NULL if that fails the block. */
static tk_local_buffer *find_places(tk_core *core, uint32_t buffers) {
    tk_local_memory *local = core->local;
    uint32_t first = 0;
    for (uint32_t i = 0; i < local->buffer_count && i - first < buffers; i++)
        if (local->buffers[i].state != TK_BUFFER_ENDED)
            first = i + 1;
    if (buffers <= TK_CORE_MAX_BUFFERS - first)
        return &local->buffers[first];
    tk_call_fault(core, TK_FINDING(BUFFER_COUNT), "take slices of fewer, larger buffers",
                  "%" PRIu32 " more buffers after %" PRIu32 " pass the limit of %d", buffers, first,
                  TK_CORE_MAX_BUFFERS);
    return NULL;
}

tk_local_buffer *tk_local_carve(tk_core *core, tk_dtype dtype, size_t count, uint32_t buffers,
                                tk_buffer_state state) {
    size_t size = tk_round_up(TK_MIN(tk_bytes_of(count, tk_dtype_bits(dtype)), SIZE_MAX / 2), TK_BLOCK_BYTES);
    tk_local_buffer *first = check_dtype(core, dtype) && prepare(core) ? find_places(core, buffers) : NULL;
    if (!first || !check_room(core, core->local->next, size, buffers))
        return NULL;

    tk_local_memory *local = core->local;
    uint32_t origin = (uint32_t)(first - local->buffers);
    local->buffer_count = TK_MAX(local->buffer_count, origin + buffers);
    use_up_to(core, local->next + size * buffers);
    for (uint32_t i = 0; i < buffers; i++, local->next += size)
        first[i] = (tk_local_buffer){
            .view = {local->bytes + local->next, size, dtype, TK_SPACE_LOCAL, origin + i, 0},
            .state = state,
            .last_use = tk_call_here(core),
            .given_out = tk_call_here(core),
            .stained = true};
    return first;
}

tk_view tk_init_buffer(tk_core *core, tk_dtype dtype, size_t count) {
    const tk_local_buffer *buffer = tk_call_begin(core, "InitBuffer", TK_PIPE_S)
                                        ? tk_local_carve(core, dtype, count, 1, TK_BUFFER_FIXED)
                                        : NULL;
    return buffer ? tk_local_given(core, buffer->view) : (tk_view){.dtype = dtype};
}

/* ---- Addresses ---- */

static tk_view loose_view(const tk_core *core, tk_dtype dtype, size_t address, size_t size) {
    return (tk_view){core->local->bytes + address, size, dtype, TK_SPACE_LOCAL, TK_LOOSE_BUFFER, 0};
}

tk_view tk_buffer_at(tk_core *core, tk_dtype dtype, size_t address, size_t count) {
    size_t size = tk_bytes_of(count, tk_dtype_bits(dtype));
    if (!tk_call_begin(core, "LocalTensor", TK_PIPE_S) || !check_dtype(core, dtype) || !prepare(core) ||
        !check_room(core, address, size, 1))
        return (tk_view){.dtype = dtype};
    size = TK_MIN(tk_round_up(size, TK_BLOCK_BYTES), core->platform->ub_capacity - address);
    use_up_to(core, address + size);
    return tk_local_given(core, loose_view(core, dtype, address, size));
}

tk_view tk_compare_mask(tk_core *core) {
    if (!tk_call_begin(core, "GetCmpMask", TK_PIPE_S) || !prepare(core))
        return (tk_view){.dtype = TK_UINT8};
    use_up_to(core, bytes_needed(core->platform));
    return loose_view(core, TK_UINT8, bytes_needed(core->platform) - TK_BLOCK_BYTES, TK_BLOCK_BYTES);
}

size_t tk_next_buffer(const tk_core *core) {
    return core->uses_local ? core->local->next : 0;
}

void tk_set_next_buffer(tk_core *core, size_t address) {
    if (!tk_call_begin(core, "InitBufPool", TK_PIPE_S) || !prepare(core) || !check_room(core, 0, address, 1))
        return;
    if (address % TK_BLOCK_BYTES != 0)
        tk_call_fault(core, TK_FINDING(MISALIGNED), "start a buffer on a multiple of 32 bytes",
                      "the address is %zu", address);
    else
        core->local->next = address;
}

void tk_reset_buffers(tk_core *core, size_t address, size_t size) {
    if (!tk_call_begin(core, "Reset", TK_PIPE_S) || !core->uses_local)
        return;
    tk_local_memory *local = core->local;
    for (uint32_t i = 0; i < local->buffer_count; i++) {
        size_t start = tk_offset_in(local->bytes, &local->buffers[i].view);
        if (start >= address && start - address < size)
            local->buffers[i].state = TK_BUFFER_ENDED;
    }
    for (tk_queue_state *queue = local->queues; queue < local->queues + local->queue_count; queue++) {
        bool ends = false;
        for (uint32_t i = 0; i < queue->count; i++)
            ends |= queue->buffers[i].state == TK_BUFFER_ENDED;
        for (; ends && queue->count > 0; queue->count--)
            queue->buffers[queue->count - 1].state = TK_BUFFER_ENDED;
    }
    if (core->checked)
        tk_pipes_barrier(core, TK_PIPE_ALL);
}

static bool holds(const tk_local_buffer *buffer, const void *address) {
    return buffer->state != TK_BUFFER_ENDED &&
           (uintptr_t)address - (uintptr_t)buffer->view.data < buffer->view.size;
}

tk_view tk_local_view_from(const tk_core *core, size_t address) {
    const tk_local_memory *local = core->local;
    for (const tk_local_buffer *buffer = local->buffers; buffer < local->buffers + local->buffer_count;
         buffer++)
        if (buffer->state != TK_BUFFER_FREE && holds(buffer, local->bytes + address)) {
            size_t offset = address - tk_offset_in(local->bytes, &buffer->view);
            return tk_local_given(core, tk_view_at(tk_view_as(buffer->view, TK_UINT8), offset));
        }
    size_t end = TK_MIN(local->highest, core->platform->ub_capacity);
    return tk_local_given(core, loose_view(core, TK_UINT8, address, end - TK_MIN(address, end)));
}

tk_local_buffer *tk_buffer_of(const tk_core *core, const tk_view *view) {
    if (view->space != TK_SPACE_LOCAL || !core->uses_local)
        return NULL;
    tk_local_buffer *buffers = core->local->buffers, *loose = &buffers[TK_LOOSE_BUFFER];
    if (view->origin < core->local->buffer_count &&
        (view->size == 0 || holds(&buffers[view->origin], view->data)))
        return &buffers[view->origin];
    /* On the device a tensor is an address, which outlasts a reset. */
    return (view->origin == TK_LOOSE_BUFFER || core->as_device) && holds(loose, view->data) ? loose : NULL;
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
    tk_pointers_cover(core, buffer->view.data, buffer->view.size);
    buffer->stained = false;
    buffer->given_out = tk_call_here(core);
}

void tk_view_expose(tk_core *core, tk_view view) {
    if (core->checked && tk_buffer_of(core, &view))
        tk_pointers_expose(core, &view);
}

bool tk_local_check_held(tk_core *core, const tk_view *view, const char *operand) {
    const tk_local_buffer *buffer = tk_buffer_of(core, view);
    if (!buffer)
        return tk_call_fault(core, TK_FINDING(USE_AFTER_FREE),
                             "make the buffers anew in each block, and after a reset",
                             "%s is a buffer of another block, or one that has ended", operand);
    if (buffer->state == TK_BUFFER_FIXED)
        return true;
    if (buffer->state == TK_BUFFER_FREE || buffer->view.lease != view->lease)
        return tk_call_fault(core, TK_FINDING(USE_AFTER_FREE), "free a buffer after its last use",
                             "%s has been freed; its buffer last went through the %s of line %" PRIu32,
                             operand, buffer->last_use.call,
                             tk_source_line(core->grid, buffer->last_use.position.line));
    if (buffer->state == TK_BUFFER_QUEUED)
        return tk_call_fault(core, TK_FINDING(QUEUE_MISUSE), "take it out with DeQue first",
                             "%s has been in its queue since the EnQue of line %" PRIu32, operand,
                             tk_source_line(core->grid, buffer->last_use.position.line));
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
    if (!core->checked || !core->uses_local || core->local->highest <= top)
        return true;
    for (uint32_t i = 0; i < core->local->buffer_count; i++) {
        const tk_local_buffer *buffer = &core->local->buffers[i];
        size_t start = tk_offset_in(core->local->bytes, &buffer->view), end = start + buffer->view.size;
        size_t data = tk_marks_find((tk_marks){core->local->written, 0}, TK_MAX(start, top), end, true);
        if (data < end && buffer->state != TK_BUFFER_FREE && buffer->state != TK_BUFFER_ENDED)
            return TK_CALL_REPORT(
                data - top < certain, core, TK_FINDING(RESERVED_TOP),
                "leave the platform's ub_scratch bytes out of the tiling",
                "this call overwrites the unified buffer from byte %zu on, but byte %zu holds "
                "data, in the buffer from the %s of line %" PRIu32,
                top, data, buffer->last_use.call, tk_source_line(core->grid, buffer->last_use.position.line));
    }
    return true;
}
