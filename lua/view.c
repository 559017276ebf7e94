/* Views in Lua. Offsets and indices start at 0, as on the device. */
#include "core_object.h"

#include <string.h>

#include "types.h"

enum { OWNER = 1 }; /* the user value */

void tk_lua_push_view(lua_State *L, int owner, tk_view view) {
    owner = lua_absindex(L, owner);
    tk_lua_view *object = tk_lua_new_of_kind(L, &tk_lua_view_kind, sizeof *object, 1);
    *object = (tk_lua_view){view, lua_touserdata(L, owner)};
    lua_pushvalue(L, owner);
    lua_setiuservalue(L, -2, OWNER);
}

bool tk_lua_is_view(lua_State *L, const tk_lua_core *self, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
        return false;
    bool is_view = lua_topointer(L, -1) == self->view_metatable;
    lua_pop(L, 1);
    return is_view;
}

tk_view tk_lua_check_view(lua_State *L, const tk_lua_core *self, int index) {
    if (!tk_lua_is_view(L, self, index))
        luaL_typeerror(L, index, "view");
    const tk_lua_view *object = lua_touserdata(L, index);
    if (object->owner != self)
        luaL_argerror(L, index,
                      object->owner->core ? "the view belongs to another block"
                                          : "the view has expired: its block has ended");
    return object->view;
}

static tk_lua_view *check_self(lua_State *L) {
    tk_lua_view *self = tk_lua_check_kind(L, 1, &tk_lua_view_kind);
    tk_lua_check_running(L, self->owner);
    return self;
}

static int return_view(lua_State *L, tk_view view) {
    if (view.space == TK_SPACE_NONE && tk_dtype_size(view.dtype) == 0 && tk_dtype_bits(view.dtype) > 0)
        tk_lua_fail(L, "a view of %s must start on a whole byte", tk_dtype_name(view.dtype));
    lua_getiuservalue(L, 1, OWNER);
    tk_lua_push_view(L, -1, view);
    return 1;
}

static int view_at(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    return return_view(L, tk_view_at(self->view, tk_lua_check_count(L, 2)));
}

static int view_slice(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    size_t offset = tk_lua_check_count(L, 2);
    return return_view(L, tk_view_slice(self->view, offset, tk_lua_check_count(L, 3)));
}

static int view_as(lua_State *L) {
    const tk_lua_view *self = check_self(L);
    return return_view(L, tk_view_as(self->view, tk_lua_check_dtype(L, 2)));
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

static int view_index(lua_State *L) {
    if (tk_lua_push_method(L))
        return 1;
    tk_view view = check_self(L)->view;
    if (lua_type(L, 2) != LUA_TSTRING)
        tk_lua_fail(
            L, "a view is not indexed: view:get(i) reads an element, and view:at(i) is the device's x[i]");
    const char *name = lua_tostring(L, 2);
    if (strcmp(name, "dtype") == 0)
        lua_pushstring(L, tk_dtype_name(view.dtype));
    else if (strcmp(name, "element_size") == 0)
        lua_pushinteger(L, (lua_Integer)tk_dtype_size(view.dtype));
    else
        tk_lua_no_such_field(L, "a view", NULL, (const char *const[]){"dtype", "element_size", NULL});
    return 1;
}

static int view_new_index(lua_State *L) {
    tk_lua_fail(L, "a view is not assigned to: view:set(i, value) writes an element");
}

static int view_tostring(lua_State *L) {
    const tk_lua_view *self = tk_lua_check_kind(L, 1, &tk_lua_view_kind);
    const char *where = !self->owner->core                   ? "expired"
                        : self->view.space == TK_SPACE_LOCAL ? "local"
                                                             : "global";
    lua_pushfstring(L, "%s view of %I %s", where, (lua_Integer)tk_view_count(self->view),
                    tk_dtype_name(self->view.dtype));
    return 1;
}

const tk_lua_kind tk_lua_view_kind = {
    .name = "tilekey.view",
    .methods = (const luaL_Reg[]){{"at", view_at},
                                  {"slice", view_slice},
                                  {"as", view_as},
                                  {"get", view_get},
                                  {"set", view_set},
                                  {NULL, NULL}},
    .metamethods = (const luaL_Reg[]){{"__index", view_index},
                                      {"__newindex", view_new_index},
                                      {"__len", view_length},
                                      {"__tostring", view_tostring},
                                      {NULL, NULL}},
};
