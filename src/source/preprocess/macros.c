/* Defining and expanding macros.
 *
 * An expansion is pushed back in front of the input, above a marker. The macro is switched off until the
 * marker has been read, and its name, if met before then, is never expanded.
 *
 * The words from a function macro, and all tokens from one that stands for a value, are located where the
 * macro is used. The latter also carry its name, which is how a value is later shown as its author wrote it.
 */
#include <string.h>

#include "source/preprocess/preprocessor.h"

/* ---- Defining ---- */

static bool read_params(tk_preprocessor *pp, tk_macro *macro, tk_phrase list) {
    macro->params = tk_unit_alloc(pp->unit, tk_phrase_length(list) / 2 + 1, sizeof *macro->params);
    while (macro->params && list.at < list.end) {
        const tk_symbol *name = list.at->symbol->is_name ? list.at++->symbol : NULL;
        macro->is_variadic = tk_phrase_accept(&list, W_ELLIPSIS);
        if (!name && !macro->is_variadic)
            return false;
        macro->params[macro->param_count++] = name ? name : pp->unit->workspace->words[W_VA_ARGS];
        if (list.at < list.end && (macro->is_variadic || !tk_phrase_accept(&list, ',')))
            return false;
    }

    return macro->params != NULL;
}

static bool stands_for_value(tk_unit *unit, tk_phrase body) {
    for (const tk_token *token = body.at; token < body.end; token++)
        if (tk_word_is_vendor_macro(token->symbol->word))
            return false;
    tk_phrase_take_until(unit, &body, ",;");
    return body.at == body.end;
}

void tk_pp_define(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    if (line.at == line.end || !line.at->symbol->is_name) {
        tk_pp_bad_directive(pp, directive, "a macro's name must follow");
        return;
    }
    tk_symbol *name = line.at++->symbol;
    /* Test rigs replace the vendor's macros, but it is their meaning on the device that we read. */
    if (tk_word_is_vendor_macro(name->word) || name->word == W_GLOBAL)
        return;

    /* Kernels write "#ifndef FORMAT_ND, #define FORMAT_ND" for the rigs too, and a real build never gets
     * there. */
    if (name->builtin == BUILTIN_ENUMERATOR && line.at == line.end)
        return;

    tk_macro macro = {.is_function = tk_phrase_word(line, 0) == '(' && !(line.at->flags & TOKEN_AFTER_SPACE)};
    tk_phrase params;
    if (macro.is_function &&
        !(tk_phrase_take_group(pp->unit, &line, '(', &params) && read_params(pp, &macro, params))) {
        tk_pp_bad_directive(pp, directive, "cannot read this macro's parameters");
        return;
    }
    macro.body = line;
    macro.location = directive->location;
    macro.branch = pp->mark.branch;
    macro.is_value = !macro.is_function && stands_for_value(pp->unit, line);
    if (tk_unit_touch(pp->unit, name))
        name->macro = tk_unit_copy(pp->unit, &macro, 1, sizeof macro);
}

/* ---- Input ---- */

static bool next_unexpanded(tk_preprocessor *pp, tk_token *token) {
    while (pp->pending.count > pp->floor) {
        *token = pp->pending.items[--pp->pending.count];
        if (!(token->flags & TOKEN_ENDS_MACRO)) {
            token->flags |= token->symbol->expanding ? TOKEN_FINAL : 0;
            return tk_unit_ok(pp->unit);
        }
        token->symbol->expanding = false;
    }
    return !pp->apart && tk_pp_read(pp, token);
}

static bool push_back(tk_preprocessor *pp, tk_phrase span) {
    while (span.end > span.at)
        if (!TK_APPEND(pp->unit->workspace, &pp->pending, *--span.end))
            return false;
    return true;
}

/* ---- One use of a macro ---- */

typedef struct argument {
    size_t start, end; /* in `written` */
    size_t expanded_start, expanded_end;
    bool is_expanded;
} argument;

typedef struct call {
    tk_preprocessor *pp;
    tk_token name;
    const tk_macro *macro;
    tk_tokens written, expanded, result;
    TK_ARRAY(argument) arguments;
} call;

static tk_phrase part_of(const tk_tokens *tokens, size_t start, size_t end) {
    return start < end ? (tk_phrase){tokens->items + start, tokens->items + end} : (tk_phrase){0};
}

/* Reads from after the '(' through the ')'. */
static bool read_arguments(call *use) {
    tk_unit *unit = use->pp->unit;
    size_t depth = 0, start = 0;
    for (tk_token token; next_unexpanded(use->pp, &token);) {
        int word = token.symbol->word;
        bool is_rest = use->macro->is_variadic && use->arguments.count + 1 == use->macro->param_count;
        if (depth == 0 && (word == ')' || (word == ',' && !is_rest))) {
            if (!TK_APPEND(unit->workspace, &use->arguments, (argument){.start = start, use->written.count}))
                return false;
            if (word == ')')
                return true;
            start = use->written.count;
            continue;
        }
        depth += (size_t)((word == '(') - (word == ')'));
        if (!TK_APPEND(unit->workspace, &use->written, token))
            return false;
    }
    tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(UNCLOSED), use->name.location},
                   "the arguments of %s never end", use->name.symbol->text);
    return false;
}

/* The argument that a token of the body stands for, or NULL. One that was left out is empty. */
static argument *argument_for(call *use, const tk_token *token) {
    for (size_t i = 0; i < use->macro->param_count; i++)
        if (use->macro->params[i] == token->symbol)
            return &use->arguments.items[i];
    return NULL;
}

static bool emit(call *use, tk_phrase span) {
    tk_unit *unit = use->pp->unit;
    if (!tk_unit_spend(unit, tk_phrase_length(span), use->name.location))
        return false;
    for (; span.at < span.end; span.at++)
        if (!TK_APPEND(unit->workspace, &use->result, *span.at))
            return false;
    return true;
}

static bool emit_own(call *use, tk_token token) {
    if (!token.symbol)
        return false;
    bool is_punctuation = token.symbol->word < W_NAME;
    if (use->macro->is_value || use->name.origin || (use->macro->is_function && !is_punctuation))
        token.location = use->name.location;
    token.origin = use->name.origin ? use->name.origin : use->macro->is_value ? use->name.symbol->id : 0;
    return emit(use, (tk_phrase){&token, &token + 1});
}

static bool emit_expanded(call *use, argument *given) {
    if (!given->is_expanded) {
        given->expanded_start = use->expanded.count;
        if (!tk_pp_expand(use->pp, part_of(&use->written, given->start, given->end), &use->expanded))
            return false;
        given->expanded_end = use->expanded.count;
        given->is_expanded = true;
    }
    return emit(use, part_of(&use->expanded, given->expanded_start, given->expanded_end));
}

/* Made text is charged as tokens, since a few lines can double it without end. */
static char *room_for_text(call *use, size_t size) {
    tk_unit *unit = use->pp->unit;
    return tk_unit_spend(unit, size / 4, use->name.location) ? tk_unit_alloc(unit, size, 1) : NULL;
}

static bool emit_string(call *use, const argument *given) {
    tk_phrase span = part_of(&use->written, given->start, given->end);
    size_t size = 3;
    for (const tk_token *token = span.at; token < span.end; token++)
        size += 2 * (size_t)token->symbol->length + 1;
    char *text = room_for_text(use, size), *end = text;
    if (!text)
        return false;
    *end++ = '"';
    for (const tk_token *token = span.at; token < span.end; token++) {
        if (token > span.at && (token->flags & TOKEN_AFTER_SPACE))
            *end++ = ' ';
        for (const char *c = token->symbol->text; *c; *end++ = *c++)
            if (*c == '"' || *c == '\\')
                *end++ = '\\';
    }
    *end++ = '"';
    tk_workspace *workspace = use->pp->unit->workspace;
    return emit_own(
        use, (tk_token){.symbol = tk_workspace_intern(workspace, text, (size_t)(end - text), W_STRING)});
}

/* Joins the tokens on either side of `seam`. Two that make no single token stay as they are. */
static bool paste(call *use, size_t seam) {
    tk_token *left = &use->result.items[seam - 1], *right = left + 1;
    size_t length = (size_t)left->symbol->length + right->symbol->length;
    char *text = room_for_text(use, length + 1);
    if (!text)
        return false;
    memcpy(mempcpy(text, left->symbol->text, left->symbol->length), right->symbol->text,
           right->symbol->length);
    tk_symbol *joined = tk_lex_symbol(use->pp->unit->workspace, text, length);
    if (joined) {
        left->symbol = joined;
        left->flags &= ~(unsigned)TOKEN_FINAL;
        memmove(right, right + 1, (--use->result.count - seam) * sizeof *right);
    }
    return tk_unit_ok(use->pp->unit);
}

static bool substitute(call *use, tk_phrase body);

static bool has_variable_arguments(const call *use) {
    const argument *last = &use->arguments.items[use->macro->param_count - 1];
    return last->start < last->end;
}

static bool emit_optional(call *use, tk_phrase body) {
    if (!tk_unit_enter(use->pp->unit, use->name.location))
        return false;
    bool ok = substitute(use, body);
    tk_unit_leave(use->pp->unit);
    return ok;
}

/* Emits the next thing in the body: a token, a parameter, "#parameter" or __VA_OPT__(...). */
static bool emit_operand(call *use, tk_phrase *body, bool after_paste) {
    const tk_token *token = body->at++;
    argument *given = argument_for(use, token);
    if (given && (after_paste || tk_phrase_word(*body, 0) == W_PASTE))
        return emit(use, part_of(&use->written, given->start, given->end));
    if (given)
        return emit_expanded(use, given);
    if (token->symbol->word == '#' && body->at < body->end && argument_for(use, body->at))
        return emit_string(use, argument_for(use, body->at++));
    tk_phrase optional;
    if (token->symbol->word == W_VA_OPT && use->macro->is_variadic &&
        tk_phrase_take_group(use->pp->unit, body, '(', &optional))
        return !has_variable_arguments(use) || emit_optional(use, optional);
    return emit_own(use, *token);
}

/* GNU's ", ##__VA_ARGS__", in which the comma goes if there are none. */
static bool is_optional_comma(call *use, tk_phrase body) {
    return use->macro->is_variadic && tk_phrase_word(body, 0) == ',' && tk_phrase_word(body, 1) == W_PASTE &&
           tk_phrase_word(body, 2) != W_END &&
           body.at[2].symbol == use->macro->params[use->macro->param_count - 1];
}

/* What replaces a token has the space before it, which shows if it is later made a string. */
static void take_spacing(tk_token *replacement, const tk_token *replaced) {
    replacement->flags = (replacement->flags & TOKEN_FINAL) | (replaced->flags & TOKEN_AFTER_SPACE);
}

static bool substitute(call *use, tk_phrase body) {
    tk_unit *unit = use->pp->unit;
    if (!tk_unit_step(unit, tk_phrase_length(body) * (1 + use->macro->param_count / 8)))
        return false;
    bool ok = true;
    for (size_t left_start = use->result.count; ok && body.at < body.end;) {
        if (is_optional_comma(use, body)) {
            ok = !has_variable_arguments(use) || emit_own(use, *body.at);
            body.at += 2;
            continue;
        }
        size_t seam = use->result.count;
        bool pastes = tk_phrase_length(body) > 1 && tk_phrase_accept(&body, W_PASTE);
        left_start = pastes ? left_start : seam;
        const tk_token *written = body.at;
        ok = emit_operand(use, &body, pastes);
        if (seam < use->result.count)
            take_spacing(&use->result.items[seam], written);
        if (ok && left_start < seam && seam < use->result.count)
            ok = paste(use, seam);
    }
    return ok;
}

static void expand(tk_preprocessor *pp, tk_token name, const tk_macro *macro) {
    tk_workspace *workspace = pp->unit->workspace;
    call use = {.pp = pp, .name = name, .macro = macro};
    bool ok = !use.macro->is_function || read_arguments(&use);
    while (ok && use.arguments.count < use.macro->param_count)
        ok = TK_APPEND(workspace, &use.arguments, (argument){0});
    if (ok && substitute(&use, use.macro->body) && use.result.count) {
        tk_token marker = {name.symbol, .flags = TOKEN_ENDS_MACRO};
        take_spacing(use.result.items, &name);
        name.symbol->expanding =
            TK_APPEND(workspace, &pp->pending, marker) && push_back(pp, tk_phrase_of(&use.result));
    }
    TK_DISCARD(workspace, &use.written);
    TK_DISCARD(workspace, &use.expanded);
    TK_DISCARD(workspace, &use.result);
    TK_DISCARD(workspace, &use.arguments);
}

/* ---- Output ---- */

static bool accept_parenthesis(tk_preprocessor *pp) {
    tk_token next;
    if (!next_unexpanded(pp, &next))
        return false;
    if (next.symbol->word != '(')
        push_back(pp, (tk_phrase){&next, &next + 1});
    return next.symbol->word == '(';
}

/* Looking for the parenthesis obeys directives, and one of them may undefine the macro. */
static bool try_expanding(tk_preprocessor *pp, tk_token name) {
    const tk_macro *macro = name.symbol->macro;
    if (macro->is_function && !accept_parenthesis(pp))
        return false;
    expand(pp, name, macro);
    return true;
}

bool tk_pp_next(tk_preprocessor *pp, tk_token *token) {
    while (next_unexpanded(pp, token))
        if (!token->symbol->macro || (token->flags & TOKEN_FINAL) || !try_expanding(pp, *token))
            return true;
    return false;
}

/* Copies the name after `defined`, which is not to be expanded even where a macro has produced both. */
static void keep_defined_operand(tk_preprocessor *pp, tk_tokens *out) {
    tk_token token;
    do {
        if (!next_unexpanded(pp, &token))
            return;
        token.flags |= TOKEN_FINAL;
    } while (TK_APPEND(pp->unit->workspace, out, token) && token.symbol->word == '(');
}

bool tk_pp_expand(tk_preprocessor *pp, tk_phrase span, tk_tokens *out) {
    tk_unit *unit = pp->unit;
    if (span.at == span.end)
        return true;
    if (!tk_unit_spend(unit, tk_phrase_length(span), span.at->location) ||
        !tk_unit_enter(unit, span.at->location))
        return false;
    size_t floor = pp->floor;
    bool apart = pp->apart;
    pp->floor = pp->pending.count;
    pp->apart = true;
    push_back(pp, span);
    for (tk_token token; tk_pp_next(pp, &token) && TK_APPEND(unit->workspace, out, token);)
        if (token.symbol->word == W_DEFINED)
            keep_defined_operand(pp, out);
    pp->floor = floor;
    pp->apart = apart;
    tk_unit_leave(unit);
    return tk_unit_ok(unit);
}
