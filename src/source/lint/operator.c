/* Faults between an operator's host and its kernels. An operator may have a kernel for each chip, and we
 * cannot tell which host file goes with which, so a finding needs all of them to disagree. */
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "source/lint/checker.h"

/* One of the things that an index has under a name or a key. */
typedef struct indexed {
    const void *item;
    const tk_source *source;
    const struct indexed *next;
} indexed;

typedef struct comparison {
    tk_workspace *workspace;
    const tk_source_options *options;
    const tk_operator_files *files;
    bool has_widened;                   /* host_structs has those of every branch of the host's files */
    TK_ARRAY(tk_source *) widest_hosts; /* which these hold */
    tk_arena arena;
    tk_names host_structs, classes, kernel_keys;
    TK_ARRAY(tk_source *) kernels; /* read with every branch taken, to have the keys of all their builds */
} comparison;

static void add_to_index(comparison *in, tk_names *index, const void *name, size_t length, indexed entry) {
    tk_name *slot = tk_names_enter(index, &in->arena.allocator, name, length);
    indexed *added = tk_arena_copy(&in->arena, &entry, 1, sizeof entry);
    if (!slot || !added) {
        tk_workspace_fail_no_memory(in->workspace);
        return;
    }
    added->next = slot->value;
    slot->value = added;
}

static const indexed *under_key(const tk_names *index, uint64_t key) {
    return tk_names_get(index, (const char *)&key, sizeof key);
}

TK_PRINTF(5, 6)
static void report(const comparison *in, const tk_lint *kind, tk_position position, const char *note,
                   const char *format, ...) {
    tk_message room;
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic diagnostic = tk_diagnose(&room, kind, position, format, arguments);
    va_end(arguments);
    diagnostic.note = note;
    tk_file_quote(in->workspace, &diagnostic);
    tk_report(&TK_REPORTER(in->options), &diagnostic);
}

static tk_source *read_every_branch(const comparison *in, const char *path) {
    tk_source_options silent = *in->options;
    silent.on_diagnostic = NULL;
    tk_file *file = tk_file_open_named(in->workspace, path);
    return file ? tk_source_read(in->workspace, file,
                                 &(tk_reading){.options = &silent, .every_branch = true, .lints = true})
                : NULL;
}

/* ---- Constant keys ---- */

/* False if some of its keys stay unknown. */
static bool add_kernel(comparison *in, const char *path) {
    tk_source *source = read_every_branch(in, path);
    if (source && source->kernel_verdict.status != TK_OK && !source->declares_template) {
        tk_source_free(source);
        return true;
    }
    if (!source || !TK_APPEND(in->workspace, &in->kernels, source)) {
        tk_source_free(source);
        return false;
    }
    for (size_t i = 0; i < source->keys.count; i++)
        add_to_index(in, &in->kernel_keys, &source->keys.items[i].key, sizeof(uint64_t),
                     (indexed){.source = source});
    return source->declares_template ? source->tpl != NULL : source->keys_verdict.status == TK_OK;
}

static bool find_kernels(comparison *in) {
    tk_paths paths = {0};
    const char *folder = tk_arena_format(&in->arena, "%s/op_kernel", in->files->folder);
    bool known =
        tk_workspace_got(in->workspace, folder && (!in->files->is_operator ||
                                                   tk_tree_find_sources(&in->arena, folder, true, &paths)));
    for (size_t i = 0; known && i < paths.count; i++)
        known =
            paths.items[i] != folder && (tk_path_is_header(paths.items[i]) || add_kernel(in, paths.items[i]));
    for (size_t i = 0; known && !in->files->is_operator && i < in->files->members.count; i++)
        known = add_kernel(in, in->files->members.items[i].path);
    TK_DISCARD(in->workspace, &paths);
    return known && in->kernels.count && tk_workspace_ok(in->workspace);
}

static void lint_host_key(const comparison *in, const tk_host_key *set) {
    if (under_key(&in->kernel_keys, set->key))
        return;
    char note[512];
    tk_text text = tk_text_in(note, sizeof note);
    for (size_t i = 0; i < in->kernels.count; i++) {
        const tk_source *kernel = in->kernels.items[i];
        if (kernel->tpl && tk_template_decode(kernel->tpl, set->key, NULL, NULL, NULL) == TK_OK)
            return;
        if (text.length + 1 < text.size)
            tk_text_add(&text, "%s %s", i ? " and" : "the keys are those of", kernel->path);
    }
    report(in, TK_FINDING(NO_KERNEL), set->position, note, "no kernel has the key %" PRIu64, set->key);
}

static void lint_host_keys(comparison *in) {
    bool sought = false;
    for (size_t i = 0; i < in->files->members.count; i++) {
        const tk_source *host = in->files->members.items[i].source;
        for (size_t j = 0; j < host->host_keys.count; j++) {
            if (!sought && !find_kernels(in))
                return;
            sought = true;
            lint_host_key(in, &host->host_keys.items[j]);
        }
    }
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

static bool lies_in_folder(const comparison *in, const char *shown) {
    char path[PATH_MAX];
    size_t length = strlen(in->files->folder);
    return realpath(shown, path) && strncmp(path, in->files->folder, length) == 0 && path[length] == '/';
}

static void index_structs(comparison *in, const tk_member *member) {
    const tk_source *source = member->source;
    for (size_t i = 0; i < source->structs.count; i++) {
        const tk_struct_info *info = &source->structs.items[i];
        const char *name = tk_unqualified(info->name);
        if (info->layout && is_hosts(member, info))
            add_to_index(in, &in->host_structs, name, strlen(name),
                         (indexed){.item = info, .source = source});
    }
}

/* A host may include one chip's struct only in a branch for that chip. */
static void widen_hosts(comparison *in) {
    in->has_widened = true;
    for (size_t i = 0; i < in->files->members.count; i++) {
        tk_member host = in->files->members.items[i];
        if (host.side != SIDE_HOST || !host.source->hides_includes)
            continue;
        host.source = read_every_branch(in, host.path);
        tk_workspace_forgive(in->workspace);
        if (host.source && TK_APPEND(in->workspace, &in->widest_hosts, host.source))
            index_structs(in, &host);
        else
            tk_source_free(host.source);
    }
}

/* Whether the host has files of its own for just these chips, which outrank its others there. */
static bool has_host_for(const comparison *in, unsigned chips) {
    for (size_t i = 0; chips != TK_ALL_CHIPS && i < in->files->members.count; i++)
        if (in->files->members.items[i].side == SIDE_HOST &&
            tk_path_chips(in->files->members.items[i].path) == chips)
            return true;
    return false;
}

static bool is_for_other_chip(const comparison *in, const tk_member *member, const indexed *host) {
    unsigned kernels = tk_path_chips(member->path), hosts = tk_path_chips(host->source->path);
    return !(kernels & hosts) || (hosts == TK_ALL_CHIPS && has_host_for(in, kernels));
}

static void lint_layout(comparison *in, const tk_member *member, const tk_struct_info *kernel) {
    char difference[512], note[1024];
    const char *name = tk_unqualified(kernel->name);
    bool is_own = false;
    for (const indexed *entry = tk_names_get(&in->host_structs, name, strlen(name)); entry;
         entry = entry->next) {
        const tk_struct_info *host = entry->item;
        tk_text text = tk_text_in(difference, sizeof difference);
        if (!find_difference(host->layout, kernel->layout, &text))
            return;
        snprintf(note, sizeof note, "the host's is at %s:%" PRIu32, host->position.file, host->position.line);
        is_own |= lies_in_folder(in, host->position.file) && !is_for_other_chip(in, member, entry);
    }
    if (is_own && !in->has_widened) {
        widen_hosts(in);
        lint_layout(in, member, kernel);
        return;
    }
    /* An operator that borrows from another need not use all that it borrows. */
    if (is_own)
        report(in, TK_FINDING(LAYOUT_MISMATCH), kernel->position, note,
               "host and kernel lay out %s differently: %s", kernel->name, difference);
}

static bool is_tiling_data(const tk_member *member, const tk_struct_info *info) {
    const char *name = tk_unqualified(info->name);
    for (size_t i = 0; member->source->rules && i < tk_rules_struct_count(member->source->rules); i++)
        if (strcmp(tk_unqualified(tk_rules_struct_name(member->source->rules, i)), name) == 0)
            return true;
    return strcasestr(name, "tiling") != NULL;
}

static void lint_layouts(comparison *in, const tk_member *member) {
    for (size_t i = 0; i < member->source->structs.count; i++) {
        const tk_struct_info *info = &member->source->structs.items[i];
        if (info->layout && !is_hosts(member, info) && is_tiling_data(member, info))
            lint_layout(in, member, info);
    }
}

/* ---- REGISTER_TILING_DATA_CLASS ---- */

/* What the host registers for exactly this key, unless some registration agrees with the branch. */
static const tk_data_class *disagreeing_class(const comparison *in, const tk_kernel_key *key) {
    const tk_data_class *found = NULL;
    for (const indexed *entry = under_key(&in->classes, key->key); entry; entry = entry->next) {
        const tk_data_class *class = entry->item;
        if (tk_class_allows(entry->source, class, key->struct_read))
            return NULL;
        found = lies_in_folder(in, class->position.file) ? class : found;
    }
    return found;
}

static void lint_classes(const comparison *in, const tk_source *kernel) {
    for (size_t i = 0; !kernel->kernel.default_struct && !kernel->kernel.no_tiling && i < kernel->keys.count;
         i++) {
        const tk_kernel_key *key = &kernel->keys.items[i];
        const tk_data_class *class = key->struct_read ? disagreeing_class(in, key) : NULL;
        if (class)
            report(in, TK_FINDING(STRUCT_MISMATCH), key->position, NULL,
                   "the key %" PRIu64 " reads %s, but registers %s at %s:%" PRIu32, key->key,
                   key->struct_read, class->struct_name, class->position.file, class->position.line);
    }
}

/* ---- The whole ---- */

static void lint_schedule(comparison *in) {
    tk_position sync_all, sets_blocks;
    if (!tk_find_unscheduled_sync_all(in->workspace, in->files, &in->arena, &sync_all, &sets_blocks))
        return;
    char note[1024];
    snprintf(note, sizeof note, "call SetScheduleMode(1) beside SetBlockDim, at %s:%" PRIu32,
             sets_blocks.file, sets_blocks.line);
    report(in, TK_FINDING(UNSCHEDULED_SYNC_ALL), sync_all, note,
           "SyncAll can hang beside another stream, since the host never asks for batch mode");
}

static void index_host(comparison *in, const tk_member *member) {
    const tk_source *source = member->source;
    index_structs(in, member);
    for (size_t i = 0; i < source->classes.count; i++) {
        const tk_data_class *class = &source->classes.items[i];
        if (class->has_key)
            add_to_index(in, &in->classes, &class->key, sizeof class->key,
                         (indexed){.item = class, .source = source});
    }
}

void tk_lint_operator(tk_workspace *workspace, const tk_source_options *options,
                      const tk_operator_files *files) {
    /* Unit tests have op_host and op_kernel folders too, but each side there fills in its own mock struct. */
    const char *tests = strstr(files->folder, "/tests/ut");
    if (tests && strcmp(tests, "/tests/ut") == 0)
        return;
    comparison in = {workspace, options, files, .arena = tk_arena_new(options->allocator)};
    for (size_t i = 0; i < files->members.count; i++)
        index_host(&in, &files->members.items[i]);
    for (size_t i = 0; i < files->members.count && tk_workspace_ok(workspace); i++) {
        lint_layouts(&in, &files->members.items[i]);
        lint_classes(&in, files->members.items[i].source);
    }
    lint_host_keys(&in);
    lint_schedule(&in);

    for (size_t i = 0; i < in.kernels.count; i++)
        tk_source_free(in.kernels.items[i]);
    for (size_t i = 0; i < in.widest_hosts.count; i++)
        tk_source_free(in.widest_hosts.items[i]);
    TK_DISCARD(workspace, &in.kernels);
    TK_DISCARD(workspace, &in.widest_hosts);
    tk_names_free(&in.host_structs, &in.arena.allocator);
    tk_names_free(&in.classes, &in.arena.allocator);
    tk_names_free(&in.kernel_keys, &in.arena.allocator);
    tk_arena_free(&in.arena);
}
