#include "lua/op/call.h"

#include <string.h>

#include <tilekey/tensor_list.h>

#include "lua/core/core.h"
#include "lua/tensor/tensor.h"

static size_t operand_count(const tk_op *op) {
    return tk_op_input_count(op) + tk_op_output_count(op);
}

/* ---- Settings ---- */

/* A list is a dynamic input, and a table with a shape describes a tensor, if an input is still to come. */
static bool is_settings(lua_State *L, int index, bool past_inputs) {
    if (!lua_istable(L, index) || lua_rawlen(L, index) > 0)
        return false;
    lua_pushliteral(L, "shape");
    bool has_shape = lua_rawget(L, index) != LUA_TNIL;
    lua_pop(L, 1);
    return past_inputs || !has_shape;
}

static bool has_attr(const tk_op *op, const char *name) {
    const tk_attr_desc *desc;
    for (size_t i = 0; (desc = tk_op_attr(op, i)); i++)
        if (strcmp(desc->attr.name, name) == 0)
            return true;
    return false;
}

static const struct {
    const char *name;
    unsigned uses;
} fixed[] = {{"platform", TK_LUA_PLANNING | TK_LUA_DIRECT},
             {"deterministic", TK_LUA_PLANNING | TK_LUA_DIRECT},
             {"checked", TK_LUA_LAUNCHING},
             {"auto_sync", TK_LUA_LAUNCHING},
             {"trace", TK_LUA_LAUNCHING},
             {"key", TK_LUA_DIRECT},
             {"blocks", TK_LUA_DIRECT},
             {"workspace", TK_LUA_DIRECT},
             {"schedule_mode", TK_LUA_DIRECT},
             {"data", TK_LUA_DIRECT}};
enum { FIXED_COUNT = sizeof fixed / sizeof *fixed };

/* A direct launch needs its own settings, even if an input is called `key` or `data`. */
static bool is_reserved(const char *name, unsigned uses) {
    for (size_t i = 0; uses & TK_LUA_DIRECT && i < FIXED_COUNT; i++)
        if (fixed[i].uses == TK_LUA_DIRECT && strcmp(fixed[i].name, name) == 0)
            return true;
    return false;
}

static void check_settings(const tk_lua_call *call, unsigned uses) {
    const char *names[TK_OP_MAX_OPERANDS + TK_OP_MAX_ATTRS + FIXED_COUNT + 1], **next = names;
    for (size_t i = 0; i < operand_count(call->op); i++)
        *next++ = tk_op_operand(call->op, NULL, i)->name;
    for (size_t i = 0; uses & TK_LUA_PLANNING && tk_op_attr(call->op, i); i++)
        *next++ = tk_op_attr(call->op, i)->attr.name;
    for (size_t i = 0; i < FIXED_COUNT; i++)
        if (uses & fixed[i].uses)
            *next++ = fixed[i].name;
    *next = NULL;
    tk_lua_table_allow(&call->settings, names);
}

static bool is_setting(const tk_lua_call *call, const char *name) {
    for (size_t i = 0; call->has_settings && i < operand_count(call->op); i++)
        if (strcmp(tk_op_operand(call->op, NULL, i)->name, name) == 0)
            return false;
    return call->has_settings && !has_attr(call->op, name);
}

bool tk_lua_call_flag(const tk_lua_call *call, const char *name) {
    return is_setting(call, name) && tk_lua_table_boolean(&call->settings, name, false);
}

const tk_platform *tk_lua_call_platform(const tk_lua_call *call, tk_platform *room) {
    if (!is_setting(call, "platform") || !tk_lua_table_push(&call->settings, "platform"))
        return NULL;
    tk_lua_check_platform(call->L, -1, room);
    lua_pop(call->L, 1);
    return room;
}

/* ---- Tensors ---- */

/* Replaces the list on top with its items, so that they last whatever becomes of the list. */
static void spread(lua_State *L, const tk_lua_call *call, const tk_operand *operand) {
    int list = lua_gettop(L);
    lua_Unsigned count = lua_rawlen(L, list);
    if (count > TK_LIST_MAX_TENSORS)
        tk_lua_fail(L, "%s: '%s' has %llu tensors, past the limit of %d", tk_op_name(call->op), operand->name,
                    count, TK_LIST_MAX_TENSORS);
    luaL_checkstack(L, (int)count + TK_OP_MAX_OPERANDS + LUA_MINSTACK, "too many tensors");
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++)
        lua_rawgeti(L, list, i);
    lua_remove(L, list);
}

/* An output leaves its name to an input or an attribute that has it too. */
static bool owns_its_name(const tk_op *op, size_t index, unsigned uses) {
    const char *name = tk_op_operand(op, NULL, index)->name;
    size_t inputs = tk_op_input_count(op);
    return !is_reserved(name, uses) && (index < inputs || !(tk_op_output_is_input(op, index - inputs, NULL) ||
                                                            (uses & TK_LUA_PLANNING && has_attr(op, name))));
}

/* The operand's own arguments are those from `first` to `last`. */
static void push_operand(tk_lua_call *call, size_t index, int first, int last, unsigned uses) {
    lua_State *L = call->L;
    const tk_operand *operand = tk_op_operand(call->op, NULL, index);
    bool by_position = first <= last && !lua_isnil(L, first);
    bool by_name = call->has_settings && owns_its_name(call->op, index, uses) &&
                   tk_lua_table_push(&call->settings, operand->name);
    if (by_position && by_name)
        tk_lua_fail(L, "%s: '%s' is given both by position and by name", tk_op_name(call->op), operand->name);
    for (int i = first; by_position && i <= last; i++)
        lua_pushvalue(L, i);
    call->left_out[index] = false;
    if (!by_position && !by_name)
        return;
    if (operand->presence == TK_OPTIONAL && index >= tk_op_input_count(call->op) && !lua_toboolean(L, -1)) {
        call->left_out[index] = true;
        lua_pop(L, 1);
    } else if (operand->presence == TK_DYNAMIC && (by_name || first == last) && lua_istable(L, -1) &&
               (lua_rawlen(L, -1) > 0 || is_settings(L, lua_gettop(L), false))) {
        spread(L, call, operand);
    }
}

void tk_lua_read_call(tk_lua_call *call, lua_State *L, const tk_op *op, unsigned uses) {
    size_t inputs = tk_op_input_count(op), operands = operand_count(op);
    size_t positional = uses & TK_LUA_DIRECT ? operands : inputs;
    bool takes_rest = positional > 0 && tk_op_operand(op, NULL, positional - 1)->presence == TK_DYNAMIC;
    int last = lua_gettop(L);
    luaL_checkstack(L, last + (int)operands + LUA_MINSTACK, "too many tensors");
    call->L = L;
    call->op = op;
    call->has_settings = last > 1 && is_settings(L, last, !takes_rest && (size_t)last - 1 > positional);
    if (call->has_settings) {
        call->settings = tk_lua_table_root(L, last--, tk_op_name(op));
        check_settings(call, uses);
    }
    while (last > 1 && lua_isnil(L, last))
        last--;
    if (!takes_rest && (size_t)last - 1 > positional)
        tk_lua_fail(L, "%s takes %zu tensors and then a table of settings, but got %d arguments",
                    tk_op_name(op), positional, last - 1);

    for (size_t i = 0; i < operands; i++) {
        int first = (int)i + 2;
        bool is_rest = takes_rest && i + 1 == positional;
        call->starts[i] = lua_gettop(L) + 1;
        int own_last = is_rest || last < first ? last : first;
        push_operand(call, i, first, i < positional ? own_last : 0, uses);
    }
    call->starts[operands] = lua_gettop(L) + 1;
}

tk_tensor *tk_lua_call_tensor(const tk_lua_call *call, size_t operand, int index) {
    tk_tensor *tensor = tk_lua_test_tensor(call->L, index);
    if (!tensor)
        tk_lua_fail(call->L, "%s: '%s' must be a tensor; got %s", tk_op_name(call->op),
                    tk_op_operand(call->op, NULL, operand)->name, luaL_typename(call->L, index));
    return tensor;
}

void tk_lua_call_push_operand(const tk_lua_call *call, size_t operand) {
    lua_State *L = call->L;
    int first = call->starts[operand], count = call->starts[operand + 1] - first;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (tk_op_operand(call->op, NULL, operand)->presence == TK_DYNAMIC) {
        lua_createtable(L, count, 0);
        for (int i = 0; i < count; i++) {
            lua_pushvalue(L, first + i);
            lua_rawseti(L, -2, i + 1);
        }
    } else if (count) {
        lua_pushvalue(L, first);
    } else {
        lua_pushnil(L);
    }
}

void *tk_lua_call_array(lua_State *L, void *few, size_t few_size, size_t count, size_t item_size) {
    return count * item_size <= few_size ? few : lua_newuserdatauv(L, count * item_size, 0);
}

/* ---- Launching ---- */

/* A trace is written from inside the library, where Lua may not allocate. */
typedef struct trace {
    tk_allocator allocator;
    char *bytes;
    size_t length, capacity;
    bool starved;
} trace;

static bool write_trace(void *context, const char *bytes, size_t length) {
    trace *self = context;
    if (length >= self->capacity - self->length) {
        size_t capacity = 2 * (self->length + length) + 1;
        char *grown = tk_lua_reallocate(&self->allocator, self->bytes, capacity);
        self->starved |= !grown;
        if (!grown)
            return false;
        self->bytes = grown;
        self->capacity = capacity;
    }
    memcpy(self->bytes + self->length, bytes, length);
    self->length += length;
    return true;
}

static void free_trace(void *context) {
    trace *self = context;
    tk_allocator allocator = self->allocator;
    tk_lua_reallocate(&allocator, self->bytes, 0);
    tk_lua_reallocate(&allocator, self, 0);
}

static trace *push_trace(lua_State *L) {
    static const tk_lua_class class = {.name = "tilekey.trace", .release = free_trace};
    void **owned = tk_lua_new_handle(L, &class);
    tk_allocator allocator = tk_lua_context_of(L)->allocator;
    trace *self = tk_lua_reallocate(&allocator, NULL, sizeof *self);
    if (!self)
        tk_lua_fail(L, "not enough memory");
    *self = (trace){.allocator = allocator};
    return *owned = self;
}

tk_launch_options tk_lua_call_options(const tk_lua_call *call) {
    tk_launch_options options = {.struct_size = sizeof options,
                                 .on_diagnostic = tk_lua_on_diagnostic,
                                 .diagnostic_context = tk_lua_context_of(call->L),
                                 .checked = tk_lua_call_flag(call, "checked")};
    if (is_setting(call, "auto_sync"))
        options.auto_sync = tk_lua_read_auto_sync(&call->settings);
    if (tk_lua_call_flag(call, "trace")) {
        options.trace = write_trace;
        options.trace_context = push_trace(call->L);
    }
    return options;
}

int tk_lua_call_results(const tk_lua_call *call, int first, const tk_launch_options *options,
                        tk_status status, const tk_error *error) {
    lua_State *L = call->L;
    const trace *written = options->trace_context;
    if (status == TK_IO && written && written->starved)
        tk_lua_fail(L, "not enough memory for the trace");
    tk_lua_check(L, status, error);
    int count = (int)tk_op_output_count(call->op);
    luaL_checkstack(L, count + 1, NULL);
    for (int i = 0; i < count; i++)
        lua_pushvalue(L, first + i);
    if (written)
        lua_pushlstring(L, written->bytes, written->length);
    return count + (written != NULL);
}
