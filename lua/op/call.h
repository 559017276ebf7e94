/* The arguments with which a script calls, plans or launches an operator:
 *
 *     op(x, nil, { a, b }, { dim = 1, checked = true })
 *
 * Tensors come in the prototype's order: nil for an absent one, and a list for a dynamic one. A last table
 * has the settings, among which inputs and outputs may also stand by name. There `false` leaves out an
 * optional output. */
#ifndef TK_LUA_OP_CALL_H
#define TK_LUA_OP_CALL_H

#include "lua/op/script.h"

/* Which settings a call takes, besides inputs. */
enum { TK_LUA_PLANNING = 1, TK_LUA_LAUNCHING = 2, TK_LUA_DIRECT = 4 };

typedef struct tk_lua_call {
    lua_State *L;
    const tk_op *op;
    bool has_settings;
    tk_lua_table settings;
    bool left_out[TK_OP_MAX_OPERANDS]; /* the operand was given as false */

    /* The values of operand i lie on the stack from starts[i] up to starts[i + 1]. */
    int starts[TK_OP_MAX_OPERANDS + 1];
} tk_lua_call;

/* Reads the arguments after the first. */
void tk_lua_read_call(tk_lua_call *call, lua_State *L, const tk_op *op, unsigned uses);

/* These two give a setting, unless an attribute or a tensor has taken its name. */
bool tk_lua_call_flag(const tk_lua_call *call, const char *name);
const tk_platform *tk_lua_call_platform(const tk_lua_call *call, tk_platform *room);

/* The tensor at stack `index`, which is a value of operand `operand`. */
tk_tensor *tk_lua_call_tensor(const tk_lua_call *call, size_t operand, int index);

/* `few` if it has room for `count` items, or else a new userdata on the stack. */
void *tk_lua_call_array(lua_State *L, void *few, size_t few_size, size_t count, size_t item_size);

/* A launch's options. It may push a value, which holds the trace. */
tk_launch_options tk_lua_call_options(const tk_lua_call *call);

/* Pushes the values of an operand as one: a list if it is dynamic, and otherwise the tensor or nil. */
void tk_lua_call_push_operand(const tk_lua_call *call, size_t operand);

/* Raises a launch's failure. Otherwise pushes the outputs, which lie on the stack from `first`, and any
 * trace, and returns how many. */
int tk_lua_call_results(const tk_lua_call *call, int first, const tk_launch_options *options,
                        tk_status status, const tk_error *error);

#endif
