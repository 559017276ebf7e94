#include "operators.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <tilekey/builtins.h>

#include "lua/op/op.h"
#include "meaning.h"

/* Stands in for `print`, so that a script's chatter cannot get into a report. */
static int print_to_stderr(lua_State *L) {
    for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1))
        cli_print(stderr, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(L, i, NULL));
    fputc('\n', stderr);
    return 0;
}

static int divert_printing(lua_State *L) {
    lua_register(L, "print", print_to_stderr);
    if (lua_getglobal(L, "io") == LUA_TTABLE) {
        lua_getfield(L, -1, "output");
        lua_getfield(L, -2, "stderr");
        lua_call(L, 1, 0);
    }
    return 0;
}

int cli_run_script(cli_operators *operators, const char *path) {
    if (!operators->lua) {
        int status = cli_open_lua(operators->args, operators->registry, NULL, &operators->lua);
        if (status != CLI_OK)
            return status;
        lua_pushcfunction(operators->lua, divert_printing);
        if (lua_pcall(operators->lua, 0, 0, 0) != LUA_OK)
            return cli_fail("not enough memory for a Lua state");
    }
    tk_error error;
    lua_settop(operators->lua, 0);
    return tk_lua_run_file(operators->lua, path, NULL, 0, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

/* Adds the value at `index` if it is an operator that the script did not register itself. */
static int add_if_operator(const cli_operators *operators, int index) {
    const tk_op *op = tk_lua_test_op(operators->lua, index);
    tk_op *registered = NULL;
    if (!op)
        return CLI_OK;
    tk_registry_get_op(operators->registry, tk_op_name(op), &registered, NULL);
    bool is_new = registered != op;
    tk_op_free(registered);
    tk_error error;
    if (is_new && tk_registry_add_op(operators->registry, op, false, &error) != TK_OK)
        return cli_fail_with(&error);
    return CLI_OK;
}

static int load(cli_operators *operators, const char *path) {
    int status = cli_run_script(operators, path);
    lua_State *L = operators->lua;
    if (status == CLI_OK && !lua_checkstack(L, LUA_MINSTACK))
        return cli_fail("%s returns too many values", path);
    for (int i = 1; status == CLI_OK && i <= lua_gettop(L); i++) {
        status = add_if_operator(operators, i);
        if (lua_istable(L, i))
            for (lua_pushnil(L); status == CLI_OK && lua_next(L, i); lua_pop(L, 1))
                status = add_if_operator(operators, -1);
    }
    return status;
}

static int open_operators(cli_operators *operators) {
    const cli_args *args = operators->args;
    tk_error error;
    if (tk_registry_new(NULL, &operators->registry, &error) != TK_OK ||
        tk_registry_add_builtins(operators->registry, NULL, &error) != TK_OK)
        return cli_fail_with(&error);

    const char *path;
    for (size_t at = 0; (path = cli_next(args, "load", &at));) {
        int status = load(operators, path);
        if (status != CLI_OK)
            return status;
    }
    if (args->operand_count == 0)
        return CLI_OK;
    const char *name = args->operands[0];
    if (cli_has_extension(name, ".lua"))
        return cli_usage_error(args, "name the operator, and give its script with --load %s", name);
    if (tk_registry_get_op(operators->registry, name, &operators->op, &error) == TK_OK)
        return CLI_OK;
    struct stat about;
    if (!strchr(name, '/') && (stat(name, &about) != 0 || !S_ISDIR(about.st_mode)))
        return cli_fail("%s\nnote: %s", error.message,
                        cli_has(args, "load")
                            ? "--load adds only the operators that a script returns, or adds to tk.registry"
                            : "'tilekey ops' lists the operators, and --load adds a script's");
    operators->folder = name;
    return CLI_OK;
}

/* The chip that a folder was built for becomes the default of --platform. */
static int run_on_folder(cli_operators *operators, int (*command)(cli_operators *operators)) {
    static const cli_flag platform_flag = {"platform", 0, "NAME", ""};
    tk_platform platform;
    cli_args args = *operators->args;
    int status = cli_import(&args, operators->folder, TK_KERNELS_WHEN_LAUNCHED, &operators->op, &platform);
    if (status != CLI_OK)
        return status;
    args.flags = cli_alloc(args.flag_count + 1, sizeof *args.flags);
    memcpy(args.flags, operators->args->flags, args.flag_count * sizeof *args.flags);
    if (!cli_has(&args, "platform"))
        args.flags[args.flag_count++] = (cli_given){&platform_flag, platform.name};
    cli_operators with_platform = *operators;
    with_platform.args = &args;
    status = command(&with_platform);
    operators->lua = with_platform.lua;
    free(args.flags);
    return status;
}

int cli_with_operators(const cli_args *args, int (*command)(cli_operators *operators)) {
    cli_operators operators = {.args = args};
    int status = open_operators(&operators);
    if (status == CLI_OK)
        status = operators.folder ? run_on_folder(&operators, command) : command(&operators);
    tk_op_free(operators.op);
    tk_lua_close_state(operators.lua);
    tk_registry_free(operators.registry);
    return status;
}

tk_status cli_new_runtime(const cli_operators *operators, size_t threads, tk_runtime **runtime,
                          tk_error *error) {
    tk_runtime_options options = TK_RUNTIME_OPTIONS_INIT;
    options.allocator = operators->lua ? tk_lua_library_options(operators->lua)->allocator : NULL;
    options.on_diagnostic = cli_print_warning;
    options.threads = threads;
    return tk_runtime_new(&options, runtime, error);
}

bool cli_find_operand(const tk_op *op, bool output, const char *name, size_t *index) {
    const tk_operand *(*operand_at)(const tk_op *, size_t) = output ? tk_op_output : tk_op_input;
    char *names = NULL;
    for (*index = 0; operand_at(op, *index); ++*index) {
        const char *each = operand_at(op, *index)->name;
        if (strcmp(each, name) == 0) {
            free(names);
            return true;
        }
        cli_append(&names, ", ", "%s", each);
    }
    cli_fail("%s has no %s '%s'; it has %s", tk_op_name(op), output ? "output" : "input", name,
             names ? names : "none");
    free(names);
    return false;
}
