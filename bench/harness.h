/* Timing tilekey beside its peers.
 *
 * A benchmark program takes an optional filter, and prints a line of JSON for each row that it measures:
 *
 *     {"group": "lookup", "case": "64 equality rules", "unit": "ns/key",
 *      "samples": {"tilekey": [2.1, 2.2], "switch": [9.0, 9.1]}, "goals": {"switch": 3.5}}
 *
 * The first contender is the subject. Samples are one a round, and less is better. A goal is the least
 * speed-up over that peer: its median divided by the subject's. run.py gathers the rows into a report. */
#ifndef TK_BENCH_HARNESS_H
#define TK_BENCH_HARNESS_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

typedef struct bench_contender {
    const char *name;
    uint64_t (*pass)(void *context); /* does the row's work once, and returns a checksum of the results */
    void *context;
    double goal;    /* 0: none */
    bool unrelated; /* a yardstick, such as memcpy, whose checksum is not compared */
} bench_contender;

typedef struct bench_row {
    const char *group;
    const char *name;
    const char *item; /* such as "key"; the unit is then ns/key */
    size_t items;     /* in one pass */
} bench_row;

/* Each program defines this. The harness has main. */
void bench_main(void);

/* Whether "group/name" contains the filter. bench_measure asks too; ask first to skip a costly set-up. */
bool bench_wanted(const char *group, const char *name);

/* Times the contenders in interleaved rounds, about 20 ms of each a round, and prints the row. Exits if
 * their checksums differ. */
void bench_measure(const bench_row *row, const bench_contender *contenders, size_t count);

/* Prints a row for a figure that is not a time, such as bytes of memory. */
void bench_figure(const char *group, const char *name, const char *unit, double value);

/* Exits with the message unless `status` is TK_OK. */
void bench_require(tk_status status, const tk_error *error);

/* Zeroed memory; exits if there is none. */
void *bench_alloc(size_t count, size_t item_size);

/* An allocator that keeps the number of bytes that it holds in `*bytes`. For one thread. */
tk_allocator bench_counting_allocator(size_t *bytes);

/* The next of a fixed pseudo-random sequence. */
uint64_t bench_random(void);

TK_END_DECLS

#endif
