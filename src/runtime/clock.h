#ifndef TK_RUNTIME_CLOCK_H
#define TK_RUNTIME_CLOCK_H

#include <stdint.h>
#include <time.h>

/* How long to watch for another thread before sleeping: about what it takes to be woken. Yielding instead
 * would give a busy process the whole of a time slice. */
enum { TK_SPIN_NS = 50000 };

static inline uint64_t tk_clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t tk_now_ns(void) {
    return tk_clock_ns(CLOCK_MONOTONIC);
}

#endif
