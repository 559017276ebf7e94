/* Interleave and DeInterleave. The device writes both halves of the result at once, and here each is a call.
 */
#include "core/vector/walk.h"

static bool declare(const tk_vector_job *job) {
    tk_core *core = job->core;
    const tk_vector_args *args = job->args;
    size_t size = tk_bytes_of(args->count, job->bits);
    if (args->count % 2 != 0)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "round the count up", "the count %zu is odd",
                             args->count);
    return tk_job_expects(job, &args->dst, "dst", job->dtype) &&
           tk_job_expects(job, &args->src1, "src1", job->dtype) &&
           tk_vector_access(core, &args->src0, "src0", size, TK_ACCESS_READ) &&
           tk_vector_access(core, &args->src1, "src1", size, TK_ACCESS_READ) &&
           tk_vector_access(core, &args->dst, "dst", size, tk_call_results(core)) &&
           tk_check_apart(core, args->dst.data, size, "src0", args->src0.data, size) &&
           tk_check_apart(core, args->dst.data, size, "src1", args->src1.data, size);
}

void tk_run_interleave(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    if (!declare(job))
        return;
    size_t size = job->bits / 8, first = args->mode == TK_SECOND_HALF ? args->count / 2 : 0;
    for (size_t i = 0; i < args->count; i++)
        tk_job_move(job, i * size, i % 2 ? &args->src1 : &args->src0, (first + i / 2) * size);
}

void tk_run_deinterleave(tk_vector_job *job) {
    const tk_vector_args *args = job->args;
    if (!declare(job))
        return;
    size_t size = job->bits / 8, half = args->count / 2, odd = args->mode == TK_SECOND_HALF;
    for (size_t i = 0; i < half; i++) {
        tk_job_move(job, i * size, &args->src0, (2 * i + odd) * size);
        tk_job_move(job, (half + i) * size, &args->src1, (2 * i + odd) * size);
    }
}
