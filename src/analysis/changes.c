/* Would binaries built from one version of an operator still work with another? */
#include "analysis/changes.h"

#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "source/read/reader.h"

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

tk_status tk_leave_uncompared(tk_comparer *work, const char *struct_name, const char *why, tk_error *error) {
    work->changes.uncompared.count++;
    return tk_list_change(work, &work->changes.uncompared,
                          (tk_change){.struct_name = struct_name, .detail = why}, error);
}

/* ---- One chip ---- */

static bool has_only_structs(const tk_outline *outline) {
    return tk_outline_keys_known(outline, NULL) == TK_NOT_FOUND && outline->struct_count > 0;
}

/* A kernel that seems to have no keys may have them where we cannot see. */
static tk_status note_absent_keys(tk_comparer *work, tk_error *error) {
    const tk_outline *sides[] = {work->before, work->after};
    for (size_t i = 0; i < TK_COUNT_OF(sides); i++) {
        const tk_source *source = sides[i]->source;
        tk_error why;
        if (source && (source->has_entry || source->may_hide_keys) &&
            tk_outline_keys_known(sides[i], &why) != TK_OK)
            return tk_leave_uncompared(work, NULL, why.message, error);
    }
    return TK_OK;
}

/* Keys behind a -D do no harm if all that the two versions say there is the same. */
static tk_status note_hidden_keys(tk_comparer *work, tk_error *error) {
    const tk_source *old = work->before->source, *new = work->after->source;
    const tk_source *partial = old && old->is_partial ? old : new &&new->is_partial ? new : NULL;
    if (!partial || (old && new && old->hidden_digest && old->hidden_digest == new->hidden_digest))
        return TK_OK;
    const char *why = "some of them depend on a -D that was not given";
    for (size_t i = 0; i < partial->caveats.count; i++)
        if (tk_diagnostic_is(&partial->caveats.items[i].diagnostic, TK_FINDING(SKIPPED_BRANCH)))
            why = partial->caveats.items[i].diagnostic.message;
    return tk_leave_uncompared(work, NULL, why, error);
}

static tk_status compare_known_keys(tk_comparer *work, tk_error *error) {
    if (has_only_structs(work->before) && has_only_structs(work->after))
        return note_absent_keys(work, error);
    TK_TRY(tk_outline_keys_known(work->before, error));
    TK_TRY(tk_outline_keys_known(work->after, error));
    TK_TRY(tk_compare_keys(work, error));
    return note_hidden_keys(work, error);
}

static tk_status compare(tk_comparer *work, bool goes_on, tk_error *error) {
    tk_error why;
    tk_status status = compare_known_keys(work, &why);
    if (status != TK_OK)
        TK_TRY(goes_on && status != TK_NO_MEMORY ? tk_leave_uncompared(work, NULL, why.message, error)
                                                 : TK_FAIL(error, status, "%s", why.message));
    TK_TRY(tk_compare_structs(work, error));
    tk_changes *changes = &work->changes;
    changes->breaks = changes->keys[TK_KEY_REMOVED].count || changes->keys[TK_KEY_CHANGED].count ||
                      changes->structs.count || changes->uncompared.count;
    return TK_OK;
}

/* With no `after`, the new version is not built for the chip. */
tk_status tk_compare_pair(const tk_outline *before, const tk_outline *after, size_t most_listed, bool goes_on,
                          const tk_options *options, tk_changes **out, tk_error *error) {
    tk_arena arena = tk_arena_new(options->allocator);
    tk_comparer *work = tk_arena_alloc(&arena, 1, sizeof *work);
    if (!work)
        return TK_FAIL_NO_MEMORY(error);
    *work = (tk_comparer){.changes.breaks = true,
                          .arena = arena,
                          .before = before,
                          .after = after,
                          .most_listed = most_listed,
                          .options = *options};
    tk_status status = after
                           ? compare(work, goes_on, error)
                           : tk_leave_uncompared(work, NULL, "the new version has none for this chip", error);
    if (status == TK_OK)
        *out = &work->changes;
    else
        tk_changes_free(&work->changes);
    return status;
}

void tk_changes_free(tk_changes *changes) {
    while (changes) {
        tk_comparer *work = (tk_comparer *)changes;
        changes = (tk_changes *)changes->next;
        tk_arena_free(&work->arena);
    }
}

/* ---- Each chip ---- */

static bool lists_agree(const tk_change_list *a, const tk_change_list *b) {
    bool agree = a->count == b->count && a->listed == b->listed;
    for (size_t i = 0; agree && i < a->listed; i++) {
        const tk_change *x = &a->items[i], *y = &b->items[i];
        agree = x->key == y->key && strcmp(x->detail, y->detail) == 0 &&
                strcmp(x->struct_name ? x->struct_name : "", y->struct_name ? y->struct_name : "") == 0;
    }
    return agree;
}

static bool results_agree(const tk_changes *a, const tk_changes *b) {
    bool agree = lists_agree(&a->structs, &b->structs) && lists_agree(&a->uncompared, &b->uncompared);
    for (size_t kind = 0; kind < TK_COUNT_OF(a->keys); kind++)
        agree = agree && lists_agree(&a->keys[kind], &b->keys[kind]);
    return agree;
}

/* Takes over `result`, which joins a group that agrees with it, or else starts one. */
static tk_status add_result(tk_changes **first, tk_changes *result, const tk_platform *chip,
                            tk_error *error) {
    tk_changes **place = first;
    for (; *place && !results_agree(*place, result); place = (tk_changes **)&(*place)->next)
        (*place)->breaks |= result->breaks;
    if (*place)
        tk_changes_free(result);
    else
        *place = result;
    const char *others = (*place)->chips;
    (*place)->chips = tk_arena_format(&((tk_comparer *)*place)->arena, "%s%s%s", others ? others : "",
                                      others ? ", " : "", tk_family_name(chip->family));
    return (*place)->chips ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

static bool is_built_for(const tk_outline *outline, const tk_platform *chip) {
    return !outline->source || tk_source_for_chip(outline->source, chip);
}

static tk_status compare_on(const tk_platform *chip, const tk_outline *before, const tk_outline *after,
                            size_t most_listed, const tk_options *options, tk_changes **first,
                            tk_error *error) {
    tk_outline *old = NULL, *new = NULL;
    tk_changes *result = NULL;
    tk_status status = tk_outline_for_chip(before, chip, options->allocator, &old, error);
    if (status == TK_OK)
        status = tk_outline_for_chip(after, chip, options->allocator, &new, error);
    if (status == TK_OK)
        status = tk_compare_pair(old ? old : before,
                                 new                         ? new
                                 : is_built_for(after, chip) ? after
                                                             : NULL,
                                 most_listed, true, options, &result, error);
    tk_outline_free(old);
    tk_outline_free(new);
    return status == TK_OK ? add_result(first, result, chip, error) : status;
}

static void warn_of_uncompared(const tk_changes *changes, const tk_options *options) {
    for (; changes; changes = changes->next)
        for (size_t i = 0; i < changes->uncompared.listed; i++) {
            const tk_change *item = &changes->uncompared.items[i];
            if (!item->struct_name)
                continue;
            tk_error text;
            tk_error_set(&text, TK_INVALID, "struct %s was not compared: %s", item->struct_name,
                         item->detail);
            tk_diagnostic warning = tk_diagnostic_of(TK_FINDING(UNCOMPARED_STRUCT), text.message, NULL);
            tk_report(&TK_REPORTER(options), &warning);
        }
}

tk_status tk_outline_compare(const tk_outline *before, const tk_outline *after, size_t most_listed,
                             const tk_options *given, tk_changes **out, tk_error *error) {
    tk_options options;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    /* A chip that only the new version is built for has no old binaries. */
    unsigned chips = before->source ? before->source->chips : 0;
    if (!chips && after->source && after->source->chips)
        chips =
            before->source && before->source->configured ? before->source->configured : after->source->chips;
    tk_changes *first = NULL;
    tk_status status =
        chips ? TK_OK : tk_compare_pair(before, after, most_listed, false, &options, &first, error);
    const tk_platform *chip;
    for (size_t i = 0; status == TK_OK && (chip = tk_chip_at(i)); i++)
        if (chips & tk_chip_bit(chip))
            status = compare_on(chip, before, after, most_listed, &options, &first, error);
    if (status != TK_OK) {
        tk_changes_free(first);
        return status;
    }
    if (first && !first->next)
        first->chips = NULL;
    warn_of_uncompared(first, &options);
    *out = first;
    return TK_OK;
}
