/* The scratch of the high-level calls. The host needs none, so this is all for checked mode.
 *
 * The figures are those of the 910B's library, and never above what the vendor's Get*TmpSize give. The 950's
 * library mostly keeps its intermediate values in registers, and is taken to need none. */
#include "core/vector/walk.h"

#include "core/check/pipes.h"

/* ---- What each call takes ---- */

static tk_scratch_use all_of(size_t size) {
    return (tk_scratch_use){size, tk_span_of(size), 0};
}

tk_scratch_use tk_scratch_in_parts(const tk_vector_job *job) {
    enum { LEAST_LANES = 32 };
    tk_scratch_parts rule = job->row->parts;
    size_t size = rule.is_narrow ? job->bits / 8 : sizeof(float), count = job->args->count;
    bool uses_source = job->reuses_source && rule.can_use_source && job->bits == 32;
    size_t parts = (size_t)(job->bits == 16 ? rule.for_16_bits : rule.for_32_bits) - uses_source;
    if (parts == 0)
        return all_of(0);
    size_t lanes = job->args->scratch.size / size / parts / LEAST_LANES * LEAST_LANES;
    return (tk_scratch_use){parts * LEAST_LANES * size,
                            {.length = TK_MIN(lanes, count) * size, .rows = parts, .stride = lanes * size},
                            uses_source ? count * size : 0};
}

/* A column becomes a block for each element first, and rows that do not fill blocks are packed afterwards.
 * Bytes are broadcast as float16. */
tk_scratch_use tk_scratch_of_broadcast(const tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    size_t size = TK_MAX(job->bits / 8, 2), batch = TK_BLOCK_BYTES / size, rows = args->count;
    size_t widened = job->bits > 8 ? 0
                                   : tk_round_up(rows * args->length * size, TK_BLOCK_BYTES) +
                                         tk_round_up(rows * args->pitch * size, TK_BLOCK_BYTES);
    if (args->length == args->pitch || rows * args->length == 1)
        return all_of(widened);
    if (args->length > 1 || job->core->platform->family != TK_FAMILY_910B)
        return all_of(widened + TK_BLOCK_BYTES);
    size_t row_bytes = args->pitch * size;
    size_t each = TK_BLOCK_BYTES + (row_bytes % TK_BLOCK_BYTES ? tk_round_up(row_bytes, TK_BLOCK_BYTES) : 0);
    size_t spoiled = TK_MIN(widened + rows * each, args->scratch.size);
    return (tk_scratch_use){widened + batch * each, tk_span_of(spoiled), 0};
}

/* A reduction first folds what lies beyond a power of two onto what lies before it. */
static size_t first_fold(size_t count) {
    return count < 2 ? 0 : (size_t)1 << (63 - __builtin_clzll(count - 1));
}

static tk_scratch_use for_folding(const tk_vector_job *job, size_t size) {
    return job->reuses_source ? (tk_scratch_use){.spoiled_source = size} : all_of(size);
}

tk_scratch_use tk_scratch_of_rows(const tk_vector_job *job) {
    enum { MOST_ROWS = 248 };
    const tk_vector_args *args = job->args;
    size_t size = job->bits / 8, row_bytes = args->length * size;
    if (row_bytes <= TK_BLOCK_BYTES)
        return all_of(0);
    switch ((tk_reducer)args->mode) {
    case TK_REDUCE_SUM:
    case TK_REDUCE_MEAN:
        return for_folding(job, row_bytes <= TK_REPEAT_BYTES
                                    ? 0
                                    : TK_MIN(args->count, MOST_ROWS) * first_fold(args->length) * size);
    case TK_REDUCE_PRODUCT: return for_folding(job, first_fold(args->length) * size);
    default:
        return for_folding(
            job, args->count * (row_bytes < TK_REPEAT_BYTES || size == 1 ? TK_BLOCK_BYTES : TK_REPEAT_BYTES));
    }
}

tk_scratch_use tk_scratch_of_columns(const tk_vector_job *job) {
    size_t rows = first_fold(job->args->count);
    return for_folding(job,
                       rows == 0 ? 0 : ((rows - 1) * job->args->pitch + job->args->length) * job->bits / 8);
}

/* An element for each repeat of a row. */
tk_scratch_use tk_scratch_of_sums(const tk_vector_job *job) {
    size_t size = job->bits / 8,
           repeats = tk_round_up(job->args->length * size, TK_REPEAT_BYTES) / TK_REPEAT_BYTES;
    return all_of(repeats > 1 ? repeats * size : 0);
}

/* At least one row of float32, with a block for its result and a repeat for reducing it. */
tk_scratch_use tk_scratch_of_softmax(const tk_vector_job *job) {
    size_t row = job->bits == 16 ? job->args->pitch * sizeof(float) : 0;
    return all_of(row + TK_BLOCK_BYTES + TK_REPEAT_BYTES);
}

/* ---- Taking it ---- */

bool tk_job_spoils_scratch(const tk_vector_job *job, size_t least, tk_span spoiled) {
    tk_core *core = job->core;
    const tk_view *scratch = &job->args->scratch;
    if (least == 0)
        return true;
    if (least > scratch->size)
        return tk_call_fault(
            core, scratch->space == TK_SPACE_NONE ? TK_FINDING(BAD_ARGUMENT) : TK_FINDING(OUT_OF_BOUNDS),
            job->row->scratch ? "give it a buffer of that size, or leave that much of the unified buffer free"
                              : "give it a buffer of that size, or src0 if that may be overwritten",
            "%s needs %zu bytes of scratch, and has %zu", core->platform->name,
            tk_round_up(least, TK_BLOCK_BYTES), scratch->size);
    if (!tk_call_aligned(core, scratch, "scratch", TK_BLOCK_BYTES) ||
        !tk_call_access(core, scratch, "scratch", spoiled, TK_ACCESS_CLOBBER))
        return false;
    tk_pipes_barrier(core, TK_PIPE_V);
    return true;
}

/* The library reads src0 before it spoils it, and writes dst last. */
void tk_run_with_scratch(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    bool lies_on_source = args->scratch.data == args->src0.data;
    job->reuses_source |= lies_on_source;
    tk_scratch_use use = job->row->scratch(job);
    if (lies_on_source && use.least > 0)
        tk_call_warn(job->core, TK_FINDING(OVERLAP), "make the scratch a separate buffer",
                     "the scratch overlaps src0, which the vendor forbids");
    else if (!tk_job_spoils_scratch(job, use.least, use.spoiled))
        return;
    job->row->run(job);
    if (job->core->status == TK_OK && use.spoiled_source > 0 && args->dst.data != args->src0.data) {
        tk_pipes_barrier(job->core, TK_PIPE_V);
        tk_call_access(job->core, &args->src0, "src0", tk_span_of(use.spoiled_source), TK_ACCESS_CLOBBER);
    }
}
