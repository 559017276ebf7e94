/* Would binaries built from one version of an operator still work with another? */
#include "analysis/changes.h"

#include <string.h>

#include "base/error.h"
#include "base/options.h"

tk_status tk_list_change(tk_comparer *work, tk_change_list *list, tk_change change, tk_error *error) {
    tk_change *items = (tk_change *)list->items;
    bool is_full = (list->listed & (list->listed - 1)) == 0; /* the room doubles at each power of two */
    if (is_full && (items = tk_arena_alloc(&work->arena, 2 * list->listed + 1, sizeof *items)) &&
        list->listed)
        memcpy(items, list->items, list->listed * sizeof *items);
    if (!items || !(change.detail = tk_arena_string(&work->arena, change.detail)) ||
        (change.struct_name && !(change.struct_name = tk_arena_string(&work->arena, change.struct_name))))
        return TK_FAIL_NO_MEMORY(error);
    items[list->listed++] = change;
    list->items = items;
    return TK_OK;
}

static bool has_only_structs(const tk_outline *outline) {
    return tk_outline_keys_known(outline, NULL) == TK_NOT_FOUND && outline->struct_count > 0;
}

static tk_status compare(tk_comparer *work, tk_error *error) {
    if (!has_only_structs(work->before) || !has_only_structs(work->after)) {
        TK_TRY(tk_outline_keys_known(work->before, error));
        TK_TRY(tk_outline_keys_known(work->after, error));
        TK_TRY(tk_compare_keys(work, error));
    }
    TK_TRY(tk_compare_structs(work, error));
    tk_changes *changes = &work->changes;
    changes->breaks =
        changes->keys[TK_KEY_REMOVED].count || changes->keys[TK_KEY_CHANGED].count || changes->structs.count;
    return TK_OK;
}

tk_status tk_outline_compare(const tk_outline *before, const tk_outline *after, size_t most_listed,
                             const tk_options *given, tk_changes **out, tk_error *error) {
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    tk_arena arena = tk_arena_new(options.allocator);
    tk_comparer *work = tk_arena_alloc(&arena, 1, sizeof *work);
    if (!work)
        return TK_FAIL_NO_MEMORY(error);
    *work = (tk_comparer){
        .arena = arena, .before = before, .after = after, .most_listed = most_listed, .options = options};
    tk_status status = compare(work, error);
    if (status == TK_OK)
        *out = &work->changes;
    else
        tk_changes_free(&work->changes);
    return status;
}

void tk_changes_free(tk_changes *changes) {
    if (changes)
        tk_arena_free(&((tk_comparer *)changes)->arena);
}
