/* Reading Ascend C, for the other parts of the module. */
#ifndef TK_LUA_SOURCE_H
#define TK_LUA_SOURCE_H

#include <tilekey/source.h>

#include "lua/binding/binding.h"

/* Loads the path in argument 1, with the options in argument 2. The source lasts while what this pushes stays
 * on the stack. */
const tk_source *tk_lua_push_source(lua_State *L, const char *function_name);

#endif
