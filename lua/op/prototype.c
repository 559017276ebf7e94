/* The inputs, outputs, attributes and platforms of tk.op's table, and operands back into that form. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lua/binding/fields.h"
#include "lua/op/op.h"
#include "lua/tensor/types.h"

static const char *const aspects[] = {"dtype", "format", "shape"}; /* in the order of tk_follow's bits */
enum { ASPECT_COUNT = sizeof aspects / sizeof *aspects };

/* ---- Reading ---- */

/* Pushes `field`, unless it is nil, and gives its length. Any value but a table is a list of itself. */
static bool push_list(const tk_lua_table *table, const char *field, tk_lua_table *list, size_t *count) {
    lua_State *L = table->L;
    if (!tk_lua_table_push(table, field))
        return false;
    if (!lua_istable(L, -1)) {
        lua_createtable(L, 1, 0);
        lua_insert(L, -2);
        lua_rawseti(L, -2, 1);
    }
    *list = (tk_lua_table){L, lua_gettop(L), table->anchors, table, field, 0};
    *count = tk_lua_table_list_length(list);
    if (*count == 0)
        tk_lua_table_fail(table, "%s is empty: list something, or leave it out", field);
    return true;
}

static bool is_table_field(const tk_lua_table *table, const char *field) {
    if (!tk_lua_table_push(table, field))
        return false;
    bool is_table = lua_istable(table->L, -1);
    lua_pop(table->L, 1);
    return is_table;
}

static void read_formats(const tk_lua_table *table, const char *field, const tk_format **out, size_t *count) {
    tk_lua_table list;
    if (!push_list(table, field, &list, count))
        return;
    tk_format *formats = tk_lua_table_scratch(table, *count, sizeof *formats);
    for (size_t i = 0; i < *count; i++, lua_pop(table->L, 1)) {
        tk_lua_table_push_item(&list, i);
        formats[i] = tk_lua_check_format(table->L, -1);
    }
    *out = formats;
    lua_pop(table->L, 1);
}

static void read_dtype_set(const tk_lua_table *table, const char *field, tk_operand *operand) {
    if (!tk_lua_table_push(table, field))
        return;
    operand->dtype_set |= tk_lua_check_dtype_set(table->L, -1);
    if (!operand->dtype_set)
        tk_lua_table_fail(table, "%s is empty: list something, or leave it out", field);
    lua_pop(table->L, 1);
}

/* A lone name for `dtypes` or `formats` holds in every signature, as the shorthands do. */
static void read_lists(const tk_lua_table *table, tk_operand *operand) {
    tk_lua_table list;
    if (!is_table_field(table, "dtypes")) {
        read_dtype_set(table, "dtypes", operand);
    } else if (push_list(table, "dtypes", &list, &operand->dtype_count)) {
        tk_dtype *dtypes = tk_lua_table_scratch(table, operand->dtype_count, sizeof *dtypes);
        for (size_t i = 0; i < operand->dtype_count; i++, lua_pop(table->L, 1)) {
            tk_lua_table_push_item(&list, i);
            dtypes[i] = tk_lua_check_dtype(table->L, -1);
        }
        operand->dtypes = dtypes;
        lua_pop(table->L, 1);
    }
    read_dtype_set(table, "dtype_set", operand);

    read_formats(table, "format_list", &operand->format_list, &operand->format_list_count);
    if (is_table_field(table, "formats") || operand->format_list_count)
        read_formats(table, "formats", &operand->formats, &operand->format_count);
    else
        read_formats(table, "formats", &operand->format_list, &operand->format_list_count);
}

static unsigned read_follow(const tk_lua_table *table) {
    tk_lua_table list;
    size_t count;
    unsigned follow = 0;
    if (!push_list(table, "follow", &list, &count))
        return 0;
    for (size_t i = 0; i < count; i++, lua_pop(table->L, 1)) {
        tk_lua_table_push_item(&list, i);
        const char *name = tk_lua_table_keep_string(&list, -1, "what is followed");
        unsigned bit = 0;
        while (bit < ASPECT_COUNT && strcmp(name, aspects[bit]) != 0)
            bit++;
        if (bit == ASPECT_COUNT)
            tk_lua_table_fail(table, "follow takes dtype, format and shape, not '%s'", name);
        follow |= 1U << bit;
    }
    lua_pop(table->L, 1);
    return follow;
}

static bool has_optional_values(const tk_lua_table *table) {
    int top = lua_gettop(table->L);
    bool is_word = tk_lua_table_push(table, "value_dependent") && lua_type(table->L, -1) == LUA_TSTRING;
    lua_settop(table->L, top);
    return is_word &&
           tk_lua_table_choice(table, "value_dependent", (const char *const[]){"optional", NULL}, 0) == 0;
}

static tk_operand read_operand(const tk_lua_table *table) {
    TK_LUA_TABLE_ALLOW(table, "name", "optional", "dynamic", "dtypes", "formats", "dtype_set", "format_list",
                       "like", "follow", "promoted", "value_dependent", "initial", "summary");
    tk_operand operand = {.name = tk_lua_read_name(table)};
    if (tk_lua_table_length(table) > 1)
        tk_lua_table_fail(table,
                          "only the name stands alone; write the rest as fields, such as dtypes = {...}");
    bool optional = tk_lua_table_boolean(table, "optional", false);
    bool dynamic = tk_lua_table_boolean(table, "dynamic", false);
    if (optional && dynamic)
        tk_lua_table_fail(table, "'%s' cannot be both optional and dynamic", operand.name);
    operand.presence = optional ? TK_OPTIONAL : dynamic ? TK_DYNAMIC : TK_REQUIRED;
    read_lists(table, &operand);
    operand.like = tk_lua_table_string(table, "like", NULL);
    operand.follow = read_follow(table);
    operand.promoted = tk_lua_table_boolean(table, "promoted", false);
    operand.value_dependent =
        has_optional_values(table) || tk_lua_table_boolean(table, "value_dependent", false);
    operand.summary = tk_lua_table_string(table, "summary", NULL);
    if (tk_lua_table_push(table, "initial")) {
        operand.initial =
            tk_lua_check_scalar(table->L, -1, lua_isinteger(table->L, -1) ? TK_INT64 : TK_FLOAT64);
        lua_pop(table->L, 1);
    }
    return operand;
}

/* An item is a table, or just a name. */
static const tk_operand *read_operands(const tk_lua_table *parent, const char *field, size_t *count) {
    tk_lua_table list;
    if (!tk_lua_table_child(parent, field, &list))
        return NULL;
    lua_State *L = list.L;
    *count = tk_lua_table_list_length(&list);
    tk_operand *operands = tk_lua_table_scratch(&list, *count, sizeof *operands);
    for (size_t i = 0; i < *count; i++, lua_settop(L, list.index)) {
        if (tk_lua_table_push_item(&list, i) == LUA_TSTRING) {
            operands[i].name = tk_lua_table_keep_string(&list, -1, "a name");
        } else {
            tk_lua_table item = tk_lua_table_item(&list, i);
            operands[i] = read_operand(&item);
        }
    }
    lua_pop(L, 1);
    return operands;
}

static void read_optional_values(const tk_lua_table *root, tk_op_desc *desc) {
    tk_lua_table list;
    if (!tk_lua_table_child(root, "inputs", &list))
        return;
    size_t *indices = tk_lua_table_scratch(root, desc->input_count, sizeof *indices);
    for (size_t i = 0; i < desc->input_count; i++, lua_settop(root->L, list.index)) {
        if (!desc->inputs[i].value_dependent)
            continue;
        tk_lua_table item = tk_lua_table_item(&list, i);
        if (has_optional_values(&item))
            indices[desc->optional_value_count++] = i;
    }
    desc->optional_values = indices;
    lua_pop(root->L, 1);
}

static void read_attrs(const tk_lua_table *root, tk_op_desc *desc) {
    tk_lua_table list;
    if (!tk_lua_table_child(root, "attrs", &list))
        return;
    desc->attr_count = tk_lua_table_list_length(&list);
    tk_attr_desc *attrs = tk_lua_table_scratch(root, desc->attr_count, sizeof *attrs);
    for (size_t i = 0; i < desc->attr_count; i++, lua_pop(root->L, 1)) {
        tk_lua_table item = tk_lua_table_item(&list, i);
        attrs[i] = tk_lua_read_attr_desc(&item);
    }
    desc->attrs = attrs;
    lua_pop(root->L, 1);
}

static size_t length_without_brand(const char *platform) {
    return strlen(platform) - (strncasecmp(platform, "Ascend", strlen("Ascend")) == 0 ? strlen("Ascend") : 0);
}

static int compare_longer_first(const void *left, const void *right) {
    const tk_platform_signatures *a = left, *b = right;
    size_t a_length = length_without_brand(a->platform), b_length = length_without_brand(b->platform);
    return a_length == b_length ? strcmp(b->platform, a->platform) : a_length < b_length ? 1 : -1;
}

/* A table by platform has no order, so the longer name, which governs fewer chips, goes first. */
static void read_platforms(const tk_lua_table *root, tk_op_desc *desc) {
    lua_State *L = root->L;
    tk_lua_table table;
    if (!tk_lua_table_child(root, "platforms", &table))
        return;
    tk_platform_signatures *platforms = tk_lua_table_scratch(root, TK_OP_MAX_PLATFORMS, sizeof *platforms);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table.index); lua_pop(L, 1), count++) {
        if (count == TK_OP_MAX_PLATFORMS)
            tk_lua_table_fail(&table, "there are more than the limit of %d", TK_OP_MAX_PLATFORMS);
        tk_platform_signatures *platform = &platforms[count];
        platform->platform = tk_lua_table_keep_string(&table, -2, "a key, which names a platform,");
        platform->operands = read_operands(&table, platform->platform, &platform->operand_count);
    }
    qsort(platforms, count, sizeof *platforms, compare_longer_first);
    desc->platforms = platforms;
    desc->platform_count = count;
    lua_pop(L, 1);
}

void tk_lua_read_prototype(const tk_lua_table *root, tk_op_desc *desc) {
    luaL_checkstack(root->L, 32, NULL);
    desc->inputs = read_operands(root, "inputs", &desc->input_count);
    desc->outputs = read_operands(root, "outputs", &desc->output_count);
    read_optional_values(root, desc);
    read_attrs(root, desc);
    read_platforms(root, desc);
}

/* ---- Writing ---- */

/* Adds `name` to the list in `field` of the table on top. */
static void append(lua_State *L, const char *field, const char *name) {
    luaL_getsubtable(L, -1, field);
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static void set_flag(lua_State *L, const char *field, bool set) {
    if (set)
        tk_lua_set_boolean(L, field, true);
}

void tk_lua_push_operand(lua_State *L, const tk_op *op, size_t index) {
    const tk_operand *operand = tk_op_operand(op, NULL, index);
    lua_newtable(L);
    tk_lua_set_string(L, "name", operand->name);
    tk_lua_set_string(L, "like", operand->like);
    tk_lua_set_string(L, "summary", operand->summary);
    set_flag(L, "optional", operand->presence == TK_OPTIONAL);
    set_flag(L, "dynamic", operand->presence == TK_DYNAMIC);
    set_flag(L, "promoted", operand->promoted);
    set_flag(L, "value_dependent", operand->value_dependent);
    if (tk_op_values_are_optional(op, index))
        tk_lua_set_string(L, "value_dependent", "optional");
    for (size_t i = 0; i < operand->dtype_count; i++)
        append(L, "dtypes", tk_dtype_name(operand->dtypes[i]));
    for (int dtype = 0; dtype < TK_DTYPE_LIMIT; dtype++)
        if (tk_dtype_set_has(operand->dtype_set, (tk_dtype)dtype))
            append(L, "dtype_set", tk_dtype_name((tk_dtype)dtype));
    for (size_t i = 0; i < operand->format_count; i++)
        append(L, "formats", tk_format_name(operand->formats[i]));
    for (size_t i = 0; i < operand->format_list_count; i++)
        append(L, "format_list", tk_format_name(operand->format_list[i]));
    for (unsigned bit = 0; bit < ASPECT_COUNT; bit++)
        if (operand->follow >> bit & 1)
            append(L, "follow", aspects[bit]);
    if (operand->initial.kind != TK_KIND_OPAQUE) {
        tk_lua_push_scalar(L, operand->initial.kind == TK_KIND_REAL ? TK_FLOAT64 : TK_INT64,
                           operand->initial);
        lua_setfield(L, -2, "initial");
    }
}
