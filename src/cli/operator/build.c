/* tilekey build: compiling an operator's folder without running it. */
#include <string.h>

#include "operators.h"

static int run(const cli_args *args) {
    const char *half = cli_value(args, "only");
    if (half && strcmp(half, "host") != 0 && strcmp(half, "kernel") != 0)
        return cli_usage_error(args, "--only takes host or kernel, not '%s'", half);
    if (!half || strcmp(half, "kernel") == 0)
        return cli_fail(
            "kernels cannot be built yet; --only host builds the prototype, inference and tiling");

    tk_op *op;
    tk_platform platform;
    int status = cli_import(args, args->operands[0], &op, &platform);
    if (status != CLI_OK)
        return status;
    cli_print(stdout, "%s: the host is built for %s\n", tk_op_name(op), platform.name);
    tk_op_free(op);
    return CLI_OK;
}

static const cli_flag flags[] = {
    {"only", 0, "host|kernel", "build one half"},
    {"platform", 0, "NAME", "the chip (default: the first of 910B and 950 that the OpDef configures)"},
    CLI_IMPORT_FLAGS,
    CLI_FLAG_TIMEOUT,
    {0},
};

const cli_command cli_build = {
    .name = "build",
    .operands = "FOLDER",
    .summary = "compile an Ascend C operator as it is written",
    .details =
        "FOLDER holds the operator's op_host. Its sources are compiled with CXX, or else the system's C++\n"
        "compiler, and the result is cached. Commands that take a folder build it themselves, so this is\n"
        "only for seeing that it builds. Building runs the operator's code.",
    .examples = "tilekey build ops-nn/norm/rms_norm --only host --with opbase --with asc-devkit",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
