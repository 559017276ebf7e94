/* Attributes and shapes in JSON reports. */
#ifndef TK_CLI_ATTR_JSON_H
#define TK_CLI_ATTR_JSON_H

#include <tilekey/attr.h>

#include "cli.h"

json_t *cli_json_integers(const int64_t *items, size_t count);

/* A dtype is its name, and a float that is not finite is a string. */
json_t *cli_json_attr(const tk_attr *attr);

#endif
