/* Writing a registration as Ascend C. */
#ifndef TK_ANALYSIS_EMIT_H
#define TK_ANALYSIS_EMIT_H

#include <tilekey/outline.h>

#include "base/text.h"

/* Fails for a name that C++ would not take, which the writers below do not look for. */
tk_status tk_emit_check_names(const tk_outline *outline, const char *op_name, const char *function_name,
                              tk_error *error);

/* Whether the entry point has another use for a name: as a parameter, a variable or a struct. */
bool tk_emit_takes_name(const tk_outline *outline, const char *name);

/* ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL. */
void tk_emit_template(tk_string *out, const tk_template *tpl);

/* Every struct, each after those that it is made of, and REGISTER_TILING_DATA_CLASS where it applies. */
void tk_emit_structs(tk_string *out, const tk_outline *outline, const char *op_name);

/* The kernel's entry point, with the registrations and a branch for each listed key. */
void tk_emit_entry(tk_string *out, const tk_outline *outline, const char *function_name);

/* Whether there is anything to say in an entry point. */
static inline bool tk_needs_entry(const tk_outline *outline) {
    return outline->default_struct || outline->key_count > 0;
}

/* What a literal needs in order to hold `number`. */
static inline const char *tk_literal_suffix(uint64_t number) {
    return number > INT64_MAX ? "UL" : "";
}

#endif
