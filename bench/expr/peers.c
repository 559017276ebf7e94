#include "peers.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lauxlib.h>
#include <libtcc.h>
#include <muParserDLL.h>

#include "harness.h"

static void require(bool done, const char *peer, const char *text) {
    tk_error error;
    if (!done)
        bench_require(tk_error_set(&error, TK_INVALID, "%s fails on %s", peer, text), &error);
}

/* ---- Lua 5.4 ---- */

const char *peer_lua_chunk(const char *body) {
    static char chunk[512];
    snprintf(chunk, sizeof chunk, "return function(K) %s%s end", strstr(body, "return") ? "" : "return ",
             body);
    return chunk;
}

void *peer_lua_new(const char *body) {
    lua_State *L = luaL_newstate();
    require(L && !luaL_dostring(L, peer_lua_chunk(body)), "Lua", body);
    return L;
}

uint64_t peer_lua_pass(void *peer) {
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        lua_pushvalue(peer, 1);
        lua_pushinteger(peer, (lua_Integer)bench_keys[i]);
        lua_call(peer, 1, 1);
        sum += (uint64_t)lua_tointeger(peer, 2);
        lua_settop(peer, 1);
    }
    return sum;
}

void peer_lua_load(void *peer, const char *chunk) {
    require(luaL_loadstring(peer, chunk) == LUA_OK, "Lua", chunk);
    lua_pop(peer, 1);
}

void peer_lua_free(void *peer) {
    lua_close(peer);
}

/* ---- LuaJIT. Its symbols clash with Lua 5.4's, so it is loaded apart. ---- */

typedef struct luajit {
    void *state;
    void (*pushvalue)(void *, int), (*pushnumber)(void *, double), (*call)(void *, int, int);
    void (*settop)(void *, int), (*close)(void *);
    double (*tonumber)(void *, int);
} luajit;

static void *luajit_symbol(const char *name) {
    void *library = dlopen("libluajit-5.1.so.2", RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    void *symbol = library ? dlsym(library, name) : NULL;
    require(symbol, "LuaJIT", name);
    return symbol;
}

void *peer_luajit_new(const char *body) {
    void *(*newstate)(void) = luajit_symbol("luaL_newstate");
    void (*openlibs)(void *) = luajit_symbol("luaL_openlibs");
    int (*loadstring)(void *, const char *) = luajit_symbol("luaL_loadstring");
    void (*pushpointer)(void *, void *) = luajit_symbol("lua_pushlightuserdata");
    luajit *peer = bench_alloc(1, sizeof *peer);
    *peer = (luajit){newstate(),
                     luajit_symbol("lua_pushvalue"),
                     luajit_symbol("lua_pushnumber"),
                     luajit_symbol("lua_call"),
                     luajit_symbol("lua_settop"),
                     luajit_symbol("lua_close"),
                     luajit_symbol("lua_tonumber")};

    char chunk[1024];
    snprintf(chunk, sizeof chunk,
             "local keys = require('ffi').cast('uint64_t *', ...)\n"
             "local band, bxor, rshift, floor = bit.band, bit.bxor, bit.rshift, math.floor\n"
             "local f = (function() %s end)()\n"
             "return f, function() local sum = 0\n"
             "  for i = 0, %d do sum = sum + f(tonumber(keys[i])) end return sum end",
             peer_lua_chunk(body), KEY_COUNT - 1);
    openlibs(peer->state);
    require(loadstring(peer->state, chunk) == 0, "LuaJIT", body);
    pushpointer(peer->state, bench_keys);
    peer->call(peer->state, 1, 2);
    return peer;
}

static uint64_t luajit_call(const luajit *peer, int function, uint64_t key) {
    peer->pushvalue(peer->state, function);
    peer->pushnumber(peer->state, (double)(int64_t)key);
    peer->call(peer->state, 1, 1);
    int64_t value = (int64_t)peer->tonumber(peer->state, 3);
    peer->settop(peer->state, 2);
    return (uint64_t)value;
}

uint64_t peer_luajit_pass(void *peer) {
    uint64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++)
        sum += luajit_call(peer, 1, bench_keys[i]);
    return sum;
}

uint64_t peer_luajit_loop_pass(void *peer) {
    return luajit_call(peer, 2, 0);
}

void peer_luajit_free(void *peer) {
    ((luajit *)peer)->close(((luajit *)peer)->state);
    free(peer);
}

/* ---- muparser ---- */

typedef struct muparser {
    muParserHandle_t parser;
    double key;
} muparser;

/* Much faster than fmod. */
static double integer_remainder(double x, double y) {
    return (double)((int64_t)x % (int64_t)y);
}

void *peer_muparser_new(const char *text) {
    muparser *peer = bench_alloc(1, sizeof *peer);
    peer->parser = mupCreate(muBASETYPE_FLOAT);
    mupDefineVar(peer->parser, "K", &peer->key);
    mupDefineFun1(peer->parser, "floor", floor, true);
    mupDefineFun2(peer->parser, "mod", integer_remainder, true);
    mupSetExpr(peer->parser, text);
    mupEval(peer->parser);
    require(!mupError(peer->parser), "muparser", text);
    return peer;
}

uint64_t peer_muparser_pass(void *peer) {
    muparser *compiled = peer;
    int64_t sum = 0;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        compiled->key = (double)(int64_t)bench_keys[i];
        sum += (int64_t)mupEval(compiled->parser);
    }
    return (uint64_t)sum;
}

void peer_muparser_free(void *peer) {
    mupRelease(((muparser *)peer)->parser);
    free(peer);
}

/* ---- tcc ---- */

void *peer_tcc_new(const char *expression, native_call **call) {
    char source[512];
    snprintf(source, sizeof source, "unsigned long f(unsigned long K) { return %s; }", expression);
    TCCState *state = tcc_new();
    tcc_set_options(state, "-nostdlib");
    tcc_set_output_type(state, TCC_OUTPUT_MEMORY);
    require(tcc_compile_string(state, source) == 0 && tcc_relocate(state, TCC_RELOCATE_AUTO) == 0, "tcc",
            source);
    *call = tcc_get_symbol(state, "f");
    return state;
}

void peer_tcc_free(void *peer) {
    tcc_delete(peer);
}
