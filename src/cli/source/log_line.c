#include "log_line.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>

#include "cli.h"

#define START "(^|[^[:alnum:]_.])"
#define NUMBER "(-?0x[[:xdigit:]]+|-?[0-9]+)u?l?l?($|[^[:alnum:]_.]|\\.$|\\.[^0-9])"
#define JOINT "([]['\"=:( \t]|is|value)*"

/* The surest first. `group` is that of the number. */
static const struct {
    const char *pattern;
    size_t group;
} forms[] = {
    {"(func(tion)?[ _]?entry|til+ing[ _]?key)_?" JOINT NUMBER, 4},
    {"_[[:xdigit:]]{32}(_[a-z]+)*_([0-9]+)($|[^[:alnum:]])", 2},
    {START "key" JOINT NUMBER, 3},
    {START NUMBER, 2},
};

enum { MOST_GROUPS = 6 };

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

tk_status cli_find_key(const char *line, uint64_t *key, tk_error *error) {
    tk_status status = TK_NOT_FOUND;
    for (size_t i = 0; status == TK_NOT_FOUND && i < sizeof forms / sizeof *forms; i++) {
        regex_t form;
        if (regcomp(&form, forms[i].pattern, REG_EXTENDED | REG_ICASE) != 0)
            return tk_error_set(error, TK_NO_MEMORY, "out of memory");
        status = find_form(line, &form, forms[i].group, key, error);
        regfree(&form);
    }
    if (status == TK_NOT_FOUND)
        tk_error_set(error, status,
                     "there is no key in '%.200s': give a decimal number, hex after 0x, or a log line", line);
    return status;
}
