/* The vector calls, as methods of a kernel's core. The library's table gives each one's name and arguments.
 */
#include "lua/core/object.h"

#include <string.h>

#include <tilekey/vector.h>

#include "lua/binding/table.h"
#include "lua/tensor/types.h"

/* ---- Masks, repeats and strides ---- */

static lua_Integer item_in(const tk_lua_table *list, size_t i, lua_Integer min, lua_Integer max) {
    int whole = 0;
    lua_Integer item =
        tk_lua_table_push_item(list, i) == LUA_TNUMBER ? lua_tointegerx(list->L, -1, &whole) : 0;
    if (!whole)
        tk_lua_table_fail(list, "item %zu must be an integer", i + 1);
    if (item < min || item > max)
        tk_lua_table_fail(list, "item %zu must be in %lld..%lld, not %lld", i + 1, min, max, item);
    lua_pop(list->L, 1);
    return item;
}

static tk_mask read_mask_table(const tk_lua_table *table) {
    TK_LUA_TABLE_ALLOW(table, "count");
    lua_Integer count = tk_lua_table_integer(table, "count", 0, LUA_MAXINTEGER, -1);
    size_t words = tk_lua_table_length(table);
    if (count >= 0 ? words != 0 : words < 1 || words > 2)
        tk_lua_table_fail(table, "a mask is { low bits, high bits } or { count = n }");
    tk_mask mask = {.kind = count >= 0 ? TK_MASK_COUNTER : TK_MASK_BITS, .value = {(uint64_t)count}};
    for (size_t i = 0; i < words; i++)
        mask.value[i] = (uint64_t)item_in(table, i, LUA_MININTEGER, LUA_MAXINTEGER);
    return mask;
}

static tk_mask read_mask(const tk_lua_table *table) {
    static const char *const names[] = {"all", "sticky", NULL};
    tk_lua_table child;
    int type = tk_lua_table_push(table, "mask") ? lua_type(table->L, -1) : LUA_TNIL;
    if (type == LUA_TTABLE && tk_lua_table_child(table, "mask", &child))
        return read_mask_table(&child);
    if (type == LUA_TNIL || type == LUA_TSTRING)
        return (tk_mask){.kind = tk_lua_table_choice(table, "mask", names, 0) ? TK_MASK_STICKY : TK_MASK_ALL};
    return tk_mask_first((uint64_t)tk_lua_table_integer(table, "mask", 0, LUA_MAXINTEGER, 0));
}

static tk_strides read_strides(const tk_lua_table *table, const char *operand, bool exists) {
    tk_lua_table pair;
    if (!tk_lua_table_child(table, operand, &pair))
        return (tk_strides){0};
    if (!exists)
        tk_lua_table_fail(table, "this call has no %s with strides", operand);
    if (tk_lua_table_list_length(&pair) != 2)
        tk_lua_table_fail(&pair, "strides are { block stride, repeat stride }");
    return tk_strides_of((uint32_t)item_in(&pair, 0, 0, UINT32_MAX),
                         (uint32_t)item_in(&pair, 1, 0, UINT32_MAX));
}

static tk_repeats read_repeats(lua_State *L, int index, const tk_vector_call *call) {
    tk_lua_table table = tk_lua_table_root(L, index, call->name);
    TK_LUA_TABLE_ALLOW(&table, "repeats", "mask", "dst", "src0", "src1");
    if (tk_lua_table_length(&table) > 0)
        tk_lua_table_fail(&table, "name each field, as in { repeats = 2, mask = 64 }");
    return (tk_repeats){
        .times = (size_t)tk_lua_table_integer(&table, "repeats", 0, LUA_MAXINTEGER, 1),
        .mask = read_mask(&table),
        .dst = read_strides(&table, "dst", true),
        .src0 = read_strides(&table, "src0", call->operands & TK_OPERAND_SRC0),
        .src1 = read_strides(&table, "src1",
                             (call->operands & TK_OPERAND_SRC1) || (call->rules & TK_CALL_COUNTS)),
    };
}

/* ---- The calls of the table ---- */

/* A pattern may be the device's number for it. */
static unsigned check_mode(lua_State *L, int index, const tk_vector_call *call) {
    unsigned first = call->modes[0] ? 0 : 1;
    if (first == 1 && lua_isinteger(L, index)) {
        lua_Integer number = lua_tointeger(L, index);
        luaL_argcheck(L, number >= 1 && number < call->mode_count, index, "no pattern has this number");
        return (unsigned)number;
    }
    const char *names[16] = {NULL};
    memcpy(names, call->modes + first, (call->mode_count - first) * sizeof names[0]);
    return first + (unsigned)tk_lua_check_choice(L, index, names);
}

/* Returns the index of the argument after the operands. */
static int read_operands(lua_State *L, const tk_lua_core *self, const tk_vector_call *call,
                         tk_vector_args *args) {
    unsigned has = call->operands;
    int next = 2;
    args->dst = tk_lua_check_view(L, self, next++);
    if (has & TK_OPERAND_BITS)
        args->bits = tk_lua_check_view(L, self, next++);
    if (has & TK_OPERAND_SRC0)
        args->src0 = tk_lua_check_view(L, self, next++);
    if (has & TK_OPERAND_SRC1)
        args->src1 = tk_lua_check_view(L, self, next++);
    if (has & TK_OPERAND_SCRATCH) {
        args->scratch = lua_isnil(L, next) ? (tk_view){0} : tk_lua_check_view(L, self, next);
        next++;
    }
    tk_dtype dtype = has & TK_OPERAND_SRC0 ? args->src0.dtype : args->dst.dtype;
    if (has & TK_OPERAND_SCALAR)
        args->scalar = tk_lua_check_scalar(L, next++, dtype);
    if (has & TK_OPERAND_STEP)
        args->step = tk_lua_check_scalar(L, next++, dtype);
    if (has & TK_OPERAND_MODE)
        args->mode = check_mode(L, next++, call);
    if (has & TK_OPERAND_LENGTH)
        args->length = tk_lua_check_count(L, next++);
    if (has & TK_OPERAND_PITCH)
        args->pitch = tk_lua_check_count(L, next++);
    return next;
}

static int run(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_vector_op op = (tk_vector_op)lua_tointeger(L, lua_upvalueindex(1));
    const tk_vector_call *call = tk_vector_call_at(op);
    tk_vector_args args;
    tk_repeats repeats;
    int last = read_operands(L, self, call, &args);
    luaL_argcheck(L, lua_gettop(L) <= last, last + 1, "the count is the last argument");
    args.repeats = NULL;
    if (lua_istable(L, last)) {
        repeats = read_repeats(L, last, call);
        args.repeats = &repeats;
    } else {
        args.count = tk_lua_check_count(L, last);
    }
    lua_pushinteger(L, (lua_Integer)tk_vector_run(tk_lua_core_here(L, self), op, &args));
    return tk_lua_core_return(L, self, call->rules & TK_CALL_COUNTS ? 1 : 0);
}

/* ---- The calls with arguments of their own ---- */

static void read_blocks(lua_State *L, const tk_lua_core *self, int index,
                        tk_view views[TK_TRANSPOSED_BLOCKS]) {
    luaL_checktype(L, index, LUA_TTABLE);
    luaL_argcheck(L, lua_rawlen(L, index) == TK_TRANSPOSED_BLOCKS, index, "a list of 16 views expected");
    for (int i = 0; i < TK_TRANSPOSED_BLOCKS; i++) {
        lua_rawgeti(L, index, i + 1);
        luaL_argcheck(L, tk_lua_is_view(L, self, -1), index, "a list of 16 views expected");
        views[i] = tk_lua_check_view(L, self, lua_gettop(L));
        lua_pop(L, 1);
    }
}

static tk_transposition read_transposition(lua_State *L, int index) {
    tk_lua_table table = tk_lua_table_root(L, index, "trans_data_to_5hd");
    TK_LUA_TABLE_ALLOW(&table, "repeats", "dst_stride", "src_stride", "dst_high_half", "src_high_half");
    return (tk_transposition){
        .times = (size_t)tk_lua_table_integer(&table, "repeats", 0, LUA_MAXINTEGER, 1),
        .dst_stride = (uint32_t)tk_lua_table_integer(&table, "dst_stride", 0, UINT32_MAX, 0),
        .src_stride = (uint32_t)tk_lua_table_integer(&table, "src_stride", 0, UINT32_MAX, 0),
        .dst_high_half = tk_lua_table_boolean(&table, "dst_high_half", false),
        .src_high_half = tk_lua_table_boolean(&table, "src_high_half", false),
    };
}

static int trans_data_to_5hd(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    tk_view dst[TK_TRANSPOSED_BLOCKS], src[TK_TRANSPOSED_BLOCKS];
    read_blocks(L, self, 2, dst);
    read_blocks(L, self, 3, src);
    tk_transposition how = lua_isnoneornil(L, 4) ? (tk_transposition){.times = 1} : read_transposition(L, 4);
    tk_trans_data_to_5hd(tk_lua_core_here(L, self), dst, src, how);
    return tk_lua_core_return(L, self, 0);
}

/* The lists are pairs of a view and a length. Returns how many records of each it took. */
static int merge_sort(lua_State *L) {
    static const char expected[] = "a list of up to 4 of { view, length } expected";
    tk_lua_core *self = tk_lua_check_core(L);
    tk_view dst = tk_lua_check_view(L, self, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    tk_merge merge = {.list_count = lua_rawlen(L, 3), .times = 1};
    luaL_argcheck(L, merge.list_count <= TK_MERGED_LISTS, 3, expected);
    if (!lua_isnoneornil(L, 4)) {
        tk_lua_table table = tk_lua_table_root(L, 4, "merge_sort");
        TK_LUA_TABLE_ALLOW(&table, "repeats", "until_exhausted");
        merge.times = (size_t)tk_lua_table_integer(&table, "repeats", 0, LUA_MAXINTEGER, 1);
        merge.until_exhausted = tk_lua_table_boolean(&table, "until_exhausted", false);
    }
    for (size_t i = 0; i < merge.list_count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, 3, (lua_Integer)i + 1) == LUA_TTABLE, 3, expected);
        lua_rawgeti(L, -1, 1);
        lua_rawgeti(L, -2, 2);
        luaL_argcheck(L, tk_lua_is_view(L, self, -2) && lua_isinteger(L, -1), 3, expected);
        merge.lists[i] = tk_lua_check_view(L, self, lua_gettop(L) - 1);
        merge.lengths[i] = (size_t)lua_tointeger(L, -1);
        lua_pop(L, 3);
    }
    tk_merge_sort(tk_lua_core_here(L, self), dst, &merge);
    for (size_t i = 0; i < merge.list_count; i++)
        lua_pushinteger(L, (lua_Integer)merge.taken[i]);
    return tk_lua_core_return(L, self, (int)merge.list_count);
}

/* The mask is read as the field that it would be in a call. */
static int set_vector_mask(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    luaL_checkany(L, 2);
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, 2);
    lua_setfield(L, -2, "mask");
    tk_lua_table table = tk_lua_table_root(L, -1, "set_vector_mask");
    tk_mask mask = read_mask(&table);
    tk_set_vector_mask(tk_lua_core_here(L, self), mask);
    return tk_lua_core_return(L, self, 0);
}

static int set_deq_scale(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    luaL_checktype(L, 2, LUA_TNUMBER);
    tk_set_deq_scale(tk_lua_core_here(L, self), lua_tonumber(L, 2));
    return tk_lua_core_return(L, self, 0);
}

static int set_saturation(lua_State *L) {
    tk_lua_core *self = tk_lua_check_core(L);
    luaL_checktype(L, 2, LUA_TBOOLEAN);
    tk_set_saturation(tk_lua_core_here(L, self), lua_toboolean(L, 2));
    return tk_lua_core_return(L, self, 0);
}

/* NULL for the copies, flags and barriers, which the core's own files bind. */
static lua_CFunction function_for(tk_vector_op op) {
    switch (op) {
    case TK_VECTOR_TRANS_DATA_TO_5HD: return trans_data_to_5hd;
    case TK_VECTOR_MERGE_SORT: return merge_sort;
    case TK_VECTOR_SET_VECTOR_MASK: return set_vector_mask;
    case TK_VECTOR_SET_DEQ_SCALE: return set_deq_scale;
    case TK_VECTOR_SET_SATURATION: return set_saturation;
    default: return tk_vector_call_at(op)->operands ? run : NULL;
    }
}

void tk_lua_open_vector(lua_State *L) {
    for (tk_vector_op op = 0; tk_vector_call_at(op); op++)
        if (function_for(op)) {
            lua_pushinteger(L, op);
            lua_pushcclosure(L, function_for(op), 1);
            tk_lua_add_core_method(L, tk_vector_call_at(op)->name);
        }
}
