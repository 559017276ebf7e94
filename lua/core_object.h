/* The userdata behind `core`, its views and its queues, for the files that implement them.
 *
 * None of them owns anything, so none has a finalizer. A view or queue keeps its core object alive, and that
 * object forgets its tk_core when the block ends. */
#ifndef TK_LUA_CORE_OBJECT_H
#define TK_LUA_CORE_OBJECT_H

#include "core.h"

#include "binding.h"

struct tk_lua_core {
    tk_core *core; /* NULL once the block has ended */
    lua_State *thread;
    const void *view_metatable;
    bool observed;
    bool waiting;    /* suspended in sync_all */
    bool at_barrier; /* and the runtime has not yet asked */
    char file[LUA_IDSIZE];
};

/* The metatable of a kind of userdata is in the registry, under the address of its description. */
typedef struct tk_lua_kind {
    const char *name;
    const luaL_Reg *methods;
    const luaL_Reg *metamethods; /* each gets the methods as its upvalue */
} tk_lua_kind;

extern const tk_lua_kind tk_lua_view_kind, tk_lua_queue_kind;

void tk_lua_register_kind(lua_State *L, const tk_lua_kind *kind);

/* Pushes a userdata that the caller fills at once. */
void *tk_lua_new_of_kind(lua_State *L, const tk_lua_kind *kind, size_t size, int user_values);
void *tk_lua_check_kind(lua_State *L, int index, const tk_lua_kind *kind);

/* In an __index metamethod: pushes the method that argument 2 names and gives true, or pushes nothing. */
bool tk_lua_push_method(lua_State *L);

/* tk_nearer_name over the string keys of a table. */
const char *tk_lua_nearer_key(lua_State *L, int table, const char *wanted, const char *best);

/* Raises for argument 2, a string. Suggests `nearest`, a method, or one of `fields`, which ends in NULL. */
_Noreturn void tk_lua_no_such_field(lua_State *L, const char *noun, const char *nearest,
                                    const char *const *fields);

/* Raises unless the object's block is the one that is running. */
void tk_lua_check_running(lua_State *L, const tk_lua_core *object);

uint32_t tk_lua_opt_uint32(lua_State *L, int index, uint32_t fallback);

/* The position of a string argument, in either case, among a few `names` that end in NULL. */
int tk_lua_check_choice(lua_State *L, int index, const char *const *names);

typedef struct tk_lua_view {
    tk_view view;
    tk_lua_core *owner; /* also its user value */
} tk_lua_view;

int tk_lua_core_buffer(lua_State *L);
int tk_lua_core_queue(lua_State *L);
int tk_lua_core_data_copy(lua_State *L);
int tk_lua_core_data_copy_pad(lua_State *L);

#endif
