/* tilekey bench: what a user's own expression, rules, template or operator costs on this machine. */
#include "bench.h"
#include "operator/call.h"
#include "operator/import.h"
#include "source/loader.h"

static int run(const cli_args *args) {
    if (cli_has(args, "against") && args->operand_count > 1)
        return cli_usage_error(args, "compare with a second subject or with --against, and not with both");
    if (cli_has(args, "replay") && (cli_has(args, "key") || cli_has(args, "in")))
        return cli_usage_error(args, "--replay gives all the keys, so it goes with neither --key nor --in");
    if (cli_has(args, "in"))
        return cli_bench_operators(args);
    if (cli_has(args, "load"))
        return cli_usage_error(args, "an operator needs its inputs: give each as --in NAME=DTYPE:SHAPE");
    return cli_bench_keys(args);
}

static const cli_flag flags[] = {
    {"key", 0, "KEY", "draw the keys from these; may repeat"},
    {"replay", 0, "FILE", "take the keys of a list or a log, in their order; - is standard input"},
    {"against", 0, "FILE.json", "compare with an earlier --json"},
    {"in", 0, "NAME=DTYPE:SHAPE", "an operator's input, which is filled at random"},
    {"out", 0, "NAME=DTYPE:SHAPE", "describe an operator's output, in place of inference"},
    {"threads", 0, "N", "for an operator (default 1, as memcpy has)"},
    {"load", 0, "FILE.lua", "add the operators that a script registers or returns; may repeat"},
    CLI_CALL_FLAGS,
    CLI_FLAG_JSON,
    CLI_SOURCE_FLAGS,
    CLI_CHECKOUT_FLAGS,
    CLI_FLAG_TIMEOUT,
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .operands = "EXPR | SOURCE | OP [ANOTHER]",
    .summary = "time your own expression, rules, template or operator",
    .details =
        "An expression is timed singly and in batches, on keys of every magnitude. A SOURCE's dispatch, rules\n"
        "and template are timed on its own keys. Keys that fail are counted, and not timed. With --in, an\n"
        "operator's plan and launch are timed, beside a memcpy that moves as many bytes.\n\n"
        "Each figure is the median of interleaved rounds, with half their interquartile range. ANOTHER of the\n"
        "same kind is timed in the same rounds, and its time is given over the first one's.",
    .examples =
        "tilekey bench 'TILING_KEY_VAR / 100 % 10 == 3'\n"
        "tilekey bench op_kernel/add_custom.cpp -DDTYPE_X=half\n"
        "tilekey bench old/add_custom new/add_custom --replay run.log\n"
        "tilekey bench AddCustom --load examples/add_custom.lua --in x=half:8x65536 --in y=half:8x65536",
    .flags = flags,
    .min_operands = 1,
    .max_operands = CLI_BENCH_MOST_SUBJECTS,
    .dash_operands = true,
    .run = run,
};
