#include "core/check/checker.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/check/races.h"

/* ---- Shadows ---- */

static tk_shadow *new_shadow(tk_arena *arena, const tk_region *region) {
    tk_shadow *shadow = tk_arena_alloc(arena, 1, sizeof *shadow);
    if (!shadow)
        return NULL;
    shadow->region = region;
    shadow->written = tk_arena_alloc(arena, tk_marks_words(region->size), sizeof *shadow->written);
    shadow->pages = tk_pages_new(arena, region->size);
    if (!shadow->written || !shadow->pages)
        return NULL;
    if (region->role == TK_REGION_UPDATED || region->role == TK_REGION_FILLED ||
        region->role == TK_REGION_SCRATCH)
        tk_marks_set((tk_marks){shadow->written, 0}, 0, region->size, true);
    return shadow;
}

/* An operator that works in place reads through its input what it writes through its output. */
static void share_with_inputs(tk_checker *checker, const tk_grid *grid, tk_shadow *shadow) {
    const tk_region *output = shadow->region;
    for (size_t i = 0; i < grid->region_count; i++) {
        const tk_region *input = &grid->regions[i];
        size_t offset = (uintptr_t)input->data - (uintptr_t)output->data;
        if (input->role == TK_REGION_INPUT && offset < output->size && input->size <= output->size - offset) {
            checker->shadows[i] = shadow;
            tk_marks_set((tk_marks){shadow->written, offset}, 0, input->size, true);
        }
    }
}

static bool add_shadows(tk_checker *checker, const tk_grid *grid) {
    checker->shadows = tk_arena_alloc(&checker->arena, grid->region_count, sizeof *checker->shadows);
    if (!checker->shadows)
        return false;
    for (size_t i = 0; i < grid->region_count; i++) {
        if (grid->regions[i].role == TK_REGION_INPUT)
            continue;
        checker->shadows[i] = new_shadow(&checker->arena, &grid->regions[i]);
        if (!checker->shadows[i])
            return false;
        share_with_inputs(checker, grid, checker->shadows[i]);
    }
    return true;
}

tk_checker *tk_checker_new(const tk_grid *grid) {
    tk_arena arena = tk_arena_new(grid->allocator);
    tk_checker *checker = tk_arena_alloc(&arena, 1, sizeof *checker);
    if (!checker)
        return NULL;
    checker->arena = arena;
    if (add_shadows(checker, grid))
        return checker;
    tk_checker_free(checker);
    return NULL;
}

void tk_checker_free(tk_checker *checker) {
    if (!checker)
        return;
    tk_names_free(&checker->strings, &checker->arena.allocator);
    tk_arena_free(&checker->arena);
}

const tk_region *tk_region_of(const tk_core *core, const tk_view *view) {
    bool global = view->space == TK_SPACE_INPUT || view->space == TK_SPACE_GLOBAL;
    return global && view->origin < core->grid->region_count ? &core->grid->regions[view->origin] : NULL;
}

tk_shadow *tk_shadow_of(const tk_core *core, const tk_view *view) {
    return tk_region_of(core, view) ? core->grid->checker->shadows[view->origin] : NULL;
}

/* ---- Strings ---- */

static char *find_string(const tk_checker *checker, const char *text) {
    return tk_names_get(&checker->strings, text, strlen(text));
}

static char *add_string(tk_checker *checker, const char *text) {
    char *copy = tk_arena_string(&checker->arena, text);
    tk_name *entry =
        copy ? tk_names_enter(&checker->strings, &checker->arena.allocator, copy, strlen(copy)) : NULL;
    return entry ? (entry->value = copy) : NULL;
}

bool tk_checker_keep_file(tk_checker *checker, tk_position *position) {
    if (!position->file)
        return true;
    if (!checker->last_file || strcmp(checker->last_file, position->file) != 0) {
        const char *known = find_string(checker, position->file);
        checker->last_file = known ? known : add_string(checker, position->file);
    }
    position->file = checker->last_file;
    return position->file != NULL;
}

bool tk_checker_first_warning(tk_core *core, const char *name) {
    char key[512];
    snprintf(key, sizeof key, "%s\n%" PRIu32 "\n%s", name, core->position.line,
             core->position.file ? core->position.file : "");
    if (find_string(core->grid->checker, key))
        return false;
    return add_string(core->grid->checker, key) || tk_call_out_of_memory(core);
}
