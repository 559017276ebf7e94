/* The module as a host embeds it. */
#include <lauxlib.h>
#include <lualib.h>

#include <tilekey/lua.h>
#include <tilekey/tilekey.h>

#include "support/test.h"

static tk_status run_text(lua_State *L, const char *text, tk_error *error) {
    test_enter_scratch_folder();
    test_write_file("script.lua", text, strlen(text));
    return tk_lua_run_file(L, "script.lua", NULL, 0, error);
}

TEST(the_module_opens_once_in_a_hosts_state_and_warns_through_its_callback) {
    static test_log log;
    tk_error error;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    tk_lua_options options = {.on_diagnostic = test_log_diagnostic, .diagnostic_context = &log};
    ASSERT_OK(tk_lua_open(L, &options, &error));
    ASSERT_FAILS(tk_lua_open(L, NULL, &error), TK_SCRIPT_ERROR, "already open");
    ck_assert_int_eq(lua_gettop(L), 0);

    ASSERT_OK(
        run_text(L, "return require 'tilekey'.compile 'TILING_KEY_VAR & 3 == 3':eval(5), 'more'", &error));
    ck_assert_int_eq(lua_gettop(L), 2);
    ck_assert_int_eq(lua_tointeger(L, 1), 1);
    ASSERT_CONTAINS(log.text, "[precedence]");
    lua_close(L);
}

TEST(wrong_options_are_refused) {
    tk_error error;
    lua_State *L = luaL_newstate(), *made;
    ASSERT_FAILS(tk_lua_open(L, &(tk_lua_options){.restricted = true}, &error), TK_INVALID,
                 "tk_lua_new_state");
    ASSERT_FAILS(tk_lua_open(L, &(tk_lua_options){.struct_size = 1}, &error), TK_INVALID, "struct_size is 1");
    ASSERT_FAILS(tk_lua_new_state(&(tk_lua_options){.max_memory = 100}, &made, &error), TK_NO_MEMORY,
                 "memory");
    ck_assert_ptr_null(made);
    lua_close(L);
}

TEST(each_script_gets_the_whole_budget_and_the_state_outlives_a_spent_one) {
    tk_error error;
    lua_State *L;
    ASSERT_OK(tk_lua_new_state(&(tk_lua_options){.restricted = true, .max_instructions = 50000}, &L, &error));
    ASSERT_FAILS(run_text(L, "while true do end", &error), TK_SCRIPT_ERROR, "cap of 50000 instructions");
    for (int i = 0; i < 3; i++)
        ASSERT_OK(run_text(L, "for _ = 1, 40000 do end", &error));
    ASSERT_FAILS(run_text(L, "x = ", &error), TK_SYNTAX, "script.lua:1:");
    ASSERT_FAILS(tk_lua_run_file(L, "absent.lua", NULL, 0, &error), TK_IO, "absent.lua");
    ck_assert_int_eq(lua_gettop(L), 0);
    tk_lua_close_state(L);
}

TEST(a_restricted_scripts_tensors_count_against_its_cap) {
    tk_error error;
    lua_State *L;
    ASSERT_OK(tk_lua_new_state(&(tk_lua_options){.restricted = true, .max_memory = 8 << 20}, &L, &error));
    ASSERT_OK(run_text(L, "for _ = 1, 50 do require 'tilekey'.tensor('int8', { 3 << 20 }) end", &error));
    ASSERT_FAILS(run_text(L, "require 'tilekey'.tensor('int8', { 9 << 20 })", &error), TK_SCRIPT_ERROR,
                 "cap of 8388608 bytes");
    ASSERT_FAILS(run_text(L, "require 'tilekey'.load_tensor 'x.npy'", &error), TK_SCRIPT_ERROR, "restricted");
    tk_lua_close_state(L);
}

TEST(a_scripted_operator_fails_once_its_state_is_closed) {
    tk_error error;
    tk_lua_options options = {0};
    lua_State *L;
    ASSERT_OK(tk_registry_new(NULL, &options.registry, &error));
    ASSERT_OK(tk_lua_new_state(&options, &L, &error));
    ASSERT_OK(tk_lua_run_file(L, "tests/lua/tour.lua", NULL, 0, &error));
    tk_lua_close_state(L);

    tk_op *op;
    tk_plan *plan;
    tk_tensor_info info = tk_tensor_info_nd(TK_INT32, 1, (int64_t[]){16});
    tk_call call = {.inputs = TK_ITEMS(tk_input, {.info = &info})};
    ASSERT_OK(tk_registry_get_op(options.registry, "Twice", &op, &error));
    ASSERT_FAILS(tk_plan_new(op, &call, NULL, &plan, &error), TK_SCRIPT_ERROR, "closed");
    tk_op_free(op);
    tk_registry_free(options.registry);
}

TEST(what_a_script_registered_outlives_its_state) {
    tk_error error;
    test_allocator counter;
    test_allocator_init(&counter);
    tk_lua_options options = {.allocator = &counter.allocator};
    lua_State *L;
    ASSERT_OK(tk_registry_new(NULL, &options.registry, &error));
    ASSERT_OK(tk_lua_new_state(&options, &L, &error));
    ASSERT_OK(run_text(
        L,
        "local tk = require 'tilekey'\n"
        "tk.registry.add(tk.template{ name = 'T', params = { { name = 'B', kind = 'bool', values = { 0, 1 } } },\n"
        "                             selections = { { values = { B = { 0, 1 } } } } })",
        &error));
    tk_lua_close_state(L);

    tk_template *kept;
    ASSERT_OK(tk_registry_get_template(options.registry, "T", &kept, &error));
    ck_assert_uint_eq(tk_template_key_count(kept), 2);
    tk_template_free(kept);
    tk_registry_free(options.registry);
    ck_assert_uint_eq(counter.live_blocks, 0);
}

/* Lua collects and asks again when it is refused, so here memory stays out once it has run out. */
typedef struct drying_allocator {
    test_allocator counter;
    size_t allowed;
} drying_allocator;

static void *reallocate_until_dry(void *context, void *block, size_t size) {
    drying_allocator *drying = context;
    if (drying->counter.requests >= drying->allowed)
        drying->counter.failing_request = drying->counter.requests + 1;
    return drying->counter.allocator.reallocate(&drying->counter, block, size);
}

static tk_status take_tour(lua_State *L, tk_error *error) {
    return tk_lua_run_file(L, "tests/lua/tour.lua", NULL, 0, error);
}

/* The tour runs with every allocation from the nth on refused, for each n. Loop 0 refuses only the nth. */
TEST_EACH(each_allocation_failure_is_an_error_that_leaves_the_state_usable, 2) {
    tk_error error;
    tk_status status = TK_NO_MEMORY;
    bool disturbed = true;
    for (size_t allowed = 0; disturbed; allowed++) {
        drying_allocator drying = {.allowed = _i ? allowed : SIZE_MAX};
        test_allocator_init(&drying.counter);
        drying.counter.failing_request = allowed + 1;
        tk_lua_options options = {.allocator = &(tk_allocator){reallocate_until_dry, &drying},
                                  .restricted = true};
        ck_assert_int_eq(tk_registry_new(NULL, &options.registry, NULL), TK_OK);

        lua_State *L;
        status = tk_lua_new_state(&options, &L, &error);
        if (status == TK_OK)
            status = take_tour(L, &error);
        disturbed = drying.counter.requests > allowed;
        if (status != TK_OK && (!disturbed || !strstr(error.message, "memory")))
            ck_abort_msg("after %zu allocations: %s", allowed, error.message);

        drying.allowed = SIZE_MAX;
        if (L && status != TK_OK) {
            drying.counter.failing_request = 0;
            if (take_tour(L, &error) != TK_OK)
                ck_abort_msg("once allocation %zu had failed: %s", allowed + 1, error.message);
        }
        tk_lua_close_state(L);
        tk_registry_free(options.registry);
        if (drying.counter.live_blocks != 0)
            ck_abort_msg("failing allocation %zu leaked", allowed + 1);
    }
    ck_assert_int_eq(status, TK_OK);
}
