#include "import/program/editor.h"

#include <string.h>

#include "base/text.h"

bool tk_is_spelt(const tk_editor *e, ptrdiff_t at, const char *spelling) {
    return strcmp(tk_spelling_at(e, at), spelling) == 0;
}

int tk_brackets_at(const tk_editor *e, ptrdiff_t at) {
    int word = tk_word_at(e, at);
    return word == '(' || word == '[' || word == '{' ? 1 : word == ')' || word == ']' || word == '}' ? -1 : 0;
}

int tk_angles_at(const tk_editor *e, ptrdiff_t at) {
    int word = tk_word_at(e, at);
    return word == '<' ? 1 : word == '>' ? -1 : word == W_SHIFT_RIGHT ? -2 : 0;
}

ptrdiff_t tk_partner_of(const tk_editor *e, ptrdiff_t at) {
    int step = tk_brackets_at(e, at);
    for (int depth = 0; step && tk_word_at(e, at) != W_END; at += step)
        if ((depth += tk_brackets_at(e, at)) == 0)
            return at;
    return -1;
}

ptrdiff_t tk_skip_directives(const tk_editor *e, ptrdiff_t at) {
    while (tk_word_at(e, at) == '#' && e->tokens[at].flags & TOKEN_STARTS_LINE)
        do
            at++;
        while (at < e->count && !(e->tokens[at].flags & TOKEN_STARTS_LINE));
    return at;
}

ptrdiff_t tk_skip_qualifiers(const tk_editor *e, ptrdiff_t at) {
    for (; strncmp(tk_spelling_at(e, at = tk_skip_directives(e, at)), "__", 2) == 0; at++)
        if (tk_word_at(e, at + 1) == '(')
            at = TK_MAX(at, tk_partner_of(e, at + 1));
    return at;
}

ptrdiff_t tk_end_of_statement(const tk_editor *e, ptrdiff_t at) {
    for (; (at = tk_skip_directives(e, at)) < e->count; at++)
        if (tk_word_at(e, at) == ';' || tk_word_at(e, at) == '{' || tk_word_at(e, at) == '}')
            return at;
    return e->count;
}

const char *tk_join_tokens(const tk_editor *e, ptrdiff_t first, ptrdiff_t end) {
    tk_string text = {.allocator = &e->scratch->allocator};
    for (ptrdiff_t at = first; at < end; at++)
        tk_string_add(&text, "%s%s", at > first && e->tokens[at].flags ? " " : "", tk_spelling_at(e, at));
    return text.bytes.count ? text.bytes.items : "";
}
