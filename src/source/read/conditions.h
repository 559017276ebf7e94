/* The conditions of C++'s `if`, as far as constants, the key and its parameters decide them. */
#ifndef TK_SOURCE_CONDITIONS_H
#define TK_SOURCE_CONDITIONS_H

#include <tilekey/template.h>

#include "source/declare/scope.h"

typedef enum tk_truth { SURELY_FALSE, SURELY_TRUE, EITHER_WAY } tk_truth;

/* What a template parameter of a function or class stands for. */
typedef struct tk_meaning {
    const tk_symbol *name;
    enum { MEANS_OTHER, MEANS_NUMBER, MEANS_PARAM } kind;
    uint64_t number; /* or the index of the key's parameter */
    const char *text;
    const struct tk_meaning *next;
} tk_meaning;

typedef struct tk_test {
    int word; /* W_OR, W_AND or '!' of its parts; a comparison; or W_KEY_IS */
    const struct tk_test *parts, *next;
    tk_meaning left, right;
} tk_test;

/* Where a condition stands. Tests go in `arena`. */
typedef struct tk_test_site {
    tk_unit *unit;
    tk_scope *scope;
    const tk_meaning *meanings;
    tk_arena *arena;
} tk_test_site;

tk_meaning tk_meaning_of(const tk_test_site *at, tk_phrase operand);

/* NULL once the workspace has failed. */
tk_test *tk_test_of(const tk_test_site *at, tk_phrase condition);

/* `key` and `tpl` may be NULL. */
tk_truth tk_test_truth(const tk_test *test, const tk_template *tpl, const uint64_t *key);

/* From "[else] if (condition) body", and false for any other statement. */
bool tk_take_if(tk_unit *unit, tk_phrase *span, tk_phrase *condition, tk_phrase *body);

/* Takes what follows such a statement if its condition fails: its `else`, or all the rest if it returns. */
tk_phrase tk_take_otherwise(tk_unit *unit, tk_phrase *span, tk_phrase body);

/* Whether a constant condition keeps a site from ever running. */
bool tk_site_is_ruled_out(tk_unit *unit, const tk_site *site);

#endif
