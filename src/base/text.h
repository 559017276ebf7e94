/* Building text: into a fixed buffer for messages, or into memory that grows or through a caller's writer for
 * documents. */
#ifndef TK_BASE_TEXT_H
#define TK_BASE_TEXT_H

#include "base/memory.h"

/* A string that grows inside a buffer and is cut at its end. Always terminated. */
typedef struct tk_text {
    char *bytes;
    size_t size;
    size_t length;
} tk_text;

/* `size` must not be 0. */
static inline tk_text tk_text_in(char *buffer, size_t size) {
    buffer[0] = '\0';
    return (tk_text){.bytes = buffer, .size = size};
}

void tk_text_add(tk_text *text, const char *format, ...) TK_PRINTF(2, 3);

/* A string that grows without limit. It starts zeroed but for `allocator`, and remembers a failure. */
typedef struct tk_string {
    const tk_allocator *allocator;
    TK_ARRAY(char) bytes; /* terminated, once anything has been added */
    bool failed;
} tk_string;

void tk_string_add(tk_string *string, const char *format, ...) TK_PRINTF(2, 3);

/* Empties the string, and gives a copy in `arena`. NULL if memory ran out, now or before. */
struct tk_arena;
char *tk_string_take(tk_string *string, struct tk_arena *arena);

/* A caller's writer. It remembers a failure, so that only tk_output_status needs checking. */
typedef struct tk_output {
    tk_write_fn *write;
    void *context;
    bool failed;
} tk_output;

/* Text of any length, such as a user's name. */
void tk_output_string(tk_output *output, const char *text);

/* A short piece: one of 1 KiB or more fails the output. */
void tk_output_format(tk_output *output, const char *format, ...) TK_PRINTF(2, 3);

tk_status tk_output_status(const tk_output *output, tk_error *error);

#endif
