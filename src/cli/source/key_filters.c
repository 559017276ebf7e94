#include "key_filters.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t"

/* Values of parameters, any one of which lets a key pass. */
typedef struct wish {
    size_t param;
    uint64_t value;
} wish;

typedef struct wishes {
    wish *items;
    size_t count;
} wishes;

bool cli_has_key_filters(const cli_args *args) {
    return cli_has(args, "where") || cli_has(args, "dtype") || cli_has(args, "format") ||
           cli_has(args, "deterministic");
}

/* Adds each value in the list `text` for each parameter in the mask `params` that has it. */
static int add_wishes(wishes *list, const tk_template *tpl, uint64_t params, const char *text) {
    char *copy = cli_format("%s", text), *rest;
    int status = text[strspn(text, SEPARATORS)] ? CLI_OK : cli_fail("a filter needs a value");
    for (char *word = strtok_r(copy, SEPARATORS, &rest); word && status == CLI_OK;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        size_t before = list->count;
        tk_error error;
        for (size_t i = tk_template_param_count(tpl); i-- > 0;) {
            uint64_t value;
            if (!(params >> i & 1) || tk_template_parse_value(tpl, i, word, &value, &error) != TK_OK)
                continue;
            list->items = cli_resize(list->items, ++list->count, sizeof *list->items);
            list->items[list->count - 1] = (wish){i, value};
        }
        if (list->count == before)
            status = cli_fail_with(&error);
    }
    free(copy);
    return status;
}

/* Applies the wishes for the parameters in the mask `params`, if there are any. */
static int keep(tk_keys *keys, const tk_template *tpl, const wishes *list, uint64_t params) {
    tk_choice *choices = cli_alloc(list->count, sizeof *choices);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (params >> list->items[i].param & 1)
            choices[count++] = (tk_choice){.param = tk_template_param(tpl, list->items[i].param)->name,
                                           .list = {.values = &list->items[i].value, .value_count = 1}};
    tk_error error;
    int status =
        count == 0 || tk_keys_keep(keys, choices, count, &error) == TK_OK ? CLI_OK : cli_fail_with(&error);
    free(choices);
    return status;
}

static int add_where(const cli_args *args, wishes *list, const tk_template *tpl, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return cli_usage_error(args, "--where takes NAME=VALUE, not '%s'", text);
    char *name = cli_format("%.*s", (int)strcspn(text, "= \t"), text);
    size_t param;
    tk_error error;
    int status = tk_template_find_param(tpl, name, &param, &error) == TK_OK
                     ? add_wishes(list, tpl, (uint64_t)1 << param, equals + 1)
                     : cli_fail_with(&error);
    free(name);
    return status;
}

static int apply_where(const cli_args *args, const tk_template *tpl, tk_keys *keys) {
    wishes list = {0};
    int status = CLI_OK;
    const char *text;
    for (size_t at = 0; status == CLI_OK && (text = cli_next(args, "where", &at));)
        status = add_where(args, &list, tpl, text);
    for (size_t i = 0; status == CLI_OK && i < tk_template_param_count(tpl); i++)
        status = keep(keys, tpl, &list, (uint64_t)1 << i);
    free(list.items);
    return status;
}

/* --dtype and --format, which look at every parameter of the kinds in the mask `kinds`. */
static int apply_kinds(const cli_args *args, const char *flag, unsigned kinds, const tk_template *tpl,
                       tk_keys *keys) {
    uint64_t params = 0;
    for (size_t i = 0; i < tk_template_param_count(tpl); i++)
        params |= (uint64_t)(kinds >> tk_template_param(tpl, i)->kind & 1) << i;
    if (!params && cli_has(args, flag))
        return cli_fail("%s has no %s parameter; filter by a parameter's name with --where",
                        tk_template_name(tpl), flag);

    wishes list = {0};
    int status = CLI_OK;
    const char *text;
    for (size_t at = 0; status == CLI_OK && (text = cli_next(args, flag, &at));)
        status = add_wishes(&list, tpl, params, text);
    if (status == CLI_OK)
        status = keep(keys, tpl, &list, params);
    free(list.items);
    return status;
}

int cli_apply_key_filters(const cli_args *args, const tk_template *tpl, tk_keys *keys) {
    if (cli_has(args, "deterministic"))
        tk_keys_keep_deterministic(keys, true);
    int status = apply_where(args, tpl, keys);
    if (status == CLI_OK)
        status = apply_kinds(args, "dtype", 1u << TK_PARAM_DTYPE | 1u << TK_PARAM_DATATYPE, tpl, keys);
    if (status == CLI_OK)
        status = apply_kinds(args, "format", 1u << TK_PARAM_FORMAT, tpl, keys);
    return status;
}
