/* ASCENDC_TPL_ARGS_DECL: checks each parameter and gives it its field of the key. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "template/builder.h"

enum { KEY_BITS = 64, BOUND_VALUES = 256 /* every kind that can be bound has 8 bits */ };

static const struct {
    const char *name;
    uint32_t bits; /* 0: as declared */
    bool can_be_bound;
} kinds[] = {
    [TK_PARAM_UINT] = {"uint", 0, false},    [TK_PARAM_BOOL] = {"bool", 1, false},
    [TK_PARAM_DTYPE] = {"dtype", 8, true},   [TK_PARAM_DATATYPE] = {"datatype", 8, true},
    [TK_PARAM_FORMAT] = {"format", 8, true}, [TK_PARAM_KERNEL_TYPE] = {"kernel_type", 8, false},
};

const char *tk_param_kind_name(tk_param_kind kind) {
    return (size_t)kind < TK_COUNT_OF(kinds) ? kinds[kind].name : NULL;
}

/* Leaves `bits` as 0 if it is wrong. */
static void settle_width(tk_template_builder *builder, tk_param *param, const char *owner) {
    uint32_t stated = param->bits, fixed = kinds[param->kind].bits;
    param->bits = 0;
    if (fixed && stated && stated != fixed)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_WIDTH), param->position,
                          "%s is %" PRIu32 " bits wide, but a %s takes %" PRIu32, owner, stated,
                          kinds[param->kind].name, fixed);
    else if (!fixed && (stated == 0 || stated > KEY_BITS))
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_WIDTH), param->position,
                          "%s is %" PRIu32 " bits wide, but a uint needs from 1 to %d bits", owner, stated,
                          KEY_BITS);
    else
        param->bits = fixed ? fixed : stated;
}

static void check_binding(tk_template_builder *builder, const tk_param *param, const char *owner) {
    if ((unsigned)param->binding > TK_FROM_OUTPUT)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_BINDING), param->position,
                          "%s has the binding %d, which is no tk_param_binding", owner, (int)param->binding);
    else if (param->binding != TK_UNBOUND && !kinds[param->kind].can_be_bound)
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_BINDING), param->position,
                          "%s is a %s, but only a dtype, datatype or format can follow a tensor", owner,
                          kinds[param->kind].name);
}

static void check_fit(tk_template_builder *builder, const tk_param *param, tk_spans values,
                      const char *owner) {
    uint64_t largest_code = tk_low_bits(param->bits);
    if (param->kind == TK_PARAM_UINT) {
        uint64_t last_index = tk_spans_size(values) - 1;
        if (last_index > largest_code)
            tk_template_fault(builder, TK_OUT_OF_RANGE, TK_FINDING(TOO_MANY_VALUES), param->position,
                              "%s has indices up to %" PRIu64
                              ", which need %d bits, but its width is %" PRIu32,
                              owner, last_index, KEY_BITS - __builtin_clzll(last_index), param->bits);
        return;
    }

    uint64_t largest = values.items[values.count - 1].last;
    if (largest > largest_code) {
        tk_template_fault(builder, TK_OUT_OF_RANGE, TK_FINDING(VALUE_OUT_OF_RANGE), param->position,
                          "%s has the value %" PRIu64 ", but a %s holds 0..%" PRIu64, owner, largest,
                          kinds[param->kind].name, largest_code);
        return;
    }
    for (uint64_t value = 0; param->kind == TK_PARAM_KERNEL_TYPE && value <= largest; value++)
        if (tk_spans_have(values, value))
            tk_template_check_kernel_type(builder, value, owner, param->position);
}

static void check_name_is_new(tk_template_builder *builder, size_t index, const char *owner) {
    const tk_param *params = builder->desc->params;
    for (size_t i = 0; i < index; i++) {
        if (params[i].name && strcmp(params[i].name, params[index].name) == 0) {
            tk_template_fault(builder, TK_INVALID, TK_FINDING(DUPLICATE_PARAM), params[index].position,
                              "%s is declared twice; give each parameter its own name", owner);
            return;
        }
    }
}

static void note_selected(const tk_value_list *list, bool selected[static BOUND_VALUES]) {
    if ((list->range_count && !list->ranges) || (list->value_count && !list->values))
        return;
    for (size_t i = 0; i < TK_MIN(tk_list_length(list), BOUND_VALUES); i++) {
        tk_value_range range = tk_list_range(list, i);
        for (uint64_t value = range.first; value <= range.last && value < BOUND_VALUES; value++)
            selected[value] = true;
    }
}

/* A parameter that has only a binding takes the values that are selected. Faults in the selections are left
 * for their own check. */
static tk_status adopt_selected_values(tk_template_builder *builder, tk_param *param) {
    const tk_template_desc *desc = builder->desc;
    bool selected[BOUND_VALUES] = {false};
    for (size_t i = 0; desc->selections && i < TK_MIN(desc->selection_count, TK_TEMPLATE_MAX_SELECTIONS);
         i++) {
        const tk_selection *selection = &desc->selections[i];
        for (size_t j = 0; selection->choices && j < selection->choice_count; j++)
            if (selection->choices[j].param && strcmp(selection->choices[j].param, param->name) == 0)
                note_selected(&selection->choices[j].list, selected);
    }
    uint64_t *values = tk_arena_alloc(&builder->tpl->arena, BOUND_VALUES, sizeof *values);
    if (!values)
        return TK_NO_MEMORY;
    param->list = (tk_value_list){.values = values};
    for (uint64_t value = 0; value < BOUND_VALUES; value++)
        if (selected[value])
            values[param->list.value_count++] = value;
    return TK_OK;
}

static tk_status check_param(tk_template_builder *builder, size_t index) {
    tk_param *param = &builder->tpl->params[index];
    if (!param->name || !param->name[0] || !tk_param_kind_name(param->kind)) {
        param->bits = 0;
        tk_template_fault(builder, TK_INVALID, TK_FINDING(BAD_NAME), param->position,
                          "parameter %zu of %s needs a name and a known kind", index + 1,
                          builder->desc->name);
        return TK_OK;
    }

    char owner[256];
    snprintf(owner, sizeof owner, "parameter %.100s of %.100s", param->name, builder->desc->name);
    check_name_is_new(builder, index, owner);
    check_binding(builder, param, owner);
    settle_width(builder, param, owner);
    if (param->binding != TK_UNBOUND && kinds[param->kind].can_be_bound && tk_list_length(&param->list) == 0)
        TK_TRY(adopt_selected_values(builder, param));
    tk_spans values;
    TK_TRY(tk_template_check_list(builder, &param->list, owner, param->position, &values));
    if (param->bits && values.count)
        check_fit(builder, param, values, owner);
    return TK_OK;
}

static void place_fields(tk_template_builder *builder) {
    tk_template *tpl = builder->tpl;
    const tk_param *first_outside = NULL;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        tpl->params[i].shift = tpl->bits;
        tpl->grid.shifts[i] = (uint8_t)tpl->bits;
        tpl->bits += tpl->params[i].bits;
        if (tpl->bits > KEY_BITS && !first_outside)
            first_outside = &tpl->params[i];
    }
    if (first_outside)
        tk_template_fault(builder, TK_OUT_OF_RANGE, TK_FINDING(KEY_TOO_WIDE), first_outside->position,
                          "the parameters of %s take %" PRIu32 " bits, but a key has %d: %s does not fit",
                          builder->desc->name, tpl->bits, KEY_BITS, first_outside->name);
}

tk_status tk_template_declare(tk_template_builder *builder) {
    const tk_template_desc *desc = builder->desc;
    tk_template *tpl = builder->tpl;
    if (desc->param_count == 0 || !desc->params)
        return tk_template_fault(builder, TK_INVALID, TK_FINDING(EMPTY_TEMPLATE), desc->position,
                                 "%s has no parameters; declare at least one", desc->name);
    if (desc->param_count > TK_TEMPLATE_MAX_PARAMS)
        return tk_template_fault(builder, TK_LIMIT, TK_FINDING(KEY_TOO_WIDE), desc->position,
                                 "%s has %zu parameters, but a key has bits for only %d", desc->name,
                                 desc->param_count, TK_TEMPLATE_MAX_PARAMS);

    tpl->grid.count = desc->param_count;
    tpl->params = tk_arena_copy(&tpl->arena, desc->params, desc->param_count, sizeof *tpl->params);
    tpl->domains = tk_arena_alloc(&tpl->arena, desc->param_count, sizeof *tpl->domains);
    if (!tpl->params || !tpl->domains)
        return TK_NO_MEMORY;
    for (size_t i = 0; i < desc->param_count; i++)
        TK_TRY(check_param(builder, i));
    place_fields(builder);

    /* Selections are judged by the declarations, so they wait until these are sound. */
    TK_TRY(builder->first_fault);
    for (size_t i = 0; i < desc->param_count; i++) {
        tk_param *param = &tpl->params[i];
        if (!tk_template_own_string(builder, &param->name) || !tk_template_own_list(builder, &param->list) ||
            !tk_template_own_position(builder, &param->position) ||
            !tk_domain_build(&tpl->domains[i], param, &tpl->arena))
            return TK_NO_MEMORY;
    }
    return TK_OK;
}
