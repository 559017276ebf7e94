#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tilekey/findings.h>

#include "sweep.h"

/* ---- Reading ---- */

static int read_patterns(cli_sweep_flags *flags, const char *flag, bool are_outputs) {
    cli_pairs words;
    int status = cli_read_pairs(flags->args, flag, &words);
    if (status == CLI_OK && flags->options.input_count + words.count > TK_OP_MAX_OPERANDS)
        status = cli_usage_error(flags->args, "--%s may be given at most %d times", flag, TK_OP_MAX_OPERANDS);
    for (size_t i = 0; status == CLI_OK && i < words.count; i++) {
        tk_sweep_input *input = &flags->inputs[flags->options.input_count++];
        tk_error error;
        if (!cli_find_operand(flags->op, are_outputs, words.items[i].name, &input->operand))
            status = CLI_FAILED;
        else if (tk_sweep_input_parse(words.items[i].value, input, &error) != TK_OK)
            status = cli_fail("--%s %s: %s", flag, words.items[i].name, error.message);
        input->operand += are_outputs ? tk_op_input_count(flags->op) : 0;
    }
    cli_free_pairs(&words);
    return status;
}

static int read_tensors(cli_sweep_flags *flags) {
    flags->options.inputs = flags->inputs = cli_alloc(flags->args->flag_count, sizeof *flags->inputs);
    CLI_TRY(read_patterns(flags, "in", false));
    return read_patterns(flags, "out", true);
}

static int read_attrs(cli_sweep_flags *flags) {
    const cli_pairs *words = &flags->attr_words;
    CLI_TRY(cli_read_pairs(flags->args, "attr", &flags->attr_words));
    flags->options.attrs = flags->attrs = cli_alloc(words->count, sizeof *flags->attrs);
    flags->options.attr_count = words->count;
    for (size_t i = 0; i < words->count; i++)
        flags->attrs[i] = (tk_attr)TK_TEXT_ATTR(words->items[i].name, words->items[i].value);
    return CLI_OK;
}

static int add_platform(cli_sweep_flags *flags, const char *word) {
    size_t last = flags->options.platform_count++;
    flags->options.platforms = flags->platforms =
        cli_resize(flags->platforms, last + 1, sizeof *flags->platforms);
    flags->platform_words = cli_resize(flags->platform_words, last + 1, sizeof *flags->platform_words);
    flags->platform_words[last] = word;
    return cli_parse_platform(word, &flags->platforms[last]);
}

static int add_named_platforms(cli_sweep_flags *flags, bool of_every_family) {
    for (size_t i = 0; tk_sweep_platform_at(i, of_every_family); i++)
        CLI_TRY(add_platform(flags, tk_sweep_platform_at(i, of_every_family)->name));
    return CLI_OK;
}

static int read_platforms(cli_sweep_flags *flags) {
    const char *word;
    for (size_t at = 0; (word = cli_next(flags->args, "platform", &at));)
        CLI_TRY(strcmp(word, "all") == 0 ? add_named_platforms(flags, true) : add_platform(flags, word));
    return flags->platforms ? CLI_OK : add_named_platforms(flags, false);
}

static int read_range(cli_sweep_flags *flags, const char *word) {
    const char *equals = strchr(word, '='), *numbers = equals ? equals + 1 : word;
    tk_sweep_range range = {.operand = TK_SWEEP_EVERY_INPUT};
    char *comma, *end = NULL;
    range.low = strtod(numbers, &comma);
    if (comma > numbers && *comma == ',')
        range.high = strtod(comma + 1, &end);
    if (!end || end == comma + 1 || *end ||
        !(range.low <= range.high && fabs(range.low) < 0x1p53 && fabs(range.high) < 0x1p53))
        return cli_usage_error(flags->args,
                               "--range takes [NAME=]LOW,HIGH, such as -1,1 or indices=0,7, not '%s'", word);

    char *name = equals ? cli_format("%.*s", (int)(equals - word), word) : NULL;
    bool found = !name || cli_find_operand(flags->op, false, name, &range.operand);
    free(name);
    flags->options.ranges = flags->ranges =
        cli_resize(flags->ranges, flags->options.range_count + 1, sizeof range);
    flags->ranges[flags->options.range_count++] = range;
    return found ? CLI_OK : CLI_FAILED;
}

int cli_read_sweep(const cli_args *args, const tk_op *op, cli_sweep_flags *flags) {
    *flags = (cli_sweep_flags){.args = args, .op = op, .options = TK_SWEEP_OPTIONS_INIT};
    tk_sweep_options *options = &flags->options;
    options->seed = 1;
    options->deterministic = cli_has(args, "deterministic");
    options->plan_only = cli_has(args, "plan-only");
    options->tolerance = &flags->tolerance;
    if (!cli_number(args, "tile", 1, UINT32_MAX, &options->tile) ||
        !cli_number(args, "max-elements", 1, options->plan_only ? INT64_MAX : UINT32_MAX,
                    &options->max_elements) ||
        !cli_number(args, "cases", 1, TK_SWEEP_MAX_CASES, &options->cases) ||
        !cli_number(args, "seed", 0, UINT64_MAX, &options->seed))
        return CLI_USAGE;
    CLI_TRY(cli_read_auto_sync(args, &options->auto_sync));
    CLI_TRY(read_tensors(flags));
    CLI_TRY(read_platforms(flags));
    CLI_TRY(read_attrs(flags));

    const char *word;
    for (size_t at = 0; (word = cli_next(args, "range", &at));)
        CLI_TRY(read_range(flags, word));
    for (size_t at = 0; (word = cli_next(args, "dtype", &at));) {
        tk_dtype_set set;
        tk_error error;
        if (tk_dtype_set_parse(word, &set, &error) != TK_OK)
            return cli_fail_with(&error);
        options->dtypes |= set;
    }
    return cli_read_tolerance(args, &flags->tolerance);
}

void cli_free_sweep(cli_sweep_flags *flags) {
    free(flags->inputs);
    free(flags->platforms);
    free(flags->platform_words);
    cli_free_pairs(&flags->attr_words);
    free(flags->attrs);
    free(flags->ranges);
}

/* ---- Writing ---- */

/* Frees `value`, which is NULL for a switch. */
static void add_flag(char **command, const char *flag, char *value) {
    cli_append(command, " ", "--%s", flag);
    if (value)
        cli_append_word(command, value);
    free(value);
}

static void add_tensor(char **command, const tk_op *op, const tk_sweep_input *input, const double *values) {
    char *word = cli_format("%s=%s:%s", tk_op_operand(op, NULL, input->operand)->name,
                            tk_dtype_name(input->dtype), input->shape.rank ? "" : "scalar");
    for (size_t axis = 0; axis < input->shape.rank; axis++)
        cli_append(&word, "", "%s%" PRId64, axis ? "x" : "", input->shape.dims[axis]);
    if (input->has_format)
        cli_append(&word, ":", "%s", tk_format_name(input->format));
    if (values)
        cli_append(&word, "", "=");
    for (size_t i = 0; values && i < tk_shape_count(&input->shape); i++)
        cli_append(&word, i ? "," : "", "%.17g", values[i]);
    add_flag(command, input->operand < tk_op_input_count(op) ? "in" : "out", word);
}

static void add_attr(char **command, const tk_attr *attr) {
    char text[4096];
    add_flag(command, "attr",
             cli_format("%s=%s", attr->name,
                        attr->kind == TK_ATTR_TEXT ? attr->string : tk_attr_text(attr, text, sizeof text)));
}

/* A plan takes, of a sweep's flags, only those that find the operator and limit it. */
static bool is_repeated(const char *flag, bool in_plan) {
    static const char *const deciding[] = {"in",   "out",          "attr", "platform", "dtype",
                                           "tile", "max-elements", "seed", "cases",    "json"};
    static const cli_flag loading[] = {CLI_LOAD_FLAGS};
    for (size_t i = 0; in_plan && i < sizeof loading / sizeof loading[0]; i++)
        if (strcmp(flag, loading[i].name) == 0)
            return true;
    for (size_t i = 0; i < sizeof deciding / sizeof deciding[0]; i++)
        if (strcmp(flag, deciding[i]) == 0)
            return false;
    return !in_plan;
}

char *cli_repeat_command(const cli_sweep_flags *flags, const tk_sweep_finding *finding) {
    const tk_sweep_case *tried = &finding->example;
    bool is_plan = flags->options.plan_only;
    char *command = cli_format("tilekey %s", is_plan ? "plan" : "sweep");
    cli_append_word(&command, flags->args->operands[0]);
    for (size_t i = 0; i < flags->args->flag_count; i++) {
        const cli_given *given = &flags->args->flags[i];
        if (is_repeated(given->flag->name, is_plan))
            add_flag(&command, given->flag->name, given->flag->value ? cli_format("%s", given->value) : NULL);
    }
    for (size_t i = 0; i < tried->input_count; i++)
        add_tensor(&command, flags->op, &tried->inputs[i], tried->values ? tried->values[i] : NULL);
    for (size_t i = 0; i < tried->attr_count; i++)
        add_attr(&command, &tried->attrs[i]);
    add_flag(&command, "platform", cli_format("%s", flags->platform_words[tried->platform]));
    if (!is_plan)
        cli_append(&command, " ", "--seed %" PRIu64 " --cases 1", tried->seed);
    if (is_plan && tried->deterministic)
        add_flag(&command, "deterministic", NULL);
    if (is_plan && strcmp(finding->kind, TK_FINDING(SIGNED_OVERFLOW)->name) == 0)
        add_flag(&command, "checked", NULL);
    return command;
}
