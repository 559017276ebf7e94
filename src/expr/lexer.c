/* The lexer knows C++'s integer literals, its names and its operators. It never fails: what it cannot read
 * becomes a token too, and the parser explains it. */
#include "expr/lexer.h"

#include <string.h>

#include "base/memory.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static char lower(char c) {
    return (char)(c | 0x20);
}

/* 16 for what is no digit. */
static unsigned digit_value(char c) {
    return is_digit(c) ? c - '0' : lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : 16;
}

/* Text pasted from a source keeps its line continuations, and text from a file its byte order mark. */
static const char *skip_space(const char *at, const char *end) {
    for (; at < end; at++) {
        if (*at == '\xEF' && end - at >= 3 && memcmp(at, "\xEF\xBB\xBF", 3) == 0)
            at += 2;
        else if (!is_space(*at) && !(*at == '\\' && at + 1 < end && (at[1] == '\n' || at[1] == '\r')))
            break;
    }
    return at;
}

/* ---- Numbers ---- */

static bool read_suffix(const char *at, const char *end, bool *is_unsigned) {
    *is_unsigned = at < end && (lower(*at) == 'u' || lower(end[-1]) == 'u');
    if (*is_unsigned && lower(*at) == 'u')
        at++;
    else if (*is_unsigned)
        end--;
    return at == end || (end - at <= 2 && lower(*at) == 'l' && end[-1] == *at);
}

/* Returns what is wrong with the literal, or NULL. */
static const char *read_literal(const char *at, const char *end, tk_expr_value *value) {
    unsigned base = *at == '0' ? 8 : 10;
    if (base == 8 && end - at > 1 && (lower(at[1]) == 'x' || lower(at[1]) == 'b')) {
        base = lower(at[1]) == 'x' ? 16 : 2;
        at += 2;
    }

    const char *digits = at;
    uint64_t bits = 0;
    for (; at < end; at++) {
        if (*at == '\'' && at > digits && at + 1 < end && digit_value(at[1]) < base)
            continue;
        if (digit_value(*at) >= base)
            break;
        if (__builtin_mul_overflow(bits, base, &bits) ||
            __builtin_add_overflow(bits, digit_value(*at), &bits))
            return "the largest number is 18446744073709551615";
    }

    if (at < end && is_digit(*at))
        return base == 8 ? "a leading 0 makes it octal, with digits 0 to 7" : "binary digits are 0 and 1";
    if (at == digits)
        return "digits must follow the prefix";
    if (!read_suffix(at, end, &value->is_unsigned))
        return "numbers are integers, and may end in u, l, ll, ul or ull";
    value->bits = bits;
    value->is_unsigned |= bits > INT64_MAX;
    return NULL;
}

static const char *read_number(const char *start, const char *end, tk_expr_token *token) {
    const char *at = start;
    while (at < end && (is_digit(*at) || is_letter(*at) || *at == '\'' || *at == '.'))
        at++;
    token->problem = read_literal(start, at, &token->value);
    token->symbol = token->problem ? TK_SYMBOL_BAD_NUMBER : TK_SYMBOL_NUMBER;
    return at;
}

/* ---- Names and operators ---- */

static bool starts_qualifier(const char *at, const char *end) {
    return end - at > 2 && at[0] == ':' && at[1] == ':' && is_letter(at[2]);
}

static void classify_word(const char *word, size_t length, tk_expr_token *token) {
    static const struct {
        char spelling[7];
        uint8_t symbol;
    } keywords[] = {
        {"false", TK_SYMBOL_NUMBER}, {"true", TK_SYMBOL_NUMBER},      {"and", TK_SYMBOL_AND},
        {"or", TK_SYMBOL_OR},        {"not", TK_SYMBOL_BANG},         {"not_eq", TK_SYMBOL_NOT_EQUAL},
        {"bitor", TK_SYMBOL_BAR},    {"bitand", TK_SYMBOL_AMPERSAND}, {"xor", TK_SYMBOL_CARET},
        {"compl", TK_SYMBOL_TILDE},
    };
    token->symbol = TK_SYMBOL_NAME;
    for (size_t i = 0; length < sizeof keywords->spelling && i < TK_COUNT_OF(keywords); i++) {
        if (keywords[i].spelling[length] == '\0' && memcmp(keywords[i].spelling, word, length) == 0) {
            token->symbol = keywords[i].symbol;
            token->value = (tk_expr_value){.bits = *word == 't'};
        }
    }
}

static const char *read_word(const char *start, const char *end, tk_expr_token *token) {
    const char *at = start;
    do {
        at += *at == ':' ? 2 : 0;
        while (at < end && (is_letter(*at) || is_digit(*at)))
            at++;
    } while (starts_qualifier(at, end));
    classify_word(start, at - start, token);
    return at;
}

static const char spellings[TK_SYMBOL_COUNT][3] = {
#define X(name, spelling, precedence) [TK_SYMBOL_##name] = spelling,
    TK_PUNCTUATORS(X)
#undef X
};

const char *tk_expr_spelling(tk_expr_symbol symbol) {
    return spellings[symbol];
}

static const char *read_punctuator(const char *at, const char *end, tk_expr_token *token) {
    token->symbol = TK_SYMBOL_STRAY;
    for (tk_expr_symbol symbol = TK_SYMBOL_STRAY + 1; symbol < TK_SYMBOL_COUNT; symbol++) {
        if (spellings[symbol][0] != *at)
            continue;
        if (spellings[symbol][1] == '\0') {
            token->symbol = symbol;
        } else if (at + 1 < end && spellings[symbol][1] == at[1]) {
            token->symbol = symbol;
            return at + 2;
        }
    }
    /* A stray character is shown whole. */
    for (at++; token->symbol == TK_SYMBOL_STRAY && at < end && (*at & 0xC0) == 0x80;)
        at++;
    return at;
}

void tk_expr_next_token(const char *text, uint32_t length, tk_expr_token *token) {
    const char *end = text + length, *at = skip_space(text + token->end, end);
    token->start = at - text;
    if (at == end)
        token->symbol = TK_SYMBOL_END;
    else if (is_digit(*at))
        at = read_number(at, end, token);
    else if (is_letter(*at) || starts_qualifier(at, end))
        at = read_word(at, end, token);
    else
        at = read_punctuator(at, end, token);
    token->end = at - text;
}
