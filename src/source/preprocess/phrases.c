/* Taking runs of tokens apart. */
#include <string.h>

#include "source/preprocess/unit.h"

tk_mark tk_unit_mark_at(const tk_unit *unit, const tk_token *token) {
    size_t index = (size_t)(token - unit->tokens.items), low = 0;
    for (size_t high = unit->marks.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(unit->marks.items[middle].token <= index ? &low : &high) = middle;
    }
    return unit->marks.items[low];
}

bool tk_unit_has_both(const tk_unit *unit, const tk_token *a, const tk_token *b) {
    const tk_branch *first = tk_unit_mark_at(unit, a).branch, *second = tk_unit_mark_at(unit, b).branch;
    return first == second || !first || !second;
}

static int depth_change(int word) {
    return (word == '(' || word == '[' || word == '{') - (word == ')' || word == ']' || word == '}');
}

tk_phrase tk_phrase_take_until(tk_unit *unit, tk_phrase *span, const char *stops) {
    tk_phrase taken = {span->at, span->at};
    for (int depth = 0; taken.end < span->end; taken.end++) {
        int word = taken.end->symbol->word;
        if (word >= W_NAME)
            continue;
        if ((depth == 0 && strchr(stops, word)) || (depth += depth_change(word)) < 0)
            break;
    }
    span->at = tk_unit_step(unit, tk_phrase_length(taken)) ? taken.end : span->end;
    return taken;
}

bool tk_phrase_take_group(tk_unit *unit, tk_phrase *span, int opening, tk_phrase *inside) {
    tk_phrase rest = *span;
    if (!tk_phrase_accept(&rest, opening))
        return false;
    *inside = tk_phrase_take_until(unit, &rest, "");
    if (!tk_phrase_accept(&rest, opening == '(' ? ')' : opening == '[' ? ']' : '}'))
        return false;
    *span = rest;
    return true;
}

bool tk_phrase_take_angles(tk_unit *unit, tk_phrase *span) {
    int depth = 0;
    for (tk_phrase rest = *span, inside; rest.at < rest.end && tk_unit_step(unit, 1);) {
        int word = tk_phrase_word(rest, 0);
        if (word == ';' || depth_change(word) < 0)
            return false;
        if (!depth_change(word))
            rest.at++;
        else if (!tk_phrase_take_group(unit, &rest, word, &inside))
            return false;
        depth += (word == '<') - (word == '>') - 2 * (word == W_SHIFT_RIGHT);
        if (depth <= 0) {
            *span = rest;
            return true;
        }
    }
    return false;
}

size_t tk_phrase_split(tk_unit *unit, tk_phrase span, tk_phrase *pieces, size_t capacity) {
    if (span.at == span.end)
        return 0;
    size_t count = 0;
    do {
        tk_phrase piece = tk_phrase_take_until(unit, &span, ",");
        if (count < capacity)
            pieces[count] = piece;
        count++;
    } while (tk_phrase_accept(&span, ','));
    return count;
}

size_t tk_site_arguments(tk_unit *unit, const tk_site *site, tk_phrase *pieces, size_t capacity) {
    tk_phrase after = tk_unit_after(unit, site->token), inside;
    return tk_phrase_take_group(unit, &after, '(', &inside) ? tk_phrase_split(unit, inside, pieces, capacity)
                                                            : 0;
}

static bool is_wordlike(const tk_token *token) {
    return token->symbol->is_name || token->symbol->word == W_NUMBER;
}

const char *tk_phrase_text(tk_unit *unit, tk_phrase span) {
    size_t size = 1;
    for (const tk_token *token = span.at; token < span.end; token++)
        size += token->symbol->length + 1;
    char *text = tk_unit_step(unit, size) ? tk_unit_alloc(unit, size, 1) : NULL, *end = text;
    for (const tk_token *token = span.at; text && token < span.end; token++) {
        if (token > span.at && is_wordlike(token) && is_wordlike(token - 1))
            *end++ = ' ';
        end = mempcpy(end, token->symbol->text, token->symbol->length);
    }
    return text ? text : "";
}

uint64_t tk_phrase_digest(uint64_t digest, tk_phrase span) {
    for (; span.at < span.end; span.at++)
        digest = tk_fingerprint(digest, span.at->symbol->text, span.at->symbol->length + 1);
    return digest;
}

const char *tk_phrase_name(tk_unit *unit, tk_phrase span) {
    if (span.at == span.end)
        return NULL;
    bool is_macro = span.at->origin != 0, is_name = true;
    for (const tk_token *token = span.at; token < span.end; token++) {
        is_macro &= token->origin == span.at->origin;
        is_name &= tk_word_is_plain_name(token->symbol->word) || token->symbol->word == W_SCOPE;
    }
    if (is_macro)
        return unit->workspace->symbols.items[span.at->origin - 1]->text;
    return is_name ? tk_phrase_text(unit, span) : NULL;
}
