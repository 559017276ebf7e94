/* Putting the parts of an operator's files together. The whole borrows their text. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "source/read/reader.h"

#define APPEND_ALL(workspace, to, from)                                                                      \
    for (size_t item = 0; item < (from).count; item++)                                                       \
    TK_APPEND(workspace, &(to), (from).items[item])

typedef struct merger {
    tk_workspace *workspace;
    tk_source *whole;
    tk_names places; /* of what a header has given already: 1 more than its index in the whole's list */
    const char *op_name;
} merger;

/* NULL once the workspace has failed. */
static size_t *place_of(merger *in, const char *kind, const char *name, tk_position position) {
    char key[PATH_MAX + 512];
    snprintf(key, sizeof key, "%s %" PRIu32 " %s %s", kind, position.line, position.file, name);
    tk_name *entry = tk_workspace_enter(in->workspace, &in->places, key, strlen(key));
    if (entry && !entry->value)
        entry->value = tk_arena_alloc(&in->workspace->arena, 1, sizeof(size_t));
    return entry && tk_workspace_got(in->workspace, entry->value) ? entry->value : NULL;
}

/* Of two readings of one struct the later stands, unless only the earlier could be laid out. */
static void add_type(merger *in, const char *kind, tk_struct_infos *list, const tk_struct_info *info) {
    size_t *place = place_of(in, kind, info->name, info->position);
    if (place && !*place && TK_APPEND(in->workspace, list, *info))
        *place = list->count;
    else if (place && *place && (info->layout || !list->items[*place - 1].layout))
        list->items[*place - 1] = *info;
}

static void add_types(merger *in, const tk_source *member) {
    for (size_t i = 0; i < member->structs.count; i++)
        add_type(in, "struct", &in->whole->structs, &member->structs.items[i]);
    for (size_t i = 0; i < member->other_types.count; i++)
        add_type(in, "type", &in->whole->other_types, &member->other_types.items[i]);
    for (size_t i = 0; i < member->registered.count; i++)
        add_type(in, "name", &in->whole->registered, &member->registered.items[i]);
}

/* ---- REGISTER_TILING_DATA_CLASS ---- */

#define EACH_CLASS(class, whole)                                                                             \
    for (size_t member = 0; member < (whole)->members.count; member++)                                       \
        for (const tk_data_class *class = tk_source_data_class((whole)->members.items[member], 0),           \
                                 *first = class;                                                             \
             class;                                                                                          \
             class = tk_source_data_class((whole)->members.items[member], (size_t)(class - first) + 1))

/* 2 for this chip's own files, 1 for those of any chip, and 0 for another's. */
static int fit_of(const merger *in, const tk_data_class *class) {
    unsigned chips = tk_path_chips(class->position.file);
    return chips == TK_ALL_CHIPS || !in->whole->chip ? 1 : 2 * !!(chips & tk_chip_bit(in->whole->chip));
}

/* Headers bring other operators' classes along, and other chips' defaults. */
static void add_classes(merger *in) {
    bool has_own = false;
    int best_fit = 0;
    EACH_CLASS(class, in->whole) {
        bool is_own = tk_are_alike(class->op, in->op_name);
        has_own |= is_own;
        best_fit = is_own && !class->has_key ? TK_MAX(best_fit, fit_of(in, class)) : best_fit;
    }
    EACH_CLASS(class, in->whole) {
        bool is_wanted =
            !has_own || tk_class_is_nested(class) ||
            (tk_are_alike(class->op, in->op_name) && (class->has_key || fit_of(in, class) == best_fit));
        char kind[32];
        snprintf(kind, sizeof kind, "%" PRIu64, class->key);
        size_t *place = is_wanted ? place_of(in, kind, class->struct_name, class->position) : NULL;
        if (place && !*place)
            *place = TK_APPEND(in->workspace, &in->whole->classes, *class);
    }
}

void tk_merge_types(tk_workspace *workspace, tk_source *whole, const tk_source *kernel, const char *op_name) {
    merger in = {.workspace = workspace, .whole = whole, .op_name = op_name};
    /* What comes later outranks, so the files that are for just one chip follow the rest. */
    for (int are_chips = 0; are_chips <= 1; are_chips++)
        for (size_t i = 0; i < whole->members.count; i++) {
            const tk_source *member = whole->members.items[i];
            if (member != kernel && (tk_path_chips(member->path) != TK_ALL_CHIPS) == are_chips)
                add_types(&in, member);
        }
    if (kernel)
        add_types(&in, kernel);
    add_classes(&in);
    tk_index_types(workspace, whole);
    tk_names_free(&in.places, &workspace->arena.allocator);
}

/* ---- Keys ---- */

void tk_merge_kernel(tk_workspace *workspace, tk_source *whole, const tk_source *member) {
    whole->kernel = member->kernel;
    whole->kernel_verdict = member->kernel_verdict;
    whole->keys_verdict = member->keys_verdict;
    whole->rules_verdict = member->rules_verdict;
    whole->no_struct_excuse = member->no_struct_excuse;
    whole->has_entry = member->has_entry;
    whole->hides_kernel = member->hides_kernel;
    whole->reads_registered = member->reads_registered;
    whole->may_hide_keys = member->may_hide_keys;
    whole->rules = member->rules ? tk_rules_retain(member->rules) : NULL;
    APPEND_ALL(workspace, whole->rule_texts, member->rule_texts);
    APPEND_ALL(workspace, whole->keys, member->keys);
    APPEND_ALL(workspace, whole->read_steps, member->read_steps);
}

void tk_merge_template(tk_workspace *workspace, tk_source *whole, const tk_source *member) {
    whole->template_verdict = member->template_verdict;
    whole->tpl = member->tpl ? tk_template_retain(member->tpl) : NULL;
    whole->selects_nothing = member->selects_nothing;
    whole->is_partial |= member->is_partial;
    whole->hidden_digest += member->hidden_digest;
    APPEND_ALL(workspace, whole->caveats, member->caveats);
}
