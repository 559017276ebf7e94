/* Hands a unit's structs to the source, reads REGISTER_TILING_DATA_CLASS, and finds structs by name. */
#include <string.h>

#include "base/error.h"
#include "source/read/reader.h"

static void keep_layout(tk_reader *reader, tk_struct_info *info, const tk_type *type) {
    info->layout = type->cause.what ? NULL : type->layout;
    if (!info->layout)
        info->cause = tk_keep_text(reader, tk_unit_explain(reader->unit, type->cause));
    else if (TK_APPEND(reader->unit->workspace, &reader->source->owned_layouts, (tk_struct *)info->layout))
        tk_struct_retain(info->layout);
}

static void add_type(tk_reader *reader, const tk_entity *entity) {
    tk_unit *unit = reader->unit;
    tk_source *source = reader->source;
    const char *prefix = entity->key.scope->prefix;
    if (entity->type.is_array || (!prefix && !entity->type.layout) || entity->key.scope->instance_name)
        return;
    tk_struct_info info = {
        .name = tk_arena_format(&source->arena, "%s%s", prefix ? prefix : "", entity->key.name->text),
        .position = tk_keep_position(reader, entity->token)};
    if (!tk_workspace_got(unit->workspace, info.name) ||
        !tk_unit_spend(unit, 1 + strlen(info.name) / 16, entity->token->location))
        return;
    keep_layout(reader, &info, &entity->type);
    if (entity->is_definition)
        TK_APPEND(unit->workspace, &source->structs, info);
    else
        TK_APPEND(unit->workspace, &source->other_types, info);
}

/* The struct that one of the vendor's macros names; empty if none. */
static tk_phrase struct_named_at(tk_unit *unit, const tk_site *site) {
    int word = tk_site_word(site);
    if (word == W_REGISTER_DEFAULT || word == W_STRUCT_SEL || tk_word_reads_struct(word))
        return tk_site_struct(unit, site);
    tk_phrase rest = tk_unit_after(unit, site->token), inside;
    if ((word != W_REGISTER_RULE && word != W_DATA_CLASS) || !tk_phrase_take_group(unit, &rest, '(', &inside))
        return (tk_phrase){0};
    tk_phrase_take_until(unit, &inside, ",");
    tk_phrase_accept(&inside, ',');
    return inside;
}

/* A name means what C++ makes of it where it is written. One that is unknown there may be the host's. */
static void add_registered(tk_reader *reader, const tk_site *site, tk_names *seen) {
    tk_unit *unit = reader->unit;
    tk_phrase written = struct_named_at(unit, site);
    if (written.at == written.end)
        return;
    const char *name = tk_phrase_text(unit, written);
    tk_name *entry = tk_names_enter(seen, &unit->arena.allocator, name, strlen(name));
    if (!tk_workspace_got(unit->workspace, entry) || entry->value)
        return;
    entry->value = unit;
    unit->wants_instances = true;
    tk_type type = tk_whole_type(unit, site->scope, written, TK_STRUCT_PLAIN);
    unit->wants_instances = false;
    const tk_token *blamed = type.cause.what ? type.cause.token : NULL;
    bool is_unknown =
        blamed && blamed >= written.at && blamed < written.end && written.end[-1].symbol->word == W_NAME;
    if (is_unknown || type.is_array || (!blamed && !type.layout))
        return;
    tk_struct_info info = {.name = tk_keep_text(reader, name),
                           .position = tk_keep_position(reader, site->token)};
    keep_layout(reader, &info, &type);
    TK_APPEND(unit->workspace, &reader->source->registered, info);
}

/* ---- REGISTER_TILING_DATA_CLASS ---- */

bool tk_class_is_nested(const tk_data_class *class) {
    size_t length = strlen(class->struct_name);
    return strncmp(class->op, class->struct_name, length) == 0 && strcmp(class->op + length, "Op") == 0;
}

bool tk_class_allows(const tk_source *source, const tk_data_class *class, const char *read) {
    const tk_struct *whole, *part;
    return strcmp(tk_unqualified(class->struct_name), tk_unqualified(read)) == 0 ||
           (tk_source_find_struct(source, class->struct_name, &whole, NULL) == TK_OK &&
            tk_source_find_struct(source, read, &part, NULL) == TK_OK && tk_struct_starts_with(whole, part));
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

    tk_names first_sites = {0}, seen = {0};
    TK_EACH_SITE(site, unit) {
        if (tk_site_word(site) == W_DATA_CLASS && tk_unit_ok(unit))
            read_class(reader, site, &first_sites);
        if (tk_unit_ok(unit))
            add_registered(reader, site, &seen);
    }
    tk_names_free(&first_sites, &unit->arena.allocator);
    tk_names_free(&seen, &unit->arena.allocator);

    /* A check looks structs up only for the keys and classes of a file. */
    if (!reader->lints || reader->source->rules || reader->source->classes.count)
        tk_index_types(unit->workspace, reader->source);
}

/* ---- Structs by name ---- */

static void index_list(tk_workspace *workspace, tk_source *source, const tk_struct_info *list, size_t count,
                       tk_namesake kind) {
    tk_namesake *added = tk_arena_alloc(&source->arena, count, sizeof *added);
    for (size_t i = 0; i < count && tk_workspace_got(workspace, added); i++) {
        const char *name = tk_unqualified(list[i].name);
        tk_name *entry = tk_names_enter(&source->namesakes, &source->arena.allocator, name, strlen(name));
        if (!tk_workspace_got(workspace, entry))
            return;
        added[i] = (tk_namesake){&list[i], kind.is_listed, kind.is_registered, entry->value};
        entry->value = &added[i];
    }
}

void tk_index_types(tk_workspace *workspace, tk_source *source) {
    if (source->namesakes.count || !tk_workspace_ok(workspace))
        return;
    index_list(workspace, source, source->other_types.items, source->other_types.count, (tk_namesake){0});
    index_list(workspace, source, source->structs.items, source->structs.count,
               (tk_namesake){.is_listed = true});
    index_list(workspace, source, source->registered.items, source->registered.count,
               (tk_namesake){.is_registered = true});
}

const tk_namesake *tk_source_namesakes(const tk_source *source, const char *name) {
    name = tk_unqualified(name);
    return tk_names_get(&source->namesakes, name, strlen(name));
}

static bool ends_in(const char *qualified, const char *name) {
    size_t length = strlen(qualified), wanted = strlen(name);
    return length > wanted && qualified[length - wanted - 1] == ':' &&
           strcmp(qualified + length - wanted, name) == 0;
}

static tk_status fail_absent(const tk_source *source, const char *name, tk_error *error) {
    for (size_t i = 0; i < TK_CHIP_COUNT; i++)
        if (source->by_chip[i] && tk_source_namesakes(source->by_chip[i], name))
            return TK_FAIL(error, TK_NOT_FOUND, "%s has the struct %s for another chip: give --platform %s",
                           source->path, name, tk_family_name((tk_family)i));
    const char *nearest = NULL;
    for (size_t i = 0; error && i < source->structs.count; i++)
        nearest =
            tk_nearer_name(tk_unqualified(name), nearest, tk_unqualified(source->structs.items[i].name));
    if (nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "%s has no struct %s; did you mean %s?", source->path, name,
                       nearest);
    return TK_FAIL(error, TK_NOT_FOUND, "%s has no struct %s%s%s", source->path, name,
                   source->no_struct_excuse ? "; " : "",
                   source->no_struct_excuse ? source->no_struct_excuse : "");
}

tk_status tk_source_find_struct(const tk_source *source, const char *name, const tk_struct **out,
                                tk_error *error) {
    bool is_global = strncmp(name, "::", 2) == 0;
    const char *plain = name + (is_global ? 2 : 0);
    const tk_struct_info *exact = NULL, *partial = NULL, *rival = NULL;
    for (const tk_namesake *next = tk_source_namesakes(source, name); next && !exact; next = next->next) {
        const tk_struct_info *info = next->info;
        if (strcmp(info->name, next->is_registered ? name : plain) == 0)
            exact = info;
        else if (next->is_registered || !ends_in(info->name, plain))
            continue;
        else if (!partial)
            partial = info;
        else if (partial->layout != info->layout && strcmp(partial->name, info->name) != 0)
            rival = info;
    }
    *out = NULL;
    const tk_struct_info *found = exact ? exact : partial;
    if (!found)
        return fail_absent(source, name, error);
    if (!exact && rival)
        return TK_FAIL(error, TK_CONFLICT, "%s may be %s or %s: give its namespace", name, rival->name,
                       found->name);
    *out = found->layout;
    return found->layout ? TK_OK
                         : TK_FAIL(error, TK_INVALID, "cannot lay out %s: %s", found->name, found->cause);
}
