#include "import.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "call.h"

static bool show_progress(void *context, const char *file, size_t done, size_t count) {
    *(bool *)context = true;
    fputs(CLI_CLEAR_LINE, stderr);
    if (file)
        cli_print(stderr, "[%zu/%zu] compiling %.60s", done, count, strrchr(file, '/') + 1);
    else
        cli_print(stderr, "[%zu/%zu] linking", done, count);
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
            return cli_usage_error(args,
                                   "a folder is built for one family of chips at a time; name chips of one");
        options->platform = platform;
    }
    return CLI_OK;
}

int cli_import(const cli_args *args, const char *folder, tk_op **op, tk_platform *platform) {
    tk_platform asked = {0};
    bool has_shown_progress = false;
    tk_import_options options = TK_IMPORT_OPTIONS_INIT;
    if (cli_has(args, "restricted"))
        return cli_usage_error(args, "importing a folder runs its code, which --restricted cannot confine");
    CLI_TRY(read_platform(args, &asked, &options));
    options.on_diagnostic = cli_print_warning;
    options.name = cli_value(args, "name");
    options.context = &has_shown_progress;
    if (cli_has(args, "verbose"))
        options.on_command = show_command;
    else if (isatty(STDERR_FILENO))
        options.on_progress = show_progress;
    const char **checkouts = cli_values(args, "with", &options.checkout_count);
    const char **defines = cli_values(args, "define", &options.define_count);
    const char **include_folders = cli_values(args, "include", &options.include_folder_count);
    options.checkouts = checkouts;
    options.defines = defines;
    options.include_folders = include_folders;

    tk_error error;
    tk_status status = tk_import(folder, &options, op, platform, &error);
    if (has_shown_progress)
        fputs(CLI_CLEAR_LINE, stderr);
    free(checkouts);
    free(defines);
    free(include_folders);
    return status == TK_OK ? CLI_OK : cli_fail_with(&error);
}
