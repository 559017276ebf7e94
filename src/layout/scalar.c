/* The scalar types of fields, and their values in bytes. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "layout/struct.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are stored in the host's byte order");

static const struct {
    const char *name;
    tk_dtype dtype;
    int64_t least; /* the whole numbers that are stored as their low bytes; `most` is 0 for other types */
    uint64_t most;
} scalars[] = {
    [TK_FIELD_STRUCT] = {NULL, TK_DTYPE_UNDEFINED, 0, 0},
    [TK_FIELD_INT8] = {"int8_t", TK_INT8, INT8_MIN, INT8_MAX},
    [TK_FIELD_UINT8] = {"uint8_t", TK_UINT8, 0, UINT8_MAX},
    [TK_FIELD_INT16] = {"int16_t", TK_INT16, INT16_MIN, INT16_MAX},
    [TK_FIELD_UINT16] = {"uint16_t", TK_UINT16, 0, UINT16_MAX},
    [TK_FIELD_INT32] = {"int32_t", TK_INT32, INT32_MIN, INT32_MAX},
    [TK_FIELD_UINT32] = {"uint32_t", TK_UINT32, 0, UINT32_MAX},
    [TK_FIELD_INT64] = {"int64_t", TK_INT64, INT64_MIN, INT64_MAX},
    [TK_FIELD_UINT64] = {"uint64_t", TK_UINT64, 0, UINT64_MAX},
    [TK_FIELD_FLOAT16] = {"half", TK_FLOAT16, 0, 0},
    [TK_FIELD_BFLOAT16] = {"bfloat16_t", TK_BFLOAT16, 0, 0},
    [TK_FIELD_FLOAT] = {"float", TK_FLOAT32, 0, 0},
    [TK_FIELD_DOUBLE] = {"double", TK_FLOAT64, 0, 0},
    [TK_FIELD_BOOL] = {"bool", TK_BOOL, 0, 1},
    [TK_FIELD_CHAR] = {"char", TK_UINT8, INT8_MIN, UINT8_MAX},
};

const char *tk_field_type_name(tk_field_type type) {
    return (size_t)type < TK_COUNT_OF(scalars) ? scalars[type].name : NULL;
}

tk_dtype tk_field_type_dtype(tk_field_type type) {
    return (size_t)type < TK_COUNT_OF(scalars) ? scalars[type].dtype : TK_DTYPE_UNDEFINED;
}

tk_status tk_field_type_parse(const char *name, tk_field_type *type, tk_error *error) {
    tk_dtype dtype;
    bool is_dtype = tk_dtype_parse(name, &dtype, NULL) == TK_OK;
    char known[256];
    tk_text list = tk_text_in(known, sizeof known);
    for (size_t i = TK_FIELD_INT8; i < TK_COUNT_OF(scalars); i++) {
        if (strcmp(name, "char") == 0
                ? i == TK_FIELD_CHAR
                : strcmp(name, scalars[i].name) == 0 || (is_dtype && dtype == scalars[i].dtype)) {
            *type = (tk_field_type)i;
            return TK_OK;
        }
        tk_text_add(&list, "%s%s", list.length ? ", " : "", scalars[i].name);
    }
    return TK_FAIL(error, TK_NOT_FOUND, "'%.100s' is no type for a field; the scalars are %s", name, known);
}

static bool is_negative(tk_scalar value) {
    return tk_scalar_to_double(value) < 0;
}

static tk_status refuse(const tk_field *field, tk_scalar value, tk_error *error) {
    char shown[TK_SCALAR_TEXT_SIZE];
    tk_scalar_text(value.kind == TK_KIND_COMPLEX    ? TK_COMPLEX128
                   : value.kind == TK_KIND_SIGNED   ? TK_INT64
                   : value.kind == TK_KIND_UNSIGNED ? TK_UINT64
                                                    : TK_FLOAT64,
                   value, shown);
    if (!scalars[field->type].most)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s does not fit field %s, of type %s", shown, field->name,
                       tk_field_type_name(field->type));
    return TK_FAIL(error, TK_OUT_OF_RANGE,
                   "%s does not fit field %s: %s takes whole numbers from %" PRId64 " to %" PRIu64, shown,
                   field->name, tk_field_type_name(field->type), scalars[field->type].least,
                   scalars[field->type].most);
}

tk_status tk_field_store(const tk_field *field, void *element, tk_scalar value, tk_error *error) {
    if (!tk_field_type_name(field->type))
        return TK_FAIL(error, TK_INVALID, "field %s is a struct; name one of its fields", field->name);
    tk_dtype dtype =
        field->type == TK_FIELD_CHAR && is_negative(value) ? TK_INT8 : scalars[field->type].dtype;

    /* A float overflows to infinity without complaint, so the value is tried elsewhere first. */
    uint64_t trial;
    if (tk_scalar_store(dtype, &trial, 0, value, NULL) != TK_OK ||
        (isinf(tk_scalar_to_double(tk_scalar_load(dtype, &trial, 0))) && !isinf(tk_scalar_to_double(value))))
        return refuse(field, value, error);
    memcpy(element, &trial, tk_dtype_size(dtype));
    return TK_OK;
}

tk_scalar tk_field_load(const tk_field *field, const void *element) {
    return tk_scalar_load(tk_field_type_dtype(field->type), element, 0);
}

/* ---- Slots. A value of the field's own kind is stored at once, and any other goes the long way. ---- */

static inline tk_status store_low_bytes(tk_field_slot slot, void *data, uint64_t bits) {
    char *element = (char *)data + slot.offset;
    if (slot.field->element_size == sizeof(uint32_t))
        memcpy(element, &bits, sizeof(uint32_t));
    else if (slot.field->element_size == sizeof(uint64_t))
        memcpy(element, &bits, sizeof(uint64_t));
    else if (slot.field->element_size == sizeof(uint16_t))
        memcpy(element, &bits, sizeof(uint16_t));
    else
        memcpy(element, &bits, sizeof(uint8_t));
    return TK_OK;
}

/* Out of line, so that the short ways need no stack frame. */
__attribute__((noinline)) static tk_status store_converted(tk_field_slot slot, void *data, tk_dtype_kind kind,
                                                           uint64_t bits, tk_error *error) {
    return tk_field_store(slot.field, (char *)data + slot.offset, (tk_scalar){.kind = kind, .u = bits},
                          error);
}

tk_status tk_slot_set_uint(tk_field_slot slot, void *data, uint64_t value, tk_error *error) {
    uint64_t most = scalars[slot.field->type].most;
    return most && value <= most ? store_low_bytes(slot, data, value)
                                 : store_converted(slot, data, TK_KIND_UNSIGNED, value, error);
}

tk_status tk_slot_set_int(tk_field_slot slot, void *data, int64_t value, tk_error *error) {
    int64_t least = scalars[slot.field->type].least;
    int64_t most = (int64_t)(scalars[slot.field->type].most & INT64_MAX);
    return most && value >= least && value <= most
               ? store_low_bytes(slot, data, (uint64_t)value)
               : store_converted(slot, data, TK_KIND_SIGNED, (uint64_t)value, error);
}

tk_status tk_slot_set_real(tk_field_slot slot, void *data, double value, tk_error *error) {
    if (slot.field->type == TK_FIELD_FLOAT && fabs(value) <= FLT_MAX) {
        memcpy((char *)data + slot.offset, &(float){(float)value}, sizeof(float));
        return TK_OK;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return slot.field->type == TK_FIELD_DOUBLE ? store_low_bytes(slot, data, bits)
                                               : store_converted(slot, data, TK_KIND_REAL, bits, error);
}
