/* tk.struct: declaring a TilingData struct, and its methods. */
#include "lua/keys/struct.h"

#include "lua/binding/fields.h"

static const tk_lua_class struct_class;

const tk_struct *tk_lua_test_struct(lua_State *L, int index) {
    return tk_lua_test_handle(L, index, &struct_class);
}

const tk_struct *tk_lua_check_struct(lua_State *L, int index) {
    return tk_lua_check_handle(L, index, &struct_class);
}

void tk_lua_push_struct(lua_State *L, const tk_struct *layout) {
    void **object = tk_lua_new_handle(L, &struct_class);
    *object = tk_struct_retain(layout);
}

/* ---- Declaring ---- */

/* Pops a value, and gives its struct, kept alive, or NULL. */
static const tk_struct *pop_struct(const tk_lua_table *table) {
    tk_lua_table_keep(table, -1);
    const tk_struct *layout = tk_lua_test_struct(table->L, -1);
    lua_pop(table->L, 1);
    return layout;
}

const char *tk_lua_read_struct_name(const tk_lua_table *table, const char *field) {
    const tk_struct *layout = tk_lua_table_push(table, field) ? pop_struct(table) : NULL;
    return layout ? tk_struct_name(layout) : tk_lua_table_string(table, field, NULL);
}

static void read_type(const tk_lua_table *table, tk_field *field) {
    if (!tk_lua_table_push(table, "type"))
        tk_lua_table_fail(table, "the field 'type' is missing");
    bool is_name = lua_type(table->L, -1) == LUA_TSTRING;
    field->nested = pop_struct(table);
    if (!is_name && !field->nested)
        tk_lua_table_fail(table, "a type is the name of a scalar, or a struct from tk.struct");
    tk_error error;
    if (is_name && tk_field_type_parse(tk_lua_table_string(table, "type", ""), &field->type, &error) != TK_OK)
        tk_lua_table_fail(table, "%s; for a nested struct, give the struct itself", error.message);
}

/* Leaves a stated offset, or SIZE_MAX, in `offset`, which the library ignores. */
static void read_field(const tk_lua_table *table, tk_field *field) {
    TK_LUA_TABLE_ALLOW(table, "name", "type", "count", "align", "packed", "offset");
    tk_lua_table_require(table, "name");
    field->name = tk_lua_table_string(table, "name", NULL);
    read_type(table, field);
    lua_Integer count = tk_lua_table_integer(table, "count", 0, TK_STRUCT_MAX_MEMBERS, -1);
    field->is_array = count >= 0;
    field->count = field->is_array ? (size_t)count : 0;
    field->align = (uint32_t)tk_lua_table_integer(table, "align", 1, TK_STRUCT_MAX_ALIGN, 0);
    field->packed = tk_lua_table_boolean(table, "packed", false);
    field->offset = (size_t)tk_lua_table_integer(table, "offset", 0, TK_STRUCT_MAX_SIZE, -1);
}

static void read_fields(const tk_lua_table *root, tk_struct_desc *desc) {
    tk_lua_table list;
    if (!tk_lua_table_child(root, "fields", &list))
        tk_lua_table_fail(root, "the field 'fields' is missing");
    desc->field_count = tk_lua_table_list_length(&list);
    tk_field *fields = tk_lua_table_scratch(root, desc->field_count, sizeof *fields);
    desc->fields = fields;
    for (size_t i = 0; i < desc->field_count; i++) {
        tk_lua_table item = tk_lua_table_item(&list, i);
        read_field(&item, &fields[i]);
        lua_pop(root->L, 1);
    }
}

static void read_bases(const tk_lua_table *root, tk_struct_desc *desc) {
    tk_lua_table list;
    if (!tk_lua_table_child(root, "bases", &list))
        return;
    desc->base_count = tk_lua_table_list_length(&list);
    const tk_struct **bases = tk_lua_table_scratch(root, desc->base_count, sizeof *bases);
    desc->bases = bases;
    for (size_t i = 0; i < desc->base_count; i++) {
        tk_lua_table_push_item(&list, i);
        bases[i] = pop_struct(&list);
        if (!bases[i])
            tk_lua_table_fail(&list, "item %zu must be a struct from tk.struct", i + 1);
    }
}

static tk_struct_desc read_struct(const tk_lua_table *root) {
    TK_LUA_TABLE_ALLOW(root, "name", "style", "fields", "pack", "align", "bases", "non_pod", "size");
    const char *const styles[] = {tk_struct_style_name(TK_STRUCT_PLAIN),
                                  tk_struct_style_name(TK_STRUCT_TILING_DEF), NULL};
    tk_struct_desc desc = TK_STRUCT_DESC_INIT;
    tk_lua_table_require(root, "name");
    desc.name = tk_lua_table_string(root, "name", NULL);
    desc.style = (tk_struct_style)tk_lua_table_choice(root, "style", styles, TK_STRUCT_PLAIN);
    desc.pack = (uint32_t)tk_lua_table_integer(root, "pack", 1, TK_STRUCT_MAX_ALIGN, 0);
    desc.align = (uint32_t)tk_lua_table_integer(root, "align", 1, TK_STRUCT_MAX_ALIGN, 0);
    desc.non_pod = tk_lua_table_boolean(root, "non_pod", false);
    read_bases(root, &desc);
    read_fields(root, &desc);
    return desc;
}

/* A stated offset or size is the author's claim about the C++ side, so a wrong one is an error. */
static void check_claims(const tk_lua_table *root, const tk_struct_desc *desc, const tk_struct *layout) {
    size_t inherited = tk_struct_field_count(layout) - desc->field_count;
    for (size_t i = 0; i < desc->field_count; i++) {
        size_t stated = desc->fields[i].offset, offset = tk_struct_field(layout, inherited + i)->offset;
        if (stated != SIZE_MAX && stated != offset)
            tk_lua_table_fail(root, "field %s of %s falls at offset %zu, not %zu", desc->fields[i].name,
                              desc->name, offset, stated);
    }
    size_t size = tk_struct_size(layout);
    size_t stated = (size_t)tk_lua_table_integer(root, "size", 0, TK_STRUCT_MAX_SIZE, (lua_Integer)size);
    if (stated != size)
        tk_lua_table_fail(root, "the size of %s is %zu, not %zu", desc->name, size, stated);
}

static int new_struct(lua_State *L) {
    tk_lua_table root = tk_lua_table_root(L, 1, "tk.struct");
    tk_struct_desc desc = read_struct(&root);
    const tk_options *options = tk_lua_library_options(L);
    void **object = tk_lua_new_handle(L, &struct_class);
    tk_struct *layout;
    tk_error error;
    tk_lua_check(L, tk_struct_new(&desc, options, &layout, &error), &error);
    *object = layout;
    check_claims(&root, &desc, layout);
    return 1;
}

/* ---- Methods ---- */

static int struct_name(lua_State *L) {
    lua_pushstring(L, tk_struct_name(tk_lua_check_struct(L, 1)));
    return 1;
}

static int struct_style(lua_State *L) {
    lua_pushstring(L, tk_struct_style_name(tk_struct_description(tk_lua_check_struct(L, 1))->style));
    return 1;
}

static int struct_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)tk_struct_size(tk_lua_check_struct(L, 1)));
    return 1;
}

static int struct_offset(lua_State *L) {
    const tk_struct *layout = tk_lua_check_struct(L, 1);
    size_t offset;
    tk_error error;
    tk_lua_check(L, tk_struct_find(layout, tk_lua_check_text(L, 2), NULL, &offset, &error), &error);
    lua_pushinteger(L, (lua_Integer)offset);
    return 1;
}

static int struct_fields(lua_State *L) {
    const tk_struct *layout = tk_lua_check_struct(L, 1);
    lua_createtable(L, (int)tk_struct_field_count(layout), 0);
    const tk_field *field;
    for (size_t i = 0; (field = tk_struct_field(layout, i)); i++) {
        lua_newtable(L);
        tk_lua_set_string(L, "name", field->name);
        if (field->nested)
            tk_lua_push_struct(L, field->nested);
        else
            lua_pushstring(L, tk_field_type_name(field->type));
        lua_setfield(L, -2, "type");
        if (field->is_array)
            tk_lua_set_integer(L, "count", field->count);
        tk_lua_set_integer(L, "offset", field->offset);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int struct_encode(lua_State *L) {
    const tk_struct *layout = tk_lua_check_struct(L, 1);
    lua_settop(L, 2);
    void *data = lua_newuserdatauv(L, tk_struct_size(layout), 0);
    tk_lua_encode_struct(L, 2, layout, data);
    lua_pushlstring(L, data, tk_struct_size(layout));
    return 1;
}

static int struct_decode(lua_State *L) {
    const tk_struct *layout = tk_lua_check_struct(L, 1);
    luaL_checktype(L, 2, LUA_TSTRING);
    size_t size;
    const char *data = lua_tolstring(L, 2, &size);
    if (size < tk_struct_size(layout))
        tk_lua_fail(L, "%s takes %zu bytes, but the string has %zu", tk_struct_name(layout),
                    tk_struct_size(layout), size);
    tk_lua_push_struct_values(L, layout, data);
    return 1;
}

static int struct_tostring(lua_State *L) {
    const tk_struct *layout = tk_lua_check_struct(L, 1);
    lua_pushfstring(L, "struct %s (%I bytes)", tk_struct_name(layout), (lua_Integer)tk_struct_size(layout));
    return 1;
}

static int struct_equal(lua_State *L) {
    lua_pushboolean(L, tk_lua_test_struct(L, 1) && tk_lua_test_struct(L, 1) == tk_lua_test_struct(L, 2));
    return 1;
}

static void release_struct(void *layout) {
    tk_struct_free(layout);
}

static const luaL_Reg methods[] = {
    {"name", struct_name},     {"style", struct_style},
    {"size", struct_size},     {"offset", struct_offset},
    {"fields", struct_fields}, {"encode", struct_encode},
    {"decode", struct_decode}, {0},
};

static const luaL_Reg metamethods[] = {{"__tostring", struct_tostring}, {"__eq", struct_equal}, {0}};

static const tk_lua_class struct_class = {
    .name = "tilekey.struct", .release = release_struct, .methods = methods, .metamethods = metamethods};

void tk_lua_open_struct(lua_State *L) {
    lua_pushcfunction(L, new_struct);
    lua_setfield(L, -2, "struct");
}
