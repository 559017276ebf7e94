/* The keys that were added, removed, or kept with another meaning. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/changes.h"
#include "base/error.h"
#include "source/read/reader.h"

static void add_if_differs(tk_text *text, const char *what, const char *before, const char *after) {
    before = before ? before : "none";
    after = after ? after : "none";
    if (strcmp(before, after) != 0)
        tk_text_add(text, "%s%s %s -> %s", text->length ? "; " : "", what, before, after);
}

static const char *struct_of(const tk_outline *outline, uint64_t key) {
    const char *name;
    return tk_outline_struct_of(outline, key, &name, NULL) == TK_OK ? name : "unknown";
}

static const char *name_of(const tk_outline *outline, uint64_t key) {
    const tk_kernel_key *branch = tk_outline_branch(outline, key);
    return branch ? branch->name : NULL;
}

static const char *meaning_of(const tk_outline *outline, uint64_t key, char out[TK_DETAIL_SIZE]) {
    if (outline->key_template)
        return tk_template_values_text(outline->key_template, key, UINT64_MAX, out, TK_DETAIL_SIZE);
    return name_of(outline, key) ? name_of(outline, key) : "";
}

/* ---- Two templates ---- */

static const tk_selection *selection_of(const tk_template *tpl, uint64_t key) {
    size_t index = 0;
    tk_template_decode(tpl, key, NULL, &index, NULL);
    return tk_template_selection(tpl, index);
}

/* "NAME (2)" or "2", so that a change of either shows. */
static const char *value_of(const tk_template *tpl, size_t param, uint64_t key, char out[TK_DETAIL_SIZE]) {
    uint64_t value = 0;
    tk_template_value(tpl, param, key, &value);
    const char *name = tk_template_value_name(tpl, param, value);
    snprintf(out, TK_DETAIL_SIZE, "%s%s%" PRIu64 "%s", name ? name : "", name ? " (" : "", value,
             name ? ")" : "");
    return out;
}

static void add_param_changes(tk_text *text, const tk_diff *diff, const tk_template *old,
                              const tk_template *new, uint64_t key) {
    char was[TK_DETAIL_SIZE], now[TK_DETAIL_SIZE];
    bool paired[TK_TEMPLATE_MAX_PARAMS] = {0};
    const tk_param *param;
    for (size_t i = 0, partner; (param = tk_template_param(old, i)); i++) {
        bool stays = tk_diff_partner(diff, i, &partner);
        if (stays)
            paired[partner] = true;
        add_if_differs(text, param->name, value_of(old, i, key, was),
                       stays ? value_of(new, partner, key, now) : NULL);
    }
    for (size_t i = 0; (param = tk_template_param(new, i)); i++)
        if (!paired[i])
            add_if_differs(text, param->name, NULL, value_of(new, i, key, now));
}

static const char *template_change(const tk_comparer *work, const tk_diff *diff, uint64_t key,
                                   char out[TK_DETAIL_SIZE]) {
    const tk_template *before = work->before->key_template, *after = work->after->key_template;
    const tk_selection *old = selection_of(before, key), *new = selection_of(after, key);
    tk_text text = tk_text_in(out, TK_DETAIL_SIZE);
    add_param_changes(&text, diff, before, after, key);
    add_if_differs(&text, "struct", struct_of(work->before, key), struct_of(work->after, key));
    add_if_differs(&text, "kernel type", old->has_kernel_type ? tk_kernel_type_name(old->kernel_type) : NULL,
                   new->has_kernel_type ? tk_kernel_type_name(new->kernel_type) : NULL);
    add_if_differs(&text, "deterministic", old->deterministic ? "yes" : "no",
                   new->deterministic ? "yes" : "no");
    return out;
}

static tk_status list_from_diff(tk_comparer *work, const tk_diff *diff, tk_key_change kind, tk_error *error) {
    tk_change_list *list = &work->changes.keys[kind];
    char room[TK_DETAIL_SIZE];
    for (uint64_t key = 0; list->listed < work->most_listed && tk_diff_next(diff, kind, key, &key); key++) {
        const char *detail = kind == TK_KEY_CHANGED
                                 ? template_change(work, diff, key, room)
                                 : meaning_of(kind == TK_KEY_ADDED ? work->after : work->before, key, room);
        TK_TRY(tk_list_change(work, list, (tk_change){.key = key, .detail = detail}, error));
    }
    return TK_OK;
}

/* A template leaves the struct of some keys to REGISTER_TILING_DATA_CLASS, or to what the kernel reads. */
static bool chooses_structs_by_key(const tk_outline *outline) {
    const tk_source *source = outline->source;
    bool chooses = source && source->read_steps.count;
    for (size_t i = 0; source && i < source->classes.count; i++)
        chooses |= source->classes.items[i].has_key;
    return chooses && !outline->rules;
}

static tk_status compare_chosen_structs(tk_comparer *work, const tk_diff *diff, tk_error *error) {
    enum { MOST_TRIED = 4096 };
    tk_change_list *lists = work->changes.keys;
    if (lists[TK_KEY_UNCHANGED].count > MOST_TRIED)
        return tk_leave_uncompared(work, NULL, "too many keys have a struct that no selection names", error);
    for (uint64_t key = 0; tk_diff_next(diff, TK_KEY_UNCHANGED, key, &key); key++) {
        char detail[TK_DETAIL_SIZE];
        tk_text text = tk_text_in(detail, sizeof detail);
        const char *was = struct_of(work->before, key), *now = struct_of(work->after, key);
        if (was && now)
            add_if_differs(&text, "struct", was, now);
        lists[TK_KEY_UNCHANGED].count -= text.length > 0;
        lists[TK_KEY_CHANGED].count += text.length > 0;
        if (text.length && lists[TK_KEY_CHANGED].listed < work->most_listed)
            TK_TRY(tk_list_change(work, &lists[TK_KEY_CHANGED], (tk_change){.key = key, .detail = detail},
                                  error));
    }
    return TK_OK;
}

static tk_status compare_templates(tk_comparer *work, tk_error *error) {
    /* A header alone does not say which struct is the default, and that is no change. */
    const char *old_default = work->before->default_struct, *new_default = work->after->default_struct;
    tk_diff_options options = {.allocator = work->options.allocator,
                               .default_before = old_default ? old_default : new_default,
                               .default_after = new_default ? new_default : old_default};
    tk_diff *diff;
    TK_TRY(tk_diff_new(work->before->key_template, work->after->key_template, &options, &diff, error));
    tk_status status = TK_OK;
    for (tk_key_change kind = TK_KEY_ADDED; status == TK_OK && kind <= TK_KEY_UNCHANGED; kind++) {
        work->changes.keys[kind].count = tk_diff_count(diff, kind);
        status = kind == TK_KEY_UNCHANGED ? TK_OK : list_from_diff(work, diff, kind, error);
    }
    if (status == TK_OK && (chooses_structs_by_key(work->before) || chooses_structs_by_key(work->after)))
        status = compare_chosen_structs(work, diff, error);
    tk_diff_free(diff);
    return status;
}

/* ---- Where a version lists its keys ---- */

/* A version, and its branches by the macros that they are written as. */
typedef struct version {
    const tk_outline *outline;
    tk_names by_name;
} version;

/* A name with several keys keeps the mark, which no branch is. */
static bool index_names(version *side, const tk_allocator *allocator) {
    const tk_kernel_key *branch;
    for (size_t i = 0; side->outline->source && (branch = tk_source_key(side->outline->source, i)); i++) {
        if (!branch->name)
            continue;
        tk_name *entry = tk_names_enter(&side->by_name, allocator, branch->name, strlen(branch->name));
        if (!entry)
            return false;
        entry->value = entry->value ? (void *)side : (void *)branch;
    }
    return true;
}

/* Whether the macro that `key` is written as on one side stands for another key on the other. */
static bool name_moved(const version *side, const version *other, uint64_t key) {
    const char *name = name_of(side->outline, key);
    const void *there = name ? tk_names_get(&other->by_name, name, strlen(name)) : NULL;
    return there && there != tk_outline_branch(other->outline, key);
}

/* Adds nothing if the key means the same, as far as its struct, its kernel type and its macro can tell. */
static void add_listed_change(tk_text *text, const version *old, const version *new, uint64_t key) {
    const tk_outline *before = old->outline, *after = new->outline;
    char room[TK_DETAIL_SIZE];
    if (before->key_template)
        add_if_differs(text, "meaning", meaning_of(before, key, room), "a listed key");
    else if (after->key_template)
        add_if_differs(text, "meaning", "a listed key", meaning_of(after, key, room));
    else if (name_moved(old, new, key) || name_moved(new, old, key))
        add_if_differs(text, "name", name_of(before, key), name_of(after, key));
    const char *was = struct_of(before, key), *now = struct_of(after, key);
    if (was && now)
        add_if_differs(text, "struct", was, now);
    if (before->source && after->source)
        add_if_differs(text, "kernel type", tk_outline_kernel_type(before, key),
                       tk_outline_kernel_type(after, key));
}

/* Counts and lists the keys that only `outline` has. */
static tk_status list_own_keys(tk_comparer *work, tk_change_list *list, const tk_outline *outline,
                               const tk_outline *other, tk_error *error) {
    const tk_change_list *lists = work->changes.keys;
    list->count =
        (outline->key_template ? tk_template_key_count(outline->key_template) : outline->key_count) -
        lists[TK_KEY_CHANGED].count - lists[TK_KEY_UNCHANGED].count;
    tk_keys *cursor = NULL;
    tk_status status =
        outline->key_template ? tk_keys_new(outline->key_template, &work->options, &cursor, error) : TK_OK;
    for (size_t i = 0; status == TK_OK && list->listed < work->most_listed && list->listed < list->count;
         i++) {
        char room[TK_DETAIL_SIZE];
        uint64_t key = cursor ? 0 : outline->keys[i];
        if (cursor)
            tk_keys_next(cursor, &key);
        if (!tk_outline_has_key(other, key))
            status = tk_list_change(work, list,
                                    (tk_change){.key = key, .detail = meaning_of(outline, key, room)}, error);
    }
    tk_keys_free(cursor);
    return status;
}

static tk_status compare_indexed(tk_comparer *work, const version *old, const version *new, tk_error *error) {
    const tk_outline *before = work->before, *after = work->after,
                     *listing = before->key_template ? after : before;
    tk_change_list *lists = work->changes.keys;
    for (size_t i = 0; i < listing->key_count; i++) {
        uint64_t key = listing->keys[i];
        if (!tk_outline_has_key(listing == before ? after : before, key))
            continue;
        char detail[TK_DETAIL_SIZE];
        tk_text text = tk_text_in(detail, sizeof detail);
        add_listed_change(&text, old, new, key);
        lists[text.length ? TK_KEY_CHANGED : TK_KEY_UNCHANGED].count++;
        if (text.length && lists[TK_KEY_CHANGED].listed < work->most_listed)
            TK_TRY(tk_list_change(work, &lists[TK_KEY_CHANGED], (tk_change){.key = key, .detail = detail},
                                  error));
    }
    TK_TRY(list_own_keys(work, &lists[TK_KEY_ADDED], after, before, error));
    return list_own_keys(work, &lists[TK_KEY_REMOVED], before, after, error);
}

static tk_status compare_lists(tk_comparer *work, tk_error *error) {
    const tk_allocator *allocator = &work->arena.allocator;
    version old = {.outline = work->before}, new = {.outline = work->after};
    tk_status status = index_names(&old, allocator) && index_names(&new, allocator)
                           ? compare_indexed(work, &old, &new, error)
                           : TK_FAIL_NO_MEMORY(error);
    tk_names_free(&old.by_name, allocator);
    tk_names_free(&new.by_name, allocator);
    return status;
}

tk_status tk_compare_keys(tk_comparer *work, tk_error *error) {
    return (work->before->key_template && work->after->key_template ? compare_templates
                                                                    : compare_lists)(work, error);
}
