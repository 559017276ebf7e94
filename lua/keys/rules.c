/* tk.rules, and the rule sets that it makes. Rules are numbered from 1 here. */
#include "lua/keys/rules.h"

#include "lua/binding/fields.h"
#include "lua/keys/expr.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"

static const tk_lua_class rules_class;

const tk_rules *tk_lua_test_rules(lua_State *L, int index) {
    return tk_lua_test_handle(L, index, &rules_class);
}

const tk_rules *tk_lua_check_rules(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &rules_class);
}

void tk_lua_push_rules(lua_State *L, const tk_rules *rules) {
    void **object = tk_lua_new_handle(L, &rules_class);
    *object = tk_rules_retain(rules);
}

/* ---- Methods ---- */

static void append_integer(lua_State *L, size_t number) {
    lua_pushinteger(L, (lua_Integer)number);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int rules_lookup(lua_State *L) {
    const tk_rules *rules = tk_lua_check_rules(L, 1);
    uint64_t key = tk_lua_check_key(L, 2);
    const char *name = NULL;
    tk_error error;
    if (tk_rules_lookup(rules, key, &name) != TK_OK)
        tk_lua_check(L, tk_rules_check_key(rules, key, &error), &error);
    lua_pushstring(L, name);
    return 1;
}

static int rules_matching(lua_State *L) {
    const tk_rules *rules = tk_lua_check_rules(L, 1);
    uint64_t key = tk_lua_check_key(L, 2);
    lua_newtable(L);
    for (size_t i = 0; i < tk_rules_count(rules); i++) {
        bool matches;
        if (tk_rules_matches(rules, i, key, &matches) == TK_OK && matches)
            append_integer(L, i + 1);
    }
    return 1;
}

static int rules_default(lua_State *L) {
    lua_pushstring(L, tk_rules_struct_name(tk_lua_check_rules(L, 1), 0));
    return 1;
}

static int rules_structs(lua_State *L) {
    const tk_rules *rules = tk_lua_check_rules(L, 1);
    lua_newtable(L);
    for (size_t i = 0; i < tk_rules_struct_count(rules); i++) {
        lua_pushstring(L, tk_rules_struct_name(rules, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int rules_list(lua_State *L) {
    const tk_rules *rules = tk_lua_check_rules(L, 1);
    lua_newtable(L);
    for (size_t i = 0; i < tk_rules_count(rules); i++) {
        lua_newtable(L);
        tk_lua_set_string(L, "expr", tk_rules_rule(rules, i)->expr);
        tk_lua_set_string(L, "struct", tk_rules_rule(rules, i)->struct_name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int rules_keys(lua_State *L) {
    size_t count;
    const uint64_t *keys = tk_rules_keys(tk_lua_check_rules(L, 1), &count);
    tk_lua_push_keys(L, keys, count);
    return 1;
}

static int rules_strategy(lua_State *L) {
    lua_pushstring(L, tk_rules_strategy(tk_lua_check_rules(L, 1)));
    return 1;
}

static int rules_undecided(lua_State *L) {
    size_t count;
    const tk_rule_pair *pairs = tk_rules_undecided(tk_lua_check_rules(L, 1), &count);
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        lua_newtable(L);
        append_integer(L, pairs[i].first + 1);
        append_integer(L, pairs[i].second + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

typedef struct question {
    const tk_rules *rules;
    tk_rule_pair pair;
} question;

static tk_status write_question(const void *subject, tk_write_fn *write, void *context, tk_error *error) {
    const question *asked = subject;
    return tk_rules_write_smt(asked->rules, asked->pair, write, context, error);
}

static size_t check_rule_number(lua_State *L, const tk_rules *rules, int index) {
    lua_Integer number = luaL_checkinteger(L, index);
    if (number < 1 || (size_t)number > tk_rules_count(rules))
        tk_lua_fail(L, "there is no rule %lld: they are numbered 1 to %zu", number, tk_rules_count(rules));
    return (size_t)number - 1;
}

static int rules_smt(lua_State *L) {
    question asked = {.rules = tk_lua_check_rules(L, 1)};
    asked.pair.first = check_rule_number(L, asked.rules, 2);
    asked.pair.second = check_rule_number(L, asked.rules, 3);
    tk_lua_push_written(L, write_question, &asked);
    return 1;
}

static void release_rules(void *rules) {
    tk_rules_free(rules);
}

static const tk_lua_class rules_class = {
    .name = "tilekey.rules",
    .release = release_rules,
    .methods = (const luaL_Reg[]){{"lookup", rules_lookup},
                                  {"matching", rules_matching},
                                  {"default", rules_default},
                                  {"structs", rules_structs},
                                  {"list", rules_list},
                                  {"keys", rules_keys},
                                  {"strategy", rules_strategy},
                                  {"undecided", rules_undecided},
                                  {"smt", rules_smt},
                                  {NULL, NULL}},
};

/* ---- Constructing ---- */

/* { expr, struct }, as the vendor's macro has them. */
static tk_rule read_pair(const tk_lua_table *rule) {
    lua_State *L = rule->L;
    if (tk_lua_table_list_length(rule) != 2)
        tk_lua_table_fail(rule, "a rule is { expr, struct }, or { expr = ..., struct = ... }");
    tk_lua_table_push_item(rule, 0);
    tk_lua_table_push_item(rule, 1);
    const tk_struct *layout = tk_lua_test_struct(L, -1);
    tk_lua_table_keep(rule, -1);
    tk_rule read = {.expr = tk_lua_table_keep_string(rule, lua_gettop(L) - 1, "the expression")};
    read.struct_name =
        layout ? tk_struct_name(layout) : tk_lua_table_keep_string(rule, lua_gettop(L), "the struct's name");
    lua_pop(L, 2);
    return read;
}

static tk_rule read_fields(const tk_lua_table *rule) {
    TK_LUA_TABLE_ALLOW(rule, "expr", "struct");
    tk_lua_table_require(rule, "expr");
    tk_rule read = {.expr = tk_lua_table_string(rule, "expr", NULL)};
    tk_lua_table_require(rule, "struct");
    read.struct_name = tk_lua_read_struct_name(rule, "struct");
    return read;
}

static void read_rules(const tk_lua_table *list, tk_rules_desc *desc) {
    desc->rule_count = tk_lua_table_list_length(list);
    tk_rule *rules = tk_lua_table_scratch(list, desc->rule_count, sizeof *rules);
    for (size_t i = 0; i < desc->rule_count; i++) {
        tk_lua_table rule = tk_lua_table_item(list, i);
        bool is_pair = lua_rawlen(list->L, rule.index) > 0 && !tk_lua_table_string(&rule, "expr", NULL);
        rules[i] = is_pair ? read_pair(&rule) : read_fields(&rule);
        lua_pop(list->L, 1);
    }
    desc->rules = rules;
}

static int new_rules(lua_State *L) {
    tk_lua_table root = tk_lua_table_root(L, 1, "tk.rules"), child;
    TK_LUA_TABLE_ALLOW(&root, "default", "rules", "keys", "template", "constants");
    if (lua_rawlen(L, 1) > 0)
        tk_lua_table_fail(&root,
                          "the rules go in a list of their own: rules = { { expr = ..., struct = ... } }");

    /* What is pushed from here on stays on the stack, and so stays alive. */
    tk_rules_desc desc = TK_RULES_DESC_INIT;
    tk_lua_table_require(&root, "default");
    desc.default_struct = tk_lua_read_struct_name(&root, "default");
    if (tk_lua_table_child(&root, "rules", &child))
        read_rules(&child, &desc);
    if (tk_lua_table_child(&root, "keys", &child))
        desc.keys = tk_lua_read_keys(&child, &desc.key_count);
    if (tk_lua_table_child(&root, "constants", &child))
        desc.names = tk_lua_read_constants(&child);
    if (tk_lua_table_push(&root, "template") && !(desc.key_template = tk_lua_test_template(L, -1)))
        tk_lua_table_fail(&root, "template must be made by tk.template, not be a %s", luaL_typename(L, -1));

    void **object = tk_lua_new_handle(L, &rules_class);
    tk_rules *rules;
    tk_error error;
    tk_lua_check(L, tk_rules_new(&desc, tk_lua_library_options(L), &rules, &error), &error);
    *object = rules;
    return 1;
}

void tk_lua_open_rules(lua_State *L) {
    lua_pushcfunction(L, new_rules);
    lua_setfield(L, -2, "rules");
}
