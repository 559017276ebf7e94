/* The arithmetic of the vector calls without their operands' checks, and the register that steers it. */
#include "core/vector/lanes.h"

#include "core/vector/job.h"

#define CONTROL_AT_FIRST (TK_CONTROL_FLOATS_OVERFLOW | TK_CONTROL_OVERRULES_CASTS)
#define CONTROL_MODELLED                                                                                     \
    (CONTROL_AT_FIRST | TK_CONTROL_CASTS_KEEP_NAN | TK_CONTROL_INTEGERS_CLAMP | TK_CONTROL_CASTS_WRAP)

uint64_t tk_control(const tk_core *core) {
    return CONTROL_AT_FIRST ^ core->vector.control_changes;
}

void tk_set_control(tk_core *core, uint64_t bits) {
    if (!tk_call_begin_row(core, TK_VECTOR_SET_SATURATION, TK_PIPE_S))
        return;
    if (bits & ~CONTROL_MODELLED) {
        tk_call_fault(core, TK_FINDING(UNSUPPORTED), "for atomic copies, call SetAtomicAdd or its kin",
                      "bit %d of CTRL is not modelled", __builtin_ctzll(bits & ~CONTROL_MODELLED));
        return;
    }
    core->vector.control_changes = bits ^ CONTROL_AT_FIRST;
    core->vector.saturate = (bits & CONTROL_AT_FIRST) == TK_CONTROL_OVERRULES_CASTS;
    core->vector.saturate_integers = bits & TK_CONTROL_INTEGERS_CLAMP;
}

bool tk_lanes_compute(const tk_core *core, tk_vector_op op, unsigned mode, tk_dtype dtype, void *dst,
                      const void *a, const void *b, size_t count) {
    const tk_vector_row *row = tk_vector_row_at(op);
    if (!row)
        return false;
    tk_isa isa = tk_cpu_isa();
    static const tk_vector_state at_first;
    const tk_vector_state *state = core ? &core->vector : &at_first;
    tk_loop *loop = state->saturate_integers ? tk_loop_for(isa, row->saturating_loop, dtype) : NULL;
    tk_dtype computed = dtype == TK_COMPLEX32 ? TK_COMPLEX64 : dtype;
    if (!loop && !(loop = tk_loop_for(isa, row->loop, computed)))
        return false;
    if ((row->traits & TK_WRITES_BITS) && mode == TK_CMP_NE)
        mode = TK_CMP_NOT_EQUAL;
    const tk_lanes lanes = {.dst = dst, .a = a, .b = b, .count = count, .mode = mode};
    if (computed == dtype)
        loop(&lanes);
    else
        tk_loop_widened(loop, computed, dtype, &lanes);
    if (state->saturate && (row->call.rules & TK_CALL_SATURATES))
        tk_saturate(tk_loop_for(isa, TK_LOOP_SATURATE, dtype), dst, count);
    return true;
}

tk_overflow tk_overflow_of(const tk_core *core, tk_dtype to, bool clamps) {
    uint64_t control = core ? tk_control(core) : CONTROL_AT_FIRST;
    if (control & TK_CONTROL_OVERRULES_CASTS)
        clamps = !(control & (tk_is_integer(to) ? TK_CONTROL_CASTS_WRAP : TK_CONTROL_FLOATS_OVERFLOW));
    if (!clamps)
        return TK_OVERFLOW_ESCAPES;
    bool keeps_nan =
        (control & TK_CONTROL_CASTS_KEEP_NAN) && (to == TK_FLOAT8_E5M2 || to == TK_FLOAT8_E4M3FN);
    return keeps_nan ? TK_OVERFLOW_CLAMPS_NUMBERS : TK_OVERFLOW_CLAMPS;
}

void tk_lanes_cast(const tk_core *core, const tk_cast *cast, void *dst, const void *src, size_t count) {
    tk_conversion conversion = {.isa = tk_cpu_isa(), .from = cast->from, .to = cast->to, .mode = cast->mode};
    tk_convert_as_device(&conversion, tk_overflow_of(core, cast->to, cast->clamps), dst, src, count);
}
