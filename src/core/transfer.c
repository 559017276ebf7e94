#include "core/transfer.h"

#include <sched.h>
#include <string.h>

#include "core/calls.h"
#include "core/check/access.h"
#include "core/check/garbage.h"
#include "core/check/spans.h"
#include "core/sync.h"
#include "loops/loops.h"

/* One row. Of its bytes, `dst` has room for `length` and `src` has `available`: the rest are in the slack of
 * a tensor, which takes any write and reads as zeros. */
typedef struct row {
    size_t to, from;
    size_t length, available;
    size_t after; /* its padding */
} row;

static row row_at(const tk_transfer *transfer, size_t index) {
    row found = {.to = index * transfer->dst_stride + transfer->before, .from = index * transfer->src_stride};
    found.length = tk_bytes_present(transfer->dst, found.to, transfer->length);
    found.available = tk_bytes_present(transfer->src, found.from, found.length);
    found.after = transfer->pads_last_only && index + 1 < transfer->rows ? 0 : transfer->after;
    return found;
}

static char *byte_at(const tk_view *view, size_t offset) {
    return (char *)view->data + offset;
}

/* ---- Plain copies ---- */

static void fill(char *bytes, size_t length, const void *element, size_t size) {
    for (size_t done = 0; done < length; done += size)
        memcpy(bytes + done, element, size);
}

static void pad(const tk_transfer *transfer, char *data, size_t after) {
    size_t size = tk_dtype_size(transfer->dst->dtype);
    const void *element = transfer->repeat_first ? data : transfer->filler;
    if (element) {
        fill(data - transfer->before, transfer->before, element, size);
        fill(data + transfer->length, after, element, size);
    }
}

static void move_rows(const tk_transfer *transfer) {
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        if (moved.available > 0)
            memmove(byte_at(transfer->dst, moved.to), byte_at(transfer->src, moved.from), moved.available);
        if (moved.available < moved.length)
            memset(byte_at(transfer->dst, moved.to + moved.available), 0, moved.length - moved.available);
        if (transfer->before > 0 || moved.after > 0)
            pad(transfer, byte_at(transfer->dst, moved.to), moved.after);
    }
}

static bool pads_with_garbage(const tk_transfer *transfer) {
    return !transfer->filler && !transfer->repeat_first && (transfer->before > 0 || transfer->after > 0);
}

static void move_stains(tk_core *core, const tk_transfer *transfer) {
    const tk_view *dst = transfer->dst;
    tk_stain padding = pads_with_garbage(transfer) ? tk_stain_new(core, TK_GARBAGE_PADDING) : (tk_stain){0};
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        tk_stains_copy(core, dst, moved.to, transfer->src, moved.from, moved.available);
        tk_stains_store(core, dst, moved.to + moved.available, moved.length - moved.available, NULL);
        tk_stain_all(core, dst, moved.to - transfer->before, transfer->before, padding);
        tk_stain_all(core, dst, moved.to + moved.length, moved.after, padding);
    }
}

/* ---- Atomic copies ---- */

static bool check_combinable(tk_core *core, tk_dtype dtype) {
    if (core->checked && core->atomic != TK_ATOMIC_ADD && !core->rules->has_atomic_extremes)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "combine the blocks' results after a SyncAll",
                             "%s has no atomic max or min", core->platform->name);
    if (!tk_dtype_set_has(tk_core_call_at(TK_VECTOR_SET_ATOMIC)->dtypes, dtype))
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "accumulate in a float or an integer dtype",
                             "%s has no arithmetic", tk_dtype_name(dtype));
    return tk_call_offered(core, tk_core_call_at(TK_VECTOR_SET_ATOMIC), dtype);
}

/* What would land in a tensor's slack does not count. */
static bool check_terms(tk_core *core, const tk_transfer *transfer) {
    for (size_t i = 0; core->met_garbage && i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        if (!tk_garbage_refuse(core, transfer->src, "src", (tk_span){moved.from, moved.available, 1, 0},
                               "an atomic copy combines all that it is given: fill the rest, or copy less"))
            return false;
    }
    return true;
}

static const tk_loop_kind loops[] = {
    [TK_ATOMIC_ADD] = TK_LOOP_ADD, [TK_ATOMIC_MAX] = TK_LOOP_MAX, [TK_ATOMIC_MIN] = TK_LOOP_MIN};

/* False if the block was stopped while it waited. */
static bool lock(tk_core *core) {
    tk_grid *grid = core->grid;
    if (grid->wait_turn && !tk_core_wait(core, grid->wait_turn))
        return false;
    while (atomic_exchange_explicit(&grid->combining, true, memory_order_acquire))
        sched_yield();
    return true;
}

static void unlock(tk_core *core) {
    atomic_store_explicit(&core->grid->combining, false, memory_order_release);
}

static void combine_rows(tk_core *core, const tk_transfer *transfer) {
    if (!lock(core))
        return;
    tk_dtype dtype = transfer->dst->dtype;
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        if (moved.available == 0)
            continue;
        char *target = byte_at(transfer->dst, moved.to);
        size_t count = moved.available / tk_dtype_size(dtype);
        tk_loop_run(loops[core->atomic], dtype, target, target, byte_at(transfer->src, moved.from), count);
        if (core->vector.saturate && dtype == TK_FLOAT16)
            tk_loop_run(TK_LOOP_SATURATE, dtype, target, target, NULL, count);
    }
    unlock(core);
}

/* ---- Atomic elements ---- */

static bool check_update(tk_core *core, const tk_view *view, tk_atomic mode) {
    if ((unsigned)mode > TK_ATOMIC_MIN || view->space == TK_SPACE_LOCAL ||
        !tk_dtype_set_has(tk_core_call_at(TK_VECTOR_SET_ATOMIC)->dtypes, view->dtype))
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "see tk_update_value",
                             "it takes a tk_atomic, and a real number in global memory");
    return !core->checked || core->platform->family == TK_FAMILY_950 ||
           tk_call_fault(core, TK_FINDING(UNSUPPORTED), "use an atomic copy", "%s does not have this call",
                         core->platform->name);
}

static bool read_element(tk_core *core, tk_dtype dtype, tk_scalar value, uint64_t *element) {
    return tk_scalar_store(dtype, element, 0, value, &core->error) == TK_OK ||
           tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "give a value that the dtype can hold", "%s",
                         core->error.message);
}

/* It passes the scalar cache by, and so is checked as a copy is. */
tk_scalar tk_update_value(tk_core *core, tk_view view, tk_atomic mode, tk_scalar value,
                          const tk_scalar *expected) {
    size_t size = tk_dtype_size(view.dtype);
    uint64_t given = 0, wanted = 0, before = 0;
    if (!tk_call_begin(core, "an atomic update", TK_PIPE_MTE3) || !check_update(core, &view, mode) ||
        !read_element(core, view.dtype, value, &given) ||
        (expected && !read_element(core, view.dtype, *expected, &wanted)) ||
        !tk_call_access(core, &view, "the element", tk_span_of(size), TK_ACCESS_COMBINE) ||
        view.size < size || !lock(core))
        return tk_scalar_signed(0);
    memcpy(&before, view.data, size);
    if (mode != TK_ATOMIC_NONE)
        tk_loop_run(loops[mode], view.dtype, &given, &before, &given, 1);
    if (!expected || before == wanted)
        memcpy(view.data, &given, size);
    unlock(core);
    return tk_scalar_load(view.dtype, &before, 0);
}

/* ---- Both ---- */

static bool check_overlap(tk_core *core, const tk_transfer *transfer, tk_span to, tk_span from) {
    if (!core->checked || core->pipe != TK_PIPE_V)
        return true;
    to = tk_span_in(transfer->dst, tk_span_simplified(to));
    from = tk_span_in(transfer->src, tk_span_simplified(from));
    bool writes_trail = to.offset < from.offset && transfer->dst_stride <= transfer->src_stride;
    return !tk_spans_overlap(to, from) || tk_span_covers(to, from) ||
           TK_CALL_REPORT(!writes_trail, core, TK_FINDING(OVERLAP), "copy through another buffer",
                          "dst and src overlap, and start %zu bytes apart",
                          TK_MAX(to.offset, from.offset) - TK_MIN(to.offset, from.offset));
}

static void run_once(tk_core *core, const tk_transfer *transfer) {
    if (transfer->rows == 0 || transfer->length == 0) {
        if (core->rules->refuses_empty_calls)
            tk_call_warn(core, TK_FINDING(PARAMETER_RANGE), "skip the call",
                         "%s does not promise that a copy of nothing does nothing", core->platform->name);
        return;
    }
    size_t padded = tk_saturating_add(tk_saturating_add(transfer->before, transfer->length), transfer->after);
    tk_span to = {.length = padded, .rows = transfer->rows, .stride = transfer->dst_stride};
    tk_span from = {.length = transfer->length, .rows = transfer->rows, .stride = transfer->src_stride};

    if (core->atomic != TK_ATOMIC_NONE && transfer->dst->space != TK_SPACE_LOCAL) {
        if (check_combinable(core, transfer->dst->dtype) && tk_call_reads(core, transfer->src, "src", from) &&
            tk_call_access(core, transfer->dst, "dst", to, TK_ACCESS_COMBINE) && check_terms(core, transfer))
            combine_rows(core, transfer);
    } else if (tk_call_reads(core, transfer->src, "src", from) &&
               tk_call_access(core, transfer->dst, "dst", to, tk_call_results(core)) &&
               check_overlap(core, transfer, to, from)) {
        move_rows(transfer);
        if (core->checked && (core->met_garbage || pads_with_garbage(transfer)))
            move_stains(core, transfer);
    }
}

static tk_view from_byte(const tk_view *view, size_t offset) {
    return tk_view_as(tk_view_at(tk_view_as(*view, TK_UINT8), offset), view->dtype);
}

void tk_transfer_run(tk_core *core, const tk_transfer *transfer) {
    tk_copy_direction direction = core->pipe == TK_PIPE_MTE2 ? TK_COPY_IN : TK_COPY_OUT;
    if (!core->loops_copies[direction] || core->pipe == TK_PIPE_V) {
        run_once(core, transfer);
        return;
    }
    const tk_copy_loop *inner = &core->copy_loops[direction][0], *outer = inner + 1;
    for (size_t j = 0; j < outer->count && core->status == TK_OK; j++)
        for (size_t i = 0; i < inner->count && core->status == TK_OK; i++) {
            tk_view dst = from_byte(transfer->dst, i * inner->dst_stride + j * outer->dst_stride);
            tk_view src = from_byte(transfer->src, i * inner->src_stride + j * outer->src_stride);
            tk_transfer turn = *transfer;
            turn.dst = &dst;
            turn.src = &src;
            run_once(core, &turn);
        }
}
