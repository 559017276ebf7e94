/* Gather, Gatherb and Scatter, which follow offsets in bytes. Each repeat is staged, so that it has read all
 * before it writes. */
#include "core/vector/walk.h"

typedef struct gathering {
    const tk_vector_job *job;
    size_t size; /* of an element, or for Gatherb of a block */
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
    return tk_call_reads(job->core, offsets, "src1", tk_span_of(size)) &&
           (!job->core->met_garbage ||
            tk_garbage_refuse(job->core, offsets, "src1", tk_span_of(size),
                              "give every offset a value, or leave the rest out of the count"));
}

/* Finds the bytes that the offsets span. */
static bool measure_offsets(gathering *g) {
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
    return true;
}

/* ---- Contiguous lanes ---- */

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
        if (offset + own.size > src.size)
            continue;
        if (own.size == TK_BLOCK_BYTES)
            memcpy(staged + i * own.size, (const char *)src.data + offset, TK_BLOCK_BYTES);
        else
            tk_move_element(staged + i * own.size, (const char *)src.data + offset, own.size);
    }
    memcpy((char *)g->job->args->dst.data + first * g->size, staged, count * g->size);
}

static void gather(gathering *g) {
    const tk_vector_args *args = g->job->args;
    tk_core *core = g->job->core;
    if (!declare_offsets(g->job) || !measure_offsets(g) ||
        !tk_call_reads(core, &args->src0, "src0", (tk_span){g->start, g->end - g->start, 1, 0}) ||
        !tk_call_access(core, &args->dst, "dst", tk_span_of(args->count * g->size), tk_call_results(core)) ||
        (core->checked && !(gather_suits_device(g) && check_gather_overlap(g))))
        return;
    for (size_t first = 0, lanes = TK_REPEAT_BYTES / g->size; first < args->count; first += lanes) {
        size_t count = TK_MIN(lanes, args->count - first);
        if (core->met_garbage)
            gather_stains(g, first, count);
        gather_repeat(g, first, count);
    }
}

static void scatter(gathering *g) {
    const tk_vector_args *args = g->job->args;
    tk_core *core = g->job->core;
    if (!declare_offsets(g->job) || !measure_offsets(g) ||
        !tk_call_reads(core, &args->src0, "src0", tk_span_of(args->count * g->size)))
        return;
    for (size_t i = 0; i < args->count; i++) {
        size_t offset = offset_at(g, i);
        if (!tk_call_access(core, &args->dst, "dst", (tk_span){offset, g->size, 1, 0}, tk_call_results(core)))
            return;
        if (core->met_garbage)
            tk_stains_copy(core, &args->dst, offset, &args->src0, i * g->size, g->size);
        tk_move_element((char *)args->dst.data + offset, (const char *)args->src0.data + i * g->size,
                        g->size);
    }
}

/* ---- Masks and strides ---- */

/* Does `count` lanes, from byte `at` of the operand that has no offsets, with the offsets from `first` on. */
static void run_part(const gathering *whole, size_t at, size_t first, size_t count) {
    bool scatters = whole->job->row->run == tk_run_scatter;
    const tk_vector_args *given = whole->job->args;
    tk_vector_args args = {
        .count = count, .dst = given->dst, .src0 = given->src0, .src1 = tk_view_at(given->src1, first)};
    tk_view *in_order = scatters ? &args.src0 : &args.dst;
    *in_order = tk_view_from_byte(*in_order, at);
    tk_vector_job job = *whole->job;
    job.args = &args;
    job.core->met_garbage = false;
    (scatters ? scatter : gather)(&(gathering){&job, whole->size, .base = whole->base});
}

static bool check_operands(const tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    return tk_job_expects(job, &args->dst, "dst", job->dtype) &&
           tk_job_expects(job, &args->src1, "src1", TK_UINT32) &&
           tk_call_aligned(job->core, &args->src1, "src1", TK_BLOCK_BYTES) &&
           tk_call_aligned(job->core, &args->src0, "src0", TK_BLOCK_BYTES) &&
           tk_call_aligned(job->core, &args->dst, "dst", TK_BLOCK_BYTES);
}

/* Each repeat has an offset for every lane, whether that is active or not. */
static void run_elements(const tk_vector_job *job, const tk_strides *strides) {
    gathering g = {job, .size = job->bits / 8};
    if (!check_operands(job) || !tk_job_whole_number(job, "the base", &g.base) ||
        !tk_vector_at_most(job->core, "the base", g.base, UINT32_MAX, "it is an offset in bytes"))
        return;
    if (!strides) {
        run_part(&g, 0, 0, job->args->count);
        return;
    }
    tk_walk walk;
    tk_walked lanes;
    if (!tk_walk_init(&walk, job, job->bits))
        return;
    tk_walked_init(&lanes, &walk, NULL, NULL, job->bits, strides);
    for (size_t repeat = 0; repeat < walk.repeats && job->core->status == TK_OK; repeat++)
        for (size_t i = 0, reach = tk_walk_reach(&walk, repeat); i < lanes.piece_count; i++) {
            tk_lane_run piece = lanes.pieces[i];
            size_t first = piece.at / g.size;
            if (first < reach)
                run_part(&g, repeat * lanes.repeat_stride + piece.offset, repeat * walk.lanes + first,
                         TK_MIN(piece.size / g.size, reach - first));
        }
}

void tk_run_gather(tk_vector_job *job) {
    run_elements(job, job->args->repeats ? &job->args->repeats->dst : NULL);
}

void tk_run_scatter(tk_vector_job *job) {
    run_elements(job, job->args->repeats ? &job->args->repeats->src0 : NULL);
}

/* The mask plays no part. */
void tk_run_gather_blocks(tk_vector_job *job) {
    const tk_repeats *repeats = job->args->repeats;
    gathering g = {job, .size = TK_BLOCK_BYTES};
    if (!check_operands(job) || (repeats && !tk_vector_repeats_fit(job->core, repeats->times)))
        return;
    size_t count = repeats ? repeats->times * TK_REPEAT_BLOCKS : job->args->count;
    if (!repeats || tk_strides_are_plain(repeats->dst)) {
        run_part(&g, 0, 0, count);
        return;
    }
    for (size_t i = 0; i < count && job->core->status == TK_OK; i++)
        run_part(&g,
                 (i / TK_REPEAT_BLOCKS * repeats->dst.repeat + i % TK_REPEAT_BLOCKS * repeats->dst.block) *
                     TK_BLOCK_BYTES,
                 i, 1);
}
