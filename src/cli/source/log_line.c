#include "log_line.h"

#include <inttypes.h>
#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

/* A number is whole only if no letter, fraction, group of thousands or ellipsis follows. Bytes past ASCII are
 * the spaces and colons of pasted text. */
#define START "(^|[^[:alnum:]_.-])"
#define END "($|[^[:alnum:]_.,']|[.,']$|[,'][^0-9]|\\.[^0-9.])"
#define NUMBER "(-?0x[[:xdigit:]]+|-?[0-9]+)u?l?l?" END
#define JOINT "([]['\"=:( \t\x80-\xFF]|is|value)*"
#define KEY_END "_([0-9]+)(_mix_ai[cv])?(_+kernel[0-9]+|\\.o|\\.json)?"
#define SPACE "[[:space:]\x80-\xFF'\"]*"

/* The surest first, and last the two that take a whole line with no label. `group` is that of the number. */
static const struct {
    const char *pattern;
    size_t group;
} forms[] = {
    {"(func(tion)?[ _]?entry|til+ing[ _]?key)_?" JOINT NUMBER, 4},
    {"value " NUMBER "for parameter (funcEntry|til+ing_?key)", 1},
    {"_[[:xdigit:]]{32}(_[a-z]+)*" KEY_END END, 2},
    {"kernel[ _]?name" JOINT "[a-z][[:alnum:]_]*" KEY_END END, 2},
    {START "(key|kernel for|tiling is)" JOINT NUMBER, 4},
    {"^" SPACE "[a-z][[:alnum:]_]*" KEY_END SPACE "$", 1},
    {"^" SPACE "(-?0x[[:xdigit:]]+|-?[0-9]+)u?l?l?[.,]?" SPACE "$", 1},
};

/* What the device says when a kernel has gone wrong. */
static const char device_error[] =
    "(^|[^[:alnum:]_.])(5070(11|14|15|34|35))($|[^[:alnum:]_])|"
    "(address|addr|ub|mte)[^.]* out of (range|bounds)|(aicore|aivec|vector core) (error|exception)";

enum { MOST_GROUPS = 8, FORM_COUNT = sizeof forms / sizeof *forms, LABELLED_FORMS = FORM_COUNT - 2 };

struct cli_key_forms {
    regex_t compiled[FORM_COUNT];
    size_t count; /* fewer than all if memory ran out */
};

cli_key_forms *cli_key_forms_new(void) {
    cli_key_forms *known = cli_alloc(1, sizeof *known);
    while (known->count < FORM_COUNT && regcomp(&known->compiled[known->count], forms[known->count].pattern,
                                                REG_EXTENDED | REG_ICASE) == 0)
        known->count++;
    return known;
}

void cli_key_forms_free(cli_key_forms *known) {
    for (size_t i = 0; i < known->count; i++)
        regfree(&known->compiled[i]);
    free(known);
}

/* A log that prints keys with %ld shows the large ones as negative. */
static tk_status read_number(const char *line, regmatch_t span, uint64_t *key, tk_error *error) {
    bool negative = line[span.rm_so] == '-';
    char *digits =
        cli_format("%.*s", (int)(span.rm_eo - span.rm_so - negative), line + span.rm_so + negative);
    tk_status status = tk_key_parse(digits, key, error);
    free(digits);
    if (status == TK_OK && negative)
        *key = -*key;
    return status;
}

/* TK_NOT_FOUND if the form is not in the line. */
static tk_status find_form(const char *line, const regex_t *form, size_t group, uint64_t *key,
                           tk_error *error) {
    tk_status status = TK_NOT_FOUND;
    regmatch_t spans[MOST_GROUPS];
    for (const char *at = line; regexec(form, at, MOST_GROUPS, spans, at > line ? REG_NOTBOL : 0) == 0;
         at += spans[group].rm_eo) {
        uint64_t found;
        tk_status read = read_number(at, spans[group], &found, error);
        if (read != TK_OK)
            return read;
        if (status == TK_OK && found != *key)
            return tk_error_set(error, TK_CONFLICT,
                                "the key in that line could be %" PRIu64 " or %" PRIu64 "; give it alone",
                                *key, found);
        *key = found;
        status = TK_OK;
    }
    return status;
}

tk_status cli_find_key(const cli_key_forms *known, const char *line, uint64_t *key, bool *is_labelled,
                       tk_error *error) {
    *is_labelled = false;
    if (known->count < FORM_COUNT)
        return tk_error_set(error, TK_NO_MEMORY, "out of memory");
    tk_status status = TK_NOT_FOUND;
    for (size_t i = 0; status == TK_NOT_FOUND && i < FORM_COUNT; i++) {
        status = find_form(line, &known->compiled[i], forms[i].group, key, error);
        *is_labelled = status != TK_NOT_FOUND && i < LABELLED_FORMS;
    }
    return status;
}

static bool tells_of_device_error(const char *line) {
    regex_t form;
    if (regcomp(&form, device_error, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    bool tells = regexec(&form, line, 0, NULL, 0) == 0;
    regfree(&form);
    return tells;
}

static void advise_checked_run(const tk_outline *outline) {
    const char *name = outline->name, *side = strstr(name, "op_kernel/");
    side = side ? side : strstr(name, "op_host/");
    char *folder =
        side == name ? cli_format(".") : cli_format("%.*s", side ? (int)(side - name) - 1 : INT_MAX, name);
    char *command = NULL;
    cli_append_word(&command, outline->op ? tk_op_name(outline->op) : folder);
    if (cli_has_extension(name, ".lua")) {
        cli_append_word(&command, "--load");
        cli_append_word(&command, name);
    }
    cli_print(stderr,
              "note: to find the kernel's faulty line, run it on the inputs that failed:\n"
              "  tilekey run --checked %s --in NAME=FILE... --out NAME=FILE...\n",
              command);
    free(command);
    free(folder);
}

int cli_read_key(const char *line, const tk_outline *outline, uint64_t *key) {
    tk_error error;
    uint64_t alone;
    bool is_labelled;
    cli_key_forms *known = cli_key_forms_new();
    tk_status status = cli_find_key(known, line, key, &is_labelled, &error);
    cli_key_forms_free(known);
    bool is_alone = tk_key_parse(line, &alone, NULL) == TK_OK;
    if (tells_of_device_error(line) && !(is_alone && tk_outline_has_key(outline, alone))) {
        status = is_alone ? TK_NOT_FOUND : status;
        if (status == TK_NOT_FOUND)
            cli_fail("this is no key, but an error of the device: a kernel was found, and failed as it ran");
        advise_checked_run(outline);
    } else if (status == TK_NOT_FOUND) {
        cli_fail(
            "there is no key in '%.200s': give a decimal number, hex after 0x, a kernel's name, or a log "
            "line that labels one, as in 'tiling key: 5'",
            line);
    }
    return status == TK_OK ? CLI_OK : status == TK_NOT_FOUND ? CLI_FAILED : cli_fail_with(&error);
}
