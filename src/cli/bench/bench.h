/* The parts of tilekey bench. */
#ifndef TK_CLI_BENCH_H
#define TK_CLI_BENCH_H

#include "cli.h"

enum { CLI_BENCH_ROUNDS = 11, CLI_BENCH_MOST_SUBJECTS = 2, CLI_BENCH_MOST_TIMINGS = 4 };

typedef struct cli_timing {
    const char *name;
    const char *item; /* such as "key" */
    size_t items;     /* in one pass */
    void (*pass)(void *context);
    void *context;

    double samples[CLI_BENCH_ROUNDS]; /* nanoseconds for each item, in the order of the rounds */
    double nanoseconds;               /* their median */
    double spread;                    /* half their interquartile range, as a share of that */
} cli_timing;

/* An expression, a source or an operator, and what is measured of it. */
typedef struct cli_subject {
    const char *name;
    json_t *facts;
    cli_timing timings[CLI_BENCH_MOST_TIMINGS];
    size_t timing_count;
} cli_subject;

/* ---- timing.c ---- */

/* Times all the passes in interleaved rounds, so that a slow spell of the machine falls on all alike. */
void cli_time(cli_subject *subjects, size_t count);

/* Of one number for each round. Sets `*spread` as in a timing. */
double cli_median(const double *numbers, double *spread);

/* ---- report.c ---- */

/* Prints the subjects, and how the second compares with the first, or the first with --against. Frees their
 * facts, and returns the exit status. */
int cli_report_bench(const cli_args *args, cli_subject *subjects, size_t count);

/* ---- replay.c ---- */

enum { CLI_BENCH_MOST_KEYS = 1 << 20 };

typedef struct cli_keys_read {
    uint64_t *keys;
    size_t count;
    size_t skipped_lines; /* that have text, but no key */
} cli_keys_read;

/* Reads a list of keys or a log, and returns the exit status. Free the keys either way. */
int cli_read_replay(const char *path, cli_keys_read *read);

/* ---- Each times the command's operands, and returns the exit status. ---- */

int cli_bench_keys(const cli_args *args);
int cli_bench_operators(const cli_args *args);

#endif
