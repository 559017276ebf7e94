/* Checking files and trees, an operator at a time.
 *
 * A header is checked where it is included, since it may rely on what comes before it; only one that
 * nothing has included is read by itself. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/options.h"
#include "source/lint/checker.h"

/* A workspace that has grown past this is dropped. Neighbours share most headers, so little is read twice. */
enum { WORKSPACE_BYTES = 48 << 20 };

typedef struct job {
    const char *path;
    size_t folder_length; /* of its operator, or else of its own folder */
    tk_side side;
    bool is_named; /* by the caller, and so read even if something includes it */
    bool is_pipe;
} job;

typedef struct checker {
    tk_source_options options; /* with report_once as the callback */
    tk_reporter reporter;
    tk_check_hooks hooks;
    bool relative;
    tk_header_index headers;
    tk_workspace *workspace;
    tk_arena arena;
    TK_ARRAY(job) jobs;
    tk_text_set reached, reported;
    bool out_of_memory;
    tk_operator_files files;
    unsigned chips; /* that their operator is built for, once that has been asked; else 0 */
} checker;

static void report_once(void *context, const tk_diagnostic *diagnostic) {
    checker *check = context;
    char key[PATH_MAX + 1200];
    tk_position at = diagnostic->position;
    snprintf(key, sizeof key, "%s:%" PRIu32 ":%" PRIu32 " %s %s", at.file ? at.file : "", at.line, at.column,
             diagnostic->name, diagnostic->message);
    if (tk_text_set_has(&check->reported, key))
        return;
    check->out_of_memory |= !tk_text_set_add(&check->reported, key);
    tk_report(&check->reporter, diagnostic);
}

/* ---- The list of files ---- */

static bool add_job(checker *check, const char *path, bool is_named) {
    if (check->hooks.leaves_out && check->hooks.leaves_out(check->hooks.context, path))
        return true;
    job added = {.path = path, .is_named = is_named};
    added.side = tk_path_side(path, &added.folder_length);
    return TK_PUSH(&check->arena.allocator, &check->jobs, added);
}

static tk_status add_path(checker *check, const char *path, tk_error *error) {
    char buffer[PATH_MAX];
    struct stat about;
    if (!path)
        return TK_FAIL(error, TK_INVALID, "a path is NULL");
    if (tk_path_is_pipe(path))
        return TK_PUSH(&check->arena.allocator, &check->jobs,
                       (job){path, strlen(path), .is_named = true, .is_pipe = true})
                   ? TK_OK
                   : TK_FAIL_NO_MEMORY(error);
    if (!realpath(path, buffer) || stat(buffer, &about) != 0)
        return tk_fail_errno(error, "read", path);
    check->relative |= path[0] != '/';
    const char *real = tk_arena_string(&check->arena, buffer);
    tk_paths found = {0};
    bool ok = real && (S_ISDIR(about.st_mode) ? tk_tree_find_sources(&check->arena, real, true, &found)
                                              : add_job(check, real, true));
    for (size_t i = 0; ok && i < found.count; i++)
        ok = add_job(check, found.items[i], false);
    tk_free(&check->arena.allocator, found.items);
    return ok ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

static int compare_folders(const job *a, const job *b) {
    int order = memcmp(a->path, b->path, TK_MIN(a->folder_length, b->folder_length));
    return order ? order : (a->folder_length > b->folder_length) - (a->folder_length < b->folder_length);
}

static int compare_jobs(const void *first, const void *second) {
    const job *a = first, *b = second;
    int order = compare_folders(a, b);
    order = order ? order : tk_path_is_header(a->path) - tk_path_is_header(b->path);
    return order ? order : strcmp(a->path, b->path);
}

/* ---- Reading ---- */

/* Turns a failure into a finding about `path`, so that the check can go on, unless no file is to blame. */
static tk_status recover(checker *check, const char *path, tk_error *error) {
    tk_error failure = check->workspace->error;
    check->workspace->error.status = TK_OK;
    if (failure.status == TK_NO_MEMORY || check->out_of_memory)
        return TK_FAIL_NO_MEMORY(error);
    if (failure.status == TK_INVALID)
        return TK_FAIL(error, TK_INVALID, "%s", failure.message);
    if (failure.status != TK_OK && path)
        report_once(check, &(tk_diagnostic){.severity = TK_ERROR,
                                            .name = TK_FINDING(UNREADABLE)->name,
                                            .message = failure.message,
                                            .position.file = tk_workspace_shown(check->workspace, path)});
    return TK_OK;
}

static const tk_source *read_with(checker *check, const job *next, tk_file *file,
                                  const tk_source_options *options) {
    tk_reading reading = {.options = options,
                          .is_fragment = !next->is_named && tk_path_is_header(next->path),
                          .lints = true,
                          .reached = &check->reached};
    bool seeks_includer = next->is_named && !next->is_pipe && tk_path_is_header(next->path);
    tk_member member = {
        next->path, next->side,
        (seeks_includer ? tk_source_read_header : tk_source_read)(check->workspace, file, &reading)};
    if (!member.source || !TK_APPEND(check->workspace, &check->files.members, member)) {
        tk_source_free(member.source);
        return NULL;
    }
    if (check->hooks.on_source) {
        tk_index_types(check->workspace, member.source);
        check->hooks.on_source(check->hooks.context, member.source);
    }
    return member.source;
}

static bool is_among(const tk_diagnostic *diagnostic, const tk_lint *const *lints, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tk_diagnostic_is(diagnostic, lints[i]))
            return true;
    return false;
}

/* An operator need not be built for the chip that we try, so what is absent there is no finding. */
static void report_for_chip(void *context, const tk_diagnostic *diagnostic) {
    const tk_lint *const absences[] = {TK_FINDING(EMPTY_TEMPLATE), TK_FINDING(NO_KERNEL),
                                       TK_FINDING(SKIPPED_BRANCH), TK_FINDING(UNREACHABLE_RULE),
                                       TK_FINDING(UNRESOLVED),     TK_FINDING(UNUSED_KERNEL_TYPE)};
    if (!is_among(diagnostic, absences, TK_COUNT_OF(absences)))
        report_once(context, diagnostic);
}

static unsigned operators_chips(checker *check, const job *next) {
    const char *folder = next->side && !check->chips
                             ? tk_arena_substring(&check->arena, next->path, next->folder_length)
                             : NULL;
    if (folder) {
        tk_operator_folder found = tk_glance_at_operator(check->workspace, folder);
        TK_DISCARD(check->workspace, &found.files);
        check->chips = found.chips;
    }
    return check->chips = check->chips ? check->chips : TK_ALL_CHIPS;
}

/* Much of a kernel can lie behind a test of the chip. */
static void try_chips(checker *check, const job *next, tk_file *file) {
    tk_source_options options = check->options;
    options.on_diagnostic = report_for_chip;
    unsigned chips = tk_path_chips(next->path);
    if (chips == TK_ALL_CHIPS)
        chips = operators_chips(check, next);
    for (size_t i = 0; (options.platform = tk_chip_at(i)) && tk_workspace_ok(check->workspace); i++)
        if (chips & tk_chip_bit(options.platform))
            read_with(check, next, file, &options);
}

/* These are faults in a rule's or a key's own text, whichever build has it. */
static void report_for_any_build(void *context, const tk_diagnostic *diagnostic) {
    const tk_lint *const in_text[] = {TK_FINDING(BAD_NUMBER),         TK_FINDING(CHAINED_COMPARISON),
                                      TK_FINDING(CONSTANT_CONDITION), TK_FINDING(EXPRESSION_SYNTAX),
                                      TK_FINDING(LONE_EQUALS),        TK_FINDING(MISREAD_KEY),
                                      TK_FINDING(OUTSIDE_MASK),       TK_FINDING(PRECEDENCE)};
    if (is_among(diagnostic, in_text, TK_COUNT_OF(in_text)))
        report_once(context, diagnostic);
}

static void try_every_branch(checker *check, tk_file *file) {
    tk_source_options options = check->options;
    options.on_diagnostic = report_for_any_build;
    tk_source_free(tk_source_read(check->workspace, file,
                                  &(tk_reading){.options = &options, .every_branch = true, .lints = true}));
    /* No build takes every branch, so the file is not to blame if that is too much. */
    tk_workspace_forgive(check->workspace);
}

/* Many kernels of any tree have branches for other builds, and nobody asked about these. */
static void report_for_tree(void *context, const tk_diagnostic *diagnostic) {
    if (!tk_diagnostic_is(diagnostic, TK_FINDING(SKIPPED_BRANCH)))
        report_once(context, diagnostic);
}

static void read_job(checker *check, const job *next) {
    tk_source_options options = check->options;
    if (options.platform && !next->is_named && !(tk_path_chips(next->path) & tk_chip_bit(options.platform)))
        return;
    tk_file *file = (next->is_pipe ? tk_file_from_pipe : tk_file_open_named)(check->workspace, next->path);
    options.platform = next->side == SIDE_HOST ? NULL : options.platform;
    options.on_diagnostic = next->is_named ? report_once : report_for_tree;
    const tk_source *source = file ? read_with(check, next, file, &options) : NULL;
    if (source && source->hides_kernel)
        try_every_branch(check, file);
    if (source && source->depends_on_chip && !check->options.platform &&
        !tk_defines_give_chip(&check->options, NULL))
        try_chips(check, next, file);
}

static tk_status renew_workspace(checker *check, tk_error *error) {
    if (check->workspace && check->workspace->arena.size + check->workspace->file_bytes < WORKSPACE_BYTES)
        return TK_OK;
    tk_workspace_free(check->workspace);
    check->workspace = NULL;
    return tk_workspace_new(&check->headers, check->relative, &check->workspace, error);
}

static void forget_members(checker *check) {
    while (check->files.members.count)
        tk_source_free(check->files.members.items[--check->files.members.count].source);
}

static tk_status finish_operator(checker *check, const job *last, tk_error *error) {
    check->files.folder = tk_arena_substring(&check->arena, last->path, last->folder_length);
    if (tk_workspace_got(check->workspace, check->files.folder) && !last->is_pipe) {
        check->files.is_operator = last->side != SIDE_NEITHER;
        tk_lint_operator(check->workspace, &check->options, &check->files);
    }
    forget_members(check);
    check->chips = 0;
    return recover(check, NULL, error);
}

static tk_status run_jobs(checker *check, tk_error *error) {
    size_t count = check->jobs.count;
    for (size_t i = 0; i < count; i++) {
        const job *next = &check->jobs.items[i];
        TK_TRY(renew_workspace(check, error));
        if (check->hooks.on_file &&
            !check->hooks.on_file(check->hooks.context, tk_workspace_shown(check->workspace, next->path), i,
                                  count))
            return TK_FAIL(error, TK_CANCELLED, "the check was cancelled");
        if (next->is_named || !tk_path_is_header(next->path) || !tk_text_set_has(&check->reached, next->path))
            read_job(check, next);
        TK_TRY(recover(check, next->path, error));
        if (i + 1 == count || compare_folders(next, next + 1) != 0)
            TK_TRY(finish_operator(check, next, error));
    }
    return TK_OK;
}

tk_status tk_check(const char *const *paths, size_t count, const tk_source_options *options,
                   const tk_check_hooks *hooks, tk_error *error) {
    checker check = {0};
    TK_TRY(tk_source_options_read(&check.options, options, error));
    TK_TRY(TK_READ_OPTIONS(&check.hooks, hooks, on_source, error));
    check.reporter = TK_REPORTER(&check.options);
    check.options.on_diagnostic = report_once;
    check.options.diagnostic_context = &check;
    check.arena = check.reached.arena = check.reported.arena = tk_arena_new(check.options.allocator);

    tk_status status = tk_header_index_open(&check.headers, &check.options, error);
    for (size_t i = 0; i < count && status == TK_OK; i++)
        status = add_path(&check, paths[i], error);
    if (status == TK_OK && check.jobs.count) {
        qsort(check.jobs.items, check.jobs.count, sizeof(job), compare_jobs);
        status = run_jobs(&check, error);
    }
    forget_members(&check);
    tk_workspace_free(check.workspace);
    tk_header_index_close(&check.headers);
    tk_free(&check.arena.allocator, check.files.members.items);
    tk_free(&check.arena.allocator, check.jobs.items);
    tk_text_set_free(&check.reached);
    tk_text_set_free(&check.reported);
    tk_arena_free(&check.arena);
    return status;
}
