/* Loading a path: what kind of source it is, which chip it is read for, and the other chips' readings. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/options.h"
#include "source/read/reader.h"

typedef struct loader {
    tk_workspace *workspace;
    tk_file *file;             /* unless a folder was named */
    bool has_neighbours;       /* as text in memory or in a pipe has not */
    bool is_whole;             /* the folder is read, and not only the file */
    tk_operator_folder folder; /* that was named, or that the file belongs to */
} loader;

tk_status tk_source_options_read(tk_source_options *options, const tk_source_options *given,
                                 tk_error *error) {
    TK_TRY(TK_READ_OPTIONS(options, given, include_folder_count, error));
    for (size_t i = 0; i < options->define_count; i++)
        if (!options->defines || !options->defines[i])
            return TK_FAIL(error, TK_INVALID, "define %zu is NULL", i);
    for (size_t i = 0; i < options->include_folder_count; i++)
        if (!options->include_folders || !options->include_folders[i])
            return TK_FAIL(error, TK_INVALID, "include folder %zu is NULL", i);
    return options->platform ? tk_platform_check(options->platform, error) : TK_OK;
}

tk_source *tk_source_read_for_answers(tk_workspace *workspace, tk_file *file, const tk_reading *reading) {
    tk_source *source = tk_source_read(workspace, file, reading);
    if (!source || !source->is_partial || reading->lints)
        return source;
    tk_source_options silent = *reading->options;
    silent.on_diagnostic = NULL;
    tk_reading all = *reading;
    all.options = &silent;
    all.every_branch = true;
    all.reached = NULL;
    tk_source *widest = tk_source_read(workspace, file, &all);
    source->hidden_digest = widest ? widest->hidden_digest : 0;
    tk_source_free(widest);
    tk_workspace_forgive(workspace);
    return source;
}

/* ---- What was named ---- */

static void open_folder(loader *in, const char *path) {
    char buffer[PATH_MAX];
    if (!realpath(path, buffer)) {
        tk_fail_errno(&in->workspace->error, "read", path);
        return;
    }
    const char *real = tk_arena_string(&in->workspace->arena, buffer);
    if (!tk_workspace_got(in->workspace, real))
        return;
    in->is_whole = true;
    in->folder = tk_glance_at_operator(in->workspace, real);
    in->folder.shown = path;
    if (in->folder.files.count == 0)
        tk_workspace_fail(in->workspace, TK_NOT_FOUND,
                          "%s is not an operator: it has no op_kernel, op_host or C++ files", path);
}

static void open_file(loader *in, const char *path) {
    size_t length;
    in->has_neighbours = true;
    in->file = tk_file_open_named(in->workspace, path);
    tk_side side = in->file ? tk_path_side(in->file->path, &length) : SIDE_NEITHER;
    const char *home = side ? tk_arena_substring(&in->workspace->arena, in->file->path, length) : NULL;
    if (!side || !tk_workspace_got(in->workspace, home))
        return;
    in->folder = tk_glance_at_operator(in->workspace, home);
    in->folder.shown = in->file->shown;
    in->is_whole = side == SIDE_KERNEL && !tk_path_is_header(in->file->path);
    in->folder.kernel = in->file;
}

/* ---- Chips ---- */

/* Those that the operator is built for, as far as its OpDef and the paths of its kernels say. */
static unsigned find_chips(const loader *in) {
    unsigned by_path = in->file ? tk_path_chips(in->file->path) : 0;
    for (size_t i = 0, length; !in->file && i < in->folder.files.count; i++) {
        const char *path = in->folder.files.items[i];
        if (!tk_path_is_header(path) && tk_path_side(path, &length) != SIDE_HOST)
            by_path |= tk_path_chips(path);
    }
    by_path = by_path ? by_path : TK_ALL_CHIPS;
    if (!in->file && in->folder.chips)
        return in->folder.chips;
    return by_path & in->folder.chips ? by_path & in->folder.chips : by_path;
}

static tk_source *read_for(const loader *in, const tk_platform *chip, const tk_source_options *options) {
    tk_reading reading = {.options = options};
    bool may_borrow = (find_chips(in) & tk_chip_bit(chip)) != 0;
    tk_source *source = in->is_whole
                            ? tk_source_read_folder(in->workspace, &in->folder, chip, may_borrow, options)
                        : in->has_neighbours && tk_path_is_header(in->file->path)
                            ? tk_source_read_header(in->workspace, in->file, &reading)
                            : tk_source_read_for_answers(in->workspace, in->file, &reading);
    if (source)
        source->chip = options->platform ? chip : NULL;
    return source;
}

static bool has_keys(const tk_source *source) {
    bool has_none = source->selects_nothing || (source->template_verdict.status == TK_NOT_FOUND &&
                                                source->keys_verdict.status == TK_NOT_FOUND);
    return !has_none || source->may_hide_keys;
}

/* A chip that is left with no keys, while another has some, is one that the operator is not built for. */
static void read_other_chips(const loader *in, tk_source *source, const tk_source_options *given) {
    tk_source_options options = *given;
    options.on_diagnostic = NULL;
    unsigned chips = find_chips(in), with_keys = 0;
    for (size_t i = 0; (options.platform = tk_chip_at(i)) && tk_workspace_ok(in->workspace); i++) {
        const tk_source *reading = source;
        if (!(chips & tk_chip_bit(options.platform)))
            continue;
        if (options.platform != source->chip)
            reading = source->by_chip[options.platform->family] = read_for(in, options.platform, &options);
        with_keys |= reading && has_keys(reading) ? tk_chip_bit(options.platform) : 0;
    }
    source->chips = with_keys ? with_keys : chips;
}

const tk_source *tk_source_for_chip(const tk_source *source, const tk_platform *chip) {
    if (source->chips && !(source->chips & tk_chip_bit(chip)))
        return NULL;
    return source->by_chip[chip->family] ? source->by_chip[chip->family] : source;
}

static void note_unconfigured(const loader *in, tk_source *source, const tk_platform *chip) {
    if (!in->folder.chips || (in->folder.chips & tk_chip_bit(chip)))
        return;
    const char *message = tk_arena_format(&source->arena, "the OpDef of %s has no AddConfig for the %s",
                                          in->folder.name, tk_family_name(chip->family));
    if (tk_workspace_got(in->workspace, message))
        TK_APPEND(in->workspace, &source->caveats,
                  (tk_caveat){.diagnostic = tk_diagnostic_of(TK_FINDING(OTHER_CHIP), message, NULL)});
}

static tk_source *read_all(const loader *in, const tk_source_options *given) {
    tk_source_options options = *given;
    const tk_platform *chip = tk_chip_among(find_chips(in));
    bool is_chosen = tk_defines_give_chip(given, &chip) || given->platform;
    if (given->platform)
        chip = options.platform = tk_chip_among(tk_chip_bit(given->platform));
    else if (!is_chosen && !in->file)
        options.platform = chip;
    tk_source *source = read_for(in, chip, &options);
    if (source)
        source->configured = in->folder.chips;
    if (source && given->platform)
        note_unconfigured(in, source, chip);
    if (source && !is_chosen && source->tells_chips_apart)
        read_other_chips(in, source, given);
    if (tk_workspace_ok(in->workspace))
        return source;
    tk_source_free(source);
    return NULL;
}

/* ---- Loading ---- */

/* Reads `text` if it is not NULL. */
static tk_status load_in(tk_header_index *headers, const char *path, const char *text, size_t length,
                         const tk_source_options *options, tk_source **out, tk_error *error) {
    loader in = {0};
    struct stat about;
    TK_TRY(tk_workspace_new(headers, path[0] != '/', &in.workspace, error));
    if (text)
        in.file = tk_file_from_text(in.workspace, path, text, length);
    else if (tk_path_is_pipe(path))
        in.file = tk_file_from_pipe(in.workspace, path);
    else if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        open_folder(&in, path);
    else
        open_file(&in, path);
    *out = tk_workspace_ok(in.workspace) ? read_all(&in, options) : NULL;

    tk_status status = in.workspace->error.status;
    if (status != TK_OK && error)
        *error = in.workspace->error;
    TK_DISCARD(in.workspace, &in.folder.files);
    tk_workspace_free(in.workspace);
    return status;
}

static tk_status load(const char *path, const char *text, size_t length, const tk_source_options *given,
                      tk_source **out, tk_error *error) {
    tk_source_options options;
    tk_header_index headers;
    if (!path || !out)
        return TK_FAIL(error, TK_INVALID, "a source needs a path, and a place for the result");
    TK_TRY(tk_source_options_read(&options, given, error));
    tk_status status = tk_header_index_open(&headers, &options, error);
    if (status == TK_OK)
        status = load_in(&headers, path, text, length, &options, out, error);
    tk_header_index_close(&headers);
    return status;
}

tk_status tk_source_load(const char *path, const tk_source_options *options, tk_source **out,
                         tk_error *error) {
    return load(path, NULL, 0, options, out, error);
}

tk_status tk_source_parse(const char *path, const char *text, size_t length, const tk_source_options *options,
                          tk_source **out, tk_error *error) {
    return load(path, text ? text : "", text ? length : 0, options, out, error);
}
