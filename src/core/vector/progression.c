/* CreateVecIndex and ArithProgression. */
#include "core/vector/walk.h"

#include "core/check/pipes.h"
#include "types/half.h"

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

typedef struct progression {
    const tk_vector_job *job;
    tk_scalar first, step;
    char *terms;
    size_t size; /* of one */
} progression;

static void write_terms(const progression *p, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t term = p->first.kind == TK_KIND_REAL
                            ? real_bits(p->job->dtype, p->first.real + (double)i * p->step.real)
                            : p->first.u + i * p->step.u;
        tk_move_element(p->terms + i * p->size, &term, p->size);
    }
}

/* Makes each run of `length` terms, up to term `end`, from the run before it. */
static void extend(const progression *p, size_t length, size_t end) {
    char copies[TK_SCALAR_BYTES];
    tk_job_scalar(p->job, tk_scalar_real((double)length * p->step.real), copies);
    tk_loop *add = tk_loop_for(p->job->isa, TK_LOOP_ADD, p->job->dtype);
    for (size_t done = length; done < end; done += length)
        add(&(tk_lanes){.dst = p->terms + done * p->size,
                        .a = p->terms + (done - length) * p->size,
                        .b = copies,
                        .b_is_scalar = true,
                        .count = TK_MIN(length, end - done)});
}

void tk_run_progression(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    tk_core *core = job->core;
    progression p = {job, .terms = args->dst.data, .size = job->bits / 8};
    size_t count = args->count, block = TK_BLOCK_BYTES / p.size;
    bool stepwise = tk_is_on(core, job->row->stepwise_on) &&
                    tk_dtype_set_has(job->call->device_dtypes[core->platform->family], job->dtype);
    if (stepwise && (job->row->traits & TK_FILLS_LAST_BLOCK) && args->dst.space == TK_SPACE_LOCAL &&
        count > block && count < tk_view_count(args->dst))
        count = TK_MIN(tk_round_up(count, block), tk_view_count(args->dst));
    if (!take_term(job, args->scalar, &p.first) ||
        !take_term(job, job->call->operands & TK_OPERAND_STEP ? args->step : tk_scalar_signed(1), &p.step) ||
        !tk_vector_access(core, &args->dst, "dst", tk_bytes_of(count, job->bits), TK_ACCESS_WRITE))
        return;
    if (tk_scalar_to_double(p.step) < 0)
        tk_call_warn(core, TK_FINDING(PARAMETER_RANGE), "count upward, and multiply by -1",
                     "the step is negative, which the vendor's reference does not allow");
    /* The scalar pipe writes the first block, so a kernel that asks for no more has nothing to wait for. */
    if (core->checked && stepwise && count <= block)
        tk_pipes_order(core, TK_PIPE_V, TK_PIPE_S);
    if (!stepwise || p.first.kind != TK_KIND_REAL || count <= block) {
        write_terms(&p, count);
        return;
    }
    write_terms(&p, block);
    extend(&p, block, TK_MIN(count, block * TK_REPEAT_BLOCKS));
    extend(&p, block * TK_REPEAT_BLOCKS, count);
}
