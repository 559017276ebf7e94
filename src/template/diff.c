/* Comparing two versions of a template.
 *
 * The work is to find two sets: the keys that both versions have, and those of them that mean the same. While
 * each parameter stays at its bits, both are intersections of boxes. Once one has moved, they are found key
 * by key. Either way each kind of change is a difference of sets whose ranks are known, and so it can be
 * counted, and listed by bisection, without being stored. */
#include <string.h>

#include "base/error.h"
#include "base/names.h"
#include "base/options.h"
#include "template/model.h"

enum { NO_PARTNER = TK_TEMPLATE_MAX_PARAMS, TRIES_BEFORE_BISECTING = 8 };

/* A set of keys: boxes in the diff's grid, or single keys in ascending order. */
typedef struct key_set {
    TK_ARRAY(tk_box) boxes;
    TK_ARRAY(uint64_t) keys;
} key_set;

struct tk_diff {
    tk_template *before, *after;
    const char *default_before, *default_after;  /* the caller's, so only for comparing */
    uint8_t partner[TK_TEMPLATE_MAX_PARAMS];     /* by old parameter */
    uint64_t unpaired_bits;                      /* the fields of parameters, old or new, with no partner */
    tk_spans relabelled[TK_TEMPLATE_MAX_PARAMS]; /* old codes whose value lost or took a name to another */
    const tk_field_grid *grid;                   /* that of the version with more parameters */
    key_set shared, unchanged;
    tk_arena arena;
};

static const tk_value_range zero = {0, 0};
static const tk_spans only_zero = {&zero, 1};

/* ---- Pairing parameters ---- */

static uint64_t field_mask(const tk_param *param) {
    return tk_low_bits(param->bits) << param->shift;
}

static size_t find_partner(const tk_diff *diff, const tk_param *old) {
    const tk_template *after = diff->after;
    size_t named = tk_template_param_named(after, old->name);
    if (named < after->grid.count)
        return named;
    for (size_t i = 0; i < after->grid.count; i++) {
        const tk_param *new = &after->params[i];
        if (field_mask(new) == field_mask(old) && new->kind == old->kind &&
            tk_template_param_named(diff->before, new->name) == diff->before->grid.count)
            return i;
    }
    return NO_PARTNER;
}

static bool add_code_of(const tk_domain *domain, uint64_t value, tk_range_pile *codes, tk_arena *arena) {
    return tk_domain_add_codes(domain, (tk_value_range){value, value}, codes, &arena->allocator);
}

/* Swapping the numbers of two macros changes what both keys mean, although the list of values is the same. */
static bool find_relabelled(tk_diff *diff, size_t param) {
    const tk_domain *old = &diff->before->domains[param], *new = &diff->after->domains[diff->partner[param]];
    tk_arena *arena = &diff->arena;
    tk_names names = {0};
    tk_range_pile codes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < new->label_count; i++) {
        tk_name *entry =
            tk_names_enter(&names, &arena->allocator, new->labels[i].name, strlen(new->labels[i].name));
        ok = entry != NULL;
        if (ok)
            entry->value = (void *)&new->labels[i];
    }
    for (size_t i = 0; ok && i < old->label_count; i++) {
        const tk_value_label *was = &old->labels[i],
                             *now = tk_names_get(&names, was->name, strlen(was->name));
        if (now && !tk_domain_has_label(new, was->name, was->value))
            ok = add_code_of(old, was->value, &codes, arena) && add_code_of(old, now->value, &codes, arena);
    }
    ok = ok && tk_spans_keep(arena, &codes, &diff->relabelled[param]);
    tk_names_free(&names, &arena->allocator);
    tk_free(&arena->allocator, codes.items);
    return ok;
}

static bool pair_params(tk_diff *diff) {
    uint64_t new_bits = tk_low_bits(diff->after->bits);
    for (size_t i = 0; i < diff->before->grid.count; i++) {
        const tk_param *old = &diff->before->params[i];
        diff->partner[i] = (uint8_t)find_partner(diff, old);
        if (diff->partner[i] == NO_PARTNER) {
            diff->unpaired_bits |= field_mask(old);
            continue;
        }
        new_bits &= ~field_mask(&diff->after->params[diff->partner[i]]);
        if (!find_relabelled(diff, i))
            return false;
    }
    diff->unpaired_bits |= new_bits;
    return true;
}

/* Whether one grid serves both versions, with each pair of parameters in one field. */
static bool params_stayed(const tk_diff *diff) {
    const tk_template *before = diff->before, *after = diff->after;
    size_t common = TK_MIN(before->grid.count, after->grid.count);
    for (size_t i = 0; i < before->grid.count; i++)
        if (diff->partner[i] != NO_PARTNER && diff->partner[i] != i)
            return false;
    uint32_t shorter_bits = before->grid.count == common ? before->bits : after->bits;
    return memcmp(before->grid.shifts, after->grid.shifts, common) == 0 &&
           (diff->grid->count == common || shorter_bits <= diff->grid->shifts[common]);
}

static bool selections_agree(const tk_diff *diff, size_t old_index, size_t new_index) {
    const tk_selection *old = &diff->before->selections[old_index],
                       *new = &diff->after->selections[new_index];
    const char *old_struct = old->struct_name ? old->struct_name : diff->default_before;
    const char *new_struct = new->struct_name ? new->struct_name : diff->default_after;
    return strcmp(old_struct, new_struct) == 0 && old->deterministic == new->deterministic &&
           old->has_kernel_type == new->has_kernel_type &&
           (!old->has_kernel_type || old->kernel_type == new->kernel_type);
}

/* ---- While the parameters stay in place ---- */

/* The codes of a field that stand for the same value in both versions. */
static bool find_steady_codes(tk_diff *diff, size_t field, tk_spans *steady) {
    *steady = only_zero;
    if (field >= diff->before->grid.count || diff->partner[field] == NO_PARTNER)
        return true;
    const tk_domain *old = &diff->before->domains[field], *new = &diff->after->domains[field];
    tk_range_pile codes = {0};
    bool ok = true;
    for (size_t i = 0, j = 0; ok && i < old->run_count && j < new->run_count;) {
        tk_value_run a = old->by_code[i], b = new->by_code[j];
        uint64_t a_end = a.code + (a.last - a.first), b_end = b.code + (b.last - b.first);
        tk_value_range both = {TK_MAX(a.code, b.code), TK_MIN(a_end, b_end)};
        if (both.first <= both.last && a.first - a.code == b.first - b.code)
            ok = TK_PUSH(&diff->arena.allocator, &codes, both);
        i += a_end <= b_end;
        j += b_end <= a_end;
    }
    ok = ok && tk_spans_subtract(&diff->arena, (tk_spans){codes.items, codes.count}, diff->relabelled[field],
                                 steady);
    tk_free(&diff->arena.allocator, codes.items);
    return ok;
}

/* A version's boxes in the diff's grid, where the fields that it lacks are 0. */
static const tk_box *widen_boxes(tk_diff *diff, const tk_template *tpl) {
    tk_box *boxes = tk_arena_alloc(&diff->arena, tpl->selection_count, sizeof *boxes);
    for (size_t s = 0; boxes && s < tpl->selection_count; s++) {
        tk_spans *fields = tk_arena_alloc(&diff->arena, diff->grid->count, sizeof *fields);
        if (!fields)
            return NULL;
        for (size_t i = 0; i < diff->grid->count; i++)
            fields[i] = i < tpl->grid.count ? tpl->boxes[s].fields[i] : only_zero;
        boxes[s] = tk_box_of(diff->grid, fields);
    }
    return boxes;
}

static bool add_intersection(tk_diff *diff, key_set *set, const tk_spans *a, const tk_spans *b) {
    tk_spans *fields = tk_arena_alloc(&diff->arena, diff->grid->count, sizeof *fields);
    for (size_t i = 0; fields && i < diff->grid->count; i++) {
        if (!tk_spans_intersect(&diff->arena, a[i], b[i], &fields[i]))
            return false;
        if (fields[i].count == 0)
            return true;
    }
    return fields && TK_PUSH(&diff->arena.allocator, &set->boxes, tk_box_of(diff->grid, fields));
}

static tk_status compare_boxes(tk_diff *diff, tk_error *error) {
    tk_spans steady[TK_TEMPLATE_MAX_PARAMS];
    for (size_t i = 0; i < diff->grid->count; i++)
        if (!find_steady_codes(diff, i, &steady[i]))
            return TK_FAIL_NO_MEMORY(error);
    const tk_box *old = widen_boxes(diff, diff->before), *new = widen_boxes(diff, diff->after);
    if (!old || !new)
        return TK_FAIL_NO_MEMORY(error);

    for (size_t i = 0; i < diff->before->selection_count; i++) {
        for (size_t j = 0; j < diff->after->selection_count; j++) {
            uint64_t key;
            size_t place = diff->shared.boxes.count;
            if (!tk_box_meet(diff->grid, &old[i], &new[j], &key))
                continue;
            if (place == TK_DIFF_MAX_PIECES)
                return TK_FAIL(error, TK_LIMIT, "more pairs of selections share keys than the limit of %d",
                               TK_DIFF_MAX_PIECES);
            if (!add_intersection(diff, &diff->shared, old[i].fields, new[j].fields) ||
                (selections_agree(diff, i, j) &&
                 !add_intersection(diff, &diff->unchanged, diff->shared.boxes.items[place].fields, steady)))
                return TK_FAIL_NO_MEMORY(error);
        }
    }
    return TK_OK;
}

/* ---- Once a parameter has moved ---- */

static bool compare_key(tk_diff *diff, uint64_t key) {
    uint64_t old[TK_TEMPLATE_MAX_PARAMS], new[TK_TEMPLATE_MAX_PARAMS];
    size_t old_selection, new_selection;
    if (tk_template_decode(diff->before, key, old, &old_selection, NULL) != TK_OK ||
        tk_template_decode(diff->after, key, new, &new_selection, NULL) != TK_OK)
        return true;

    bool same = !(key & diff->unpaired_bits) && selections_agree(diff, old_selection, new_selection);
    for (size_t i = 0; same && i < diff->before->grid.count; i++)
        same = diff->partner[i] == NO_PARTNER ||
               (old[i] == new[diff->partner[i]] &&
                !tk_spans_have(diff->relabelled[i], tk_param_code(&diff->before->params[i], key)));
    return TK_PUSH(&diff->arena.allocator, &diff->shared.keys, key) &&
           (!same || TK_PUSH(&diff->arena.allocator, &diff->unchanged.keys, key));
}

static tk_status compare_keys(tk_diff *diff, tk_error *error) {
    const tk_template *smaller =
        diff->before->key_count < diff->after->key_count ? diff->before : diff->after;
    if (smaller->key_count > TK_DIFF_MAX_MOVED_KEYS)
        return TK_FAIL(error, TK_LIMIT,
                       "parameters of %s have moved to other bits, and both versions have more keys than the "
                       "limit of %d that can then be compared; assume that old binaries break",
                       diff->after->name, TK_DIFF_MAX_MOVED_KEYS);
    tk_keys *keys;
    TK_TRY(tk_keys_new(smaller, &(tk_options){.allocator = &diff->arena.allocator}, &keys, error));
    bool ok = true;
    for (uint64_t key; ok && tk_keys_next(keys, &key);)
        ok = compare_key(diff, key);
    tk_keys_free(keys);
    return ok ? TK_OK : TK_FAIL_NO_MEMORY(error);
}

/* ---- The handle ---- */

static tk_status compare(tk_diff *diff, const tk_diff_options *options, tk_error *error) {
    diff->grid =
        diff->before->grid.count > diff->after->grid.count ? &diff->before->grid : &diff->after->grid;
    diff->default_before = options->default_before ? options->default_before : "";
    diff->default_after = options->default_after ? options->default_after : "";
    if (!pair_params(diff))
        return TK_FAIL_NO_MEMORY(error);
    return params_stayed(diff) ? compare_boxes(diff, error) : compare_keys(diff, error);
}

tk_status tk_diff_new(const tk_template *before, const tk_template *after, const tk_diff_options *options,
                      tk_diff **out, tk_error *error) {
    *out = NULL;
    tk_diff_options chosen;
    TK_TRY(TK_READ_OPTIONS(&chosen, options, default_after, error));
    tk_arena arena = tk_arena_new(chosen.allocator);
    tk_diff *diff = tk_arena_alloc(&arena, 1, sizeof *diff);
    if (!diff)
        return TK_FAIL_NO_MEMORY(error);
    *diff =
        (tk_diff){.before = tk_template_retain(before), .after = tk_template_retain(after), .arena = arena};

    tk_status status = compare(diff, &chosen, error);
    if (status == TK_OK)
        *out = diff;
    else
        tk_diff_free(diff);
    return status;
}

static void free_set(const tk_allocator *allocator, key_set *set) {
    tk_free(allocator, set->boxes.items);
    tk_free(allocator, set->keys.items);
}

void tk_diff_free(tk_diff *diff) {
    if (!diff)
        return;
    tk_template_free(diff->before);
    tk_template_free(diff->after);
    free_set(&diff->arena.allocator, &diff->shared);
    free_set(&diff->arena.allocator, &diff->unchanged);
    tk_arena_free(&diff->arena);
}

bool tk_diff_partner(const tk_diff *diff, size_t param, size_t *partner) {
    if (param >= diff->before->grid.count || diff->partner[param] == NO_PARTNER)
        return false;
    *partner = diff->partner[param];
    return true;
}

/* ---- Counting and listing ---- */

static uint64_t rank_in_boxes(const tk_field_grid *grid, const tk_box *boxes, size_t count, uint64_t limit) {
    uint64_t rank = 0;
    for (size_t i = 0; i < count; i++)
        rank += boxes[i].lowest < limit ? tk_box_rank(grid, &boxes[i], limit) : 0;
    return rank;
}

static uint64_t rank_in_set(const tk_diff *diff, const key_set *set, uint64_t limit) {
    return tk_first_reaching(set->keys.items, set->keys.count, sizeof limit, 0, limit) +
           rank_in_boxes(diff->grid, set->boxes.items, set->boxes.count, limit);
}

/* The version that has every key with this change. */
static const tk_template *home_of(const tk_diff *diff, tk_key_change change) {
    return change == TK_KEY_ADDED ? diff->after : diff->before;
}

/* The keys below `limit` that have this change. */
static uint64_t rank_of_change(const tk_diff *diff, tk_key_change change, uint64_t limit) {
    const tk_template *home = home_of(diff, change);
    switch (change) {
    case TK_KEY_ADDED:
    case TK_KEY_REMOVED:
        return rank_in_boxes(&home->grid, home->boxes, home->selection_count, limit) -
               rank_in_set(diff, &diff->shared, limit);
    case TK_KEY_CHANGED:
        return rank_in_set(diff, &diff->shared, limit) - rank_in_set(diff, &diff->unchanged, limit);
    case TK_KEY_UNCHANGED: return rank_in_set(diff, &diff->unchanged, limit);
    }
    return 0;
}

/* No template has the key UINT64_MAX, so every key is below it. */
uint64_t tk_diff_count(const tk_diff *diff, tk_key_change change) {
    return rank_of_change(diff, change, UINT64_MAX);
}

static uint64_t next_key_of(const tk_template *tpl, uint64_t from) {
    uint64_t lowest = UINT64_MAX, key;
    for (size_t i = 0; i < tpl->selection_count; i++)
        if (tk_box_seek(&tpl->grid, &tpl->boxes[i], from, &key))
            lowest = TK_MIN(lowest, key);
    return lowest;
}

bool tk_diff_next(const tk_diff *diff, tk_key_change change, uint64_t from, uint64_t *key) {
    uint64_t passed = rank_of_change(diff, change, from);
    if (passed == tk_diff_count(diff, change))
        return false;

    /* Changes come in runs, so one of the next few keys is usually the answer. */
    uint64_t low = from, high = UINT64_MAX - 1;
    for (size_t tries = 0; low < high; tries++) {
        low = next_key_of(home_of(diff, change), low);
        uint64_t probe = tries < TRIES_BEFORE_BISECTING ? low : low + (high - low) / 2;
        if (rank_of_change(diff, change, probe + 1) > passed)
            high = probe;
        else
            low = probe + 1;
    }
    *key = low;
    return true;
}
