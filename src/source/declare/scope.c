/* Scopes, and looking names up in them. One table holds the whole unit's names, each under its scope. */
#include "source/declare/scope.h"

/* A namespace that a using-directive names, or a base class. */
struct tk_used_scope {
    tk_scope *scope;
    struct tk_used_scope *next;
};

tk_scope *tk_scope_new(tk_unit *unit, tk_scope *parent, const tk_symbol *name) {
    tk_scope *scope = tk_unit_alloc(unit, 1, sizeof *scope);
    if (!scope)
        return NULL;
    scope->parent = parent;
    if (name && parent->prefix)
        scope->prefix = tk_unit_format(unit, "%s%s::", parent->prefix, name->text);
    return scope;
}

void tk_scope_use(tk_unit *unit, tk_scope *scope, tk_scope *used) {
    for (const struct tk_used_scope *known = scope->used; known; known = known->next)
        if (known->scope == used || !tk_unit_step(unit, 1))
            return;
    struct tk_used_scope *added =
        tk_unit_copy(unit, &(struct tk_used_scope){used, scope->used}, 1, sizeof *added);
    if (added)
        scope->used = added;
}

tk_entity *tk_scope_declare(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_entity_kind kind) {
    tk_entity *entity = tk_unit_alloc(unit, 1, sizeof *entity);
    if (!entity)
        return NULL;
    *entity = (tk_entity){.key = {scope, name->symbol}, .kind = kind, .token = name};
    tk_name *entry = tk_names_enter(&unit->entities, &unit->arena.allocator, (const char *)&entity->key,
                                    sizeof entity->key);
    return tk_workspace_got(unit->workspace, entry) ? entry->value = entity : NULL;
}

tk_entity *tk_scope_declare_type(tk_unit *unit, tk_scope *scope, const tk_token *name, tk_type type) {
    tk_entity *entity = tk_scope_declare(unit, scope, name, ENTITY_TYPE);
    if (!entity)
        return NULL;
    entity->type = type;
    return type.field != TK_FIELD_STRUCT || TK_APPEND(unit->workspace, &unit->types, entity) ? entity : NULL;
}

tk_entity *tk_scope_own(tk_unit *unit, const tk_scope *scope, const tk_symbol *name) {
    struct tk_entity_key key = {scope, name};
    return tk_names_get(&unit->entities, (const char *)&key, sizeof key);
}

/* A name from a rule's text is not, and sees everything. */
static bool is_in_unit(const tk_unit *unit, const tk_token *token) {
    return (uintptr_t)token - (uintptr_t)unit->tokens.items < unit->tokens.count * sizeof *token;
}

/* Looks in `scope` and what it uses, each once in a search, for what was declared before `name`. */
static const tk_entity *search(tk_unit *unit, tk_scope *scope, const tk_token *name, unsigned depth) {
    if (scope->last_search == unit->searches || depth == TK_SOURCE_MAX_NESTING || !tk_unit_step(unit, 1))
        return NULL;
    scope->last_search = unit->searches;
    const tk_entity *found = tk_scope_own(unit, scope, name->symbol);
    if (found && is_in_unit(unit, name) && found->token > name)
        found = NULL;
    for (const struct tk_used_scope *used = scope->used; used && !found; used = used->next)
        found = search(unit, used->scope, name, depth + 1);
    return found;
}

static const tk_entity *look_up(tk_unit *unit, tk_scope *scope, const tk_token *name, bool outwards) {
    unit->searches++;
    const tk_entity *found = NULL;
    for (; scope && !found; scope = outwards ? scope->parent : NULL)
        found = search(unit, scope, name, 0);
    return found;
}

const tk_entity *tk_scope_take_name(tk_unit *unit, tk_scope *scope, tk_phrase *span, const tk_token **last) {
    *last = NULL;
    bool is_global = tk_phrase_word(*span, 0) == W_SCOPE;
    if (!tk_word_is_plain_name(tk_phrase_word(*span, is_global)))
        return NULL;
    span->at += is_global;
    const tk_entity *found = look_up(unit, is_global ? unit->global : scope, *last = span->at++, true);
    for (; tk_phrase_word(*span, 0) == W_SCOPE && tk_word_is_plain_name(tk_phrase_word(*span, 1));
         span->at += 2)
        found = look_up(unit, found ? found->type.members : NULL, *last = span->at + 1, false);
    return found;
}
