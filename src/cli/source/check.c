/* tilekey check: lints files and trees. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "findings.h"
#include "loader.h"
#include "operator/call.h"
#include "prove.h"

enum { PROVE_SECONDS = 10, FILES_PER_UPDATE = 64 };

typedef struct check_run {
    const cli_args *args;
    cli_settings settings;
    cli_findings findings;
    size_t left_out;
    bool shows_progress, progress_is_shown;
    bool proves;
    const char *script; /* the Lua file that is running, or NULL */
    uint64_t prove_seconds;
    json_t *proved; /* the set of pairs that have been put to z3 */
} check_run;

/* ---- Progress and findings ---- */

static void clear_progress(check_run *run) {
    if (run->progress_is_shown)
        fputs("\r\033[K", stderr);
    run->progress_is_shown = false;
}

static bool on_file(void *context, const char *path, size_t index, size_t count) {
    check_run *run = context;
    (void)path;
    run->findings.files++;
    if (run->shows_progress && count > FILES_PER_UPDATE &&
        (index % FILES_PER_UPDATE == 0 || !run->progress_is_shown)) {
        fprintf(stderr, "\rchecking %zu of %zu files", index + 1, count);
        run->progress_is_shown = true;
    }
    return true;
}

static bool leaves_out(void *context, const char *path) {
    check_run *run = context;
    bool is_excluded = cli_settings_exclude(&run->settings, path);
    run->left_out += is_excluded;
    return is_excluded;
}

static void add_finding(check_run *run, const tk_diagnostic *given) {
    tk_diagnostic placed = *given, *diagnostic = &placed;
    if (!placed.position.file && run->script)
        placed.position = (tk_position){.file = run->script};
    clear_progress(run);
    cli_findings_add(&run->findings, diagnostic);
}

static void add_at(check_run *run, tk_position position, tk_diagnostic diagnostic) {
    diagnostic.position = position;
    add_finding(run, &diagnostic);
}

/* With --prove, what the library left undecided is reported once z3 has had its turn. */
static void on_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    check_run *run = context;
    if (!run->proves || !tk_diagnostic_is(diagnostic, TK_FINDING(UNDECIDED_OVERLAP)))
        add_finding(run, diagnostic);
}

/* ---- Proving ---- */

/* A header's rules come by once for each file that includes it. */
static bool is_news(check_run *run, tk_position position, const char *subject) {
    char *identity = cli_format("%s:%" PRIu32 " %s", position.file, position.line, subject);
    bool is_new = !json_object_get(run->proved, identity);
    json_object_set_new_nocheck(run->proved, identity, json_true());
    free(identity);
    return is_new;
}

static tk_position position_of(const tk_rule *rule, const char *path) {
    return rule->position.file ? rule->position : (tk_position){path, rule->position.line, 0};
}

static void prove_pair(check_run *run, const tk_rules *rules, tk_rule_pair pair, const char *path) {
    const tk_rule *first = tk_rules_rule(rules, pair.first), *second = tk_rules_rule(rules, pair.second);
    char *both = cli_format("the rules \"%s\" for %s and \"%s\" for %s", first->expr, first->struct_name,
                            second->expr, second->struct_name);
    if (is_news(run, position_of(second, path), both)) {
        cli_proof proof = {CLI_UNDECIDED, 0};
        tk_error error;
        bool asked = cli_prove(rules, pair, (unsigned)run->prove_seconds, &proof, &error) == TK_OK;
        char *message = proof.verdict == CLI_OVERLAP
                            ? cli_format("the key %" PRIu64 " matches both of %s", proof.witness, both)
                        : proof.verdict == CLI_APART
                            ? cli_format("z3 proves that no key matches both of %s", both)
                            : cli_format("undecided: a key may match both of %s", both);
        const tk_lint *kind = proof.verdict == CLI_OVERLAP ? TK_FINDING(RULE_CONFLICT)
                              : proof.verdict == CLI_APART ? TK_FINDING(PROVED_APART)
                                                           : TK_FINDING(UNDECIDED_OVERLAP);
        add_at(run, position_of(second, path), tk_diagnostic_of(kind, message, asked ? NULL : error.message));
        free(message);
    }
    free(both);
}

static void prove_rules(check_run *run, const tk_rules *rules, const char *path) {
    static const char too_many[] = "too many pairs of rules could overlap to put them all to z3";
    if (!run->proves || !rules)
        return;
    size_t count = 0;
    const tk_rule_pair *pairs = tk_rules_undecided(rules, &count);
    for (size_t i = 0; i < count; i++)
        prove_pair(run, rules, pairs[i], path);
    if (!tk_rules_has_more_undecided(rules))
        return;
    tk_position last = position_of(tk_rules_rule(rules, tk_rules_count(rules) - 1), path);
    if (is_news(run, last, too_many))
        add_at(run, last,
               tk_diagnostic_of(TK_FINDING(UNDECIDED_OVERLAP), too_many, "list the operator's keys"));
}

static void on_source(void *context, const tk_source *source) {
    const tk_rules *rules;
    if (tk_source_rules(source, &rules, NULL) == TK_OK)
        prove_rules(context, rules, NULL);
}

/* ---- Checking ---- */

/* Lua's messages start with "FILE:LINE: ", where a long FILE is cut at its start. */
static void add_script_failure(check_run *run, const char *path, const char *message) {
    const char *slash = strrchr(path, '/');
    char *place = cli_format("%s:", slash ? slash + 1 : path), *rest = NULL;
    const char *found = strstr(message, place);
    tk_position position = {path, found ? (uint32_t)strtoul(found + strlen(place), &rest, 10) : 0, 0};
    if (position.line && *rest == ':' && !memchr(message, '\n', (size_t)(found - message)))
        message = rest + 1 + (rest[1] == ' ');
    const char *rest_lines = strchrnul(message, '\n');
    char *first_line = cli_format("%.*s", (int)(rest_lines - message), message);
    add_at(run, position,
           tk_diagnostic_of(TK_FINDING(SCRIPT_FAILED), first_line, *rest_lines ? rest_lines + 1 : NULL));
    free(first_line);
    free(place);
}

/* The rest of a review was reported when the script made its rules. */
static void on_missing_kernel(void *run, const tk_diagnostic *diagnostic) {
    if (strcmp(diagnostic->name, TK_FINDING(NO_KERNEL)->name) == 0)
        on_diagnostic(run, diagnostic);
}

/* A script's objects check themselves as it makes them. */
static void check_script(check_run *run, const char *path) {
    cli_args args = *run->args;
    args.on_diagnostic = on_diagnostic;
    args.diagnostic_context = run;
    tk_error error = {.message = "the script offers nothing that can be checked"};
    cli_source source = {.path = run->script = path, .script_error = &error};
    run->findings.files++;
    if (cli_source_load_lua(&args, &source) == CLI_OK) {
        prove_rules(run, source.outline->rules, path);
        tk_outline_review(source.outline, NULL,
                          &(tk_options){.on_diagnostic = on_missing_kernel, .diagnostic_context = run}, NULL);
    } else {
        add_script_failure(run, path, error.message);
    }
    cli_source_close(&source);
    run->script = NULL;
}

static int check_sources(check_run *run, const char *const *paths, size_t count) {
    tk_source_options options = run->settings.options;
    options.on_diagnostic = on_diagnostic;
    options.diagnostic_context = run;
    tk_check_hooks hooks = {sizeof hooks, run, on_file, run->proves ? on_source : NULL, leaves_out};
    tk_error error;
    tk_status status = tk_check(paths, count, &options, &hooks, &error);
    clear_progress(run);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int check_operands(check_run *run) {
    const cli_args *args = run->args;
    for (size_t i = 1; i < args->operand_count; i++)
        CLI_TRY(cli_settings_cover(args, &run->settings, args->operands[i]));
    const char **sources = cli_alloc(args->operand_count, sizeof *sources);
    size_t count = 0;
    for (size_t i = 0; i < args->operand_count; i++) {
        if (!cli_has_extension(args->operands[i], ".lua"))
            sources[count++] = cli_source_path(args->operands[i]);
        else if (!leaves_out(run, args->operands[i]))
            check_script(run, args->operands[i]);
    }
    int status = check_sources(run, sources, count);
    free(sources);
    if (status == CLI_OK && run->findings.files + run->left_out == 0)
        return cli_fail("no C++ files were found; Lua files are checked only when named");
    return status;
}

/* A baseline that is being written takes the place of any other. */
static int check_against_baseline(check_run *run) {
    const char *given = cli_value(run->args, "baseline"), *written = cli_value(run->args, "write-baseline");
    const char *configured = json_string_value(json_object_get(run->settings.config, "baseline"));
    cli_baseline *baseline = &run->findings.baseline;
    int status = CLI_OK;
    if (written) {
        baseline->record = json_object();
    } else if (given || configured) {
        char *path = given || configured[0] == '/' ? cli_format("%s", given ? given : configured)
                                                   : cli_format("%s/%s", run->settings.root, configured);
        status = cli_baseline_read(baseline, path);
        free(path);
    }
    CLI_TRY(status);
    CLI_TRY(check_operands(run));
    return written ? cli_baseline_write(baseline, written) : CLI_OK;
}

/* ---- The command ---- */

/* NULL, with the reason in `why`, for a name that no finding has. */
static cli_lint_state *find_lint(check_run *run, const char *name, tk_error *why) {
    size_t index = cli_findings_lint(&run->findings, name);
    if (index < run->findings.lint_count)
        return &run->findings.lints[index];
    const char *nearest = NULL;
    for (size_t i = 0; i < run->findings.lint_count; i++)
        nearest = tk_nearer_name(name, nearest, tk_lint_at(i)->name);
    if (nearest)
        tk_error_set(why, TK_NOT_FOUND, "no diagnostic is named '%s'; did you mean %s?", name, nearest);
    else
        tk_error_set(why, TK_NOT_FOUND, "no diagnostic is named '%s'; --list shows them all", name);
    return NULL;
}

static int read_severities(check_run *run) {
    const char *name;
    json_t *value, *severities = json_object_get(run->settings.config, "severities");
    json_object_foreach(severities, name, value) {
        tk_error why;
        cli_lint_state *lint = find_lint(run, name, &why);
        if (!lint)
            return cli_fail("%s: %s", run->settings.path, why.message);
        lint->is_off = strcmp(json_string_value(value), "off") == 0;
        for (tk_severity severity = TK_NOTE; severity <= TK_ERROR; severity++)
            if (strcmp(json_string_value(value), cli_severity_name(severity)) == 0)
                *lint = (cli_lint_state){.has_severity = true, .severity = severity};
        if (!lint->is_off && !lint->has_severity)
            return cli_fail("%s: the severity of %s must be off, note, warning or error", run->settings.path,
                            name);
    }
    return CLI_OK;
}

static int disable(check_run *run, const char *name) {
    tk_error why;
    cli_lint_state *lint = find_lint(run, name, &why);
    if (lint)
        lint->is_off = true;
    return lint ? CLI_OK : cli_usage_error(run->args, "%s", why.message);
}

static int read_disabled(check_run *run) {
    int status = CLI_OK;
    const char *value;
    for (size_t at = 0; status == CLI_OK && (value = cli_next(run->args, "disable", &at));) {
        char *names = cli_format("%s", value), *rest = names;
        for (const char *name; status == CLI_OK && (name = strtok_r(rest, ", ", &rest));)
            status = disable(run, name);
        free(names);
    }
    return status;
}

static int list_lints(bool as_json) {
    json_t *list = json_array();
    const tk_lint *lint;
    for (size_t i = 0; (lint = tk_lint_at(i)); i++) {
        const char *severity = cli_severity_name(lint->severity);
        json_array_append_new(list, json_pack("{ss ss ss}", "name", lint->name, "severity", severity,
                                              "summary", lint->summary));
        if (!as_json)
            printf("%-20s %-8s %s\n", lint->name, severity, lint->summary);
    }
    if (as_json)
        return cli_print_json(list);
    json_decref(list);
    return CLI_OK;
}

static int run_check(const cli_args *args) {
    if (cli_has(args, "list"))
        return list_lints(cli_has(args, "json"));
    if (args->operand_count == 0)
        return cli_usage_error(args, "name a file or a folder to check");
    if (cli_has(args, "json") && cli_has(args, "sarif"))
        return cli_usage_error(args, "choose either --json or --sarif");
    check_run run = {.args = args,
                     .shows_progress = isatty(STDERR_FILENO),
                     .proves = cli_has(args, "prove"),
                     .prove_seconds = PROVE_SECONDS};
    if (!cli_number(args, "prove-seconds", 1, UINT16_MAX, &run.prove_seconds))
        return CLI_USAGE;
    run.proved = json_object();
    cli_findings_open(&run.findings,
                      cli_has(args, "json")    ? CLI_REPORT_JSON
                      : cli_has(args, "sarif") ? CLI_REPORT_SARIF
                                               : CLI_REPORT_TEXT,
                      &run.settings);

    int status = cli_settings_open(args, args->operands[0], &run.settings);
    if (status == CLI_OK)
        status = read_severities(&run);
    if (status == CLI_OK)
        status = read_disabled(&run);
    if (status == CLI_OK)
        status = check_against_baseline(&run);
    if (status == CLI_OK)
        status = cli_findings_print(&run.findings);
    const size_t *counts = run.findings.by_severity;
    if (status == CLI_OK && (counts[TK_ERROR] || (counts[TK_WARNING] && cli_has(args, "strict"))))
        status = CLI_FAILED;
    cli_findings_close(&run.findings);
    cli_settings_close(&run.settings);
    json_decref(run.proved);
    return status;
}

static const cli_flag flags[] = {
    {"strict", 0, NULL, "exit with 1 on warnings too"},
    {"disable", 0, "NAME[,NAME]", "switch diagnostics off"},
    {"baseline", 0, "FILE", "leave out the findings that this file lists"},
    {"write-baseline", 0, "FILE", "list all errors and warnings in this file, and accept them"},
    {"list", 0, NULL, "list the diagnostics, and check nothing"},
    CLI_FLAG_JSON,
    {"sarif", 0, NULL, "print the report as SARIF 2.1.0"},
    {"prove", 0, NULL, "ask z3 about rules whose overlap is undecided"},
    {"prove-seconds", 0, "N", "give z3 this long for each pair of rules (10)"},
    CLI_SOURCE_FLAGS,
    {0},
};

const cli_command cli_check = {
    .name = "check",
    .operands = "PATH...",
    .summary = "find faults in the templates, rules and structs of files and trees",
    .details =
        "Diagnostics go to stderr, and the summary to stdout. The exit status is 1 if there are errors.\n"
        "In a tree only C++ files are read; a Lua file is run only if it is named.\n"
        "Without --platform, a kernel that tells chips apart is read once for each.\n"
        "The comment \"// tilekey: ignore NAME\" silences a finding on its line, or alone, on the next.",
    .examples = "tilekey check ops-math\n"
                "tilekey check --strict --disable misread-key add_custom/\n"
                "tilekey check --sarif . > tilekey.sarif",
    .flags = flags,
    .max_operands = CLI_ANY_NUMBER,
    .run = run_check,
};
