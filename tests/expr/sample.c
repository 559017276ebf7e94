#include "expr/sample.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "support/test.h"

#define PICK(array) (array)[below(made, TK_COUNT_OF(array))]

static const char *const comparisons[] = {"==", "==", "!=", "<", "<=", ">", ">="};
static const char *const arithmetic[] = {"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||"};

static uint64_t below(const sample *made, uint64_t limit) {
    return test_random(made->seed) % limit;
}

static bool is(const sample_node *node, const char *symbol) {
    return strcmp(node->symbol, symbol) == 0;
}

/* ---- Making ---- */

static const sample_node *add(sample *made, sample_node node) {
    made->nodes[made->node_count] = node;
    return &made->nodes[made->node_count++];
}

static const sample_node *key_node(sample *made) {
    return add(made, (sample_node){"K", .is_unsigned = true});
}

static const sample_node *number(sample *made, uint64_t value) {
    return add(made,
               (sample_node){"N", .number = value, .is_unsigned = value > INT64_MAX || !below(made, 6)});
}

static const sample_node *unary(sample *made, const char *symbol, const sample_node *x) {
    return add(made, (sample_node){symbol, {x}, .is_unsigned = x->is_unsigned && *symbol != '!'});
}

static const sample_node *binary(sample *made, const char *symbol, const sample_node *x,
                                 const sample_node *y) {
    sample_node node = {symbol, {x, y}, 0, false};
    if (is(&node, "<<") || is(&node, ">>"))
        node.is_unsigned = x->is_unsigned;
    else if (symbol[1] == '\0' && !strchr("<>", *symbol))
        node.is_unsigned = x->is_unsigned || y->is_unsigned;
    return add(made, node);
}

static uint64_t telling_number(const sample *made) {
    uint64_t power = 1;
    switch (below(made, 8)) {
    case 0:
        for (uint64_t n = below(made, 20); n > 0; n--)
            power *= 10;
        return power;
    case 1: return (power << below(made, 64)) + below(made, 3) - 1;
    case 2: return test_random(made->seed) >> below(made, 64);
    case 3: return -below(made, 4);
    case 4: return below(made, 70);
    default: return below(made, 12);
    }
}

static const sample_node *anything(sample *made, int depth) {
    static const char *const prefixes[] = {"+", "-", "~", "!"};
    uint64_t choice = below(made, 16);
    if (depth == 0 || choice == 0)
        return below(made, 4) ? key_node(made) : number(made, telling_number(made));
    const sample_node *x = anything(made, depth - 1);
    if (choice < 3)
        return unary(made, PICK(prefixes), x);
    const sample_node *y = choice % 2 ? number(made, telling_number(made)) : anything(made, depth - 1);
    if (choice < 5) {
        const sample_node *z = anything(made, depth - 1);
        return add(made, (sample_node){"?", {x, y, z}, .is_unsigned = y->is_unsigned || z->is_unsigned});
    }
    const char *symbol = choice < 8 ? PICK(comparisons) : PICK(arithmetic);
    return below(made, 5) ? binary(made, symbol, x, y) : binary(made, symbol, y, x);
}

static const sample_node *key_part(sample *made, bool with_digits) {
    static const uint64_t masks[] = {1, 7, 7, 0xA}, divisors[] = {1, 10, 100}, moduli[] = {10, 10, 4, 100};
    const sample_node *part = key_node(made);
    uint64_t choice = below(made, with_digits ? 5 : 3);
    if (choice == 0)
        return part;
    if (choice < 3) {
        part = binary(made, ">>", part, number(made, 3 * below(made, 3)));
        return binary(made, "&", part, number(made, PICK(masks)));
    }
    part = binary(made, "/", part, number(made, PICK(divisors)));
    return binary(made, "%", part, number(made, PICK(moduli)));
}

static const sample_node *comparison(sample *made, bool with_digits) {
    const sample_node *part = key_part(made, with_digits);
    uint64_t limit = !is(part, "K") ? 11 : below(made, 2) ? 12 : 4096;
    return binary(made, PICK(comparisons), part, number(made, below(made, limit)));
}

static const sample_node *condition(sample *made, int depth, bool with_digits) {
    if (depth == 0 || !below(made, 5))
        return comparison(made, with_digits);
    const sample_node *x = condition(made, depth - 1, with_digits);
    if (!below(made, 10))
        return unary(made, "!", x);
    const sample_node *y = condition(made, below(made, 3) ? 0 : depth - 1, with_digits);
    return binary(made, below(made, 3) ? "&&" : "||", x, y);
}

static const sample_node *sum(sample *made, int depth) {
    static const char *const joiners[] = {"+", "+", "-", "|"}, *const scalers[] = {"*", "<<", "+"};
    if (depth == 0 || !below(made, 4))
        return key_part(made, true);
    const sample_node *x = sum(made, depth - 1);
    if (below(made, 3))
        return binary(made, PICK(joiners), x, sum(made, depth - 1));
    return binary(made, PICK(scalers), x, number(made, telling_number(made)));
}

static void print(tk_text *text, const sample_node *node) {
    if (!node->operands[0]) {
        if (is(node, "K"))
            tk_text_add(text, "TILING_KEY_VAR");
        else
            tk_text_add(text, "%" PRIu64 "%s", node->number, node->is_unsigned ? "u" : "");
        return;
    }
    tk_text_add(text, "(%s", node->operands[1] ? "" : node->symbol);
    print(text, node->operands[0]);
    for (size_t i = 1; i < 3 && node->operands[i]; i++) {
        tk_text_add(text, " %s ", i == 1 ? node->symbol : ":");
        print(text, node->operands[i]);
    }
    tk_text_add(text, ")");
}

static void finish(sample *made, const sample_node *root) {
    tk_text text = tk_text_in(made->text, sizeof made->text);
    print(&text, made->root = root);
}

void sample_anything(sample *made, uint64_t *seed) {
    made->seed = seed;
    made->node_count = 0;
    finish(made, anything(made, 1 + below(made, 5)));
}

void sample_condition(sample *made, uint64_t *seed, bool with_digits) {
    made->seed = seed;
    made->node_count = 0;
    finish(made, condition(made, below(made, 4), with_digits));
}

void sample_sum(sample *made, uint64_t *seed) {
    made->seed = seed;
    made->node_count = 0;
    const sample_node *x = sum(made, 3);
    const sample_node *y = below(made, 3) ? sum(made, 2) : number(made, telling_number(made));
    finish(made, below(made, 4) ? binary(made, PICK(comparisons), x, y) : x);
}

void sample_list(sample *made, uint64_t *seed) {
    made->seed = seed;
    made->node_count = 0;
    bool leaves_out = below(made, 2);
    const sample_node *part = key_part(made, false), *list = NULL;
    for (uint64_t left = 2 + below(made, 1 + below(made, 70)); left > 0; left--) {
        const char *symbol = !below(made, 40) ? PICK(comparisons) : leaves_out ? "!=" : "==";
        const sample_node *item = binary(made, symbol, part, number(made, telling_number(made)));
        list = list ? binary(made, leaves_out ? "&&" : "||", list, item) : item;
    }
    finish(made, list);
}

uint64_t sample_key(const sample *made) {
    uint64_t near = made->nodes[below(made, made->node_count)].number;
    switch (below(made, 6)) {
    case 0: return near + below(made, 3) - 1;
    case 1: return near * (test_random(made->seed) >> below(made, 64)) - below(made, 2);
    case 2: return near ? UINT64_MAX / near * near - below(made, 2) : test_random(made->seed);
    case 3: return below(made, 4096);
    default: return telling_number(made);
    }
}

char *sample_spell_key(const char *text) {
    static char spelt[1 << 17];
    char *end = spelt;
    for (const char *c = text; *c; c++) {
        bool is_key =
            *c == 'K' && !isalpha((unsigned char)c[1]) && (c == text || !isalpha((unsigned char)c[-1]));
        end = is_key ? stpcpy(end, "TILING_KEY_VAR") : mempcpy(end, c, 1);
    }
    *end = '\0';
    return spelt;
}

/* ---- Walking ---- */

/* Wide enough for signed and unsigned values alike, so that nothing here overflows but a product. */
typedef __int128 wide;

static wide widen(uint64_t bits, bool is_unsigned) {
    return is_unsigned ? (wide)bits : (wide)(int64_t)bits;
}

static tk_status calculate(const sample_node *node, uint64_t left, uint64_t right, uint64_t *value) {
    bool is_unsigned = node->operands[0]->is_unsigned || node->operands[1]->is_unsigned;
    wide x = widen(left, is_unsigned), y = widen(right, is_unsigned);
    if (is(node, "<<") || is(node, ">>")) {
        if (right > 63)
            return TK_BAD_SHIFT;
        *value = is(node, "<<") ? left << right : (uint64_t)(widen(left, node->is_unsigned) >> right);
        return TK_OK;
    }
    if (strchr("/%", *node->symbol) && y == 0)
        return TK_DIVISION_BY_ZERO;
    switch (*node->symbol) {
    case '+': *value = x + y; break;
    case '-': *value = x - y; break;
    case '*': *value = left * right; break;
    case '/': *value = x / y; break;
    case '%': *value = x % y; break;
    case '&': *value = is(node, "&&") ? x && y : x & y; break;
    case '|': *value = is(node, "||") ? x || y : x | y; break;
    case '^': *value = x ^ y; break;
    case '<': *value = is(node, "<") ? x < y : x <= y; break;
    case '>': *value = is(node, ">") ? x > y : x >= y; break;
    default: *value = is(node, "==") ? x == y : x != y; break;
    }
    return TK_OK;
}

static tk_status walk(const sample_node *node, uint64_t key, uint64_t *value) {
    uint64_t x = is(node, "K") ? key : node->number, y = 0;
    tk_status status = node->operands[0] ? walk(node->operands[0], key, &x) : TK_OK;
    if (status != TK_OK || !node->operands[1]) {
        *value = is(node, "-") ? -x : is(node, "~") ? ~x : is(node, "!") ? !x : x;
        return status;
    }
    if (is(node, "?"))
        return walk(node->operands[x ? 1 : 2], key, value);
    if (!(is(node, "&&") && !x) && !(is(node, "||") && x))
        status = walk(node->operands[1], key, &y);
    return status == TK_OK ? calculate(node, x, y, value) : status;
}

tk_status sample_walk(const sample *made, uint64_t key, uint64_t *value) {
    tk_status status = walk(made->root, key, value);
    if (status != TK_OK)
        *value = 0;
    return status;
}
