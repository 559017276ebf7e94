/* Deciding when a round of blocks is worth waking threads for.
 *
 * Waking one costs the caller microseconds, and the thread arrives tens of microseconds later. So the caller
 * starts alone, times its blocks, and calls for help once enough work is seen to remain. It remembers that
 * time for the next round of the same kind: a long one then calls at once, and a very short one is rarely
 * timed. */
#ifndef TK_RUNTIME_PACER_H
#define TK_RUNTIME_PACER_H

#include <stddef.h>
#include <stdint.h>

typedef struct tk_pace {
    uint64_t kind; /* a hash of what is run */
    uint64_t block_ns;
    uint32_t untimed_rounds; /* to go before the next timing */
} tk_pace;

typedef struct tk_pacer {
    tk_pace paces[64];
} tk_pacer;

/* What is known of this kind of round, which is first guessed from the bytes that it has to move. NULL if
 * the round is too short to time. */
tk_pace *tk_pacer_find(tk_pacer *pacer, uint64_t kind, size_t bytes, size_t blocks);

uint64_t tk_pacer_now(void);

/* Notes that the caller has run `done` of `blocks` since the time `start`. */
void tk_pace_record(tk_pace *pace, uint64_t start, size_t done, size_t blocks);

/* How many helpers the `remaining` blocks can keep busy. */
size_t tk_pace_helpers(const tk_pace *pace, size_t remaining);

#endif
