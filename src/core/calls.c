#include "core/calls.h"

#include "base/memory.h"
#include "core/columns.h"

// clang-format off
static const tk_vector_call calls[] = {
    [TK_VECTOR_DATA_COPY] = {
        .name = "data_copy", .device_name = "DataCopy", .summary = "copies whole blocks",
        .on_host = ANY_DTYPE, .on_910b = ANY_DTYPE, .on_310p = ANY_DTYPE & ~BF16, .on_310b = ANY_DTYPE,
        .on_950 = ANY_DTYPE, .on_910a = ANY_DTYPE & ~BF16},
    [TK_VECTOR_DATA_COPY_PAD] = {
        .name = "data_copy_pad", .device_name = "DataCopyPad",
        .summary = "copies any length, and pads rows",
        .on_host = ANY_DTYPE, .on_910b = UP_TO_64_BITS, .on_310b = UP_TO_64_BITS & ~WIDTH_64,
        .on_950 = UP_TO_64_BITS},
    [TK_VECTOR_SET_ATOMIC] = {
        .name = "set_atomic", .device_name = "SetAtomicAdd",
        .summary = "makes later copies add, or keep the larger or smaller",
        .on_host = TK_REALS, .on_910b = ARITHMETIC | BF16 | S8, .on_310p = HALF_FLOAT | S16,
        .on_310b = ARITHMETIC, .on_950 = ARITHMETIC | BF16 | S8, .on_910a = F32},
    [TK_VECTOR_SET_FLAG] = {
        .name = "set_flag", .device_name = "SetFlag", .summary = "signals from one pipe to another"},
    [TK_VECTOR_WAIT_FLAG] = {
        .name = "wait_flag", .device_name = "WaitFlag", .summary = "waits for that signal"},
    [TK_VECTOR_PIPE_BARRIER] = {
        .name = "pipe_barrier", .device_name = "PipeBarrier", .summary = "orders the calls of a pipe"},
    [TK_VECTOR_SYNC_ALL] = {
        .name = "sync_all", .device_name = "SyncAll", .summary = "waits for every block",
        .absent_on = FAMILY(310B)},
    [TK_VECTOR_DATA_CACHE_CLEAN_AND_INVALID] = {
        .name = "data_cache_clean_and_invalid", .device_name = "DataCacheCleanAndInvalid",
        .summary = "writes back and drops the scalar cache, or one line", .absent_on = FAMILY(910A)},
};
// clang-format on

const tk_vector_call *tk_core_call_at(tk_vector_op op) {
    return (size_t)op < TK_COUNT_OF(calls) && calls[op].name ? &calls[op] : NULL;
}

const char *tk_dtype_name_or_unknown(tk_dtype dtype) {
    const char *name = tk_dtype_name(dtype);
    return name ? name : "an unknown dtype";
}

__attribute__((cold)) static bool refuse_dtype(tk_core *core, const char *where, tk_dtype_set offered,
                                               tk_dtype dtype) {
    char list[512];
    if (offered == 0)
        return tk_call_fault(core, TK_FINDING(UNSUPPORTED),
                             "build it from other calls, or choose another platform",
                             "%s does not have this call", where);
    return tk_call_fault(core, TK_FINDING(UNSUPPORTED), "cast to one of those first",
                         "on %s it takes %s, not %s", where, tk_dtype_set_text(offered, list, sizeof list),
                         tk_dtype_name_or_unknown(dtype));
}

bool tk_call_begin_row(tk_core *core, tk_vector_op op, tk_pipe pipe) {
    const tk_vector_call *call = tk_vector_call_at(op);
    return tk_call_begin(core, call->device_name, pipe) &&
           (!core->checked || !tk_is_on(core, call->absent_on) ||
            refuse_dtype(core, core->platform->name, 0, TK_DTYPE_UNDEFINED));
}

bool tk_call_needs_950(tk_core *core, const char *what) {
    return !core->checked || core->platform->family == TK_FAMILY_950 ||
           tk_call_fault(core, TK_FINDING(UNSUPPORTED), "build it from other calls, or choose the 950",
                         "%s does not have %s", core->platform->name, what);
}

bool tk_has_padded_copy(const tk_core *core) {
    return calls[TK_VECTOR_DATA_COPY_PAD].device_dtypes[core->platform->family] != 0;
}

bool tk_call_offered(tk_core *core, const tk_vector_call *call, tk_dtype dtype) {
    if (!core->checked)
        return true;
    tk_dtype_set offered = call->device_dtypes[core->platform->family];
    return tk_dtype_set_has(offered, dtype) || refuse_dtype(core, core->platform->name, offered, dtype);
}

bool tk_call_takes(tk_core *core, const tk_vector_call *call, tk_dtype dtype) {
    return tk_call_offered(core, call, dtype) &&
           (tk_dtype_set_has(call->dtypes, dtype) || refuse_dtype(core, "the host", call->dtypes, dtype));
}
