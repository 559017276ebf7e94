/* The calls that give one result for each lane: arithmetic, Cast, Compare and Select.
 *
 * When every operand is contiguous, one loop does the whole call. Otherwise it runs once for each repeat,
 * and an operand that is in pieces passes through a staging area. */
#include "core/vector/walk.h"

enum { DST, SRC0, SRC1, BITS, OPERANDS };

typedef struct elementwise {
    const tk_vector_job *job;
    tk_loop *loop; /* NULL for a cast */
    tk_loop *saturation;
    tk_conversion conversion;
    tk_lanes lanes;
    unsigned src_bits, dst_bits;
    tk_walk walk;
    tk_walked operands[OPERANDS]; /* the view of one that the call lacks is NULL */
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
        (tk_conversion){job->isa, job->dtype, to, job->args->mode, scaled ? &state->deq_scale : NULL};
    e->loop = NULL;
    e->dst_bits = tk_dtype_bits(to);
    return tk_call_takes(job->core, job->call, to);
}

static bool counts_halves(const tk_vector_job *job) {
    if (job->bits != 32 || job->core->platform->family == TK_FAMILY_950)
        return false;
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
    } else if (row->widening_loop && dtype == TK_FLOAT16 && args->dst.dtype == TK_FLOAT32) {
        kind = row->widening_loop;
        e->dst_bits = 32;
        result = TK_FLOAT32;
    } else if (has_trait(e, TK_COUNTS_HALVES) && counts_halves(job)) {
        e->src_bits = e->dst_bits = 16;
        dtype = TK_UINT16;
    } else if (job->core->vector.saturate && tk_loop_for(job->isa, row->saturating_loop, dtype)) {
        kind = row->saturating_loop;
    }
    e->loop = tk_loop_for(job->isa, kind, dtype);
    TK_ASSERT(e->loop); /* the row's dtypes are those of its loop */
    return (args->dst.dtype == result || tk_job_expects(job, &args->dst, "dst", result)) &&
           (!(job->call->operands & TK_OPERAND_SRC1) || tk_job_expects(job, &args->src1, "src1", job->dtype));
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
    return taken;
}

/* ---- Laying out the operands ---- */

/* Compare ignores the lane mask, and skips what does not fill a repeat. */
static bool keep_whole_repeats(elementwise *e) {
    tk_core *core = e->job->core;
    const tk_repeats *repeats = e->job->args->repeats;
    size_t lanes = e->walk.lanes, count = e->walk.count;
    if (repeats && core->vector.mask_mode != TK_MASK_COUNTER)
        count = repeats->times * lanes;
    tk_walk_set_count(&e->walk, count - count % lanes);
    return !core->checked || count % lanes == 0 ||
           tk_call_fault(core, TK_FINDING(DROPPED_REMAINDER), "round the count up, and the buffers with it",
                         "the count %zu is no multiple of %zu (256 bytes), so the last %zu are skipped",
                         count, lanes, count % lanes);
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
    if (!tk_walk_init(walk, job, TK_MAX(TK_MAX(e->src_bits, e->dst_bits), 8)) ||
        (e->dst_bits == 1 && !keep_whole_repeats(e)) ||
        ((e->src_bits == 4 || e->dst_bits == 4) && !keeps_bytes_whole(e)))
        return false;
    tk_walked *operands = e->operands;
    operands[SRC0].view = operands[SRC1].view = operands[BITS].view = NULL;
    tk_walked_init(&operands[DST], walk, &args->dst, "dst", e->dst_bits,
                   repeats && e->dst_bits > 1 ? &repeats->dst : NULL);
    if (has & TK_OPERAND_SRC0)
        tk_walked_init(&operands[SRC0], walk, &args->src0, "src0", e->src_bits,
                       repeats ? &repeats->src0 : NULL);
    if (has & TK_OPERAND_SRC1)
        tk_walked_init(&operands[SRC1], walk, &args->src1, "src1", e->src_bits,
                       repeats ? &repeats->src1 : NULL);
    if (has & TK_OPERAND_BITS) {
        tk_strides strides = {.given = has_trait(e, TK_REUSES_BITS), .block = 1};
        tk_walked_init(&operands[BITS], walk, &args->bits, "bits", 1, &strides);
    }
    return true;
}

static bool obeys_overlap_rules(const elementwise *e) {
    const tk_walked *dst = &e->operands[DST];
    for (int i = SRC0; i < OPERANDS; i++)
        if (e->operands[i].view && !tk_check_overlap(e->job, &e->walk, dst, &e->operands[i]))
            return false;
    return true;
}

static bool declare(const elementwise *e) {
    tk_core *core = e->job->core;
    for (int i = has_trait(e, TK_READS_DST) ? DST : SRC0; i < OPERANDS; i++)
        if (e->operands[i].view && !tk_walked_declare(core, &e->walk, &e->operands[i], TK_ACCESS_READ))
            return false;
    return tk_walked_declare(core, &e->walk, &e->operands[DST], TK_ACCESS_WRITE) &&
           (!core->checked || obeys_overlap_rules(e));
}

/* ---- Computing ---- */

static inline void compute(elementwise *e, char *const at[OPERANDS], size_t count) {
    e->lanes.dst = at[DST];
    e->lanes.a = at[SRC0];
    e->lanes.choices = (const uint8_t *)at[BITS];
    e->lanes.count = count;
    if (at[SRC1]) {
        e->lanes.b = at[SRC1];
        e->lanes.b_is_scalar = false;
    }
    if (e->loop)
        e->loop(&e->lanes);
    else
        tk_convert(&e->conversion, at[DST], at[SRC0], count);
    tk_saturate(e->saturation, at[DST], count);
}

static void compute_by_repeat(elementwise *e) {
    _Alignas(TK_SCALAR_BYTES) char staged[BITS][TK_REPEAT_BYTES] = {{0}};
    for (size_t repeat = 0; repeat < e->walk.repeats; repeat++) {
        char *at[OPERANDS] = {NULL};
        for (int i = 0; i < OPERANDS; i++) {
            const tk_walked *operand = &e->operands[i];
            if (!operand->view)
                continue;
            at[i] = operand->direct ? tk_walked_repeat(operand, repeat) : staged[i];
            if (!operand->direct && (i != DST || has_trait(e, TK_READS_DST)))
                tk_walked_gather(&e->walk, operand, repeat, staged[i]);
        }
        compute(e, at, tk_walk_reach(&e->walk, repeat));
        if (!e->operands[DST].direct)
            tk_walked_scatter(&e->walk, &e->operands[DST], repeat, staged[DST]);
    }
}

static void compute_all(elementwise *e) {
    char *at[OPERANDS];
    bool dense = true;
    for (int i = 0; i < OPERANDS; i++) {
        const tk_walked *operand = &e->operands[i];
        at[i] = operand->view ? operand->view->data : NULL;
        dense &= !operand->view || operand->dense;
    }
    if (dense)
        compute(e, at, e->walk.count);
    else
        compute_by_repeat(e);
}

/* Most calls are count forms that nobody watches and that fit their views. Those need no walk. */
static bool computed_at_once(elementwise *e) {
    const tk_vector_job *job = e->job;
    const tk_vector_args *args = job->args;
    unsigned has = job->call->operands;
    if (args->repeats || job->core->observed || e->dst_bits == 1 || (has & TK_OPERAND_BITS))
        return false;
    size_t src_size = tk_bytes_of(args->count, e->src_bits);
    if (args->count == 0 || args->dst.space == TK_SPACE_INPUT ||
        tk_bytes_of(args->count, e->dst_bits) > args->dst.size ||
        ((has & TK_OPERAND_SRC0) && src_size > args->src0.size) ||
        ((has & TK_OPERAND_SRC1) && src_size > args->src1.size))
        return false;
    char *const at[OPERANDS] = {args->dst.data, has & TK_OPERAND_SRC0 ? args->src0.data : NULL,
                                has & TK_OPERAND_SRC1 ? args->src1.data : NULL};
    compute(e, at, args->count);
    return true;
}

__attribute__((noinline)) static void walk_and_compute(elementwise *e) {
    if (lay_out(e) && e->walk.repeats > 0 && declare(e))
        compute_all(e);
}

static inline void run(const tk_vector_job *job, bool casts) {
    unsigned has = job->call->operands;
    elementwise e; /* too large to clear for every call */
    e.job = job;
    e.lanes = (tk_lanes){.mode = has & TK_OPERAND_MODE ? job->args->mode : 0};
    e.src_bits = e.dst_bits = job->bits;
    e.saturation = tk_job_saturation(job, job->args->dst.dtype);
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
