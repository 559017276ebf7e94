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
