#include "runtime/pacer.h"

#include "base/assert.h"
#include "base/memory.h"

enum {
    WORK_PER_HELPER_NS = 150000,
    SHORT_ROUND_NS = 10000, /* reading the clock a few times would show in less */
    FIRST_SETBACK = 3,
    MOST_ROUNDS_ALONE = 63,
    FASTEST_BYTES_PER_NS = 64
};

tk_pace *tk_pacer_find(tk_pacer *pacer, uint64_t kind, size_t bytes, size_t blocks) {
    tk_pace *pace = &pacer->paces[(kind >> 32) % TK_COUNT_OF(pacer->paces)];
    if (pace->kind != kind)
        *pace = (tk_pace){.kind = kind, .block_ns = bytes / blocks / FASTEST_BYTES_PER_NS};
    if (pace->rounds_alone == 0)
        return pace;
    pace->rounds_alone--;
    return NULL;
}

size_t tk_pace_helpers(const tk_pace *pace, size_t remaining) {
    return remaining < 2 ? 0 : TK_MIN(pace->block_ns * remaining / WORK_PER_HELPER_NS, remaining - 1);
}

void tk_pace_ran_alone(tk_pace *pace, size_t done, size_t blocks, uint64_t elapsed_ns) {
    TK_ASSERT(done > 0 && done <= blocks);
    uint64_t block_ns = elapsed_ns / done + 1;
    /* One slow round may only mean that the caller was descheduled, so the estimate rises only after two. */
    pace->block_ns = pace->latest_ns ? TK_MIN(block_ns, pace->latest_ns) : block_ns;
    if (done < blocks)
        return;
    pace->latest_ns = block_ns;
    if (elapsed_ns < SHORT_ROUND_NS)
        pace->rounds_alone = MOST_ROUNDS_ALONE;
}

void tk_pace_ran_shared(tk_pace *pace, size_t blocks, uint64_t elapsed_ns, size_t own, uint64_t own_ns) {
    if (own)
        pace->block_ns = pace->latest_ns = own_ns / own + 1;
    uint64_t alone_ns = pace->block_ns * blocks;
    if (elapsed_ns < alone_ns - alone_ns / 8)
        pace->setback = 0;
    else
        pace->setback =
            pace->setback ? TK_MIN(2 * pace->setback + 1, (uint32_t)MOST_ROUNDS_ALONE) : FIRST_SETBACK;
    pace->rounds_alone = pace->setback;
}
