#include "lua/op/script.h"

#include <tilekey/builtins.h>
#include <tilekey/lua_kernel.h>

#include "lua/op/functions.h"

static const char stage_key;

/* ---- The stage ---- */

static int close_stage(lua_State *L) {
    tk_lua_stage *stage = lua_touserdata(L, 1);
    stage->closed = true;
    for (tk_lua_script *script = stage->scripts; script; script = script->next)
        script->stage = NULL;
    stage->scripts = NULL;
    tk_registry_free(stage->registry);
    tk_runtime_free(stage->runtime);
    stage->registry = NULL;
    stage->runtime = NULL;
    return 0;
}

void tk_lua_open_stage(lua_State *L) {
    bool is_open = lua_rawgetp(L, LUA_REGISTRYINDEX, &stage_key) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_open)
        return;
    tk_lua_stage *stage = lua_newuserdatauv(L, sizeof *stage, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    *stage = (tk_lua_stage){.caller = lua_tothread(L, -1)};
    lua_pop(L, 1);
    stage->spare = lua_newthread(L);
    lua_setiuservalue(L, -2, 1);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, close_stage);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    tk_lua_open_functions(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &stage_key);
}

tk_lua_stage *tk_lua_stage_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &stage_key);
    tk_lua_stage *stage = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (stage->closed)
        tk_lua_fail(L, "operators are gone, since the Lua state is closing");
    return stage;
}

tk_registry *tk_lua_registry(lua_State *L) {
    const tk_lua_context *context = tk_lua_context_of(L);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    if (context->host.registry || stage->registry)
        return context->host.registry ? context->host.registry : stage->registry;

    tk_error error;
    tk_registry *registry;
    tk_lua_check(L, tk_registry_new(&context->options, &registry, &error), &error);
    if (tk_registry_add_builtins(registry, &context->options, &error) != TK_OK) {
        tk_registry_free(registry);
        tk_lua_fail(L, "%s", error.message);
    }
    return stage->registry = registry;
}

tk_runtime *tk_lua_runtime(lua_State *L) {
    tk_runtime *of_host = tk_lua_context_of(L)->host.runtime;
    tk_lua_stage *stage = tk_lua_stage_of(L);
    if (!of_host && !stage->runtime) {
        tk_runtime_options options = {TK_LUA_OPTIONS(L, tk_runtime_options), .threads = stage->threads};
        tk_error error;
        tk_lua_check(L, tk_runtime_new(&options, &stage->runtime, &error), &error);
    }
    return of_host ? of_host : stage->runtime;
}

void tk_lua_drop_anchor(const tk_lua_stage *stage, const void *address) {
    lua_pushnil(stage->spare);
    lua_rawsetp(stage->spare, LUA_REGISTRYINDEX, address);
}

/* ---- Scripts ---- */

static const tk_lua_class owner_class = {.name = "tilekey.script", .release = tk_lua_script_free};

tk_lua_script *tk_lua_script_new(lua_State *L, size_t kernel_count) {
    void **owned = tk_lua_new_handle(L, &owner_class);
    tk_lua_stage *stage = tk_lua_stage_of(L);
    tk_allocator allocator = tk_lua_context_of(L)->allocator;
    tk_lua_script *script =
        tk_lua_reallocate(&allocator, NULL, sizeof *script + kernel_count * sizeof(tk_lua_function));
    if (!script)
        tk_lua_fail(L, "not enough memory");
    *script = (tk_lua_script){stage, stage->scripts, &stage->scripts, allocator, NULL, false};
    if (script->next)
        script->next->link = &script->next;
    *owned = stage->scripts = script;
    return script;
}

void tk_lua_script_give(lua_State *L, int owner, const tk_op *op) {
    void **owned = lua_touserdata(L, owner);
    ((tk_lua_script *)*owned)->op = op;
    *owned = NULL;
}

void tk_lua_script_free(void *context) {
    tk_lua_script *script = context;
    if (script->stage) {
        tk_lua_drop_functions(script);
        *script->link = script->next;
        if (script->next)
            script->next->link = script->link;
    }
    tk_allocator allocator = script->allocator;
    tk_lua_reallocate(&allocator, script, 0);
}

bool tk_lua_is_scripted(const tk_lua_stage *stage, const tk_op *op) {
    const tk_lua_script *script = stage->scripts;
    while (script && script->op != op)
        script = script->next;
    return script != NULL;
}

tk_status tk_lua_script_call(const tk_lua_script *script, lua_CFunction function, void *argument,
                             lua_CFunction handler, tk_error *error) {
    tk_lua_stage *stage = script->stage;
    if (!stage)
        return tk_error_set(error, TK_SCRIPT_ERROR, "the Lua state that holds its functions has been closed");
    if (stage->depth == TK_LUA_MAX_NESTED_CALLS)
        return tk_error_set(error, TK_LIMIT, "operators call one another more than %d deep",
                            TK_LUA_MAX_NESTED_CALLS);
    lua_State *L = stage->caller;
    if (!lua_checkstack(L, 3))
        return tk_error_set(error, TK_NO_MEMORY, "not enough memory for the Lua stack");

    int top = lua_gettop(L);
    if (handler)
        lua_pushcfunction(L, handler);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, argument);
    stage->depth++;
    int outcome = lua_pcall(L, 1, 0, handler ? top + 1 : 0);
    stage->depth--;
    tk_status status = outcome == LUA_OK ? TK_OK : tk_lua_take_error(L, outcome, error);
    lua_settop(L, top);
    return status;
}
