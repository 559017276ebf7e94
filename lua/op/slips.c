/* Hearing slips in a script's `infer` and `tiling`. They are legal Lua, and so only warnings. */
#include "lua/op/slips.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <tilekey/findings.h>

/* Points at the script's line, if one is running. */
TK_PRINTF(4, 5)
static void warn(lua_State *L, tk_lua_slips *slips, const char *note, const char *format, ...) {
    char message[sizeof slips->last];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (slips->count == TK_LUA_MOST_SLIPS || strcmp(message, slips->last) == 0)
        return;
    slips->count++;
    memcpy(slips->last, message, sizeof message);

    tk_diagnostic warning = tk_diagnostic_of(TK_FINDING(TILING_SLIP), message, note);
    lua_Debug caller;
    if (lua_getstack(L, 1, &caller) && lua_getinfo(L, "Sl", &caller) && caller.currentline > 0 &&
        !slips->has_returned)
        warning.position = (tk_position){caller.short_src, (uint32_t)caller.currentline, 0};
    tk_tiling_report(slips->tiling, &warning);
}

/* ---- Reading what is not there ---- */

static bool may_be_absent(const tk_lua_slips *slips, const char *name) {
    const tk_op *op = slips->tiling->op;
    const tk_operand *operand;
    for (size_t i = 0; (operand = tk_op_operand(op, NULL, i)); i++)
        if (operand->presence == TK_OPTIONAL && strcmp(operand->name, name) == 0)
            return true;
    return strcmp(name, "promoted") == 0 || strcmp(name, "values") == 0;
}

int tk_lua_index_missing(lua_State *L) {
    tk_lua_slips *slips = tk_lua_stage_of(L)->slips;
    if (!slips || !lua_istable(L, 1) || lua_type(L, 2) != LUA_TSTRING ||
        may_be_absent(slips, lua_tostring(L, 2)))
        return 0;
    const char *name = lua_tostring(L, 2), *nearest = NULL;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            nearest = tk_nearer_name(name, nearest, lua_tostring(L, -2));
    char note[128];
    snprintf(note, sizeof note, "did you mean '%s'?", nearest ? nearest : "");
    warn(L, slips, nearest ? note : NULL, "%s: %s reads '%s', which is not there, and gets nil",
         tk_op_name(slips->tiling->op), slips->function, name);
    return 0;
}

/* ---- Results that go nowhere ---- */

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* Whether the context had that field to begin with. */
static bool was_given(const tk_lua_slips *slips, const char *name) {
    static const char *const own[] = {"inputs",   "outputs", "attrs",    "platform", "deterministic",
                                      "promoted", "input",   "instance", "attr",     NULL};
    const tk_op *op = slips->tiling->op;
    bool has_outputs = strcmp(slips->function, "tiling") == 0;
    const tk_operand *operand;
    for (size_t i = 0; (operand = has_outputs ? tk_op_operand(op, NULL, i) : tk_op_input(op, i)); i++)
        if (strcmp(operand->name, name) == 0)
            return true;
    return is_among(name, own) || tk_tiling_attr(slips->tiling, name);
}

void tk_lua_check_returned(lua_State *L, int context, const char *const *fields) {
    tk_lua_slips *slips = tk_lua_stage_of(L)->slips;
    const char *op = tk_op_name(slips->tiling->op);
    int result = lua_gettop(L) - 1;
    slips->has_returned = true;
    if (!lua_isnil(L, -1))
        warn(L, slips, "return one table, or nil and why the call is refused",
             "%s: %s returns a second value, which is ignored", op, slips->function);

    /* A function that returns its results may keep notes of its own in the context. */
    for (lua_pushnil(L); lua_next(L, context); lua_settop(L, result + 2)) {
        const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (!name || was_given(slips, name))
            continue;
        lua_pushvalue(L, -2);
        if (!lua_istable(L, result) || (is_among(name, fields) && lua_rawget(L, result) == LUA_TNIL))
            warn(L, slips, "put it in the table that the function returns",
                 "%s: %s assigns '%s' to its context, where nothing reads it", op, slips->function, name);
    }
}
