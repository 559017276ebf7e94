#include "template/builder.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"

tk_status tk_template_fault(tk_template_builder *builder, tk_status status, const tk_lint *kind,
                            tk_position position, const char *format, ...) {
    tk_message room;
    va_list arguments;
    va_start(arguments, format);
    tk_diagnostic diagnostic =
        tk_diagnose(&room, kind, position.file ? position : builder->desc->position, format, arguments);
    va_end(arguments);
    bool first = builder->fault_count++ == 0;
    if (first)
        builder->first_fault = status;
    return tk_report_failure(&builder->reporter, &diagnostic, status, first ? builder->error : NULL);
}

tk_status tk_template_spend_values(tk_template_builder *builder, size_t count, tk_position position) {
    if (count > TK_TEMPLATE_MAX_VALUES - builder->value_count)
        return tk_template_fault(builder, TK_LIMIT, TK_FINDING(TEMPLATE_LIMIT), position,
                                 "%s lists more than the limit of %d values; write runs of them as ranges",
                                 builder->desc->name, TK_TEMPLATE_MAX_VALUES);
    builder->value_count += count;
    return TK_OK;
}

tk_status tk_template_check_list(tk_template_builder *builder, const tk_value_list *list, const char *owner,
                                 tk_position position, tk_spans *set) {
    *set = (tk_spans){0};
    TK_TRY(tk_template_spend_values(builder, list->range_count, position));
    TK_TRY(tk_template_spend_values(builder, list->value_count, position));
    if (tk_list_length(list) == 0 || (list->range_count && !list->ranges) ||
        (list->value_count && !list->values)) {
        tk_template_fault(builder, TK_INVALID, TK_FINDING(NO_VALUES), position,
                          "%s has no values; give at least one", owner);
        return TK_OK;
    }

    builder->pile.count = 0;
    for (size_t i = 0; i < tk_list_length(list); i++) {
        tk_value_range range = tk_list_range(list, i);
        if (range.first > range.last) {
            tk_template_fault(builder, TK_INVALID, TK_FINDING(REVERSED_RANGE), position,
                              "%s has the range %" PRIu64 "..%" PRIu64 "; write its lower end first", owner,
                              range.first, range.last);
            return TK_OK;
        }
        if (!TK_PUSH(&builder->tpl->arena.allocator, &builder->pile, range))
            return TK_NO_MEMORY;
    }

    bool repeated;
    uint64_t repeat;
    tk_spans values = tk_spans_settle(&builder->pile, &repeated, &repeat);
    if (repeated)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(DUPLICATE_VALUE), position,
                          "%s has the value %" PRIu64 " twice; give each once", owner, repeat);
    else
        *set = values;
    return TK_OK;
}

/* ASCENDC_TPL_MAX is a constant of the family, but no kernel type. */
static const char *template_kernel_type_name(uint64_t number) {
    bool named =
        number < TK_CONSTANT_LIMIT && tk_constant_name(TK_CONSTANTS_TPL_KERNEL_TYPE, (unsigned)number);
    return named ? tk_kernel_type_name((tk_kernel_type)number) : NULL;
}

bool tk_template_check_kernel_type(tk_template_builder *builder, uint64_t number, const char *owner,
                                   tk_position position) {
    if (template_kernel_type_name(number))
        return true;
    char known[512];
    tk_text text = tk_text_in(known, sizeof known);
    for (unsigned i = 0; i < TK_CONSTANT_LIMIT; i++)
        if (template_kernel_type_name(i))
            tk_text_add(&text, "%s%u (%s)", text.length ? ", " : "", i, template_kernel_type_name(i));
    tk_template_fault(builder, TK_INVALID, TK_FINDING(UNKNOWN_KERNEL_TYPE), position,
                      "%s has the kernel type %" PRIu64 ", but a template takes only %s", owner, number,
                      known);
    return false;
}

bool tk_template_own_string(tk_template_builder *builder, const char **text) {
    if (!*text)
        return true;
    *text = tk_arena_string(&builder->tpl->arena, *text);
    return *text != NULL;
}

/* Nearly every position names the file of the one before, so they share its copy. */
bool tk_template_own_position(tk_template_builder *builder, tk_position *position) {
    if (!position->file)
        return true;
    if (!builder->copied_file || strcmp(builder->copied_file, position->file) != 0)
        builder->copied_file = tk_arena_string(&builder->tpl->arena, position->file);
    position->file = builder->copied_file;
    return position->file != NULL;
}

bool tk_template_own_list(tk_template_builder *builder, tk_value_list *list) {
    tk_arena *arena = &builder->tpl->arena;
    list->ranges = tk_arena_copy(arena, list->ranges, list->range_count, sizeof *list->ranges);
    list->values = tk_arena_copy(arena, list->values, list->value_count, sizeof *list->values);
    if (!list->ranges || !list->values)
        return false;
    if (!list->names)
        return true;

    const char **names = tk_arena_copy(arena, list->names, list->value_count, sizeof *names);
    list->names = names;
    for (size_t i = 0; names && i < list->value_count; i++)
        if (!tk_template_own_string(builder, &names[i]))
            return false;
    return names != NULL;
}
