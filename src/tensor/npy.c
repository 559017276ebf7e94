#include "tensor/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

/* ---- Dtypes ---- */

static const struct {
    tk_dtype dtype;
    char letter;
} numpy_dtypes[] = {
    {TK_BOOL, 'b'},    {TK_INT8, 'i'},    {TK_INT16, 'i'},     {TK_INT32, 'i'},      {TK_INT64, 'i'},
    {TK_UINT8, 'u'},   {TK_UINT16, 'u'},  {TK_UINT32, 'u'},    {TK_UINT64, 'u'},     {TK_FLOAT16, 'f'},
    {TK_FLOAT32, 'f'}, {TK_FLOAT64, 'f'}, {TK_COMPLEX64, 'c'}, {TK_COMPLEX128, 'c'},
};

enum { RAW = 'V' };

static char letter_of(tk_dtype dtype) {
    for (size_t i = 0; i < TK_COUNT_OF(numpy_dtypes); i++)
        if (numpy_dtypes[i].dtype == dtype)
            return numpy_dtypes[i].letter;
    return RAW;
}

static tk_dtype dtype_of(char letter, size_t size) {
    for (size_t i = 0; i < TK_COUNT_OF(numpy_dtypes); i++)
        if (numpy_dtypes[i].letter == letter && tk_dtype_size(numpy_dtypes[i].dtype) == size)
            return numpy_dtypes[i].dtype;
    return TK_DTYPE_UNDEFINED;
}

/* `descr` is a byte order, a letter and a size, such as "<f4". */
static tk_status read_descr(const char *descr, const tk_dtype *stated, tk_file_layout *layout,
                            tk_error *error) {
    const char *code = descr + (descr[0] && strchr("<>|=", descr[0]));
    char letter = code[0], *end = NULL;
    if (letter == 'O')
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "it is an object array, which holds pickles; save an array of numbers");
    size_t size = letter && isdigit((unsigned char)code[1]) ? strtoul(code + 1, &end, 10) : 0;
    tk_dtype own = dtype_of(letter, size);
    /* ml_dtypes writes float8_e5m2 as 'f1', and its other types as raw bytes. */
    bool raw = letter == RAW || (letter == 'f' && size == 1);
    if (size == 0 || *end || (own == TK_DTYPE_UNDEFINED && !raw))
        return TK_FAIL(
            error, TK_UNSUPPORTED,
            "its NumPy dtype '%s' is not one that a tensor holds; save bools, integers, or real or complex numbers of up to 64 bits a part",
            descr);

    if (raw && (!stated || tk_dtype_size(*stated) != size))
        return TK_FAIL(error, TK_MISMATCH,
                       "its elements are %zu raw bytes each; state a dtype of that size%s", size,
                       size == 2 ? ", such as bfloat16" : "");
    bool stands_in =
        stated && letter_of(*stated) == RAW && tk_dtype_size(*stated) == size && strchr("ui", letter);
    if (stated && *stated != own && !raw && !stands_in)
        return TK_FAIL(error, TK_MISMATCH, "it holds %s, not %s", tk_dtype_name(own), tk_dtype_name(*stated));

    layout->dtype = stated ? *stated : own;
    layout->swapped_size = descr[0] != '>' || raw ? 0 : letter == 'c' ? size / 2 : size;
    return TK_OK;
}

/* ---- Reading the literal ---- */

enum { STRING_SIZE = 32 };

static bool take(const char **at, const char *token) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

/* Copies what comes before `closer`, and moves past that. */
static bool take_until(const char **at, char closer, char *out, size_t size) {
    const char *end = strchr(*at, closer);
    if (!end || (size_t)(end - *at) >= size)
        return false;
    memcpy(out, *at, (size_t)(end - *at));
    out[end - *at] = '\0';
    *at = end + 1;
    return true;
}

static bool take_string(const char **at, char out[STRING_SIZE]) {
    return (take(at, "'") || take(at, "\"")) && take_until(at, (*at)[-1], out, STRING_SIZE);
}

static tk_status malformed(const char *wanted, const char *at, tk_error *error) {
    return TK_FAIL(error, TK_SYNTAX, "its header is damaged: expected %s before \"%.*s\"", wanted,
                   (int)TK_MIN(strcspn(at, "\n"), 24), at);
}

static tk_status take_shape(const char **at, tk_shape *shape, tk_error *error) {
    char dims[2 * TK_SHAPE_TEXT_SIZE];
    if (!take(at, "(") || !take_until(at, ')', dims, sizeof dims))
        return malformed("a tuple of dimensions", *at, error);
    /* NumPy under Python 2 wrote 8L. */
    for (char *suffix = dims; (suffix = strchr(suffix, 'L'));)
        *suffix = ' ';
    return tk_shape_parse(dims[0] ? dims : "[]", shape, error);
}

enum { DESCR, FORTRAN_ORDER, SHAPE, KEY_COUNT };

static const char *const keys[KEY_COUNT] = {"descr", "fortran_order", "shape"};

static tk_status take_value(const char **at, size_t key, const tk_dtype *stated, tk_file_layout *layout,
                            tk_error *error) {
    if (key == SHAPE)
        return take_shape(at, &layout->shape, error);
    if (key == FORTRAN_ORDER) {
        layout->column_major = take(at, "True");
        return layout->column_major || take(at, "False") ? TK_OK : malformed("True or False", *at, error);
    }
    if (take(at, "["))
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "it is a structured array; save each field as an array of its own");
    char descr[STRING_SIZE];
    return take_string(at, descr) ? read_descr(descr, stated, layout, error)
                                  : malformed("a dtype", *at, error);
}

tk_status tk_npy_parse(const char *literal, const tk_dtype *stated, tk_file_layout *layout, tk_error *error) {
    const char *at = literal;
    bool seen[KEY_COUNT] = {false};
    for (size_t entry = 0; entry < KEY_COUNT; entry++) {
        if (!take(&at, entry ? "," : "{"))
            return malformed(entry ? "',' and another key" : "'{'", at, error);
        const char *start = at;
        char name[STRING_SIZE];
        size_t key = take_string(&at, name) && take(&at, ":") ? 0 : KEY_COUNT;
        while (key < KEY_COUNT && strcmp(name, keys[key]) != 0)
            key++;
        if (key == KEY_COUNT || seen[key])
            return malformed("each of 'descr', 'fortran_order' and 'shape' once", start, error);
        seen[key] = true;
        TK_TRY(take_value(&at, key, stated, layout, error));
    }
    take(&at, ",");
    return take(&at, "}") && take(&at, "") && *at == '\0' ? TK_OK : malformed("its end", at, error);
}

/* ---- Writing ---- */

bool tk_is_npy_path(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".npy") == 0;
}

tk_status tk_npy_format(const tk_tensor_info *info, char header[TK_NPY_WRITTEN_HEADER_SIZE], size_t *length,
                        tk_error *error) {
    enum { PREAMBLE = TK_NPY_MAGIC_SIZE + 4, ALIGNMENT = 64 };
    size_t size = tk_dtype_size(info->dtype);
    if (size == 0)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "a .npy file cannot hold %s, which is packed; write a .bin file",
                       tk_dtype_name(info->dtype));

    char letter = letter_of(info->dtype);
    tk_text text = tk_text_in(header + PREAMBLE, TK_NPY_WRITTEN_HEADER_SIZE - PREAMBLE);
    tk_text_add(&text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                size == 1 || letter == RAW ? '|' : '<', letter, size);
    for (size_t i = 0; i < info->shape.rank; i++)
        tk_text_add(&text, "%s%" PRId64, i ? ", " : "", info->shape.dims[i]);
    tk_text_add(&text, "%s), }", info->shape.rank == 1 ? "," : "");

    *length = tk_round_up(PREAMBLE + text.length + 1, ALIGNMENT);
    tk_text_add(&text, "%*s\n", (int)(*length - PREAMBLE - text.length - 1), "");
    const unsigned char version_and_length[] = {1, 0, text.length & 0xFF, (unsigned char)(text.length >> 8)};
    memcpy(header, TK_NPY_MAGIC, TK_NPY_MAGIC_SIZE);
    memcpy(header + TK_NPY_MAGIC_SIZE, version_and_length, sizeof version_and_length);
    return TK_OK;
}
