/* The calls that give one result for each lane: arithmetic, Cast, Compare and Select.
 *
 * When every operand is contiguous, one loop does the whole call. Otherwise it runs once for each repeat,
 * and an operand that is in pieces passes through a staging area. So does a dst that overlaps a source. */
#include "core/vector/walk.h"

#include "core/vector/lanes.h"

typedef struct elementwise {
    const tk_vector_job *job;
    tk_loop *loop;              /* NULL for a cast */
    tk_loop *saturation, *relu; /* NULL if the results do not pass through it */
    tk_dtype widened_to;        /* the dtype of `loop`, if that is not the call's */
    tk_conversion conversion;
    tk_lanes lanes;
    unsigned src_bits, dst_bits;
    tk_walk walk;
    tk_walk whole_repeats; /* dst's, when a comparison leaves lanes out: those get 0 */
    tk_walked operands[TK_WALKED_OPERANDS];
    char scalar[TK_SCALAR_BYTES];
} elementwise;

/* ---- Choosing the loop ---- */

static bool has_trait(const elementwise *e, unsigned trait) {
    return e->job->row->traits & trait;
}

static bool choose_conversion(elementwise *e) {
    const tk_vector_job *job = e->job;
    const tk_vector_state *state = &job->core->vector;
    tk_dtype to = job->args->dst.dtype;
    bool scaled = job->dtype == TK_INT32 && to == TK_FLOAT16 && state->has_deq_scale;
    e->conversion =
        (tk_conversion){job->isa, job->dtype, to, e->lanes.mode, scaled ? &state->deq_scale : NULL};
    e->dst_bits = tk_dtype_bits(to);
    if (e->lanes.mode == TK_CAST_HYBRID && to != TK_HIFLOAT8)
        return tk_call_fault(job->core, TK_FINDING(UNSUPPORTED), "use another mode",
                             "the mode hybrid casts only to hifloat8, not to %s",
                             tk_dtype_name_or_unknown(to));
    return tk_call_takes(job->core, tk_vector_call_at(TK_VECTOR_CAST), to);
}

static bool counts_halves(const tk_vector_job *job) {
    if (job->bits != 32 || job->core->platform->family == TK_FAMILY_950)
        return false;
    if (job->core->checked && job->args->repeats)
        return tk_call_fault(
            job->core, TK_FINDING(UNSUPPORTED), "view the operands as uint16, and double the mask",
            "%s has only the count form for %s", job->core->platform->name, tk_dtype_name(job->dtype));
    tk_call_warn(job->core, TK_FINDING(DROPPED_REMAINDER),
                 "view the operands as uint16, and double the count",
                 "%s counts 16-bit lanes here, so only half of the %s elements are computed",
                 job->core->platform->name, tk_dtype_name(job->dtype));
    return true;
}

static bool choose_loop(elementwise *e) {
    const tk_vector_job *job = e->job;
    const tk_vector_args *args = job->args;
    const tk_vector_row *row = job->row;
    tk_loop_kind kind = row->loop;
    tk_dtype dtype = job->dtype, result = job->dtype;
    if (has_trait(e, TK_WRITES_BITS)) {
        e->dst_bits = 1;
        result = args->dst.dtype;
        if (args->mode == TK_CMP_NE && job->core->rules->nan_is_unequal)
            e->lanes.mode = TK_CMP_NOT_EQUAL;
    } else if (has_trait(e, TK_THEN_CAST)) {
        result = args->dst.dtype;
        if (!choose_conversion(e))
            return false;
    } else if (row->widening_loop && dtype == TK_FLOAT16 && args->dst.dtype == TK_FLOAT32) {
        kind = row->widening_loop;
        e->dst_bits = 32;
        result = TK_FLOAT32;
    } else if (has_trait(e, TK_COUNTS_HALVES) && counts_halves(job)) {
        e->src_bits = e->dst_bits = 16;
        dtype = TK_UINT16;
    } else if (tk_loop_only_moves(kind)) {
        dtype = tk_unsigned_of(job->bits);
    } else if (job->core->vector.saturate_integers && tk_loop_for(job->isa, row->saturating_loop, dtype)) {
        kind = row->saturating_loop;
    } else if (row->stepwise_on && tk_is_on(job->core, row->stepwise_on) &&
               tk_loop_for(job->isa, row->stepwise_loop, dtype)) {
        kind = e->saturation ? row->saturating_stepwise_loop : row->stepwise_loop;
    }
    e->loop = tk_loop_for(job->isa, kind, dtype);
    if (!e->loop) {
        e->widened_to = tk_loop_dtype(job->isa, kind, dtype);
        e->loop = tk_loop_for(job->isa, kind, e->widened_to);
    }
    TK_ASSERT(e->loop); /* the row's dtypes are those of its loop */
    return (args->dst.dtype == result || tk_job_expects(job, &args->dst, "dst", result)) &&
           (!(job->call->operands & TK_OPERAND_SRC1) || args->src1.dtype == job->dtype ||
            tk_job_expects(job, &args->src1, "src1", job->dtype));
}

static bool take_scalar(elementwise *e) {
    const tk_vector_job *job = e->job;
    e->lanes.b = e->scalar;
    e->lanes.b_is_scalar = true;
    if (!has_trait(e, TK_SCALAR_IS_SHIFT))
        return tk_job_scalar(job, job->args->scalar, e->scalar);
    uint64_t shift = 0;
    bool limited = job->core->checked && job->core->platform->family != TK_FAMILY_950;
    bool taken = tk_job_whole_number(job, "the shift", &shift) &&
                 (!limited ||
                  tk_vector_at_most(job->core, "the shift", shift, job->bits, "that is the dtype's width"));
    e->lanes.mode = (unsigned)TK_MIN(shift, job->bits);
    if (shift > job->bits && job->row->long_shift_loop && job->core->platform->family == TK_FAMILY_950) {
        e->loop = tk_loop_for(job->isa, job->row->long_shift_loop, job->dtype);
        memset(e->scalar, 0, sizeof e->scalar);
    }
    return taken;
}

/* ---- Laying out the operands ---- */

/* Where Compare ignores the lane mask, it also skips what does not fill a repeat. */
static bool keep_whole_repeats(elementwise *e) {
    tk_core *core = e->job->core;
    const tk_repeats *repeats = e->job->args->repeats;
    size_t lanes = e->walk.lanes, count = e->walk.count;
    if (repeats) /* in counter mode too */
        count = repeats->times * lanes;
    tk_walk_set_count(&e->walk, count - count % lanes);
    return !core->checked || count % lanes == 0 ||
           tk_call_fault(core, TK_FINDING(DROPPED_REMAINDER), "round the count up, and the buffers with it",
                         "the count %zu is no multiple of %zu (256 bytes), so the last %zu are skipped",
                         count, lanes, count % lanes);
}

/* Where it obeys the mask, it still writes the bits of whole repeats. */
static const tk_walk *walk_of_bits(elementwise *e) {
    const tk_walk *walk = &e->walk;
    if (!walk->has_gaps && walk->last == walk->lanes)
        return walk;
    if (!e->job->args->repeats && walk->repeats > 0)
        tk_call_warn(e->job->core, TK_FINDING(PARAMETER_RANGE), "round the count up, and the buffers with it",
                     "the count %zu is no multiple of %zu (256 bytes), as the vendor's reference demands",
                     walk->count, walk->lanes);
    e->whole_repeats.lanes = walk->lanes;
    tk_walk_set_count(&e->whole_repeats, TK_MIN(walk->repeats, SIZE_MAX / TK_REPEAT_BYTES) * walk->lanes);
    return &e->whole_repeats;
}

static bool start_walk(elementwise *e) {
    unsigned widest = TK_MAX(TK_MAX(e->src_bits, e->dst_bits), 8);
    if (tk_job_obeys_mask(e->job))
        return tk_walk_init(&e->walk, e->job, widest);
    tk_vector_state before = e->job->core->vector;
    bool started = tk_walk_init(&e->walk, e->job, widest) && keep_whole_repeats(e);
    e->job->core->vector = before;
    return started;
}

/* Two int4 lanes share a byte. The host can write half of one only where it works in place. */
static bool keeps_bytes_whole(const elementwise *e) {
    const tk_walk *walk = &e->walk;
    const uint64_t evens = 0x5555555555555555;
    bool odd = walk->last % 2 != 0 && (e->job->core->checked || e->job->args->repeats);
    bool split = walk->has_gaps &&
                 ((walk->bits[0] ^ walk->bits[0] >> 1) | (walk->bits[1] ^ walk->bits[1] >> 1)) & evens;
    return !(odd || split) ||
           tk_call_fault(e->job->core, TK_FINDING(PARAMETER_RANGE), "make the count or mask cover pairs",
                         "two int4 elements share a byte, and only one of them takes part");
}

static bool lay_out(elementwise *e) {
    const tk_vector_job *job = e->job;
    const tk_vector_args *args = job->args;
    const tk_repeats *repeats = args->repeats;
    unsigned has = job->call->operands;
    tk_walk *walk = &e->walk;
    if (!start_walk(e) || ((e->src_bits == 4 || e->dst_bits == 4) && !keeps_bytes_whole(e)))
        return false;
    tk_walked *operands = e->operands;
    operands[TK_SRC0].view = operands[TK_SRC1].view = operands[TK_BITS].view = NULL;
    tk_walked_init(&operands[TK_DST], e->dst_bits == 1 ? walk_of_bits(e) : walk, &args->dst, "dst",
                   e->dst_bits, repeats && e->dst_bits > 1 ? &repeats->dst : NULL);
    if (has & TK_OPERAND_SRC0)
        tk_walked_init(&operands[TK_SRC0], walk, &args->src0, "src0", e->src_bits,
                       repeats ? &repeats->src0 : NULL);
    if (has & TK_OPERAND_SRC1)
        tk_walked_init(&operands[TK_SRC1], walk, &args->src1, "src1", e->src_bits,
                       repeats ? &repeats->src1 : NULL);
    if (has & TK_OPERAND_BITS) {
        tk_strides strides = {.given = has_trait(e, TK_REUSES_BITS), .block = 1};
        tk_walked_init(&operands[TK_BITS], walk, &args->bits, "bits", 1, &strides);
    }
    return true;
}

static bool obeys_overlap_rules(const elementwise *e) {
    const tk_walked *dst = &e->operands[TK_DST];
    for (int i = TK_SRC0; i < TK_WALKED_OPERANDS; i++)
        if (e->operands[i].view && !tk_check_overlap(e->job, dst, &e->operands[i]))
            return false;
    return true;
}

static bool declare(const elementwise *e) {
    tk_core *core = e->job->core;
    for (int i = has_trait(e, TK_READS_DST) ? TK_DST : TK_SRC0; i < TK_WALKED_OPERANDS; i++)
        if (e->operands[i].view && !tk_walked_declare(core, &e->operands[i], TK_ACCESS_READ))
            return false;
    return tk_walked_declare(core, &e->operands[TK_DST], tk_call_results(core)) &&
           (!core->checked || obeys_overlap_rules(e));
}

/* ---- Computing ---- */

static inline void aim(elementwise *e, char *const at[TK_WALKED_OPERANDS], size_t count) {
    e->lanes.dst = at[TK_DST];
    e->lanes.a = at[TK_SRC0];
    e->lanes.choices = (const uint8_t *)at[TK_BITS];
    e->lanes.count = count;
    if (at[TK_SRC1]) {
        e->lanes.b = at[TK_SRC1];
        e->lanes.b_is_scalar = false;
    }
}

static void compute_and_cast(const elementwise *e) {
    _Alignas(TK_SCALAR_BYTES) char results[TK_REPEAT_BYTES];
    tk_lanes part = e->lanes;
    part.dst = results;
    for (size_t done = 0; done < e->lanes.count; done += part.count) {
        part.count = TK_MIN(e->lanes.count - done, sizeof results * 8 / e->src_bits);
        part.a = (const char *)e->lanes.a + done * e->src_bits / 8;
        part.b = (const char *)e->lanes.b + (part.b_is_scalar ? 0 : done * e->src_bits / 8);
        e->loop(&part);
        tk_convert(&e->conversion, (char *)e->lanes.dst + done * e->dst_bits / 8, results, part.count);
    }
}

static inline void compute(const elementwise *e) {
    if (!e->loop)
        tk_convert_as_device(&e->conversion, tk_overflow_of(e->job->core, e->conversion.to, true),
                             e->lanes.dst, e->lanes.a, e->lanes.count);
    else if (has_trait(e, TK_THEN_CAST))
        compute_and_cast(e);
    else if (e->widened_to != TK_DTYPE_UNDEFINED)
        tk_loop_widened(e->loop, e->widened_to, e->job->dtype, &e->lanes);
    else
        e->loop(&e->lanes);
    tk_saturate(e->saturation, e->lanes.dst, e->lanes.count);
    if (e->relu)
        e->relu(&(tk_lanes){.dst = e->lanes.dst, .a = e->lanes.dst, .count = e->lanes.count});
}

static void clear_idle_bits(const tk_walk *walk, size_t repeat, uint8_t *bits) {
    for (size_t lane = 0; lane < walk->lanes; lane++)
        if (lane >= tk_walk_reach(walk, repeat) || !tk_walk_is_active(walk, lane))
            bits[lane / 8] &= (uint8_t) ~(1u << lane % 8);
}

static void compute_by_repeat(elementwise *e, bool overlaps) {
    _Alignas(TK_SCALAR_BYTES) char staged[TK_BITS][TK_REPEAT_BYTES] = {{0}};
    const tk_walked *dst = &e->operands[TK_DST];
    bool keeps_dst = has_trait(e, TK_READS_DST) || e->dst_bits == 4;
    for (size_t repeat = 0; repeat < e->walk.repeats; repeat++) {
        size_t count = tk_walk_reach(dst->walk, repeat);
        bool has_idle_bits =
            dst->walk != &e->walk && (e->walk.has_gaps || tk_walk_reach(&e->walk, repeat) < count);
        char *at[TK_WALKED_OPERANDS] = {NULL};
        for (int i = 0; i < TK_WALKED_OPERANDS; i++) {
            const tk_walked *operand = &e->operands[i];
            if (!operand->view)
                continue;
            bool direct = operand->direct && !(i == TK_DST ? overlaps : has_idle_bits);
            at[i] = direct ? tk_walked_repeat(operand, repeat) : staged[i];
            if (!direct && (i != TK_DST || keeps_dst))
                tk_walked_gather(operand, repeat, staged[i]);
        }
        aim(e, at, count);
        if (e->job->core->met_garbage)
            tk_spread_lanes(e->job, e->operands, repeat, &e->lanes);
        compute(e);
        if (has_idle_bits)
            clear_idle_bits(&e->walk, repeat, (uint8_t *)at[TK_DST]);
        if (at[TK_DST] == staged[TK_DST])
            tk_walked_scatter(dst, repeat, staged[TK_DST]);
    }
}

static void compute_all(elementwise *e) {
    const tk_walked *dst = &e->operands[TK_DST];
    char *at[TK_WALKED_OPERANDS] = {dst->view->data};
    bool at_once = dst->dense && dst->walk == &e->walk && !e->job->core->met_garbage, overlaps = false;
    for (int i = TK_SRC0; i < TK_WALKED_OPERANDS; i++) {
        const tk_walked *operand = &e->operands[i];
        if (!operand->view)
            continue;
        at[i] = operand->view->data;
        at_once &= operand->dense;
        overlaps |= tk_overlap_needs_staging(dst, operand);
    }
    if (at_once && !overlaps) {
        aim(e, at, e->walk.count);
        compute(e);
    } else {
        compute_by_repeat(e, overlaps);
    }
}

/* Whether a loop can take a source as it lies: within its view, and apart from dst or in its place. */
static inline bool is_plain_source(const tk_view *src, size_t size, const tk_view *dst, size_t dst_size) {
    uintptr_t distance = (uintptr_t)dst->data - (uintptr_t)src->data;
    return size <= src->size &&
           (distance == 0 ? dst_size <= size : distance >= size && -distance >= dst_size);
}

/* Most calls are count forms that nobody watches and that fit their views. Those need no walk. */
__attribute__((always_inline)) static inline bool computed_at_once(elementwise *e) {
    const tk_vector_job *job = e->job;
    const tk_vector_args *args = job->args;
    unsigned has = job->call->operands;
    if (args->repeats || job->core->observed || (has & TK_OPERAND_BITS))
        return false;
    if (args->count - 1 >= SIZE_MAX / 64) /* nothing, or so much that its bits would overflow */
        return false;
    size_t src_size = (args->count * e->src_bits + 7) / 8, dst_size = (args->count * e->dst_bits + 7) / 8;
    if ((e->dst_bits == 1 && src_size % TK_REPEAT_BYTES != 0) || args->dst.space == TK_SPACE_INPUT ||
        dst_size > args->dst.size ||
        ((has & TK_OPERAND_SRC0) && !is_plain_source(&args->src0, src_size, &args->dst, dst_size)) ||
        ((has & TK_OPERAND_SRC1) && !is_plain_source(&args->src1, src_size, &args->dst, dst_size)))
        return false;
    char *const at[TK_WALKED_OPERANDS] = {args->dst.data, has & TK_OPERAND_SRC0 ? args->src0.data : NULL,
                                          has & TK_OPERAND_SRC1 ? args->src1.data : NULL};
    aim(e, at, args->count);
    compute(e);
    return true;
}

__attribute__((noinline)) static void walk_and_compute(elementwise *e) {
    if (lay_out(e) && e->walk.repeats > 0 && declare(e))
        compute_all(e);
}

__attribute__((always_inline)) static inline void run(const tk_vector_job *job, bool casts) {
    unsigned has = job->call->operands;
    elementwise e; /* too large to clear for every call */
    e.job = job;
    e.loop = NULL;
    e.widened_to = TK_DTYPE_UNDEFINED;
    e.lanes = (tk_lanes){.mode = has & TK_OPERAND_MODE ? job->args->mode : 0};
    e.src_bits = e.dst_bits = job->bits;
    e.saturation = tk_job_saturation(job, job->args->dst.dtype);
    e.relu = has_trait(&e, TK_THEN_RELU) ? tk_loop_for(job->isa, TK_LOOP_RELU, job->args->dst.dtype) : NULL;
    bool chosen = casts ? choose_conversion(&e) : choose_loop(&e);
    if (chosen && (!(has & TK_OPERAND_SCALAR) || take_scalar(&e)) && !computed_at_once(&e))
        walk_and_compute(&e);
}

void tk_run_lanewise(tk_vector_job *job) {
    run(job, false);
}

void tk_run_cast(tk_vector_job *job) {
    run(job, true);
}

/* ---- Copy, whose counter mask counts the elements of each repeat ---- */

static tk_view view_of_repeat(tk_view view, tk_strides strides, size_t repeat, size_t size) {
    size_t stride =
        strides.given ? (size_t)strides.repeat * TK_BLOCK_BYTES : tk_round_up(size, TK_REPEAT_BYTES);
    return tk_view_from_byte(view, repeat * stride);
}

/* The blocks of a repeat go on at their stride, past the eighth too. */
static tk_strides strides_within_repeat(tk_strides strides) {
    return (tk_strides){strides.given, strides.block, strides.block * TK_REPEAT_BLOCKS};
}

void tk_run_copy(tk_vector_job *job) {
    tk_core *core = job->core;
    const tk_repeats *repeats = job->args->repeats;
    if (!repeats || (repeats->mask.kind == TK_MASK_STICKY ? core->vector.mask_mode : repeats->mask.kind) !=
                        TK_MASK_COUNTER) {
        tk_run_lanewise(job);
        return;
    }
    tk_walk walk;
    if (!tk_walk_init(&walk, job, job->bits) || !tk_vector_repeats_fit(core, repeats->times))
        return;
    tk_repeats within = {.mask.kind = TK_MASK_STICKY,
                         .dst = strides_within_repeat(repeats->dst),
                         .src0 = strides_within_repeat(repeats->src0)};
    tk_vector_args args = {.repeats = &within};
    tk_vector_row row = *job->row;
    row.most_repeat_stride = UINT32_MAX; /* the kernel's own strides have been checked */
    tk_vector_job part = *job;
    part.args = &args;
    part.row = &row;
    size_t size = walk.count * job->bits / 8;
    for (size_t repeat = 0; repeat < repeats->times && core->status == TK_OK; repeat++) {
        args.dst = view_of_repeat(job->args->dst, repeats->dst, repeat, size);
        args.src0 = view_of_repeat(job->args->src0, repeats->src0, repeat, size);
        tk_run_lanewise(&part);
    }
}
