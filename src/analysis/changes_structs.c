/* A key that keeps its struct's name still changes meaning if the struct's bytes do. */
#include <stdio.h>
#include <string.h>

#include "analysis/changes.h"
#include "base/error.h"
#include "base/names.h"

static bool add_layout_change(tk_text *text, const tk_struct *old, const tk_struct *new);

static const char *type_text(const tk_field *field, char out[64]) {
    const char *type = field->nested ? "struct" : tk_field_type_name(field->type);
    snprintf(out, 64, "%s[%zu]", type, field->count);
    return field->is_array ? out : type;
}

static bool add_field_change(tk_text *text, const tk_field *old, const tk_field *new) {
    char old_type[64], new_type[64];
    const char *was = type_text(old, old_type), *now = type_text(new, new_type);
    size_t start = text->length;
    if (old->offset != new->offset) {
        tk_text_add(text, "%s moves from offset %zu to %zu", old->name, old->offset, new->offset);
        return true;
    }
    if (strcmp(was, now) != 0) {
        tk_text_add(text, "%s changes from %s to %s", old->name, was, now);
        return true;
    }
    tk_text_add(text, "in %s, ", old->name);
    if (old->nested && add_layout_change(text, old->nested, new->nested))
        return true;
    text->length = start;
    return false;
}

static const tk_field *field_named(const tk_struct *layout, const char *name) {
    const tk_field *field;
    return tk_struct_find(layout, name, &field, NULL, NULL) == TK_OK ? field : NULL;
}

/* Adds the first difference that a kernel would notice, if there is one. A field that is only renamed is
 * none. */
static bool add_layout_change(tk_text *text, const tk_struct *old, const tk_struct *new) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(old, i)); i++) {
        const tk_field *in_place = tk_struct_field(new, i), *partner = field_named(new, field->name);
        if (in_place &&
            (strcmp(in_place->name, field->name) == 0 || (!partner && !field_named(old, in_place->name))))
            partner = in_place;
        if (!partner)
            tk_text_add(text, "%s is gone", field->name);
        if (!partner || add_field_change(text, field, partner))
            return true;
    }
    if (tk_struct_size(old) == tk_struct_size(new))
        return false;
    tk_text_add(text, "the size changes from %zu to %zu bytes", tk_struct_size(old), tk_struct_size(new));
    return true;
}

/* An outline need not hold the structs that it names, but one that cannot be laid out draws a warning. */
static const tk_struct *find_layout(const tk_comparer *work, const tk_outline *outline, const char *name) {
    const tk_struct *layout;
    tk_error error;
    if (tk_outline_find_struct(outline, name, &layout, &error) == TK_OK)
        return layout;
    if (error.status != TK_NOT_FOUND) {
        tk_error_set(&error, error.status, "struct %s was not compared: %s", name, error.message);
        tk_diagnostic warning = tk_diagnostic_of(TK_FINDING(UNCOMPARED_STRUCT), error.message, NULL);
        tk_report(&TK_REPORTER(&work->options), &warning);
    }
    return NULL;
}

/* Many keys and selections name one struct, so `seen` has the names that have had their turn. */
static tk_status compare_named(tk_comparer *work, tk_names *seen, const char *name, tk_error *error) {
    if (!name || tk_names_get(seen, name, strlen(name)))
        return TK_OK;
    tk_name *entry = tk_names_enter(seen, &work->arena.allocator, name, strlen(name));
    if (!entry)
        return TK_FAIL_NO_MEMORY(error);
    entry->value = work;
    const tk_struct *old = find_layout(work, work->before, name);
    const tk_struct *new = old ? find_layout(work, work->after, name) : NULL;
    char detail[TK_DETAIL_SIZE];
    tk_text text = tk_text_in(detail, sizeof detail);
    if (!new || !add_layout_change(&text, old, new))
        return TK_OK;
    work->changes.structs.count++;
    return tk_list_change(work, &work->changes.structs, (tk_change){.struct_name = name, .detail = detail},
                          error);
}

/* Includes bring in structs that are no TilingData, so the registered ones are compared if there are any. */
static tk_status compare_all(tk_comparer *work, tk_names *seen, tk_error *error) {
    const tk_outline *outline = work->before;
    TK_TRY(compare_named(work, seen, outline->default_struct, error));
    const tk_selection *selection;
    for (size_t i = 0; outline->key_template && (selection = tk_template_selection(outline->key_template, i));
         i++)
        TK_TRY(compare_named(work, seen, selection->struct_name, error));
    for (size_t i = 0; outline->rules && i < tk_rules_struct_count(outline->rules); i++)
        TK_TRY(compare_named(work, seen, tk_rules_struct_name(outline->rules, i), error));
    const tk_data_class *class;
    for (size_t i = 0; outline->source && (class = tk_source_data_class(outline->source, i)); i++)
        TK_TRY(compare_named(work, seen, class->struct_name, error));
    const tk_kernel_key *branch;
    for (size_t i = 0; outline->source && (branch = tk_source_key(outline->source, i)); i++)
        TK_TRY(compare_named(work, seen, branch->struct_read, error));

    for (size_t i = 0; !outline->default_struct && i < outline->struct_count; i++)
        TK_TRY(compare_named(work, seen, outline->structs[i].name, error));
    return TK_OK;
}

tk_status tk_compare_structs(tk_comparer *work, tk_error *error) {
    tk_names seen = {0};
    tk_status status = compare_all(work, &seen, error);
    tk_names_free(&seen, &work->arena.allocator);
    return status;
}
