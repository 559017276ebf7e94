/* Brcb and TransDataTo5HD, which move elements to fixed places. */
#include "core/vector/walk.h"

#include "core/check/pipes.h"

/* ---- Brcb ---- */

/* Before the 950 the call sets every bit of the mask. Counter mode outlasts it, but plays no part. */
static bool start_walk(const tk_vector_job *job, tk_walk *walk) {
    tk_core *core = job->core;
    const tk_mask all = {TK_MASK_ALL, {0}}, everything = {TK_MASK_COUNTER, {UINT64_MAX}};
    const tk_mask before = tk_vector_mask(core);
    const tk_repeats *repeats = job->args->repeats;
    bool counts = before.kind == TK_MASK_COUNTER && repeats && repeats->mask.kind == TK_MASK_STICKY;
    bool resets = !core->rules->has_registers;
    if (counts)
        tk_mask_keep(core, &all);
    if (!tk_walk_init(walk, job, job->bits))
        return false;
    return !(counts || resets) || tk_mask_keep(core, !counts ? &all : resets ? &everything : &before);
}

/* Each element of the source becomes a block. */
static bool walk_blocks(const tk_vector_job *job, tk_walk *walk, size_t *elements) {
    const tk_vector_args *args = job->args;
    if (!start_walk(job, walk))
        return false;
    size_t times = args->repeats ? args->repeats->times : 0;
    *elements = args->repeats ? times * TK_REPEAT_BLOCKS : args->count;
    tk_walk_set_count(walk, tk_bytes_of(*elements, TK_BLOCK_BYTES * 8 * 8 / job->bits));
    if (!tk_vector_at_most(job->core, "the number of repeats", times, TK_VECTOR_MAX_REPEATS,
                           "split the call"))
        return false;
    return !job->core->checked || *elements % TK_REPEAT_BLOCKS == 0 ||
           tk_call_fault(job->core, TK_FINDING(PARAMETER_RANGE),
                         "round the count up, and the buffers with it",
                         "the count is %zu, and the device takes 8 elements at a time", *elements);
}

static char *block_of(const tk_walked *dst, size_t element) {
    return tk_walked_repeat(dst, element / TK_REPEAT_BLOCKS) + element % TK_REPEAT_BLOCKS * dst->block_stride;
}

static bool check_brcb_overlap(const tk_vector_job *job, const tk_walked *dst, size_t elements) {
    const char *src = job->args->src0.data;
    size_t size = job->bits / 8;
    bool overlaps = false;
    for (size_t i = 0; i < elements; i++) {
        const char *block = block_of(dst, i);
        if (!tk_ranges_meet(block, TK_BLOCK_BYTES, src, elements * size))
            continue;
        overlaps = true;
        size_t reader =
            TK_MAX(i / TK_REPEAT_BLOCKS + 1, (size_t)TK_MAX(block - src, 0) / size / TK_REPEAT_BLOCKS);
        size_t unread = reader * TK_REPEAT_BLOCKS;
        if (unread < elements && !tk_check_not_yet_written(job->core, block, TK_BLOCK_BYTES, reader, "src0",
                                                           src + unread * size, (elements - unread) * size))
            return false;
    }
    return !overlaps || tk_warn_of_overlap(job->core, "src0");
}

static void broadcast_stains(const tk_vector_job *job, const tk_walked *dst, size_t repeat) {
    size_t size = job->bits / 8;
    tk_stain elements[TK_REPEAT_BLOCKS * sizeof(uint64_t)], blocks[TK_REPEAT_BYTES];
    tk_stains_load(job->core, &job->args->src0, repeat * TK_REPEAT_BLOCKS * size, TK_REPEAT_BLOCKS * size,
                   elements);
    for (size_t at = 0; at < TK_REPEAT_BYTES; at++)
        blocks[at] = elements[at / TK_BLOCK_BYTES * size + at % size];
    tk_walked_store_stains(job->core, dst, repeat, blocks);
}

void tk_run_brcb(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    size_t size = job->bits / 8, elements;
    tk_walk walk;
    tk_walked dst;
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) || !walk_blocks(job, &walk, &elements))
        return;
    tk_walked_init(&dst, &walk, &args->dst, "dst", job->bits, args->repeats ? &args->repeats->dst : NULL);
    /* The 310P spreads blocks apart with the scalar pipe, which first waits for all the others. */
    if (core->checked && core->platform->family == TK_FAMILY_310P && dst.block_stride > TK_BLOCK_BYTES)
        tk_pipes_barrier(core, TK_PIPE_ALL);
    if (!tk_vector_access(core, &args->src0, "src0", tk_bytes_of(elements, job->bits), TK_ACCESS_READ) ||
        !tk_walked_declare(core, &dst, tk_call_results(core)) ||
        (core->checked && !check_brcb_overlap(job, &dst, elements)))
        return;
    for (size_t first = 0; first < elements; first += TK_REPEAT_BLOCKS) {
        size_t count = TK_MIN(elements - first, (size_t)TK_REPEAT_BLOCKS);
        uint64_t words[TK_REPEAT_BLOCKS] = {0};
        if (core->met_garbage)
            broadcast_stains(job, &dst, first / TK_REPEAT_BLOCKS);
        for (size_t i = 0; i < count; i++)
            tk_move_element(&words[i], (const char *)args->src0.data + (first + i) * size, size);
        for (size_t i = 0; i < count; i++) {
            uint64_t word = tk_repeat_element(words[i], job->bits);
            memcpy(block_of(&dst, first + i), (const uint64_t[]){word, word, word, word}, TK_BLOCK_BYTES);
        }
    }
}

/* ---- TransDataTo5HD ---- */

enum { ROWS = TK_TRANSPOSED_BLOCKS };

/* The part of each block that takes part, in every repeat. */
static tk_span transposed_span(size_t size, size_t times, uint32_t stride, bool high_half) {
    size_t length = size == 1 ? TK_BLOCK_BYTES / 2 : TK_BLOCK_BYTES, step = (size_t)stride * TK_BLOCK_BYTES;
    return (tk_span){(times == 1 ? step : 0) + (size == 1 && high_half ? length : 0), length, times, step};
}

static bool declare_blocks(const tk_vector_job *job, const tk_view *views, const char *operand, tk_span span,
                           tk_access access) {
    for (size_t i = 0; i < ROWS; i++)
        if (!tk_job_expects(job, &views[i], operand, job->dtype) ||
            !tk_call_aligned(job->core, &views[i], operand, TK_BLOCK_BYTES) ||
            !tk_call_access(job->core, &views[i], operand, span, access))
            return false;
    return true;
}

static char *row_at(const tk_view *view, tk_span span, size_t repeat) {
    return (char *)view->data + span.offset + repeat * span.stride;
}

/* One side of the call. */
typedef struct block_list {
    const tk_view *views;
    tk_span span;
} block_list;

static bool check_transposed_overlap(tk_core *core, block_list dst, block_list src) {
    for (size_t pair = 0; pair < (size_t)ROWS * ROWS; pair++) {
        const char *to = row_at(&dst.views[pair / ROWS], dst.span, 0);
        const char *from = row_at(&src.views[pair % ROWS], src.span, 0);
        if (!tk_ranges_meet(to, tk_span_end(dst.span) - dst.span.offset, from,
                            tk_span_end(src.span) - src.span.offset))
            continue;
        for (size_t repeat = 1; repeat < src.span.rows; repeat++) {
            const char *read = from + repeat * src.span.stride;
            size_t writer = read > to && dst.span.stride ? (size_t)(read - to) / dst.span.stride : 0;
            if (writer < repeat &&
                !tk_check_not_yet_written(core, to + writer * dst.span.stride, dst.span.length, repeat, "src",
                                          read, src.span.length))
                return false;
        }
    }
    return true;
}

/* Makes `row`, of `length` bytes, a column of `columns`. */
static inline void transpose_row(void *columns, size_t index, const void *row, size_t length, size_t size) {
    for (size_t at = 0; at < length; at += size)
        tk_move_element((char *)columns + at * ROWS + index * size, (const char *)row + at, size);
}

static void transpose_stains(tk_core *core, block_list dst, block_list src, size_t repeat, size_t size) {
    size_t length = src.span.length;
    tk_stain stains[TK_BLOCK_BYTES], columns[ROWS * TK_BLOCK_BYTES];
    for (size_t row = 0; row < ROWS; row++) {
        tk_stains_load(core, &src.views[row], src.span.offset + repeat * src.span.stride, length, stains);
        transpose_row(columns, row, stains, length * sizeof *stains, size * sizeof *stains);
    }
    for (size_t row = 0; row < ROWS; row++)
        tk_stains_store(core, &dst.views[row], dst.span.offset + repeat * dst.span.stride, length,
                        columns + row * length);
}

void tk_trans_data_to_5hd(tk_core *core, const tk_view dst[ROWS], const tk_view src[ROWS],
                          tk_transposition how) {
    tk_vector_job job = {
        .core = core, .call = tk_vector_call_at(TK_VECTOR_TRANS_DATA_TO_5HD), .dtype = src[0].dtype};
    size_t size = tk_dtype_size(job.dtype);
    block_list from = {src, transposed_span(size, how.times, how.src_stride, how.src_high_half)};
    block_list to = {dst, transposed_span(size, how.times, how.dst_stride, how.dst_high_half)};
    if (!tk_call_begin(core, job.call->device_name, TK_PIPE_V) || !tk_call_takes(core, job.call, job.dtype) ||
        !tk_vector_repeats_fit(core, how.times) ||
        !declare_blocks(&job, src, "src", from.span, TK_ACCESS_READ) ||
        !declare_blocks(&job, dst, "dst", to.span, tk_call_results(core)) ||
        (core->checked && how.times > 1 && !check_transposed_overlap(core, to, from)))
        return;
    size_t length = from.span.length;
    for (size_t repeat = 0; repeat < how.times; repeat++) {
        char columns[ROWS * TK_BLOCK_BYTES];
        if (core->met_garbage)
            transpose_stains(core, to, from, repeat, size);
        for (size_t row = 0; row < ROWS; row++)
            transpose_row(columns, row, row_at(&src[row], from.span, repeat), length, size);
        for (size_t row = 0; row < ROWS; row++)
            memcpy(row_at(&dst[row], to.span, repeat), columns + row * length, length);
    }
}
