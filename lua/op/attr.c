/* Attributes between Lua values and tk_attr: their values, and their declarations. */
#include <math.h>

#include "lua/binding/fields.h"
#include "lua/op/op.h"
#include "lua/tensor/types.h"

/* ---- Values ---- */

_Noreturn static void fail_value(const tk_lua_table *table, int index, const tk_attr *attr,
                                 const char *wanted) {
    lua_State *L = table->L;
    const char *got =
        lua_type(L, index) == LUA_TNUMBER ? luaL_tolstring(L, index, NULL) : luaL_typename(L, index);
    tk_lua_table_fail(table, "attribute '%s' (%s) takes %s; got %s", attr->name,
                      tk_attr_kind_name(attr->kind), wanted, got);
}

static int64_t read_int(const tk_lua_table *table, int index, const tk_attr *attr) {
    int exact = 0;
    lua_Integer value =
        lua_type(table->L, index) == LUA_TNUMBER ? lua_tointegerx(table->L, index, &exact) : 0;
    if (!exact)
        fail_value(table, index, attr, "whole numbers");
    return value;
}

static float read_float(const tk_lua_table *table, int index, const tk_attr *attr) {
    lua_Number value = lua_tonumber(table->L, index);
    if (lua_type(table->L, index) != LUA_TNUMBER || (isinf((float)value) && !isinf(value)))
        fail_value(table, index, attr, "numbers that fit a 32-bit float");
    return (float)value;
}

static bool read_bool(const tk_lua_table *table, int index, const tk_attr *attr) {
    if (!lua_isboolean(table->L, index))
        fail_value(table, index, attr, "true or false");
    return lua_toboolean(table->L, index);
}

/* `kind` is the attribute's own, or that of one of its inner lists. `*total` counts the items so far. */
static const void *read_list(const tk_lua_table *table, int index, const tk_attr *attr, tk_attr_kind kind,
                             size_t *count, size_t *total) {
    lua_State *L = table->L;
    if (!lua_istable(L, index))
        fail_value(table, index, attr, "lists");
    tk_lua_table list = {L, lua_absindex(L, index), table->anchors, table, attr->name, 0};
    *count = tk_lua_table_list_length(&list);
    *total += kind == TK_ATTR_LIST_LIST_INT ? 0 : *count;
    if (*count > TK_ATTR_MAX_ITEMS || *total > TK_ATTR_MAX_ITEMS)
        tk_lua_table_fail(table, "attribute '%s' is past the limit of %d items", attr->name,
                          TK_ATTR_MAX_ITEMS);

    void *items = tk_lua_table_scratch(table, *count, sizeof(tk_int_list));
    for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
        tk_lua_table_push_item(&list, i);
        tk_int_list *inner = (tk_int_list *)items + i;
        switch (kind) {
        case TK_ATTR_LIST_INT: ((int64_t *)items)[i] = read_int(table, -1, attr); break;
        case TK_ATTR_LIST_FLOAT: ((float *)items)[i] = read_float(table, -1, attr); break;
        case TK_ATTR_LIST_BOOL: ((bool *)items)[i] = read_bool(table, -1, attr); break;
        default: inner->items = read_list(table, -1, attr, TK_ATTR_LIST_INT, &inner->count, total);
        }
    }
    return items;
}

void tk_lua_read_attr(const tk_lua_table *table, int index, tk_attr *attr) {
    size_t total = 0;
    switch (attr->kind) {
    case TK_ATTR_INT: attr->integer = read_int(table, index, attr); break;
    case TK_ATTR_FLOAT: attr->real = read_float(table, index, attr); break;
    case TK_ATTR_BOOL: attr->boolean = read_bool(table, index, attr); break;
    case TK_ATTR_DTYPE: attr->dtype = tk_lua_check_dtype(table->L, index); break;
    case TK_ATTR_STRING: attr->string = tk_lua_table_keep_string(table, index, attr->name); break;
    default: attr->lists = read_list(table, index, attr, attr->kind, &attr->count, &total);
    }
}

static void push_integers(lua_State *L, const int64_t *items, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void tk_lua_push_attr(lua_State *L, const tk_attr *attr) {
    luaL_checkstack(L, 3, NULL);
    switch (attr->kind) {
    case TK_ATTR_INT: lua_pushinteger(L, attr->integer); return;
    case TK_ATTR_FLOAT: lua_pushnumber(L, attr->real); return;
    case TK_ATTR_BOOL: lua_pushboolean(L, attr->boolean); return;
    case TK_ATTR_DTYPE: lua_pushstring(L, tk_dtype_name(attr->dtype)); return;
    case TK_ATTR_STRING: lua_pushstring(L, attr->string); return;
    case TK_ATTR_LIST_INT: push_integers(L, attr->integers, attr->count); return;
    default: lua_createtable(L, (int)attr->count, 0);
    }
    for (size_t i = 0; i < attr->count; i++) {
        if (attr->kind == TK_ATTR_LIST_FLOAT)
            lua_pushnumber(L, attr->reals[i]);
        else if (attr->kind == TK_ATTR_LIST_BOOL)
            lua_pushboolean(L, attr->booleans[i]);
        else
            push_integers(L, attr->lists[i].items, attr->lists[i].count);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* ---- Declarations ---- */

const char *tk_lua_read_name(const tk_lua_table *table) {
    const char *name = tk_lua_table_string(table, "name", NULL);
    if (tk_lua_table_push_item(table, 0) != LUA_TNIL && name)
        tk_lua_table_fail(table, "the name is given twice: as the first item, and as `name`");
    if (!name)
        name = tk_lua_table_keep_string(table, -1, "the first item, which is the name,");
    lua_pop(table->L, 1);
    return name;
}

static tk_scalar read_bound(const tk_lua_table *table, const char *field) {
    lua_State *L = table->L;
    if (!tk_lua_table_push(table, field))
        return (tk_scalar){0};
    if (lua_type(L, -1) != LUA_TNUMBER)
        tk_lua_table_fail(table, "%s must be a number, not a %s", field, luaL_typename(L, -1));
    tk_scalar bound = tk_lua_check_scalar(L, -1, lua_isinteger(L, -1) ? TK_INT64 : TK_FLOAT64);
    lua_pop(L, 1);
    return bound;
}

static tk_attr_kind read_kind(const tk_lua_table *table) {
    const char *names[TK_ATTR_TEXT + 1] = {NULL};
    for (int kind = 0; kind < TK_ATTR_TEXT; kind++)
        names[kind] = tk_attr_kind_name((tk_attr_kind)kind);
    tk_lua_table_require(table, "kind");
    return (tk_attr_kind)tk_lua_table_choice(table, "kind", names, 0);
}

static void read_choices(const tk_lua_table *table, tk_attr_desc *desc) {
    tk_lua_table list;
    if (!tk_lua_table_child(table, "choices", &list))
        return;
    desc->choice_count = tk_lua_table_list_length(&list);
    const char **choices = tk_lua_table_scratch(table, desc->choice_count, sizeof *choices);
    for (size_t i = 0; i < desc->choice_count; i++, lua_pop(table->L, 1)) {
        tk_lua_table_push_item(&list, i);
        choices[i] = tk_lua_table_keep_string(&list, -1, "a choice");
    }
    desc->choices = choices;
    lua_pop(table->L, 1);
}

tk_attr_desc tk_lua_read_attr_desc(const tk_lua_table *table) {
    TK_LUA_TABLE_ALLOW(table, "name", "kind", "default", "min", "max", "choices", "summary");
    tk_attr_desc desc = {.attr.name = tk_lua_read_name(table)};
    desc.attr.kind = read_kind(table);
    desc.summary = tk_lua_table_string(table, "summary", NULL);
    desc.min = read_bound(table, "min");
    desc.max = read_bound(table, "max");
    read_choices(table, &desc);
    desc.required = !tk_lua_table_push(table, "default");
    if (!desc.required) {
        tk_lua_read_attr(table, -1, &desc.attr);
        lua_pop(table->L, 1);
    }
    return desc;
}

static void set_bound(lua_State *L, const char *field, tk_scalar bound) {
    if (bound.kind == TK_KIND_OPAQUE)
        return;
    tk_lua_push_scalar(L, bound.kind == TK_KIND_REAL ? TK_FLOAT64 : TK_INT64, bound);
    lua_setfield(L, -2, field);
}

void tk_lua_push_attr_desc(lua_State *L, const tk_attr_desc *desc) {
    lua_newtable(L);
    tk_lua_set_string(L, "name", desc->attr.name);
    tk_lua_set_string(L, "kind", tk_attr_kind_name(desc->attr.kind));
    tk_lua_set_string(L, "summary", desc->summary);
    set_bound(L, "min", desc->min);
    set_bound(L, "max", desc->max);
    if (!desc->required) {
        tk_lua_push_attr(L, &desc->attr);
        lua_setfield(L, -2, "default");
    }
    if (desc->choice_count == 0)
        return;
    lua_newtable(L);
    for (size_t i = 0; i < desc->choice_count; i++) {
        lua_pushstring(L, desc->choices[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "choices");
}
