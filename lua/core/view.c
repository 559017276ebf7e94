/* Views in Lua. Offsets and indices start at 0, as on the device. */
#include "lua/core/object.h"

#include "lua/binding/fields.h"
#include "lua/tensor/types.h"

enum { OWNER = 1 }; /* the user value */

static const char view_kind[] = "tilekey.view";

/* Keys in the registry: each dtype has a metatable, so that `dtype` lies in a table beside the methods. */
static const char metatable_keys[TK_DTYPE_LIMIT];

static void push_metatable(lua_State *L, tk_dtype dtype);

static void push_bare_view(lua_State *L, tk_lua_core *owner, tk_view view) {
    tk_lua_view *object = lua_newuserdatauv(L, sizeof *object, OWNER);
    *object = (tk_lua_view){view, owner};
}

void tk_lua_push_view(lua_State *L, int owner, tk_view view) {
    owner = lua_absindex(L, owner);
    push_bare_view(L, lua_touserdata(L, owner), view);
    lua_pushvalue(L, owner);
    lua_setiuservalue(L, -2, OWNER);
    push_metatable(L, view.dtype);
    lua_setmetatable(L, -2);
}

static const tk_lua_view *test_view(lua_State *L, const tk_lua_core *self, int index) {
    const tk_lua_view *object = lua_touserdata(L, index);
    for (uint32_t i = 0; object && i < self->buffer_count; i++)
        if (self->buffers[i] == object)
            return object;
    return tk_lua_test_kind(L, index, view_kind);
}

bool tk_lua_is_view(lua_State *L, const tk_lua_core *self, int index) {
    return test_view(L, self, index) != NULL;
}

tk_view tk_lua_check_view(lua_State *L, const tk_lua_core *self, int index) {
    const tk_lua_view *object = test_view(L, self, index);
    if (object && object->owner == self)
        return object->view;
    if (!object)
        luaL_typeerror(L, index, "view");
    else
        luaL_argerror(L, index,
                      object->owner->core ? "the view belongs to another block"
                                          : "the view has expired: its block has ended");
    __builtin_unreachable();
}

/* ---- Methods ---- */

static const tk_lua_view *check_self(lua_State *L) {
    const tk_lua_view *self = tk_lua_check_self(L, view_kind);
    tk_lua_check_running(L, self->owner);
    return self;
}

static int return_part(lua_State *L, const tk_lua_view *self, tk_view part) {
    if (part.space != self->view.space)
        tk_lua_fail(L, "a view of %s must start on a whole byte", tk_dtype_name(part.dtype));
    push_bare_view(L, self->owner, part);
    lua_getiuservalue(L, 1, OWNER);
    lua_setiuservalue(L, -2, OWNER);
    lua_getmetatable(L, 1);
    lua_setmetatable(L, -2);
    return 1;
}

static int view_at(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    return return_part(L, self, tk_view_at(self->view, tk_lua_check_count(L, 2)));
}

static int view_slice(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    size_t offset = tk_lua_check_count(L, 2);
    return return_part(L, self, tk_view_slice(self->view, offset, tk_lua_check_count(L, 3)));
}

static int view_as(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    tk_view view = tk_view_as(self->view, tk_lua_check_dtype(L, 2));
    lua_getiuservalue(L, 1, OWNER);
    tk_lua_push_view(L, -1, view);
    return 1;
}

static int view_get(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    size_t index = tk_lua_check_count(L, 2);
    tk_scalar value = tk_get_value(tk_lua_core_here(L, self->owner), self->view, index);
    tk_lua_core_return(L, self->owner, 0);
    tk_lua_push_scalar(L, self->view.dtype, value);
    return 1;
}

static int view_set(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    size_t index = tk_lua_check_count(L, 2);
    tk_scalar value = tk_lua_check_scalar(L, 3, self->view.dtype);
    tk_set_value(tk_lua_core_here(L, self->owner), self->view, index, value);
    return tk_lua_core_return(L, self->owner, 0);
}

static int view_length(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)tk_view_count(check_self(L)->view));
    return 1;
}

/* The __index of the table of members, which is argument 1. */
static int refuse_member(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING)
        tk_lua_fail(
            L, "a view is not indexed: view:get(i) reads an element, and view:at(i) is the device's x[i]");
    const char *name = lua_tostring(L, 2);
    tk_lua_no_such_member(L, "a view", name, tk_lua_nearer_key(L, 1, name, NULL));
}

static int view_new_index(lua_State *L) {
    tk_lua_fail(L, "a view is not assigned to: view:set(i, value) writes an element");
}

static int view_tostring(lua_State *L) {
    const tk_lua_view *self = tk_lua_check_self(L, view_kind);
    const char *where = !self->owner->core                   ? "expired"
                        : self->view.space == TK_SPACE_LOCAL ? "local"
                                                             : "global";
    lua_pushfstring(L, "%s view of %I %s", where, (lua_Integer)tk_view_count(self->view),
                    tk_dtype_name(self->view.dtype));
    return 1;
}

/* ---- Metatables ---- */

static void push_members(lua_State *L, tk_dtype dtype) {
    static const luaL_Reg methods[] = {{"at", view_at},   {"slice", view_slice}, {"as", view_as},
                                       {"get", view_get}, {"set", view_set},     {NULL, NULL}};
    luaL_newlib(L, methods);
    tk_lua_set_string(L, "dtype", tk_dtype_name(dtype));
    tk_lua_set_integer(L, "element_size", tk_dtype_size(dtype));
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, refuse_member);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

static void push_metatable(lua_State *L, tk_dtype dtype) {
    static const luaL_Reg metamethods[] = {
        {"__newindex", view_new_index}, {"__len", view_length}, {"__tostring", view_tostring}, {NULL, NULL}};
    const char *key = &metatable_keys[tk_dtype_name(dtype) ? dtype : TK_DTYPE_UNDEFINED];
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    luaL_checkstack(L, 4, NULL);
    tk_lua_push_kind(L, view_kind, 4);
    luaL_setfuncs(L, metamethods, 0);
    push_members(L, dtype);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}
