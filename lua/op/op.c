/* The handle of an operator, what a script can read from it, and the catalogue of limits. */
#include <string.h>

#include <tilekey/catalogue.h>

#include "lua/binding/fields.h"
#include "lua/keys/rules.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/functions.h"

static const tk_lua_class op_class;

const tk_op *tk_lua_test_op(lua_State *L, int index) {
    const tk_op *op = tk_lua_test_handle(L, index, &op_class);
    if (op)
        tk_lua_pin_functions(L, op);
    return op;
}

const tk_op *tk_lua_check_op(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &op_class);
}

tk_op **tk_lua_new_op(lua_State *L) {
    return (tk_op **)tk_lua_new_handle(L, &op_class);
}

void tk_lua_push_op(lua_State *L, const tk_op *op) {
    tk_op **handle = tk_lua_new_op(L);
    *handle = tk_op_retain(op);
    tk_lua_hold_functions(L, op);
}

void tk_lua_push_params(lua_State *L, const tk_op *op, uint64_t key) {
    if (tk_op_template(op))
        tk_lua_push_key_values(L, tk_op_template(op), key);
    else
        lua_newtable(L);
}

int tk_lua_find_field(lua_State *L, const char *owner, const char *const *names) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        return -1;
    const char *name = tk_lua_check_text(L, 2), *nearest = NULL;
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    for (int i = 0; names[i]; i++)
        nearest = tk_nearer_name(name, nearest, names[i]);
    if (nearest)
        tk_lua_fail(L, "%s has no field '%s'; did you mean '%s'?", owner, name, nearest);
    tk_lua_fail(L, "%s has no field '%s'", owner, name);
}

/* ---- The catalogue ---- */

static void push_limit(lua_State *L, const tk_limit *limit) {
    static const char *const kinds[] = {"attr_max", "signature", "input_magnitude", "deterministic",
                                        "not_deterministic"};
    lua_newtable(L);
    tk_lua_set_string(L, "op", limit->op);
    tk_lua_set_string(L, "kind", kinds[limit->kind]);
    tk_lua_set_string(L, "text", limit->text);
    tk_lua_set_string(L, "attr", limit->attr);
    tk_lua_set_string(L, "product", limit->product);
    if (limit->bound)
        tk_lua_set_integer(L, "bound", (uint64_t)limit->bound);
    if (limit->kind != TK_LIMIT_SIGNATURE)
        return;
    static const char *const tensors[] = {"x", "filter", "bias", "y"};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof tensors / sizeof *tensors; i++)
        tk_lua_set_string(L, tensors[i], tk_dtype_name(limit->dtypes[i]));
    lua_setfield(L, -2, "dtypes");
}

static void push_limits(lua_State *L, const char *name) {
    lua_newtable(L);
    const tk_limit *limit;
    for (size_t i = 0; (limit = tk_catalogue_limit(name, i)); i++) {
        push_limit(L, limit);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int limits(lua_State *L) {
    push_limits(L, lua_isnoneornil(L, 1) ? NULL : tk_lua_check_text(L, 1));
    return 1;
}

/* ---- Fields ---- */

typedef enum field {
    NAME,
    SUMMARY,
    DETERMINISM,
    TEMPLATE,
    RULES,
    LIMITS,
    INPUTS,
    OUTPUTS,
    ATTRS,
    STRUCTS,
    KEYS,
    PLATFORMS
} field;

/* Pushes item `i` of a field that is a list, or gives false past its end. */
static bool push_item(lua_State *L, const tk_op *op, field list, size_t i) {
    size_t key_count;
    const uint64_t *keys = tk_op_keys(op, &key_count);
    if (list == INPUTS && tk_op_input(op, i))
        tk_lua_push_operand(L, op, i);
    else if (list == OUTPUTS && tk_op_output(op, i))
        tk_lua_push_operand(L, op, tk_op_input_count(op) + i);
    else if (list == ATTRS && tk_op_attr(op, i))
        tk_lua_push_attr_desc(L, tk_op_attr(op, i));
    else if (list == STRUCTS && tk_op_struct(op, i))
        tk_lua_push_struct(L, tk_op_struct(op, i));
    else if (list == KEYS && i < key_count)
        tk_lua_push_key(L, keys[i]);
    else if (list == PLATFORMS && tk_op_platform(op, i))
        lua_pushstring(L, tk_op_platform(op, i));
    else
        return false;
    return true;
}

static void push_field(lua_State *L, const tk_op *op, field wanted) {
    lua_pushnil(L);
    switch (wanted) {
    case NAME: lua_pushstring(L, tk_op_name(op)); break;
    case SUMMARY: lua_pushstring(L, tk_op_summary(op)); break;
    case DETERMINISM: lua_pushstring(L, tk_lua_determinisms[tk_op_determinism(op)]); break;
    case LIMITS: push_limits(L, tk_op_name(op)); break;
    case TEMPLATE:
        if (tk_op_template(op))
            tk_lua_push_template(L, tk_op_template(op));
        break;
    case RULES:
        if (tk_op_rules(op))
            tk_lua_push_rules(L, tk_op_rules(op));
        break;
    default:
        lua_newtable(L);
        for (size_t i = 0; push_item(L, op, wanted, i); i++)
            lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int op_index(lua_State *L) {
    static const char *const names[] = {"name",   "summary",   "determinism", "template", "rules",
                                        "limits", "inputs",    "outputs",     "attrs",    "structs",
                                        "keys",   "platforms", NULL};
    const tk_op *op = tk_lua_check_op(L, 1);
    int wanted = tk_lua_find_field(L, "an operator", names);
    if (wanted >= 0)
        push_field(L, op, (field)wanted);
    return 1;
}

/* ---- Methods ---- */

static int op_signatures(lua_State *L) {
    const tk_op *op = tk_lua_check_op(L, 1);
    const char *platform = lua_isnoneornil(L, 2) ? NULL : tk_lua_check_text(L, 2);
    char text[4096];
    lua_newtable(L);
    for (size_t i = 0; tk_op_signature_text(op, platform, i, text, sizeof text); i++) {
        lua_pushstring(L, text);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int op_equal(lua_State *L) {
    const tk_op *op = tk_lua_test_handle(L, 1, &op_class);
    lua_pushboolean(L, op && op == tk_lua_test_handle(L, 2, &op_class));
    return 1;
}

static int op_tostring(lua_State *L) {
    lua_pushfstring(L, "operator %s", tk_op_name(tk_lua_check_op(L, 1)));
    return 1;
}

static void free_op(void *op) {
    tk_op_free(op);
}

static const tk_lua_class op_class = {
    .name = "tilekey.op",
    .release = free_op,
    .user_values = 1,
    .methods = (const luaL_Reg[]){{"plan", tk_lua_plan_op},
                                  {"launch", tk_lua_launch_op},
                                  {"signatures", op_signatures},
                                  {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{"__call", tk_lua_call_op},
                                      {"__index", op_index},
                                      {"__eq", op_equal},
                                      {"__tostring", op_tostring},
                                      {NULL, NULL}},
};

/* ---- The module's functions ---- */

static int threads(lua_State *L) {
    tk_lua_stage *stage = tk_lua_stage_of(L);
    const tk_lua_options *host = &tk_lua_context_of(L)->host;
    if (!lua_isnoneornil(L, 1)) {
        lua_Integer count = luaL_checkinteger(L, 1);
        if (count < 0 || count > TK_RUNTIME_MAX_THREADS)
            tk_lua_fail(L, "tk.threads takes 1 to %d, or 0 for every processor; got %lld",
                        TK_RUNTIME_MAX_THREADS, count);
        if (host->runtime || host->restricted)
            tk_lua_fail(L, "the number of threads is the host's to choose");
        if (stage->depth > 0)
            tk_lua_fail(L, "the number of threads cannot change inside an operator");
        tk_runtime_free(stage->runtime);
        stage->runtime = NULL;
        stage->threads = (size_t)count;
    }
    lua_pushinteger(L, (lua_Integer)tk_runtime_threads(tk_lua_runtime(L)));
    return 1;
}

void tk_lua_open_op(lua_State *L) {
    tk_lua_open_stage(L);
    luaL_setfuncs(
        L,
        (const luaL_Reg[]){{"op", tk_lua_declare_op}, {"limits", limits}, {"threads", threads}, {NULL, NULL}},
        0);
}
