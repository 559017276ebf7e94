/* Inside a tk_rules, and the steps that build one. */
#ifndef TK_RULES_RULESET_H
#define TK_RULES_RULESET_H

#include <tilekey/rules.h>

#include "base/names.h"
#include "base/refcount.h"
#include "rules/solver.h"
#include "rules/table.h"

typedef struct tk_compiled_rule {
    tk_rule given;
    uint32_t struct_index;
    tk_status status;     /* of compiling; if that failed, the rest is NULL */
    const tk_node *nodes; /* as parsed, for the prover */
    tk_expr *program;
} tk_compiled_rule;

/* A test of the key that leads to a rule's program. The tests of a filter are sorted by their low ends. */
typedef struct tk_gate {
    uint64_t high;
    uint64_t reach; /* the highest `high` of this gate and those before it */
    const tk_compiled_rule *rule;
} tk_gate;

/* All the tests of one kind that look at the same part of the key. */
typedef struct tk_lookup_table {
    enum { TK_TABLE_HASH, TK_TABLE_RANGES, TK_TABLE_FILTER } kind;
    tk_probe probe;
    uint64_t reciprocal_high, reciprocal_low; /* of the modulus */
    union {
        tk_hash_table hash;
        tk_range_table ranges;
        struct {
            size_t count;
            uint64_t *lows;
            tk_gate *gates;
        } filter;
    };
} tk_lookup_table;

/* A key's struct is what all of these vote for. */
typedef struct tk_lookup {
    /* What there is, if that is only a few tests, or one table of masked values that has no conflicts. */
    enum { TK_LOOKUP_ANY, TK_LOOKUP_TESTS, TK_LOOKUP_ONE_HASH, TK_LOOKUP_ONE_SEARCH } shape;
    tk_lookup_table only_table; /* a copy, which saves a load */
    tk_lookup_table *tables;    /* and after them the filters */
    tk_mask_tests *tests;
    const tk_compiled_rule **programs;
    size_t table_count, filter_count, test_count, program_count;
    tk_hash_table listed; /* if it has slots: answers ready for the operator's own keys */
} tk_lookup;

struct tk_rules {
    tk_lookup dispatch;
    const char **struct_names;
    size_t struct_count;

    tk_compiled_rule *rules;
    size_t rule_count;
    uint64_t *keys;
    size_t key_count;
    struct tk_template *key_template;
    uint32_t *selection_structs;
    TK_ARRAY(tk_expr_constant) constants;
    TK_ARRAY(tk_rule_pair) undecided;
    bool has_unlisted_pairs;
    const char *strategy;

    tk_refcount references;
    tk_arena arena;
};

/* What building has learnt about a rule. */
typedef struct tk_rule_notes {
    size_t first_piece, piece_count;
    bool warned;  /* about its expression */
    bool blamed;  /* for a conflict or a fault; once is enough */
    bool reached; /* by some key, for all we know */
} tk_rule_notes;

typedef struct tk_rules_builder {
    tk_rules *rules;
    tk_arena scratch;
    tk_names struct_indices; /* to entries of `struct_names` */
    tk_names constants_seen;
    tk_variable *variables;
    size_t variable_count;
    tk_pieces pieces;
    tk_rule_notes *notes;
    tk_solver solver;

    tk_reporter reporter;
    tk_status finding; /* the first error in the rules, which `first_error` explains */
    tk_error first_error;
} tk_rules_builder;

/* Each step reports what it finds and goes on. It gives false only if memory runs out. */

/* rules.c: the index of a struct, which is added if it is new. */
bool tk_rules_intern_struct(tk_rules_builder *builder, const char *name, uint32_t *index);

/* dispatch.c */
bool tk_rules_build_dispatch(tk_rules_builder *builder);

/* overlap.c */
bool tk_rules_check_all_keys(tk_rules_builder *builder);
bool tk_rules_check_listed_keys(tk_rules_builder *builder);

/* selections.c */
bool tk_rules_declare_params(tk_rules_builder *builder);
bool tk_rules_check_selections(tk_rules_builder *builder);

/* ---- report.c ---- */

/* Moves a diagnostic from a rule's text to the rule's place, and reports it. `status` is for an error. */
void tk_rules_report(tk_rules_builder *builder, size_t rule, tk_diagnostic diagnostic, tk_status status);

void tk_rules_warn(tk_rules_builder *builder, size_t rule, const tk_lint *kind, const char *note,
                   const char *format, ...) TK_PRINTF(5, 6);

/* Reports why looking up `key` fails, unless the rule at fault has been blamed before. */
void tk_rules_blame(tk_rules_builder *builder, uint64_t key);
void tk_rules_blame_pair(tk_rules_builder *builder, tk_rule_pair pair, uint64_t key);

#endif
