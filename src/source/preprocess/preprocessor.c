/* The preprocessor's outer loop: files, and the directives in them.
 *
 * It differs from a compiler's in three ways. A missing header is noted and passed over. The vendor's
 * macros count as defined, but stay as they are, for the readers. And a branch that is not taken is still
 * glanced at, so that a message can name the -D that would take it. */
#include "source/preprocess/preprocessor.h"

#include <string.h>

static tk_open_file *current_file(tk_preprocessor *pp) {
    return &pp->files.items[pp->files.count - 1];
}

void tk_pp_bad_directive(tk_preprocessor *pp, const tk_token *token, const char *message) {
    tk_unit_report(pp->unit, (tk_finding){.lint = TK_FINDING(BAD_DIRECTIVE), token->location}, "%s", message);
}

void tk_pp_update_mark(tk_preprocessor *pp) {
    tk_unit *unit = pp->unit;
    pp->mark.token = unit->tokens.count;
    if (unit->marks.count && unit->marks.items[unit->marks.count - 1].token == pp->mark.token)
        unit->marks.count--;
    TK_APPEND(unit->workspace, &unit->marks, pp->mark);
}

tk_phrase tk_pp_take_line(tk_phrase *rest) {
    const tk_token *start = rest->at;
    while (rest->at < rest->end && !(rest->at->flags & TOKEN_STARTS_LINE))
        rest->at++;
    return (tk_phrase){start, rest->at};
}

/* ---- Files ---- */

/* A header copied from another operator's, guard and all, is skipped without a word. */
void tk_pp_check_guard(tk_preprocessor *pp, const tk_file *file) {
    const tk_macro *guard = file->guard->macro;
    if (!guard || guard->location - file->start <= file->length ||
        !tk_unit_step(pp->unit, file->tokens.count))
        return;
    const tk_file *other = tk_file_at(pp->unit->workspace, guard->location);
    bool is_copy = other->length == file->length && memcmp(other->text, file->text, file->length) == 0;
    for (size_t i = 0; !is_copy && other->tokens.count > 2 && other->tokens.items[2].symbol == file->guard &&
                       i < file->tokens.count;
         i++) {
        int word = file->tokens.items[i].symbol->word;
        if (word != W_ARGS_DECL && word != W_BEGIN_DEF)
            continue;
        tk_unit_report(pp->unit,
                       (tk_finding){.lint = TK_FINDING(SHARED_GUARD),
                                    file->tokens.items[2].location,
                                    "give each header a guard of its own"},
                       "%s has the same guard, so this header's %s is skipped after it", other->shown,
                       file->tokens.items[i].symbol->text);
        return;
    }
}

/* Whether the file that includes the root has changed what the root's text means. */
static bool is_lent_macros(const tk_preprocessor *pp, const tk_file *root) {
    for (size_t i = 0; i < root->tokens.count; i++) {
        const tk_macro *macro = root->tokens.items[i].symbol->macro;
        const tk_file *home = macro ? tk_file_at(pp->unit->workspace, macro->location) : NULL;
        if (home && home->shown[0] != '<' && !tk_text_set_has(pp->unit->root_includes, home->path))
            return true;
    }
    return pp->mark.pack != 0;
}

static void enter_file(tk_preprocessor *pp, tk_file *file, tk_location location) {
    tk_unit *unit = pp->unit;
    if (file->once_in == unit->workspace->units)
        return;
    if (file->guard && file->guard->macro) {
        tk_pp_check_guard(pp, file);
        return;
    }
    for (size_t i = 0; pp->files.count > TK_SOURCE_MAX_INCLUDE_DEPTH && i < pp->files.count; i++)
        if (pp->files.items[i].file == file)
            tk_workspace_fail(unit->workspace, TK_LIMIT,
                              "%s: include cycle: %s has no guard, and includes itself",
                              tk_unit_place(unit, location), file->shown);
    if (pp->files.count > TK_SOURCE_MAX_INCLUDE_DEPTH)
        tk_unit_refuse(unit, location, "includes are nested", TK_SOURCE_MAX_INCLUDE_DEPTH, "deep");
    /* Bytes count too, so that huge comments cannot fill the memory for free. */
    if (!tk_unit_ok(unit) || !tk_lex_file(unit->workspace, file) ||
        !tk_unit_spend(unit, TK_MAX(file->tokens.count, file->length / 16), location))
        return;
    if (file->open_comment)
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(UNCLOSED), file->open_comment},
                       "this comment never ends");
    if (file == unit->root && unit->includer) {
        unit->met_root = true;
        unit->lent_macros = is_lent_macros(pp, file);
    }
    TK_APPEND(unit->workspace, &unit->included, file);
    TK_APPEND(unit->workspace, &pp->files,
              (tk_open_file){file, tk_phrase_of(&file->tokens), pp->conditionals.count});
}

static void leave_file(tk_preprocessor *pp) {
    while (pp->conditionals.count > current_file(pp)->conditionals) {
        const tk_conditional *open = &pp->conditionals.items[--pp->conditionals.count];
        tk_pp_bad_directive(pp, open->directive, "this conditional has no #endif");
        pp->mark.branch = open->around;
        tk_pp_update_mark(pp);
    }
    pp->files.count =
        pp->unit->includer && current_file(pp)->file == pp->unit->root ? 0 : pp->files.count - 1;
}

const char *tk_pp_header_name(tk_preprocessor *pp, tk_phrase line) {
    if (tk_phrase_word(line, 0) == W_STRING)
        return tk_unit_format(pp->unit, "%.*s", (int)line.at->symbol->length - 2, line.at->symbol->text + 1);
    if (!tk_phrase_accept(&line, '<'))
        return NULL;
    tk_phrase name = tk_phrase_take_until(pp->unit, &line, ">");
    return tk_phrase_accept(&line, '>') ? tk_phrase_text(pp->unit, name) : NULL;
}

const char *tk_pp_find_header(tk_preprocessor *pp, const char *name) {
    enum { COST_OF_SEARCH = 4096 };
    tk_include include = {name, current_file(pp)->file, pp->unit->root, pp->unit->options};
    return tk_unit_step(pp->unit, COST_OF_SEARCH) ? tk_include_find(pp->unit->workspace, &include) : NULL;
}

static void note_missing(tk_unit *unit, const char *name, tk_location location) {
    if (!tk_vendor_owns_header(name))
        TK_APPEND(unit->workspace, &unit->missing, (tk_missing_header){name, location, unit->tokens.count});
}

static void include(tk_preprocessor *pp, const tk_token *directive, tk_phrase line) {
    tk_unit *unit = pp->unit;
    const char *name = tk_pp_header_name(pp, line);
    if (!name) {
        tk_tokens expanded = {0};
        if (tk_pp_expand(pp, line, &expanded))
            name = tk_pp_header_name(pp, tk_phrase_of(&expanded));
        TK_DISCARD(unit->workspace, &expanded);
    }
    const char *path = name ? tk_pp_find_header(pp, name) : NULL;
    tk_file *file = path ? tk_file_open(unit->workspace, path) : NULL;
    if (file)
        enter_file(pp, file, directive->location);
    else
        note_missing(unit, name ? name : tk_phrase_text(unit, line), directive->location);
}

/* ---- Directives ---- */

static void obey(tk_preprocessor *pp, tk_phrase line) {
    int word = tk_phrase_word(line, 0);
    if (word == W_END)
        return;
    const tk_token *directive = line.at++;
    switch (word) {
    case W_IF:
    case W_IFDEF:
    case W_IFNDEF:
    case W_ELIF:
    case W_ELSE:
    case W_ENDIF: tk_pp_conditional(pp, directive, line); break;
    case W_INCLUDE: include(pp, directive, line); break;
    case W_DEFINE: tk_pp_define(pp, directive, line); break;
    case W_PRAGMA: tk_pp_pragma(pp, line); break;
    case W_UNDEF:
        if (line.at < line.end)
            line.at->symbol->macro = NULL;
        break;
    default: break;
    }
}

bool tk_pp_read(tk_preprocessor *pp, tk_token *token) {
    while (pp->files.count && tk_unit_ok(pp->unit)) {
        tk_phrase *rest = &current_file(pp)->rest;
        if (rest->at == rest->end) {
            leave_file(pp);
            continue;
        }
        *token = *rest->at++;
        if (!(token->flags & TOKEN_STARTS_LINE) || token->symbol->word != '#')
            return true;
        obey(pp, tk_pp_take_line(rest));
    }
    return false;
}

/* ---- The command line ---- */

static void define_given(tk_preprocessor *pp, const char *definition) {
    tk_workspace *workspace = pp->unit->workspace;
    size_t name_length = strcspn(definition, "=");
    const char *text = tk_arena_format(&pp->unit->arena, "%.*s %s", (int)name_length, definition,
                                       definition[name_length] ? definition + name_length + 1 : "1");
    tk_file *file = tk_workspace_got(workspace, text)
                        ? tk_file_from_text(workspace, "<command line>", text, strlen(text))
                        : NULL;
    if (!file || !tk_lex_file(workspace, file))
        return;
    tk_phrase line = tk_phrase_of(&file->tokens);
    if (line.at == line.end || !line.at->symbol->is_name ||
        (line.at->symbol->length != name_length && definition[line.at->symbol->length] != '(')) {
        tk_workspace_fail(workspace, TK_INVALID, "cannot define '%s': write NAME or NAME=VALUE", definition);
        return;
    }
    for (const tk_token *token = line.at + 1; token < line.end; token++)
        pp->enumerators_are_macros |= token->symbol->builtin == BUILTIN_ENUMERATOR;
    tk_pp_define(pp, line.at, line);
}

/* Puts the compiler's own definitions before the file that was just entered. */
static void enter_chip(tk_preprocessor *pp, const tk_platform *chip) {
    tk_workspace *workspace = pp->unit->workspace;
    tk_file **file = &workspace->chip_files[chip->family];
    if (!*file) {
        char text[512];
        tk_chip_directives(chip, text, sizeof text);
        *file = tk_file_from_text(workspace, "<platform>", text, strlen(text));
    }
    if (*file && tk_lex_file(workspace, *file))
        TK_APPEND(workspace, &pp->files, (tk_open_file){*file, tk_phrase_of(&(*file)->tokens), 0});
}

/* The output has just gained a ')'. */
static void obey_pragma_operator(tk_preprocessor *pp) {
    tk_tokens *out = &pp->unit->tokens;
    if (out->count < 4 || out->items[out->count - 4].symbol->word != W_PRAGMA_OPERATOR ||
        out->items[out->count - 2].symbol->word != W_STRING || pp->mark.token > out->count - 4)
        return;
    tk_token string = out->items[out->count - 2];
    out->count -= 4;
    tk_pp_pragma_string(pp, &string);
}

bool tk_preprocess(tk_unit *unit) {
    tk_workspace *workspace = unit->workspace;
    tk_preprocessor pp = {.unit = unit};
    tk_pp_update_mark(&pp);
    for (size_t i = 0; i < unit->options->define_count; i++)
        define_given(&pp, unit->options->defines[i]);
    tk_file *first = unit->includer ? unit->includer : unit->root;
    enter_file(&pp, first, first->start);
    if (unit->options->platform)
        enter_chip(&pp, unit->options->platform);

    for (tk_token token; tk_pp_next(&pp, &token) && TK_APPEND(workspace, &unit->tokens, token);)
        if (token.symbol->word == ')')
            obey_pragma_operator(&pp);
    if (!unit->includer)
        tk_pp_finish_packs(&pp);

    TK_DISCARD(workspace, &pp.files);
    TK_DISCARD(workspace, &pp.conditionals);
    TK_DISCARD(workspace, &pp.pending);
    TK_DISCARD(workspace, &pp.packs);
    return tk_unit_ok(unit);
}

bool tk_expand_name(tk_unit *unit, tk_token name, tk_tokens *out) {
    tk_preprocessor pp = {.unit = unit};
    bool ok = tk_pp_expand(&pp, (tk_phrase){&name, &name + 1}, out);
    TK_DISCARD(unit->workspace, &pp.pending);
    return ok;
}
