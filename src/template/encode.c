/* Values to a key and back, both validated through the index. */
#include "base/error.h"
#include "template/model.h"

/* Narrows candidate groups down to the selection, and gives its place in the index. */
static bool find_in_groups(const tk_template *tpl, const size_t *cells, uint64_t groups, size_t *place) {
    for (; groups; groups &= groups - 1) {
        size_t group = (size_t)__builtin_ctzll(groups);
        uint64_t members = UINT64_MAX;
        for (size_t i = 0; i < tpl->grid.count; i++)
            members &= tpl->index.columns[i].members[cells[i] * tpl->index.group_count + group];
        if (members) {
            *place = group * TK_GROUP_SIZE + (size_t)__builtin_ctzll(members);
            return true;
        }
    }
    return false;
}

static bool look_up(const tk_template *tpl, const uint64_t *values, uint64_t *key, size_t *selection) {
    size_t cells[TK_TEMPLATE_MAX_PARAMS], place = 0;
    tk_cell all = {UINT64_MAX, UINT64_MAX};
    uint64_t within_cells = 0;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        const tk_column *column = &tpl->index.columns[i];
        cells[i] = tk_column_find(column, values[i]);
        all &= column->cells[cells[i]];
        within_cells += (values[i] - column->starts[cells[i]]) << column->shift;
    }
    if (!all[TK_CELL_OWNERS])
        return false;
    if (tpl->index.group_count == 1)
        place = (size_t)__builtin_ctzll(all[TK_CELL_OWNERS]);
    else if (!find_in_groups(tpl, cells, all[TK_CELL_OWNERS], &place))
        return false;
    *key = ~all[TK_CELL_NOT_KEY] + within_cells;
    *selection = tpl->index.selections[place];
    return true;
}

tk_status tk_template_encode(const tk_template *tpl, const uint64_t *values, size_t count, uint64_t *key,
                             tk_error *error) {
    if (count != tpl->grid.count)
        return TK_FAIL(error, TK_INVALID, "%s takes %zu value%s, one for each parameter, but got %zu",
                       tpl->name, tpl->grid.count, tpl->grid.count == 1 ? "" : "s", count);
    size_t selection;
    return look_up(tpl, values, key, &selection) ? TK_OK : tk_template_refuse_values(tpl, values, error);
}

tk_status tk_template_decode(const tk_template *tpl, uint64_t key, uint64_t *values, size_t *selection,
                             tk_error *error) {
    uint64_t unwanted_values[TK_TEMPLATE_MAX_PARAMS], encoded;
    size_t unwanted_selection;
    values = values ? values : unwanted_values;
    for (size_t i = 0; i < tpl->grid.count; i++)
        if (!tk_domain_value(&tpl->domains[i], tk_grid_code(&tpl->grid, i, key), &values[i]))
            return tk_template_refuse_key(tpl, key, error);
    if (!look_up(tpl, values, &encoded, selection ? selection : &unwanted_selection))
        return tk_template_refuse_key(tpl, key, error);
    return TK_OK;
}

bool tk_template_value(const tk_template *tpl, size_t param, uint64_t key, uint64_t *value) {
    return param < tpl->grid.count &&
           tk_domain_value(&tpl->domains[param], tk_param_code(&tpl->params[param], key), value);
}

bool tk_template_kernel_type(const tk_template *tpl, uint64_t key, tk_kernel_type *kernel_type) {
    size_t selection = 0;
    if (tk_template_decode(tpl, key, NULL, &selection, NULL) != TK_OK)
        return false;
    for (size_t i = 0; i < tpl->grid.count; i++) {
        if (tpl->params[i].kind == TK_PARAM_KERNEL_TYPE) {
            *kernel_type = (tk_kernel_type)tk_param_code(&tpl->params[i], key);
            return true;
        }
    }
    *kernel_type = tpl->selections[selection].kernel_type;
    return tpl->selections[selection].has_kernel_type;
}
