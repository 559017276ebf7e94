/* One pass over a unit's tokens, which finds its declarations without parsing the rest.
 *
 * Every pair of braces is a scope. Outside parentheses, a few keywords start a declaration that is read in
 * full; all other tokens are passed over, and those that are the vendor's macros are kept as sites. */
#include "source/declare/scope.h"

static void take_block(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    const tk_token *opening = span->at++;
    if (!scope || !tk_unit_enter(unit, opening->location))
        return;
    while (span->at < span->end && tk_unit_ok(unit) && !tk_phrase_accept(span, '}'))
        tk_take_statement(unit, scope, span);
    tk_unit_leave(unit);
}

/* ---- Namespaces and aliases ---- */

static tk_scope *open_namespace(tk_unit *unit, tk_scope *scope, const tk_token *name) {
    tk_entity *entity = tk_scope_own(unit, scope, name->symbol);
    if (entity && entity->kind == ENTITY_NAMESPACE)
        return entity->type.members;
    tk_scope *inner = tk_scope_new(unit, scope, name->symbol);
    entity = inner ? tk_scope_declare(unit, scope, name, ENTITY_NAMESPACE) : NULL;
    return entity ? entity->type.members = inner : NULL;
}

static void declare_as(tk_unit *unit, tk_scope *scope, const tk_token *name, const tk_entity *original) {
    tk_entity *entity = original ? tk_scope_declare(unit, scope, name, original->kind) : NULL;
    if (entity) {
        entity->type = original->type;
        entity->value = original->value;
    }
}

static void take_namespace(tk_unit *unit, tk_scope *scope, tk_phrase *span, bool is_inline) {
    span->at++;
    if (tk_phrase_word(*span, 1) == '=') {
        const tk_token *alias = span->at, *last;
        span->at += 2;
        declare_as(unit, scope, alias, tk_scope_take_name(unit, scope, span, &last));
        return;
    }
    tk_scope *inner = scope;
    for (; inner && tk_word_is_plain_name(tk_phrase_word(*span, 0)); tk_phrase_accept(span, W_SCOPE))
        inner = open_namespace(unit, inner, span->at++);
    if (inner && is_inline)
        tk_scope_use(unit, scope, inner);
    if (tk_phrase_word(*span, 0) == '{')
        take_block(unit, inner, span);
}

static void take_typedef(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    span->at++;
    tk_type base;
    if (!tk_take_struct(unit, scope, span, true, &base) && !tk_take_enum(unit, scope, span, &base) &&
        !tk_take_type(unit, scope, span, TK_STRUCT_PLAIN, &base))
        return;
    do {
        tk_type type = base;
        const tk_token *name = tk_take_declarator(unit, scope, span, &type);
        const tk_entity *known = name ? tk_scope_own(unit, scope, name->symbol) : NULL;
        tk_attributes attributes = {0};
        tk_take_attributes(unit, scope, span, &attributes);
        if (name && attributes.align)
            type.cause = (tk_cause){"cannot lay out the aligned typedef", name, false};
        if (name && (!known || known->token != name || attributes.align))
            tk_scope_declare_type(unit, scope, name, type);
    } while (tk_phrase_accept(span, ','));
}

static void take_using(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    span->at++;
    const tk_token *name = span->at;
    if (tk_phrase_word(*span, 1) == '=') {
        span->at += 2;
        tk_phrase rest = *span, named = tk_phrase_take_until(unit, &rest, ";[");
        if (named.at == named.end)
            return;
        tk_type type = tk_whole_type(unit, scope, named, TK_STRUCT_PLAIN);
        for (tk_phrase bound; tk_phrase_take_group(unit, &rest, '[', &bound);)
            tk_type_repeat(&type, tk_whole_constant(unit, scope, bound), name);
        tk_entity *alias = tk_scope_declare_type(unit, scope, name, type);
        if (alias) {
            alias->written = named;
            alias->written_in = scope;
        }
        return;
    }
    bool is_directive = tk_phrase_accept(span, W_NAMESPACE);
    const tk_entity *entity = tk_scope_take_name(unit, scope, span, &name);
    if (!is_directive)
        declare_as(unit, scope, name, entity);
    else if (entity && entity->type.members)
        tk_scope_use(unit, scope, entity->type.members);
}

/* A C++ template gets a name with a cause, and its body is read as a block. */
static void take_template_head(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    const tk_token *opening = ++span->at;
    if (tk_phrase_word(*span, 0) != '<' || !tk_phrase_take_angles(unit, span))
        return;
    tk_struct_template pattern = {.scope = scope, .params = {opening + 1, span->at - 1}, .definition = *span};
    int word = tk_phrase_word(*span, 0);
    if (word != W_STRUCT && word != W_CLASS && word != W_UNION && word != W_USING)
        return;
    span->at++;
    tk_take_attributes(unit, scope, span, &(tk_attributes){0});
    if (!tk_word_is_plain_name(tk_phrase_word(*span, 0)))
        return;
    pattern.name = span->at;
    tk_type type = {.cause = {"cannot lay out the C++ template", span->at, false}};
    /* A specialisation takes the name over, so that no use is given the wrong body. */
    if (scope->prefix && (tk_phrase_word(*span, 1) == '{' || tk_phrase_word(*span, 1) == ':'))
        type.pattern = tk_unit_copy(unit, &pattern, 1, sizeof pattern);
    tk_scope_declare_type(unit, scope, span->at, type);
}

/* ---- Constants ---- */

static bool is_specifier(int word) {
    return word == W_CONST || word == W_CONSTEXPR || word == W_STATIC || word == W_INLINE || word == W_EXTERN;
}

static bool take_specifiers(tk_phrase *span) {
    bool is_constant = false;
    for (int word; is_specifier(word = tk_phrase_word(*span, 0)); span->at++)
        is_constant |= word == W_CONST || word == W_CONSTEXPR;
    return is_constant;
}

static bool take_initial_value(tk_unit *unit, tk_scope *scope, tk_phrase *span, tk_value *value) {
    tk_phrase given;
    bool assigns = tk_phrase_accept(span, '=');
    if (tk_phrase_take_group(unit, span, '{', &given))
        *value =
            given.at < given.end ? tk_whole_constant(unit, scope, given) : (tk_value){.type = TK_FIELD_INT32};
    else if (assigns)
        *value = tk_whole_constant(unit, scope, tk_phrase_take_until(unit, span, ",;"));
    else
        return false;
    return true;
}

/* Looks ahead only, because the initial values may hold sites. False if no constant starts here. */
static bool declare_constants(tk_unit *unit, tk_scope *scope, tk_phrase span) {
    const tk_token *start = span.at;
    bool is_constant = take_specifiers(&span), is_auto = tk_phrase_accept(&span, W_AUTO);
    tk_type type = {0};
    if (!tk_unit_step(unit, (size_t)(span.at - start)) ||
        (!is_auto && !tk_take_type(unit, scope, &span, TK_STRUCT_PLAIN, &type)))
        return false;
    is_constant |= span.at[-1].symbol->word == W_CONST;
    if (!(take_specifiers(&span) || is_constant) ||
        !(is_auto || type.cause.what || tk_type_is_integer(&type)))
        return false;
    bool has_name = tk_word_is_plain_name(tk_phrase_word(span, 0));
    for (tk_value value; tk_word_is_plain_name(tk_phrase_word(span, 0));) {
        const tk_token *name = span.at++;
        tk_entity *entity = take_initial_value(unit, scope, &span, &value)
                                ? tk_scope_declare(unit, scope, name, ENTITY_CONSTANT)
                                : NULL;
        if (entity)
            entity->value = type.cause.what ? (tk_value){.cause = type.cause}
                                            : tk_value_convert(value, is_auto ? value.type : type.field);
        if (!entity || !tk_phrase_accept(&span, ','))
            break;
    }
    return has_name;
}

/* ---- Statements ---- */

/* Takes a whole declaration, if one that ends the statement is next. */
static bool take_declaration(tk_unit *unit, tk_scope *scope, tk_phrase *span, const tk_token *statement) {
    tk_type type;
    switch (span->at->symbol->word) {
    case W_NAMESPACE:
        take_namespace(unit, scope, span, span->at > statement && span->at[-1].symbol->word == W_INLINE);
        return true;
    case W_EXTERN:
        if (tk_phrase_word(*span, 1) != W_STRING || tk_phrase_word(*span, 2) != '{')
            return false;
        span->at += 2;
        take_block(unit, scope, span);
        return true;
    case W_BEGIN_DEF: return tk_take_tiling_def(unit, scope, span);
    case W_ENUM: return tk_take_enum(unit, scope, span, &type);
    case W_CLASS:
    case W_STRUCT:
    case W_UNION: return tk_take_struct(unit, scope, span, false, &type);
    default: return false;
    }
}

/* Takes at least one token. */
static void take_part(tk_unit *unit, tk_scope *scope, tk_phrase *span, const tk_token *statement) {
    const tk_token *token = span->at;
    switch (token->symbol->word) {
    case W_TEMPLATE: take_template_head(unit, scope, span); return;
    case W_TYPEDEF: take_typedef(unit, scope, span); return;
    case W_USING: take_using(unit, scope, span); return;
    case W_CONST:
    case W_CONSTEXPR:
        /* In "int const x", the declaration began with the type. */
        if (!declare_constants(unit, scope, *span) && token > statement && token - statement <= 4)
            declare_constants(unit, scope, (tk_phrase){statement, span->end});
        break;
    default: break;
    }
    span->at++;
}

void tk_take_statement(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    const tk_token *statement = span->at;
    for (ptrdiff_t depth = 0; span->at < span->end && tk_unit_ok(unit);) {
        int word = span->at->symbol->word;
        if (word == '}' ||
            (depth <= 0 && (tk_phrase_accept(span, ';') || take_declaration(unit, scope, span, statement))))
            return;
        if (word == '{') {
            take_block(unit, tk_scope_new(unit, scope, NULL), span);
            if (depth <= 0)
                return;
            continue;
        }
        if ((word >= W_SET_KEY || word == W_GLOBAL || span->at->symbol->builtin == BUILTIN_SCHEDULER) &&
            !unit->instances)
            TK_APPEND(unit->workspace, &unit->sites, (tk_site){span->at, statement, scope});
        depth += (word == '(') - (word == ')');
        if (depth <= 0)
            take_part(unit, scope, span, statement);
        else
            span->at++;
    }
}

static bool read_declarations(tk_unit *unit) {
    if (!(unit->global = tk_scope_new(unit, NULL, NULL)))
        return false;
    unit->global->prefix = "";
    for (tk_phrase span = tk_phrase_of(&unit->tokens); span.at < span.end && tk_unit_ok(unit);)
        if (!tk_phrase_accept(&span, '}'))
            tk_take_statement(unit, unit->global, &span);
    return tk_unit_ok(unit);
}

/* ---- The life of a unit ---- */

bool tk_unit_open(tk_unit *unit) {
    unit->arena = tk_arena_new(&unit->workspace->arena.allocator);
    unit->workspace->units++;
    return tk_preprocess(unit) && read_declarations(unit);
}

void tk_unit_close(tk_unit *unit) {
    tk_workspace *workspace = unit->workspace;
    for (size_t i = 0; i < unit->touched.count; i++) {
        tk_symbol *symbol = unit->touched.items[i];
        symbol->macro = NULL;
        symbol->skipped_in = NULL;
        symbol->expanding = false;
    }
    for (size_t i = 0; i < unit->types.count; i++)
        tk_struct_free(unit->types.items[i]->owned_layout);
    TK_DISCARD(workspace, &unit->touched);
    TK_DISCARD(workspace, &unit->tokens);
    TK_DISCARD(workspace, &unit->marks);
    TK_DISCARD(workspace, &unit->included);
    TK_DISCARD(workspace, &unit->missing);
    TK_DISCARD(workspace, &unit->types);
    TK_DISCARD(workspace, &unit->sites);
    tk_names_free(&unit->entities, &unit->arena.allocator);
    tk_names_free(&unit->topics, &unit->arena.allocator);
    tk_arena_free(&unit->arena);
}
