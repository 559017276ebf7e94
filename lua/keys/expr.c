/* tk.compile, and the expressions that it makes. */
#include "lua/keys/expr.h"

#include <inttypes.h>
#include <string.h>

static const tk_lua_class expr_class;

/* ---- Shared with rules ---- */

static tk_expr_value read_value(const tk_lua_table *constants, const char *name) {
    lua_State *L = constants->L;
    if (lua_isboolean(L, -1))
        return (tk_expr_value){.bits = lua_toboolean(L, -1)};
    if (lua_isinteger(L, -1))
        return (tk_expr_value){.bits = (uint64_t)lua_tointeger(L, -1)};
    if (lua_type(L, -1) != LUA_TSTRING)
        tk_lua_table_fail(constants,
                          "%.80s must be an integer, a boolean, or a decimal or hex string, not a %s", name,
                          lua_type(L, -1) == LUA_TNUMBER ? "float" : luaL_typename(L, -1));

    tk_expr_value value = {.is_unsigned = true};
    tk_error error;
    if (tk_key_parse(tk_lua_table_keep_string(constants, -1, name), &value.bits, &error) != TK_OK)
        tk_lua_table_fail(constants, "%.80s: %s", name, error.message);
    return value;
}

tk_expr_names tk_lua_read_constants(const tk_lua_table *constants) {
    lua_State *L = constants->L;
    size_t capacity = 0, count = 0;
    int top = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, constants->index); lua_pop(L, 1))
        capacity++;

    /* A finalizer may add to the table meanwhile. */
    tk_expr_constant *list = tk_lua_table_scratch(constants, capacity, sizeof *list);
    for (lua_pushnil(L); count < capacity && lua_next(L, constants->index); lua_pop(L, 1)) {
        const char *name = tk_lua_table_keep_string(constants, -2, "a constant's name");
        list[count++] = (tk_expr_constant){name, read_value(constants, name)};
    }
    lua_settop(L, top);
    return (tk_expr_names){.constants = list, .constant_count = count};
}

const uint64_t *tk_lua_read_keys(const tk_lua_table *list, size_t *count) {
    *count = tk_lua_table_list_length(list);
    uint64_t *keys = tk_lua_table_scratch(list, *count, sizeof *keys);
    for (size_t i = 0; i < *count; i++) {
        tk_lua_table_push_item(list, i);
        keys[i] = tk_lua_check_key(list->L, -1);
        lua_pop(list->L, 1);
    }
    return keys;
}

/* ---- Methods ---- */

static const tk_expr *check_expr(lua_State *L) {
    return tk_lua_check_handle(L, 1, &expr_class);
}

static uint64_t value_at(lua_State *L, const tk_expr *expr, uint64_t key) {
    uint64_t value;
    tk_status status = tk_expr_eval(expr, key, &value);
    if (status != TK_OK)
        tk_lua_fail(L, "%s at key %" PRIu64, tk_status_text(status), key);
    return value;
}

static int expr_eval(lua_State *L) {
    const tk_expr *expr = check_expr(L);
    tk_lua_push_key(L, value_at(L, expr, tk_lua_check_key(L, 2)));
    return 1;
}

static int expr_matches(lua_State *L) {
    const tk_expr *expr = check_expr(L);
    lua_pushboolean(L, value_at(L, expr, tk_lua_check_key(L, 2)) != 0);
    return 1;
}

static int expr_eval_many(lua_State *L) {
    const tk_expr *expr = check_expr(L);
    tk_lua_table list = tk_lua_table_root(L, 2, "expr:eval_many");
    size_t count;
    const uint64_t *keys = tk_lua_read_keys(&list, &count);
    uint64_t *values = tk_lua_table_scratch(&list, count, sizeof *values);
    if (tk_expr_eval_many(expr, keys, count, values) != TK_OK)
        for (size_t i = 0; i < count; i++)
            value_at(L, expr, keys[i]);
    tk_lua_push_keys(L, values, count);
    return 1;
}

static int expr_is_unsigned(lua_State *L) {
    lua_pushboolean(L, tk_expr_is_unsigned(check_expr(L)));
    return 1;
}

static int expr_strategy(lua_State *L) {
    lua_pushstring(L, tk_expr_strategy(check_expr(L)));
    return 1;
}

static tk_status write_bytecode(const void *expr, tk_write_fn *write, void *context, tk_error *error) {
    return tk_expr_disassemble(expr, write, context, error);
}

static int expr_disassemble(lua_State *L) {
    tk_lua_push_written(L, write_bytecode, check_expr(L));
    return 1;
}

static void release_expr(void *expr) {
    tk_expr_free(expr);
}

static const tk_lua_class expr_class = {
    .name = "tilekey.expr",
    .release = release_expr,
    .methods = (const luaL_Reg[]){{"eval", expr_eval},
                                  {"matches", expr_matches},
                                  {"eval_many", expr_eval_many},
                                  {"is_unsigned", expr_is_unsigned},
                                  {"strategy", expr_strategy},
                                  {"disassemble", expr_disassemble},
                                  {NULL, NULL}},
};

static int compile(lua_State *L) {
    const char *text = tk_lua_check_text(L, 1);
    tk_expr_options options = {TK_LUA_OPTIONS(L, tk_expr_options)};
    if (!lua_isnoneornil(L, 2)) {
        tk_lua_table constants = tk_lua_table_root(L, 2, "tk.compile");
        options.names = tk_lua_read_constants(&constants);
    }
    void **object = tk_lua_new_handle(L, &expr_class);
    tk_expr *expr;
    tk_error error;
    tk_lua_check(L, tk_expr_compile(text, &options, &expr, &error), &error);
    *object = expr;
    return 1;
}

void tk_lua_open_expr(lua_State *L) {
    lua_pushcfunction(L, compile);
    lua_setfield(L, -2, "compile");
}
