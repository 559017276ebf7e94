#include "meaning.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Keys ---- */

static uint64_t field_of(const tk_param *param, uint64_t key) {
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
    uint64_t value, field = field_of(param, key);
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
                      "bits", (int)param->bits, "field", cli_json_number(field_of(param, key)), "value",
                      declared ? cli_json_number(value) : json_null(), "value_name",
                      cli_json_text(declared ? tk_template_value_name(tpl, i, value) : NULL)));
    }
    return list;
}

/* ---- TilingData ---- */

static const char *scalar_text(const tk_field *field, const char *element, char out[TK_SCALAR_TEXT_SIZE]) {
    return tk_scalar_text(tk_field_type_dtype(field->type), tk_field_load(field, element), out);
}

static void print_scalars(const tk_field *field, const char *data) {
    char text[TK_SCALAR_TEXT_SIZE];
    if (!field->is_array) {
        puts(scalar_text(field, data, text));
        return;
    }
    putchar('[');
    for (size_t i = 0; i < field->count; i++)
        printf("%s%s", i > 0 ? ", " : "", scalar_text(field, data + i * field->element_size, text));
    puts("]");
}

static void print_fields(const tk_struct *layout, const char *data, const char *prefix, int indent) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        if (!field->nested) {
            cli_print(stdout, "%*s%s%s = ", indent, "", prefix, field->name);
            print_scalars(field, data + field->offset);
            continue;
        }
        for (size_t j = 0; j < (field->is_array ? field->count : 1); j++) {
            char *path = field->is_array ? cli_format("%s%s[%zu].", prefix, field->name, j)
                                         : cli_format("%s%s.", prefix, field->name);
            print_fields(field->nested, data + field->offset + j * field->element_size, path, indent);
            free(path);
        }
    }
}

void cli_print_tiling_data(const tk_struct *layout, const void *data, int indent) {
    print_fields(layout, data, "", indent);
}

static json_t *element_json(const tk_field *field, const char *element) {
    if (field->nested)
        return cli_json_tiling_data(field->nested, element);
    tk_scalar value = tk_field_load(field, element);
    if (field->type == TK_FIELD_BOOL)
        return json_boolean(value.u);
    if (value.kind != TK_KIND_REAL)
        return value.kind == TK_KIND_SIGNED ? json_integer(value.i) : cli_json_number(value.u);
    char text[TK_SCALAR_TEXT_SIZE];
    return isfinite(value.real) ? json_real(value.real) : json_string(scalar_text(field, element, text));
}

json_t *cli_json_tiling_data(const tk_struct *layout, const void *data) {
    json_t *object = json_object();
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        const char *start = (const char *)data + field->offset;
        json_t *value = field->is_array ? json_array() : element_json(field, start);
        for (size_t j = 0; j < field->count; j++)
            json_array_append_new(value, element_json(field, start + j * field->element_size));
        cli_json_set(object, field->name, value);
    }
    return object;
}

void cli_json_set(json_t *object, const char *name, json_t *value) {
    json_t *text = cli_json_text(name);
    json_object_set_new(object, json_string_value(text), value);
    json_decref(text);
}
