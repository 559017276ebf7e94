/* The flags that narrow down a template's keys. */
#ifndef TK_CLI_KEY_FILTERS_H
#define TK_CLI_KEY_FILTERS_H

#include <tilekey/template.h>

#include "cli.h"

#define CLI_KEY_FILTER_FLAGS                                                                                 \
    {"where", 0, "NAME=VALUE[,VALUE...]", "keep the keys in which a parameter has such a value"},            \
        {"dtype", 0, "DTYPE[,DTYPE...]", "keep the keys in which some dtype parameter has it"},              \
        {"format", 0, "FORMAT[,FORMAT...]", "keep the keys in which some format parameter has it"}, {        \
        "deterministic", 0, NULL, "keep the keys of deterministic selections"                                \
    }

bool cli_has_key_filters(const cli_args *args);

/* Returns the exit status, having reported a failure. */
int cli_apply_key_filters(const cli_args *args, const tk_template *tpl, tk_keys *keys);

#endif
