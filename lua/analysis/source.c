/* tk.load: an Ascend C source as a table of the objects that scripting makes. */
#include "lua/analysis/source.h"

#include <string.h>

#include "lua/binding/fields.h"
#include "lua/core/core.h"
#include "lua/keys/rules.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"

static void release_source(void *source) {
    tk_source_free(source);
}

/* Owns the source for its table of structs. No script ever sees one. */
static const tk_lua_class source_class = {.name = "tilekey.source", .release = release_source};

/* ---- Options ---- */

/* Turns the pair on top of the stack into "NAME=VALUE", or a list's item into itself. */
static const char *read_define(const tk_lua_table *defines) {
    lua_State *L = defines->L;
    int type = lua_type(L, -1);
    if (lua_isinteger(L, -2))
        return tk_lua_table_keep_string(defines, -1, "a listed define");
    const char *name = tk_lua_table_keep_string(defines, -2, "a macro's name");
    if (type == LUA_TBOOLEAN)
        lua_pushfstring(L, "%s=%d", name, lua_toboolean(L, -1));
    else if (lua_isinteger(L, -1))
        lua_pushfstring(L, "%s=%I", name, lua_tointeger(L, -1));
    else if (type == LUA_TSTRING)
        lua_pushfstring(L, "%s=%s", name, tk_lua_table_keep_string(defines, -1, name));
    else
        tk_lua_table_fail(defines, "%s must be a string, an integer or a boolean, not a %s", name,
                          type == LUA_TNUMBER ? "float" : luaL_typename(L, -1));
    const char *define = tk_lua_table_keep_string(defines, -1, name);
    lua_pop(L, 1);
    return define;
}

const char *const *tk_lua_read_defines(const tk_lua_table *table, size_t *count) {
    lua_State *L = table->L;
    size_t room = 0;
    for (lua_pushnil(L); lua_next(L, table->index); lua_pop(L, 1))
        room++;
    const char **defines = tk_lua_table_scratch(table, room, sizeof *defines);
    *count = 0;
    for (lua_pushnil(L); *count < room && lua_next(L, table->index); lua_pop(L, 1))
        defines[(*count)++] = read_define(table);
    return defines;
}

const char *const *tk_lua_read_folders(const tk_lua_table *list, size_t *count) {
    *count = tk_lua_table_list_length(list);
    const char **folders = tk_lua_table_scratch(list, *count, sizeof *folders);
    for (size_t i = 0; i < *count; i++) {
        tk_lua_table_push_item(list, i);
        folders[i] = tk_lua_table_keep_string(list, -1, "a folder");
        lua_pop(list->L, 1);
    }
    return folders;
}

static void read_options(lua_State *L, const char *function_name, tk_source_options *options) {
    tk_lua_table root = tk_lua_table_root(L, 2, function_name), child;
    TK_LUA_TABLE_ALLOW(&root, "defines", "includes", "with", "platform");
    if (tk_lua_table_child(&root, "with", &child))
        options->checkouts = tk_lua_read_folders(&child, &options->checkout_count);
    if (tk_lua_table_push(&root, "platform")) {
        tk_platform *platform = tk_lua_table_scratch(&root, 1, sizeof *platform);
        tk_lua_check_platform(L, -1, platform);
        options->platform = platform;
    }
    if (tk_lua_table_child(&root, "defines", &child))
        options->defines = tk_lua_read_defines(&child, &options->define_count);
    if (tk_lua_table_child(&root, "includes", &child))
        options->include_folders = tk_lua_read_folders(&child, &options->include_folder_count);
}

/* ---- The result, which is on top of the stack, above its `causes` ---- */

static bool has_part(lua_State *L, const char *part, tk_status status, const tk_error *error) {
    if (status != TK_OK) {
        lua_pushstring(L, error->message);
        lua_setfield(L, -3, part);
    }
    return status == TK_OK;
}

static void push_keys(lua_State *L, const tk_source *source) {
    const tk_kernel_key *key;
    lua_newtable(L);
    for (size_t i = 0; (key = tk_source_key(source, i)); i++) {
        tk_lua_push_key(L, key->key);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_kernel(lua_State *L, const tk_source *source, const tk_kernel_info *kernel) {
    lua_newtable(L);
    tk_lua_set_string(L, "default", kernel->default_struct);
    tk_lua_set_string(L, "kernel_type", tk_kernel_type_name((tk_kernel_type)kernel->kernel_type));
    tk_lua_set_boolean(L, "no_tiling", kernel->no_tiling);
    lua_newtable(L);
    for (size_t i = 0; i < kernel->rule_count; i++) {
        lua_newtable(L);
        tk_lua_set_string(L, "expr", tk_source_rule(source, i)->expression);
        tk_lua_set_string(L, "struct", tk_source_rule(source, i)->struct_name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "rules");
}

static void push_classes(lua_State *L, const tk_source *source) {
    const tk_data_class *class;
    lua_newtable(L);
    for (size_t i = 0; (class = tk_source_data_class(source, i)); i++) {
        lua_newtable(L);
        tk_lua_set_string(L, "op", class->op);
        tk_lua_set_string(L, "struct", class->struct_name);
        if (class->has_key)
            tk_lua_set_integer(L, "key", class->key);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* The __index of `structs`, so that a name finds its struct however the source spells it. */
static int find_struct(lua_State *L) {
    const tk_source *source = tk_lua_check_handle(L, lua_upvalueindex(1), &source_class);
    const tk_struct *layout;
    if (lua_type(L, 2) != LUA_TSTRING ||
        tk_source_find_struct(source, lua_tostring(L, 2), &layout, NULL) != TK_OK)
        return 0;
    tk_lua_push_struct(L, layout);
    return 1;
}

static void set_structs(lua_State *L, const tk_source *source) {
    int handle = lua_absindex(L, -3);
    const tk_struct_info *info;
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; (info = tk_source_struct(source, i)); i++) {
        if (info->layout) {
            tk_lua_push_struct(L, info->layout);
            lua_setfield(L, -3, info->name);
        } else {
            tk_lua_set_string(L, info->name, info->cause);
        }
    }
    lua_setfield(L, -4, "structs");
    lua_newtable(L);
    lua_pushvalue(L, handle);
    lua_pushcclosure(L, find_struct, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "structs");
}

static void set_parts(lua_State *L, const tk_source *source) {
    tk_error error;
    const tk_template *tpl;
    const tk_rules *rules;
    const tk_kernel_info *kernel;
    if (has_part(L, "template", tk_source_template(source, &tpl, &error), &error)) {
        tk_lua_push_template(L, tpl);
        lua_setfield(L, -2, "template");
    }
    if (has_part(L, "rules", tk_source_rules(source, &rules, &error), &error)) {
        tk_lua_push_rules(L, rules);
        lua_setfield(L, -2, "rules");
    }
    if (has_part(L, "kernel", tk_source_kernel(source, &kernel, &error), &error)) {
        push_kernel(L, source, kernel);
        lua_setfield(L, -2, "kernel");
    }
    if (has_part(L, "keys", tk_source_keys_known(source, &error), &error)) {
        push_keys(L, source);
        lua_setfield(L, -2, "keys");
    }
    push_classes(L, source);
    lua_setfield(L, -2, "classes");
    set_structs(L, source);
}

const tk_source *tk_lua_push_source(lua_State *L, const char *function_name) {
    tk_lua_require_files(L, function_name);
    const char *path = tk_lua_check_text(L, 1);
    const char *extension = strrchr(path, '.');
    if (extension && strcmp(extension, ".lua") == 0)
        tk_lua_fail(L, "%s reads C++, and %s is a script: run it with dofile, and use what it returns",
                    function_name, path);
    tk_source_options options = {TK_LUA_OPTIONS(L, tk_source_options)};
    if (!lua_isnoneornil(L, 2))
        read_options(L, function_name, &options);

    void **object = tk_lua_new_handle(L, &source_class);
    tk_source *source;
    tk_error error;
    tk_lua_check(L, tk_source_load(path, &options, &source, &error), &error);
    return *object = source;
}

static int load(lua_State *L) {
    const tk_source *source = tk_lua_push_source(L, "tk.load");
    lua_newtable(L);
    lua_newtable(L);
    set_parts(L, source);
    lua_insert(L, -2);
    lua_setfield(L, -2, "causes");
    return 1;
}

void tk_lua_open_source(lua_State *L) {
    lua_pushcfunction(L, load);
    lua_setfield(L, -2, "load");
}
