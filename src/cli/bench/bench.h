/* The parts of tilekey bench. */
#ifndef TK_CLI_BENCH_H
#define TK_CLI_BENCH_H

#include "cli.h"

typedef struct cli_timing {
    const char *name;
    const char *item; /* such as "key" */
    size_t items;     /* in one pass */
    void (*pass)(void *context);
    void *context;

    double nanoseconds; /* for each item: the median over the rounds */
    double spread;      /* half the interquartile range, as a share of that */
} cli_timing;

/* Times the passes in interleaved rounds, so that a slow spell of the machine falls on all alike. */
void cli_time(cli_timing *timings, size_t count);

/* Prints the object `facts`, which it frees, and then the timings. Returns the exit status. */
int cli_print_timings(const cli_args *args, json_t *facts, const cli_timing *timings, size_t count);

int cli_bench_operator(const cli_args *args);

#endif
