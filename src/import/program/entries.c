/* Giving each plain kernel the entry that ACLRT_LAUNCH_KERNEL calls: see tilekey/ascendc/launch/entry.h. */
#include "import/program/editor.h"

typedef struct definition {
    ptrdiff_t name, body;
    bool has_c_linkage;
} definition;

typedef TK_ARRAY(definition) definitions;

static bool is_specifier(const tk_editor *e, ptrdiff_t at) {
    int word = tk_word_at(e, at);
    return word == W_EXTERN || word == W_STRING || word == W_STATIC || word == W_INLINE ||
           tk_is_spelt(e, at, "void");
}

/* Whether a kernel's definition starts at `start`, and is so plain that its head can be written twice. A
 * template has no entry. */
static bool read_definition(const tk_editor *e, ptrdiff_t start, definition *found) {
    ptrdiff_t name = start;
    while (is_specifier(e, name = tk_skip_qualifiers(e, name)))
        name++;
    if (tk_word_at(e, name) != W_NAME || tk_word_at(e, name + 1) != '(')
        return false;
    *found = (definition){name, tk_partner_of(e, name + 1) + 1, false};
    bool is_global = false;
    for (ptrdiff_t at = start; at < found->body; at++) {
        int word = tk_word_at(e, at);
        is_global |= word == W_GLOBAL;
        found->has_c_linkage |= word == W_STRING && tk_word_at(e, at - 1) == W_EXTERN;
        if (at > name && (word == '=' || word == '#'))
            return false;
    }
    return is_global && tk_word_at(e, found->body) == '{';
}

/* Two of one name are overloads, unless C's linkage shows that an #if chooses between them. */
static bool is_overloaded(const tk_editor *e, const definitions *all, const definition *one) {
    for (const definition *other = all->items; other < all->items + all->count; other++)
        if (other != one && e->tokens[other->name].symbol == e->tokens[one->name].symbol &&
            !(other->has_c_linkage && one->has_c_linkage))
            return true;
    return false;
}

static void add_entry(tk_editor *e, const definition *kernel) {
    const char *names = "";
    ptrdiff_t first = kernel->name + 2, close = kernel->body - 1;
    int depth = 0;
    for (ptrdiff_t at = first; at <= close; at++) {
        if (depth == 0 && (at == close || tk_word_at(e, at) == ','))
            names =
                tk_scratch_format(e->scratch, "%s%s%s", names, *names ? "," : "", tk_spelling_at(e, at - 1));
        depth += tk_brackets_at(e, at) + tk_angles_at(e, at);
    }
    e->edits[kernel->body].before =
        tk_scratch_format(e->scratch, " TK_DEFINE_ENTRY(%s, %s, %s) ", tk_spelling_at(e, kernel->name),
                          tk_scratch_literal(e->scratch, names), tk_join_tokens(e, first, close));
}

void tk_rewrite_entries(tk_editor *e) {
    definitions all = {0};
    definition found;
    for (ptrdiff_t at = 0; (at = tk_skip_directives(e, at)) < e->count; at = tk_end_of_statement(e, at) + 1)
        if (read_definition(e, at, &found))
            TK_ADD(e->scratch, &all, found);
    for (size_t i = 0; i < all.count; i++)
        if (!is_overloaded(e, &all, &all.items[i]))
            add_entry(e, &all.items[i]);
}
