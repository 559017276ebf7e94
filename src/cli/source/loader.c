/* Opening a SOURCE, and the questions that commands ask of one whatever its kind. */
#include "loader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilekey/lua.h>

#include "meaning.h"

/* ---- C++ ---- */

/* The other findings are for `check`, but a list of keys that depends on a -D must never pass for whole. */
static void print_skipped_branch(void *context, const tk_diagnostic *diagnostic) {
    if (diagnostic->name && strcmp(diagnostic->name, "skipped-branch") == 0)
        cli_print_diagnostic(context, diagnostic);
}

static void take_keys(cli_source *source) {
    const tk_kernel_key *key;
    while (tk_source_key(source->cpp, source->key_count))
        source->key_count++;
    source->keys = cli_alloc(source->key_count, sizeof *source->keys);
    for (size_t i = 0; (key = tk_source_key(source->cpp, i)); i++)
        source->keys[i] = key->key;
    cli_source_settle_keys(source);
    tk_source_keys_known(source->cpp, &source->keys_error);
}

static void take_structs(cli_source *source) {
    while (tk_source_struct(source->cpp, source->struct_count))
        source->struct_count++;
    source->structs = cli_alloc(source->struct_count, sizeof *source->structs);
    for (size_t i = 0; i < source->struct_count; i++)
        source->structs[i] = *tk_source_struct(source->cpp, i);
}

/* The vendor has nested structs registered too, under their own name and "Op". */
static bool registers_nested_struct(const tk_data_class *class) {
    size_t length = strlen(class->struct_name);
    return strncmp(class->op, class->struct_name, length) == 0 && strcmp(class->op + length, "Op") == 0;
}

/* The struct that REGISTER_TILING_DATA_CLASS gives the operator, unless several operators disagree. */
static const char *default_data_class(const tk_source *cpp) {
    const char *found = NULL;
    const tk_data_class *class;
    for (size_t i = 0; (class = tk_source_data_class(cpp, i)); i++) {
        if (class->has_key || registers_nested_struct(class))
            continue;
        if (found && strcmp(found, class->struct_name) != 0)
            return NULL;
        found = class->struct_name;
    }
    return found;
}

static int load_cpp(const cli_args *args, cli_source *source) {
    tk_source_options options = TK_SOURCE_OPTIONS_INIT;
    const char **defines = cli_values(args, "define", &options.define_count);
    const char **folders = cli_values(args, "include", &options.include_folder_count);
    options.on_diagnostic = print_skipped_branch;
    options.defines = defines;
    options.include_folders = folders;
    tk_error error;
    tk_status status = tk_source_load(source->path, &options, &source->cpp, &error);
    free(defines);
    free(folders);
    if (status != TK_OK)
        return cli_fail_with(&error);

    if (tk_source_template(source->cpp, &source->tpl, &source->template_error) != TK_OK)
        source->tpl = NULL;
    if (tk_source_rules(source->cpp, &source->rules, &source->rules_error) != TK_OK)
        source->rules = NULL;
    const tk_kernel_info *kernel;
    if (tk_source_kernel(source->cpp, &kernel, NULL) == TK_OK)
        source->default_struct = kernel->default_struct;
    if (!source->default_struct)
        source->default_struct = default_data_class(source->cpp);
    take_keys(source);
    take_structs(source);
    return CLI_OK;
}

/* ---- Any source ---- */

static int ascending(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

void cli_source_settle_keys(cli_source *source) {
    qsort(source->keys, source->key_count, sizeof *source->keys, ascending);
    size_t kept = 0;
    for (size_t i = 0; i < source->key_count; i++)
        if (kept == 0 || source->keys[i] != source->keys[kept - 1])
            source->keys[kept++] = source->keys[i];
    source->key_count = kept;
}

int cli_source_open(const cli_args *args, const char *path, cli_source *source) {
    *source = (cli_source){.path = path};
    if (cli_has_extension(path, ".lua"))
        return cli_source_load_lua(args, source);
    if (access(path, F_OK) != 0 && !strpbrk(path, "./"))
        return cli_source_load_builtin(source);
    return load_cpp(args, source);
}

void cli_source_close(cli_source *source) {
    free(source->keys);
    free(source->structs);
    tk_source_free(source->cpp);
    tk_lua_close_state(source->lua);
    tk_registry_free(source->registry);
    *source = (cli_source){0};
}

int cli_with_source(const cli_args *args, int (*report)(const cli_args *args, const cli_source *source)) {
    const char *path = args->operands[0];
    bool is_lua = cli_has_extension(path, ".lua");
    if (!is_lua && cli_has(args, "op"))
        return cli_usage_error(args, "--op chooses within a Lua file, which %s is not", path);
    if (is_lua && (cli_has(args, "define") || cli_has(args, "include")))
        return cli_usage_error(args, "-D and -I are for C++, which %s is not", path);

    cli_source source;
    int status = cli_source_open(args, path, &source);
    if (status == CLI_OK)
        status = report(args, &source);
    cli_source_close(&source);
    return status;
}

int cli_source_require_keys(const cli_source *source) {
    if (source->tpl)
        return CLI_OK;
    if (source->template_error.status != TK_NOT_FOUND)
        return cli_fail_with(&source->template_error);
    if (source->keys_error.status == TK_NOT_FOUND)
        return cli_fail("%s\n%s", source->template_error.message, source->keys_error.message);
    return source->keys_error.status == TK_OK ? CLI_OK : cli_fail_with(&source->keys_error);
}

bool cli_source_lists_key(const cli_source *source, uint64_t key) {
    return bsearch(&key, source->keys, source->key_count, sizeof key, ascending) != NULL;
}

const tk_kernel_key *cli_source_branch(const cli_source *source, uint64_t key) {
    const tk_kernel_key *branch;
    for (size_t i = 0; source->cpp && (branch = tk_source_key(source->cpp, i)); i++)
        if (branch->key == key)
            return branch;
    return NULL;
}

const char *cli_source_kernel_type(const cli_source *source, uint64_t key) {
    tk_kernel_type type;
    if (source->tpl && tk_template_kernel_type(source->tpl, key, &type))
        return tk_kernel_type_name(type);
    const tk_kernel_key *branch = cli_source_branch(source, key);
    if (branch)
        return tk_kernel_type_name((tk_kernel_type)branch->kernel_type);
    const tk_kernel_info *kernel;
    if (source->cpp && tk_source_kernel(source->cpp, &kernel, NULL) == TK_OK)
        return tk_kernel_type_name((tk_kernel_type)kernel->kernel_type);
    return NULL;
}

static const char *data_class_of_key(const cli_source *source, uint64_t key) {
    const tk_data_class *class;
    for (size_t i = 0; source->cpp && (class = tk_source_data_class(source->cpp, i)); i++)
        if (class->has_key && class->key == key)
            return class->struct_name;
    return NULL;
}

tk_status cli_source_struct_name(const cli_source *source, uint64_t key, const char **name, tk_error *error) {
    size_t selection;
    *name = NULL;
    if (source->tpl) {
        if (tk_template_decode(source->tpl, key, NULL, &selection, NULL) == TK_OK)
            *name = tk_template_selection(source->tpl, selection)->struct_name;
    } else if (source->rules) {
        return tk_rules_lookup(source->rules, key, name) == TK_OK
                   ? TK_OK
                   : tk_rules_check_key(source->rules, key, error);
    } else if (source->rules_error.status != TK_NOT_FOUND) {
        return tk_error_set(error, source->rules_error.status, "%s", source->rules_error.message);
    }

    if (!*name)
        *name = data_class_of_key(source, key);
    const tk_kernel_key *branch = *name ? NULL : cli_source_branch(source, key);
    if (branch)
        *name = branch->struct_read;
    if (!*name)
        *name = source->default_struct;
    return TK_OK;
}

static bool ends_in_name(const char *qualified, const char *name) {
    size_t spare = strlen(qualified) - strlen(name);
    return strlen(qualified) > strlen(name) && qualified[spare - 1] == ':' &&
           strcmp(qualified + spare, name) == 0;
}

tk_status cli_source_find_struct(const cli_source *source, const char *name, const tk_struct **layout,
                                 tk_error *error) {
    if (source->cpp)
        return tk_source_find_struct(source->cpp, name, layout, error);
    size_t partial_matches = 0;
    for (size_t i = 0; i < source->struct_count; i++) {
        bool exact = strcmp(source->structs[i].name, name) == 0;
        if (!exact && !ends_in_name(source->structs[i].name, name))
            continue;
        *layout = source->structs[i].layout;
        if (exact)
            return TK_OK;
        partial_matches++;
    }
    if (partial_matches == 1)
        return TK_OK;

    char *names = NULL;
    for (size_t i = 0; i < source->struct_count; i++)
        cli_append(&names, ", ", "%s", source->structs[i].name);
    tk_error_set(error, TK_NOT_FOUND, "%s has %s struct '%s'; it has %s", source->path,
                 partial_matches ? "more than one" : "no", name, names ? names : "none");
    free(names);
    return TK_NOT_FOUND;
}
