/* Warnings about a script's `infer` and `tiling`. */
#ifndef TK_LUA_OP_SLIPS_H
#define TK_LUA_OP_SLIPS_H

#include "lua/op/script.h"

enum { TK_LUA_MOST_SLIPS = 8 }; /* of one call, since a loop may repeat them */

/* The stage points to one while either function runs. */
typedef struct tk_lua_slips {
    tk_tiling *tiling;
    const char *function; /* "infer" or "tiling" */
    bool has_returned;
    unsigned count;
    char last[256];
} tk_lua_slips;

/* The __index of the context and of its tables. It gives nil, and inside those functions warns. */
int tk_lua_index_missing(lua_State *L);

/* The function's two results are on top. `fields`, which ends in NULL, has what it may return. */
void tk_lua_check_returned(lua_State *L, int context, const char *const *fields);

#endif
