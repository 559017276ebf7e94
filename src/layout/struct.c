/* A struct's life, and what can be read from it. */
#include "layout/struct.h"

#include <string.h>

#include "base/error.h"
#include "base/options.h"

const char *tk_struct_style_name(tk_struct_style style) {
    return style == TK_STRUCT_PLAIN ? "plain" : style == TK_STRUCT_TILING_DEF ? "tiling_def" : NULL;
}

/* Replaces the caller's string, if there is one, with the struct's own. */
static bool own_string(tk_struct *layout, const char **text) {
    return !*text || (*text = tk_arena_string(&layout->arena, *text)) != NULL;
}

static bool own_field(tk_struct *layout, tk_field *field) {
    field->is_array = field->is_array || field->count > 0;
    const char *file = layout->desc.position.file;
    if (file && field->position.file && strcmp(file, field->position.file) == 0)
        field->position.file = file;
    else if (!own_string(layout, &field->position.file))
        return false;
    if (!own_string(layout, &field->name) || !own_string(layout, &field->spelling))
        return false;
    if (!field->spelling)
        field->spelling = field->nested ? field->nested->desc.name : tk_field_type_name(field->type);
    return true;
}

/* The fields of a base keep pointing into the base. */
static bool copy_description(tk_struct *layout, const tk_struct_desc *desc) {
    layout->desc = *desc;
    layout->desc.fields = NULL;
    layout->desc.bases = tk_arena_copy(&layout->arena, desc->bases, desc->base_count, sizeof *desc->bases);
    size_t count = desc->field_count;
    for (size_t i = 0; i < desc->base_count; i++)
        count += desc->bases[i]->field_count;
    layout->fields = tk_arena_alloc(&layout->arena, count, sizeof *layout->fields);
    if (!layout->desc.bases || !layout->fields || !own_string(layout, &layout->desc.name) ||
        !own_string(layout, &layout->desc.position.file))
        return false;

    for (size_t i = 0; i < desc->base_count; i++)
        for (size_t j = 0; j < desc->bases[i]->field_count; j++)
            layout->fields[layout->field_count++] = desc->bases[i]->fields[j];
    for (size_t i = 0; i < desc->field_count; i++) {
        layout->fields[layout->field_count] = desc->fields[i];
        if (!own_field(layout, &layout->fields[layout->field_count++]))
            return false;
    }
    return true;
}

static tk_field *own_fields(const tk_struct *layout) {
    return layout->fields + (layout->field_count - layout->desc.field_count);
}

static tk_status enter_names(tk_struct *layout, const tk_struct_judge *judge) {
    for (size_t i = 0; i < layout->field_count; i++) {
        tk_field *field = &layout->fields[i];
        tk_name *entry =
            tk_names_enter(&layout->names, &layout->arena.allocator, field->name, strlen(field->name));
        if (!entry)
            return TK_FAIL_NO_MEMORY(judge->error);
        if (entry->value && (tk_field *)entry->value >= own_fields(layout))
            return tk_struct_fault(judge, TK_INVALID, TK_FINDING(DUPLICATE_FIELD), field->position,
                                   "%s has two fields named %s; rename one", layout->desc.name, field->name);
        entry->value = field;
    }
    return TK_OK;
}

static tk_status build(tk_struct *layout, const tk_struct_judge *judge) {
    if (!copy_description(layout, judge->desc))
        return TK_FAIL_NO_MEMORY(judge->error);
    TK_TRY(enter_names(layout, judge));
    TK_TRY(tk_struct_place(layout, judge));
    for (size_t i = 0; i < layout->desc.base_count; i++)
        tk_struct_retain(layout->desc.bases[i]);
    for (size_t i = 0; i < layout->desc.field_count; i++)
        if (own_fields(layout)[i].nested)
            tk_struct_retain(own_fields(layout)[i].nested);
    return TK_OK;
}

static void free_memory(tk_struct *layout) {
    tk_names_free(&layout->names, &layout->arena.allocator);
    tk_arena_free(&layout->arena);
}

tk_status tk_struct_new(const tk_struct_desc *desc, const tk_options *options, tk_struct **out,
                        tk_error *error) {
    *out = NULL;
    tk_struct_desc described;
    tk_options chosen;
    TK_TRY(TK_READ_OPTIONS(&described, desc, position, error));
    TK_TRY(TK_READ_OPTIONS(&chosen, options, diagnostic_context, error));
    tk_struct_judge judge = {.desc = &described, .reporter = TK_REPORTER(&chosen), .error = error};
    TK_TRY(tk_struct_check(&judge));

    tk_arena arena = tk_arena_new(chosen.allocator);
    tk_struct *layout = tk_arena_alloc(&arena, 1, sizeof *layout);
    if (!layout)
        return TK_FAIL_NO_MEMORY(error);
    layout->arena = arena;
    tk_status status = build(layout, &judge);
    if (status == TK_OK)
        *out = layout;
    else
        free_memory(layout);
    return status;
}

tk_struct *tk_struct_retain(const tk_struct *layout) {
    tk_refcount_retain(&layout->references);
    return (tk_struct *)layout;
}

void tk_struct_free(tk_struct *layout) {
    if (!layout || !tk_refcount_release(&layout->references))
        return;
    for (size_t i = 0; i < layout->desc.base_count; i++)
        tk_struct_free((tk_struct *)layout->desc.bases[i]);
    for (size_t i = 0; i < layout->desc.field_count; i++)
        tk_struct_free((tk_struct *)own_fields(layout)[i].nested);
    free_memory(layout);
}

const char *tk_struct_name(const tk_struct *layout) {
    return layout->desc.name;
}

size_t tk_struct_size(const tk_struct *layout) {
    return layout->size;
}

size_t tk_struct_alignment(const tk_struct *layout) {
    return layout->alignment;
}

const tk_struct_desc *tk_struct_description(const tk_struct *layout) {
    return &layout->desc;
}

size_t tk_struct_field_count(const tk_struct *layout) {
    return layout->field_count;
}

const tk_field *tk_struct_field(const tk_struct *layout, size_t index) {
    return index < layout->field_count ? &layout->fields[index] : NULL;
}
