/* tk.op: from a script's table to an operator whose functions call back into the script. */
#include <string.h>

#include <tilekey/lua_kernel.h>

#include "lua/keys/rules.h"
#include "lua/keys/struct.h"
#include "lua/keys/template.h"
#include "lua/op/functions.h"

const char *const tk_lua_determinisms[] = {"unaffected", "supported", "unsupported", NULL};

/* ---- Handles that the table names ---- */

/* Leaves the field on the stack, which keeps it alive. */
#define READ_HANDLE(root, field, test, maker, target)                                                        \
    if (tk_lua_table_push(root, field) && !((target) = test((root)->L, -1)))                                 \
    tk_lua_table_fail(root, "%s must come from %s; got %s", field, maker, luaL_typename((root)->L, -1))

static void read_structs(const tk_lua_table *root, tk_op_desc *desc) {
    lua_State *L = root->L;
    if (!tk_lua_table_push(root, "tiling_data"))
        return;
    bool is_list = lua_istable(L, -1);
    tk_lua_table list = {L, lua_gettop(L), root->anchors, root, "tiling_data", 0};
    desc->struct_count = is_list ? tk_lua_table_list_length(&list) : 1;
    const tk_struct **structs = tk_lua_table_scratch(root, desc->struct_count, sizeof(tk_struct *));
    for (size_t i = 0; i < desc->struct_count; i++, lua_settop(L, list.index)) {
        if (is_list)
            tk_lua_table_push_item(&list, i);
        if (!(structs[i] = tk_lua_test_struct(L, -1)))
            tk_lua_table_fail(root, "tiling_data must come from tk.struct, or be a list of such; got %s",
                              luaL_typename(L, -1));
        tk_lua_table_keep(root, -1);
    }
    desc->structs = structs;
    lua_pop(L, 1);
}

/* ---- Kernels ---- */

static const tk_lua_kernel *find_host_kernel(const tk_lua_table *table, const char *name) {
    const tk_lua_options *host = &tk_lua_context_of(table->L)->host;
    const char *nearest = NULL;
    for (size_t i = 0; i < host->kernel_count; i++) {
        if (strcmp(host->kernels[i].name, name) == 0)
            return &host->kernels[i];
        nearest = tk_nearer_name(name, nearest, host->kernels[i].name);
    }
    if (nearest)
        tk_lua_table_fail(table, "the host has no C kernel named '%s'; did you mean '%s'?", name, nearest);
    tk_lua_table_fail(table, "the host has no C kernel named '%s'%s", name,
                      host->kernel_count ? "" : ", nor any other: give a Lua function");
}

static void use_host_kernel(const tk_lua_table *table, const tk_op_desc *desc, tk_kernel *kernel) {
    const tk_lua_kernel *host =
        find_host_kernel(table, tk_lua_table_keep_string(table, -1, "a kernel's name"));
    size_t inputs = desc->prototype ? tk_op_input_count(desc->prototype) : desc->input_count;
    size_t outputs = desc->prototype ? tk_op_output_count(desc->prototype) : desc->output_count;
    if ((host->input_count && host->input_count != inputs) ||
        (host->output_count && host->output_count != outputs))
        tk_lua_table_fail(table, "the kernel '%s' takes %zu inputs and %zu outputs, not %zu and %zu",
                          host->name, host->input_count, host->output_count, inputs, outputs);
    kernel->run = host->run;
    kernel->context = host->context;
    kernel->name = kernel->name ? kernel->name : host->name;
    kernel->data_size = host->data_size;
    kernel->uses_sync_all = host->uses_sync_all;
    kernel->host_only = host->host_only;
}

static void read_kernel_keys(const tk_lua_table *table, tk_kernel *kernel) {
    tk_lua_table list;
    if (!tk_lua_table_child(table, "keys", &list))
        return;
    kernel->key_count = tk_lua_table_list_length(&list);
    if (kernel->key_count == 0)
        tk_lua_table_fail(table, "keys is empty: list some, or leave it out to take every key");
    uint64_t *keys = tk_lua_table_scratch(table, kernel->key_count, sizeof *keys);
    for (size_t i = 0; i < kernel->key_count; i++, lua_pop(table->L, 1)) {
        tk_lua_table_push_item(&list, i);
        keys[i] = tk_lua_check_key(table->L, -1);
    }
    kernel->keys = keys;
    lua_pop(table->L, 1);
}

/* Pops a kernel that stands in `place`: a function, a name, or a table that has one as `run`. A function
 * becomes item `position` of the table at `functions`. */
static tk_kernel read_kernel(tk_lua_table place, const tk_op_desc *desc, int functions, size_t position) {
    lua_State *L = place.L;
    tk_kernel kernel = {0};
    place.index = lua_gettop(L);
    if (lua_istable(L, -1)) {
        TK_LUA_TABLE_ALLOW(&place, "run", "name", "keys", "when", "host_only");
        tk_lua_table_require(&place, "run");
        kernel.name = tk_lua_table_string(&place, "name", NULL);
        kernel.when = tk_lua_table_string(&place, "when", NULL);
        kernel.host_only = tk_lua_table_boolean(&place, "host_only", false);
        read_kernel_keys(&place, &kernel);
        if (!tk_lua_table_push(&place, "run"))
            lua_pushnil(L);
    }
    if (lua_type(L, -1) == LUA_TSTRING) {
        use_host_kernel(&place, desc, &kernel);
    } else if (lua_isfunction(L, -1)) {
        kernel.driver = &tk_lua_driver;
        lua_rawseti(L, functions, (lua_Integer)position);
    } else {
        tk_lua_table_fail(&place,
                          "a kernel is a function, or the name of one of the host's C kernels; got %s",
                          luaL_typename(L, -1));
    }
    lua_settop(L, place.index - 1);
    return kernel;
}

static tk_kernel *read_kernels(const tk_lua_table *root, tk_op_desc *desc, int functions) {
    lua_State *L = root->L;
    tk_lua_table list;
    size_t count = tk_lua_table_child(root, "kernels", &list) ? tk_lua_table_list_length(&list) : 0;
    tk_kernel *kernels = tk_lua_table_scratch(root, count + 1, sizeof *kernels);
    for (size_t i = 0; i < count; i++) {
        tk_lua_table_push_item(&list, i);
        kernels[i] =
            read_kernel((tk_lua_table){L, 0, root->anchors, &list, NULL, i + 1}, desc, functions, i + 1);
    }
    if (tk_lua_table_push(root, "kernel")) {
        kernels[count] =
            read_kernel((tk_lua_table){L, 0, root->anchors, root, "kernel", 0}, desc, functions, count + 1);
        count++;
    }
    desc->kernels = kernels;
    desc->kernel_count = count;
    return kernels;
}

/* ---- The whole ---- */

static bool move_function(const tk_lua_table *root, const char *field, int functions) {
    if (!tk_lua_table_push(root, field))
        return false;
    if (!lua_isfunction(root->L, -1))
        tk_lua_table_fail(root, "%s must be a function; got %s", field, luaL_typename(root->L, -1));
    lua_setfield(root->L, functions, field);
    return true;
}

tk_auto_sync tk_lua_read_auto_sync(const tk_lua_table *table) {
    if (!tk_lua_table_push(table, "auto_sync"))
        return TK_AUTO_SYNC_DEFAULT;
    lua_pop(table->L, 1);
    return tk_lua_table_boolean(table, "auto_sync", true) ? TK_AUTO_SYNC_ON : TK_AUTO_SYNC_OFF;
}

static int declare(lua_State *L, const char *name) {
    lua_settop(L, 1);
    tk_lua_table root = tk_lua_table_root(L, 1, name ? name : "tk.op");
    TK_LUA_TABLE_ALLOW(&root, "name", "summary", "inputs", "outputs", "attrs", "platforms", "prototype",
                       "determinism", "infer", "tiling", "template", "rules", "tiling_data", "kernel",
                       "kernels", "auto_sync", "allow_no_blocks");
    tk_op_desc desc = {.struct_size = sizeof desc, .name = tk_lua_table_string(&root, "name", name)};
    if (name && strcmp(name, desc.name) != 0)
        tk_lua_table_fail(&root, "it has a second name, '%s'", desc.name);
    desc.summary = tk_lua_table_string(&root, "summary", NULL);
    desc.determinism = (tk_determinism)tk_lua_table_choice(&root, "determinism", tk_lua_determinisms, 0);
    desc.auto_sync = tk_lua_read_auto_sync(&root);
    desc.allows = TK_ALLOW_DESCRIBED_OUTPUTS |
                  (tk_lua_table_boolean(&root, "allow_no_blocks", false) ? TK_ALLOW_NO_BLOCKS : 0);
    READ_HANDLE(&root, "prototype", tk_lua_test_op, "tk.op or tk.registry.get", desc.prototype);
    READ_HANDLE(&root, "template", tk_lua_test_template, "tk.template", desc.key_template);
    READ_HANDLE(&root, "rules", tk_lua_test_rules, "tk.rules", desc.rules);
    tk_lua_read_prototype(&root, &desc);
    read_structs(&root, &desc);

    lua_newtable(L);
    int functions = lua_gettop(L);
    desc.infer = move_function(&root, "infer", functions) ? tk_lua_infer : NULL;
    desc.tiling = move_function(&root, "tiling", functions) ? tk_lua_tiling : NULL;
    tk_kernel *kernels = read_kernels(&root, &desc, functions);

    tk_lua_script *script = desc.context = tk_lua_script_new(L, desc.kernel_count);
    desc.release = tk_lua_script_free;
    for (size_t i = 0; i < desc.kernel_count; i++) {
        script->kernels[i] = (tk_lua_function){script, (lua_Integer)i + 1};
        if (kernels[i].driver)
            kernels[i].context = &script->kernels[i];
    }
    tk_op **op = tk_lua_new_op(L);
    tk_error error;
    tk_lua_check(L, tk_op_new(&desc, tk_lua_library_options(L), op, &error), &error);
    tk_lua_script_give(L, -2, *op);
    tk_lua_adopt_functions(L, functions, script, desc.prototype);
    return 1;
}

static int declare_named(lua_State *L) {
    return declare(L, lua_tostring(L, lua_upvalueindex(1)));
}

int tk_lua_declare_op(lua_State *L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        return declare(L, NULL);
    tk_lua_check_text(L, 1);
    bool has_table = !lua_isnone(L, 2);
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, declare_named, 1);
    if (has_table) {
        lua_pushvalue(L, 2);
        lua_call(L, 1, 1);
    }
    return 1;
}
