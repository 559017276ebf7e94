/* Other ways to evaluate an expression that is known only at run time. Each `new` compiles one and exits on
 * failure; each `pass` takes that as its context, and sums the values at all the keys. */
#ifndef TK_BENCH_EXPR_PEERS_H
#define TK_BENCH_EXPR_PEERS_H

#include "cases.h"

/* Far more outcomes than a branch predictor can learn. */
enum { KEY_COUNT = 1 << 16 };
extern uint64_t bench_keys[KEY_COUNT];

/* A Lua chunk that returns the function. It lasts until the next call. */
const char *peer_lua_chunk(const char *body);

void *peer_lua_new(const char *body);
uint64_t peer_lua_pass(void *peer);
void peer_lua_load(void *peer, const char *chunk);
void peer_lua_free(void *peer);

/* The first pass calls from C for each key. In the second, the loop is in Lua and compiled too. */
void *peer_luajit_new(const char *body);
uint64_t peer_luajit_pass(void *peer);
uint64_t peer_luajit_loop_pass(void *peer);
void peer_luajit_free(void *peer);

void *peer_muparser_new(const char *text);
uint64_t peer_muparser_pass(void *peer);
void peer_muparser_free(void *peer);

void *peer_tcc_new(const char *expression, native_call **call);
void peer_tcc_free(void *peer);

#endif
