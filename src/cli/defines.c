#include "defines.h"

#include <stdlib.h>
#include <string.h>

/* NAME=VALUE, where the value may use the names before it; or NAME alone, which is 1 as for a compiler. */
static int define(const char *definition, const tk_expr_options *options, tk_expr_constant *constant) {
    const char *equals = strchr(definition, '='), *value = equals ? equals + 1 : "1";
    constant->name = cli_format("%.*s", (int)strcspn(definition, "="), definition);
    tk_error error;
    if (tk_expr_calculate(value, strlen(value), options, &constant->value, &error) != TK_OK)
        return cli_fail("-D%s: %s", constant->name, error.message);
    return CLI_OK;
}

int cli_read_defines(const cli_args *args, cli_defines *defines) {
    *defines =
        (cli_defines){.options = {.struct_size = sizeof defines->options, .on_diagnostic = cli_print_warning},
                      .constants = cli_alloc(args->flag_count, sizeof *defines->constants),
                      .capacity = args->flag_count};
    /* Filled from the end, so that the last definition of a name is found first. */
    tk_expr_constant *newest = defines->constants + defines->capacity;
    int status = CLI_OK;
    const char *definition;
    for (size_t at = 0; status == CLI_OK && (definition = cli_next(args, "define", &at));) {
        status = define(definition, &defines->options, --newest);
        defines->options.names.constants = newest;
        defines->options.names.constant_count++;
    }
    return status;
}

void cli_free_defines(cli_defines *defines) {
    for (size_t i = 0; i < defines->capacity; i++)
        free((char *)defines->constants[i].name);
    free(defines->constants);
}
