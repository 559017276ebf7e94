/* Gather and GatherMask. Each repeat is staged, so that it has read all before it writes. */
#include "core/vector/walk.h"

/* ---- Gather ---- */

typedef struct gathering {
    const tk_vector_job *job;
    size_t size; /* of an element */
    uint64_t base;
    size_t start, end; /* the bytes of src0 from the lowest element that is gathered to the highest */
} gathering;

static size_t offset_at(const gathering *g, size_t i) {
    uint32_t offset;
    memcpy(&offset, (const char *)g->job->args->src1.data + i * sizeof offset, sizeof offset);
    return g->base + offset;
}

static bool declare_offsets(const tk_vector_job *job) {
    const tk_view *offsets = &job->args->src1;
    size_t size = tk_bytes_of(job->args->count, 32);
    return tk_vector_access(job->core, offsets, "src1", size, TK_ACCESS_READ) &&
           (!job->core->met_garbage ||
            tk_garbage_refuse(job->core, offsets, "src1", tk_span_of(size),
                              "give every offset a value, or leave the rest out of the count"));
}

static bool declare_gathered(gathering *g) {
    const tk_vector_args *args = g->job->args;
    tk_core *core = g->job->core;
    size_t start = SIZE_MAX, end = 0, all_bits = 0;
    for (size_t i = 0; i < args->count; i++) {
        size_t offset = offset_at(g, i);
        start = TK_MIN(start, offset);
        end = TK_MAX(end, offset + g->size);
        all_bits |= offset;
    }
    g->start = TK_MIN(start, end);
    g->end = end;
    for (size_t i = 0; all_bits % g->size != 0 && i < args->count; i++)
        if (offset_at(g, i) % g->size != 0)
            return tk_call_fault(
                core, TK_FINDING(MISALIGNED), "offsets count bytes: multiply indices by the element's size",
                "offset %zu is %zu, which is no multiple of %zu bytes", i, offset_at(g, i), g->size);
    return tk_call_reads(core, &args->src0, "src0", (tk_span){g->start, g->end - g->start, 1, 0});
}

static bool gather_suits_device(const gathering *g) {
    tk_core *core = g->job->core;
    size_t count = g->job->args->count, most_count = (UINT8_MAX + 1) * (TK_REPEAT_BYTES / g->size) - 1;
    if (core->rules->has_registers)
        return g->size > 2 || count == 0 ||
               tk_vector_at_most(core, "the highest offset", g->end - g->size - g->base, UINT16_MAX * g->size,
                                 "narrow elements have indices of 16 bits, so move the base");
    if (count > most_count)
        tk_call_warn(core, TK_FINDING(DROPPED_REMAINDER), "split the call",
                     "the count is %zu; the vendor's code keeps its repeats in 8 bits, which holds %zu",
                     count, most_count);
    return true;
}

/* Whether dst meets the elements or the offsets, other than by replacing each offset with its element. */
static const char *overlapped_operand(const gathering *g) {
    const tk_vector_args *args = g->job->args;
    const char *dst = args->dst.data;
    size_t size = args->count * g->size;
    bool near = tk_ranges_meet(dst, size, (const char *)args->src0.data + g->start, g->end - g->start);
    for (size_t i = 0; near && i < args->count; i++)
        if (tk_ranges_meet(dst, size, (const char *)args->src0.data + offset_at(g, i), g->size))
            return "src0";
    return dst != args->src1.data &&
                   tk_ranges_meet(dst, size, args->src1.data, args->count * sizeof(uint32_t))
               ? "src1"
               : NULL;
}

static bool check_gather_overlap(const gathering *g) {
    const tk_vector_args *args = g->job->args;
    tk_core *core = g->job->core;
    const char *operand = overlapped_operand(g);
    for (size_t i = 0; (operand || g->size > sizeof(uint32_t)) && i < args->count; i++) {
        size_t repeat = i * g->size / TK_REPEAT_BYTES, written = repeat * TK_REPEAT_BYTES;
        if (!tk_check_not_yet_written(core, args->dst.data, written, repeat, "src1",
                                      (const char *)args->src1.data + i * sizeof(uint32_t),
                                      sizeof(uint32_t)) ||
            !tk_check_not_yet_written(core, args->dst.data, written, repeat, "src0",
                                      (const char *)args->src0.data + offset_at(g, i), g->size))
            return false;
    }
    return !operand || tk_warn_of_overlap(core, operand);
}

static void gather_stains(const gathering *g, size_t first, size_t count) {
    const tk_vector_args *args = g->job->args;
    tk_stain stains[TK_REPEAT_BYTES];
    for (size_t i = 0; i < count; i++)
        tk_stains_load(g->job->core, &args->src0, offset_at(g, first + i), g->size, stains + i * g->size);
    tk_stains_store(g->job->core, &args->dst, first * g->size, count * g->size, stains);
}

static void gather_repeat(const gathering *g, size_t first, size_t count) {
    const gathering own = *g; /* so that no store can change it */
    const tk_view src = g->job->args->src0;
    char staged[TK_REPEAT_BYTES] = {0};
    for (size_t i = 0; i < count; i++) {
        /* Checked again, since dst may lie on the offsets. */
        size_t offset = offset_at(&own, first + i);
        if (offset + own.size <= src.size)
            tk_move_element(staged + i * own.size, (const char *)src.data + offset, own.size);
    }
    memcpy((char *)g->job->args->dst.data + first * g->size, staged, count * g->size);
}

void tk_run_gather(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    gathering g = {job, .size = job->bits / 8};
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) ||
        !tk_job_expects(job, &args->src1, "src1", TK_UINT32) ||
        !tk_job_whole_number(job, "the base", &g.base) ||
        !tk_vector_at_most(core, "the base", g.base, UINT32_MAX, "it is an offset in bytes") ||
        !declare_offsets(job) || !tk_call_aligned(core, &args->src0, "src0", TK_BLOCK_BYTES) ||
        !declare_gathered(&g) ||
        !tk_vector_access(core, &args->dst, "dst", args->count * g.size, tk_call_results(core)) ||
        (core->checked && !(gather_suits_device(&g) && check_gather_overlap(&g))))
        return;
    for (size_t first = 0, lanes = TK_REPEAT_BYTES / g.size; first < args->count; first += lanes) {
        size_t count = TK_MIN(lanes, args->count - first);
        if (core->met_garbage)
            gather_stains(&g, first, count);
        gather_repeat(&g, first, count);
    }
}

/* ---- GatherMask ---- */

static bool is_kept(const tk_vector_job *job, size_t i) {
    static const uint8_t patterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    const tk_vector_args *args = job->args;
    uint8_t byte = job->call->modes ? patterns[args->mode] : ((const uint8_t *)args->bits.data)[i / 8];
    return byte >> i % 8 & 1;
}

/* Packs the kept ones of `count` elements from `first`, and says how many they are. Every element is stored,
 * and a kept one is then stepped over: no branch depends on the bits. */
static size_t pack(const tk_vector_job *job, size_t first, size_t count, const void *elements, size_t size,
                   void *packed) {
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        tk_move_element((char *)packed + at * size, (const char *)elements + i * size, size);
        at += is_kept(job, first + i);
    }
    return at;
}

static void pack_stains(const tk_vector_job *job, size_t first, size_t count, size_t written, size_t room) {
    size_t size = job->bits / 8, at = 0;
    tk_stain stains[TK_REPEAT_BYTES];
    tk_stains_load(job->core, &job->args->src0, first * size, count * size, stains);
    for (size_t i = 0; i < count; i++)
        if (is_kept(job, first + i))
            memmove(stains + at++ * size, stains + i * size, size * sizeof *stains);
    tk_stains_store(job->core, &job->args->dst, written * size, TK_MIN(at, room) * size, stains);
}

/* From the first bit that is garbage on, nobody knows which elements are kept. Gives how many come before. */
static size_t surely_kept(const tk_vector_job *job, tk_stain *doubt) {
    size_t kept = 0;
    tk_stain byte = {0};
    for (size_t i = 0; i < job->args->count; kept += is_kept(job, i++)) {
        if (i % 8 == 0)
            tk_stains_load(job->core, &job->args->bits, i / 8, 1, &byte);
        if (byte.bits >> i % 8 & 1) {
            *doubt = tk_stain_of_any(&byte, 1);
            break;
        }
    }
    return kept;
}

void tk_run_gather_mask(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    const char *src = args->src0.data;
    char *dst = args->dst.data;
    size_t size = job->bits / 8, lanes = TK_REPEAT_BYTES / size, kept = 0;
    if (!tk_job_expects(job, &args->dst, "dst", job->dtype) ||
        ((job->call->operands & TK_OPERAND_BITS) &&
         !tk_vector_access(core, &args->bits, "bits", tk_bytes_of(args->count, 1), TK_ACCESS_READ)))
        return;
    tk_stain doubt = {0};
    size_t sure = core->met_garbage ? surely_kept(job, &doubt) : 0;
    if (!tk_vector_access(core, &args->src0, "src0", tk_bytes_of(args->count, job->bits), TK_ACCESS_READ))
        return;
    for (size_t i = 0; i < args->count; i++)
        kept += is_kept(job, i);
    if (!tk_vector_access(core, &args->dst, "dst", kept * size, tk_call_results(core)))
        return;
    for (size_t first = 0, written = 0; first < args->count && written < kept; first += lanes) {
        size_t count = TK_MIN(lanes, args->count - first);
        if (!tk_check_not_yet_written(core, dst, written * size, first / lanes, "src0", src + first * size,
                                      count * size))
            return;
        if (core->met_garbage)
            pack_stains(job, first, count, written, kept - written);
        char staged[TK_REPEAT_BYTES];
        size_t packed = pack(job, first, count, src + first * size, size, staged);
        packed = TK_MIN(packed, kept - written); /* dst may lie on the bits */
        memcpy(dst + written * size, staged, packed * size);
        written += packed;
    }
    if ((uintptr_t)dst > (uintptr_t)src && tk_ranges_meet(dst, kept * size, src, args->count * size))
        tk_warn_of_overlap(core, "src0");
    if (doubt.bits && tk_garbage_warn(core, "the pattern", doubt, "the count that it returns is garbage too"))
        tk_stain_all(core, &args->dst, sure * size, (kept - TK_MIN(sure, kept)) * size, doubt);
    job->written = kept;
}
