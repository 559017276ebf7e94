/* A source's template and structs, shown whole: as text on stdout, and as JSON. */
#ifndef TK_CLI_PARTS_H
#define TK_CLI_PARTS_H

#include <tilekey/outline.h>

#include "meaning.h"

/* The key's bits drawn, then the parameters and the selections. */
void cli_print_template(const tk_template *tpl);
json_t *cli_json_template(const tk_template *tpl);

/* Each field's offset and size, and the padding between. */
void cli_print_struct(const tk_struct *layout);
json_t *cli_json_struct(const tk_struct *layout);

/* Adds to a list of strings why structs cannot be shown: those that are defined, or that a kernel uses. */
void cli_add_struct_problems(json_t *problems, const tk_outline *outline);

/* ", at file:line" if it is known, and the end of the line. */
void cli_end_line_at(tk_position position);

/* "" for one, else "s". */
static inline const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
