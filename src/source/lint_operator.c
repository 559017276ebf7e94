/* Faults between an operator's host and its kernels. An operator may have a kernel for each chip, and we
 * cannot tell which host file goes with which, so a finding needs all of them to disagree. */
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source/checker.h"

typedef struct comparison {
    tk_workspace *workspace;
    const tk_source_options *options;
    const tk_operator_files *files;
} comparison;

TK_PRINTF(5, 6)
static void report(const comparison *in, tk_lint_id id, tk_position position, const char *note,
                   const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const tk_lint *lint = tk_lint_at(id);
    tk_diagnostic diagnostic = {.severity = lint->severity,
                                .name = lint->name,
                                .message = message,
                                .note = note,
                                .position = position};
    tk_file_quote(in->workspace, &diagnostic);
    tk_report(&TK_REPORTER(in->options), &diagnostic);
}

/* ---- Constant keys ---- */

typedef TK_ARRAY(tk_source *) kernel_list;

/* Reads a kernel with every branch taken, to have the keys of all its builds. False if some stay unknown. */
static bool add_kernel(const comparison *in, const char *path, kernel_list *kernels) {
    tk_source_options silent = *in->options;
    silent.on_diagnostic = NULL;
    tk_file *file = tk_file_open_named(in->workspace, path);
    tk_source *source =
        file ? tk_source_read(in->workspace, file, &(tk_reading){.options = &silent, .every_branch = true})
             : NULL;
    if (!source || !TK_APPEND(in->workspace, kernels, source)) {
        tk_source_free(source);
        return false;
    }
    if (source->declares_template)
        return source->tpl != NULL;
    return source->kernel_verdict.status != TK_OK || source->keys_verdict.status == TK_OK;
}

static bool find_kernels(const comparison *in, kernel_list *kernels) {
    tk_arena arena = tk_arena_new(&in->workspace->arena.allocator);
    tk_paths paths = {0};
    const char *folder = tk_arena_format(&arena, "%s/op_kernel", in->files->folder);
    bool known =
        tk_workspace_got(in->workspace, folder && (!in->files->is_operator ||
                                                   tk_tree_find_sources(&arena, folder, true, &paths)));
    for (size_t i = 0; known && i < paths.count; i++)
        known = paths.items[i] != folder &&
                (tk_path_is_header(paths.items[i]) || add_kernel(in, paths.items[i], kernels));
    for (size_t i = 0; known && !in->files->is_operator && i < in->files->members.count; i++)
        known = add_kernel(in, in->files->members.items[i].path, kernels);
    TK_DISCARD(in->workspace, &paths);
    tk_arena_free(&arena);
    return known;
}

static bool has_key(const tk_source *kernel, uint64_t key) {
    if (kernel->tpl)
        return tk_template_decode(kernel->tpl, key, NULL, NULL, NULL) == TK_OK;
    for (size_t i = 0; i < kernel->keys.count; i++)
        if (kernel->keys.items[i].key == key)
            return true;
    return false;
}

static void lint_host_key(const comparison *in, const kernel_list *kernels, const tk_host_key *set) {
    char note[512];
    tk_text text = tk_text_in(note, sizeof note);
    for (size_t i = 0; i < kernels->count; i++) {
        if (has_key(kernels->items[i], set->key))
            return;
        if (kernels->items[i]->tpl || kernels->items[i]->keys.count)
            tk_text_add(&text, "%s %s", text.length ? " and" : "the keys are those of",
                        kernels->items[i]->path);
    }
    if (text.length)
        report(in, LINT_NO_KERNEL, set->position, note, "no kernel has the key %" PRIu64, set->key);
}

static void lint_host_keys(const comparison *in) {
    kernel_list kernels = {0};
    bool sought = false, known = false;
    for (size_t i = 0; i < in->files->members.count; i++) {
        const tk_source *host = in->files->members.items[i].source;
        if (host->host_keys.count && !sought) {
            known = find_kernels(in, &kernels);
            sought = true;
        }
        for (size_t j = 0; known && j < host->host_keys.count; j++)
            lint_host_key(in, &kernels, &host->host_keys.items[j]);
    }
    for (size_t i = 0; i < kernels.count; i++)
        tk_source_free(kernels.items[i]);
    TK_DISCARD(in->workspace, &kernels);
}

/* ---- Layouts ---- */

static bool is_real(tk_field_type type) {
    return type >= TK_FIELD_FLOAT16 && type <= TK_FIELD_DOUBLE;
}

static const tk_field *field_named(const tk_struct *layout, const char *name) {
    const tk_field *field;
    return tk_struct_find(layout, name, &field, NULL, NULL) == TK_OK ? field : NULL;
}

/* Describes the first field that the kernel would misread. A field is matched by its name, or else by its
 * position. The recursion is bounded by TK_STRUCT_MAX_DEPTH. */
static bool find_difference(const tk_struct *host, const tk_struct *kernel, tk_text *text) {
    for (size_t i = 0; host != kernel && i < tk_struct_field_count(kernel); i++) {
        const tk_field *read = tk_struct_field(kernel, i), *written = field_named(host, read->name);
        written = written ? written : tk_struct_field(host, i);
        if (!written)
            tk_text_add(text, "the host has no field %s", read->name);
        else if (written->offset != read->offset)
            tk_text_add(text, "%s is at byte %zu, but the host's %s at %zu", read->name, read->offset,
                        written->name, written->offset);
        else if (read->nested && written->nested && read->count == written->count &&
                 (!read->count || read->size == written->size))
            find_difference(written->nested, read->nested, text);
        else if (written->size != read->size || is_real(written->type) != is_real(read->type))
            tk_text_add(text, "%s is %zu bytes of %s, but the host's %s is %zu of %s", read->name, read->size,
                        read->spelling, written->name, written->size, written->spelling);
        if (text->length)
            return true;
    }
    return false;
}

/* Outside an operator's folders, only BEGIN_TILING_DATA_DEF and SetTilingKey tell the host. */
static bool is_hosts(const tk_member *member, const tk_struct_info *info) {
    return tk_struct_description(info->layout)->style == TK_STRUCT_TILING_DEF || member->side == SIDE_HOST ||
           (member->side == SIDE_NEITHER && member->source->host_keys.count && !member->source->has_entry);
}

/* The host's structs of one name. */
typedef struct host_struct {
    const tk_struct_info *info;
    struct host_struct *next;
} host_struct;

static bool lies_in_folder(const comparison *in, const char *shown) {
    char path[PATH_MAX];
    size_t length = strlen(in->files->folder);
    return realpath(shown, path) && strncmp(path, in->files->folder, length) == 0 && path[length] == '/';
}

static void lint_layout(const comparison *in, const tk_struct_info *kernel, const host_struct *hosts) {
    char difference[512], note[1024];
    bool is_own = false;
    for (const host_struct *host = hosts; host; host = host->next) {
        tk_text text = tk_text_in(difference, sizeof difference);
        if (!find_difference(host->info->layout, kernel->layout, &text))
            return;
        snprintf(note, sizeof note, "the host's is at %s:%" PRIu32, host->info->position.file,
                 host->info->position.line);
        is_own |= lies_in_folder(in, host->info->position.file);
    }
    /* An operator that borrows from another need not use all that it borrows. */
    if (is_own)
        report(in, LINT_LAYOUT_MISMATCH, kernel->position, note, "host and kernel lay out %s differently: %s",
               kernel->name, difference);
}

static bool is_tiling_data(const tk_member *member, const tk_struct_info *info) {
    const char *name = tk_unqualified(info->name);
    for (size_t i = 0; member->source->rules && i < tk_rules_struct_count(member->source->rules); i++)
        if (strcmp(tk_unqualified(tk_rules_struct_name(member->source->rules, i)), name) == 0)
            return true;
    return strcasestr(name, "tiling") != NULL;
}

static void add_host_struct(const comparison *in, tk_arena *arena, tk_names *hosts,
                            const tk_struct_info *info) {
    const char *name = tk_unqualified(info->name);
    tk_name *entry = tk_names_enter(hosts, &arena->allocator, name, strlen(name));
    host_struct *added = tk_arena_alloc(arena, 1, sizeof *added);
    if (tk_workspace_got(in->workspace, entry && added)) {
        *added = (host_struct){info, entry->value};
        entry->value = added;
    }
}

static void lint_layouts(const comparison *in) {
    tk_arena arena = tk_arena_new(&in->workspace->arena.allocator);
    tk_names hosts = {0};
    for (int kernels = 0; kernels <= 1; kernels++)
        for (size_t i = 0; i < in->files->members.count; i++) {
            const tk_member *member = &in->files->members.items[i];
            for (size_t j = 0; j < member->source->structs.count; j++) {
                const tk_struct_info *info = &member->source->structs.items[j];
                const char *name = tk_unqualified(info->name);
                if (!info->layout || is_hosts(member, info) == kernels)
                    continue;
                if (!kernels)
                    add_host_struct(in, &arena, &hosts, info);
                else if (is_tiling_data(member, info))
                    lint_layout(in, info, tk_names_get(&hosts, name, strlen(name)));
            }
        }
    tk_names_free(&hosts, &arena.allocator);
    tk_arena_free(&arena);
}

/* ---- REGISTER_TILING_DATA_CLASS ---- */

/* What the host registers for exactly this key, unless some registration agrees with the branch. */
static const tk_data_class *disagreeing_class(const comparison *in, const tk_kernel_key *key) {
    const tk_data_class *found = NULL;
    for (size_t i = 0; i < in->files->members.count; i++) {
        const tk_source *host = in->files->members.items[i].source;
        for (size_t j = 0; j < host->classes.count; j++) {
            const tk_data_class *class = &host->classes.items[j];
            if (!class->has_key || class->key != key->key)
                continue;
            const tk_struct *whole, *part;
            if (strcmp(tk_unqualified(class->struct_name), tk_unqualified(key->struct_read)) == 0 ||
                (tk_source_find_struct(host, class->struct_name, &whole, NULL) == TK_OK &&
                 tk_source_find_struct(host, key->struct_read, &part, NULL) == TK_OK &&
                 tk_struct_starts_with(whole, part)))
                return NULL;
            found = lies_in_folder(in, class->position.file) ? class : found;
        }
    }
    return found;
}

static void lint_classes(const comparison *in) {
    for (size_t i = 0; i < in->files->members.count; i++) {
        const tk_source *kernel = in->files->members.items[i].source;
        for (size_t j = 0;
             !kernel->kernel.default_struct && !kernel->kernel.no_tiling && j < kernel->keys.count; j++) {
            const tk_kernel_key *key = &kernel->keys.items[j];
            const tk_data_class *class = key->struct_read ? disagreeing_class(in, key) : NULL;
            if (class)
                report(in, LINT_STRUCT_MISMATCH, key->position, NULL,
                       "the key %" PRIu64 " reads %s, but registers %s at %s:%" PRIu32, key->key,
                       key->struct_read, class->struct_name, class->position.file, class->position.line);
        }
    }
}

void tk_lint_operator(tk_workspace *workspace, const tk_source_options *options,
                      const tk_operator_files *files) {
    comparison in = {workspace, options, files};
    /* Unit tests have op_host and op_kernel folders too, but each side there fills in its own mock struct. */
    const char *tests = strstr(files->folder, "/tests/ut");
    if (tests && strcmp(tests, "/tests/ut") == 0)
        return;
    lint_layouts(&in);
    lint_classes(&in);
    lint_host_keys(&in);
}
