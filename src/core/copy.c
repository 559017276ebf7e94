/* DataCopy and DataCopyPad: from a kernel's elements to rows of bytes, under the device's rules. */
#include "core/transfer.h"

#include "base/memory.h"
#include "core/calls.h"
#include "core/check/pipes.h"

enum {
    MOST_ROWS = 4095,
    MOST_BLOCKS = 65535,
    MOST_PADDED_BYTES = 2097151,
    MOST_TURNS = 2097151,
    WIDEST_ELEMENT = 16
};

static bool is_local(const tk_view *view) {
    return view->space == TK_SPACE_LOCAL;
}

static size_t bytes_in(const tk_view *view, size_t count) {
    return tk_bytes_of(count, tk_dtype_bits(view->dtype));
}

static size_t rounded_down(size_t bytes) {
    return bytes / TK_BLOCK_BYTES * TK_BLOCK_BYTES;
}

static size_t rounded_up(size_t bytes) {
    return rounded_down(tk_saturating_add(bytes, TK_BLOCK_BYTES - 1));
}

/* ---- Rules of both ---- */

bool tk_copy_begin(tk_core *core, const char *call, const tk_view *dst, const tk_view *src) {
    if (!tk_call_begin(core, call, !is_local(dst) ? TK_PIPE_MTE3 : is_local(src) ? TK_PIPE_V : TK_PIPE_MTE2))
        return false;
    if (tk_dtype_bits(dst->dtype) == 0 || (dst->dtype != src->dtype && tk_dtype_bits(src->dtype) == 0))
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "view it as a dtype of fixed size",
                             "a view's dtype has no fixed size");
    return dst->dtype == src->dtype ||
           tk_call_fault(core, TK_FINDING(DTYPE_MISMATCH),
                         "a copy does not convert: Cast, or view one as the other's dtype",
                         "dst is %s and src is %s", tk_dtype_name(dst->dtype), tk_dtype_name(src->dtype));
}

bool tk_copy_at_most(tk_core *core, const char *what, size_t value, size_t limit, const char *unit) {
    return value <= limit ||
           tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "split it into several copies",
                         "%s %zu %s; the device takes at most %zu", what, value, unit, limit);
}

bool tk_copy_read_value(tk_core *core, const tk_view *dst, tk_scalar value, void *element) {
    return tk_scalar_store(dst->dtype, element, 0, value, &core->error) == TK_OK ||
           tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "pad with a value that the dtype can hold", "%s",
                         core->error.message);
}

static bool check_operands(tk_core *core, const tk_view *dst, const tk_view *src, size_t rows) {
    if (!is_local(dst) && !is_local(src))
        return tk_call_fault(core, TK_FINDING(GLOBAL_OPERAND), "copy it through the unified buffer",
                             "dst and src are both in global memory");
    return tk_call_aligned(core, dst, "dst", TK_BLOCK_BYTES) &&
           tk_call_aligned(core, src, "src", TK_BLOCK_BYTES) &&
           tk_copy_at_most(core, "the copy has", rows, MOST_ROWS, "rows");
}

/* A length or gap that the device is given in blocks. */
static bool check_blocks(tk_core *core, const char *what, const tk_view *view, size_t count) {
    size_t bytes = bytes_in(view, count);
    if (bytes % TK_BLOCK_BYTES != 0 && bytes != SIZE_MAX)
        return tk_call_fault(core, TK_FINDING(PARTIAL_BLOCK),
                             tk_has_padded_copy(core)
                                 ? "DataCopyPad takes any length, and any gap on the side of global memory"
                                 : "make it whole blocks",
                             "%s %zu elements, or %zu bytes, which is not a multiple of 32", what, count,
                             bytes);
    return tk_copy_at_most(core, what, bytes / TK_BLOCK_BYTES, MOST_BLOCKS, "blocks");
}

/* ---- DataCopy ---- */

static bool check_global_address(tk_core *core, const tk_view *view, const char *operand) {
    size_t size = TK_MAX(tk_dtype_size(view->dtype), 1), excess = (uintptr_t)view->data % size;
    return excess == 0 ||
           tk_call_fault(core, TK_FINDING(MISALIGNED),
                         tk_has_padded_copy(core) ? "DataCopyPad takes any address in global memory"
                                                  : "start it on an element",
                         "%s starts %zu bytes past a multiple of its element's %zu", operand, excess, size);
}

static bool check_remainder(tk_core *core, const tk_view *view, size_t count) {
    size_t bytes = bytes_in(view, count);
    return bytes % TK_BLOCK_BYTES == 0 || bytes == SIZE_MAX ||
           tk_call_fault(
               core, TK_FINDING(DROPPED_REMAINDER),
               tk_has_padded_copy(core) ? "use DataCopyPad, or round the count up to 32 bytes"
                                        : "round the count up to 32 bytes",
               "%zu elements are %zu bytes, so the device copies %zu and silently drops the last %zu", count,
               bytes, rounded_down(bytes), bytes % TK_BLOCK_BYTES);
}

static bool check_whole_blocks(tk_core *core, const tk_view *dst, const tk_view *src, const tk_rows *rows) {
    return tk_call_offered(core, tk_core_call_at(TK_VECTOR_DATA_COPY), dst->dtype) &&
           check_operands(core, dst, src, rows->count) && check_global_address(core, dst, "dst") &&
           check_global_address(core, src, "src") && check_blocks(core, "a row is", dst, rows->length) &&
           check_blocks(core, "src_gap is", src, rows->src_gap) &&
           check_blocks(core, "dst_gap is", dst, rows->dst_gap);
}

static void copy_blocks(tk_core *core, const tk_view *dst, const tk_view *src, const tk_rows *rows) {
    if (core->checked && !check_whole_blocks(core, dst, src, rows))
        return;
    tk_transfer transfer = {.dst = dst, .src = src, .rows = rows->count};
    transfer.length = rounded_down(bytes_in(dst, rows->length));
    if (rows->count > 1) {
        transfer.dst_stride = tk_saturating_add(transfer.length, rounded_down(bytes_in(dst, rows->dst_gap)));
        transfer.src_stride = tk_saturating_add(transfer.length, rounded_down(bytes_in(src, rows->src_gap)));
    }
    tk_transfer_run(core, &transfer);
}

void tk_data_copy(tk_core *core, tk_view dst, tk_view src, size_t count) {
    if (tk_copy_begin(core, "DataCopy", &dst, &src) && (!core->checked || check_remainder(core, &dst, count)))
        copy_blocks(core, &dst, &src, &(tk_rows){.count = 1, .length = count});
}

void tk_data_copy_rows(tk_core *core, tk_view dst, tk_view src, tk_rows rows) {
    if (tk_copy_begin(core, "DataCopy", &dst, &src))
        copy_blocks(core, &dst, &src, &rows);
}

/* ---- DataCopyPad ---- */

static bool check_gap(tk_core *core, const char *what, const tk_view *view, size_t gap) {
    return is_local(view)
               ? check_blocks(core, what, view, gap)
               : tk_copy_at_most(core, what, bytes_in(view, gap), core->rules->most_global_gap, "bytes");
}

static bool check_padded(tk_core *core, const tk_view *dst, const tk_view *src, const tk_rows *rows,
                         const tk_padding *padding) {
    if (!tk_call_offered(core, tk_core_call_at(TK_VECTOR_DATA_COPY_PAD), dst->dtype))
        return false;
    if (is_local(dst) && is_local(src))
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "use DataCopy or Copy",
                             "dst and src are both in the unified buffer");
    if (padding->fill && tk_dtype_size(dst->dtype) == 8 && tk_scalar_to_double(padding->value) != 0)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "pad with 0",
                             "64-bit elements can be padded only with 0");
    return check_operands(core, dst, src, rows->count) &&
           tk_copy_at_most(core, "a row is", bytes_in(dst, rows->length), MOST_PADDED_BYTES, "bytes") &&
           tk_copy_at_most(core, "left is", bytes_in(dst, padding->left), TK_BLOCK_BYTES, "bytes") &&
           tk_copy_at_most(core, "right is", bytes_in(dst, padding->right), TK_BLOCK_BYTES, "bytes") &&
           (rows->count <= 1 || (check_gap(core, "src_gap is", src, rows->src_gap) &&
                                 check_gap(core, "dst_gap is", dst, rows->dst_gap)));
}

/* The distance between the starts of two rows of `length` bytes. */
static size_t stride_in(const tk_view *view, size_t length, size_t gap) {
    size_t gap_bytes = bytes_in(view, gap);
    return is_local(view) ? tk_saturating_add(rounded_up(length), rounded_down(gap_bytes))
                          : tk_saturating_add(length, gap_bytes);
}

/* Takes a negative gap out of `rows`, and gives how many bytes each row of `src` shares with the next. */
static size_t take_overlap(const tk_core *core, const tk_view *src, tk_rows *rows) {
    size_t shared = 0 - rows->src_gap;
    if (core->platform->family != TK_FAMILY_950 || is_local(src) || shared > rows->length)
        return 0;
    rows->src_gap = 0;
    return bytes_in(src, shared);
}

/* Fails if the rows would fit their view of the unified buffer only if they were packed. */
static bool check_pitch(tk_core *core, const tk_view *view, const char *operand, const tk_transfer *transfer,
                        size_t stride) {
    tk_span rows = {.length = transfer->length, .rows = transfer->rows, .stride = stride};
    if (!is_local(view) || stride != rounded_up(transfer->length) || tk_span_end(rows) <= view->size ||
        transfer->length > view->size / transfer->rows)
        return true;
    return tk_call_fault(core, TK_FINDING(OUT_OF_BOUNDS), "size the buffer for rows rounded up to 32 bytes",
                         "%s has %zu bytes for %zu rows of %zu, but in the unified buffer each row takes %zu",
                         operand, view->size, transfer->rows, transfer->length, stride);
}

static bool read_padding(tk_core *core, const tk_view *dst, const tk_padding *padding, void *filler) {
    if (tk_dtype_size(dst->dtype) == 0)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "view both as uint8",
                             "%s is narrower than a byte", tk_dtype_name(dst->dtype));
    if (!is_local(dst) && (padding->left > 0 || padding->right > 0))
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "pad when copying into the unified buffer",
                             "rows in global memory take no padding");
    return !padding->fill || tk_copy_read_value(core, dst, padding->value, filler);
}

void tk_data_copy_pad_rows(tk_core *core, tk_view dst, tk_view src, tk_rows rows, const tk_padding *padding) {
    static const tk_padding no_padding;
    padding = padding ? padding : &no_padding;
    char filler[WIDEST_ELEMENT];
    size_t overlap = take_overlap(core, &src, &rows);
    if (!tk_copy_begin(core, "DataCopyPad", &dst, &src) || !read_padding(core, &dst, padding, filler) ||
        (core->checked && !check_padded(core, &dst, &src, &rows, padding)))
        return;

    tk_transfer transfer = {
        .dst = &dst, .src = &src, .rows = rows.count, .length = bytes_in(&dst, rows.length)};
    size_t dst_row = transfer.length;
    if (is_local(&dst)) {
        transfer.before = bytes_in(&dst, padding->left);
        size_t data_end = tk_saturating_add(transfer.before, transfer.length);
        dst_row = TK_MAX(rounded_up(tk_saturating_add(data_end, bytes_in(&dst, padding->right))), data_end);
        transfer.after = dst_row - data_end;
        /* The 950's instruction has a bit that chooses the value. Shipped kernels sum what it pads. */
        bool takes_value = padding->fill && core->platform->family == TK_FAMILY_950;
        transfer.repeat_first = padding->left == 0 && padding->right == 0 && !takes_value;
        transfer.filler = padding->fill ? filler : NULL;
    }
    if (rows.count > 1) {
        transfer.dst_stride = stride_in(&dst, dst_row, rows.dst_gap);
        transfer.src_stride = stride_in(&src, transfer.length, rows.src_gap) - overlap;
        if (!check_pitch(core, &dst, "dst", &transfer, transfer.dst_stride) ||
            !check_pitch(core, &src, "src", &transfer, transfer.src_stride))
            return;
    }
    tk_transfer_run(core, &transfer);
}

void tk_data_copy_pad(tk_core *core, tk_view dst, tk_view src, size_t count) {
    tk_data_copy_pad_rows(core, dst, src, (tk_rows){.count = 1, .length = count}, NULL);
}

void tk_data_copy_compact(tk_core *core, tk_view dst, tk_view src, tk_rows rows, const tk_scalar *value) {
    tk_padding padding = {.fill = value, .value = value ? *value : (tk_scalar){0}};
    char filler[WIDEST_ELEMENT];
    size_t overlap = take_overlap(core, &src, &rows);
    rows.src_gap = is_local(&src) ? 0 : rows.src_gap;
    rows.dst_gap = is_local(&dst) ? 0 : rows.dst_gap;
    if (!tk_copy_begin(core, "DataCopyPad", &dst, &src) || !tk_call_needs_950(core, "the compact mode") ||
        !read_padding(core, &dst, &padding, filler) ||
        (core->checked && !check_padded(core, &dst, &src, &rows, &padding)))
        return;

    size_t length = bytes_in(&dst, rows.length);
    tk_transfer transfer = {&dst,
                            &src,
                            rows.count,
                            length,
                            .dst_stride = tk_saturating_add(length, bytes_in(&dst, rows.dst_gap)),
                            .src_stride = tk_saturating_add(length, bytes_in(&src, rows.src_gap)) - overlap,
                            .filler = value ? filler : NULL};
    if (is_local(&dst)) {
        transfer.after = (0 - rows.count * length) % TK_BLOCK_BYTES;
        transfer.pads_last_only = true;
    }
    tk_transfer_run(core, &transfer);
}

/* ---- Loops ---- */

static bool check_loop(tk_core *core, tk_copy_direction direction, const tk_copy_loop *loop) {
    size_t local_stride = direction == TK_COPY_IN ? loop->dst_stride : loop->src_stride;
    if (core->checked && loop->count > 1 && local_stride % TK_BLOCK_BYTES != 0)
        return tk_call_fault(core, TK_FINDING(MISALIGNED), "start each turn on a multiple of 32 bytes",
                             "a loop's stride in the unified buffer is %zu bytes", local_stride);
    return tk_copy_at_most(core, "a loop has", loop->count, MOST_TURNS, "turns");
}

void tk_set_copy_loops(tk_core *core, tk_copy_direction direction, const tk_copy_loop loops[2]) {
    if (!tk_call_begin(core, loops ? "SetLoopModePara" : "ResetLoopModePara", TK_PIPE_S) ||
        !tk_call_needs_950(core, "the loop mode"))
        return;
    if ((unsigned)direction > TK_COPY_IN) {
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "use TK_COPY_IN or TK_COPY_OUT", "%d is no direction",
                      direction);
        return;
    }
    core->loops_copies[direction] = loops != NULL;
    for (size_t i = 0; loops && i < 2 && check_loop(core, direction, &loops[i]); i++)
        core->copy_loops[direction][i] = loops[i];
}

/* ---- Atomics ---- */

void tk_set_atomic(tk_core *core, tk_atomic mode) {
    static const char *const calls[] = {"SetAtomicNone", "SetAtomicAdd", "SetAtomicMax", "SetAtomicMin"};
    bool known = (size_t)mode < TK_COUNT_OF(calls);
    if (!tk_call_begin(core, known ? calls[mode] : "SetAtomic", TK_PIPE_S))
        return;
    if (!known) {
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "use TK_ATOMIC_ADD, _MAX, _MIN or _NONE",
                      "%d is no mode", mode);
        return;
    }
    core->atomic = mode;
    if (core->checked)
        tk_pipes_set_atomic(core);
}
