/* Writing a registration as Ascend C. */
#ifndef TK_CLI_ASCEND_H
#define TK_CLI_ASCEND_H

#include "loader.h"

/* Reports a name that C++ would not take, which the writers below do not. Returns the exit status. */
int cli_check_ascend_names(const cli_source *source, const char *op_name);

/* ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL. */
void cli_write_template(FILE *out, const tk_template *tpl);

/* Every struct, each after those that it is made of, and REGISTER_TILING_DATA_CLASS where it applies. */
void cli_write_structs(FILE *out, const cli_source *source, const char *op_name);

/* The kernel's entry point, with the registrations and a branch for each listed key. */
void cli_write_entry(FILE *out, const cli_source *source, const char *function_name);

/* Whether there is anything to say in an entry point. */
static inline bool cli_needs_entry(const cli_source *source) {
    return source->default_struct || source->key_count > 0;
}

/* "AddCustom" as "add_custom". Free it. */
char *cli_snake_case(const char *name);

/* What a literal needs in order to hold `number`. */
static inline const char *cli_literal_suffix(uint64_t number) {
    return number > INT64_MAX ? "UL" : "";
}

#endif
