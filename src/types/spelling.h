/* Reading the name of a dtype, format or kernel type as people write it. */
#ifndef TK_TYPES_SPELLING_H
#define TK_TYPES_SPELLING_H

#include <tilekey/types.h>

enum { TK_WORD_SIZE = 128 };

/* Copies `length` bytes of `text` without the space around them or a qualifier such as "ge::" or "torch.".
 * A word that does not fit is cut, and then matches no name. Returns `word`. */
const char *tk_bare_word(const char *text, size_t length, char word[TK_WORD_SIZE]);

/* `word` without `prefix`, if it starts with that in either case. */
const char *tk_without_prefix(const char *word, const char *prefix);

/* Fails with "unknown <what> '<text>'", and the `nearest` name, or else the `examples`. */
tk_status tk_fail_unknown_name(tk_error *error, const char *what, const char *text, const char *nearest,
                               const char *examples);

/* The families of tk_constant_name. */
const char *tk_dtype_constant(unsigned value);
const char *tk_format_constant(unsigned value);
const char *tk_kernel_type_constant(unsigned value, bool in_template);

#endif
