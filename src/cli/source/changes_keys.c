#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "changes.h"
#include "meaning.h"

void cli_list_change(cli_change_list *list, cli_change change) {
    list->items = cli_resize(list->items, ++list->listed, sizeof *list->items);
    list->items[list->listed - 1] = change;
}

static void add_if_differs(char **text, const char *what, const char *before, const char *after) {
    before = before ? before : "none";
    after = after ? after : "none";
    if (strcmp(before, after) != 0)
        cli_append(text, "; ", "%s %s -> %s", what, before, after);
}

static const char *struct_of(const cli_source *source, uint64_t key) {
    const char *name;
    return cli_source_struct_name(source, key, &name, NULL) == TK_OK ? name : "unknown";
}

static const char *name_of(const cli_source *source, uint64_t key) {
    const tk_kernel_key *branch = cli_source_branch(source, key);
    return branch ? branch->name : NULL;
}

static char *meaning_of(const cli_source *source, uint64_t key) {
    if (source->tpl)
        return cli_values_text(source->tpl, key, UINT64_MAX);
    return cli_format("%s", name_of(source, key) ? name_of(source, key) : "");
}

/* ---- Two templates ---- */

static const tk_selection *selection_of(const tk_template *tpl, uint64_t key) {
    size_t index = 0;
    tk_template_decode(tpl, key, NULL, &index, NULL);
    return tk_template_selection(tpl, index);
}

/* "NAME (2)" or "2", so that a change of either shows. */
static char *value_of(const tk_template *tpl, size_t param, uint64_t key) {
    uint64_t value = 0;
    tk_template_value(tpl, param, key, &value);
    const char *name = tk_template_value_name(tpl, param, value);
    return name ? cli_format("%s (%" PRIu64 ")", name, value) : cli_format("%" PRIu64, value);
}

/* Either side's value may be absent, as NULL. Frees both. */
static void add_value_change(char **text, const char *param, char *before, char *after) {
    add_if_differs(text, param, before, after);
    free(before);
    free(after);
}

static void add_param_changes(char **text, const tk_diff *diff, const tk_template *old,
                              const tk_template *new, uint64_t key) {
    bool paired[TK_TEMPLATE_MAX_PARAMS] = {0};
    const tk_param *param;
    for (size_t i = 0, partner; (param = tk_template_param(old, i)); i++) {
        bool stays = tk_diff_partner(diff, i, &partner);
        if (stays)
            paired[partner] = true;
        add_value_change(text, param->name, value_of(old, i, key),
                         stays ? value_of(new, partner, key) : NULL);
    }
    for (size_t i = 0; (param = tk_template_param(new, i)); i++)
        if (!paired[i])
            add_value_change(text, param->name, NULL, value_of(new, i, key));
}

static const char *kernel_type_of(const tk_selection *selection) {
    return selection->has_kernel_type ? tk_kernel_type_name(selection->kernel_type) : NULL;
}

static char *template_change(const cli_changes *changes, const tk_diff *diff, uint64_t key) {
    const tk_selection *old = selection_of(changes->before->tpl, key),
                       *new = selection_of(changes->after->tpl, key);
    char *text = cli_format("%s", "");
    add_param_changes(&text, diff, changes->before->tpl, changes->after->tpl, key);
    add_if_differs(&text, "struct", struct_of(changes->before, key), struct_of(changes->after, key));
    add_if_differs(&text, "kernel type", kernel_type_of(old), kernel_type_of(new));
    add_if_differs(&text, "deterministic", old->deterministic ? "yes" : "no",
                   new->deterministic ? "yes" : "no");
    return text;
}

static int compare_templates(cli_changes *changes) {
    /* A header alone does not say which struct is the default, and that is no change. */
    const char *old_default = changes->before->default_struct, *new_default = changes->after->default_struct;
    tk_diff_options options = TK_DIFF_OPTIONS_INIT;
    options.default_before = old_default ? old_default : new_default;
    options.default_after = new_default ? new_default : old_default;
    tk_diff *diff;
    tk_error error;
    if (tk_diff_new(changes->before->tpl, changes->after->tpl, &options, &diff, &error) != TK_OK)
        return cli_fail_with(&error);

    for (tk_key_change kind = TK_KEY_ADDED; kind <= TK_KEY_UNCHANGED; kind++) {
        cli_change_list *list = &changes->keys[kind];
        list->count = tk_diff_count(diff, kind);
        for (uint64_t key = 0; kind != TK_KEY_UNCHANGED && list->listed < changes->most_listed &&
                               tk_diff_next(diff, kind, key, &key);
             key++) {
            char *detail = kind == TK_KEY_CHANGED
                               ? template_change(changes, diff, key)
                               : meaning_of(kind == TK_KEY_ADDED ? changes->after : changes->before, key);
            cli_list_change(list, (cli_change){.key = key, .detail = detail});
        }
    }
    tk_diff_free(diff);
    return CLI_OK;
}

/* ---- Where a version lists its keys ---- */

static bool has_key(const cli_source *source, uint64_t key) {
    return source->tpl ? tk_template_decode(source->tpl, key, NULL, NULL, NULL) == TK_OK
                       : cli_source_lists_key(source, key);
}

/* Whether the macro that `key` is written as in `source` stands for another key in `other`. */
static bool name_moved(const cli_source *source, const cli_source *other, uint64_t key) {
    const char *name = name_of(source, key);
    const tk_kernel_key *branch;
    for (size_t i = 0; name && other->cpp && (branch = tk_source_key(other->cpp, i)); i++)
        if (branch->key != key && branch->name && strcmp(branch->name, name) == 0)
            return true;
    return false;
}

/* NULL if the key means the same, as far as its struct, its kernel type and its macro can tell. */
static char *listed_change(const cli_source *before, const cli_source *after, uint64_t key) {
    char *text = NULL;
    if (before->tpl || after->tpl) {
        add_value_change(&text, "meaning", before->tpl ? meaning_of(before, key) : cli_format("a listed key"),
                         after->tpl ? meaning_of(after, key) : cli_format("a listed key"));
    } else if (name_moved(before, after, key) || name_moved(after, before, key)) {
        add_if_differs(&text, "name", name_of(before, key), name_of(after, key));
    }
    if (struct_of(before, key) && struct_of(after, key))
        add_if_differs(&text, "struct", struct_of(before, key), struct_of(after, key));
    if (before->cpp && after->cpp)
        add_if_differs(&text, "kernel type", cli_source_kernel_type(before, key),
                       cli_source_kernel_type(after, key));
    return text;
}

/* Lists the keys that only `source` has. */
static int list_own_keys(cli_change_list *list, const cli_source *source, const cli_source *other,
                         uint64_t most) {
    tk_keys *cursor = NULL;
    tk_error error;
    if (source->tpl && tk_keys_new(source->tpl, &cli_options, &cursor, &error) != TK_OK)
        return cli_fail_with(&error);
    for (size_t i = 0; list->listed < most && list->listed < list->count; i++) {
        uint64_t key = cursor ? 0 : source->keys[i];
        if (cursor)
            tk_keys_next(cursor, &key);
        if (!has_key(other, key))
            cli_list_change(list, (cli_change){.key = key, .detail = meaning_of(source, key)});
    }
    tk_keys_free(cursor);
    return CLI_OK;
}

static uint64_t key_count(const cli_source *source) {
    return source->tpl ? tk_template_key_count(source->tpl) : source->key_count;
}

static int compare_lists(cli_changes *changes) {
    const cli_source *before = changes->before, *after = changes->after,
                     *listing = before->tpl ? after : before;
    cli_change_list *lists = changes->keys;
    for (size_t i = 0; i < listing->key_count; i++) {
        uint64_t key = listing->keys[i];
        if (!has_key(listing == before ? after : before, key))
            continue;
        char *detail = listed_change(before, after, key);
        lists[detail ? TK_KEY_CHANGED : TK_KEY_UNCHANGED].count++;
        if (detail && lists[TK_KEY_CHANGED].listed < changes->most_listed)
            cli_list_change(&lists[TK_KEY_CHANGED], (cli_change){.key = key, .detail = detail});
        else
            free(detail);
    }

    uint64_t shared = lists[TK_KEY_CHANGED].count + lists[TK_KEY_UNCHANGED].count;
    lists[TK_KEY_ADDED].count = key_count(after) - shared;
    lists[TK_KEY_REMOVED].count = key_count(before) - shared;
    int status = list_own_keys(&lists[TK_KEY_ADDED], after, before, changes->most_listed);
    return status != CLI_OK ? status
                            : list_own_keys(&lists[TK_KEY_REMOVED], before, after, changes->most_listed);
}

int cli_compare_keys(cli_changes *changes) {
    return changes->before->tpl && changes->after->tpl ? compare_templates(changes) : compare_lists(changes);
}
