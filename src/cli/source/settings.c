#include "settings.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "operator/call.h"

enum { NEWEST_VERSION = 1, LARGEST_FILE = 8 * TK_SOURCE_MAX_FILE_BYTES };

/* ---- Files ---- */

char *cli_read_file(const char *path, size_t *length) {
    struct stat about;
    if (stat(path, &about) != 0)
        return NULL;
    errno = S_ISDIR(about.st_mode)         ? EISDIR
            : !S_ISREG(about.st_mode)      ? EINVAL
            : about.st_size > LARGEST_FILE ? EFBIG
                                           : 0;
    FILE *file = errno ? NULL : fopen(path, "rb");
    if (!file)
        return NULL;
    char *text = cli_alloc((size_t)about.st_size + 1, 1);
    *length = fread(text, 1, (size_t)about.st_size, file);
    fclose(file);
    return text;
}

json_t *cli_read_json(const char *path) {
    size_t length;
    char *text = cli_read_file(path, &length);
    if (!text) {
        cli_fail("cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *document = json_loadb(text + mark, length - mark, JSON_REJECT_DUPLICATES, &error);
    free(text);
    if (!document)
        cli_fail("%s:%d:%d: this is not JSON in UTF-8: %s", path, error.line, error.column, error.text);
    return document;
}

json_t *cli_load_versioned(const char *path) {
    json_t *document = cli_read_json(path);
    if (!document)
        return NULL;
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (version < 1)
        cli_fail("%s must be an object with \"version\": %d", path, NEWEST_VERSION);
    else if (version > NEWEST_VERSION)
        cli_fail("%s has version %lld, which needs a later tilekey", path, (long long)version);
    else
        return document;
    json_decref(document);
    return NULL;
}

/* ---- Finding the configuration ---- */

static char *existing(const char *folder, const char *name) {
    char *path = cli_format("%s/%s", folder, name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

/* Goes up to the repository's root, but not into a folder such as /tmp, where a file may be anybody's. */
static char *find_root(const char *path, char **config) {
    char *folder = realpath(path, NULL);
    folder = folder ? folder : realpath(".", NULL);
    struct stat about;
    for (; folder && *folder && stat(folder, &about) == 0 && !(about.st_mode & S_ISVTX);
         *strrchr(folder, '/') = '\0') {
        char *git = existing(folder, ".git");
        bool is_root = (*config = existing(folder, CLI_CONFIG_NAME)) || git;
        free(git);
        if (is_root)
            return folder;
    }
    free(folder);
    folder = realpath(".", NULL);
    return folder ? folder : cli_format("%s", "");
}

static char *find_config(const cli_args *args, const char *path, char **root) {
    const char *named = cli_value(args, "config");
    char *config = NULL, *real = named ? realpath(named, NULL) : NULL;
    if (real)
        *strrchr(real, '/') = '\0';
    *root = real ? real : find_root(path, &config);
    if (!named && !cli_has(args, "no-config"))
        return config;
    free(config);
    return named ? cli_format("%s", named) : NULL;
}

int cli_settings_cover(const cli_args *args, const cli_settings *settings, const char *path) {
    char *root, *config = find_config(args, path, &root);
    int status = strcmp(config ? config : "", settings->path ? settings->path : "") == 0
                     ? CLI_OK
                     : cli_fail("%s governs only some of these paths; check them apart, or give --config",
                                config ? config : settings->path);
    free(root);
    free(config);
    return status;
}

/* ---- Reading it ---- */

static bool holds_only_texts(json_t *list) {
    size_t index;
    const char *name;
    json_t *item;
    bool ok = true;
    json_array_foreach(list, index, item) ok = ok && json_string_length(item) > 0;
    json_object_foreach(list, name, item) ok = ok && json_is_string(item);
    return ok;
}

static int check_member(const char *path, const char *name, json_t *value) {
    static const struct {
        const char *name;
        json_type type;
    } members[] = {{"version", JSON_INTEGER}, {"exclude", JSON_ARRAY}, {"with", JSON_ARRAY},
                   {"include", JSON_ARRAY},   {"defines", JSON_ARRAY}, {"severities", JSON_OBJECT},
                   {"baseline", JSON_STRING}};
    char *known = NULL;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        json_type type = members[i].type;
        if (strcmp(members[i].name, name) == 0)
            return json_typeof(value) == type && holds_only_texts(value)
                       ? CLI_OK
                       : cli_fail("%s: \"%s\" must be %s", path, name,
                                  type == JSON_ARRAY    ? "a list of strings, none empty"
                                  : type == JSON_OBJECT ? "an object of strings"
                                                        : "a string");
    }
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        cli_append(&known, ", ", "%s", members[i].name);
    cli_fail("%s: there is no setting \"%s\"; there are %s", path, name, known);
    free(known);
    return CLI_FAILED;
}

static const char *keep(cli_settings *settings, char *text) {
    json_t *kept = json_string_nocheck(text);
    json_array_append_new(settings->strings, kept);
    free(text);
    return json_string_value(kept);
}

/* Of two folders the first wins, and of two defines the last, so a flag wins either way. */
static const char **gather(const cli_args *args, cli_settings *settings, const char *flag, const char *member,
                           size_t *count) {
    json_t *listed = json_object_get(settings->config, member), *item;
    const char **all = cli_values(args, flag, count);
    all = cli_resize(all, *count + json_array_size(listed) + 1, sizeof *all);
    bool are_folders = strcmp(flag, "define") != 0;
    size_t index, first = are_folders ? *count : 0;
    if (!are_folders)
        memmove(all + json_array_size(listed), all, *count * sizeof *all);
    json_array_foreach(listed, index, item) {
        const char *text = json_string_value(item);
        all[first + index] =
            are_folders && text[0] != '/' ? keep(settings, cli_format("%s/%s", settings->root, text)) : text;
    }
    *count += json_array_size(listed);
    return all;
}

int cli_settings_open(const cli_args *args, const char *path, cli_settings *settings) {
    *settings = (cli_settings){.options = TK_SOURCE_OPTIONS_INIT, .strings = json_array()};
    settings->path = find_config(args, path, &settings->root);
    if (settings->path && !(settings->config = cli_load_versioned(settings->path)))
        return CLI_FAILED;
    const char *name;
    json_t *value;
    json_object_foreach(settings->config, name, value) CLI_TRY(check_member(settings->path, name, value));

    tk_source_options *options = &settings->options;
    options->defines = gather(args, settings, "define", "defines", &options->define_count);
    options->include_folders = gather(args, settings, "include", "include", &options->include_folder_count);
    options->checkouts = gather(args, settings, "with", "with", &options->checkout_count);
    options->platform = cli_has(args, "platform") ? &settings->platform : NULL;
    return cli_parse_platform(cli_value(args, "platform"), &settings->platform);
}

void cli_settings_close(cli_settings *settings) {
    free((void *)settings->options.defines);
    free((void *)settings->options.include_folders);
    free((void *)settings->options.checkouts);
    free(settings->root);
    free(settings->path);
    json_decref(settings->config);
    json_decref(settings->strings);
}

/* ---- Paths ---- */

/* What follows `folder` and a slash, or NULL. */
static const char *below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) != 0 ? NULL
           : path[length] == '/'              ? path + length + 1
           : path[length]                     ? NULL
                                              : "";
}

static void move_folders(cli_settings *settings, const char **folders, size_t count, const char *from,
                         const char *to) {
    for (size_t i = 0; i < count; i++) {
        char *real = realpath(folders[i], NULL);
        char *moved = real && below(real, from) ? existing(to, below(real, from)) : NULL;
        folders[i] = moved ? keep(settings, moved) : folders[i];
        free(real);
    }
}

void cli_settings_move(cli_settings *settings, const char *from, const char *to) {
    const tk_source_options *options = &settings->options;
    move_folders(settings, (const char **)options->include_folders, options->include_folder_count, from, to);
    move_folders(settings, (const char **)options->checkouts, options->checkout_count, from, to);
}

char *cli_settings_relative(const cli_settings *settings, const char *path) {
    char *real = realpath(path, NULL);
    const char *inside = real ? below(real, settings->root) : NULL;
    char *relative = cli_format("%s", inside ? inside : real ? real : path);
    free(real);
    return relative;
}

/* As in .gitignore, a pattern with no slash before its end matches at any depth. */
static bool matches(const char *given, const char *path) {
    char *pattern = cli_format("%s", given), *start = pattern;
    if (pattern[strlen(pattern) - 1] == '/')
        pattern[strlen(pattern) - 1] = '\0';
    bool is_anywhere = !strchr(pattern, '/') || strncmp(pattern, "**/", 3) == 0;
    start += strncmp(start, "**/", 3) == 0 ? 3 : strncmp(start, "./", 2) == 0 ? 2 : start[0] == '/';
    int flags = FNM_LEADING_DIR | (strstr(start, "**") ? 0 : FNM_PATHNAME);
    bool found = fnmatch(start, path, flags) == 0;
    while (!found && is_anywhere && (path = strchr(path, '/')))
        found = fnmatch(start, ++path, flags) == 0;
    free(pattern);
    return found;
}

bool cli_settings_exclude(const cli_settings *settings, const char *path) {
    json_t *patterns = json_object_get(settings->config, "exclude"), *pattern;
    char *relative = patterns ? cli_settings_relative(settings, path) : NULL;
    size_t index;
    bool found = false;
    json_array_foreach(patterns, index, pattern) found =
        found || (relative && relative[0] != '/' && matches(json_string_value(pattern), relative));
    free(relative);
    return found;
}
