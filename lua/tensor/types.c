/* Dtypes, formats, shapes and numbers: reading them for other bindings, and the module's questions on them.
 */
#include "lua/tensor/types.h"

#include "lua/binding/fields.h"

/* ---- Values ---- */

static lua_Integer check_number_of(lua_State *L, int index, const char *what, const char *example) {
    if (!lua_isinteger(L, index))
        tk_lua_fail(L, "a %s is a name such as \"%s\", or the vendor's number; got %s", what, example,
                    luaL_typename(L, index));
    return lua_tointeger(L, index);
}

tk_dtype tk_lua_check_dtype(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING) {
        tk_dtype dtype;
        tk_error error;
        tk_lua_check(L, tk_dtype_parse(tk_lua_check_text(L, index), &dtype, &error), &error);
        return dtype;
    }
    lua_Integer number = check_number_of(L, index, "dtype", "float16");
    if (number < 0 || number >= TK_CONSTANT_LIMIT || !tk_dtype_name((tk_dtype)number))
        tk_lua_fail(L, "no dtype has the number %lld", (long long)number);
    return (tk_dtype)number;
}

tk_format tk_lua_check_format(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING) {
        tk_format format;
        tk_error error;
        tk_lua_check(L, tk_format_parse(tk_lua_check_text(L, index), &format, &error), &error);
        return format;
    }
    lua_Integer number = check_number_of(L, index, "format", "NCHW");
    if (number < 0 || number >= TK_CONSTANT_LIMIT || !tk_format_name((tk_format)number))
        tk_lua_fail(L, "no format has the number %lld", (long long)number);
    return (tk_format)number;
}

static tk_dtype_set check_set_member(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING)
        return TK_DTYPE_BIT(tk_lua_check_dtype(L, index));
    tk_dtype_set set;
    tk_error error;
    tk_lua_check(L, tk_dtype_set_parse(tk_lua_check_text(L, index), &set, &error), &error);
    return set;
}

/* A hole or a string key would drop out of the list unseen. */
static size_t check_list_length(lua_State *L, int index, const char *what) {
    size_t length = lua_rawlen(L, index), entries = 0;
    luaL_checkstack(L, 3, NULL);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        entries++;
    if (entries != length)
        tk_lua_fail(L, "%s is a plain list, with no nil inside and no named fields", what);
    return length;
}

tk_dtype_set tk_lua_check_dtype_set(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return check_set_member(L, index);
    index = lua_absindex(L, index);
    tk_dtype_set set = 0;
    for (size_t i = 1, length = check_list_length(L, index, "a set of dtypes"); i <= length; i++) {
        lua_rawgeti(L, index, (lua_Integer)i);
        set |= check_set_member(L, -1);
        lua_pop(L, 1);
    }
    return set;
}

static int64_t check_dimension(lua_State *L, int index) {
    int whole = 0;
    lua_Integer length = lua_tointegerx(L, index, &whole);
    if (lua_type(L, index) != LUA_TNUMBER)
        tk_lua_fail(L, "a shape is a list of whole numbers, such as { 8, 2048 }; got %s",
                    luaL_typename(L, index));
    if (!whole)
        tk_lua_fail(L, "a dimension is a whole number, not %.17g", lua_tonumber(L, index));
    return length;
}

tk_shape tk_lua_check_dims(lua_State *L, int index) {
    tk_shape shape = {.rank = 1};
    tk_error error;
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TSTRING) {
        tk_lua_check(L, tk_shape_parse(tk_lua_check_text(L, index), &shape, &error), &error);
    } else if (lua_istable(L, index)) {
        shape.rank = check_list_length(L, index, "a shape");
        for (size_t i = 0; i < shape.rank && i < TK_SHAPE_MAX_RANK; i++) {
            lua_rawgeti(L, index, (lua_Integer)i + 1);
            shape.dims[i] = check_dimension(L, -1);
            lua_pop(L, 1);
        }
    } else {
        shape.dims[0] = check_dimension(L, index);
    }
    tk_status status = tk_shape_check(&shape, NULL, &error);
    tk_lua_check(L, status == TK_OUT_OF_RANGE ? TK_OK : status, &error);
    return shape;
}

tk_shape tk_lua_check_shape(lua_State *L, int index) {
    tk_shape shape = tk_lua_check_dims(L, index);
    tk_error error;
    tk_lua_check(L, tk_shape_check(&shape, NULL, &error), &error);
    return shape;
}

void tk_lua_push_shape(lua_State *L, const tk_shape *shape) {
    luaL_checkstack(L, 2, NULL);
    lua_createtable(L, (int)shape->rank, 0);
    for (size_t i = 0; i < shape->rank; i++) {
        lua_pushinteger(L, shape->dims[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static bool read_part(lua_State *L, int table, const char *name, double *part) {
    lua_pushstring(L, name);
    bool found = lua_rawget(L, table) == LUA_TNUMBER;
    *part = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return found;
}

tk_scalar tk_lua_check_scalar(lua_State *L, int index, tk_dtype dtype) {
    if (lua_isinteger(L, index)) {
        lua_Integer whole = lua_tointeger(L, index);
        return dtype == TK_UINT64 ? tk_scalar_unsigned((uint64_t)whole) : tk_scalar_signed(whole);
    }
    if (lua_type(L, index) == LUA_TNUMBER)
        return tk_scalar_real(lua_tonumber(L, index));
    if (lua_isboolean(L, index))
        return tk_scalar_unsigned((uint64_t)lua_toboolean(L, index));

    double real, imag;
    index = lua_absindex(L, index);
    luaL_checkstack(L, 1, NULL);
    if (!lua_istable(L, index) || !read_part(L, index, "re", &real) || !read_part(L, index, "im", &imag))
        tk_lua_fail(L, "an element is a number%s; got %s",
                    tk_dtype_kind_of(dtype) == TK_KIND_COMPLEX ? " or { re = 1, im = 2 }" : "",
                    luaL_typename(L, index));
    return tk_scalar_complex(real, imag);
}

void tk_lua_push_scalar(lua_State *L, tk_dtype dtype, tk_scalar value) {
    if (value.kind == TK_KIND_COMPLEX) {
        luaL_checkstack(L, 2, NULL);
        lua_createtable(L, 0, 2);
        lua_pushnumber(L, value.real);
        lua_setfield(L, -2, "re");
        lua_pushnumber(L, value.imag);
        lua_setfield(L, -2, "im");
    } else if (value.kind == TK_KIND_REAL) {
        lua_pushnumber(L, value.real);
    } else if (dtype == TK_BOOL) {
        lua_pushboolean(L, value.u != 0);
    } else {
        lua_pushinteger(L, value.i);
    }
}

/* ---- The module's functions ---- */

static void push_named_number(lua_State *L, const char *name, tk_constant_family family, unsigned number) {
    lua_newtable(L);
    tk_lua_set_string(L, "name", name);
    tk_lua_set_string(L, "constant", tk_constant_name(family, number));
    tk_lua_set_integer(L, "number", number);
}

static int describe_dtype(lua_State *L) {
    static const char *const kinds[] = {
        [TK_KIND_OPAQUE] = "opaque",     [TK_KIND_BOOL] = "bool", [TK_KIND_SIGNED] = "signed",
        [TK_KIND_UNSIGNED] = "unsigned", [TK_KIND_REAL] = "real", [TK_KIND_COMPLEX] = "complex",
    };
    tk_dtype dtype = tk_lua_check_dtype(L, 1);
    push_named_number(L, tk_dtype_name(dtype), TK_CONSTANTS_DTYPE, dtype);
    tk_lua_set_string(L, "kind", kinds[tk_dtype_kind_of(dtype)]);
    tk_lua_set_integer(L, "bits", tk_dtype_bits(dtype));
    if (tk_dtype_size(dtype) > 0) {
        tk_lua_set_integer(L, "size", tk_dtype_size(dtype));
    }
    return 1;
}

static int describe_format(lua_State *L) {
    tk_format format = tk_lua_check_format(L, 1);
    push_named_number(L, tk_format_name(format), TK_CONSTANTS_FORMAT, format);
    return 1;
}

static int list_dtypes(lua_State *L) {
    tk_dtype_set set = lua_gettop(L) == 0 ? UINT64_MAX : 0;
    for (int i = 1; i <= lua_gettop(L); i++)
        set |= tk_lua_check_dtype_set(L, i);
    lua_newtable(L);
    lua_Integer count = 0;
    for (tk_dtype dtype = 0; dtype < TK_DTYPE_LIMIT; dtype++)
        if (tk_dtype_set_has(set, dtype) && tk_dtype_name(dtype)) {
            lua_pushstring(L, tk_dtype_name(dtype));
            lua_rawseti(L, -2, ++count);
        }
    return 1;
}

static int promote(lua_State *L) {
    tk_dtype promoted = tk_lua_check_dtype(L, 1);
    tk_error error;
    for (int i = 2; i <= lua_gettop(L); i++)
        tk_lua_check(L, tk_dtype_promote(promoted, tk_lua_check_dtype(L, i), &promoted, &error), &error);
    lua_pushstring(L, tk_dtype_name(promoted));
    return 1;
}

static int broadcast(lua_State *L) {
    tk_shape joint = tk_lua_check_shape(L, 1);
    tk_error error;
    for (int i = 2; i <= lua_gettop(L); i++) {
        tk_shape next = tk_lua_check_shape(L, i);
        tk_lua_check(L, tk_shape_broadcast(&joint, &next, &joint, &error), &error);
    }
    tk_lua_push_shape(L, &joint);
    return 1;
}

static int storage_shape(lua_State *L) {
    tk_shape shape = tk_lua_check_shape(L, 1);
    tk_format origin_format = tk_lua_check_format(L, 2), format = tk_lua_check_format(L, 3);
    tk_dtype dtype = tk_lua_check_dtype(L, 4);
    tk_error error;
    tk_lua_check(
        L, tk_storage_shape(&shape, origin_format, format, dtype, luaL_optinteger(L, 5, 0), &shape, &error),
        &error);
    tk_lua_push_shape(L, &shape);
    return 1;
}

void tk_lua_open_types(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"dtype", describe_dtype},
        {"format", describe_format},
        {"dtypes", list_dtypes},
        {"promote", promote},
        {"broadcast", broadcast},
        {"storage_shape", storage_shape},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
