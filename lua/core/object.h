/* The userdata behind `core` and its views, for the files that implement them.
 *
 * Neither owns anything, so neither has a finalizer. A view or queue keeps its core object alive, and that
 * object forgets its tk_core when the block ends.
 *
 * A kernel makes some twenty calls for each tile, so their cost decides its speed. Hence a method is found in
 * a table, never by a function; and a buffer keeps its view, which makes no garbage and is known by address.
 */
#ifndef TK_LUA_CORE_OBJECT_H
#define TK_LUA_CORE_OBJECT_H

#include "lua/core/core.h"

#include "lua/binding/binding.h"

typedef struct tk_lua_view {
    tk_view view;
    tk_lua_core *owner; /* also its user value */
} tk_lua_view;

struct tk_lua_core {
    tk_core *core; /* NULL once the block has ended */
    lua_State *thread;
    bool observed;
    bool waiting;    /* suspended in sync_all */
    bool at_barrier; /* and the runtime has not yet asked */
    uint32_t buffer_count;
    const tk_lua_view *buffers[TK_CORE_MAX_BUFFERS]; /* the last view of each, or NULL */
    char file[LUA_IDSIZE];
};

/* A core object's user values: the launch's fields, and a list that keeps `buffers` alive. */
enum { TK_LUA_CORE_FIELDS = 1, TK_LUA_CORE_BUFFERS };

/* Pushes a metatable that scripts cannot reach. The address of `kind`, a type's name, marks it. */
void tk_lua_push_kind(lua_State *L, const char *kind, int room);

/* The userdata at `index`, if its metatable has that mark. Otherwise the first gives NULL; the second, which
 * takes a method's object, raises. */
void *tk_lua_test_kind(lua_State *L, int index, const char *kind);
void *tk_lua_check_self(lua_State *L, const char *kind);

/* tk_nearer_name over the string keys of a table. */
const char *tk_lua_nearer_key(lua_State *L, int table, const char *wanted, const char *best);

/* `nearest` may be NULL. */
_Noreturn void tk_lua_no_such_member(lua_State *L, const char *noun, const char *wanted, const char *nearest);

/* Raises unless the object's block is the one that is running. */
static inline void tk_lua_check_running(lua_State *L, const tk_lua_core *object) {
    if (!object->core)
        tk_lua_fail(L, "this core, view or queue has expired: its block has ended");
    if (object->waiting)
        tk_lua_fail(L, "this core, view or queue belongs to another block");
}

uint32_t tk_lua_opt_uint32(lua_State *L, int index, uint32_t fallback);

/* The position of a string argument, in either case, among a few `names` that end in NULL. */
int tk_lua_check_choice(lua_State *L, int index, const char *const *names);

int tk_lua_core_buffer(lua_State *L);
int tk_lua_core_buffer_at(lua_State *L);
int tk_lua_core_reset(lua_State *L);
int tk_lua_core_queue(lua_State *L);
int tk_lua_core_data_copy(lua_State *L);
int tk_lua_core_data_copy_pad(lua_State *L);
int tk_lua_core_data_copy_nd(lua_State *L);
int tk_lua_core_set_copy_loops(lua_State *L);

#endif
