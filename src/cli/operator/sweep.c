/* tilekey sweep: many cases in checked mode, with the first failure of each kind made small. */
#include "sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "meaning.h"

enum { DEFAULT_CASES = 200, MOST_CASES = 100000000, MOST_KEYS_LISTED = 20 };

/* The first failure or warning of one kind. */
typedef struct finding {
    bool is_failure;
    char *kind, *message, *command;
    uint64_t cases;
} finding;

typedef struct tally {
    const sweep_space *space;
    sweep_case *current;
    uint64_t verdicts[SWEEP_FAILED + 1];
    char *first_refusal;
    finding *findings;
    size_t finding_count;
    uint64_t *reached; /* ascending */
    size_t reached_count;
} tally;

/* ---- Counting ---- */

/* Counts one more of this kind. Gives a new entry to fill in if it is the first, and otherwise NULL. */
static finding *count_finding(tally *t, bool is_failure, const char *kind) {
    for (size_t i = 0; i < t->finding_count; i++)
        if (t->findings[i].is_failure == is_failure && strcmp(t->findings[i].kind, kind) == 0) {
            t->findings[i].cases++;
            return NULL;
        }
    t->findings = cli_resize(t->findings, ++t->finding_count, sizeof *t->findings);
    finding *added = &t->findings[t->finding_count - 1];
    *added = (finding){.is_failure = is_failure, .kind = cli_format("%s", kind), .cases = 1};
    return added;
}

static void note_warning(void *context, const tk_diagnostic *warning) {
    tally *t = context;
    finding *first = count_finding(t, false, warning->name ? warning->name : "warning");
    if (!first)
        return;
    char text[sizeof(tk_error)];
    tk_diagnostic_format(warning, text, sizeof text);
    first->message = cli_format("%s", text);
    first->command = sweep_repeat_command(t->space, t->current);
}

static size_t place_of_key(const tally *t, uint64_t key) {
    size_t place = 0;
    while (place < t->reached_count && t->reached[place] < key)
        place++;
    return place;
}

static bool was_reached(const tally *t, uint64_t key) {
    size_t place = place_of_key(t, key);
    return place < t->reached_count && t->reached[place] == key;
}

static void note_key(tally *t, uint64_t key) {
    if (was_reached(t, key))
        return;
    size_t place = place_of_key(t, key);
    t->reached = cli_resize(t->reached, t->reached_count + 1, sizeof *t->reached);
    memmove(t->reached + place + 1, t->reached + place, (t->reached_count++ - place) * sizeof *t->reached);
    t->reached[place] = key;
}

static void run_case(const sweep_bench *bench, uint64_t seed, tally *t) {
    sweep_result result = {.verdict = SWEEP_REFUSED};
    if (sweep_draw_case(t->space, seed, t->current))
        sweep_try(bench, t->current, &result);
    else
        tk_error_set(&result.error, TK_MISMATCH, "the first input takes none of the dtypes of --dtype");
    t->verdicts[result.verdict]++;
    if (result.launched)
        note_key(t, result.key);
    if (result.verdict == SWEEP_REFUSED && !t->first_refusal)
        t->first_refusal = cli_format("%s", result.error.message);

    finding *first = result.verdict == SWEEP_FAILED ? count_finding(t, true, result.kind) : NULL;
    if (first) {
        sweep_shrink(bench, t->current, &result);
        first->message = cli_format("%s", result.error.message);
        first->command = sweep_repeat_command(t->space, t->current);
    }
}

/* ---- Keys that were never reached ---- */

typedef struct coverage {
    uint64_t declared, unreached;
    uint64_t listed[MOST_KEYS_LISTED]; /* the lowest of the unreached */
    size_t listed_count;
} coverage;

static void list_if_unreached(const tally *t, uint64_t key, coverage *c) {
    if (c->listed_count < MOST_KEYS_LISTED && !was_reached(t, key))
        c->listed[c->listed_count++] = key;
}

static tk_status measure_coverage(const tally *t, coverage *c, tk_error *error) {
    const tk_template *tpl = tk_op_template(t->space->op);
    if (!tpl) {
        size_t count;
        const uint64_t *keys = tk_op_keys(t->space->op, &count);
        *c = (coverage){.declared = count};
        for (size_t i = 0; i < count; i++) {
            c->unreached += !was_reached(t, keys[i]);
            list_if_unreached(t, keys[i], c);
        }
        return TK_OK;
    }
    /* A template may have too many keys to walk, but planning gives none that it lacks. */
    *c = (coverage){.declared = tk_template_key_count(tpl),
                    .unreached = tk_template_key_count(tpl) - t->reached_count};
    tk_keys *cursor = NULL;
    tk_status status = tk_keys_new(tpl, NULL, &cursor, error);
    for (uint64_t key; status == TK_OK && c->listed_count < MOST_KEYS_LISTED && tk_keys_next(cursor, &key);)
        list_if_unreached(t, key, c);
    tk_keys_free(cursor);
    return status;
}

/* ---- Reporting ---- */

static void print_key(const tk_op *op, uint64_t key) {
    const tk_template *tpl = tk_op_template(op);
    printf("  %" PRIu64, key);
    for (size_t i = 0; tpl && i < tk_template_param_count(tpl); i++) {
        char *value = cli_param_text(tpl, i, key);
        cli_print(stdout, "%s%s=%s", i ? " " : "  ", tk_template_param(tpl, i)->name, value);
        free(value);
    }
    putchar('\n');
}

static void print_coverage(const tally *t, const coverage *c) {
    if (c->declared == 0) {
        printf("keys: %zu reached; the operator lists none\n", t->reached_count);
        return;
    }
    printf("keys: %" PRIu64 " of %" PRIu64 " reached%s\n", c->declared - c->unreached, c->declared,
           c->unreached ? "; never reached:" : "");
    for (size_t i = 0; i < c->listed_count; i++)
        print_key(t->space->op, c->listed[i]);
    if (c->unreached > c->listed_count)
        printf("  and %" PRIu64 " more\n", c->unreached - c->listed_count);
}

static void print_report(const tally *t, const coverage *c) {
    for (size_t i = 0; i < t->finding_count; i++) {
        const finding *f = &t->findings[i];
        cli_print(stdout, "%s: %s, in %" PRIu64 " case%s\n%s\nrepeat: %s\n\n",
                  f->is_failure ? "failure" : "warning", f->kind, f->cases, f->cases == 1 ? "" : "s",
                  f->message, f->command);
    }
    const char *reference = cli_value(t->space->args, "against");
    cli_print(stdout, "%s %s%s: %" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64 " refused\n",
              tk_op_name(t->space->op), reference ? "against " : "with no reference",
              reference ? reference : "", t->verdicts[SWEEP_PASSED], t->verdicts[SWEEP_FAILED],
              t->verdicts[SWEEP_REFUSED]);
    if (t->first_refusal)
        cli_print(stdout, "first refusal: %.*s\n", (int)strcspn(t->first_refusal, "\n"), t->first_refusal);
    print_coverage(t, c);
}

static json_t *json_keys(const uint64_t *keys, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cli_json_key(keys[i]));
    return list;
}

static json_t *json_report(const tally *t, const coverage *c) {
    json_t *failures = json_array(), *warnings = json_array();
    for (size_t i = 0; i < t->finding_count; i++) {
        const finding *f = &t->findings[i];
        json_array_append_new(f->is_failure ? failures : warnings,
                              json_pack("{so so so so}", "kind", cli_json_text(f->kind), "cases",
                                        cli_json_number(f->cases), "message", cli_json_text(f->message),
                                        "repeat", cli_json_text(f->command)));
    }
    json_t *keys =
        json_pack("{so so so so}", "declared", cli_json_number(c->declared), "reached",
                  json_keys(t->reached, t->reached_count), "unreached_count", cli_json_number(c->unreached),
                  "unreached", json_keys(c->listed, c->listed_count));
    return json_pack(
        "{so so so so so so so so so}", "op", cli_json_text(tk_op_name(t->space->op)), "against",
        cli_json_text(cli_value(t->space->args, "against")), "passed",
        cli_json_number(t->verdicts[SWEEP_PASSED]), "failed", cli_json_number(t->verdicts[SWEEP_FAILED]),
        "refused", cli_json_number(t->verdicts[SWEEP_REFUSED]), "first_refusal",
        cli_json_text(t->first_refusal), "failures", failures, "warnings", warnings, "keys", keys);
}

static int report(const tally *t) {
    coverage c;
    tk_error error;
    if (measure_coverage(t, &c, &error) != TK_OK)
        return cli_fail_with(&error);
    if (cli_has(t->space->args, "json"))
        CLI_TRY(cli_print_json(json_report(t, &c)));
    else
        print_report(t, &c);
    if (t->verdicts[SWEEP_PASSED] + t->verdicts[SWEEP_FAILED] == 0)
        return cli_fail("every case was refused, so nothing was tested: %s\n"
                        "note: say what the operator needs, as in --in x=MxN --in gamma=N --attr dim=0",
                        t->first_refusal);
    return t->verdicts[SWEEP_FAILED] ? CLI_FAILED : CLI_OK;
}

/* ---- The command ---- */

static int run_cases(sweep_bench *bench) {
    uint64_t cases = DEFAULT_CASES, seed = 1;
    if (!cli_number(bench->space->args, "cases", 1, MOST_CASES, &cases) ||
        !cli_number(bench->space->args, "seed", 0, UINT64_MAX, &seed))
        return CLI_USAGE;
    if (!tk_op_kernel(bench->space->op, 0))
        return cli_fail("%s is only a prototype: it has no kernel to sweep", tk_op_name(bench->space->op));

    tally t = {.space = bench->space, .current = cli_alloc(1, sizeof *t.current)};
    bench->on_warning = note_warning;
    bench->warning_context = &t;
    bool on_terminal = isatty(STDERR_FILENO);
    for (uint64_t i = 0; i < cases; i++) {
        if (on_terminal)
            fprintf(stderr, "\rcase %" PRIu64 " of %" PRIu64 ", %" PRIu64 " failed", i + 1, cases,
                    t.verdicts[SWEEP_FAILED]);
        run_case(bench, seed + i, &t);
    }
    if (on_terminal)
        fputs("\r\033[K", stderr);
    int status = report(&t);

    for (size_t i = 0; i < t.finding_count; i++) {
        free(t.findings[i].kind);
        free(t.findings[i].message);
        free(t.findings[i].command);
    }
    free(t.findings);
    free(t.first_refusal);
    free(t.reached);
    free(t.current);
    return status;
}

static int sweep_operator(cli_operators *operators) {
    sweep_space space;
    sweep_bench bench = {0};
    int status = sweep_read_space(operators->args, operators->op, &space);
    if (status == CLI_OK)
        status = sweep_open_bench(operators, &space, &bench);
    if (status == CLI_OK)
        status = run_cases(&bench);
    sweep_close_bench(&bench);
    sweep_free_space(&space);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_operators(args, sweep_operator);
}

static const cli_flag flags[] = {
    {"against", 0, "OP|FILE.lua", "the reference: an operator, or a script that returns a function"},
    {"cases", 0, "N", "how many cases (default 200)"},
    {"seed", 0, "N", "the seed of the first case (default 1)"},
    {"in", 0, "NAME=PATTERN", "fix an input's dtype, shape or format, as in float16:MxN"},
    {"attr", 0, "NAME=VALUE", "set an attribute; a NAME that repeats takes each of its values"},
    {"dtype", 0, "DTYPES", "only these for the first input, as in float16,int32"},
    {"platform", 0, "NAME", "a chip, or 'all'; may repeat (default: those of the 910B family)"},
    {"deterministic", 0, NULL, "keep the switch on (default: it varies, if the operator supports it)"},
    {"tile", 0, "N", "the elements in the operator's tile (default: powers of two are tried)"},
    {"max-elements", 0, "N", "the size of the largest input (default 262144)"},
    {"range", 0, "[NAME=]LOW,HIGH", "the values of all inputs, or one's (default -4,4; integers -100,100)"},
    CLI_TOLERANCE_FLAGS,
    CLI_FLAG_JSON,
    CLI_LOAD_FLAGS,
    {0},
};

const cli_command cli_sweep = {
    .name = "sweep",
    .operands = "OP",
    .summary = "run an operator in checked mode over many shapes, dtypes and platforms",
    .details =
        "All inputs get one shape unless --in says otherwise. In a pattern, each capital letter is a length\n"
        "that varies. The first failure of each kind is shrunk, and shown with the command that repeats it.\n"
        "The report ends with the keys that no case reached. Exits with 1 if a case fails, or none could run.",
    .examples =
        "tilekey sweep AddCustom --load add.lua --against Add\n"
        "tilekey sweep MyNorm --load norm.lua --against golden.lua --in x=MxN --in gamma=N --platform all",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
