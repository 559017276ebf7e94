/* #if and its kin. A condition becomes a text of numbers and operators, which the expression VM evaluates. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <tilekey/expr.h>

#include "source/preprocess/preprocessor.h"

static tk_open_file *current_file(tk_preprocessor *pp) {
    return &pp->files.items[pp->files.count - 1];
}

static bool has_builtin_value(const tk_preprocessor *pp, const tk_symbol *name) {
    return name->builtin == BUILTIN_MACRO ||
           (name->builtin == BUILTIN_ENUMERATOR && pp->enumerators_are_macros);
}

static void add_name(tk_branch *tested, const tk_symbol *name) {
    for (size_t i = 0; i < tested->name_count; i++)
        if (tested->names[i] == name)
            return;
    if (tested->name_count < TK_COUNT_OF(tested->names))
        tested->names[tested->name_count++] = name;
}

/* A name that a doubtful branch defines, or would have, depends on what that branch does. */
static void inherit_names(tk_branch *tested, const tk_branch *defining) {
    for (size_t i = 0; defining && i < defining->name_count; i++)
        add_name(tested, defining->names[i]);
}

static void note_undefined(const tk_preprocessor *pp, tk_branch *tested, const tk_symbol *name) {
    const tk_platform *chip = pp->unit->options->platform;
    if (chip && tk_chip_rules_out(chip, name->text))
        return;
    inherit_names(tested, name->skipped_in);
    if (!name->skipped_in && (name->builtin != BUILTIN_ENUMERATOR || tested->name_count == 0))
        add_name(tested, name);
}

static bool test_defined(const tk_preprocessor *pp, const tk_symbol *name, tk_branch *tested) {
    bool defined = name->macro || has_builtin_value(pp, name) || tk_word_is_vendor_macro(name->word) ||
                   name->word == W_HAS_INCLUDE;
    if (!defined)
        note_undefined(pp, tested, name);
    return defined;
}

/* ---- Conditions ---- */

/* Takes a name with its operand, if it has one. */
static uint32_t take_name(tk_preprocessor *pp, tk_phrase *line, tk_branch *tested) {
    const tk_symbol *name = line->at++->symbol;
    tk_phrase operand = {0};
    if (!tk_phrase_take_group(pp->unit, line, '(', &operand) && name->word == W_DEFINED &&
        line->at < line->end) {
        operand = (tk_phrase){line->at, line->at + 1};
        line->at++;
    }
    if (name->word == W_DEFINED)
        return operand.at < operand.end && test_defined(pp, operand.at->symbol, tested);
    if (name->word == W_HAS_INCLUDE) {
        const char *header = tk_pp_header_name(pp, operand);
        return header && tk_pp_find_header(pp, header);
    }
    if (has_builtin_value(pp, name))
        return name->builtin_value;
    if (name->word != W_TRUE && name->word != W_FALSE)
        note_undefined(pp, tested, name);
    return name->word == W_TRUE;
}

static const char *alternative_operator(const tk_symbol *name) {
    static const char *const pairs[][2] = {{"and", "&&"}, {"or", "||"}, {"not", "!"}};
    for (size_t i = 0; i < TK_COUNT_OF(pairs); i++)
        if (strcmp(name->text, pairs[i][0]) == 0)
            return pairs[i][1];
    return NULL;
}

static void write_condition(tk_preprocessor *pp, tk_phrase line, tk_branch *tested, tk_text *text) {
    while (line.at < line.end) {
        const tk_symbol *symbol = line.at->symbol;
        const char *spelling = symbol->is_name ? alternative_operator(symbol) : symbol->text;
        if (!spelling) {
            tk_text_add(text, "%" PRIu32 " ", take_name(pp, &line, tested));
            continue;
        }
        if (symbol->word == W_CHARACTER && symbol->length == 3)
            tk_text_add(text, "%d ", symbol->text[1]);
        else
            tk_text_add(text, "%s ", spelling);
        line.at++;
    }
}

static void report_bad_condition(void *context, const tk_diagnostic *diagnostic) {
    tk_text_add(context, "%s", diagnostic->message);
}

static bool calculate(tk_preprocessor *pp, const tk_token *directive, tk_phrase line, tk_branch *tested) {
    tk_unit *unit = pp->unit;
    enum { LONGEST_NUMBER = 10 };
    size_t size = 1;
    for (const tk_token *token = line.at; token < line.end; token++)
        size += TK_MAX(token->symbol->length, LONGEST_NUMBER) + 1;
    size = TK_MIN(size, TK_EXPR_MAX_LENGTH + 2);
    char *buffer = tk_unit_step(unit, size) ? tk_alloc(&unit->arena.allocator, size, 1) : NULL;
    if (!buffer) {
        tk_workspace_fail_no_memory(unit->workspace);
        return false;
    }
    tk_text text = tk_text_in(buffer, size);
    write_condition(pp, line, tested, &text);

    char reason[256];
    tk_text reason_text = tk_text_in(reason, sizeof reason);
    tk_expr_options options = {.allocator = unit->options->allocator,
                               .on_diagnostic = report_bad_condition,
                               .diagnostic_context = &reason_text};
    tk_expr_value value = {0};
    tk_status status = tk_expr_calculate(buffer, text.length, &options, &value, NULL);
    tk_free(&unit->arena.allocator, buffer);
    tk_workspace_got(unit->workspace, status != TK_NO_MEMORY);
    /* With a name undefined, a fault such as a division by zero says nothing about the real build. */
    if (status != TK_OK && (status == TK_SYNTAX || tested->name_count == 0))
        tk_pp_bad_directive(pp, directive,
                            tk_unit_format(unit, "cannot evaluate this condition: %s", reason));
    return status == TK_OK && value.bits != 0;
}

static bool evaluate(tk_preprocessor *pp, const tk_token *directive, tk_phrase line, tk_branch *tested) {
    int word = directive->symbol->word;
    if (word == W_ELSE)
        return true;
    for (const tk_token *token = line.at; token < line.end; token++)
        if (token->symbol->macro)
            inherit_names(tested, token->symbol->macro->branch);
    if (word == W_IFDEF || word == W_IFNDEF) {
        if (line.at < line.end && line.at->symbol->is_name)
            return test_defined(pp, line.at->symbol, tested) == (word == W_IFDEF);
        tk_pp_bad_directive(pp, directive, "a macro's name must follow");
        return false;
    }
    tk_tokens expanded = {0};
    bool holds =
        tk_pp_expand(pp, line, &expanded) && calculate(pp, directive, tk_phrase_of(&expanded), tested);
    TK_DISCARD(pp->unit->workspace, &expanded);
    return holds;
}

/* ---- Branches ---- */

static bool starts_directive(const tk_token *token) {
    return (token->flags & TOKEN_STARTS_LINE) && token->symbol->word == '#';
}

/* Whether the token at the start of `rest`, which follows another, is being declared or is the vendor's. */
static bool is_worth_noting(tk_phrase rest) {
    int before = rest.at[-1].symbol->word, word = tk_phrase_word(rest, 0);
    if (word == W_INCLUDE && before == '#' && tk_phrase_word(rest, 1) == W_STRING)
        return !tk_vendor_owns_header(rest.at[1].symbol->text + 1);
    return tk_word_is_vendor_macro(word) ||
           (word == W_NAME && (before == W_DEFINE || before == W_STRUCT || before == W_CLASS ||
                               tk_phrase_word(rest, 1) == '='));
}

/* Moves to the '#' of the directive that ends the branch. */
static void skip_branch(tk_preprocessor *pp, const tk_branch *branch) {
    tk_phrase *rest = &current_file(pp)->rest;
    for (size_t depth = 0; rest->at < rest->end; rest->at++) {
        int word = starts_directive(rest->at) ? tk_phrase_word(*rest, 1) : W_END;
        if (depth == 0 && (word == W_ELIF || word == W_ELSE || word == W_ENDIF))
            return;
        depth += word == W_IF || word == W_IFDEF || word == W_IFNDEF;
        depth -= word == W_ENDIF;
        tk_symbol *symbol = rest->at->symbol;
        if (branch && !symbol->skipped_in && is_worth_noting(*rest) && tk_unit_touch(pp->unit, symbol))
            symbol->skipped_in = branch;
    }
}

/* The X of "#ifndef X" or "#if !defined(X)" when "#define X" follows: a guard, or a default for X. */
static const tk_symbol *guarded_name(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    if (directive->symbol->word == W_IF && tk_phrase_accept(&line, '!') &&
        tk_phrase_accept(&line, W_DEFINED)) {
        if (tk_phrase_word(line, 2) == ')' && tk_phrase_length(line) == 3)
            line = (tk_phrase){line.at + 1, line.end - 1};
    } else if (directive->symbol->word != W_IFNDEF) {
        return NULL;
    }
    tk_phrase next = current_file(pp)->rest;
    bool defines = tk_phrase_length(line) == 1 && tk_phrase_word(next, 1) == W_DEFINE &&
                   tk_phrase_word(next, 2) != W_END;
    return defines && next.at[2].symbol == line.at->symbol ? line.at->symbol : NULL;
}

static void choose_branch(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    tk_conditional *open = &pp->conditionals.items[pp->conditionals.count - 1];
    bool holds = !open->taken && evaluate(pp, directive, line, &open->tested);
    if (guarded_name(pp, directive, line))
        open->tested.name_count = 0;

    open->tested.location = directive->location;
    if (pp->unit->every_branch)
        open->tested.digest =
            tk_phrase_digest(open->tested.digest + (open->around ? open->around->digest : 0),
                             (tk_phrase){directive, line.end});
    const tk_branch *branch =
        open->tested.name_count ? tk_unit_copy(pp->unit, &open->tested, 1, sizeof open->tested) : NULL;
    if (branch && pp->unit->every_branch)
        holds = true;
    else
        open->taken |= holds;

    if (holds) {
        pp->mark.branch = branch ? branch : open->around;
        tk_pp_update_mark(pp);
    } else {
        skip_branch(pp, branch);
    }
}

static void open_conditional(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    if (pp->conditionals.count - current_file(pp)->conditionals == TK_SOURCE_MAX_NESTING) {
        tk_unit_refuse(pp->unit, directive->location, "conditionals are nested", TK_SOURCE_MAX_NESTING,
                       "deep");
        return;
    }
    bool starts_file = directive == current_file(pp)->file->tokens.items + 1;
    tk_conditional opened = {.directive = directive,
                             .guard = starts_file ? guarded_name(pp, directive, line) : NULL,
                             .around = pp->mark.branch};
    if (TK_APPEND(pp->unit->workspace, &pp->conditionals, opened))
        choose_branch(pp, directive, line);
}

void tk_pp_conditional(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    int word = directive->symbol->word;
    tk_open_file *file = current_file(pp);
    if (word == W_IF || word == W_IFDEF || word == W_IFNDEF) {
        open_conditional(pp, directive, line);
        return;
    }
    if (pp->conditionals.count == file->conditionals) {
        tk_pp_bad_directive(pp, directive, "no #if is open here");
        return;
    }
    tk_conditional *open = &pp->conditionals.items[pp->conditionals.count - 1];
    if (word == W_ENDIF) {
        if (open->guard && file->rest.at == file->rest.end) {
            file->file->guard = open->guard;
            tk_pp_check_guard(pp, file->file);
        }
        pp->mark.branch = open->around;
        pp->conditionals.count--;
        tk_pp_update_mark(pp);
        return;
    }
    if (open->had_else)
        tk_pp_bad_directive(pp, directive, "this conditional has had its #else");
    open->had_else |= word == W_ELSE;
    open->guard = NULL;
    choose_branch(pp, directive, line);
}
