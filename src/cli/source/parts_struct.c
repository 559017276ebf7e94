#include "parts.h"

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
