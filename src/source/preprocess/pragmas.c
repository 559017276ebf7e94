/* #pragma once and #pragma pack. */
#include <stdlib.h>
#include <string.h>

#include "source/preprocess/preprocessor.h"

static bool spells(const tk_token *token, const char *text) {
    return strcmp(token->symbol->text, text) == 0;
}

static void report_pack(tk_preprocessor *pp, tk_location location, const char *message, const char *note) {
    tk_unit_report(pp->unit, (tk_finding){.lint = TK_FINDING(UNBALANCED_PACK), location, note}, "%s",
                   message);
}

static void pop_pack(tk_preprocessor *pp, const tk_symbol *label, tk_location location) {
    size_t count = pp->packs.count;
    while (label && count > 1 && pp->packs.items[count - 1].label != label && tk_unit_step(pp->unit, 1))
        count--;
    if (count == 0) {
        report_pack(pp, location, "#pragma pack(pop) has no push to undo", NULL);
        return;
    }
    pp->mark.pack = pp->packs.items[count - 1].pack;
    pp->packs.count = count - 1;
}

static void set_pack(tk_preprocessor *pp, const tk_token *number, tk_location location) {
    unsigned long pack = number ? strtoul(number->symbol->text, NULL, 0) : 0;
    if (pack > 16 || (pack & (pack - 1))) {
        tk_pp_bad_directive(pp, number, "#pragma pack takes 1, 2, 4, 8 or 16");
        return;
    }
    pp->mark.pack = (uint32_t)pack;
    if (pp->packs.count == 0)
        pp->pack_location = location;
}

/* pack(), pack(n), pack(push [, label] [, n]) or pack(pop [, label]) */
static void obey_pack(tk_preprocessor *pp, tk_phrase arguments, tk_location location) {
    const tk_token *number = NULL;
    const tk_symbol *label = NULL;
    bool pushes = false, pops = false;
    for (const tk_token *token = arguments.at; token < arguments.end; token++) {
        if (spells(token, "push"))
            pushes = true;
        else if (spells(token, "pop"))
            pops = true;
        else if (token->symbol->word == W_NUMBER)
            number = token;
        else if (token->symbol->is_name)
            label = token->symbol;
    }
    if (pushes)
        TK_APPEND(pp->unit->workspace, &pp->packs, (tk_pushed_pack){pp->mark.pack, location, label});
    if (pops)
        pop_pack(pp, label, location);
    if (number || (!pushes && !pops && !label))
        set_pack(pp, number, location);
    tk_pp_update_mark(pp);
}

static void obey(tk_preprocessor *pp, tk_phrase line, tk_location location) {
    if (spells(line.at, "once") && pp->files.count)
        pp->files.items[pp->files.count - 1].file->once_in = pp->unit->workspace->units;
    if (!spells(line.at++, "pack"))
        return;
    tk_tokens expanded = {0};
    if (tk_pp_expand(pp, line, &expanded))
        obey_pack(pp, tk_phrase_of(&expanded), location);
    TK_DISCARD(pp->unit->workspace, &expanded);
}

void tk_pp_pragma(tk_preprocessor *pp, tk_phrase line) {
    if (line.at < line.end)
        obey(pp, line, line.at->location);
}

void tk_pp_pragma_string(tk_preprocessor *pp, const tk_token *string) {
    enum { COST_OF_FILE = 64 };
    const tk_symbol *quoted = string->symbol;
    if (!strstr(quoted->text, "pack") ||
        !tk_unit_spend(pp->unit, COST_OF_FILE + quoted->length, string->location))
        return;
    tk_file *file = tk_file_from_text(pp->unit->workspace, "<_Pragma>", quoted->text + 1, quoted->length - 2);
    if (file && tk_lex_file(pp->unit->workspace, file) && file->tokens.count)
        obey(pp, tk_phrase_of(&file->tokens), string->location);
}

void tk_pp_finish_packs(tk_preprocessor *pp) {
    for (size_t i = 0; i < pp->packs.count; i++)
        report_pack(
            pp, pp->packs.items[i].location, "#pragma pack(push) is never popped",
            "end with #pragma pack(pop); #pragma pack() sets the default, not the includer's packing");
    if (pp->packs.count == 0 && pp->mark.pack)
        report_pack(pp, pp->pack_location,
                    "this packing is never undone, so it changes every struct that follows",
                    "use #pragma pack(push, n) and #pragma pack(pop)");
}
