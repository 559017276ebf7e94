#include "parts.h"
#include <stdlib.h>
#include <string.h>

static size_t padding_of(const tk_struct *layout) {
    size_t padding = tk_struct_size(layout);
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++)
        padding -= field->size;
    return padding;
}

static void print_padding(size_t from, size_t to) {
    if (to > from)
        printf("%8zu %6zu  (padding)\n", from, to - from);
}

void cli_print_struct(const tk_struct *layout) {
    const tk_struct_desc *desc = tk_struct_description(layout);
    size_t size = tk_struct_size(layout), end = 0;
    cli_print(stdout, "struct %s: %s, %zu byte%s with %zu of padding, aligned to %zu", desc->name,
              tk_struct_style_name(desc->style), size, cli_plural(size), padding_of(layout),
              tk_struct_alignment(layout));
    cli_end_line_at(desc->position);
    puts("  offset   size  field");

    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        print_padding(end, field->offset);
        cli_print(stdout, "%8zu %6zu  %s %s", field->offset, field->size, field->spelling, field->name);
        if (field->is_array)
            printf("[%zu]", field->count);
        putchar('\n');
        end = field->offset + field->size;
    }
    print_padding(end, size);
}

static json_t *field_json(const tk_field *field) {
    const char *type = field->nested ? tk_struct_name(field->nested) : tk_field_type_name(field->type);
    return json_pack("{so so so* so so}", "name", cli_json_text(field->name), "type", cli_json_text(type),
                     "count", field->is_array ? cli_json_number(field->count) : NULL, "offset",
                     cli_json_number(field->offset), "size", cli_json_number(field->size));
}

json_t *cli_json_struct(const tk_struct *layout) {
    json_t *fields = json_array();
    for (size_t i = 0; i < tk_struct_field_count(layout); i++)
        json_array_append_new(fields, field_json(tk_struct_field(layout, i)));
    const tk_struct_desc *desc = tk_struct_description(layout);
    return json_pack("{so ss so* so* so so so so}", "name", cli_json_text(desc->name), "style",
                     tk_struct_style_name(desc->style), "pack", desc->pack ? json_integer(desc->pack) : NULL,
                     "align", desc->align ? json_integer(desc->align) : NULL, "size",
                     cli_json_number(tk_struct_size(layout)), "padding", cli_json_number(padding_of(layout)),
                     "fields", fields, "position", cli_json_position(desc->position));
}

/* A struct spoils those that hold it, so a cause that has been given is not given again. */
static void add_problem(json_t *problems, json_t *causes, const char *name, const char *cause) {
    const char *earlier = json_string_value(json_object_get(causes, cause));
    char *text = earlier ? cli_format("struct %s cannot be laid out, for the same cause as %s", name, earlier)
                         : cli_format("struct %s cannot be laid out: %s", name, cause);
    json_array_append_new(problems, cli_json_text(text));
    if (!earlier)
        json_object_set_new_nocheck(causes, cause, json_string_nocheck(name));
    free(text);
}

void cli_add_struct_problems(json_t *problems, const tk_outline *outline) {
    json_t *causes = json_object(), *failed = json_object();
    for (size_t i = 0; i < outline->struct_count; i++) {
        const tk_struct_info *info = &outline->structs[i];
        const char *colon = strrchr(info->name, ':');
        if (info->layout)
            continue;
        add_problem(problems, causes, info->name, info->cause);
        json_object_set_new_nocheck(failed, colon ? colon + 1 : info->name, json_true());
    }
    const tk_kernel_info *kernel;
    bool is_kernel = outline->source && tk_source_kernel(outline->source, &kernel, NULL) == TK_OK;
    for (size_t i = 0; is_kernel && i < outline->used_struct_count; i++) {
        const char *name = outline->used_structs[i], *colon = strrchr(name, ':');
        const tk_struct *layout;
        tk_error why;
        if (!json_object_get(failed, colon ? colon + 1 : name) &&
            tk_outline_find_struct(outline, name, &layout, &why) != TK_OK)
            json_array_append_new(problems, cli_json_text(why.message));
    }
    json_decref(causes);
    json_decref(failed);
}
