/* Deciding whether to wake worker threads for a round: one pass over a launch's blocks, up to a barrier.
 *
 * Waking a worker costs the calling thread microseconds, and the worker starts tens of microseconds later, so
 * short rounds are faster without. The pacer remembers how long a block of each kernel and size takes.
 *
 * - With no record yet, the caller runs blocks alone and times them. It wakes workers as soon as the time of
 *   the remaining blocks would repay that.
 * - If the record says that the round is long, it wakes them at the start.
 * - If the record says that it is very short, even reading the clock would show, so only one round in 64 is
 *   timed.
 *
 * On a busy host a worker may share a processor with the caller, or be descheduled in the middle of a block.
 * So when a round with workers was not faster than one without, the next few rounds use none. Their number
 * doubles each time that happens. */
#ifndef TK_RUNTIME_PACER_H
#define TK_RUNTIME_PACER_H

#include <stddef.h>
#include <stdint.h>

/* The record of one kind of round. */
typedef struct tk_pace {
    uint64_t kind;         /* a hash of the kernel and its sizes */
    uint64_t block_ns;     /* the estimate of one block's time */
    uint64_t latest_ns;    /* one block's time in the last round that was timed to its end; 0 before that */
    uint32_t rounds_alone; /* how many more rounds run without workers, and untimed */
    uint32_t setback;      /* what `rounds_alone` was last set to because workers gained nothing, or 0 */
} tk_pace;

typedef struct tk_pacer {
    tk_pace paces[64];
} tk_pacer;

/* The record for a round that is about to start. A new one estimates a block's time from `bytes`, the size of
 * all tensors. NULL means: run this round without workers, and do not time it. */
tk_pace *tk_pacer_find(tk_pacer *pacer, uint64_t kind, size_t bytes, size_t blocks);

/* How many workers are worth waking for `remaining` blocks. */
size_t tk_pace_helpers(const tk_pace *pace, size_t remaining);

/* Records that the caller, without workers, has run `done` of a round's `blocks` in `elapsed_ns`. */
void tk_pace_ran_alone(tk_pace *pace, size_t done, size_t blocks, uint64_t elapsed_ns);

/* Records that `blocks` took `elapsed_ns` with workers. The caller ran `own` of them itself, in `own_ns` of
 * processor time, which tells how long it would have taken alone. */
void tk_pace_ran_shared(tk_pace *pace, size_t blocks, uint64_t elapsed_ns, size_t own, uint64_t own_ns);

#endif
