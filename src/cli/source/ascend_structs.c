#include <inttypes.h>
#include <string.h>

#include "ascend.h"

static const char *last_name(const char *qualified) {
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

/* The vendor builds with C++11, which opens one namespace at a time. */
static void write_namespaces(FILE *out, const char *name, bool opening) {
    for (const char *end; (end = strstr(name, "::")); name = end + 2) {
        if (opening)
            fprintf(out, "namespace %.*s {\n", (int)(end - name), name);
        else
            fputs("}\n", out);
    }
}

static const char *type_name(const tk_field *field) {
    return field->nested ? tk_struct_name(field->nested) : tk_field_type_name(field->type);
}

static void write_tiling_def(FILE *out, const tk_struct *layout) {
    const char *name = last_name(tk_struct_name(layout));
    fprintf(out, "BEGIN_TILING_DATA_DEF(%s)\n", name);
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        if (field->is_array)
            fprintf(out, "    TILING_DATA_FIELD_DEF_ARR(%s, %zu, %s);\n", type_name(field), field->count,
                    field->name);
        else
            fprintf(out, "    TILING_DATA_FIELD_DEF%s(%s, %s);\n", field->nested ? "_STRUCT" : "",
                    type_name(field), field->name);
    }
    fputs("END_TILING_DATA_DEF;\n", out);
}

/* alignas may not ask for less than the natural alignment, and the attribute may. */
static void write_alignment(FILE *out, uint32_t align) {
    if (align)
        fprintf(out, " __attribute__((aligned(%" PRIu32 ")))", align);
}

static void write_plain_field(FILE *out, const tk_field *field) {
    fprintf(out, "    %s %s", type_name(field), field->name);
    if (field->is_array)
        fprintf(out, "[%zu]", field->count);
    if (field->packed)
        fputs(" __attribute__((packed))", out);
    write_alignment(out, field->align);
    fputs(";\n", out);
}

static void write_plain(FILE *out, const tk_struct *layout) {
    const tk_struct_desc *desc = tk_struct_description(layout);
    if (desc->pack)
        fprintf(out, "#pragma pack(push, %" PRIu32 ")\n", desc->pack);
    fprintf(out, "struct %s", last_name(desc->name));
    for (size_t i = 0; i < desc->base_count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : " : ", tk_struct_name(desc->bases[i]));
    fputs(" {\n", out);
    if (desc->non_pod)
        fprintf(out, "    %s() {}\n", last_name(desc->name));
    size_t count = tk_struct_field_count(layout);
    for (size_t i = count - desc->field_count; i < count; i++)
        write_plain_field(out, tk_struct_field(layout, i));
    fputc('}', out);
    write_alignment(out, desc->align);
    fputs(";\n", out);
    if (desc->pack)
        fputs("#pragma pack(pop)\n", out);
    fprintf(out, "static_assert(sizeof(%s) == %zu, \"the layout differs from the registration's\");\n",
            last_name(desc->name), tk_struct_size(layout));
}

static bool is_nested(const cli_source *source, const tk_struct *layout) {
    const tk_field *field;
    for (size_t i = 0; i < source->struct_count; i++)
        for (size_t j = 0; (field = tk_struct_field(source->structs[i].layout, j)); j++)
            if (field->nested == layout)
                return true;
    return false;
}

/* The host learns of a tiling_def struct through this macro: for the operator, for a key, or for nesting. */
static void write_data_classes(FILE *out, const cli_source *source, const tk_struct *layout,
                               const char *op_name) {
    const char *name = tk_struct_name(layout), *selected;
    if (is_nested(source, layout))
        fprintf(out, "REGISTER_TILING_DATA_CLASS(%sOp, %s)\n", last_name(name), last_name(name));
    if (source->default_struct && strcmp(source->default_struct, name) == 0) {
        fprintf(out, "REGISTER_TILING_DATA_CLASS(%s, %s)\n", op_name, last_name(name));
        return;
    }
    for (size_t i = 0; i < source->key_count; i++)
        if (cli_source_struct_name(source, source->keys[i], &selected, NULL) == TK_OK && selected &&
            strcmp(selected, name) == 0)
            fprintf(out, "REGISTER_TILING_DATA_CLASS(%s_%" PRIu64 ", %s)\n", op_name, source->keys[i],
                    last_name(name));
}

static bool is_tiling_def(const tk_struct *layout) {
    return tk_struct_description(layout)->style == TK_STRUCT_TILING_DEF;
}

void cli_write_structs(FILE *out, const cli_source *source, const char *op_name) {
    bool needs_macros = false;
    for (size_t i = 0; i < source->struct_count; i++)
        needs_macros = needs_macros || is_tiling_def(source->structs[i].layout);
    fprintf(out, "#include <cstdint>\n%s", needs_macros ? "#include \"register/tilingdata_base.h\"\n" : "");

    for (size_t i = 0; i < source->struct_count; i++) {
        const tk_struct *layout = source->structs[i].layout;
        fputc('\n', out);
        write_namespaces(out, tk_struct_name(layout), true);
        if (is_tiling_def(layout)) {
            write_tiling_def(out, layout);
            write_data_classes(out, source, layout, op_name);
        } else {
            write_plain(out, layout);
        }
        write_namespaces(out, tk_struct_name(layout), false);
    }
}
