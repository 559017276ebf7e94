/* The `core` that a Lua kernel is given: its fields, flags and barriers. */
#include "lua/core/object.h"

#include <string.h>

static const char core_kind[] = "tilekey.core";

/* Keys in the registry. */
static const char methods_key, members_metatable_key;

/* Each object's __index is a table of its own, which starts with only the object and learns each member that
 * the kernel uses. */
static void push_metatable(lua_State *L, int object) {
    enum { USUAL_MEMBERS = 8 };
    tk_lua_push_kind(L, core_kind, 1);
    lua_createtable(L, 0, USUAL_MEMBERS);
    lua_pushvalue(L, object);
    lua_rawsetp(L, -2, core_kind);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &members_metatable_key);
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "__index");
}

tk_lua_core *tk_lua_push_core(lua_State *L, tk_core *core, lua_State *thread, int fields) {
    enum { USUAL_BUFFERS = 8 };
    fields = lua_absindex(L, fields);
    tk_lua_core *object = lua_newuserdatauv(L, sizeof *object, TK_LUA_CORE_BUFFERS);
    *object = (tk_lua_core){core, thread, .observed = tk_core_is_observed(core)};
    lua_pushvalue(L, fields);
    lua_setiuservalue(L, -2, TK_LUA_CORE_FIELDS);
    lua_createtable(L, USUAL_BUFFERS, 0);
    lua_setiuservalue(L, -2, TK_LUA_CORE_BUFFERS);
    push_metatable(L, lua_gettop(L));
    lua_setmetatable(L, -2);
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
    tk_lua_core *self = tk_lua_check_self(L, core_kind);
    tk_lua_check_running(L, self);
    return self;
}

void tk_lua_add_core_method(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &methods_key);
    lua_insert(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

/* ---- Members ---- */

enum { BLOCK, BLOCKS, CHECKED, PLATFORM, OWN_FIELD_COUNT };
static const char *const own_fields[] = {"block", "blocks", "checked", "platform"};

static bool push_own_field(lua_State *L, const tk_core *core, const char *name) {
    int field = 0;
    while (field < OWN_FIELD_COUNT && strcmp(name, own_fields[field]) != 0)
        field++;
    switch (field) {
    case BLOCK: lua_pushinteger(L, tk_block_index(core)); break;
    case BLOCKS: lua_pushinteger(L, tk_block_count(core)); break;
    case CHECKED: lua_pushboolean(L, tk_core_is_checked(core)); break;
    case PLATFORM: tk_lua_push_platform(L, tk_core_platform(core)); break;
    default: return false;
    }
    return true;
}

static _Noreturn void refuse_member(lua_State *L, int fields, const char *name) {
    const char *nearest =
        tk_lua_nearer_key(L, lua_upvalueindex(1), name, tk_lua_nearer_key(L, fields, name, NULL));
    for (int field = 0; field < OWN_FIELD_COUNT; field++)
        nearest = tk_nearer_name(name, nearest, own_fields[field]);
    tk_lua_no_such_member(L, "the core", name, nearest);
}

static void push_field(lua_State *L, const char *name) {
    lua_rawgetp(L, 1, core_kind);
    int object = lua_gettop(L), fields = object + 1;
    const tk_lua_core *self = lua_touserdata(L, object);
    tk_lua_check_running(L, self);
    if (push_own_field(L, self->core, name))
        return;
    lua_getiuservalue(L, object, TK_LUA_CORE_FIELDS);
    int type = lua_getfield(L, fields, name);
    if (type == LUA_TNIL)
        refuse_member(L, fields, name);
    if (type == LUA_TFUNCTION) {
        lua_pushvalue(L, object);
        lua_call(L, 1, 1);
    }
}

/* The __index of an object's table of members. The upvalue is the methods. */
static int learn_member(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        push_field(L, tk_lua_check_text(L, 2));
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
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

static int use_mutex(lua_State *L, void (*call)(tk_core *, tk_pipe, uint32_t)) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_pipe pipe = check_pipe(L, 2);
    uint32_t id = tk_lua_opt_uint32(L, 3, 0);
    call(tk_lua_core_here(L, self), pipe, id);
    return tk_lua_core_return(L, self, 0);
}

static int core_mutex_lock(lua_State *L) {
    return use_mutex(L, tk_mutex_lock);
}

static int core_mutex_unlock(lua_State *L) {
    return use_mutex(L, tk_mutex_unlock);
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

static int core_data_cache_clean_and_invalid(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    bool whole = lua_isnoneornil(L, 2);
    tk_view view = whole ? (tk_view){0} : tk_lua_check_view(L, self, 2);
    tk_data_cache_clean_and_invalid(tk_lua_core_here(L, self), whole ? NULL : &view);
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

void tk_lua_open_core(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"buffer", tk_lua_core_buffer},
        {"buffer_at", tk_lua_core_buffer_at},
        {"reset", tk_lua_core_reset},
        {"queue", tk_lua_core_queue},
        {"data_copy", tk_lua_core_data_copy},
        {"data_copy_pad", tk_lua_core_data_copy_pad},
        {"data_copy_nd", tk_lua_core_data_copy_nd},
        {"set_copy_loops", tk_lua_core_set_copy_loops},
        {"set_atomic", core_set_atomic},
        {"set_flag", core_set_flag},
        {"wait_flag", core_wait_flag},
        {"mutex_lock", core_mutex_lock},
        {"mutex_unlock", core_mutex_unlock},
        {"pipe_barrier", core_pipe_barrier},
        {"sync_all", core_sync_all},
        {"data_cache_clean_and_invalid", core_data_cache_clean_and_invalid},
        {NULL, NULL},
    };
    lua_newtable(L);
    luaL_newlib(L, methods);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &methods_key);
    lua_pushcclosure(L, learn_member, 1);
    lua_setfield(L, -2, "__index");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &members_metatable_key);
}
