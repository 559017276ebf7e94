/* A key that keeps its struct's name still changes meaning if the struct's bytes do. */
#include <stdlib.h>
#include <string.h>

#include "changes.h"

static char *layout_change(const tk_struct *old, const tk_struct *new);

static char *type_text(const tk_field *field) {
    const char *type = field->nested ? "struct" : tk_field_type_name(field->type);
    return field->is_array ? cli_format("%s[%zu]", type, field->count) : cli_format("%s", type);
}

static char *field_change(const tk_field *old, const tk_field *new) {
    if (old->offset != new->offset)
        return cli_format("%s moves from offset %zu to %zu", old->name, old->offset, new->offset);
    char *was = type_text(old), *now = type_text(new), *text = NULL;
    char *inner = old->nested && new->nested ? layout_change(old->nested, new->nested) : NULL;
    if (strcmp(was, now) != 0)
        text = cli_format("%s changes from %s to %s", old->name, was, now);
    else if (inner)
        text = cli_format("in %s, %s", old->name, inner);
    free(was);
    free(now);
    free(inner);
    return text;
}

static const tk_field *field_named(const tk_struct *layout, const char *name) {
    const tk_field *field;
    return tk_struct_find(layout, name, &field, NULL, NULL) == TK_OK ? field : NULL;
}

/* The first difference that a kernel would notice, or NULL. A field that is only renamed is none. */
static char *layout_change(const tk_struct *old, const tk_struct *new) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(old, i)); i++) {
        const tk_field *in_place = tk_struct_field(new, i), *partner = field_named(new, field->name);
        if (in_place &&
            (strcmp(in_place->name, field->name) == 0 || (!partner && !field_named(old, in_place->name))))
            partner = in_place;
        char *text = partner ? field_change(field, partner) : cli_format("%s is gone", field->name);
        if (text)
            return text;
    }
    if (tk_struct_size(old) != tk_struct_size(new))
        return cli_format("the size changes from %zu to %zu bytes", tk_struct_size(old), tk_struct_size(new));
    return NULL;
}

/* Many keys and selections name one struct. */
typedef struct comparison {
    cli_changes *changes;
    json_t *names_seen;
} comparison;

/* A source need not hold the structs that it names, but one that cannot be laid out draws a warning. */
static const tk_struct *find_layout(const cli_source *source, const char *name) {
    const tk_struct *layout;
    tk_error error;
    if (cli_source_find_struct(source, name, &layout, &error) == TK_OK)
        return layout;
    if (error.status != TK_NOT_FOUND)
        cli_print(stderr, "tilekey: warning: struct %s was not compared: %s\n", name, error.message);
    return NULL;
}

static void compare_named(comparison *work, const char *name) {
    if (!name || json_object_get(work->names_seen, name))
        return;
    json_object_set_new_nocheck(work->names_seen, name, json_true());
    const tk_struct *old = find_layout(work->changes->before, name);
    const tk_struct *new = old ? find_layout(work->changes->after, name) : NULL;
    char *detail = new ? layout_change(old, new) : NULL;
    if (detail) {
        cli_list_change(&work->changes->structs, (cli_change){.struct_name = name, .detail = detail});
        work->changes->structs.count++;
    }
}

/* Includes bring in structs that are no TilingData, so the registered ones are compared if there are any. */
void cli_compare_structs(cli_changes *changes) {
    const cli_source *source = changes->before;
    comparison work = {changes, json_object()};
    compare_named(&work, source->default_struct);
    const tk_selection *selection;
    for (size_t i = 0; source->tpl && (selection = tk_template_selection(source->tpl, i)); i++)
        compare_named(&work, selection->struct_name);
    for (size_t i = 0; source->rules && i < tk_rules_struct_count(source->rules); i++)
        compare_named(&work, tk_rules_struct_name(source->rules, i));
    const tk_data_class *class;
    for (size_t i = 0; source->cpp && (class = tk_source_data_class(source->cpp, i)); i++)
        compare_named(&work, class->struct_name);
    const tk_kernel_key *branch;
    for (size_t i = 0; source->cpp && (branch = tk_source_key(source->cpp, i)); i++)
        compare_named(&work, branch->struct_read);

    for (size_t i = 0; !source->default_struct && i < source->struct_count; i++)
        compare_named(&work, source->structs[i].name);
    json_decref(work.names_seen);
}
