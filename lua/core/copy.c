/* The copies. data_copy and data_copy_pad take a count, or a table that describes rows. */
#include "lua/core/object.h"

#include "lua/binding/table.h"
#include "lua/tensor/types.h"

enum { SHAPE = 4 }; /* the argument */

static size_t read_count(const tk_lua_table *table, const char *field, lua_Integer fallback) {
    return (size_t)tk_lua_table_integer(table, field, 0, LUA_MAXINTEGER, fallback);
}

static tk_rows read_rows(const tk_lua_table *table) {
    tk_lua_table_require(table, "length");
    return (tk_rows){.count = read_count(table, "rows", 1),
                     .length = read_count(table, "length", 0),
                     .src_gap = read_count(table, "src_gap", 0),
                     .dst_gap = read_count(table, "dst_gap", 0)};
}

static tk_padding read_padding(const tk_lua_table *table, tk_dtype dtype) {
    tk_padding padding = {.left = read_count(table, "left", 0), .right = read_count(table, "right", 0)};
    padding.fill = tk_lua_table_push(table, "value");
    if (padding.fill)
        padding.value = tk_lua_check_scalar(table->L, -1, dtype);
    return padding;
}

int tk_lua_core_data_copy(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_view dst = tk_lua_check_view(L, self, 2), src = tk_lua_check_view(L, self, 3);
    if (lua_istable(L, SHAPE)) {
        tk_lua_table table = tk_lua_table_root(L, SHAPE, "data_copy");
        TK_LUA_TABLE_ALLOW(&table, "rows", "length", "src_gap", "dst_gap");
        tk_rows rows = read_rows(&table);
        tk_data_copy_rows(tk_lua_core_here(L, self), dst, src, rows);
    } else {
        size_t count = tk_lua_check_count(L, SHAPE);
        tk_data_copy(tk_lua_core_here(L, self), dst, src, count);
    }
    return tk_lua_core_return(L, self, 0);
}

int tk_lua_core_data_copy_pad(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_view dst = tk_lua_check_view(L, self, 2), src = tk_lua_check_view(L, self, 3);
    if (lua_istable(L, SHAPE)) {
        tk_lua_table table = tk_lua_table_root(L, SHAPE, "data_copy_pad");
        TK_LUA_TABLE_ALLOW(&table, "rows", "length", "src_gap", "dst_gap", "left", "right", "value",
                           "compact");
        tk_rows rows = read_rows(&table);
        tk_padding padding = read_padding(&table, dst.dtype);
        if (!tk_lua_table_boolean(&table, "compact", false))
            tk_data_copy_pad_rows(tk_lua_core_here(L, self), dst, src, rows, &padding);
        else if (padding.left > 0 || padding.right > 0)
            tk_lua_fail(L, "a compact copy takes no left or right: it pads only the rest of its last block");
        else
            tk_data_copy_compact(tk_lua_core_here(L, self), dst, src, rows,
                                 padding.fill ? &padding.value : NULL);
    } else {
        size_t count = tk_lua_check_count(L, SHAPE);
        tk_data_copy_pad(tk_lua_core_here(L, self), dst, src, count);
    }
    return tk_lua_core_return(L, self, 0);
}

static tk_copy_loop read_loop(const tk_lua_table *table) {
    tk_lua_table_require(table, "count");
    return (tk_copy_loop){read_count(table, "count", 0), read_count(table, "src_stride", 0),
                          read_count(table, "dst_stride", 0)};
}

/* The core refuses a list that is too long, without reading it. */
int tk_lua_core_data_copy_nd(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_view dst = tk_lua_check_view(L, self, 2), src = tk_lua_check_view(L, self, 3);
    bool has_value = !lua_isnoneornil(L, SHAPE + 1);
    tk_scalar value = has_value ? tk_lua_check_scalar(L, SHAPE + 1, dst.dtype) : (tk_scalar){0};
    tk_lua_table list = tk_lua_table_root(L, SHAPE, "data_copy_nd");
    tk_copy_axis axes[TK_COPY_MAX_AXES];
    size_t count = tk_lua_table_list_length(&list);
    for (size_t i = 0; i < count && i < TK_COPY_MAX_AXES; i++) {
        tk_lua_table axis = tk_lua_table_item(&list, i);
        TK_LUA_TABLE_ALLOW(&axis, "count", "src_stride", "dst_stride", "left", "right");
        tk_copy_loop loop = read_loop(&axis);
        axes[i] = (tk_copy_axis){loop.count, loop.src_stride, loop.dst_stride, read_count(&axis, "left", 0),
                                 read_count(&axis, "right", 0)};
    }
    tk_data_copy_nd(tk_lua_core_here(L, self), dst, src, axes, count, has_value ? &value : NULL);
    return tk_lua_core_return(L, self, 0);
}

int tk_lua_core_set_copy_loops(lua_State *L) {
    enum { INNER = 3 };
    static const char *const directions[] = {"out", "in", NULL};
    tk_lua_core *self = tk_lua_check_core(L);
    tk_copy_direction direction = (tk_copy_direction)tk_lua_check_choice(L, 2, directions);
    tk_copy_loop loops[2] = {{.count = 1}, {.count = 1}};
    lua_settop(L, INNER + 1);
    for (int i = 0; i < 2; i++)
        if (!lua_isnil(L, INNER + i)) {
            tk_lua_table loop = tk_lua_table_root(L, INNER + i, "set_copy_loops");
            TK_LUA_TABLE_ALLOW(&loop, "count", "src_stride", "dst_stride");
            loops[i] = read_loop(&loop);
        }
    bool resets = lua_isnil(L, INNER) && lua_isnil(L, INNER + 1);
    tk_set_copy_loops(tk_lua_core_here(L, self), direction, resets ? NULL : loops);
    return tk_lua_core_return(L, self, 0);
}
