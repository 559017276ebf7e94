/* Deciding when a round of blocks is worth waking threads for.
 *
 * Waking one costs the caller microseconds, and the thread arrives tens of microseconds later. So in the
 * first round of a kind the caller starts alone, times its blocks, and calls for help once enough work is
 * seen to remain. In later rounds it goes by what it remembers: a long one calls at once, and a very short
 * one is rarely timed.
 *
 * On a busy host a helper may only take turns with the caller, or be put to sleep holding a block. When help
 * did not pay, the caller goes without for some rounds, and for twice as many each time that happens again.
 */
#ifndef TK_RUNTIME_PACER_H
#define TK_RUNTIME_PACER_H

#include <stddef.h>
#include <stdint.h>

typedef struct tk_pace {
    uint64_t kind; /* a hash of what is run */
    uint64_t block_ns;
    uint64_t latest_ns;    /* a block's time in the last whole round; 0 before the first */
    uint32_t rounds_alone; /* to go before the next that is timed */
    uint32_t setback;      /* the rounds that help last cost; 0 if it paid */
} tk_pace;

typedef struct tk_pacer {
    tk_pace paces[64];
} tk_pacer;

/* What is known of this kind of round, which is first guessed from the bytes that it has to move. NULL if the
 * caller is to run it alone and untimed. */
tk_pace *tk_pacer_find(tk_pacer *pacer, uint64_t kind, size_t bytes, size_t blocks);

/* How many helpers the `remaining` blocks can keep busy. */
size_t tk_pace_helpers(const tk_pace *pace, size_t remaining);

/* The caller alone has run `done` of `blocks` in `elapsed_ns`. */
void tk_pace_ran_alone(tk_pace *pace, size_t done, size_t blocks, uint64_t elapsed_ns);

/* With help, `blocks` took `elapsed_ns`; and the caller spent `own_ns` of processor time on `own` of them. */
void tk_pace_ran_shared(tk_pace *pace, size_t blocks, uint64_t elapsed_ns, size_t own, uint64_t own_ns);

#endif
