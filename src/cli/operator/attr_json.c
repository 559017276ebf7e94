#include "attr_json.h"

#include <math.h>
#include <stdlib.h>

json_t *cli_json_integers(const int64_t *items, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(items[i]));
    return list;
}

static json_t *json_float(float value) {
    char text[TK_SCALAR_TEXT_SIZE];
    tk_scalar_text(TK_FLOAT32, tk_scalar_real(value), text);
    return isfinite(value) ? json_real(strtod(text, NULL)) : json_string(text);
}

json_t *cli_json_attr(const tk_attr *attr) {
    switch (attr->kind) {
    case TK_ATTR_INT: return json_integer(attr->integer);
    case TK_ATTR_FLOAT: return json_float(attr->real);
    case TK_ATTR_BOOL: return json_boolean(attr->boolean);
    case TK_ATTR_DTYPE: return cli_json_text(tk_dtype_name(attr->dtype));
    case TK_ATTR_STRING:
    case TK_ATTR_TEXT: return cli_json_text(attr->string);
    case TK_ATTR_LIST_INT: return cli_json_integers(attr->integers, attr->count);
    default: break;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < attr->count; i++)
        json_array_append_new(list, attr->kind == TK_ATTR_LIST_FLOAT ? json_float(attr->reals[i])
                                    : attr->kind == TK_ATTR_LIST_BOOL
                                        ? json_boolean(attr->booleans[i])
                                        : cli_json_integers(attr->lists[i].items, attr->lists[i].count));
    return list;
}
