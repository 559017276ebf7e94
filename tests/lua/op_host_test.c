/* Operators that C and Lua share. */
#include <lauxlib.h>

#include <tilekey/lua.h>
#include <tilekey/lua_kernel.h>
#include <tilekey/registry.h>
#include <tilekey/runtime.h>
#include <tilekey/vector.h>

#include "support/test.h"

#define DECLARE_SCALE(kernel)                                                                                \
    "local tk = require 'tilekey'\n"                                                                         \
    "local Scale = tk.registry.add(tk.op 'Scale' {\n"                                                        \
    "  inputs = { 'x' }, outputs = { { 'y', like = 'x' } },\n"                                               \
    "  attrs = { { 'by', kind = 'float', default = 3 } },\n"                                                 \
    "  tiling_data = tk.struct { name = 'Data', fields = { { name = 'by', type = 'float' } } },\n"           \
    "  infer = function() return { y = { dtype = 'float32' } } end,\n"                                       \
    "  tiling = function(ctx) return { blocks = 2, data = { by = ctx.by } } end,\n"                          \
    "  kernel = " kernel " })\n"

#define LUA_KERNEL                                                                                           \
    "function(core, x, y) core:sync_all() y:set(core.block, x:get(core.block) * core.data.by) end"

static tk_status scale(tk_core *core, const tk_args *args) {
    ++*(_Atomic int *)args->context;
    size_t at = tk_block_index(core);
    tk_muls(core, tk_view_at(args->outputs[0], at), tk_view_at(args->inputs[0], at),
            tk_scalar_real(*(const float *)args->data), 1);
    return tk_core_status(core);
}

static tk_status run_script(lua_State *L, const char *text, tk_error *error) {
    int status = luaL_loadstring(L, text);
    status = status == LUA_OK ? lua_pcall(L, 0, 0, 0) : status;
    if (status == LUA_OK)
        return TK_OK;
    tk_error_set(error, TK_SCRIPT_ERROR, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
    return TK_SCRIPT_ERROR;
}

TEST_EACH(a_host_launches_what_a_script_registered_even_after_the_state_has_closed, 2) {
    tk_error error;
    _Atomic int blocks = 0;
    const tk_lua_kernel kernel = {.name = "scale", .run = scale, .context = &blocks};
    tk_lua_options options = {.kernels = &kernel, .kernel_count = 1};
    lua_State *L;
    ASSERT_OK(tk_registry_new(NULL, &options.registry, &error));
    ASSERT_OK(tk_runtime_new(NULL, &options.runtime, &error));
    ASSERT_OK(tk_lua_new_state(&options, &L, &error));
    ASSERT_OK(run_script(L, _i ? DECLARE_SCALE("'scale'") : DECLARE_SCALE(LUA_KERNEL), &error));
    ASSERT_FAILS(run_script(L, "require 'tilekey'.threads(1)", &error), TK_SCRIPT_ERROR,
                 "the host's to choose");

    float data[] = {1, 2};
    tk_tensor_info info = tk_tensor_info_nd(TK_FLOAT32, 1, (const int64_t[]){2});
    tk_tensor *x;
    tk_op *op;
    tk_plan *plan, *late;
    ASSERT_OK(tk_tensor_wrap(&info, data, sizeof data, NULL, NULL, NULL, &x, &error));
    ASSERT_OK(tk_registry_get_op(options.registry, "Scale", &op, &error));
    tk_call call = {.inputs = TK_ITEMS(tk_input, {.tensor = x})};
    ASSERT_OK(tk_plan_new(op, &call, NULL, &plan, &error));
    ASSERT_OK(tk_launch(options.runtime, plan, (tk_tensor *[]){x, x}, 2, NULL, &error));
    ck_assert(data[0] == 3 && data[1] == 6 && blocks == 2 * _i && lua_gettop(L) == 0);

    tk_lua_close_state(L);
    ASSERT_FAILS(tk_plan_new(op, &call, NULL, &late, &error), TK_SCRIPT_ERROR, "has been closed");
    ASSERT_FAILS(tk_launch(options.runtime, plan, (tk_tensor *[]){x, x}, 2, NULL, &error),
                 _i ? TK_OK : TK_SCRIPT_ERROR, _i ? "" : "has been closed");
    ck_assert(data[1] == (_i ? 18 : 6));
    tk_plan_free(plan);
    tk_op_free(op);
    tk_tensor_free(x);
    tk_runtime_free(options.runtime);
    tk_registry_free(options.registry);
}

TEST(a_script_cannot_give_a_hosts_kernel_what_it_does_not_take) {
    tk_error error;
    const tk_lua_kernel kernels[] = {{.name = "pair", .run = scale, .input_count = 2, .output_count = 1},
                                     {.name = "wide", .run = scale, .data_size = 8}};
    lua_State *L;
    ASSERT_OK(tk_lua_new_state(&(tk_lua_options){.kernels = kernels, .kernel_count = 2}, &L, &error));
    ASSERT_FAILS(run_script(L, DECLARE_SCALE("'Pair'"), &error), TK_SCRIPT_ERROR, "did you mean 'pair'?");
    ASSERT_FAILS(run_script(L, DECLARE_SCALE("'pair'"), &error), TK_SCRIPT_ERROR,
                 "takes 2 inputs and 1 outputs, not 1 and 1");
    ASSERT_FAILS(run_script(L, DECLARE_SCALE("'wide'") "Scale(tk.tensor { 1, 2 })", &error), TK_SCRIPT_ERROR,
                 "reads 8");
    tk_lua_close_state(L);
}

TEST(the_cap_on_instructions_holds_inside_a_kernel) {
    tk_error error;
    lua_State *L;
    ASSERT_OK(
        tk_lua_new_state(&(tk_lua_options){.restricted = true, .max_instructions = 100000}, &L, &error));
    ASSERT_FAILS(
        run_script(
            L,
            DECLARE_SCALE("function() while true do pcall(tostring, 1) end end") "Scale(tk.tensor { 1, 2 })",
            &error),
        TK_SCRIPT_ERROR, "cap of 100000 instructions");
    tk_lua_refill(L);
    ASSERT_OK(run_script(
        L, "local tk = require 'tilekey' assert(tk.registry.get 'Abs'(tk.tensor { -2 }):get(0) == 2)",
        &error));
    tk_lua_close_state(L);
}

/* Lua collects and tries again when one request fails, so here all from some request on do. */
typedef struct dwindling {
    test_allocator counter;
    size_t granted;
} dwindling;

static void *dwindle(void *context, void *block, size_t size) {
    dwindling *self = context;
    if (size && self->granted == 0)
        return NULL;
    self->granted -= size != 0;
    return self->counter.allocator.reallocate(self->counter.allocator.context, block, size);
}

TEST(memory_can_run_out_at_any_point) {
    static const char script[] = DECLARE_SCALE(
        LUA_KERNEL) "local y, trace = Scale(tk.tensor { 1, 2 }, { by = 2, trace = true })\n"
                    "Scale:launch(y, y, { blocks = 2, data = { by = 2 } })\n"
                    "assert(y:get(1) == 8 and trace and tk.registry.list()[1] == 'Scale' and tk.registry.get 'Scale')";
    tk_error error;
    tk_status status = TK_SCRIPT_ERROR;
    size_t budget = 0;
    for (; status != TK_OK && budget < 5000; budget++) {
        dwindling memory = {.granted = SIZE_MAX};
        test_allocator_init(&memory.counter);
        tk_lua_options options = {.allocator = &(tk_allocator){dwindle, &memory}, .restricted = true};
        lua_State *L;
        ASSERT_OK(tk_registry_new(&(tk_options){.allocator = options.allocator}, &options.registry, &error));
        ASSERT_OK(tk_lua_new_state(&options, &L, &error));
        lua_gc(L, LUA_GCSTOP); /* Lua drops a finalizer that it has no memory to call */
        memory.granted = budget;
        status = run_script(L, script, &error);
        if (status != TK_OK)
            ASSERT_CONTAINS(error.message, "memory");
        memory.granted = SIZE_MAX;
        tk_registry_remove(options.registry, "Scale", NULL);
        ASSERT_OK(run_script(L, script, &error));
        tk_lua_close_state(L);
        tk_registry_free(options.registry);
        ck_assert_uint_eq(memory.counter.live_blocks, 0);
    }
    ck_assert(status == TK_OK && budget > 100);
}
