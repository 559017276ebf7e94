#include "harness.h"

#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <jansson.h>

enum { ROUNDS = 11, ROUND_NS = 20 * 1000 * 1000 };

static const char *filter = "";

void bench_require(tk_status status, const tk_error *error) {
    if (status == TK_OK)
        return;
    fprintf(stderr, "%s: %s\n", program_invocation_short_name,
            error ? error->message : tk_status_text(status));
    exit(EXIT_FAILURE);
}

void *bench_alloc(size_t count, size_t item_size) {
    void *block = calloc(count, item_size);
    bench_require(block ? TK_OK : TK_NO_MEMORY, NULL);
    return block;
}

static void *reallocate_and_count(void *context, void *block, size_t size) {
    size_t *bytes = context;
    *bytes -= malloc_usable_size(block);
    if (size == 0) {
        free(block);
        return NULL;
    }
    block = realloc(block, size);
    bench_require(block ? TK_OK : TK_NO_MEMORY, NULL);
    *bytes += malloc_usable_size(block);
    return block;
}

tk_allocator bench_counting_allocator(size_t *bytes) {
    return (tk_allocator){reallocate_and_count, bytes};
}

uint64_t bench_random(void) {
    static unsigned short state[3] = {1, 2, 3};
    uint64_t high = (uint32_t)jrand48(state);
    return high << 32 | (uint32_t)jrand48(state);
}

bool bench_wanted(const char *group, const char *name) {
    char whole[512];
    snprintf(whole, sizeof whole, "%s/%s", group, name);
    return strstr(whole, filter) != NULL;
}

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The mean time of a pass, over as many as fill a round. The batches double, so the clock costs nothing. */
static double time_round(const bench_contender *contender) {
    double start = now_ns(), elapsed = 0;
    size_t passes = 0;
    while (elapsed < ROUND_NS / 2.0) {
        for (size_t end = 2 * passes + 1; passes < end; passes++)
            contender->pass(contender->context);
        elapsed = now_ns() - start;
    }
    return elapsed / (double)passes;
}

static void require_agreement(const bench_row *row, const bench_contender *contenders, size_t count) {
    uint64_t expected = contenders[0].pass(contenders[0].context);
    for (size_t i = 1; i < count; i++) {
        uint64_t checksum = contenders[i].pass(contenders[i].context);
        tk_error error;
        if (checksum != expected && !contenders[i].unrelated)
            bench_require(tk_error_set(&error, TK_MISMATCH,
                                       "%s/%s: %s gives %" PRIu64 ", but %s gives %" PRIu64, row->group,
                                       row->name, contenders[0].name, expected, contenders[i].name, checksum),
                          &error);
    }
}

static void print_row(const char *group, const char *name, json_t *unit, json_t *samples, json_t *goals) {
    json_t *row = json_pack("{ss ss so so so}", "group", group, "case", name, "unit", unit, "samples",
                            samples, "goals", goals);
    json_dumpf(row, stdout, JSON_REAL_PRECISION(6));
    json_decref(row);
    putchar('\n');
    fflush(stdout);
}

void bench_measure(const bench_row *row, const bench_contender *contenders, size_t count) {
    if (!bench_wanted(row->group, row->name))
        return;
    require_agreement(row, contenders, count);

    json_t *samples = json_object(), *goals = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(samples, contenders[i].name, json_array());
        if (contenders[i].goal > 0)
            json_object_set_new(goals, contenders[i].name, json_real(contenders[i].goal));
    }
    /* Each round starts with another contender, so that none always inherits the same caches. */
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            const bench_contender *contender = &contenders[(round + i) % count];
            double per_item = time_round(contender) / (double)row->items;
            json_array_append_new(json_object_get(samples, contender->name), json_real(per_item));
        }
    }
    print_row(row->group, row->name, json_sprintf("ns/%s", row->item), samples, goals);
}

void bench_figure(const char *group, const char *name, const char *unit, double value) {
    if (bench_wanted(group, name))
        print_row(group, name, json_string(unit), json_pack("{s[f]}", "tilekey", value), json_object());
}

int main(int argc, char **argv) {
    if (argc > 1)
        filter = argv[1];
    bench_main();
    return EXIT_SUCCESS;
}
