#include "import.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "call.h"

/* Linking is quick and comes last, so it clears the line. A compiler's error is written over it. */
static bool show_progress(void *context, const char *file, size_t done, size_t count) {
    (void)context;
    fputs(CLI_CLEAR_LINE, stderr);
    if (file) {
        cli_print(stderr, "[%zu/%zu] compiling %.40s", done, count, strrchr(file, '/') + 1);
        fputc('\r', stderr);
    }
    return true;
}

/* As a shell would take it, though none runs it. */
static void show_command(void *context, const char *const *words) {
    (void)context;
    char *line = NULL;
    for (; *words; words++)
        cli_append_word(&line, *words);
    cli_print(stderr, "%s\n", line);
    free(line);
}

/* Sources are chosen by the chip, so one import serves one family. */
static int read_platform(const cli_args *args, tk_platform *platform, tk_import_options *options) {
    const char *word;
    for (size_t at = 0; (word = cli_next(args, "platform", &at));) {
        tk_family before = platform->family;
        bool is_all = strcmp(word, "all") == 0;
        CLI_TRY(is_all ? CLI_OK : cli_parse_platform(word, platform));
        if (is_all || (options->platform && platform->family != before))
            return cli_usage_error(
                args,
                "a folder is built for one family of chips at a time, such as 910B or 950: run the command once for each");
        options->platform = platform;
    }
    return CLI_OK;
}

int cli_open_importer(const cli_args *args, cli_importer *importer) {
    *importer = (cli_importer){.options = TK_IMPORT_OPTIONS_INIT};
    tk_import_options *options = &importer->options;
    if (cli_has(args, "restricted"))
        return cli_usage_error(args, "importing a folder runs its code, which --restricted cannot confine");
    CLI_TRY(read_platform(args, &importer->asked, options));
    options->on_diagnostic = cli_print_warning;
    options->name = cli_value(args, "name");
    if (cli_has(args, "verbose"))
        options->on_command = show_command;
    else if (isatty(STDERR_FILENO))
        options->on_progress = show_progress;
    options->checkouts = cli_values(args, "with", &options->checkout_count);
    options->defines = cli_values(args, "define", &options->define_count);
    options->include_folders = cli_values(args, "include", &options->include_folder_count);
    return CLI_OK;
}

void cli_clear_progress(cli_importer *importer) {
    if (importer->options.on_progress)
        fputs(CLI_CLEAR_LINE, stderr);
}

void cli_close_importer(cli_importer *importer) {
    cli_clear_progress(importer);
    free((void *)importer->options.checkouts);
    free((void *)importer->options.defines);
    free((void *)importer->options.include_folders);
}

int cli_import(const cli_args *args, const char *folder, tk_import_kernels kernels, tk_op **op,
               tk_platform *platform) {
    cli_importer importer;
    tk_error error;
    CLI_TRY(cli_open_importer(args, &importer));
    importer.options.checks_overflow = args->command == &cli_sweep || cli_has(args, "checked");
    importer.options.kernels = kernels;
    int guarding = cli_guard(args, folder, &importer.options);
    bool failed = guarding == CLI_OK && tk_import(folder, &importer.options, op, platform, &error) != TK_OK;
    cli_close_importer(&importer);
    return failed ? cli_fail_with(&error) : guarding;
}
