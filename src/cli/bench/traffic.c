/* tilekey bench EXPR and SOURCE: choosing the keys, and setting aside those that fail.
 *
 * A refusal takes another time than an answer, so only keys that every subject answers are timed. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "passes.h"

/* So many keys, in so random an order, that the branch predictor cannot learn them. */
enum { DRAWN_KEYS = 1 << 16 };

/* A shorter list is repeated, so that starting a pass or a batch costs nothing. */
enum { FEWEST_KEYS_IN_PASS = 1 << 12 };

static uint64_t random_bits(unsigned short state[3]) {
    uint64_t high = (uint32_t)jrand48(state);
    return high << 32 | (uint32_t)jrand48(state);
}

/* Draws from `pool`; or, if it is empty, from keys of every magnitude. */
static cli_keys_read draw_keys(const uint64_t *pool, size_t pool_size) {
    unsigned short state[3] = {1, 2, 3};
    cli_keys_read drawn = {.keys = cli_alloc(DRAWN_KEYS, sizeof *drawn.keys), .count = DRAWN_KEYS};
    for (size_t i = 0; i < DRAWN_KEYS; i++) {
        uint64_t bits = random_bits(state);
        drawn.keys[i] = pool_size ? pool[bits % pool_size] : bits >> random_bits(state) % 64;
    }
    return drawn;
}

/* From a template's first keys, as many as a benchmark can use. */
static int draw_template_keys(const tk_template *tpl, cli_keys_read *drawn) {
    tk_keys *cursor;
    tk_error error;
    if (tk_keys_new(tpl, NULL, &cursor, &error) != TK_OK)
        return cli_fail_with(&error);
    uint64_t *pool = cli_alloc(DRAWN_KEYS, sizeof *pool);
    size_t count = 0;
    while (count < DRAWN_KEYS && tk_keys_next(cursor, &pool[count]))
        count++;
    *drawn = draw_keys(pool, count);
    free(pool);
    tk_keys_free(cursor);
    return CLI_OK;
}

static int draw_named_keys(const cli_args *args, cli_key_work *works, cli_keys_read *drawn) {
    uint64_t *pool = cli_alloc(args->flag_count, sizeof *pool);
    size_t count = 0;
    int status = CLI_OK;
    tk_error error;
    const char *text;
    for (size_t at = 0; status == CLI_OK && (text = cli_next(args, "key", &at)); count++) {
        if (tk_key_parse(text, &pool[count], &error) != TK_OK)
            status = cli_fail_with(&error);
        for (size_t i = 0; status == CLI_OK && i < args->operand_count; i++)
            status = cli_admit_key(&works[i], pool[count]);
    }
    *drawn = draw_keys(pool, count);
    free(pool);
    return status;
}

static int choose_keys(const cli_args *args, cli_key_work *works, cli_keys_read *chosen) {
    const tk_outline *outline = works->source.outline;
    if (cli_has(args, "replay"))
        return cli_read_replay(cli_value(args, "replay"), chosen);
    if (cli_has(args, "key"))
        return draw_named_keys(args, works, chosen);
    if (outline && outline->key_template)
        return draw_template_keys(outline->key_template, chosen);
    *chosen = outline ? draw_keys(outline->keys, outline->key_count) : draw_keys(NULL, 0);
    return CLI_OK;
}

/* Marks the keys at which the subject fails, and returns how many they are. */
static size_t mark_failures(const cli_key_work *work, const cli_keys_read *chosen, bool *fails) {
    size_t failed = 0;
    tk_error first;
    const uint64_t *first_key = NULL;
    for (size_t i = 0; i < chosen->count; i++) {
        bool is_failure = cli_try_key(work, chosen->keys[i], failed ? NULL : &first) != TK_OK;
        first_key = is_failure && !failed ? &chosen->keys[i] : first_key;
        fails[i] |= is_failure;
        failed += is_failure;
    }
    if (failed)
        cli_print(stderr, "warning: %s at %zu of %zu keys, which are not timed; the first: %s\n",
                  work->expr         ? "the expression faults"
                  : work->dispatcher ? "dispatch fails"
                                     : "the rules fail",
                  failed, chosen->count, first.message);
    if (failed && !work->expr)
        cli_review(work->source.outline, first_key);
    return failed;
}

static void drop_failures(cli_key_work *works, cli_subject *subjects, size_t count, cli_keys_read *chosen) {
    bool *fails = cli_alloc(chosen->count, sizeof *fails);
    for (size_t i = 0; i < count; i++) {
        json_t *facts = subjects[i].facts;
        if (chosen->skipped_lines)
            json_object_set_new(facts, "skipped_lines", json_integer((json_int_t)chosen->skipped_lines));
        json_object_set_new(facts, "keys", json_integer((json_int_t)chosen->count));
        json_object_set_new(facts, "failed",
                            json_integer((json_int_t)mark_failures(&works[i], chosen, fails)));
    }
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++)
        if (!fails[i])
            chosen->keys[kept++] = chosen->keys[i];
    for (size_t i = 0; i < count; i++)
        json_object_set_new(subjects[i].facts, "timed", json_integer((json_int_t)kept));
    chosen->count = kept;
    free(fails);
}

static void repeat_if_short(cli_keys_read *chosen) {
    for (; chosen->count < FEWEST_KEYS_IN_PASS; chosen->count *= 2) {
        chosen->keys = cli_resize(chosen->keys, 2 * chosen->count, sizeof *chosen->keys);
        memcpy(chosen->keys + chosen->count, chosen->keys, chosen->count * sizeof *chosen->keys);
    }
}

static int measure(const cli_args *args, cli_key_work *works, cli_keys_read *chosen) {
    size_t count = args->operand_count;
    cli_subject subjects[CLI_BENCH_MOST_SUBJECTS];
    for (size_t i = 0; i < count; i++)
        subjects[i] = (cli_subject){.name = args->operands[i], .facts = json_object()};
    drop_failures(works, subjects, count, chosen);
    if (chosen->count == 0) {
        for (size_t i = 0; i < count; i++)
            json_decref(subjects[i].facts);
        return cli_fail("every key failed, so there is nothing to time; give others with --key or --replay");
    }
    uint64_t traffic = tk_fingerprint(0, chosen->keys, chosen->count * sizeof *chosen->keys);
    json_object_set_new(subjects->facts, "traffic", cli_json_key(traffic));
    repeat_if_short(chosen);
    for (size_t i = 0; i < count; i++)
        cli_add_passes(&works[i], chosen->keys, chosen->count, &subjects[i]);
    cli_time(subjects, count);
    return cli_report_bench(args, subjects, count);
}

int cli_bench_keys(const cli_args *args) {
    cli_key_work works[CLI_BENCH_MOST_SUBJECTS] = {0};
    cli_keys_read chosen = {0};
    int status = CLI_OK;
    for (size_t i = 0; status == CLI_OK && i < args->operand_count; i++)
        status = cli_open_key_work(args, args->operands[i], &works[i]);
    if (status == CLI_OK && args->operand_count > 1 && !works[0].expr != !works[1].expr)
        status =
            cli_usage_error(args, "an expression and a source have no figure in common; give two of a kind");
    if (status == CLI_OK)
        status = choose_keys(args, works, &chosen);
    if (status == CLI_OK)
        status = measure(args, works, &chosen);
    free(chosen.keys);
    for (size_t i = 0; i < args->operand_count; i++)
        cli_close_key_work(&works[i]);
    return status;
}
