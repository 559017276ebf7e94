/* A glance at C++ text, for choosing files. It expands no macro and decides no #if, so it can only suggest:
 * the compiler and the linker have the last word. */
#ifndef TK_IMPORT_GLANCE_H
#define TK_IMPORT_GLANCE_H

#include "import/compile/scratch.h"

/* A file's text with spaces for its comments. NULL if it cannot be read, or if `word` is given and the file
 * lacks it. Free the text through the scratch's allocator, or leave it. */
char *tk_glance_read(tk_scratchpad *scratch, const char *path, const char *word);

/* The first whole `word` at or after `from`, which points into `text`; or NULL. */
const char *tk_glance_find(const char *text, const char *from, const char *word);

bool tk_glance_is_word_byte(char byte);
size_t tk_glance_word_length(const char *at);
const char *tk_glance_skip_space(const char *at);

/* The start of the space, or of the word, that ends at `at`. */
const char *tk_glance_space_before(const char *text, const char *at);
const char *tk_glance_word_before(const char *text, const char *at);

#endif
