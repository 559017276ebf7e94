/* The Lua 5.4 module, for a host that embeds Lua. Link with tilekey-lua.
 *
 * A state, and every operator whose functions are written in it, is used by one thread at a time. */
#ifndef TILEKEY_LUA_H
#define TILEKEY_LUA_H

#include <tilekey/lua_kernel.h>

TK_BEGIN_DECLS

struct lua_State;
struct tk_registry;
struct tk_runtime;

/* The registry, the runtime and the kernels must outlive the state. */
typedef struct tk_lua_options {
    TK_OPTIONS_FIELDS;
    struct tk_registry *registry; /* NULL: the module's own, with the built-in operators */
    struct tk_runtime *runtime;   /* NULL: the module's own */
    const tk_lua_kernel *kernels; /* the host's C kernels, which a script may name */
    size_t kernel_count;

    /* These three are for tk_lua_new_state only. */
    bool restricted;           /* no io, os, debug, package, files, finalizers or binary chunks */
    size_t max_memory;         /* bytes held by Lua and by what the script creates; 0: no cap */
    uint64_t max_instructions; /* Lua instructions between refills; 0: no cap */
} tk_lua_options;

#define TK_LUA_OPTIONS_INIT TK_SIZED_INIT(tk_lua_options)

/* What `require "tilekey"` calls. The module then prints its warnings to stderr. */
TK_API int luaopen_tilekey(struct lua_State *L);

/* Opens the module in the host's own state, once, so that `require "tilekey"` finds it. Leaves the stack
 * as it was. */
TK_API tk_status tk_lua_open(struct lua_State *L, const tk_lua_options *options, tk_error *error);

/* Makes a state with the standard libraries and the module, under the options' restrictions and caps.
 * Close it with tk_lua_close_state, never with lua_close. */
TK_API tk_status tk_lua_new_state(const tk_lua_options *options, struct lua_State **out, tk_error *error);
TK_API void tk_lua_close_state(struct lua_State *L);

/* Gives a state its full `max_instructions` again. A host calls it before each plan or launch that is to
 * have a budget of its own. */
TK_API void tk_lua_refill(struct lua_State *L);

/* Runs a script in a state that has the module open, after a refill. The script gets the arguments as
 * `...` and as `arg`; the values that it returns are left on the stack. A failure carries its traceback. */
TK_API tk_status tk_lua_run_file(struct lua_State *L, const char *path, const char *const *arguments,
                                 size_t argument_count, tk_error *error);

TK_END_DECLS

#endif
