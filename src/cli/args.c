/* getopt_long would take any prefix of a flag, and each new flag could then break a user's script. */
#include "args.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const cli_flag cli_help_flag = {"help", 'h', NULL, "print this help"};

static bool names_flag(const char *word, const cli_flag *flag) {
    if (word[1] != '-')
        return word[1] == flag->letter && (flag->value || word[2] == '\0');
    size_t length = strcspn(word + 2, "=");
    return strlen(flag->name) == length && memcmp(flag->name, word + 2, length) == 0;
}

static const cli_flag *find_flag(const cli_command *command, const char *word) {
    for (const cli_flag *flag = command->flags; flag && flag->name; flag++)
        if (names_flag(word, flag))
            return flag;
    return names_flag(word, &cli_help_flag) ? &cli_help_flag : NULL;
}

static int unknown_flag(const cli_args *args, const char *word) {
    char name[64];
    const char *start = word + strspn(word, "-"), *nearest = NULL;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    for (const cli_flag *flag = args->command->flags; flag && flag->name; flag++)
        nearest = tk_nearer_name(name, nearest, flag->name);
    if (nearest)
        return cli_usage_error(args, "unknown flag '%s'; did you mean --%s?", word, nearest);
    return cli_usage_error(args, "unknown flag '%s'", word);
}

/* Takes the flag at `*words`, and steps over its value if that is the next word. */
static int take_flag(cli_args *args, const cli_flag *flag, char ***words) {
    const char *word = **words, *value = NULL;
    if (word[1] != '-' && word[2] != '\0')
        value = word + 2;
    else if (word[1] == '-' && strchr(word, '='))
        value = strchr(word, '=') + 1;
    else if (flag->value && (*words)[1])
        value = *++*words;

    if (flag->value && !value)
        return cli_usage_error(args, "--%s needs a value: %s", flag->name, flag->value);
    if (!flag->value && value)
        return cli_usage_error(args, "--%s takes no value", flag->name);
    args->flags[args->flag_count++] = (cli_given){flag, value ? value : ""};
    return CLI_OK;
}

static int check_operand_count(const cli_args *args) {
    const cli_command *command = args->command;
    if (args->operand_count < command->min_operands)
        return cli_usage_error(args, "too few arguments: %s takes %s", command->name, command->operands);
    if (args->operand_count > command->max_operands)
        return cli_usage_error(args, "unexpected argument '%s'", args->operands[command->max_operands]);
    return CLI_OK;
}

int cli_parse_args(cli_args *args, char **words) {
    size_t count = 0;
    while (words[count])
        count++;
    args->operands = cli_alloc(count + 1, sizeof *args->operands);
    args->flags = cli_alloc(count, sizeof *args->flags);

    const cli_command *command = args->command;
    for (bool flags_ended = false; *words; words++) {
        const char *word = *words;
        bool dashed = !flags_ended && word[0] == '-' && word[1] != '\0';
        const cli_flag *flag = dashed ? find_flag(command, word) : NULL;
        if (flag) {
            if (take_flag(args, flag, &words) != CLI_OK)
                return CLI_USAGE;
        } else if (dashed && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (dashed && !command->passes_flags && (word[1] == '-' || !command->dash_operands)) {
            return unknown_flag(args, word);
        } else {
            args->operands[args->operand_count++] = word;
            flags_ended |= command->operands_end_flags;
        }
    }
    return cli_has(args, "help") ? CLI_OK : check_operand_count(args);
}

void cli_free_args(cli_args *args) {
    free(args->operands);
    free(args->flags);
}

const char *cli_next(const cli_args *args, const char *name, size_t *at) {
    while (*at < args->flag_count) {
        const cli_given *given = &args->flags[(*at)++];
        if (strcmp(given->flag->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char **cli_values(const cli_args *args, const char *name, size_t *count) {
    const char **values = cli_alloc(args->flag_count, sizeof *values), *value;
    *count = 0;
    for (size_t at = 0; (value = cli_next(args, name, &at));)
        values[(*count)++] = value;
    return values;
}

const char *cli_value(const cli_args *args, const char *name) {
    const char *last = NULL, *value;
    for (size_t at = 0; (value = cli_next(args, name, &at));)
        last = value;
    return last;
}

bool cli_has(const cli_args *args, const char *name) {
    return cli_value(args, name) != NULL;
}

bool cli_number(const cli_args *args, const char *name, uint64_t min, uint64_t max, uint64_t *number) {
    const char *text = cli_value(args, name);
    uint64_t value;
    if (!text)
        return true;
    if (tk_key_parse(text, &value, NULL) != TK_OK || value < min || value > max) {
        cli_usage_error(args, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                        min, max, text);
        return false;
    }
    *number = value;
    return true;
}

void cli_append_word(char **line, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=:,./";
    if (*word && word[strspn(word, plain)] == '\0') {
        cli_append(line, " ", "%s", word);
        return;
    }
    cli_append(line, " ", "'");
    for (; *word; word++)
        cli_append(line, "", *word == '\'' ? "'\\%c'" : "%c", *word);
    cli_append(line, "", "'");
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
