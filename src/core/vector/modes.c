/* Which casts, comparisons, orders and patterns each family of chips has. */
#include "core/vector/job.h"

#include <stdio.h>

#include "base/text.h"

enum { FAMILIES = TK_FAMILY_910A + 1 };

#define MODE(mode) (1u << (mode))

enum {
    NONE = MODE(TK_CAST_NONE),
    RINT = MODE(TK_CAST_RINT),
    TRUNC = MODE(TK_CAST_TRUNC),
    ODD = MODE(TK_CAST_ODD),
    AWAY = MODE(TK_CAST_ROUND) | MODE(TK_CAST_HYBRID),
    NOT_EVEN = MODE(TK_CAST_FLOOR) | MODE(TK_CAST_CEIL) | MODE(TK_CAST_ROUND) | TRUNC,
    R = RINT | NOT_EVEN,
    IGNORED = NONE | R | ODD
};

/* The modes on the 910B, 310P, 310B, 950 and 910A. Where the 950 has both NONE and R, only its code says so.
 */
static const struct {
    tk_dtype from, to;
    uint8_t modes[FAMILIES];
} casts[] = {
    {TK_FLOAT32, TK_FLOAT32, {R, 0, R, R, 0}},
    {TK_FLOAT32, TK_FLOAT16, {R | NONE | ODD, NONE | ODD, R | NONE | ODD, R | NONE | ODD, NONE | ODD}},
    {TK_FLOAT32, TK_BFLOAT16, {R, 0, R, R, 0}},
    {TK_FLOAT32, TK_INT16, {R, 0, R, R, 0}},
    /* For the 310P and 910A, the vendor's reference has int64 here. Its code for those chips has int32. */
    {TK_FLOAT32, TK_INT32, {R, R, R, R, R}},
    {TK_FLOAT32, TK_INT64, {R, 0, R, R, 0}},
    {TK_FLOAT16, TK_FLOAT32, {NONE, NONE, NONE, NONE, NONE}},
    {TK_FLOAT16, TK_BFLOAT16, {0, 0, 0, R, 0}},
    {TK_FLOAT16, TK_INT4, {R | NONE, NONE, 0, R | NONE, 0}},
    {TK_FLOAT16, TK_INT8, {R | NONE, NOT_EVEN | NONE, R | NONE, R | NONE, NOT_EVEN | NONE}},
    {TK_FLOAT16, TK_UINT8, {R | NONE, NOT_EVEN | NONE, R | NONE, R | NONE, NOT_EVEN | NONE}},
    {TK_FLOAT16, TK_INT16, {R, RINT, R, R, 0}},
    {TK_FLOAT16, TK_INT32, {R, R, R, R, R}},
    {TK_BFLOAT16, TK_FLOAT32, {NONE, 0, NONE, NONE, 0}},
    {TK_BFLOAT16, TK_FLOAT16, {0, 0, 0, R, 0}},
    {TK_BFLOAT16, TK_INT32, {R, 0, R, R, 0}},
    {TK_FLOAT64, TK_FLOAT32, {0, 0, 0, R, 0}},
    {TK_FLOAT64, TK_BFLOAT16, {0, 0, 0, R, 0}},
    {TK_FLOAT64, TK_INT32, {0, 0, 0, TRUNC, 0}},
    {TK_FLOAT64, TK_INT64, {0, 0, 0, TRUNC, 0}},
    {TK_INT4, TK_FLOAT16, {NONE, 0, 0, NONE, 0}},
    {TK_INT4, TK_BFLOAT16, {0, 0, 0, NONE, 0}},
    {TK_INT4, TK_INT16, {0, 0, 0, NONE, 0}},
    {TK_INT8, TK_FLOAT16, {NONE, NONE, NONE, NONE, NONE}},
    {TK_INT8, TK_INT16, {0, 0, 0, NONE, 0}},
    {TK_INT8, TK_INT32, {0, 0, 0, NONE, 0}},
    {TK_UINT8, TK_FLOAT16, {NONE, NONE, NONE, NONE, NONE}},
    {TK_UINT8, TK_UINT16, {0, 0, 0, NONE, 0}},
    {TK_UINT8, TK_UINT32, {0, 0, 0, NONE, 0}},
    {TK_INT16, TK_FLOAT32, {NONE, 0, NONE, NONE, 0}},
    {TK_INT16, TK_FLOAT16, {R | NONE, NONE, R | NONE, R | NONE, NONE}},
    {TK_INT16, TK_INT4, {0, 0, 0, NONE, 0}},
    {TK_INT16, TK_UINT8, {0, 0, 0, NONE, 0}},
    {TK_INT16, TK_INT32, {0, 0, 0, NONE, 0}},
    {TK_INT16, TK_UINT32, {0, 0, 0, NONE, 0}},
    {TK_UINT16, TK_UINT8, {0, 0, 0, NONE, 0}},
    {TK_UINT16, TK_UINT32, {0, 0, 0, NONE, 0}},
    {TK_INT32, TK_FLOAT32, {R | NONE, NONE, R | NONE, R | NONE, NONE}},
    {TK_INT32, TK_FLOAT16, {IGNORED, IGNORED, NONE, IGNORED, 0}},
    {TK_INT32, TK_UINT8, {0, 0, 0, NONE, 0}},
    {TK_INT32, TK_INT16, {NONE, NONE, NONE, NONE, 0}},
    {TK_INT32, TK_UINT16, {0, 0, 0, NONE, 0}},
    {TK_INT32, TK_INT64, {NONE, 0, NONE, NONE, 0}},
    {TK_UINT32, TK_UINT8, {0, 0, 0, NONE, 0}},
    {TK_UINT32, TK_INT16, {0, 0, 0, NONE, 0}},
    {TK_UINT32, TK_UINT16, {0, 0, 0, NONE, 0}},
    {TK_INT64, TK_FLOAT32, {R, 0, R, R, 0}},
    {TK_INT64, TK_FLOAT64, {0, 0, 0, R, 0}},
    {TK_INT64, TK_INT32, {NONE, 0, NONE, NONE, 0}},
    {TK_FLOAT32, TK_HIFLOAT8, {0, 0, 0, AWAY, 0}},
    {TK_FLOAT32, TK_FLOAT8_E5M2, {0, 0, 0, RINT, 0}},
    {TK_FLOAT32, TK_FLOAT8_E4M3FN, {0, 0, 0, RINT, 0}},
    {TK_FLOAT16, TK_HIFLOAT8, {0, 0, 0, AWAY, 0}},
    {TK_BFLOAT16, TK_FLOAT4_E2M1, {0, 0, 0, R, 0}},
    {TK_BFLOAT16, TK_FLOAT4_E1M2, {0, 0, 0, R, 0}},
    {TK_HIFLOAT8, TK_FLOAT16, {0, 0, 0, NONE, 0}},
    {TK_HIFLOAT8, TK_FLOAT32, {0, 0, 0, NONE, 0}},
    {TK_FLOAT8_E5M2, TK_FLOAT32, {0, 0, 0, NONE, 0}},
    {TK_FLOAT8_E4M3FN, TK_FLOAT32, {0, 0, 0, NONE, 0}},
    {TK_FLOAT4_E2M1, TK_BFLOAT16, {0, 0, 0, NONE, 0}},
    {TK_FLOAT4_E1M2, TK_BFLOAT16, {0, 0, 0, NONE, 0}},
    {TK_COMPLEX32, TK_COMPLEX64, {0, 0, 0, NONE, 0}},
    {TK_COMPLEX64, TK_COMPLEX32, {0, 0, 0, R | NONE | ODD, 0}},
    {TK_COMPLEX64, TK_COMPLEX64, {0, 0, 0, R, 0}},
};

unsigned tk_cast_modes(tk_family family, tk_dtype from, tk_dtype to) {
    for (size_t i = 0; i < TK_COUNT_OF(casts) && (unsigned)family < FAMILIES; i++)
        if (casts[i].from == from && casts[i].to == to)
            return casts[i].modes[family];
    return 0;
}

/* `subject` is what the modes are for, such as "float16 to int8". */
static bool has_mode(const tk_vector_job *job, unsigned offered, const char *subject) {
    if (offered & MODE(job->args->mode))
        return true;
    char list[128];
    tk_text modes = tk_text_in(list, sizeof list);
    for (unsigned mode = 0; mode < job->call->mode_count; mode++)
        if (job->call->modes[mode] && (offered & MODE(mode)))
            tk_text_add(&modes, "%s%s", modes.length ? ", " : "", job->call->modes[mode]);
    return tk_call_fault(job->core, TK_FINDING(UNSUPPORTED), "use one of those modes",
                         "for %s, %s has the modes %s, not %s", subject, job->core->platform->name, list,
                         job->call->modes[job->args->mode]);
}

static bool refuse_rounding(const tk_vector_job *job, unsigned offered) {
    char pair[96];
    snprintf(pair, sizeof pair, "%s to %s", tk_dtype_name(job->dtype), tk_dtype_name(job->args->dst.dtype));
    return offered ? has_mode(job, offered, pair)
                   : tk_call_fault(job->core, TK_FINDING(UNSUPPORTED),
                                   "cast in two steps, as through float32 or float16",
                                   "%s has no cast from %s", job->core->platform->name, pair);
}

bool tk_check_rounding(const tk_vector_job *job) {
    tk_core *core = job->core;
    if (!tk_call_takes(core, job->call, job->args->dst.dtype))
        return false;
    unsigned offered = tk_cast_modes(core->platform->family, job->dtype, job->args->dst.dtype);
    if (!(offered & MODE(job->args->mode)))
        return refuse_rounding(job, offered);
    if (job->args->repeats && (job->dtype == TK_FLOAT64 || job->args->dst.dtype == TK_FLOAT64))
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "give a count",
                             "%s has only the count form for float64", core->platform->name);
    bool dequantises = job->dtype == TK_INT32 && offered == IGNORED;
    return !dequantises || core->vector.has_deq_scale ||
           tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "call set_deq_scale first, with 1 for a plain cast",
                         "a cast from int32 to float16 multiplies by a scale, and this block has set none");
}

bool tk_check_relation(const tk_vector_job *job) {
    bool only_equal = (job->core->platform->family == TK_FAMILY_910B && job->dtype == TK_INT32) ||
                      (job->dtype == TK_FLOAT64 && (job->call->operands & TK_OPERAND_SCALAR));
    return !only_equal || has_mode(job, MODE(TK_CMP_EQ), tk_dtype_name(job->dtype));
}

bool tk_check_order(const tk_vector_job *job) {
    static const unsigned orders[FAMILIES] = {
        [TK_FAMILY_910B] = ~0u,
        [TK_FAMILY_310P] = MODE(TK_ORDER_VALUE_INDEX) | MODE(TK_ORDER_INDEX_VALUE),
        [TK_FAMILY_310B] = MODE(TK_ORDER_VALUE_INDEX) | MODE(TK_ORDER_VALUE),
        [TK_FAMILY_950] = ~0u,
        [TK_FAMILY_910A] = MODE(TK_ORDER_VALUE_INDEX),
    };
    return has_mode(job, orders[job->core->platform->family], tk_dtype_name(job->dtype));
}

bool tk_check_pattern(const tk_vector_job *job) {
    return job->core->platform->family != TK_FAMILY_310P ||
           has_mode(job, ~MODE(TK_PATTERN_ALL), tk_dtype_name(job->dtype));
}
