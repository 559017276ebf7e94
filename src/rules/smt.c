/* Rules as SMT-LIB text. This starts from the syntax and not from terms, so a proof does not rest on our
 * optimiser.
 *
 * Each node gets two definitions: vN is its value, and okN says that evaluating it does not fault. */
#include <inttypes.h>

#include "base/error.h"
#include "base/text.h"
#include "rules/ruleset.h"

#define BITS "(_ BitVec 64)"

typedef struct operation {
    const char *on_unsigned, *on_signed;
} operation;

static const operation operations[TK_SYMBOL_COUNT] = {
    [TK_SYMBOL_STAR] = {"bvmul", "bvmul"},
    [TK_SYMBOL_SLASH] = {"bvudiv", "bvsdiv"},
    [TK_SYMBOL_PERCENT] = {"bvurem", "bvsrem"},
    [TK_SYMBOL_PLUS] = {"bvadd", "bvadd"},
    [TK_SYMBOL_MINUS] = {"bvsub", "bvsub"},
    [TK_SYMBOL_SHIFT_LEFT] = {"bvshl", "bvshl"},
    [TK_SYMBOL_SHIFT_RIGHT] = {"bvlshr", "bvashr"},
    [TK_SYMBOL_LESS] = {"bvult", "bvslt"},
    [TK_SYMBOL_LESS_EQUAL] = {"bvule", "bvsle"},
    [TK_SYMBOL_GREATER] = {"bvugt", "bvsgt"},
    [TK_SYMBOL_GREATER_EQUAL] = {"bvuge", "bvsge"},
    [TK_SYMBOL_EQUAL] = {"=", "="},
    [TK_SYMBOL_NOT_EQUAL] = {"distinct", "distinct"},
    [TK_SYMBOL_AMPERSAND] = {"bvand", "bvand"},
    [TK_SYMBOL_CARET] = {"bvxor", "bvxor"},
    [TK_SYMBOL_BAR] = {"bvor", "bvor"},
    [TK_SYMBOL_AND] = {"and", "and"},
    [TK_SYMBOL_OR] = {"or", "or"},
};

/* The numbers of a node and its operands. */
typedef struct numbers {
    uint32_t self, x, y, z;
} numbers;

static void write_binary(tk_output *out, const tk_node *node, numbers n) {
    const operation *known = &operations[node->symbol];
    const char *name = tk_node_operates_unsigned(node) ? known->on_unsigned : known->on_signed;
    if (tk_symbol_is_logical(node->symbol))
        tk_output_format(out, "(number (%s (holds v%u) (holds v%u)))", name, n.x, n.y);
    else if (tk_symbol_is_comparison(node->symbol))
        tk_output_format(out, "(number (%s v%u v%u))", name, n.x, n.y);
    else
        tk_output_format(out, "(%s v%u v%u)", name, n.x, n.y);
}

static void write_value(tk_output *out, const tk_node *node, numbers n) {
    if (node->kind == TK_NODE_NUMBER)
        tk_output_format(out, "(_ bv%" PRIu64 " 64)", node->value);
    else if (node->kind == TK_NODE_KEY)
        tk_output_string(out, "key");
    else if (node->kind == TK_NODE_BINARY)
        write_binary(out, node, n);
    else if (node->kind == TK_NODE_CHOICE)
        tk_output_format(out, "(ite (holds v%u) v%u v%u)", n.x, n.y, n.z);
    else if (node->symbol == TK_SYMBOL_BANG)
        tk_output_format(out, "(number (not (holds v%u)))", n.x);
    else if (node->symbol == TK_SYMBOL_PLUS)
        tk_output_format(out, "v%u", n.x);
    else
        tk_output_format(out, "(%s v%u)", node->symbol == TK_SYMBOL_TILDE ? "bvnot" : "bvneg", n.x);
}

static void write_safety(tk_output *out, const tk_node *node, numbers n) {
    if (!node->operands[0])
        tk_output_string(out, "true");
    else if (node->kind == TK_NODE_UNARY)
        tk_output_format(out, "ok%u", n.x);
    else if (node->kind == TK_NODE_CHOICE)
        tk_output_format(out, "(and ok%u (ite (holds v%u) ok%u ok%u))", n.x, n.x, n.y, n.z);
    else if (tk_symbol_is_logical(node->symbol))
        tk_output_format(out, "(and ok%u (%s (holds v%u) ok%u))", n.x,
                         node->symbol == TK_SYMBOL_AND ? "=>" : "or", n.x, n.y);
    else if (tk_symbol_is_shift(node->symbol))
        tk_output_format(out, "(and ok%u ok%u (bvult v%u (_ bv64 64)))", n.x, n.y, n.y);
    else if (node->symbol == TK_SYMBOL_SLASH || node->symbol == TK_SYMBOL_PERCENT)
        tk_output_format(out, "(and ok%u ok%u (holds v%u))", n.x, n.y, n.y);
    else
        tk_output_format(out, "(and ok%u ok%u)", n.x, n.y);
}

static uint32_t number_of(const tk_node *node, uint32_t base) {
    return node ? base + node->number : 0;
}

/* Numbers the rule's nodes from `base`, and returns the next free number. */
static uint32_t write_rule(tk_output *out, const tk_node *node, uint32_t base) {
    numbers n = {0};
    for (; node; node = node->next) {
        n = (numbers){number_of(node, base), number_of(node->operands[0], base),
                      number_of(node->operands[1], base), number_of(node->operands[2], base)};
        tk_output_format(out, "(define-fun v%u () " BITS " ", n.self);
        write_value(out, node, n);
        tk_output_format(out, ")\n(define-fun ok%u () Bool ", n.self);
        write_safety(out, node, n);
        tk_output_string(out, ")\n");
    }
    tk_output_format(out, "(assert (and ok%u (holds v%u)))\n", n.self, n.self);
    return n.self + 1;
}

static tk_status check_rule(const tk_rules *rules, size_t rule, tk_error *error) {
    if (rule >= rules->rule_count)
        return TK_FAIL(error, TK_OUT_OF_RANGE, "there is no rule at index %zu: there are %zu", rule,
                       rules->rule_count);
    if (rules->rules[rule].status != TK_OK)
        return TK_FAIL(error, rules->rules[rule].status, "the rule \"%.200s\" did not compile",
                       rules->rules[rule].given.expr);
    return TK_OK;
}

tk_status tk_rules_write_smt(const tk_rules *rules, tk_rule_pair pair, tk_write_fn *write, void *context,
                             tk_error *error) {
    TK_TRY(check_rule(rules, pair.first, error));
    TK_TRY(check_rule(rules, pair.second, error));
    tk_output out = {.write = write, .context = context};
    tk_output_string(&out, "(set-option :produce-models true)\n"
                           "(set-logic QF_BV)\n"
                           "(declare-const key " BITS ")\n"
                           "(define-fun holds ((x " BITS ")) Bool (distinct x (_ bv0 64)))\n"
                           "(define-fun number ((b Bool)) " BITS " (ite b (_ bv1 64) (_ bv0 64)))\n");
    uint32_t base = write_rule(&out, rules->rules[pair.first].nodes, 0);
    write_rule(&out, rules->rules[pair.second].nodes, base);
    tk_output_string(&out, "(check-sat)\n");
    return tk_output_status(&out, error);
}
