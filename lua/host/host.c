/* What a host calls: opening the module, making a state, running a script. Each enters Lua under pcall. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <lualib.h>

#include "lua/host/restrict.h"

static tk_status read_options(tk_lua_options *out, const tk_lua_options *given, tk_error *error) {
    *out = (tk_lua_options){0};
    if (!given)
        return TK_OK;
    if (given->struct_size != 0 && given->struct_size != sizeof *out)
        return tk_error_set(error, TK_INVALID, "struct_size is %zu, not %zu: start from TK_LUA_OPTIONS_INIT",
                            given->struct_size, sizeof *out);
    *out = *given;
    return TK_OK;
}

static tk_status call_protected(lua_State *L, lua_CFunction function, void *argument, tk_error *error) {
    if (!lua_checkstack(L, 3))
        return tk_error_set(error, TK_NO_MEMORY, "not enough memory for the Lua stack");
    int handler = lua_gettop(L) + 1;
    lua_pushcfunction(L, tk_lua_traceback);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, argument);
    int status = lua_pcall(L, 1, LUA_MULTRET, handler);
    lua_remove(L, handler);
    if (status == LUA_OK)
        return TK_OK;
    tk_status failure = tk_lua_take_error(L, status, error);
    tk_lua_budget_explain(L, error);
    return failure;
}

static int open_module(lua_State *L) {
    const tk_lua_options *options = lua_touserdata(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "tilekey") != LUA_TNIL)
        tk_lua_fail(L, "tilekey is already open in this Lua state");
    tk_lua_push_module(L, options);
    lua_setfield(L, -3, "tilekey");
    return 0;
}

tk_status tk_lua_open(lua_State *L, const tk_lua_options *options, tk_error *error) {
    tk_lua_options read;
    tk_status status = read_options(&read, options, error);
    if (status != TK_OK)
        return status;
    if (read.restricted || read.max_memory || read.max_instructions)
        return tk_error_set(error, TK_INVALID, "restrictions and caps need a state from tk_lua_new_state");
    return call_protected(L, open_module, &read, error);
}

static int furnish_state(lua_State *L) {
    const tk_lua_options *options = lua_touserdata(L, 1);
    if (options->restricted) {
        tk_lua_open_restricted(L);
        tk_lua_keep_counting(L);
    } else {
        luaL_openlibs(L);
    }
    return open_module(L);
}

tk_status tk_lua_new_state(const tk_lua_options *options, lua_State **out, tk_error *error) {
    *out = NULL;
    tk_lua_options read;
    tk_status status = read_options(&read, options, error);
    if (status != TK_OK)
        return status;

    tk_lua_budget *budget = tk_lua_budget_new(&read);
    lua_State *L = budget ? lua_newstate(tk_lua_budget_alloc, budget) : NULL;
    if (!L) {
        if (budget)
            tk_lua_budget_drop(budget);
        return tk_error_set(error, TK_NO_MEMORY, "not enough memory for a Lua state");
    }
    tk_allocator counted = tk_lua_budget_allocator(budget);
    read.allocator = &counted;
    tk_lua_refill(L);
    status = call_protected(L, furnish_state, &read, error);
    if (status == TK_OK)
        *out = L;
    else
        tk_lua_close_state(L);
    return status;
}

void tk_lua_close_state(lua_State *L) {
    if (!L)
        return;
    tk_lua_budget *budget = tk_lua_budget_of(L);
    lua_close(L);
    if (budget)
        tk_lua_budget_drop(budget);
}

typedef struct script {
    const char *path;
    const char *const *arguments;
    size_t argument_count;
    tk_status load_status;
    tk_error *error;
} script;

/* Lua's own message names only the first byte that it trips on. A pipe cannot be read again. */
static bool is_binary(const char *path) {
    struct stat about;
    FILE *file = path && stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char start[256];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return memchr(start, '\0', length) && start[0] != LUA_SIGNATURE[0];
}

static int run_script(lua_State *L) {
    script *run = lua_touserdata(L, 1);
    lua_pop(L, 1);
    const tk_lua_context *context = tk_lua_context_of(L);
    int loaded = luaL_loadfilex(L, run->path, context && context->host.restricted ? "t" : "bt");
    if (loaded == LUA_ERRSYNTAX && is_binary(run->path))
        lua_pushfstring(L, "%s is binary or UTF-16; save the script as UTF-8", run->path);
    if (loaded != LUA_OK) {
        run->load_status = tk_lua_take_error(L, loaded, run->error);
        return 0;
    }

    lua_newtable(L);
    lua_pushstring(L, run->path);
    lua_rawseti(L, 2, 0);
    for (size_t i = 0; i < run->argument_count; i++) {
        luaL_checkstack(L, 2, "too many arguments to the script");
        lua_pushstring(L, run->arguments[i]);
        lua_pushvalue(L, -1);
        lua_rawseti(L, 2, (lua_Integer)i + 1);
    }
    lua_rotate(L, 2, -1);
    lua_setglobal(L, "arg");
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

tk_status tk_lua_run_file(lua_State *L, const char *path, const char *const *arguments, size_t argument_count,
                          tk_error *error) {
    script run = {path, arguments, argument_count, TK_OK, error};
    tk_lua_refill(L);
    tk_status status = call_protected(L, run_script, &run, error);
    return status == TK_OK ? run.load_status : status;
}
