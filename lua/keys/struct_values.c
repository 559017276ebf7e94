/* A struct's bytes as a Lua table of fields, in both directions. */
#include <string.h>

#include "lua/binding/table.h"
#include "lua/keys/struct.h"

/* ---- Table to bytes ---- */

/* Lua has no unsigned integers, so a uint64_t takes any 64 bits, or a string, as a key does. */
static tk_scalar check_scalar(const tk_lua_table *owner, const tk_field *field) {
    lua_State *L = owner->L;
    if (field->type == TK_FIELD_UINT64 && (lua_isinteger(L, -1) || lua_type(L, -1) == LUA_TSTRING))
        return tk_scalar_unsigned(tk_lua_check_key(L, -1));
    if (lua_isinteger(L, -1))
        return tk_scalar_signed(lua_tointeger(L, -1));
    if (lua_type(L, -1) == LUA_TNUMBER)
        return tk_scalar_real(lua_tonumber(L, -1));
    if (!lua_isboolean(L, -1))
        tk_lua_table_fail(owner, "field %s takes a number or a boolean, not a %s", field->name,
                          luaL_typename(L, -1));
    return tk_scalar_signed(lua_toboolean(L, -1));
}

/* Stores the value on top of the stack. */
static void store_scalar(const tk_lua_table *owner, const tk_field *field, char *element) {
    tk_error error;
    if (tk_field_store(field, element, check_scalar(owner, field), &error) != TK_OK)
        tk_lua_table_fail(owner, "%s", error.message);
}

static void store_struct(const tk_lua_table *table, const tk_struct *layout, char *data);

static void store_array(const tk_lua_table *list, const tk_field *field, char *data) {
    size_t count = tk_lua_table_list_length(list);
    if (count > field->count)
        tk_lua_table_fail(list, "%zu elements do not fit an array of %zu", count, field->count);
    for (size_t i = 0; i < count; i++, data += field->element_size) {
        if (field->nested) {
            tk_lua_table item = tk_lua_table_item(list, i);
            store_struct(&item, field->nested, data);
        } else {
            tk_lua_table_push_item(list, i);
            store_scalar(list, field, data);
        }
        lua_pop(list->L, 1);
    }
}

/* The field that the table key below the top of the stack names. */
static const tk_field *check_field(const tk_lua_table *table, const tk_struct *layout) {
    if (lua_type(table->L, -2) != LUA_TSTRING)
        tk_lua_table_fail(table, "give the fields of %s by name", tk_struct_name(layout));
    const char *name = tk_lua_check_text(table->L, -2);
    const tk_field *field;
    tk_error error;
    if (tk_struct_find(layout, name, &field, NULL, &error) != TK_OK)
        tk_lua_table_fail(table, "%s", error.message);
    if (strcmp(field->name, name) != 0)
        tk_lua_table_fail(table, "write '%.80s' as a nested table", name);
    return field;
}

static void store_struct(const tk_lua_table *table, const tk_struct *layout, char *data) {
    lua_State *L = table->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1)) {
        const tk_field *field = check_field(table, layout);
        tk_lua_table child = {L, lua_gettop(L), table->anchors, table, field->name, 0};
        if (!field->is_array && !field->nested)
            store_scalar(table, field, data + field->offset);
        else if (!lua_istable(L, child.index))
            tk_lua_table_fail(table, "field %s is %s, so it takes a table, not a %s", field->name,
                              field->is_array ? "an array" : "a struct", luaL_typename(L, child.index));
        else if (field->is_array)
            store_array(&child, field, data + field->offset);
        else
            store_struct(&child, field->nested, data + field->offset);
    }
}

void tk_lua_encode_struct(lua_State *L, int index, const tk_struct *layout, void *data) {
    tk_lua_table root = tk_lua_table_root(L, index, tk_struct_name(layout));
    if (tk_struct_size(layout) > 0)
        memset(data, 0, tk_struct_size(layout));
    store_struct(&root, layout, data);
    lua_pop(L, 1);
}

/* ---- Bytes to table ---- */

static void push_element(lua_State *L, const tk_field *field, const char *element) {
    if (field->nested) {
        tk_lua_push_struct_values(L, field->nested, element);
        return;
    }
    tk_scalar value = tk_field_load(field, element);
    if (field->type == TK_FIELD_BOOL)
        lua_pushboolean(L, value.u != 0);
    else if (value.kind == TK_KIND_REAL)
        lua_pushnumber(L, value.real);
    else
        lua_pushinteger(L, value.i);
}

static void push_array(lua_State *L, const tk_field *field, const char *data) {
    lua_createtable(L, (int)field->count, 0);
    for (size_t i = 0; i < field->count; i++) {
        push_element(L, field, data + i * field->element_size);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void tk_lua_push_struct_values(lua_State *L, const tk_struct *layout, const void *data) {
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, 0, (int)tk_struct_field_count(layout));
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        if (field->is_array)
            push_array(L, field, (const char *)data + field->offset);
        else
            push_element(L, field, (const char *)data + field->offset);
        lua_setfield(L, -2, field->name);
    }
}
