/* The rules for loading and storing registers.
 *
 * A load has no mask, so correct kernels read past their data. It is therefore judged by its first block,
 * and whatever is wrong with the rest only makes those bytes garbage. A store is judged by its active lanes.
 */
#include "core/check/registers.h"

#include <inttypes.h>
#include <string.h>

#include "core/check/access.h"
#include "core/check/checker.h"
#include "core/check/garbage.h"
#include "core/check/pointers.h"
#include "core/local.h"
#include "core/trace.h"

static tk_view local_up_to(const tk_core *core, size_t end) {
    return (tk_view){core->local->bytes, TK_MIN(end, core->platform->ub_capacity),
                     TK_UINT8,           TK_SPACE_LOCAL,
                     TK_LOOSE_BUFFER,    0};
}

static tk_view whole_local(const tk_core *core) {
    return core->uses_local ? local_up_to(core, SIZE_MAX) : (tk_view){.dtype = TK_UINT8};
}

tk_view tk_unified_buffer(const tk_core *core) {
    return whole_local(core);
}

/* ---- Vector functions ---- */

void tk_register_event(tk_core *core, tk_vector_event event) {
    uint32_t *depth = &core->vector.function_depth;
    if (event == TK_FUNCTION_BEGINS && (*depth)++ == 0)
        tk_call_begin(core, "VF", TK_PIPE_V);
    if (event == TK_FUNCTION_ENDS && *depth > 0)
        --*depth;
    if (core->checked && (event == TK_STORES_FINISH || *depth == 0))
        core->grid->checker->open_stores.count = 0;
}

/* A trace shows a vector function as one call. */
static bool begin(tk_core *core, const char *call) {
    if (core->vector.function_depth == 0)
        return tk_call_begin(core, call, TK_PIPE_V);
    core->call = call;
    core->pipe = TK_PIPE_V;
    return core->status == TK_OK;
}

/* ---- Stores that may not have finished ---- */

static void open_store(tk_core *core, const void *holder, const char *start, const char *end) {
    tk_open_stores *open = &core->grid->checker->open_stores;
    size_t count = TK_MIN(open->count, (size_t)TK_OPEN_STORES);
    for (tk_open_store *store = open->stores; store < open->stores + count; store++)
        if (store->site.position.line == core->position.line && store->holder == holder &&
            start <= store->end && store->start <= end) {
            store->start = TK_MIN(store->start, start);
            store->end = TK_MAX(store->end, end);
            return;
        }
    open->stores[open->count++ % TK_OPEN_STORES] = (tk_open_store){start, end, holder, tk_call_here(core)};
}

/* The device keeps a store and a load in order only if they name the same register. Gives whether any byte
 * is left as garbage, for which `stains` is cleared first unless `stained`. */
static bool overtake_stores(tk_core *core, const tk_register_access *access, tk_stain *stains, bool stained) {
    const tk_open_stores *open = &core->grid->checker->open_stores;
    const char *start = access->address, *end = start + access->size;
    size_t count = TK_MIN(open->count, (size_t)TK_OPEN_STORES);
    for (const tk_open_store *store = open->stores; store < open->stores + count; store++) {
        if (store->end <= start || end <= store->start || store->holder == access->holder)
            continue;
        if (store->start <= start)
            return tk_call_fault(core, TK_FINDING(LOCAL_RACE),
                                 "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>() between them",
                                 "src is read while the %s of line %" PRIu32 " may still be writing it",
                                 store->site.call, tk_source_line(core->grid, store->site.position.line));
        if (!stained)
            memset(stains, 0, access->size * sizeof *stains);
        stained = true;
        tk_stain stale = tk_stain_new(core, TK_GARBAGE_OVERTAKEN);
        for (const char *at = store->start; at < TK_MIN(end, store->end); at++)
            stains[at - start] = stale;
    }
    return stained;
}

/* ---- Where an access lies ---- */

/* Buffers of different pools may overlap. One that the kernel holds is then the one that it means. */
static tk_view buffer_around(const tk_core *core, const void *address) {
    const tk_local_memory *local = core->local;
    const tk_local_buffer *found = NULL;
    for (const tk_local_buffer *buffer = local->buffers; buffer < local->buffers + local->buffer_count;
         buffer++) {
        if ((uintptr_t)address - (uintptr_t)buffer->view.data >= buffer->view.size ||
            buffer->state == TK_BUFFER_ENDED)
            continue;
        if (buffer->state == TK_BUFFER_HELD || buffer->state == TK_BUFFER_FIXED)
            return buffer->view;
        found = buffer;
    }
    return found ? found->view : local_up_to(core, local->highest);
}

static bool lies_in(const tk_view *view, const void *address, size_t size) {
    size_t offset = (uintptr_t)address - (uintptr_t)view->data;
    return offset < view->size && size <= view->size - offset;
}

static tk_view view_from(tk_view buffer, const void *address) {
    buffer.size -= (uintptr_t)address - (uintptr_t)buffer.data;
    buffer.data = (void *)address;
    return buffer;
}

static bool refuse_reach(tk_core *core, const char *operand, const tk_view *view, const char *name,
                         const void *last) {
    intptr_t bytes = (intptr_t)((uintptr_t)last - (uintptr_t)view->data);
    intptr_t width = (intptr_t)TK_MAX(tk_dtype_size(view->dtype), 1);
    return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS),
                         "check the address, the indices and the mask, above all for the last register",
                         "%s reaches element %" PRIdPTR " of %s, which has %zu", operand,
                         (bytes < 0 ? bytes - width + 1 : bytes) / width, name, view->size / (size_t)width);
}

/* What every launch checks, of the first `certain` bytes. False if nothing more is to be checked. */
static bool enter(tk_core *core, const tk_register_access *access, const char *operand, size_t certain,
                  bool writes) {
    if (!begin(core, access->call))
        return false;
    tk_view whole = whole_local(core);
    whole.dtype = access->dtype;
    if (!lies_in(&whole, access->address, 1) && !lies_in(&whole, access->base, 1))
        return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS),
                             "take the address from a LocalTensor's GetPhyAddr",
                             "%s does not point into the unified buffer", operand);
    if (!lies_in(&whole, access->address, certain))
        return refuse_reach(core, operand, &whole, "the unified buffer",
                            (const char *)access->address + certain - 1);
    if (core->grid->tracer)
        tk_tracer_count(core->grid->tracer, access->size, writes);
    return core->checked;
}

/* False if that fails the block. */
static bool find_buffer(tk_core *core, const tk_register_access *access, const char *operand,
                        tk_view *buffer) {
    *buffer = buffer_around(core, access->base);
    buffer->dtype = access->dtype;
    if (!lies_in(buffer, access->base, 1))
        return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS), "check the offset, and the count of the loop",
                             "%s starts at byte %" PRIdPTR " of the unified buffer, which is in no buffer",
                             operand, (intptr_t)((uintptr_t)access->base - (uintptr_t)core->local->bytes));
    tk_view given = view_from(*buffer, access->base);
    return (((uintptr_t)access->base & (access->alignment - 1)) == 0 ||
            tk_call_aligned(core, &given, operand, access->alignment)) &&
           tk_local_check_held(core, buffer, operand);
}

/* ---- Loads and stores ---- */

bool tk_register_load(tk_core *core, const tk_register_access *access, tk_stain *stains) {
    tk_view buffer;
    if (!enter(core, access, "src", 1, false) || !find_buffer(core, access, "src", &buffer))
        return false;
    size_t inside = 0;
    bool stained = false;
    if (lies_in(&buffer, access->address, 1)) {
        tk_view view = view_from(buffer, access->address);
        inside = TK_MIN(access->size, view.size);
        size_t first_block = TK_BLOCK_BYTES - (uintptr_t)view.data % TK_BLOCK_BYTES;
        if (!tk_pipes_access(core, &view, "src", tk_span_of(TK_MIN(inside, first_block)), TK_ACCESS_READ))
            return false;
        if (inside < access->size || tk_marks_find(tk_local_marks(core, &view), 0, inside, false) < inside) {
            tk_pointers_notice_local(core, &view, tk_span_of(inside));
            stained = tk_stains_load(core, &view, 0, inside, stains);
        }
    }
    if (inside < access->size) {
        tk_stain beyond = tk_stain_new(core, TK_GARBAGE_BEYOND);
        for (size_t i = inside; i < access->size; i++)
            stains[i] = beyond;
        stained = true;
    }
    return overtake_stores(core, access, stains, stained);
}

static bool store_run(tk_core *core, const tk_register_access *access, const tk_view *view, size_t offset,
                      size_t length, const tk_stain *stains) {
    if (!tk_pipes_access(core, view, "dst", (tk_span){offset, length, .rows = 1}, TK_ACCESS_WRITE))
        return false;
    tk_stains_store(core, view, offset, length, stains ? stains + offset : NULL);
    const char *start = (const char *)view->data + offset;
    if (core->vector.function_depth > 0)
        open_store(core, access->holder, start, start + length);
    return true;
}

void tk_register_store(tk_core *core, const tk_register_access *access, const uint8_t *active,
                       const tk_stain *stains) {
    tk_view buffer;
    size_t size = access->size;
    if (!enter(core, access, "dst", size, true) || !find_buffer(core, access, "dst", &buffer))
        return;
    if (!lies_in(&buffer, access->address, size)) {
        refuse_reach(core, "dst", &buffer, "its buffer", (const char *)access->address + size - 1);
        return;
    }
    tk_view view = view_from(buffer, access->address);
    for (size_t at = 0; at < size;) {
        const uint8_t *gap = active ? memchr(active + at, 0, size - at) : NULL;
        size_t end = gap ? (size_t)(gap - active) : size;
        if (!store_run(core, access, &view, at, end - at, stains))
            return;
        for (at = end; at < size && !active[at];)
            at++;
    }
}

void tk_register_refuse_offset(tk_core *core, const char *call, uint8_t source) {
    if (core->checked && begin(core, call))
        tk_garbage_fail(core, "an active lane of the index", (tk_stain){UINT8_MAX, source},
                        "give every active lane an index, or narrow the mask");
}
