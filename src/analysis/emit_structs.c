#include <inttypes.h>
#include <string.h>

#include "analysis/emit.h"

static const char *last_name(const char *qualified) {
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

/* The vendor builds with C++11, which opens one namespace at a time. */
static void write_namespaces(tk_string *out, const char *name, bool opening) {
    for (const char *end; (end = strstr(name, "::")); name = end + 2) {
        if (opening)
            tk_string_add(out, "namespace %.*s {\n", (int)(end - name), name);
        else
            tk_string_add(out, "}\n");
    }
}

static const char *type_name(const tk_field *field) {
    return field->nested ? tk_struct_name(field->nested) : tk_field_type_name(field->type);
}

static void write_tiling_def(tk_string *out, const tk_struct *layout) {
    const char *name = last_name(tk_struct_name(layout));
    tk_string_add(out, "BEGIN_TILING_DATA_DEF(%s)\n", name);
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        if (field->is_array)
            tk_string_add(out, "    TILING_DATA_FIELD_DEF_ARR(%s, %zu, %s);\n", type_name(field),
                          field->count, field->name);
        else
            tk_string_add(out, "    TILING_DATA_FIELD_DEF%s(%s, %s);\n", field->nested ? "_STRUCT" : "",
                          type_name(field), field->name);
    }
    tk_string_add(out, "END_TILING_DATA_DEF;\n");
}

/* alignas may not ask for less than the natural alignment, and the attribute may. */
static void write_alignment(tk_string *out, uint32_t align) {
    if (align)
        tk_string_add(out, " __attribute__((aligned(%" PRIu32 ")))", align);
}

static void write_plain_field(tk_string *out, const tk_field *field) {
    tk_string_add(out, "    %s %s", type_name(field), field->name);
    if (field->is_array)
        tk_string_add(out, "[%zu]", field->count);
    if (field->packed)
        tk_string_add(out, " __attribute__((packed))");
    write_alignment(out, field->align);
    tk_string_add(out, ";\n");
}

static void write_plain(tk_string *out, const tk_struct *layout) {
    const tk_struct_desc *desc = tk_struct_description(layout);
    if (desc->pack)
        tk_string_add(out, "#pragma pack(push, %" PRIu32 ")\n", desc->pack);
    tk_string_add(out, "struct %s", last_name(desc->name));
    for (size_t i = 0; i < desc->base_count; i++)
        tk_string_add(out, "%s%s", i > 0 ? ", " : " : ", tk_struct_name(desc->bases[i]));
    tk_string_add(out, " {\n");
    if (desc->non_pod)
        tk_string_add(out, "    %s() {}\n", last_name(desc->name));
    size_t count = tk_struct_field_count(layout);
    for (size_t i = count - desc->field_count; i < count; i++)
        write_plain_field(out, tk_struct_field(layout, i));
    tk_string_add(out, "}");
    write_alignment(out, desc->align);
    tk_string_add(out, ";\n");
    if (desc->pack)
        tk_string_add(out, "#pragma pack(pop)\n");
    tk_string_add(out, "static_assert(sizeof(%s) == %zu, \"the layout differs from the registration's\");\n",
                  last_name(desc->name), tk_struct_size(layout));
}

static bool is_nested(const tk_outline *outline, const tk_struct *layout) {
    const tk_field *field;
    for (size_t i = 0; i < outline->struct_count; i++)
        for (size_t j = 0; (field = tk_struct_field(outline->structs[i].layout, j)); j++)
            if (field->nested == layout)
                return true;
    return false;
}

/* The host learns of a tiling_def struct through this macro: for the operator, for a key, or for nesting. */
static void write_data_classes(tk_string *out, const tk_outline *outline, const tk_struct *layout,
                               const char *op_name) {
    const char *name = tk_struct_name(layout), *selected;
    if (is_nested(outline, layout))
        tk_string_add(out, "REGISTER_TILING_DATA_CLASS(%sOp, %s)\n", last_name(name), last_name(name));
    if (outline->default_struct && strcmp(outline->default_struct, name) == 0) {
        tk_string_add(out, "REGISTER_TILING_DATA_CLASS(%s, %s)\n", op_name, last_name(name));
        return;
    }
    for (size_t i = 0; i < outline->key_count; i++)
        if (tk_outline_struct_of(outline, outline->keys[i], &selected, NULL) == TK_OK && selected &&
            strcmp(selected, name) == 0)
            tk_string_add(out, "REGISTER_TILING_DATA_CLASS(%s_%" PRIu64 ", %s)\n", op_name, outline->keys[i],
                          last_name(name));
}

static bool is_tiling_def(const tk_struct *layout) {
    return tk_struct_description(layout)->style == TK_STRUCT_TILING_DEF;
}

void tk_emit_structs(tk_string *out, const tk_outline *outline, const char *op_name) {
    bool needs_macros = false;
    for (size_t i = 0; i < outline->struct_count; i++)
        needs_macros = needs_macros || is_tiling_def(outline->structs[i].layout);
    tk_string_add(out, "#include <cstdint>\n%s",
                  needs_macros ? "#include \"register/tilingdata_base.h\"\n" : "");

    for (size_t i = 0; i < outline->struct_count; i++) {
        const tk_struct *layout = outline->structs[i].layout;
        tk_string_add(out, "\n");
        write_namespaces(out, tk_struct_name(layout), true);
        if (is_tiling_def(layout)) {
            write_tiling_def(out, layout);
            write_data_classes(out, outline, layout, op_name);
        } else {
            write_plain(out, layout);
        }
        write_namespaces(out, tk_struct_name(layout), false);
    }
}
