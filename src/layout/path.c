/* Fields by name. A path is  name ("[" index "]")? ("." path)?  */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "layout/struct.h"

typedef struct target {
    const tk_field *field;
    size_t offset;
    bool whole_array;
} target;

static tk_status refuse_name(const tk_struct *layout, const char *name, size_t length, tk_error *error) {
    char wanted[128], known[512];
    snprintf(wanted, sizeof wanted, "%.*s", (int)TK_MIN(length, sizeof wanted), name);
    tk_text list = tk_text_in(known, sizeof known);
    const char *like = NULL;
    for (size_t i = 0; error && i < layout->field_count; i++) {
        like = tk_nearer_name(wanted, like, layout->fields[i].name);
        tk_text_add(&list, "%s%s", i > 0 ? ", " : "", layout->fields[i].name);
    }
    if (like)
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no field '%s'; did you mean %s?", layout->desc.name,
                       wanted, like);
    return TK_FAIL(error, TK_NOT_FOUND, "%s has no field '%s'; it has %s%s", layout->desc.name, wanted,
                   list.length ? known : "none", list.length == sizeof known - 1 ? "..." : "");
}

static tk_status refuse_syntax(const char *path, tk_error *error) {
    return TK_FAIL(error, TK_SYNTAX, "'%.200s' is not a path to a field, such as tiles[2].length", path);
}

/* `*at` is on a '[', and moves past the ']'. */
static tk_status follow_index(const char *path, const char **at, target *found, tk_error *error) {
    char *end;
    unsigned long long index = strtoull(*at + 1, &end, 10);
    if (!isdigit((unsigned char)(*at)[1]) || *end != ']')
        return refuse_syntax(path, error);
    if (!found->field->is_array)
        return TK_FAIL(error, TK_INVALID, "field %s is not an array, so it takes no index",
                       found->field->name);
    if (index >= found->field->count)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%.200s is past the end: %s has %zu elements, counted from 0",
                       path, found->field->name, found->field->count);
    found->offset += (size_t)index * found->field->element_size;
    found->whole_array = false;
    *at = end + 1;
    return TK_OK;
}

static tk_status refuse_array(const tk_field *field, tk_error *error) {
    return TK_FAIL(error, TK_INVALID, "field %s is an array; name one element, as in %s[0]", field->name,
                   field->name);
}

static tk_status follow(const tk_struct *layout, const char *path, target *found, tk_error *error) {
    found->offset = 0;
    for (const char *at = path;; at++) {
        size_t length = strcspn(at, ".[");
        found->field = tk_names_get(&layout->names, at, length);
        if (!found->field)
            return refuse_name(layout, at, length, error);
        found->offset += found->field->offset;
        found->whole_array = found->field->is_array;
        at += length;
        if (*at == '[')
            TK_TRY(follow_index(path, &at, found, error));
        if (*at != '.')
            return *at ? refuse_syntax(path, error) : TK_OK;

        layout = found->field->nested;
        if (!layout)
            return TK_FAIL(error, TK_INVALID, "field %s is not a struct, so it has no fields",
                           found->field->name);
        if (found->whole_array)
            return refuse_array(found->field, error);
    }
}

tk_status tk_struct_find(const tk_struct *layout, const char *path, const tk_field **field, size_t *offset,
                         tk_error *error) {
    target found;
    TK_TRY(follow(layout, path, &found, error));
    if (field)
        *field = found.field;
    if (offset)
        *offset = found.offset;
    return TK_OK;
}

tk_status tk_struct_slot(const tk_struct *layout, const char *path, tk_field_slot *slot, tk_error *error) {
    if (!layout)
        return TK_FAIL(error, TK_INVALID, "the struct's layout is not known, so %s has no slot", path);
    target found;
    TK_TRY(follow(layout, path, &found, error));
    if (found.whole_array)
        return refuse_array(found.field, error);
    if (found.field->nested)
        return TK_FAIL(error, TK_INVALID, "field %s is a struct; name one of its fields", found.field->name);
    *slot = (tk_field_slot){found.field, found.offset};
    return TK_OK;
}

static tk_status find_slot(const tk_struct *layout, size_t size, const char *path, tk_field_slot *slot,
                           tk_error *error) {
    if (size < layout->size)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s takes %zu bytes, but the buffer has %zu",
                       layout->desc.name, layout->size, size);
    return tk_struct_slot(layout, path, slot, error);
}

tk_status tk_struct_set(const tk_struct *layout, void *data, size_t size, const char *path, tk_scalar value,
                        tk_error *error) {
    tk_field_slot slot;
    TK_TRY(find_slot(layout, size, path, &slot, error));
    return tk_field_store(slot.field, (char *)data + slot.offset, value, error);
}

tk_status tk_struct_get(const tk_struct *layout, const void *data, size_t size, const char *path,
                        tk_scalar *value, tk_error *error) {
    tk_field_slot slot;
    TK_TRY(find_slot(layout, size, path, &slot, error));
    *value = tk_field_load(slot.field, (const char *)data + slot.offset);
    return TK_OK;
}
