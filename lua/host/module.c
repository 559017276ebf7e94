/* Opening the module: the state's context, and the table that `require "tilekey"` gives. */
#include <inttypes.h>
#include <stdio.h>

#include <tilekey/cpu.h>

#include "lua/binding/binding.h"

static const char context_key;

tk_lua_context *tk_lua_context_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &context_key);
    tk_lua_context *context = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return context;
}

static int format_key(lua_State *L) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, tk_lua_check_key(L, 1));
    lua_pushstring(L, digits);
    return 1;
}

static void push_functions(lua_State *L) {
    static void (*const parts[])(lua_State *) = {
        tk_lua_open_warnings, tk_lua_open_types,   tk_lua_open_expr,   tk_lua_open_template,
        tk_lua_open_struct,   tk_lua_open_rules,   tk_lua_open_tensor, tk_lua_open_platform,
        tk_lua_open_core,     tk_lua_open_vector,  tk_lua_open_op,     tk_lua_open_registry,
        tk_lua_open_source,   tk_lua_open_outline, tk_lua_open_sweep,  tk_lua_open_import,
    };
    lua_newtable(L);
    lua_pushstring(L, tk_version());
    lua_setfield(L, -2, "version");
    lua_pushstring(L, tk_cpu_isa_name());
    lua_setfield(L, -2, "isa");
    lua_pushcfunction(L, format_key);
    lua_setfield(L, -2, "format_key");
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++)
        parts[i](L);
}

/* The context's user value is the module table, once that is whole. An opening that failed is taken up
 * again with the same context, since handles may already point to it. */
void tk_lua_push_module(lua_State *L, const tk_lua_options *options) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &context_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newuserdatauv(L, sizeof(tk_lua_context), 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &context_key);
    }
    if (lua_getiuservalue(L, -1, 1) == LUA_TNIL) {
        lua_pop(L, 1);
        tk_lua_context *context = lua_touserdata(L, -1);
        *context = (tk_lua_context){.host = *options, .options = {TK_LUA_OPTIONS(L, tk_options)}};
        if (options->allocator)
            context->allocator = *options->allocator;
        context->host.allocator = &context->allocator;

        push_functions(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, -3, 1);
    }
    lua_remove(L, -2);
}

static void print_warning(void *context, const tk_diagnostic *diagnostic) {
    (void)context;
    char text[sizeof(tk_error)];
    tk_diagnostic_format(diagnostic, text, sizeof text);
    fprintf(stderr, "%s\n", text);
}

int luaopen_tilekey(lua_State *L) {
    tk_lua_push_module(L, &(tk_lua_options){.on_diagnostic = print_warning});
    return 1;
}
