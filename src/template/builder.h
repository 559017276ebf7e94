/* Turning a description into a template: the declarations first, then the selections.
 *
 * A fault in the description is reported and building goes on, so that one run shows them all. Only a lack
 * of memory or a limit ends it at once, which is what the statuses here are for. */
#ifndef TK_TEMPLATE_BUILDER_H
#define TK_TEMPLATE_BUILDER_H

#include "base/diagnostic.h"
#include "template/model.h"

typedef struct tk_template_builder {
    const tk_template_desc *desc;
    tk_template *tpl;
    tk_reporter reporter;
    tk_error *error;
    tk_status first_fault;
    size_t fault_count;
    size_t value_count; /* toward TK_TEMPLATE_MAX_VALUES */
    tk_range_pile pile; /* scratch */
    const char *copied_file;
} tk_template_builder;

/* Reports a fault, at the template's own position if `position` is unknown, and returns `status`. */
tk_status tk_template_fault(tk_template_builder *builder, tk_status status, const tk_lint *kind,
                            tk_position position, const char *format, ...) TK_PRINTF(5, 6);

/* Counts values toward the limit, and fails past it. */
tk_status tk_template_spend_values(tk_template_builder *builder, size_t count, tk_position position);

/* Reports a list that is empty, or has a reversed range or a repeat. `owner` names it in messages. If it is
 * sound, `*set` holds its values until the pile is next used; otherwise `*set` is empty. */
tk_status tk_template_check_list(tk_template_builder *builder, const tk_value_list *list, const char *owner,
                                 tk_position position, tk_spans *set);

/* Each replaces the caller's memory in its argument with the template's own. False when memory runs out. */
bool tk_template_own_string(tk_template_builder *builder, const char **text);
bool tk_template_own_position(tk_template_builder *builder, tk_position *position);
bool tk_template_own_list(tk_template_builder *builder, tk_value_list *list);

/* Reports `number` unless an ASCENDC_TPL_ kernel type has it. */
bool tk_template_check_kernel_type(tk_template_builder *builder, uint64_t number, const char *owner,
                                   tk_position position);

tk_status tk_template_declare(tk_template_builder *builder);
tk_status tk_template_select(tk_template_builder *builder);

#endif
