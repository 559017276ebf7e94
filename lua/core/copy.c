/* data_copy and data_copy_pad. Each takes a count, or a table that describes rows. */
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
        TK_LUA_TABLE_ALLOW(&table, "rows", "length", "src_gap", "dst_gap", "left", "right", "value");
        tk_rows rows = read_rows(&table);
        tk_padding padding = read_padding(&table, dst.dtype);
        tk_data_copy_pad_rows(tk_lua_core_here(L, self), dst, src, rows, &padding);
    } else {
        size_t count = tk_lua_check_count(L, SHAPE);
        tk_data_copy_pad(tk_lua_core_here(L, self), dst, src, count);
    }
    return tk_lua_core_return(L, self, 0);
}
