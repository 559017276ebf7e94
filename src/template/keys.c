/* The cursor over a template's keys. It holds boxes, which filters cut smaller, and merges their keys
 * through a heap. */
#include <inttypes.h>

#include "base/error.h"
#include "base/options.h"
#include "template/model.h"

typedef struct piece {
    tk_box box;
    bool deterministic;
    uint64_t next; /* its lowest key that is yet to come */
} piece;

typedef TK_ARRAY(piece) piece_list;

struct tk_keys {
    tk_template *tpl;
    piece_list pieces; /* the first `live` of them are a heap by `next`, and the rest are used up */
    size_t live;
    tk_arena arena;
};

static void swap(piece *a, piece *b) {
    piece kept = *a;
    *a = *b;
    *b = kept;
}

static void sift_down(tk_keys *keys, size_t at) {
    piece *heap = keys->pieces.items;
    for (size_t child; (child = 2 * at + 1) < keys->live; at = child) {
        child += child + 1 < keys->live && heap[child + 1].next < heap[child].next;
        if (heap[at].next < heap[child].next)
            return;
        swap(&heap[at], &heap[child]);
    }
}

static void rewind_keys(tk_keys *keys) {
    keys->live = keys->pieces.count;
    for (size_t i = 0; i < keys->live; i++)
        keys->pieces.items[i].next = keys->pieces.items[i].box.lowest;
    for (size_t i = keys->live / 2; i-- > 0;)
        sift_down(keys, i);
}

tk_status tk_keys_new(const tk_template *tpl, const tk_options *options, tk_keys **out, tk_error *error) {
    *out = NULL;
    tk_options chosen;
    TK_TRY(TK_READ_OPTIONS(&chosen, options, diagnostic_context, error));
    tk_arena arena = tk_arena_new(chosen.allocator);
    tk_keys *keys = tk_arena_alloc(&arena, 1, sizeof *keys);
    if (!keys || !TK_RESERVE(&arena.allocator, &keys->pieces, tpl->selection_count)) {
        tk_arena_free(&arena);
        return TK_FAIL_NO_MEMORY(error);
    }
    keys->arena = arena;
    keys->tpl = tk_template_retain(tpl);
    keys->pieces.count = tpl->selection_count;
    for (size_t i = 0; i < tpl->selection_count; i++)
        keys->pieces.items[i] =
            (piece){.box = tpl->boxes[i], .deterministic = tpl->selections[i].deterministic};
    rewind_keys(keys);
    *out = keys;
    return TK_OK;
}

void tk_keys_free(tk_keys *keys) {
    if (!keys)
        return;
    tk_template_free(keys->tpl);
    tk_free(&keys->arena.allocator, keys->pieces.items);
    tk_arena_free(&keys->arena);
}

uint64_t tk_keys_count(const tk_keys *keys) {
    uint64_t count = 0;
    for (size_t i = 0; i < keys->pieces.count; i++)
        count += tk_box_size(&keys->tpl->grid, &keys->pieces.items[i].box);
    return count;
}

bool tk_keys_next(tk_keys *keys, uint64_t *key) {
    if (keys->live == 0)
        return false;
    piece *top = keys->pieces.items;
    *key = top->next;
    if (!tk_box_seek(&keys->tpl->grid, &top->box, *key + 1, &top->next))
        swap(top, top + --keys->live);
    sift_down(keys, 0);
    return true;
}

/* ---- Filters ---- */

void tk_keys_keep_deterministic(tk_keys *keys, bool deterministic) {
    size_t kept = 0;
    for (size_t i = 0; i < keys->pieces.count; i++)
        if (keys->pieces.items[i].deterministic == deterministic)
            keys->pieces.items[kept++] = keys->pieces.items[i];
    keys->pieces.count = kept;
    rewind_keys(keys);
}

static tk_status add_wanted(tk_keys *keys, const tk_domain *domain, const tk_choice *choice,
                            tk_range_pile *codes, tk_error *error) {
    for (size_t i = 0; i < tk_list_length(&choice->list); i++) {
        tk_value_range range = tk_list_range(&choice->list, i);
        if (range.first > range.last)
            return TK_FAIL(error, TK_INVALID,
                           "the filter on %s has the range %" PRIu64 "..%" PRIu64
                           "; write its lower end first",
                           choice->param, range.first, range.last);
        if (!tk_domain_add_codes(domain, range, codes, &keys->arena.allocator))
            return TK_FAIL_NO_MEMORY(error);
    }
    return TK_OK;
}

/* Gives each parameter the codes that some choice asks for. */
static tk_status find_wanted(tk_keys *keys, const tk_choice *choices, size_t count, tk_spans *wanted,
                             tk_error *error) {
    tk_range_pile piles[TK_TEMPLATE_MAX_PARAMS] = {0};
    tk_status status = TK_OK;
    for (size_t i = 0; status == TK_OK && i < count; i++) {
        size_t param;
        status = tk_template_find_param(keys->tpl, choices[i].param, &param, error);
        if (status == TK_OK)
            status = add_wanted(keys, &keys->tpl->domains[param], &choices[i], &piles[param], error);
    }
    for (size_t i = 0; i < keys->tpl->grid.count; i++) {
        if (status == TK_OK && !tk_spans_keep(&keys->arena, &piles[i], &wanted[i]))
            status = TK_FAIL_NO_MEMORY(error);
        tk_free(&keys->arena.allocator, piles[i].items);
    }
    return status;
}

/* Each parameter takes its wanted keys from what those before it left, so no key is kept twice. */
static bool cut_piece(tk_keys *keys, const piece *whole, const tk_spans *wanted, piece_list *kept) {
    const tk_field_grid *grid = &keys->tpl->grid;
    tk_spans left[TK_TEMPLATE_MAX_PARAMS];
    for (size_t i = 0; i < grid->count; i++)
        left[i] = whole->box.fields[i];

    for (size_t i = 0; i < grid->count; i++) {
        uint64_t code;
        if (!tk_spans_meet(left[i], wanted[i], &code))
            continue;
        tk_spans *fields = tk_arena_copy(&keys->arena, left, grid->count, sizeof *fields);
        if (!fields || !tk_spans_intersect(&keys->arena, left[i], wanted[i], &fields[i]) ||
            !tk_spans_subtract(&keys->arena, left[i], wanted[i], &left[i]))
            return false;
        piece part = {.box = tk_box_of(grid, fields), .deterministic = whole->deterministic};
        if (!TK_PUSH(&keys->arena.allocator, kept, part))
            return false;
        if (left[i].count == 0)
            break;
    }
    return true;
}

static tk_status cut_pieces(tk_keys *keys, const tk_spans *wanted, piece_list *kept, tk_error *error) {
    for (size_t i = 0; i < keys->pieces.count; i++) {
        if (!cut_piece(keys, &keys->pieces.items[i], wanted, kept))
            return TK_FAIL_NO_MEMORY(error);
        if (kept->count > TK_KEYS_MAX_PIECES)
            return TK_FAIL(error, TK_LIMIT,
                           "the filters cut the selections of %s into more than the limit of %d pieces",
                           keys->tpl->name, TK_KEYS_MAX_PIECES);
    }
    return TK_OK;
}

tk_status tk_keys_keep(tk_keys *keys, const tk_choice *choices, size_t count, tk_error *error) {
    tk_spans wanted[TK_TEMPLATE_MAX_PARAMS];
    TK_TRY(find_wanted(keys, choices, count, wanted, error));
    piece_list kept = {0};
    tk_status status = cut_pieces(keys, wanted, &kept, error);
    if (status != TK_OK) {
        tk_free(&keys->arena.allocator, kept.items);
        return status;
    }
    tk_free(&keys->arena.allocator, keys->pieces.items);
    keys->pieces = kept;
    rewind_keys(keys);
    return TK_OK;
}
