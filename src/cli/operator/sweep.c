/* tilekey sweep: many cases in checked mode, with the first failure of each kind made small. */
#include "sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilekey/findings.h>

#include "golden.h"
#include "lua/analysis/reference.h"
#include "meaning.h"
#include "sweep_worker.h"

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

static void print_coverage(const tk_op *op, const tk_sweep_report *report) {
    if (report->declared_count == 0) {
        printf("keys: %zu reached; the operator lists none\n", report->reached_count);
        return;
    }
    printf("keys: %" PRIu64 " of %" PRIu64 " reached%s\n", report->declared_count - report->unreached_count,
           report->declared_count, report->unreached_count ? "; never reached:" : "");
    for (size_t i = 0; i < report->unreached_listed; i++)
        print_key(op, report->unreached[i]);
    if (report->unreached_count > report->unreached_listed)
        printf("  and %" PRIu64 " more\n", report->unreached_count - report->unreached_listed);
}

static void print_report(const cli_sweep_flags *flags, const tk_sweep_report *report) {
    for (size_t i = 0; i < report->finding_count; i++) {
        const tk_sweep_finding *f = report->findings[i];
        char *command = cli_repeat_command(flags, f);
        cli_print(stdout, "%s: %s, in %" PRIu64 " case%s\n%s\nrepeat: %s\n\n",
                  f->is_failure ? "failure" : "warning", f->kind, f->cases, f->cases == 1 ? "" : "s",
                  f->message, command);
        if (!flags->options.plan_only && strcmp(f->kind, TK_FINDING(TIMEOUT)->name) == 0)
            puts("The sweep ended at that timeout.\n");
        free(command);
    }
    const char *reference = cli_value(flags->args, "against"), *refusal = report->first_refusal;
    const char *manner = flags->options.plan_only ? ", planned only"
                         : reference              ? " against "
                                                  : " with no reference";
    cli_print(stdout, "%s%s%s: %" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64 " refused\n",
              tk_op_name(flags->op), manner, reference ? reference : "", report->passed, report->failed,
              report->refused);
    if (report->uncompared)
        cli_print(stdout, "never compared, and so not passed: %s\n", report->uncompared);
    if (refusal)
        cli_print(stdout, "first refusal: %.*s\n", (int)strcspn(refusal, "\n"), refusal);
    print_coverage(flags->op, report);
}

static json_t *json_keys(const uint64_t *keys, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cli_json_key(keys[i]));
    return list;
}

static json_t *json_report(const cli_sweep_flags *flags, const tk_sweep_report *report) {
    json_t *failures = json_array(), *warnings = json_array();
    for (size_t i = 0; i < report->finding_count; i++) {
        const tk_sweep_finding *f = report->findings[i];
        char *command = cli_repeat_command(flags, f);
        json_array_append_new(f->is_failure ? failures : warnings,
                              json_pack("{so so so so}", "kind", cli_json_text(f->kind), "cases",
                                        cli_json_number(f->cases), "message", cli_json_text(f->message),
                                        "repeat", cli_json_text(command)));
        free(command);
    }
    json_t *keys = json_pack("{so so so so}", "declared", cli_json_number(report->declared_count), "reached",
                             json_keys(report->reached, report->reached_count), "unreached_count",
                             cli_json_number(report->unreached_count), "unreached",
                             json_keys(report->unreached, report->unreached_listed));
    return json_pack("{so so so so so so so so so so}", "op", cli_json_text(tk_op_name(flags->op)), "against",
                     cli_json_text(cli_value(flags->args, "against")), "passed",
                     cli_json_number(report->passed), "failed", cli_json_number(report->failed), "refused",
                     cli_json_number(report->refused), "first_refusal", cli_json_text(report->first_refusal),
                     "failures", failures, "warnings", warnings, "keys", keys, "uncompared",
                     cli_json_text(report->uncompared));
}

static int conclude(const cli_sweep_flags *flags, const tk_sweep_report *report) {
    if (cli_has(flags->args, "json"))
        CLI_TRY(cli_print_json(json_report(flags, report)));
    else
        print_report(flags, report);
    if (report->passed + report->failed + report->refused == 0)
        return cli_fail("every case was given up, so nothing was tested");
    if (report->passed + report->failed == 0)
        return cli_fail(
            "every case was refused, so nothing was tested: %s\n"
            "note: say what the operator needs, as in --in x=MxN --in gamma=N --attr dim=0%s",
            report->first_refusal,
            flags->options.plan_only
                ? "; --out y=MxN describes an output, and --range axis=0,1 gives values that planning reads"
                : "");
    return report->failed ? CLI_FAILED : CLI_OK;
}

/* ---- The command ---- */

typedef struct watcher {
    tk_lua_reference script; /* first, for tk_lua_run_reference */
    cli_golden *golden;
    bool on_terminal;
    uint64_t shown;
    cli_worker worker;
} watcher;

/* Each step of a script has the whole budget of instructions. */
static bool proceed(void *context, const tk_sweep_report *so_far) {
    watcher *watching = context;
    uint64_t number = so_far->passed + so_far->failed + so_far->refused + 1;
    if (watching->script.L)
        tk_lua_refill(watching->script.L);
    if (watching->on_terminal && number > watching->shown)
        fprintf(stderr, "\rcase %" PRIu64 ", %" PRIu64 " failed", number, so_far->failed);
    watching->shown = number;
    return true;
}

static tk_status isolate(void *context, const tk_sweep_job *job, tk_error *error) {
    return cli_worker_run(&((watcher *)context)->worker, job, error);
}

static tk_status ask_golden(void *context, const tk_tiling *tiling, tk_tensor *const *inputs,
                            tk_tensor **outputs, size_t *count, tk_error *error) {
    return cli_golden_run(((watcher *)context)->golden, tiling, inputs, outputs, count, error);
}

static int open_reference(cli_operators *operators, const char *name, cli_golden *golden,
                          tk_sweep_options *options) {
    tk_error error;
    if (cli_has_extension(name, ".py")) {
        if (cli_has(operators->args, "restricted"))
            return cli_usage_error(operators->args, "--restricted cannot confine %s", name);
        options->reference_fn = ask_golden;
        return cli_golden_open(golden, name, operators->op, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
    }
    if (!cli_has_extension(name, ".lua"))
        return tk_registry_get_op(operators->registry, name, (tk_op **)&options->reference, &error) == TK_OK
                   ? CLI_OK
                   : cli_fail_with(&error);
    CLI_TRY(cli_run_script(operators, name));
    lua_settop(operators->lua, 1);
    options->reference_fn = tk_lua_run_reference;
    return lua_isfunction(operators->lua, 1)
               ? CLI_OK
               : cli_fail("%s must return a function from the inputs to the outputs", name);
}

static int run_cases(cli_operators *operators, cli_sweep_flags *flags, cli_golden *golden) {
    const char *reference = cli_value(operators->args, "against");
    if (reference)
        CLI_TRY(open_reference(operators, reference, golden, &flags->options));
    watcher watching = {.script = {operators->lua, 1},
                        .golden = golden,
                        .on_terminal = isatty(STDERR_FILENO),
                        .worker = cli_worker_new()};
    tk_sweep_options options = flags->options;
    options.allocator = operators->lua ? tk_lua_library_options(operators->lua)->allocator : NULL;
    options.proceed = proceed;
    options.isolate = operators->folder ? isolate : NULL;
    options.context = &watching;
    tk_sweep_report *report = NULL;
    tk_error error;
    tk_status swept = tk_sweep(flags->op, &options, &report, &error);
    cli_worker_stop(&watching.worker);
    if (watching.on_terminal)
        fputs("\r\033[K", stderr);
    int status = swept == TK_OK ? conclude(flags, report) : cli_fail_with(&error);
    tk_sweep_report_free(report);
    return status;
}

static int sweep_operator(cli_operators *operators) {
    cli_sweep_flags flags;
    cli_golden golden = {0};
    int status = cli_read_sweep(operators->args, operators->op, &flags);
    if (status == CLI_OK)
        status = run_cases(operators, &flags, &golden);
    cli_golden_close(&golden);
    tk_op_free((tk_op *)flags.options.reference);
    cli_free_sweep(&flags);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_operators(args, sweep_operator);
}

static const cli_flag flags[] = {
    {"against", 0, "OP|FILE",
     "the reference: an operator, a Lua script that returns a function, or a golden.py"},
    {"plan-only", 0, NULL, "only plan, with no tensors, and so with lengths past 2^32"},
    {"cases", 0, "N", "how many cases (default 200; 5000 with --plan-only)"},
    {"seed", 0, "N", "the seed of the first case (default 1)"},
    {"in", 0, "NAME=PATTERN", "fix an input's dtype, shape or format, as in float16:MxN"},
    {"out", 0, "NAME=PATTERN", "describe an output, in place of inference"},
    {"attr", 0, "NAME=VALUE", "set an attribute; a NAME that repeats takes each of its values"},
    {"dtype", 0, "DTYPES", "only these for the first input, as in float16,int32"},
    {"platform", 0, "NAME", "a chip, or 'all'; may repeat (default: those of the 910B family)"},
    {"deterministic", 0, NULL, "keep the switch on (default: it varies, if the operator supports it)"},
    CLI_FLAG_AUTO_SYNC,
    {"tile", 0, "N", "the elements in the operator's tile (default: powers of two are tried)"},
    {"max-elements", 0, "N", "the size of the largest input (default 262144; 2^35 with --plan-only)"},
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
        "All inputs get one shape unless --in says otherwise; later ones are also tried as one row of the\n"
        "first, if the operator takes that. In a pattern, each capital letter is a length that varies.\n"
        "The first failure of each kind is shrunk, and shown with the command that repeats it.\n"
        "With --plan-only, shapes that have no letters are one good call, whose lengths vary and stay equal.\n"
        "The report ends with the keys that no case reached. Exits with 1 if a case fails, or none could run.",
    .examples =
        "tilekey sweep AddCustom --load add.lua --against Add\n"
        "tilekey sweep MyNorm --load norm.lua --against golden.lua --in x=MxN --in gamma=N --platform all\n"
        "tilekey sweep ops-nn/norm/rms_norm --plan-only --in x=float16:8x4096 --in gamma=float16:4096",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
