/* Buffers and queues in Lua. A queue is a table of four closures, which need not check what they are called
 * on. */
#include "lua/core/object.h"

#include "lua/tensor/types.h"

#define OWNER lua_upvalueindex(1)
#define BUFFERS lua_upvalueindex(2)
#define QUEUE_ID lua_upvalueindex(3)

/* Pushes a view of a whole buffer, and keeps it as that buffer's. */
static void push_buffer(lua_State *L, int owner, int buffers, tk_view view) {
    tk_lua_core *self = lua_touserdata(L, owner);
    tk_lua_push_view(L, owner, view);
    lua_pushvalue(L, -1);
    lua_rawseti(L, buffers, view.origin + 1);
    self->buffers[view.origin] = lua_touserdata(L, -1);
    if (view.origin >= self->buffer_count)
        self->buffer_count = view.origin + 1;
}

int tk_lua_core_buffer(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_dtype dtype = tk_lua_check_dtype(L, 2);
    size_t count = tk_lua_check_count(L, 3);
    tk_view view = tk_init_buffer(tk_lua_core_here(L, self), dtype, count);
    tk_lua_core_return(L, self, 0);
    lua_getiuservalue(L, 1, TK_LUA_CORE_BUFFERS);
    push_buffer(L, 1, lua_gettop(L), view);
    return 1;
}

int tk_lua_core_buffer_at(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_dtype dtype = tk_lua_check_dtype(L, 2);
    size_t address = tk_lua_check_count(L, 3), count = tk_lua_check_count(L, 4);
    tk_view view = tk_buffer_at(tk_lua_core_here(L, self), dtype, address, count);
    tk_lua_core_return(L, self, 0);
    tk_lua_push_view(L, 1, view);
    return 1;
}

int tk_lua_core_reset(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_core *core = tk_lua_core_here(L, self);
    tk_reset_buffers(core, 0, SIZE_MAX);
    tk_set_next_buffer(core, 0);
    while (self->buffer_count > 0)
        self->buffers[--self->buffer_count] = NULL;
    return tk_lua_core_return(L, self, 0);
}

static tk_queue own_queue(lua_State *L) {
    return (tk_queue){(uint32_t)lua_tointeger(L, QUEUE_ID)};
}

static int take(lua_State *L, tk_view (*call)(tk_core *, tk_queue)) {
    tk_lua_core *owner = lua_touserdata(L, OWNER);
    tk_view view = call(tk_lua_core_here(L, owner), own_queue(L));
    tk_lua_core_return(L, owner, 0);
    const tk_lua_view *last = owner->buffers[view.origin];
    if (last && last->view.lease == view.lease)
        lua_rawgeti(L, BUFFERS, view.origin + 1);
    else
        push_buffer(L, OWNER, BUFFERS, view);
    return 1;
}

static int give(lua_State *L, void (*call)(tk_core *, tk_queue, tk_view)) {
    tk_lua_core *owner = lua_touserdata(L, OWNER);
    tk_core *core = tk_lua_core_here(L, owner);
    call(core, own_queue(L), tk_lua_check_view(L, owner, 2));
    return tk_lua_core_return(L, owner, 0);
}

static int queue_alloc(lua_State *L) {
    return take(L, tk_queue_alloc);
}

static int queue_enque(lua_State *L) {
    return give(L, tk_queue_enque);
}

static int queue_deque(lua_State *L) {
    return take(L, tk_queue_deque);
}

static int queue_free(lua_State *L) {
    return give(L, tk_queue_free);
}

int tk_lua_core_queue(lua_State *L) {
    static const char *const kinds[] = {"in", "out", "through", NULL};
    static const luaL_Reg methods[] = {{"alloc", queue_alloc},
                                       {"enque", queue_enque},
                                       {"deque", queue_deque},
                                       {"free", queue_free},
                                       {NULL, NULL}};
    tk_lua_core *self = tk_lua_check_core(L);
    tk_queue_kind kind = (tk_queue_kind)tk_lua_check_choice(L, 2, kinds);
    tk_dtype dtype = tk_lua_check_dtype(L, 3);
    size_t count = tk_lua_check_count(L, 4);
    uint32_t buffers = tk_lua_opt_uint32(L, 5, 1), depth = tk_lua_opt_uint32(L, 6, buffers);

    tk_core *core = tk_lua_core_here(L, self);
    tk_queue queue = tk_init_queue(core, kind, dtype, count, buffers);
    if (depth != buffers)
        tk_queue_set_depth(core, queue, depth);
    tk_lua_core_return(L, self, 0);

    luaL_newlibtable(L, methods);
    lua_pushvalue(L, 1);
    lua_getiuservalue(L, 1, TK_LUA_CORE_BUFFERS);
    lua_pushinteger(L, queue.id);
    luaL_setfuncs(L, methods, 3);
    return 1;
}
