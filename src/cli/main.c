#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <tilekey/cpu.h>

#include "args.h"

const cli_command *const cli_commands[] = {
    &cli_eval,  &cli_keys,  &cli_explain, &cli_encode,    &cli_inspect, &cli_layout, &cli_diff,
    &cli_emit,  &cli_check, &cli_script,  &cli_build,     &cli_compile, &cli_run,    &cli_plan,
    &cli_sweep, &cli_test,  &cli_ops,     &cli_platforms, &cli_bench,   &cli_help,
};
const size_t cli_command_count = sizeof cli_commands / sizeof cli_commands[0];

const cli_command *cli_find_command(const char *name) {
    const char *nearest = NULL;
    for (size_t i = 0; i < cli_command_count; i++) {
        if (strcmp(name, cli_commands[i]->name) == 0)
            return cli_commands[i];
        nearest = tk_nearer_name(name, nearest, cli_commands[i]->name);
    }
    if (nearest)
        cli_fail("unknown command '%s'; did you mean '%s'?", name, nearest);
    else
        cli_fail("unknown command '%s'; 'tilekey --help' lists them", name);
    return NULL;
}

static int dispatch(char **words) {
    if (!words[0]) {
        cli_print_overview(stderr);
        return CLI_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("tilekey %s (%s)\n", tk_version(), tk_cpu_isa_name());
        return CLI_OK;
    }
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0;
    cli_args args = {.command = wants_help ? &cli_help : cli_find_command(words[0]),
                     .on_diagnostic = cli_print_warning};
    if (!args.command)
        return CLI_USAGE;

    int status = cli_parse_args(&args, words + 1);
    if (status == CLI_OK && cli_has(&args, "help"))
        cli_print_help(args.command);
    else if (status == CLI_OK)
        status = args.command->run(&args);
    cli_free_args(&args);
    return status;
}

static void *allocate_for_json(size_t size) {
    return cli_resize(NULL, size, 1);
}

int main(int argc, char **argv) {
    /* A file past the size limit then fails as one on a full disk does, and is cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(allocate_for_json, free);

    int status = dispatch(argv + (argc > 0));
    if (fflush(stdout) != 0)
        return cli_fail("cannot write the output: %s", strerror(errno));
    return ferror(stdout) ? cli_fail("cannot write the output") : status;
}
