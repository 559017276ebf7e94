/* What one parameter can hold: its declared values, the code that stands for each in the key's field, and
 * the names that the author gave them. Only a uint has codes that differ from its values. */
#ifndef TK_TEMPLATE_DOMAIN_H
#define TK_TEMPLATE_DOMAIN_H

#include "base/text.h"
#include "template/spans.h"

/* Consecutive values that have consecutive codes. */
typedef struct tk_value_run {
    uint64_t first, last;
    uint64_t code; /* of `first` */
} tk_value_run;

typedef struct tk_value_label {
    uint64_t value;
    const char *name;
    size_t order; /* where a value has several names, the lowest is shown */
} tk_value_label;

typedef struct tk_domain {
    const tk_value_run *by_value, *by_code; /* the same runs, ascending in two ways */
    size_t run_count;
    const tk_value_label *labels; /* ascending by value */
    size_t label_count;
} tk_domain;

/* A list's ranges and then its values, all as ranges. */
static inline size_t tk_list_length(const tk_value_list *list) {
    return list->range_count + list->value_count;
}

static inline tk_value_range tk_list_range(const tk_value_list *list, size_t i) {
    if (i < list->range_count)
        return list->ranges[i];
    return (tk_value_range){list->values[i - list->range_count], list->values[i - list->range_count]};
}

/* These three give false when memory runs out. */

/* Fills in the runs, from a parameter that has been checked. */
bool tk_domain_build(tk_domain *domain, const tk_param *param, tk_arena *arena);

/* Fills in the labels, from the parameter's list and then its choice in each selection. */
bool tk_domain_label(tk_domain *domain, const tk_param *param, size_t index, const tk_selection *selections,
                     size_t selection_count, tk_arena *arena);

/* Adds the codes of those of `values` that are declared. */
bool tk_domain_add_codes(const tk_domain *domain, tk_value_range values, tk_range_pile *codes,
                         const tk_allocator *allocator);

/* Each is false if there is no such declared value. */
bool tk_domain_code(const tk_domain *domain, uint64_t value, uint64_t *code);
bool tk_domain_value(const tk_domain *domain, uint64_t code, uint64_t *value);

/* The lowest of `values` that is not declared. False if all are. */
bool tk_domain_lacks(const tk_domain *domain, tk_value_range values, uint64_t *lacking);

/* The author's name for `value`, or NULL. */
const char *tk_domain_name(const tk_domain *domain, uint64_t value);

/* Whether `name` is among the names of `value`. */
bool tk_domain_has_label(const tk_domain *domain, const char *name, uint64_t value);

/* That name or, failing it, the datatype's or kernel type's. */
const char *tk_domain_shown_name(const tk_domain *domain, tk_param_kind kind, uint64_t value);

/* For messages: "1 (float16)", and "0..5, 8, 16 (WIDE)" cut short if it is long. */
void tk_domain_add_value(tk_text *text, const tk_domain *domain, tk_param_kind kind, uint64_t value);
void tk_domain_add_declared(tk_text *text, const tk_domain *domain, const tk_param *param);

#endif
