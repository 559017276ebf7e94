/* From a key to its kernel, beside the map or the switch that a host would have; and filling TilingData. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <tilekey/dispatcher.h>

#include "harness.h"
#include "map.h"
#include "workload.h"

enum { KEY_COUNT = 1 << 16, BATCH = 1024 };

static uint64_t keys[KEY_COUNT];

/* ---- Dispatching. Each contender adds up the keys' selections, counted from 1. ---- */

static char kernels[1 + TK_TEMPLATE_MAX_SELECTIONS];

static tk_status bind_selection(void *context, const tk_dispatch_target *target, void **value,
                                tk_error *error) {
    (void)context, (void)error;
    *value = &kernels[target->selection + 1];
    return TK_OK;
}

static uint64_t selection_of(const tk_dispatch_target *target) {
    return target ? (uint64_t)((char *)target->value - kernels) : 0;
}

static uint64_t dispatch_pass(void *dispatcher) {
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++)
        sum += selection_of(tk_dispatcher_lookup(dispatcher, keys[i]));
    return sum;
}

static uint64_t batch_pass(void *dispatcher) {
    const tk_dispatch_target *targets[BATCH];
    uint64_t sum = 0;
    for (size_t start = 0; start < KEY_COUNT; start += BATCH) {
        tk_dispatcher_lookup_many(dispatcher, keys + start, BATCH, targets);
        for (size_t i = 0; i < BATCH; i++)
            sum += selection_of(targets[i]);
    }
    return sum;
}

static uint64_t map_pass(void *map) {
    return peer_map_sum(map, keys, KEY_COUNT);
}

static uint64_t switch_pass(void *context) {
    switch_fn *find = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++)
        sum += find(keys[i]);
    return sum;
}

static tk_dispatcher *dispatcher_of(const tk_template *tpl, bool each_key) {
    tk_outline *outline;
    tk_dispatcher *dispatcher;
    tk_error error;
    bench_require(
        tk_outline_new(&(tk_outline_desc){.name = "Bench", .key_template = tpl}, NULL, &outline, &error),
        &error);
    tk_dispatcher_desc desc = {.outline = outline, .bind = bind_selection, .each_key = each_key};
    bench_require(tk_dispatcher_new(&desc, NULL, &dispatcher, &error), &error);
    tk_outline_free(outline);
    return dispatcher;
}

/* `by_hand` may be NULL. */
static void measure_dispatch(workload_size size, switch_fn *by_hand) {
    workload *work = workload_new(size);
    uint64_t values[MOST_PARAMS], codes[MOST_PARAMS];
    for (size_t i = 0; i < KEY_COUNT; i++)
        keys[i] = workload_draw(work, values, codes);
    void *map = peer_map_new();
    workload_each_key(work, peer_map_add, map);
    tk_dispatcher *by_selection = dispatcher_of(work->tpl, false), *by_key = dispatcher_of(work->tpl, true);

    const bench_contender contenders[] = {
        {"tilekey", dispatch_pass, .context = by_selection},
        {"tilekey, in batches", batch_pass, .context = by_selection},
        {"tilekey, each key bound", dispatch_pass, .context = by_key},
        {"std::unordered_map", map_pass, map, .goal = 2},
        {"switch", switch_pass, by_hand, .goal = 2},
    };
    char name[2 * sizeof work->name];
    snprintf(name, sizeof name, "%s, %" PRIu64 " keys", work->name, tk_template_key_count(work->tpl));
    bench_measure(&(bench_row){"dispatch", name, "key", KEY_COUNT}, contenders,
                  sizeof contenders / sizeof *contenders - !by_hand);
    tk_dispatcher_free(by_key);
    tk_dispatcher_free(by_selection);
    peer_map_free(map);
    workload_free(work);
}

/* ---- Filling TilingData ---- */

enum { FIELD_COUNT = 12, FILLS = 64 };

static const char *const paths[FIELD_COUNT] = {"length",    "share",     "tile",      "mode",
                                               "dims[0]",   "dims[1]",   "dims[2]",   "dims[3]",
                                               "head.rows", "head.cols", "tail.rows", "tail.cols"};

typedef struct filling {
    tk_struct *layout;
    tk_field_slot slots[FIELD_COUNT];
    uint64_t data[16];
} filling;

static uint64_t checksum(const filling *fill) {
    return tk_fingerprint(0, fill->data, sizeof fill->data);
}

static uint64_t slot_pass(void *context) {
    filling *fill = context;
    for (uint64_t round = 0; round < FILLS; round++)
        for (size_t i = 0; i < FIELD_COUNT; i++)
            tk_slot_set_uint(fill->slots[i], fill->data, round + i, NULL);
    return checksum(fill);
}

static uint64_t path_pass(void *context) {
    filling *fill = context;
    for (uint64_t round = 0; round < FILLS; round++)
        for (size_t i = 0; i < FIELD_COUNT; i++)
            tk_struct_set(fill->layout, fill->data, sizeof fill->data, paths[i],
                          tk_scalar_unsigned(round + i), NULL);
    return checksum(fill);
}

static tk_struct *struct_of(const char *name, const tk_field *fields, size_t count) {
    tk_struct *layout;
    tk_error error;
    bench_require(tk_struct_new(&(tk_struct_desc){.name = name, .fields = fields, .field_count = count}, NULL,
                                &layout, &error),
                  &error);
    return layout;
}

static void measure_filling(void) {
    const tk_field sides[] = {{.name = "rows", .type = TK_FIELD_UINT32},
                              {.name = "cols", .type = TK_FIELD_UINT32}};
    tk_struct *tile = struct_of("Tile", sides, 2);
    const tk_field fields[] = {
        {.name = "length", .type = TK_FIELD_UINT64},
        {.name = "share", .type = TK_FIELD_UINT32},
        {.name = "tile", .type = TK_FIELD_UINT16},
        {.name = "mode", .type = TK_FIELD_UINT8},
        {.name = "dims", .type = TK_FIELD_INT64, .count = 4},
        {.name = "head", .nested = tile},
        {.name = "tail", .nested = tile},
    };
    filling by_slot = {.layout = struct_of("Data", fields, sizeof fields / sizeof *fields)},
            by_path = by_slot;
    tk_error error;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        bench_require(tk_struct_slot(by_slot.layout, paths[i], &by_slot.slots[i], &error), &error);
    const bench_contender contenders[] = {
        {"tilekey", slot_pass, .context = &by_slot},
        {"tk_struct_set", path_pass, &by_path, .goal = 10},
    };
    bench_measure(&(bench_row){"fill TilingData", "12 integers, through slots", "field", FILLS * FIELD_COUNT},
                  contenders, 2);
    tk_struct_free(by_slot.layout);
    tk_struct_free(tile);
}

void bench_main(void) {
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        measure_dispatch(switch_sizes[i], switches[i]);
    measure_dispatch((workload_size){20, 2000, false}, NULL);
    measure_filling();
}
