/* Moving variables that are declared __ubuf__ into the unified buffer, as tilekey/ascendc/launch/buffers.h
 * shows. A pointer into that buffer is an ordinary variable, and stays. */
#include "import/program/editor.h"

/* Whether a brace opens something other than a namespace or an `extern "C"`. */
static bool opens_code(const tk_editor *e, ptrdiff_t statement, ptrdiff_t brace) {
    return tk_word_at(e, statement) != W_NAMESPACE && tk_word_at(e, statement + 1) != W_NAMESPACE &&
           tk_word_at(e, brace - 1) != W_STRING;
}

typedef TK_ARRAY(ptrdiff_t) places;

/* The `;` of a declaration of such variables, which have no initialisers; or -1. */
static ptrdiff_t read_declaration(const tk_editor *e, ptrdiff_t at, places *names) {
    bool is_in_buffer = false;
    for (int angles = 0; tk_word_at(e, at) != ';'; at++) {
        int word = tk_word_at(e, at), next = tk_word_at(e, at + 1);
        is_in_buffer |= angles == 0 && tk_is_spelt(e, at, "__ubuf__");
        angles += tk_angles_at(e, at);
        if (word == '[' || (word == '(' && tk_word_at(e, at - 1) == W_ATTRIBUTE))
            at = tk_partner_of(e, at);
        if (at < 0 || word == W_END || word == W_TYPEDEF || word == W_USING || tk_brackets_at(e, at) > 0 ||
            word == '}' || word == '=' || (angles == 0 && (word == '*' || word == '&')))
            return -1;
        if (angles == 0 && word == W_NAME && (next == '[' || next == ',' || next == ';'))
            TK_ADD(e->scratch, names, at);
    }
    return is_in_buffer && names->count > 0 ? at : -1;
}

/* Outside a function there is no block to find the variable in, so each use in the file becomes a call. */
static void replace_uses(tk_editor *e, ptrdiff_t name, const char *call) {
    for (ptrdiff_t at = name + 1; at < e->count; at++)
        if (e->tokens[at].symbol == e->tokens[name].symbol && tk_word_at(e, at - 1) != '.' &&
            tk_word_at(e, at - 1) != W_ARROW)
            e->edits[at].instead = call;
}

static void rewrite_declaration(tk_editor *e, ptrdiff_t start, bool is_in_code) {
    places names = {0};
    ptrdiff_t end = read_declaration(e, start, &names);
    if (end < 0)
        return;
    e->edits[start].before = "typedef ";
    for (ptrdiff_t at = start; at < end; at++)
        if (tk_word_at(e, at) == W_EXTERN || tk_word_at(e, at) == W_STATIC)
            e->edits[at].instead = "";
    const char *after = ";";
    for (size_t i = 0; i < names.count; i++) {
        const char *name = tk_spelling_at(e, names.items[i]);
        e->edits[names.items[i]].instead = tk_scratch_format(e->scratch, "TkBuffer_%s", name);
        after = tk_scratch_format(e->scratch, "%s %s(%s)", after,
                                  is_in_code ? "TK_LOCAL_BUFFER" : "TK_GLOBAL_BUFFER", name);
        if (!is_in_code)
            replace_uses(e, names.items[i], tk_scratch_format(e->scratch, "tk_buffer_%s()", name));
    }
    e->edits[end].instead = after;
}

void tk_rewrite_buffers(tk_editor *e) {
    int depth = 0; /* of braces, from the first that opens code */
    for (ptrdiff_t at = 0, last; (at = tk_skip_directives(e, at)) < e->count; at = last + 1) {
        last = tk_end_of_statement(e, at);
        if (tk_word_at(e, last) == ';')
            rewrite_declaration(e, at, depth > 0);
        else if (tk_word_at(e, last) == '{')
            depth += depth > 0 || opens_code(e, at, last);
        else
            depth -= depth > 0;
    }
}
