/* GatherMask. Each repeat is staged, so that it has read all before it writes. */
#include "core/vector/walk.h"

/* Elements that lie together in the source. */
typedef struct packing {
    tk_vector_job *job;
    tk_view src;
    size_t count;
    const tk_view *bits; /* NULL for a pattern */
    size_t first_bit;
} packing;

static bool is_kept(const packing *p, size_t i) {
    static const uint8_t patterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    size_t bit = p->first_bit + i;
    uint8_t byte = p->bits ? ((const uint8_t *)p->bits->data)[bit / 8] : patterns[p->job->args->mode];
    return byte >> bit % 8 & 1;
}

/* Packs the kept ones of `count` elements from `first`, and says how many they are. Every element is stored,
 * and a kept one is then stepped over: no branch depends on the bits. */
static size_t pack(const packing *p, size_t first, size_t count, const void *elements, size_t size,
                   void *packed) {
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        tk_move_element((char *)packed + at * size, (const char *)elements + i * size, size);
        at += is_kept(p, first + i);
    }
    return at;
}

static void pack_stains(const packing *p, size_t first, size_t count, size_t room) {
    const tk_vector_job *job = p->job;
    size_t size = job->bits / 8, at = 0;
    tk_stain stains[TK_REPEAT_BYTES];
    tk_stains_load(job->core, &p->src, first * size, count * size, stains);
    for (size_t i = 0; i < count; i++)
        if (is_kept(p, first + i))
            memmove(stains + at++ * size, stains + i * size, size * sizeof *stains);
    tk_stains_store(job->core, &job->args->dst, job->written * size, TK_MIN(at, room) * size, stains);
}

/* From the first bit that is garbage on, nobody knows which elements are kept. Gives how many come before. */
static size_t surely_kept(const packing *p, tk_stain *doubt) {
    size_t kept = 0;
    tk_stain byte = {0};
    for (size_t i = 0, bit = p->first_bit; i < p->count; kept += is_kept(p, i++), bit++) {
        if (i == 0 || bit % 8 == 0)
            tk_stains_load(p->job->core, p->bits, bit / 8, 1, &byte);
        if (byte.bits >> bit % 8 & 1) {
            *doubt = tk_stain_of_any(&byte, 1);
            break;
        }
    }
    return kept;
}

/* Adds the kept elements to what the job has written. `doubt` is the first garbage among all its bits. */
static bool append(const packing *p, tk_stain *doubt) {
    tk_vector_job *job = p->job;
    tk_core *core = job->core;
    const tk_view *dst = &job->args->dst;
    const char *src = p->src.data;
    size_t size = job->bits / 8, lanes = TK_REPEAT_BYTES / size, start = job->written, end = start;
    tk_span bits = {p->first_bit / 8, tk_bytes_of(p->count, 1), 1,
                    0}; /* a block's bits lie within whole bytes or one */
    ;
    if (p->bits && !tk_call_reads(core, p->bits, "bits", bits))
        return false;
    size_t sure = start + (p->bits && core->met_garbage && !doubt->bits ? surely_kept(p, doubt) : 0);
    if (!tk_call_reads(core, &p->src, "src0", tk_span_of(tk_bytes_of(p->count, job->bits))))
        return false;
    for (size_t i = 0; i < p->count; i++)
        end += is_kept(p, i);
    if (!tk_call_access(core, dst, "dst", (tk_span){start * size, (end - start) * size, 1, 0},
                        tk_call_results(core)))
        return false;
    for (size_t first = 0; first < p->count && job->written < end; first += lanes) {
        size_t count = TK_MIN(lanes, p->count - first);
        if (!tk_check_not_yet_written(core, dst->data, job->written * size, first / lanes, "src0",
                                      src + first * size, count * size))
            return false;
        if (core->met_garbage)
            pack_stains(p, first, count, end - job->written);
        char staged[TK_REPEAT_BYTES];
        size_t packed = pack(p, first, count, src + first * size, size, staged);
        packed = TK_MIN(packed, end - job->written); /* dst may lie on the bits */
        memcpy((char *)dst->data + job->written * size, staged, packed * size);
        job->written += packed;
    }
    if ((uintptr_t)dst->data > (uintptr_t)src && tk_ranges_meet(dst->data, end * size, src, p->count * size))
        tk_warn_of_overlap(core, "src0");
    if (doubt->bits &&
        tk_garbage_warn(core, "the pattern", *doubt, "the count that it returns is garbage too"))
        tk_stain_all(core, dst, sure * size, (end - TK_MIN(sure, end)) * size, *doubt);
    return core->status == TK_OK;
}

/* A counter mask counts the elements of each repeat, whose blocks go on past the eighth. Other masks play no
 * part. The bits take the repeat stride of src1, and without one every repeat has the same. */
static void append_repeats(packing *p, const tk_repeats *repeats, tk_stain *doubt) {
    const tk_vector_job *job = p->job;
    tk_mask mask = repeats->mask.kind == TK_MASK_STICKY ? tk_vector_mask(job->core) : repeats->mask;
    size_t per_block = TK_BLOCK_BYTES * 8 / job->bits;
    size_t count = mask.kind == TK_MASK_COUNTER ? mask.value[0] : per_block * TK_REPEAT_BLOCKS;
    tk_strides src = repeats->src0.given ? repeats->src0 : tk_strides_of(1, TK_REPEAT_BLOCKS);
    size_t together = src.block == 1 ? count : per_block;
    size_t bits_stride = repeats->src1.given ? (size_t)repeats->src1.repeat * TK_BLOCK_BYTES * 8 : 0;
    if (!tk_vector_at_most(job->core, "the number of repeats", repeats->times, TK_VECTOR_MAX_REPEATS,
                           "split the call") ||
        !tk_vector_at_most(job->core, "the mask", count, TK_PLATFORM_MAX_UB, "split the call"))
        return;
    for (size_t repeat = 0; repeat < repeats->times; repeat++)
        for (size_t first = 0; first < count; first += together) {
            p->src = tk_view_from_byte(
                job->args->src0, (repeat * src.repeat + first / per_block * src.block) * TK_BLOCK_BYTES);
            p->count = TK_MIN(together, count - first);
            p->first_bit = repeat * bits_stride + first;
            if (!append(p, doubt))
                return;
        }
}

void tk_run_gather_mask(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    packing p = {job, args->src0, .bits = job->call->operands & TK_OPERAND_BITS ? &args->bits : NULL};
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) ||
        (p.bits && !tk_call_aligned(core, p.bits, "bits", TK_BLOCK_BYTES)) ||
        !tk_call_aligned(core, &args->src0, "src0", TK_BLOCK_BYTES) ||
        !tk_call_aligned(core, &args->dst, "dst", TK_BLOCK_BYTES))
        return;
    tk_stain doubt = {0};
    if (args->repeats) {
        append_repeats(&p, args->repeats, &doubt);
        if (!core->rules->has_registers)
            core->vector.mask_mode = TK_MASK_ALL;
    } else {
        p.count = args->count;
        append(&p, &doubt);
    }
    if (core->status != TK_OK)
        job->written = 0;
}
