/* Reading Ascend C, for the other parts of the module. */
#ifndef TK_LUA_SOURCE_H
#define TK_LUA_SOURCE_H

#include <tilekey/source.h>

#include "lua/binding/table.h"

/* Options that importing has too. Both last as long as the root's scratch memory. */
const char *const *tk_lua_read_defines(const tk_lua_table *table, size_t *count);
const char *const *tk_lua_read_folders(const tk_lua_table *list, size_t *count);

/* Loads the path in argument 1, with the options in argument 2. The source lasts while what this pushes stays
 * on the stack. */
const tk_source *tk_lua_push_source(lua_State *L, const char *function_name);

#endif
