/* How the library calls back into a script.
 *
 * An operator may outlive its Lua state, in a host's registry or plan. So it holds a `script`, which is C
 * memory, and the state's `stage` cuts every script loose when it closes. A loose script fails its calls. */
#ifndef TK_LUA_OP_SCRIPT_H
#define TK_LUA_OP_SCRIPT_H

#include "lua/op/op.h"

/* One for each Lua state. */
typedef struct tk_lua_stage {
    tk_registry *registry; /* these two are the module's own, or NULL */
    tk_runtime *runtime;
    size_t threads;
    lua_State *caller; /* the thread that is inside the library, or else the main one */
    lua_State *spare;  /* a thread that never runs, and so always has room on its stack */
    unsigned depth;    /* of callbacks */
    bool closed;
    struct tk_lua_script *scripts;
    struct tk_lua_slips *slips; /* of the innermost infer or tiling, or NULL */
} tk_lua_stage;

/* The context of a Lua kernel, whose function is item `index` among its script's. */
typedef struct tk_lua_function {
    struct tk_lua_script *script;
    lua_Integer index;
} tk_lua_function;

/* The context of an operator. functions.h has its functions. */
typedef struct tk_lua_script {
    tk_lua_stage *stage; /* NULL once the state has closed */
    struct tk_lua_script *next, **link;
    tk_allocator allocator;
    const tk_op *op;
    bool pinned;
    tk_lua_function kernels[];
} tk_lua_script;

void tk_lua_open_stage(lua_State *L);

/* Raises once the state is closing. */
tk_lua_stage *tk_lua_stage_of(lua_State *L);

/* Pushes a userdata that owns the script until tk_lua_script_give. */
tk_lua_script *tk_lua_script_new(lua_State *L, size_t kernel_count);
void tk_lua_script_give(lua_State *L, int owner, const tk_op *op);
tk_release_fn tk_lua_script_free;

/* Whether a script of this state declared `op`. */
bool tk_lua_is_scripted(const tk_lua_stage *stage, const tk_op *op);

/* Calls `function` in protected mode, with `argument` as a light userdata. `handler` may be NULL. */
tk_status tk_lua_script_call(const tk_lua_script *script, lua_CFunction function, void *argument,
                             lua_CFunction handler, tk_error *error);

/* A value is anchored by storing it in Lua's registry under an address. This undoes that, and never raises.
 */
void tk_lua_drop_anchor(const tk_lua_stage *stage, const void *address);

/* Runs `statement`, a call into the library that may call back, with `L` as the caller. */
#define TK_LUA_AS_CALLER(stage, L, statement)                                                                \
    do {                                                                                                     \
        lua_State *outer_caller = (stage)->caller;                                                           \
        (stage)->caller = (L);                                                                               \
        statement;                                                                                           \
        (stage)->caller = outer_caller;                                                                      \
    } while (0)

#endif
