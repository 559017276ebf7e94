/* A SOURCE that is a Lua registration or a built-in operator.
 *
 * A script offers what it returns, alone or in a table: operators, templates, rules and structs. It also
 * offers what it adds to the registry. The state or the registry keeps all of these alive. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilekey/builtins.h>
#include <tilekey/lua.h>

#include "loader.h"
#include "lua/keys/rules.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/op.h"
#include "operator/call.h"
#include "operator/operators.h"

/* An operator, with its template if it has one, or a template alone. */
typedef struct offer {
    const tk_op *op;
    const tk_template *tpl;
} offer;

typedef struct offers {
    offer *items;
    size_t count;
} offers;

typedef struct findings {
    offers returned;
    const tk_rules *rules;
    size_t rule_sets;
    const tk_struct **structs;
    size_t struct_count;
} findings;

static const char *offer_name(offer item) {
    return item.op ? tk_op_name(item.op) : tk_template_name(item.tpl);
}

/* A template that an offered operator uses is not offered again. */
static bool has_offer(const offers *list, offer item) {
    for (size_t i = 0; i < list->count; i++)
        if (item.op ? list->items[i].op == item.op : list->items[i].tpl == item.tpl)
            return true;
    return false;
}

static void add_offer(offers *list, offer item) {
    if (has_offer(list, item))
        return;
    size_t place = 0;
    while (place < list->count && (list->items[place].op || list->items[place].tpl != item.tpl))
        place++;
    if (place == list->count)
        list->items = cli_resize(list->items, ++list->count, sizeof *list->items);
    list->items[place] = item;
}

/* ---- What a script returned ---- */

static void note_value(lua_State *L, int index, findings *found) {
    const tk_op *op = tk_lua_test_op(L, index);
    const tk_template *tpl = op ? tk_op_template(op) : tk_lua_test_template(L, index);
    const tk_rules *rules = tk_lua_test_rules(L, index);
    const tk_struct *layout = tk_lua_test_struct(L, index);
    if (op || tpl)
        add_offer(&found->returned, (offer){op, tpl});
    if (layout) {
        found->structs = cli_resize(found->structs, found->struct_count + 1, sizeof *found->structs);
        found->structs[found->struct_count++] = layout;
    }
    if (rules && rules != found->rules) {
        found->rules = rules;
        found->rule_sets++;
    }
}

/* Nothing here allocates in Lua, so no error is raised and no finalizer runs. */
static void note_results(lua_State *L, findings *found) {
    for (int index = 1; index <= lua_gettop(L); index++) {
        note_value(L, index, found);
        if (lua_istable(L, index))
            for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
                note_value(L, -1, found);
    }
}

/* ---- What it registered ---- */

static int open_registry(cli_source *source) {
    tk_error error;
    if (tk_registry_new(&cli_options, &source->registry, &error) != TK_OK ||
        tk_registry_add_builtins(source->registry, &cli_options, &error) != TK_OK)
        return cli_fail_with(&error);
    return CLI_OK;
}

/* The list holds a reference to each entry, so that none that a script replaces can be mistaken for a new
 * one. */
static offers list_registry(const tk_registry *registry) {
    offers list = {0};
    tk_op *op;
    tk_template *tpl;
    while (
        tk_registry_next(registry, list.count ? offer_name(list.items[list.count - 1]) : NULL, &op, &tpl)) {
        list.items = cli_resize(list.items, ++list.count, sizeof *list.items);
        list.items[list.count - 1] = (offer){op, op ? tk_op_template(op) : tpl};
    }
    return list;
}

static void release_list(offers *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].op)
            tk_op_free((tk_op *)list->items[i].op);
        else
            tk_template_free((tk_template *)list->items[i].tpl);
    }
    free(list->items);
}

static void add_registered(const tk_registry *registry, const offers *builtins, offers *offered) {
    offers now = list_registry(registry);
    for (size_t i = 0; i < now.count; i++)
        if (!has_offer(builtins, now.items[i]))
            add_offer(offered, now.items[i]);
    release_list(&now);
}

/* ---- Filling in the source ---- */

static int choose(const cli_args *args, const char *path, const offers *offered, offer *chosen) {
    const char *wanted = cli_value(args, "op");
    for (size_t i = 0; i < offered->count; i++)
        if (wanted ? strcmp(offer_name(offered->items[i]), wanted) == 0 : offered->count == 1) {
            *chosen = offered->items[i];
            return CLI_OK;
        }
    if (!wanted && offered->count == 0)
        return CLI_OK;
    char *names = NULL;
    for (size_t i = 0; i < offered->count; i++)
        cli_append(&names, ", ", "%s", offer_name(offered->items[i]));
    if (wanted)
        cli_fail("%s has no operator or template '%s'; it has %s", path, wanted, names ? names : "none");
    else
        cli_fail("%s has %s; choose one with --op", path, names);
    free(names);
    return CLI_FAILED;
}

static int take_offer(cli_source *source, const findings *found, offer chosen) {
    if (found->rule_sets > 1 && !(chosen.op && tk_op_rules(chosen.op)))
        return cli_fail("%s returns %zu sets of rules; return one", source->path, found->rule_sets);
    if (!chosen.op && !chosen.tpl && !found->rules && found->struct_count == 0)
        return cli_fail(
            "%s registers nothing: return an operator, a template, rules or structs from it, or add "
            "them to tk.registry",
            source->path);
    return cli_source_take(source, (tk_outline_desc){.op = chosen.op,
                                                     .key_template = chosen.tpl,
                                                     .rules = found->rules,
                                                     .structs = found->structs,
                                                     .struct_count = found->struct_count});
}

static int take_findings(const cli_args *args, const offers *builtins, cli_source *source) {
    lua_State *L = source->lua;
    if (!lua_checkstack(L, LUA_MINSTACK))
        return cli_fail("%s returns too many values", source->path);
    findings found = {0};
    note_results(L, &found);
    if (found.returned.count == 0 || cli_has(args, "op"))
        add_registered(source->registry, builtins, &found.returned);
    offer chosen = {0};
    int status = choose(args, source->path, &found.returned, &chosen);
    if (status == CLI_OK)
        status = take_offer(source, &found, chosen);
    free(found.returned.items);
    free(found.structs);
    return status;
}

/* Running an empty script first leaves a state in which the real one can fail without a word. */
static int run_script(cli_operators *host, const cli_source *source) {
    if (!source->script_error)
        return cli_run_script(host, source->path);
    CLI_TRY(cli_run_script(host, "/dev/null"));
    return tk_lua_run_file(host->lua, source->path, NULL, 0, source->script_error) == TK_OK ? CLI_OK
                                                                                            : CLI_FAILED;
}

int cli_source_load_lua(const cli_args *args, cli_source *source) {
    int status = open_registry(source);
    if (status != CLI_OK)
        return status;
    offers builtins = list_registry(source->registry);
    cli_operators host = {.args = args, .registry = source->registry};
    status = run_script(&host, source);
    source->lua = host.lua;
    if (status == CLI_OK)
        status = take_findings(args, &builtins, source);
    release_list(&builtins);
    return status;
}

int cli_source_load_builtin(cli_source *source) {
    int status = open_registry(source);
    if (status != CLI_OK)
        return status;
    tk_op *op;
    tk_error error;
    if (tk_registry_get_op(source->registry, source->path, &op, &error) != TK_OK)
        return cli_fail("%s is no file or folder, and %s", source->path, error.message);
    status = cli_source_take(source, (tk_outline_desc){.op = op});
    tk_op_free(op);
    return status;
}

bool cli_source_exists(const char *operand) {
    cli_source source = {0};
    tk_op *op = NULL;
    bool exists = access(cli_source_path(operand), F_OK) == 0 ||
                  (open_registry(&source) == CLI_OK &&
                   tk_registry_get_op(source.registry, operand, &op, NULL) == TK_OK);
    tk_op_free(op);
    cli_source_close(&source);
    return exists;
}
