#include "types/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

const char *tk_without_prefix(const char *word, const char *prefix) {
    size_t length = strlen(prefix);
    return strncasecmp(word, prefix, length) == 0 ? word + length : word;
}

const char *tk_bare_word(const char *text, size_t length, char word[TK_WORD_SIZE]) {
    static const char *const qualifiers[] = {
        "::",           "AscendC::", "ge::",   "op::",   "DataType::", "Format::",
        "TensorType::", "std::",     "torch.", "numpy.", "np.",        "ml_dtypes."};
    const char *end = text + length;
    while (text < end && isspace((unsigned char)*text))
        text++;
    while (text < end && isspace((unsigned char)end[-1]))
        end--;
    for (size_t i = 0; i < TK_COUNT_OF(qualifiers); i++)
        if (strlen(qualifiers[i]) < (size_t)(end - text))
            text = tk_without_prefix(text, qualifiers[i]);

    length = TK_MIN((size_t)(end - text), TK_WORD_SIZE - 1);
    memcpy(word, text, length);
    word[length] = '\0';
    return word;
}

tk_status tk_fail_unknown_name(tk_error *error, const char *what, const char *text, const char *nearest,
                               const char *examples) {
    if (nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "unknown %s '%.100s'; did you mean %s?", what, text, nearest);
    return TK_FAIL(error, TK_NOT_FOUND, "unknown %s '%.100s'; write one such as %s", what, text, examples);
}

const char *tk_constant_name(tk_constant_family family, unsigned value) {
    switch (family) {
    case TK_CONSTANTS_DTYPE: return tk_dtype_constant(value);
    case TK_CONSTANTS_FORMAT: return tk_format_constant(value);
    case TK_CONSTANTS_KERNEL_TYPE: return tk_kernel_type_constant(value, false);
    case TK_CONSTANTS_TPL_KERNEL_TYPE: return tk_kernel_type_constant(value, true);
    }
    return NULL;
}
