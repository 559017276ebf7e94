/* Flags, barriers and flushes. On the host a block's calls run in order, so only SyncAll has anything to wait
 * for. */
#include "core/call.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/memory.h"
#include "core/calls.h"
#include "core/check/cache.h"
#include "core/check/pipes.h"
#include "core/sync.h"
#include "core/trace.h"

const char *tk_pipe_name(tk_pipe pipe) {
    static const char names[][5] = {"S", "V", "MTE2", "MTE3", "ALL"};
    return (size_t)pipe < TK_COUNT_OF(names) ? names[pipe] : NULL;
}

/* The pipe on which a trace shows a call, whose argument may be no single pipe. */
static tk_pipe shown_on(tk_pipe pipe) {
    return (unsigned)pipe < TK_PIPE_ALL ? pipe : TK_PIPE_S;
}

static bool check_id(tk_core *core, uint32_t id) {
    uint32_t ids = core->checked ? core->rules->flag_ids : TK_CORE_MAX_FLAG_ID + 1;
    return id < ids ||
           tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "use an id again once it has been waited for",
                         "the id is %" PRIu32 ", but ids are 0 to %" PRIu32, id, ids - 1);
}

static bool check_same_pipe(tk_core *core, tk_pipe pipe) {
    bool in_order = pipe == TK_PIPE_S || pipe == TK_PIPE_V;
    return (pipe == TK_PIPE_V && !core->rules->lacks_vector_flag) ||
           tk_call_fault(core, TK_FINDING(UNSUPPORTED),
                         in_order ? "leave it out: that pipe keeps its calls in order" : "use a PipeBarrier",
                         "%s has no flag from %s to %s", core->platform->name, tk_pipe_name(pipe),
                         tk_pipe_name(pipe));
}

/* True if the flag is sound and checked mode must follow it. */
static bool begin_flag(tk_core *core, const char *call, tk_pipe pipe, tk_pipe from, tk_pipe to, uint32_t id) {
    if (!tk_call_begin(core, call, shown_on(pipe)))
        return false;
    if (shown_on(from) != from || shown_on(to) != to)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "name two of S, V, MTE2 and MTE3",
                             "a flag goes from one single pipe to another");
    return check_id(core, id) && core->checked && (from != to || check_same_pipe(core, from));
}

/* From V to V no flag is raised: the set is a barrier, and the wait does nothing. */
void tk_set_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id) {
    if (!begin_flag(core, "SetFlag", from, from, to, id))
        return;
    if (id >= core->rules->free_flag_ids)
        tk_call_warn(core, TK_FINDING(PARAMETER_RANGE), "use an id again once it has been waited for",
                     "%s keeps the id %" PRIu32 " for the system", core->platform->name, id);
    if (from == to)
        tk_pipes_barrier(core, from);
    else
        tk_pipes_set_flag(core, from, to, id);
}

void tk_wait_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id) {
    if (begin_flag(core, "WaitFlag", to, from, to, id) && from != to)
        tk_pipes_wait_flag(core, from, to, id);
}

/* True if the call is sound and checked mode must follow it. */
static bool begin_mutex(tk_core *core, const char *call, tk_pipe pipe, uint32_t id) {
    if (!tk_call_begin(core, call, shown_on(pipe)))
        return false;
    if (shown_on(pipe) != pipe)
        return tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "name S, V, MTE2 or MTE3",
                             "a mutex is held by a single pipe");
    if (id > TK_CORE_MAX_MUTEX_ID)
        return tk_call_fault(core, TK_FINDING(PARAMETER_RANGE), "let several buffers share an id",
                             "the id is %" PRIu32 ", but ids are 0 to %d", id, TK_CORE_MAX_MUTEX_ID);
    return core->checked && tk_call_needs_950(core, "Mutex");
}

void tk_mutex_lock(tk_core *core, tk_pipe pipe, uint32_t id) {
    if (begin_mutex(core, "Mutex::Lock", pipe, id))
        tk_pipes_lock(core, pipe, id);
}

void tk_mutex_unlock(tk_core *core, tk_pipe pipe, uint32_t id) {
    if (begin_mutex(core, "Mutex::Unlock", pipe, id))
        tk_pipes_unlock(core, pipe, id);
}

void tk_pipe_barrier(tk_core *core, tk_pipe pipe) {
    if (!tk_call_begin(core, "PipeBarrier", shown_on(pipe)))
        return;
    if (!tk_pipe_name(pipe))
        tk_call_fault(core, TK_FINDING(BAD_ARGUMENT), "name V, MTE2, MTE3 or ALL", "%d is no pipe", pipe);
    else if (core->checked && pipe == TK_PIPE_S)
        TK_CALL_REPORT(core->rules->lacks_scalar_barrier, core, TK_FINDING(UNSUPPORTED),
                       "leave it out: that pipe keeps its calls in order", "%s has no barrier on S",
                       core->platform->name);
    else if (core->checked)
        tk_pipes_barrier(core, pipe);
}

void tk_data_cache_clean_and_invalid(tk_core *core, const tk_view *view) {
    if (tk_call_begin_row(core, TK_VECTOR_DATA_CACHE_CLEAN_AND_INVALID, TK_PIPE_S) && core->checked)
        tk_cache_flush(core, view);
}

bool tk_core_wait(tk_core *core, tk_block_hook *hook) {
    tk_status status = hook(core->driver);
    if (status != TK_OK)
        core->status = TK_FAIL(&core->error, status, "block %" PRIu32 " was stopped in %s: %s", core->block,
                               core->call, tk_status_text(status));
    return status == TK_OK;
}

void tk_core_arrive(tk_core *core) {
    if (tk_call_begin_row(core, TK_VECTOR_SYNC_ALL, TK_PIPE_S) && core->checked) {
        tk_pipes_barrier(core, TK_PIPE_ALL);
        if (!core->grid->batch_mode && core->grid->blocks > 1)
            tk_call_warn(core, TK_FINDING(UNSCHEDULED_SYNC_ALL),
                         "set the schedule mode to 1 in the tiling function",
                         "outside batch mode, blocks start as cores come free, so two streams can each hold "
                         "some cores and wait for the rest for ever");
    }
    if (core->grid->tracer)
        tk_tracer_pause(core->grid->tracer);
}

void tk_sync_all(tk_core *core) {
    tk_core_arrive(core);
    if (!core->grid->barrier)
        tk_call_fault(core, TK_FINDING(UNDECLARED_SYNC_ALL),
                      "say that the kernel uses SyncAll where it is registered",
                      "the kernel was given no stack to wait on");
    else if (core->status == TK_OK)
        tk_core_wait(core, core->grid->barrier);
}
