/* The calls that make or move elements without computing on them. */
#include "core/vector/walk.h"

#include <string.h>

#include "core/check/access.h"
#include "types/half.h"

/* Elements are 1, 2, 4 or 8 bytes, and a constant size is one load and store. */
static inline void move_element(char *to, const char *from, size_t size) {
    switch (size) {
    case 1: *to = *from; break;
    case 2: memmove(to, from, 2); break;
    case 4: memmove(to, from, 4); break;
    default: memmove(to, from, 8);
    }
}

/* ---- CreateVecIndex and ArithProgression ---- */

static bool take_term(const tk_vector_job *job, tk_scalar given, tk_scalar *term) {
    char copies[TK_SCALAR_BYTES];
    if (!tk_job_scalar(job, given, copies))
        return false;
    *term = tk_scalar_load(job->dtype, copies, 0);
    return true;
}

static uint64_t real_bits(tk_dtype dtype, double value) {
    uint64_t bits;
    switch (dtype) {
    case TK_FLOAT32: return tk_float_bits((float)value);
    case TK_FLOAT16: return tk_float16_from_double(value);
    case TK_BFLOAT16: return tk_bfloat16_from_double(value);
    default: memcpy(&bits, &value, sizeof bits); return bits;
    }
}

void tk_run_progression(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    size_t size = job->bits / 8;
    tk_scalar first, step;
    if (!take_term(job, args->scalar, &first) ||
        !take_term(job, job->call->operands & TK_OPERAND_STEP ? args->step : tk_scalar_signed(1), &step) ||
        !tk_vector_access(job->core, &args->dst, "dst", tk_bytes_of(args->count, job->bits), TK_ACCESS_WRITE))
        return;
    for (size_t i = 0; i < args->count; i++) {
        uint64_t term = first.kind == TK_KIND_REAL ? real_bits(job->dtype, first.real + (double)i * step.real)
                                                   : first.u + i * step.u;
        move_element((char *)args->dst.data + i * size, (const char *)&term, size);
    }
}

/* ---- Brcb ---- */

/* Each element of the source becomes a block, and the mask plays no part. */
static bool walk_blocks(const tk_vector_job *job, tk_walk *walk, size_t *elements) {
    const tk_vector_args *args = job->args;
    if (!tk_walk_init(walk, job, job->bits))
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

void tk_run_brcb(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    size_t size = job->bits / 8, elements;
    tk_walk walk;
    tk_walked dst;
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) || !walk_blocks(job, &walk, &elements))
        return;
    tk_walked_init(&dst, &walk, &args->dst, "dst", job->bits, args->repeats ? &args->repeats->dst : NULL);
    if (!tk_vector_access(job->core, &args->src0, "src0", tk_bytes_of(elements, job->bits), TK_ACCESS_READ) ||
        !tk_walked_declare(job->core, &walk, &dst, TK_ACCESS_WRITE))
        return;
    for (size_t i = 0; i < elements; i++) {
        char *block = tk_walked_repeat(&dst, i / TK_REPEAT_BLOCKS) + i % TK_REPEAT_BLOCKS * dst.block_stride;
        if (job->core->checked &&
            !tk_check_apart(job->core, block, TK_BLOCK_BYTES, "src0", args->src0.data, elements * size))
            return;
        uint64_t word = 0;
        move_element((char *)&word, (const char *)args->src0.data + i * size, size);
        word = tk_repeat_element(word, job->bits);
        memcpy(block, (const uint64_t[]){word, word, word, word}, TK_BLOCK_BYTES);
    }
}

/* ---- Gather ---- */

static size_t offset_at(const tk_view *offsets, size_t i, size_t base) {
    uint32_t offset;
    memcpy(&offset, (const char *)offsets->data + i * sizeof offset, sizeof offset);
    return base + offset;
}

/* True if nothing can be wrong with any element between the lowest and the highest that is gathered. */
static bool is_sound_throughout(const tk_vector_job *job, size_t base, tk_span *hull) {
    const tk_vector_args *args = job->args;
    size_t size = job->bits / 8, start = SIZE_MAX, end = 0, all_bits = 0;
    for (size_t i = 0; i < args->count; i++) {
        size_t offset = offset_at(&args->src1, i, base);
        start = TK_MIN(start, offset);
        end = TK_MAX(end, offset + size);
        all_bits |= offset;
    }
    if (start > end || end > args->src0.size || all_bits % size != 0)
        return false;
    *hull = (tk_span){.offset = start, .length = end - start, .rows = 1};
    return !job->core->checked ||
           (!tk_ranges_meet(args->dst.data, args->count * size, (const char *)args->src0.data + start,
                            end - start) &&
            tk_marks_find(tk_marks_of(job->core, &args->src0), start, end, false) == end);
}

static bool declare_gathered(const tk_vector_job *job, size_t base) {
    const tk_vector_args *args = job->args;
    size_t size = job->bits / 8;
    tk_span hull;
    if (is_sound_throughout(job, base, &hull))
        return tk_call_reads(job->core, &args->src0, "src0", hull);
    for (size_t i = 0; i < args->count; i++) {
        size_t offset = offset_at(&args->src1, i, base);
        if (offset & (size - 1))
            return tk_call_fault(job->core, TK_FINDING(MISALIGNED),
                                 "offsets count bytes: multiply indices by the element's size",
                                 "offset %zu is %zu, which is no multiple of %zu bytes", i, offset, size);
        if (!tk_call_reads(job->core, &args->src0, "src0",
                           (tk_span){.offset = offset, .length = size, .rows = 1}) ||
            !tk_check_apart(job->core, args->dst.data, args->count * size, "an element of src0",
                            (const char *)args->src0.data + offset, size))
            return false;
    }
    return true;
}

void tk_run_gather(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    size_t size = job->bits / 8;
    uint64_t base = 0;
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) ||
        !tk_job_expects(job, &args->src1, "src1", TK_UINT32) ||
        !tk_job_whole_number(job, "the base", &base) ||
        !tk_vector_at_most(core, "the base", base, UINT32_MAX, "it is an offset in bytes") ||
        !tk_vector_access(core, &args->src1, "src1", tk_bytes_of(args->count, 32), TK_ACCESS_READ) ||
        !tk_call_aligned(core, &args->src0, "src0", TK_BLOCK_BYTES) || !declare_gathered(job, base) ||
        !tk_vector_access(core, &args->dst, "dst", args->count * size, TK_ACCESS_WRITE))
        return;
    for (size_t i = 0; i < args->count; i++) {
        /* Checked again, since dst may lie on the offsets. */
        size_t offset = offset_at(&args->src1, i, base);
        if (offset + size <= args->src0.size)
            move_element((char *)args->dst.data + i * size, (const char *)args->src0.data + offset, size);
    }
}

/* ---- GatherMask ---- */

static bool is_kept(const tk_vector_job *job, size_t i) {
    static const uint8_t patterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    const tk_vector_args *args = job->args;
    uint8_t byte = job->call->modes ? patterns[args->mode] : ((const uint8_t *)args->bits.data)[i / 8];
    return byte >> i % 8 & 1;
}

void tk_run_gather_mask(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    size_t size = job->bits / 8, kept = 0;
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) ||
        !tk_vector_access(core, &args->src0, "src0", tk_bytes_of(args->count, job->bits), TK_ACCESS_READ) ||
        ((job->call->operands & TK_OPERAND_BITS) &&
         !tk_vector_access(core, &args->bits, "bits", tk_bytes_of(args->count, 1), TK_ACCESS_READ)))
        return;
    for (size_t i = 0; i < args->count; i++)
        kept += is_kept(job, i);
    if (!tk_vector_access(core, &args->dst, "dst", kept * size, TK_ACCESS_WRITE) ||
        (args->dst.data != args->src0.data &&
         !tk_check_apart(core, args->dst.data, kept * size, "src0", args->src0.data, args->count * size)))
        return;
    /* Every element is stored, and a kept one is then stepped over: no branch depends on the bits. */
    for (size_t i = 0, at = 0; i < args->count && at < kept; i++) {
        bool keep = is_kept(job, i);
        move_element((char *)args->dst.data + at * size, (const char *)args->src0.data + i * size, size);
        at += keep;
    }
    job->written = kept;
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

void tk_trans_data_to_5hd(tk_core *core, const tk_view dst[ROWS], const tk_view src[ROWS],
                          tk_transposition how) {
    tk_vector_job job = {
        .core = core, .call = tk_vector_call_at(TK_VECTOR_TRANS_DATA_TO_5HD), .dtype = src[0].dtype};
    size_t size = tk_dtype_size(job.dtype);
    tk_span from = transposed_span(size, how.times, how.src_stride, how.src_high_half);
    tk_span to = transposed_span(size, how.times, how.dst_stride, how.dst_high_half);
    if (!tk_call_begin(core, job.call->device_name, TK_PIPE_V) || !tk_call_takes(core, job.call, job.dtype) ||
        !tk_vector_at_most(core, "the number of repeats", how.times,
                           core->checked ? UINT8_MAX : TK_VECTOR_MAX_REPEATS, "split the call") ||
        !declare_blocks(&job, src, "src", from, TK_ACCESS_READ) ||
        !declare_blocks(&job, dst, "dst", to, TK_ACCESS_WRITE))
        return;
    for (size_t repeat = 0; repeat < how.times; repeat++) {
        char columns[ROWS * TK_BLOCK_BYTES];
        for (size_t row = 0; row < ROWS; row++)
            for (size_t at = 0; at < from.length; at += size)
                move_element(columns + at * ROWS + row * size, row_at(&src[row], from, repeat) + at, size);
        for (size_t row = 0; row < ROWS; row++)
            memcpy(row_at(&dst[row], to, repeat), columns + row * to.length, to.length);
    }
}
