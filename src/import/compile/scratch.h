/* The memory of one build, freed together at its end. Running out is remembered rather than returned: texts
 * then come back empty and lists stop growing, and the build checks before it runs or records anything. */
#ifndef TK_IMPORT_SCRATCH_H
#define TK_IMPORT_SCRATCH_H

#include "source/files/tree.h"

/* It points into itself, so it must stay where it was opened. */
typedef struct tk_scratchpad {
    tk_allocator allocator; /* its blocks need no freeing */
    tk_arena arena;
    bool ran_out;
    tk_allocator callers;
    struct tk_scratch_block *blocks;
} tk_scratchpad;

void tk_scratch_open(tk_scratchpad *scratch, const tk_allocator *allocator);
void tk_scratch_close(tk_scratchpad *scratch);

const char *tk_scratch_format(tk_scratchpad *scratch, const char *format, ...) TK_PRINTF(2, 3);
const char *tk_scratch_copy(tk_scratchpad *scratch, const char *text, size_t length);

/* `text` as a C string literal, with its quotes. */
const char *tk_scratch_literal(tk_scratchpad *scratch, const char *text);

/* Appends to any TK_ARRAY. */
#define TK_ADD(scratch, array, ...) (void)TK_PUSH(&(scratch)->allocator, array, __VA_ARGS__)

void tk_paths_add_all(tk_scratchpad *scratch, tk_paths *paths, const char *const *items, size_t count);
#define TK_ADD_WORDS(scratch, paths, ...)                                                                    \
    tk_paths_add_all(scratch, paths, (const char *const[]){__VA_ARGS__},                                     \
                     TK_COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Appends the parts of `text`, which may be NULL. */
void tk_paths_split(tk_scratchpad *scratch, const char *text, const char *separators, tk_paths *parts);

bool tk_paths_have(const tk_paths *paths, const char *path);
void tk_paths_add_once(tk_scratchpad *scratch, tk_paths *paths, const char *path);

/* The list that `memory` keeps under `name`, which must last. A list that is not known yet is empty, for the
 * caller to fill. When memory runs out, this gives NULL and calls it known. */
tk_paths *tk_scratch_list(tk_scratchpad *scratch, tk_names *memory, const char *name, bool *is_known);

/* A file's bytes, terminated, or NULL if it cannot be read. They may be freed early through `allocator`. */
char *tk_scratch_read(tk_scratchpad *scratch, const char *path, size_t *length);

#endif
