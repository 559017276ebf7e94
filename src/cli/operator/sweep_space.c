/* The flags of a sweep: read into the space of cases, and written back for one case. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "meaning.h"
#include "sweep.h"

enum { DEFAULT_MAX_ELEMENTS = 1 << 18 };

/* ---- Reading ---- */

/* A shape whose dimensions may be capital letters, such as Mx16xN. False if `text` has another form. */
static bool parse_lettered_shape(const char *text, tk_shape *shape) {
    *shape = (tk_shape){0};
    do {
        char *end = (char *)text + 1;
        if (shape->rank == TK_SHAPE_MAX_RANK ||
            !(isupper((unsigned char)*text) || isdigit((unsigned char)*text)))
            return false;
        shape->dims[shape->rank++] =
            isupper((unsigned char)*text) ? 'A' - 1 - *text : strtoll(text, &end, 10);
        text = end;
    } while ((*text == 'x' || *text == ',') && text++);
    return *text == '\0';
}

static tk_status parse_pattern(char *text, sweep_input *pattern, tk_error *error) {
    for (char *part; (part = strsep(&text, ":"));) {
        tk_shape shape;
        if (tk_dtype_parse(part, &pattern->dtype, NULL) == TK_OK)
            continue;
        if (tk_format_parse(part, &pattern->format, NULL) == TK_OK) {
            pattern->has_format = true;
        } else if (!pattern->has_shape &&
                   (tk_shape_parse(part, &shape, NULL) == TK_OK || parse_lettered_shape(part, &shape))) {
            pattern->has_shape = true;
            pattern->shape = shape;
        } else {
            return tk_error_set(error, TK_SYNTAX,
                                "cannot read '%s'; write DTYPE:SHAPE:FORMAT or any of them, such as "
                                "float16:Mx16xN, where each capital letter is a length that varies",
                                part);
        }
    }
    return TK_OK;
}

static int read_patterns(sweep_space *space) {
    cli_pairs words;
    int status = cli_read_pairs(space->args, "in", &words);
    if (status == CLI_OK && words.count > TK_OP_MAX_OPERANDS)
        status = cli_usage_error(space->args, "--in may be given at most %d times", TK_OP_MAX_OPERANDS);
    space->patterns = cli_alloc(words.count, sizeof *space->patterns);
    for (size_t i = 0; status == CLI_OK && i < words.count; i++) {
        sweep_input *pattern = &space->patterns[space->pattern_count++];
        pattern->dtype = TK_DTYPE_UNDEFINED;
        tk_error error;
        if (!cli_find_operand(space->op, false, words.items[i].name, &pattern->operand))
            status = CLI_FAILED;
        else if (parse_pattern(words.items[i].value, pattern, &error) != TK_OK)
            status = cli_fail("--in %s: %s", words.items[i].name, error.message);
    }
    cli_free_pairs(&words);
    return status;
}

static int add_platform(sweep_space *space, const char *word) {
    space->platforms = cli_resize(space->platforms, ++space->platform_count, sizeof *space->platforms);
    sweep_platform *added = &space->platforms[space->platform_count - 1];
    added->word = word;
    return cli_parse_platform(word, &added->platform);
}

/* Of chips that a tiling function cannot tell apart, only the first. */
static int add_named_platforms(sweep_space *space, bool of_every_family) {
    const tk_platform *named;
    for (size_t i = 0; (named = tk_platform_at(i)); i++) {
        bool wanted = of_every_family || named->family == tk_platform_default()->family;
        for (size_t j = 0; j < space->platform_count; j++) {
            const tk_platform *added = &space->platforms[j].platform;
            wanted &= added->family != named->family || added->vector_cores != named->vector_cores ||
                      added->ub_size != named->ub_size;
        }
        if (wanted)
            CLI_TRY(add_platform(space, named->name));
    }
    return CLI_OK;
}

static int read_platforms(sweep_space *space) {
    const char *word;
    for (size_t at = 0; (word = cli_next(space->args, "platform", &at));)
        CLI_TRY(strcmp(word, "all") == 0 ? add_named_platforms(space, true) : add_platform(space, word));
    return space->platform_count ? CLI_OK : add_named_platforms(space, false);
}

static int read_range(sweep_space *space, const char *word) {
    const char *equals = strchr(word, '='), *numbers = equals ? equals + 1 : word;
    sweep_range range = {.given = true};
    char *comma, *end = NULL;
    range.low = strtod(numbers, &comma);
    if (comma > numbers && *comma == ',')
        range.high = strtod(comma + 1, &end);
    if (!end || end == comma + 1 || *end ||
        !(range.low <= range.high && fabs(range.low) < 0x1p53 && fabs(range.high) < 0x1p53))
        return cli_usage_error(space->args,
                               "--range takes [NAME=]LOW,HIGH, such as -1,1 or indices=0,7, not '%s'", word);

    size_t first = 0, last = TK_OP_MAX_OPERANDS - 1;
    if (equals) {
        char *name = cli_format("%.*s", (int)(equals - word), word);
        bool found = cli_find_operand(space->op, false, name, &first);
        free(name);
        if (!found)
            return CLI_FAILED;
        last = first;
    }
    for (size_t i = first; i <= last; i++)
        if (equals || !space->ranges[i].given)
            space->ranges[i] = range;
    return CLI_OK;
}

int sweep_read_space(const cli_args *args, const tk_op *op, sweep_space *space) {
    *space = (sweep_space){.args = args, .op = op, .max_elements = DEFAULT_MAX_ELEMENTS};
    if (!cli_number(args, "tile", 1, UINT32_MAX, &space->tile) ||
        !cli_number(args, "max-elements", 1, UINT32_MAX, &space->max_elements))
        return CLI_USAGE;
    CLI_TRY(read_patterns(space));
    CLI_TRY(read_platforms(space));
    CLI_TRY(cli_read_pairs(args, "attr", &space->attrs));

    const char *word;
    for (size_t at = 0; (word = cli_next(args, "range", &at));)
        CLI_TRY(read_range(space, word));
    for (size_t at = 0; (word = cli_next(args, "dtype", &at));) {
        tk_dtype_set set;
        tk_error error;
        if (tk_dtype_set_parse(word, &set, &error) != TK_OK)
            return cli_fail_with(&error);
        space->dtypes |= set;
    }
    return CLI_OK;
}

void sweep_free_space(sweep_space *space) {
    free(space->patterns);
    free(space->platforms);
    cli_free_pairs(&space->attrs);
}

/* ---- Writing ---- */

static void add_word(char **command, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./";
    if (word[0] && word[strspn(word, plain)] == '\0') {
        cli_append(command, " ", "%s", word);
        return;
    }
    cli_append(command, " ", "'");
    for (; *word; word++) {
        if (*word == '\'')
            cli_append(command, "", "'\\''");
        else
            cli_append(command, "", "%c", *word);
    }
    cli_append(command, "", "'");
}

/* Frees `value`, which is NULL for a switch. */
static void add_flag(char **command, const char *flag, char *value) {
    cli_append(command, " ", "--%s", flag);
    if (value)
        add_word(command, value);
    free(value);
}

static char *input_word(const sweep_space *space, const sweep_case *tried, size_t i) {
    tk_tensor_info info = sweep_input_info(tried, i);
    char *word = cli_format("%s=%s:%s", tk_op_input(space->op, tried->inputs[i].operand)->name,
                            tk_dtype_name(info.dtype), info.shape.rank ? "" : "scalar");
    for (size_t axis = 0; axis < info.shape.rank; axis++)
        cli_append(&word, "", "%s%" PRId64, axis ? "x" : "", info.shape.dims[axis]);
    if (info.format != TK_FORMAT_ND || tried->inputs[i].has_format)
        cli_append(&word, ":", "%s", tk_format_name(info.format));
    return word;
}

static bool decides_cases(const char *flag) {
    static const char *const flags[] = {"in",           "attr", "platform", "dtype", "tile",
                                        "max-elements", "seed", "cases",    "json"};
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        if (strcmp(flag, flags[i]) == 0)
            return true;
    return false;
}

char *sweep_repeat_command(const sweep_space *space, const sweep_case *tried) {
    char *command = cli_format("tilekey sweep");
    add_word(&command, tk_op_name(space->op));
    for (size_t i = 0; i < space->args->flag_count; i++) {
        const cli_given *given = &space->args->flags[i];
        if (!decides_cases(given->flag->name))
            add_flag(&command, given->flag->name, given->flag->value ? cli_format("%s", given->value) : NULL);
    }
    for (size_t i = 0; i < tried->input_count; i++)
        add_flag(&command, "in", input_word(space, tried, i));
    for (size_t i = 0; i < tried->attr_count; i++)
        add_flag(&command, "attr", cli_format("%s=%s", tried->attrs[i].name, tried->attrs[i].string));
    add_flag(&command, "platform", cli_format("%s", space->platforms[tried->platform].word));
    cli_append(&command, " ", "--seed %" PRIu64 " --cases 1", tried->seed);
    return command;
}
