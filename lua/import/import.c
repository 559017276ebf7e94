/* tk.import: an Ascend C operator's folder as an operator. */
#include <tilekey/import.h>

#include "lua/analysis/source.h"
#include "lua/core/core.h"
#include "lua/op/op.h"

static void read_options(lua_State *L, tk_import_options *options, tk_platform *platform) {
    tk_lua_table root = tk_lua_table_root(L, 2, "tk.import"), child;
    TK_LUA_TABLE_ALLOW(&root, "platform", "name", "with", "defines", "includes");
    options->name = tk_lua_table_string(&root, "name", NULL);
    if (tk_lua_table_push(&root, "platform")) {
        tk_lua_check_platform(L, -1, platform);
        options->platform = platform;
    }
    if (tk_lua_table_child(&root, "with", &child))
        options->checkouts = tk_lua_read_folders(&child, &options->checkout_count);
    if (tk_lua_table_child(&root, "defines", &child))
        options->defines = tk_lua_read_defines(&child, &options->define_count);
    if (tk_lua_table_child(&root, "includes", &child))
        options->include_folders = tk_lua_read_folders(&child, &options->include_folder_count);
}

static int import(lua_State *L) {
    tk_lua_require_files(L, "tk.import");
    const char *folder = tk_lua_check_text(L, 1);
    tk_import_options options = {TK_LUA_OPTIONS(L, tk_import_options)};
    tk_platform asked, chosen;
    if (!lua_isnoneornil(L, 2))
        read_options(L, &options, &asked);

    tk_error error;
    tk_lua_check(L, tk_import(folder, &options, tk_lua_new_op(L), &chosen, &error), &error);
    tk_lua_push_platform(L, &chosen);
    return 2;
}

void tk_lua_open_import(lua_State *L) {
    lua_pushcfunction(L, import);
    lua_setfield(L, -2, "import");
}
