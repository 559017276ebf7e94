/* tk.outline: an operator's keys and structs, to ask about, to compare and to write as Ascend C. */
#include "lua/analysis/outline.h"

#include "lua/analysis/source.h"
#include "lua/binding/fields.h"
#include "lua/keys/rules.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/functions.h"

enum { USUAL_MOST_LISTED = 20 };

static const tk_lua_class outline_class;

const tk_outline *tk_lua_check_outline(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &outline_class);
}

/* ---- Keys ---- */

static int has_key(lua_State *L) {
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    uint64_t key = tk_lua_check_key(L, 2);
    tk_error error;
    bool has = tk_outline_has_key(outline, key);
    tk_lua_check(L, has ? TK_OK : tk_outline_keys_known(outline, &error), &error);
    lua_pushboolean(L, has);
    return 1;
}

static int key_template(lua_State *L) {
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    tk_lua_check(L, outline->template_error.status, &outline->template_error);
    tk_lua_push_template(L, outline->key_template);
    return 1;
}

static int struct_of(lua_State *L) {
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    const char *name;
    const tk_struct *layout;
    tk_error error;
    tk_lua_check(L, tk_outline_struct_of(outline, tk_lua_check_key(L, 2), &name, &error), &error);
    lua_pushstring(L, name);
    if (!name || tk_outline_find_struct(outline, name, &layout, NULL) != TK_OK)
        return 1;
    tk_lua_push_struct(L, layout);
    return 2;
}

static int kernel_type(lua_State *L) {
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    lua_pushstring(L, tk_outline_kernel_type(outline, tk_lua_check_key(L, 2)));
    return 1;
}

static int review(lua_State *L) {
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    bool has_key = !lua_isnoneornil(L, 2);
    uint64_t key = has_key ? tk_lua_check_key(L, 2) : 0;
    tk_error error;
    tk_lua_check(L, tk_outline_review(outline, has_key ? &key : NULL, tk_lua_library_options(L), &error),
                 &error);
    return 0;
}

/* ---- Comparing ---- */

static void set_changes(lua_State *L, const char *field, const tk_change_list *list, bool has_keys) {
    lua_newtable(L);
    tk_lua_set_integer(L, "count", list->count);
    for (size_t i = 0; i < list->listed; i++) {
        const tk_change *change = &list->items[i];
        lua_newtable(L);
        if (has_keys)
            tk_lua_set_integer(L, "key", change->key);
        tk_lua_set_string(L, "struct", change->struct_name);
        tk_lua_set_string(L, "detail", change->detail);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, field);
}

static void push_changes(lua_State *L, const tk_changes *changes) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    tk_lua_set_boolean(L, "breaks", changes->breaks);
    set_changes(L, "added", &changes->keys[TK_KEY_ADDED], true);
    set_changes(L, "removed", &changes->keys[TK_KEY_REMOVED], true);
    set_changes(L, "changed", &changes->keys[TK_KEY_CHANGED], true);
    set_changes(L, "unchanged", &changes->keys[TK_KEY_UNCHANGED], true);
    set_changes(L, "structs", &changes->structs, false);
    set_changes(L, "uncompared", &changes->uncompared, false);
    tk_lua_set_string(L, "chips", changes->chips);
    if (changes->next) {
        push_changes(L, changes->next);
        lua_setfield(L, -2, "next");
    }
}

static void release_changes(void *changes) {
    tk_changes_free(changes);
}

static int diff(lua_State *L) {
    static const tk_lua_class class = {.name = "tilekey.changes", .release = release_changes};
    const tk_outline *before = tk_lua_check_outline(L, 1), *after = tk_lua_check_outline(L, 2);
    lua_Integer most = luaL_optinteger(L, 3, USUAL_MOST_LISTED);
    luaL_argcheck(L, most >= 0 && most <= TK_DIFF_MAX_MOVED_KEYS, 3, "that many keys cannot be listed");
    tk_changes **changes = (tk_changes **)tk_lua_new_handle(L, &class);
    tk_error error;
    tk_lua_check(L,
                 tk_outline_compare(before, after, (size_t)most, tk_lua_library_options(L), changes, &error),
                 &error);
    push_changes(L, *changes);
    return 1;
}

/* ---- Emitting ---- */

static void release_headers(void *headers) {
    tk_headers_free(headers);
}

static int emit(lua_State *L) {
    static const tk_lua_class class = {.name = "tilekey.headers", .release = release_headers};
    const tk_outline *outline = tk_lua_check_outline(L, 1);
    tk_headers **headers = (tk_headers **)tk_lua_new_handle(L, &class);
    tk_error error;
    tk_lua_check(L, tk_outline_emit(outline, true, tk_lua_library_options(L), headers, &error), &error);
    lua_newtable(L);
    for (size_t i = 0; i < (*headers)->count; i++) {
        lua_newtable(L);
        tk_lua_set_string(L, "name", (*headers)->items[i].name);
        tk_lua_set_string(L, "text", (*headers)->items[i].text);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* ---- Making one ---- */

static void read_parts(lua_State *L, tk_outline_desc *desc) {
    tk_lua_table root = tk_lua_table_root(L, 1, "tk.outline"), list;
    TK_LUA_TABLE_ALLOW(&root, "template", "rules", "structs");
    if (tk_lua_table_push(&root, "template"))
        desc->key_template = tk_lua_check_template(L, lua_gettop(L));
    if (tk_lua_table_push(&root, "rules"))
        desc->rules = tk_lua_check_rules(L, lua_gettop(L));
    if (!tk_lua_table_child(&root, "structs", &list))
        return;
    desc->struct_count = tk_lua_table_list_length(&list);
    const tk_struct **structs = tk_lua_table_scratch(&root, desc->struct_count, sizeof(tk_struct *));
    for (size_t i = 0; i < desc->struct_count; i++) {
        tk_lua_table_push_item(&list, i);
        if (!(structs[i] = tk_lua_test_struct(L, lua_gettop(L))))
            tk_lua_table_fail(&list, "item %zu must be a struct", i + 1);
        tk_lua_table_keep(&root, -1);
        lua_pop(L, 1);
    }
    desc->structs = structs;
}

static int new_outline(lua_State *L) {
    tk_outline_desc desc = {.name = "the outline", .op = tk_lua_test_op(L, 1)};
    if (desc.op) {
        desc.name = tk_op_name(desc.op);
    } else if (lua_type(L, 1) == LUA_TSTRING) {
        desc.source = tk_lua_push_source(L, "tk.outline");
        desc.name = lua_tostring(L, 1);
    } else {
        luaL_argexpected(L, lua_istable(L, 1), 1, "a path, an operator or a table");
        read_parts(L, &desc);
    }
    tk_outline **outline = (tk_outline **)tk_lua_new_handle(L, &outline_class);
    tk_error error;
    tk_lua_check(L, tk_outline_new(&desc, tk_lua_library_options(L), outline, &error), &error);
    tk_lua_hold_functions(L, desc.op);
    return 1;
}

static void release_outline(void *outline) {
    tk_outline_free(outline);
}

static const luaL_Reg methods[] = {{"has_key", has_key},
                                   {"template", key_template},
                                   {"struct_of", struct_of},
                                   {"kernel_type", kernel_type},
                                   {"diff", diff},
                                   {"emit", emit},
                                   {"review", review},
                                   {"dispatcher", tk_lua_outline_dispatcher},
                                   {0}};

static const tk_lua_class outline_class = {
    .name = "tilekey.outline", .release = release_outline, .methods = methods, .user_values = 1};

void tk_lua_open_outline(lua_State *L) {
    lua_pushcfunction(L, new_outline);
    lua_setfield(L, -2, "outline");
}
