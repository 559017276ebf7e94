#include "core/transfer.h"

#include <sched.h>
#include <string.h>

#include "core/calls.h"
#include "core/check/access.h"
#include "core/check/checker.h"
#include "core/check/spans.h"
#include "core/sync.h"
#include "loops/loops.h"

/* One row. Of its bytes, `dst` has room for `length` and `src` has `available`: the rest are in the slack of
 * a tensor, which takes any write and reads as zeros. */
typedef struct row {
    size_t to, from;
    size_t length, available;
} row;

static row row_at(const tk_transfer *transfer, size_t index) {
    row found = {.to = index * transfer->dst_stride + transfer->before, .from = index * transfer->src_stride};
    found.length = tk_bytes_present(transfer->dst, found.to, transfer->length);
    found.available = tk_bytes_present(transfer->src, found.from, found.length);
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

static void pad(const tk_transfer *transfer, char *data) {
    size_t size = tk_dtype_size(transfer->dst->dtype);
    const void *element = transfer->repeat_first ? data : transfer->filler;
    if (element) {
        fill(data - transfer->before, transfer->before, element, size);
        fill(data + transfer->length, transfer->after, element, size);
    }
}

static void move_rows(const tk_transfer *transfer) {
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        if (moved.available > 0)
            memmove(byte_at(transfer->dst, moved.to), byte_at(transfer->src, moved.from), moved.available);
        if (moved.available < moved.length)
            memset(byte_at(transfer->dst, moved.to + moved.available), 0, moved.length - moved.available);
        if (transfer->before > 0 || transfer->after > 0)
            pad(transfer, byte_at(transfer->dst, moved.to));
    }
}

static void move_marks(tk_core *core, const tk_transfer *transfer) {
    tk_marks dst = tk_marks_of(core, transfer->dst), src = tk_marks_of(core, transfer->src);
    bool all_written = true, padded = transfer->filler || transfer->repeat_first;
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        size_t end = moved.to + moved.length;
        all_written &= tk_marks_copy(dst, moved.to, src, moved.from, moved.available);
        tk_marks_set(dst, moved.to + moved.available, end, true);
        tk_marks_set(dst, moved.to - transfer->before, moved.to, padded);
        tk_marks_set(dst, end, end + transfer->after, padded);
    }
    tk_shadow *shadow = tk_shadow_of(core, transfer->dst);
    if (shadow && !all_written) {
        shadow->garbage_copy = tk_call_here(core);
        shadow->garbage_block = core->block;
    }
}

/* ---- Atomic copies ---- */

static bool check_combinable(tk_core *core, tk_dtype dtype) {
    tk_family family = core->platform->family;
    if (core->checked && core->atomic != TK_ATOMIC_ADD && family != TK_FAMILY_910B && family != TK_FAMILY_950)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "combine the blocks' results after a SyncAll",
                             "%s has no atomic max or min", core->platform->name);
    if (!tk_dtype_set_has(tk_core_call_at(TK_VECTOR_SET_ATOMIC)->dtypes, dtype))
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "accumulate in a float or an integer dtype",
                             "%s has no arithmetic", tk_dtype_name(dtype));
    return tk_call_offered(core, tk_core_call_at(TK_VECTOR_SET_ATOMIC), dtype);
}

static void combine_rows(tk_core *core, const tk_transfer *transfer) {
    static const tk_loop_kind loops[] = {
        [TK_ATOMIC_ADD] = TK_LOOP_ADD, [TK_ATOMIC_MAX] = TK_LOOP_MAX, [TK_ATOMIC_MIN] = TK_LOOP_MIN};
    tk_grid *grid = core->grid;
    if (grid->wait_turn && !tk_core_wait(core, grid->wait_turn))
        return;
    while (atomic_exchange_explicit(&grid->combining, true, memory_order_acquire))
        sched_yield();
    tk_dtype dtype = transfer->dst->dtype;
    for (size_t i = 0; i < transfer->rows; i++) {
        row moved = row_at(transfer, i);
        if (moved.available > 0)
            tk_loop_run(loops[core->atomic], dtype, byte_at(transfer->dst, moved.to),
                        byte_at(transfer->dst, moved.to), byte_at(transfer->src, moved.from),
                        moved.available / tk_dtype_size(dtype));
    }
    atomic_store_explicit(&grid->combining, false, memory_order_release);
}

/* ---- Both ---- */

static bool check_overlap(tk_core *core, const tk_transfer *transfer, tk_span to, tk_span from) {
    if (!core->checked || core->pipe != TK_PIPE_V)
        return true;
    to = tk_span_in(transfer->dst, tk_span_simplified(to));
    from = tk_span_in(transfer->src, tk_span_simplified(from));
    return !tk_spans_overlap(to, from) || tk_span_covers(to, from) ||
           tk_call_fault(core, TK_FINDING(OVERLAP), "copy through another buffer",
                         "dst and src overlap, and start %zu bytes apart",
                         TK_MAX(to.offset, from.offset) - TK_MIN(to.offset, from.offset));
}

void tk_transfer_run(tk_core *core, const tk_transfer *transfer) {
    if (transfer->rows == 0 || transfer->length == 0)
        return;
    size_t padded = tk_saturating_add(tk_saturating_add(transfer->before, transfer->length), transfer->after);
    tk_span to = {.length = padded, .rows = transfer->rows, .stride = transfer->dst_stride};
    tk_span from = {.length = transfer->length, .rows = transfer->rows, .stride = transfer->src_stride};

    if (core->atomic != TK_ATOMIC_NONE && transfer->dst->space != TK_SPACE_LOCAL) {
        if (check_combinable(core, transfer->dst->dtype) && tk_call_reads(core, transfer->src, "src", from) &&
            tk_call_access(core, transfer->dst, "dst", to, TK_ACCESS_COMBINE))
            combine_rows(core, transfer);
    } else if (tk_call_access(core, transfer->src, "src", from, TK_ACCESS_COPY_FROM) &&
               tk_call_access(core, transfer->dst, "dst", to, TK_ACCESS_COPY_TO) &&
               check_overlap(core, transfer, to, from)) {
        move_rows(transfer);
        if (core->checked)
            move_marks(core, transfer);
    }
}
