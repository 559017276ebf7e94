/* The entry point of the vector calls, the checks that they share, and the core's vector state. */
#include "core/vector/walk.h"

#include <string.h>

#include "core/check/pipes.h"
#include "types/half.h"

/* ---- Shared checks ---- */

bool tk_job_expects(const tk_vector_job *job, const tk_view *view, const char *operand, tk_dtype dtype) {
    return view->dtype == dtype ||
           tk_call_fault(job->core, TK_FINDING(DTYPE_MISMATCH), "cast it, or view its bytes as that dtype",
                         "%s is %s, and must be %s here", operand, tk_dtype_name_or_unknown(view->dtype),
                         tk_dtype_name_or_unknown(dtype));
}

bool tk_job_scalar(const tk_vector_job *job, tk_scalar value, char copies[TK_SCALAR_BYTES]) {
    tk_error error;
    uint64_t word = 0;
    if (tk_scalar_store(job->dtype, &word, 0, value, &error) != TK_OK)
        return tk_call_fault(job->core, TK_FINDING(PARAMETER_RANGE),
                             "a scalar has the dtype of the call's operands", "%s", error.message);
    word = tk_repeat_element(word, job->bits);
    for (size_t at = 0; at < TK_SCALAR_BYTES; at += sizeof word)
        memcpy(copies + at, &word, sizeof word);
    return true;
}

bool tk_job_whole_number(const tk_vector_job *job, const char *what, uint64_t *number) {
    char text[TK_SCALAR_TEXT_SIZE];
    return tk_scalar_store(TK_UINT64, number, 0, job->args->scalar, NULL) == TK_OK ||
           tk_call_fault(job->core, TK_FINDING(PARAMETER_RANGE), "give a whole number, 0 or more", "%s is %s",
                         what, tk_scalar_text(TK_FLOAT64, job->args->scalar, text));
}

bool tk_vector_at_most(tk_core *core, const char *what, size_t value, size_t most, const char *remedy) {
    return value <= most || tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), remedy,
                                          "%s is %zu, and can be at most %zu", what, value, most);
}

bool tk_vector_repeats_fit(tk_core *core, size_t times) {
    return tk_vector_at_most(core, "the number of repeats", times,
                             core->checked ? UINT8_MAX : TK_VECTOR_MAX_REPEATS, "split the call");
}

bool tk_vector_access(tk_core *core, const tk_view *view, const char *operand, size_t size,
                      tk_access access) {
    return (!core->checked || tk_call_aligned(core, view, operand, TK_BLOCK_BYTES)) &&
           tk_call_access(core, view, operand, tk_span_of(size), access);
}

static bool has_form(const tk_vector_job *job) {
    const tk_vector_call *call = job->call;
    if (job->args->repeats && !(call->rules & TK_CALL_STRIDED))
        return tk_call_fault(job->core, TK_FINDING(BAD_ARGUMENT), "give a count",
                             "it takes no mask, repeats or strides");
    if (!(call->operands & TK_OPERAND_MODE))
        return true;
    unsigned mode = job->args->mode;
    return (mode < call->mode_count && call->modes[mode]) ||
           tk_call_fault(job->core, TK_FINDING(BAD_ARGUMENT), "use one of the modes in vector.h",
                         "it has no mode %u", mode);
}

/* ---- Running ---- */

static bool device_has_form(const tk_vector_job *job) {
    const tk_vector_row *row = job->row;
    bool strided = job->args->repeats;
    if (tk_is_on(job->core, strided ? row->count_only_on : row->strided_only_on))
        return tk_call_fault(job->core, TK_FINDING(UNSUPPORTED),
                             strided ? "give a count" : "give a mask and repeats, or use DataCopy",
                             "%s has %s count form of this call", job->core->platform->name,
                             strided ? "only the" : "no");
    return !row->check_mode || row->check_mode(job);
}

static bool resets_mask(const tk_vector_job *job) {
    return !job->args->repeats && !job->core->rules->has_registers && tk_job_obeys_mask(job);
}

static bool spoils_mask(const tk_vector_job *job) {
    unsigned spoilers = TK_SPOILS_MASK | (job->args->repeats ? TK_STRIDED_SPOILS_MASK : 0);
    return (job->row->traits & spoilers) && !job->core->rules->has_registers;
}

__attribute__((noinline)) static void run_checked(tk_vector_job *job, bool has_scratch) {
    enum { SURELY_USED = 128 }; /* of the reserve: the 910B's Select keeps its scalar or an address there */
    tk_core *core = job->core;
    const tk_vector_row *row = job->row;
    if (!device_has_form(job))
        return;
    if (row->traits & TK_BARRIER_FIRST)
        tk_pipes_barrier(core, TK_PIPE_V);
    (has_scratch && row->scratch && core->platform->family != TK_FAMILY_950 ? tk_run_with_scratch
                                                                            : row->run)(job);
    if (row->traits & TK_BARRIER_LAST)
        tk_pipes_barrier(core, TK_PIPE_V);
    if (resets_mask(job))
        core->vector.mask_spoiled = core->rules->leaves_tail_mask;
    core->vector.mask_spoiled |= spoils_mask(job);
    if (core->status == TK_OK && tk_is_on(core, job->call->uses_reserve))
        tk_call_uses_reserve(core, core->platform->family == TK_FAMILY_910B ? SURELY_USED : SIZE_MAX);
}

__attribute__((always_inline)) static inline size_t
run(tk_core *core, tk_vector_op op, const tk_vector_args *args, bool has_scratch, bool reuses_source) {
    const tk_vector_row *row = tk_vector_row_at(op);
    if (!tk_call_begin(core, row ? row->call.device_name : "tk_vector_run", TK_PIPE_V))
        return 0;
    if (!row || !row->run)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "see tk_vector_op",
                             "tk_vector_run has no call %d", (int)op);
    const tk_vector_call *call = &row->call;
    tk_dtype dtype = call->operands & TK_OPERAND_SRC0 ? args->src0.dtype : args->dst.dtype;
    tk_vector_job job = {.core = core,
                         .row = row,
                         .call = call,
                         .args = args,
                         .isa = tk_cpu_isa(),
                         .dtype = dtype,
                         .bits = tk_dtype_bits(dtype),
                         .reuses_source = reuses_source};
    bool plainly_taken = !core->checked && tk_dtype_set_has(call->dtypes, dtype);
    if (!(plainly_taken || tk_call_takes(core, call, dtype)) || !has_form(&job))
        return 0;
    if (core->vector.mask_mode != TK_MASK_ALL && resets_mask(&job))
        core->vector.mask_mode = TK_MASK_ALL;
    if (core->checked)
        run_checked(&job, has_scratch);
    else
        row->run(&job);
    return job.written;
}

size_t tk_vector_run(tk_core *core, tk_vector_op op, const tk_vector_args *args) {
    return run(core, op, args, false, false);
}

void tk_vector_run_with_scratch(tk_core *core, tk_vector_op op, const tk_vector_args *args,
                                bool reuses_source) {
    run(core, op, args, true, reuses_source);
}

/* ---- State ---- */

void tk_set_vector_mask(tk_core *core, tk_mask mask) {
    if (tk_call_begin_row(core, TK_VECTOR_SET_VECTOR_MASK, TK_PIPE_S))
        tk_mask_keep(core, &mask);
}

tk_mask tk_vector_mask(const tk_core *core) {
    const tk_vector_state *state = &core->vector;
    if (state->mask_mode == TK_MASK_ALL)
        return (tk_mask){TK_MASK_ALL, {UINT64_MAX, UINT64_MAX}};
    return (tk_mask){state->mask_mode, {state->mask[0], state->mask[1]}};
}

void tk_set_deq_scale(tk_core *core, double scale) {
    if (tk_call_begin_row(core, TK_VECTOR_SET_DEQ_SCALE, TK_PIPE_S)) {
        core->vector.deq_scale = tk_float16_to_float(tk_float16_from_double(scale));
        core->vector.has_deq_scale = true;
    }
}

void tk_set_saturation(tk_core *core, bool on) {
    if (tk_call_begin_row(core, TK_VECTOR_SET_SATURATION, TK_PIPE_S))
        core->vector.saturate = core->vector.saturate_integers = on;
}
