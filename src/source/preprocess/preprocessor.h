/* What the parts of the preprocessor share: preprocessor.c follows files and directives, conditionals.c
 * chooses branches, macros.c expands, and pragmas.c keeps the packing. */
#ifndef TK_SOURCE_PREPROCESSOR_H
#define TK_SOURCE_PREPROCESSOR_H

#include "source/preprocess/unit.h"

typedef struct tk_macro {
    tk_phrase body;
    bool is_function, is_variadic;
    bool is_value;           /* stands for one value, and so gives that value its name */
    const tk_branch *branch; /* in which it was defined, or NULL */
    tk_location location;
    size_t param_count;
    const tk_symbol **params;
} tk_macro;

typedef struct tk_open_file {
    tk_file *file;
    tk_phrase rest;
    size_t conditionals; /* that were open before it */
} tk_open_file;

typedef struct tk_conditional {
    const tk_token *directive;
    const tk_symbol *guard;  /* if it began its file, and tested only that this is undefined */
    tk_branch tested;        /* the undefined names in its conditions so far */
    const tk_branch *around; /* what the marks said before it */
    bool taken, had_else;
} tk_conditional;

typedef struct tk_pushed_pack {
    uint32_t pack; /* the one to go back to */
    tk_location location;
    const tk_symbol *label;
} tk_pushed_pack;

typedef struct tk_preprocessor {
    tk_unit *unit;
    TK_ARRAY(tk_open_file) files;
    TK_ARRAY(tk_conditional) conditionals;
    bool enumerators_are_macros;

    /* Tokens that come before the file's next, last first. While a span is expanded apart, only those
     * above `floor` are in reach. */
    tk_tokens pending;
    size_t floor;
    bool apart;

    tk_mark mark;
    tk_location pack_location;
    TK_ARRAY(tk_pushed_pack) packs;
} tk_preprocessor;

/* The next token of the files, after obeying any directives. False at the end, or on failure. */
bool tk_pp_read(tk_preprocessor *pp, tk_token *token);

/* Takes the rest of a directive's line. */
tk_phrase tk_pp_take_line(tk_phrase *rest);

/* Records `pp->mark` for the tokens from here on. */
void tk_pp_update_mark(tk_preprocessor *pp);

/* Called with a file whose guard has just been found defined, or has just ended. */
void tk_pp_check_guard(tk_preprocessor *pp, const tk_file *file);

/* The header that `line` names, or NULL. */
const char *tk_pp_header_name(tk_preprocessor *pp, tk_phrase line);
const char *tk_pp_find_header(tk_preprocessor *pp, const char *name);

void tk_pp_bad_directive(tk_preprocessor *pp, const tk_token *token, const char *message);

/* #if, #ifdef, #ifndef, #elif, #else or #endif. Skips the branches that are not taken. */
void tk_pp_conditional(tk_preprocessor *pp, const tk_token *directive, tk_phrase line);

void tk_pp_define(tk_preprocessor *pp, const tk_token *directive, tk_phrase line);

/* The next token with macros expanded. */
bool tk_pp_next(tk_preprocessor *pp, tk_token *token);

/* Expands `span` apart from what follows it, and appends the result. */
bool tk_pp_expand(tk_preprocessor *pp, tk_phrase span, tk_tokens *out);

void tk_pp_pragma(tk_preprocessor *pp, tk_phrase line);

/* Obeys the operand of _Pragma. */
void tk_pp_pragma_string(tk_preprocessor *pp, const tk_token *string);

/* Reports packing that outlives the unit. */
void tk_pp_finish_packs(tk_preprocessor *pp);

#endif
