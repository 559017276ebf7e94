/* Taking and printing the timings of tilekey bench. */
#include <stdlib.h>

#include <tilekey/cpu.h>

#include "bench.h"

enum { ROUNDS = 11, SHORTEST_ROUND_NS = 5 * 1000 * 1000 };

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

void cli_time(cli_timing *timings, size_t count) {
    double(*samples)[ROUNDS] = cli_alloc(count, sizeof *samples);
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            samples[i][round] = time_round(&timings[i]);
    for (size_t i = 0; i < count; i++) {
        double *sorted = samples[i];
        qsort(sorted, ROUNDS, sizeof *sorted, compare_doubles);
        timings[i].nanoseconds = sorted[ROUNDS / 2];
        timings[i].spread = (sorted[ROUNDS * 3 / 4] - sorted[ROUNDS / 4]) / 2 / sorted[ROUNDS / 2];
    }
    free(samples);
}

static void print_fact(const char *name, const json_t *value) {
    printf("%-16s", name);
    if (json_is_string(value))
        cli_print(stdout, "%s\n", json_string_value(value));
    else if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT "\n", json_integer_value(value));
    else
        printf("%.2f\n", json_real_value(value));
}

static void print_timing(const cli_timing *timing) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double time = timing->nanoseconds;
    size_t unit = 0;
    for (; time >= 999.5 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        time /= 1000;
    printf("%-16s%.3g %s a %s, ±%.0f%%\n", timing->name, time, units[unit], timing->item,
           100 * timing->spread);
}

int cli_print_timings(const cli_args *args, json_t *facts, const cli_timing *timings, size_t count) {
    json_object_set_new(facts, "isa", json_string(tk_cpu_isa_name()));
    if (cli_has(args, "json")) {
        for (const cli_timing *timing = timings; timing < timings + count; timing++)
            json_object_set_new(facts, timing->name,
                                json_pack("{sf ss sf}", "ns", timing->nanoseconds, "per", timing->item,
                                          "spread", timing->spread));
        return cli_print_json(facts);
    }
    for (void *fact = json_object_iter(facts); fact; fact = json_object_iter_next(facts, fact))
        print_fact(json_object_iter_key(fact), json_object_iter_value(fact));
    for (size_t i = 0; i < count; i++)
        print_timing(&timings[i]);
    json_decref(facts);
    return CLI_OK;
}
