/* A unit: one file with all that it includes, on its way from text to a tk_source.
 *
 *     preprocessor.c   tokens, with macros expanded but for the vendor's
 *     declarations.c   scopes, constants, types and structs; and a site for each use of a vendor's macro
 *     read_*.c         the template, kernel and rules, from the sites
 *     lint_*.c         what is wrong between them */
#ifndef TK_SOURCE_UNIT_H
#define TK_SOURCE_UNIT_H

#include "base/diagnostic.h"
#include "base/text.h"
#include "source/files/workspace.h"

/* A branch of a conditional that tests names which nobody defined, and so may go otherwise in a build. */
typedef struct tk_branch {
    tk_location location;
    size_t name_count;
    const tk_symbol *names[4];
    uint64_t digest; /* of the conditions that lead to it */
} tk_branch;

/* What the preprocessor's state was, from one token up to the next mark. */
typedef struct tk_mark {
    size_t token;
    uint32_t pack;
    const tk_branch *branch; /* the innermost, or NULL */
} tk_mark;

typedef struct tk_missing_header {
    const char *name;
    tk_location location;
    size_t token; /* the index of the first that it could have affected */
} tk_missing_header;

typedef struct tk_scope tk_scope;

/* A use of one of the vendor's macros, of a name in TK_CALL_WORDS, of __global__ or of atvoss's scheduler. */
typedef struct tk_site {
    const tk_token *token;
    const tk_token *statement; /* the first token of the statement around it */
    tk_scope *scope;
} tk_site;

typedef struct tk_unit {
    tk_workspace *workspace;
    const tk_source_options *options;
    tk_file *root;
    bool every_branch; /* takes all sides of each tk_branch, to find whatever any build could have */

    /* If not NULL, reading starts in `includer` and stops where `root` ends. */
    tk_file *includer;
    const tk_text_set *root_includes; /* the paths that `root` reaches by itself */
    bool met_root, lent_macros;       /* the latter if others' macros or packing reach into `root` */

    unsigned instances;   /* how many C++ templates are being read again, with arguments */
    bool wants_instances; /* of any template, and not only of those that are named for tiling */
    unsigned unevaluated; /* how many operands that C++ would skip are around the one being read */
    tk_arena arena;
    size_t tokens_spent, steps_spent;
    unsigned depth;
    TK_ARRAY(tk_symbol *) touched;
    tk_names topics;

    tk_tokens tokens;
    TK_ARRAY(tk_mark) marks;
    TK_ARRAY(const tk_file *) included;
    TK_ARRAY(tk_missing_header) missing; /* but for the toolkit's */

    tk_scope *global;
    tk_names entities;
    uint32_t searches;
    TK_ARRAY(struct tk_entity *) types; /* structs and their aliases, in order */
    TK_ARRAY(tk_site) sites;
} tk_unit;

bool tk_preprocess(tk_unit *unit);

/* Appends what `symbol` expands to at the end of the unit. */
bool tk_expand_name(tk_unit *unit, tk_token name, tk_tokens *out);

static inline bool tk_unit_ok(const tk_unit *unit) {
    return tk_workspace_ok(unit->workspace);
}

/* ---- Resources: each gives NULL or false once it has failed the workspace ---- */

void *tk_unit_alloc(tk_unit *unit, size_t count, size_t item_size);
void *tk_unit_copy(tk_unit *unit, const void *items, size_t count, size_t item_size);

/* Call before changing a symbol's macro or branch. */
bool tk_unit_touch(tk_unit *unit, tk_symbol *symbol);

/* Counts tokens that a file or a macro gave. */
bool tk_unit_spend(tk_unit *unit, size_t tokens, tk_location location);

/* Counts work that hostile text could make quadratic. */
bool tk_unit_step(tk_unit *unit, size_t steps);

/* Guards one level of recursion. After true, call tk_unit_leave. */
bool tk_unit_enter(tk_unit *unit, tk_location location);

static inline void tk_unit_leave(tk_unit *unit) {
    unit->depth--;
}

/* Fails the workspace with TK_LIMIT, and returns false. */
bool tk_unit_refuse(tk_unit *unit, tk_location location, const char *what, int limit, const char *counted);

/* ---- spans.c ---- */

tk_mark tk_unit_mark_at(const tk_unit *unit, const tk_token *token);

/* Whether some build surely has both tokens: they are not in different doubtful branches. */
bool tk_unit_has_both(const tk_unit *unit, const tk_token *a, const tk_token *b);

/* The tokens after `token`, to the end of the unit. */
static inline tk_phrase tk_unit_after(const tk_unit *unit, const tk_token *token) {
    return (tk_phrase){token + 1, unit->tokens.items + unit->tokens.count};
}

/* Takes tokens up to the first of `stops` that is outside brackets, or to a bracket that closes too soon. */
tk_phrase tk_phrase_take_until(tk_unit *unit, tk_phrase *span, const char *stops);

/* At an opening bracket, takes the whole group and gives its inside. False if there is none, or no end. */
bool tk_phrase_take_group(tk_unit *unit, tk_phrase *span, int opening, tk_phrase *inside);

/* At '<', takes template arguments or parameters. False if they do not end. */
bool tk_phrase_take_angles(tk_unit *unit, tk_phrase *span);

/* Cuts at the commas outside brackets. Stores up to `capacity` pieces, and returns how many there are. */
size_t tk_phrase_split(tk_unit *unit, tk_phrase span, tk_phrase *pieces, size_t capacity);

/* The same for the arguments of the macro at a site. 0 if no parentheses follow it. */
size_t tk_site_arguments(tk_unit *unit, const tk_site *site, tk_phrase *pieces, size_t capacity);

/* The tokens as text, with a space only between two words. "" on failure. */
const char *tk_phrase_text(tk_unit *unit, tk_phrase span);

/* Adds the spelling of some tokens to a digest, which may start as 0. */
uint64_t tk_phrase_digest(uint64_t digest, tk_phrase span);

/* The macro or constant that a value is written as, or NULL. */
const char *tk_phrase_name(tk_unit *unit, tk_phrase span);

/* ---- findings.c ---- */

/* Why something could not be worked out. A zeroed one means that it could. */
typedef struct tk_cause {
    const char *what; /* goes before the token's text, as in "unknown constant" */
    const tk_token *token;
    bool is_unknown_name;
} tk_cause;

/* Whether a part of a source is there, and the message if it is not. */
typedef struct tk_verdict {
    tk_status status;
    const char *message;
} tk_verdict;

/* A finding that is being made. With a `verdict`, the first finding also becomes its failure. */
typedef struct tk_finding {
    const tk_lint *lint;
    tk_location location;
    const char *note;
    tk_verdict *verdict;
    bool is_ignored_by_vendor; /* and so at most a warning */
} tk_finding;

void tk_unit_report(tk_unit *unit, tk_finding finding, const char *format, ...) TK_PRINTF(3, 4);

/* True the first time, so that one fault with many uses is reported once. `topic` must last. */
bool tk_unit_is_news(tk_unit *unit, const char *topic);

/* A callback whose context is the unit. It adds the source line to a finding of the library's constructors.
 */
tk_diagnostic_fn tk_unit_pass_on;

/* Options with that callback. */
tk_options tk_unit_options(tk_unit *unit);

/* Reports that `subject` cannot be worked out: as an error, unless a header or a -D may be what it lacks. */
void tk_unit_report_cause(tk_unit *unit, tk_cause cause, const char *subject, tk_verdict *verdict);

/* These give text that lasts as long as the unit. */
const char *tk_unit_format(tk_unit *unit, const char *format, ...) TK_PRINTF(2, 3);
const char *tk_unit_place(tk_unit *unit, tk_location location); /* "file:line" */
const char *tk_unit_explain(tk_unit *unit, tk_cause cause);
const char *tk_unit_explain_branch(tk_unit *unit, const tk_branch *branch);

/* Whether a branch, which may be NULL, tells the chips from each other or from the host. */
bool tk_branch_tests_chip(const tk_branch *branch);

/* What may have kept `symbol` from being declared before `use`, or anywhere if that is NULL. NULL if
 * nothing may have. */
const char *tk_unit_excuse(tk_unit *unit, const tk_symbol *symbol, const tk_token *use);

/* The same for a use of one of the vendor's macros. */
const char *tk_unit_excuse_macro(tk_unit *unit, int word);

/* Says that the unit has no `what`, and why that may be: `word` is the macro that would have made one. */
tk_verdict tk_unit_absence(tk_unit *unit, const char *what, int word);

static inline tk_position tk_unit_position(tk_unit *unit, const tk_token *token) {
    return tk_file_position(unit->workspace, token->location);
}

#endif
