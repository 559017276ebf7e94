/* Rewriting <<<>>>, as tilekey/ascendc/launch/chevrons.h shows. */
#include "import/program/editor.h"

/* The `<` of the template arguments that end at `at`, or -1. */
static ptrdiff_t start_of_arguments(const tk_editor *e, ptrdiff_t at) {
    for (int depth = 0; at >= 0 && tk_word_at(e, at) != ';'; at--) {
        if (tk_brackets_at(e, at) < 0)
            at = tk_partner_of(e, at);
        else if ((depth += tk_angles_at(e, at)) == 0)
            return at;
    }
    return -1;
}

static bool selects_member(int word) {
    return word == '.' || word == W_ARROW;
}

/* Where the expression that ends at `at` starts, such as `ns::add<T>`, `(*kernel)` or `table[i].run`; or -1.
 * Parentheses before it may be those of an `if` or a `for`. */
static ptrdiff_t start_of_kernel(const tk_editor *e, ptrdiff_t at) {
    for (ptrdiff_t start = -1;; start = at--) {
        int word = tk_word_at(e, at), before = tk_word_at(e, at - 1);
        if (tk_angles_at(e, at) < 0)
            at = start_of_arguments(e, at);
        else if (word == ']' || (word == ')' && (start < 0 || selects_member(tk_word_at(e, start)))))
            at = tk_partner_of(e, at);
        else if (!tk_word_is_plain_name(word))
            return start;
        else if (before == W_SCOPE || before == W_PASTE || selects_member(before))
            at--;
        else
            return at;
        if (at < 0)
            return start;
    }
}

/* The `(` after the `>>>` that closes a launch, or -1. */
static ptrdiff_t end_of_chevrons(const tk_editor *e, ptrdiff_t at) {
    for (; tk_word_at(e, at) != W_END && tk_word_at(e, at) != ';' && tk_brackets_at(e, at) >= 0; at++) {
        if (tk_word_at(e, at) == '(' && tk_angles_at(e, at - 1) + tk_angles_at(e, at - 2) <= -3)
            return at;
        if (tk_brackets_at(e, at) > 0 && (at = tk_partner_of(e, at)) < 0)
            break;
    }
    return -1;
}

/* `at` is a `<<` before a `<`. Gives the last token that was dealt with. */
static ptrdiff_t rewrite_launch(tk_editor *e, ptrdiff_t at) {
    ptrdiff_t start = start_of_kernel(e, at - 1), open = start < 0 ? -1 : end_of_chevrons(e, at + 2);
    ptrdiff_t close = tk_partner_of(e, open);
    if (close < 0)
        return at;
    e->edits[start].before = tk_scratch_format(
        e->scratch, " ::tilekey::chevrons({%s, %s, {__FILE__, __LINE__}}, [&](auto &...tk_arguments) { ",
        tk_scratch_literal(e->scratch, tk_join_tokens(e, start, at)),
        tk_scratch_literal(e->scratch, tk_join_tokens(e, open + 1, close)));
    e->edits[at].instead = "(tk_arguments...); },";
    e->edits[at + 1].instead = " ";
    bool closes_template = tk_word_at(e, open - 2) == tk_word_at(e, open - 1);
    e->edits[open - 2].instead = closes_template ? ">" : "";
    e->edits[open - 1].instead = ")";
    /* Passed on as a value, NULL would be an integer. */
    for (ptrdiff_t each = open; each < close; each++)
        if (tk_is_spelt(e, each, "NULL"))
            e->edits[each].instead = "nullptr";
    return close;
}

void tk_rewrite_launches(tk_editor *e) {
    for (ptrdiff_t at = 0; at < e->count; at++)
        if (tk_word_at(e, at) == W_SHIFT_LEFT && tk_word_at(e, at + 1) == '<')
            at = rewrite_launch(e, at);
}
