/* tilekey encode: which key do these values give? */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "meaning.h"

/* So that the arguments of GET_TPL_TILING_KEY can be pasted with their commas. */
#define SEPARATORS ", \t\r\n"

typedef struct arguments {
    const tk_template *tpl;
    uint64_t values[TK_TEMPLATE_MAX_PARAMS];
    bool given[TK_TEMPLATE_MAX_PARAMS];
    size_t next_position;
} arguments;

static int read_word(arguments *read, char *word) {
    const tk_template *tpl = read->tpl;
    char *equals = strchr(word, '=');
    size_t param = equals ? 0 : read->next_position++;
    tk_error error;
    if (equals) {
        *equals = '\0';
        if (tk_template_find_param(tpl, word, &param, &error) != TK_OK)
            return cli_fail_with(&error);
    } else if (param >= tk_template_param_count(tpl)) {
        return cli_fail("'%s' is one value too many: %s takes %zu", word, tk_template_name(tpl), param);
    }
    if (read->given[param])
        return cli_fail("%s is given twice", tk_template_param(tpl, param)->name);
    read->given[param] = true;
    if (tk_template_parse_value(tpl, param, equals ? equals + 1 : word, &read->values[param], &error) !=
        TK_OK)
        return cli_fail_with(&error);
    return CLI_OK;
}

static int read_words(arguments *read, const char *text) {
    char *copy = cli_format("%s", text), *rest;
    int status = CLI_OK;
    for (char *word = strtok_r(copy, SEPARATORS, &rest); word && status == CLI_OK;
         word = strtok_r(NULL, SEPARATORS, &rest))
        status = read_word(read, word);
    free(copy);
    return status;
}

static int require_all(const arguments *read) {
    char *missing = NULL;
    for (size_t i = 0; i < tk_template_param_count(read->tpl); i++)
        if (!read->given[i])
            cli_append(&missing, ", ", "%s", tk_template_param(read->tpl, i)->name);
    int status =
        missing ? cli_fail("%s also needs a value for %s", tk_template_name(read->tpl), missing) : CLI_OK;
    free(missing);
    return status;
}

static int encode_and_print(const cli_args *args, const tk_outline *outline) {
    if (!outline->key_template)
        return cli_fail_with(&outline->template_error);
    arguments read = {.tpl = outline->key_template};
    int status = CLI_OK;
    for (size_t i = 1; status == CLI_OK && i < args->operand_count; i++)
        status = read_words(&read, args->operands[i]);
    if (status == CLI_OK)
        status = require_all(&read);
    if (status != CLI_OK)
        return status;

    uint64_t key;
    tk_error error;
    if (tk_template_encode(outline->key_template, read.values, tk_template_param_count(outline->key_template),
                           &key, &error) != TK_OK)
        return cli_fail_with(&error);
    if (cli_has(args, "json"))
        return cli_print_json(json_pack("{so so}", "key", cli_json_key(key), "params",
                                        cli_json_key_meaning(outline->key_template, key)));
    printf("%" PRIu64 "\n", key);
    return CLI_OK;
}

static int report(const cli_args *args, const tk_outline *outline) {
    int status = encode_and_print(args, outline);
    cli_review(outline, NULL);
    return status;
}

static int run(const cli_args *args) {
    return cli_with_source(args, report);
}

static const cli_flag flags[] = {CLI_FLAG_JSON, CLI_SOURCE_FLAGS, {0}};

const cli_command cli_encode = {
    .name = "encode",
    .operands = "SOURCE [NAME=]VALUE...",
    .summary = "print the key that a template's values give",
    .details =
        "Give each parameter a value, by name or in the declared order. A value is a number, the author's\n"
        "macro for it, true or false, or the name of a dtype, format or kernel type. Values that no\n"
        "selection has are an error.\n\n" CLI_SOURCE_HELP,
    .examples = "tilekey encode op_kernel/add_tiling_key.h T=float16 TILES=8\n"
                "tilekey encode op_kernel/add_tiling_key.h 1, 8",
    .flags = flags,
    .min_operands = 2,
    .max_operands = CLI_ANY_NUMBER,
    .run = run,
};
