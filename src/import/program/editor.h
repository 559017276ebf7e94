/* Changing a file by its tokens, for the parts of rewrite.h. They are the lexer's, from before any
 * preprocessing, so a change also reaches into macros. A place is an index, and any may be asked about. */
#ifndef TK_IMPORT_PROGRAM_EDITOR_H
#define TK_IMPORT_PROGRAM_EDITOR_H

#include "import/compile/scratch.h"
#include "source/files/token.h"

/* Neither text may have a newline. */
typedef struct tk_edit {
    const char *before, *instead; /* NULL: nothing, and the token itself */
} tk_edit;

typedef struct tk_editor {
    tk_scratchpad *scratch;
    const tk_token *tokens;
    tk_edit *edits; /* one for each token */
    ptrdiff_t count;
} tk_editor;

static inline int tk_word_at(const tk_editor *e, ptrdiff_t at) {
    return at >= 0 && at < e->count ? e->tokens[at].symbol->word : W_END;
}

static inline const char *tk_spelling_at(const tk_editor *e, ptrdiff_t at) {
    return tk_word_at(e, at) == W_END ? "" : e->tokens[at].symbol->text;
}

bool tk_is_spelt(const tk_editor *e, ptrdiff_t at, const char *spelling);

/* How many brackets, or angle brackets, a token opens; negative if it closes them. */
int tk_brackets_at(const tk_editor *e, ptrdiff_t at);
int tk_angles_at(const tk_editor *e, ptrdiff_t at);

/* The bracket that matches the one at `at`, in either direction; or -1. */
ptrdiff_t tk_partner_of(const tk_editor *e, ptrdiff_t at);

/* The first token from `at` on that is in no directive. */
ptrdiff_t tk_skip_directives(const tk_editor *e, ptrdiff_t at);

/* The same, past qualifiers and attributes too: names that start with two underscores, with their arguments.
 */
ptrdiff_t tk_skip_qualifiers(const tk_editor *e, ptrdiff_t at);

/* The next `;`, `{` or `}` outside directives, after which a declaration may start; or the count. */
ptrdiff_t tk_end_of_statement(const tk_editor *e, ptrdiff_t at);

/* The tokens from `first` up to `end`, on one line. */
const char *tk_join_tokens(const tk_editor *e, ptrdiff_t first, ptrdiff_t end);

/* ---- launches.c, entries.c and buffers.c ---- */

void tk_rewrite_launches(tk_editor *e);
void tk_rewrite_entries(tk_editor *e);
void tk_rewrite_buffers(tk_editor *e);

#endif
