/* A template's description as a Lua table, in both directions. */
#include "lua/binding/fields.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"

bool tk_lua_to_param_value(lua_State *L, int index, uint64_t *value) {
    static const lua_Number exact_below = 0x1p53;
    if (lua_isboolean(L, index)) {
        *value = (uint64_t)lua_toboolean(L, index);
        return true;
    }
    int is_whole;
    *value = (uint64_t)lua_tointegerx(L, index, &is_whole);
    if (lua_isinteger(L, index))
        return true;
    return lua_type(L, index) == LUA_TNUMBER && is_whole && *value < (uint64_t)exact_below;
}

/* ---- Reading ---- */

typedef struct reader {
    size_t spent; /* values and ranges so far */
    int named;    /* where the stack has a table of the values that have names */
} reader;

/* Pushes the key under which the reader's table has a parameter's name for a value. */
static void push_name_key(lua_State *L, const tk_param *param, const char *name) {
    lua_pushfstring(L, "%p %s", (const void *)param, name);
}

static bool find_named(lua_State *L, const reader *in, const tk_param *param, const char *name,
                       uint64_t *value) {
    push_name_key(L, param, name);
    bool is_found = lua_rawget(L, in->named) != LUA_TNIL;
    *value = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return is_found;
}

/* Reads item `i` of a list. A dtype or format that is written by name keeps that name. */
static uint64_t read_value(const tk_lua_table *list, size_t i, const tk_param *param, const reader *in,
                           const char **name) {
    lua_State *L = list->L;
    tk_param_kind kind = param->kind;
    uint64_t value = 0;
    if (tk_lua_table_push_item(list, i) == LUA_TSTRING) {
        const char *text = tk_lua_table_keep_string(list, -1, "a value");
        if (!find_named(L, in, param, text, &value) && !tk_param_kind_parse_value(kind, text, &value))
            tk_lua_table_fail(
                list,
                "item %zu, '%.80s', is neither a number nor the name of a %s\n"
                "note: a parameter can name its values, as in values = { 1, 2 }, names = { \"ONE\", \"TWO\" }",
                i + 1, text, tk_param_kind_name(kind));
        if (name && (kind == TK_PARAM_DTYPE || kind == TK_PARAM_FORMAT) &&
            tk_key_parse(text, &value, NULL) != TK_OK)
            *name = text;
    } else if (!tk_lua_to_param_value(L, -1, &value)) {
        tk_lua_table_fail(list, "item %zu must be a whole number, a boolean or a name, not this %s", i + 1,
                          luaL_typename(L, -1));
    }
    lua_pop(L, 1);
    return value;
}

static size_t limited_length(const tk_lua_table *list, size_t limit) {
    size_t length = tk_lua_table_list_length(list);
    if (length > limit)
        tk_lua_table_fail(list, "%zu items are past the limit of %zu", length, limit);
    return length;
}

/* One list may stand in thousands of places, so the limit is kept here too, before anything is copied. */
static size_t spend_values(const tk_lua_table *list, reader *in) {
    size_t length = tk_lua_table_list_length(list);
    in->spent += length;
    if (in->spent > TK_TEMPLATE_MAX_VALUES)
        tk_lua_table_fail(list,
                          "the template lists more than the limit of %d values; write runs of them as ranges",
                          TK_TEMPLATE_MAX_VALUES);
    return length;
}

static void read_values(const tk_lua_table *owner, const char *field, const tk_param *param,
                        tk_value_list *out, reader *in) {
    tk_lua_table list;
    if (!tk_lua_table_child(owner, field, &list))
        return;
    out->value_count = spend_values(&list, in);
    uint64_t *values = tk_lua_table_scratch(&list, out->value_count, sizeof *values);
    const char **names = tk_lua_table_scratch(&list, out->value_count, sizeof *names);
    for (size_t i = 0; i < out->value_count; i++)
        values[i] = read_value(&list, i, param, in, &names[i]);
    out->values = values;
    out->names = names;
    lua_pop(owner->L, 1);
}

static void read_ranges(const tk_lua_table *owner, const char *field, const tk_param *param,
                        tk_value_list *out, reader *in) {
    tk_lua_table list;
    if (!tk_lua_table_child(owner, field, &list))
        return;
    out->range_count = spend_values(&list, in);
    tk_value_range *ranges = tk_lua_table_scratch(&list, out->range_count, sizeof *ranges);
    for (size_t i = 0; i < out->range_count; i++) {
        tk_lua_table pair = tk_lua_table_item(&list, i);
        if (tk_lua_table_list_length(&pair) != 2)
            tk_lua_table_fail(&pair, "a range is { first, last }");
        ranges[i].first = read_value(&pair, 0, param, in, NULL);
        ranges[i].last = read_value(&pair, 1, param, in, NULL);
        lua_pop(owner->L, 1);
    }
    out->ranges = ranges;
    lua_pop(owner->L, 1);
}

/* One for each of the listed values, as in C, or false for none. */
static void read_names(const tk_lua_table *table, const tk_param *param, const reader *in) {
    lua_State *L = table->L;
    const tk_value_list *declared = &param->list;
    tk_lua_table list;
    if (!tk_lua_table_child(table, "names", &list))
        return;
    if (tk_lua_table_list_length(&list) != declared->value_count)
        tk_lua_table_fail(&list, "give a name, or false, for each of the %zu in `values`",
                          declared->value_count);
    const char **names = (const char **)declared->names;
    for (size_t i = 0; i < declared->value_count; i++, lua_settop(L, list.index)) {
        if (tk_lua_table_push_item(&list, i) == LUA_TBOOLEAN && !lua_toboolean(L, -1))
            continue;
        names[i] = tk_lua_table_keep_string(&list, -1, "a name");
        uint64_t earlier;
        if (find_named(L, in, param, names[i], &earlier))
            tk_lua_table_fail(&list, "two values are named '%.80s'", names[i]);
        push_name_key(L, param, names[i]);
        lua_pushinteger(L, (lua_Integer)declared->values[i]);
        lua_rawset(L, in->named);
    }
    lua_pop(L, 1);
}

static tk_param_kind read_kind(const tk_lua_table *table) {
    const char *names[TK_PARAM_KERNEL_TYPE + 2];
    for (size_t kind = 0; kind < sizeof names / sizeof *names; kind++)
        names[kind] = tk_param_kind_name((tk_param_kind)kind);
    tk_lua_table_require(table, "kind");
    return (tk_param_kind)tk_lua_table_choice(table, "kind", names, 0);
}

static void read_param(const tk_lua_table *table, tk_param *param, reader *in) {
    TK_LUA_TABLE_ALLOW(table, "name", "kind", "bits", "values", "names", "ranges", "from_input",
                       "from_output");
    tk_lua_table_require(table, "name");
    param->name = tk_lua_table_string(table, "name", "");
    param->kind = read_kind(table);
    param->bits = (uint32_t)tk_lua_table_integer(table, "bits", 1, 64, 0);
    read_ranges(table, "ranges", param, &param->list, in);
    read_values(table, "values", param, &param->list, in);
    read_names(table, param, in);

    lua_Integer input = tk_lua_table_integer(table, "from_input", 0, UINT32_MAX, -1);
    lua_Integer output = tk_lua_table_integer(table, "from_output", 0, UINT32_MAX, -1);
    if (input >= 0 && output >= 0)
        tk_lua_table_fail(table, "give from_input or from_output, not both");
    if (input >= 0 || output >= 0) {
        param->binding = input >= 0 ? TK_FROM_INPUT : TK_FROM_OUTPUT;
        param->tensor_index = (uint32_t)(input >= 0 ? input : output);
    }
}

/* A selection's `values` or `ranges`, whose keys must be declared. False if it has none. */
static bool push_choices(const tk_lua_table *selection, const char *field, const char *const *declared,
                         tk_lua_table *choices) {
    if (!tk_lua_table_child(selection, field, choices))
        return false;
    tk_lua_table_allow(choices, declared);
    if (tk_lua_table_length(choices) > 0)
        tk_lua_table_fail(choices, "give a list for each parameter by name, as in { TILES = { 1, 8 } }");
    return true;
}

static void read_choices(const tk_lua_table *table, const tk_template_desc *desc, tk_selection *selection,
                         reader *in) {
    const char *declared[TK_TEMPLATE_MAX_PARAMS + 1] = {0};
    for (size_t i = 0; i < desc->param_count; i++)
        declared[i] = desc->params[i].name;
    tk_lua_table values, ranges;
    bool has_values = push_choices(table, "values", declared, &values);
    bool has_ranges = push_choices(table, "ranges", declared, &ranges);

    tk_choice *choices = tk_lua_table_scratch(table, desc->param_count, sizeof *choices);
    selection->choices = choices;
    for (size_t i = 0; i < desc->param_count; i++) {
        tk_choice choice = {.param = declared[i]};
        if (has_values)
            read_values(&values, choice.param, &desc->params[i], &choice.list, in);
        if (has_ranges)
            read_ranges(&ranges, choice.param, &desc->params[i], &choice.list, in);
        if (choice.list.values || choice.list.ranges)
            choices[selection->choice_count++] = choice;
    }
    lua_pop(table->L, has_values + has_ranges);
}

static bool read_kernel_type(const tk_lua_table *table, tk_kernel_type *type) {
    if (!tk_lua_table_push(table, "kernel_type"))
        return false;
    bool named = lua_type(table->L, -1) == LUA_TSTRING;
    lua_pop(table->L, 1);
    tk_error error;
    if (!named)
        *type = (tk_kernel_type)tk_lua_table_integer(table, "kernel_type", 0, UINT8_MAX, 0);
    else if (tk_kernel_type_parse(tk_lua_table_string(table, "kernel_type", ""), type, &error) != TK_OK)
        tk_lua_table_fail(table, "%s", error.message);
    return true;
}

static void read_selection(const tk_lua_table *table, const tk_template_desc *desc, tk_selection *selection,
                           reader *in) {
    TK_LUA_TABLE_ALLOW(table, "values", "ranges", "struct", "kernel_type", "deterministic");
    read_choices(table, desc, selection, in);
    selection->struct_name = tk_lua_read_struct_name(table, "struct");
    selection->deterministic = tk_lua_table_boolean(table, "deterministic", false);
    selection->has_kernel_type = read_kernel_type(table, &selection->kernel_type);
}

tk_template_desc tk_lua_read_template(const tk_lua_table *root) {
    TK_LUA_TABLE_ALLOW(root, "name", "params", "selections");
    tk_template_desc desc = TK_TEMPLATE_DESC_INIT;
    tk_lua_table_require(root, "name");
    desc.name = tk_lua_table_string(root, "name", NULL);

    lua_newtable(root->L);
    reader in = {.named = lua_gettop(root->L)};
    tk_lua_table list;
    if (tk_lua_table_child(root, "params", &list))
        desc.param_count = limited_length(&list, TK_TEMPLATE_MAX_PARAMS);
    tk_param *params = tk_lua_table_scratch(root, desc.param_count, sizeof *params);
    desc.params = params;
    for (size_t i = 0; i < desc.param_count; i++) {
        tk_lua_table item = tk_lua_table_item(&list, i);
        read_param(&item, &params[i], &in);
        lua_pop(root->L, 1);
    }

    if (desc.param_count > 0 && tk_lua_table_child(root, "selections", &list))
        desc.selection_count = limited_length(&list, TK_TEMPLATE_MAX_SELECTIONS);
    tk_selection *selections = tk_lua_table_scratch(root, desc.selection_count, sizeof *selections);
    desc.selections = selections;
    for (size_t i = 0; i < desc.selection_count; i++) {
        tk_lua_table item = tk_lua_table_item(&list, i);
        read_selection(&item, &desc, &selections[i], &in);
        lua_pop(root->L, 1);
    }
    return desc;
}

/* ---- Writing. Each sets fields of the table on top of the stack. ---- */

static void push_numbers(lua_State *L, const uint64_t *numbers, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void set_values(lua_State *L, const char *field, const tk_value_list *list) {
    if (list->value_count == 0)
        return;
    push_numbers(L, list->values, list->value_count);
    lua_setfield(L, -2, field);
}

static void set_names(lua_State *L, const tk_value_list *list) {
    bool has_any = false;
    lua_createtable(L, (int)list->value_count, 0);
    for (size_t i = 0; list->names && i < list->value_count; i++) {
        has_any |= list->names[i] != NULL;
        if (list->names[i])
            lua_pushstring(L, list->names[i]);
        else
            lua_pushboolean(L, false);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    if (has_any)
        lua_setfield(L, -2, "names");
    else
        lua_pop(L, 1);
}

static void set_ranges(lua_State *L, const char *field, const tk_value_list *list) {
    if (list->range_count == 0)
        return;
    lua_createtable(L, (int)list->range_count, 0);
    for (size_t i = 0; i < list->range_count; i++) {
        push_numbers(L, (const uint64_t[]){list->ranges[i].first, list->ranges[i].last}, 2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, field);
}

static void set_param(lua_State *L, const tk_param *param) {
    tk_lua_set_string(L, "name", param->name);
    tk_lua_set_string(L, "kind", tk_param_kind_name(param->kind));
    tk_lua_set_integer(L, "bits", param->bits);
    set_values(L, "values", &param->list);
    set_names(L, &param->list);
    set_ranges(L, "ranges", &param->list);
    if (param->binding != TK_UNBOUND)
        tk_lua_set_integer(L, param->binding == TK_FROM_INPUT ? "from_input" : "from_output",
                           param->tensor_index);
}

static void set_selection(lua_State *L, const tk_selection *selection) {
    lua_newtable(L);
    for (size_t i = 0; i < selection->choice_count; i++)
        set_values(L, selection->choices[i].param, &selection->choices[i].list);
    lua_setfield(L, -2, "values");
    lua_newtable(L);
    for (size_t i = 0; i < selection->choice_count; i++)
        set_ranges(L, selection->choices[i].param, &selection->choices[i].list);
    lua_setfield(L, -2, "ranges");

    tk_lua_set_string(L, "struct", selection->struct_name);
    tk_lua_set_boolean(L, "deterministic", selection->deterministic);
    if (selection->has_kernel_type)
        tk_lua_set_string(L, "kernel_type", tk_kernel_type_name(selection->kernel_type));
}

void tk_lua_push_template_table(lua_State *L, const tk_template *tpl) {
    lua_newtable(L);
    tk_lua_set_string(L, "name", tk_template_name(tpl));
    lua_newtable(L);
    for (size_t i = 0; i < tk_template_param_count(tpl); i++) {
        lua_newtable(L);
        set_param(L, tk_template_param(tpl, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "params");
    lua_newtable(L);
    for (size_t i = 0; i < tk_template_selection_count(tpl); i++) {
        lua_newtable(L);
        set_selection(L, tk_template_selection(tpl, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "selections");
}
