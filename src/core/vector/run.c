/* The entry point of the vector calls, the checks that they share, and the core's vector state. */
#include "core/vector/combine.h"

#include <string.h>

#include "core/vector/job.h"
#include "core/vector/walk.h"
#include "types/half.h"

/* ---- Shared checks ---- */

static const char *name_of(tk_dtype dtype) {
    const char *name = tk_dtype_name(dtype);
    return name ? name : "an unknown dtype";
}

__attribute__((cold)) static bool refuse_dtype(tk_core *core, const char *where, tk_dtype_set offered,
                                               tk_dtype dtype) {
    char list[512];
    if (offered == 0)
        return tk_call_fault(core, "unsupported", "build it from other calls, or choose another platform",
                             "%s does not have this call", where);
    return tk_call_fault(core, "unsupported", "cast to one of those first", "on %s it takes %s, not %s",
                         where, tk_dtype_set_text(offered, list, sizeof list), name_of(dtype));
}

bool tk_vector_offered(tk_core *core, tk_vector_op op, tk_dtype dtype) {
    if (!core->checked)
        return true;
    tk_dtype_set offered = tk_vector_call_at(op)->device_dtypes[core->platform->family];
    return tk_dtype_set_has(offered, dtype) || refuse_dtype(core, core->platform->name, offered, dtype);
}

bool tk_vector_takes(tk_core *core, tk_vector_op op, tk_dtype dtype) {
    tk_dtype_set host = tk_vector_call_at(op)->dtypes;
    return tk_vector_offered(core, op, dtype) &&
           (tk_dtype_set_has(host, dtype) || refuse_dtype(core, "the host", host, dtype));
}

bool tk_job_expects(const tk_job *job, const tk_view *view, const char *operand, tk_dtype dtype) {
    return view->dtype == dtype ||
           tk_call_fault(job->core, "dtype-mismatch", "cast it, or view its bytes as that dtype",
                         "%s is %s, and must be %s here", operand, name_of(view->dtype), name_of(dtype));
}

bool tk_job_scalar(const tk_job *job, tk_scalar value, char copies[TK_SCALAR_BYTES]) {
    tk_error error;
    uint64_t word = 0;
    if (tk_scalar_store(job->dtype, &word, 0, value, &error) != TK_OK)
        return tk_call_fault(job->core, "parameter-range", "a scalar has the dtype of the call's operands",
                             "%s", error.message);
    word = tk_repeat_element(word, job->bits);
    for (size_t at = 0; at < TK_SCALAR_BYTES; at += sizeof word)
        memcpy(copies + at, &word, sizeof word);
    return true;
}

bool tk_job_whole_number(const tk_job *job, const char *what, uint64_t *number) {
    char text[TK_SCALAR_TEXT_SIZE];
    return tk_scalar_store(TK_UINT64, number, 0, job->args->scalar, NULL) == TK_OK ||
           tk_call_fault(job->core, "parameter-range", "give a whole number, 0 or more", "%s is %s", what,
                         tk_scalar_text(TK_FLOAT64, job->args->scalar, text));
}

bool tk_vector_at_most(tk_core *core, const char *what, size_t value, size_t most, const char *remedy) {
    return value <= most || tk_call_fault(core, "parameter-range", remedy,
                                          "%s is %zu, and can be at most %zu", what, value, most);
}

bool tk_vector_access(tk_core *core, const tk_view *view, const char *operand, size_t size,
                      tk_access access) {
    return (!core->checked || tk_call_aligned(core, view, operand, TK_BLOCK_BYTES)) &&
           tk_call_access(core, view, operand, tk_span_of(size), access);
}

static bool has_form(const tk_job *job) {
    const tk_vector_call *call = job->call;
    if (job->args->repeats && !(call->rules & TK_CALL_STRIDED))
        return tk_call_fault(job->core, "bad-argument", "give a count",
                             "it takes no mask, repeats or strides");
    if (!(call->operands & TK_OPERAND_MODE))
        return true;
    unsigned mode = job->args->mode;
    return (mode < call->mode_count && call->modes[mode]) ||
           tk_call_fault(job->core, "bad-argument", "use one of the modes in vector.h", "it has no mode %u",
                         mode);
}

/* ---- Running ---- */

static size_t dispatch(const tk_job *job) {
    switch (job->op) {
    case TK_VECTOR_GATHER_MASK:
    case TK_VECTOR_GATHER_MASK_BITS: return tk_run_gather_mask(job);
    case TK_VECTOR_CREATE_VEC_INDEX:
    case TK_VECTOR_ARITH_PROGRESSION: tk_run_progression(job); break;
    case TK_VECTOR_BRCB: tk_run_brcb(job); break;
    case TK_VECTOR_GATHER: tk_run_gather(job); break;
    case TK_VECTOR_SORT: tk_run_sort(job); break;
    default: (job->op < TK_VECTOR_REDUCE_SUM ? tk_run_elementwise : tk_run_reduction)(job);
    }
    return 0;
}

size_t tk_vector_run(tk_core *core, tk_vector_op op, const tk_vector_args *args) {
    const tk_vector_call *call = tk_vector_call_at(op);
    if (!tk_call_begin(core, call ? call->device_name : "tk_vector_run", TK_PIPE_V))
        return 0;
    if (!call || !call->operands)
        return tk_call_fault(core, "bad-argument", "see tk_vector_op", "tk_vector_run has no call %d",
                             (int)op);
    tk_dtype dtype = call->operands & TK_OPERAND_SRC0 ? args->src0.dtype : args->dst.dtype;
    tk_job job = {core, op, call, args, tk_cpu_isa(), dtype, tk_dtype_bits(dtype)};
    bool plainly_taken = !core->checked && tk_dtype_set_has(call->dtypes, dtype);
    if (!(plainly_taken || tk_vector_takes(core, op, dtype)) || !has_form(&job) ||
        (core->checked && !tk_job_mode_offered(&job)))
        return 0;
    if (!args->repeats)
        core->vector.mask_mode = TK_MASK_ALL;
    size_t written = dispatch(&job);
    if (core->checked && core->status == TK_OK && call->uses_reserve >> core->platform->family & 1)
        tk_call_uses_scratch(core);
    return written;
}

bool tk_vector_combine(tk_atomic mode, tk_dtype dtype, void *dst, const void *src, size_t count) {
    tk_loop_kind kind = mode == TK_ATOMIC_ADD   ? TK_LOOP_ADD
                        : mode == TK_ATOMIC_MAX ? TK_LOOP_MAX
                                                : TK_LOOP_MIN;
    tk_loop *loop = tk_loop_for(tk_cpu_isa(), kind, dtype);
    if (loop)
        loop(&(tk_lanes){.dst = dst, .a = dst, .b = src, .b_mask = SIZE_MAX, .count = count});
    return loop != NULL;
}

/* ---- State ---- */

static bool begin(tk_core *core, tk_vector_op op) {
    return tk_call_begin(core, tk_vector_call_at(op)->device_name, TK_PIPE_V);
}

void tk_set_vector_mask(tk_core *core, tk_mask mask) {
    if (begin(core, TK_VECTOR_SET_VECTOR_MASK))
        tk_mask_keep(core, &mask);
}

void tk_set_deq_scale(tk_core *core, double scale) {
    if (begin(core, TK_VECTOR_SET_DEQ_SCALE)) {
        core->vector.deq_scale = tk_float16_to_float(tk_float16_from_double(scale));
        core->vector.has_deq_scale = true;
    }
}

void tk_set_saturation(tk_core *core, bool on) {
    if (begin(core, TK_VECTOR_SET_SATURATION))
        core->vector.saturate = on;
}
