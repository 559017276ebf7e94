/* Lua kernels behind the protocol of tk_kernel_driver: each block is a coroutine, which yields at SyncAll.
 *
 * A launch and each of its blocks is a userdata, anchored at its own address for as long as the runtime has
 * it. */
#include "lua/core/core.h"

#include <tilekey/tensor_list.h>

#include "lua/binding/fields.h"
#include "lua/host/restrict.h"
#include "lua/op/functions.h"
#include "lua/tensor/types.h"

typedef struct launch {
    const tk_lua_function *function;
    const tk_args *args;
} launch;

enum { FUNCTION = 1, FIELDS, LISTS }; /* a launch's user values */

typedef struct block {
    tk_core *core;
    lua_State *thread;
    tk_lua_core *object;
    int arguments; /* that wait on the thread for its first resume */
} block;

enum { THREAD = 1, OBJECT }; /* a block's */

/* What a protected call is given, and what it gives back. */
typedef struct step {
    launch *launch;
    block *block;
    tk_core *core;
    bool done, out_of_memory;
} step;

static tk_status protect(lua_CFunction function, step *state, tk_error *error) {
    return tk_lua_script_call(state->launch->function->script, function, state, NULL, error);
}

/* ---- A launch ---- */

/* The upvalue is the launch. The core, which is the argument, has been seen to be running. */
static int push_workspace(lua_State *L) {
    const launch *self = lua_touserdata(L, lua_upvalueindex(1));
    tk_lua_push_view(L, 1, self->args->workspace);
    return 1;
}

static void push_fields(lua_State *L, int self, const tk_args *args) {
    lua_createtable(L, 0, 5);
    tk_lua_set_integer(L, "key", args->key);
    tk_lua_set_boolean(L, "deterministic", args->deterministic);
    tk_lua_push_data(L, args->layout, args->data, args->data_size);
    lua_setfield(L, -2, "data");
    tk_lua_push_params(L, args->op, args->key);
    lua_setfield(L, -2, "params");
    lua_pushvalue(L, self);
    lua_pushcclosure(L, push_workspace, 1);
    lua_setfield(L, -2, "workspace");
}

/* Pushes what the blocks share of a dynamic operand: a metatable that gives `bytes` and `shapes`. */
static void push_list_metatable(lua_State *L, tk_view bytes) {
    tk_list_desc list;
    tk_error error;
    tk_lua_check(L, tk_list_desc_read(bytes.data, bytes.size, &list, &error), &error);
    lua_createtable(L, 0, 1);
    lua_createtable(L, 0, 2);
    lua_pushlstring(L, bytes.data, bytes.size);
    lua_setfield(L, -2, "bytes");
    if (list.rank) {
        lua_createtable(L, (int)list.count, 0);
        for (size_t i = 0; i < list.count; i++) {
            tk_shape shape;
            tk_lua_check(L, tk_list_desc_shape(&list, i, &shape, &error), &error);
            tk_lua_push_shape(L, &shape);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_setfield(L, -2, "shapes");
    }
    lua_setfield(L, -2, "__index");
}

static tk_view view_of(const tk_args *args, size_t operand) {
    size_t inputs = tk_op_input_count(args->op);
    return operand < inputs ? args->inputs[operand] : args->outputs[operand - inputs];
}

static int make_launch(lua_State *L) {
    step *state = lua_touserdata(L, 1);
    launch *self = lua_newuserdatauv(L, sizeof *self, LISTS);
    *self = *state->launch;
    tk_lua_push_functions(L, self->function->script);
    lua_rawgeti(L, -1, self->function->index);
    lua_setiuservalue(L, 2, FUNCTION);
    push_fields(L, 2, self->args);
    lua_setiuservalue(L, 2, FIELDS);

    lua_newtable(L);
    const tk_operand *operand;
    for (size_t i = 0; (operand = tk_op_operand(self->args->op, NULL, i)); i++) {
        if (operand->presence == TK_DYNAMIC) {
            push_list_metatable(L, view_of(self->args, i));
            lua_rawseti(L, -2, (lua_Integer)i);
        }
    }
    lua_setiuservalue(L, 2, LISTS);
    lua_settop(L, 2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, self);
    state->launch = self;
    return 0;
}

static tk_status begin(void *context, const tk_args *args, void **out, tk_error *error) {
    launch described = {context, args};
    step state = {.launch = &described};
    tk_status status = protect(make_launch, &state, error);
    if (status == TK_OK)
        *out = state.launch;
    return status;
}

static void end(void *handle) {
    const launch *self = handle;
    tk_lua_drop_anchor(self->function->script->stage, self);
}

/* ---- A block ---- */

static void push_operand(lua_State *L, const tk_args *args, size_t operand, int object, int lists) {
    size_t inputs = tk_op_input_count(args->op);
    size_t count =
        operand < inputs ? tk_args_member_count(args, operand) : tk_args_output_count(args, operand - inputs);
    if (count == 0) {
        lua_pushnil(L);
    } else if (tk_op_operand(args->op, NULL, operand)->presence != TK_DYNAMIC) {
        tk_lua_push_view(L, object, view_of(args, operand));
    } else {
        lua_createtable(L, (int)count, 0);
        for (size_t i = 0; i < count; i++) {
            tk_lua_push_view(L, object,
                             operand < inputs ? tk_args_member(args, operand, i)
                                              : tk_args_output_member(args, operand - inputs, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_rawgeti(L, lists, (lua_Integer)operand);
        lua_setmetatable(L, -2);
    }
}

/* If this raises, no script has seen the core object, and so it need not be expired. */
static int make_block(lua_State *L) {
    step *state = lua_touserdata(L, 1);
    const tk_args *args = state->launch->args;
    size_t inputs = tk_op_input_count(args->op), outputs = tk_op_output_count(args->op);
    if (tk_lua_budget_of(L))
        tk_lua_budget_charge_coroutine(L);
    luaL_checkstack(L, (int)(inputs + outputs) + 16, NULL);

    enum { SELF = 2, LAUNCH, SHARED_FIELDS, SHARED_LISTS, KERNEL, CORE };
    block *self = lua_newuserdatauv(L, sizeof *self, OBJECT);
    *self = (block){state->core, lua_newthread(L), NULL, (int)(1 + inputs + outputs)};
    lua_setiuservalue(L, SELF, THREAD);
    lua_rawgetp(L, LUA_REGISTRYINDEX, state->launch);
    lua_getiuservalue(L, LAUNCH, FIELDS);
    lua_getiuservalue(L, LAUNCH, LISTS);
    lua_getiuservalue(L, LAUNCH, FUNCTION);
    self->object = tk_lua_push_core(L, self->core, self->thread, SHARED_FIELDS);
    lua_pushvalue(L, CORE);
    lua_setiuservalue(L, SELF, OBJECT);
    for (size_t i = 0; i < inputs + outputs; i++)
        push_operand(L, args, i, CORE, SHARED_LISTS);

    if (!lua_checkstack(self->thread, self->arguments + 1))
        tk_lua_fail(L, "not enough memory");
    lua_xmove(L, self->thread, self->arguments + 1);
    lua_settop(L, SELF);
    lua_rawsetp(L, LUA_REGISTRYINDEX, self);
    state->block = self;
    return 0;
}

static tk_status start(void *handle, tk_core *core, void **out, tk_error *error) {
    step state = {.launch = handle, .core = core};
    tk_status status = protect(make_block, &state, error);
    *out = state.block;
    return status;
}

/* Closes the to-be-closed variables of a block that will not end by itself. If the budget stopped it, its
 * thread has hooks off, and what ran there would not be counted. */
static void close_variables(const block *self) {
    if (lua_status(self->thread) != LUA_OK && !tk_lua_budget_is_spent(self->thread))
        lua_resetthread(self->thread);
}

/* Raises the thread's error in `L`, with the block and the thread's own traceback. */
static int raise_from(lua_State *L, const block *self) {
    lua_xmove(self->thread, L, 1);
    const char *message = luaL_tolstring(L, -1, NULL);
    if (tk_core_status(self->core) == TK_OK)
        message = lua_pushfstring(L, "block %d: %s", (int)tk_block_index(self->core), message);
    luaL_traceback(L, self->thread, message, 0);
    close_variables(self);
    return lua_error(L);
}

static int run_block(lua_State *L) {
    step *state = lua_touserdata(L, 1);
    block *self = state->block;
    int results, outcome = lua_resume(self->thread, L, self->arguments, &results);
    self->arguments = 0;
    state->out_of_memory = outcome == LUA_ERRMEM;
    if (outcome != LUA_OK && outcome != LUA_YIELD)
        return raise_from(L, self);
    lua_pop(self->thread, results);
    state->done = outcome == LUA_OK;
    if (state->done || tk_lua_core_take_barrier(self->object))
        return 0;
    luaL_traceback(L, self->thread, "a kernel cannot yield, except through core:sync_all()", 0);
    return lua_error(L);
}

static tk_status resume(void *handle, void *block_handle, bool *done, tk_error *error) {
    step state = {.launch = handle, .block = block_handle};
    tk_status status = protect(run_block, &state, error);
    *done = state.done;
    if (status == TK_OK)
        return TK_OK;
    tk_status of_core = tk_core_status(state.block->core);
    return error->status = of_core != TK_OK ? of_core : state.out_of_memory ? TK_NO_MEMORY : status;
}

static void destroy(void *handle, void *block_handle) {
    const launch *owner = handle;
    block *self = block_handle;
    tk_lua_expire_core(self->object);
    close_variables(self);
    tk_lua_drop_anchor(owner->function->script->stage, self);
}

const tk_kernel_driver tk_lua_driver = {begin, start, resume, destroy, end};
