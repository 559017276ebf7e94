/* tilekey build: compiling an operator's folder without running it. */
#include <string.h>

#include "operators.h"

static int run(const cli_args *args) {
    const char *half = cli_value(args, "only");
    if (half && strcmp(half, "host") != 0 && strcmp(half, "kernel") != 0)
        return cli_usage_error(args, "--only takes host or kernel, not '%s'", half);
    bool only_host = half && strcmp(half, "host") == 0, all = cli_has(args, "all");
    if (only_host && all)
        return cli_usage_error(args, "--all builds every kernel, so it cannot go with --only host");

    tk_op *op;
    tk_platform platform;
    tk_import_kernels kernels = only_host ? TK_KERNELS_WHEN_LAUNCHED
                                : all     ? TK_KERNELS_ALL
                                          : TK_KERNELS_FIRST;
    int status = cli_import(args, args->operands[0], kernels, &op, &platform);
    if (status != CLI_OK)
        return status;
    cli_print(stdout, "%s: %s built for %s\n", tk_op_name(op),
              only_host ? "the host is"
              : all     ? "the host and every kernel are"
                        : "the host and the first kernel are",
              platform.name);
    tk_op_free(op);
    return CLI_OK;
}

static const cli_flag flags[] = {
    {"only", 0, "host|kernel", "stop at the host; a kernel needs its host, so that is built either way"},
    {"all", 0, NULL, "the kernel of every signature and key (default: the first signature's lowest key)"},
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
        "FOLDER holds the operator's op_host and op_kernel. They are compiled with CXX, or else the system's\n"
        "C++ compiler, and the result is cached. Commands that take a folder build what they need of it, so\n"
        "this is only for seeing that it builds. Building runs the operator's code.",
    .examples = "tilekey build ops-nn/norm/rms_norm --only host --with opbase --with asc-devkit",
    .flags = flags,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
