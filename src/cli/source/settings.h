/* How C++ is read and judged: the flags of a source command, over a repository's configuration file. */
#ifndef TK_CLI_SETTINGS_H
#define TK_CLI_SETTINGS_H

#include <tilekey/source.h>

#include "cli.h"

#define CLI_CONFIG_NAME ".tilekey.json"

typedef struct cli_settings {
    char *root; /* the absolute folder of the configuration file; else the repository's, or the working one */
    char *path; /* of that file, or NULL */
    json_t *config;

    tk_source_options options;
    tk_platform platform;
    json_t *strings; /* that the options point to */
} cli_settings;

/* Takes the configuration that governs `path`. Returns the exit status; close the settings either way, and do
 * not move them. */
int cli_settings_open(const cli_args *args, const char *path, cli_settings *settings);
void cli_settings_close(cli_settings *settings);

/* Fails if another configuration governs `path`. */
int cli_settings_cover(const cli_args *args, const cli_settings *settings, const char *path);

/* Where the options name a folder under `from`, and `to` has its counterpart, they name that instead. */
void cli_settings_move(cli_settings *settings, const char *from, const char *to);

/* A path from the root, or else absolute. Free it. */
char *cli_settings_relative(const cli_settings *settings, const char *path);

/* Whether the configuration leaves out a file, or a folder that it lies in. */
bool cli_settings_exclude(const cli_settings *settings, const char *path);

/* ---- For any file of ours ---- */

/* Both give NULL, having reported why, if they cannot. The second wants an object whose "version" this
 * release knows. */
json_t *cli_read_json(const char *path);
json_t *cli_load_versioned(const char *path);

/* A whole file, terminated. NULL, with errno set, if it is no regular file or is past 64 MiB. */
char *cli_read_file(const char *path, size_t *length);

#endif
