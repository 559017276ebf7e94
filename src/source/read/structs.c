/* Hands a unit's structs to the source, and reads REGISTER_TILING_DATA_CLASS. */
#include <string.h>

#include "source/read/reader.h"

static void add_type(tk_reader *reader, const tk_entity *entity) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    const char *prefix = entity->key.scope->prefix;
    if (entity->type.is_array || (!prefix && !entity->type.layout))
        return;
    tk_struct_info info = {
        .name = tk_arena_format(&source->arena, "%s%s", prefix ? prefix : "", entity->key.name->text),
        .layout = entity->type.cause.what ? NULL : entity->type.layout,
        .position = tk_keep_position(reader, entity->token)};
    if (!tk_workspace_got(unit->workspace, info.name) ||
        !tk_unit_spend(unit, 1 + strlen(info.name) / 16, entity->token->location))
        return;
    if (!info.layout)
        info.cause = tk_keep_text(reader, tk_unit_explain(unit, entity->type.cause));
    else if (TK_APPEND(unit->workspace, &source->owned_layouts, (tk_struct *)info.layout))
        tk_struct_retain(info.layout);
    if (entity->is_definition)
        TK_APPEND(unit->workspace, &source->structs, info);
    else
        TK_APPEND(unit->workspace, &source->other_types, info);
}

/* "Op_1001" is the per-key form. */
static void split_key(tk_data_class *registered, char *op) {
    char *underscore = strrchr(op, '_');
    registered->op = op;
    registered->has_key = underscore && underscore > op &&
                          underscore[1 + strspn(underscore + 1, "0123456789")] == '\0' &&
                          tk_key_parse(underscore + 1, &registered->key, NULL) == TK_OK;
    if (registered->has_key)
        *underscore = '\0';
}

static void read_class(tk_reader *reader, const tk_site *site, tk_names *first_sites) {
    tk_unit *unit = reader->unit;
    tk_phrase parts[2], earlier_parts[2];
    if (tk_site_arguments(unit, site, parts, 2) != 2 || tk_phrase_length(parts[0]) != 1 ||
        parts[1].at == parts[1].end) {
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(BAD_ARGUMENTS), site->token->location},
                       "%s takes an operator's name and a struct's", site->token->symbol->text);
        return;
    }
    const tk_symbol *op = parts[0].at->symbol;
    tk_data_class registered = {.struct_name = tk_keep_text(reader, tk_phrase_text(unit, parts[1])),
                                .position = tk_keep_position(reader, site->token)};
    char *name = tk_arena_string(&reader->source->arena, op->text);
    tk_name *entry = tk_names_enter(first_sites, &unit->arena.allocator, op->text, op->length);
    if (!tk_workspace_got(unit->workspace, name && entry) || !tk_unit_ok(unit))
        return;
    split_key(&registered, name);
    TK_APPEND(unit->workspace, &reader->source->classes, registered);

    const tk_site *earlier = entry->value;
    if (!earlier)
        entry->value = (void *)site;
    else if (tk_site_arguments(unit, earlier, earlier_parts, 2) == 2 &&
             tk_unit_has_both(unit, earlier->token, site->token) &&
             strcmp(tk_phrase_text(unit, earlier_parts[1]), registered.struct_name) != 0)
        tk_unit_report(unit, (tk_finding){.lint = TK_FINDING(CONFLICTING_CLASS), site->token->location},
                       "%s has the struct %s here, but %s at %s", op->text, registered.struct_name,
                       tk_phrase_text(unit, earlier_parts[1]), tk_unit_place(unit, earlier->token->location));
}

void tk_read_types(tk_reader *reader) {
    tk_unit *unit = reader->unit;
    for (int own = 0; own <= 1; own++)
        for (size_t i = 0; i < unit->types.count && tk_unit_ok(unit); i++)
            if ((tk_file_at(unit->workspace, unit->types.items[i]->token->location) == unit->root) == own)
                add_type(reader, unit->types.items[i]);
    reader->source->no_struct_excuse = tk_keep_text(reader, tk_unit_excuse_macro(unit, W_BEGIN_DEF));

    tk_names first_sites = {0};
    TK_EACH_SITE(site, unit)
    if (tk_site_word(site) == W_DATA_CLASS && tk_unit_ok(unit))
        read_class(reader, site, &first_sites);
    tk_names_free(&first_sites, &unit->arena.allocator);
}
