/* The `core` that a Lua kernel is given: its fields, flags and barriers. */
#include "core_object.h"

#include <string.h>

enum { FIELDS = 1 }; /* the user value */

static const tk_lua_kind core_kind;

tk_lua_core *tk_lua_push_core(lua_State *L, tk_core *core, lua_State *thread, int fields) {
    fields = lua_absindex(L, fields);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &tk_lua_view_kind);
    const void *view_metatable = lua_topointer(L, -1);
    lua_pop(L, 1);

    tk_lua_core *object = tk_lua_new_of_kind(L, &core_kind, sizeof *object, 1);
    *object = (tk_lua_core){core, thread, view_metatable, .observed = tk_core_is_observed(core)};
    lua_pushvalue(L, fields);
    lua_setiuservalue(L, -2, FIELDS);
    return object;
}

bool tk_lua_core_take_barrier(tk_lua_core *object) {
    bool at_barrier = object->at_barrier;
    object->at_barrier = false;
    return at_barrier;
}

void tk_lua_expire_core(tk_lua_core *object) {
    if (object->core)
        tk_core_at(object->core, NULL, 0); /* the file's name lies in `object` */
    object->core = NULL;
}

tk_lua_core *tk_lua_check_core(lua_State *L) {
    tk_lua_core *self = tk_lua_check_kind(L, 1, &core_kind);
    tk_lua_check_running(L, self);
    return self;
}

void tk_lua_add_core_method(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &core_kind);
    lua_getfield(L, -1, "methods");
    lua_rotate(L, -3, -1);
    lua_setfield(L, -2, name);
    lua_pop(L, 2);
}

/* ---- Fields ---- */

static bool push_own_field(lua_State *L, const tk_core *core, const char *name) {
    if (strcmp(name, "block") == 0) {
        lua_pushinteger(L, tk_block_index(core));
    } else if (strcmp(name, "blocks") == 0) {
        lua_pushinteger(L, tk_block_count(core));
    } else if (strcmp(name, "checked") == 0) {
        lua_pushboolean(L, tk_core_is_checked(core));
    } else if (strcmp(name, "platform") == 0) {
        tk_lua_push_platform(L, tk_core_platform(core));
    } else {
        return false;
    }
    return true;
}

static int core_index(lua_State *L) {
    if (tk_lua_push_method(L))
        return 1;
    const tk_lua_core *self = tk_lua_check_core(L);
    const char *name = tk_lua_check_text(L, 2);
    if (push_own_field(L, self->core, name))
        return 1;

    lua_getiuservalue(L, 1, FIELDS);
    int fields = lua_gettop(L), type = lua_getfield(L, fields, name);
    if (type == LUA_TNIL)
        tk_lua_no_such_field(L, "the core", tk_lua_nearer_key(L, fields, name, NULL),
                             (const char *const[]){"block", "blocks", "checked", "platform", NULL});
    if (type == LUA_TFUNCTION) {
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
    }
    return 1;
}

/* ---- Synchronisation ---- */

static tk_pipe check_pipe(lua_State *L, int index) {
    static const char *const names[] = {"S", "V", "MTE2", "MTE3", "ALL", NULL};
    return (tk_pipe)tk_lua_check_choice(L, index, names);
}

static int use_flag(lua_State *L, void (*call)(tk_core *, tk_pipe, tk_pipe, uint32_t)) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_pipe from = check_pipe(L, 2), to = check_pipe(L, 3);
    uint32_t id = tk_lua_opt_uint32(L, 4, 0);
    call(tk_lua_core_here(L, self), from, to, id);
    return tk_lua_core_return(L, self, 0);
}

static int core_set_flag(lua_State *L) {
    return use_flag(L, tk_set_flag);
}

static int core_wait_flag(lua_State *L) {
    return use_flag(L, tk_wait_flag);
}

static int core_pipe_barrier(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_pipe pipe = check_pipe(L, 2);
    tk_pipe_barrier(tk_lua_core_here(L, self), pipe);
    return tk_lua_core_return(L, self, 0);
}

static int core_set_atomic(lua_State *L) {
    static const char *const names[] = {"none", "add", "max", "min", NULL};
    tk_lua_core *self = tk_lua_check_core(L);
    tk_atomic mode = (tk_atomic)tk_lua_check_choice(L, 2, names);
    tk_set_atomic(tk_lua_core_here(L, self), mode);
    return tk_lua_core_return(L, self, 0);
}

static int leave_barrier(lua_State *L, int status, lua_KContext context) {
    (void)status, (void)context;
    tk_lua_core *self = lua_touserdata(L, 1);
    self->waiting = false;
    tk_lua_check_running(L, self);
    return tk_lua_core_return(L, self, 0);
}

static int core_sync_all(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    if (L != self->thread || !lua_isyieldable(L))
        tk_lua_fail(L, "sync_all must be called by the kernel or its functions, not from a coroutine of its "
                       "own or from a callback such as table.sort's");
    tk_lua_core_here(L, self);
    tk_lua_core_return(L, self, 0);
    self->waiting = self->at_barrier = true;
    return lua_yieldk(L, 0, 0, leave_barrier);
}

static const tk_lua_kind core_kind = {
    .name = "tilekey.core",
    .methods = (const luaL_Reg[]){{"buffer", tk_lua_core_buffer},
                                  {"queue", tk_lua_core_queue},
                                  {"data_copy", tk_lua_core_data_copy},
                                  {"data_copy_pad", tk_lua_core_data_copy_pad},
                                  {"set_atomic", core_set_atomic},
                                  {"set_flag", core_set_flag},
                                  {"wait_flag", core_wait_flag},
                                  {"pipe_barrier", core_pipe_barrier},
                                  {"sync_all", core_sync_all},
                                  {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{"__index", core_index}, {NULL, NULL}},
};

void tk_lua_open_core(lua_State *L) {
    tk_lua_register_kind(L, &core_kind);
    tk_lua_register_kind(L, &tk_lua_view_kind);
    tk_lua_register_kind(L, &tk_lua_queue_kind);
}
