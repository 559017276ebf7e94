/* The table of commands in its three forms: --help, the man page and bash completion. */
#include <string.h>

#include "args.h"

#define TAGLINE "Ascend C TilingKeys, templates and vector kernels on an ordinary host"
#define EXIT_STATUS "Exit status 0 is success, 1 a finding or bad input, and 2 bad usage."
#define ENVIRONMENT "TILEKEY_ISA=avx512|avx2|neon|portable caps the instruction set."

enum { FLAG_COLUMN = 28 };

static void each_line(const char *text, void (*print)(const char *line, int length)) {
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        print(text, (int)length);
        text += length + (text[length] == '\n');
    }
}

static void spell_flag(char *out, size_t size, const cli_flag *flag) {
    char letter[] = {'-', flag->letter, ',', ' ', '\0'};
    snprintf(out, size, "%s--%s%s%s", flag->letter ? letter : "", flag->name, flag->value ? " " : "",
             flag->value ? flag->value : "");
}

/* The flag after `flag`, or the first. A command that joins two lists can have one twice, and the first
 * counts. */
static const cli_flag *next_flag(const cli_command *command, const cli_flag *flag) {
    for (flag = flag ? flag + 1 : command->flags; flag && flag->name; flag++) {
        const cli_flag *first = command->flags;
        while (strcmp(first->name, flag->name) != 0)
            first++;
        if (first == flag)
            return flag;
    }
    return NULL;
}

static const char *operands_of(const cli_command *command) {
    return command->operands ? command->operands : "";
}

/* ---- --help ---- */

void cli_print_overview(FILE *stream) {
    fputs("tilekey: " TAGLINE "\n\nusage: tilekey COMMAND [ARGUMENT...]\n\n", stream);
    for (size_t i = 0; i < cli_command_count; i++)
        fprintf(stream, "  %-10s %s\n", cli_commands[i]->name, cli_commands[i]->summary);
    fputs(
        "\n'tilekey COMMAND --help' has the flags and examples; 'tilekey --version' prints the version.\n" EXIT_STATUS
        "\n" ENVIRONMENT "\n",
        stream);
}

static void print_flag(const cli_flag *flag) {
    char spelled[80];
    spell_flag(spelled, sizeof spelled, flag);
    printf("  %-*s %s\n", FLAG_COLUMN, spelled, flag->help);
}

static void print_indented(const char *line, int length) {
    printf("  %.*s\n", length, line);
}

void cli_print_help(const cli_command *command) {
    printf("tilekey %s: %s\n\nusage: tilekey %s [FLAG...] %s\n", command->name, command->summary,
           command->name, operands_of(command));
    if (command->details)
        printf("\n%s\n", command->details);
    puts("\nflags:");
    for (const cli_flag *flag = NULL; (flag = next_flag(command, flag));)
        print_flag(flag);
    print_flag(&cli_help_flag);
    puts("\nexamples:");
    each_line(command->examples, print_indented);
}

/* ---- The man page ---- */

static void print_roff(const char *line, int length) {
    if (length > 0)
        fputs("\\&", stdout); /* so that a leading dot or quote is no request */
    for (int i = 0; i < length; i++) {
        if (line[i] == '\\' || line[i] == '-' || line[i] == '\'')
            fputs(line[i] == '-' ? "\\-" : line[i] == '\'' ? "\\(aq" : "\\e", stdout);
        else
            putchar(line[i]);
    }
    putchar('\n');
}

static void print_man_section(const cli_command *command) {
    printf(".SS tilekey %s %s\n", command->name, operands_of(command));
    each_line(command->summary, print_roff);
    puts(".PP");
    each_line(command->details, print_roff);
    for (const cli_flag *flag = NULL; (flag = next_flag(command, flag));) {
        char spelled[80];
        spell_flag(spelled, sizeof spelled, flag);
        puts(".TP\n.B");
        each_line(spelled, print_roff);
        each_line(flag->help, print_roff);
    }
    puts(".PP\n.EX");
    each_line(command->examples, print_roff);
    puts(".EE");
}

static void print_man_page(void) {
    printf(".TH TILEKEY 1 \"\" \"tilekey %s\"\n.SH NAME\ntilekey \\- " TAGLINE "\n", tk_version());
    puts(".SH SYNOPSIS\n.B tilekey\n.I command\n.RI [ argument ...]\n.SH COMMANDS");
    for (size_t i = 0; i < cli_command_count; i++)
        print_man_section(cli_commands[i]);
    puts(".SH ENVIRONMENT\n" ENVIRONMENT "\n.SH EXIT STATUS\n" EXIT_STATUS);
}

/* ---- Completion ---- */

static void print_completion(void) {
    puts("_tilekey() {\n    local word=${COMP_WORDS[COMP_CWORD]} choices=");
    fputs("    if ((COMP_CWORD == 1)); then\n        choices='--help --version", stdout);
    for (size_t i = 0; i < cli_command_count; i++)
        printf(" %s", cli_commands[i]->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < cli_command_count; i++) {
        printf("        %s) choices='--help", cli_commands[i]->name);
        for (const cli_flag *flag = NULL; (flag = next_flag(cli_commands[i], flag));)
            printf(" --%s", flag->name);
        puts("' ;;");
    }
    puts("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n}\n"
         "complete -o default -F _tilekey tilekey");
}

static int run(const cli_args *args) {
    if (cli_has(args, "man")) {
        print_man_page();
    } else if (cli_has(args, "completion")) {
        print_completion();
    } else if (args->operand_count == 0) {
        cli_print_overview(stdout);
    } else {
        const cli_command *command = cli_find_command(args->operands[0]);
        if (!command)
            return CLI_USAGE;
        cli_print_help(command);
    }
    return CLI_OK;
}

static const cli_flag flags[] = {
    {"man", 0, NULL, "print the man page"},
    {"completion", 0, NULL, "print the bash completion script"},
    {0},
};

const cli_command cli_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "describe the commands",
    .examples = "tilekey help explain\nsource <(tilekey help --completion)",
    .flags = flags,
    .max_operands = 1,
    .run = run,
};
