/* ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL.
 *
 * The vendor's enumerator searches the text for entries and ignores what lies between them, so shipped
 * headers have slips that C++ would refuse. Those are reported, and read as the enumerator reads them. */
#include <string.h>

#include "source/read/reader.h"

typedef struct template_reader {
    tk_reader *reader;
    tk_unit *unit;
    tk_scope *scope;
    tk_verdict *verdict;
    const char *op;
    bool has_other_op;
    bool in_selections; /* which only the enumerator reads, and no compiler */
    TK_ARRAY(tk_selection) selections;
    TK_ARRAY(const tk_branch *) branches; /* of each selection */

    /* The selection that is being read. */
    bool is_open;
    tk_selection selection;
    TK_ARRAY(tk_choice) choices;
    const char *properties[W_STRUCT_SEL - W_KERNEL_TYPE_SEL + 1]; /* as written */
} template_reader;

static tk_finding slip(const template_reader *in, const tk_lint *lint, const tk_token *token,
                       const char *note) {
    return (tk_finding){lint, token->location, note, NULL, in->in_selections};
}

static tk_finding fault(const template_reader *in, const tk_lint *lint, const tk_token *token,
                        const char *note) {
    return (tk_finding){lint, token->location, note, .verdict = in->verdict};
}

static bool is_entry(int word) {
    return word >= W_UINT_DECL && word <= W_STRUCT_SEL;
}

/* ---- Lists ---- */

static void skip_stranger(template_reader *in, tk_phrase *list) {
    const tk_token *token = list->at;
    tk_phrase inside;
    int word = token->symbol->word;
    if (word == W_NAME) {
        tk_unit_report_cause(in->unit, (tk_cause){"unknown macro", token, true}, "the template", in->verdict);
        tk_phrase_take_until(in->unit, list, ",");
    } else if (word == '(' && tk_phrase_take_group(in->unit, list, '(', &inside)) {
        tk_unit_report(in->unit, fault(in, TK_FINDING(MISSING_WRAPPER), token, NULL),
                       "these parentheses have no macro's name before them");
    } else {
        tk_unit_report(in->unit,
                       word == ',' || word == ';' ? slip(in, TK_FINDING(STRAY_TOKEN), token, NULL)
                                                  : fault(in, TK_FINDING(STRAY_TOKEN), token, NULL),
                       "'%s' does not belong here", token->symbol->text);
        list->at++;
    }
}

/* Takes the next macro of a list, with its comma. */
static bool take_item(template_reader *in, tk_phrase *list, tk_entry *entry) {
    while (list->at < list->end && tk_unit_ok(in->unit)) {
        int word = tk_phrase_word(*list, 0);
        tk_phrase rest = {list->at + 1, list->end};
        *entry = (tk_entry){list->at, .scope = in->scope, .verdict = in->verdict};
        if (!(is_entry(word) || word == W_ARGS_SEL) ||
            !tk_phrase_take_group(in->unit, &rest, '(', &entry->arguments)) {
            skip_stranger(in, list);
            if (word != ',')
                tk_phrase_accept(list, ',');
            continue;
        }
        if (!tk_phrase_accept(&rest, ',') && tk_word_is_vendor_macro(tk_phrase_word(rest, 0)))
            tk_unit_report(in->unit,
                           slip(in, TK_FINDING(MISSING_COMMA), rest.at - 1,
                                "the vendor's enumerator lets this pass, but C++ does not"),
                           "a comma is missing after this %s", entry->macro->symbol->text);
        *list = rest;
        return true;
    }
    return false;
}

/* ---- Declarations ---- */

static void read_declaration(template_reader *in, tk_entry entry) {
    int word = entry.macro->symbol->word;
    if (word >= W_UINT_SEL) {
        bool is_readable = word > W_UINT_SEL && word <= W_SHARED_KERNEL_TYPE_SEL;
        tk_finding finding = fault(in, TK_FINDING(MISPLACED_MACRO), entry.macro, "use a _DECL macro here");
        finding.verdict = is_readable ? NULL : finding.verdict;
        tk_unit_report(in->unit, finding, "%s belongs in a selection", entry.macro->symbol->text);
        if (!is_readable)
            return;
    }
    tk_param param;
    if (tk_read_param(in->unit, entry, &param))
        TK_APPEND(in->unit->workspace, &in->reader->params, param);
}

static void read_declarations(template_reader *in, const tk_site *site, tk_phrase list) {
    in->scope = site->scope;
    if (!(in->op = tk_take_raw_name(in->unit, &list)))
        tk_unit_report(in->unit, fault(in, TK_FINDING(BAD_NAME), site->token, NULL),
                       "%s must start with the operator's name", site->token->symbol->text);
    for (tk_entry entry; take_item(in, &list, &entry);)
        read_declaration(in, entry);
    if (in->verdict->status != TK_OK)
        in->reader->params.count = 0;
}

/* ---- Selections ---- */

static void close_selection(template_reader *in) {
    if (!in->is_open)
        return;
    in->selection.choice_count = in->choices.count;
    in->selection.choices = tk_unit_copy(in->unit, in->choices.items, in->choices.count, sizeof(tk_choice));
    TK_APPEND(in->unit->workspace, &in->selections, in->selection);
    in->is_open = false;
}

static void open_selection(template_reader *in, const tk_token *token) {
    close_selection(in);
    in->is_open = true;
    TK_APPEND(in->unit->workspace, &in->branches, tk_unit_mark_at(in->unit, token).branch);
    in->selection = (tk_selection){.position = tk_unit_position(in->unit, token)};
    in->choices.count = 0;
    memset(in->properties, 0, sizeof in->properties);
}

static void check_kind(template_reader *in, const tk_param *chosen, const tk_token *macro) {
    for (size_t i = 0; i < TK_MIN(in->reader->params.count, TK_TEMPLATE_MAX_PARAMS); i++) {
        const tk_param *declared = &in->reader->params.items[i];
        if (declared->kind == chosen->kind || strcmp(declared->name, chosen->name) != 0)
            continue;
        const char *note =
            tk_unit_format(in->unit, "use %s", in->unit->workspace->words[W_UINT_SEL + declared->kind]->text);
        tk_unit_report(in->unit, fault(in, TK_FINDING(KIND_MISMATCH), macro, note),
                       "%s is declared as %s, but selected as %s", chosen->name,
                       tk_param_kind_name(declared->kind), tk_param_kind_name(chosen->kind));
    }
}

/* Saying the same thing twice, as nested macros tend to, does no harm. */
static void read_property(template_reader *in, tk_entry entry) {
    const char **earlier = &in->properties[entry.macro->symbol->word - W_KERNEL_TYPE_SEL];
    const char *text = tk_phrase_text(in->unit, entry.arguments);
    if (*earlier && strcmp(*earlier, text) != 0)
        tk_unit_report(in->unit, fault(in, TK_FINDING(DUPLICATE_PARAM), entry.macro, NULL),
                       "this selection already has %s(%s)", entry.macro->symbol->text, *earlier);
    *earlier = text;
    tk_read_property(in->unit, entry, &in->selection);
}

static void read_choice(template_reader *in, tk_entry entry) {
    const tk_symbol *macro = entry.macro->symbol;
    if (macro->word >= W_KERNEL_TYPE_SEL) {
        read_property(in, entry);
        return;
    }
    if (macro->word < W_UINT_SEL) {
        const tk_symbol *wanted = in->unit->workspace->words[macro->word - W_UINT_DECL + W_UINT_SEL];
        tk_unit_report(in->unit,
                       slip(in, TK_FINDING(MISPLACED_MACRO), entry.macro,
                            tk_unit_format(in->unit, "use %s", wanted->text)),
                       "%s belongs in the declaration, not in a selection", macro->text);
    }
    tk_param chosen;
    if (!tk_read_param(in->unit, entry, &chosen))
        return;
    check_kind(in, &chosen, entry.macro);
    TK_APPEND(in->unit->workspace, &in->choices, (tk_choice){chosen.name, chosen.list, chosen.position});
}

static void read_selections(template_reader *in, tk_phrase list, bool is_wrapped) {
    bool reported = false;
    for (tk_entry entry; take_item(in, &list, &entry);) {
        bool starts_selection = entry.macro->symbol->word == W_ARGS_SEL;
        if (starts_selection == is_wrapped && !reported)
            tk_unit_report(in->unit, slip(in, TK_FINDING(MISSING_WRAPPER), entry.macro, NULL), "%s",
                           is_wrapped ? "this selection lies inside another: a ')' is missing before it"
                                      : "this has no ASCENDC_TPL_ARGS_SEL(...) around it");
        reported = starts_selection == is_wrapped;
        if (starts_selection || !in->is_open)
            open_selection(in, entry.macro);
        if (!starts_selection) {
            read_choice(in, entry);
        } else if (tk_unit_enter(in->unit, entry.macro->location)) {
            read_selections(in, entry.arguments, true);
            tk_unit_leave(in->unit);
        }
    }
}

/* ---- The whole ---- */

typedef struct outer_macro {
    const tk_site *site;
    tk_phrase list;
} outer_macro;

/* The vendor's build takes the first. One that is for another operator has merely come along with a header.
 */
static void report_second(template_reader *in, const outer_macro *first, const outer_macro *second) {
    const tk_token *earlier = first->site->token, *token = second->site->token;
    if (earlier->location == token->location)
        return;
    const char *name = token->symbol->text, *place = tk_unit_place(in->unit, earlier->location);
    in->reader->has_second_template = true;
    if (token->symbol->word == W_ARGS_DECL)
        in->has_other_op = tk_phrase_word(first->list, 0) && tk_phrase_word(second->list, 0) &&
                           first->list.at->symbol != second->list.at->symbol;
    if (in->has_other_op)
        return;
    if (tk_unit_has_both(in->unit, earlier, token)) {
        if (first->site->scope == second->site->scope)
            tk_unit_report(in->unit, slip(in, TK_FINDING(REPEATED_TEMPLATE), token, NULL),
                           "this %s is ignored, because there is one at %s", name, place);
        return;
    }
    const char *branch = tk_unit_explain_branch(in->unit, tk_unit_mark_at(in->unit, token).branch);
    tk_unit_report(
        in->unit,
        fault(in, TK_FINDING(UNRESOLVED), token, tk_unit_format(in->unit, "this one is in %s", branch)),
        "cannot choose between this %s and the one at %s", name, place);
}

static void take_outer(template_reader *in, const tk_site *site, outer_macro *first,
                       const tk_token **covered) {
    tk_phrase rest = tk_unit_after(in->unit, site->token), list;
    bool is_closed = tk_phrase_take_group(in->unit, &rest, '(', &list);
    *covered = is_closed ? rest.at : rest.end;
    if (!is_closed)
        tk_unit_report(in->unit, fault(in, TK_FINDING(UNCLOSED), site->token, NULL),
                       "the arguments of %s never end", site->token->symbol->text);
    outer_macro found = {site, is_closed ? list : (tk_phrase){0}};
    if (first->site)
        report_second(in, first, &found);
    else
        *first = found;
}

static void find_outer_macros(template_reader *in, outer_macro *declaration, outer_macro *selection) {
    const tk_token *covered = in->unit->tokens.items;
    TK_EACH_SITE(site, in->unit) {
        int word = tk_site_word(site);
        if (site->token < covered || word < W_UINT_DECL || word > W_SEL)
            continue;
        if (word == W_ARGS_DECL || word == W_SEL) {
            take_outer(in, site, word == W_SEL ? selection : declaration, &covered);
            continue;
        }
        int wrapper = word < W_UINT_SEL ? W_ARGS_DECL : W_SEL;
        tk_unit_report(in->unit, fault(in, TK_FINDING(MISSING_WRAPPER), site->token, NULL),
                       "this %s has no %s(...) around it", site->token->symbol->text,
                       in->unit->workspace->words[wrapper]->text);
        tk_phrase rest = {site->token, tk_unit_after(in->unit, site->token).end};
        covered = tk_phrase_take_until(in->unit, &rest, ";").end;
    }
}

static void build(template_reader *in, const tk_site *site) {
    tk_template_desc desc = {.name = in->op,
                             .params = in->reader->params.items,
                             .param_count = in->reader->params.count,
                             .selections = in->selections.items,
                             .selection_count = in->selections.count,
                             .position = tk_unit_position(in->unit, site->token)};
    if (tk_unit_ok(in->unit))
        tk_build_template(in->reader, &desc, in->branches.items, site->token->location);
}

static bool is_host_file(const tk_unit *unit) {
    size_t length;
    return tk_path_side(unit->root->path, &length) == SIDE_HOST && !tk_path_is_header(unit->root->path);
}

/* Half a template is a fault only where nothing may hold the other half. */
static void report_half(template_reader *in, const tk_site *present, int absent) {
    const char *excuse = tk_unit_excuse_macro(in->unit, absent);
    if (!excuse && in->reader->is_fragment && absent == W_ARGS_DECL)
        excuse = "it may be in a file that includes this one";
    if (!excuse && absent == W_SEL && is_host_file(in->unit))
        excuse = "the host can do without; name the kernel file to see the keys";
    tk_unit_report(
        in->unit,
        fault(in, excuse ? TK_FINDING(UNRESOLVED) : TK_FINDING(EMPTY_TEMPLATE), present->token, excuse),
        "this %s has no %s", present->token->symbol->text, in->unit->workspace->words[absent]->text);
}

static void conclude(template_reader *in, const tk_site *declaration, const tk_site *selection) {
    bool all_are_hidden = in->selections.count == 0 && in->unit->workspace->words[W_ARGS_SEL]->skipped_in;
    if (!declaration && !selection)
        *in->verdict = tk_unit_absence(in->unit, "template", W_ARGS_DECL);
    else if (!declaration)
        report_half(in, selection, W_ARGS_DECL);
    else if (!selection || all_are_hidden)
        report_half(in, declaration, selection ? W_ARGS_SEL : W_SEL);
    else
        build(in, declaration);
}

void tk_read_template(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    template_reader in = {.reader = reader, .unit = unit, .verdict = &reader->source->template_verdict};
    outer_macro declaration = {0}, selection = {0};
    find_outer_macros(&in, &declaration, &selection);
    reader->source->declares_template = declaration.site || selection.site;
    if (declaration.list.at)
        read_declarations(&in, declaration.site, declaration.list);
    if (selection.site) {
        in.scope = selection.site->scope;
        in.in_selections = true;
        read_selections(&in, selection.list, false);
        close_selection(&in);
        reader->source->selects_nothing = in.selections.count == 0 && !tk_unit_excuse_macro(unit, W_ARGS_SEL);
    }

    if (in.verdict->status == TK_OK)
        conclude(&in, declaration.site, selection.site);
    TK_DISCARD(unit->workspace, &in.selections);
    TK_DISCARD(unit->workspace, &in.branches);
    TK_DISCARD(unit->workspace, &in.choices);
}
