/* Taking the timings of tilekey bench. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { ROUNDS = CLI_BENCH_ROUNDS, SHORTEST_ROUND_NS = 5 * 1000 * 1000 };

static double now_ns(void) {
    return cli_now() * 1e9;
}

/* The batches of passes double, so that reading the clock costs nothing. */
static double time_round(const cli_timing *timing) {
    double start = now_ns(), elapsed = 0;
    size_t passes = 0;
    while (elapsed < SHORTEST_ROUND_NS) {
        for (size_t end = 2 * passes + 1; passes < end; passes++)
            timing->pass(timing->context);
        elapsed = now_ns() - start;
    }
    return elapsed / (double)passes / (double)timing->items;
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double cli_median(const double *numbers, double *spread) {
    double sorted[ROUNDS];
    qsort(memcpy(sorted, numbers, sizeof sorted), ROUNDS, sizeof *sorted, compare_doubles);
    *spread = (sorted[ROUNDS * 3 / 4] - sorted[ROUNDS / 4]) / 2 / sorted[ROUNDS / 2];
    return sorted[ROUNDS / 2];
}

void cli_time(cli_subject *subjects, size_t count) {
    /* The subjects take turns to go first, so that neither always inherits the other's caches. */
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < CLI_BENCH_MOST_TIMINGS * count; i++) {
            cli_subject *subject = &subjects[(round + i) % count];
            if (i / count < subject->timing_count)
                subject->timings[i / count].samples[round] = time_round(&subject->timings[i / count]);
        }
    }
    for (cli_subject *subject = subjects; subject < subjects + count; subject++)
        for (cli_timing *timing = subject->timings; timing < subject->timings + subject->timing_count;
             timing++)
            timing->nanoseconds = cli_median(timing->samples, &timing->spread);
}
