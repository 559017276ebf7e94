/* The host's side: the values that it encodes, and the constant keys that it sets. */
#include <inttypes.h>
#include <string.h>

#include "source/read/reader.h"

/* Takes one argument as C++ does, to which the comma of f<a, b>(x) separates nothing. */
static tk_phrase take_argument(tk_unit *unit, tk_phrase *list) {
    const tk_token *start = list->at;
    for (tk_phrase_take_until(unit, list, ",<"); tk_phrase_word(*list, 0) == '<';
         tk_phrase_take_until(unit, list, ",<")) {
        tk_phrase rest = *list;
        int next = tk_phrase_take_angles(unit, &rest) ? tk_phrase_word(rest, 0) : W_OTHER;
        list->at = next == '(' || next == '{' || next == W_SCOPE || next == ',' || next == W_END
                       ? rest.at
                       : list->at + 1;
    }
    return (tk_phrase){start, list->at};
}

/* The variable that an argument passes, through any cast or member access; NULL for anything else. */
static const tk_token *variable_of(tk_phrase argument) {
    for (const tk_token *token = argument.at; token < argument.end; token++)
        if (token->symbol->word == '?' || token->symbol->word == ',')
            return NULL;
    while (argument.end > argument.at && argument.end[-1].symbol->word == ')')
        argument.end--;
    return argument.end > argument.at && argument.end[-1].symbol->word == W_NAME ? argument.end - 1 : NULL;
}

static bool selects(const tk_selection *selection, const tk_value *values) {
    for (size_t i = 0; i < selection->choice_count; i++)
        if (!values[i].cause.what && !tk_list_has(&selection->choices[i].list, values[i].bits))
            return false;
    return true;
}

static void lint_values(tk_reader *reader, const tk_site *site, const tk_phrase *arguments) {
    tk_unit *unit = reader->unit;
    tk_value values[TK_TEMPLATE_MAX_PARAMS];
    char buffer[512];
    tk_text constants = tk_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < reader->params.count; i++) {
        const tk_param *param = &reader->params.items[i];
        values[i] = tk_whole_constant(unit, site->scope, arguments[i]);
        if (values[i].cause.what)
            continue;
        bool takes_any = param->binding != TK_UNBOUND && param->list.value_count == 0;
        if (!takes_any && !tk_list_has(&param->list, values[i].bits)) {
            tk_unit_report(unit,
                           (tk_finding){.lint = TK_FINDING(UNDECLARED_VALUE), arguments[i].at->location},
                           "%s is given %" PRIu64 ", which it does not declare", param->name, values[i].bits);
            return;
        }
        tk_text_add(&constants, "%s%s = %" PRIu64, constants.length ? ", " : "", param->name, values[i].bits);
    }
    const tk_template *tpl = reader->source->tpl;
    if (!tpl || reader->source->is_partial ||
        !tk_unit_step(unit, tk_template_selection_count(tpl) * reader->params.count))
        return;
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++)
        if (selects(tk_template_selection(tpl, i), values))
            return;
    tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(NO_KERNEL), site->token->location},
                   "no selection has %s", buffer);
}

static void lint_encoding(tk_reader *reader, const tk_site *site) {
    tk_unit *unit = reader->unit;
    tk_phrase after = tk_unit_after(unit, site->token), list, arguments[TK_TEMPLATE_MAX_PARAMS];
    const tk_token *names[TK_TEMPLATE_MAX_PARAMS];
    if (!tk_phrase_take_group(unit, &after, '(', &list))
        return;
    if (tk_site_word(site) == W_SEL_PARAM) {
        take_argument(unit, &list);
        tk_phrase_accept(&list, ',');
    }
    size_t count = 0;
    for (; list.at < list.end; count++) {
        tk_phrase argument = take_argument(unit, &list);
        if (argument.at == argument.end || argument.end[-1].symbol->word == W_ELLIPSIS)
            return;
        if (count < TK_TEMPLATE_MAX_PARAMS) {
            arguments[count] = argument;
            names[count] = variable_of(argument);
        }
        tk_phrase_accept(&list, ',');
    }
    if (count == reader->params.count) {
        tk_lint_order(reader, names, "argument");
        lint_values(reader, site, arguments);
        return;
    }
    const tk_param *first = reader->params.items;
    const char *note = tk_unit_format(
        unit, "they are declared at %s:%" PRIu32 "; %s", first->position.file, first->position.line,
        count < reader->params.count ? "a release build leaves the other fields 0, and a debug build fails"
                                     : "a release build drops the rest, and a debug build fails");
    tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(ARGUMENT_COUNT), site->token->location, note},
                   "%s is given %zu value%s, but the template has %zu parameter%s", site->token->symbol->text,
                   count, count == 1 ? "" : "s", reader->params.count, reader->params.count == 1 ? "" : "s");
}

/* Kept for the check of the whole operator, since its kernels are in other files. */
static void note_host_key(tk_reader *reader, const tk_site *site) {
    tk_phrase argument;
    int before = site->token > site->statement ? site->token[-1].symbol->word : W_END;
    if ((before != W_ARROW && before != '.') || tk_site_arguments(reader->unit, site, &argument, 1) != 1)
        return;
    tk_value key = tk_whole_constant(reader->unit, site->scope, argument);
    /* All ones is the vendor's own mark for "no key". */
    if (!key.cause.what && key.bits != UINT64_MAX && !tk_site_is_ruled_out(reader->unit, site))
        TK_APPEND(reader->unit->workspace, &reader->source->host_keys,
                  (tk_host_key){key.bits, tk_keep_position(reader, argument.at)});
}

void tk_lint_host(tk_reader *reader) {
    bool has_params = !reader->has_second_template && reader->params.count &&
                      reader->params.count <= TK_TEMPLATE_MAX_PARAMS;
    TK_EACH_SITE(site, reader->unit) {
        int word = tk_site_word(site);
        if (word == W_SET_KEY)
            note_host_key(reader, site);
        else if (has_params && (word == W_GET_TPL_KEY || word == W_SEL_PARAM) &&
                 !tk_site_is_ruled_out(reader->unit, site))
            lint_encoding(reader, site);
    }
}
