/* What reading one file can leave for the next: symbols, lexed files, and where headers were found.
 *
 * A workspace only grows. Whoever reads many files bounds it by starting afresh between two of them. */
#ifndef TK_SOURCE_WORKSPACE_H
#define TK_SOURCE_WORKSPACE_H

#include <tilekey/source.h>

#include "base/arena.h"
#include "base/names.h"
#include "source/files/chips.h"
#include "source/files/headers.h"
#include "source/files/token.h"

typedef struct tk_folder tk_folder;

typedef struct tk_file {
    const char *path;  /* absolute, and without links */
    const char *shown; /* in messages */
    tk_folder *folder;
    char *text; /* terminated */
    uint32_t length;
    tk_location start;
    bool is_lexed, mentions_chip;
    tk_tokens tokens;
    tk_location open_comment; /* of one that never ends, or 0 */
    const tk_symbol *guard;   /* while it is defined, including the file does nothing */
    uint32_t once_in;         /* the unit in which the file said #pragma once */
    TK_ARRAY(uint32_t) lines; /* where each starts; filled on demand */
} tk_file;

#define TK_VENDOR_STRUCT_SLOTS 32

/* A failure is sticky: it is kept in `error`, and whatever is being read winds down. */
typedef struct tk_workspace {
    tk_arena arena;
    tk_error error;
    size_t file_bytes; /* of the texts and tokens */
    uint32_t units;    /* read so far */
    const char *here;  /* paths under this folder are shown relative to it; may be NULL */

    tk_names symbols_by_text;
    TK_ARRAY(tk_symbol *) symbols; /* at id - 1 */
    tk_symbol *words[W_COUNT];

    TK_ARRAY(tk_file *) files; /* by location */
    tk_names files_by_path, files_by_shown;
    tk_names folders;
    tk_names real_paths; /* of every place where a header was sought; "" if it was not there */
    tk_header_index *headers;
    tk_file *chip_files[TK_CHIP_COUNT]; /* their directives, by family; made on demand */

    tk_struct *vendor_structs[TK_VENDOR_STRUCT_SLOTS][2]; /* by style; made on demand */
} tk_workspace;

/* With `relative`, files under the working directory are shown relative to it. `headers` must outlive the
 * workspace, and lends its allocator. */
tk_status tk_workspace_new(tk_header_index *headers, bool relative, tk_workspace **out, tk_error *error);
void tk_workspace_free(tk_workspace *workspace);

static inline bool tk_workspace_ok(const tk_workspace *workspace) {
    return workspace->error.status == TK_OK;
}

/* Keeps the first failure, and returns false. */
bool tk_workspace_fail(tk_workspace *workspace, tk_status status, const char *format, ...) TK_PRINTF(3, 4);

void tk_workspace_fail_no_memory(tk_workspace *workspace);

/* Drops a failure of something that nobody asked about, unless memory ran out. */
static inline void tk_workspace_forgive(tk_workspace *workspace) {
    if (workspace->error.status != TK_NO_MEMORY)
        workspace->error.status = TK_OK;
}

/* Wraps the result of an allocation: false fails the workspace. */
static inline bool tk_workspace_got(tk_workspace *workspace, bool allocated) {
    if (!allocated)
        tk_workspace_fail_no_memory(workspace);
    return allocated;
}

#define TK_APPEND(workspace, array, ...)                                                                     \
    tk_workspace_got(workspace, TK_PUSH(&(workspace)->arena.allocator, array, __VA_ARGS__))
#define TK_DISCARD(workspace, array) tk_free(&(workspace)->arena.allocator, (array)->items)

/* The functions below give NULL or false once they have failed the workspace. */

/* The entry of `names` for a text, which is copied if it is new. */
tk_name *tk_workspace_enter(tk_workspace *workspace, tk_names *names, const char *text, size_t length);

/* `word` is what the symbol will be if it is new. */
tk_symbol *tk_workspace_intern(tk_workspace *workspace, const char *text, size_t length, int word);

/* ---- files.c ---- */

/* An absolute path as messages show it. */
const char *tk_workspace_shown(const tk_workspace *workspace, const char *path);

/* Reads a file, or finds that done. `path` is absolute and without links. */
tk_file *tk_file_open(tk_workspace *workspace, const char *path);

/* The same for a path as a user gives it. */
tk_file *tk_file_open_named(tk_workspace *workspace, const char *path);

/* All that a pipe gives, as if it were a file in the working directory. */
tk_file *tk_file_from_pipe(tk_workspace *workspace, const char *path);

/* A copy of `text`, as if it were the file `path`. */
tk_file *tk_file_from_text(tk_workspace *workspace, const char *path, const char *text, size_t length);

tk_file *tk_file_at(const tk_workspace *workspace, tk_location location);
tk_position tk_file_position(tk_workspace *workspace, tk_location location);

/* Fills in the source line of a diagnostic whose position lies in a file of the workspace. */
void tk_file_quote(tk_workspace *workspace, tk_diagnostic *diagnostic);

/* ---- lexer.c ---- */

/* Fills in the tokens of `file`, or finds that done. */
bool tk_lex_file(tk_workspace *workspace, tk_file *file);

/* Turns the spaces, brackets and quotes of web pages and Chinese keyboards into ASCII's. Returns the new end.
 */
char *tk_lex_plain_marks(char *text, const char *end);

/* The symbol of a terminated text that is exactly one token. Otherwise NULL, with no failure. */
tk_symbol *tk_lex_symbol(tk_workspace *workspace, const char *text, size_t length);

/* ---- includes.c ---- */

/* `path` is absolute and without links. */
tk_folder *tk_folder_get(tk_workspace *workspace, const char *path, size_t length);

/* Whether a folder lies in a repository, or in something else that is marked as one project. */
bool tk_folder_is_in_project(tk_workspace *workspace, const char *path);

typedef struct tk_include {
    const char *name;
    const tk_file *from;
    const tk_file *root; /* the file that is being read */
    const tk_source_options *options;
} tk_include;

/* The path for tk_file_open. NULL, with no failure, if the header is nowhere. */
const char *tk_include_find(tk_workspace *workspace, const tk_include *include);

/* ---- vendor.c ---- */

/* ASCENDC_TPL_INPUT(n) and _OUTPUT(n) are these plus n. */
enum { TK_INPUT_BIAS = 100000000, TK_OUTPUT_BIAS = 900000000 };

/* The modes of a uint: ASCENDC_TPL_UI_RANGE, _LIST and _MIX. */
enum { TK_MODE_RANGE, TK_MODE_LIST, TK_MODE_MIX };

/* Gives the toolkit's constants and types their meaning. */
bool tk_vendor_declare(tk_workspace *workspace);

const tk_struct *tk_vendor_struct(tk_workspace *workspace, size_t index, tk_struct_style style);

/* Whether a header is the toolkit's or the system's, so that its absence explains nothing. */
bool tk_vendor_owns_header(const char *name);

#endif
