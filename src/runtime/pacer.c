#include "runtime/pacer.h"

#include <time.h>

#include "base/memory.h"

enum {
    WORK_PER_HELPER_NS = 150000,
    SHORT_ROUND_NS = 10000, /* reading the clock a few times would show in less */
    UNTIMED_ROUNDS = 63,
    FASTEST_BYTES_PER_NS = 64
};

tk_pace *tk_pacer_find(tk_pacer *pacer, uint64_t kind, size_t bytes, size_t blocks) {
    tk_pace *pace = &pacer->paces[(kind >> 32) % TK_COUNT_OF(pacer->paces)];
    if (pace->kind != kind)
        *pace = (tk_pace){.kind = kind, .block_ns = bytes / blocks / FASTEST_BYTES_PER_NS};
    if (pace->untimed_rounds == 0)
        return pace;
    pace->untimed_rounds--;
    return NULL;
}

uint64_t tk_pacer_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void tk_pace_record(tk_pace *pace, uint64_t start, size_t done, size_t blocks) {
    pace->block_ns = (tk_pacer_now() - start) / done;
    pace->untimed_rounds = pace->block_ns * blocks < SHORT_ROUND_NS ? UNTIMED_ROUNDS : 0;
}

size_t tk_pace_helpers(const tk_pace *pace, size_t remaining) {
    return remaining < 2 ? 0 : TK_MIN(pace->block_ns * remaining / WORK_PER_HELPER_NS, remaining - 1);
}
