/* Showing what a key and its TilingData mean, as text on stdout and as JSON. */
#ifndef TK_CLI_MEANING_H
#define TK_CLI_MEANING_H

#include <tilekey/layout.h>
#include <tilekey/template.h>

#include "cli.h"

/* ---- Keys ---- */

/* The bits of `key` that a parameter takes, moved down. */
uint64_t cli_field_of(const tk_param *param, uint64_t key);

/* A value by its name if it has one, else its number; "?" if the field holds none. Free it. */
char *cli_param_text(const tk_template *tpl, size_t param, uint64_t key);

/* "T = float16, TILES = 8", for the parameters whose fields have a bit of `mask`. Free it. */
char *cli_values_text(const tk_template *tpl, uint64_t key, uint64_t mask);

/* A line for each parameter, after `indent` spaces: its bits, name and value. */
void cli_print_key_meaning(const tk_template *tpl, uint64_t key, int indent);

/* [{"name", "shift", "bits", "field", "value", "value_name"}]. A value that is not declared is null. */
json_t *cli_json_key_meaning(const tk_template *tpl, uint64_t key);

/* {"T": 1, "TILES": 8} */
json_t *cli_json_values(const tk_template *tpl, uint64_t key);

/* ---- TilingData ---- */

/* A line for each field, after `indent` spaces, such as "cube.m = 128" or "dims = [8, 2048]". What lies past
 * `size` bytes is "?". */
void cli_print_tiling_dump(const tk_struct *layout, const void *data, size_t size, int indent);

/* An object of fields. A float that is not finite is a string, and what lies past `size` bytes is null. */
json_t *cli_json_tiling_dump(const tk_struct *layout, const void *data, size_t size);

/* The same, where `data` holds the whole struct. */
static inline void cli_print_tiling_data(const tk_struct *layout, const void *data, int indent) {
    cli_print_tiling_dump(layout, data, tk_struct_size(layout), indent);
}

static inline json_t *cli_json_tiling_data(const tk_struct *layout, const void *data) {
    return cli_json_tiling_dump(layout, data, tk_struct_size(layout));
}

/* ---- Pieces ---- */

/* A JSON integer, or a decimal string for a number past INT64_MAX. */
json_t *cli_json_number(uint64_t number);

/* {"file", "line"}, or null if it is unknown. */
json_t *cli_json_position(tk_position position);

/* Sets a member whose name is a user's text, and takes `value`. */
void cli_json_set(json_t *object, const char *name, json_t *value);

#endif
