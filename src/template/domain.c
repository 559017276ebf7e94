#include "template/domain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES_IN_MESSAGE = 12 };

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int runs_by_value(const void *a, const void *b) {
    return compare_numbers(((const tk_value_run *)a)->first, ((const tk_value_run *)b)->first);
}

bool tk_domain_build(tk_domain *domain, const tk_param *param, tk_arena *arena) {
    tk_value_run *runs = tk_arena_alloc(arena, tk_list_length(&param->list), sizeof *runs);
    if (!runs)
        return false;
    size_t count = 0;
    uint64_t index = 0;
    for (size_t i = 0; i < tk_list_length(&param->list); i++) {
        tk_value_range range = tk_list_range(&param->list, i);
        if (count > 0 && range.first > 0 && runs[count - 1].last == range.first - 1)
            runs[count - 1].last = range.last;
        else
            runs[count++] =
                (tk_value_run){range.first, range.last, param->kind == TK_PARAM_UINT ? index : range.first};
        index += range.last - range.first + 1;
    }

    tk_value_run *sorted = tk_arena_copy(arena, runs, count, sizeof *runs);
    if (!sorted)
        return false;
    qsort(sorted, count, sizeof *sorted, runs_by_value);
    *domain = (tk_domain){
        .by_value = sorted, .by_code = param->kind == TK_PARAM_UINT ? runs : sorted, .run_count = count};
    return true;
}

/* ---- Values and codes ---- */

/* The first run that ends at `value` or later, which may be the end of them all. */
static const tk_value_run *run_reaching(const tk_domain *domain, uint64_t value) {
    return domain->by_value + TK_FIRST_REACHING(domain->by_value, domain->run_count, last, value);
}

bool tk_domain_code(const tk_domain *domain, uint64_t value, uint64_t *code) {
    const tk_value_run *run = run_reaching(domain, value);
    if (run == domain->by_value + domain->run_count || run->first > value)
        return false;
    *code = run->code + (value - run->first);
    return true;
}

bool tk_domain_value(const tk_domain *domain, uint64_t code, uint64_t *value) {
    const tk_value_run *run = domain->by_code;
    for (size_t count = domain->run_count; count > 1; count -= count / 2)
        run += run[count / 2].code <= code ? count / 2 : 0;
    if (code < run->code || code - run->code > run->last - run->first)
        return false;
    *value = run->first + (code - run->code);
    return true;
}

bool tk_domain_lacks(const tk_domain *domain, tk_value_range values, uint64_t *lacking) {
    const tk_value_run *end = domain->by_value + domain->run_count;
    *lacking = values.first;
    for (const tk_value_run *run = run_reaching(domain, values.first); run < end && run->first <= *lacking;
         run++) {
        if (run->last >= values.last)
            return false;
        *lacking = run->last + 1;
    }
    return true;
}

bool tk_domain_add_codes(const tk_domain *domain, tk_value_range values, tk_range_pile *codes,
                         const tk_allocator *allocator) {
    const tk_value_run *end = domain->by_value + domain->run_count;
    for (const tk_value_run *run = run_reaching(domain, values.first); run < end && run->first <= values.last;
         run++) {
        tk_value_range part = {run->code + (TK_MAX(values.first, run->first) - run->first),
                               run->code + (TK_MIN(values.last, run->last) - run->first)};
        if (!TK_PUSH(allocator, codes, part))
            return false;
    }
    return true;
}

/* ---- Names ---- */

static int labels_by_value(const void *left, const void *right) {
    const tk_value_label *a = left, *b = right;
    return a->value != b->value ? compare_numbers(a->value, b->value) : compare_numbers(a->order, b->order);
}

/* Counts the list's names from `count` on, and writes them unless `labels` is NULL. */
static size_t gather_labels(const tk_value_list *list, tk_value_label *labels, size_t count) {
    for (size_t i = 0; list->names && i < list->value_count; i++) {
        if (list->names[i] && labels)
            labels[count] = (tk_value_label){list->values[i], list->names[i], count};
        count += list->names[i] != NULL;
    }
    return count;
}

bool tk_domain_label(tk_domain *domain, const tk_param *param, size_t index, const tk_selection *selections,
                     size_t selection_count, tk_arena *arena) {
    size_t count = gather_labels(&param->list, NULL, 0);
    for (size_t i = 0; i < selection_count; i++)
        count = gather_labels(&selections[i].choices[index].list, NULL, count);
    tk_value_label *labels = tk_arena_alloc(arena, count, sizeof *labels);
    if (!labels)
        return false;

    count = gather_labels(&param->list, labels, 0);
    for (size_t i = 0; i < selection_count; i++)
        count = gather_labels(&selections[i].choices[index].list, labels, count);
    qsort(labels, count, sizeof *labels, labels_by_value);
    domain->labels = labels;
    domain->label_count = count;
    return true;
}

/* The first label of `value` or a higher one, which may be the end of them all. */
static size_t label_reaching(const tk_domain *domain, uint64_t value) {
    return TK_FIRST_REACHING(domain->labels, domain->label_count, value, value);
}

const char *tk_domain_name(const tk_domain *domain, uint64_t value) {
    size_t i = label_reaching(domain, value);
    return i < domain->label_count && domain->labels[i].value == value ? domain->labels[i].name : NULL;
}

bool tk_domain_has_label(const tk_domain *domain, const char *name, uint64_t value) {
    for (size_t i = label_reaching(domain, value);
         i < domain->label_count && domain->labels[i].value == value; i++)
        if (strcmp(domain->labels[i].name, name) == 0)
            return true;
    return false;
}

const char *tk_domain_shown_name(const tk_domain *domain, tk_param_kind kind, uint64_t value) {
    const char *name = tk_domain_name(domain, value);
    if (name || value >= TK_CONSTANT_LIMIT)
        return name;
    if (kind == TK_PARAM_DATATYPE)
        return tk_dtype_name((tk_dtype)value);
    return kind == TK_PARAM_KERNEL_TYPE ? tk_kernel_type_name((tk_kernel_type)value) : NULL;
}

void tk_domain_add_value(tk_text *text, const tk_domain *domain, tk_param_kind kind, uint64_t value) {
    const char *name = tk_domain_shown_name(domain, kind, value);
    tk_text_add(text, "%" PRIu64, value);
    if (name)
        tk_text_add(text, " (%.64s)", name);
}

void tk_domain_add_declared(tk_text *text, const tk_domain *domain, const tk_param *param) {
    size_t length = tk_list_length(&param->list);
    for (size_t i = 0; i < TK_MIN(length, MOST_VALUES_IN_MESSAGE); i++) {
        tk_value_range range = tk_list_range(&param->list, i);
        tk_text_add(text, "%s", i > 0 ? ", " : "");
        if (range.first == range.last)
            tk_domain_add_value(text, domain, param->kind, range.first);
        else
            tk_text_add(text, "%" PRIu64 "..%" PRIu64, range.first, range.last);
    }
    if (length > MOST_VALUES_IN_MESSAGE)
        tk_text_add(text, " and %zu more", length - MOST_VALUES_IN_MESSAGE);
}
