/* Opening a SOURCE of whatever kind. */
#include "loader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilekey/lua.h>

int cli_source_take(cli_source *source, tk_outline_desc parts) {
    tk_error error;
    parts.name = source->path;
    return tk_outline_new(&parts, &cli_options, &source->outline, &error) == TK_OK ? CLI_OK
                                                                                   : cli_fail_with(&error);
}

const char *cli_source_path(const char *operand) {
    return strcmp(operand, "-") == 0 ? "/dev/stdin" : operand;
}

static int load_cpp(const cli_settings *settings, cli_source *source) {
    tk_error error;
    tk_source *cpp;
    if (tk_source_load(source->path, &settings->options, &cpp, &error) != TK_OK)
        return cli_fail_with(&error);
    int taken = cli_source_take(source, (tk_outline_desc){.source = cpp});
    tk_source_free(cpp);
    return taken;
}

int cli_source_open_with(const cli_args *args, const cli_settings *settings, const char *path,
                         cli_source *source) {
    *source = (cli_source){.path = path = cli_source_path(path)};
    if (cli_has_extension(path, ".lua"))
        return cli_source_load_lua(args, source);
    if (access(path, F_OK) != 0 && !strpbrk(path, "./"))
        return cli_source_load_builtin(source);
    return load_cpp(settings, source);
}

int cli_source_open(const cli_args *args, const char *path, cli_source *source) {
    cli_settings settings;
    *source = (cli_source){0};
    int status = cli_settings_open(args, path, &settings);
    if (status == CLI_OK)
        status = cli_source_open_with(args, &settings, path, source);
    cli_settings_close(&settings);
    return status;
}

void cli_source_close(cli_source *source) {
    tk_outline_free(source->outline);
    tk_lua_close_state(source->lua);
    tk_registry_free(source->registry);
    *source = (cli_source){0};
}

int cli_with_source(const cli_args *args, int (*report)(const cli_args *args, const tk_outline *outline)) {
    const char *path = args->operands[0];
    bool is_lua = cli_has_extension(path, ".lua");
    if (!is_lua && cli_has(args, "op"))
        return cli_usage_error(args, "--op chooses within a Lua file, which %s is not", path);
    if (is_lua && (cli_has(args, "define") || cli_has(args, "include")))
        return cli_usage_error(args, "-D and -I are for C++, which %s is not", path);

    cli_source source;
    int status = cli_source_open(args, path, &source);
    if (status == CLI_OK)
        status = report(args, source.outline);
    cli_source_close(&source);
    return status;
}

int cli_require_keys(const tk_outline *outline) {
    tk_error error;
    return tk_outline_keys_known(outline, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

void cli_review(const tk_outline *outline, const uint64_t *key) {
    fflush(stdout);
    tk_error error;
    if (tk_outline_review(outline, key, &(tk_options){.on_diagnostic = cli_print_diagnostic}, &error) !=
        TK_OK)
        cli_fail_with(&error);
}
