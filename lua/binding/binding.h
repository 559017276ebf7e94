/* What the files of the Lua module share: the state's context, handles, keys and errors.
 *
 * Any Lua call that allocates can raise, and can run a script's finalizer. So nothing is held in C
 * across such a call unless a userdata on the stack owns it. */
#ifndef TK_LUA_BINDING_H
#define TK_LUA_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include <tilekey/lua.h>

/* Each adds its functions to the module table, which is on top of the stack and stays there. */
void tk_lua_open_types(lua_State *L);
void tk_lua_open_expr(lua_State *L);
void tk_lua_open_template(lua_State *L);
void tk_lua_open_struct(lua_State *L);
void tk_lua_open_rules(lua_State *L);
void tk_lua_open_tensor(lua_State *L);
void tk_lua_open_platform(lua_State *L);
void tk_lua_open_core(lua_State *L);
void tk_lua_open_vector(lua_State *L);
void tk_lua_open_op(lua_State *L);
void tk_lua_open_registry(lua_State *L);
void tk_lua_open_source(lua_State *L);
void tk_lua_open_outline(lua_State *L);
void tk_lua_open_sweep(lua_State *L);
void tk_lua_open_import(lua_State *L);
void tk_lua_open_warnings(lua_State *L);

/* ---- The context: one for each state ---- */

typedef struct tk_lua_context {
    tk_lua_options host; /* as the module was opened */
    tk_options options;  /* for calls into the library */
    tk_allocator allocator;
    struct tk_lua_warnings *catching; /* the innermost tk.catch_warnings, or NULL */
} tk_lua_context;

tk_lua_context *tk_lua_context_of(lua_State *L);

/* Opens the module, and pushes its table. Raises on failure. */
void tk_lua_push_module(lua_State *L, const tk_lua_options *options);

/* The context's diagnostic callback. It never touches the Lua state. */
tk_diagnostic_fn tk_lua_on_diagnostic;

static inline const tk_options *tk_lua_library_options(lua_State *L) {
    return &tk_lua_context_of(L)->options;
}

/* Starts the initialiser of any option struct: `tk_expr_options o = {TK_LUA_OPTIONS(L, tk_expr_options)}` */
#define TK_LUA_OPTIONS(L, type)                                                                              \
    .struct_size = sizeof(type), .allocator = &tk_lua_context_of(L)->allocator,                              \
    .on_diagnostic = tk_lua_on_diagnostic, .diagnostic_context = tk_lua_context_of(L)

/* Raises in a restricted state. Whatever reads or writes a file calls it first. */
void tk_lua_require_files(lua_State *L, const char *function_name);

/* Calls `allocator`, or the C library if it is zeroed. For memory that no userdata can hold. */
void *tk_lua_reallocate(const tk_allocator *allocator, void *block, size_t size);

/* Call before a large allocation in the library. Lua cannot see that memory, and would otherwise let dead
 * tensors pile up. */
void tk_lua_expect_allocation(lua_State *L, size_t bytes);

/* ---- Errors ---- */

/* luaL_error with all of printf's formats. */
_Noreturn void tk_lua_fail(lua_State *L, const char *format, ...) TK_PRINTF(2, 3);

static inline void tk_lua_check(lua_State *L, tk_status status, const tk_error *error) {
    if (status != TK_OK)
        tk_lua_fail(L, "%s", error->message);
}

/* A message handler for lua_pcall that adds the traceback. */
int tk_lua_traceback(lua_State *L);

/* Pops the error object that a protected call left, into `error`. Never raises. */
tk_status tk_lua_take_error(lua_State *L, int lua_status, tk_error *error);

/* ---- Values ---- */

/* A key: an integer holding the 64 bits, or a decimal or hex string. Raises on anything else. */
uint64_t tk_lua_check_key(lua_State *L, int index);

static inline void tk_lua_push_key(lua_State *L, uint64_t key) {
    lua_pushinteger(L, (lua_Integer)key);
}

void tk_lua_push_keys(lua_State *L, const uint64_t *keys, size_t count);

/* Pushes what `produce` writes about `subject`, as a string. */
typedef tk_status tk_lua_text_fn(const void *subject, tk_write_fn *write, void *context, tk_error *error);
void tk_lua_push_written(lua_State *L, tk_lua_text_fn *produce, const void *subject);

/* A string argument that C can take whole: not a number, and with no zero byte inside. */
const char *tk_lua_check_text(lua_State *L, int index);

/* ---- Handles: a userdata that owns one library object ---- */

typedef struct tk_lua_class {
    const char *name; /* such as "tilekey.template" */
    void (*release)(void *object);
    const luaL_Reg *methods;     /* may be NULL */
    const luaL_Reg *metamethods; /* may be NULL; an __index here gets the methods as its upvalue */
    int user_values;
} tk_lua_class;

/* Pushes an empty handle, and returns the place for its object. */
void **tk_lua_new_handle(lua_State *L, const tk_lua_class *class);

/* The object of a live handle, which lasts while the handle stays on the stack. Otherwise the first gives
 * NULL, and the second raises. */
void *tk_lua_test_handle(lua_State *L, int index, const tk_lua_class *class);
void *tk_lua_check_handle(lua_State *L, int index, const tk_lua_class *class);

#endif
