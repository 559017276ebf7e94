/* The vendor's TensorType sets. They predate bfloat16, so none has it: not even ALL. */
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "types/spelling.h"

#define OF(name) TK_DTYPE_BIT(TK_##name)
#define SIGNED (OF(INT8) | OF(INT16) | OF(INT32) | OF(INT64))
#define UNSIGNED (OF(UINT8) | OF(UINT16) | OF(UINT32) | OF(UINT64))
#define FLOATING (OF(FLOAT16) | OF(FLOAT32) | OF(FLOAT64))
#define COMPLEX (OF(COMPLEX64) | OF(COMPLEX128))
#define QUANTISED (OF(QINT8) | OF(QINT16) | OF(QINT32) | OF(QUINT8) | OF(QUINT16))
#define REAL (SIGNED | UNSIGNED | FLOATING)

static const struct {
    const char *name;
    tk_dtype_set set;
} tensor_types[] = {
    {"ALL", REAL | COMPLEX | QUANTISED | OF(BOOL) | OF(RESOURCE) | OF(STRING)},
    {"QuantifiedType", QUANTISED},
    {"OrdinaryType", REAL | COMPLEX | OF(BOOL)},
    {"BasicType", REAL | COMPLEX | QUANTISED},
    {"NumberType", REAL | COMPLEX | OF(QINT8) | OF(QINT32) | OF(QUINT8)},
    {"RealNumberType", REAL},
    {"ComplexDataType", COMPLEX},
    {"IntegerDataType", SIGNED | UNSIGNED},
    {"SignedDataType", SIGNED},
    {"UnsignedDataType", UNSIGNED},
    {"FloatingDataType", FLOATING},
    {"IndexNumberType", OF(INT32) | OF(INT64)},
    {"UnaryDataType", FLOATING | COMPLEX},
    {"FLOAT", OF(FLOAT16) | OF(FLOAT32)},
};

const char *tk_tensor_type_at(size_t index, tk_dtype_set *set) {
    if (index >= TK_COUNT_OF(tensor_types))
        return NULL;
    if (set)
        *set = tensor_types[index].set;
    return tensor_types[index].name;
}

static bool names_set(const char *word, const char *name) {
    size_t length = strlen(name);
    bool is_also_a_dtype = strcmp(name, "FLOAT") == 0;
    return (is_also_a_dtype ? strncmp : strncasecmp)(word, name, length) == 0 &&
           (word[length] == '\0' || strcmp(word + length, "()") == 0);
}

static tk_status add_word(const char *word, tk_dtype_set *set, tk_error *error) {
    for (size_t i = 0; i < TK_COUNT_OF(tensor_types); i++)
        if (names_set(word, tensor_types[i].name)) {
            *set |= tensor_types[i].set;
            return TK_OK;
        }

    tk_dtype dtype;
    if (tk_dtype_parse(word, &dtype, NULL) == TK_OK) {
        *set |= TK_DTYPE_BIT(dtype);
        return TK_OK;
    }

    const char *nearest = NULL;
    for (size_t i = 0; i < TK_COUNT_OF(tensor_types); i++)
        nearest = tk_nearer_name(word, nearest, tensor_types[i].name);
    for (tk_dtype each = 0; each < TK_DTYPE_LIMIT; each++)
        if (tk_dtype_name(each))
            nearest = tk_nearer_name(word, nearest, tk_dtype_name(each));
    return tk_fail_unknown_name(error, "dtype or TensorType", word, nearest, "float16 or RealNumberType");
}

tk_status tk_dtype_set_parse(const char *text, tk_dtype_set *set, tk_error *error) {
    tk_dtype_set found = 0;
    do {
        char word[TK_WORD_SIZE];
        size_t length = strcspn(text, ",|");
        TK_TRY(add_word(tk_bare_word(text, length, word), &found, error));
        text += length;
    } while (*text++);
    *set = found;
    return TK_OK;
}

const char *tk_dtype_set_text(tk_dtype_set set, char *out, size_t size) {
    if (size == 0)
        return out;
    tk_text text = tk_text_in(out, size);
    for (tk_dtype each = 0; each < TK_DTYPE_LIMIT; each++)
        if (tk_dtype_set_has(set, each) && tk_dtype_name(each))
            tk_text_add(&text, "%s%s", text.length ? ", " : "", tk_dtype_name(each));
    return out;
}
