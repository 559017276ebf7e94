#include "lua/binding/table.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Adds "tk.op: inputs[2].dtypes" to `path`. */
static void add_path(luaL_Buffer *path, const tk_lua_table *table) {
    if (!table->parent) {
        luaL_addstring(path, table->name);
        return;
    }
    add_path(path, table->parent);
    const char *joint = table->parent->parent ? "." : ": ";
    if (table->name)
        lua_pushfstring(table->L, "%s%s", joint, table->name);
    else
        lua_pushfstring(table->L, "%s[%I]", table->parent->parent ? "" : joint, (lua_Integer)table->position);
    luaL_addvalue(path);
}

static const char *push_path(const tk_lua_table *table) {
    luaL_Buffer path;
    luaL_checkstack(table->L, 4, NULL);
    luaL_buffinit(table->L, &path);
    add_path(&path, table);
    luaL_pushresult(&path);
    return lua_tostring(table->L, -1);
}

void tk_lua_table_fail(const tk_lua_table *table, const char *format, ...) {
    char message[sizeof(tk_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tk_lua_fail(table->L, "%s: %s", push_path(table), message);
}

static const char *push_description(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TSTRING: return lua_pushfstring(L, "'%s'", lua_tostring(L, index));
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN:
    case LUA_TNUMBER: return luaL_tolstring(L, index, NULL);
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

/* The table or value that `parent` holds as `name` or at `position`, for the path in a message. */
static tk_lua_table member(const tk_lua_table *parent, const char *name, size_t position) {
    return (tk_lua_table){parent->L, lua_gettop(parent->L), parent->anchors, parent, name, position};
}

_Noreturn static void wrong_value(const tk_lua_table *value, const char *wanted) {
    const char *found = push_description(value->L, value->index);
    tk_lua_fail(value->L, "%s must be %s, not %.80s", push_path(value), wanted, found);
}

_Noreturn static void wrong_field(const tk_lua_table *table, const char *field, const char *wanted) {
    tk_lua_table value = member(table, field, 0);
    wrong_value(&value, wanted);
}

tk_lua_table tk_lua_table_root(lua_State *L, int index, const char *function_name) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        tk_lua_fail(L, "%s takes a table, not %.80s", function_name,
                    lua_isnone(L, index) ? "nothing" : push_description(L, index));
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    return (tk_lua_table){.L = L, .index = index, .anchors = lua_gettop(L), .name = function_name};
}

/* The position of `name` in `names`, or -1. */
static int find_name(const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

_Noreturn static void unknown_name(const tk_lua_table *table, const char *what, const char *name,
                                   const char *const *names) {
    const char *nearest = NULL;
    luaL_Buffer all;
    luaL_buffinit(table->L, &all);
    for (size_t i = 0; names[i]; i++) {
        nearest = tk_nearer_name(name, nearest, names[i]);
        luaL_addstring(&all, i ? ", " : "");
        luaL_addstring(&all, names[i]);
    }
    luaL_pushresult(&all);
    if (nearest)
        tk_lua_table_fail(table, "unknown %s '%.80s'; did you mean '%s'?", what, name, nearest);
    tk_lua_table_fail(table, "unknown %s '%.80s'; use one of: %s", what, name, lua_tostring(table->L, -1));
}

void tk_lua_table_allow(const tk_lua_table *table, const char *const *known) {
    lua_State *L = table->L;
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING && find_name(lua_tostring(L, -2), known) < 0)
            unknown_name(table, "field", lua_tostring(L, -2), known);
}

void tk_lua_table_require(const tk_lua_table *table, const char *field) {
    if (!tk_lua_table_push(table, field))
        tk_lua_table_fail(table, "the field '%s' is missing", field);
    lua_pop(table->L, 1);
}

void tk_lua_table_keep(const tk_lua_table *table, int index) {
    lua_pushvalue(table->L, index);
    lua_rawseti(table->L, table->anchors, (lua_Integer)lua_rawlen(table->L, table->anchors) + 1);
}

void *tk_lua_table_scratch(const tk_lua_table *table, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        tk_lua_table_fail(table, "not enough memory for %zu items", count);
    void *block = lua_newuserdatauv(table->L, size, 0);
    tk_lua_table_keep(table, -1);
    lua_pop(table->L, 1);
    return memset(block, 0, size);
}

const char *tk_lua_table_keep_string(const tk_lua_table *table, int index, const char *what) {
    if (lua_type(table->L, index) != LUA_TSTRING)
        tk_lua_table_fail(table, "%s must be a string, not %.80s", what, push_description(table->L, index));
    tk_lua_table_keep(table, index);
    return tk_lua_check_text(table->L, index);
}

bool tk_lua_table_push(const tk_lua_table *table, const char *field) {
    luaL_checkstack(table->L, LUA_MINSTACK, "declaration nested too deeply");
    lua_pushstring(table->L, field);
    if (lua_rawget(table->L, table->index) != LUA_TNIL)
        return true;
    lua_pop(table->L, 1);
    return false;
}

const char *tk_lua_table_string(const tk_lua_table *table, const char *field, const char *fallback) {
    if (!tk_lua_table_push(table, field))
        return fallback;
    if (lua_type(table->L, -1) != LUA_TSTRING)
        wrong_field(table, field, "a string");
    const char *text = tk_lua_table_keep_string(table, -1, field);
    lua_pop(table->L, 1);
    return text;
}

lua_Integer tk_lua_table_integer(const tk_lua_table *table, const char *field, lua_Integer min,
                                 lua_Integer max, lua_Integer fallback) {
    if (!tk_lua_table_push(table, field))
        return fallback;
    int is_whole;
    lua_Integer value = lua_tointegerx(table->L, -1, &is_whole);
    if (lua_type(table->L, -1) != LUA_TNUMBER || !is_whole || value < min || value > max) {
        char wanted[80];
        snprintf(wanted, sizeof wanted, "an integer in " LUA_INTEGER_FMT ".." LUA_INTEGER_FMT, min, max);
        wrong_field(table, field, wanted);
    }
    lua_pop(table->L, 1);
    return value;
}

bool tk_lua_table_boolean(const tk_lua_table *table, const char *field, bool fallback) {
    if (!tk_lua_table_push(table, field))
        return fallback;
    if (!lua_isboolean(table->L, -1))
        wrong_field(table, field, "true or false");
    bool value = lua_toboolean(table->L, -1);
    lua_pop(table->L, 1);
    return value;
}

int tk_lua_table_choice(const tk_lua_table *table, const char *field, const char *const *choices,
                        int fallback) {
    const char *text = tk_lua_table_string(table, field, NULL);
    int choice = text ? find_name(text, choices) : fallback;
    if (text && choice < 0)
        unknown_name(table, field, text, choices);
    return choice;
}

bool tk_lua_table_child(const tk_lua_table *table, const char *field, tk_lua_table *child) {
    if (!tk_lua_table_push(table, field))
        return false;
    *child = member(table, field, 0);
    if (!lua_istable(table->L, -1))
        wrong_value(child, "a table");
    return true;
}

static size_t count_items(const tk_lua_table *list, bool names_allowed) {
    lua_State *L = list->L;
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, list->index); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0)
            count++;
        else if (!names_allowed || lua_type(L, -2) != LUA_TSTRING)
            tk_lua_table_fail(list, "a list has positions from 1, but this has the key %.80s",
                              push_description(L, lua_absindex(L, -2)));
    }
    for (size_t i = 0; i < count; i++) {
        if (tk_lua_table_push_item(list, i) == LUA_TNIL)
            tk_lua_table_fail(list, "item %zu is nil", i + 1);
        lua_pop(L, 1);
    }
    return count;
}

size_t tk_lua_table_length(const tk_lua_table *list) {
    return count_items(list, true);
}

size_t tk_lua_table_list_length(const tk_lua_table *list) {
    return count_items(list, false);
}

int tk_lua_table_push_item(const tk_lua_table *list, size_t i) {
    luaL_checkstack(list->L, LUA_MINSTACK, "declaration nested too deeply");
    return lua_rawgeti(list->L, list->index, (lua_Integer)i + 1);
}

tk_lua_table tk_lua_table_item(const tk_lua_table *list, size_t i) {
    int type = tk_lua_table_push_item(list, i);
    tk_lua_table item = member(list, NULL, i + 1);
    if (type != LUA_TTABLE)
        wrong_value(&item, "a table");
    return item;
}
