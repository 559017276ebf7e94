/* Reading a script's declaration tables, with messages that give the path to what is wrong:
 * "tk.template: params[2].bits must be an integer in 1..64, not 'eight'".
 *
 * Access is raw, so no metamethod runs. Strings and scratch memory last until the root leaves the stack,
 * whatever the script does to its tables meanwhile. */
#ifndef TK_LUA_TABLE_H
#define TK_LUA_TABLE_H

#include "lua/binding/binding.h"

typedef struct tk_lua_table {
    lua_State *L;
    int index;   /* of the table, absolute */
    int anchors; /* of the table that keeps strings and scratch memory alive */
    const struct tk_lua_table *parent;
    const char *name; /* the root's function, or the field in the parent; NULL for a list item */
    size_t position;  /* of a list item, from 1 */
} tk_lua_table;

/* Starts on the table at `index`, and pushes one value. */
tk_lua_table tk_lua_table_root(lua_State *L, int index, const char *function_name);

/* Raises "<path to the table>: <message>". */
_Noreturn void tk_lua_table_fail(const tk_lua_table *table, const char *format, ...) TK_PRINTF(2, 3);

/* Raises on a string key that is not among `known`, which ends in NULL, and suggests the nearest. */
void tk_lua_table_allow(const tk_lua_table *table, const char *const *known);
#define TK_LUA_TABLE_ALLOW(table, ...) tk_lua_table_allow(table, (const char *const[]){__VA_ARGS__, NULL})

/* Raises if the field is nil. */
void tk_lua_table_require(const tk_lua_table *table, const char *field);

/* Zeroed memory. */
void *tk_lua_table_scratch(const tk_lua_table *table, size_t count, size_t item_size);

/* The string at stack `index`, kept alive; `what` names it in a message. */
const char *tk_lua_table_keep_string(const tk_lua_table *table, int index, const char *what);

/* Keeps the value at stack `index` alive, such as a handle whose object a description points to. */
void tk_lua_table_keep(const tk_lua_table *table, int index);

/* ---- Fields. A nil one gives `fallback`, and one of another type raises. ---- */

const char *tk_lua_table_string(const tk_lua_table *table, const char *field, const char *fallback);
lua_Integer tk_lua_table_integer(const tk_lua_table *table, const char *field, lua_Integer min,
                                 lua_Integer max, lua_Integer fallback);
bool tk_lua_table_boolean(const tk_lua_table *table, const char *field, bool fallback);

/* The position of the field's string among `choices`, which ends in NULL. */
int tk_lua_table_choice(const tk_lua_table *table, const char *field, const char *const *choices,
                        int fallback);

/* These two push the field and give true, or push nothing and give false if it is nil. */
bool tk_lua_table_push(const tk_lua_table *table, const char *field);
bool tk_lua_table_child(const tk_lua_table *table, const char *field, tk_lua_table *child);

/* ---- Lists. Here `i` counts from 0, as the C array that is being filled does. ---- */

/* Raises if the list has a hole, which is mostly a misspelt variable. String keys are not counted. */
size_t tk_lua_table_length(const tk_lua_table *list);

/* The same, and raises on a string key too. */
size_t tk_lua_table_list_length(const tk_lua_table *list);

/* Both push the item. The first returns its Lua type. */
int tk_lua_table_push_item(const tk_lua_table *list, size_t i);
tk_lua_table tk_lua_table_item(const tk_lua_table *list, size_t i);

#endif
