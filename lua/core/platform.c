/* Platforms in Lua are plain tables. Whatever takes one also takes a name, or a table of changes. */
#include "lua/core/core.h"

#include <stdio.h>
#include <string.h>

#include "lua/binding/fields.h"
#include "lua/binding/table.h"

void tk_lua_push_platform(lua_State *L, const tk_platform *platform) {
    lua_createtable(L, 0, 13);
    tk_lua_set_string(L, "name", platform->name);
    tk_lua_set_string(L, "family", tk_family_name(platform->family));
    tk_lua_set_integer(L, "cube_cores", platform->cube_cores);
    tk_lua_set_integer(L, "vector_cores", platform->vector_cores);
    tk_lua_set_integer(L, "ub_size", platform->ub_size);
    tk_lua_set_integer(L, "ub_capacity", platform->ub_capacity);
    tk_lua_set_integer(L, "ub_scratch", platform->ub_scratch);
    tk_lua_set_integer(L, "system_workspace", platform->system_workspace);
    tk_lua_set_integer(L, "l1_size", platform->l1_size);
    tk_lua_set_integer(L, "l0a_size", platform->l0a_size);
    tk_lua_set_integer(L, "l0b_size", platform->l0b_size);
    tk_lua_set_integer(L, "l0c_size", platform->l0c_size);
    tk_lua_set_integer(L, "l2_size", platform->l2_size);
}

static const tk_platform *find(lua_State *L, const char *name) {
    const tk_platform *found = NULL;
    tk_error error;
    tk_lua_check(L, tk_platform_find(name, &found, &error), &error);
    return found;
}

/* What a table leaves out comes from `like`, else from its family, else from the chip that it is named after.
 */
static const tk_platform *read_model(const tk_lua_table *table, const char *name) {
    const char *like = tk_lua_table_string(table, "like", NULL),
               *family = tk_lua_table_string(table, "family", NULL);
    const tk_platform *model = tk_platform_default();
    if (like || family)
        model = find(table->L, like ? like : family);
    else
        tk_platform_find(name, &model, NULL);
    if (family && find(table->L, family)->family != model->family)
        tk_lua_table_fail(table, "%s is not of the family %s", model->name, family);
    return model;
}

static size_t read_size(const tk_lua_table *table, const char *field, size_t fallback) {
    return (size_t)tk_lua_table_integer(table, field, 0, LUA_MAXINTEGER, (lua_Integer)fallback);
}

/* Given one of the two sizes, the other keeps its distance from it. */
static void read_buffer(const tk_lua_table *table, tk_platform *platform) {
    size_t hidden = platform->ub_capacity - platform->ub_size;
    size_t capacity =
        read_size(table, "ub_capacity", read_size(table, "ub_size", platform->ub_size) + hidden);
    platform->ub_capacity = capacity;
    platform->ub_size = read_size(table, "ub_size", capacity > hidden ? capacity - hidden : capacity);
    platform->ub_scratch =
        read_size(table, "ub_scratch", platform->ub_scratch < capacity ? platform->ub_scratch : 0);
}

static void read_caches(const tk_lua_table *table, tk_platform *platform) {
    platform->l1_size = (uint32_t)tk_lua_table_integer(table, "l1_size", 0, UINT32_MAX, platform->l1_size);
    platform->l0a_size = (uint32_t)tk_lua_table_integer(table, "l0a_size", 0, UINT32_MAX, platform->l0a_size);
    platform->l0b_size = (uint32_t)tk_lua_table_integer(table, "l0b_size", 0, UINT32_MAX, platform->l0b_size);
    platform->l0c_size = (uint32_t)tk_lua_table_integer(table, "l0c_size", 0, UINT32_MAX, platform->l0c_size);
    platform->l2_size = read_size(table, "l2_size", platform->l2_size);
}

static void read_table(lua_State *L, int index, tk_platform *platform) {
    int top = lua_gettop(L);
    tk_lua_table table = tk_lua_table_root(L, index, "platform");
    TK_LUA_TABLE_ALLOW(&table, "like", "name", "family", "cube_cores", "vector_cores", "ub_size",
                       "ub_capacity", "ub_scratch", "system_workspace", "l1_size", "l0a_size", "l0b_size",
                       "l0c_size", "l2_size");
    const char *name = tk_lua_table_string(&table, "name", "custom");
    if (strlen(name) > TK_PLATFORM_MAX_NAME)
        tk_lua_table_fail(&table, "the name has %zu bytes; the limit is %d", strlen(name),
                          TK_PLATFORM_MAX_NAME);

    *platform = *read_model(&table, name);
    snprintf(platform->name, sizeof platform->name, "%s", name);
    platform->cube_cores =
        (uint32_t)tk_lua_table_integer(&table, "cube_cores", 0, TK_PLATFORM_MAX_CORES, platform->cube_cores);
    platform->vector_cores = (uint32_t)tk_lua_table_integer(&table, "vector_cores", 1, TK_PLATFORM_MAX_CORES,
                                                            platform->vector_cores);
    platform->system_workspace = read_size(&table, "system_workspace", platform->system_workspace);
    read_buffer(&table, platform);
    read_caches(&table, platform);

    tk_error error;
    tk_lua_check(L, tk_platform_check(platform, &error), &error);
    lua_settop(L, top);
}

void tk_lua_check_platform(lua_State *L, int index, tk_platform *platform) {
    index = lua_absindex(L, index);
    if (lua_isnoneornil(L, index))
        *platform = *tk_platform_default();
    else if (lua_istable(L, index))
        read_table(L, index, platform);
    else if (lua_type(L, index) == LUA_TSTRING)
        *platform = *find(L, tk_lua_check_text(L, index));
    else
        tk_lua_fail(L, "a platform is a name such as '910B', or a table; got %s", luaL_typename(L, index));
}

static int platform(lua_State *L) {
    tk_platform read;
    tk_lua_check_platform(L, 1, &read);
    tk_lua_push_platform(L, &read);
    return 1;
}

static int platforms(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; tk_platform_at(i); i++) {
        tk_lua_push_platform(L, tk_platform_at(i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void tk_lua_open_platform(lua_State *L) {
    static const luaL_Reg functions[] = {{"platform", platform}, {"platforms", platforms}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
