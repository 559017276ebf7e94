/* Rules that choose the TilingData struct for a key: REGISTER_TILING_DEFAULT and
 * REGISTER_TILING_FOR_TILINGKEY.
 *
 * A key that matches no rule gets the default. A key that matches rules for two different structs is an
 * error: the first match never wins.
 *
 * Building reports these diagnostics, and those of expressions:
 *   errors    rule-conflict (and then a note, if the other rule has a position), rule-fault
 *   warnings  undecided-overlap, unreachable-rule, rule-disagrees
 * For a rule with a position they have that position, moved along the text, and no `source_line`. For one
 * without, the file is "rule N", counted from 1, and the line is the rule's text. */
#ifndef TILEKEY_RULES_H
#define TILEKEY_RULES_H

#include <tilekey/expr.h>

TK_BEGIN_DECLS

#define TK_RULES_MAX_RULES 65000
#define TK_RULES_MAX_KEYS 1048576
#define TK_RULES_MAX_TEXT 8388608 /* bytes, of all expressions together */

struct tk_template;

typedef struct tk_rules tk_rules;

typedef struct tk_rule {
    const char *expr;
    const char *struct_name; /* compared as written, namespaces included */
    tk_position position;    /* of the first byte of `expr`; optional */
} tk_rule;

typedef struct tk_rules_desc {
    size_t struct_size;
    const char *default_struct; /* required */
    const tk_rule *rules;
    size_t rule_count;

    /* The operator's keys, in any order: building checks exactly these. With none it checks all 2^64, and
     * warns of pairs of rules that it cannot decide. */
    const uint64_t *keys;
    size_t key_count;

    /* The operator's template, which the rules retain; then `keys` must be empty. Expressions may name its
     * parameters, which give the value and not its index. But as with the vendor, they choose nothing: a
     * key's struct is its selection's, or else the default, and a rule that disagrees draws a warning. */
    const struct tk_template *key_template;

    tk_expr_names names;

    /* For tools that inspect faulty operators: errors in rules are reported, but do not fail the call.
     * Looking up a key that they leave in doubt still fails. */
    bool keep_going;
} tk_rules_desc;

#define TK_RULES_DESC_INIT TK_SIZED_INIT(tk_rules_desc)

/* Reports what is wrong with every rule, and returns the first failure. A key with two structs is
 * TK_CONFLICT, and the message names such a key. */
TK_API tk_status tk_rules_new(const tk_rules_desc *desc, const tk_options *options, tk_rules **out,
                              tk_error *error);

TK_API tk_rules *tk_rules_retain(const tk_rules *rules);
TK_API void tk_rules_free(tk_rules *rules);

/* ---- Lookup ---- */

/* Finds the struct for any `key`, listed or not. `*name` lives as long as `rules`.
 *
 * Never allocates. Fails with TK_CONFLICT if rules for two different structs match, and with the fault if
 * a rule faults at this key. */
TK_API tk_status tk_rules_lookup(const tk_rules *rules, uint64_t key, const char **name);

/* The same, as an index for tk_rules_struct_name. */
TK_API tk_status tk_rules_lookup_index(const tk_rules *rules, uint64_t key, size_t *index);

/* Returns what looking up `key` does, and on failure says which rules are at fault. Slow. */
TK_API tk_status tk_rules_check_key(const tk_rules *rules, uint64_t key, tk_error *error);

/* Whether one rule's expression holds at `key`. Fails if it faults there, or did not compile. */
TK_API tk_status tk_rules_matches(const tk_rules *rules, size_t rule, uint64_t key, bool *matches);

/* How keys are looked up, such as "perfect hash of 64 keys". For people: the words may change. */
TK_API const char *tk_rules_strategy(const tk_rules *rules);

/* ---- Contents. An index past the end gives NULL. ---- */

/* Each struct once: the default at index 0, then the rules' in order, then the selections'. */
TK_API size_t tk_rules_struct_count(const tk_rules *rules);
TK_API const char *tk_rules_struct_name(const tk_rules *rules, size_t index);

TK_API size_t tk_rules_count(const tk_rules *rules);
TK_API const tk_rule *tk_rules_rule(const tk_rules *rules, size_t index);

/* The keys that were given, ascending and each once. */
TK_API const uint64_t *tk_rules_keys(const tk_rules *rules, size_t *count);

/* The constants that the rules name, each once, whether listed or resolved. */
TK_API const tk_expr_constant *tk_rules_constants(const tk_rules *rules, size_t *count);

/* The template that was given, or NULL. */
TK_API const struct tk_template *tk_rules_template(const tk_rules *rules);

/* ---- Proving ---- */

/* Two rules, by index. */
typedef struct tk_rule_pair {
    size_t first, second;
} tk_rule_pair;

/* The pairs of rules for different structs that building could neither prove apart nor find a key for.
 * It keeps the first TK_RULES_MAX_UNDECIDED, and its last warning says if there are more. */
TK_API const tk_rule_pair *tk_rules_undecided(const tk_rules *rules, size_t *count);

/* Whether there were too many such pairs to look at or to keep. */
TK_API bool tk_rules_has_more_undecided(const tk_rules *rules);

#define TK_RULES_MAX_UNDECIDED 4096

/* Writes an SMT-LIB script that is satisfiable exactly if both rules hold, without a fault, at some value
 * of the bit vector `key`. It ends with (check-sat). */
TK_API tk_status tk_rules_write_smt(const tk_rules *rules, tk_rule_pair pair, tk_write_fn *write,
                                    void *context, tk_error *error);

TK_END_DECLS

#endif
