/* Finding the key in a line of the vendor's logs. */
#ifndef TK_CLI_LOG_LINE_H
#define TK_CLI_LOG_LINE_H

#include <tilekey/outline.h>

/* Reads a key that is alone, has a label such as "funcEntry=" or "tiling key:", or ends a kernel's name. No
 * other number is taken for one. Returns the exit status, having said why there is none, or that two could be
 * meant. */
int cli_read_key(const char *line, const tk_outline *outline, uint64_t *key);

/* The same search for many lines, with its patterns compiled once. It prints nothing, and gives TK_NOT_FOUND
 * for a line without a key. */
typedef struct cli_key_forms cli_key_forms;
cli_key_forms *cli_key_forms_new(void);
void cli_key_forms_free(cli_key_forms *known);
tk_status cli_find_key(const cli_key_forms *known, const char *line, uint64_t *key, bool *is_labelled,
                       tk_error *error);

#endif
