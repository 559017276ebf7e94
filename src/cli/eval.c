/* tilekey eval */
#include <inttypes.h>
#include <stdlib.h>

#include <tilekey/expr.h>

#include "defines.h"

static int compile(const cli_args *args, tk_expr **expr) {
    cli_defines defines;
    tk_error error;
    int status = cli_read_defines(args, &defines);
    if (status == CLI_OK && tk_expr_compile(args->operands[0], &defines.options, expr, &error) != TK_OK)
        status = cli_fail_with(&error);
    cli_free_defines(&defines);
    return status;
}

/* A key that faults still gets its line, so that lines and keys stay in step. */
static int print_value(const tk_expr *expr, uint64_t key, bool in_hex) {
    uint64_t value;
    tk_status status = tk_expr_eval(expr, key, &value);
    if (status != TK_OK) {
        puts("fault");
        return cli_fail("%s at key %" PRIu64, tk_status_text(status), key);
    }
    if (in_hex)
        printf("0x%" PRIX64 "\n", value);
    else if (tk_expr_is_unsigned(expr))
        printf("%" PRIu64 "\n", value);
    else
        printf("%" PRId64 "\n", (int64_t)value);
    return CLI_OK;
}

static int evaluate(const cli_args *args, const tk_expr *expr, uint64_t *keys) {
    size_t count = args->operand_count - 1;
    tk_error error;
    for (size_t i = 0; i < count; i++)
        if (tk_key_parse(args->operands[i + 1], &keys[i], &error) != TK_OK)
            return cli_fail_with(&error);
    if (cli_has(args, "disassemble") && tk_expr_disassemble(expr, cli_write, stdout, &error) != TK_OK)
        return cli_fail_with(&error);

    int status = CLI_OK;
    for (size_t i = 0; i < count; i++)
        status |= print_value(expr, keys[i], cli_has(args, "hex"));
    return status;
}

static int run(const cli_args *args) {
    if (args->operand_count == 1 && !cli_has(args, "disassemble"))
        return cli_usage_error(args, "give at least one KEY after the expression, or --disassemble");
    tk_expr *expr = NULL;
    uint64_t *keys = cli_alloc(args->operand_count, sizeof *keys);
    int status = compile(args, &expr);
    if (status == CLI_OK)
        status = evaluate(args, expr, keys);
    free(keys);
    tk_expr_free(expr);
    return status;
}

static const cli_flag flags[] = {
    {"define", 'D', "NAME[=VALUE]", "bind a name to a constant"},
    {"hex", 0, NULL, "print values in hex"},
    {"disassemble", 0, NULL, "print the bytecode first; keys are then optional"},
    {0},
};

const cli_command cli_eval = {
    .name = "eval",
    .operands = "EXPR KEY...",
    .summary = "print the value of a key expression at each key",
    .details =
        "The expression calls the key TILING_KEY_VAR, and means what it would in #if. Keys are decimal or\n"
        "hex. A key at which it divides by zero or shifts too far prints \"fault\", and the exit status is 1.",
    .examples = "tilekey eval 'TILING_KEY_VAR / 100 % 10 == 3' 1300 0x514 7\n"
                "tilekey eval -DMODE=3 --disassemble '(TILING_KEY_VAR >> 8 & 0xF) == MODE'",
    .flags = flags,
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .dash_operands = true,
    .run = run,
};
