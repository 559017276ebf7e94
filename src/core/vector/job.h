/* One vector call on its way: run.c checks what all calls share, and hands it to the file of its family. */
#ifndef TK_CORE_VECTOR_JOB_H
#define TK_CORE_VECTOR_JOB_H

#include "core/vector/loops.h"

#include "base/memory.h"

typedef struct tk_job {
    tk_core *core;
    tk_vector_op op;
    const tk_vector_call *call;
    const tk_vector_args *args;
    tk_isa isa;
    tk_dtype dtype; /* of src0, or else of dst */
    unsigned bits;  /* in one such element */
} tk_job;

void tk_run_elementwise(const tk_job *job);
void tk_run_reduction(const tk_job *job);
void tk_run_progression(const tk_job *job);
void tk_run_brcb(const tk_job *job);
void tk_run_gather(const tk_job *job);
void tk_run_sort(const tk_job *job);
size_t tk_run_gather_mask(const tk_job *job);

/* Fails unless the host has `op` for `dtype` and, in checked mode, the platform does too. */
bool tk_vector_takes(tk_core *core, tk_vector_op op, tk_dtype dtype);

bool tk_job_expects(const tk_job *job, const tk_view *view, const char *operand, tk_dtype dtype);

/* Fills a word with the element in its low `bits`. */
static inline uint64_t tk_repeat_element(uint64_t word, unsigned bits) {
    for (; bits < 64; bits *= 2)
        word |= word << bits;
    return word;
}

/* Rounds `value` to the job's dtype, and fills `copies` with it. */
bool tk_job_scalar(const tk_job *job, tk_scalar value, char copies[TK_SCALAR_BYTES]);

/* A scalar that is no element, such as a shift. */
bool tk_job_whole_number(const tk_job *job, const char *what, uint64_t *number);

/* Fails with "parameter-range" if `value` is above `most`. */
bool tk_vector_at_most(tk_core *core, const char *what, size_t value, size_t most, const char *remedy);

/* Declares an access to the first `size` bytes of an operand, which in checked mode starts on a block. */
bool tk_vector_access(tk_core *core, const tk_view *view, const char *operand, size_t size, tk_access access);

/* The loop that a float16 result passes through in saturation mode. Otherwise NULL. */
static inline tk_loop *tk_job_saturation(const tk_job *job, tk_dtype result) {
    bool saturates = job->core->vector.saturate && (job->call->rules & TK_CALL_SATURATES);
    return saturates ? tk_loop_for(job->isa, TK_LOOP_SATURATE, result) : NULL;
}

static inline void tk_saturate(tk_loop *saturation, void *results, size_t count) {
    if (saturation)
        saturation(&(tk_lanes){.dst = results, .a = results, .count = count});
}

/* In checked mode, fails unless the platform has the job's mode for its dtypes. */
bool tk_job_mode_offered(const tk_job *job);

#endif
