/* A tensor's elements, from Lua values and back. */
#include <limits.h>
#include <string.h>

#include "lua/tensor/tensor.h"

void tk_lua_store_element(lua_State *L, int index, tk_tensor *tensor, size_t element) {
    tk_dtype dtype = tk_tensor_dtype(tensor);
    tk_error error;
    if (tk_scalar_store(dtype, tk_tensor_data(tensor), element, tk_lua_check_scalar(L, index, dtype),
                        &error) != TK_OK)
        tk_lua_fail(L, "element %zu: %s", element, error.message);
}

void tk_lua_push_element(lua_State *L, const tk_tensor *tensor, size_t element) {
    tk_dtype dtype = tk_tensor_dtype(tensor);
    if (tk_dtype_kind_of(dtype) == TK_KIND_OPAQUE)
        tk_lua_fail(L, "%s does not hold numbers; read its bytes()", tk_dtype_name(dtype));
    tk_lua_push_scalar(L, dtype, tk_scalar_load(dtype, tk_tensor_data(tensor), element));
}

/* ---- In ---- */

/* A table that is not a complex number. */
static bool is_list(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return false;
    index = lua_absindex(L, index);
    lua_pushliteral(L, "re");
    bool complex = lua_rawget(L, index) != LUA_TNIL;
    lua_pop(L, 1);
    return !complex;
}

tk_shape tk_lua_nested_shape(lua_State *L, int index) {
    tk_shape shape = {0};
    for (lua_pushvalue(L, index); is_list(L, -1); lua_replace(L, -2)) {
        if (shape.rank == TK_SHAPE_MAX_RANK)
            tk_lua_fail(L, "the lists nest more than %d deep, which is the highest rank", TK_SHAPE_MAX_RANK);
        shape.dims[shape.rank++] = (int64_t)lua_rawlen(L, -1);
        lua_rawgeti(L, -1, 1);
    }
    lua_pop(L, 1);
    return shape;
}

/* Pops the block that spans the axes from `axis` on, and returns the index of the element after it. */
static size_t take_block(lua_State *L, tk_tensor *tensor, const tk_shape *shape, size_t axis, size_t next) {
    if (axis == shape->rank) {
        tk_lua_store_element(L, -1, tensor, next++);
    } else if (!lua_istable(L, -1) || lua_rawlen(L, -1) != (size_t)shape->dims[axis]) {
        tk_lua_fail(L, "the lists are ragged at element %zu: dimension %zu needs a list of %lld", next, axis,
                    (long long)shape->dims[axis]);
    } else {
        for (lua_Integer i = 1; i <= shape->dims[axis]; i++) {
            lua_rawgeti(L, -1, i);
            next = take_block(L, tensor, shape, axis + 1, next);
        }
    }
    lua_pop(L, 1);
    return next;
}

static void fill_from_lists(lua_State *L, int index, tk_tensor *tensor) {
    tk_shape given = tk_lua_nested_shape(L, index);
    size_t count = tk_tensor_count(tensor);
    char given_text[TK_SHAPE_TEXT_SIZE], text[TK_SHAPE_TEXT_SIZE];
    if (given.rank == 1 ? (size_t)given.dims[0] != count : !tk_shape_equal(&given, tk_tensor_shape(tensor)))
        tk_lua_fail(L, "the values have the shape %s, but need %s, or a flat list of %zu",
                    tk_shape_text(&given, given_text), tk_shape_text(tk_tensor_shape(tensor), text), count);
    /* Lists that share their rows could otherwise describe any amount of work, and no memory to cap. */
    if (count == 0 && given.rank > 2)
        tk_lua_fail(L, "give an empty tensor its shape, %s, and no values", tk_shape_text(&given, text));
    luaL_checkstack(L, TK_SHAPE_MAX_RANK + 4, NULL);
    lua_pushvalue(L, index);
    take_block(L, tensor, &given, 0, 0);
}

static void fill_from_function(lua_State *L, int index, tk_tensor *tensor) {
    for (size_t i = 0; i < tk_tensor_count(tensor); i++) {
        lua_pushvalue(L, index);
        lua_pushinteger(L, (lua_Integer)i);
        lua_call(L, 1, 1);
        tk_lua_store_element(L, -1, tensor, i);
        lua_pop(L, 1);
    }
}

static void fill_from_bytes(lua_State *L, int index, tk_tensor *tensor) {
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    if (length != tk_tensor_bytes(tensor))
        tk_lua_fail(L, "the string has %zu bytes, but %s takes %zu", length,
                    tk_tensor_info_text(tk_tensor_get_info(tensor), text), tk_tensor_bytes(tensor));
    memcpy(tk_tensor_data(tensor), bytes, length);
}

/* Eight elements of any dtype are whole bytes, so the first eight are converted and the rest copied. */
static void fill_with_one_value(lua_State *L, int index, tk_tensor *tensor) {
    size_t count = tk_tensor_count(tensor), group = tk_dtype_bits(tk_tensor_dtype(tensor));
    for (size_t i = 0; i < count && i < 8; i++)
        tk_lua_store_element(L, index, tensor, i);
    char *data = tk_tensor_data(tensor);
    for (size_t done = group, bytes = count / 8 * group; done < bytes; done *= 2)
        memcpy(data + done, data, bytes - done < done ? bytes - done : done);
    for (size_t i = count / 8 * 8; i < count; i++)
        tk_lua_store_element(L, index, tensor, i);
}

void tk_lua_fill_tensor(lua_State *L, int index, tk_tensor *tensor) {
    index = lua_absindex(L, index);
    if (is_list(L, index))
        fill_from_lists(L, index, tensor);
    else if (lua_isfunction(L, index))
        fill_from_function(L, index, tensor);
    else if (lua_type(L, index) == LUA_TSTRING)
        fill_from_bytes(L, index, tensor);
    else
        fill_with_one_value(L, index, tensor);
}

/* ---- Out ---- */

static size_t push_block(lua_State *L, const tk_tensor *tensor, const tk_shape *shape, size_t axis,
                         size_t next) {
    if (axis == shape->rank) {
        tk_lua_push_element(L, tensor, next);
        return next + 1;
    }
    if (shape->dims[axis] > INT_MAX)
        tk_lua_fail(L, "a Lua list cannot hold %lld items", (long long)shape->dims[axis]);
    lua_createtable(L, (int)shape->dims[axis], 0);
    for (lua_Integer i = 1; i <= shape->dims[axis]; i++) {
        next = push_block(L, tensor, shape, axis + 1, next);
        lua_rawseti(L, -2, i);
    }
    return next;
}

void tk_lua_push_nested(lua_State *L, const tk_tensor *tensor, const tk_shape *shape) {
    luaL_checkstack(L, TK_SHAPE_MAX_RANK + 4, NULL);
    push_block(L, tensor, shape, 0, 0);
}
