/* tilekey script, and the Lua state that other commands load registrations in. */
#include <tilekey/lua.h>

#include "cli.h"

enum { MIB_SHIFT = 20, RESTRICTED_MIB = 1024, RESTRICTED_INSTRUCTIONS = 1000000000 };

int cli_open_lua(const cli_args *args, struct tk_registry *registry, struct tk_runtime *runtime,
                 struct lua_State **out) {
    bool restricted = cli_has(args, "restricted");
    uint64_t mib = restricted ? RESTRICTED_MIB : 0, instructions = restricted ? RESTRICTED_INSTRUCTIONS : 0;
    *out = NULL;
    if (!cli_number(args, "max-memory", 1, PTRDIFF_MAX >> MIB_SHIFT, &mib) ||
        !cli_number(args, "max-instructions", 1, INT64_MAX, &instructions))
        return CLI_USAGE;

    tk_lua_options options = TK_LUA_OPTIONS_INIT;
    options.on_diagnostic = args->on_diagnostic;
    options.diagnostic_context = args->diagnostic_context;
    options.registry = registry;
    options.runtime = runtime;
    options.restricted = restricted;
    options.max_memory = mib << MIB_SHIFT;
    options.max_instructions = instructions;
    tk_error error;
    return tk_lua_new_state(&options, out, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
}

static int run(const cli_args *args) {
    struct lua_State *L;
    int status = cli_open_lua(args, NULL, NULL, &L);
    tk_error error;
    if (status == CLI_OK &&
        tk_lua_run_file(L, args->operands[0], args->operands + 1, args->operand_count - 1, &error) != TK_OK)
        status = cli_fail_with(&error);
    tk_lua_close_state(L);
    return status;
}

static const cli_flag flags[] = {CLI_LUA_FLAGS, {0}};

const cli_command cli_script = {
    .name = "script",
    .operands = "FILE.lua [ARG...]",
    .summary = "run a Lua script with the module loaded",
    .details = "The script gets the module from require \"tilekey\", and its arguments as ... and arg.\n"
               "Flags for tilekey go before the file.",
    .examples = "tilekey script examples/demo.lua\n"
                "tilekey script --restricted --max-memory 64 colleague.lua 2048",
    .flags = flags,
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .operands_end_flags = true,
    .run = run,
};
