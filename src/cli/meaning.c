#include "meaning.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Keys ---- */

uint64_t cli_field_of(const tk_param *param, uint64_t key) {
    return key >> param->shift & UINT64_MAX >> (64 - param->bits);
}

char *cli_param_text(const tk_template *tpl, size_t param, uint64_t key) {
    uint64_t value;
    if (!tk_template_value(tpl, param, key, &value))
        return cli_format("?");
    const char *name = tk_template_value_name(tpl, param, value);
    return name ? cli_format("%s", name) : cli_format("%" PRIu64, value);
}

static void print_value(const tk_template *tpl, size_t index, uint64_t key) {
    const tk_param *param = tk_template_param(tpl, index);
    uint64_t value, field = cli_field_of(param, key);
    if (!tk_template_value(tpl, index, key, &value)) {
        printf("? (%s %" PRIu64 " is not declared)", param->kind == TK_PARAM_UINT ? "index" : "value", field);
        return;
    }
    const char *name = tk_template_value_name(tpl, index, value);
    if (name)
        cli_print(stdout, "%s (%" PRIu64 ")", name, value);
    else
        printf("%" PRIu64, value);
    if (field != value)
        printf(", at index %" PRIu64, field);
}

void cli_print_key_meaning(const tk_template *tpl, uint64_t key, int indent) {
    const tk_param *param;
    int widest = 0;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++)
        widest = (int)strlen(param->name) > widest ? (int)strlen(param->name) : widest;

    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        char bits[32];
        if (param->bits == 1)
            snprintf(bits, sizeof bits, "bit  %" PRIu32, param->shift);
        else
            snprintf(bits, sizeof bits, "bits %" PRIu32 "-%" PRIu32, param->shift,
                     param->shift + param->bits - 1);
        cli_print(stdout, "%*s%-10s  %-*s = ", indent, "", bits, widest, param->name);
        print_value(tpl, i, key);
        putchar('\n');
    }
}

char *cli_values_text(const tk_template *tpl, uint64_t key, uint64_t mask) {
    char text[8192];
    return cli_format("%s", tk_template_values_text(tpl, key, mask, text, sizeof text));
}

json_t *cli_json_values(const tk_template *tpl, uint64_t key) {
    json_t *object = json_object();
    uint64_t value;
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        if (tk_template_value(tpl, i, key, &value))
            cli_json_set(object, tk_template_param(tpl, i)->name, cli_json_number(value));
    return object;
}

json_t *cli_json_number(uint64_t number) {
    return number <= INT64_MAX ? json_integer((json_int_t)number) : cli_json_key(number);
}

json_t *cli_json_position(tk_position position) {
    if (!position.file)
        return json_null();
    return json_pack("{so sI}", "file", cli_json_text(position.file), "line", (json_int_t)position.line);
}

json_t *cli_json_key_meaning(const tk_template *tpl, uint64_t key) {
    json_t *list = json_array();
    const tk_param *param;
    for (size_t i = 0; (param = tk_template_param(tpl, i)); i++) {
        uint64_t value;
        bool declared = tk_template_value(tpl, i, key, &value);
        json_array_append_new(
            list,
            json_pack("{so si si so so so}", "name", cli_json_text(param->name), "shift", (int)param->shift,
                      "bits", (int)param->bits, "field", cli_json_number(cli_field_of(param, key)), "value",
                      declared ? cli_json_number(value) : json_null(), "value_name",
                      cli_json_text(declared ? tk_template_value_name(tpl, i, value) : NULL)));
    }
    return list;
}

/* ---- TilingData ---- */

/* The bytes of a struct, of which the last may be missing. */
typedef struct bytes {
    const char *data;
    size_t size;
} bytes;

static bool has_element(bytes known, const tk_field *field, size_t offset) {
    return offset + field->element_size <= known.size;
}

static const char *scalar_text(bytes known, const tk_field *field, size_t offset,
                               char out[TK_SCALAR_TEXT_SIZE]) {
    if (!has_element(known, field, offset))
        return "?";
    return tk_scalar_text(tk_field_type_dtype(field->type), tk_field_load(field, known.data + offset), out);
}

static void print_scalars(bytes known, const tk_field *field, size_t offset) {
    char text[TK_SCALAR_TEXT_SIZE];
    if (!field->is_array) {
        puts(scalar_text(known, field, offset, text));
        return;
    }
    putchar('[');
    for (size_t i = 0; i < field->count; i++)
        printf("%s%s", i > 0 ? ", " : "", scalar_text(known, field, offset + i * field->element_size, text));
    puts("]");
}

static void print_fields(bytes known, const tk_struct *layout, size_t start, const char *prefix, int indent) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        if (!field->nested) {
            cli_print(stdout, "%*s%s%s = ", indent, "", prefix, field->name);
            print_scalars(known, field, start + field->offset);
            continue;
        }
        for (size_t j = 0; j < (field->is_array ? field->count : 1); j++) {
            char *path = field->is_array ? cli_format("%s%s[%zu].", prefix, field->name, j)
                                         : cli_format("%s%s.", prefix, field->name);
            print_fields(known, field->nested, start + field->offset + j * field->element_size, path, indent);
            free(path);
        }
    }
}

void cli_print_tiling_dump(const tk_struct *layout, const void *data, size_t size, int indent) {
    print_fields((bytes){data, size}, layout, 0, "", indent);
}

static json_t *fields_json(bytes known, const tk_struct *layout, size_t start);

static json_t *element_json(bytes known, const tk_field *field, size_t offset) {
    if (field->nested)
        return fields_json(known, field->nested, offset);
    if (!has_element(known, field, offset))
        return json_null();
    tk_scalar value = tk_field_load(field, known.data + offset);
    if (field->type == TK_FIELD_BOOL)
        return json_boolean(value.u);
    if (value.kind != TK_KIND_REAL)
        return value.kind == TK_KIND_SIGNED ? json_integer(value.i) : cli_json_number(value.u);
    char text[TK_SCALAR_TEXT_SIZE];
    return isfinite(value.real) ? json_real(value.real)
                                : json_string(scalar_text(known, field, offset, text));
}

static json_t *fields_json(bytes known, const tk_struct *layout, size_t start) {
    json_t *object = json_object();
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        size_t offset = start + field->offset;
        json_t *value = field->is_array ? json_array() : element_json(known, field, offset);
        for (size_t j = 0; j < field->count; j++)
            json_array_append_new(value, element_json(known, field, offset + j * field->element_size));
        cli_json_set(object, field->name, value);
    }
    return object;
}

json_t *cli_json_tiling_dump(const tk_struct *layout, const void *data, size_t size) {
    return fields_json((bytes){data, size}, layout, 0);
}

void cli_json_set(json_t *object, const char *name, json_t *value) {
    json_t *text = cli_json_text(name);
    json_object_set_new(object, json_string_value(text), value);
    json_decref(text);
}
