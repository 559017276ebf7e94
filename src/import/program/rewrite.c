/* It works on the lexer's tokens, before any preprocessing, so it also serves launches in macros. */
#include "import/program/rewrite.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "source/files/workspace.h"

typedef struct rewriter {
    tk_scratchpad *scratch;
    const tk_file *file;
    const char *text; /* the file's, before the lexer made its marks plain */
    const tk_token *tokens;
    ptrdiff_t count;
    tk_string out;
    size_t copied; /* bytes of `text` */
} rewriter;

static int word_at(const rewriter *r, ptrdiff_t at) {
    return at >= 0 && at < r->count ? r->tokens[at].symbol->word : W_END;
}

static const char *spelling_at(const rewriter *r, ptrdiff_t at) {
    return word_at(r, at) == W_END ? "" : r->tokens[at].symbol->text;
}

/* Puts `text` before a token, or in its place. */
static void edit(rewriter *r, ptrdiff_t at, const char *text, bool replaces) {
    size_t offset = TK_MAX(r->tokens[at].location - r->file->start, r->copied);
    tk_string_add(&r->out, "%.*s%s", (int)(offset - r->copied), r->text + r->copied, text);
    r->copied = TK_MIN(offset + (replaces ? r->tokens[at].symbol->length : 0), r->file->length);
}

/* The tokens from `first` up to `end`, on one line. */
static const char *join(rewriter *r, ptrdiff_t first, ptrdiff_t end) {
    tk_string text = {.allocator = &r->scratch->allocator};
    for (ptrdiff_t at = first; at < end; at++)
        tk_string_add(&text, "%s%s", at > first && r->tokens[at].flags ? " " : "", spelling_at(r, at));
    return text.bytes.count ? text.bytes.items : "";
}

static int bracket_change(int word) {
    return word == '(' || word == '[' || word == '{' ? 1 : word == ')' || word == ']' || word == '}' ? -1 : 0;
}

static int angle_change(int word) {
    return word == '<' ? 1 : word == '>' ? -1 : word == W_SHIFT_RIGHT ? -2 : 0;
}

/* The bracket that matches the one at `at`, in either direction; or -1. */
static ptrdiff_t partner(const rewriter *r, ptrdiff_t at) {
    int step = bracket_change(word_at(r, at));
    for (int depth = 0; step && word_at(r, at) != W_END; at += step)
        if ((depth += bracket_change(word_at(r, at))) == 0)
            return at;
    return -1;
}

/* ---- Launches ---- */

/* The `<` of the template arguments that end at `at`, or -1. */
static ptrdiff_t start_of_arguments(const rewriter *r, ptrdiff_t at) {
    for (int depth = 0; at >= 0 && word_at(r, at) != ';'; at--) {
        if (bracket_change(word_at(r, at)) < 0)
            at = partner(r, at);
        else if ((depth += angle_change(word_at(r, at))) == 0)
            return at;
    }
    return -1;
}

/* Where the expression that ends at `at` starts, such as `ns::add<T>`, `(*kernel)` or `table[i].run`; or -1.
 */
static ptrdiff_t start_of_kernel(const rewriter *r, ptrdiff_t at) {
    for (ptrdiff_t start = -1;; at--) {
        int word = word_at(r, at);
        bool has_arguments = angle_change(word) < 0, is_group = word == ')' || word == ']';
        if (has_arguments || is_group) {
            at = has_arguments ? start_of_arguments(r, at) : partner(r, at);
            if (at < 0 || (start >= 0 && word_at(r, at - 1) == W_IF))
                return start;
            start = at;
        } else if (tk_word_is_plain_name(word)) {
            int before = word_at(r, (start = at--) - 1);
            if (before != W_SCOPE && before != '.' && before != W_ARROW && before != W_PASTE)
                return start;
            start = at;
        } else {
            return start;
        }
    }
}

/* The `(` after the `>>>` that closes a launch, or -1. */
static ptrdiff_t end_of_chevrons(const rewriter *r, ptrdiff_t at) {
    for (; at > 0 && word_at(r, at) != W_END && word_at(r, at) != ';'; at++) {
        int closed = -angle_change(word_at(r, at - 1)) - angle_change(word_at(r, at - 2));
        if (word_at(r, at) == '(' && closed >= 3)
            return at;
        if (bracket_change(word_at(r, at)) != 0 &&
            (bracket_change(word_at(r, at)) < 0 || (at = partner(r, at)) < 0))
            return -1;
    }
    return -1;
}

/* `at` is a `<<` before a `<`. Gives the last token that was dealt with. */
static ptrdiff_t rewrite_launch(rewriter *r, ptrdiff_t at) {
    ptrdiff_t start = start_of_kernel(r, at - 1), open = end_of_chevrons(r, at + 2), close = partner(r, open);
    if (start < 0 || close < 0)
        return at;
    edit(r, start,
         tk_scratch_format(
             r->scratch, " ::tilekey::chevrons({%s, %s, {__FILE__, __LINE__}}, [&](auto &...tk_arguments) { ",
             tk_scratch_literal(r->scratch, join(r, start, at)),
             tk_scratch_literal(r->scratch, join(r, open + 1, close))),
         false);
    edit(r, at, "(tk_arguments...); },", true);
    edit(r, at + 1, " ", true);
    bool closes_template = word_at(r, open - 2) == word_at(r, open - 1);
    edit(r, open - 2, closes_template ? ">" : "", true);
    edit(r, open - 1, ")", true);
    /* Passed on as a value, NULL would be an integer. */
    for (ptrdiff_t each = open; each < close; each++)
        if (strcmp(spelling_at(r, each), "NULL") == 0)
            edit(r, each, "nullptr", true);
    return close;
}

/* ---- Entries ---- */

static bool starts_directive(const rewriter *r, ptrdiff_t at) {
    return word_at(r, at) == '#' && r->tokens[at].flags & TOKEN_STARTS_LINE;
}

static ptrdiff_t skip_directives(const rewriter *r, ptrdiff_t at) {
    while (starts_directive(r, at))
        do
            at++;
        while (at < r->count && !(r->tokens[at].flags & TOKEN_STARTS_LINE));
    return at;
}

typedef struct definition {
    ptrdiff_t name, body;
    bool has_c_linkage;
} definition;

typedef TK_ARRAY(definition) definitions;

/* Whether a kernel's definition starts at `at`, and is so plain that its head can be written twice. A
 * template has no entry. */
static bool read_definition(const rewriter *r, ptrdiff_t at, definition *found) {
    bool is_global = false;
    for (*found = (definition){0}; (at = skip_directives(r, at)) < r->count; at++) {
        int word = word_at(r, at);
        const char *spelling = spelling_at(r, at);
        is_global |= word == W_GLOBAL;
        found->has_c_linkage |= word == W_STRING;
        if (strncmp(spelling, "__", 2) == 0 && word_at(r, at + 1) == '(' && partner(r, at + 1) > 0)
            at = partner(r, at + 1);
        else if (strncmp(spelling, "__", 2) != 0 && strcmp(spelling, "void") != 0 && word != W_EXTERN &&
                 word != W_STRING && word != W_STATIC && word != W_INLINE)
            break;
    }
    if (!is_global || word_at(r, at) != W_NAME || word_at(r, at + 1) != '(')
        return false;
    found->name = at;
    found->body = partner(r, at + 1) + 1;
    for (; at < found->body; at++)
        if (word_at(r, at) == '=' || word_at(r, at) == '#')
            return false;
    return found->body > 0 && word_at(r, found->body) == '{';
}

static definitions find_definitions(const rewriter *r) {
    definitions all = {0};
    definition found;
    bool may_start = true;
    for (ptrdiff_t at = 0; (at = skip_directives(r, at)) < r->count; at++) {
        if (may_start && read_definition(r, at, &found))
            TK_ADD(r->scratch, &all, found);
        may_start = word_at(r, at) == ';' || word_at(r, at) == '{' || word_at(r, at) == '}';
    }
    return all;
}

/* Two of one name are overloads, unless C's linkage shows that an #if chooses between them. */
static bool is_overloaded(const rewriter *r, const definitions *all, const definition *one) {
    for (const definition *other = all->items; other < all->items + all->count; other++)
        if (other != one && r->tokens[other->name].symbol == r->tokens[one->name].symbol &&
            !(other->has_c_linkage && one->has_c_linkage))
            return true;
    return false;
}

static void add_entry(rewriter *r, const definition *kernel) {
    const char *names = "";
    ptrdiff_t first = kernel->name + 2, close = kernel->body - 1;
    int depth = 0;
    for (ptrdiff_t at = first; at <= close; at++) {
        if (depth == 0 && (at == close || word_at(r, at) == ','))
            names = tk_scratch_format(r->scratch, "%s%s%s", names, *names ? "," : "", spelling_at(r, at - 1));
        depth += bracket_change(word_at(r, at)) + angle_change(word_at(r, at));
    }
    edit(r, kernel->body,
         tk_scratch_format(r->scratch, " TK_DEFINE_ENTRY(%s, %s, %s) ", spelling_at(r, kernel->name),
                           tk_scratch_literal(r->scratch, names), join(r, first, close)),
         false);
}

/* ---- Files ---- */

static void rewrite_tokens(rewriter *r, tk_rewritten *result) {
    definitions all = find_definitions(r);
    size_t next = 0;
    for (ptrdiff_t at = 0; at < r->count; at++) {
        result->has_kernels |= word_at(r, at) == W_GLOBAL;
        if (word_at(r, at) == W_SHIFT_LEFT && word_at(r, at + 1) == '<')
            at = rewrite_launch(r, at);
        for (; next < all.count && all.items[next].body <= at; next++)
            if (!is_overloaded(r, &all, &all.items[next]))
                add_entry(r, &all.items[next]);
    }
    result->has_changed = r->copied > 0;
    result->has_kernels |= result->has_changed;
}

static tk_status rewrite_file(tk_scratchpad *scratch, tk_workspace *workspace, const char *path,
                              tk_rewritten *result) {
    tk_file *file = tk_file_open(workspace, path);
    if (!file)
        return workspace->error.status;
    rewriter r = {scratch, file, tk_scratch_copy(scratch, file->text, file->length),
                  .out = {.allocator = &scratch->allocator}};
    if (scratch->ran_out || !tk_lex_file(workspace, file))
        return workspace->error.status;
    r.tokens = file->tokens.items;
    r.count = (ptrdiff_t)file->tokens.count;
    tk_string_add(&r.out, "#line 1 %s\n", tk_scratch_literal(scratch, path));
    rewrite_tokens(&r, result);
    tk_string_add(&r.out, "%s", r.text + r.copied);
    result->text = r.out.bytes.items;
    return TK_OK;
}

tk_status tk_rewrite(tk_scratchpad *scratch, const char *path, tk_rewritten *result, tk_error *error) {
    tk_header_index index;
    tk_workspace *workspace = NULL;
    *result = (tk_rewritten){0};
    tk_status status =
        tk_header_index_open(&index, &(tk_source_options){.allocator = &scratch->allocator}, error);
    if (status == TK_OK)
        status = tk_workspace_new(&index, false, &workspace, error);
    if (status == TK_OK && rewrite_file(scratch, workspace, path, result) != TK_OK)
        status = TK_FAIL(error, workspace->error.status, "%s", workspace->error.message);
    tk_workspace_free(workspace);
    tk_header_index_close(&index);
    return status == TK_OK && scratch->ran_out ? TK_FAIL_NO_MEMORY(error) : status;
}
