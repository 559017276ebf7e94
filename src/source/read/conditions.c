#include "source/read/conditions.h"

/* ---- Statements ---- */

static tk_phrase take_body(tk_unit *unit, tk_phrase *span) {
    tk_phrase body;
    if (!tk_phrase_take_group(unit, span, '{', &body)) {
        body = tk_phrase_take_until(unit, span, ";");
        tk_phrase_accept(span, ';');
    }
    return body;
}

bool tk_take_if(tk_unit *unit, tk_phrase *span, tk_phrase *condition, tk_phrase *body) {
    tk_phrase_accept(span, W_ELSE);
    if (!tk_phrase_accept(span, W_IF))
        return false;
    tk_phrase_accept(span, W_CONSTEXPR);
    if (!tk_phrase_take_group(unit, span, '(', condition))
        return false;
    *body = take_body(unit, span);
    return true;
}

static bool returns(tk_unit *unit, tk_phrase body) {
    for (tk_phrase block; body.at < body.end;) {
        if (tk_phrase_word(body, 0) == W_RETURN)
            return true;
        tk_phrase_take_until(unit, &body, ";{");
        if (!tk_phrase_accept(&body, ';') && !tk_phrase_take_group(unit, &body, '{', &block))
            break;
    }
    return false;
}

tk_phrase tk_take_otherwise(tk_unit *unit, tk_phrase *span, tk_phrase body) {
    if (!tk_phrase_accept(span, W_ELSE))
        return returns(unit, body) ? tk_phrase_take_until(unit, span, "") : (tk_phrase){span->at, span->at};
    const tk_token *start = span->at;
    for (tk_phrase condition; tk_take_if(unit, span, &condition, &body);)
        if (!tk_phrase_accept(span, W_ELSE))
            return (tk_phrase){start, span->at};
    take_body(unit, span);
    return (tk_phrase){start, span->at};
}

/* ---- Making tests ---- */

static const tk_meaning *find_meaning(const tk_test_site *at, const tk_token *token) {
    const tk_meaning *meaning = at->meanings;
    while (meaning && meaning->name != token->symbol)
        meaning = meaning->next;
    return meaning;
}

tk_meaning tk_meaning_of(const tk_test_site *at, tk_phrase operand) {
    for (const tk_token *token = operand.at; token < operand.end; token++)
        if (find_meaning(at, token))
            return tk_phrase_length(operand) == 1 ? *find_meaning(at, token) : (tk_meaning){0};
    tk_value value = tk_whole_constant(at->unit, at->scope, operand);
    return value.cause.what || tk_value_is_negative(value)
               ? (tk_meaning){0}
               : (tk_meaning){.kind = MEANS_NUMBER, .number = value.bits};
}

static tk_test *keep(const tk_test_site *at, tk_test test) {
    tk_test *kept = tk_arena_copy(at->arena, &test, 1, sizeof test);
    return tk_workspace_got(at->unit->workspace, kept) ? kept : NULL;
}

/* The first token of this word that is outside brackets, or the end. */
static const tk_token *find_outside(tk_unit *unit, tk_phrase span, int word) {
    for (tk_phrase inside; span.at < span.end && tk_phrase_word(span, 0) != word;)
        if (!tk_phrase_take_group(unit, &span, '(', &inside))
            span.at++;
    return span.at;
}

static tk_test *test_of_key(const tk_test_site *at, tk_phrase key) {
    return keep(at, (tk_test){.word = W_KEY_IS, .right = tk_meaning_of(at, key)});
}

static tk_test *join(const tk_test_site *at, tk_phrase span, int separator) {
    tk_test whole = {.word = separator == W_AND ? W_AND : W_OR};
    do {
        tk_phrase piece = {span.at, find_outside(at->unit, span, separator)};
        tk_test *part = separator == ',' ? test_of_key(at, piece) : tk_test_of(at, piece);
        if (!part)
            return NULL;
        part->next = whole.parts;
        whole.parts = part;
        span.at = piece.end;
    } while (tk_phrase_accept(&span, separator));
    return keep(at, whole);
}

static tk_test *test_of_comparison(const tk_test_site *at, tk_phrase span) {
    static const int signs[] = {W_EQUAL, W_NOT_EQUAL, W_LESS_EQUAL, W_GREATER_EQUAL, '<', '>'};
    tk_test test = {.word = W_NOT_EQUAL, .left = tk_meaning_of(at, span), .right.kind = MEANS_NUMBER};
    for (size_t i = 0; !test.left.kind && i < TK_COUNT_OF(signs); i++) {
        const tk_token *sign = find_outside(at->unit, span, signs[i]);
        if (sign < span.end)
            return keep(at, (tk_test){.word = signs[i],
                                      .left = tk_meaning_of(at, (tk_phrase){span.at, sign}),
                                      .right = tk_meaning_of(at, (tk_phrase){sign + 1, span.end})});
    }
    return keep(at, test);
}

static tk_test *test_of(const tk_test_site *at, tk_phrase span) {
    tk_unit *unit = at->unit;
    if (find_outside(unit, span, '?') < span.end)
        return test_of_comparison(at, span);
    if (find_outside(unit, span, W_OR) < span.end)
        return join(at, span, W_OR);
    if (find_outside(unit, span, W_AND) < span.end)
        return join(at, span, W_AND);

    tk_phrase rest = span, inside = {0};
    bool is_negated = tk_phrase_accept(&rest, '!');
    bool is_key = tk_phrase_accept(&rest, W_KEY_IS) || tk_phrase_accept(&rest, W_KEY_LIST);
    bool is_whole = tk_phrase_length(rest) == 1 ||
                    (tk_phrase_take_group(unit, &rest, '(', &inside) && rest.at == rest.end);
    if (is_whole && is_negated) {
        const tk_test *part = tk_test_of(at, (tk_phrase){span.at + 1, span.end});
        return part ? keep(at, (tk_test){.word = '!', .parts = part}) : NULL;
    }
    if (is_whole && inside.at)
        return is_key ? join(at, inside, ',') : tk_test_of(at, inside);
    return test_of_comparison(at, span);
}

tk_test *tk_test_of(const tk_test_site *at, tk_phrase condition) {
    if (!tk_unit_enter(at->unit, condition.at[-1].location))
        return NULL;
    tk_test *test = test_of(at, condition);
    tk_unit_leave(at->unit);
    return test;
}

/* ---- Trying them ---- */

static bool find_number(const tk_meaning *meaning, const tk_template *tpl, const uint64_t *key,
                        uint64_t *number) {
    *number = meaning->number;
    if (meaning->kind == MEANS_PARAM)
        return tpl && key && tk_template_value(tpl, meaning->number, *key, number);
    return meaning->kind == MEANS_NUMBER;
}

static tk_truth truth_of_parts(const tk_test *test, const tk_template *tpl, const uint64_t *key) {
    tk_truth deciding = test->word == W_OR ? SURELY_TRUE : SURELY_FALSE, whole = (tk_truth)!deciding;
    for (const tk_test *part = test->parts; part && whole != deciding; part = part->next) {
        tk_truth truth = tk_test_truth(part, tpl, key);
        whole = truth == deciding || truth == EITHER_WAY ? truth : whole;
    }
    return whole;
}

tk_truth tk_test_truth(const tk_test *test, const tk_template *tpl, const uint64_t *key) {
    if (test->word == W_OR || test->word == W_AND)
        return truth_of_parts(test, tpl, key);
    if (test->word == '!') {
        tk_truth truth = tk_test_truth(test->parts, tpl, key);
        return truth == EITHER_WAY ? truth : (tk_truth)!truth;
    }
    uint64_t a = key ? *key : 0, b;
    bool has_left = test->word == W_KEY_IS ? key != NULL : find_number(&test->left, tpl, key, &a);
    if (!has_left || !find_number(&test->right, tpl, key, &b))
        return EITHER_WAY;
    switch (test->word) {
    case W_NOT_EQUAL: return a != b;
    case W_LESS_EQUAL: return a <= b;
    case W_GREATER_EQUAL: return a >= b;
    case '<': return a < b;
    case '>': return a > b;
    default: return a == b;
    }
}

/* ---- Code that never runs ---- */

static bool holds(tk_phrase span, const tk_token *token) {
    return span.at <= token && token < span.end;
}

static tk_truth truth_at(tk_unit *unit, const tk_site *site, tk_phrase condition) {
    const tk_test *test = tk_test_of(&(tk_test_site){unit, site->scope, NULL, &unit->arena}, condition);
    return test ? tk_test_truth(test, NULL, NULL) : EITHER_WAY;
}

static bool if_rules_out(tk_unit *unit, const tk_site *site, const tk_token *keyword) {
    tk_phrase rest = {keyword, tk_unit_after(unit, keyword).end}, condition, body;
    if (!tk_take_if(unit, &rest, &condition, &body) || site->token < body.at)
        return false;
    tk_truth truth = truth_at(unit, site, condition);
    if (truth == SURELY_TRUE)
        return holds(tk_take_otherwise(unit, &rest, body), site->token);
    return truth == SURELY_FALSE && holds(body, site->token);
}

static bool choice_rules_out(tk_unit *unit, const tk_site *site, const tk_token *mark) {
    tk_phrase condition = {mark, mark}, rest = tk_unit_after(unit, mark);
    for (int depth = 0; condition.at > site->statement; condition.at--) {
        int word = condition.at[-1].symbol->word;
        depth += (word == ')') - (word == '(');
        if (depth < 0 || (depth == 0 && (word == W_RETURN || word == '=' || word == ',' || word == ':')))
            break;
    }
    tk_phrase first = tk_phrase_take_until(unit, &rest, ":;"),
              second = tk_phrase_take_until(unit, &rest, ",;");
    tk_truth truth = condition.at > site->statement ? truth_at(unit, site, condition) : EITHER_WAY;
    return truth != EITHER_WAY && holds(truth == SURELY_TRUE ? second : first, site->token);
}

/* Goes back through the blocks around the site, past those that closed before it. */
bool tk_site_is_ruled_out(tk_unit *unit, const tk_site *site) {
    enum { FARTHEST = 8192 };
    size_t blocks = 0;
    for (const tk_scope *scope = site->scope; !scope->prefix; scope = scope->parent)
        blocks++;
    const tk_token *token = site->token, *first = token - TK_MIN(token - unit->tokens.items, FARTHEST);
    for (size_t closed = 0; blocks && token-- > first && tk_unit_ok(unit);) {
        int word = token->symbol->word;
        closed += word == '}';
        if (word == '{')
            --*(closed ? &closed : &blocks);
        if (!closed &&
            (word == W_IF ? if_rules_out(unit, site, token)
                          : word == '?' && token > site->statement && choice_rules_out(unit, site, token)))
            return true;
    }
    return false;
}
