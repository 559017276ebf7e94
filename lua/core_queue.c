/* Buffers and queues in Lua. */
#include "core_object.h"

#include "types.h"

/* The first user value is the core object. The rest keep the last view of each buffer, so that a kernel's
 * loop makes no garbage. */
enum { OWNER = 1, FIRST_VIEW };

typedef struct queue_object {
    tk_lua_core *owner;
    tk_queue queue;
    uint32_t buffers;
} queue_object;

int tk_lua_core_buffer(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_dtype dtype = tk_lua_check_dtype(L, 2);
    size_t count = tk_lua_check_count(L, 3);
    tk_view view = tk_init_buffer(tk_lua_core_here(L, self), dtype, count);
    tk_lua_core_return(L, self, 0);
    tk_lua_push_view(L, 1, view);
    return 1;
}

int tk_lua_core_queue(lua_State *L) {
    static const char *const kinds[] = {"in", "out", "through", NULL};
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

    queue_object *object = tk_lua_new_of_kind(L, &tk_lua_queue_kind, sizeof *object, OWNER + (int)buffers);
    *object = (queue_object){self, queue, buffers};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, OWNER);
    return 1;
}

static int take(lua_State *L, tk_view (*call)(tk_core *, tk_queue)) {
    const queue_object *self = tk_lua_check_kind(L, 1, &tk_lua_queue_kind);
    tk_view view = call(tk_lua_core_here(L, self->owner), self->queue);
    tk_lua_core_return(L, self->owner, 0);

    int slot = FIRST_VIEW + (int)(view.origin % self->buffers);
    lua_getiuservalue(L, 1, slot);
    const tk_lua_view *last = lua_touserdata(L, -1);
    if (last && last->view.origin == view.origin && last->view.lease == view.lease)
        return 1;
    lua_getiuservalue(L, 1, OWNER);
    tk_lua_push_view(L, -1, view);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, slot);
    return 1;
}

static int give(lua_State *L, void (*call)(tk_core *, tk_queue, tk_view)) {
    const queue_object *self = tk_lua_check_kind(L, 1, &tk_lua_queue_kind);
    tk_view view = tk_lua_check_view(L, self->owner, 2);
    call(tk_lua_core_here(L, self->owner), self->queue, view);
    return tk_lua_core_return(L, self->owner, 0);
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

const tk_lua_kind tk_lua_queue_kind = {
    .name = "tilekey.queue",
    .methods = (const luaL_Reg[]){{"alloc", queue_alloc},
                                  {"enque", queue_enque},
                                  {"deque", queue_deque},
                                  {"free", queue_free},
                                  {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{NULL, NULL}},
};
