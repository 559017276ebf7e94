/* The calls that give one result for each lane: arithmetic, Cast, Compare and Select.
 *
 * When every operand is contiguous, one loop does the whole call. Otherwise it runs once for each repeat,
 * and an operand that is in pieces passes through a staging area. */
#include "core/vector/walk.h"

static const tk_loop_kind loop_kinds[TK_VECTOR_REDUCE_SUM] = {
    [TK_VECTOR_ADD] = TK_LOOP_ADD,
    [TK_VECTOR_ADDS] = TK_LOOP_ADD,
    [TK_VECTOR_SUB] = TK_LOOP_SUB,
    [TK_VECTOR_SUBS] = TK_LOOP_SUB,
    [TK_VECTOR_MUL] = TK_LOOP_MUL,
    [TK_VECTOR_MULS] = TK_LOOP_MUL,
    [TK_VECTOR_DIV] = TK_LOOP_DIV,
    [TK_VECTOR_DIVS] = TK_LOOP_DIV,
    [TK_VECTOR_MAX] = TK_LOOP_MAX,
    [TK_VECTOR_MAXS] = TK_LOOP_MAX,
    [TK_VECTOR_MIN] = TK_LOOP_MIN,
    [TK_VECTOR_MINS] = TK_LOOP_MIN,
    [TK_VECTOR_BIT_AND] = TK_LOOP_AND,
    [TK_VECTOR_BIT_OR] = TK_LOOP_OR,
    [TK_VECTOR_AXPY] = TK_LOOP_AXPY,
    [TK_VECTOR_SHIFT_LEFT] = TK_LOOP_SHIFT_LEFT,
    [TK_VECTOR_SHIFT_RIGHT] = TK_LOOP_SHIFT_RIGHT,
    [TK_VECTOR_ABS] = TK_LOOP_ABS,
    [TK_VECTOR_RELU] = TK_LOOP_RELU,
    [TK_VECTOR_BIT_NOT] = TK_LOOP_NOT,
    [TK_VECTOR_FLOOR] = TK_LOOP_FLOOR,
    [TK_VECTOR_SQRT] = TK_LOOP_SQRT,
    [TK_VECTOR_RSQRT] = TK_LOOP_RSQRT,
    [TK_VECTOR_RECIPROCAL] = TK_LOOP_RECIPROCAL,
    [TK_VECTOR_EXP] = TK_LOOP_EXP,
    [TK_VECTOR_LN] = TK_LOOP_LN,
    [TK_VECTOR_TANH] = TK_LOOP_TANH,
    [TK_VECTOR_SIGMOID] = TK_LOOP_SIGMOID,
    [TK_VECTOR_COPY] = TK_LOOP_COPY,
    [TK_VECTOR_DUPLICATE] = TK_LOOP_FILL,
    [TK_VECTOR_CAST] = TK_LOOP_KINDS, /* tk_convert chooses its loops */
    [TK_VECTOR_COMPARE] = TK_LOOP_COMPARE,
    [TK_VECTOR_COMPARE_SCALAR] = TK_LOOP_COMPARE,
    [TK_VECTOR_SELECT] = TK_LOOP_SELECT,
    [TK_VECTOR_SELECT_SCALAR] = TK_LOOP_SELECT,
    [TK_VECTOR_SELECT_REPEAT] = TK_LOOP_SELECT,
};

enum { DST, SRC0, SRC1, BITS, OPERANDS };

typedef struct elementwise {
    const tk_job *job;
    tk_loop_kind kind;
    tk_loop *loop; /* NULL for a cast */
    tk_loop *saturation;
    tk_conversion conversion;
    tk_lanes lanes;
    unsigned src_bits, dst_bits;
    tk_walk walk;
    tk_operand operands[OPERANDS]; /* the view of one that the call lacks is NULL */
    char scalar[TK_SCALAR_BYTES];
} elementwise;

/* ---- Choosing the loop ---- */

static tk_loop_kind saturating(tk_loop_kind kind) {
    switch (kind) {
    case TK_LOOP_ADD: return TK_LOOP_SATURATING_ADD;
    case TK_LOOP_SUB: return TK_LOOP_SATURATING_SUB;
    case TK_LOOP_MUL: return TK_LOOP_SATURATING_MUL;
    case TK_LOOP_ABS: return TK_LOOP_SATURATING_ABS;
    default: return kind;
    }
}

static bool choose_conversion(elementwise *e) {
    const tk_job *job = e->job;
    const tk_vector_state *state = &job->core->vector;
    tk_dtype to = job->args->dst.dtype;
    bool scaled = job->dtype == TK_INT32 && to == TK_FLOAT16 && state->has_deq_scale;
    e->conversion =
        (tk_conversion){job->isa, job->dtype, to, job->args->mode, scaled ? &state->deq_scale : NULL};
    e->loop = NULL;
    e->dst_bits = tk_dtype_bits(to);
    return tk_vector_takes(job->core, TK_VECTOR_CAST, to);
}

/* Before the 950, And and Or count 16-bit lanes whatever the dtype. */
static bool counts_halves(const tk_job *job) {
    if (job->bits != 32 || job->core->platform->family == TK_FAMILY_950)
        return false;
    tk_call_warn(job->core, "dropped-remainder", "view the operands as uint16, and double the count",
                 "%s counts 16-bit lanes here, so only half of the %s elements are computed",
                 job->core->platform->name, tk_dtype_name(job->dtype));
    return true;
}

static bool choose_loop(elementwise *e) {
    const tk_job *job = e->job;
    const tk_vector_args *args = job->args;
    tk_dtype dtype = job->dtype == TK_BOOL ? TK_UINT8 : job->dtype, result = job->dtype;
    if (e->kind == TK_LOOP_COMPARE) {
        e->dst_bits = 1;
        result = args->dst.dtype;
    } else if (e->kind == TK_LOOP_AXPY && dtype == TK_FLOAT16 && args->dst.dtype == TK_FLOAT32) {
        e->kind = TK_LOOP_AXPY_INTO_F32;
        e->dst_bits = 32;
        result = TK_FLOAT32;
    } else if ((e->kind == TK_LOOP_AND || e->kind == TK_LOOP_OR) && counts_halves(job)) {
        e->src_bits = e->dst_bits = 16;
        dtype = TK_UINT16;
    } else if (job->core->vector.saturate && (dtype == TK_INT16 || dtype == TK_INT32)) {
        e->kind = saturating(e->kind);
    }
    e->loop = tk_loop_for(job->isa, e->kind, dtype);
    return (args->dst.dtype == result || tk_job_expects(job, &args->dst, "dst", result)) &&
           (!(job->call->operands & TK_OPERAND_SRC1) || tk_job_expects(job, &args->src1, "src1", job->dtype));
}

static bool take_scalar(elementwise *e) {
    const tk_job *job = e->job;
    e->lanes.b = e->scalar;
    if (e->kind != TK_LOOP_SHIFT_LEFT && e->kind != TK_LOOP_SHIFT_RIGHT)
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
           tk_call_fault(core, "dropped-remainder", "round the count up, and the buffers with it",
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
           tk_call_fault(e->job->core, "parameter-range", "make the count or mask cover pairs",
                         "two int4 elements share a byte, and only one of them takes part");
}

static bool lay_out(elementwise *e) {
    const tk_job *job = e->job;
    const tk_vector_args *args = job->args;
    const tk_repeats *repeats = args->repeats;
    unsigned has = job->call->operands;
    tk_walk *walk = &e->walk;
    if (!tk_walk_init(walk, job, TK_MAX(TK_MAX(e->src_bits, e->dst_bits), 8)) ||
        (e->dst_bits == 1 && !keep_whole_repeats(e)) ||
        ((e->src_bits == 4 || e->dst_bits == 4) && !keeps_bytes_whole(e)))
        return false;
    tk_operand *operands = e->operands;
    operands[SRC0].view = operands[SRC1].view = operands[BITS].view = NULL;
    tk_operand_init(&operands[DST], walk, &args->dst, "dst", e->dst_bits,
                    repeats && e->dst_bits > 1 ? &repeats->dst : NULL);
    if (has & TK_OPERAND_SRC0)
        tk_operand_init(&operands[SRC0], walk, &args->src0, "src0", e->src_bits,
                        repeats ? &repeats->src0 : NULL);
    if (has & TK_OPERAND_SRC1)
        tk_operand_init(&operands[SRC1], walk, &args->src1, "src1", e->src_bits,
                        repeats ? &repeats->src1 : NULL);
    if (has & TK_OPERAND_BITS) {
        tk_strides strides = {.given = job->op == TK_VECTOR_SELECT_REPEAT, .block = 1};
        tk_operand_init(&operands[BITS], walk, &args->bits, "bits", 1, &strides);
    }
    return true;
}

static bool reads_dst(const elementwise *e) {
    return e->job->op == TK_VECTOR_AXPY;
}

static bool obeys_overlap_rules(const elementwise *e) {
    const tk_operand *dst = &e->operands[DST];
    for (int i = SRC0; i < OPERANDS; i++)
        if (e->operands[i].view && !tk_check_overlap(e->job, &e->walk, dst, &e->operands[i]))
            return false;
    return true;
}

static bool declare(const elementwise *e) {
    tk_core *core = e->job->core;
    for (int i = reads_dst(e) ? DST : SRC0; i < OPERANDS; i++)
        if (e->operands[i].view && !tk_operand_declare(core, &e->walk, &e->operands[i], TK_ACCESS_READ))
            return false;
    return tk_operand_declare(core, &e->walk, &e->operands[DST], TK_ACCESS_WRITE) &&
           (!core->checked || obeys_overlap_rules(e));
}

/* ---- Computing ---- */

static inline void compute(elementwise *e, char *const at[OPERANDS], size_t count) {
    e->lanes.dst = at[DST];
    e->lanes.a = at[SRC0];
    e->lanes.bits = (const uint8_t *)at[BITS];
    e->lanes.count = count;
    if (at[SRC1]) {
        e->lanes.b = at[SRC1];
        e->lanes.b_mask = SIZE_MAX;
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
            const tk_operand *operand = &e->operands[i];
            if (!operand->view)
                continue;
            at[i] = operand->direct ? tk_operand_repeat(operand, repeat) : staged[i];
            if (!operand->direct && (i != DST || reads_dst(e)))
                tk_operand_gather(&e->walk, operand, repeat, staged[i]);
        }
        compute(e, at, tk_walk_reach(&e->walk, repeat));
        if (!e->operands[DST].direct)
            tk_operand_scatter(&e->walk, &e->operands[DST], repeat, staged[DST]);
    }
}

static void compute_all(elementwise *e) {
    char *at[OPERANDS];
    bool dense = true;
    for (int i = 0; i < OPERANDS; i++) {
        const tk_operand *operand = &e->operands[i];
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
    const tk_job *job = e->job;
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

void tk_run_elementwise(const tk_job *job) {
    unsigned has = job->call->operands;
    elementwise e; /* too large to clear for every call */
    e.job = job;
    e.kind = loop_kinds[job->op];
    e.lanes = (tk_lanes){.mode = has & TK_OPERAND_MODE ? job->args->mode : 0};
    e.src_bits = e.dst_bits = job->bits;
    e.saturation = tk_job_saturation(job, job->args->dst.dtype);
    bool chosen = job->op == TK_VECTOR_CAST ? choose_conversion(&e) : choose_loop(&e);
    if (chosen && (!(has & TK_OPERAND_SCALAR) || take_scalar(&e)) && !computed_at_once(&e))
        walk_and_compute(&e);
}
