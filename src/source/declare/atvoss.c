/* The graphs of atvoss, whose broadcast scheduler sizes its TilingData by counting a graph's nodes.
 *
 * atvoss counts with C++ templates that only a compiler can run. But a graph is written as a chain of
 * aliases, such as `using X = Bind<Vec::CopyInBrc<T>, Placeholder::In0<T>>`, and following those gives the
 * same counts. Whatever else stands in a graph makes them unknown. */
#include <stdlib.h>
#include <string.h>

#include "source/declare/scope.h"

enum { MOST_INPUTS = 64 };

typedef struct graph {
    tk_unit *unit;
    tk_names followed;           /* the aliases, by their addresses */
    uint64_t inputs, broadcasts; /* a bit for each placeholder, and for each that CopyInBrc reads */
    const tk_token *unknown;
} graph;

static bool is(const tk_token *name, const char *text) {
    return name && strcmp(name->symbol->text, text) == 0;
}

/* The N of a name such as In0, or -1. */
static int number_after(const tk_token *name, const char *start) {
    if (!name || strncmp(name->symbol->text, start, strlen(start)) != 0)
        return -1;
    const char *digits = name->symbol->text + strlen(start);
    char *end;
    unsigned long number = strtoul(digits, &end, 10);
    return end > digits && !*end && number < MOST_INPUTS ? (int)number : -1;
}

/* False unless it is new: atvoss would count it again if its dtype were another. */
static bool add_input(graph *g, const tk_token *name, bool is_broadcast) {
    int number = number_after(name, "In");
    uint64_t bit = number < 0 ? 0 : (uint64_t)1 << number;
    bool is_new = bit && !(g->inputs & bit);
    g->inputs |= bit;
    g->broadcasts |= is_broadcast ? bit : 0;
    return is_new;
}

/* Takes a name and its arguments. Gives the name's last part. */
static const tk_token *take_template_name(tk_unit *unit, tk_scope *scope, tk_phrase *span) {
    const tk_token *name;
    tk_scope_take_name(unit, scope, span, &name);
    return tk_phrase_word(*span, 0) == '<' && tk_phrase_take_angles(unit, span) ? name : NULL;
}

/* Takes the function after "Bind<", and for CopyInBrc its placeholder too. */
static bool take_function(graph *g, tk_scope *scope, tk_phrase *span) {
    const tk_token *function = tk_phrase_accept(span, '<') ? take_template_name(g->unit, scope, span) : NULL;
    if (is(function, "CopyInBrc"))
        return tk_phrase_accept(span, ',') && add_input(g, take_template_name(g->unit, scope, span), true);
    return function && !is(function, "Brc");
}

static void follow(graph *g, tk_scope *scope, tk_phrase span);

static bool follow_alias(graph *g, const tk_entity *alias) {
    if (!alias || !alias->written.at)
        return false;
    tk_name *entry =
        tk_names_enter(&g->followed, &g->unit->arena.allocator, (const char *)&alias->key, sizeof alias->key);
    if (tk_workspace_got(g->unit->workspace, entry) && !entry->value) {
        entry->value = g;
        follow(g, alias->written_in, alias->written);
    }
    return true;
}

/* Takes the "<...>::Member" after the name of a C++ template. */
static const tk_entity *take_member(tk_unit *unit, tk_scope *scope, const tk_entity *owner, tk_phrase *span) {
    const tk_token *opening = span->at, *name;
    if (!owner || !owner->type.pattern || !tk_phrase_take_angles(unit, span))
        return NULL;
    tk_type instance =
        tk_instantiate(unit, scope, owner->type.pattern, (tk_phrase){opening + 1, span->at - 1});
    return instance.members && tk_phrase_accept(span, W_SCOPE)
               ? tk_scope_take_name(unit, instance.members, span, &name)
               : NULL;
}

static bool take_part(graph *g, tk_scope *scope, tk_phrase *span) {
    const tk_token *name;
    const tk_entity *entity = tk_scope_take_name(g->unit, scope, span, &name);
    if (!name) {
        span->at++;
        return true;
    }
    if (tk_phrase_word(*span, 0) != '<')
        return is(name, "void") || follow_alias(g, entity);
    if (is(name, "Bind"))
        return take_function(g, scope, span);
    if (is(name, "Elems") || is(name, "DAGSch"))
        return true;
    if (is(name, "Var") || is(name, "MemOptCfg") || number_after(name, "Out") >= 0)
        return tk_phrase_take_angles(g->unit, span);
    if (number_after(name, "In") >= 0)
        return add_input(g, name, false) && tk_phrase_take_angles(g->unit, span);
    return follow_alias(g, take_member(g->unit, scope, entity, span));
}

static void follow(graph *g, tk_scope *scope, tk_phrase span) {
    bool is_constant = tk_phrase_word(span, 0) == W_STRUCT; /* as MAKE_CONST defines one */
    if (is_constant || !tk_unit_enter(g->unit, span.at->location))
        return;
    while (span.at < span.end && !g->unknown && tk_unit_step(g->unit, 1)) {
        const tk_token *part = span.at;
        if (!take_part(g, scope, &span) && !g->unknown)
            g->unknown = part;
    }
    tk_unit_leave(g->unit);
}

static tk_value count_nodes(tk_unit *unit, tk_scope *scope, tk_phrase written, const tk_token *size) {
    graph g = {.unit = unit};
    bool wanted = unit->wants_instances;
    unit->wants_instances = false;
    follow(&g, scope, written);
    unit->wants_instances = wanted;
    tk_names_free(&g.followed, &unit->arena.allocator);
    if (g.unknown || !g.inputs)
        return (tk_value){
            .cause = {"only a compiler can work out the graph at", g.unknown ? g.unknown : size, false}};
    uint64_t counted = is(size, "InputSize") ? g.inputs : is(size, "CopyBrcSize") ? g.broadcasts : 0;
    return (tk_value){.bits = (uint64_t)__builtin_popcountll(counted), .type = TK_FIELD_UINT32};
}

/* The graph that a site gives to the scheduler, as its second argument. Empty at any other site. */
static tk_phrase scheduled_graph(tk_unit *unit, const tk_site *site) {
    tk_phrase rest = tk_unit_after(unit, site->token);
    if (site->token->symbol->builtin != BUILTIN_SCHEDULER || tk_phrase_word(rest, 0) != '<' ||
        !tk_phrase_take_angles(unit, &rest))
        return (tk_phrase){0};
    tk_phrase arguments = {site->token + 2, rest.at - 1};
    tk_take_template_item(unit, &arguments);
    return arguments;
}

bool tk_atvoss_size(tk_unit *unit, const tk_entity *argument, const tk_token *size, tk_value *value) {
    if (!unit->wants_instances || !argument || !argument->written.at ||
        !(is(size, "InputSize") || is(size, "CopyBrcSize") || is(size, "VecBrcSize")))
        return false;
    *value = count_nodes(unit, argument->written_in, argument->written, size);
    if (!is(argument->written.at, "BrcDag"))
        return true;

    /* That is the scheduler's own parameter. A kernel chooses among graphs by its dtypes. */
    size_t graphs = 0;
    for (size_t i = 0; i < unit->sites.count && !(graphs && value->cause.what); i++) {
        tk_site site = unit->sites.items[i];
        tk_phrase written = scheduled_graph(unit, &site);
        if (written.at == written.end)
            continue;
        tk_value count = count_nodes(unit, site.scope, written, size);
        if (graphs++ && !count.cause.what && count.bits != value->bits)
            count.cause = (tk_cause){"the kernel's graphs differ in size, as at", written.at, false};
        *value = count;
    }
    return true;
}
