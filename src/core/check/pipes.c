/* Vector clocks over the pipes of one core. Time moves on at each signal and barrier, and an access is
 * stamped with the time of its call. Each buffer remembers its last few accesses, and so does global memory
 * as a whole. A new access must be ordered after each of those that it conflicts with.
 *
 * With auto-sync, the compiler puts a wait wherever the scalar pipe and another depend on each other, and a
 * barrier between vector calls that do. Such a wait orders later calls too, so it is made here as well. */
#include "core/check/pipes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "core/check/spans.h"
#include "core/local.h"

enum { REMEMBERED = 16, GLOBAL_HISTORY = TK_LOOSE_BUFFER + 1 };

typedef struct past_access {
    tk_span span; /* its offset is an address */
    uint64_t time;
    const char *call;
    uint32_t line, number; /* of the call */
    tk_pipe pipe;
    tk_access access;
} past_access;

typedef struct history {
    size_t count;
    past_access accesses[REMEMBERED]; /* the oldest first */
} history;

typedef struct flag {
    tk_call_site site;
    tk_clock signal;
} flag;

typedef struct mutex {
    bool locked;
    tk_pipe pipe; /* the last to lock it */
    tk_call_site site;
    tk_clock signal; /* of the last unlock */
} mutex;

typedef struct tk_pipes {
    uint64_t now;
    tk_clock seen[TK_PIPE_ALL];
    uint8_t raised[TK_PIPE_ALL][TK_PIPE_ALL]; /* a bit for each id */
    flag flags[TK_PIPE_ALL][TK_PIPE_ALL][TK_CORE_MAX_FLAG_ID + 1];
    mutex mutexes[TK_CORE_MAX_MUTEX_ID + 1];
    tk_call_site set_atomic;
    history histories[GLOBAL_HISTORY + 1];
} tk_pipes;

void tk_pipes_begin(tk_core *core) {
    if (!core->pipes && !(core->pipes = tk_alloc(&core->allocator, 1, sizeof *core->pipes))) {
        tk_call_out_of_memory(core);
        return;
    }
    tk_pipes *pipes = core->pipes;
    pipes->now = 0;
    memset(pipes->seen, 0, sizeof pipes->seen);
    memset(pipes->raised, 0, sizeof pipes->raised);
    memset(pipes->mutexes, 0, sizeof pipes->mutexes);
    for (size_t i = 0; i < TK_COUNT_OF(pipes->histories); i++)
        pipes->histories[i].count = 0;
}

/* ---- Clocks ---- */

void tk_pipes_await(tk_core *core, tk_pipe pipe, const tk_clock *signal) {
    tk_clock *seen = &core->pipes->seen[pipe];
    for (int other = 0; other < TK_PIPE_ALL; other++)
        seen->before[other] = TK_MAX(seen->before[other], signal->before[other]);
}

/* The scalar pipe issues every call, so whatever it has waited for precedes them all. */
static const tk_clock *issue(tk_core *core, tk_pipe pipe) {
    tk_pipes_await(core, pipe, &core->pipes->seen[TK_PIPE_S]);
    return &core->pipes->seen[pipe];
}

tk_clock tk_pipes_signal(tk_core *core, tk_pipe pipe) {
    tk_clock signal = *issue(core, pipe);
    signal.before[pipe] = ++core->pipes->now;
    return signal;
}

void tk_pipes_order(tk_core *core, tk_pipe from, tk_pipe to) {
    tk_clock signal = tk_pipes_signal(core, from);
    tk_pipes_await(core, to, &signal);
}

void tk_pipes_barrier(tk_core *core, tk_pipe pipe) {
    uint64_t now = ++core->pipes->now;
    if (pipe == TK_PIPE_ALL)
        core->pipes->seen[TK_PIPE_S] = (tk_clock){{now, now, now, now}};
    else
        core->pipes->seen[pipe].before[pipe] = now;
}

/* ---- Flags and mutexes ---- */

static bool is_raised(const tk_pipes *pipes, tk_pipe from, tk_pipe to, uint32_t id) {
    return pipes->raised[from][to] >> id & 1;
}

static void report_flag(tk_core *core, bool fails, tk_pipe from, tk_pipe to, uint32_t id,
                        const char *problem) {
    (void)TK_CALL_REPORT(fails, core, TK_FINDING(UNPAIRED_FLAG),
                         "follow each SetFlag with one WaitFlag of the same pipes and id",
                         "flag %" PRIu32 " from %s to %s %s", id, tk_pipe_name(from), tk_pipe_name(to),
                         problem);
}

void tk_pipes_set_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id) {
    if (is_raised(core->pipes, from, to, id)) {
        report_flag(core, true, from, to, id, "is set already");
        return;
    }
    core->pipes->raised[from][to] |= 1u << id;
    core->pipes->flags[from][to][id] = (flag){tk_call_here(core), tk_pipes_signal(core, from)};
}

void tk_pipes_wait_flag(tk_core *core, tk_pipe from, tk_pipe to, uint32_t id) {
    if (!is_raised(core->pipes, from, to, id)) {
        report_flag(core, true, from, to, id, "is not set, so the device would wait for ever");
        return;
    }
    core->pipes->raised[from][to] &= ~(1u << id);
    tk_pipes_await(core, to, &core->pipes->flags[from][to][id].signal);
}

static void report_mutex(tk_core *core, uint32_t id, const char *problem, tk_pipe pipe) {
    tk_call_fault(core, TK_FINDING(UNPAIRED_FLAG), "follow each Lock with one Unlock of the same pipe and id",
                  "mutex %" PRIu32 " %s pipe %s", id, problem, tk_pipe_name(pipe));
}

/* A pipe that locks what it last unlocked does not wait for itself. */
void tk_pipes_lock(tk_core *core, tk_pipe pipe, uint32_t id) {
    mutex *wanted = &core->pipes->mutexes[id];
    if (wanted->locked)
        report_mutex(core, id, "is locked already, by", wanted->pipe);
    else if (wanted->pipe != pipe)
        tk_pipes_await(core, pipe, &wanted->signal);
    *wanted = (mutex){true, pipe, tk_call_here(core), wanted->signal};
}

void tk_pipes_unlock(tk_core *core, tk_pipe pipe, uint32_t id) {
    mutex *held = &core->pipes->mutexes[id];
    if (!held->locked || held->pipe != pipe)
        report_mutex(core, id, "is not locked by", pipe);
    held->locked = false;
    held->signal = tk_pipes_signal(core, pipe);
}

void tk_pipes_set_atomic(tk_core *core) {
    core->pipes->set_atomic = tk_call_here(core);
}

void tk_pipes_check_end(tk_core *core) {
    const tk_pipes *pipes = core->pipes;
    for (tk_pipe from = TK_PIPE_S; from < TK_PIPE_ALL; from++)
        for (tk_pipe to = TK_PIPE_S; to < TK_PIPE_ALL; to++)
            if (pipes->raised[from][to]) {
                uint32_t id = (uint32_t)__builtin_ctz(pipes->raised[from][to]);
                tk_call_recall(core, pipes->flags[from][to][id].site);
                /* Shipped kernels end so and get their results right; the vendor's sanitizer only warns. */
                report_flag(core, !core->as_device, from, to, id, "is never waited for");
            }
    for (uint32_t id = 0; id <= TK_CORE_MAX_MUTEX_ID; id++)
        if (pipes->mutexes[id].locked) {
            tk_call_recall(core, pipes->mutexes[id].site);
            report_mutex(core, id, "is never unlocked by", pipes->mutexes[id].pipe);
        }
    if (core->atomic != TK_ATOMIC_NONE) {
        tk_call_recall(core, pipes->set_atomic);
        tk_call_warn(core, TK_FINDING(ATOMIC_LEFT_ON), "set the mode back to none after the last atomic copy",
                     "the mode is still on when the block ends");
    }
}

/* ---- Accesses ---- */

static bool needs_ordering(const tk_core *core, const past_access *earlier, const past_access *later) {
    bool first_writes = tk_access_writes(earlier->access), second_writes = tk_access_writes(later->access);
    if (earlier->access == TK_ACCESS_COMBINE && later->access == TK_ACCESS_COMBINE)
        return false;
    if (earlier->pipe != later->pipe)
        return first_writes || second_writes;
    if (later->pipe == TK_PIPE_V)
        return core->grid->manual_sync && !core->rules->has_registers && earlier->number != later->number &&
               (first_writes || second_writes);
    return first_writes && second_writes && later->pipe != TK_PIPE_S;
}

/* Waits as the compiler would, or reports that nothing does. False if that fails the block. */
static bool settle_hazard(tk_core *core, const char *operand, const past_access *earlier, tk_access access) {
    bool scalar = earlier->pipe == TK_PIPE_S || core->pipe == TK_PIPE_S;
    bool vector = earlier->pipe == TK_PIPE_V && core->pipe == TK_PIPE_V;
    if (scalar && !core->grid->manual_sync) {
        tk_pipes_order(core, earlier->pipe, core->pipe);
        return true;
    }
    const char *from = tk_pipe_name(earlier->pipe), *to = tk_pipe_name(core->pipe);
    const char *other_way = scalar || vector ? ", or turn auto-sync on" : "";
    char remedy[128];
    if (earlier->pipe == core->pipe)
        snprintf(remedy, sizeof remedy, "put a PipeBarrier on %s between the two%s", to, other_way);
    else
        snprintf(remedy, sizeof remedy, "put SetFlag and WaitFlag from %s to %s between them%s", from, to,
                 scalar ? other_way : ", or pass it through a queue");
    /* Vector calls start in order. That a write can overtake an earlier call is only an inference. The
     * vendor's own kernels count on a call having ended once V has waited for a later copy. */
    bool has_waited = core->pipes->seen[TK_PIPE_V].before[TK_PIPE_MTE2] > earlier->time;
    return TK_CALL_REPORT(
        !vector || !(tk_access_writes(access) || has_waited), core, TK_FINDING(PIPE_RACE), remedy,
        "%s is %s on pipe %s while the %s of line %" PRIu32 " may still be %s it on pipe %s", operand,
        tk_access_writes(access) ? "written" : "read", to, earlier->call,
        tk_source_line(core->grid, earlier->line), tk_access_writes(earlier->access) ? "writing" : "reading",
        from);
}

/* True if whatever conflicts with `earlier` would conflict with `later` too. */
static bool supersedes(const past_access *later, const past_access *earlier) {
    bool overwrites = tk_access_writes(later->access) && later->access != TK_ACCESS_COMBINE;
    bool repeats = later->pipe == earlier->pipe && later->access == earlier->access;
    return (overwrites || repeats) && tk_span_covers(later->span, earlier->span);
}

/* A loop over elements, rows or registers takes one place in the history. False if `later` is not a step
 * of the loop that made `earlier`. */
static bool extend(past_access *earlier, const past_access *later) {
    if (later->time != earlier->time || later->line != earlier->line || later->pipe != earlier->pipe ||
        later->access != earlier->access || later->span.rows != 1 ||
        later->span.offset < earlier->span.offset)
        return false;
    tk_span *span = &earlier->span;
    size_t distance = later->span.offset - span->offset;
    if (span->rows == 1 && distance <= span->length) {
        span->length = TK_MAX(span->length, distance + later->span.length);
    } else if (span->rows > 1 && distance < span->rows * span->stride) {
        if (distance % span->stride + later->span.length > span->length)
            return false;
    } else if (later->span.length == span->length &&
               (span->rows == 1 ? distance > span->length : distance == span->rows * span->stride)) {
        span->stride = span->rows == 1 ? distance : span->stride;
        span->rows++;
    } else {
        return false;
    }
    earlier->number = later->number;
    return true;
}

/* Of the first `count` accesses, forgets those that `later` supersedes. */
static void forget_superseded(history *past, size_t count, past_access later) {
    size_t kept = 0;
    for (size_t i = 0; i < past->count; i++)
        if (!(i < count && supersedes(&later, &past->accesses[i])) && kept++ < i)
            past->accesses[kept - 1] = past->accesses[i];
    past->count = kept;
}

static void remember(history *past, const past_access *access) {
    forget_superseded(past, past->count, *access);
    for (size_t i = past->count; i-- > 0;)
        if (extend(&past->accesses[i], access)) {
            forget_superseded(past, i, past->accesses[i]);
            return;
        }
    if (past->count == REMEMBERED)
        memmove(past->accesses, past->accesses + 1, --past->count * sizeof *past->accesses);
    past->accesses[past->count++] = *access;
}

bool tk_pipes_access(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                     tk_access access) {
    history *past = &core->pipes->histories[view->space == TK_SPACE_LOCAL ? view->origin : GLOBAL_HISTORY];
    const tk_clock *seen = issue(core, core->pipe);
    past_access current = {tk_span_in(view, span),
                           core->pipes->now,
                           core->call,
                           core->position.line,
                           core->calls,
                           core->pipe,
                           access};
    for (size_t i = past->count; i-- > 0;) {
        const past_access *earlier = &past->accesses[i];
        if (earlier->time >= seen->before[earlier->pipe] && needs_ordering(core, earlier, &current) &&
            tk_spans_overlap(earlier->span, current.span) && !settle_hazard(core, operand, earlier, access))
            return false;
    }
    current.time = core->pipes->now;
    /* A scalar read has finished by the time the kernel has its value. */
    if (core->pipe != TK_PIPE_S || tk_access_writes(access))
        remember(past, &current);
    return true;
}
