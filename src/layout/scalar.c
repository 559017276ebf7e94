/* The scalar types of fields, and their values in bytes. */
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
} scalars[] = {
    [TK_FIELD_STRUCT] = {NULL, TK_DTYPE_UNDEFINED},
    [TK_FIELD_INT8] = {"int8_t", TK_INT8},
    [TK_FIELD_UINT8] = {"uint8_t", TK_UINT8},
    [TK_FIELD_INT16] = {"int16_t", TK_INT16},
    [TK_FIELD_UINT16] = {"uint16_t", TK_UINT16},
    [TK_FIELD_INT32] = {"int32_t", TK_INT32},
    [TK_FIELD_UINT32] = {"uint32_t", TK_UINT32},
    [TK_FIELD_INT64] = {"int64_t", TK_INT64},
    [TK_FIELD_UINT64] = {"uint64_t", TK_UINT64},
    [TK_FIELD_FLOAT16] = {"half", TK_FLOAT16},
    [TK_FIELD_BFLOAT16] = {"bfloat16_t", TK_BFLOAT16},
    [TK_FIELD_FLOAT] = {"float", TK_FLOAT32},
    [TK_FIELD_DOUBLE] = {"double", TK_FLOAT64},
    [TK_FIELD_BOOL] = {"bool", TK_BOOL},
    [TK_FIELD_CHAR] = {"char", TK_UINT8},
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
    tk_dtype dtype = tk_field_type_dtype(field->type);
    tk_dtype_kind kind = tk_dtype_kind_of(dtype);
    if (kind == TK_KIND_REAL)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s does not fit field %s, of type %s", shown, field->name,
                       tk_field_type_name(field->type));

    uint64_t most =
        kind == TK_KIND_BOOL ? 1 : UINT64_MAX >> (64 - tk_dtype_bits(dtype) + (kind == TK_KIND_SIGNED));
    int64_t least = kind == TK_KIND_SIGNED ? -(int64_t)most - 1 : field->type == TK_FIELD_CHAR ? INT8_MIN : 0;
    return TK_FAIL(error, TK_OUT_OF_RANGE,
                   "%s does not fit field %s: %s takes whole numbers from %" PRId64 " to %" PRIu64, shown,
                   field->name, tk_field_type_name(field->type), least, most);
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
