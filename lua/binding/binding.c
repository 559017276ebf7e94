/* Errors and plain values, as every part of the module passes them. */
#include "lua/binding/binding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tk_lua_fail(lua_State *L, const char *format, ...) {
    char message[sizeof(tk_error) + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tk_printable(message, sizeof message, message, strlen(message));
    luaL_error(L, "%s", message);
    __builtin_unreachable();
}

int tk_lua_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

tk_status tk_lua_take_error(lua_State *L, int lua_status, tk_error *error) {
    tk_status status = lua_status == LUA_ERRMEM      ? TK_NO_MEMORY
                       : lua_status == LUA_ERRSYNTAX ? TK_SYNTAX
                       : lua_status == LUA_ERRFILE   ? TK_IO
                                                     : TK_SCRIPT_ERROR;
    if (lua_type(L, -1) == LUA_TSTRING)
        tk_error_set(error, status, "%s", lua_tostring(L, -1));
    else
        tk_error_set(error, status, "the script raised a %s value", luaL_typename(L, -1));
    lua_pop(L, 1);
    return status;
}

uint64_t tk_lua_check_key(lua_State *L, int index) {
    if (lua_isinteger(L, index))
        return (uint64_t)lua_tointeger(L, index);
    if (lua_type(L, index) == LUA_TNUMBER)
        tk_lua_fail(L,
                    "the float %.17g is not a key: pass an integer, or a decimal or hex string "
                    "(Lua reads a decimal above 9223372036854775807 as a float, and loses digits)",
                    lua_tonumber(L, index));
    if (lua_type(L, index) != LUA_TSTRING)
        tk_lua_fail(L, "a key is an integer, or a decimal or hex string; got %s", luaL_typename(L, index));

    uint64_t key;
    tk_error error;
    tk_lua_check(L, tk_key_parse(tk_lua_check_text(L, index), &key, &error), &error);
    return key;
}

const char *tk_lua_check_text(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TSTRING);
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        tk_lua_fail(L, "the string that starts '%.40s' has a zero byte inside", text);
    return text;
}

void tk_lua_require_files(lua_State *L, const char *function_name) {
    if (tk_lua_context_of(L)->host.restricted)
        tk_lua_fail(L, "%s uses files, which a restricted script may not", function_name);
}

void *tk_lua_reallocate(const tk_allocator *allocator, void *block, size_t size) {
    if (allocator->reallocate)
        return allocator->reallocate(allocator->context, block, size);
    if (size > 0)
        return realloc(block, size);
    free(block);
    return NULL;
}

void tk_lua_expect_allocation(lua_State *L, size_t bytes) {
    enum { KIB = 1024, LARGEST_STEP_KIB = 1 << 20 };
    size_t cap = tk_lua_context_of(L)->host.max_memory, kib = bytes / KIB;
    if (kib == 0 || lua_gc(L, LUA_GCISRUNNING) != 1)
        return;
    /* The library cannot collect and retry, as Lua does when it meets the cap. */
    if (cap && bytes > cap / 64)
        lua_gc(L, LUA_GCCOLLECT);
    else
        lua_gc(L, LUA_GCSTEP, (int)(kib < LARGEST_STEP_KIB ? kib : LARGEST_STEP_KIB));
}

void tk_lua_push_keys(lua_State *L, const uint64_t *keys, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        tk_lua_push_key(L, keys[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

typedef struct sink {
    char *bytes; /* NULL while measuring */
    size_t length, capacity;
} sink;

static bool write_to_sink(void *context, const char *bytes, size_t length) {
    sink *to = context;
    if (length > to->capacity - to->length)
        return false;
    if (to->bytes)
        memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
    return true;
}

/* Writes twice, since a Lua buffer that grew during the writing could raise inside the library. */
void tk_lua_push_written(lua_State *L, tk_lua_text_fn *produce, const void *subject) {
    tk_error error;
    sink measured = {.capacity = SIZE_MAX};
    tk_lua_check(L, produce(subject, write_to_sink, &measured, &error), &error);
    luaL_Buffer buffer;
    sink filled = {luaL_buffinitsize(L, &buffer, measured.length), 0, measured.length};
    tk_lua_check(L, produce(subject, write_to_sink, &filled, &error), &error);
    luaL_pushresultsize(&buffer, filled.length);
}
