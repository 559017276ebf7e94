/* Operators in Lua, for the other parts of the module and for the command. */
#ifndef TK_LUA_OP_H
#define TK_LUA_OP_H

#include <tilekey/registry.h>
#include <tilekey/runtime.h>

#include "lua/binding/table.h"

/* The operator lasts while its handle stays on the stack. The first gives NULL where the second raises.
 * C may retain what the first gives, if it does so before Lua next allocates. */
const tk_op *tk_lua_test_op(lua_State *L, int index);
const tk_op *tk_lua_check_op(lua_State *L, int index);

/* Pushes a new handle, which retains `op`. */
void tk_lua_push_op(lua_State *L, const tk_op *op);

/* The host's, or else the module's own, which is made on first use. Both may raise. The module's runtime
 * lasts until a script changes its number of threads. */
tk_registry *tk_lua_registry(lua_State *L);
tk_runtime *tk_lua_runtime(lua_State *L);

/* ---- Between the files of this part ---- */

/* Pushes an empty handle, and returns the place for its operator. */
tk_op **tk_lua_new_op(lua_State *L);

/* Pushes { NAME = value } for the parameters in `key`. It is empty if there is no template. */
void tk_lua_push_params(lua_State *L, const tk_op *op, uint64_t key);

/* For a handle's __index. Gives the position of argument 2 among `names`, which end in NULL, or pushes the
 * method of that name and gives -1. Otherwise raises. */
int tk_lua_find_field(lua_State *L, const char *owner, const char *const *names);

/* declare.c: tk.op, and its names for tk_determinism. */
extern const char *const tk_lua_determinisms[];
int tk_lua_declare_op(lua_State *L);

/* The field `auto_sync` of a declaration, a call or a sweep. */
tk_auto_sync tk_lua_read_auto_sync(const tk_lua_table *table);

/* prototype.c. What it reads lasts as long as the root's scratch memory. */
void tk_lua_read_prototype(const tk_lua_table *root, tk_op_desc *desc);
void tk_lua_push_operand(lua_State *L, const tk_op *op, size_t index);

/* attr.c. The first reads the value at `index` as the kind that `attr` has. */
void tk_lua_read_attr(const tk_lua_table *table, int index, tk_attr *attr);
tk_attr_desc tk_lua_read_attr_desc(const tk_lua_table *table);
void tk_lua_push_attr(lua_State *L, const tk_attr *attr);
void tk_lua_push_attr_desc(lua_State *L, const tk_attr_desc *desc);

/* The name of an operand or attribute: the table's first item, or its field `name`. */
const char *tk_lua_read_name(const tk_lua_table *table);

/* tiling.c. These call the script's functions. */
tk_tiling_fn tk_lua_infer, tk_lua_tiling;

/* context.c */
void tk_lua_push_context(lua_State *L, const tk_tiling *tiling, bool has_outputs);

/* Each pushes a table by name: of the descriptions of the inputs or outputs, and of the attributes. */
void tk_lua_push_inputs(lua_State *L, const tk_tiling *tiling);
void tk_lua_push_outputs(lua_State *L, const tk_tiling *tiling);
void tk_lua_push_attrs(lua_State *L, const tk_tiling *tiling);

/* tiling.c. These read the fields `key`, `blocks`, `workspace`, `schedule_mode` and `data` that a tiling
 * function returns, or a direct launch takes. The bytes last as long as the root. */
size_t tk_lua_read_size(const tk_lua_table *table, const char *field, size_t fallback);
uint32_t tk_lua_read_schedule_mode(const tk_lua_table *table);
const void *tk_lua_read_data(const tk_lua_table *table, const tk_op *op, uint64_t key, size_t *size);

/* Pushes TilingData as a table of fields or, with no `layout`, as a string. */
void tk_lua_push_data(lua_State *L, const tk_struct *layout, const void *bytes, size_t size);

/* kernel.c */
extern const tk_kernel_driver tk_lua_driver;

/* plan.c and direct.c: calling an operator, and its methods plan and launch. */
int tk_lua_call_op(lua_State *L);
int tk_lua_plan_op(lua_State *L);
int tk_lua_launch_op(lua_State *L);

#endif
