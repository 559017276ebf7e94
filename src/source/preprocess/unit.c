#include "source/preprocess/unit.h"

/* Ordinary text is scanned a few times over; this many scans of the largest unit take well under a second. */
enum { STEPS_PER_TOKEN = 32 };

void *tk_unit_alloc(tk_unit *unit, size_t count, size_t item_size) {
    void *block = tk_arena_alloc(&unit->arena, count, item_size);
    return tk_workspace_got(unit->workspace, block) ? block : NULL;
}

void *tk_unit_copy(tk_unit *unit, const void *items, size_t count, size_t item_size) {
    void *block = tk_arena_copy(&unit->arena, items, count, item_size);
    return tk_workspace_got(unit->workspace, block) ? block : NULL;
}

bool tk_unit_touch(tk_unit *unit, tk_symbol *symbol) {
    return symbol->macro || symbol->skipped_in || TK_APPEND(unit->workspace, &unit->touched, symbol);
}

bool tk_unit_refuse(tk_unit *unit, tk_location location, const char *what, int limit, const char *counted) {
    return tk_workspace_fail(unit->workspace, TK_LIMIT, "%s: %s more than %d %s",
                             tk_unit_place(unit, location), what, limit, counted);
}

bool tk_unit_spend(tk_unit *unit, size_t tokens, tk_location location) {
    unit->tokens_spent += tokens;
    return unit->tokens_spent <= TK_SOURCE_MAX_TOKENS ||
           tk_unit_refuse(unit, location, "includes and macros give", TK_SOURCE_MAX_TOKENS, "tokens");
}

bool tk_unit_step(tk_unit *unit, size_t steps) {
    unit->steps_spent += steps;
    if (unit->steps_spent > (size_t)TK_SOURCE_MAX_TOKENS * STEPS_PER_TOKEN)
        tk_workspace_fail(unit->workspace, TK_LIMIT, "%s is too tangled to read: do its brackets match?",
                          unit->root->shown);
    return tk_unit_ok(unit);
}

bool tk_unit_enter(tk_unit *unit, tk_location location) {
    if (unit->depth == TK_SOURCE_MAX_NESTING)
        return tk_unit_refuse(unit, location, "this is nested", TK_SOURCE_MAX_NESTING, "deep");
    unit->depth++;
    return true;
}
