/* Finding the key in a line of the vendor's logs. */
#ifndef TK_CLI_LOG_LINE_H
#define TK_CLI_LOG_LINE_H

#include <tilekey/base.h>

/* Reads a key that is alone, follows a label such as "funcEntry=" or "tiling key:", ends a kernel's name, or
 * is the line's only number. Fails if there is none, or if two could be meant. */
tk_status cli_find_key(const char *line, uint64_t *key, tk_error *error);

#endif
