/* Looking keys up among rules, beside the switch or the chain of ifs that one would write in C; and what
 * building the rules costs, checked over all 2^64 keys. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <tilekey/rules.h>

#include "chains.h"
#include "harness.h"

enum { KEY_COUNT = 1 << 16, TEXT_SIZE = 96, NATIVE_SIZES = 3 };

static const size_t sizes[] = {8, 64, 1024, 10240};
static uint64_t keys[KEY_COUNT];

/* Each writes rule i, and returns a key that it matches. */

static uint64_t equality_rule(size_t i, char *text) {
    snprintf(text, TEXT_SIZE, "TILING_KEY_VAR == %" PRIu64, EQUAL_KEY(i));
    return EQUAL_KEY(i);
}

static uint64_t range_rule(size_t i, char *text) {
    snprintf(text, TEXT_SIZE, "TILING_KEY_VAR >= %" PRIu64 " && TILING_KEY_VAR <= %" PRIu64, RANGE_LOW(i),
             RANGE_HIGH(i));
    return RANGE_LOW(i) + bench_random() % 500;
}

static uint64_t mask_rule(uint64_t mask, uint64_t bits, char *text) {
    snprintf(text, TEXT_SIZE, "(TILING_KEY_VAR & %" PRIu64 ") == %" PRIu64, mask, bits);
    return bits | (bench_random() & ~mask);
}

static uint64_t shared_mask_rule(size_t i, char *text) {
    return mask_rule(SHARED_MASK, SHARED_BITS(i), text);
}

static uint64_t varied_mask_rule(size_t i, char *text) {
    return mask_rule(VARIED_MASK(i), VARIED_BITS(i), text);
}

typedef struct family {
    const char *name;
    uint64_t (*rule)(size_t i, char *text);
    const char *peer;
    native_lookup *const *natives;
    double goals[NATIVE_SIZES];
} family;

static const family families[] = {
    {"equality rules", equality_rule, "switch", equality_switches, {2, 3.5, 7}},
    {"range rules", range_rule, "if chain", range_chains, {1, 1, 1}},
    {"rules on one mask", shared_mask_rule, "if chain", shared_mask_chains, {1, 1, 1}},
    {"rules on four masks", varied_mask_rule, "if chain", varied_mask_chains, {1, 1, 1}},
};

static uint64_t lookup_pass(void *rules) {
    uint64_t sum = 0;
    for (size_t i = 0, index = 0; i < KEY_COUNT; i++) {
        tk_rules_lookup_index(rules, keys[i], &index);
        sum += index;
    }
    return sum;
}

static uint64_t native_pass(void *context) {
    native_lookup *lookup = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++)
        sum += lookup(keys[i]);
    return sum;
}

static tk_rules *build(const tk_rules_desc *desc, const tk_allocator *allocator) {
    tk_rules *rules;
    tk_error error;
    bench_require(tk_rules_new(desc, &(tk_options){.allocator = allocator}, &rules, &error), &error);
    return rules;
}

static uint64_t build_pass(void *desc) {
    tk_rules_free(build(desc, NULL));
    return 0;
}

typedef void measure_fn(const family *kind, size_t size, const char *name, tk_rules_desc *desc);

static void measure_lookup(const family *kind, size_t size, const char *name, tk_rules_desc *desc) {
    if (!bench_wanted("lookup", name))
        return;
    /* One key in eight is for a rule that does not exist, and gets the default. */
    char text[TEXT_SIZE];
    for (size_t i = 0; i < KEY_COUNT; i++)
        keys[i] = kind->rule(bench_random() % (sizes[size] + sizes[size] / 7), text);

    tk_rules *rules = build(desc, NULL);
    bench_contender contenders[2] = {{"tilekey", lookup_pass, .context = rules}};
    if (size < NATIVE_SIZES)
        contenders[1] =
            (bench_contender){kind->peer, native_pass, kind->natives[size], .goal = kind->goals[size]};
    bench_measure(&(bench_row){"lookup", name, "key", KEY_COUNT}, contenders, 1 + (size < NATIVE_SIZES));
    tk_rules_free(rules);
}

static void measure_time(const family *kind, size_t size, const char *name, tk_rules_desc *desc) {
    (void)kind;
    bench_measure(&(bench_row){"rules, time to build", name, "rule", sizes[size]},
                  &(bench_contender){"tilekey", build_pass, .context = desc}, 1);
}

static void measure_memory(const family *kind, size_t size, const char *name, tk_rules_desc *desc) {
    (void)kind;
    size_t bytes = 0;
    tk_allocator counting = bench_counting_allocator(&bytes);
    tk_rules *rules = build(desc, &counting);
    bench_figure("rules, memory", name, "bytes/rule", (double)bytes / (double)sizes[size]);
    tk_rules_free(rules);
}

static void measure_family(const family *kind, size_t size, measure_fn *measure) {
    tk_rule *rules = bench_alloc(sizes[size], sizeof *rules);
    char(*texts)[2][TEXT_SIZE] = bench_alloc(sizes[size], sizeof *texts);
    for (size_t i = 0; i < sizes[size]; i++) {
        kind->rule(i, texts[i][0]);
        snprintf(texts[i][1], TEXT_SIZE, "Data%zu", i);
        rules[i] = (tk_rule){.expr = texts[i][0], .struct_name = texts[i][1]};
    }
    char name[TEXT_SIZE];
    snprintf(name, sizeof name, "%zu %s", sizes[size], kind->name);
    measure(kind, size, name,
            &(tk_rules_desc){.default_struct = "Data", .rules = rules, .rule_count = sizes[size]});
    free(texts);
    free(rules);
}

static void measure_from(size_t first_size, measure_fn *measure) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        for (size_t size = first_size; size < sizeof sizes / sizeof *sizes; size++)
            measure_family(&families[i], size, measure);
}

void bench_main(void) {
    measure_from(0, measure_lookup);
    measure_from(2, measure_time);
    measure_from(2, measure_memory);
}
