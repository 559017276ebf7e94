/* Where the library's warnings go: to the host, or into the list that tk.catch_warnings returns.
 *
 * The callback runs inside library frames, perhaps on a worker thread, so it keeps copies in C, and Lua
 * sees them afterwards. Errors are left out, because they are raised. */
#include <string.h>

#include "lua/binding/binding.h"

typedef struct warning {
    struct warning *next;
    size_t name_length;
    char name_then_text[];
} warning;

struct tk_lua_warnings {
    tk_allocator allocator;
    warning *first, **end;
    bool lost_one;
};

static void keep(struct tk_lua_warnings *list, const tk_diagnostic *diagnostic) {
    char text[sizeof(tk_error)];
    size_t length = tk_diagnostic_format(diagnostic, text, sizeof text);
    const char *name = diagnostic->name ? diagnostic->name : "";
    warning *copy = tk_lua_reallocate(&list->allocator, NULL, sizeof *copy + strlen(name) + length + 1);
    if (!copy) {
        list->lost_one = true;
        return;
    }
    *copy = (warning){.name_length = strlen(name)};
    memcpy(stpcpy(copy->name_then_text, name), text, length + 1);
    *list->end = copy;
    list->end = &copy->next;
}

void tk_lua_on_diagnostic(void *context, const tk_diagnostic *diagnostic) {
    const tk_lua_context *module = context;
    if (diagnostic->severity == TK_ERROR)
        return;
    if (module->catching)
        keep(module->catching, diagnostic);
    else if (module->host.on_diagnostic)
        module->host.on_diagnostic(module->host.diagnostic_context, diagnostic);
}

static int push_list(lua_State *L) {
    const struct tk_lua_warnings *list = lua_touserdata(L, 1);
    if (list->lost_one)
        tk_lua_fail(L, "not enough memory to keep the warnings");
    lua_newtable(L);
    lua_Integer count = 0;
    for (const warning *kept = list->first; kept; kept = kept->next) {
        lua_createtable(L, 0, 2);
        lua_pushlstring(L, kept->name_then_text, kept->name_length);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, kept->name_then_text + kept->name_length);
        lua_setfield(L, -2, "text");
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int catch_warnings(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    tk_lua_context *context = tk_lua_context_of(L);
    struct tk_lua_warnings list = {.allocator = context->allocator, .end = &list.first};
    struct tk_lua_warnings *outer = context->catching;

    /* Pushed first, because there may be no room above the results. */
    lua_pushcfunction(L, push_list);
    lua_pushlightuserdata(L, &list);
    lua_rotate(L, 1, 2);

    context->catching = &list;
    int status = lua_pcall(L, lua_gettop(L) - 3, LUA_MULTRET, 0);
    context->catching = outer;
    if (status == LUA_OK) {
        lua_rotate(L, 1, -2);
        status = lua_pcall(L, 1, 1, 0);
    }
    while (list.first) {
        warning *next = list.first->next;
        tk_lua_reallocate(&list.allocator, list.first, 0);
        list.first = next;
    }
    if (status != LUA_OK)
        return lua_error(L);
    lua_insert(L, 1);
    return lua_gettop(L);
}

void tk_lua_open_warnings(lua_State *L) {
    lua_pushcfunction(L, catch_warnings);
    lua_setfield(L, -2, "catch_warnings");
}
