/* TilingData dumps: any text is read as hex and as words, and its bytes as a struct that they also shape. */
#include <math.h>

#include <tilekey/layout.h>

#include "fuzz.h"

enum { MOST_FIELDS = 8 };

static const char *const names[MOST_FIELDS] = {"a", "b", "c", "d", "e", "f", "g", "h"};

/* A field for each of the first bytes. NULL if the library refuses them. */
static tk_struct *shape_struct(const uint8_t *bytes, size_t size, const tk_struct *nested) {
    tk_field fields[MOST_FIELDS];
    tk_struct_desc desc = {
        .name = "S", .fields = fields, .field_count = size < MOST_FIELDS ? size : MOST_FIELDS};
    for (size_t i = 0; i < desc.field_count; i++) {
        tk_field_type type = (tk_field_type)(bytes[i] & 15);
        fields[i] = (tk_field){.name = names[i],
                               .type = type,
                               .nested = type == TK_FIELD_STRUCT ? nested : NULL,
                               .count = bytes[i] >> 4 & 3};
    }
    desc.style = (tk_struct_style)(size & 1);
    desc.pack = desc.style == TK_STRUCT_PLAIN ? size & 6 : 0;
    tk_struct *layout;
    tk_struct_new(&desc, NULL, &layout, NULL);
    return layout;
}

/* What is loaded from a field can be stored there, and gives the same bytes. */
static void check_fields(const tk_struct *layout, const uint8_t *data) {
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        REQUIRE(field->offset + field->size <= tk_struct_size(layout));
        for (size_t at = field->offset; at < field->offset + field->size; at += field->element_size) {
            if (field->nested) {
                check_fields(field->nested, data + at);
                continue;
            }
            uint8_t again[sizeof(uint64_t)];
            tk_scalar value = tk_field_load(field, data + at);
            REQUIRE(tk_field_store(field, again, value, NULL) == TK_OK);
            REQUIRE(field->type == TK_FIELD_BOOL || isnan(tk_scalar_to_double(value)) ||
                    memcmp(again, data + at, field->element_size) == 0);
        }
    }
}

static void check_as_struct(const uint8_t *data, size_t size, const char *path) {
    tk_struct *inner = shape_struct(data + size / 2, size - size / 2, NULL);
    tk_struct *layout = shape_struct(data, size, inner);
    tk_struct_free(inner);
    if (!layout)
        return;
    if (tk_struct_size(layout) <= size)
        check_fields(layout, data);
    tk_scalar value;
    tk_error error;
    REQUIRE(tk_struct_get(layout, data, size, path, &value, &error) != TK_OK ||
            tk_struct_size(layout) <= size);
    tk_struct_free(layout);
}

/* Printing the bytes and reading them again gives the same bytes. */
static void check_round_trip(const uint8_t *data, size_t size) {
    char *text = malloc(2 * size + 1);
    uint8_t *again = malloc(size + 1);
    REQUIRE(text && again);
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", data[i]);
    size_t read;
    REQUIRE(tk_dump_parse(text, 2 * size, TK_DUMP_HEX, again, size, &read, NULL) == TK_OK);
    REQUIRE(read == size && memcmp(again, data, size) == 0);
    free(text);
    free(again);
}

static void check_form(const char *text, size_t length, tk_dump_form form, const char *path) {
    size_t size, written;
    tk_error error;
    if (tk_dump_parse(text, length, form, NULL, 0, &size, &error) != TK_OK) {
        REQUIRE(error.status == TK_SYNTAX && !strchr(error.message, '\033'));
        return;
    }
    REQUIRE(form == TK_DUMP_HEX || size % sizeof(uint64_t) == 0);
    if (size == 0)
        return;
    uint8_t *data = malloc(size);
    REQUIRE(data);
    REQUIRE(tk_dump_parse(text, length, form, data + 1, size - 1, &written, NULL) == TK_OUT_OF_RANGE);
    REQUIRE(tk_dump_parse(text, length, form, data, size, &written, NULL) == TK_OK && written == size);
    check_round_trip(data, size);
    check_as_struct(data, size, path);
    free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    char *path = fuzz_text(bytes, length);
    check_form((const char *)bytes, length, TK_DUMP_HEX, path);
    check_form((const char *)bytes, length, TK_DUMP_WORDS, path);

    /* The input is a raw dump too, whose bytes after the path are the data. */
    size_t skipped = strlen(path) + (strlen(path) < length);
    check_as_struct(bytes + skipped, length - skipped, path);
    free(path);
    return 0;
}
